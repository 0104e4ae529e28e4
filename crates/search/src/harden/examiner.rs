//! Gives a new input its answer, and has the other accepted solutions confirm it.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;
use std::time::Duration;

use judge_core::files::Blob;
use judge_core::model::{Attempt, CaseOutcome, Verdict};
use judge_engine::evaluate::{Contestant, Reference, Trial, Tryout};
use judge_packages::Solution;
use judge_sandbox::Worker;
use parking_lot::Mutex;

use crate::Search;
use crate::inputs::PATIENCE_WITH_GUESSES;

pub struct Named<'a> {
    pub name: String,
    pub contestant: Contestant<'a>,
}

/// A valid input, with the main solution's answer.
pub struct Candidate {
    pub input: Blob,
    pub answer: Blob,
    /// What the main solution took.
    pub time: Duration,
    is_sound: OnceLock<bool>,
}

/// A valid input on which an accepted solution fails.
pub struct Dispute {
    pub input: Blob,
    pub solution: String,
    pub outcome: CaseOutcome,
    pub needs_debug_build: bool,
}

#[derive(Default)]
pub struct Examined {
    /// `None` if the input is invalid, or its answer is in doubt.
    pub candidate: Option<Candidate>,
    pub disputes: Vec<Dispute>,
}

pub struct Examiner<'a> {
    search: &'a Search<'a>,
    pub main: Named<'a>,
    pub accepted: Vec<Named<'a>>,
    /// The problem's references. They may be slow, so only a different answer counts against an input.
    pub references: Vec<Named<'a>>,

    /// The main solution's debug build.
    pub sanitized: Option<Contestant<'a>>,
    /// The shortest input that is known to be valid, and on which that build failed.
    pub unsound: Mutex<Option<Dispute>>,
    /// What the main solution's slowest case took.
    pub slowest: Duration,
    /// For each solution, the length of the shortest input on which it ran out of time or memory.
    pub too_heavy: Mutex<HashMap<String, u64>>,
}

impl<'a> Named<'a> {
    /// `None` for each that does not build, which is named in a warning.
    pub fn build_all(search: &Search<'a>, solutions: &[&Solution]) -> Attempt<Vec<Option<Self>>> {
        let Search { session, solution: main, .. } = search;
        session.build_ahead(&Vec::from_iter(
            solutions.iter().filter_map(|solution| solution.source.as_ref().ok()),
        ));
        let build = |solution: &&Solution| match session.contestant(solution, main.rules, main.jury)
        {
            Ok(contestant) => Ok(Some(Self { name: solution.name.clone(), contestant })),
            Err(abort) => {
                abort.into_fault()?;
                tracing::warn!("{} cannot be built, and is left out", solution.name);
                Ok(None)
            }
        };
        solutions.iter().map(build).collect()
    }
}

impl<'a> Examiner<'a> {
    pub fn new(search: &'a Search<'a>) -> Attempt<Self> {
        let Search { session, request, problem, solution: main, .. } = search;
        let accepted = Vec::from_iter(request.other_accepted());
        let mut seen: HashSet<_> =
            accepted.iter().chain([&request.solution()]).map(|solution| &solution.path).collect();
        let of_cases = problem.cases.iter().filter_map(|case| case.extras().answer_from.as_ref());
        let calls = request
            .references
            .iter()
            .chain(&problem.stress.reference)
            .chain(&problem.stress.answer_from)
            .chain(problem.stress.found_reference.iter().filter(|_| request.references.is_empty()))
            .chain(of_cases);
        let mut references = Vec::new();
        for call in calls.filter(|call| seen.insert(&call.source.path)) {
            let Reference { name, contestant } = session.reference(call, main.rules, main.jury)?;
            references.push(Named {
                name: name.name,
                contestant: Contestant { limits: main.limits, ..contestant },
            });
        }
        let sanitized =
            session.sanitized(main, request.solution().runnable()?, &mut session.pool.first());
        Ok(Self {
            search,
            main: Named { name: request.solution().name.clone(), contestant: main.clone() },
            accepted: Named::build_all(search, &accepted)?.into_iter().flatten().collect(),
            references,
            sanitized,
            unsound: Mutex::default(),
            slowest: Duration::ZERO,
            too_heavy: Mutex::default(),
        })
    }

    pub fn trial(&self, candidate: &Candidate) -> Trial<'_> {
        self.search.trial(&candidate.input, Some(&candidate.answer))
    }

    /// `input` has passed the validators.
    pub fn examine(&self, input: Blob, worker: &mut Worker) -> Attempt<Examined> {
        let mut examined = Examined::default();
        let mut trial = self.search.trial(&input, None);
        let Some(tryout) = self.run(&self.main, &mut trial, worker)? else {
            return Ok(examined);
        };
        let answer = tryout.execution.last.output.clone();
        trial.answer = Some(answer.clone().into());
        let outcome = &tryout.outcome;
        if outcome.verdict.is_failure() {
            if !self.search.is_guessing() {
                examined.disputes.push(dispute(&self.main, &trial, tryout)?);
            }
            return Ok(examined);
        }
        let is_silent =
            self.main.contestant.rules.needs_answers() && answer.head(16)?.trim_ascii().is_empty();
        if self.search.is_guessing() && is_silent {
            return Ok(examined);
        }
        let candidate = Candidate { input, answer, time: outcome.cpu(), is_sound: OnceLock::new() };
        let mut is_confirmed = true;
        let accepted = self.accepted.iter().map(|other| (other, true));
        for (other, must_pass) in accepted.chain(self.references.iter().map(|other| (other, false)))
        {
            let Some(tryout) = self.run(other, &mut trial, worker)? else { continue };
            let verdict = tryout.outcome.verdict;
            if verdict != Verdict::Wa && !must_pass {
                continue;
            }
            is_confirmed &= !matches!(verdict, Verdict::Wa | Verdict::Re | Verdict::Je);
            let is_blamed = if self.search.is_guessing() {
                verdict == Verdict::Wa && self.is_sound(&candidate, worker)?
            } else {
                verdict.is_failure()
            };
            if is_blamed {
                examined.disputes.push(dispute(other, &trial, tryout)?);
            }
        }
        examined.candidate = is_confirmed.then_some(candidate);
        Ok(examined)
    }

    /// `None` if the solution is known to be too slow for an input this long.
    fn run(
        &self,
        solution: &Named<'_>,
        trial: &mut Trial<'_>,
        worker: &mut Worker,
    ) -> Attempt<Option<Tryout>> {
        let bytes = trial.input.blob.len();
        if self.too_heavy.lock().get(&solution.name).is_some_and(|heavy| bytes >= *heavy) {
            return Ok(None);
        }
        let patience = if self.search.is_guessing() {
            PATIENCE_WITH_GUESSES.max(self.slowest * 10)
        } else {
            Duration::MAX
        };
        let contestant = solution.contestant.hurried(patience);
        let tryout = if trial.answer.is_some() {
            contestant.try_on(trial, worker)?
        } else {
            contestant.try_answering(trial, worker)?
        };
        if matches!(tryout.outcome.verdict, Verdict::Tle | Verdict::Mle)
            && !self.search.is_guessing()
        {
            self.too_heavy.lock().insert(solution.name.clone(), bytes);
        }
        Ok(Some(tryout))
    }

    /// A solution can overflow or leave an array, and still answer. Then the input breaks a rule or the
    /// solution is wrong, and either way the answer is not to be kept.
    pub fn is_sound(&self, candidate: &Candidate, worker: &mut Worker) -> Attempt<bool> {
        let (Some(sanitized), None) = (&self.sanitized, candidate.is_sound.get()) else {
            return Ok(candidate.is_sound.get() != Some(&false));
        };
        let trial = self.trial(candidate);
        let tryout = sanitized.try_on(&trial, worker)?;
        let is_sound = !tryout.is_wrong();
        if !is_sound && !self.search.is_guessing() {
            let mut shortest = self.unsound.lock();
            if shortest.as_ref().is_none_or(|known| known.input.len() > candidate.input.len()) {
                let solution =
                    Named { name: self.main.name.clone(), contestant: sanitized.clone() };
                *shortest = Some(Dispute {
                    needs_debug_build: true,
                    ..dispute(&solution, &trial, tryout)?
                });
            }
        }
        Ok(*candidate.is_sound.get_or_init(|| is_sound))
    }
}

fn dispute(solution: &Named<'_>, trial: &Trial<'_>, tryout: Tryout) -> Attempt<Dispute> {
    let outcome = tryout.unless_fault()?.explained(&solution.contestant, trial)?;
    Ok(Dispute {
        input: trial.input.blob.clone(),
        solution: solution.name.clone(),
        outcome,
        needs_debug_build: false,
    })
}
