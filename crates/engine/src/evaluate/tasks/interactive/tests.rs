//! Every order of events in an interaction, with the fake runner.

use std::sync::Arc;
use std::time::Duration;

use judge_core::model::Verdict::{self, Ac, Je, Re, Tle, Wa};
use judge_core::model::{Limits, MIB, ToolRole};
use judge_packages::{CaseExtras, Invocation, OutputCheck, Rules, Task, Tool};
use judge_sandbox::Activity::{Polling, Running, Sleeping};
use judge_sandbox::{Desk, Isolation, Worker};
use judge_toolchain::build::{Kind, Program, Source};
use judge_toolchain::config::Protocol;

use crate::evaluate::tools::tool::BuiltTool;
use crate::evaluate::{Contestant, Jury, Trial, decide};
use crate::fake_runner::Act::{self, Exit, Hear, Say, Spend};
use crate::fake_runner::FakeRunner;

/// In ticks of 5 ms: at once, just after the other side, and long after it.
const DELAYS: [u32; 5] = [0, 1, 3, 30, 400];
const LISTEN: Act = Hear { at_end: 1 };

fn verdict(solution: &[Act], interactor: &[Act]) -> Verdict {
    let scratch = tempfile::tempdir().unwrap();
    let runner = FakeRunner::conversing(solution.into(), interactor.into());
    let mut desk = Desk::with_runner(Box::new(runner), Isolation::off(), scratch.path(), 0);
    let call = Invocation::of(Source::new("interactor".as_ref(), Kind::Executable));
    let tool = Tool { call, protocol: Protocol::Testlib };
    let mut rules = Rules::default();
    rules.task = Task::Interactive(tool.clone());
    rules.check = OutputCheck::None;
    let program = Arc::new(Program::default());
    let interactor = Some(BuiltTool::new(ToolRole::Interactor, &tool, program.clone(), &rules));
    let jury = Jury { checkers: Vec::new(), interactor };
    let contestant =
        Contestant::new(&rules, &jury, program, Limits::new(Duration::from_secs(1), MIB, MIB));
    let trial = Trial::of(CaseExtras::none(), "".into());
    decide(&contestant.execute(&trial, &mut Worker::at(&mut desk, &|| false)).unwrap()).verdict
}

/// Tries the two scripts with every pause before each side's last act.
#[track_caller]
fn always(due: Verdict, solution: &[Act], interactor: &[Act]) {
    let pauses: Vec<_> = [Running, Sleeping, Polling]
        .into_iter()
        .flat_map(|way| DELAYS.map(|ticks| Spend(way, ticks)))
        .collect();
    let delayed = |script: &[Act], pause: Act| {
        let (last, first) = script.split_last().unwrap();
        [first, &[pause, *last]].concat()
    };
    for solutions_pause in DELAYS.map(|ticks| Spend(Running, ticks)) {
        for interactors_pause in &pauses {
            let solution = delayed(solution, solutions_pause);
            let interactor = delayed(interactor, *interactors_pause);
            assert_eq!(verdict(&solution, &interactor), due, "{solution:?} with {interactor:?}");
        }
    }
}

#[test]
fn an_accepted_solution_that_ends_cleanly_is_ac() {
    always(Ac, &[Hear { at_end: 9 }, Say, Exit(0)], &[Say, LISTEN, Exit(0)]);
    always(Ac, &[Say, Hear { at_end: 0 }], &[LISTEN, Exit(0)]);
    always(Ac, &[Say, Exit(0)], &[LISTEN, Hear { at_end: 0 }]);
}

#[test]
fn a_rejection_stands_whatever_the_solution_does_next() {
    for last in [Exit(0), Exit(9), Hear { at_end: 9 }, Spend(Running, u32::MAX)] {
        always(Wa, &[Say, last], &[LISTEN, Exit(1)]);
    }
}

#[test]
fn a_crash_stands_if_the_interactor_only_waits_or_accepts() {
    always(Re, &[Exit(9)], &[LISTEN]);
    always(Re, &[Say, Exit(9)], &[LISTEN, LISTEN]);
    always(Re, &[Say, Exit(9)], &[LISTEN, Exit(0)]);
}

#[test]
fn ending_cleanly_but_too_soon_is_wa() {
    always(Wa, &[Exit(0)], &[LISTEN]);
}

#[test]
fn a_deadlock_is_the_solutions_tle() {
    always(Tle, &[Hear { at_end: 9 }], &[LISTEN]);
}

#[test]
fn an_interactor_that_fails_or_sleeps_for_ever_is_je() {
    always(Je, &[Say, Exit(9)], &[LISTEN, Exit(3)]);
    always(Je, &[Hear { at_end: 9 }], &[Exit(3)]);
    assert_eq!(verdict(&[Hear { at_end: 9 }], &[Spend(Sleeping, u32::MAX)]), Je);
}

#[test]
fn the_interactors_sleep_is_not_the_solutions_idleness() {
    assert_eq!(verdict(&[Hear { at_end: 9 }, Exit(0)], &[Spend(Sleeping, 1000), Say, Exit(0)]), Ac);
}
