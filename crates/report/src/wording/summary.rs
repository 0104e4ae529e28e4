//! The sentences that every kind of report shares.

use judge_core::model::{Mode, Verdict, words};

use crate::document::results::{CaseResult, Report, SolutionResult};

/// `7 of 9 cases passed, 2 skipped`
pub fn tally(result: &SolutionResult) -> String {
    let all = words::count(result.cases.len(), "case");
    let mut parts = vec![format!("{} of {all} passed", result.count(Verdict::Ac))];
    let cached = result.cases.iter().filter(|case| case.cached).count();
    let others = [
        (result.count(Verdict::Unchecked), "unchecked"),
        (result.count(Verdict::Skipped), "skipped"),
        (cached, "cached"),
    ];
    let occurring = others.iter().filter(|(count, _)| *count > 0);
    parts.extend(occurring.map(|(count, what)| format!("{count} {what}")));
    parts.extend(result.score_text().map(|score| format!("score {score}")));
    parts.join(", ")
}

/// `slowest big (45 ms), heaviest big (12 MiB)`
pub fn extremes(result: &SolutionResult) -> Option<String> {
    let slowest = result.slowest()?;
    let heaviest = result.heaviest()?;
    let (time, memory) = (time(slowest), words::memory(heaviest.memory_kib));
    Some(format!("slowest {} ({time}), heaviest {} ({memory})", slowest.name, heaviest.name))
}

pub fn limits(result: &SolutionResult) -> String {
    format!("{}, {}", words::time(result.time_limit_ms), words::memory(result.memory_limit_kib))
}

/// A run that was killed would have taken longer.
pub fn time(case: &CaseResult) -> String {
    format!("{}{}", if case.stopped { ">" } else { "" }, words::time(case.cpu_ms))
}

/// The solution's path. For one that came with its problem, only the part inside the problem.
pub fn short_name(result: &SolutionResult) -> &str {
    let path = result.solution.as_str();
    let folder = format!("{}/", result.problem.rsplit('/').next().unwrap_or_default());
    let after = |mark: &str| {
        let mut starts = path.rmatch_indices(mark).map(|(at, _)| at);
        starts.find(|at| *at == 0 || path[..*at].ends_with('/')).map(|at| &path[at + mark.len()..])
    };
    let is_whole = path.starts_with("solutions/") || result.language.as_deref() == Some("command");
    after("submissions/").or_else(|| after(&folder)).filter(|_| !is_whole).unwrap_or(path)
}

pub fn usage(case: &CaseResult) -> [String; 2] {
    if case.ran { [time(case), words::memory(case.memory_kib)] } else { Default::default() }
}

/// A case's parts, its message's first line, and its marks.
pub fn remark(case: &CaseResult) -> String {
    let parts = case
        .parts
        .iter()
        .enumerate()
        .filter(|(_, verdict)| **verdict != Verdict::Skipped)
        .map(|(index, verdict)| format!("part {} {verdict}", index + 1));
    let parts = Some(parts.collect::<Vec<_>>().join(", "))
        .filter(|_| case.parts.iter().any(|part| matches!(part, Verdict::Ac | Verdict::Wa)));
    let message = case.difference.as_deref().or(case.message.as_deref());
    let message = message.and_then(|message| message.lines().next()).map(String::from);
    let marks = [
        (case.borderline && !case.verdict.is_failure(), "close to a limit"),
        (case.cached, "cached"),
    ];
    let marks = marks.into_iter().filter(|(set, _)| *set).map(|(_, mark)| mark.to_owned());
    parts.into_iter().chain(message).chain(marks).collect::<Vec<_>>().join("; ")
}

/// The case that shows best why `result` does not hold.
pub fn culprit(result: &SolutionResult) -> Option<&CaseResult> {
    let named = result.cases.iter().find(|case| Some(case.index) == result.culprit);
    let unchecked = || result.cases.iter().find(|case| case.verdict == Verdict::Unchecked);
    named.or(result.first_failure()).or_else(unchecked)
}

/// `ok`, `FAIL` or `skip`: whether the expectation holds.
pub fn standing(result: &SolutionResult) -> &'static str {
    match (result.ok, result.verdict) {
        (false, _) => "FAIL",
        (true, Verdict::Skipped) => "skip",
        (true, _) => "ok",
    }
}

/// The whole report in one sentence.
pub fn headline(report: &Report) -> String {
    if let Some(error) = &report.error {
        return error.lines().next().unwrap_or_default().into();
    }
    let count = |test: &dyn Fn(&SolutionResult) -> bool| {
        report.results.iter().filter(|result| test(result)).count()
    };
    let skipped = count(&|result| result.verdict == Verdict::Skipped && result.ok);
    let judged = words::count(report.results.len() - skipped, "solution");
    let mut text = match report.command {
        Mode::Check => format!(
            "check {}: {} of {judged} as expected",
            if report.ok { "passed" } else { "failed" },
            count(&|result| result.ok) - skipped
        ),
        Mode::Run => {
            format!("{} of {judged} accepted", count(&|result| result.verdict == Verdict::Ac))
        }
    };
    let foreseen =
        count(&|result| report.command == Mode::Run && result.ok && result.verdict.is_failure());
    let unchecked =
        count(&|result| report.command == Mode::Run && result.verdict == Verdict::Unchecked);
    for (number, what) in
        [(foreseen, "failed as expected"), (unchecked, "unchecked"), (skipped, "skipped")]
            .into_iter()
            .filter(|(number, _)| *number > 0)
    {
        text += &format!(", {number} {what}");
    }
    let errors = report.findings.iter().filter(|finding| finding.severity.fails()).count();
    if errors > 0 {
        text += &format!(", {} in the problems", words::count(errors, "error"));
    }
    text + &report
        .shard
        .as_ref()
        .map(|shard| format!(" (shard {}/{})", shard.index, shard.count))
        .unwrap_or_default()
}
