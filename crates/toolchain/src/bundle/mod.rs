//! Makes one file of a source and the user's code that it uses.

mod c;
mod cargo;
mod limits;
mod rust;

pub use c::bundle_c;
pub use cargo::Package;
pub use rust::bundle_rust;

/// How a bundle starts, by which judge knows that it may replace one.
pub const MARK: &str = "// Bundled by judge.\n";
