//! Searches for inputs that a problem's cases lack.
//!
//! [`Search::run`] does what every search needs: it builds the programs, holds the rules to the cases,
//! and chooses the source of `inputs`. It then calls a strategy, which is one of the sub-folders. A
//! strategy tries inputs with `Contestant::try_on`, makes them small with the `shrinker`, and keeps
//! them with the `saver`.

mod examples;
pub mod harden;
mod inputs;
mod names;
mod request;
mod rules;
mod saver;
pub mod scale;
mod schedule;
mod setup;
mod shrinker;
pub mod stress;
mod summary;

pub use examples::{Examples, guessed_format};
pub use request::Request;
pub use rules::{Wishes, choose_format};
pub use setup::{Search, Searched};
pub use summary::{Kept, Summary};
