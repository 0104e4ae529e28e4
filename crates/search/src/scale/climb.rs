//! Runs one shape at growing sizes, and then at the largest.

use judge_core::model::Attempt;

use super::fit::{Fit, least_telling};
use super::subject::{Ending, Point, Shape, Subject};

/// Each step aims to take this many times as long as the last.
const STEP: f64 = 2.2;
/// The fit is to rest on this many times that stand out from the noise.
const WANTED_POINTS: usize = 4;
/// In time limits: the longest step that is needed, and what all the steps may take together.
const LONG_ENOUGH: f64 = 0.2;
const BUDGET: f64 = 2.0;
/// Two runs agree if one takes less than this many times as long as the other.
const AGREEMENT: f64 = 1.15;
/// The largest input is run to its end if that should take fewer time limits than this.
const WORTH_MEASURING: f64 = 2.0;

/// What times are measured against, in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Baseline {
    pub limit: f64,
    /// The time for a tiny input.
    pub startup: f64,
}

impl Baseline {
    /// Two runs can differ by this much for no reason.
    pub fn noise(&self) -> f64 {
        (0.2 * self.startup).max(0.0015)
    }

    pub fn net(&self, point: &Point) -> f64 {
        point.seconds - self.startup
    }

    /// The time at which a run has used `share` of what the limit leaves after start-up.
    fn after(&self, share: f64) -> f64 {
        self.startup + share * (self.limit - self.startup)
    }

    /// No step is needed after one that took this long. A slow start takes longer to outweigh.
    fn long_enough(&self) -> f64 {
        self.after(LONG_ENOUGH).max((7.0 * self.startup).min(self.after(1.5 * LONG_ENOUGH)))
    }
}

#[derive(Clone, Debug)]
pub struct Curve {
    pub shape: Shape,
    /// The runs that finished, smallest first.
    pub points: Vec<Point>,
    /// The run on the largest input, or else the one that failed on the way there.
    pub last: Point,
}

impl Curve {
    /// Against the size that `size_of` gives for each point.
    pub fn fit(points: &[Point], baseline: Baseline, size_of: impl Fn(&Point) -> f64) -> Fit {
        let net_times = points.iter().map(|point| (size_of(point), baseline.net(point)));
        Fit::of(&Vec::from_iter(net_times), baseline.noise())
    }
}

struct Climber<'a> {
    subject: &'a mut dyn Subject,
    shape: &'a Shape,
    baseline: Baseline,
    points: Vec<Point>,
    spent: f64,
}

/// `None` if the shape has no valid input of the largest size.
pub fn climb(
    subject: &mut dyn Subject,
    shape: &Shape,
    baseline: Baseline,
) -> Attempt<Option<Curve>> {
    let mut climber = Climber { subject, shape, baseline, points: Vec::new(), spent: 0.0 };
    let last = match climber.ascend()? {
        Some(failure) => Some(failure),
        None => climber.summit()?,
    };
    let Some(last) = last else { return Ok(None) };
    climber.fill_in()?;
    climber.steady(&last)?;
    Ok(Some(Curve { shape: shape.clone(), points: climber.points, last }))
}

impl Climber<'_> {
    fn run(&mut self, size: u64, cutoff: f64) -> Attempt<Option<Point>> {
        let point = self.subject.run(self.shape, &self.shape.sizes_at(size), cutoff)?;
        if let Some(point) = &point {
            self.spent += self.baseline.net(point);
            if point.ending == Ending::Finished {
                self.points.push(point.clone());
                self.points.sort_by_key(|point| self.shape.size_of(point));
            }
        }
        Ok(point)
    }

    fn fit(&self) -> Fit {
        Curve::fit(&self.points, self.baseline, |point| self.shape.size_of(point) as f64)
    }

    fn has_budget(&self) -> bool {
        self.spent < BUDGET * self.baseline.limit
    }

    /// Stops short of the largest size. Returns the run that failed, if one did.
    fn ascend(&mut self) -> Attempt<Option<Point>> {
        let mut ceiling = self.shape.largest();
        let mut floor = 2;
        while self.has_budget() {
            let longest = self.points.last().map_or(0.0, |point| point.seconds);
            let mut size = self.next_size(floor);
            if size >= ceiling && ceiling < self.shape.largest() {
                size = (floor as f64 * ceiling as f64).sqrt().round() as u64;
            }
            if size <= floor || size >= ceiling || longest >= self.baseline.long_enough() {
                break;
            }
            let is_blind = longest < self.baseline.after(LONG_ENOUGH / 8.0);
            match self.run(size, self.baseline.after(if is_blind { 0.3 } else { 0.8 }))? {
                Some(point) if point.ending == Ending::Stopped => ceiling = size,
                Some(point) if point.breaks(self.baseline.limit) => return Ok(Some(point)),
                _ => floor = size,
            }
        }
        Ok(None)
    }

    fn next_size(&self, size: u64) -> u64 {
        let is_clear = |point: &Point| self.baseline.net(point) >= self.baseline.noise();
        let blind: f64 = match size {
            ..16 => 2.0,
            16..32 => 1.5,
            32..1_000_000 => 4.0,
            _ => 16.0,
        };
        let factor = match &self.points[..] {
            [.., before, last] if is_clear(before) && is_clear(last) => {
                let grown = self.shape.size_of(last) as f64 / self.shape.size_of(before) as f64;
                let slope = (self.baseline.net(last) / self.baseline.net(before)).ln() / grown.ln();
                STEP.powf(1.0 / slope.max(0.05)).min(blind.max(blind * blind / 4.0))
            }
            [.., last] if is_clear(last) => blind.sqrt(),
            _ => blind,
        };
        ((size as f64 * factor) as u64).max(size.saturating_add(1))
    }

    fn summit(&mut self) -> Attempt<Option<Point>> {
        let Baseline { limit, startup } = self.baseline;
        let predicted = self.fit().predict(self.shape.largest() as f64).map(|net| startup + net);
        let is_near = predicted.is_some_and(|seconds| seconds < WORTH_MEASURING * limit);
        let patience = if is_near { (WORTH_MEASURING + 1.0) * limit } else { limit };
        self.run(self.shape.largest(), patience)
    }

    /// Adds sizes between the largest ones, where the steps were too long to show the curve.
    fn fill_in(&mut self) -> Attempt<()> {
        // These runs are short, and get one time limit of their own.
        self.spent = (BUDGET - 1.0) * self.baseline.limit;
        for _ in 0..WANTED_POINTS {
            let Some(top) = self.points.last().map(|point| self.baseline.net(point)) else { break };
            let least = least_telling(top, self.baseline.noise()).max(self.baseline.noise());
            let telling =
                self.points.iter().filter(|point| self.baseline.net(point) >= least).count();
            let sizes: Vec<_> = self
                .points
                .iter()
                .rev()
                .take(telling + 1)
                .map(|point| self.shape.size_of(point) as f64)
                .collect();
            let widest = sizes
                .windows(2)
                .max_by(|one, other| (one[0] / one[1]).total_cmp(&(other[0] / other[1])));
            let Some(gap) = widest.filter(|gap| {
                gap[0] - gap[1] > 1.0 && telling < WANTED_POINTS && self.has_budget()
            }) else {
                break;
            };
            self.run((gap[0] * gap[1]).sqrt().round() as u64, self.baseline.limit)?;
        }
        Ok(())
    }

    /// If the times do not fit cleanly, runs each telling size again, and a third time if the two disagree.
    fn steady(&mut self, last: &Point) -> Attempt<()> {
        let Some(top) = self.points.last().filter(|_| !self.fit().is_clean) else { return Ok(()) };
        let least = least_telling(self.baseline.net(top), self.baseline.noise());
        self.spent = 0.0;
        for index in 0..self.points.len() {
            let first = self.points[index].clone();
            if self.baseline.net(&first) < least || first.sizes == last.sizes || !self.has_budget()
            {
                continue;
            }
            let mut runs = vec![first.clone()];
            let mut again = || self.subject.run(self.shape, &first.sizes, self.baseline.limit);
            runs.extend(again()?);
            if runs.iter().any(|run| (run.seconds / first.seconds).ln().abs() > AGREEMENT.ln()) {
                runs.extend(again()?);
            }
            self.spent += runs[1..].iter().map(|run| self.baseline.net(run)).sum::<f64>();
            self.points[index] = Point::median(runs).unwrap_or(first);
        }
        Ok(())
    }
}
