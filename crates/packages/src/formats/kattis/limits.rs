//! A package's limits.

use std::path::Path;
use std::time::Duration;

use judge_core::error::{Error, Result};
use judge_core::files::read_text;
use judge_core::model::{MIB, Seconds};

use super::package::Package;
use crate::problem::limit_rules::{Derivation, LimitRules, TimeLimit};

pub fn set(package: &Package<'_>, limits: &mut LimitRules) -> Result<()> {
    let given = &package.yaml.limits;
    limits.time = time_limit(package)?;
    limits.memory = given.memory.map_or(2048 * MIB, |size| size.0);
    // A jury's tools join an interaction with plain pipes, and do not count what passes.
    let usual_output = if package.yaml.is("interactive") { 128 * MIB } else { 8 * MIB };
    limits.output = Some(given.output.map_or(usual_output, |size| size.0));
    limits.counts_stderr = !package.is_legacy();
    limits.tool_time = given.validation_time.map_or(limits.tool_time, |time| time.0);
    limits.tool_memory = given.validation_memory.map(|size| size.0);
    limits.tool_output = given.validation_output.map(|size| size.0);
    Ok(())
}

fn time_limit(package: &Package<'_>) -> Result<TimeLimit> {
    let given = &package.yaml.limits;
    if let Some(Seconds(limit)) = given.time_limit {
        return Ok(TimeLimit::Given(limit));
    }
    if let Some(Seconds(limit)) = domjudge_time_limit(package.dir)? {
        return Ok(TimeLimit::Given(limit));
    }
    let multiplier = if package.is_legacy() {
        given.time_multiplier.map_or(5.0, |number| number.0)
    } else {
        given.time_multipliers.and_then(|all| all.ac_to_time_limit).map_or(2.0, |number| number.0)
    };
    Ok(TimeLimit::Derived(Derivation {
        multiplier: multiplier.clamp(0.01, 1000.0),
        resolution: given.time_resolution.map_or(Duration::from_secs(1), |time| time.0),
    }))
}

fn domjudge_time_limit(dir: &Path) -> Result<Option<Seconds>> {
    for path in [".timelimit", "domjudge-problem.ini"]
        .map(|name| dir.join(name))
        .iter()
        .filter(|path| path.exists())
    {
        let text = read_text(path)?;
        let setting = text
            .lines()
            .find_map(|line| line.trim().strip_prefix("timelimit")?.trim().strip_prefix('='));
        if let Some(value) = setting.or(path.ends_with(".timelimit").then_some(&text)) {
            let parsed = value.trim().trim_matches(['"', '\'']).parse();
            return parsed.map(Some).map_err(|why| {
                Error::in_file(path, why).remedy("write the time limit in seconds")
            });
        }
    }
    Ok(None)
}
