//! What the commands end with that write or delete files.

use std::path::{Path, PathBuf};

use judge_core::error::{exit, shown};
use judge_core::model::Verdict;
use judge_packages::InputRules;
use serde::Serialize;

use crate::publish::Outcome;
use crate::terminal::console::{Paint, Verbosity};

/// More files than this are listed only under `--verbose`.
const MOST_LISTED: usize = 12;

pub fn names(files: &[PathBuf]) -> Vec<String> {
    files.iter().map(|file| shown(file)).collect()
}

/// A line for each of `files`, such as `wrote a.in`.
pub fn file_lines(verb: &str, files: &[PathBuf]) -> Vec<String> {
    files
        .iter()
        .map(|file| format!("{} {}", Paint::GOOD.on(verb), Paint::PLAIN.on(shown(file))))
        .collect()
}

#[derive(Serialize)]
pub struct Written {
    written: Vec<String>,
    /// A bundle that went to no file.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    /// The cases that `gen` keeps in the cache.
    #[serde(skip_serializing_if = "Option::is_none")]
    cases: Option<Vec<MadeCase>>,
}

#[derive(Serialize)]
pub struct MadeCase {
    pub problem: String,
    pub name: String,
    #[serde(flatten)]
    pub state: Made,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Made {
    Ready {
        input: String,
        answer: Option<String>,
        #[serde(skip)]
        size: String,
    },
    Broken {
        verdict: Verdict,
        message: String,
    },
}

impl Written {
    /// `next` says what to do now.
    pub fn files(files: &[PathBuf], next: &str) -> Outcome<'static, Self> {
        let listed_from =
            if files.len() > MOST_LISTED { Verbosity::Verbose } else { Verbosity::Normal };
        Outcome::new(Self { written: names(files), source: None, cases: None })
            .lines(listed_from, file_lines("wrote", files))
            .lines(Verbosity::Normal, next.lines().map(|line| Paint::PLAIN.on(line)))
    }

    pub fn source(text: String) -> Outcome<'static, Self> {
        Outcome::new(Self { written: Vec::new(), source: Some(text), cases: None })
    }

    pub fn cases(cases: Vec<MadeCase>, remark: Option<&str>) -> Outcome<'static, Self> {
        let line = |MadeCase { problem, name, state }: &MadeCase| {
            let Made::Ready { input, size, .. } = state else { return None };
            let aside = Paint::DIM.on(format!("{size}  {input}"));
            Some(format!("{} {}  {aside}", Paint::BOLD.on(problem), Paint::PLAIN.on(name)))
        };
        let lines: Vec<_> = cases.iter().filter_map(line).chain(remark.map(String::from)).collect();
        Outcome::new(Self { written: Vec::new(), source: None, cases: Some(cases) })
            .lines(Verbosity::Normal, lines)
    }
}

#[derive(Serialize)]
pub struct Removed<T> {
    removed: T,
}

pub fn removed(files: &[PathBuf]) -> Outcome<'static, Removed<Vec<String>>> {
    Outcome::new(Removed { removed: names(files) })
        .lines(Verbosity::Normal, file_lines("removed", files))
}

/// `cache` is the folder that was removed, if there was one.
pub fn cleaned(
    cache: Option<&Path>,
    kept: &[PathBuf],
) -> Outcome<'static, Removed<Option<String>>> {
    let kept = kept
        .iter()
        .map(|folder| format!("kept {}, which holds inputs that were found", shown(folder)));
    let last =
        cache.map_or("there is no cache".into(), |cache| format!("removed {}", shown(cache)));
    Outcome::new(Removed { removed: cache.map(shown) })
        .lines(Verbosity::Normal, kept.chain([last]).map(|line| Paint::PLAIN.on(line)))
}

#[derive(Serialize)]
pub struct Listened {
    problems: Vec<String>,
}

pub fn listened(problems: Vec<String>) -> Outcome<'static, Listened> {
    Outcome::new(Listened { problems }).exit_code(exit::INTERRUPTED)
}

#[derive(Serialize)]
pub struct ShownFormat {
    pub format: String,
    pub rules: InputRules,
    pub unread: Vec<String>,
    pub inferred: bool,
    pub written: Vec<String>,
}

impl ShownFormat {
    /// If it `is_saved`, the text is no longer the point, and `--quiet` leaves it out.
    pub fn outcome(self, written: &[PathBuf], is_saved: bool) -> Outcome<'static, Self> {
        let text = Paint::PLAIN.lines(&self.format, "");
        Outcome::new(Self { written: names(written), ..self })
            .lines(if is_saved { Verbosity::Normal } else { Verbosity::Quiet }, [text])
            .lines(
                Verbosity::Normal,
                file_lines(if is_saved { "wrote" } else { "# wrote" }, written),
            )
    }
}
