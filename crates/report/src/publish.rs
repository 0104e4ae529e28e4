//! The files that `--report` names.

use std::path::{Path, PathBuf};

use judge_core::error::{Error, Result};
use judge_core::files::{FileSet, Overwrite, extension_of};

use super::{html, junit, markdown};
use crate::document::results::Report;

type Render = fn(&Report) -> Result<String>;

const FORMATS: [(&str, Render); 4] =
    [("json", to_json), ("xml", junit::render), ("md", markdown::render), ("html", html::render)];

pub struct Destination {
    path: PathBuf,
    render: Render,
    overwrite: Overwrite,
}

impl Destination {
    /// Fails now, and not after the judging, if `path` cannot be written.
    pub fn open(path: &Path, overwrite: Overwrite) -> Result<Self> {
        let format = FORMATS
            .iter()
            .find(|(extension, _)| extension_of(path).eq_ignore_ascii_case(extension));
        let unknown = || {
            Error::in_file(path, "its extension names no kind of report")
                .remedy("end it in .json, .xml (JUnit), .md or .html")
        };
        let render = format.ok_or_else(unknown)?.1;
        overwrite.check(path)?;
        Ok(Self { path: path.into(), render, overwrite })
    }

    /// As [`Self::open`], for a command that writes only reports with these `extensions`.
    pub fn check(path: &Path, extensions: &[&str], overwrite: Overwrite) -> Result<()> {
        if !extensions.iter().any(|extension| extension_of(path).eq_ignore_ascii_case(extension)) {
            let remedy = format!("end it in .{}", extensions.join(" or ."));
            return Err(Error::in_file(path, "its extension names no report of this command")
                .remedy(remedy));
        }
        overwrite.check(path)
    }

    /// Whether it shows passing cases' inputs.
    pub fn is_detailed(&self) -> bool {
        extension_of(&self.path).eq_ignore_ascii_case("html")
    }

    pub fn write(&self, report: &Report) -> Result<()> {
        FileSet::of(&self.path, (self.render)(report)?.as_str()).write(self.overwrite).map(drop)
    }
}

pub fn to_json(value: &impl serde::Serialize) -> Result<String> {
    let json = serde_json::to_string(value)
        .map_err(|error| Error::judge(format!("cannot write JSON: {error}")))?;
    // CI runners obey `##[` anywhere in a log. It can only be inside a string, where this means the same.
    Ok(json.replace("##[", "#\\u0023[") + "\n")
}
