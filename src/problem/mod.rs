//! Every package format loads into one [`Problem`].

mod catalog;
mod definition;
mod kattis;
mod library_checker;
mod native;
mod pairing;
mod polygon;
mod solutions;

pub use catalog::{Catalog, package_format};
pub use definition::{
    Case, CaseExtras, Derivation, Format, Generator, Invocation, Problem, Recipe, State, Tool,
};
pub use native::invocation;
pub use pairing::find_cases;
pub use solutions::{Solution, Solutions};
