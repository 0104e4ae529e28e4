//! Finds which of an input's tests a solution fails.
//!
//! The input's layout says where the tests are. Running the solution on the first few of them shows
//! which lines of the output each has, so nothing rests on a guess about the output.

use std::time::Duration;

use judge_core::files::{Blob, visible};
use judge_core::model::{Attempt, Breach, Explanation, MIB, Subtest, Verdict, breach_of};
use judge_input::Tests;
use judge_sandbox::Worker;

use crate::evaluate::contestant::{Contestant, Trial};
use crate::evaluate::decide::decide;
use crate::evaluate::execution::{Assessment, Execution};

const LONGEST_INPUT: u64 = 32 * MIB;
/// The search is made only if all its runs should fit in this.
const BUDGET: Duration = Duration::from_secs(3);

struct Prober<'a, 'w> {
    contestant: &'a Contestant<'a>,
    trial: &'a Trial<'a>,
    tests: Tests<'a>,
    worker: &'a mut Worker<'w>,
}

pub fn failing_subtest(
    contestant: &Contestant<'_>,
    trial: &Trial<'_>,
    execution: &Execution,
    worker: &mut Worker,
) -> Attempt<Option<Subtest>> {
    let rules = contestant.rules;
    let pass = &execution.last;
    let is_plain = rules.named_files().is_some() && rules.passes == 1 && rules.parts().is_none();
    let difference = match (&execution.assessment, breach_of(&pass.run, &execution.limits)) {
        _ if !is_plain || pass.input.len().max(pass.output.len()) > LONGEST_INPUT => {
            return Ok(None);
        }
        (Assessment::Compared { difference: Some((at, _)), .. }, _) => Some(*at),
        (_, Some(Breach::Crash(_))) => None,
        _ => return Ok(None),
    };
    let text = pass.input.to_text()?;
    let Some(tests) = Tests::of(&text, rules.format.as_deref()) else { return Ok(None) };
    let mut prober = Prober { contestant, trial, tests, worker };
    let count = prober.tests.count();
    let affords_search = pass.run.cpu * (count.ilog2() + 3) <= BUDGET;
    let (output, answer) = (pass.output.to_text()?, trial.answer_or_empty().to_text()?);
    let (output, answer): (Vec<_>, Vec<_>) =
        (output.trim_end().lines().collect(), answer.trim_end().lines().collect());

    let found = match difference {
        Some(at) => {
            let Some(line) = at.line() else { return Ok(None) };
            let likeliest = (output.len() == count && line < count).then_some(line);
            prober
                .printing(line, &output, likeliest, affords_search)?
                .map(|(test, lines)| (test, Some(lines)))
        }
        None if affords_search => prober.crashing()?.map(|test| (test, None)),
        None => None,
    };
    let Some((test, lines)) = found else { return Ok(None) };

    let excerpt = |text: &str| visible::head(&Blob::from(text), Explanation::INPUT_LINES);
    let mut own_answer = None;
    if let Some(lines) = &lines {
        // Where the lengths differ, it is this test's answer that is longer or shorter, or a later one's.
        let end = if test + 1 == count {
            answer.len()
        } else if answer.len() == count {
            lines.start + 1
        } else {
            lines.end.max(lines.start + 1)
        };
        own_answer = answer.get(lines.start..end.min(answer.len())).map(|lines| lines.join("\n"));
    }
    let own_output = lines.map(|lines| output[lines].join("\n"));
    let alone = prober.run(test..test + 1, own_answer.as_deref())?;
    let passes_alone = match decide(&alone).verdict {
        Verdict::Ac => true,
        verdict => difference.is_none() && verdict == Verdict::Unchecked,
    };
    // A count and that many lines may as well be one list. They are tests if their order makes no difference.
    let is_doubtful = rules.format.is_none() && text.trim_end().lines().count() == count + 1;
    if is_doubtful
        && !(if difference.is_some() { prober.prints_in_reverse(&output)? } else { !passes_alone })
    {
        return Ok(None);
    }
    Ok(Some(Subtest {
        number: test + 1,
        count,
        line: prober.tests.line_of(test),
        input: excerpt(prober.tests.text(test..test + 1).trim_end())?,
        answer: own_answer.as_deref().map(excerpt).transpose()?,
        output: own_output.as_deref().map(excerpt).transpose()?,
        passes_alone,
    }))
}

impl Prober<'_, '_> {
    fn run(&mut self, tests: std::ops::Range<usize>, answer: Option<&str>) -> Attempt<Execution> {
        let answer = answer.map(|text| Blob::from(format!("{text}\n").as_str()).into());
        let trial = Trial {
            answer,
            ..Trial::of(self.trial.extras, self.tests.input(tests).as_str().into())
        };
        self.contestant.execute(&trial, self.worker)
    }

    /// Whether, given the tests last first, it prints the lines of `output` last first.
    fn prints_in_reverse(&mut self, output: &[&str]) -> Attempt<bool> {
        let count = self.tests.count();
        let lines = (0..count).rev().map(|test| self.tests.text(test..test + 1).trim_end());
        let input = format!("{count}\n{}\n", lines.collect::<Vec<_>>().join("\n"));
        let run = self
            .contestant
            .execute(&Trial::of(self.trial.extras, input.as_str().into()), self.worker)?;
        Ok(run
            .last
            .output
            .to_text()?
            .trim_end()
            .lines()
            .rev()
            .map(str::trim_end)
            .eq(output.iter().map(|line| line.trim_end())))
    }

    /// How many lines the first `tests` print, if those are how the whole `output` starts.
    fn lines_after(&mut self, tests: usize, output: &[&str]) -> Attempt<Option<usize>> {
        if tests == 0 || tests == self.tests.count() {
            return Ok(Some(if tests == 0 { 0 } else { output.len() }));
        }
        let printed = self.run(0..tests, None)?.last.output.to_text()?;
        let lines: Vec<_> = printed.trim_end().lines().map(str::trim_end).collect();
        let is_start = lines.len() < output.len()
            && lines.iter().zip(output).all(|(line, whole)| *line == whole.trim_end());
        Ok((is_start && lines.len() >= tests).then_some(lines.len()))
    }

    /// The test that prints `line` of `output`, and all its lines.
    fn printing(
        &mut self,
        line: usize,
        output: &[&str],
        likeliest: Option<usize>,
        may_search: bool,
    ) -> Attempt<Option<(usize, std::ops::Range<usize>)>> {
        let count = self.tests.count();
        if output.len() < count || line >= output.len() {
            return Ok(None);
        }
        // So many tests are known to end at or before the line, and so many after it.
        let (mut before, mut after) = ((0, 0), (count, output.len()));
        let mut guesses: Vec<_> = likeliest.into_iter().flat_map(|test| [test, test + 1]).collect();
        while after.0 - before.0 > 1 {
            guesses.retain(|tests| (before.0 + 1..after.0).contains(tests));
            let Some(tests) = guesses.pop().or(may_search.then_some((before.0 + after.0) / 2))
            else {
                return Ok(None);
            };
            let Some(lines) = self.lines_after(tests, output)? else { return Ok(None) };
            *(if lines <= line { &mut before } else { &mut after }) = (tests, lines);
        }
        Ok(Some((before.0, before.1..after.1)))
    }

    /// The test with which the solution first crashes, if it prints something for each one before.
    fn crashing(&mut self) -> Attempt<Option<usize>> {
        let (mut sound, mut crashed) = (0, self.tests.count());
        while crashed - sound > 1 {
            let tests = (sound + crashed) / 2;
            let run = self.run(0..tests, None)?;
            if decide(&run).verdict == Verdict::Re {
                crashed = tests;
            } else if run.last.output.to_text()?.lines().count() >= tests {
                sound = tests;
            } else {
                return Ok(None);
            }
        }
        let answers = self.trial.answer_or_empty().to_text()?.lines().count();
        Ok(Some(sound).filter(|_| answers >= self.tests.count()))
    }
}
