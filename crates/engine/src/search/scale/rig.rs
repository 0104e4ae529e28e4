//! Runs a real solution on inputs of the sizes that are asked for.

use std::time::Duration;

use judge_core::cancel::{Cancel, stop_if};
use judge_core::files::Blob;
use judge_core::model::{Attempt, Breach, Limits, Rejection, Stop, breach_of};
use judge_input::{Arrangement, Dimension, Extreme};
use judge_packages::{CaseExtras, Generator, Invocation};
use judge_sandbox::Worker;

use super::subject::{Ending, Point, Shape, Subject};
use crate::evaluate::{BuiltGenerator, Contestant, Trial, Validators};

/// A short run is made up to this many times, while they take less than `REPEATING` seconds together.
const MOST_RUNS: usize = 3;
const REPEATING: f64 = 0.15;

pub enum Source {
    Format(Vec<Extreme>),
    /// With the largest `{size}`.
    Generator(BuiltGenerator, Box<Invocation>, u64),
}

pub struct Rig<'a> {
    pub source: Source,
    pub seed: u64,
    pub contestant: &'a Contestant<'a>,
    pub validators: &'a Validators,
    pub extras: &'a CaseExtras,
    pub worker: &'a mut Worker,
    pub cancel: Cancel<'a>,
    /// Called before each input is made.
    pub tick: &'a dyn Fn(&Shape, &[u64]),
    /// The last word of a validator against an input.
    pub rejection: Option<Rejection>,
}

impl Rig<'_> {
    /// The same sizes always give the same input. `None` if no valid one can be made.
    pub fn input(&mut self, shape: &Shape, sizes: &[u64]) -> Attempt<Option<Blob>> {
        let input = match &self.source {
            Source::Format(extremes) => match extremes[shape.index].generate(sizes, self.seed) {
                Some(text) => text.into_bytes().into(),
                None => return Ok(None),
            },
            Source::Generator(built, call, _) => {
                let call = call.with("seed", self.seed).with("size", sizes[0]);
                built.generate(&Generator::printing(call), self.worker, self.cancel)?
            }
        };
        let rejection =
            self.validators.first_rejection(&input, self.extras, self.worker, self.cancel)?;
        let is_valid = rejection.is_none();
        self.rejection = rejection.or(self.rejection.take());
        Ok(is_valid.then_some(input))
    }

    fn once(&mut self, trial: &Trial<'_>, sizes: &[u64], cutoff: f64) -> Attempt<Point> {
        let own = self.contestant.limits;
        let cutoff =
            Limits::new(Duration::from_secs_f64(cutoff.max(0.001)), own.memory, own.output);
        let limits = Limits { wall: cutoff.wall.max(own.wall), ..cutoff };
        let run = self.contestant.measure(trial, limits, self.worker, self.cancel)?;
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

impl Subject for Rig<'_> {
    fn shapes(&self) -> Vec<Shape> {
        match &self.source {
            Source::Format(extremes) => {
                let shape = |(index, extreme): (usize, &Extreme)| Shape {
                    index,
                    arrangement: Some(extreme.arrangement),
                    dimensions: extreme.dimensions.clone(),
                };
                extremes.iter().enumerate().map(shape).collect()
            }
            Source::Generator(.., largest) => {
                let size = Dimension { name: "size".into(), largest: *largest, is_value: false };
                vec![Shape { index: 0, arrangement: None, dimensions: vec![size] }]
            }
        }
    }

    /// Of a few short runs, the median counts.
    fn run(&mut self, shape: &Shape, sizes: &[u64], cutoff: f64) -> Attempt<Option<Point>> {
        stop_if(self.cancel)?;
        (self.tick)(shape, sizes);
        let Some(input) = self.input(shape, sizes)? else { return Ok(None) };
        let trial = Trial::of(self.extras, input);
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
