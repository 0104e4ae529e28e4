//! Makes a Python script of a validator in the checktestdata language.

use judge_core::error::{Error, OnFile};
use judge_core::files::name_of;

use super::compiling::compile;
use super::compiling::diagnose::BuildFailure;
use super::context::BuildContext;
use super::program::Program;
use super::sources::source::{Kind, Source};

const INTERPRETER: &str = include_str!("checktestdata.py");

pub fn program(context: &mut BuildContext<'_>, source: &Source) -> Result<Program, BuildFailure> {
    let text = std::fs::read(&source.path).reading(&source.path)?;
    let script = format!("{INTERPRETER}\n\nmain(b\"{}\")\n", text.escape_ascii());
    let path =
        super::hosts::own_source(&context.cache.store, &(name_of(&source.path) + ".py"), &script)?;
    match Source::at(&path, &context.workspace.languages) {
        Ok(ref script @ Source { kind: Kind::Code(ref code), .. }) => {
            compile::program(context, script, code, None)
        }
        _ => Err(Error::in_file(
            &source.path,
            "it needs Python, and no language has the extension py",
        )
        .remedy("give Python its extension back in judge.toml")
        .into()),
    }
}
