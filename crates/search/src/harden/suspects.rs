//! Runs wrong solutions and mutants on the cases, to learn which of them get through.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_core::model::{Attempt, Verdict, Verdicts};
use judge_engine::evaluate::{Contestant, Trial};
use judge_engine::run::{Prepared, Session};
use judge_sandbox::{Pace, Worker};
use judge_toolchain::build::Source;

use super::budget::{Budget, Stage};
use super::copies::Original;
use super::examiner::Named;
use super::gap::Gap;
use super::mutate::mutants;

const MOST_MUTANTS: usize = 200;
/// A mutant gets this, and four times what the main solution took. Many never end.
const MUTANT_PATIENCE: Duration = Duration::from_millis(25);

pub struct WrongSolution<'a> {
    pub solution: Named<'a>,
    /// The verdicts that it is declared to get.
    pub expected: Verdicts,
}

/// A program that should fail on some input.
pub struct Suspect<'a> {
    pub gap: Gap,
    contestant: Contestant<'a>,
    /// The verdicts that catch it.
    expected: Verdicts,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Passed,
    Caught,
    /// It was stopped before the real time limit, so nothing is proved.
    GivenUp,
}

/// How the mutants did on the cases.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct MutantTally {
    pub caught: usize,
    pub passed: usize,
    pub unbuilt: usize,
    pub untried: usize,
}

/// What each case does against the wrong solutions.
pub struct Usefulness {
    /// A case, and the solutions that no other case catches.
    pub alone: BTreeMap<String, Vec<String>>,
    pub idle: Vec<String>,
}

/// The cases that can be run, quickest first.
pub struct KnownCases<'a> {
    pub session: &'a Session<'a>,
    pub prepared: &'a Prepared<'a>,
    /// Each one's index, and the main solution's time on it.
    pub times: Vec<(usize, Duration)>,
}

impl<'a> Suspect<'a> {
    fn of(wrong: &WrongSolution<'a>, expected: Verdicts) -> Self {
        let Named { name, contestant } = &wrong.solution;
        Self { gap: Gap::WrongSolution(name.clone()), contestant: contestant.clone(), expected }
    }

    /// `usual` is the main solution's time on `trial`.
    pub fn fate(&self, trial: &Trial<'_>, usual: Duration, worker: &mut Worker) -> Attempt<Fate> {
        let is_hurried = matches!(self.gap, Gap::Mutant(_));
        let contestant = self.contestant.hurried(if is_hurried {
            MUTANT_PATIENCE + usual * 4
        } else {
            Duration::MAX
        });
        // A run that fails by a shortcut is repeated cold in any case.
        let outcome =
            worker.at_pace(Pace::Shortcuts, |worker| contestant.try_on(trial, worker))?.outcome;
        Ok(match outcome.verdict {
            Verdict::Tle if is_hurried => Fate::GivenUp,
            verdict if self.expected.contains(verdict) && !outcome.is_borderline => Fate::Caught,
            _ => Fate::Passed,
        })
    }
}

impl KnownCases<'_> {
    /// The places in `times`, among `places`, of the first `most` cases that `suspect` does not pass.
    fn catching(
        &self,
        suspect: &Suspect<'_>,
        places: impl Iterator<Item = usize>,
        most: usize,
        worker: &mut Worker,
    ) -> Attempt<Vec<usize>> {
        let mut found = Vec::new();
        for place in places {
            let (index, usual) = self.times[place];
            if suspect.fate(&self.prepared.open(index)?, usual, worker)? != Fate::Passed {
                found.push(place);
            }
            if found.len() == most {
                break;
            }
        }
        Ok(found)
    }

    fn let_through(&self, suspect: &Suspect<'_>, worker: &mut Worker) -> Attempt<bool> {
        Ok(self.catching(suspect, 0..self.times.len(), 1, worker)?.is_empty())
    }

    /// Those of `wrong` that pass every case. `untried` gains those that there was no time for.
    pub fn uncaught<'c>(
        &self,
        wrong: &[WrongSolution<'c>],
        untried: &mut Vec<String>,
        budget: &Budget<'_>,
    ) -> Attempt<Vec<Suspect<'c>>> {
        let passed = budget.map(Stage::WrongSolutions, wrong, |wrong, worker| {
            self.let_through(&Suspect::of(wrong, Verdicts::REJECTIONS), worker)
        })?;
        let unreached = wrong.iter().zip(&passed).filter(|(_, passed)| passed.is_none());
        untried.extend(unreached.map(|(wrong, _)| wrong.solution.name.clone()));
        let uncaught = wrong.iter().zip(passed).filter(|(_, passed)| *passed == Some(true));
        Ok(uncaught.map(|(wrong, _)| Suspect::of(wrong, wrong.expected)).collect())
    }

    /// The mutants of `source` that pass every case. `None` if not even an unchanged copy of it does.
    pub fn surviving_mutants<'c>(
        &self,
        source: &Source,
        main: &Contestant<'c>,
        seed: u64,
        budget: &Budget<'_>,
    ) -> Attempt<Option<(Vec<Suspect<'c>>, MutantTally)>> {
        let Some(original) = Original::of(source)? else { return Ok(None) };
        let mutants = mutants(&original.text, original.syntax, seed, MOST_MUTANTS);
        let suspect_of = |text: &str, gap, worker: &mut Worker| {
            let program = original.build(text, self.session, worker)?;
            let contestant = program.map(|program| Contestant { program, ..main.clone() });
            let expected = Verdicts::REJECTIONS;
            Attempt::Ok(contestant.map(|contestant| Suspect { gap, contestant, expected }))
        };
        let works_as_a_copy = budget.within(Stage::Mutants, |worker| {
            let gap = Gap::WrongSolution(source.label());
            let Some(copy) = suspect_of(&original.text, gap, worker)? else { return Ok(false) };
            Ok(self.catching(&copy, 0..self.times.len().min(3), 1, worker)?.is_empty())
        })?;
        if works_as_a_copy == Some(false) {
            return Ok(None);
        }
        let tried = budget.map(Stage::Mutants, &mutants, |mutant, worker| {
            let (text, gap) = (mutant.apply(&original.text), Gap::Mutant(mutant.clone()));
            let Some(suspect) = suspect_of(&text, gap, worker)? else { return Ok(None) };
            Ok(Some((self.let_through(&suspect, worker)?, suspect)))
        })?;
        let mut tally = MutantTally::default();
        let mut survivors = Vec::new();
        for result in tried {
            match result {
                None => tally.untried += 1,
                Some(None) => tally.unbuilt += 1,
                Some(Some((false, _))) => tally.caught += 1,
                Some(Some((true, suspect))) => survivors.push(suspect),
            }
        }
        tally.passed = survivors.len();
        Ok(Some((survivors, tally)))
    }

    /// `None` if there is no wrong solution, or no time. A slow solution is run on no more cases than it must be.
    pub fn usefulness(
        &self,
        wrong: &[WrongSolution<'_>],
        budget: &Budget<'_>,
    ) -> Attempt<Option<Usefulness>> {
        let suspects: Vec<_> =
            wrong.iter().map(|wrong| Suspect::of(wrong, Verdicts::REJECTIONS)).collect();
        let first_two = budget.map(Stage::Usefulness, &suspects, |suspect, worker| {
            self.catching(suspect, 0..self.times.len(), 2, worker)
        })?;
        let first_two: Option<Vec<_>> = first_two.into_iter().collect();
        let Some(first_two) = first_two.filter(|_| !wrong.is_empty()) else { return Ok(None) };
        let mut places = Vec::from_iter(
            (0..self.times.len()).filter(|place| !first_two.iter().any(|two| two.contains(place))),
        );
        places.sort_by_key(|place| self.times[*place].0);
        let are_idle = budget.map(Stage::Usefulness, &places, |place, worker| {
            let mut untried: Vec<_> = suspects
                .iter()
                .zip(&first_two)
                .filter(|(_, two)| two.get(1).is_some_and(|second| second < place))
                .collect();
            untried.sort_by_key(|(_, two)| two[1]);
            for (suspect, _) in untried {
                if !self.catching(suspect, *place..place + 1, 1, worker)?.is_empty() {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        let Some(are_idle) = are_idle.into_iter().collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let name = |place: usize| self.prepared.cases[self.times[place].0].name().to_owned();
        let mut alone = BTreeMap::<_, Vec<_>>::new();
        for (wrong, two) in wrong.iter().zip(&first_two) {
            if let [only] = two[..] {
                alone.entry(name(only)).or_default().push(wrong.solution.name.clone());
            }
        }
        let idle = places
            .into_iter()
            .zip(are_idle)
            .filter(|(_, is_idle)| *is_idle)
            .map(|(place, _)| name(place));
        Ok(Some(Usefulness { alone, idle: idle.collect() }))
    }
}
