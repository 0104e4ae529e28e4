//! Puts the user's headers in place of the lines that include them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use judge_core::error::Result;
use judge_core::files::read_text;

use super::limits::check_size;

/// `headers` are the real paths of the user's files that the compiler read. An `#include` of any
/// other file stays as it is.
pub fn bundle_c(main: &Path, headers: &[PathBuf]) -> Result<String> {
    let mut bundler = Bundler {
        headers,
        text: String::new(),
        open: Vec::new(),
        done: HashSet::new(),
        guarded: HashSet::new(),
    };
    bundler.add(main, true)?;
    Ok(bundler.text)
}

struct Bundler<'a> {
    headers: &'a [PathBuf],
    text: String,
    /// The files that are being added, outermost first, and whether each can be included only once.
    open: Vec<(PathBuf, bool)>,
    /// Those that can be included only once, and surely have been.
    done: HashSet<PathBuf>,
    /// Those whose `#pragma once` has been replaced by a guard.
    guarded: HashSet<PathBuf>,
}

/// A line, and the name and the rest of its directive if it has one.
type Line<'a> = (&'a str, Option<(&'a str, &'a str)>);

fn lines(text: &str) -> Vec<Line<'_>> {
    let mut is_in_comment = false;
    let read = |line| {
        let directive =
            str::trim_start(line).strip_prefix('#').filter(|_| !is_in_comment).map(|rest| {
                let rest = rest.trim_start();
                let (name, rest) =
                    rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
                (name, rest.trim())
            });
        is_in_comment = ends_in_comment(line, is_in_comment);
        (line, directive)
    };
    text.lines().map(read).collect()
}

fn ends_in_comment(line: &str, mut is_in_comment: bool) -> bool {
    let mut is_in_string = false;
    let mut rest = line.as_bytes();
    while !rest.is_empty() {
        let mut step = 1;
        match rest {
            [b'*', b'/', ..] if is_in_comment => (is_in_comment, step) = (false, 2),
            _ if is_in_comment => {}
            [b'\\', ..] => step = 2,
            [b'\'', b'"', b'\'', ..] if !is_in_string => step = 3,
            [b'"', ..] => is_in_string = !is_in_string,
            [b'/', b'/', ..] if !is_in_string => break,
            [b'/', b'*', ..] if !is_in_string => (is_in_comment, step) = (true, 2),
            _ => {}
        }
        rest = rest.get(step..).unwrap_or_default();
    }
    is_in_comment
}

fn first_word(text: &str) -> Option<&str> {
    text.split_whitespace().next()
}

/// Whether all its directives lie between `#ifndef X`, `#define X` and their `#endif`.
fn has_guard(lines: &[Line<'_>]) -> bool {
    let directives: Vec<_> = lines.iter().filter_map(|(_, directive)| *directive).collect();
    let [("ifndef", tested), ("define", defined), inside @ .., ("endif", _)] =
        directives.as_slice()
    else {
        return false;
    };
    let mut depth = 0;
    let stays_inside = inside.iter().all(|(name, _)| {
        depth += i32::from(name.starts_with("if")) - i32::from(*name == "endif");
        depth > 0 || (depth == 0 && !name.starts_with("el"))
    });
    stays_inside && first_word(tested) == first_word(defined)
}

fn is_pragma_once(directive: Option<(&str, &str)>) -> bool {
    directive.is_some_and(|(name, rest)| name == "pragma" && first_word(rest) == Some("once"))
}

impl Bundler<'_> {
    /// `is_certain`: no `#if` stands between the main file and this one.
    fn add(&mut self, file: &Path, is_certain: bool) -> Result<()> {
        check_size(&self.text, self.open.len(), file)?;
        if self.done.contains(file) || self.open.contains(&(file.into(), true)) {
            return Ok(());
        }
        let text = read_text(file)?;
        let lines = lines(&text);
        let has_guard = has_guard(&lines);
        let has_pragma = lines.iter().any(|(_, directive)| is_pragma_once(*directive));
        let needs_guard = has_pragma && (!is_certain || self.guarded.contains(file));
        if needs_guard {
            let number = self.headers.iter().position(|header| header == file).unwrap_or_default();
            self.text +=
                &format!("#ifndef BUNDLED_HEADER_{number}\n#define BUNDLED_HEADER_{number}\n");
            self.guarded.insert(file.into());
        }
        self.open.push((file.into(), has_guard || has_pragma));
        let mut depth = -i32::from(has_guard);
        for (line, directive) in lines {
            let (name, rest) = directive.unwrap_or_default();
            depth += i32::from(name.starts_with("if")) - i32::from(name == "endif");
            match self.header(file, rest).filter(|_| name == "include") {
                Some((header, after)) => {
                    self.add(&header, is_certain && depth <= 0)?;
                    // A comment may start on this line, and go on.
                    if ends_in_comment(after, false) {
                        self.text += &format!("{after}\n");
                    }
                }
                None if is_pragma_once(directive) => {}
                None if name.ends_with("if") => {
                    self.text += &format!("{}\n", self.with_own_headers_present(file, line))
                }
                None => self.text += &format!("{line}\n"),
            }
        }
        self.open.pop();
        if needs_guard {
            self.text += "#endif\n";
        }
        if is_certain && (has_guard || has_pragma) {
            self.done.insert(file.into());
        }
        Ok(())
    }

    /// `line` with `1` for each `__has_include` of one of the user's headers, which the bundle will not have beside it.
    fn with_own_headers_present(&self, file: &Path, line: &str) -> String {
        const QUESTION: &str = "__has_include";
        let mut parts = line.split(QUESTION);
        let mut answered = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let asked =
                part.trim_start().strip_prefix('(').and_then(|inside| inside.split_once(')'));
            let is_own = |name: &str| {
                self.header(file, name).is_some()
                    || (name.starts_with('"')
                        && file.with_file_name(name.trim_matches('"')).is_file())
            };
            answered += &match asked {
                Some((name, after)) if is_own(name.trim()) => format!("1{after}"),
                _ => format!("{QUESTION}{part}"),
            };
        }
        answered
    }

    /// The user's header that `"name"` or `<name>` means in `includer`, and what follows the name.
    fn header<'t>(&self, includer: &Path, text: &'t str) -> Option<(PathBuf, &'t str)> {
        let (name, after) = text.strip_prefix(['"', '<'])?.split_once(['"', '>'])?;
        let beside = includer
            .with_file_name(name)
            .canonicalize()
            .ok()
            .filter(|path| text.starts_with('"') && self.headers.contains(path));
        let tail: PathBuf =
            Path::new(name).iter().skip_while(|step| *step == "." || *step == "..").collect();
        let searched = || {
            self.headers
                .iter()
                .filter(|header| header.ends_with(&tail) && *header != includer)
                .min_by_key(|header| header.iter().count())
        };
        Some((beside.or_else(|| searched().cloned())?, after))
    }
}
