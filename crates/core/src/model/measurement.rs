//! What a run may use, what it used, and the limit that it broke.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::verdict::Verdict;

/// What one run may use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Limits {
    /// A slow solution runs to this many times the limit. One that finishes sooner is barely over it.
    pub const CLEARLY_SLOW: f64 = 1.5;
    /// A run within this fraction of the time limit could have gone either way.
    const BORDERLINE: f64 = 0.15;

    pub fn new(cpu: Duration, memory: u64, output: u64) -> Self {
        Self { cpu, wall: cpu * 2 + Duration::from_secs(1), memory, output }
    }

    /// Whether a run is so quick that it may stand for one that was started in another way.
    pub fn has_time_to_spare(&self, cpu: Duration, wall: Duration) -> bool {
        cpu <= self.cpu / 2 && wall <= self.wall / 2
    }

    /// The same, for its memory.
    pub fn has_memory_to_spare(&self, memory: u64) -> bool {
        memory <= self.memory / 4 * 3
    }

    /// Whether noise or a busy machine may have decided the run's time.
    pub fn time_in_doubt(&self, run: &Measurement) -> bool {
        run.starved || (run.cpu.div_duration_f64(self.cpu) - 1.0).abs() <= Self::BORDERLINE
    }

    /// Whether the run finished about as close to the memory limit as the figure is exact.
    pub fn memory_in_doubt(&self, run: &Measurement) -> bool {
        run.stop.is_none() && (0.9..=1.02).contains(&(run.memory as f64 / self.memory as f64))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

/// Why the judge ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    /// As `Memory`, with most of it on the stack.
    Stack,
    Output,
    Files,
    Tasks,
    /// A warm run may not have done what a cold one does.
    Inexact,
    /// The result was no longer needed.
    Asked,
}

/// What one run used, and how it ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Measurement {
    pub exit: Exit,
    pub stop: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub output: u64,
    /// It hit the wall limit while waiting for a CPU.
    pub starved: bool,
    /// It was ended or stopped by a signal that neither it nor the judge sent.
    pub outside_signal: Option<i32>,
    /// Its runtime said that it ran out of memory.
    pub out_of_memory: bool,
    /// It was forked from a started interpreter, whose start is included in these figures.
    pub is_warm: bool,
}

#[cfg(any(test, feature = "testing"))]
impl Measurement {
    /// A quick, clean run.
    pub fn example() -> Self {
        Self {
            exit: Exit::Code(0),
            stop: None,
            cpu: Duration::from_millis(1),
            wall: Duration::from_millis(1),
            memory: 1,
            output: 0,
            starved: false,
            outside_signal: None,
            out_of_memory: false,
            is_warm: false,
        }
    }
}

/// The way in which a run was not clean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Breach {
    Memory {
        limit: u64,
        used: MemoryUse,
    },
    Cpu {
        limit: Duration,
        was_stopped: bool,
    },
    /// It was still at work, or waiting for a CPU, at the wall limit.
    Wall {
        limit: Duration,
    },
    /// It was asleep for most of the time until the wall limit.
    Idle {
        cpu: Duration,
        wall: Duration,
    },
    Output {
        limit: u64,
    },
    Files,
    Tasks,
    Crash(Exit),
}

/// How a run showed that it wanted too much memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MemoryUse {
    Measured,
    /// It was measured, and most of it was on the stack.
    OnStack,
    /// Its runtime said so.
    Reported,
}

impl Breach {
    /// Whether the run was killed for its time, so that how long it needs is not known.
    pub fn cut_its_time_short(self) -> bool {
        matches!(self, Self::Cpu { was_stopped: true, .. } | Self::Wall { .. } | Self::Idle { .. })
    }

    pub fn verdict(self) -> Verdict {
        match self {
            Self::Memory { .. } => Verdict::Mle,
            Self::Cpu { .. } | Self::Wall { .. } | Self::Idle { .. } => Verdict::Tle,
            Self::Output { .. } | Self::Files => Verdict::Ole,
            Self::Tasks | Self::Crash(_) => Verdict::Re,
        }
    }
}

/// MLE, TLE, OLE, RE, in that order. `None` is a clean run, whose output decides.
pub fn breach_of(run: &Measurement, limits: &Limits) -> Option<Breach> {
    let crashed = run.exit != Exit::Code(0);
    let memory = |used| Breach::Memory { limit: limits.memory, used };
    Some(match run.stop {
        Some(Stop::Stack) => memory(MemoryUse::OnStack),
        _ if run.memory > limits.memory => memory(MemoryUse::Measured),
        _ if crashed && run.out_of_memory => memory(MemoryUse::Reported),
        stop if run.cpu > limits.cpu || stop == Some(Stop::Cpu) => {
            Breach::Cpu { limit: limits.cpu, was_stopped: stop.is_some() }
        }
        Some(Stop::Wall) if run.starved || run.cpu > limits.wall / 2 => {
            Breach::Wall { limit: limits.wall }
        }
        Some(Stop::Wall) => Breach::Idle { cpu: run.cpu, wall: run.wall },
        _ if run.output > limits.output => Breach::Output { limit: limits.output },
        Some(Stop::Files) => Breach::Files,
        Some(Stop::Tasks) => Breach::Tasks,
        _ if crashed => Breach::Crash(run.exit),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn breaches_rank_memory_time_output_crash() {
        let limits = Limits::new(Duration::from_secs(1), 100, 10);
        let mut run = Measurement {
            exit: Exit::Signal(11),
            stop: None,
            cpu: Duration::from_millis(1001),
            wall: Duration::from_secs(2),
            memory: 101,
            output: 11,
            starved: false,
            outside_signal: None,
            out_of_memory: false,
            is_warm: false,
        };
        let verdict = |run: &Measurement| breach_of(run, &limits).map(Breach::verdict);
        assert_eq!(verdict(&run), Some(Verdict::Mle));
        run.memory = 100;
        assert_eq!(verdict(&run), Some(Verdict::Tle));
        run.cpu = limits.cpu;
        assert_eq!(verdict(&run), Some(Verdict::Ole));
        run.output = 10;
        assert_eq!(verdict(&run), Some(Verdict::Re));
        run.exit = Exit::Code(0);
        assert_eq!(verdict(&run), None);
    }

    #[test]
    fn doubt_is_fifteen_percent_either_side_or_starvation() {
        let limits = Limits::new(Duration::from_secs(1), 100, 10);
        let run = |ms, starved| Measurement {
            exit: Exit::Code(0),
            stop: None,
            cpu: Duration::from_millis(ms),
            wall: Duration::ZERO,
            memory: 0,
            output: 0,
            starved,
            outside_signal: None,
            out_of_memory: false,
            is_warm: false,
        };
        let doubts = [840, 860, 1140, 1160].map(|ms| limits.time_in_doubt(&run(ms, false)));
        assert_eq!(doubts, [false, true, true, false]);
        assert!(limits.time_in_doubt(&run(10, true)));
    }
}
