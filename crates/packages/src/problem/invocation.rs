//! A problem's own programs, with their arguments.

use std::path::Path;

use judge_core::error::{Error, Result, did_you_mean, shown};
use judge_core::files::{entries, name_of, resolve};
use judge_core::model::words::shell_word;
use judge_toolchain::build::{Kind, Source, which};
use judge_toolchain::config::{Languages, Protocol};

/// A program and its arguments.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub source: Source,
    pub args: Vec<String>,
}

/// A checker, an interactor or a validator.
#[derive(Clone, Debug)]
pub struct Tool {
    pub call: Invocation,
    pub protocol: Protocol,
}

impl Invocation {
    pub fn of(source: Source) -> Self {
        Self { source, args: Vec::new() }
    }

    /// Whether `{name}` is in its arguments.
    pub fn has(&self, name: &str) -> bool {
        self.args.iter().any(|arg| arg.contains(&format!("{{{name}}}")))
    }

    /// The same call, with `{name}` replaced in its arguments.
    pub fn with(&self, name: &str, value: impl ToString) -> Self {
        let placeholder = format!("{{{name}}}");
        let args = self.args.iter().map(|arg| arg.replace(&placeholder, &value.to_string()));
        Self { source: self.source.clone(), args: args.collect() }
    }

    /// Reads `gen.rs 1 2`: a source or executable from `base`, or a program on the PATH, and its arguments.
    pub fn parse(text: &str, base: &Path, languages: &Languages) -> Result<Self> {
        let words =
            if base.join(text).is_file() { Some(vec![text.into()]) } else { shlex::split(text) };
        let Some((first, args)) = words.as_ref().and_then(|words| words.split_first()) else {
            return Err(Error::usage(format!("`{text}` is empty, or has an unclosed quote"))
                .remedy("name a program, then its arguments"));
        };
        let path = resolve(&base.join(first));
        if !path.exists() && which(first, base).is_some() {
            let fixed = args.iter().take_while(|arg| !arg.contains('{')).count();
            let command: Vec<_> =
                [first].into_iter().chain(&args[..fixed]).map(|word| shell_word(word)).collect();
            let source = Source::new(base, Kind::Command(command.join(" "))).trusted_with(base);
            return Ok(Self { source, args: args[fixed..].to_vec() });
        }
        let source = Source::at(&path, languages).map_err(|why| {
            let beside: Vec<_> =
                entries(path.parent().unwrap_or(base)).iter().map(|file| name_of(file)).collect();
            let guess = did_you_mean(&name_of(&path), beside.iter().map(String::as_str))
                .filter(|_| !path.exists());
            let remedy = guess.unwrap_or_else(|| {
                format!("name a source file or an executable, relative to {}", shown(base))
            });
            Error::usage(format!("cannot use {}: {why}", shown(&path))).remedy(remedy)
        })?;
        let folder = path.parent().unwrap_or(base).to_path_buf();
        // A jury program may use whatever is kept beside it among the cases.
        let among_cases =
            folder.starts_with(base) || folder.ancestors().any(|step| step.ends_with("problems"));
        Ok(Self {
            source: if among_cases { source.trusted_with(&folder) } else { source },
            args: args.to_vec(),
        })
    }
}
