//! Judges one case: batch, checked, interactive, or in several passes.

mod batch;
mod case;
mod conversation;
mod hints;
mod interactive;
mod jury;
mod ruling;

pub use crate::sandbox::Worker;
pub use case::{Contestant, Outcome, Trial};
pub use jury::{Jury, Validity, build_trusted, generate};
