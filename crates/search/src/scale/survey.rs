//! Finds the slowest shape, and the sizes that drive its time.

use judge_core::error::Error;
use judge_core::model::Attempt;

use super::climb::{Baseline, Curve, climb};
use super::fit::Fit;
use super::subject::{Ending, Point, Shape, Subject};
use super::tuning::tune;

/// Start-up is timed on an input with no size above this.
const TINY: u64 = 2;
/// Another shape is followed if it takes this many times as long.
const SLOWER: f64 = 1.4;
/// A size drives the time if a quarter of it leaves less than this share of the time.
const DRIVEN_SHARE: f64 = 0.72;
/// Noise does not bring the share below this.
const SURE_SHARE: f64 = 0.2;

pub struct Scaling {
    pub baseline: Baseline,
    /// Of the slowest shape.
    pub curve: Curve,
    /// Each shape, and its run at the size at which it was compared; `None` if it has no valid input.
    pub compared: Vec<(Shape, Option<Point>)>,
    /// How many more were tried, in which single fields lie in ways of their own.
    pub mixtures: usize,
    /// The dimensions that the time depends on, the strongest first.
    pub drivers: Vec<usize>,
    /// Otherwise the times were too short to tell, and the lead stands in.
    pub are_drivers_measured: bool,
    pub fit: Fit,
}

pub fn survey(subject: &mut dyn Subject, limit: f64) -> Attempt<Scaling> {
    let mut baseline = Baseline { limit, startup: 0.0 };
    let mut worst: Option<Curve> = None;
    let mut compared = Vec::new();
    for shape in subject.shapes() {
        let Some(curve) = &worst else {
            worst = first_curve(subject, &shape, &mut baseline)?;
            compared.push((shape, worst.as_ref().map(|curve| pivot(curve, baseline).clone())));
            continue;
        };
        if matches!(curve.last.ending, Ending::Failed(_))
            || curve.points.is_empty()
            || subject.is_out_of_time()
        {
            break;
        }
        let pivot = pivot(curve, baseline);
        let progress =
            (curve.shape.size_of(pivot) as f64).ln() / (curve.shape.largest() as f64).ln();
        let size = if progress < 1.0 {
            (shape.largest() as f64).powf(progress).round() as u64
        } else {
            shape.largest()
        };
        let slack = if curve.last.breaks(limit) { SLOWER * SLOWER } else { SLOWER };
        let slower =
            baseline.startup + slack * baseline.net(pivot).max(0.0) + 2.0 * baseline.noise();
        let run = subject.run(&shape, &shape.sizes_at(size), limit.min(2.0 * slower))?;
        if run.as_ref().is_some_and(|run| run.breaks(limit.min(slower)))
            && let Some(other) = climb(subject, &shape, baseline)?
            && severity(&other, baseline) > severity(curve, baseline)
        {
            worst = Some(other);
        }
        compared.push((shape, run));
    }
    let mut curve = worst.ok_or_else(|| {
        Error::judge("no valid input of the largest size could be made")
            .remedy("check that the format agrees with the validator, or pass --generator 'gen.py {seed} {size}'")
    })?;
    let mut mixtures = 0;
    if !curve.last.breaks(limit) {
        let tuned = tune(subject, &curve, baseline)?;
        mixtures = tuned.tries;
        if let Some(shape) = tuned.shape
            && let Some(other) = climb(subject, &shape, baseline)?
            && severity(&other, baseline) > severity(&curve, baseline)
        {
            curve = other;
        }
    }
    let drivers = drivers(subject, &curve, baseline)?;
    let are_drivers_measured = !drivers.is_empty();
    let drivers = if are_drivers_measured { drivers } else { Vec::from_iter(curve.shape.lead()) };
    let mut scaling = Scaling {
        baseline,
        curve,
        compared,
        mixtures,
        drivers,
        are_drivers_measured,
        fit: Fit::UNKNOWN,
    };
    scaling.fit =
        Curve::fit(&scaling.curve.points, baseline, |point| scaling.driving_size(&point.sizes));
    // A run that took far longer than the others foretell shows that they were not the whole story.
    let last = &scaling.curve.last;
    let foretold = scaling.predict(scaling.curve.shape.size_of(last));
    if last.ending == Ending::Stopped && foretold.is_none_or(|seconds| 2.0 * seconds < last.seconds)
    {
        scaling.fit = Fit::UNKNOWN;
    }
    Ok(scaling)
}

/// Also times the start-up.
fn first_curve(
    subject: &mut dyn Subject,
    shape: &Shape,
    baseline: &mut Baseline,
) -> Attempt<Option<Curve>> {
    let tiny = vec![TINY; shape.dimensions.len()];
    let mut starts = Vec::new();
    for _ in 0..3 {
        match subject.run(shape, &tiny, baseline.limit)? {
            Some(last) if last.breaks(baseline.limit) => {
                return Ok(Some(Curve { shape: shape.clone(), points: Vec::new(), last }));
            }
            run => starts.extend(run),
        }
    }
    baseline.startup = Point::median(starts).map_or(0.0, |start| start.seconds);
    climb(subject, shape, *baseline)
}

/// The run to compare others with: the largest if that fits, and else a short one that is well clear of the noise.
fn pivot(curve: &Curve, baseline: Baseline) -> &Point {
    let clear =
        curve.points.iter().find(|point| baseline.net(point) >= (6.0 * baseline.noise()).max(0.03));
    clear
        .or(curve.points.last())
        .filter(|_| curve.last.breaks(baseline.limit))
        .unwrap_or(&curve.last)
}

/// A failure is worse than any time.
fn severity(curve: &Curve, baseline: Baseline) -> f64 {
    let predicted = || {
        let fit = Curve::fit(&curve.points, baseline, |point| curve.shape.size_of(point) as f64);
        let largest = curve.shape.largest() as f64;
        // Times that fit no class are taken to grow in proportion to the size.
        let at_least = |top: &Point| baseline.net(top) * largest / curve.shape.size_of(top) as f64;
        fit.predict(largest).or(curve.points.last().map(at_least)).unwrap_or(0.0)
    };
    match curve.last.ending {
        Ending::Finished => curve.last.seconds,
        Ending::Stopped => curve.last.seconds.max(predicted()),
        Ending::Failed(_) => f64::INFINITY,
    }
}

fn drivers(subject: &mut dyn Subject, curve: &Curve, baseline: Baseline) -> Attempt<Vec<usize>> {
    let pivot = pivot(curve, baseline);
    let is_affordable = |point: &&Point| point.seconds <= pivot.seconds.max(baseline.limit / 4.0);
    let whole = curve.points.iter().rfind(is_affordable).unwrap_or(pivot);
    if whole.sizes.len() < 2
        || whole.ending != Ending::Finished
        || baseline.net(whole) < 3.0 * baseline.noise()
    {
        return Ok(Vec::new());
    }
    let mut net = |sizes: &[u64]| -> Attempt<Option<f64>> {
        let run = subject.run(&curve.shape, sizes, 2.0 * whole.seconds)?;
        Ok(run.filter(|run| run.ending == Ending::Finished).map(|run| baseline.net(&run)))
    };
    let mut shares = Vec::new();
    for dimension in 0..whole.sizes.len() {
        let mut sizes = whole.sizes.clone();
        sizes[dimension] = sizes[dimension].div_ceil(4);
        let Some(part) = net(&sizes)? else { continue };
        let mut share = part / baseline.net(whole);
        // The machine may only have become quicker, so the two are timed again, side by side.
        if (SURE_SHARE..DRIVEN_SHARE).contains(&share)
            && let (Some(all), Some(part)) = (net(&whole.sizes)?, net(&sizes)?)
        {
            share = share.max(part / all.max(baseline.noise()));
        }
        shares.push((share, dimension));
    }
    shares.retain(|(share, _)| *share < DRIVEN_SHARE);
    shares.sort_by(|one, other| one.0.total_cmp(&other.0));
    Ok(shares.into_iter().map(|(_, dimension)| dimension).collect())
}

impl Scaling {
    pub fn fits(&self) -> bool {
        !self.curve.last.breaks(self.baseline.limit)
    }

    /// The geometric mean of the drivers' sizes, so that n times q counts as quadratic.
    fn driving_size(&self, sizes: &[u64]) -> f64 {
        let logarithms = self.drivers.iter().map(|driver| (sizes[*driver] as f64).ln());
        (logarithms.sum::<f64>() / self.drivers.len().max(1) as f64).exp()
    }

    /// The seconds that the lead's `size` should take.
    pub fn predict(&self, size: u64) -> Option<f64> {
        let sizes = self.curve.shape.sizes_at(size);
        Some(self.baseline.startup + self.fit.predict(self.driving_size(&sizes))?)
    }

    /// The time on the largest input, if that was stopped. A prediction that the run disproves is none.
    pub fn predicted(&self) -> Option<f64> {
        let last = &self.curve.last;
        self.predict(self.curve.shape.largest())
            .filter(|seconds| last.ending == Ending::Stopped && *seconds > last.seconds)
    }

    /// The sizes at which it should first pass the time limit, if it does.
    pub fn crossing(&self) -> Option<Vec<u64>> {
        let is_slow =
            |size| self.predict(size).is_some_and(|seconds| seconds > self.baseline.limit);
        let (mut quick, mut slow) = (1, self.curve.shape.largest());
        if self.fits() || !is_slow(slow) {
            return None;
        }
        while slow - quick > 1 {
            let middle = quick.midpoint(slow);
            *(if is_slow(middle) { &mut slow } else { &mut quick }) = middle;
        }
        Some(self.curve.shape.sizes_at(slow))
    }
}

#[cfg(test)]
mod tests;
