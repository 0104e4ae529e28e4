//! The steps of `harden`, in order.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::budget::{Budget, Stage};
use super::checker::{self, CheckerFlaw};
use super::cover;
use super::examiner::{Candidate, Dispute, Examiner};
use super::gap::{AnswerKind, Gap};
use super::shrinking::Shrinker;
use super::suspects::{Fate, KnownCases, MutantTally, Suspect, Usefulness, WrongSolution};
use crate::build::Source;
use crate::cancel::Cancel;
use crate::error::Error;
use crate::evaluate::decide;
use crate::files::{Blob, hash_blob};
use crate::input::{Bound, Format, Latitude};
use crate::model::{Attempt, Reason, Verdict};
use crate::run::{Prepared, Session};
use crate::sandbox::Worker;
use crate::stress::{Inputs, Schedule};

/// How many inputs are made, besides those for the bounds.
const INPUTS: u64 = 500;
/// Each suspect is tried on this many before the next one has its turn.
const ROUND: usize = 25;
/// Longer inputs are tried last.
const SMALL_BYTES: u64 = 4096;
/// Answers that start with more words than this are free text.
const MOST_WORDS: usize = 6;
/// The checker is tried on this many cases.
const PROBED_CASES: usize = 5;

pub struct Hardening<'a> {
    pub session: &'a Session<'a>,
    pub prepared: &'a Prepared<'a>,
    pub examiner: Examiner<'a>,
    /// The main solution's.
    pub source: &'a Source,
    pub wrong: Vec<WrongSolution<'a>>,
    pub inputs: &'a Inputs,
    pub case_texts: &'a [String],
    pub seed: u64,
    pub max_cases: usize,
}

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
}

/// The bounds that some inputs reach, and the kinds of their answers.
#[derive(Default)]
struct Traits {
    bounds: BTreeSet<Bound>,
    answers: BTreeSet<AnswerKind>,
}

/// The gaps, with the suspects' first and in their order, and for each candidate those that it closes.
struct Findings {
    gaps: Vec<Gap>,
    closes: Vec<BTreeSet<usize>>,
}

impl<'a> Hardening<'a> {
    pub fn run(
        mut self,
        started: Instant,
        duration: Duration,
        tick: &(dyn Fn(Stage, f64) + Sync),
    ) -> Attempt<Hardened> {
        let budget = &Budget::new(started, duration, self.session.cancel, tick);
        let mut hardened = Hardened::default();
        let too_short = || {
            Error::usage("the time ran out before the main solution had passed the cases")
                .remedy("raise --duration")
        };
        let (cases, known) = budget
            .within(Stage::Cases, |cancel| self.run_cases(&mut hardened.checker_flaws, cancel))?
            .ok_or_else(too_short)?;

        let mut suspects = cases.uncaught(&self.wrong, budget)?;
        let candidates = self.candidates(&known, &mut hardened.disputes, budget)?;
        if let Some((mutants, tally)) = cases.surviving_mutants(
            self.source,
            &self.examiner.main.contestant,
            self.seed,
            budget,
        )? {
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
        self.add_traits(&mut findings, &candidates, &known)?;
        self.add_catches(&mut findings, &suspects, &witnesses, &candidates, budget)?;

        let weight =
            |gap: usize| if matches!(findings.gaps[gap], Gap::WrongSolution(_)) { 100 } else { 1 };
        let mut chosen = cover::choose(&findings.closes, weight);
        hardened.left_out = chosen.drain(self.max_cases.min(chosen.len())..).count();
        let shrunk = self.session.pool.map(&chosen, |(index, gaps), worker| {
            let original = &candidates[*index];
            let gaps = || gaps.iter().map(|gap| (&findings.gaps[*gap], suspects.get(*gap)));
            let smaller = budget
                .within(Stage::Shrinking, |cancel| {
                    Ok(self.shrunk(original, &Vec::from_iter(gaps()), worker, cancel))
                })?
                .flatten();
            let Candidate { input, answer, .. } = smaller.as_ref().unwrap_or(original);
            Ok(NewCase {
                input: input.clone(),
                answer: answer.clone(),
                gaps: gaps().map(|(gap, _)| gap.clone()).collect(),
            })
        });
        hardened.cases = merged(shrunk.into_iter().collect::<Attempt<_>>()?);
        for dispute in &mut hardened.disputes {
            budget.within(Stage::Shrinking, |cancel| {
                self.shrink_dispute(dispute, cancel);
                Ok(())
            })?;
        }
        hardened.usefulness = cases.usefulness(&self.wrong, budget)?;
        hardened.inputs = candidates.len();
        hardened.is_cut_short = budget.has_run_out();
        Ok(hardened)
    }

    fn schedule(&self) -> Schedule {
        let max_size = self.prepared.selection.problem.stress.max_size.map(Into::into);
        Schedule {
            seed: self.seed,
            iterations: INPUTS,
            duration: None,
            max_size: max_size.filter(|_| matches!(self.inputs, Inputs::Generator(..))),
        }
    }

    /// The format whose bounds the cases should reach.
    fn format(&self) -> Option<Arc<Format>> {
        self.prepared
            .selection
            .rules
            .format
            .clone()
            .or_else(|| self.inputs.inferred_format(Latitude::Rounded))
    }

    fn bounds_reached(&self, input: &Blob) -> Attempt<BTreeSet<Bound>> {
        let Some(format) = self.format() else { return Ok(BTreeSet::new()) };
        Ok(format.bounds_reached(&input.to_text()?))
    }

    /// Holds the main solution to the cases, and notes what they have.
    fn run_cases(
        &mut self,
        flaws: &mut Vec<CheckerFlaw>,
        cancel: Cancel<'_>,
    ) -> Attempt<(KnownCases<'a>, Traits)> {
        let main = &self.examiner.main;
        let worker = &mut *self.session.pool.first();
        let mut times = Vec::new();
        let mut known = Traits::default();
        for (index, case) in
            self.prepared.cases.iter().enumerate().filter(|(_, case)| !case.case.is_absent())
        {
            let trial = self.prepared.open_ready(index)?;
            let execution = main.contestant.execute(&trial, worker, cancel)?;
            let outcome = decide(&execution);
            if let Some(Reason::Fault(fault)) = outcome.reason.as_deref() {
                return Err(fault.clone().into());
            }
            if outcome.verdict.is_failure() {
                let message = format!(
                    "{} gets {} on {}, so its answers cannot be trusted",
                    main.name,
                    outcome.verdict,
                    case.name()
                );
                return Err(Error::usage(message)
                    .remedy("correct it, or name an accepted solution with -s")
                    .into());
            }
            if times.len() < PROBED_CASES {
                checker::probe(
                    &main.contestant,
                    (case.name(), &trial),
                    &execution.last.output,
                    flaws,
                    worker,
                    cancel,
                )?;
            }
            let is_sound = |debug: &crate::evaluate::Contestant<'_>, worker: &mut Worker| {
                Attempt::Ok(!matches!(
                    decide(&debug.execute(&trial, worker, cancel)?).verdict,
                    Verdict::Wa | Verdict::Re
                ))
            };
            if let Some(sanitized) = &self.examiner.sanitized
                && times.len() < PROBED_CASES
                && !is_sound(sanitized, worker)?
            {
                self.examiner.sanitized = None;
            }
            known.bounds.extend(self.bounds_reached(&trial.input.blob)?);
            known.answers.extend(AnswerKind::of(&execution.last.output));
            times.push((index, trial.input.blob.len(), outcome.cpu()));
        }
        self.examiner.slowest = times.iter().map(|(.., time)| *time).max().unwrap_or_default();
        times.sort_unstable_by_key(|(index, bytes, _)| (*bytes, *index));
        let times = times.into_iter().map(|(index, _, time)| (index, time)).collect();
        Ok((KnownCases { session: self.session, prepared: self.prepared, times }, known))
    }

    /// New inputs with their answers, the small ones first. Keeps each solution's first dispute.
    fn candidates(
        &self,
        known: &Traits,
        disputes: &mut Vec<Dispute>,
        budget: &Budget<'_>,
    ) -> Attempt<Vec<Candidate>> {
        let format = self.format();
        let unreached =
            Vec::from_iter(format.iter().flat_map(|format| &format.bounds() - &known.bounds));
        let schedule = self.schedule();
        let seen = parking_lot::Mutex::new(HashSet::new());
        let examined = self.session.pool.map(
            &Vec::from_iter(0..unreached.len() + INPUTS as usize),
            |index, worker| {
                budget.within(Stage::Inputs, |cancel| {
                    let input = match (unreached.get(*index), &format) {
                        (Some(bound), Some(format)) => {
                            format.reaching(bound, self.seed).map(|text| text.into_bytes().into())
                        }
                        _ => self
                            .inputs
                            .make(
                                &schedule,
                                (index - unreached.len()) as u64,
                                Latitude::Widest,
                                worker,
                                cancel,
                            )?
                            .map(|made| made.input),
                    };
                    let Some(input) = input else { return Ok(None) };
                    let is_new = seen.lock().insert(hash_blob(&input)?);
                    if is_new {
                        self.examiner.examine(input, worker, cancel).map(Some)
                    } else {
                        Ok(None)
                    }
                })
            },
        );
        let mut candidates = Vec::new();
        let mut all_disputes = Vec::new();
        for examined in examined {
            let Some(examined) = examined?.flatten() else { continue };
            candidates.extend(examined.candidate);
            all_disputes.extend(examined.disputes);
        }
        // Workers race for an input that is made twice, so its place in the list must not depend on who won.
        candidates.sort_by_cached_key(|candidate| self.rank(&candidate.input));
        all_disputes.sort_by_cached_key(|dispute| self.rank(&dispute.input));
        let mut disputed = HashSet::new();
        disputes.extend(
            all_disputes.into_iter().filter(|dispute| disputed.insert(dispute.solution.clone())),
        );
        Ok(candidates)
    }

    /// Small inputs come first; of those, the ones that are likeliest to be valid; and else in no order.
    fn rank(&self, input: &Blob) -> impl Ord + use<> {
        let latitude = input.to_text().ok().and_then(|text| self.inputs.latitude_of(&text));
        (input.len().max(SMALL_BYTES), latitude.max(Some(Latitude::Rounded)), hash_blob(input).ok())
    }

    fn fate(
        &self,
        suspect: &Suspect<'_>,
        candidate: &Candidate,
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Attempt<Fate> {
        match suspect.fate(&self.examiner.trial(candidate), candidate.time, worker, cancel)? {
            Fate::Caught if !self.examiner.is_sound(candidate, worker, cancel)? => Ok(Fate::Passed),
            fate => Ok(fate),
        }
    }

    /// For each suspect, the first candidate that catches it.
    fn witnesses(
        &self,
        suspects: &[Suspect<'_>],
        candidates: &[Candidate],
        budget: &Budget<'_>,
    ) -> Attempt<Vec<Option<usize>>> {
        let mut witnesses = vec![None; suspects.len()];
        let mut open = Vec::from_iter(0..suspects.len());
        for start in (0..candidates.len()).step_by(ROUND) {
            let fates = self.session.pool.map(&open, |suspect, worker| {
                budget.within(Stage::Witnesses, |cancel| {
                    for (index, candidate) in candidates.iter().enumerate().skip(start).take(ROUND)
                    {
                        match self.fate(&suspects[*suspect], candidate, worker, cancel)? {
                            Fate::Passed => {}
                            fate => return Ok((fate, index)),
                        }
                    }
                    Ok((Fate::Passed, start))
                })
            });
            for (suspect, fate) in std::mem::take(&mut open).into_iter().zip(fates) {
                match fate? {
                    Some((Fate::Caught, index)) => witnesses[suspect] = Some(index),
                    Some((Fate::Passed, _)) => open.push(suspect),
                    Some((Fate::GivenUp, _)) | None => {}
                }
            }
        }
        Ok(witnesses)
    }

    /// Adds the bounds and the kinds of answer that some candidate has, and no case.
    fn add_traits(
        &self,
        findings: &mut Findings,
        candidates: &[Candidate],
        known: &Traits,
    ) -> Attempt<()> {
        let mut bounds = BTreeMap::<_, Vec<_>>::new();
        let mut answers = BTreeMap::<_, Vec<_>>::new();
        for (index, candidate) in candidates.iter().enumerate() {
            for bound in &self.bounds_reached(&candidate.input)? - &known.bounds {
                bounds.entry(bound).or_default().push(index);
            }
            if let Some(kind) =
                AnswerKind::of(&candidate.answer).filter(|kind| !known.answers.contains(kind))
            {
                answers.entry(kind).or_default().push(index);
            }
        }
        let is_word = |kind: &AnswerKind| matches!(kind, AnswerKind::Word(_));
        let is_free_text = answers.keys().filter(|kind| is_word(kind)).count() > MOST_WORDS;
        answers.retain(|kind, _| {
            self.prepared.selection.rules.interactor().is_none() && !(is_free_text && is_word(kind))
        });
        let bounds = bounds.into_iter().map(|(bound, having)| (Gap::Bound(bound), having));
        let answers = answers.into_iter().map(|(kind, having)| (Gap::Answer(kind), having));
        let worker = &mut *self.session.pool.first();
        for (gap, having) in bounds.chain(answers) {
            // Each may cost a run of a debug build, so only the first few are offered.
            for index in having.into_iter().take(4) {
                if self.examiner.is_sound(&candidates[index], worker, self.session.cancel)? {
                    findings.closes[index].insert(findings.gaps.len());
                }
            }
            findings.gaps.push(gap);
        }
        Ok(())
    }

    /// Tries each suspect that has a witness on the others' witnesses, so that one input can serve several.
    fn add_catches(
        &self,
        findings: &mut Findings,
        suspects: &[Suspect<'_>],
        witnesses: &[Option<usize>],
        candidates: &[Candidate],
        budget: &Budget<'_>,
    ) -> Attempt<()> {
        let caught = Vec::from_iter(
            witnesses
                .iter()
                .enumerate()
                .filter_map(|(suspect, witness)| Some((suspect, (*witness)?))),
        );
        for (suspect, witness) in &caught {
            findings.closes[*witness].insert(*suspect);
        }
        let useful = (0..candidates.len()).filter(|index| !findings.closes[*index].is_empty());
        // A suspect has passed all the candidates before its witness.
        let pairs = Vec::from_iter(useful.flat_map(|index| {
            caught
                .iter()
                .filter(move |(_, witness)| index > *witness)
                .map(move |(suspect, _)| (*suspect, index))
        }));
        let fates = self.session.pool.map(&pairs, |(suspect, index), worker| {
            budget.within(Stage::Choosing, |cancel| {
                self.fate(&suspects[*suspect], &candidates[*index], worker, cancel)
            })
        });
        for ((suspect, index), fate) in pairs.into_iter().zip(fates) {
            if fate? == Some(Fate::Caught) {
                findings.closes[index].insert(suspect);
            }
        }
        Ok(())
    }

    fn shrinker(&self) -> Shrinker<'_> {
        Shrinker {
            examiner: &self.examiner,
            inputs: self.inputs,
            schedule: self.schedule(),
            case_texts: self.case_texts,
        }
    }

    /// A smaller input that closes the same gaps. One that is there for its size keeps its varied values.
    fn shrunk(
        &self,
        original: &Candidate,
        gaps: &[(&Gap, Option<&Suspect<'_>>)],
        worker: &mut Worker,
        cancel: Cancel<'_>,
    ) -> Option<Candidate> {
        if original.input.len() > SMALL_BYTES
            && gaps.iter().any(|(gap, _)| matches!(gap, Gap::Bound(_)))
        {
            return None;
        }
        self.shrinker().shrink(&original.input, worker, cancel, |examined, worker| {
            let Some(candidate) = examined.candidate else { return Ok(None) };
            for (gap, suspect) in gaps.iter().rev() {
                let closes = match (gap, suspect) {
                    (_, Some(suspect)) => {
                        self.fate(suspect, &candidate, worker, cancel)? == Fate::Caught
                    }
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
            Ok(self.examiner.is_sound(&candidate, worker, cancel)?.then_some(candidate))
        })
    }

    fn shrink_dispute(&self, dispute: &mut Dispute, cancel: Cancel<'_>) {
        if !matches!(dispute.outcome.verdict, Verdict::Wa | Verdict::Re) {
            return;
        }
        let is_alike = |other: &Dispute| {
            other.solution == dispute.solution && other.outcome.verdict == dispute.outcome.verdict
        };
        let keeps = |examined: super::examiner::Examined, _: &mut Worker| {
            Ok(examined.disputes.into_iter().find(is_alike))
        };
        if let Some(smaller) =
            self.shrinker().shrink(&dispute.input, &mut self.session.pool.first(), cancel, keeps)
        {
            *dispute = smaller;
        }
    }
}

/// Two inputs can shrink to the same one.
fn merged(cases: Vec<NewCase>) -> Vec<NewCase> {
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
