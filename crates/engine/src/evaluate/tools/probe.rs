//! Asks the jury about an output that no solution printed.

use std::io;

use judge_core::compare::compare;
use judge_core::files::Blob;
use judge_core::model::{Attempt, Verdict};
use judge_packages::Rules;
use judge_sandbox::Worker;

use super::jury::Jury;
use super::protocol::ToolFiles;
use crate::evaluate::contestant::Trial;

/// A way to spoil a right output.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Damage {
    Empty,
    /// The second half of its words is left out.
    Truncated,
    /// Each word is replaced by nonsense.
    Garbled,
}

impl Damage {
    pub const ALL: [Self; 3] = [Self::Empty, Self::Truncated, Self::Garbled];

    /// `None` if `right` is too short to be spoilt in this way.
    pub fn done_to(self, right: &Blob) -> io::Result<Option<Blob>> {
        let text = right.to_text()?;
        let words: Vec<_> = text.trim().split_inclusive(char::is_whitespace).collect();
        let spoilt = match self {
            _ if words.is_empty() => return Ok(None),
            Self::Truncated if words.len() == 1 => return Ok(None),
            Self::Empty => String::new(),
            Self::Truncated => words[..words.len() / 2].concat().trim_end().to_owned() + "\n",
            Self::Garbled => text
                .lines()
                .map(|line| vec!["?x!"; line.split_whitespace().count()].join(" ") + "\n")
                .collect(),
        };
        Ok(Some(spoilt.into_bytes().into()))
    }
}

impl Jury {
    /// AC or WA, as a clean run that printed `output` would get.
    pub fn verdict_on(
        &self,
        rules: &Rules,
        trial: &Trial<'_>,
        output: &Blob,
        worker: &mut Worker,
    ) -> Attempt<Verdict> {
        let answer = trial.answer_or_empty();
        let is_accepted = match rules.comparison(trial.extras) {
            Some(comparison) => compare(output, &answer, &comparison)?.is_none(),
            None => {
                let files =
                    ToolFiles::write(&worker.tool_folder.fresh()?, &trial.input.blob, &answer)?;
                self.check(&files, output, trial.extras, worker)?
                    .decision
                    .lets_it_go_on(&rules.credit, trial.worth)
            }
        };
        Ok(if is_accepted { Verdict::Ac } else { Verdict::Wa })
    }
}
