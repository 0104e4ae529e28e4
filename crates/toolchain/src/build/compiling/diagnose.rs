//! Decides whose fault a failed build is, and finds what can be known about why.

use std::path::{Path, PathBuf};

use judge_core::error::{Error, FULL_DISK_REMEDY};
use judge_core::files::{relative, source_text, visible};
use judge_core::model::{Abort, Breach, CompileError, Exit, Hint, MIB, Pasted, breach_of};
use judge_sandbox::{Finished, Job, free_space};

use crate::build::sources::outline::with_tokens;
use crate::build::sources::tokens::Class;

#[derive(Clone, Debug)]
pub enum BuildFailure {
    /// The source is at fault.
    Compile(CompileError),
    /// The compiler or interpreter of this name is missing, or does not work.
    NoToolchain(String, Error),
    Aborted(Abort),
}

/// A linker removes what it wrote when it fails, so a disk with less than this left may have been full.
const ROOM_TO_LINK: u64 = 16 * MIB;
/// What compilers and their drivers say when one of their own programs died.
const TOOL_DEATHS: [&str; 5] = [
    "terminated with signal",
    "signal terminated program",
    "internal compiler error",
    "failed: signal: ",
    "Input/output error",
];

impl BuildFailure {
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Aborted(Abort::Cancelled))
    }

    /// The source's own error, or else why the build could not be tried.
    pub fn into_compile_error(self) -> Result<CompileError, Abort> {
        match self {
            Self::Compile(error) => Ok(error),
            Self::NoToolchain(_, error) => Err(error.into()),
            Self::Aborted(abort) => Err(abort),
        }
    }
}

impl From<Error> for BuildFailure {
    fn from(error: Error) -> Self {
        Self::Aborted(error.into())
    }
}

impl From<Abort> for BuildFailure {
    fn from(abort: Abort) -> Self {
        Self::Aborted(abort)
    }
}

/// What a build in `folder` printed, with short paths.
pub fn log(build: &Finished, folder: &Path, root: &Path) -> String {
    let printed = [build.stderr.clone(), build.stdout.head(16 * 1024).unwrap_or_default()].concat();
    let mut log = String::from_utf8_lossy(&printed).into_owned();
    for dir in [folder, root] {
        log = log.replace(&format!("{}/", dir.display()), "");
    }
    log
}

/// How the build `job` failed, if it did.
pub fn failure(
    build: &Finished,
    job: &Job,
    sources: &[PathBuf],
    root: &Path,
) -> Option<BuildFailure> {
    let breach = breach_of(&build.run, &job.limits)?;
    let folder = Path::new(&job.folder);
    let log = log(build, folder, root);
    let shown = visible::ends(log.as_bytes(), 40, 6);
    if let Some((cause, remedy)) = machines_fault(&log, breach, folder) {
        return Some(Error::judge(format!("{cause}\n{shown}")).remedy(remedy).into());
    }
    let limit = Some(breach).filter(|breach| !matches!(breach, Breach::Crash(_)));
    let hints = sources.iter().filter_map(|source| pasted_character(source, root)).collect();
    Some(BuildFailure::Compile(CompileError { log: shown, limit, hints }))
}

/// The cause and the remedy, if the source is not to blame.
fn machines_fault(
    log: &str,
    breach: Breach,
    folder: &Path,
) -> Option<(&'static str, &'static str)> {
    // Compilers quote the source, which must not be able to pass for their own words.
    let is_quotation = |line: &&str| {
        line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').starts_with('|')
    };
    let lines: Vec<_> = log.lines().filter(|line| !is_quotation(line)).collect();
    let says =
        |texts: &[&str]| lines.iter().any(|line| texts.iter().any(|text| line.contains(text)));
    let failed_to_link = says(&["ld returned", "linking with", "linker command failed"]);
    let is_cramped = || free_space(folder).is_some_and(|bytes| bytes < ROOM_TO_LINK);
    if says(&["No space left on device", "Disk quota exceeded"]) || (failed_to_link && is_cramped())
    {
        Some(("the disk filled up during a build", FULL_DISK_REMEDY))
    } else if says(&["linker `cc` not found", "cannot execute 'cc1", "cannot execute ‘cc1"]) {
        Some((
            "part of the toolchain is missing",
            "install it (Debian and Ubuntu: apt install gcc g++)",
        ))
    } else if says(&["failed to download", "failed to query", "download of "]) {
        Some((
            "a dependency could not be fetched",
            "check the network, or fetch it first, as with `cargo fetch`",
        ))
    } else if matches!(breach, Breach::Crash(Exit::Signal(_) | Exit::Code(126 | 127)))
        || (matches!(breach, Breach::Crash(_)) && says(&TOOL_DEATHS))
    {
        Some((
            "the compiler itself failed",
            "check the free disk space and memory, and run `judge doctor`",
        ))
    } else {
        None
    }
}

fn pasted_character(source: &Path, root: &Path) -> Option<Hint> {
    let kind = |character: char| match character {
        '\u{a0}' | '\u{202f}' => Some(Pasted::NonBreakingSpace),
        '“' | '”' | '‘' | '’' => Some(Pasted::CurlyQuote),
        '\u{200b}' | '\u{2060}' => Some(Pasted::ZeroWidthSpace),
        '−' | '–' => Some(Pasted::Minus),
        _ => None,
    };
    let (lines_before, character) = with_tokens(source, |tokens| {
        // The tokenizer passes over blanks of any kind, so they are looked for after each token.
        let code = tokens.iter().filter(|token| token.class != Class::Text);
        let text = source_text(source);
        code.into_iter().find_map(|token| {
            let blanks = |part: &str| part.len() - part.trim_start().len();
            let start = text[..token.span.start].trim_end().len();
            let around = &text[start..token.span.end + blanks(&text[token.span.end..])];
            around.char_indices().find_map(|(at, letter)| {
                Some((text[..start + at].matches('\n').count(), kind(letter)?))
            })
        })
    })?;
    Some(Hint::PastedCharacter { file: relative(source, root), line: lines_before + 1, character })
}
