//! What is measured, and one measurement of it.

use judge_core::model::{Attempt, Breach};
use judge_input::{Arrangement, Dimension};

/// A smaller count has too few steps to lead the others.
const SMALLEST_LEAD: u64 = 16;

/// A solution, and inputs for it in several shapes.
pub trait Subject {
    fn shapes(&self) -> Vec<Shape>;

    /// For each field of `shape`, the ways in which it can lie on its own.
    fn choices(&self, _shape: &Shape) -> Vec<Vec<Arrangement>> {
        Vec::new()
    }

    /// `shape`, with some fields, by their places, lying in their own ways.
    fn vary(&mut self, shape: &Shape, _own: Vec<(usize, Arrangement)>) -> Shape {
        shape.clone()
    }

    /// Whether there is no time left for another shape.
    fn is_out_of_time(&self) -> bool {
        false
    }

    /// Runs it for at most `cutoff` seconds. `None` if there is no valid input of those sizes.
    fn run(&mut self, shape: &Shape, sizes: &[u64], cutoff: f64) -> Attempt<Option<Point>>;
}

#[derive(Clone, Debug)]
pub struct Shape {
    /// Its place among the subject's.
    pub index: usize,
    /// `None` for a generator's inputs.
    pub arrangement: Option<Arrangement>,
    /// The fields that lie in a way of their own, by their names.
    pub own: Vec<(String, Arrangement)>,
    pub dimensions: Vec<Dimension>,
}

#[derive(Clone, Debug)]
pub struct Point {
    /// One for each dimension.
    pub sizes: Vec<u64>,
    pub seconds: f64,
    pub memory: u64,
    pub ending: Ending,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Finished,
    /// It was still running at its cutoff.
    Stopped,
    Failed(Breach),
}

impl Shape {
    /// The dimension whose size the others follow: the largest count, if there is one of any size.
    pub fn lead(&self) -> Option<usize> {
        let rank = |index: &usize| {
            let Dimension { largest, is_value, .. } = self.dimensions[*index];
            (!is_value && largest >= SMALLEST_LEAD, largest)
        };
        (0..self.dimensions.len()).rev().max_by_key(rank)
    }

    pub fn largest(&self) -> u64 {
        self.lead().map_or(1, |lead| self.dimensions[lead].largest)
    }

    pub fn size_of(&self, point: &Point) -> u64 {
        self.lead().map_or(1, |lead| point.sizes[lead])
    }

    /// The sizes that go with the lead's `size`. Each is the same power of its own largest, so they all get
    /// there together, and a product of their powers grows as one power of the lead.
    pub fn sizes_at(&self, size: u64) -> Vec<u64> {
        let progress = (size as f64).ln() / (self.largest() as f64).ln();
        let each = |dimension: &Dimension| match dimension.largest {
            largest if largest == self.largest() => size,
            largest if size == self.largest() => largest,
            largest => (largest as f64).powf(progress).round() as u64,
        };
        self.dimensions.iter().map(each).collect()
    }
}

impl Point {
    /// Of the runs that finished, the middle one by time.
    pub fn median(mut runs: Vec<Self>) -> Option<Self> {
        runs.retain(|run| run.ending == Ending::Finished);
        runs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        let middle = runs.len().checked_sub(1)? / 2;
        Some(runs.swap_remove(middle))
    }

    pub fn breaks(&self, limit: f64) -> bool {
        matches!(self.ending, Ending::Failed(_)) || self.seconds > limit
    }
}
