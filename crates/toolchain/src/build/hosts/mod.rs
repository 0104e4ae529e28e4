//! The programs of judge's own that a search's shortcuts need. They are built with the user's compilers.

use std::path::PathBuf;

use judge_core::error::{OnFile, Result};
use judge_core::files::{Digest, Part, Store, write_atomically};
use judge_sandbox::HostKind;

use super::program::Program;
use super::sources::source::{Code, Kind, Source};
use crate::config::Languages;

/// Puts a source that judge brings into the cache, and returns its path.
pub(super) fn own_source(store: &Store, name: &str, text: &str) -> Result<PathBuf> {
    let path = store.folder(Part::OwnSources)?.join(Digest::of(&text)).join(name);
    if !path.is_file() {
        write_atomically(&path, text.as_bytes()).writing(&path)?;
    }
    Ok(path)
}

/// `None` if a host of this kind needs nothing built, or its language is not there.
pub fn host_source(kind: HostKind, languages: &Languages, store: &Store) -> Option<Source> {
    let (language, name, text, flags): (_, _, _, &[&str]) = match kind {
        HostKind::Python => return None,
        HostKind::Native => {
            ("c", "fork_host.c", include_str!("fork_host.c"), &["-shared", "-fPIC"])
        }
        HostKind::Jvm => ("java", "JudgeHost.java", include_str!("JudgeHost.java"), &[]),
    };
    let path = own_source(store, name, text).ok()?;
    let code = Code::new(languages.named(language)?.clone(), path.clone());
    Some(Source {
        flags: flags.iter().map(|flag| flag.to_string()).collect(),
        ..Source::new(&path, Kind::Code(code))
    })
}

/// What a host is started with, once its source is `built`.
pub fn host_code(kind: HostKind, built: &Program) -> Option<PathBuf> {
    if kind == HostKind::Native {
        built.argv.first().map(PathBuf::from)
    } else {
        built.folder.clone()
    }
}
