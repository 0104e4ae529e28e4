//! Builds changed copies of a solution. The user's own file is only ever read.

use std::path::Path;
use std::sync::Arc;

use judge_core::error::{OnFile, Result};
use judge_core::files::{Decoded, Digest, Part, extension_of, name_of, write_atomically};
use judge_core::model::Attempt;
use judge_engine::run::Session;
use judge_sandbox::Worker;
use judge_toolchain::build::tokens::Syntax;
use judge_toolchain::build::{Kind, Program, Source};

pub struct Original<'a> {
    source: &'a Source,
    file: &'a Path,
    pub syntax: Syntax,
    pub text: String,
}

impl<'a> Original<'a> {
    /// `None` if it is not a source in a language that has mutants.
    pub fn of(source: &'a Source) -> Result<Option<Self>> {
        let Some((file, syntax)) =
            source.main_file().and_then(|file| Some((file, Syntax::of(extension_of(file))?)))
        else {
            return Ok(None);
        };
        Ok(Some(Self { source, file, syntax, text: Decoded::open(file, false)?.blob.to_text()? }))
    }

    /// The program that has `text` in place of the main file. `None` if that does not build.
    pub fn build(
        &self,
        text: &str,
        session: &Session<'_>,
        worker: &mut Worker,
    ) -> Attempt<Option<Arc<Program>>> {
        let copy = session
            .cache
            .store
            .folder(Part::Mutants)?
            .join(Digest::of(&text))
            .join(name_of(self.file));
        if !std::fs::read(&copy).is_ok_and(|old| old == text.as_bytes()) {
            write_atomically(&copy, text.as_bytes()).writing(&copy)?;
        }
        let source = match &self.source.kind {
            Kind::Code(_) => {
                Source { path: copy.clone(), ..self.source.clone() }.with_code(|code| {
                    code.main.clone_from(&copy);
                    code.includes.extend(
                        self.file.parent().filter(|_| self.syntax == Syntax::C).map(Into::into),
                    );
                })
            }
            _ => match Source::at(&copy, &session.workspace.languages) {
                Ok(alone) => alone,
                Err(_) => return Ok(None),
            },
        };
        match session.builder.build(&source, worker) {
            Ok(program) => Ok(Some(program)),
            Err(failure) => failure.into_compile_error().map(|_| None),
        }
    }
}
