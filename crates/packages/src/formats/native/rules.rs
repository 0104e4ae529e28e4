//! The keys that say how solutions are run and judged.

use judge_core::compare::Comparison;
use judge_core::error::{Error, Result, did_you_mean};
use judge_toolchain::build::Kind;
use judge_toolchain::config::Protocol;
use toml::Spanned;

use super::keys::Keys;
use crate::problem::invocation::Tool;
use crate::problem::rules::{OutputCheck, Rules, Task, Wiring};

impl Keys<'_> {
    fn tool(&self, key: &str, text: &Spanned<String>, is_own: bool) -> Result<Tool> {
        let call = self.invocation(key, text, is_own)?;
        let is_checktestdata = call.source.kind == Kind::Checktestdata;
        let protocol = if is_checktestdata {
            Protocol::Kattis
        } else {
            self.settings.protocol.unwrap_or_default()
        };
        Ok(Tool { call, protocol })
    }

    pub fn rules(&self) -> Result<Rules> {
        let settings = &self.settings;
        let mut rules = Rules::default();
        rules.is_raw = settings.raw.unwrap_or(false);
        rules.has_labels = settings.labels.unwrap_or(false);

        rules.protocol = settings.protocol.unwrap_or_default();
        let format = self.dir.join(Rules::FORMAT_FILE);
        if format.symlink_metadata().is_ok() {
            rules.read_format(&format)?;
        }
        rules.check = self.check()?;
        if let Some(text) = &settings.interactor {
            let tool = self.tool("interactor", text, self.own.interactor.is_some())?;
            let stubs: Vec<_> =
                settings.graders.iter().map(|name| self.dir.join(name.get_ref())).collect();
            rules.task = match tool.protocol {
                Protocol::Cms => Task::Managed(tool, Wiring::for_stubs(1, &stubs)),
                _ => Task::Interactive(tool),
            };
        }
        if let Some(text) = &settings.validator {
            rules.validators.push(self.tool("validator", text, self.own.validator.is_some())?);
        }
        if let Some(passes) = &settings.passes {
            rules.passes = passes.get_ref().get().into();
            if rules.passes > 1 && rules.needs_answers() {
                let error = Error::usage("nothing could ask for a second pass")
                    .remedy("add a checker or an interactor");
                return Err(self.at("passes", passes, self.own.passes.is_some(), error));
            }
        }
        Ok(rules)
    }

    fn check(&self) -> Result<OutputCheck> {
        let is_own = self.own.checker.is_some();
        let comparison = match &self.settings.checker {
            None if self.settings.interactor.is_some() => return Ok(OutputCheck::None),
            None => Comparison::default(),
            Some(name) if name.get_ref().starts_with("std::") => {
                standard_checker(name.get_ref())
                    .map_err(|error| self.at("checker", name, is_own, error))?
            }
            Some(text) => {
                return Ok(OutputCheck::Checkers(vec![self.tool("checker", text, is_own)?]));
            }
        };
        Ok(OutputCheck::Compare {
            comparison,
            parts: self.settings.parts.map(|parts| parts.get().into()),
        })
    }
}

pub fn standard_checker(name: &str) -> Result<Comparison> {
    Comparison::standard(name).ok_or_else(|| {
        let all = || format!("the built-in ones are {}", Comparison::STANDARD_NAMES.join(", "));
        Error::usage(format!("there is no checker `{name}`"))
            .remedy(did_you_mean(name, Comparison::STANDARD_NAMES).unwrap_or_else(all))
    })
}
