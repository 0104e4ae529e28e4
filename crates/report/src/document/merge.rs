//! Joins the reports of shards into the report of the whole run.

use judge_core::error::{Error, Result};
use judge_core::model::{Mode, Verdict, words};

use super::advice;
use super::results::{Finding, Report, SolutionResult};

/// `parts` are named for error messages. One report that is no shard is returned as it is.
pub fn merge(mut parts: Vec<(String, Report)>) -> Result<Report> {
    if let [(_, only)] = parts.as_slice()
        && only.shard.is_none()
    {
        return Ok(only.clone());
    }
    let refuse = |cause: String| {
        Error::usage(cause).remedy(
            "give the JSON results of `--shard 1/N` to `--shard N/N` of one commit, each once",
        )
    };
    if let Some((name, Report { error: Some(error), .. })) =
        parts.iter().find(|(_, part)| part.error.is_some())
    {
        return Err(refuse(format!("{name} is from a run that did not finish: {error}")));
    }
    parts.sort_by_key(|(_, part)| part.shard.as_ref().map(|shard| shard.index));
    let shards = parts.iter().map(|(name, part)| {
        let is_whole = || refuse(format!("{name} is a whole run, and not a shard"));
        Ok((name, part.shard.as_ref().ok_or_else(is_whole)?))
    });
    let shards: Vec<_> = shards.collect::<Result<_>>()?;
    for pair in shards.windows(2) {
        let [(first, a), (second, b)] = [pair[0], pair[1]];
        if a.count != b.count || a.plan != b.plan {
            return Err(refuse(format!(
                "{first} and {second} are mismatched shards: their counts, cases, solutions or limits differ"
            )));
        }
        if a.index == b.index {
            return Err(refuse(format!(
                "shard {}/{} is repeated: {first} and {second}",
                a.index, a.count
            )));
        }
    }
    let count = shards.first().map_or(1, |(_, shard)| shard.count.min(100_000));
    let missing: Vec<_> = (1..=count)
        .filter(|k| shards.binary_search_by_key(k, |(_, shard)| shard.index).is_err())
        .map(|k| format!("{k}/{count}"))
        .collect();
    if !missing.is_empty() {
        return Err(refuse(format!("missing shard {}", words::some_of(&missing))));
    }

    let weakest = parts.iter().map(|(_, part)| part.sandbox).min().unwrap_or_default();
    let mut whole = Report { sandbox: weakest, ..Report::new(parts[0].1.command) };
    let mut results = Vec::new();
    for (_, part) in parts {
        results.extend(part.results);
        whole.findings.extend(part.findings);
    }
    results.sort_by_key(|result| result.index);
    whole.results = results.chunk_by(|a, b| a.index == b.index).map(join).collect();
    finish(&mut whole, true);
    Ok(whole)
}

/// Adds the advice that needs every result, puts the findings in order, and concludes. Returns that advice.
pub(crate) fn finish(report: &mut Report, has_every_case: bool) -> Vec<Finding> {
    let mut advice = Vec::new();
    if report.command == Mode::Check && report.shard.is_none() && has_every_case {
        advice.extend(report.by_problem().flat_map(advice::on_times));
    }
    report.findings.extend_from_slice(&advice);
    report.findings.sort();
    report.findings.dedup();
    report.conclude();
    advice
}

/// The pieces of one solution's result. The piece with the deciding case speaks for the whole.
fn join(pieces: &[SolutionResult]) -> SolutionResult {
    let rank = |piece: &&SolutionResult| {
        let deciding =
            piece.cases.iter().find(|case| case.verdict == piece.verdict).map(|case| case.index);
        let verdict = piece.verdict;
        (!verdict.is_failure(), verdict != Verdict::Unchecked, verdict != Verdict::Ac, deciding)
    };
    let mut whole = pieces.iter().min_by_key(rank).unwrap_or(&pieces[0]).clone();
    whole.cases = pieces.iter().flat_map(|piece| piece.cases.clone()).collect();
    whole.cases.sort_by_key(|case| case.index);
    whole.ok = pieces.iter().all(|piece| piece.ok);
    whole
}
