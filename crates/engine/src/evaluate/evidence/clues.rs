//! Finds the cause of a failure in what the solution tried to open.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_core::error::shown;
use judge_core::files::{Access, entries, name_of, stem_of};
use judge_core::model::naming::{Role, role_of};
use judge_core::model::{Attempt, Hint, Limits};
use judge_sandbox::{Observed, Worker, denials};

use crate::evaluate::contestant::{Contestant, Trial};
use crate::evaluate::execution::Execution;

/// Programs open their files as they start, so a short look is enough.
const LOOK: Duration = Duration::from_millis(400);
/// A solution that printed this much got its input, and did not lack a file.
const BUSY_OUTPUT: u64 = 64 * 1024;

/// A failed run, and what is known of the paths that it asked about.
pub struct Clues<'a> {
    pub contestant: &'a Contestant<'a>,
    pub trial: &'a Trial<'a>,
    pub execution: &'a Execution,
    /// The problem's folder.
    pub dir: &'a Path,
    /// The solution's main file, if it has one.
    pub main_file: Option<&'a Path>,
}

impl Clues<'_> {
    /// Runs the solution again under observation, where the sandbox makes that harmless.
    pub fn investigate(&self, worker: &mut Worker) -> Attempt<Vec<Hint>> {
        let pass = &self.execution.last;
        let rules = self.contestant.rules;
        if pass.output.len() > BUSY_OUTPUT || rules.wiring().is_some() || rules.has_two_steps() {
            return Ok(Vec::new());
        }
        let folder = worker.solution_folder.path().to_owned();
        let left_behind = entries(&folder);
        let mut observed = Observed::default();
        if worker.isolation.restricts_files() {
            let limits = self.execution.limits;
            let limits =
                Limits { cpu: limits.cpu.min(LOOK), wall: LOOK, output: BUSY_OUTPUT, ..limits };
            let (ended, seen) = worker.observe(|worker| {
                let job = self.contestant.job(self.trial, &pass.input, limits, worker)?;
                worker.run(job, &pass.input)
            });
            if let Err(abort) = ended {
                abort.into_fault()?;
            }
            observed = seen;
        }
        let said = String::from_utf8_lossy(&pass.stderr);
        let mut hints = Vec::from_iter(self.named_files(&observed, &folder, &left_behind));
        hints.extend(denials(&observed, &self.contestant.program.policy, &folder, &said));
        hints.extend(self.hidden_library(&observed, &said));
        Ok(hints)
    }

    fn named_files(
        &self,
        observed: &Observed,
        folder: &Path,
        left_behind: &[PathBuf],
    ) -> Option<Hint> {
        let io = self.contestant.rules.named_files()?;
        let in_folder =
            observed.sightings.iter().filter(|seen| seen.path().parent() == Some(folder));
        let missed =
            in_folder.clone().filter(|seen| seen.access == Access::Read && seen.stamp.is_none());
        let written = in_folder.filter(|seen| seen.access == Access::Write).map(|seen| seen.path());
        let first = |paths: BTreeSet<&Path>, role, offered: &Option<String>| {
            let mut names = paths.into_iter().map(name_of);
            names.find(|name| role_of(name) == Some(role) && offered.as_ref() != Some(name))
        };
        let input = first(missed.map(|seen| seen.path()).collect(), Role::Input, &io.input);
        let outputs = written.chain(left_behind.iter().map(PathBuf::as_path));
        let output = first(outputs.collect(), Role::Answer, &io.output);
        // A solution that printed something may only have looked whether there is a file.
        let has_output = !self.execution.last.output.is_empty();
        if (input.is_none() && output.is_none())
            || (has_output && output.is_none() && self.is_clean())
        {
            return None;
        }
        let settings = shown(&self.dir.join("problem.toml"));
        Some(Hint::NamedFiles { input, output, offered: io.input.clone(), settings })
    }

    /// Whether the run said that it could not find, or was not allowed, some file.
    pub fn complains_of_a_file(&self) -> bool {
        let said = String::from_utf8_lossy(&self.execution.last.stderr).to_lowercase();
        ["denied", "not permitted", "no such file", "no module named"]
            .iter()
            .any(|text| said.contains(text))
    }

    fn is_clean(&self) -> bool {
        judge_core::model::breach_of(&self.execution.last.run, &self.execution.limits).is_none()
    }

    /// A file beside the script that the run read and died in, though the toolchain has one of that name.
    fn hidden_library(&self, observed: &Observed, said: &str) -> Option<Hint> {
        let main = self.main_file?;
        let read = observed
            .sightings
            .iter()
            .filter(|seen| seen.access == Access::Read && seen.stamp.is_some());
        let beside = read
            .map(|seen| seen.path())
            .filter(|path| path.parent() == main.parent() && *path != main);
        let is_in_library = |path: &&Path| {
            let mut installed = self.contestant.program.policy.installed_paths();
            installed.any(|folder| {
                folder.join(name_of(path)).is_file()
                    || folder.join(stem_of(path)).join("__init__.py").is_file()
            })
        };
        let file =
            beside.filter(|path| said.contains(&stem_of(path))).filter(is_in_library).min()?;
        Some(Hint::HidesLibrary { file: shown(file) })
    }
}
