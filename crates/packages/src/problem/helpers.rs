//! A checker or an interactor that the user names, in place of the problem's own.

use std::path::Path;

use judge_core::error::Result;
use judge_core::model::Unsupported;
use judge_toolchain::config::Languages;

use super::invocation::{Invocation, Tool};
use super::rules::{OutputCheck, Rules, Task};
use crate::formats::native::standard_checker;

impl Rules {
    /// `typed` is a standard checker, or a program whose path starts from `base`.
    pub fn use_checker(&mut self, typed: &str, base: &Path, languages: &Languages) -> Result<()> {
        self.check = if typed.starts_with("std::") {
            OutputCheck::Compare { comparison: standard_checker(typed)?, parts: self.parts() }
        } else {
            let call = Invocation::parse(typed, base, languages)?;
            OutputCheck::Checkers(vec![Tool { call, protocol: self.protocol }])
        };
        if let Some(Unsupported::OtherToolsSetting(_)) = self.unsupported() {
            self.task = Task::Batch(Default::default());
        }
        self.has_many_answers = false;
        Ok(())
    }

    /// The interactor's word is final, unless there is a checker.
    pub fn use_interactor(
        &mut self,
        typed: &str,
        base: &Path,
        languages: &Languages,
    ) -> Result<()> {
        let call = Invocation::parse(typed, base, languages)?;
        self.task = Task::Interactive(Tool { call, protocol: self.protocol });
        if self.needs_answers() {
            self.check = OutputCheck::None;
        }
        Ok(())
    }
}
