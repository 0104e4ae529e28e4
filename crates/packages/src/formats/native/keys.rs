//! The settings of one problem, and the place in a file that each came from.

use std::path::{Path, PathBuf};

use judge_core::error::{Error, Result};
use judge_core::files::{read_text, span_in};
use judge_toolchain::config::{Settings, Workspace};
use toml::Spanned;

use crate::problem::invocation::Invocation;

pub struct Keys<'a> {
    pub dir: &'a Path,
    pub workspace: &'a Workspace,
    /// What `problem.toml` sets.
    pub own: &'a Settings,
    /// The same, over the workspace's defaults.
    pub settings: Settings,
}

impl Keys<'_> {
    /// Points `error` at the value of `key`, which is in `problem.toml` if `is_own`, and else is a default.
    pub fn at<T>(&self, key: &str, value: &Spanned<T>, is_own: bool, error: Error) -> Error {
        let path = if is_own {
            self.dir.join("problem.toml")
        } else {
            self.workspace.root.join(Workspace::FILE)
        };
        let text = read_text(&path).unwrap_or_default();
        error.about(key).at(span_in(&path, &text, value.span()))
    }

    pub fn invocation(
        &self,
        key: &str,
        text: &Spanned<String>,
        is_own: bool,
    ) -> Result<Invocation> {
        let parsed = Invocation::parse(text.get_ref(), self.dir, &self.workspace.languages);
        parsed.map_err(|error| self.at(key, text, is_own, error))
    }

    /// The file that `name` is the path of.
    pub fn file(&self, key: &str, name: &Spanned<String>, is_own: bool) -> Result<PathBuf> {
        let path = self.dir.join(name.get_ref());
        if path.is_file() {
            return Ok(path);
        }
        let error = Error::usage(format!("there is no file `{}`", name.get_ref()))
            .remedy("write its path from the problem's folder");
        Err(self.at(key, name, is_own, error))
    }
}
