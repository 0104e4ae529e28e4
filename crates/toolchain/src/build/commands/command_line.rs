//! One of a language's commands, with its program found and the user's relative paths anchored.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use judge_core::files::Digest;
use judge_sandbox::Policy;

use super::template;
use super::toolchain::Toolchain;
use crate::build::artifact::DEPFILE;
use crate::build::compiling::diagnose::BuildFailure;
use crate::build::context::BuildContext;
use crate::build::sources::project;

pub struct CommandLine {
    words: Vec<OsString>,
    pub toolchain: Option<Toolchain>,
    /// The paths that it names.
    named: Vec<PathBuf>,
    /// A digest of its words and its toolchain.
    pub identity: String,
}

/// The values of the placeholders that are known once a build has its folder.
pub struct Placeholders<'a> {
    pub main: &'a Path,
    /// What `{sources}`, `{class_source}` or `{copy}` stands for.
    pub sources: Vec<OsString>,
    pub binary: PathBuf,
    pub dir: &'a Path,
    pub main_class: &'a str,
    pub root: &'a Path,
}

impl CommandLine {
    pub fn new(context: &BuildContext<'_>, text: &[String]) -> Result<Self, BuildFailure> {
        let root = context.root();
        let program = text.first().filter(|word| !word.contains('{'));
        let toolchain = program.map(|name| context.toolchain(name)).transpose()?;
        let mut words: Vec<OsString> = text.iter().map(OsString::from).collect();
        if let Some(toolchain) = &toolchain {
            words[0] = toolchain.path.clone().into();
        }
        let mut named = Vec::new();
        for (word, pair) in words.iter_mut().skip(1).zip(text.windows(2)) {
            // What judge wrote means the same in every folder, even where a user has copied it.
            if context.workspace.languages.is_built_in_word(&pair[0], &pair[1]) {
                continue;
            }
            let from_root = pair[1].replace("{root}", ".");
            if let Some(anchored) = template::anchor(&from_root, root, &pair[0]) {
                *word = anchored.word;
                named.push(anchored.path);
            }
        }
        let portable: Vec<_> =
            words.iter().skip(1).map(|word| context.cache.portable(word)).collect();
        let toolchain_identity = toolchain.as_ref().map(|toolchain| &toolchain.identity);
        let identity = Digest::of(&(text.first(), portable, toolchain_identity));
        Ok(Self { words, toolchain, named, identity })
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn uses(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.to_string_lossy().contains(placeholder))
    }

    /// `policy`, with what the command needs to read.
    pub fn allow(&self, policy: Policy) -> Policy {
        policy
            .installed(self.toolchain.iter().flat_map(|toolchain| &toolchain.reads))
            .read(&self.named)
    }

    pub fn argv(&self, values: &Placeholders<'_>) -> Vec<OsString> {
        let value = |name: &str| match name {
            "source" | "sources" => Some(values.main.into()),
            "class_source" | "copy" => values.sources.first().cloned(),
            "source_dir" => values.main.parent().map(OsString::from),
            "package_root" => Some(project::package_root(values.main).into()),
            "main_class" => Some(values.main_class.into()),
            "binary" => Some(values.binary.clone().into()),
            "dir" => Some(values.dir.into()),
            "depfile" => Some(values.dir.join(DEPFILE).into()),
            "classpath" => Some(class_path(values.dir)),
            "root" => Some(values.root.into()),
            _ => None,
        };
        let expand = |word: &OsString| match word.to_str() {
            Some("{sources}" | "{class_source}") => values.sources.clone(),
            _ => vec![template::fill(word, &value)],
        };
        self.words.iter().flat_map(expand).collect()
    }
}

/// `dir`, the caller's `CLASSPATH`, and the working folder, where a puzzle's input is a resource.
fn class_path(dir: &Path) -> OsString {
    let given = std::env::var_os("CLASSPATH").unwrap_or_default();
    let more = std::env::split_paths(&given).filter_map(|path| std::path::absolute(path).ok());
    std::env::join_paths([dir.to_path_buf()].into_iter().chain(more).chain([".".into()]))
        .unwrap_or_else(|_| dir.into())
}
