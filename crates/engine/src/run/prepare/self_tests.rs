//! Tries the validators and the checker on what they must reject.

use std::path::PathBuf;

use judge_core::cancel::{Cancelled, stop_if};
use judge_core::error::Error;
use judge_core::files::{Blob, Decoded, Digest, Part, hash_blob};
use judge_core::model::{Attempt, Claim, Finding, FindingKind, Verdict};
use judge_packages::SelfTest;
use judge_sandbox::Worker;
use judge_toolchain::cache::Table;

use super::prepared::Prepared;
use crate::evaluate::{BuiltGenerator, Jury, Trial, Validators};
use crate::run::session::Session;

/// An empty output is tried on this many cases, the smallest of the first few.
const PROBED: usize = 3;
const PROBED_AMONG: usize = 16;

struct Tester<'a> {
    session: &'a Session<'a>,
    prepared: &'a Prepared<'a>,
    jury: &'a Jury,
    validators: &'a Validators,
    /// Whether each was accepted.
    known: Table<bool>,
}

pub fn findings(
    session: &Session<'_>,
    prepared: &Prepared<'_>,
    validators: &Validators,
) -> Result<Vec<Finding>, Cancelled> {
    let tests = &prepared.selection.problem.self_tests;
    let probed = probed_cases(prepared);
    let Some(jury) = prepared.jury.as_ref().ok().filter(|_| tests.len() + probed.len() > 0) else {
        return Ok(Vec::new());
    };
    let choices = (
        "self-tests",
        prepared.name(),
        jury.identity(),
        validators.identity(),
        prepared.selection.rules.credit,
    );
    let known = Table::open(&session.cache, Part::Validations, &choices);
    let tester = Tester { session, prepared, jury, validators, known };

    let mut findings = Vec::new();
    for (test, holds) in
        tests.iter().zip(session.pool.map(tests, |test, worker| tester.holds(test, worker)))
    {
        let why = match holds {
            Ok(true) => continue,
            Ok(false) => None,
            Err(abort) => Some(abort.into_fault()?),
        };
        let kind =
            FindingKind::SelfTestFailed { name: test.case.name.clone(), claim: test.claim, why };
        let file = session.workspace.name(test.output.as_ref().unwrap_or(&test.case.input));
        findings.push(Finding {
            file: Some(file).filter(|file| !file.is_empty()),
            ..Finding::new(prepared.name(), kind)
        });
    }
    // A checker that dies of an empty output accepts nothing by mistake; `harden` reports that.
    let accepted = session
        .pool
        .map(&probed, |index, worker| tester.accepts_empty_output(*index, worker).unwrap_or(false));
    stop_if(session.pool.cancel)?;
    if let Some((index, _)) = probed.iter().zip(accepted).find(|(_, is_accepted)| *is_accepted) {
        let kind = FindingKind::AcceptsEmptyOutput(prepared.cases[*index].name().into());
        let checker = &prepared.selection.rules.checkers()[0].call.source.path;
        findings.push(Finding::new(prepared.name(), kind).on(session.workspace.name(checker)));
    }
    tester.known.save(&session.cache);
    Ok(findings)
}

fn probed_cases(prepared: &Prepared<'_>) -> Vec<usize> {
    let rules = &prepared.selection.rules;
    let accepts_for_no_points = rules.credit.accepts_partial && prepared.scoring.is_some();
    if rules.checkers().is_empty()
        || rules.interactor().is_some()
        || rules.passes > 1
        || accepts_for_no_points
    {
        return Vec::new();
    }
    let answered = prepared
        .cases
        .iter()
        .enumerate()
        .filter(|(_, case)| case.is_ready() && case.answer().is_some());
    let mut cases: Vec<_> = answered.take(PROBED_AMONG).collect();
    cases.sort_by_cached_key(|(_, case)| case.input().metadata().map_or(0, |meta| meta.len()));
    cases.into_iter().map(|(index, _)| index).take(PROBED).collect()
}

impl Tester<'_> {
    fn holds(&self, test: &SelfTest, worker: &mut Worker) -> Attempt<bool> {
        let builder = &self.session.builder;
        let rules = &self.prepared.selection.rules;
        let case = &test.case;
        let open = |file: &Option<PathBuf>| {
            file.as_ref().map(|path| Decoded::open(path, rules.is_raw)).transpose()
        };
        let trial = match &case.extras().generator {
            _ if case.is_absent() => return Ok(true),
            Some(generator) => {
                let built = BuiltGenerator::build(&generator.call.source, rules, builder, worker)?;
                let answer = open(&case.answer)?;
                Trial { answer, ..Trial::of(case.extras(), built.generate(generator, worker)?) }
            }
            None => Trial::of_case(case, rules)?,
        };
        if test.output.is_some() && rules.interactor().is_some() {
            return Err(Error::usage("an interactive problem has no output to check")
                .remedy("remove the file")
                .into());
        }
        let output = open(&test.output)?.map(|output| output.blob);
        let is_accepted = self.accepts(&case.name, &trial, output, worker)?;
        Ok(is_accepted == (test.claim == Claim::ValidOutput))
    }

    fn accepts_empty_output(&self, index: usize, worker: &mut Worker) -> Attempt<bool> {
        let trial = self.prepared.open(index)?;
        let answer = trial.answer_or_empty().head(256)?;
        let name = format!("nothing on {}", self.prepared.cases[index].name());
        Ok(!answer.trim_ascii().is_empty()
            && self.accepts(&name, &trial, Some(Blob::default()), worker)?)
    }

    /// What the checker makes of `output`; with none, what the validators make of the input.
    fn accepts(
        &self,
        name: &str,
        trial: &Trial<'_>,
        output: Option<Blob>,
        worker: &mut Worker,
    ) -> Attempt<bool> {
        let (rules, extras) = (&self.prepared.selection.rules, trial.extras);
        let blobs = [
            Some(&trial.input.blob),
            trial.answer.as_ref().map(|answer| &answer.blob),
            output.as_ref(),
        ];
        let hashes = blobs
            .into_iter()
            .map(|blob| blob.map(hash_blob).transpose())
            .collect::<Result<Vec<_>, _>>()?;
        let arguments =
            (&extras.args, &extras.checker_args, &extras.validator_args, &extras.validations);
        let files = extras.files.as_ref().map(|folder| self.session.cache.digest_tree(folder));
        let key = Digest::hash(&(hashes, arguments, files, rules.comparison(extras), trial.worth));
        if let Some(is_accepted) = self.known.get(name, key) {
            return Ok(*is_accepted);
        }
        let is_accepted = self.known.observe(worker, |worker| {
            Attempt::Ok(match &output {
                Some(output) => self.jury.verdict_on(rules, trial, output, worker)? == Verdict::Ac,
                None => {
                    self.validators.first_rejection(&trial.input.blob, extras, worker)?.is_none()
                }
            })
        })?;
        self.known.set(name, key, Some(is_accepted));
        Ok(is_accepted)
    }
}
