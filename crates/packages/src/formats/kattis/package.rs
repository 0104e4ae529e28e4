//! A package that is being read.

use std::path::{Path, PathBuf};

use judge_core::error::Result;
use judge_core::files::{entries, is_clutter, name_of};
use judge_toolchain::build::Overlay;
use judge_toolchain::config::Workspace;

use super::settings::ProblemYaml;
use crate::formats::yaml;

pub struct Package<'a> {
    pub dir: &'a Path,
    pub workspace: &'a Workspace,
    pub yaml: ProblemYaml,
    pub version: String,
    pub constants: Overlay,
}

impl<'a> Package<'a> {
    pub fn open(dir: &'a Path, workspace: &'a Workspace) -> Result<Self> {
        let yaml: ProblemYaml = yaml::read(&dir.join("problem.yaml"))?;
        let version = yaml.problem_format_version.clone().map_or("legacy".into(), |text| text.0);
        let constants = Overlay { constants: yaml.constants(), ..Overlay::default() };
        Ok(Self { dir, workspace, yaml, version, constants })
    }

    pub fn is_legacy(&self) -> bool {
        self.version.starts_with("legacy")
    }
}

pub fn is_skipped(name: &str) -> bool {
    name.starts_with('-') || is_clutter(name)
}

pub fn listed(folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().filter(|path| !is_skipped(&name_of(path))).collect()
}
