//! Likely causes of a failure.

use judge_core::model::naming::Role;
use judge_core::model::{Denial, Hint, Pasted, words};

pub fn hint(hint: &Hint) -> String {
    match hint {
        Hint::EmptyOutput => "the output is empty; is it printed to stdout, and flushed?".into(),
        Hint::OnlySpacing => "only the spacing differs; `compare = \"tokens\"` would accept it".into(),
        Hint::OnlyLetterCase => "only the letter case differs; `ignore_case = true` would accept it".into(),
        Hint::OnlyRounding(exponent) => format!(
            "the numbers are within 1e{exponent} of the answer's, which may be rounding; print the digits asked for, or set `tolerance = 1e{exponent}`"
        ),
        Hint::CutShort(bytes) => format!("the output is cut short: the answer goes on for {}", words::size(*bytes)),
        Hint::PassesAlone(test) => format!("test {test} passes on its own, so an earlier test may leave something behind, or not be read to its end"),
        Hint::NeedsChecker => "judging it needs a checker; `judge new SOURCE --checker` writes one to fill in".into(),
        Hint::FailedBeforeReading => "it failed before it read the case; if it takes the input's path as an argument, pass `--args '{input}'`".into(),
        Hint::ReadInstead(file) => read_instead(file),
        Hint::BreaksFormat { format, why } => {
            format!("the input is invalid by {format}: {why}; correct the format, or delete the case with `judge remove`")
        }
        Hint::GoesOn => "the output goes on after the answer ends; debugging prints belong on stderr".into(),
        Hint::BareCarriageReturns(which) => format!(
            "the {}'s lines end in a bare carriage return; save it with LF or CRLF line ends",
            role(*which)
        ),
        Hint::EndsInCtrlZ => "the answer ends in a Ctrl-Z byte (0x1A), as old DOS files do; remove it".into(),
        Hint::Deadlock => {
            "both sides were waiting; flush standard output after every line that the interactor must see".into()
        }
        Hint::CheckerHadNoAnswer => "the case has no answer, so the checker got an empty one; if it needs one, \
            use `judge accept`, or `answer_from` for a generated case"
            .into(),
        Hint::NamedFiles { input, output, offered, settings } => {
            named_files(input.as_deref(), output.as_deref(), offered.as_deref(), settings)
        }
        Hint::Denied { path, denial: Denial::Read } => {
            format!("the sandbox denies it {path}; add that path to `[sandbox] read` in judge.toml")
        }
        Hint::Denied { path, denial: Denial::ReadHidden } => {
            format!("the sandbox denied it {path}, as it hides cases, answers and keys; keep what it needs elsewhere")
        }
        Hint::Denied { path, denial: Denial::Write } => format!(
            "the sandbox denied writing {path}; a program writes only in its own folder, which is $TMPDIR, \
            unless you pass `--sandbox off`"
        ),
        Hint::HidesLibrary { file } => {
            format!("{file} was imported in place of the library's module of that name; give that file, and its problem, another name")
        }
        Hint::PastedCharacter { file, line, character } => {
            let (what, instead) = match character {
                Pasted::NonBreakingSpace => ("a non-breaking space", "an ordinary space"),
                Pasted::CurlyQuote => ("a curly quote", "a straight quote"),
                Pasted::ZeroWidthSpace => ("a zero-width space", "nothing"),
                Pasted::Minus => ("a typographic minus", "-"),
            };
            format!("line {line} of {file} has {what}, as pasted from a web page; replace it with {instead}")
        }
    }
}

pub fn read_instead(file: &str) -> String {
    format!("it read {file}, and not this case; have it open the day's input")
}

pub fn role(role: Role) -> &'static str {
    match role {
        Role::Input => "input",
        Role::Answer => "answer",
    }
}

fn named_files(
    input: Option<&str>,
    output: Option<&str>,
    offered: Option<&str>,
    settings: &str,
) -> String {
    let now = match offered {
        Some(name) => format!("`io` names {name}"),
        None => "no `io` is set".into(),
    };
    let stems =
        (input.map(|name| name.strip_suffix(".in")), output.map(|name| name.strip_suffix(".out")));
    // A program that cannot open its input often never gets to its output.
    let stem = match stems {
        (Some(Some(stem)), None) | (None, Some(Some(stem))) => Some(stem),
        (Some(Some(stem)), Some(Some(other))) if stem == other => Some(stem),
        _ => None,
    };
    let (flag, files) = match stem {
        Some(stem) => (
            format!("pass `--io {stem}`, or "),
            [Some(format!("{stem}.in")), Some(format!("{stem}.out"))],
        ),
        None => (String::new(), [input.or(offered), output].map(|name| name.map(String::from))),
    };
    let keys = ["input", "output"].into_iter().zip(files);
    let keys: Vec<_> =
        keys.filter_map(|(key, name)| Some(format!("{key} = \"{}\"", name?))).collect();
    let opened = input.or(output).unwrap_or_default();
    format!(
        "the solution opens {opened}, but {now}; {flag}put this in {settings}: io = {{ {} }}",
        keys.join(", ")
    )
}
