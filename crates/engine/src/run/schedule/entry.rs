//! One solution on one problem: the unit that is reported.

use judge_core::model::{Award, CaseOutcome, Limits, Mode, Verdict};
use judge_packages::Solution;

use crate::run::header::Header;
use crate::run::options::Options;
use crate::run::prepare::prepared::{Prepared, PreparedCase};

pub struct Entry<'a> {
    /// Its place in the unsharded run.
    pub index: usize,
    pub prepared: &'a Prepared<'a>,
    pub solution: &'a Solution,
    /// Indices into the prepared cases, in the order that they are reported. A *slot* is an index
    /// into this.
    pub cases: Vec<usize>,
    /// How many entries the problem has.
    pub solutions_of_problem: usize,
    pub options: &'a Options,
}

impl<'a> Entry<'a> {
    pub fn case(&self, slot: usize) -> &'a PreparedCase<'a> {
        &self.prepared.cases[self.cases[slot]]
    }

    pub fn limits(&self) -> Limits {
        let time =
            self.options.time_limit.unwrap_or(self.prepared.time_limit).mul_f64(self.time_factor());
        self.prepared.selection.rules.limits.for_solution(time, self.solution.source.as_ref().ok())
    }

    fn time_factor(&self) -> f64 {
        let rules = &self.prepared.selection.rules.limits;
        self.solution.source.as_ref().map_or(1.0, |source| rules.time_factor(source))
    }

    /// The slot's outcome, if deriving the time limit has already made a run that the limit could not have touched.
    pub fn timed(&self, slot: usize) -> Option<&'a CaseOutcome> {
        let outcome = self.prepared.timed.get(&self.solution.name)?.get(&self.cases[slot])?;
        let (usage, limits, options) = (outcome.usage?, self.limits(), self.options);
        let is_enough = options.repeat <= 1
            && !options.explains_accepted
            && (options.caches_results || !outcome.is_cached);
        // What a checker's number means depends on the other cases.
        let is_plain =
            outcome.verdict == Verdict::Ac && !matches!(outcome.award, Some(Award::Number(_)));
        (is_enough && is_plain && limits.has_time_to_spare(usage.cpu, usage.wall))
            .then_some(outcome)
    }

    /// Whether a failing case can make the later ones unnecessary.
    pub fn may_stop_early(&self) -> bool {
        let expects_a_failure = !self.solution.expectation.is_accepted();
        self.options.fail_fast
            || (self.options.mode == Mode::Check
                && self.prepared.scoring.is_none()
                && expects_a_failure)
    }

    pub fn skips_lost_groups(&self) -> bool {
        self.options.mode == Mode::Check
            && self.prepared.selection.rules.skips_lost_groups
            && !self.solution.expectation.is_accepted()
    }

    /// Whether it has every case of the problem.
    pub fn is_whole(&self) -> bool {
        !self.prepared.selection.is_filtered() && self.cases.len() == self.prepared.cases.len()
    }

    pub fn header(&self) -> Header {
        let selection = self.prepared.selection;
        let mains = || selection.solutions.iter().filter(|solution| solution.is_main).count();
        Header {
            index: self.index,
            problem: selection.problem.clone(),
            solution: self.solution.clone(),
            limits: Limits { memory: self.prepared.selection.rules.limits.memory, ..self.limits() },
            time_factor: self.time_factor(),
            solutions_of_problem: self.solutions_of_problem,
            is_only_main: self.solution.is_main && mains() == 1,
            name_width: selection.cases().map(|case| case.name.chars().count()).max().unwrap_or(0),
        }
    }
}
