//! The stages of `run` and `check`, in order.

use std::collections::BTreeMap;

use judge_core::model::{Attempt, Finding, FindingKind, Mode, PointsAre};
use judge_packages::{Selection, TimeLimit};

use super::case::grading::Grading;
use super::event::{Event, Sink, Work};
use super::options::Options;
use super::prepare::audit::{audit, audit_for_check};
use super::prepare::prepared::Prepared;
use super::prepare::problems::prepare_filling;
use super::prepare::time_limit;
use super::schedule::crew::judge_entries;
use super::schedule::entry::Entry;
use super::schedule::shard::Shard;
use super::session::Session;

/// Judges each selection's solutions on its cases.
pub fn judge(
    session: &Session<'_>,
    selections: &[Selection],
    options: &Options,
    sink: &mut dyn Sink,
) -> Attempt<()> {
    let shard = options.shard.unwrap_or(Shard::WHOLE);
    let is_check = options.mode == Mode::Check;
    if options.is_cold {
        session.pool.keep_cold();
    }
    // Which solutions a shard needs is known only later.
    let judged = selections
        .iter()
        .filter(|selection| options.shard.is_none() && selection.rules.unsupported().is_none());
    let solutions = judged.flat_map(|selection| &selection.solutions);
    let sources = Vec::from_iter(solutions.filter_map(|solution| solution.source.as_ref().ok()));
    let mut problems =
        prepare_filling(session, selections, is_check.then_some(shard), &sources, sink)?;
    if options.caches_results {
        read_cases(session, &problems);
    }
    for prepared in &mut problems {
        let rules = &prepared.selection.rules;
        if let TimeLimit::Derived(derivation) = rules.limits.time
            && rules.unsupported().is_none()
            && !prepared.cases.is_empty()
        {
            sink.event(Event::Working(Work::DerivingTimeLimit(prepared.name().into())));
            let derived = time_limit::derive(session, prepared, derivation)?;
            prepared.time_limit = derived.unwrap_or(TimeLimit::USUAL);
            let assumed = FindingKind::AssumedTimeLimit(TimeLimit::USUAL);
            let kind = derived.map_or(assumed, FindingKind::DerivedTimeLimit);
            prepared.findings.push(Finding::new(prepared.name(), kind));
        }
        let mut findings = audit(prepared.selection, session.workspace);
        findings.append(&mut prepared.findings);
        if is_check {
            findings.extend(audit_for_check(prepared, &session.cache));
        }
        for finding in findings {
            sink.event(Event::Finding(finding));
        }
    }
    if let Some(shard) = options.shard {
        sink.event(Event::Sharded { shard, plan: Shard::plan(&problems, &session.cache) });
    }
    let mut sink = PointsAudit { sink, problem: String::new(), guesses: BTreeMap::new() };
    let entries = entries(&problems, shard, options);
    judge_entries(session, &entries, &mut Grading::new(session, &entries, &mut sink))?;
    sink.finish();
    Ok(())
}

/// Takes the digests of all the cases' files, on every worker.
fn read_cases(session: &Session<'_>, problems: &[Prepared<'_>]) {
    let batches: Vec<_> = problems.iter().flat_map(|prepared| prepared.cases.chunks(256)).collect();
    session.pool.map(&batches, |cases, _| {
        for case in *cases {
            case.digests(&session.cache);
        }
    });
}

fn entries<'a>(problems: &'a [Prepared<'a>], shard: Shard, options: &'a Options) -> Vec<Entry<'a>> {
    let mut assignments = shard.assign(problems).into_iter().enumerate();
    let mut entries = Vec::new();
    for prepared in problems {
        let first = entries.len();
        for (solution, (index, cases)) in prepared.selection.solutions.iter().zip(&mut assignments)
        {
            let Some(mut cases) = cases else { continue };
            if !options.first.is_empty() {
                cases.sort_by_key(|index| {
                    !options.first.contains(&prepared.cases[*index].case.name)
                });
            }
            entries.push(Entry {
                index,
                prepared,
                solution,
                cases,
                solutions_of_problem: 0,
                options,
            });
        }
        let count = entries.len() - first;
        for entry in &mut entries[first..] {
            entry.solutions_of_problem = count;
        }
    }
    entries
}

/// Passes events on, and notes how each problem's checker had its numbers read.
struct PointsAudit<'a> {
    sink: &'a mut dyn Sink,
    problem: String,
    guesses: BTreeMap<String, Vec<PointsAre>>,
}

impl Sink for PointsAudit<'_> {
    fn event(&mut self, event: Event) {
        match &event {
            Event::Begin(header) => self.problem.clone_from(&header.problem.name),
            Event::End(conclusion) => {
                if let Some(guess) = conclusion.guessed_points {
                    self.guesses.entry(self.problem.clone()).or_default().push(guess);
                }
            }
            _ => {}
        }
        self.sink.event(event);
    }
}

impl PointsAudit<'_> {
    fn finish(self) {
        for (problem, guesses) in self.guesses {
            let is_consistent = guesses.iter().all(|guess| *guess == guesses[0]);
            let kind = if is_consistent {
                FindingKind::AmbiguousPoints
            } else {
                FindingKind::InconsistentPoints
            };
            self.sink.event(Event::Finding(Finding::new(&problem, kind)));
        }
    }
}
