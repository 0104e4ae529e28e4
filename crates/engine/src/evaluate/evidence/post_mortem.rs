//! Runs a failed case again, to learn the line of a crash or the end of a long interaction.

use std::sync::Arc;

use judge_core::model::{
    Attempt, Breach, CaseOutcome, Crash, Limits, MIB, MemoryUse, Reason, Transcript, Verdict,
};
use judge_sandbox::Worker;
use judge_toolchain::build::Program;

use super::crash::LastWords;
use crate::evaluate::contestant::{Contestant, Trial};
use crate::evaluate::decide::decide;
use crate::evaluate::execution::Delivery;

/// Sanitizers need about this many times the time and the memory.
const ALLOWANCE: u32 = 4;
/// Endless recursion overflows this at once, which a runtime can report, as it cannot being killed.
const SMALL_STACK: u64 = 8 * MIB;

/// A failure that a debug build may find the line of.
#[derive(Clone, Copy, PartialEq)]
pub enum Death {
    Crash,
    FullStack,
    /// An overflow, or a bad index, may be behind it.
    WrongAnswer,
}

impl Death {
    pub fn of(outcome: &CaseOutcome) -> Option<Self> {
        match outcome.reason.as_deref()? {
            Reason::Breach(Breach::Crash(_)) => Some(Self::Crash),
            Reason::Breach(Breach::Memory { used: MemoryUse::OnStack, .. }) => {
                Some(Self::FullStack)
            }
            _ => (outcome.verdict == Verdict::Wa).then_some(Self::WrongAnswer),
        }
    }

    /// Where `debug_build`, of the same source as `contestant`'s program, dies on `trial`.
    pub fn locate(
        self,
        contestant: &Contestant<'_>,
        debug_build: Arc<Program>,
        trial: &Trial<'_>,
        worker: &mut Worker,
    ) -> Attempt<Option<Crash>> {
        let second = Contestant {
            stack: (self == Self::FullStack).then_some(SMALL_STACK),
            ..contestant.as_debug_build(debug_build)
        };
        let stderr = second.execute(trial, worker)?.last.stderr;
        let crash = LastWords::read(&String::from_utf8_lossy(&stderr), &second.program).crash;
        Ok(crash.map(|crash| Crash { from_rerun: true, ..crash }))
    }
}

impl Contestant<'_> {
    /// Runs a long interaction again to write its end down. `None` unless it gets `verdict` again.
    pub fn whole_transcript(
        &self,
        trial: &Trial<'_>,
        verdict: Verdict,
        worker: &mut Worker,
    ) -> Attempt<Option<Transcript>> {
        let execution = Self { relays_all: true, ..self.clone() }.execute(trial, worker)?;
        let is_same = decide(&execution).verdict == verdict;
        Ok(match execution.last.delivery {
            Delivery::Dialogue { transcript, .. } if is_same => Some(transcript),
            _ => None,
        })
    }

    /// The same contestant with `program` in place of its own, and with the room that sanitizers need.
    pub fn as_debug_build(&self, program: Arc<Program>) -> Self {
        let Limits { cpu, memory, output, .. } = self.limits;
        Self {
            program,
            limits: Limits::new(cpu * ALLOWANCE, memory * u64::from(ALLOWANCE), output),
            ..*self
        }
    }
}
