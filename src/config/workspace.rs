//! Finds the workspace and reads its `judge.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::language::LanguageTable;
use super::language::Languages;
use super::parse::read_toml;
use super::settings::Settings;
use crate::error::{Error, Result};
use crate::files::{home, relative};
use crate::sandbox::SandboxMode;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct WorkspaceFile {
    defaults: Settings,
    languages: BTreeMap<String, LanguageTable>,
    sandbox: SandboxTable,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct SandboxTable {
    pub mode: Option<SandboxMode>,
    /// More paths that programs may read.
    pub read: Vec<PathBuf>,
    /// More variables that programs may see.
    pub env: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Workspace {
    pub root: PathBuf,
    /// The folder that the command was given in.
    pub here: PathBuf,
    pub defaults: Settings,
    pub languages: Languages,
    pub sandbox: SandboxTable,
}

impl Workspace {
    pub const FILE: &str = "judge.toml";

    /// The nearest folder upward with a `judge.toml`, else `here`.
    pub fn find(here: &Path) -> Result<Self> {
        let configured =
            here.ancestors().find(|dir| dir.join(Self::FILE).symlink_metadata().is_ok());
        let root = configured.unwrap_or(here);
        let path = root.join(Self::FILE);
        let mut file: WorkspaceFile =
            if configured.is_some() { read_toml(&path)? } else { WorkspaceFile::default() };
        let mut languages = Languages::built_in()?;
        languages
            .declare(file.languages)
            .map_err(|why| Error::in_file(&path, why).remedy("set it in that table"))?;
        for readable in &mut file.sandbox.read {
            let full = match (readable.strip_prefix("~"), home()) {
                (Ok(rest), Some(home)) => home.join(rest),
                _ => root.join(&*readable),
            };
            *readable = full.canonicalize().unwrap_or(full);
        }
        Ok(Self {
            root: root.into(),
            here: here.into(),
            defaults: file.defaults,
            languages,
            sandbox: file.sandbox,
        })
    }

    /// Whether this is more than a folder that a command happened to be given in.
    pub fn exists(&self) -> bool {
        self.root.join(Self::FILE).is_file() || self.problems().is_dir()
    }

    pub fn problems(&self) -> PathBuf {
        self.root.join("problems")
    }

    pub fn solutions(&self) -> PathBuf {
        self.root.join("solutions")
    }

    /// A path as reports name it.
    pub fn name(&self, path: &Path) -> String {
        relative(path, &self.root)
    }
}
