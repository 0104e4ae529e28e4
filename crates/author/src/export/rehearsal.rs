//! Runs the problem where it is, to learn its verdicts, the files that its programs open, and its samples' dialogues.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use judge_core::error::Error;
use judge_core::files::{Access, Blob, Scratch, Sighting, resolve};
use judge_core::model::naming::is_sample;
use judge_core::model::{Abort, Attempt, Mode, Side, Transcript, Verdict};
use judge_engine::evaluate::{Contestant, Damage, Delivery};
use judge_engine::run::{self, Event, Options, Prepared, Session, Sink};
use judge_packages::Selection;
use judge_report::{Recorder, Report, Rerun, SolutionResult};

#[derive(Default)]
pub struct Rehearsal {
    pub results: Vec<SolutionResult>,
    /// The user's files that the validators opened, and those that the checker and the interactor did.
    pub read_by_validators: BTreeSet<PathBuf>,
    pub read_by_jury: BTreeSet<PathBuf>,
    /// The same for each solution, by its name.
    pub read_by_solution: HashMap<String, BTreeSet<PathBuf>>,
    /// By the case's name, in the form of an `.interaction` file.
    pub dialogues: HashMap<String, String>,
    /// A right output for each case that has no answer, since a package shows one and tries it on the checker.
    pub outputs: HashMap<String, Blob>,
}

/// What `check` says. In a scored problem, each solution then runs on every case, so that it has its whole score.
pub fn judge_fully(session: &Session<'_>, selection: &Selection) -> Attempt<Report> {
    let judge = |mode| {
        let mut recorder = Recorder::new(mode, None, Rerun::default());
        selection
            .problem
            .findings
            .iter()
            .for_each(|finding| recorder.event(Event::Finding(finding.clone())));
        let options = Options { mode, caches_results: true, ..Options::default() };
        run::judge(session, std::slice::from_ref(selection), &options, &mut recorder)?;
        Attempt::Ok(recorder.finish(Ok(())))
    };
    let mut report = judge(Mode::Check)?;
    let is_cut_short = |result: &SolutionResult| {
        result.score.is_none() || result.cases.iter().any(|case| !case.ran)
    };
    if selection.problem.groups.is_some() && report.results.iter().any(is_cut_short) {
        for (checked, whole) in report.results.iter_mut().zip(judge(Mode::Run)?.results) {
            (checked.score, checked.cases) = (whole.score, whole.cases);
        }
    }
    Ok(report)
}

impl Rehearsal {
    pub fn of(session: &Session<'_>, prepared: &Prepared<'_>) -> Attempt<Self> {
        let selection = prepared.selection;
        let mut rehearsal =
            Self { results: judge_fully(session, selection)?.results, ..Self::default() };
        rehearsal.results.iter().try_for_each(|result| require_as_declared(selection, result))?;
        if !selection.rules.validators.is_empty() {
            let validators = session.validators(&selection.rules)?;
            let reads = session.pool.map(&ready_cases(prepared), |index, worker| {
                let trial = prepared.open_ready(*index)?;
                let (rejection, observed) = worker.observe(|worker| {
                    let extras = prepared.cases[*index].case.extras();
                    validators.first_rejection(&trial.input.blob, extras, worker)
                });
                rejection
                    .map(|_| users_files(session, prepared, &Vec::from_iter(observed.sightings)))
            });
            for files in reads {
                rehearsal.read_by_validators.extend(files?);
            }
        }
        rehearsal.watch_solutions(session, prepared)?;
        rehearsal.watch_rejections(session, prepared)?;
        Ok(rehearsal)
    }

    pub fn result(&self, solution: &str) -> Option<&SolutionResult> {
        self.results.iter().find(|result| result.solution == solution)
    }

    /// A checker may open a file only when it rejects an output, and no solution need be wrong.
    fn watch_rejections(&mut self, session: &Session<'_>, prepared: &Prepared<'_>) -> Attempt<()> {
        let (rules, jury) =
            (&prepared.selection.rules, prepared.jury.as_ref().map_err(Clone::clone)?);
        let is_asked_alone = !rules.checkers().is_empty() && rules.interactor().is_none();
        let Some(first) = ready_cases(prepared).first().copied().filter(|_| is_asked_alone) else {
            return Ok(());
        };
        let trial = prepared.open_ready(first)?;
        let right = trial.answer.as_ref().map(|answer| answer.blob.clone()).unwrap_or_default();
        let spoilt = Damage::ALL.into_iter().filter_map(|damage| damage.done_to(&right).ok()?);
        for output in spoilt.chain(["-1\n".into()]) {
            let (verdict, observed) = session
                .pool
                .first()
                .observe(|worker| jury.verdict_on(rules, &trial, &output, worker));
            // What it makes of such an output is a matter for `harden`.
            verdict.err().map(Abort::into_fault).transpose()?;
            let sightings = Vec::from_iter(observed.sightings);
            self.read_by_jury.extend(users_files(session, prepared, &sightings));
        }
        Ok(())
    }

    /// Each solution runs on the first case, with no checker. One right solution runs on all, with the jury.
    fn watch_solutions(&mut self, session: &Session<'_>, prepared: &Prepared<'_>) -> Attempt<()> {
        let (rules, jury) =
            (&prepared.selection.rules, prepared.jury.as_ref().map_err(Clone::clone)?);
        let (cases, mut has_watched_jury) =
            (ready_cases(prepared), rules.needs_answers() && rules.interactor().is_none());
        for solution in &prepared.selection.solutions {
            let verdict =
                self.result(&solution.name).map_or(Verdict::Skipped, |result| result.verdict);
            let is_model = verdict == Verdict::Ac && !has_watched_jury;
            let is_script = solution
                .source
                .as_ref()
                .ok()
                .and_then(|source| source.code())
                .is_some_and(|code| code.language.is_interpreted());
            if matches!(verdict, Verdict::Skipped | Verdict::Ce)
                || !(is_model || (is_script && !solution.is_submission))
            {
                continue;
            }
            let contestant =
                Contestant { relays_all: true, ..session.contestant(solution, rules, jury)? };
            let runs = session.pool.map(
                if is_model { &cases } else { &cases[..cases.len().min(1)] },
                |index, worker| {
                    let trial = prepared.open_ready(*index)?;
                    let (execution, observed) =
                        worker.observe(|worker| contestant.execute(&trial, worker));
                    let name = prepared.cases[*index].name();
                    let last = execution?.last;
                    let lacks_answer = is_model
                        && trial.answer.is_none()
                        && rules.interactor().is_none()
                        && rules.passes == 1;
                    let output = lacks_answer
                        .then(|| last.output.to_vec())
                        .transpose()?
                        .map(|bytes| (name.to_owned(), Blob::from(bytes)));
                    let dialogue = match last.delivery {
                        Delivery::Dialogue { transcript, .. }
                            if is_model && is_sample(name) && rules.passes == 1 =>
                        {
                            as_interaction(&transcript)
                        }
                        _ => None,
                    };
                    Attempt::Ok((
                        users_files(session, prepared, &Vec::from_iter(observed.sightings)),
                        dialogue.map(|text| (name.to_owned(), text)),
                        output,
                    ))
                },
            );
            // The sandbox keeps a solution out of the jury's folders, so each file there was opened by the jury.
            let tools = rules.interactor().into_iter().chain(rules.checkers());
            let jurys: Vec<_> = tools.filter_map(|tool| tool.call.source.path.parent()).collect();
            let own = solution.path.parent().unwrap_or(&solution.path);
            for run in runs {
                let (files, dialogue, output) = run?;
                self.outputs.extend(output);
                for file in files.into_iter().filter(|file| *file != solution.path) {
                    let depth =
                        |folder: &Path| file.starts_with(folder).then(|| folder.iter().count());
                    let (jury_depth, own_depth) =
                        (jurys.iter().filter_map(|folder| depth(folder)).max(), depth(own));
                    if !jurys.is_empty() && jury_depth >= own_depth {
                        self.read_by_jury.insert(file.clone());
                    }
                    if own_depth >= jury_depth {
                        self.read_by_solution
                            .entry(solution.name.clone())
                            .or_default()
                            .insert(file);
                    }
                }
                self.dialogues.extend(dialogue);
            }
            has_watched_jury |= is_model;
        }
        Ok(())
    }
}

fn ready_cases(prepared: &Prepared<'_>) -> Vec<usize> {
    (0..prepared.cases.len()).filter(|index| prepared.cases[*index].is_ready()).collect()
}

/// The files that were opened in the workspace or in the problem's folder, apart from the cases and judge's own.
fn users_files(
    session: &Session<'_>,
    prepared: &Prepared<'_>,
    sightings: &[Sighting],
) -> Vec<PathBuf> {
    let (problem, root) = (&prepared.selection.problem, &session.workspace.root);
    let is_judges = |file: &Path| {
        file.starts_with(session.cache.store.root())
            || Scratch::base().is_ok_and(|base| file.starts_with(base))
    };
    // A home folder has toolchains and virtual environments in hidden folders.
    let is_hidden = |inside: &Path| {
        inside.iter().any(|name| {
            name.as_encoded_bytes().starts_with(b".")
                || name == "site-packages"
                || name == "__pycache__"
        })
    };
    let is_users = |file: &PathBuf| match file.strip_prefix(&problem.origin.dir) {
        Ok(inside) => !is_hidden(inside),
        Err(_) => {
            root.parent().is_some()
                && !is_judges(file)
                && file.strip_prefix(root).is_ok_and(|inside| !is_hidden(inside))
        }
    };
    let opened =
        sightings.iter().filter(|seen| seen.access == Access::Read && seen.stamp.is_some());
    let mut files: Vec<_> = opened
        .map(|seen| resolve(seen.path()))
        .filter(|file| is_users(file) && file.is_file())
        .collect();
    files.retain(|file| !problem.cases.iter().flat_map(|case| case.files()).any(|own| own == file));
    files
}

/// `None` if the transcript is not whole.
fn as_interaction(transcript: &Transcript) -> Option<String> {
    let lines = transcript.lines.iter().map(|line| {
        let mark = if line.speaker == Side::Interactor { '<' } else { '>' };
        line.bytes
            .ends_with(b"\n")
            .then(|| format!("{mark}{}", String::from_utf8_lossy(&line.bytes)))
    });
    lines.collect::<Option<String>>().filter(|text| transcript.dropped == 0 && !text.is_empty())
}

fn require_as_declared(selection: &Selection, result: &SolutionResult) -> Attempt<()> {
    let (problem, solution) = (&selection.problem, &result.solution);
    let remedy = format!("see `judge check {}`", problem.handle());
    let error = if result.verdict == Verdict::Je {
        Error::judge(format!("{}: {solution} gets a judge error", problem.name)).remedy(remedy)
    } else if result.score.is_some() && problem.groups.is_none() {
        let message = format!(
            "{} cannot be exported, since a package has scores only in groups, and {solution} gets a score",
            problem.name
        );
        Error::usage(message).remedy("put the cases in a [[group]]")
    } else if !result.ok && result.verdict != Verdict::Skipped {
        let why = result.message.as_deref().unwrap_or_default();
        Error::failed(format!("{}: {solution} is not as declared: {why}", problem.name))
            .remedy(remedy)
    } else {
        return Ok(());
    };
    Err(error.into())
}
