//! Puts a failed run into words, and names its cause where that can be known.

use std::path::Path;

use crate::build::{Program, Source};
use crate::files::Blob;
use crate::files::source_text;
use crate::model::naming::{Role, Scheme, classify};
use crate::model::{Breach, Exit, Limits, Measurement, Stop, words};
use crate::problem::Problem;
use crate::sandbox::{MAX_PROCESSES, MAX_THREADS};

/// What the program did, to follow its name.
pub fn describe(breach: Breach, run: &Measurement, limits: &Limits) -> String {
    let time = |time: std::time::Duration| words::time(time.as_secs_f64() * 1000.0);
    match breach {
        Breach::Memory if run.memory <= limits.memory => {
            format!("ran out of memory, with a limit of {}", words::size(limits.memory))
        }
        Breach::Memory if run.stop == Some(Stop::Stack) => format!(
            "passed the memory limit of {}, mostly on its stack: does its recursion end?",
            words::size(limits.memory)
        ),
        Breach::Memory => format!("passed the memory limit of {}", words::size(limits.memory)),
        Breach::Cpu if run.stop.is_some() => {
            format!("passed the time limit of {}, and was stopped", time(limits.cpu))
        }
        Breach::Cpu => format!("passed the time limit of {}", time(limits.cpu)),
        Breach::Idle => format!(
            "was idle: it used {} of CPU in {}, sleeping, stopped or waiting",
            time(run.cpu),
            time(run.wall)
        ),
        Breach::Output => format!("passed the output limit of {}", words::size(limits.output)),
        Breach::Files => "wrote too many files, or too much to them".into(),
        Breach::Tasks => {
            format!("started more than {MAX_PROCESSES} processes or {MAX_THREADS} threads")
        }
        Breach::Crash(Exit::Code(101)) => "exited with code 101, as Rust does after a panic".into(),
        Breach::Crash(Exit::Code(code)) => format!("exited with code {code}"),
        Breach::Crash(Exit::Signal(signal)) => {
            let name = signal_hook::low_level::signal_name(signal)
                .map_or_else(|| format!("signal {signal}"), String::from);
            format!(
                "was killed by {name}{}",
                meaning(signal).map(|meaning| format!(" ({meaning})")).unwrap_or_default()
            )
        }
    }
}

fn meaning(signal: i32) -> Option<&'static str> {
    Some(match signal {
        libc::SIGSEGV => "segmentation fault: a bad pointer or index",
        libc::SIGABRT => "aborted: a failed assertion or an uncaught exception",
        libc::SIGFPE => "arithmetic error: division by zero",
        libc::SIGILL | libc::SIGTRAP => {
            "illegal instruction: often a function that ends without returning its value"
        }
        libc::SIGBUS => "bus error: a bad memory access",
        libc::SIGPIPE => "broken pipe",
        _ => return None,
    })
}

/// What a failing solution's stderr gives away.
pub fn from_stderr(stderr: &str) -> Option<String> {
    let denials = [
        "Permission denied",
        "PermissionDenied",
        "Operation not permitted",
        "AccessDeniedException",
        "EACCES",
        "EPERM",
    ];
    denials.iter().any(|denial| stderr.contains(denial)).then(|| {
        "the sandbox may have denied it something: a solution has no network, and writes only in its own folder; `[sandbox] read` in judge.toml opens more paths for reading".into()
    })
}

/// What a failing solution's source gives away.
pub fn from_source(
    source: &Source,
    program: &Program,
    problem: &Problem,
    sandboxed: bool,
) -> Vec<String> {
    let text = source.main_file().map(source_text).unwrap_or_default();
    let code: Vec<_> = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//") && !line.trim_start().starts_with("# "))
        .collect();
    let code = code.join("\n");
    let named = |role| {
        quoted_paths(&code).find(|name| {
            !name.contains(['/', ' '])
                && classify(name)
                    .is_some_and(|(own, scheme, _)| own == role && scheme != Scheme::Letter)
        })
    };
    let mut hints = Vec::new();
    if let Some(input) = named(Role::Input).filter(|name| problem.io.input.as_deref() != Some(name))
    {
        let output =
            named(Role::Answer).map(|name| format!(", output = \"{name}\"")).unwrap_or_default();
        let now = problem
            .io
            .input
            .as_ref()
            .map_or_else(|| "no `io` is set".into(), |set| format!("`io` names {set}"));
        let file = crate::error::shown(&problem.dir.join("problem.toml"));
        let flag = input
            .strip_suffix(".in")
            .map(|name| format!("pass `--io {name}`, or "))
            .unwrap_or_default();
        hints.push(format!("the solution opens {input}, but {now}; {flag}put this in {file}: io = {{ input = \"{input}\"{output} }}"));
    }
    let is_denied = |name: &&str| {
        name.starts_with('/')
            && !name.starts_with("/dev/")
            && Path::new(name).canonicalize().is_ok_and(|path| !program.policy.allows(&path))
    };
    if let Some(path) = quoted_paths(&code).find(is_denied).filter(|_| sandboxed) {
        hints.push(format!("the sandbox denies it {path}; unless that holds cases, `[sandbox] read` in judge.toml opens it"));
    }
    if sandboxed && (code.contains("tmpnam") || code.contains("\"/tmp/")) {
        hints.push("the sandbox denies it /tmp; its own folder, $TMPDIR and tmpfile() are for temporary files".into());
    }
    hints
}

/// What the case's own files give away.
pub fn from_files(input: &Blob, answer: &Blob) -> Option<String> {
    let has_bare_crs = |text: &Blob| {
        text.head(4096).is_ok_and(|head| head.contains(&b'\r') && !head.contains(&b'\n'))
    };
    let (which, _) =
        [("input", input), ("answer", answer)].into_iter().find(|(_, text)| has_bare_crs(text))?;
    Some(format!(
        "the {which}'s lines end in a bare carriage return; save it with LF or CRLF line ends"
    ))
}

/// The quoted strings in `text` that could be paths.
fn quoted_paths(text: &str) -> impl Iterator<Item = &str> {
    let quoted = text.lines().flat_map(|line| {
        ['"', '\''].into_iter().flat_map(|quote| line.split(quote).skip(1).step_by(2))
    });
    quoted.filter(|string| {
        (2..256).contains(&string.len())
            && string.contains(['.', '/'])
            && string.contains(char::is_alphanumeric)
    })
}
