//! Library Checker problems, whose cases are all generated and then held against `hash.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_core::error::{Error, OnFile, Result};
use judge_core::files::{Digest, Part, Store, read_text, stem_of, write_atomically};
use judge_core::model::{Expectation, FindingKind, MIB, Seconds, Unusable, Verdict, Verdicts};
use judge_toolchain::build::Source;
use judge_toolchain::config::{Protocol, Workspace, read_toml};
use serde::Deserialize;

use super::dialect;
use crate::problem::case::{Case, Generator};
use crate::problem::invocation::{Invocation, Tool};
use crate::problem::limit_rules::TimeLimit;
use crate::problem::rules::OutputCheck;
use crate::problem::solution::Solution;
use crate::problem::specification::{PackageKind, Problem};

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: Seconds,
    checker: Option<String>,
    verifier: Option<String>,
    #[serde(default)]
    tests: Vec<Test>,
    #[serde(default)]
    solutions: Vec<Submission>,
    #[serde(default)]
    params: toml::Table,
}

#[derive(Deserialize)]
struct Test {
    name: String,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Submission {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    function: bool,
}

pub fn load(name: &str, dir: &Path, workspace: &Workspace, store: &Store) -> Result<Problem> {
    let path = dir.join("info.toml");
    let info: Info = read_toml(&path)?;
    let common =
        dir.ancestors().take(4).map(|above| above.join("common")).find(|common| common.is_dir());
    let includes: Vec<_> =
        parameters(&info.params, store)?.into_iter().chain(common.clone()).collect();
    // Solutions include files from the problem's folder too, and no answer is kept there.
    let source = |file: &str| {
        let source =
            dialect::with_cpp_standard(Source::at(&dir.join(file), &workspace.languages)?, "c++17");
        Ok::<_, Unusable>(
            source.with_code(|code| code.includes = includes.clone()).trusted_with(dir),
        )
    };
    let required = |file: &str| {
        source(file).map_err(|why| {
            Error::in_file(&dir.join(file), why)
                .remedy("info.toml calls for it; copy the whole problem")
        })
    };
    let tool = |file: &str| {
        required(file)
            .map(|source| Tool { call: Invocation::of(source), protocol: Protocol::LibraryChecker })
    };

    let mut problem = Problem::package(name, dir, PackageKind::LibraryChecker);
    problem.title = info.title;
    problem.rules.limits.time = TimeLimit::Given(info.timelimit.0);
    problem.rules.limits.memory = 1024 * MIB;
    problem.rules.is_raw = true;
    problem.rules.check =
        OutputCheck::Checkers(vec![tool(info.checker.as_deref().unwrap_or("checker.cpp"))?]);
    problem.rules.validators = vec![tool(info.verifier.as_deref().unwrap_or("verifier.cpp"))?];
    if common.is_none() {
        problem.report(FindingKind::NoCommonFolder);
    }
    let hashes = hashes(&dir.join("hash.json"), &mut problem)?;
    let correct = required("sol/correct.cpp")?;
    for test in &info.tests {
        for index in 0..test.number {
            let name = format!("{}_{index:02}", stem_of(Path::new(&test.name)));
            let generator = (!test.name.ends_with(".in"))
                .then(|| required(&format!("gen/{}", test.name)))
                .transpose()?;
            let mut case = Case::new(name.clone(), dir.join(format!("gen/{name}.in")), None);
            let extras = case.extras_mut();
            extras.generator = generator.map(|source| {
                Generator::printing(Invocation { source, args: vec![index.to_string()] })
            });
            extras.answer_from = Some(Invocation::of(correct.clone()));
            extras.input_sha256 = hashes.get(&format!("{name}.in")).cloned();
            extras.answer_sha256 = hashes.get(&format!("{name}.out")).cloned();
            problem.cases.push(case);
        }
    }

    let main_path = correct.path.clone();
    let main = Solution::submission(workspace, &main_path, Ok(correct), Expectation::accepted());
    problem.solutions.push(Solution { is_main: true, ..main });
    for submission in info.solutions.iter().filter(|submission| submission.name != "correct.cpp") {
        let file = format!("sol/{}", submission.name);
        let with_grader = |source: Source| {
            source.with_code(|code| {
                if submission.function {
                    code.others.push(dir.join("grader/grader.cpp"));
                    code.includes.push(dir.join("grader"));
                }
            })
        };
        let expectation = submission
            .expectation()
            .map_err(|why| Error::in_file(&path, why).remedy("correct `expect`"))?;
        let (path, graded) = (dir.join(&file), source(&file).map(with_grader));
        problem.solutions.push(Solution::submission(workspace, &path, graded, expectation));
    }
    Ok(problem)
}

impl Submission {
    fn expectation(&self) -> Result<Expectation, String> {
        let set = |verdict| {
            if verdict == Verdict::Re { Verdicts::CRASHES } else { Verdicts::of(&[verdict]) }
        };
        let expected =
            self.expect.as_ref().map(|name| name.parse().map(set)).transpose()?.unwrap_or_default();
        let allowed = [
            (self.allow_wa, Verdict::Wa),
            (self.allow_re, Verdict::Re),
            (self.allow_tle, Verdict::Tle),
        ];
        let allowed = allowed
            .into_iter()
            .filter(|(allowed, _)| *allowed)
            .fold(Verdicts::default(), |all, (_, verdict)| all.or(set(verdict)));
        Ok(Expectation::of(expected.without(Verdict::Ac), allowed))
    }
}

fn hashes(path: &Path, problem: &mut Problem) -> Result<BTreeMap<String, String>> {
    if !path.exists() {
        problem.report(FindingKind::NoHashes);
        return Ok(BTreeMap::new());
    }
    serde_json::from_str(&read_text(path)?)
        .map_err(|why| Error::in_file(path, why).remedy("restore the file"))
}

/// Writes `params.h` into the cache, and returns the folders from which `"params.h"` and
/// `"../params.h"` find it.
fn parameters(params: &toml::Table, store: &Store) -> Result<[PathBuf; 2]> {
    let define = |(name, value): (&String, &toml::Value)| match value {
        toml::Value::Integer(_) => format!("#define {name} (long long){value}\n"),
        _ => format!("#define {name} {value}\n"),
    };
    let text: String = params.iter().map(define).collect();
    let below = store.folder(Part::Parameters)?.join(Digest::of(&text)).join("below");
    std::fs::create_dir_all(&below).writing(&below)?;
    let header = below.with_file_name("params.h");
    if std::fs::read_to_string(&header).ok().as_ref() != Some(&text) {
        write_atomically(&header, text.as_bytes()).writing(&header)?;
    }
    Ok([header.parent().unwrap_or(&below).into(), below])
}
