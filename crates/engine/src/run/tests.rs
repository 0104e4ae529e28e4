//! The dispatcher in every order of events, and whole runs with the fake runner.

use std::sync::Arc;

use judge_core::files::Store;
use judge_core::model::{Abort, Aggregate, CaseOutcome, Group, Mode, Usage, Verdict};
use judge_packages::{Case, Catalog, Problem, Selection, Solution};
use judge_sandbox::{Desk, Finished, Isolation, Job};
use judge_toolchain::build::{Kind, Source};
use judge_toolchain::cache::Reuse;
use judge_toolchain::config::{Settings, Workspace};
use proptest::prelude::*;

use super::prepare::prepared::Prepared;
use super::schedule::dispatcher::{Dispatcher, Message, WorkItem};
use super::schedule::entry::Entry;
use super::schedule::progress::Readiness;
use super::{Event, Options, Pool, Session, SessionOptions, judge};
use crate::evaluate::Jury;
use crate::fake_runner::{FakeRunner, exited};

const NAMES: [&str; 6] = ["a/1", "a/2", "b/1", "b/2", "c/1", "c/2"];

/// The events that must not depend on the order of the work, as text.
fn outline(events: &[Event]) -> String {
    let describe = |event: &Event| match event {
        Event::Case { outcome, .. } => Some(outcome.verdict.to_string()),
        Event::End(end) => Some(match &end.score {
            Some(score) => format!("= {} {};", end.verdict, score.points),
            None => format!("= {};", end.verdict),
        }),
        _ => None,
    };
    events.iter().filter_map(describe).collect::<Vec<_>>().join(" ")
}

/// Two solutions of a problem in which, if `has_groups`, `b` requires `a` and `c` requires `b`.
fn selection(has_groups: bool) -> Selection {
    let group = |name: &str, requires: &[&str]| {
        let cases =
            NAMES.iter().filter(|case| case.starts_with(name)).map(ToString::to_string).collect();
        let requires = requires.iter().map(ToString::to_string).collect();
        Group { requires, ..Group::worth(name, 10.0, Aggregate::Sum, cases) }
    };
    let problem = Problem {
        cases: NAMES.map(|name| Case::new(name.into(), name.into(), None)).into(),
        groups: has_groups
            .then(|| Group::total(vec![group("a", &[]), group("b", &["a"]), group("c", &["b"])])),
        ..Problem::default()
    };
    let workspace =
        Workspace::find("/nonexistent".as_ref(), judge_toolchain::config::Personal::Ignored)
            .unwrap();
    let solution =
        Solution::of(&workspace, Source::new("/nonexistent/s".as_ref(), Kind::Executable));
    Selection::new(Arc::new(problem), &Settings::default(), vec![solution.clone(), solution])
}

/// Drives a dispatcher to its end. `picks` chooses which of the tasks in hand finishes next.
fn dispatch(
    selection: &Selection,
    options: &Options,
    passes: &[bool],
    workers: usize,
    picks: &[usize],
) -> String {
    let prepared = Prepared::new(selection, Ok(Jury::default()));
    let entry = |(index, solution)| Entry {
        index,
        prepared: &prepared,
        solution,
        cases: (0..NAMES.len()).collect(),
        solutions_of_problem: 2,
        options,
    };
    let entries: Vec<_> = selection.solutions.iter().enumerate().map(entry).collect();
    let mut dispatcher = Dispatcher::new(&entries, workers);
    let mut in_hand = Vec::new();
    for pick in picks.iter().cycle() {
        while in_hand.len() < workers {
            let Some(task) = dispatcher.next_task() else { break };
            in_hand.push(task);
        }
        if in_hand.is_empty() {
            break;
        }
        dispatcher.handle(match in_hand.remove(pick % in_hand.len()) {
            WorkItem::Build { entry } => Message::Built { entry, result: Ok(Readiness::default()) },
            WorkItem::Save { .. } => Message::Saved,
            WorkItem::Judge { entry, slot, .. } => {
                let verdict =
                    if passes[entry * NAMES.len() + slot] { Verdict::Ac } else { Verdict::Wa };
                let outcome = CaseOutcome {
                    verdict,
                    usage: Some(Usage::default()),
                    ..CaseOutcome::default()
                };
                let is_given_up = slot > dispatcher.last_needed(entry) && pick % 2 == 0;
                Message::Judged { entry, slot, outcome: (!is_given_up).then_some(outcome) }
            }
        });
    }
    outline(&dispatcher.take_events())
}

const SECOND_FAILS_AT_B: [bool; 12] =
    [true, true, true, true, true, true, true, true, false, true, true, true];

#[test]
fn a_failed_group_skips_those_that_require_it() {
    assert_eq!(
        dispatch(&selection(true), &Options::default(), &SECOND_FAILS_AT_B, 1, &[0]),
        "AC AC AC AC AC AC = AC 30; AC AC WA AC SKIPPED SKIPPED = WA 15;"
    );
}

#[test]
fn fail_fast_stops_at_the_first_failure() {
    let options = Options { fail_fast: true, ..Options::default() };
    assert_eq!(
        dispatch(&selection(false), &options, &SECOND_FAILS_AT_B, 1, &[0]),
        "AC AC AC AC AC AC = AC; AC AC WA SKIPPED SKIPPED SKIPPED = WA;"
    );
}

proptest! {
    #![proptest_config(judge_core::testing::seeded(300))]

    #[test]
    fn the_order_in_which_tasks_finish_changes_nothing(
        has_groups: bool,
        fail_fast: bool,
        passes in prop::collection::vec(prop::bool::weighted(0.8), 12),
        workers in 2..6usize,
        picks in prop::collection::vec(0..12usize, 1..20),
    ) {
        let selection = selection(has_groups);
        let options = Options { fail_fast, ..Options::default() };
        let alone = dispatch(&selection, &options, &passes, 1, &[0]);
        prop_assert_eq!(alone.matches(';').count(), 2);
        prop_assert_eq!(dispatch(&selection, &options, &passes, workers, &picks), alone);
    }
}

/// Checks a problem with `settings` whose cases have these `inputs`. The solution and the checker
/// `c` are whatever `behaviour` says.
fn check(
    settings: &str,
    inputs: &[&str],
    behaviour: impl Fn(&Job, &str) -> Finished + Send + Sync + 'static,
) -> Result<Vec<Event>, Abort> {
    let root = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = root.path().join(name);
        judge_core::files::write_atomically(&path, text.as_bytes()).unwrap();
        std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
    };
    for (name, input) in NAMES.iter().zip(inputs) {
        write(&format!("problems/p/{name}.in"), input);
        write(&format!("problems/p/{name}.out"), input);
    }
    write("problems/p/problem.toml", settings);
    write("problems/p/c", "");
    write("solutions/p", "");
    let workspace =
        Workspace::find(root.path(), judge_toolchain::config::Personal::Ignored).unwrap();
    let store = Store::open(Some(root.path())).unwrap();
    let problems = Catalog::open(&workspace, &store, Reuse::default()).unwrap().load("p").problems;
    let runner = FakeRunner::new(behaviour);
    let isolation = Isolation::off();
    let pool = Pool::of(isolation, 3, &|| false, |scratch, number| {
        Desk::with_runner(Box::new(runner.clone()), isolation, scratch.path(), number)
    });
    let session =
        Session::new(&workspace, &store, pool.unwrap(), &problems, SessionOptions::default())
            .unwrap();
    let selection =
        Selection::new(problems[0].clone(), &Settings::default(), problems[0].solutions.clone());
    let mut events = Vec::new();
    judge(
        &session,
        &[selection],
        &Options { mode: Mode::Check, ..Options::default() },
        &mut events,
    )?;
    Ok(events)
}

/// The solution echoes its input, and the checker awards what it printed.
fn awarding(job: &Job, input: &str) -> Finished {
    match job.argv.get(2) {
        Some(output) => exited(7, &format!("points {}", std::fs::read_to_string(output).unwrap())),
        None => exited(0, input),
    }
}

/// The outline for a group of two cases that are worth 10 points each.
fn scored(points_are: &str, numbers: [&str; 2]) -> String {
    let group = "[[group]]\nname = 'a'\ncases = ['a']\npoints = 20\nscoring = 'each'";
    outline(&check(&format!("checker = 'c'\n{points_are}\n{group}"), &numbers, awarding).unwrap())
}

#[test]
fn points_are_says_what_a_number_means() {
    assert_eq!(scored("points_are = 'share'", ["1", "0.5"]), "AC WA = WA 15;");
    assert_eq!(scored("points_are = 'percent'", ["100", "1"]), "AC WA = WA 10.1;");
    assert_eq!(scored("points_are = 'points'", ["1", "12"]), "WA AC = WA 11;");
    assert_eq!(scored("points_are = 'share'", ["1", "2"]), "AC JE = JE;");
}

#[test]
fn without_it_one_large_number_makes_all_of_them_points() {
    assert_eq!(scored("", ["1", "0.5"]), "AC WA = WA 15;");
    assert_eq!(scored("", ["1", "1.5"]), "WA WA = WA 2.5;");
    assert_eq!(scored("", ["1", "10"]), "WA AC = WA 11;");
}

#[test]
fn a_workers_panic_ends_the_run() {
    // The process ends, so this test starts itself again to watch that.
    if std::env::var_os("JUDGE_TEST_PANICS").is_some() {
        judge_core::error::end_on_panic();
        let _ = check("", &["1", "2", "3", "4"], |_, input| {
            assert_ne!(input, "2", "this panic is the test's own");
            exited(0, input)
        });
        return;
    }
    let temporary = tempfile::tempdir().unwrap();
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    again.args(["a_workers_panic", "--nocapture"]).env("TMPDIR", temporary.path());
    let ended = again.env("JUDGE_TEST_PANICS", "1").output().unwrap();
    let said = String::from_utf8_lossy(&ended.stderr);
    assert_eq!(ended.status.code(), Some(3), "{said}");
    assert!(said.contains("the test's own") && said.contains("a bug in judge ended the run"));
}
