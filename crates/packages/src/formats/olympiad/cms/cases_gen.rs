//! `gen/cases.gen`: commands that start with a colon, and lines of arguments for the current generator.

use std::collections::BTreeMap;
use std::path::Path;

use judge_core::error::Result;

use super::constraint::Constraint;
use super::plan::{Call, Input, Plan};
use crate::formats::olympiad::lines::read_lines;

/// The generators, or the validators. The `args` of each are the names of its parameters.
#[derive(Default)]
struct Declared {
    by_name: BTreeMap<String, Call>,
    default: Option<Call>,
}

#[derive(Default)]
struct Reader {
    plan: Plan,
    generators: Declared,
    validators: Declared,
    generator: Option<Call>,
    constraints: Vec<Constraint>,
    /// So many of the constraints hold in every subtask.
    global_constraints: usize,
}

pub fn read(dir: &Path) -> Result<Plan> {
    let mut reader = Reader::default();
    read_lines(&dir.join("gen/cases.gen"), |line| {
        let line = line.split('#').next().unwrap_or_default().trim();
        match line.strip_prefix(':') {
            Some(command) => reader.obey(command, dir),
            None if line.is_empty() => Ok(()),
            None => {
                reader.add_case(reader.generator.clone().ok_or("no generator is chosen")?, line)
            }
        }
    })?;
    Ok(reader.plan)
}

/// The first word of `text`, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim())
}

impl Declared {
    fn declare(&mut self, name: &str, definition: &str, dir: &Path) -> Result<(), String> {
        let (path, parameters) = first_word(definition);
        if !dir.join(path).is_file() {
            return Err(format!("there is no file `{path}`"));
        }
        let args =
            parameters.split_whitespace().map(|name| name.trim_start_matches('$').into()).collect();
        let call = Call { path: dir.join(path), args };
        if name == "default" || self.default.is_none() {
            self.default = Some(call.clone());
        }
        self.by_name
            .insert(name.into(), call)
            .map_or(Ok(()), |_| Err(format!("`{name}` is declared twice")))
    }

    fn named(&self, name: &str) -> Result<Call, String> {
        self.by_name.get(name).cloned().ok_or_else(|| format!("`{name}` is not declared"))
    }
}

impl Reader {
    fn obey(&mut self, line: &str, dir: &Path) -> Result<(), String> {
        let (command, all) = first_word(line);
        let (first, rest) = first_word(all);
        match command {
            "GEN" if rest.is_empty() => self.generator = Some(self.generators.named(first)?),
            "GEN" => self.generators.declare(first, rest, dir)?,
            "VAL" if rest.is_empty() => self.set_validator(self.validators.named(first)?)?,
            "VAL" => self.validators.declare(first, rest, dir)?,
            "CONSTRAINT" => {
                self.constraints.push(all.parse()?);
                self.global_constraints += usize::from(self.plan.subtasks.is_empty());
            }
            "SUBTASK" => {
                self.plan.open_subtask(first)?.name =
                    Some(rest.split_whitespace().collect()).filter(|_| !rest.is_empty());
                self.constraints.truncate(self.global_constraints);
                self.generator.clone_from(&self.generators.default);
                if let Some(validator) = self.validators.default.clone() {
                    self.set_validator(validator)?;
                }
            }
            "STDEP" => {
                self.plan.current()?.dependencies.extend(all.split_whitespace().map(String::from))
            }
            "COPY" => self.plan.add_copy(dir, all)?,
            "RUN" => self.add_case(self.generators.named(first)?, rest)?,
            _ => return Err(format!("there is no command `{command}`")),
        }
        Ok(())
    }

    fn set_validator(&mut self, mut validator: Call) -> Result<(), String> {
        let number = self.plan.subtasks.len().saturating_sub(1);
        let subtask = self.plan.current()?;
        if validator.args.is_empty() {
            validator.args = vec!["INPUT".into(), "ST_NUM".into()];
        }
        for arg in &mut validator.args {
            *arg = match arg.as_str() {
                "INPUT" => "{input}".into(),
                "ST_NUM" => number.to_string(),
                "ST_NAME" => subtask.name.clone().unwrap_or_default(),
                _ => {
                    return Err(format!(
                        "a validator can have $INPUT, $ST_NUM and $ST_NAME, but not ${arg}"
                    ));
                }
            };
        }
        subtask.validator = Some(validator);
        Ok(())
    }

    fn add_case(&mut self, generator: Call, line: &str) -> Result<(), String> {
        let args = shlex::split(line).ok_or("a quote is not closed")?;
        let number = self.plan.subtasks.len().saturating_sub(1).to_string();
        let values =
            generator.args.iter().zip(&args).map(|(name, value)| (name.as_str(), value.as_str()));
        let variables = [("ST_NUM", number.as_str())].into_iter().chain(values).collect();
        self.constraints.iter().try_for_each(|constraint| constraint.check(&variables))?;
        self.plan.current()?.inputs.push(Input::Generated(Call { args, ..generator }));
        Ok(())
    }
}
