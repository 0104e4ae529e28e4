//! Gives each field a shape of its own, and keeps the changes that make the solution slower.

use judge_core::model::Attempt;
use judge_input::Arrangement;

use super::climb::{Baseline, Curve};
use super::subject::{Ending, Shape, Subject};

/// Changes are tried at the largest size that takes less than this many seconds, or this share of the limit.
const MIDDLING: f64 = 0.1;
/// So many mixtures are drawn at random, for what needs two changes at once.
const MIXTURES: usize = 8;
const MOST_TRIES: usize = 48;
/// A change is kept if it takes this many times as long.
const SLOWER: f64 = 1.3;

type Own = Vec<(usize, Arrangement)>;

pub struct Tuned {
    /// `None` if no change made it slower.
    pub shape: Option<Shape>,
    pub tries: usize,
}

pub fn tune(subject: &mut dyn Subject, curve: &Curve, baseline: Baseline) -> Attempt<Tuned> {
    let choices = subject.choices(&curve.shape);
    let is_quick = |seconds: f64| seconds - baseline.startup <= MIDDLING * baseline.limit.max(1.0);
    let size = curve
        .points
        .iter()
        .rfind(|point| is_quick(point.seconds))
        .map(|point| curve.shape.size_of(point));
    let mut tuned = Tuned { shape: None, tries: 0 };
    let Some(size) = size.filter(|_| choices.iter().filter(|ways| !ways.is_empty()).count() > 1)
    else {
        return Ok(tuned);
    };
    let progress = (size as f64).ln() / (curve.shape.largest() as f64).ln().max(1e-9);

    let mut dice = fastrand::Rng::with_seed(1);
    let mut mixture = || {
        let choose =
            |(field, ways): (_, &Vec<_>)| Some((field, *dice.choice(ways.iter().take(3))?));
        Own::from_iter(choices.iter().enumerate().filter_map(choose))
    };
    let mixtures: Vec<_> = (0..MIXTURES).map(|_| mixture()).collect();
    // Each field has its first change before any has its second.
    let singles = (0..6).flat_map(|way| {
        choices
            .iter()
            .enumerate()
            .filter_map(move |(field, ways)| Some(vec![(field, *ways.get((way + 1) % 6)?)]))
    });
    let changes =
        [Own::new()].into_iter().chain(singles.take(MOST_TRIES - MIXTURES)).chain(mixtures);

    let (mut best, mut longest) = (Own::new(), None);
    for change in changes {
        if subject.is_out_of_time() {
            break;
        }
        let kept = best
            .iter()
            .copied()
            .filter(|(field, _)| change.iter().all(|(changed, _)| changed != field));
        let own = Own::from_iter(kept.chain(change.iter().copied()));
        let shape = subject.vary(&curve.shape, own.clone());
        let sizes = shape.sizes_at((shape.largest() as f64).powf(progress.min(1.0)).round() as u64);
        let Some(run) = subject.run(&shape, &sizes, baseline.limit)? else { continue };
        tuned.tries += 1;
        let threshold = longest.map_or(0.0, |longest: f64| {
            baseline.startup
                + SLOWER * (longest - baseline.startup).max(0.0)
                + 2.0 * baseline.noise()
        });
        if run.seconds > threshold || run.ending != Ending::Finished {
            tuned.shape = Some(shape).filter(|_| !own.is_empty() || run.ending != Ending::Finished);
            (best, longest) = (own, Some(run.seconds));
        }
        if run.ending != Ending::Finished || run.seconds > baseline.limit / 2.0 {
            break;
        }
    }
    Ok(tuned)
}
