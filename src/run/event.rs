//! What reporters hear.

use std::sync::Arc;

use super::conclusion::Conclusion;
use super::shard::Shard;
use crate::model::{CaseOutcome, Finding, Limits, Verdict};
use crate::problem::{Problem, Solution};

/// `Begin`, `Case` and `End` come in the report's order, whatever order the work was done in.
#[derive(Debug)]
pub enum Event {
    Working(Work),
    /// Only this shard of the work is done. `plan` is equal in shards that belong together.
    Sharded {
        shard: Shard,
        plan: String,
    },
    Planned {
        cases: usize,
    },
    /// A case is done, in any order.
    Progress(Verdict),
    Finding(Finding),
    Begin(Box<Header>),
    /// `index` is the case's place in the problem's order.
    Case {
        index: usize,
        name: String,
        outcome: CaseOutcome,
    },
    End(Conclusion),
}

/// Slow work that has no result of its own to show. Each names a solution or a problem.
#[derive(Debug)]
pub enum Work {
    Building(String),
    BuildingTools,
    MakingCases(String),
    Validating(String),
    DerivingTimeLimit(String),
}

/// What is known of a solution before its first case.
#[derive(Debug)]
pub struct Header {
    /// Its place in the unsharded run.
    pub index: usize,
    pub problem: Arc<Problem>,
    pub solution: Solution,
    /// With `time_factor` applied.
    pub limits: Limits,
    pub time_factor: f64,
    /// How many of the problem's solutions are judged.
    pub solutions_of_problem: usize,
    /// The problem's name is enough to judge just this solution again.
    pub is_only_main: bool,
    /// The characters in the problem's longest case name.
    pub name_width: usize,
}

pub trait Sink {
    fn event(&mut self, event: Event);
}

/// Hears nothing.
impl Sink for () {
    fn event(&mut self, _: Event) {}
}

/// Keeps everything.
impl Sink for Vec<Event> {
    fn event(&mut self, event: Event) {
        self.push(event);
    }
}
