//! Verdicts, and sets of them.

use std::fmt::{self, Display};
use std::str::FromStr;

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
