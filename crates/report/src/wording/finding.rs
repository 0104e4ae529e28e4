//! What is wrong with a problem, or worth knowing about it.

use judge_core::model::{Claim, Finding, FindingKind, Stray, Unsupported, words};

use super::fault::fault;

const SET_POINTS_ARE: &str =
    "set `points_are` in problem.toml to \"share\", \"points\" or \"percent\"";

pub fn finding(finding: &Finding) -> String {
    use FindingKind as Kind;
    let file = finding.file.as_deref().unwrap_or_default();
    match &finding.kind {
        Kind::Unloadable(error) => error.to_string(),
        Kind::Unsupported(why) => format!("it is skipped: {}", unsupported(why)),
        Kind::NoCases => format!("there are no cases; put NAME.in and NAME.out in {file}"),
        Kind::NoSolutions => {
            format!("there are no solutions; write solutions/{}.EXT, or name one with -s", finding.problem)
        }
        Kind::MissingCases(cases) => format!(
            "{file} calls for cases that are not here: {}; make them with the package's own tool",
            words::some_of(cases)
        ),
        Kind::OutdatedCases(cases) => format!(
            "the files of these cases are not what their generators make, and are not used: {}",
            words::some_of(cases)
        ),
        Kind::UnmadeCases { cases, why } => {
            format!("these cases cannot be made again, so their files are used: {}\n{}", words::some_of(cases), fault(why))
        }
        Kind::AnswerWithoutInput => format!("{file} is an answer without an input; add the input, or remove it"),
        Kind::MissingAnswers(cases) => {
            format!("these cases have no .ans file, which the format requires: {}", words::some_of(cases))
        }
        Kind::IdleKey(key) => format!("{file}: `{key}` names nothing in the package; correct it, or remove it"),
        Kind::Unpaired(files) => format!(
            "these files look like case data, but belong to no case: {}; name them as NAME.in and NAME.out, or move them",
            words::some_of(files)
        ),
        Kind::Remembered(program) => format!("judged with the {program}, which was named before"),
Kind::CasesFrom(places) => format!("cases from {}", words::some_of(places)),
        Kind::NotTaken { files, stem, home } => format!(
            "these are not taken for its cases: {}; name them like {}.in, or move them to {home}/", words::some_of(files), judge_core::model::naming::first_case_of(stem)
        ),
        Kind::InvalidAnswer { case, rejection } => format!("the answer of {case} is invalid: {rejection}"),
Kind::InvalidInput { case, rejection: why } => format!("the input of {case} is invalid: {}", why),
        Kind::CannotValidate { case, fault: why } => format!("cannot validate {case}: {}", fault(why)),
        Kind::SelfTestFailed { name, why: Some(why), .. } => format!("cannot try the jury on {name}: {}", fault(why)),
        Kind::SelfTestFailed { name, claim, why: None } => match claim {
            Claim::InvalidInput => format!("{name} is meant to be an invalid input, but no validator rejects it"),
            Claim::InvalidOutput => format!("{name} is meant to be a wrong output, but it is accepted"),
            Claim::ValidOutput => format!("{name} is meant to be a right output, but it is rejected"),
        },
        Kind::AcceptsEmptyOutput(case) => format!("the checker accepts an empty output on {case}, whose answer is not empty"),
        Kind::ValidatorSkipped { name, why, is_alone: false } => format!("the input validator {name} is skipped: {why}"),
        Kind::ValidatorSkipped { name, why, is_alone: true } => {
            format!("the input validator {name} is skipped, so nothing validates the inputs: {why}")
        }
        Kind::CheckerSkipped { name, why } => format!("the output validator {name} cannot be run: {why}"),
        Kind::PartNotRun(part) => format!("{part} is not supported, and is not run"),
        Kind::PartIgnored(part) => format!("{part} is not used"),
        Kind::IgnoredSettings(keys) => format!("these settings have no effect on this problem: {}", keys.join(", ")),
        Kind::SubmissionSkipped(why) => format!("{file} is not judged: {why}"),
        Kind::NotJudged { why, .. } => format!("{file} is not judged: {}", stray(why)),
        Kind::BadExpectation(mistake) => format!("{file}:{}: cannot read the expectation: {}", mistake.line, mistake.why),
        Kind::IdlePattern(pattern) => format!("{file}: the expectation names `{pattern}`, which matches no case or group"),
        Kind::Filtered => "only some cases are judged, so no failure or score that is expected is insisted on".into(),
        Kind::Ungrouped(cases) => {
            format!("these cases are in no group, and cannot affect a score: {}", words::some_of(cases))
        }
        Kind::Duplicates(pairs) => {
            let pairs: Vec<_> = pairs.iter().map(|pair| format!("{} = {}", pair.case, pair.original)).collect();
            format!("duplicate inputs: {}", words::some_of(&pairs))
        }
        Kind::AmbiguousPoints => format!(
            "the checker's `points X` is ambiguous, and was read as points if some X was above 1, else as a share; {SET_POINTS_ARE}"
        ),
        Kind::InconsistentPoints => format!(
            "the checker's `points X` was read as a share for one solution and as points for another; {SET_POINTS_ARE}"
        ),
        Kind::HugeTolerance(tolerance) => {
            format!("a tolerance of {tolerance:e} accepts almost any number; did you mean {:.0e}?", 1.0 / tolerance)
        }
        Kind::NoCommonFolder => {
            "there is no common/ folder beside it or above it; copy the one with testlib.h and random.h".into()
        }
        Kind::NoHashes => "there is no hash.json, so the generated cases cannot be verified".into(),
        Kind::DerivedTimeLimit(limit) => format!(
            "the package gives no time limit; {} is derived from its submissions' times",
            words::duration(*limit)
        ),
        Kind::AssumedTimeLimit(limit) => format!(
            "the package gives no time limit, and no accepted submission ran; {} is used unless you pass -t",
            words::duration(*limit)
        ),
    }
}

pub fn unsupported(why: &Unsupported) -> String {
    match why {
        Unsupported::ProblemType(kind) => format!("problems of type `{kind}` are not supported"),
        Unsupported::FormatVersion(version) => {
            format!("the package format `{version}` is not supported")
        }

        Unsupported::Part(part) => format!("{part} is not supported"),
        Unsupported::OtherToolsSetting(setting) => format!(
            "judge cannot follow {setting}; pass --checker, or say in problem.toml how to judge it"
        ),
        Unsupported::RunTwice => "Polygon's run-twice problems are not supported".into(),

        Unsupported::Tool(name, why) => format!("{} cannot be run: {why}", name),
    }
}

pub fn stray(why: &Stray) -> String {
    match why {
        Stray::Unusable(why) => why.to_string(),
        Stray::Helper => "it is a helper for the solutions beside it".into(),
        Stray::TooDeep => "it is in a folder below the problem's variants".into(),
        Stray::NoProblem(None) => "it belongs to no problem".into(),
        Stray::NoProblem(Some(guess)) => {
            format!("it belongs to no problem; did you mean `{guess}`?")
        }
    }
}
