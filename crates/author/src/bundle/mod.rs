//! Makes one file of a source and the user's code that it uses. Start at `steps`.

mod c;
mod cargo;
mod jvm;
mod limits;
mod python;
mod rust;
mod steps;

pub(crate) use steps::Combined;
pub use steps::{Bundle, bundle};
