//! Makes one file of a source and the user's code that it uses.

mod c;
mod cargo;
mod limits;
mod rust;

pub use c::bundle_c;
pub use cargo::Package;
pub use rust::bundle_rust;

/// How a bundle starts.
pub const MARK: &str = "// Bundled by judge.\n";
