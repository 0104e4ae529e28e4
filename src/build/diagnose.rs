//! Decides whose fault a failed build is, and says what can be known about why.

use std::path::{Path, PathBuf};

use crate::error::{Error, FULL_DISK_REMEDY};
use crate::files::{relative, source_text, visible};
use crate::model::{Breach, Exit, breach_of, words};
use crate::sandbox::{Finished, Job};

#[derive(Clone, Debug)]
pub enum BuildFailure {
    /// The source is at fault.
    Compile(String),
    /// The language's compiler or interpreter is missing, or does not work.
    NoToolchain(Error),
    /// The machine is at fault, or the build was cancelled.
    Judge(Error),
}

impl BuildFailure {
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Judge(error) if error.is_interrupt())
    }
}

impl From<Error> for BuildFailure {
    fn from(error: Error) -> Self {
        Self::Judge(error)
    }
}

/// Characters that come along when code is pasted from a web page.
const PASTED: [(&[char], &str, &str); 4] = [
    (&['\u{a0}', '\u{202f}'], "a non-breaking space", "an ordinary space"),
    (&['“', '”', '‘', '’'], "a curly quote", "a straight quote"),
    (&['\u{200b}', '\u{2060}'], "a zero-width space", "nothing"),
    (&['−', '–'], "a typographic minus", "-"),
];

pub fn failure(
    build: &Finished,
    job: &Job,
    sources: &[PathBuf],
    root: &Path,
) -> Option<BuildFailure> {
    let (limits, folder) = (&job.limits, Path::new(&job.folder));
    let breach = breach_of(&build.run, limits)?;
    let printed = [build.stderr.clone(), build.stdout.head(16 * 1024).unwrap_or_default()].concat();
    let shorten = |text: String, dir: &Path| text.replace(&format!("{}/", dir.display()), "");
    let log = shorten(shorten(String::from_utf8_lossy(&printed).into_owned(), folder), root);
    let shown = visible::ends(log.as_bytes(), 40, 6);
    // Compilers quote the source, which must not be able to pass for their own words.
    let is_quotation = |line: &&str| {
        line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').starts_with('|')
    };
    let says =
        |text: &str| log.lines().filter(|line| !is_quotation(line)).any(|line| line.contains(text));
    let broken = |cause: &str, remedy: &str| {
        Some(Error::judge(format!("{cause}\n{shown}")).remedy(remedy).into())
    };
    if says("No space left on device") || says("Disk quota exceeded") {
        return broken("the disk filled up during a build", FULL_DISK_REMEDY);
    }
    if says("linker `cc` not found") || says("cannot execute 'cc1") || says("cannot execute ‘cc1")
    {
        return broken(
            "part of the toolchain is missing",
            "install a C compiler (Debian and Ubuntu: apt install gcc g++)",
        );
    }
    let limit = match breach {
        Breach::Crash(Exit::Signal(_) | Exit::Code(126 | 127)) => {
            return broken("the compiler itself failed", "run `judge doctor`");
        }
        Breach::Crash(_) => None,
        Breach::Memory => Some(format!("{} of memory", words::size(limits.memory))),
        Breach::Cpu | Breach::Idle => Some(format!("{} s", limits.cpu.as_secs())),
        Breach::Output | Breach::Files => Some("output size".into()),
        Breach::Tasks => Some("processes".into()),
    };
    let mut lines = vec![shown.clone()];
    lines.extend(limit.map(|limit| format!("the build was stopped at its limit of {limit}")));
    lines.extend(sources.iter().filter_map(|source| pasted_character(source, root)));
    if says("Permission denied") {
        lines.push("hint: the sandbox denied the build a file. Cases stay hidden; open other folders with `[sandbox] read` in judge.toml".into());
    }
    lines.retain(|line| !line.is_empty());
    Some(BuildFailure::Compile(if lines.is_empty() {
        "the build failed, and said nothing".into()
    } else {
        lines.join("\n")
    }))
}

fn pasted_character(source: &Path, root: &Path) -> Option<String> {
    source_text(source).lines().enumerate().find_map(|(index, line)| {
        let outside_strings: String = line.split('"').step_by(2).collect();
        let code = outside_strings.split("//").next()?.split("# ").next()?.split("/*").next()?;
        let (_, what, instead) = PASTED.iter().find(|(characters, ..)| code.contains(*characters))?;
        let file = relative(source, root);
        Some(format!("hint: line {} of {file} has {what}, as pasted from a web page; replace it with {instead}", index + 1))
    })
}
