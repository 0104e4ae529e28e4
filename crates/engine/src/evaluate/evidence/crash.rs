//! Reads the report that a dying program prints, for the line of the user's code that it died on.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use judge_core::error::shown;
use judge_core::files::{name_of, source_text, visible};
use judge_core::model::Crash;
use judge_core::model::naming::is_source;
use judge_toolchain::build::Program;
use judge_toolchain::config::CrashReport;
use regex_lite::Regex;

/// A place as runtimes print it: `a.cpp:7:3`, `"a.py", line 7`, or `line 7 of a.pas`.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    let after_file =
        r#"(?<file>[^"\n]*?\.[\w+]+)"?(?::|, line )(?<line>[0-9]+)(?::(?<column>[0-9]+))?"#;
    let before_file = r"line (?<early_line>[0-9]+) of (?<late_file>.*\.\w+)";
    Regex::new(&format!("{after_file}|{before_file}")).expect("the pattern is fixed")
});

/// What a program printed on stderr before it died.
pub struct LastWords<'a> {
    pub crash: Option<Crash>,
    /// The part that is still worth showing beside `crash`.
    pub rest: &'a str,
}

impl<'a> LastWords<'a> {
    pub fn read(stderr: &'a str, program: &Program) -> Self {
        let unexplained = Self { crash: None, rest: stderr };
        let Some((start, report, cause)) = first_report(stderr, program) else {
            return unexplained;
        };
        let mut places: Vec<_> = PLACE.captures_iter(&stderr[start..]).collect();
        if report.outermost_first {
            places.reverse();
        }
        let crash = places.iter().find_map(|place| {
            let number = |name| place.name(name)?.as_str().parse::<usize>().ok();
            let file =
                users_file(place.name("file").or(place.name("late_file"))?.as_str(), program)?;
            let line = number("line").or(number("early_line"))?;
            let text = source_text(&file);
            let source = text.lines().nth(line.checked_sub(1)?)?;
            let indent = source.chars().take_while(|c| c.is_whitespace()).count();
            Some(Crash {
                file: shown(&file),
                line,
                column: number("column").unwrap_or(indent + 1),
                source: visible::clip(&visible::line(source.trim()), 160),
                cause: visible::clip(&visible::line(&cause), 200),
                from_rerun: false,
            })
        });
        match crash {
            // AddressSanitizer announces its report with a rule, or with its own name.
            Some(_) if report.is_noisy => {
                let own = stderr[..start].trim_end_matches(['=', '\n']);
                Self { crash, rest: own.trim_end_matches("AddressSanitizer:DEADLYSIGNAL") }
            }
            _ => Self { crash, ..unexplained },
        }
    }
}

/// Where the line starts on which the first known report does, its kind, and the cause that it gives.
fn first_report<'a>(
    stderr: &str,
    program: &'a Program,
) -> Option<(usize, &'a CrashReport, String)> {
    if stderr.is_empty() {
        return None;
    }
    let found = program.runtime.crashes.iter().filter_map(|report| {
        let pattern = Regex::new(&report.pattern)
            .inspect_err(|error| tracing::warn!("a pattern in `crashes` is not used: {error}"));
        let captures = pattern.ok()?.captures(stderr)?;
        let whole = captures.get(0)?;
        let what = captures.name("what").unwrap_or(whole).as_str();
        let cause = report
            .means
            .clone()
            .unwrap_or_else(|| what.split_whitespace().collect::<Vec<_>>().join(" "));
        let start = stderr[..whole.start()].rfind('\n').map_or(0, |at| at + 1);
        Some((start, report, cause))
    });
    found.min_by_key(|(start, ..)| *start)
}

/// The user's source that `text` ends with the path of. A program can print any path, so nothing
/// counts that it was not made from or could not read.
fn users_file(text: &str, program: &Program) -> Option<PathBuf> {
    let code = program.code.as_ref()?;
    let after_marks = text.match_indices([' ', '(', '\t']).map(|(at, _)| &text[at + 1..]);
    let paths: Vec<_> = [text]
        .into_iter()
        .chain(after_marks)
        .map(|path| path.trim_start_matches("file://"))
        .collect();
    let main = code.main.canonicalize().ok()?;
    let is_users = |path: &PathBuf| {
        let is_near = path.starts_with(&code.base)
            && !program.is_installed(path)
            && !program.policy.hides(path);
        *path == main
            || (is_source(&name_of(path)) && is_near)
            || program.own_sources().contains(path)
    };
    let real: Vec<_> =
        paths.iter().filter_map(|path| code.base.join(path).canonicalize().ok()).collect();
    match real.iter().find(|path| is_users(path)) {
        Some(path) if *path != main => Some(path.clone()),
        Some(_) => Some(code.main.clone()),
        // Some compilers record a path from their own folder, or were given a copy.
        None => {
            let name = name_of(Path::new(paths.last()?));
            let is_main = code.copy_name.as_ref() == Some(&name)
                || (real.is_empty() && name == name_of(&main));
            is_main.then(|| code.main.clone())
        }
    }
}
