//! Runs a real solution on inputs of the sizes that are asked for.

use std::time::Duration;

use judge_core::cancel::stop_if;
use judge_core::files::Blob;
use judge_core::model::{Attempt, Breach, Limits, Rejection, Stop, breach_of};
use judge_engine::evaluate::{BuiltGenerator, Trial};
use judge_input::{Arrangement, Dimension, Extreme};
use judge_packages::{Generator, Invocation};

use super::subject::{Ending, Point, Shape, Subject};
use crate::Search;
use crate::inputs::Inputs;

/// A short run is made up to this many times, while they take less than `REPEATING` seconds together.
const MOST_RUNS: usize = 3;
const REPEATING: f64 = 0.15;

pub enum Source<'a> {
    Format(Vec<Extreme>),
    /// With the largest `{size}`.
    Generator(&'a BuiltGenerator, &'a Invocation, u64),
}

pub struct Rig<'a> {
    pub search: &'a Search<'a>,
    pub source: Source<'a>,
    /// Called before each input is made.
    pub tick: &'a dyn Fn(&Shape, &[u64]),
    /// The last word of a validator against an input.
    pub rejection: Option<Rejection>,
}

impl Rig<'_> {
    /// The same sizes always give the same input. `None` if no valid one can be made.
    pub fn input(&mut self, shape: &Shape, sizes: &[u64]) -> Attempt<Option<Blob>> {
        let Search { session, request, validators, extras, .. } = self.search;
        let worker = &mut session.pool.first();
        let input = match &self.source {
            Source::Format(extremes) => match extremes[shape.index].generate(sizes, request.seed) {
                Some(text) => text.into_bytes().into(),
                None => return Ok(None),
            },
            Source::Generator(built, call, _) => {
                let call = call.with("seed", request.seed).with("size", sizes[0]);
                built.generate(&Generator::printing(call), worker)?
            }
        };
        let rejection = validators.first_rejection(&input, extras, worker)?;
        let is_valid = rejection.is_none();
        self.rejection = rejection.or(self.rejection.take());
        Ok(is_valid.then_some(input))
    }

    fn once(&mut self, trial: &Trial<'_>, sizes: &[u64], cutoff: f64) -> Attempt<Point> {
        let Search { session, solution, .. } = self.search;
        let own = solution.limits;
        let cutoff =
            Limits::new(Duration::from_secs_f64(cutoff.max(0.001)), own.memory, own.output);
        let limits = Limits { wall: cutoff.wall.max(own.wall), ..cutoff };
        let run = solution.measure(trial, limits, &mut session.pool.first())?;
        let ending = match breach_of(&run, &Limits { cpu: Duration::MAX, ..limits }) {
            _ if run.stop == Some(Stop::Cpu) => Ending::Stopped,
            Some(Breach::Wall { .. }) => {
                return Err(judge_core::model::MachineFault::Overloaded.into());
            }
            Some(breach) => Ending::Failed(breach),
            None => Ending::Finished,
        };
        Ok(Point {
            sizes: sizes.into(),
            seconds: run.cpu.as_secs_f64(),
            memory: run.memory,
            ending,
        })
    }
}

fn shape_of((index, extreme): (usize, &Extreme)) -> Shape {
    Shape {
        index,
        arrangement: Some(extreme.arrangement),
        own: extreme.own(),
        dimensions: extreme.dimensions.clone(),
    }
}

impl Subject for Rig<'_> {
    fn choices(&self, shape: &Shape) -> Vec<Vec<Arrangement>> {
        match &self.source {
            // A guess allows much that the problem does not, and more of it the further it is pushed.
            Source::Format(extremes)
                if !matches!(self.search.inputs, Inputs::Inferred { .. } | Inputs::Varied(_)) =>
            {
                extremes[shape.index].choices()
            }
            _ => Vec::new(),
        }
    }

    fn vary(&mut self, shape: &Shape, own: Vec<(usize, Arrangement)>) -> Shape {
        let Source::Format(extremes) = &mut self.source else { return shape.clone() };
        extremes.push(extremes[shape.index].with_own(own));
        shape_of((extremes.len() - 1, &extremes[extremes.len() - 1]))
    }

    fn shapes(&self) -> Vec<Shape> {
        match &self.source {
            Source::Format(extremes) => extremes.iter().enumerate().map(shape_of).collect(),
            Source::Generator(.., largest) => {
                let size = Dimension { name: "size".into(), largest: *largest, is_value: false };
                vec![Shape { index: 0, arrangement: None, own: Vec::new(), dimensions: vec![size] }]
            }
        }
    }

    fn is_out_of_time(&self) -> bool {
        self.search
            .request
            .duration
            .is_some_and(|duration| self.search.started.elapsed() > duration)
    }

    /// Of a few short runs, the median counts.
    fn run(&mut self, shape: &Shape, sizes: &[u64], cutoff: f64) -> Attempt<Option<Point>> {
        stop_if(self.search.session.pool.cancel)?;
        (self.tick)(shape, sizes);
        let Some(input) = self.input(shape, sizes)? else { return Ok(None) };
        let trial = self.search.trial(&input, None);
        let first = self.once(&trial, sizes, cutoff)?;
        if shape.arrangement == Some(Arrangement::OneLargeTest)
            && matches!(first.ending, Ending::Failed(_))
        {
            return Ok(None);
        }
        if first.ending != Ending::Finished {
            return Ok(Some(first));
        }
        let repeats = ((REPEATING / first.seconds) as usize).min(MOST_RUNS - 1);
        let mut runs = vec![first];
        for _ in 0..repeats {
            runs.push(self.once(&trial, sizes, cutoff)?);
        }
        Ok(Point::median(runs))
    }
}
