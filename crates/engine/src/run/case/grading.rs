//! Scores solutions again with their problem's own grader, which the dispatcher cannot run.

use judge_core::model::{Attempt, CaseOutcome, Obstacle};
use judge_packages::Invocation;

use super::conclusion::Conclusion;
use crate::evaluate::BuiltGrader;
use crate::run::event::{Event, Sink};
use crate::run::pool::Pool;
use crate::run::schedule::entry::Entry;
use crate::run::session::Session;

/// Passes events on to `sink`.
pub struct Grading<'a> {
    session: &'a Session<'a>,
    entries: &'a [Entry<'a>],
    sink: &'a mut dyn Sink,
    /// The entry that is being told of, if it has a grader.
    current: Option<(&'a Entry<'a>, &'a Invocation)>,
    outcomes: Vec<CaseOutcome>,
    /// The session's own workers are busy meanwhile.
    pool: Option<Pool<'a>>,
}

impl<'a> Grading<'a> {
    pub fn new(session: &'a Session<'a>, entries: &'a [Entry<'a>], sink: &'a mut dyn Sink) -> Self {
        Self { session, entries, sink, current: None, outcomes: Vec::new(), pool: None }
    }

    fn graded(&mut self, entry: &Entry<'_>, call: &Invocation) -> Attempt<Conclusion> {
        let Session { builder, pool, .. } = self.session;
        let pool =
            self.pool.take().map_or_else(|| Pool::new(pool.isolation, 1, pool.cancel), Ok)?;
        let worker = &mut self.pool.insert(pool).first();
        let grader = BuiltGrader::build(call, &entry.prepared.selection.rules, builder, worker)?;
        let mut failure = None;
        let mut grade = |args: &[String], members: &[_]| {
            grader.grade(args, members, worker).unwrap_or_else(|abort| {
                failure.get_or_insert(abort);
                Default::default()
            })
        };
        let conclusion = Conclusion::graded(entry, &self.outcomes, None, Some(&mut grade));
        failure.map_or(Ok(conclusion), Err)
    }
}

impl Sink for Grading<'_> {
    fn event(&mut self, mut event: Event) {
        match (&mut event, self.current) {
            (Event::Begin(header), _) => {
                let entry = self
                    .entries
                    .binary_search_by_key(&header.index, |entry| entry.index)
                    .ok()
                    .map(|at| &self.entries[at]);
                self.current = entry.and_then(|entry| {
                    Some((entry, entry.prepared.selection.rules.grader.as_ref()?))
                });
                self.outcomes.clear();
            }
            (Event::Case { outcome, .. }, Some(_)) => self.outcomes.push(outcome.clone()),
            (Event::End(conclusion), Some((entry, call)))
                if conclusion.score.is_some() && conclusion.obstacle.is_none() =>
            {
                let graded = self.graded(entry, call).or_else(|abort| {
                    abort
                        .into_fault()
                        .map(|fault| Conclusion::of(entry, &[], Some(Obstacle::Fault(fault))))
                });
                let Ok(graded) = graded else { return };
                *conclusion = Conclusion { warnings: conclusion.warnings.take(), ..graded };
            }
            _ => {}
        }
        self.sink.event(event);
    }
}
