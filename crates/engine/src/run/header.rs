//! What reporters are told of a solution before its first case.

use std::sync::Arc;

use judge_core::model::Limits;
use judge_packages::{Problem, Solution};

#[derive(Debug)]
pub struct Header {
    /// Its place in the unsharded run.
    pub index: usize,
    pub problem: Arc<Problem>,
    pub solution: Solution,
    /// With `time_factor` applied, and without the memory that is granted to a runtime.
    pub limits: Limits,
    pub time_factor: f64,
    /// How many of the problem's solutions are judged.
    pub solutions_of_problem: usize,
    /// The problem's name is enough to judge just this solution again.
    pub is_only_main: bool,
    /// The characters in the problem's longest case name.
    pub name_width: usize,
}
