//! What `run` and `check` were asked to judge, and one judging of it.

use std::io::IsTerminal;
use std::path::PathBuf;

use judge_core::cancel::Cancel;
use judge_core::error::{Error, Result, shown};
use judge_core::files::{Access, Sighting, stem_of};
use judge_core::model::{Attempt, Bytes, FindingKind, MIB, Mode, Severity, Verdict, naming};
use judge_engine::run::{self, Event, Options, Session, SessionOptions, Sink};
use judge_packages::{Catalog, Loaded, Problem, Selection};
use judge_report::{
    Console, Outlets, Recorder, Report, Rerun, SolutionResult, Stdout, Terminal, wording,
};
use judge_toolchain::config::Personal;

use crate::context::Context;
use crate::flags::args::{Global, Judging};
use crate::flags::choices::{SANDBOX_MODES, SPACINGS};
use crate::select::{self, Variants};

pub struct Request<'a> {
    pub global: &'a Global,
    pub args: &'a Judging,
    pub variants: Variants,
    pub options: Options,
    pub session_options: SessionOptions,
    pub outlets: Outlets,
}

/// One judging of everything that was asked for.
#[derive(Default)]
pub struct Judgement {
    pub report: Report,
    pub root: PathBuf,
    /// The problems' folders, and the places that their links lead to.
    pub problem_paths: Vec<PathBuf>,
    /// What the programs and their builds read, if the session collected that.
    pub dependencies: Vec<Sighting>,
    /// The folders in which a new file could be a case.
    pub searched: Vec<Sighting>,
}

impl<'a> Request<'a> {
    pub fn new(
        global: &'a Global,
        args: &'a Judging,
        variants: Variants,
        mut options: Options,
        outlets: &Outlets,
    ) -> Result<Self> {
        if args.events && global.json {
            return Err(Error::usage("--events and --json would both write to standard output")
                .remedy("for the document, pass --report FILE.json"));
        }
        let outlets = Outlets {
            stdout: if args.events { Stdout::Events } else { outlets.stdout },
            ..outlets.clone()
        };
        options.explains_accepted = global.verbose || outlets.has_page();
        let is_watched =
            options.mode == Mode::Run && outlets.is_for_person() && std::io::stdout().is_terminal();
        options.locates_crashes = is_watched || args.solutions.debug;
        let session_options =
            SessionOptions { profile: args.solutions.profile(), ..SessionOptions::default() };
        Ok(Self { global, args, variants, options, session_options, outlets })
    }

    /// A failure ends up in the report, so that every outlet hears of it.
    pub fn judge(&self, cancel: Cancel<'_>) -> Judgement {
        let mode = self.options.mode;
        let terminal =
            self.outlets.is_for_person().then(|| Terminal::new(mode, self.global.verbosity()));
        let mut recorder = Recorder::new(mode, terminal, self.rerun());
        if self.args.events {
            recorder.stream_events();
        }
        let mut judgement = Judgement::default();
        let ended = self.try_to_judge(&mut judgement, &mut recorder, cancel);
        judgement.report = recorder.finish(ended);
        if !cancel()
            && let Some(error) = &judgement.report.error
        {
            Console::warn(Severity::Error, error);
        }
        judgement
    }

    fn try_to_judge(
        &self,
        judgement: &mut Judgement,
        recorder: &mut Recorder,
        cancel: Cancel<'_>,
    ) -> Attempt<()> {
        let is_check = self.options.mode == Mode::Check;
        let personal = if is_check { Personal::Ignored } else { Personal::Applied };
        let context = Context::open(self.global, personal)?;
        let workspace = &context.workspace;
        judgement.root.clone_from(&workspace.root);
        let pool = context.pool(cancel)?;
        recorder.report.sandbox = pool.isolation.protection();
        let catalog = Catalog::open(workspace, &context.store, self.session_options.reuse)?
            .for_day(self.global.day);
        let loaded = select::problems(&catalog, &self.args.problems, &self.args.solutions)?;
        for problem in &loaded.problems {
            judgement.problem_paths.push(problem.origin.dir.clone());
            judgement.problem_paths.extend_from_slice(&problem.origin.linked);
            let puzzle_files = problem
                .rules
                .puzzle
                .iter()
                .flat_map(|puzzle| puzzle.inputs.iter().chain(&puzzle.others));
            judgement.problem_paths.extend(puzzle_files.cloned());
            judgement.searched.extend(
                problem.origin.searched.iter().map(|folder| Sighting::new(folder, Access::List)),
            );
        }
        let options = self.session_options.clone();
        let session = Session::new(workspace, &context.store, pool, &loaded.problems, options)?;
        let is_unconfirmed = |selection: &Selection| {
            selection.cases().next().is_some_and(|case| naming::is_unconfirmed(&case.name))
        };
        let (unconfirmed, selections): (Vec<_>, Vec<_>) =
            self.select(&catalog, &loaded)?.into_iter().partition(is_unconfirmed);
        let mut findings = loaded.findings();
        if is_check
            && select::is_whole_workspace(&catalog, &self.args.problems, &self.args.solutions)
        {
            findings.extend(catalog.unowned_findings());
        }
        for finding in findings {
            recorder.event(Event::Finding(finding));
        }
        let mut ended = run::judge(&session, &selections, &self.options, recorder);
        if ended.is_ok() && !unconfirmed.is_empty() {
            let mut apart = Recorder::new(Mode::Run, None, self.rerun());
            let options = Options { fail_fast: false, ..self.options.clone() };
            ended = run::judge(&session, &unconfirmed, &options, &mut apart);
            let is_judged =
                |result: &SolutionResult| !result.cases.is_empty() || selections.is_empty();
            recorder.report.unconfirmed =
                apart.report.results.into_iter().filter(is_judged).collect();
        }
        let results = &recorder.report.results;
        if let [problem] = &loaded.problems[..]
            && !is_check
            && ended.is_ok()
            && results.iter().all(|result| result.verdict != Verdict::Je)
        {
            context.remember(problem, &self.args.overrides, None);
        }
        judgement.dependencies = session.cache.dependencies();
        ended
    }

    fn select(&self, catalog: &Catalog<'_>, loaded: &Loaded) -> Result<Vec<Selection>> {
        let args = self.args;

        let is_one = loaded.problems.len() == 1 && loaded.failures.is_empty();
        let empty_is_error =
            self.options.mode == Mode::Run && (is_one || !args.problems.names.is_empty());
        let mut selections = Vec::new();
        for problem in &loaded.problems {
            let solutions = select::solutions(catalog, problem, &args.solutions, self.variants)?;
            if empty_is_error && problem.rules.unsupported().is_none() {
                require_cases(problem)?;
                if solutions.is_empty() {
                    return Err(select::no_solution(catalog, problem));
                }
            }
            selections.push(select::selection(catalog, problem, &args.overrides, solutions)?);
        }
        if self.options.mode == Mode::Run {
            selections.extend(Vec::from_iter(selections.iter().filter_map(Selection::unconfirmed)));
        }
        select::cases(selections, &args.cases)
    }

    /// The flags that a rerun needs to get the same verdict.
    pub fn rerun(&self) -> Rerun {
        let size = |Bytes(bytes)| {
            if bytes % MIB == 0 { (bytes / MIB).to_string() } else { format!("{bytes}B") }
        };
        let set = &self.args.overrides;
        let valued = [
            ("-t", set.time_limit.map(|time| time.0.as_secs_f64().to_string())),
            ("--memory-limit", set.memory_limit.map(size)),
            ("--output-limit", set.output_limit.map(size)),
            ("--compare", set.compare.map(|spacing| SPACINGS.name_of(spacing))),
            ("-e", set.tolerance.map(|tolerance| format!("{:e}", tolerance.0))),
            ("--io", set.io.as_ref().and_then(|io| io.input.clone())),
            ("--checker", set.checker.clone()),
            ("--interactor", set.interactor.clone()),
            (
                "--args",
                set.args
                    .as_ref()
                    .and_then(|args| shlex::try_join(args.0.iter().map(String::as_str)).ok()),
            ),
            ("--day", self.global.day.map(|day| day.to_string())),
            ("--lang", self.args.solutions.lang.clone()),
            ("--flags", self.args.solutions.flags.clone()),
            ("--sandbox", self.global.sandbox.map(|mode| SANDBOX_MODES.name_of(mode))),
        ];
        let mut rerun = Rerun { by_folder: self.args.problems.dir.is_some(), ..Rerun::default() };
        for dir in &self.global.directory {
            rerun.before.extend(["-C".into(), dir.to_string_lossy().into()]);
        }
        for (flag, value) in valued {
            if let Some(value) = value {
                rerun.flags.extend([flag.into(), value]);
            }
        }
        for (flag, is_set) in [
            ("--tolerate-integers", set.tolerate_integers),
            ("--ignore-case", set.ignore_case),
            ("--debug", self.args.solutions.debug),
        ] {
            if is_set {
                rerun.flags.push(flag.into());
            }
        }
        rerun
    }
}

pub fn require_cases(problem: &Problem) -> Result<()> {
    if !problem.cases.is_empty() {
        return Ok(());
    }
    let mut findings = problem.findings.iter();
    let about_cases = findings.find(|finding| {
        matches!(
            finding.kind,
            FindingKind::AnswerWithoutInput
                | FindingKind::Unpaired(_)
                | FindingKind::MissingCases(_)
                | FindingKind::NotTaken { .. }
        )
    });
    let (message, usual) = if problem.origin.is_bare {
        let file = problem.handle();
        let name = naming::first_case_of(
            &problem.named.as_ref().map_or(String::new(), |named| stem_of(&named.path)),
        );
        let remedy = format!(
            "paste one with `judge add {file}`, or save {name}.in and {name}.out beside it"
        );
        (format!("there are no cases for {file}"), remedy)
    } else {
        (
            format!("there are no cases in {}", shown(&problem.origin.dir)),
            "a case is two files, such as 1.in and 1.out; `judge add` makes one".into(),
        )
    };
    Err(Error::usage(message).remedy(about_cases.map_or(usual, wording::finding)))
}
