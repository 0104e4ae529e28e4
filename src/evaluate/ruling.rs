//! Reads what a checker or an interactor decided, in either protocol.

use std::path::Path;

use super::hints::describe;
use crate::config::Protocol;
use crate::error::{Error, Result};
use crate::files::{Blob, visible};
use crate::model::{Breach, Credit, Exit, Limits, Verdict, breach_of};
use crate::sandbox::Finished;

pub const KATTIS_ACCEPTED: i32 = 42;
const KATTIS_REJECTED: i32 = 43;
pub const FEEDBACK: &str = "feedback";

#[derive(Clone, Debug, Default)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub credit: Option<Credit>,
}

/// What a jury program printed, as a message.
pub fn said(finished: &Finished) -> String {
    let printed = if finished.stderr.trim_ascii().is_empty() {
        finished.stdout.head(4096).unwrap_or_default()
    } else {
        finished.stderr.clone()
    };
    visible::ends(printed.trim_ascii(), 6, 4)
}

/// As [`said`], but of a Python traceback only the exception, which is how a validator gives its reason.
pub fn reason(finished: &Finished) -> String {
    let said = said(finished);
    said.lines()
        .last()
        .filter(|_| said.starts_with("Traceback ("))
        .map_or(said.clone(), String::from)
}

/// The failure of the jury program that `who` names.
pub fn failure(who: &str, what: &str, finished: &Finished) -> Error {
    let said = said(finished);
    Error::judge(if said.is_empty() {
        format!("{who} {what}")
    } else {
        format!("{who} {what}: {said}")
    })
}

/// The exit code of a jury program that ended within its limits.
pub fn exit_code(who: &str, finished: &Finished, limits: &Limits) -> Result<i32> {
    match breach_of(&finished.run, limits) {
        None => Ok(0),
        Some(Breach::Crash(Exit::Code(code))) => Ok(code),
        Some(breach) => Err(failure(who, &describe(breach, &finished.run, limits), finished)),
    }
}

/// `folder` is where it ran.
pub fn read(
    who: &str,
    protocol: Protocol,
    finished: &Finished,
    limits: &Limits,
    folder: &Path,
) -> Result<Ruling> {
    let code = exit_code(who, finished, limits)?;
    let ruling = if protocol == Protocol::Kattis {
        kattis(code, finished, &folder.join(FEEDBACK))
    } else {
        testlib(code, protocol, said(finished))
    };
    let mut ruling = ruling.map_err(|what| failure(who, &what, finished))?;
    if ruling.verdict == Verdict::Wa {
        ruling.message.get_or_insert_with(|| format!("{who} rejects it"));
    }
    Ok(ruling)
}

fn testlib(code: i32, protocol: Protocol, said: String) -> Result<Ruling, String> {
    let number_after = |start: &str| {
        let rest = said.lines().find_map(|line| line.strip_prefix(start))?;
        rest.split([' ', ')'])
            .next()?
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite() && *number >= 0.0)
    };
    // Python and Java die of an exception with the exit code that means a wrong answer.
    let reports_exception = |line: &str| {
        line.starts_with("Traceback (most recent") || line.starts_with("Exception in thread \"")
    };
    // A message may go on to quote the solution's output, so only its start is the checker's own word.
    let crashed = !said.starts_with("wrong ") && said.lines().any(reports_exception);
    let percent =
        number_after("partially correct (").filter(|_| said.starts_with("partially correct ("));
    let (verdict, credit) = match (code, percent) {
        (1, _) if crashed => return Err("crashed".into()),
        (_, Some(percent)) => share((percent / 100.0).min(1.0)),
        (0, _) => (Verdict::Ac, None),
        _ if protocol == Protocol::LibraryChecker => (Verdict::Wa, None),
        (1 | 2 | 4 | 8, _) => (Verdict::Wa, None),
        (3, _) => return Err("reported a failure".into()),
        (7, _) => match number_after("points ")
            .or_else(|| number_after(""))
            .ok_or("awarded points, but gave no number after `points`")?
        {
            points if protocol == Protocol::Testlib && points <= 1.0 => share(points),
            points => {
                (if points > 0.0 { Verdict::Ac } else { Verdict::Wa }, Some(Credit::Points(points)))
            }
        },
        (KATTIS_ACCEPTED | KATTIS_REJECTED, _) => {
            return Err(format!("exited with code {code}, which needs `protocol = \"kattis\"`"));
        }
        _ => return Err(format!("exited with code {code}, which is no verdict")),
    };
    Ok(Ruling { verdict, credit, message: Some(said).filter(|said| !said.is_empty()) })
}

fn share(fraction: f64) -> (Verdict, Option<Credit>) {
    (if fraction >= 1.0 { Verdict::Ac } else { Verdict::Wa }, Some(Credit::Fraction(fraction)))
}

fn kattis(code: i32, finished: &Finished, feedback: &Path) -> Result<Ruling, String> {
    let file = |name: &str| {
        let bytes = Blob::open(&feedback.join(name)).and_then(|blob| blob.head(64 * 1024)).ok()?;
        Some(visible::ends(bytes.trim_ascii(), 12, 8)).filter(|text| !text.is_empty())
    };
    let number = |name: &str, most: f64| {
        let parse = |text: String| {
            text.parse()
                .ok()
                .filter(|number: &f64| number.abs() <= most)
                .ok_or(format!("wrote `{text}` to {name}"))
        };
        file(name).map(parse).transpose()
    };
    let (verdict, credit) = match code {
        KATTIS_REJECTED => (Verdict::Wa, None),
        KATTIS_ACCEPTED => {
            match (number("score.txt", f64::MAX)?, number("score_multiplier.txt", 1.0)?) {
                (Some(_), Some(_)) => {
                    return Err("wrote both score.txt and score_multiplier.txt".into());
                }
                (points, fraction) => {
                    (Verdict::Ac, points.map(Credit::Points).or(fraction.map(Credit::Fraction)))
                }
            }
        }
        _ => {
            return Err(format!(
                "exited with code {code}, and not 42 or 43{}",
                file("judgeerror.txt").map(|text| format!(" ({text})")).unwrap_or_default()
            ));
        }
    };
    let message = file("judgemessage.txt")
        .or_else(|| file("teammessage.txt"))
        .or(Some(said(finished)).filter(|said| !said.is_empty()));
    Ok(Ruling { verdict, message, credit })
}
