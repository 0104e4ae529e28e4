//! The limits that a problem gives its solutions and its own programs.

use std::time::Duration;

use judge_core::model::{Limits, MIB};
use judge_toolchain::build::Source;

#[derive(Clone, Debug)]
pub struct LimitRules {
    pub time: TimeLimit,
    /// A language's `time_factor` applies.
    pub stretches_by_language: bool,
    pub memory: u64,
    /// With none set, a large answer raises the usual limit for its case.
    pub output: Option<u64>,
    /// What a solution prints on stderr counts towards its output.
    pub counts_stderr: bool,
    /// For each run of a checker, interactor or validator.
    pub tool_time: Duration,
    pub tool_memory: Option<u64>,
    pub tool_output: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
pub enum TimeLimit {
    Given(Duration),
    /// From the times of the solutions that are marked as setting it.
    Derived(Derivation),
}

/// The time limit is the slowest case times `multiplier`, rounded up to `resolution`.
#[derive(Clone, Copy, Debug)]
pub struct Derivation {
    pub multiplier: f64,
    pub resolution: Duration,
}

impl TimeLimit {
    pub const USUAL: Duration = Duration::from_secs(2);

    pub fn given(self) -> Option<Duration> {
        match self {
            Self::Given(time) => Some(time),
            Self::Derived(_) => None,
        }
    }
}

impl LimitRules {
    pub fn time_factor(&self, source: &Source) -> f64 {
        match source.code() {
            Some(code) if self.stretches_by_language => code.language.time_factor,
            _ => 1.0,
        }
    }

    /// The limits for a solution that has `time`.
    pub fn for_solution(&self, time: Duration, source: Option<&Source>) -> Limits {
        let allowance =
            source.and_then(Source::code).map_or(0, |code| code.language.memory_allowance);
        Limits::new(time, self.memory + allowance, self.output.unwrap_or(64 * MIB))
    }

    /// The limits for a checker, interactor or validator.
    pub fn for_tool(&self) -> Limits {
        let generous = self.generous(self.tool_time);
        Limits {
            memory: self.tool_memory.unwrap_or(generous.memory),
            output: self.tool_output.unwrap_or(generous.output),
            ..generous
        }
    }

    /// The limits for a generator or a reference.
    pub fn for_maker(&self) -> Limits {
        self.generous(self.tool_time.max(self.time.given().unwrap_or_default()) * 3)
    }

    fn generous(&self, time: Duration) -> Limits {
        Limits { cpu: time, wall: time, memory: self.memory.max(2048 * MIB), output: 1024 * MIB }
    }
}
