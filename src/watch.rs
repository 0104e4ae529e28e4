//! `run --watch`.

use std::io::IsTerminal;
use std::time::Duration;

use judge_core::error::exit;
use judge_core::files::{Access, Sighting, resolve};
use judge_core::model::Attempt;
use judge_report::screen;
use judge_report::{Console, Report};
use judge_toolchain::config::Workspace;

use crate::changes::Changes;
use crate::context::current_folder;
use crate::judgement::Request;
use crate::signals::{SecondSignal, catch_signals, interrupted};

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
        if judgement.report.exit_code != exit::INTERRUPTED {
            if let Some(failures) = failed_cases(&judgement.report) {
                request.options.first = failures;
            }
            if request.outlets.is_for_person() {
                screen::fit_to_screen(&judgement.report, request.global.verbosity());
            }
            let last_line = screen::last_line(&judgement.report);
            judgement.report.publish(&request.outlets, &judgement.root);
            if request.outlets.is_for_person() {
                request.global.say(last_line);
            }
        }
        while !changes.has_any() && !interrupted() {
            std::thread::sleep(QUIET / 2);
        }
        changes.follow_paths(Vec::new());
        while changes.take() && !interrupted() {
            std::thread::sleep(QUIET);
        }
    }
    Ok(exit::INTERRUPTED)
}

/// `None` if no case was judged.
fn failed_cases(report: &Report) -> Option<Vec<String>> {
    let mut cases = report.results.iter().flat_map(|result| &result.cases).peekable();
    cases.peek()?;
    Some(
        cases
            .filter(|case| case.verdict.is_failure())
            .map(|case| case.name.clone())
            .take(REMEMBERED)
            .collect(),
    )
}
