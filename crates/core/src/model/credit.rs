//! What a checker's number is worth.

use serde::{Deserialize, Serialize};

use super::verdict::Verdict;

/// Rounding in a checker's output must not cost full marks.
const SLACK: f64 = 1e-9;

/// What a checker gave a case, as it said it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Award {
    Share(f64),
    Points(f64),
    /// testlib's `points X`, whose meaning is for the problem to say.
    Number(f64),
}

/// What a case earned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Credit {
    /// This share of what the case is worth.
    Fraction(f64),
    Points(f64),
}

/// What the number in `points X` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PointsAre {
    Share,
    Points,
    Percent,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct CreditRules {
    pub points_are: Option<PointsAre>,
    /// A case that the checker accepts is AC whatever it earns, as in Kattis packages.
    pub accepts_partial: bool,
    /// A package says that its checker may give a case points.
    pub checker_gives_scores: bool,
}

impl PointsAre {
    /// The reading of `number` where the problem gives none.
    pub fn guess(number: f64) -> Self {
        if number <= 1.0 { Self::Share } else { Self::Points }
    }

    /// The largest number that makes sense.
    pub fn most(self) -> f64 {
        match self {
            Self::Share => 1.0 + SLACK,
            Self::Percent => 100.0 + SLACK,
            Self::Points => f64::MAX,
        }
    }
}

impl CreditRules {
    pub fn credit(&self, award: Award) -> Credit {
        match award {
            Award::Share(share) => Credit::Fraction(share),
            Award::Points(points) => Credit::Points(points),
            Award::Number(number) => match self.points_are.unwrap_or(PointsAre::guess(number)) {
                PointsAre::Share => Credit::Fraction(number),
                PointsAre::Percent => Credit::Fraction(number / 100.0),
                PointsAre::Points => Credit::Points(number),
            },
        }
    }

    /// Less than full credit is WA. Where a case's `worth` is unknown, any points are full credit.
    pub fn verdict(&self, credit: Credit, worth: Option<f64>) -> Verdict {
        let is_full = match credit {
            Credit::Fraction(share) => share >= 1.0 - SLACK,
            Credit::Points(points) => {
                points > 0.0 && worth.is_none_or(|worth| points >= worth * (1.0 - 1e-4))
            }
        };
        if is_full || self.accepts_partial { Verdict::Ac } else { Verdict::Wa }
    }
}
