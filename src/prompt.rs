//! Steps that `add`, `accept` and `stress` share.

use std::path::PathBuf;
use std::sync::Arc;

use judge_core::error::{Error, Result};
use judge_core::files::{Blob, Decoded, visible};
use judge_core::model::naming::{self, is_source};
use judge_core::model::{Attempt, Fault, MIB};
use judge_engine::evaluate::{Contestant, Jury};
use judge_engine::run::Session;
use judge_packages::{Catalog, Problem, Rules, Solution, TimeLimit};
use judge_report::Paint;
use judge_sandbox::Worker;
use judge_toolchain::build::{Program, Source};

use crate::flags::args::{Problems, Solutions};
use crate::select;
use crate::signals::interrupted;

/// The problem that the first word names, and the words after it. Inside a problem's folder, a first
/// word that names no problem is one of those words.
pub fn any_problem_and_rest(
    catalog: &Catalog<'_>,
    dir: Option<PathBuf>,
    words: Vec<String>,
) -> Result<(Arc<Problem>, Vec<String>)> {
    let is_target = |word: &String| {
        catalog.names.contains(word) || (is_source(word) && catalog.file(word).is_some())
    };
    let is_implied = dir.is_some()
        || (catalog.current().is_some() && words.first().is_none_or(|first| !is_target(first)));
    let (names, rest) = words.split_at(if is_implied { 0 } else { words.len().min(1) });
    let problem = select::one_problem(
        catalog,
        &Problems { names: names.into(), dir },
        &Solutions::default(),
    )?;
    Ok((problem, rest.into()))
}

/// The same, for a command that writes into the problem.
pub fn problem_and_rest(
    catalog: &Catalog<'_>,
    words: Vec<String>,
) -> Result<(Arc<Problem>, Vec<String>)> {
    let (problem, rest) = any_problem_and_rest(catalog, None, words)?;
    if problem.origin.is_read_only {
        let message = format!(
            "{} is another tool's package, and judge writes nothing into those",
            problem.name
        );
        return Err(
            Error::usage(message).remedy("keep your own cases in a problem made by `judge new`")
        );
    }
    Ok((problem, rest))
}

pub fn source_of(solution: &Solution) -> Result<&Source> {
    solution
        .source
        .as_ref()
        .map_err(|why| Error::usage(format!("cannot run {}", solution.name)).caused_by(why.clone()))
}

/// Builds the user's solution, whose failure to build is a failed verdict.
pub fn built(
    session: &Session<'_>,
    solution: &Solution,
    worker: &mut Worker,
) -> Attempt<Arc<Program>> {
    session.builder.build(source_of(solution)?, worker, session.cancel).or_else(|failure| {
        Err(Fault::SolutionDoesNotBuild(solution.name.clone(), failure.into_compile_error()?)
            .into())
    })
}

pub fn contestant<'a>(
    session: &Session<'_>,
    rules: &'a Rules,
    jury: &'a Jury,
    solution: &Solution,
    worker: &mut Worker,
) -> Attempt<Contestant<'a>> {
    let source = source_of(solution)?;
    let program = built(session, solution, worker)?;
    let time = rules
        .limits
        .time
        .given()
        .unwrap_or(TimeLimit::USUAL)
        .mul_f64(rules.limits.time_factor(source));
    Ok(Contestant::new(rules, jury, program, rules.limits.for_solution(time, Some(source))))
}

pub fn quoted(label: &str, text: &Blob) -> Result<String> {
    Ok(format!(
        "{}\n  │ {}",
        Paint::BOLD.on(label),
        Paint::PLAIN.lines(visible::head(text, 20)?, "  │ ")
    ))
}

/// How the names start of the cases that each command saves.
pub const STRESS_PREFIX: &str = "stress-";
pub const SCALE_PREFIX: &str = "scale-";
pub const HARDEN_PREFIX: &str = "harden/";

pub fn is_found(case: &str) -> bool {
    [STRESS_PREFIX, SCALE_PREFIX, HARDEN_PREFIX]
        .iter()
        .any(|prefix| case.trim_start_matches("private/found/").starts_with(prefix))
}

/// The inputs to infer a format from, smallest first.
#[derive(Default)]
pub struct Examples {
    pub texts: Vec<String>,
    /// So is all that is made from them.
    pub is_private: bool,
}

/// What judge itself found is left out if there is anything else, since it would change what a seed
/// finds. So are private inputs.
pub fn examples(problem: &Problem) -> Result<Examples> {
    const MOST_BYTES: u64 = 16 * MIB;
    let mut cases: Vec<_> =
        problem.cases.iter().filter(|case| case.is_present() && !case.is_generated()).collect();
    let is_private = !cases.is_empty() && cases.iter().all(|case| naming::is_private(&case.name));
    cases.retain(|case| is_private || !naming::is_private(&case.name));
    if !cases.iter().all(|case| is_found(&case.name)) {
        cases.retain(|case| !is_found(&case.name));
    }
    let mut sized: Vec<_> = cases
        .into_iter()
        .map(|case| (case.input.metadata().map_or(0, |meta| meta.len()), &case.input))
        .collect();
    sized.sort();
    let mut texts = Vec::new();
    let mut total = 0;
    for (size, input) in sized {
        total += size;
        if total <= MOST_BYTES {
            texts.push(Decoded::open(input, problem.rules.is_raw)?.blob.to_text()?);
        }
    }
    texts.retain(|text| !text.trim().is_empty());
    Ok(Examples { texts, is_private })
}

pub fn agrees(question: &str) -> bool {
    ask(&format!("{question} [y/N]"))
        .is_some_and(|reply| reply.trim().to_lowercase().starts_with('y'))
}

/// The line that the user types. Signals are being caught, so the wait has to look out for them.
pub fn ask(question: &str) -> Option<String> {
    eprint!("{question} ");
    let (sender, replies) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(std::io::stdin().lines().next()));
    while !interrupted() {
        if let Ok(reply) = replies.recv_timeout(std::time::Duration::from_millis(50)) {
            return reply?.ok();
        }
    }
    None
}
