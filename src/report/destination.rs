//! The files that `--report` names.

use std::path::{Path, PathBuf};

use super::json::Report;
use super::{html, junit, markdown};
use crate::error::{Error, ErrorKind, OnFile, Result};
use crate::files::{extension_of, stage, write_atomically};

type Render = fn(&Report) -> Result<String>;

const FORMATS: [(&str, Render); 4] =
    [("json", to_json), ("xml", junit::render), ("md", markdown::render), ("html", html::render)];

pub struct Destination {
    path: PathBuf,
    render: Render,
}

impl Destination {
    /// Fails now, and not after the judging, if `path` cannot be written.
    pub fn open(path: &Path) -> Result<Self> {
        let format = FORMATS
            .iter()
            .find(|(extension, _)| extension_of(path).eq_ignore_ascii_case(extension));
        let unknown = || {
            Error::in_file(path, "its extension names no kind of report")
                .remedy("end it in .json, .xml (JUnit), .md or .html")
        };
        let render = format.ok_or_else(unknown)?.1;
        Self::check_writable(path)?;
        Ok(Self { path: path.into(), render })
    }

    /// As [`Self::open`], for a command that writes only reports with these `extensions`.
    pub fn check(path: &Path, extensions: &[&str]) -> Result<()> {
        if !extensions.iter().any(|extension| extension_of(path).eq_ignore_ascii_case(extension)) {
            let remedy = format!("end it in .{}", extensions.join(" or ."));
            return Err(Error::in_file(path, "its extension names no report of this command")
                .remedy(remedy));
        }
        Self::check_writable(path)
    }

    fn check_writable(path: &Path) -> Result<()> {
        let is_taken = path.exists()
            && (!path.is_file() || rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_err());
        let has_folder =
            path.parent().is_none_or(|folder| folder.as_os_str().is_empty() || folder.is_dir());
        let trial = match (is_taken, has_folder) {
            (true, _) => Err(std::io::Error::other("it is not a file that can be replaced")),
            (_, false) => Err(std::io::Error::other("its folder does not exist")),
            _ => stage(path, std::io::empty()).map(drop),
        };
        trial.writing(path).map_err(|error| {
            error
                .with_kind(ErrorKind::Usage)
                .remedy("give --report a path in a folder that you can write to")
        })
    }

    /// Whether it shows passing cases' inputs.
    pub fn is_detailed(&self) -> bool {
        extension_of(&self.path).eq_ignore_ascii_case("html")
    }

    pub fn write(&self, report: &Report) -> Result<()> {
        write_atomically(&self.path, (self.render)(report)?.as_bytes()).writing(&self.path)
    }
}

pub fn to_json(value: &impl serde::Serialize) -> Result<String> {
    let json = serde_json::to_string(value)
        .map_err(|error| Error::judge(format!("cannot write JSON: {error}")))?;
    // CI runners obey `##[` anywhere in a log. It can only be inside a string, where this means the same.
    Ok(json.replace("##[", "#\\u0023[") + "\n")
}
