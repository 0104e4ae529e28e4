//! `exec`.

use std::fs::File;
use std::io::IsTerminal;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::sync::Arc;

use judge_author::cases::CaseGuard;
use judge_core::cancel::stop_if;
use judge_core::error::{Error, OnFile, Result, shown};
use judge_core::files::{Digest, Part, remove_tree, visible};
use judge_core::model::{Attempt, Severity};
use judge_engine::evaluate::{Contestant, Jury};
use judge_engine::run::{CaseState, Session, prepare};
use judge_packages::{Problem, Selection, Solution};
use judge_report::Console;
use judge_sandbox::Job;
use judge_toolchain::build::{Kind, Profile};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::context::Context;
use crate::debugger::Debugger;
use crate::flags::args::{Exec, Overrides};
use crate::select;
use crate::signals::{SecondSignal, catch_signals, interrupted};

/// Judge ends as the program does, once it has put back the case files that the program changed.
pub fn exec(context: &Context<'_>, args: &Exec) -> Attempt<u8> {
    catch_signals(SecondSignal::Waits);
    let (mut command, stack, problem) = command(context, args)?;
    let guard = CaseGuard::of(&problem, &context.workspace.here)?;
    stop_if(&interrupted)?;
    let maximum = getrlimit(Resource::Stack).maximum;
    // With less stack, the program can still be run.
    let current = Some(stack.min(maximum.unwrap_or(stack)));
    let _ = setrlimit(Resource::Stack, Rlimit { current, maximum });
    let status = run_passing_signals_on(&mut command);
    for (file, copy) in guard.restore(&context.store)? {
        let (file, copy) = (shown(&file), shown(&copy));
        let note =
            format!("{file} belongs to a case, and was put back; the program's own is {copy}");
        Console::warn(Severity::Note, note);
    }
    let status = status.map_err(|failure| {
        Error::judge(format!("cannot run {}", command.get_program().display())).caused_by(failure)
    })?;
    if let Some(signal) = status.signal() {
        // The program has left its own core, if one is wanted.
        let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    Ok(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or_default() as u8)
}

fn run_passing_signals_on(command: &mut Command) -> std::io::Result<ExitStatus> {
    let mut signals = Signals::new([SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP])?;
    let mut child = command.spawn()?;
    // A terminal sends what is typed to the program itself.
    let has_terminal = std::io::stdin().is_terminal() || std::io::stderr().is_terminal();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        let is_due = |signal: &i32| {
            *signal != SIGCHLD && !(has_terminal && [SIGINT, SIGQUIT].contains(signal))
        };
        for signal in signals.wait().filter(is_due).filter_map(Signal::from_named_raw) {
            let _ = kill_process(Pid::from_child(&child), signal);
        }
    }
}

/// What to run, the stack that it would have if it were judged, and its problem.
fn command(context: &Context<'_>, args: &Exec) -> Attempt<(Command, u64, Arc<Problem>)> {
    let catalog = context.catalog()?;
    let (problem, mut solution) =
        select::one_solution(&catalog, args.problem.as_ref(), &args.solutions)?;
    let debugger = args.debugger.map(Debugger::choose).transpose()?;
    let breakpoint =
        if debugger.is_some() { ready_for_debugger(&mut solution, context)? } else { None };
    let overrides = Overrides { io: args.io.clone(), ..Overrides::default() };
    let selection = select::selection(&catalog, &problem, &overrides, Vec::new())?;

    let profile = if debugger.is_some() { Profile::Debug } else { args.solutions.profile() };
    let session = context.session(std::slice::from_ref(&problem), profile)?;
    let (rules, jury) = (selection.rules.clone(), Jury::default());
    let mut contestant = session.contestant(&solution, &rules, &jury)?;
    contestant.args = &args.args;
    if let Some(warnings) = contestant.program.warnings().filter(|_| context.global.verbose) {
        Console::warn(Severity::Warning, warnings);
    }
    let (job, input) = match &args.case {
        Some(name) => job_on_case(&session, &contestant, select::one_case(selection, name)?)?,
        None => {
            (contestant.program.job(&args.args, &context.workspace.here, contestant.limits), None)
        }
    };

    let mut command = match debugger {
        Some(debugger) => debugger.command(&job.argv, input.as_deref(), breakpoint.as_deref()),
        None => {
            let mut command = Command::new(&job.argv[0]);
            command.args(&job.argv[1..]);
            match &input {
                Some(input) => _ = command.stdin(File::open(input).reading(input)?),
                None if std::io::stdin().is_terminal() => {
                    context.global.note("it is running; type its input, and end that with Ctrl-D");
                }
                None => {}
            }
            command
        }
    };
    let variables = job.env.iter().filter_map(|variable| variable.to_str()?.split_once('='));
    for (name, value) in variables.filter(|(name, _)| !["HOME", "TMPDIR"].contains(name)) {
        if !command.get_envs().any(|(set, _)| set == name) {
            command.env(name, value);
        }
    }
    command.current_dir(&job.folder);
    Ok((command, job.stack, problem))
}

/// Adds the flags that keep its variables in sight, and returns where the debugger is to stop.
fn ready_for_debugger(solution: &mut Solution, context: &Context<'_>) -> Result<Option<String>> {
    let mut source = solution.runnable()?.clone();
    let language = match &source.kind {
        Kind::Code(code) if !code.language.is_native() => {
            let message = format!("gdb and lldb cannot debug {}", code.language.name);
            return Err(Error::usage(message).remedy("use that language's own debugger"));
        }
        Kind::Code(code) => {
            source.flags.extend_from_slice(&code.language.debugger_flags);
            Some(&code.language)
        }
        _ => context.workspace.languages.of(&source.path),
    };
    let breakpoint = language.and_then(|language| language.breakpoint.clone());
    solution.source = Ok(source);
    Ok(breakpoint)
}

/// The job, in a folder that holds the case's files, and the file for its standard input.
fn job_on_case(
    session: &Session<'_>,
    contestant: &Contestant<'_>,
    selection: Selection,
) -> Attempt<(Job, Option<PathBuf>)> {
    let prepared = prepare(session, std::slice::from_ref(&selection), None, &mut ())?.remove(0);
    let case = &prepared.cases[0];
    match (&case.state, &prepared.jury) {
        (CaseState::Absent, _) => {
            return Err(Error::usage(format!("the input of {} is not here", case.name()))
                .remedy("add it with `judge add`")
                .into());
        }
        (CaseState::Broken(fault), _) => return Err((**fault).clone().into()),
        (_, Err(fault)) if case.case.is_generated() => return Err(fault.clone().into()),
        _ => {}
    }
    let trial = prepared.open(0)?;
    let name = format!("exec-{}", &Digest::of(&(&selection.problem.origin.dir, case.name()))[..6]);
    let folder = session.cache.store.folder(Part::Outputs)?.join(name);
    remove_tree(&folder).and_then(|()| std::fs::create_dir(&folder)).writing(&folder)?;
    let job = contestant.job_in(&folder, &trial, &trial.input.blob, contestant.limits)?;
    if contestant.rules.interactor().is_some() {
        let secret = visible::head(&trial.input.blob, 20)?;
        Console::warn(Severity::Note, format!("you are the jury, and its secret is:\n{secret}"));
        return Ok((job, None));
    }
    if let Some(name) = contestant.rules.named_files().and_then(|io| io.output.as_ref()) {
        std::os::unix::fs::symlink("/dev/stdout", folder.join(name)).writing(&folder)?;
    }
    let input = folder.join(".stdin");
    trial.input.blob.save(&input).writing(&input)?;
    Ok((job, Some(input)))
}
