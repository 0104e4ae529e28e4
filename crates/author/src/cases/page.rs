//! Keeps a statement that the user gives, and adds what its page has: samples, limits and tolerance.

use std::path::{Path, PathBuf};

use judge_core::error::{Error, Result, shown};
use judge_core::files::{Blob, Decoded, FileSet, Overwrite};
use judge_packages::{
    FoundStatement, Problem, add_setting, free_number, keep_shared_cases, statement_files,
};
use judge_statement::{Sample, Statement};

const SAMPLE_PREFIX: &str = "sample-";

pub struct Page {
    text: String,
    pub found: FoundStatement,
    samples: Vec<Sample>,
}

pub struct PageAdded {
    pub written: Vec<PathBuf>,
    pub samples: usize,
}

impl Page {
    /// `origin` is for messages.
    pub fn new(text: String, origin: &Path) -> Result<Self> {
        let page = Self::from_site(text, origin, Vec::new())?;
        if !page.found.statement.describes_input() {
            return Err(Error::in_file(origin, "it has no section on the input")
                .remedy("give the whole statement, in English, with its heading `Input` on a line of its own"));
        }
        Ok(page)
    }

    /// A page that is known to be a problem's. `samples` replace those in its text, if there are any.
    pub fn from_site(text: String, origin: &Path, mut samples: Vec<Sample>) -> Result<Self> {
        let statement = Statement::parse(&text, origin)?;
        if samples.is_empty() {
            samples = statement.samples().to_vec();
        }
        let name = format!("statement.{}", statement.extension());
        Ok(Self { text, samples, found: FoundStatement { statement, name } })
    }

    /// Saves it beside the cases, where later commands find it.
    pub fn keep(&self, problem: &Problem, overwrite: Overwrite) -> Result<Vec<PathBuf>> {
        let folder = &problem.origin.finds;
        let mut files = FileSet::of(&folder.join(&self.found.name), self.text.as_str());
        for old in statement_files(folder) {
            if judge_core::files::read_text(&old).is_ok_and(|text| text == self.text) {
                return Ok(Vec::new());
            }
            if overwrite == Overwrite::Never {
                let message = format!("{} holds another statement", shown(&old));
                return Err(Error::usage(message).remedy("pass --force to replace it"));
            }
            if !old.ends_with(&self.found.name) {
                files.remove(&old);
            }
        }
        files.write(overwrite)
    }

    /// Keeps it, with the samples and the settings that the problem does not have yet.
    pub fn add_to(&self, problem: &Problem, overwrite: Overwrite) -> Result<PageAdded> {
        let dir = &problem.origin.dir;
        let _lock = FileSet::lock(dir)?;
        let mut written = self.keep(problem, overwrite)?;
        let is_known = |input: &str| {
            let small = problem.cases.iter().filter(|case| {
                case.input.metadata().is_ok_and(|file| file.len() <= 4 * input.len() as u64 + 4)
            });
            let mut texts = small
                .filter_map(|case| Decoded::open(&case.input, false).ok()?.blob.to_text().ok());
            texts.any(|text| text.split_whitespace().eq(input.split_whitespace()))
        };
        let samples = &self.samples;
        let mut files = FileSet::default();
        for (number, sample) in (free_number(problem, SAMPLE_PREFIX)..)
            .zip(samples.iter().filter(|sample| !is_known(&sample.input)))
        {
            let answer = sample.answer.as_deref().map(Blob::from);
            let sample_name = format!("{SAMPLE_PREFIX}{number}");
            files.add_case(dir, &sample_name, &sample.input.as_str().into(), answer.as_ref());
        }
        let cases = files.write(Overwrite::Never)?;
        if !cases.is_empty() {
            written.extend(cases.into_iter().chain(keep_shared_cases(problem)?));
        }
        let (judging, own) = (self.found.statement.judging(), judge_packages::settings_in(dir)?);
        let compares = problem.rules.needs_answers();
        let ignores_case = judging.ignores_case && compares && own.ignore_case.is_none();
        let tolerance = judging.tolerance.filter(|_| compares && own.tolerance.is_none());
        let megabytes = judging.megabytes.filter(|_| own.memory_limit.is_none());
        let seconds = judging.seconds.filter(|_| own.time_limit.is_none());
        let settings = [
            ("ignore_case", ignores_case.then(|| "true".into())),
            ("tolerance", tolerance.map(|error| format!("{error:e}"))),
            ("memory_limit", megabytes.map(|size| size.to_string())),
            ("time_limit", seconds.map(|time| time.to_string())),
        ];
        for (key, value) in settings.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            let file = add_setting(dir, key, &value)?;
            written.retain(|path| !file.contains(path));
            written.extend(file);
        }
        Ok(PageAdded { written, samples: samples.len() })
    }
}
