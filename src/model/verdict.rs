//! Verdicts, and the one function that decides them from measurements.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    Je,
    Unchecked,
    #[default]
    Skipped,
}

impl Verdict {
    /// The verdicts that an expectation can name.
    const EXPECTABLE: [Self; 7] =
        [Self::Ac, Self::Wa, Self::Tle, Self::Mle, Self::Ole, Self::Re, Self::Ce];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ac => "AC",
            Self::Wa => "WA",
            Self::Tle => "TLE",
            Self::Mle => "MLE",
            Self::Ole => "OLE",
            Self::Re => "RE",
            Self::Ce => "CE",
            Self::Je => "JE",
            Self::Unchecked => "UNCHECKED",
            Self::Skipped => "SKIPPED",
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Unchecked | Self::Skipped)
    }

    /// The verdict of a whole made of `verdicts`, in order: the first failure, if there is one.
    pub fn overall(verdicts: impl Iterator<Item = Self> + Clone) -> Self {
        let first = |wanted: fn(&Self) -> bool| verdicts.clone().find(wanted);
        first(|v| v.is_failure())
            .or_else(|| first(|v| *v == Self::Unchecked))
            .or_else(|| first(|v| *v == Self::Ac))
            .unwrap_or(Self::Skipped)
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Verdict {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let name = if word.eq_ignore_ascii_case("RTE") { "RE" } else { word };
        let found = Self::EXPECTABLE.into_iter().find(|v| v.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| format!("`{word}` is not one of AC, WA, TLE, MLE, OLE, RE, CE"))
    }
}

/// A set of verdicts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdicts(u16);

impl Verdicts {
    pub const ALL: Self = Self(u16::MAX);
    /// What the formats that know no MLE and OLE call a run-time error.
    pub const CRASHES: Self = Self::of(&[Verdict::Re, Verdict::Mle, Verdict::Ole]);
    pub const REJECTIONS: Self = Self::CRASHES.or(Self::of(&[Verdict::Wa, Verdict::Tle]));

    pub const fn of(verdicts: &[Verdict]) -> Self {
        match verdicts {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u16).or(Self::of(rest)),
        }
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, verdict: Verdict) -> Self {
        Self(self.0 & !Self::of(&[verdict]).0)
    }

    pub fn contains(self, verdict: Verdict) -> bool {
        self.0 & Self::of(&[verdict]).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Verdict> {
        Verdict::EXPECTABLE.into_iter().filter(move |v| self.contains(*v))
    }
}

impl Display for Verdicts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(Verdict::name).collect::<Vec<_>>().join("|"))
    }
}

/// What one run may use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Limits {
    /// A run within this fraction of the time limit could have gone either way.
    const BORDERLINE: f64 = 0.15;

    pub fn new(cpu: Duration, memory: u64, output: u64) -> Self {
        Self { cpu, wall: cpu * 2 + Duration::from_secs(1), memory, output }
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
}

#[cfg(test)]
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
        }
    }
}

/// The way in which a run was not clean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    Memory,
    Cpu,
    Idle,
    Output,
    Files,
    Tasks,
    Crash(Exit),
}

impl Breach {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Memory => Verdict::Mle,
            Self::Cpu | Self::Idle => Verdict::Tle,
            Self::Output | Self::Files => Verdict::Ole,
            Self::Tasks | Self::Crash(_) => Verdict::Re,
        }
    }
}

/// MLE, TLE, OLE, RE, in that order. `None` is a clean run, whose output decides.
pub fn breach_of(run: &Measurement, limits: &Limits) -> Option<Breach> {
    let stopped = |why| run.stop == Some(why);
    let crashed = run.exit != Exit::Code(0);
    [
        (run.memory > limits.memory || (crashed && run.out_of_memory), Breach::Memory),
        (run.cpu > limits.cpu || stopped(Stop::Cpu), Breach::Cpu),
        (stopped(Stop::Wall), Breach::Idle),
        (run.output > limits.output, Breach::Output),
        (stopped(Stop::Files), Breach::Files),
        (stopped(Stop::Tasks), Breach::Tasks),
        (crashed, Breach::Crash(run.exit)),
    ]
    .into_iter()
    .find_map(|(happened, breach)| happened.then_some(breach))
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
        };
        let doubts = [840, 860, 1140, 1160].map(|ms| limits.time_in_doubt(&run(ms, false)));
        assert_eq!(doubts, [false, true, true, false]);
        assert!(limits.time_in_doubt(&run(10, true)));
    }
}
