//! Finds the workspace, and reads its `judge.toml` and the user's own configuration.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use judge_core::error::{Error, Result};
use judge_core::files::{home, relative};
use judge_sandbox::SandboxMode;
use serde::Deserialize;

use super::language::LanguageTable;
use super::languages::Languages;
use super::parse::read_toml;
use super::settings::Settings;
use super::sites::{ListenTable, Sites};

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct WorkspaceFile {
    defaults: Settings,
    languages: BTreeMap<String, LanguageTable>,
    sandbox: SandboxTable,
    sites: Sites,
    listen: ListenTable,
    contest: ContestTable,
}

/// For the export of a whole contest.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ContestTable {
    pub name: Option<String>,
    /// A date and time, with or without quotes.
    pub start: Option<toml::Value>,
    pub duration: Option<String>,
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
    /// From the user's own configuration alone: a cloned repository must not say where a token goes.
    pub sites: Sites,
    pub listen: ListenTable,
    pub contest: ContestTable,
    /// The same without the user's own configuration, if that is in force.
    impersonal: Option<Box<Self>>,
}

/// Whether the user's own configuration applies. A result that others rely on must not depend on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Personal {
    Applied,
    Ignored,
}

impl Workspace {
    pub const FILE: &str = "judge.toml";

    /// The nearest folder upward with a `judge.toml`, else `here`.
    pub fn find(here: &Path, personal: Personal) -> Result<Self> {
        let configured =
            here.ancestors().find(|dir| dir.join(Self::FILE).symlink_metadata().is_ok());
        let bare = Self {
            root: configured.unwrap_or(here).into(),
            here: here.into(),
            defaults: Settings::default(),
            languages: Languages::built_in()?,
            sandbox: SandboxTable::default(),
            sites: Sites::default(),
            listen: ListenTable::default(),
            contest: ContestTable::default(),
            impersonal: None,
        };
        let configure = |workspace: Self| match configured {
            Some(root) => workspace.with_file(&root.join(Self::FILE)),
            None => Ok(workspace),
        };
        match Self::personal_file().filter(|file| personal == Personal::Applied && file.exists()) {
            Some(file) => Ok(Self {
                impersonal: Some(configure(bare.clone())?.into()),
                ..configure(bare.with_file(&file)?)?
            }),
            None => configure(bare),
        }
    }

    /// The folder of the user's own configuration and templates.
    pub fn personal_folder() -> Option<PathBuf> {
        Some(etcetera::choose_base_strategy().ok()?.config_dir().join("judge"))
    }

    pub fn personal_file() -> Option<PathBuf> {
        Some(Self::personal_folder()?.join("config.toml"))
    }

    /// The workspace as everybody else has it.
    pub fn impersonal(&self) -> &Self {
        self.impersonal.as_deref().unwrap_or(self)
    }

    /// A workspace at `root` that has only this one's toolchains, as another judge would have its own.
    pub fn elsewhere(&self, root: &Path) -> Self {
        let own = self.impersonal();
        let (root, here) = (root.into(), root.into());
        Self {
            root,
            here,
            defaults: Settings::default(),
            languages: self.languages.without_own_flags(),
            impersonal: None,
            ..own.clone()
        }
    }

    /// What the file at `path` sets replaces what was set before.
    fn with_file(mut self, path: &Path) -> Result<Self> {
        let file: WorkspaceFile = read_toml(path)?;
        self.languages
            .declare(file.languages)
            .map_err(|why| Error::in_file(path, why).remedy("set it in that table"))?;
        self.defaults = file.defaults.or(&self.defaults);
        self.contest = file.contest;
        self.listen.path = file.listen.path.or(self.listen.path);
        if Self::personal_file().is_some_and(|own| own == path) {
            self.sites = file.sites;
        } else if file.sites != Sites::default() {
            tracing::warn!(
                "{}: [sites] counts only in your own configuration",
                judge_core::error::shown(path)
            );
        }
        self.sandbox.mode = file.sandbox.mode.or(self.sandbox.mode);
        self.sandbox.env.extend(file.sandbox.env);
        for readable in file.sandbox.read {
            let full = match (readable.strip_prefix("~"), home()) {
                (Ok(rest), Some(home)) => home.join(rest),
                _ => self.root.join(readable),
            };
            self.sandbox.read.push(full.canonicalize().unwrap_or(full));
        }
        Ok(self)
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
