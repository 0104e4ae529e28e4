//! Takes an answer from a solution's output, sends it, and records it if it is right.

use std::path::PathBuf;
use std::time::Duration;

use judge_core::compare::{known_parts, without_labels};
use judge_core::error::{Error, Result};
use judge_core::files::{Blob, Digest, FileSet, Overwrite, hash_blob, visible};
use judge_core::model::Attempt;
use judge_core::model::naming::is_private;
use judge_engine::evaluate::Trial;
use judge_engine::run::Session;
use judge_packages::{Case, Problem, Selection, add_setting, answer_path};

use super::client::Advent;
use super::guesses::{Guesses, Ruling, wait_in};
use crate::sites::html;
use crate::sites::http::Body;

const PARTS: usize = 2;
const LONGEST_ANSWER: usize = 200;

pub struct Guess<'a> {
    pub part: usize,
    pub answer: String,
    site: &'a Advent<'a>,
    selection: &'a Selection,
    case: &'a Case,
    output: Blob,
    /// The file of the earlier guesses.
    history: PathBuf,
}

/// The case that is the user's own input.
pub(in crate::sites) fn real_input(problem: &Problem) -> Option<&Case> {
    let cases = || problem.cases.iter().filter(|case| case.is_present() && !case.is_generated());
    let is_named_so =
        |case: &&Case| ["private/real", "private/input"].contains(&case.name.as_str());
    let is_private = |case: &&Case| is_private(&case.name) && !case.name.contains("found/");
    let only_private =
        || cases().find(is_private).filter(|_| cases().filter(is_private).count() == 1);
    cases()
        .find(|case| case.extras().is_real_input)
        .or_else(|| cases().find(is_named_so))
        .or_else(only_private)
}

/// The value of each of `parts` in `text`.
fn values(text: &Blob, parts: usize) -> Result<Vec<Option<String>>> {
    let known = known_parts(&without_labels(text.clone(), parts)?, parts)?;
    let value = |part: Option<Blob>| {
        Ok(part.map(|part| part.to_text()).transpose()?.map(|text| text.trim().to_owned()))
    };
    known.into_iter().map(value).collect()
}

/// The 536 of `There are 536!`. Any other text stays as it is.
fn only_number(text: String) -> String {
    let words = text.split_whitespace().map(|word| word.trim_end_matches(['.', '!']));
    let numbers: Vec<_> =
        words.filter(|word| word.contains(|digit: char| digit.is_ascii_digit())).collect();
    match numbers[..] {
        [only] if only.parse::<i128>().is_ok() => only.into(),
        _ => text,
    }
}

impl<'a> Guess<'a> {
    /// Runs the selection's solution on the real input. By default, `part` is the first that is not solved.
    pub fn make(
        site: &'a Advent<'a>,
        session: &Session<'_>,
        selection: &'a Selection,
        part: Option<usize>,
    ) -> Attempt<Self> {
        let (problem, rules, solution) =
            (&selection.problem, &selection.rules, &selection.solutions[0]);
        let case = real_input(problem).ok_or_else(|| {
            Error::usage(format!("{} does not have your input", problem.name)).remedy(format!(
                "judge fetch {} {}",
                site.url,
                problem.handle()
            ))
        })?;
        let (jury, trial) = (session.jury(rules)?, Trial::of_case(case, rules)?);
        let tryout = session
            .contestant(solution, rules, &jury)?
            .try_on(&trial, &mut session.pool.first())?
            .unless_fault()?;
        let verdict = tryout.outcome.verdict;
        if verdict != judge_core::model::Verdict::Wa
            && (verdict.is_failure() || !tryout.outcome.gives_an_answer())
        {
            let what = format!("{} gives no answer on {}", solution.name, case.name);
            return Err(Error::failed(format!("{what}: it gets {verdict}")).into());
        }
        let input = hash_blob(&trial.input.blob.to_text()?.trim_end().into())?;
        let day = format!("{}-{:02}", site.puzzle.year, site.puzzle.day);
        let history = site.folder.join(format!("{day}-{}.json", &Digest::of(&input)[..12]));
        let (guesses, output) = (Guesses::read(history.clone())?, tryout.execution.last.output);

        let recorded = values(&trial.answer.map(|answer| answer.blob).unwrap_or_default(), PARTS)?;
        let open = || (1..=PARTS).filter(|part| guesses.right(*part).is_none());
        let own = problem.origin.part.map(|part| part as usize);
        let part = part
            .or(own)
            .or_else(|| open().find(|part| recorded[part - 1].is_none()))
            .or_else(|| open().next())
            .unwrap_or(PARTS);
        let printed = values(&output, PARTS)?;
        // A source for one part prints one answer, unless it began as a copy of the other.
        let answer = if own.is_some() && printed.iter().flatten().count() == 1 {
            printed.into_iter().flatten().next()
        } else {
            printed[part - 1].clone()
        };
        let answer = answer.filter(|answer| answer != "-").map(only_number).ok_or_else(|| {
            Error::failed(format!("{} prints no answer for part {part}", solution.name))
                .remedy("print a line for each part, or name the part with --part")
        })?;
        if answer.len() > LONGEST_ANSWER || answer.contains(char::is_whitespace) {
            let message = format!(
                "the answer for part {part} is not one word: {}",
                visible::clip(&visible::line(&answer), 60)
            );
            return Err(Error::failed(message).remedy("print it alone, or after a label such as `Part 1:`; letters that are drawn must be typed into the site").into());
        }
        Ok(Self { part, answer, site, selection, case, output, history })
    }

    /// Whether the site has accepted it before. Fails if it is known to be wrong.
    pub fn is_known_right(&self) -> Result<bool> {
        let guesses = Guesses::read(self.history.clone())?;
        match guesses.objection(self.part, &self.answer) {
            Some(why) => Err(Error::failed(format!(
                "{} was not sent for part {}: {why}",
                self.answer, self.part
            ))),
            None => Ok(guesses.right(self.part).is_some()),
        }
    }

    /// What is left of the wait that the site last asked for.
    pub fn wait(&self) -> Duration {
        self.site.not_before("next-answer").time_left()
    }

    /// Sends it once, after the wait.
    pub fn send(&self) -> Attempt<Ruling> {
        let site = self.site;
        site.client.pause(self.wait())?;
        let _alone = FileSet::lock(&site.folder.join("answering"))?;
        // Another judge may have sent it in the meantime.
        if self.is_known_right()? {
            return Ok(Ruling::Right);
        }
        site.client.pause(self.wait())?;
        let reply = site.request(
            "/answer",
            Body::Form(vec![("level", self.part.to_string()), ("answer", self.answer.clone())]),
        )?;
        let said =
            html::text_in(&reply.text, "article").split_whitespace().collect::<Vec<_>>().join(" ");
        let wait = wait_in(&said);
        if let Some(wait) = wait {
            site.not_before("next-answer").set(wait)?;
        }
        if let Some(ruling) = Ruling::of(&said) {
            Guesses::read(self.history.clone())?.add(self.part, &self.answer, ruling)?;
            return Ok(ruling);
        }
        let error = if said.contains("an answer too recently") {
            Error::failed("the site did not judge the answer, since the last one was too recent")
                .remedy(format!(
                    "submit again; judge will keep to the wait of {} s",
                    wait.unwrap_or_default().as_secs()
                ))
        } else if said.contains("solving the right level") {
            Error::failed(format!(
                "the site did not judge the answer: part {} is solved already, or is not open yet",
                self.part
            ))
            .remedy("name the other part with --part")
        } else {
            reply.unexpected().remedy(format!("look at {} to see whether it counted", site.url))
        };
        Err(error.into())
    }

    /// Makes it the answer of its part on the real input. A whole answer that the user has stays.
    pub fn record(&self) -> Result<Vec<PathBuf>> {
        let (case, origin, rules) =
            (self.case, &self.selection.problem.origin, &self.selection.rules);
        let (path, is_in_parts) = (answer_path(case, &origin.dir), rules.parts() == Some(PARTS));
        if case.extras().kept_in.is_some() || (path.exists() && !is_in_parts) {
            return Ok(Vec::new());
        }
        if origin.part.is_some() && !is_in_parts {
            return FileSet::of(&path, self.output.clone()).write(Overwrite::Never);
        }
        // Where labels are compared, they are a part of the answer.
        let drops_labels = rules.has_labels || !is_in_parts;
        let lines = |text: Blob| {
            known_parts(&if drops_labels { without_labels(text, PARTS)? } else { text }, PARTS)
        };
        let old = if path.exists() { judge_core::files::read_text(&path)? } else { String::new() };
        let mut parts = lines(old.as_str().into())?;
        parts[self.part - 1] = lines(self.output.clone())?.swap_remove(self.part - 1);
        let mut text = String::new();
        for part in parts {
            text += part.map_or(Ok("?".into()), |part| part.to_text())?.trim_end();
            text.push('\n');
        }
        let mut written = FileSet::of(&path, text.as_str()).write(Overwrite::Always)?;
        if !is_in_parts {
            written.extend(answer_in_parts(&origin.dir)?);
        }
        Ok(written)
    }
}

/// Has the problem in `dir` compare each part on its own, whatever its label.
pub(in crate::sites) fn answer_in_parts(dir: &std::path::Path) -> Result<Vec<PathBuf>> {
    add_setting(dir, "labels", "true")?;
    add_setting(dir, "parts", &PARTS.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_are_found_among_the_words_around_them() {
        for output in [
            "12\n-7",
            "--- Part One ---\n12\n--- Part Two ---\n-7\n",
            "PART ONE\nResult: 12\nPART TWO\nResult: -7",
            "There are 12!\nAnd then -7.",
            "Part 1 answer is 12\nPart 2: -7 (3.1ms)",
        ] {
            let found =
                values(&output.into(), PARTS).unwrap().into_iter().flatten().map(only_number);
            assert_eq!(Vec::from_iter(found), ["12", "-7"], "{output}");
        }
        assert_eq!(only_number("3 of 4".into()), "3 of 4");
    }
}
