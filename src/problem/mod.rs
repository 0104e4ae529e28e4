//! Every format loads into one [`Problem`], and the flags make a [`Selection`] of it.

mod bare;
mod case;
mod catalog;
mod dialect;
mod invocation;
mod kattis;
mod library_checker;
mod listing;
mod literal;
mod matching;
mod native;
mod olympiad;
mod pairing;
mod people;
mod polygon;
mod python2;
mod rules;
mod selection;
mod solution;
mod solutions_folder;
mod specification;
mod yaml;

pub use case::{Availability, Case, CaseExtras, Generator, Validation, Writes};
pub use catalog::{Catalog, Loaded, package_format};
pub use invocation::{Invocation, Tool};
pub use pairing::find_cases;
pub use people::{HandedIn, Person};
#[cfg(test)]
pub use rules::Task;
pub use rules::{Derivation, InputRules, OutputCheck, Rules, TimeLimit, Wiring};
pub use selection::Selection;
pub use solution::Solution;
pub use specification::{Format, Problem, SelfTest};
