//! The strategy that finds what a problem's cases miss, and a few inputs that make up for it.
//!
//! A [`Gap`] is something that no case does, such as catching one mutant of the main solution. It is
//! reported only with an input that closes it. `steps` has the steps in order.

mod budget;
mod candidates;
mod checker;
mod copies;
mod cover;
mod examiner;
mod findings;
mod gap;
mod hardening;
mod mutate;
mod steps;
mod suspects;
mod variety;

pub use budget::Stage;
pub use checker::CheckerFlaw;
pub use examiner::Dispute;
pub use gap::{AnswerKind, Gap};
pub use steps::{Hardened, NewCase, harden};
pub use suspects::{MutantTally, Usefulness};
