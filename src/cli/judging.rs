//! `run` and `check`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::args::{Check, Global, Judging, Reports, Run};
use super::context::{Context, interrupted};
use super::{select, watch};
use crate::cancel::Cancel;
use crate::error::{Error, Result, exit, shown};
use crate::model::{MIB, Mode, Report, Severity};
use crate::problem::{Catalog, Problem};
use crate::report::{Console, Destination, Terminal, publish_to_github, to_json};
use crate::run::{self, Options, Rerun, Session, Sink};

pub fn run(global: &Global, args: &Run) -> Result<u8> {
    let options = Options {
        mode: Mode::Run,
        fail_fast: args.fail_fast,
        repeat: args.repeat.map_or(1, |n| n.get().into()),
        ..Options::default()
    };
    let job = Job::new(global, &args.judging, args.all, options)?;
    if args.watch { watch::watch(job) } else { Ok(job.once()) }
}

pub fn check(global: &Global, args: &Check) -> Result<u8> {
    let options = Options {
        mode: Mode::Check,
        remembers: true,
        fresh: args.fresh,
        shard: args.shard,
        ..Options::default()
    };
    Ok(Job::new(global, &args.judging, true, options)?.once())
}

/// Where a report goes besides the terminal.
pub struct Outlets<'a> {
    global: &'a Global,
    files: Vec<Destination>,
}

impl<'a> Outlets<'a> {
    pub fn open(global: &'a Global, reports: &Reports) -> Result<Self> {
        Ok(Self {
            global,
            files: reports
                .reports
                .iter()
                .map(|path| Destination::open(path))
                .collect::<Result<_>>()?,
        })
    }

    pub fn sink(&self, mode: Mode) -> Box<dyn Sink> {
        if self.global.json {
            Box::new(())
        } else {
            Box::new(Terminal::new(mode, self.global.verbosity()))
        }
    }

    /// Returns the exit code. File names in `report` are relative to `root`.
    pub fn publish(&self, mut report: Report, root: &std::path::Path) -> u8 {
        report.withhold_private_inputs();
        let failures: Vec<_> =
            self.files.iter().filter_map(|file| file.write(&report).err()).collect();
        for error in failures {
            Console::warn(Severity::Error, &error);
            report.fail(&error);
        }
        publish_to_github(&report, root, self.global.json);
        if let Some(Ok(json)) = self.global.json.then(|| to_json(&report)) {
            Console::emit(json.as_bytes());
        }
        report.exit_code
    }
}

pub struct Job<'a> {
    pub global: &'a Global,
    pub args: &'a Judging,
    pub options: Options,
    pub outlets: Outlets<'a>,
    all: bool,
}

/// One judging of everything that was asked for.
#[derive(Default)]
pub struct Round {
    pub report: Report,
    pub root: PathBuf,
    /// The folders of the problems, and the files that the programs were made from.
    pub folders: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
}

impl<'a> Job<'a> {
    fn new(global: &'a Global, args: &'a Judging, all: bool, mut options: Options) -> Result<Self> {
        let outlets = Outlets::open(global, &args.output)?;
        options.explains_passes =
            global.verbose || outlets.files.iter().any(Destination::is_detailed);
        options.rerun = rerun(global, args);
        Ok(Self { global, args, options, outlets, all })
    }

    fn once(&self) -> u8 {
        let round = self.round(&interrupted);
        if round.report.exit_code == exit::INTERRUPTED && Console::write_failure().is_none() {
            Console::warn(Severity::Note, "interrupted");
        }
        self.outlets.publish(round.report, &round.root)
    }

    /// An error ends up in the report, so that every outlet hears of it.
    pub fn round(&self, cancel: Cancel<'_>) -> Round {
        let mut round = Round {
            report: Report::new(self.options.mode, Default::default()),
            ..Round::default()
        };
        if let Err(error) = self.judge(&mut round, cancel) {
            round.report.fail(&error);
        }
        if let Some(error) = round.report.error.as_ref().filter(|_| !cancel()) {
            Console::warn(Severity::Error, error);
        }
        round
    }

    fn judge(&self, round: &mut Round, cancel: Cancel<'_>) -> Result<()> {
        let context = Context::open(self.global)?;
        let (workspace, args) = (&context.workspace, self.args);
        round.root.clone_from(&workspace.root);
        let pool = context.pool()?;
        round.report.sandbox = pool.isolation.protection();
        let flags = args.overrides.settings();
        let catalog = Catalog::open(workspace, &context.store, &flags)?;
        let mut problems = select::problems(&catalog, workspace, &args.problems, &args.solutions)?;
        round.folders = problems.iter().map(|problem| problem.dir.clone()).collect();
        let session = Session::new(
            workspace,
            &context.store,
            pool,
            &problems,
            args.solutions.debug,
            self.options.fresh,
            cancel,
        )?;
        let is_one = problems.len() == 1 || !args.problems.names.is_empty();
        for problem in &mut problems {
            let chosen =
                select::solutions(&catalog, workspace, problem, &args.solutions, self.all)?;
            if is_one && self.options.mode == Mode::Run && problem.unsupported.is_none() {
                require_cases(problem)?;
                if chosen.is_empty() {
                    return Err(select::no_solution(&catalog, workspace, problem));
                }
            }
            problem.solutions = chosen;
        }
        select::cases(&mut problems, &args.cases)?;
        round.report = run::judge(
            &session,
            &mut problems,
            &self.options,
            self.outlets.sink(self.options.mode).as_mut(),
        );
        round.sources = session
            .cache
            .dependencies()
            .iter()
            .filter(|seen| seen.path().starts_with(&workspace.root) && seen.path().is_file())
            .map(|seen| crate::files::resolve(seen.path()))
            .collect();
        Ok(())
    }
}

fn require_cases(problem: &Problem) -> Result<()> {
    if !problem.cases.is_empty() {
        return Ok(());
    }
    let remedy = match problem.orphans.first() {
        Some(orphan) => format!("{} is an answer without an input", shown(orphan)),
        None => "a case is two files, such as 1.in and 1.out; `judge add` makes one".into(),
    };
    Err(Error::usage(format!("there are no cases in {}", shown(&problem.dir))).remedy(remedy))
}

/// The flags that a rerun needs to get the same verdict.
fn rerun(global: &Global, args: &Judging) -> Rerun {
    fn name(value: impl ValueEnum) -> String {
        value.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }
    let set = &args.overrides;
    let size = |bytes: crate::model::Bytes| {
        if bytes.0.is_multiple_of(MIB) {
            (bytes.0 / MIB).to_string()
        } else {
            format!("{}B", bytes.0)
        }
    };
    let valued = [
        ("-t", set.time_limit.map(|time| time.0.as_secs_f64().to_string())),
        ("--memory-limit", set.memory_limit.map(size)),
        ("--output-limit", set.output_limit.map(size)),
        ("--compare", set.compare.map(name)),
        ("-e", set.tolerance.map(|tolerance| format!("{:e}", tolerance.0))),
        ("--io", set.io.as_ref().and_then(|io| io.input.clone())),
        ("--sandbox", global.sandbox.map(name)),
    ];
    let valued =
        valued.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten();
    let switches = [("--ignore-case", set.ignore_case), ("--debug", args.solutions.debug)]
        .into_iter()
        .filter(|(_, on)| *on);
    Rerun {
        before: global
            .directory
            .iter()
            .flat_map(|dir| ["-C".into(), dir.to_string_lossy().into()])
            .collect(),
        flags: valued.chain(switches.map(|(flag, _)| flag.into())).collect(),
        by_folder: args.problems.dir.is_some(),
    }
}
