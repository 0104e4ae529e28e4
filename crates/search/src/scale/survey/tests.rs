use judge_core::model::{Breach, Exit};
use judge_input::{Arrangement, Dimension};
use proptest::prelude::*;

use super::*;
use crate::scale::Growth;

const LIMIT: f64 = 2.0;
const SHAPES: [Arrangement; 3] = [Arrangement::Random, Arrangement::Sorted, Arrangement::Highest];

/// A program whose time is a formula. A negative time stands for a crash.
struct Formula<F> {
    largest: Vec<(u64, bool)>,
    time: F,
    spent: [f64; 3],
}

impl<F: Fn(Arrangement, &[f64]) -> f64> Subject for Formula<F> {
    fn shapes(&self) -> Vec<Shape> {
        let dimension = |(largest, is_value): &(u64, bool)| Dimension {
            name: "n".into(),
            largest: *largest,
            is_value: *is_value,
        };
        let dimensions: Vec<_> = self.largest.iter().map(dimension).collect();
        (0..3)
            .map(|index| Shape {
                index,
                arrangement: Some(SHAPES[index]),
                own: Vec::new(),
                dimensions: dimensions.clone(),
            })
            .collect()
    }

    fn run(&mut self, shape: &Shape, sizes: &[u64], cutoff: f64) -> Attempt<Option<Point>> {
        let time = (self.time)(
            SHAPES[shape.index],
            &sizes.iter().map(|size| *size as f64).collect::<Vec<_>>(),
        );
        let (seconds, ending) = match time {
            ..0.0 => (0.0, Ending::Failed(Breach::Crash(Exit::Code(1)))),
            _ if time > cutoff => (cutoff + 0.001, Ending::Stopped),
            _ => (time, Ending::Finished),
        };
        self.spent[shape.index] += seconds;
        Ok(Some(Point { sizes: sizes.into(), seconds, memory: 0, ending }))
    }
}

fn scale(largest: &[(u64, bool)], time: impl Fn(Arrangement, &[f64]) -> f64) -> Scaling {
    let mut formula = Formula { largest: largest.into(), time, spent: [0.0; 3] };
    let scaling = survey(&mut formula, LIMIT).unwrap();
    assert!(formula.spent.iter().all(|spent| *spent < 9.0 * LIMIT), "{:?}", formula.spent);
    scaling
}

const N: (u64, bool) = (200_000, false);

#[test]
fn the_one_slow_shape_is_followed_and_its_maximum_predicted() {
    let scaling = scale(&[N], |shape, n| {
        0.05 + if shape == Arrangement::Sorted { 1.2e-9 * n[0] * n[0] } else { 1e-6 * n[0] }
    });
    assert_eq!(
        (scaling.curve.shape.index, scaling.fit.growth, scaling.fits()),
        (1, Growth::Quadratic, false)
    );
    assert_eq!(
        (scaling.predicted().unwrap().round(), scaling.crossing().unwrap()[0] / 1000),
        (48.0, 40)
    );
}

#[test]
fn a_maximum_that_is_just_too_slow_is_measured() {
    let scaling = scale(&[N], |_, n| 1.5e-5 * n[0]);
    assert_eq!(
        (scaling.curve.last.ending, scaling.curve.last.seconds.round(), scaling.fits()),
        (Ending::Finished, 3.0, false)
    );
}

#[test]
fn the_sizes_that_drive_the_time_are_told_from_the_rest() {
    let sizes = [N, (1000, false), (1_000_000_000_000, true)];
    let by_value = scale(&sizes, |_, n| 1e-9 * n[0] + 1e-6 * n[2].sqrt());
    assert_eq!((by_value.drivers, by_value.fit.growth), (vec![2], Growth::Root));
    let by_both = scale(&sizes, |_, n| 1e-7 * n[0] * n[1]);
    assert_eq!((by_both.drivers.len(), by_both.fit.growth), (2, Growth::Quadratic));
}

#[test]
fn a_brute_force_is_exponential_however_large_the_maximum() {
    for largest in [40, 200_000] {
        assert_eq!(
            scale(&[(largest, false)], |_, n| 0.001 + 1e-8 * n[0].exp2()).fit.growth,
            Growth::Exponential
        );
    }
}

#[test]
fn a_sudden_hang_predicts_nothing_and_a_crash_beats_any_time() {
    let hang = scale(&[N], |_, n| if n[0] > 5000.0 { 1e9 } else { 0.001 });
    assert_eq!((hang.fits(), hang.predicted(), hang.crossing()), (false, None, None));
    let crash =
        scale(
            &[N],
            |shape, n| if shape == Arrangement::Highest && n[0] > 1e4 { -1.0 } else { 1e-6 * n[0] },
        );
    assert!(matches!(crash.curve.last.ending, Ending::Failed(_)));
}

#[test]
fn one_run_that_is_quick_or_slow_by_chance_does_not_change_the_class() {
    for (odd_run, factor) in (0..35).flat_map(|run| [(run, 0.6), (run, 1.6)]) {
        let runs = std::cell::Cell::new(0);
        let scaling = scale(&[N, (1_000_000_000, true)], |_, n| {
            let noise = if runs.replace(runs.get() + 1) == odd_run { factor } else { 1.0 };
            noise * (0.08 + 1.4e-7 * n[0] * n[0])
        });
        assert_eq!(scaling.fit.growth, Growth::Quadratic, "run {odd_run}, times {factor}");
    }
}

#[test]
fn a_compiler_that_warms_up_does_not_hide_the_class() {
    let warming = |n: f64| 0.03 * n / (n + 1000.0);
    let scaling = scale(&[N], |_, n| 0.085 + warming(n[0]) + 2.3e-9 * n[0] * n[0]);
    assert_eq!(scaling.fit.growth, Growth::Quadratic);
}

proptest! {
    #![proptest_config(judge_core::testing::seeded(200))]

    #[test]
    fn it_fits_exactly_if_the_largest_input_does(power in 0.5..4.0f64, at_most in -3.0..4.0f64, startup in 0.0..0.3f64) {
        let time = |n: f64| startup + 10f64.powf(at_most) * (n / 200_000.0).powf(power);
        prop_assert_eq!(scale(&[N], |_, n| time(n[0])).fits(), time(200_000.0) <= LIMIT);
    }
}
