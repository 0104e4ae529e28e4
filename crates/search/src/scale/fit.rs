//! Finds the class of growth that some times fit.

use serde::Serialize;

/// Points do not fit if their logarithms are typically further than this from the line.
const WORST_ERROR: f64 = 0.25;
/// A fit is clean if the points are this near the line, and its slope this near its class's.
const CLEAN_ERROR: f64 = 0.06;
const CLEAN_SLOPE: f64 = 0.15;
/// No polynomial that anyone submits is steeper.
const STEEPEST_POWER: f64 = 6.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Growth {
    #[serde(rename = "1")]
    Constant,
    #[serde(rename = "log n")]
    Logarithmic,
    #[serde(rename = "sqrt n")]
    Root,
    #[serde(rename = "n")]
    Linear,
    #[serde(rename = "n log n")]
    LinearLog,
    #[serde(rename = "n sqrt n")]
    LinearRoot,
    #[serde(rename = "n^2")]
    Quadratic,
    #[serde(rename = "n^3")]
    Cubic,
    #[serde(rename = "exponential")]
    Exponential,
    #[serde(rename = "unknown")]
    Unknown,
}

/// Each class, the steepest slope that counts as it, and the power to predict with. Caches make real
/// programs a little steeper than their class.
const CLASSES: [(Growth, f64, f64); 8] = [
    (Growth::Logarithmic, 0.22, 0.05),
    (Growth::Root, 0.72, 0.5),
    (Growth::Linear, 1.06, 1.0),
    (Growth::LinearLog, 1.33, 1.1),
    (Growth::LinearRoot, 1.73, 1.5),
    (Growth::Quadratic, 2.5, 2.0),
    // As likely n^2 log n on a large table as n^3.
    (Growth::Unknown, 2.7, 2.6),
    (Growth::Cubic, 3.5, 3.0),
];

#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub growth: Growth,
    /// The slope of time against size, both as logarithms. `None` if the points do not lie on a line.
    pub exponent: Option<f64>,
    /// Otherwise noise may have chosen the class.
    pub is_clean: bool,
    model: Option<Model>,
}

/// A curve through the largest size that was measured.
#[derive(Clone, Copy, Debug)]
struct Model {
    size: f64,
    seconds: f64,
    /// Of the time's logarithm: against the size if the growth is exponential, and else against its logarithm.
    slope: f64,
}

/// The least time that shows the growth. A shorter one is mostly the reading of the input, or the
/// warming up of a compiler such as Java's, which takes longer the slower the start is.
pub fn least_telling(longest: f64, noise: f64) -> f64 {
    (longest / 16.0).max((6.0 * noise).min(longest / 5.0))
}

/// The slope of the best line through `points`, and their typical distance from it.
fn line(points: &[(f64, f64)]) -> (f64, f64) {
    let mean = |value: &dyn Fn(f64, f64) -> f64| {
        points.iter().map(|(x, y)| value(*x, *y)).sum::<f64>() / points.len() as f64
    };
    let (mid_x, mid_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let slope = mean(&|x, y| (x - mid_x) * (y - mid_y)) / mean(&|x, _| (x - mid_x).powi(2));
    (slope, mean(&|x, y| (y - mid_y - slope * (x - mid_x)).powi(2)).sqrt())
}

impl Fit {
    pub const UNKNOWN: Self =
        Self { growth: Growth::Unknown, exponent: None, is_clean: false, model: None };

    /// `points` are sizes, smallest first, with their times beyond start-up. Less than `noise` is no time.
    pub fn of(points: &[(f64, f64)], noise: f64) -> Self {
        let Some(&(size, seconds)) = points.last() else { return Self::UNKNOWN };
        if points.iter().all(|(_, seconds)| *seconds < 2.0 * noise) {
            let model = Model { size, seconds: seconds.max(0.0), slope: 0.0 };
            return Self {
                growth: Growth::Constant,
                exponent: Some(0.0),
                is_clean: true,
                model: Some(model),
            };
        }
        let clear: Vec<_> =
            points.iter().copied().rev().take_while(|(_, time)| *time >= noise / 2.0).collect();
        let least = least_telling(seconds, noise);
        let telling = clear.iter().take_while(|(_, time)| *time >= least).count();
        let telling = &clear[..telling.max(3).min(clear.len())];
        let (exponent, error) =
            line(&telling.iter().map(|(size, time)| (size.ln(), time.ln())).collect::<Vec<_>>());
        let (rate, rate_error) =
            line(&telling.iter().map(|(size, time)| (*size, time.ln())).collect::<Vec<_>>());
        let (growth, slope, error) = match CLASSES
            .iter()
            .find(|(_, steepest, _)| exponent < *steepest)
        {
            Some((growth, _, power)) => (*growth, *power, error),
            None if exponent > STEEPEST_POWER => (Growth::Exponential, rate, rate_error.min(error)),
            None => (Growth::Unknown, exponent, error),
        };
        let is_two_points_only = telling.len() < 3 && seconds > 8.0 * noise;
        if !exponent.is_finite() || exponent < -0.1 || error > WORST_ERROR || is_two_points_only {
            return Self::UNKNOWN;
        }
        let is_near_class = growth == Growth::Exponential || (exponent - slope).abs() < CLEAN_SLOPE;
        let is_clean = is_near_class && error < CLEAN_ERROR;
        Self {
            growth,
            exponent: Some(exponent),
            is_clean,
            model: Some(Model { size, seconds, slope }),
        }
    }

    /// The time beyond start-up.
    pub fn predict(&self, size: f64) -> Option<f64> {
        let model = self.model?;
        let distance = if self.growth == Growth::Exponential {
            size - model.size
        } else {
            (size / model.size).ln()
        };
        Some((model.seconds * (model.slope * distance).exp()).min(f64::MAX / 1e6))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(sizes: &[f64], time: impl Fn(f64) -> f64) -> Fit {
        let top = time(sizes[sizes.len() - 1]);
        Fit::of(&sizes.iter().map(|size| (*size, time(*size) / top)).collect::<Vec<_>>(), 0.002)
    }

    #[test]
    fn each_class_is_told_from_its_neighbours() {
        let sizes = [1e3, 4e3, 1e4, 2e4, 4e4];
        type Time = fn(f64) -> f64;
        let classes: [(Time, Growth); 8] = [
            (f64::ln, Growth::Logarithmic),
            (f64::sqrt, Growth::Root),
            (|n| n, Growth::Linear),
            (|n| n * n.ln(), Growth::LinearLog),
            (|n| n.powf(1.5), Growth::LinearRoot),
            (|n| n * n + 500.0 * n, Growth::Quadratic),
            (|n| n.powf(2.55), Growth::Unknown),
            (|n| n.powi(3), Growth::Cubic),
        ];
        for (time, growth) in classes {
            assert_eq!(fit(&sizes, time).growth, growth);
        }
        let doubling = fit(&[20.0, 22.0, 24.0, 25.0], f64::exp2);
        assert_eq!(
            (doubling.growth, doubling.predict(28.0).unwrap().round()),
            (Growth::Exponential, 8.0)
        );
    }

    #[test]
    fn times_that_jump_about_are_unknown_and_predict_nothing() {
        let fit = Fit::of(
            &[(100.0, 0.4), (200.0, 0.06), (400.0, 0.9), (800.0, 0.1), (1600.0, 0.5)],
            0.002,
        );
        assert_eq!((fit.growth, fit.exponent, fit.predict(1e4)), (Growth::Unknown, None, None));
    }

    #[test]
    fn a_fourth_power_has_no_name_but_still_predicts() {
        let fit = fit(&[50.0, 70.0, 85.0, 100.0], |n| n.powi(4));
        assert_eq!((fit.growth, fit.predict(200.0).unwrap().round()), (Growth::Unknown, 16.0));
    }
}
