//! Why a case, or a solution, has its verdict.

use judge_core::files::visible;
use judge_core::model::{
    Boundary, CaseOutcome, CaseSkip, Conversion, Found, Mismatch, Note, Objection, Obstacle,
    Reason, Side, Spread, Transcript, Verdict, words,
};

use super::fault::{compile_error, fault};
use super::finding::unsupported;
use super::hint::role;
use super::run::breach;

pub fn case_message(outcome: &CaseOutcome) -> Option<String> {
    let mut message = outcome.reason.as_deref().and_then(|why| reason(why, outcome));
    if let (Some(text), Some(pass)) = (&mut message, outcome.pass) {
        *text = format!("pass {pass}: {text}");
    }
    match (message, outcome.spread.as_deref().map(spread)) {
        (Some(message), Some(spread)) => Some(format!("{message} ({spread})")),
        (message, spread) => message.or(spread),
    }
}

/// For an answer in parts, the message without the number of the part.
pub fn difference(outcome: &CaseOutcome) -> Option<String> {
    if outcome.parts.is_empty() || !matches!(outcome.reason.as_deref(), Some(Reason::Mismatch(_))) {
        return None;
    }
    case_message(&CaseOutcome { parts: Vec::new(), explanation: None, ..outcome.clone() })
}

fn reason(reason: &Reason, outcome: &CaseOutcome) -> Option<String> {
    Some(match reason {
        Reason::Breach(what) => breach(*what),
        Reason::Mismatch(place) => match outcome.parts.iter().position(|part| *part == Verdict::Wa)
        {
            Some(index) => format!("part {}, {}", index + 1, mismatch(place)),
            None => mismatch(place),
        },
        Reason::Ruling { message: Some(message), .. } => visible::ends(message.as_bytes(), 12, 8),
        Reason::Ruling { .. } if outcome.verdict == Verdict::Ac => return None,
        Reason::Ruling { tool: name, .. } => format!("{} rejects it", name),
        Reason::AnotherAnswer => {
            "the output is not the case's answer, but the statement allows any valid one".into()
        }
        Reason::InputUnread { instead: Some(file) } => super::hint::read_instead(file),
        Reason::InputUnread { instead: None } => {
            "it did not read this case; if its input is built in, read the file as it runs".into()
        }
        Reason::MayBeForAnotherPart(what) => {
            format!("it may be the other part's example: {}", breach(*what))
        }
        Reason::NoAnswer => "there is no answer to compare with".into(),
        Reason::UnknownPart(part) => format!("the answer to part {part} is not known yet"),
        Reason::NoOutputFile(name) => {
            format!("the solution did not write {name}, and standard output does not count here")
        }
        Reason::OddOutputFile(name) => {
            format!("{name} is not a plain, readable file that the solution wrote")
        }
        Reason::Skipped(CaseSkip::PrivateInputAbsent) => "its private input is not here".into(),
        Reason::Skipped(CaseSkip::Settled) => "an earlier case settled the verdict".into(),
        Reason::Skipped(CaseSkip::LostGroups) => "an earlier case lost its subtask".into(),
        Reason::Skipped(CaseSkip::RequiredGroup(group)) => {
            format!("it requires the group {group}, which did not pass")
        }
        Reason::Fault(what) => fault(what),
    })
}

fn mismatch(mismatch: &Mismatch) -> String {
    match mismatch {
        Mismatch::OtherTokens => {
            "the output does not hold the answer's tokens, in any order".into()
        }
        Mismatch::At { line, column, expected, got } => {
            let (expected, got) = (found(expected, got), found(got, expected));
            format!("line {line}, column {column}: expected {expected}, got {got}")
        }
    }
}

/// In as few words as tell it from `other`.
fn found(found: &Found, other: &Found) -> String {
    let then = found.then.map(|boundary| match boundary {
        Boundary::End => "the end",
        Boundary::LineBreak => "a line break",
        Boundary::Space => "a space",
        Boundary::Tab => "a tab",
        Boundary::CarriageReturn => "a carriage return",
        Boundary::Control => "a control character",
    });
    match then {
        Some(then) if found.word.is_empty() => then.into(),
        Some(then) if found.word == other.word => format!("`{}` then {then}", found.word),
        _ => format!("`{}`", found.word),
    }
}

fn spread(spread: &Spread) -> String {
    let [least, median, most] = [spread.least, spread.median, spread.most].map(words::duration);
    let tally = match spread.failures {
        0 => format!("{} runs", spread.runs),
        failures => format!("failed {failures} of {} runs", spread.runs),
    };
    format!("{tally}: {least} to {most}, median {median}")
}

pub fn note(note: &Note) -> String {
    match note {
        Note::Converted(file, conversion) => {
            let sign = match conversion {
                Conversion::Utf16 => "UTF-16",
                Conversion::ByteOrderMark => "a byte-order mark",
                Conversion::Crlf => "CRLF line ends",
            };
            let file = role(*file);
            format!("its {file} was saved by Windows ({sign}), and is read as UTF-8 with LF; `raw = true` turns that off")
        }
        Note::WantsOutputFile(name) => format!("standard output was judged, but the real judge wants the file {name}"),
        Note::RunAgainAlone => "close to the time limit, or short of CPU, so it was run again alone".into(),
        Note::FailedOnlyWarm => "it failed once in a warm start, and passed when started cold; if it may be random, try --repeat 100".into(),
        Note::CheckerPrintedNumber => {
            "the checker exited with code 0 and printed a number; if that is a score, set `protocol = \"cms\"`".into()
        }
    }
}

pub fn transcript(transcript: &Transcript) -> String {
    const WIDTH: usize = 100;
    let mut lines = Vec::new();
    for line in &transcript.lines {
        let speaker = if line.speaker == Side::Solution { "solution:  " } else { "interactor:" };
        lines.push(format!(
            "{speaker} {}",
            visible::clip(&visible::line(line.bytes.trim_ascii_end()), WIDTH)
        ));
    }
    if transcript.dropped > 0 {
        lines.insert(Transcript::FIRST_LINES, format!("… {} more lines", transcript.dropped));
    }
    if transcript.is_only_opening {
        lines.push("… thousands more lines, which were not written down".into());
    }
    if lines.is_empty() { "(neither side wrote anything)".into() } else { lines.join("\n") }
}

pub fn obstacle(obstacle: &Obstacle) -> String {
    match obstacle {
        Obstacle::DoesNotBuild(error) => compile_error(error),
        Obstacle::Fault(what) => fault(what),
        Obstacle::Unusable(why) => why.to_string(),
        Obstacle::Unsupported(why) => unsupported(why),
        Obstacle::NoCases => "there are no cases".into(),
    }
}

/// `expected` is the expectation's own text.
pub fn objection(objection: &Objection, expected: &str) -> String {
    let but = |why: String| format!("expected {expected}, but {why}");
    match objection {
        Objection::UnexpectedCase { name, verdict, .. } => {
            format!("expected {expected}, got {verdict} on {name}")
        }
        Objection::Unexpected(verdict) => format!("expected {expected}, got {verdict}"),
        Objection::PassesEverything => {
            but("it passes every case: the tests are too weak, or it is not wrong".into())
        }
        Objection::NeverGot(verdicts, None) => but(format!("no case got {verdicts}")),
        Objection::NeverGot(verdicts, Some(place)) => {
            but(format!("no case in {place} got {verdicts}"))
        }
        Objection::Untested { group } => but(format!(
            "that was never put to the test: its cases were skipped, since they require the group {group}"
        )),
        Objection::NeverSaid(text) => but(format!("the checker never said `{text}`")),
        Objection::GroupScore { group, score, low, high } => {
            but(format!("the group {group} scored {}, not {low}..{high}", words::points(*score)))
        }
        Objection::NoSuchGroup(pattern) => {
            but(format!("it gives a score for `{pattern}`, which is no scored group"))
        }
        Objection::NoScores => but("the problem has no scores; add a [[group]]".into()),
        Objection::Scored(points) => but(format!("it scored {}", words::points(*points))),
        Objection::Unchecked { name, .. } => {
            format!(
                "{name} is UNCHECKED: it has no full answer; write one beside its input, or for a generated case set `answer_from`"
            )
        }
        Objection::NeedsChecker { name, .. } => {
            format!(
                "only a checker can judge its output on {name}; `judge new TARGET --checker` writes one to fill in"
            )
        }
        Objection::Unreadable(mistake) => {
            format!("the expectation on line {} cannot be read: {}", mistake.line, mistake.why)
        }
    }
}
