//! What one entry says of a case: its generator, its files, and the solution that answers it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use judge_core::error::Result;
use judge_core::files::{Store, extension_of, resolve};
use judge_toolchain::build::{Overlay, Source};
use serde_json::Value;

use super::seed;
use super::tree::Leaf;
use crate::formats::kattis::package::{Package, listed};
use crate::formats::kattis::programs;
use crate::formats::literal;
use crate::formats::yaml::{Text, Words};
use crate::problem::case::{Generator, Writes};
use crate::problem::invocation::Invocation;

/// What `{name}` stands for, and what a generator calls the files that it writes.
const STEM: &str = "testcase";

pub struct RuleReader<'a> {
    package: &'a Package<'a>,
    store: &'a Store,
    /// The generators that are lists of files.
    declared: &'a Value,
    overlay: Option<Arc<Overlay>>,
    generators: HashMap<String, Result<Source, String>>,
    solutions: HashMap<Option<String>, Result<Source, String>>,
}

impl<'a> RuleReader<'a> {
    /// `overlay` is what the package does to its submissions.
    pub fn new(
        package: &'a Package<'a>,
        root: &'a Value,
        overlay: Option<Arc<Overlay>>,
        store: &'a Store,
    ) -> Self {
        Self {
            package,
            store,
            declared: &root["generators"],
            overlay,
            generators: HashMap::new(),
            solutions: HashMap::new(),
        }
    }

    /// The file with this extension that `leaf` spells out, or else copies.
    pub fn file(&self, leaf: &Leaf<'_>, extension: &str) -> Result<Option<PathBuf>> {
        if let Some(text) =
            leaf.entry.get(extension).filter(|value| !value.is_object() && !value.is_null())
        {
            let mut text = Text::from(text.clone()).0;
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            return literal::stored(text.as_bytes(), self.store).map(Some);
        }
        let copied = Self::copied(leaf).map(|base| self.path(&format!("{base}.{extension}")));
        Ok(copied.filter(|file| file.is_file()))
    }

    /// The path, without an extension, of the files that it copies.
    pub fn copied<'b>(leaf: &Leaf<'b>) -> Option<&'b str> {
        leaf.entry["copy"].as_str().or_else(|| Self::command(leaf)?.strip_suffix(".in"))
    }

    /// It is the whole entry, or stands under `generate`, whose older name is `input`.
    fn command<'b>(leaf: &Leaf<'b>) -> Option<&'b str> {
        leaf.entry["generate"].as_str().or(leaf.entry["input"].as_str()).or(leaf.entry.as_str())
    }

    /// A path from `generators/`, or with a slash before it from the package's folder.
    fn path(&self, name: &str) -> PathBuf {
        let inside =
            name.strip_prefix('/').map_or_else(|| format!("generators/{name}"), String::from);
        resolve(&self.package.dir.join(inside))
    }

    pub fn generator(&mut self, leaf: &Leaf<'_>) -> Result<Option<Generator>, String> {
        let command = Self::command(leaf)
            .filter(|text| leaf.entry["generate"].is_string() || !text.ends_with(".in"));
        let Some(command) = command else { return Ok(None) };
        let command =
            self.package.constants.substitute(command).replace("{count}", &leaf.count.to_string());
        let seed = seed::of(&command, &leaf.inherited.salt, leaf.count);
        let words =
            crate::formats::shell::words(&command.replace("{name}", STEM)).unwrap_or_default();
        let (name, args) =
            words.split_first().ok_or("its command is empty, or has an unclosed quote")?;
        let attempt = |number| args.iter().map(|word| seed::fill(word, seed, number)).collect();
        if !self.generators.contains_key(name) {
            self.generators.insert(name.clone(), self.generator_named(name));
        }
        let call = Invocation { source: self.generators[name].clone()?, args: attempt(0) };
        Ok(Some(Generator {
            call,
            writes: Writes::Case { stem: STEM },
            retries: (1..leaf.inherited.attempts).map(attempt).collect(),
        }))
    }

    fn generator_named(&self, name: &str) -> Result<Source, String> {
        let mut files =
            Words::from(self.declared[name].clone()).0.into_iter().map(|file| self.path(&file));
        let main = files.next().unwrap_or_else(|| self.path(name));
        let source = programs::jury(self.package, &main)
            .map_err(|why| format!("the generator {name} cannot be run: {why}"))?;
        let (sources, others): (Vec<_>, Vec<_>) =
            files.partition(|file| extension_of(file) == extension_of(&main));
        Ok(source.with_code(|code| {
            code.includes.extend(others.iter().filter_map(|file| file.parent().map(PathBuf::from)));
            code.others.extend(sources);
            // A validator that uses BAPCtools' validation.h generates when its own path says so.
            code.binary_name = "generator";
        }))
    }

    /// `None` if the file switches answers off.
    pub fn solution(&mut self, leaf: &Leaf<'_>) -> Result<Option<Invocation>, String> {
        let name = match &leaf.inherited.solution {
            Some(None) => return Ok(None),
            named => named.clone().flatten(),
        };
        if !self.solutions.contains_key(&name) {
            self.solutions.insert(name.clone(), self.solution_named(name.as_deref()));
        }
        Ok(Some(Invocation::of(self.solutions[&name].clone()?)))
    }

    /// With no name it is an accepted submission, and a compiled one if there is any.
    fn solution_named(&self, name: Option<&str>) -> Result<Source, String> {
        let source = match name {
            Some(name) => programs::submission(self.package, &self.path(name))
                .map_err(|why| format!("the solution {name} cannot be run: {why}"))?,
            None => {
                let accepted = listed(&self.package.dir.join("submissions/accepted"));
                let usable = accepted
                    .iter()
                    .filter_map(|path| programs::submission(self.package, path).ok());
                let quickest = usable
                    .min_by_key(|source| (source.language_name() != "cpp", !source.takes_flags()));
                quickest.ok_or("no accepted submission can make its answer")?
            }
        };
        Ok(source.with_code(|code| code.overlay.clone_from(&self.overlay)))
    }
}
