//! Makes one file of a source and the user's code that it uses.

mod c;
mod cargo;
mod jvm;
mod limits;
mod python;
mod rust;

pub use c::bundle_c;
pub use cargo::{Library, Package};
pub use jvm::bundle_jvm;
pub use python::bundle_python;
pub use rust::bundle_rust;
