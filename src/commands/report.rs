//! `report`.

use std::path::Path;

use judge_core::error::{Error, OnFile, Result, shown};
use judge_core::files::Decoded;
use judge_core::model::{Attempt, Severity};
use judge_report::merge;
use judge_report::{Console, Report, SCHEMA};
use serde::Deserialize;

use crate::context::current_folder;
use crate::flags::args::{Global, Merge};
use crate::outlets::Outlets;

pub fn report(global: &Global, args: &Merge) -> Attempt<u8> {
    let outlets = Outlets::open(global, &args.output)?;
    let parts = args.files.iter().map(|path| Ok((shown(path), load(path)?)));
    let report = merge(parts.collect::<Result<_>>()?)?;
    if let Some(mut terminal) = outlets.terminal(report.command) {
        terminal.replay(&report);
    }
    if let Some(error) = &report.error {
        Console::warn(Severity::Error, error);
    }
    Ok(outlets.publish(report, &current_folder()?))
}

fn load(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Versioned {
        schema: u32,
    }
    let json = Decoded::open(path, false)?.blob.to_vec().reading(path)?;
    let unreadable = |why| {
        Error::in_file(path, format!("it is not a result of judge: {why}"))
            .remedy("make one with `judge check --report FILE.json`")
    };
    let Versioned { schema } = serde_json::from_slice(&json).map_err(unreadable)?;
    if schema != SCHEMA {
        return Err(Error::in_file(
            path,
            format!("it has schema {schema}, and this judge reads schema {SCHEMA}"),
        )
        .remedy("upgrade judge"));
    }
    let mut report: Report = serde_json::from_slice(&json).map_err(unreadable)?;
    report.upgrade();
    Ok(report)
}
