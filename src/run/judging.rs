//! The stages of `run` and `check`, in order.

use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use super::entry::Entry;
use super::{Event, Rerun, Session, Share, Sink, audit, merge, prepare, schedule};
use crate::error::{Result, exit};
use crate::evaluate::Jury;
use crate::model::{Finding, Mode, Report, Severity, Verdict, words};
use crate::problem::Problem;

/// The time that accepted submissions get while the limit is being derived from them.
const UNDERIVED_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub mode: Mode,
    pub fail_fast: bool,
    pub repeat: usize,
    /// Results are kept for reuse.
    pub remembers: bool,
    /// No kept result is reused.
    pub fresh: bool,
    pub shard: Option<Share>,
    pub explains_passes: bool,
    /// Cases to judge and show before the others.
    pub first: Vec<String>,
    pub rerun: Rerun,
}

/// Judges each problem's `solutions` on its `cases`.
pub fn judge(
    session: &Session<'_>,
    problems: &mut [Problem],
    options: &Options,
    sink: &mut dyn Sink,
) -> Report {
    let mut report = Report::new(options.mode, session.pool.isolation.protection());
    let outcome = stages(session, problems, options, &mut report, sink);
    let earlier = report.findings.clone();
    merge::finish(&mut report, problems.iter().all(|problem| !problem.is_filtered));
    match outcome {
        Ok(()) => report
            .findings
            .iter()
            .filter(|finding| !earlier.contains(finding))
            .for_each(|finding| sink.event(Event::Finding(finding))),
        Err(error) => report.fail(&error),
    }
    if report.exit_code == exit::USAGE {
        report.error.get_or_insert_with(|| "nothing could be judged".into());
    }
    sink.event(Event::Finished(&report));
    report
}

fn stages(
    session: &Session<'_>,
    problems: &mut [Problem],
    options: &Options,
    report: &mut Report,
    sink: &mut dyn Sink,
) -> Result<()> {
    let share = options.shard.unwrap_or(Share::ALL);
    let juries = prepare(
        session,
        problems,
        (options.mode == Mode::Check).then_some(share),
        options.fresh,
        sink,
    )?;
    for (problem, jury) in problems.iter_mut().zip(&juries) {
        if options.remembers {
            session.pool.map(&problem.cases.chunks(256).collect::<Vec<_>>(), |cases, _| {
                cases.iter().for_each(|case| _ = case.digests())
            });
        }
        derive_time_limit(session, problem, jury, options, sink);
        session.heed_cancel()?;
        for finding in audit::audit(problem, session.workspace, options.mode) {
            sink.event(Event::Finding(&finding));
            report.findings.push(finding);
        }
    }
    report.shard = options.shard.map(|share| share.describe(problems));

    let pairs = problems.iter().zip(&juries).flat_map(|(problem, jury)| {
        problem.solutions.iter().map(move |solution| (problem, jury, solution))
    });
    let mut entries = Vec::new();
    for (index, ((problem, jury, solution), cases)) in pairs.zip(share.assign(problems)).enumerate()
    {
        let Some(mut cases) = cases else { continue };
        cases.sort_by_key(|index| !options.first.contains(&problem.cases[*index].name));
        entries.push(Entry {
            index,
            problem,
            jury,
            solution,
            cases,
            last_slot: AtomicUsize::new(usize::MAX),
            options,
        });
    }
    report.results = schedule::run(session, &entries, sink);
    session.heed_cancel()
}

/// The runs behind it are remembered like those of `check`, so it is derived once.
fn derive_time_limit(
    session: &Session<'_>,
    problem: &mut Problem,
    jury: &Result<Jury>,
    options: &Options,
    sink: &mut dyn Sink,
) {
    let Some(derivation) =
        problem.derivation.filter(|_| problem.unsupported.is_none() && !problem.cases.is_empty())
    else {
        return;
    };
    sink.event(Event::Working(&format!("deriving the time limit of {}", problem.name)));
    let usual = std::mem::replace(&mut problem.time_limit, UNDERIVED_LIMIT);
    let options = Options { remembers: true, fresh: options.fresh, ..Options::default() };
    let entry = |solution| {
        let cases = (0..problem.cases.len()).collect();
        Entry {
            index: 0,
            problem,
            jury,
            solution,
            cases,
            last_slot: AtomicUsize::new(usize::MAX),
            options: &options,
        }
    };
    let results =
        schedule::run(session, &problem.timekeepers.iter().map(entry).collect::<Vec<_>>(), &mut ());
    let finished = results
        .iter()
        .flat_map(|result| &result.cases)
        .filter(|case| case.ran() && case.verdict != Verdict::Tle);
    let (severity, message) = match finished.map(|case| case.cpu_ms).reduce(f64::max) {
        Some(slowest) => {
            let steps =
                (slowest / 1000.0 * derivation.multiplier / derivation.resolution).ceil().max(1.0);
            problem.time_limit = Duration::from_secs_f64(steps * derivation.resolution);
            let limit = words::time(problem.time_limit.as_secs_f64() * 1000.0);
            (
                Severity::Note,
                format!(
                    "the package gives no time limit; {limit} is derived from its submissions' times"
                ),
            )
        }
        None => {
            problem.time_limit = usual;
            (Severity::Warning, "the package gives no time limit, and no accepted submission ran; 2 s is used unless you pass -t".into())
        }
    };
    problem.findings.push(Finding::new(&problem.name, severity, message));
}
