//! Judges many people's solutions.

use judge_core::model::{Attempt, FindingKind, Mode, Severity};
use judge_engine::run::{self, Event, Options, Session, Sink};
use judge_packages::{HandedIn, Person, Selection};
use judge_report::outcomes::Scoreboard;
use judge_report::{Console, Recorder, Rerun};

/// `selections` has the rules of each problem, and gets the people's solutions. `console` shows the progress.
pub fn grade(
    session: &Session<'_>,
    mut selections: Vec<Selection>,
    people: &[Person],
    console: Console,
) -> Attempt<Scoreboard> {
    if !session.pool.isolation.restricts_files() {
        tracing::warn!(
            "without the sandbox, a solution can read the answers and other people's files"
        );
    }
    let problems: Vec<_> = selections.iter().map(|selection| selection.problem.clone()).collect();
    let all: Vec<_> = problems.iter().map(AsRef::as_ref).collect();
    let mut rows = Vec::new();
    for person in people {
        let row: Vec<_> = selections
            .iter()
            .map(|selection| person.handed_in(&selection.problem, &all, session.workspace))
            .collect();
        for (selection, handed_in) in selections.iter_mut().zip(&row) {
            if let HandedIn::Solution(solution) = handed_in {
                selection.solutions.push(*solution.clone());
            }
        }
        rows.push((person.name.clone(), row, person.ungraded(&all, session.workspace)));
    }
    let problems = selections.iter().map(|selection| selection.problem.name.clone()).collect();
    selections.retain(|selection| !selection.solutions.is_empty());

    let mut progress =
        Progress { recorder: Recorder::new(Mode::Run, None, Rerun::default()), console };
    let options = Options { caches_results: true, ..Options::default() };
    run::judge(session, &selections, &options, &mut progress)?;
    progress.console.end_progress();
    let mut report = progress.recorder.finish(Ok(()));
    report.withhold_private_inputs();
    for finding in report.findings.iter().filter(|finding| finding.severity <= Severity::Warning) {
        Console::warn(finding.severity, format!("{}: {}", finding.problem, finding.message));
    }
    Ok(Scoreboard::new(problems, &rows, report))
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
