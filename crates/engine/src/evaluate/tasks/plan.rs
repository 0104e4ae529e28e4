//! What one pass of a solution works with, however it is run.

use judge_core::files::Blob;
use judge_core::model::Limits;

use crate::evaluate::contestant::{Contestant, Trial};

pub struct PassPlan<'a> {
    pub contestant: &'a Contestant<'a>,
    pub trial: &'a Trial<'a>,
    /// The trial's, or what the jury made of an earlier pass.
    pub input: Blob,
    pub limits: Limits,
}
