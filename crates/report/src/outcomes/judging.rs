//! What `run`, `check` and `report` end with, and any command that could not finish.

use std::path::Path;

use judge_core::error::{Error, OnFile, Result};
use judge_core::files::Decoded;
use serde::Deserialize;

use crate::document::events::Streamed;
use crate::document::results::Report;
use crate::files::{github, html, junit, markdown};
use crate::publish::{Outcome, Outlets, SCHEMA, Stdout};

impl Report {
    pub const EXTENSIONS: &[&str] = &["json", "xml", "md", "html"];

    /// The terminal has been shown it as it was made.
    pub fn outcome(&mut self) -> Outcome<'_, &Self> {
        self.withhold_private_inputs();
        let report = &*self;
        Outcome::new(report)
            .exit_code(report.exit_code)
            .error(report.error.clone())
            .file("xml", || Ok(junit::render(report).into_bytes()))
            .file("md", || Ok(markdown::render(report)?.into_bytes()))
            .file("html", || Ok(html::render(report)?.into_bytes()))
    }

    /// Also tells GitHub Actions, if that is where judge runs. The report's file names are relative to `root`.
    pub fn publish(mut self, outlets: &Outlets, root: &Path) -> u8 {
        self.withhold_private_inputs();
        github::publish(&self, root, !outlets.is_for_person());
        for result in self.unconfirmed.iter().filter(|_| outlets.stdout == Stdout::Events) {
            Streamed::Unconfirmed { result }.send();
        }
        outlets.publish(self.outcome())
    }

    pub fn load(path: &Path) -> Result<Self> {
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
        let mut report: Self = serde_json::from_slice(&json).map_err(unreadable)?;
        report.upgrade();
        Ok(report)
    }
}
