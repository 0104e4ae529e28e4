//! Runs a debug build on a case that crashed, to learn the line.

use std::sync::Arc;

use super::contestant::{Contestant, Trial};
use super::crash::LastWords;
use crate::build::Program;
use crate::cancel::Cancel;
use crate::model::{Attempt, Breach, CaseOutcome, Crash, Limits, MIB, MemoryUse, Reason};
use crate::sandbox::Worker;

/// Sanitizers need about this many times the time and the memory.
const ALLOWANCE: u32 = 4;
/// Endless recursion overflows this at once, which a runtime can report, as it cannot being killed.
const SMALL_STACK: u64 = 8 * MIB;

/// A failure that a debug build may find the line of.
#[derive(Clone, Copy, PartialEq)]
pub enum Death {
    Crash,
    FullStack,
}

impl Death {
    pub fn of(outcome: &CaseOutcome) -> Option<Self> {
        match outcome.reason.as_deref()? {
            Reason::Breach(Breach::Crash(_)) => Some(Self::Crash),
            Reason::Breach(Breach::Memory { used: MemoryUse::OnStack, .. }) => {
                Some(Self::FullStack)
            }
            _ => None,
        }
    }

    /// Where `debug_build`, of the same source as `contestant`'s program, dies on `trial`.
    pub fn locate(
        self,
        contestant: &Contestant<'_>,
        debug_build: Arc<Program>,
        trial: &Trial<'_>,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Attempt<Option<Crash>> {
        let Limits { cpu, memory, output, .. } = contestant.limits;
        let second = Contestant {
            program: debug_build,
            limits: Limits::new(cpu * ALLOWANCE, memory * u64::from(ALLOWANCE), output),
            stack: (self == Self::FullStack).then_some(SMALL_STACK),
            ..*contestant
        };
        let stderr = second.execute(trial, worker, cancel)?.last.stderr;
        let crash = LastWords::read(&String::from_utf8_lossy(&stderr), &second.program).crash;
        Ok(crash.map(|crash| Crash { is_from_rerun: true, ..crash }))
    }
}
