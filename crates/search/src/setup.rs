//! What every strategy works with.

use std::time::Instant;

use judge_core::error::{Error, ErrorKind, shown};
use judge_core::files::{Blob, Decoded};
use judge_core::model::naming::is_private;
use judge_core::model::words::{WITHHELD, shell_word};
use judge_core::model::{Abort, Attempt, Fault, FindingKind};
use judge_engine::evaluate::{BuiltGenerator, Contestant, Jury, PrivateInputs, Trial, Validators};
use judge_engine::run::{Prepared, Session, Shard, validate};
use judge_packages::{Case, CaseExtras, InputRules, Problem, Rules};
use judge_sandbox::{HostKind, Worker};
use judge_toolchain::build::{Source, host_code, host_source};
use parking_lot::Mutex;

use super::examples::Examples;
use super::inputs::Inputs;
use super::names::is_find;
use super::request::Request;
use super::summary::{Kept, Summary};

pub struct Search<'a> {
    pub session: &'a Session<'a>,
    pub request: &'a Request,
    pub problem: &'a Problem,
    pub started: Instant,
    pub solution: Contestant<'a>,
    pub validators: Validators,
    pub(super) inputs: Inputs,
    /// What vouches for an input as it is made.
    pub rules: InputRules,
    pub examples: Examples,
    /// What every input is judged with.
    pub extras: CaseExtras,
    /// The unconfirmed cases that the rules allow, with their inputs. They are tried first.
    pub leads: Vec<(&'a Case, Blob)>,
    pub(super) kept: Mutex<Vec<Kept>>,
}

pub struct Searched<T> {
    pub summary: Summary,
    pub result: T,
}

impl Search<'_> {
    pub fn run<T>(
        session: &Session<'_>,
        request: &Request,
        strategy: impl FnOnce(&Search<'_>) -> Attempt<T>,
    ) -> Attempt<Searched<T>> {
        let problem = &request.selection.problem;
        let searched = || {
            let rules = &request.selection.rules;
            let tools = rules.validators.iter().chain(rules.checkers()).map(|tool| &tool.call);
            let calls = request.generator.iter().chain(&request.references).chain(tools);
            let sources =
                [request.solution().runnable()?].into_iter().chain(calls.map(|call| &call.source));
            build_with_hosts(session, request, &Vec::from_iter(sources));
            let jury = session.jury(rules)?;
            let search = Search::new(session, request, &jury)?;
            let result = strategy(&search)?;
            Ok(Searched { summary: search.summary(), result })
        };
        // A failure of the jury may quote any input of the problem.
        let has_private = problem
            .cases
            .iter()
            .chain(&problem.unconfirmed)
            .any(|case| case.is_present() && is_private(&case.name));
        searched().map_err(|abort: Abort| match &abort {
            Abort::Fault(fault) if has_private && fault.kind() == ErrorKind::Judge => {
                abort.map_fault(Fault::Private)
            }
            _ => abort,
        })
    }
}

impl<'a> Search<'a> {
    fn new(session: &'a Session<'a>, request: &'a Request, jury: &'a Jury) -> Attempt<Self> {
        let (problem, rules) = (&*request.selection.problem, &request.selection.rules);
        let mut examples = Examples::of(problem)?;
        if examples.is_private && (request.generator.is_some() || rules.format.is_some()) {
            examples = Examples::default();
        }
        let inputs = match (&request.generator, &rules.format) {
            (Some(call), _) => {
                let worker = &mut session.pool.first();
                let mut built =
                    BuiltGenerator::build(&call.source, rules, &session.builder, worker)?;
                built.private_inputs = PrivateInputs::of(problem);
                Inputs::Generator(built, call.clone().into())
            }
            (None, Some(format))
                if !format.unread.is_empty()
                    && !rules.validators.is_empty()
                    && !examples.texts.is_empty() =>
            {
                Inputs::Mixed(format.clone(), Inputs::like(&examples.texts).into())
            }
            (None, Some(format)) => Inputs::Written(format.clone()),
            (None, None) if examples.texts.is_empty() => return Err(no_inputs(problem).into()),
            (None, None) => Inputs::like(&examples.texts),
        };
        let model = request.case.as_ref().or(request.selection.cases().last());
        let args = request.case.iter().flat_map(|case| case.extras().args.clone()).collect();
        let mut search = Self {
            session,
            request,
            problem,
            started: Instant::now(),
            validators: session.validators(rules)?,
            solution: session.contestant(request.solution(), rules, jury)?,
            inputs,
            rules: if request.generator.is_some() {
                InputRules::Validator
            } else {
                request.selection.input_rules()
            },
            examples,
            extras: CaseExtras { args, ..CaseExtras::like(model) },
            leads: Vec::new(),
            kept: Mutex::default(),
        };
        // Even a guess has to allow the cases, or its inputs are those of another problem.
        let judges = search.validators.clone().or_format(rules.format.clone());
        // What a statement leaves open was taken from its samples, which the other cases may go beyond.
        let is_provisional = request.has_own_bounds
            || rules.unread.as_ref().is_some_and(|unread| !unread.is_empty());
        if !is_provisional || !rules.validators.is_empty() {
            search.hold_to_cases(&judges)?;
        }
        for case in &problem.unconfirmed {
            let input = Decoded::open(&case.input, rules.is_raw)?.blob;
            if judges.first_rejection(&input, case.extras(), &mut session.pool.first())?.is_none() {
                search.leads.push((case, input));
            }
        }
        Ok(search)
    }

    /// Fails if `validators` reject one of the problem's own cases.
    fn hold_to_cases(&self, validators: &Validators) -> Attempt<()> {
        if validators.is_empty() {
            return Ok(());
        }
        let given = self.request.selection.with_every_case().only(|case| !case.is_generated());
        let mut prepared = Prepared::new(&given, Ok(Jury::default()));
        validate(self.session, &mut prepared, validators, Some(Shard::WHOLE))?;
        match prepared.findings.into_iter().next().map(|finding| finding.kind) {
            Some(FindingKind::InvalidInput { case, rejection }) => {
                let why = if is_private(&case) { WITHHELD.into() } else { rejection.to_string() };
                let target = self.problem.target(self.session.workspace);
                let remove = format!("`judge remove {target} {}`", shell_word(&case));
                let remedy = if is_find(&case) {
                    format!("an earlier search saved that case; delete it with {remove}")
                } else {
                    "correct the rules, or the case".into()
                };
                Err(Error::usage(format!("the input's rules do not allow the case {case}: {why}"))
                    .remedy(remedy)
                    .into())
            }
            Some(FindingKind::CannotValidate { fault, .. }) => Err(fault.into()),
            _ => Ok(()),
        }
    }

    /// Whether an input may break a rule that nobody wrote down, so that a program is not to blame for failing on it.
    pub fn is_guessing(&self) -> bool {
        !self.rules.confirm()
    }

    /// Whether its inputs are made from a private one.
    pub fn has_private_inputs(&self) -> bool {
        self.examples.is_private
            || matches!(&self.inputs, Inputs::Generator(built, _) if built.has_read_a_private_input())
    }

    pub fn is_valid(&self, input: &Blob, worker: &mut Worker) -> Attempt<bool> {
        Ok(self.validators.first_rejection(input, &self.extras, worker)?.is_none())
    }

    pub fn trial(&self, input: &Blob, answer: Option<&Blob>) -> Trial<'_> {
        Trial { answer: answer.cloned().map(Into::into), ..Trial::of(&self.extras, input.clone()) }
    }

    pub fn remedy_for_guess(&self) -> String {
        let target = self.problem.target(self.session.workspace);
        match (&self.problem.rules.format, &self.solution.rules.unread) {
            (Some(format), _) => {
                let then = "delete its `guessed` and `unread` lines";
                format!("put the statement's rules into {}, and {then}", format.name)
            }
            (None, None) => "paste the statement, with `--statement -`".into(),
            (None, Some(_)) if self.problem.origin.is_read_only => {
                "write the statement's rules as a format, and name it with --format".into()
            }
            (None, Some(_)) => format!(
                "run `judge format {target} --write`, put in what is unread, and delete those lines"
            ),
        }
    }

    fn summary(&self) -> Summary {
        let kept = self.kept.lock().clone();
        let best = kept.iter().find(|kept| kept.is_confirmed).or(kept.first());
        Summary {
            problem: self.request.selection.problem.clone(),
            target: self.problem.target(self.session.workspace),
            solution: self.request.solution().name.clone(),
            seed: self.request.seed,
            sandbox: self.session.pool.isolation.protection(),
            rules: best.map_or(self.rules, |kept| kept.rules),
            remedy_for_guess: self.remedy_for_guess(),
            unread: self.solution.rules.unread().into(),
            needs_checker: self.solution.rules.has_many_answers,
            kept,
        }
    }
}

/// Builds `sources`, and the hosts for the shortcuts that they or the references could take.
fn build_with_hosts(session: &Session<'_>, request: &Request, sources: &[&Source]) {
    let stress = &request.selection.problem.stress;
    let references =
        stress.reference.iter().chain(&stress.answer_from).chain(&stress.found_reference);
    let others = request.other_accepted().filter_map(|other| other.source.as_ref().ok());
    let all = sources.iter().copied().chain(references.map(|call| &call.source)).chain(others);
    let kinds = Vec::from_iter(all.filter_map(|source| source.code()?.language.host_kind()));
    let can_warm = session.pool.isolation.can_warm() && !session.pool.is_cold();
    let wanted = [HostKind::Jvm, HostKind::Native]
        .into_iter()
        .filter(|kind| can_warm && kinds.contains(kind));
    let hosts = Vec::from_iter(wanted.filter_map(|kind| {
        Some((kind, host_source(kind, &session.workspace.languages, &session.cache.store)?))
    }));
    session.build_ahead(&Vec::from_iter(
        sources.iter().copied().chain(hosts.iter().map(|(_, source)| source)),
    ));
    for (kind, source) in &hosts {
        // Without one, the search is only slower.
        let built = session.builder.build(source, &mut session.pool.first());
        if let Some(code) = built.ok().and_then(|program| host_code(*kind, &program)) {
            session.pool.shortcuts.offer(*kind, code);
        }
    }
}

fn no_inputs(problem: &Problem) -> Error {
    let format = shown(&problem.origin.dir.join(Rules::FORMAT_FILE));
    let remedy = format!(
        "add a case, paste the statement with `--statement -`, describe the input in {format}, or pass --generator 'gen.py {{seed}} {{size}}'"
    );
    Error::usage(format!("{} has nothing to make inputs from", problem.name)).remedy(remedy)
}
