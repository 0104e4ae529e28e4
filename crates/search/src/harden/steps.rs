//! The steps of `harden`, in order.

use std::collections::BTreeSet;
use std::time::Duration;

use judge_core::error::Error;
use judge_core::files::{Blob, hash_blob};
use judge_core::model::{Attempt, Verdict};
use judge_engine::run::prepare;
use judge_sandbox::{Pace, Worker};

use super::budget::{Budget, Stage};
use super::checker::CheckerFlaw;
use super::cover;
use super::examiner::{Candidate, Dispute, Examined};
use super::findings::Findings;
use super::gap::{AnswerKind, Gap};
use super::hardening::{Hardening, SMALL_BYTES};
use super::suspects::{Fate, MutantTally, Suspect, Usefulness};
use super::variety::Variety;
use crate::names::HARDEN_PREFIX;
use crate::saver::{Find, Naming};
use crate::shrinker::{Shrinking, Workers};
use crate::{Kept, Search};

const USUAL_DURATION: Duration = Duration::from_secs(60);
/// Candidates are counted, and not timed, so that a seed gives the same cases on any machine.
const SHRINKING_TRIES: usize = 60;

pub struct NewCase {
    pub input: Blob,
    pub answer: Blob,
    pub gaps: Vec<Gap>,
}

#[derive(Default)]
pub struct Hardened {
    pub cases: Vec<NewCase>,
    /// How many more cases it would take to close every gap.
    pub left_out: usize,
    pub disputes: Vec<Dispute>,
    pub checker_flaws: Vec<CheckerFlaw>,
    /// The wrong solutions that pass every case, and every new input too.
    pub never_caught: Vec<String>,
    /// `None` if no mutant could be made.
    pub mutants: Option<MutantTally>,
    pub usefulness: Option<Usefulness>,
    /// How many new inputs got an answer.
    pub inputs: usize,
    pub is_cut_short: bool,
    /// Where each of `cases` is, and the input of each of `disputes`.
    pub kept_cases: Vec<Kept>,
    pub kept_disputes: Vec<Kept>,
}

pub fn harden(
    search: &Search<'_>,
    max_cases: usize,
    tick: &(dyn Fn(Stage, f64) + Sync),
) -> Attempt<Hardened> {
    let Search { session, request, .. } = search;
    let prepared =
        prepare(session, std::slice::from_ref(&request.selection), None, &mut ())?.remove(0);
    prepared.jury.as_ref().map_err(Clone::clone)?;
    let (hardening, unbuilt) = Hardening::new(search, &prepared, max_cases)?;
    let duration = request.duration.unwrap_or(USUAL_DURATION);
    let mut hardened =
        hardening.run(&Budget::new(search.started, duration, &session.pool, tick))?;
    hardened.never_caught.extend(unbuilt);
    if hardened.inputs == 0 && hardened.disputes.is_empty() && hardened.checker_flaws.is_empty() {
        let remedy = if hardened.is_cut_short {
            "raise --duration"
        } else {
            "check that the validator accepts the inputs that are made, and that the solution answers them"
        };
        return Err(Error::judge("not one new input could be tried").remedy(remedy).into());
    }
    for case in &hardened.cases {
        let answer = Some(&case.answer)
            .filter(|answer| search.solution.rules.interactor().is_none() || !answer.is_empty());
        hardened.kept_cases.push(
            search.keep(Naming::Numbered(HARDEN_PREFIX), Find::of(search, &case.input, answer))?,
        );
    }
    for dispute in &hardened.disputes {
        hardened.kept_disputes.push(search.keep_disputed(&dispute.input)?);
    }
    Ok(hardened)
}

impl Hardening<'_> {
    fn run(mut self, budget: &Budget<'_>) -> Attempt<Hardened> {
        let request = self.search.request;
        let mut hardened = Hardened::default();
        let too_short = || {
            Error::usage("the time ran out before the main solution had passed the cases")
                .remedy("raise --duration")
        };
        let (cases, known) = budget
            .within(Stage::Cases, |worker| self.run_cases(&mut hardened.checker_flaws, worker))?
            .ok_or_else(too_short)?;

        let mut suspects = cases.uncaught(&self.wrong, &mut hardened.never_caught, budget)?;
        let candidates = self.candidates(&known, &mut hardened.disputes, budget)?;
        let (source, main) = (request.solution().runnable()?, &self.examiner.main.contestant);
        let survivors = cases.surviving_mutants(source, main, request.seed, budget)?;
        if let Some((mutants, tally)) = survivors {
            suspects.extend(mutants);
            hardened.mutants = Some(tally);
        }
        let witnesses = self.witnesses(&suspects, &candidates, budget)?;
        for (suspect, witness) in suspects.iter().zip(&witnesses) {
            if let (Gap::WrongSolution(name), None) = (&suspect.gap, witness) {
                hardened.never_caught.push(name.clone());
            }
        }
        let mut findings = Findings {
            gaps: suspects.iter().map(|suspect| suspect.gap.clone()).collect(),
            closes: vec![BTreeSet::new(); candidates.len()],
        };
        self.add_traits(&mut findings, &candidates, &known, budget)?;
        self.add_catches(&mut findings, &suspects, &witnesses, &candidates, budget)?;

        let weight =
            |gap: usize| if matches!(findings.gaps[gap], Gap::WrongSolution(_)) { 100 } else { 1 };
        let mut chosen = cover::choose(&findings.closes, weight);
        hardened.left_out = chosen.drain(self.max_cases.min(chosen.len())..).count();
        let smaller = budget.map(Stage::Shrinking, &chosen, |(index, gaps), worker| {
            let gaps = gaps.iter().map(|gap| (&findings.gaps[*gap], suspects.get(*gap)));
            Ok(self.shrunk(&candidates[*index], &Vec::from_iter(gaps), worker))
        })?;
        hardened.cases = merged(chosen.iter().zip(smaller).map(|((index, gaps), smaller)| {
            let smaller = smaller.flatten();
            let Candidate { input, answer, .. } = smaller.as_ref().unwrap_or(&candidates[*index]);
            let gaps = gaps.iter().map(|gap| findings.gaps[*gap].clone()).collect();
            NewCase { input: input.clone(), answer: answer.clone(), gaps }
        }));
        for dispute in &mut hardened.disputes {
            budget.within(Stage::Shrinking, |worker| {
                self.shrink_dispute(dispute, worker);
                Ok(())
            })?;
        }
        budget.within(Stage::Variety, |worker| {
            self.add_variety(&mut hardened.cases, &candidates, worker)
        })?;
        self.drop_unproved(&mut hardened.cases)?;
        hardened.disputes.extend(self.examiner.unsound.lock().take());
        hardened.usefulness = cases.usefulness(&self.wrong, budget)?;
        hardened.inputs = candidates.len();
        hardened.is_cut_short = budget.has_run_out();
        Ok(hardened)
    }

    /// An answer may have come by a shortcut, so the main solution has to give it again in a plain run.
    fn drop_unproved(&self, cases: &mut Vec<NewCase>) -> Attempt<()> {
        let are_proved = self.session.pool.map(cases, |case, worker| {
            let trial = self.search.trial(&case.input, Some(&case.answer));
            let main = &self.examiner.main.contestant;
            let worker = &mut worker.with_cancel(&|| false);
            let tryout = worker.at_pace(Pace::Cold, |worker| main.try_on(&trial, worker));
            tryout.map(|tryout| !tryout.is_wrong())
        });
        let mut are_proved = are_proved.into_iter().collect::<Attempt<Vec<_>>>()?.into_iter();
        cases.retain(|_| are_proved.next() == Some(true));
        Ok(())
    }

    /// A few cases that are known to be weak will miss more than judge can name. So the room that is
    /// left goes to the small inputs that are least like the others.
    fn add_variety(
        &self,
        cases: &mut Vec<NewCase>,
        candidates: &[Candidate],
        worker: &mut Worker,
    ) -> Attempt<()> {
        if cases.is_empty() || self.prepared.cases.len() >= self.max_cases {
            return Ok(());
        }
        let small: Vec<_> =
            candidates.iter().filter(|candidate| candidate.input.len() <= SMALL_BYTES).collect();
        let texts = |input: &Blob, answer: &Blob| {
            let input = input.slice(0, SMALL_BYTES + 1).to_text()?;
            Attempt::Ok((input, answer.slice(0, SMALL_BYTES).to_text()?))
        };
        let on_offer = small.iter().map(|candidate| texts(&candidate.input, &candidate.answer));
        let mut variety = Variety::among(on_offer.collect::<Attempt<_>>()?);
        for index in
            (0..self.prepared.cases.len()).filter(|index| self.prepared.cases[*index].is_ready())
        {
            let trial = self.prepared.open(index)?;
            variety.have(&texts(&trial.input.blob, &trial.answer.unwrap_or_default().blob)?);
        }
        for case in cases.iter() {
            variety.have(&texts(&case.input, &case.answer)?);
        }
        while cases.len() < self.max_cases
            && let Some(index) = variety.take_most_novel()
        {
            let Candidate { input, answer, .. } = small[index];
            if self.examiner.is_sound(small[index], worker)? {
                variety.have(&texts(input, answer)?);
                cases.push(NewCase {
                    input: input.clone(),
                    answer: answer.clone(),
                    gaps: vec![Gap::Variety],
                });
            }
        }
        Ok(())
    }

    /// What `keeps` made of the smallest input that it took, if it took any.
    fn shrink<T: Send>(
        &self,
        input: &Blob,
        worker: &mut Worker,
        keeps: impl Fn(Examined, &mut Worker) -> Attempt<Option<T>> + Sync,
    ) -> Option<T> {
        let examine =
            |smaller, worker: &mut Worker| keeps(self.examiner.examine(smaller, worker)?, worker);
        let shrinking = Shrinking {
            search: self.search,
            most_tries: SHRINKING_TRIES,
            cancel: worker.cancel,
            keeps: &examine,
            show: &|_| {},
        };
        shrinking.run(input, Workers::One(worker)).best
    }

    /// A smaller input that closes the same gaps. One that is there for its size keeps its varied values.
    fn shrunk(
        &self,
        original: &Candidate,
        gaps: &[(&Gap, Option<&Suspect<'_>>)],
        worker: &mut Worker,
    ) -> Option<Candidate> {
        let is_for_its_size = original.input.len() > SMALL_BYTES
            && gaps.iter().any(|(gap, _)| matches!(gap, Gap::Bound(_)));
        if is_for_its_size || !self.may_alter_inputs() {
            return None;
        }
        self.shrink(&original.input, worker, |examined, worker| {
            let Some(candidate) = examined.candidate else { return Ok(None) };
            for (gap, suspect) in gaps.iter().rev() {
                let closes = match (gap, suspect) {
                    (_, Some(suspect)) => self.fate(suspect, &candidate, worker)? == Fate::Caught,
                    (Gap::Bound(bound), _) => {
                        self.bounds_reached(&candidate.input)?.contains(bound)
                    }
                    (Gap::Answer(kind), _) => {
                        AnswerKind::of(&candidate.answer).as_ref() == Some(kind)
                    }
                    _ => false,
                };
                if !closes {
                    return Ok(None);
                }
            }
            Ok(self.examiner.is_sound(&candidate, worker)?.then_some(candidate))
        })
    }

    fn shrink_dispute(&self, dispute: &mut Dispute, worker: &mut Worker) {
        if !matches!(dispute.outcome.verdict, Verdict::Wa | Verdict::Re) || !self.may_alter_inputs()
        {
            return;
        }
        let is_alike = |other: &Dispute| {
            other.solution == dispute.solution && other.outcome.verdict == dispute.outcome.verdict
        };
        let keeps =
            |examined: Examined, _: &mut Worker| Ok(examined.disputes.into_iter().find(is_alike));
        if let Some(smaller) = self.shrink(&dispute.input, worker, keeps) {
            *dispute = smaller;
        }
    }
}

/// Two inputs can shrink to the same one.
fn merged(cases: impl Iterator<Item = NewCase>) -> Vec<NewCase> {
    let mut merged: Vec<(_, NewCase)> = Vec::new();
    for case in cases {
        let hash = hash_blob(&case.input).ok();
        match merged.iter_mut().find(|(other, _)| *other == hash) {
            Some((_, same)) => same.gaps.extend(case.gaps),
            None => merged.push((hash, case)),
        }
    }
    merged.into_iter().map(|(_, case)| case).collect()
}
