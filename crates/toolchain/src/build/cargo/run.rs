//! `cargo run` as a command. Cargo cannot work inside the sandbox, and its own time is not the
//! solution's, so the binary is built first and is run by itself.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use judge_core::error::Error;
use judge_core::files::Digest;
use judge_core::model::words;

use super::binary;
use super::targets::cargo_targets;
use crate::build::compiling::diagnose::BuildFailure;
use crate::build::context::BuildContext;
use crate::build::program::Program;
use crate::build::sources::source::{Kind, Source};

const WITHOUT_EFFECT: [&str; 6] = ["--release", "-r", "--quiet", "-q", "--offline", "--locked"];

#[derive(Default)]
pub struct CargoRun {
    manifest: Option<PathBuf>,
    binary: Option<String>,
    arguments: Vec<String>,
}

impl CargoRun {
    /// Returns nothing for another command, or one with flags that judge cannot honour.
    pub fn parse(command: &str) -> Option<Self> {
        let words = shlex::split(command)?;
        let mut words = words.iter().map(String::as_str);
        if words.next() != Some("cargo") || !matches!(words.next(), Some("run" | "r")) {
            return None;
        }
        let mut run = Self::default();
        while let Some(word) = words.next() {
            let (flag, attached) =
                word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
            match flag {
                "--bin" => run.binary = Some(attached.or_else(|| words.next())?.into()),
                "--manifest-path" => run.manifest = Some(attached.or_else(|| words.next())?.into()),
                "--" => run.arguments.extend(words.by_ref().map(String::from)),
                _ if WITHOUT_EFFECT.contains(&flag) => {}
                _ => return None,
            }
        }
        Some(run)
    }

    pub fn program(
        self,
        context: &mut BuildContext<'_>,
        base: &Path,
    ) -> Result<Program, BuildFailure> {
        let nearest =
            || base.ancestors().map(|folder| folder.join("Cargo.toml")).find(|path| path.is_file());
        let manifest =
            self.manifest.map(|path| base.join(path)).or_else(nearest).ok_or_else(|| {
                Error::usage("there is no Cargo.toml for `cargo run`")
                    .remedy("run judge in the package, or add --manifest-path")
            })?;
        let targets = cargo_targets(&manifest, &context.cache.store)?;
        let chosen = match &self.binary {
            Some(name) => targets.get_key_value(name),
            None if targets.len() == 1 => targets.first_key_value(),
            None => None,
        };
        let Some((target, main)) = chosen else {
            let names: Vec<_> = targets.keys().cloned().collect();
            let remedy = format!("add `--bin` with one of these: {}", words::some_of(&names));
            return Err(Error::usage("`cargo run` does not name one binary").remedy(remedy).into());
        };
        let source =
            Source::new(main, Kind::Cargo { manifest: manifest.clone(), target: target.clone() });
        let mut program = binary::program(context, &source, &manifest, target)?;
        program.identity = Digest::of(&(&program.identity, &self.arguments));
        program.argv.extend(self.arguments.into_iter().map(OsString::from));
        Ok(program)
    }
}
