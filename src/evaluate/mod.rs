//! Judges one case: batch, checked, interactive, or in several passes.

mod batch;
mod case;
mod hints;
mod interactive;
mod jury;
mod relay;
mod ruling;
mod worker;

pub use case::{Contestant, Outcome, Trial};
pub use jury::{Jury, Validity, build_trusted, generate};
pub use worker::Worker;
