//! What reporters hear.

use judge_core::model::{CaseOutcome, Finding, Verdict};

use super::case::conclusion::Conclusion;
use super::header::Header;
use super::schedule::shard::Shard;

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
