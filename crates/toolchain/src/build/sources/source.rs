//! What can be made to run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use judge_core::files::{entries, extension_of, is_clutter, is_executable, name_of, stem_of};
use judge_core::model::Unusable;

use super::outline::defines_main;
use crate::build::commands::template;
use crate::config::{Language, Languages};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    /// The file or folder that the user knows it by; for a command, the folder that its paths are relative to.
    pub path: PathBuf,
    pub kind: Kind,
    /// Hidden folders that it may read all the same: a checker's own problem, for instance.
    pub trusted_with: Vec<PathBuf>,
    /// Added to its build.
    pub flags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Code(Code),
    Executable,
    Cargo {
        manifest: PathBuf,
        target: String,
    },
    Command(String),
    /// A folder with a `run` script, or a `build` script that makes one.
    Scripted(Arc<Overlay>),
    /// A validator in the checktestdata language.
    Checktestdata,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    pub language: Arc<Language>,
    pub main: PathBuf,
    /// Further files to compile with `main`.
    pub others: Vec<PathBuf>,
    /// Folders for a C or C++ compiler to search for headers.
    pub includes: Vec<PathBuf>,
    pub overlay: Option<Arc<Overlay>>,
    pub build_limits: BuildLimits,
    /// What its executable is called, for a program that looks at that.
    pub binary_name: &'static str,
}

/// What a package allows a build, in place of the usual limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub struct BuildLimits {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
}

/// What a problem does to a program before it is built.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Overlay {
    /// The folder to copy over a program, by the name of its language.
    pub included: BTreeMap<String, PathBuf>,
    /// `{{name}}` is replaced by its value.
    pub constants: BTreeMap<String, String>,
    /// Sources that are built with each solution in their language, and headers for all.
    pub graders: Vec<PathBuf>,
    /// The name by which a grader may import the solution.
    pub task: String,
    /// Added to a solution's build, by the name of its language.
    pub flags: BTreeMap<String, Vec<String>>,
}

impl Code {
    pub fn new(language: Arc<Language>, main: PathBuf) -> Self {
        Self {
            language,
            main,
            others: Vec::new(),
            includes: Vec::new(),
            overlay: None,
            build_limits: BuildLimits::default(),
            binary_name: "main",
        }
    }
}

impl Overlay {
    pub fn included(&self, language: &str) -> Option<&Path> {
        self.included.get(language).map(PathBuf::as_path)
    }

    pub fn substitute(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (name, value) in &self.constants {
            text = text.replace(&format!("{{{{{name}}}}}"), value);
        }
        text
    }
}

impl Source {
    /// Only for putting builds in order: a compiled language first, and then the longer source.
    pub fn effort_to_build(&self) -> impl Ord + use<> {
        let length = self.main_file().and_then(|file| file.metadata().ok()).map(|meta| meta.len());
        (self.code().is_none_or(|code| !code.language.is_interpreted()), length)
    }

    pub fn new(path: &Path, kind: Kind) -> Self {
        Self { path: path.into(), kind, trusted_with: Vec::new(), flags: Vec::new() }
    }

    /// Recognises a source file, an executable, or a folder of sources.
    pub fn at(path: &Path, languages: &Languages) -> Result<Self, Unusable> {
        let code = |language: &Arc<Language>, main: PathBuf, others| {
            Kind::Code(Code { others, ..Code::new(language.clone(), main) })
        };
        if !path.is_dir() {
            return match (languages.of(path), extension_of(path)) {
                _ if !path.is_file() => Err(Unusable::NoSuchFile),
                (Some(language), _) => Ok(Self::new(path, code(language, path.into(), Vec::new()))),
                (None, "ctd") => Ok(Self::new(path, Kind::Checktestdata)),
                _ if is_executable(path) => Ok(Self::new(path, Kind::Executable)),
                (None, "") => Err(Unusable::NoExtension),
                (None, extension) => Err(Unusable::UnknownExtension(extension.into())),
            };
        }
        let mut files = source_files(path, languages);
        let Some(language) = files.first().and_then(|file| languages.of(file)) else {
            return Err(Unusable::NoSources);
        };
        if files
            .iter()
            .any(|file| languages.of(file).is_some_and(|other| other.name != language.name))
        {
            return Err(Unusable::MixedLanguages);
        }
        let main = files.remove(entry_point(&files));
        Ok(Self::new(path, code(language, main, files)))
    }

    pub fn code(&self) -> Option<&Code> {
        if let Kind::Code(code) = &self.kind { Some(code) } else { None }
    }

    /// Adjusts it, if it is code.
    pub fn with_code(mut self, change: impl FnOnce(&mut Code)) -> Self {
        if let Kind::Code(code) = &mut self.kind {
            change(code);
        }
        self
    }

    pub fn trusted_with(mut self, folder: &Path) -> Self {
        self.trusted_with.push(folder.into());
        self
    }

    /// Adds `flags`, whose relative paths start from `base`, to its build.
    pub fn with_flags(mut self, flags: &[String], base: &Path) -> Self {
        let previous = [""].into_iter().chain(flags.iter().map(String::as_str));
        for (word, previous) in flags.iter().zip(previous) {
            let anchored = template::anchor(word, base, previous).filter(|_| self.code().is_some());
            self.flags
                .push(anchored.map_or(word.clone(), |found| found.word.to_string_lossy().into()));
        }
        self
    }

    /// Whether a compiler makes it.
    pub fn takes_flags(&self) -> bool {
        match &self.kind {
            Kind::Code(code) => code.language.takes_flags(),
            Kind::Cargo { .. } => true,
            Kind::Executable | Kind::Command(_) | Kind::Scripted(_) | Kind::Checktestdata => false,
        }
    }

    /// The commands that build it, build it for debugging, and run it, with their placeholders.
    pub fn commands(&self) -> Vec<(&'static str, Vec<String>)> {
        match &self.kind {
            Kind::Code(Code { language, .. }) => {
                let [build, debug] =
                    [false, true].map(|is_debug| language.build_command(is_debug, &self.flags));
                let debug = if debug == build { Vec::new() } else { debug };
                vec![("build", build), ("debug", debug), ("run", language.run_command(false))]
            }
            Kind::Cargo { target, .. } => {
                let cargo = |profile: &[&str]| {
                    let words = [&["cargo", "build", "--bin", target], profile].concat();
                    words.into_iter().map(String::from).chain(self.flags.clone()).collect()
                };
                vec![("build", cargo(&["--release"])), ("debug", cargo(&[]))]
            }
            Kind::Executable | Kind::Command(_) | Kind::Scripted(_) | Kind::Checktestdata => {
                Vec::new()
            }
        }
    }

    /// The file that holds its text, if it has one.
    pub fn main_file(&self) -> Option<&Path> {
        match &self.kind {
            Kind::Code(code) => Some(&code.main),
            Kind::Executable | Kind::Cargo { .. } | Kind::Checktestdata => Some(&self.path),
            Kind::Command(_) | Kind::Scripted(_) => None,
        }
    }

    /// Its file's name, or its command in backticks.
    pub fn label(&self) -> String {
        match &self.kind {
            Kind::Command(command) => format!("`{command}`"),
            _ => name_of(&self.path),
        }
    }

    pub fn language_name(&self) -> &str {
        match &self.kind {
            Kind::Code(code) => &code.language.name,
            Kind::Executable | Kind::Scripted(_) => "executable",
            Kind::Cargo { .. } => "cargo",
            Kind::Checktestdata => "checktestdata",
            Kind::Command(_) => "command",
        }
    }
}

/// The sources in `folder`; where it has none, those of its subfolders.
pub(crate) fn source_files(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    let listed = entries(folder).into_iter().filter(|path| !is_clutter(&name_of(path)));
    let (folders, files): (Vec<_>, Vec<_>) = listed.partition(|path| path.is_dir());
    let own: Vec<_> = files.into_iter().filter(|file| languages.of(file).is_some()).collect();
    let nested = || {
        folders
            .iter()
            .filter(|folder| !folder.is_symlink())
            .flat_map(|folder| source_files(folder, languages))
            .collect()
    };
    if own.is_empty() { nested() } else { own }
}

/// The index of `main.*`, else of the first file that defines a main function, else 0.
pub(crate) fn entry_point(files: &[PathBuf]) -> usize {
    let named = files.iter().position(|file| is_named_main(file));
    let defines = |file: &PathBuf| defines_main(file);
    named.or_else(|| files.iter().position(defines)).unwrap_or(0)
}

pub(crate) fn is_named_main(file: &Path) -> bool {
    matches!(stem_of(file).to_lowercase().as_str(), "main" | "__main__")
}
