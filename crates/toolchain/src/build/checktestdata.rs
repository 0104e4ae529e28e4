//! Makes a Python script of a validator in the checktestdata language.

use judge_core::error::Error;
use judge_core::error::OnFile;
use judge_core::files::{Digest, Part, name_of, write_atomically};

use super::compiling::compile;
use super::compiling::diagnose::BuildFailure;
use super::context::BuildContext;
use super::program::Program;
use super::sources::source::{Kind, Source};

const INTERPRETER: &str = include_str!("checktestdata.py");

pub fn program(context: &mut BuildContext<'_>, source: &Source) -> Result<Program, BuildFailure> {
    let text = std::fs::read(&source.path).reading(&source.path)?;
    let script = format!("{INTERPRETER}\n\nmain(b\"{}\")\n", text.escape_ascii());
    let folder = context.cache.store.folder(Part::Validators)?.join(Digest::of(&script));
    let path = folder.join(name_of(&source.path) + ".py");
    if !path.is_file() {
        write_atomically(&path, script.as_bytes()).writing(&path)?;
    }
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
