//! `run --watch`.

use std::io::IsTerminal;
use std::time::Duration;

use judge_core::error::exit;
use judge_core::files::{Access, Sighting, resolve};
use judge_core::model::Attempt;
use judge_report::{Console, Paint, Report, screen};
use judge_toolchain::config::Workspace;

use crate::changes::Changes;
use crate::context::current_folder;
use crate::judgement::Request;
use crate::keys::Keys;
use crate::signals::{SecondSignal, catch_signals, forget_signal, interrupted};

/// An editor's save is several events; judging starts when they have stopped for this long.
const QUIET: Duration = Duration::from_millis(40);
/// The most failures that are judged first the next time.
const REMEMBERED: usize = 100;

pub fn watch(mut request: Request<'_>) -> Attempt<u8> {
    catch_signals(SecondSignal::EndsAtOnce);
    request.options.observes = true;
    request.session_options.collects_dependencies = true;
    let here = current_folder()?;
    let root = here.ancestors().find(|dir| dir.join(Workspace::FILE).exists()).unwrap_or(&here);
    let args = request.args;
    let mut folders = vec![root.join("problems"), root.join("solutions")];
    folders.extend(args.problems.dir.as_deref().map(resolve));
    let mut named = vec![root.join(Workspace::FILE)];
    named.extend(args.solutions.solutions.iter().map(|path| resolve(path)));
    named.extend(
        args.problems.names.iter().map(|name| resolve(name.as_ref())).filter(|path| path.is_file()),
    );
    named.extend(Workspace::personal_file());
    let mut changes = Changes::new(args.output.reports.iter().map(|path| resolve(path)).collect())?;
    let mut dependencies: Vec<Sighting> = Vec::new();

    while !interrupted() {
        // Until this judging shows what it depends on, the last one's paths are the best guess.
        let mut known: Vec<_> =
            named.iter().chain(&folders).map(|path| Sighting::new(path, Access::Read)).collect();
        known.extend(dependencies.iter().map(|seen| Sighting::new(seen.path(), seen.access)));
        changes.follow_trees(&folders);
        changes.follow_paths(known.clone());
        if std::io::stdout().is_terminal() && request.outlets.is_for_person() {
            Console::emit(screen::CLEAR);
        }
        let judgement = request.judge(&|| interrupted() || changes.has_any());
        changes.follow_trees(&judgement.problem_paths);
        known.truncate(named.len() + folders.len());
        known.extend(judgement.problem_paths.iter().map(|path| Sighting::new(path, Access::Read)));
        dependencies = [judgement.dependencies, judgement.searched].concat();
        changes.follow_paths([known, dependencies.clone()].concat());
        let keys = Keys::listen().filter(|_| request.outlets.is_for_person());
        if judgement.report.exit_code != exit::INTERRUPTED {
            if let Some(failures) = failed_cases(&judgement.report) {
                request.options.first = failures;
            }
            if request.outlets.is_for_person() {
                screen::fit_to_screen(&judgement.report, request.global.verbosity());
            }
            let last_line = screen::last_line(&judgement.report, keys.is_some());
            judgement.report.publish(&request.outlets, &judgement.root);
            if request.outlets.is_for_person() {
                request.global.say(last_line);
            }
        }
        match wait(keys, b"rasuq", &|| changes.has_any()) {
            Some(b'q') => return Ok(exit::OK),
            Some(b'a') => run_command("add", &request)?,
            Some(b's') => run_command("stress", &request)?,
            Some(b'u') => run_command("submit", &request)?,
            _ => {}
        }
        changes.follow_paths(Vec::new());
        while changes.take() && !interrupted() {
            std::thread::sleep(QUIET);
        }
    }
    Ok(exit::INTERRUPTED)
}

/// Waits for a signal, for one of the `wanted` keys, or until it `is_over`.
fn wait(keys: Option<Keys>, wanted: &[u8], is_over: &dyn Fn() -> bool) -> Option<u8> {
    while !is_over() && !interrupted() {
        match &keys {
            Some(keys) => match keys.next(QUIET / 2) {
                Some(key) if wanted.contains(&key) => return Some(key),
                _ => {}
            },
            None => std::thread::sleep(QUIET / 2),
        }
    }
    None
}

/// Runs another of judge's commands on what is watched, and leaves its output up until a key is pressed.
fn run_command(name: &str, request: &Request<'_>) -> Attempt<()> {
    let args = request.args;
    let mut command = std::process::Command::new(std::env::current_exe()?);
    command.arg(name).args(&args.problems.names);
    command.args(args.problems.dir.iter().flat_map(|dir| ["-d".as_ref(), dir.as_os_str()]));
    if name == "add" {
        command.args(request.global.day.map(|day| format!("--day={day}")));
    } else {
        command.args(
            args.solutions.solutions.iter().flat_map(|path| ["-s".as_ref(), path.as_os_str()]),
        );
        command
            .args(args.solutions.command.iter().flat_map(|text| ["-c", text]))
            .args(request.rerun().flags);
    }
    Console::emit(screen::CLEAR);
    if command.status()?.code().is_none_or(|code| code == i32::from(exit::INTERRUPTED)) {
        forget_signal();
    } else if let Some(keys) = Keys::listen() {
        request.global.say(Paint::DIM.on("press Enter to go on watching"));
        wait(Some(keys), b"\n\r rq", &|| false);
    }
    Ok(())
}

/// `None` if no case was judged.
fn failed_cases(report: &Report) -> Option<Vec<String>> {
    let mut cases = report.results.iter().flat_map(|result| &result.cases).peekable();
    cases.peek()?;
    let failed = cases.filter(|case| case.verdict.is_failure());
    Some(failed.map(|case| case.name.clone()).take(REMEMBERED).collect())
}
