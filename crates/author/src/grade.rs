//! `grade`.

use std::path::Path;

use judge_core::error::{Error, OnFile, Result, exit, shown};
use judge_core::files::{FileSet, Overwrite, extension_of, name_of};
use judge_core::model::{Attempt, FindingKind, Mode, Severity, Verdict, words};
use judge_engine::run::{self, Event, Options, Session, SessionOptions, Sink};
use judge_packages::{HandedIn, Loaded, Person, Selection};
use judge_report::{Console, Destination, Recorder, Report, Rerun, SCHEMA, Scoreboard, to_json};
use serde_json::json;

use crate::context::Context;
use crate::flags::args::Solutions;
use crate::flags::jury::Grade;
use crate::select;
use crate::signals::interrupted;

pub fn grade(context: &Context<'_>, args: &Grade) -> Attempt<u8> {
    let Context { global, workspace, .. } = context;
    args.reports.iter().try_for_each(|path| {
        Destination::check(path, &["csv", "html", "json"], Overwrite::output(global.force))
    })?;
    let catalog = context.catalog()?;
    let loaded = select::problems(&catalog, &args.problems, &Solutions::default())?;
    if let Some(failure) = loaded.failures.first() {
        return Err(failure.error.clone().about(&failure.name).into());
    }
    let people = people(context, &args.people, &loaded)?;
    let handed_in = |person: &Person| {
        loaded.problems.iter().map(|problem| person.handed_in(problem, workspace)).collect()
    };
    let rows: Vec<(_, Vec<_>)> =
        people.iter().map(|person| (person.name.clone(), handed_in(person))).collect();
    let mut selections = Vec::new();
    for (column, problem) in loaded.problems.iter().enumerate() {
        let solutions = rows.iter().filter_map(|(_, row)| match &row[column] {
            HandedIn::Solution(solution) => Some(*solution.clone()),
            _ => None,
        });
        selections.push(select::selection(
            &catalog,
            problem,
            &args.overrides,
            solutions.collect(),
        )?);
    }
    selections.retain(|selection| !selection.solutions.is_empty());
    let folders = people.into_iter().map(|person| person.folder);
    let hidden = folders.chain([args.people.clone(), workspace.solutions()]).collect();
    let report = judge(
        context,
        &loaded,
        &selections,
        SessionOptions { hidden, ..SessionOptions::default() },
    )?;

    let scoreboard = Scoreboard::new(
        loaded.problems.iter().map(|problem| problem.name.clone()).collect(),
        &rows,
        &report,
    );
    global.say(scoreboard.draw(global.verbose));
    if global.quiet && !global.json {
        scoreboard.explanations(false).into_iter().for_each(|line| Console::default().say(line));
    }
    let mut fields = json!(scoreboard);
    fields["results"] = json!(report.results);
    fields["findings"] = json!(report.findings);
    fields["schema"] = SCHEMA.into();
    fields["ok"] = (exit_code(&report) == exit::OK).into();
    for path in &args.reports {
        let content = match extension_of(path).to_lowercase().as_str() {
            "csv" => scoreboard.csv()?,
            "html" => scoreboard.page().into(),
            _ => to_json(&fields)?.into(),
        };
        FileSet::of(path, content).write(Overwrite::output(global.force))?;
    }
    global.conclude(exit_code(&report), fields)
}

/// Warns of the files that will not be judged.
fn people(context: &Context<'_>, dir: &Path, loaded: &Loaded) -> Result<Vec<Person>> {
    let real = dir.canonicalize().reading(dir)?;
    if let Some(problem) =
        loaded.problems.iter().find(|problem| problem.origin.dir.starts_with(&real))
    {
        let message = format!(
            "{} holds the problem {}, whose answers a solution could then read",
            shown(dir),
            problem.name
        );
        return Err(
            Error::usage(message).remedy("keep the people's folders in a folder of their own")
        );
    }
    let (people, loose) = Person::all_in(&real)?;
    if !loose.is_empty() {
        let names: Vec<_> = loose.iter().map(|file| name_of(file)).collect();
        Console::warn(
            Severity::Warning,
            format!("these are in no person's folder: {}", words::some_of(&names)),
        );
    }
    for person in &people {
        let strays = person.strays(loaded.problems.iter().map(AsRef::as_ref), &context.workspace);
        if !strays.is_empty() && !context.global.quiet {
            Console::warn(
                Severity::Note,
                format!(
                    "{}: these are a solution to no problem: {}",
                    person.name,
                    words::some_of(&strays)
                ),
            );
        }
    }
    Ok(people)
}

fn judge(
    context: &Context<'_>,
    loaded: &Loaded,
    selections: &[Selection],
    options: SessionOptions,
) -> Attempt<Report> {
    let pool = context.pool()?;
    if !pool.isolation.restricts_files() {
        Console::warn(
            Severity::Warning,
            "without the sandbox, a solution can read the answers and other people's files",
        );
    }
    let session = Session::new(
        &context.workspace,
        &context.store,
        pool,
        &loaded.problems,
        options,
        &interrupted,
    )?;
    let console = if context.global.json || context.global.quiet {
        Console::default()
    } else {
        Console::with_progress()
    };
    let mut progress =
        Progress { recorder: Recorder::new(Mode::Run, None, Rerun::default()), console };
    run::judge(
        &session,
        selections,
        &Options { caches_results: true, is_cold: context.global.cold, ..Options::default() },
        &mut progress,
    )?;
    progress.console.end_progress();
    let mut report = progress.recorder.finish(Ok(()));
    report.withhold_private_inputs();
    for finding in report.findings.iter().filter(|finding| finding.severity <= Severity::Warning) {
        Console::warn(finding.severity, format!("{}: {}", finding.problem, finding.message));
    }
    Ok(report)
}

/// A wrong solution is no failure of the command, but one that could not be judged is.
fn exit_code(report: &Report) -> u8 {
    let has = |verdict| report.results.iter().any(|result| result.verdict == verdict);
    if report.exit_code == exit::JUDGE_ERROR {
        exit::JUDGE_ERROR
    } else if has(Verdict::Skipped) || has(Verdict::Unchecked) {
        exit::FAILED
    } else {
        exit::OK
    }
}

struct Progress {
    recorder: Recorder,
    console: Console,
}

impl Sink for Progress {
    fn event(&mut self, event: Event) {
        match &event {
            Event::Planned { cases } => self.console.set_total(*cases),
            Event::Progress(_) => self.console.advance(),
            // The jury's own solutions play no part here.
            Event::Finding(finding)
                if matches!(
                    finding.kind,
                    FindingKind::NotJudged { .. } | FindingKind::SubmissionSkipped(_)
                ) =>
            {
                return;
            }
            _ => {}
        }
        self.recorder.event(event);
    }
}
