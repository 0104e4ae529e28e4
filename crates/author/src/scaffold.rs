//! New workspaces and problems, from templates that a workspace's `templates/` folder can replace.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_core::error::{Error, Result};
use judge_core::files::{
    FileSet, Overwrite, entries, extension_of, is_clutter, name_of, read_text, relative,
    source_text,
};
use judge_core::model::words;
use judge_toolchain::build::which;
use judge_toolchain::config::{Language, Settings, Workspace};

macro_rules! templates {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("templates/", $name)))),*] };
}

/// The default template's files are at the top; another's are in a folder of its name.
const BUILT_IN: &[(&str, &str)] = templates![
    "problem.toml",
    "sample.in",
    "sample.out",
    "solution.rs",
    "solution.c",
    "solution.cpp",
    "solution.java",
    "solution.py",
    "solution.go",
    "solution.kt",
    "solution.js",
    "solution.cs",
    "solution.hs",
    "solution.ml",
    "solution.pas",
    "solution.rb",
    "gen.rs",
    "gen.c",
    "gen.cpp",
    "gen.java",
    "gen.py",
    "jury/checker.py",
    "jury/checker.cpp",
    "jury/checker.rs",
    "jury/interactor.py",
    "jury/interactor.cpp",
    "jury/interactor.rs",
    "aoc/problem.toml",
    "aoc/sample.in",
    "aoc/sample.out",
    "aoc/private/real.out",
    "aoc/solution.rs",
    "aoc/solution.py",
];
const WORKSPACE_FILE: &str = include_str!("templates/workspace.toml");

/// What git is to ignore below `problems/`.
const IGNORED: [&str; 4] =
    ["**/private/**", "!**/private/**/", "!**/private/**/*.out", "!**/private/**/*.ans"];

/// A site's text without what could end a comment or a string, in any language.
fn harmless(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || "\\*\"'`{}$\u{2028}\u{2029}".contains(c);
    text.replace(is_unsafe, "").replace("??", "?")
}

pub struct Scaffold<'a> {
    pub workspace: &'a Workspace,
}

impl Scaffold<'_> {
    /// Makes `dir` a workspace, keeping what is there. Returns the files written.
    pub fn init(dir: &Path, with_templates: bool, overwrite: Overwrite) -> Result<Vec<PathBuf>> {
        let mut file_set = FileSet::default();
        file_set.add(dir.join(Workspace::FILE), WORKSPACE_FILE);
        for (name, text) in BUILT_IN.iter().filter(|_| with_templates) {
            file_set.add(dir.join("templates").join(name), *text);
        }
        let mut written =
            if overwrite == Overwrite::Always { file_set } else { file_set.only_new() }
                .write(overwrite)?;
        for folder in ["problems", "solutions"].map(|name| dir.join(name)) {
            FileSet::make_folder(&folder)?;
        }
        let ignore =
            FileSet::of(&dir.join("problems/.gitignore"), (IGNORED.join("\n") + "\n").as_str());
        written.extend(ignore.only_new().write(Overwrite::Never)?);
        Ok(written)
    }

    /// Whether the file at `path` is just as a built-in template made it for `problem`.
    pub fn is_unedited(path: &Path, problem: &str) -> bool {
        BUILT_IN.iter().any(|(name, text)| {
            *name == name_of(path) && source_text(path) == text.replace("{problem}", problem)
        })
    }

    /// Marks the root, so that commands find it from the folders below. Returns the file, if it is new.
    pub fn mark_root(&self) -> Result<Vec<PathBuf>> {
        FileSet::of(&self.workspace.root.join(Workspace::FILE), WORKSPACE_FILE)
            .only_new()
            .write(Overwrite::Never)
    }

    /// The language called `name`; by default the one that the user's templates or solutions are in,
    /// or else the first that is installed.
    pub fn language(&self, name: Option<&str>) -> Result<&Language> {
        let languages = &self.workspace.languages;
        if let Some(name) = name {
            return Ok(languages.find(name)?);
        }
        let own: Vec<_> = self
            .template_folders()
            .iter()
            .flat_map(|folder| entries(folder))
            .filter(|file| judge_core::files::stem_of(file) == "solution")
            .collect();
        let mut solutions = entries(&self.workspace.solutions());
        solutions.sort_by_key(|file| {
            std::cmp::Reverse(file.metadata().and_then(|meta| meta.modified()).ok())
        });
        let used = own
            .iter()
            .filter(|_| own.len() == 1)
            .chain(&solutions)
            .find_map(|file| languages.of(file));
        let mut usual = ["rust", "cpp", "python", "java", "c"]
            .into_iter()
            .filter_map(|name| languages.named(name));
        let installed = || {
            usual.find(|language| {
                language.programs().all(|program| which(program, &self.workspace.root).is_some())
            })
        };
        Ok(used.or_else(installed).map_or_else(|| languages.find("rust"), Ok)?)
    }

    /// A later one's files replace an earlier one's.
    fn template_folders(&self) -> Vec<PathBuf> {
        let owners = Workspace::personal_folder().into_iter().chain([self.workspace.root.clone()]);
        owners.map(|folder| folder.join("templates")).collect()
    }

    /// The files of a template, by name: the user's over the built-in ones.
    fn files(&self, template: Option<&str>) -> Result<BTreeMap<String, String>> {
        let prefix = template.map(|name| format!("{name}/")).unwrap_or_default();
        let belongs = |name: &&str| template.is_some() || !name.contains('/');
        let built_in = BUILT_IN.iter().filter_map(|(name, text)| {
            Some((name.strip_prefix(&prefix).filter(belongs)?.into(), (*text).into()))
        });
        let mut files: BTreeMap<String, String> = built_in.collect();
        for folder in self.template_folders().iter().map(|folder| folder.join(&prefix)) {
            let own = walkdir::WalkDir::new(&folder).follow_links(true).into_iter().flatten();
            for entry in own
                .filter(|entry| entry.file_type().is_file() && !is_clutter(&name_of(entry.path())))
            {
                let name = relative(entry.path(), &folder);
                if belongs(&name.as_str()) {
                    files.insert(name, read_text(entry.path())?);
                }
            }
        }
        if files.is_empty() {
            let cause = format!("there is no template `{}`", template.unwrap_or_default());
            return Err(Error::usage(cause)
                .remedy("use `aoc`, or make a folder of that name in templates/"));
        }
        Ok(files)
    }

    /// Where the main solution of `problem` goes: into the Cargo package, if Rust has one.
    pub fn solution_path(&self, problem: &str, language: &Language) -> PathBuf {
        let solutions = self.workspace.solutions();
        let is_cargo = language.name == "rust" && solutions.join("Cargo.toml").exists();
        if is_cargo { solutions.join("src/bin") } else { solutions }
            .join(format!("{problem}.{}", language.extensions[0]))
    }

    /// The template's solution; an empty file in a language that has no template.
    pub fn solution(
        &self,
        problem: &str,
        language: &Language,
        template: Option<&str>,
        about: &Settings,
    ) -> Result<String> {
        let find = |files: BTreeMap<String, String>| {
            let extensions = language.extensions.iter().chain(&language.template);
            extensions
                .filter_map(|extension| files.get(&format!("solution.{extension}")))
                .next()
                .cloned()
        };
        let text = find(self.files(template)?).or(find(self.files(None)?)).unwrap_or_default();
        let facts = [
            ("{problem.title}", about.title.clone().or(Some(problem.into()))),
            ("{problem.url}", about.url.clone()),
            ("{problem.time_limit}", about.time_limit.map(|time| words::duration(time.0))),
            ("{problem.memory_limit}", about.memory_limit.map(|size| words::size(size.0))),
        ];
        Ok(facts.into_iter().fold(text.replace("{problem}", problem), |text, (field, fact)| {
            text.replace(field, &harmless(&fact.unwrap_or_default()))
        }))
    }

    /// The file name and the text of a checker or an interactor: in `language` if there is such a
    /// template, and else in Python.
    pub fn jury_program(
        &self,
        role: &str,
        problem: &str,
        language: &Language,
    ) -> Result<(String, String)> {
        let files = self.files(Some("jury"))?;
        let extensions = language.extensions.iter().map(String::as_str).chain(["py"]);
        let mut found =
            extensions.filter_map(|extension| files.get_key_value(&format!("{role}.{extension}")));
        let (name, text) = found
            .next()
            .ok_or_else(|| Error::judge(format!("there is no template for a {role}")))?;
        Ok((name.clone(), text.replace("{problem}", problem)))
    }

    /// A problem and its solution. The reference for `stress` starts as a copy of the solution.
    pub fn problem(
        &self,
        name: &str,
        language: &Language,
        template: Option<&str>,
    ) -> Result<FileSet> {
        let dir = self.workspace.problems().join(name);
        let extension = &language.extensions[0];
        let files = self.files(template)?;
        let mut file_set = FileSet::default();
        let solution = self.solution(name, language, template, &Settings::default())?;
        let has_generator = files.contains_key(&format!("gen.{extension}"));
        for (file, text) in &files {
            let is_code = self.workspace.languages.of(Path::new(file)).is_some();
            let is_for_one_language = ["solution", "gen", "brute"]
                .contains(&judge_core::files::stem_of(Path::new(file)).as_str())
                && is_code;
            if file.starts_with("solution.")
                || (is_for_one_language && extension_of(Path::new(file)) != extension)
            {
                continue;
            }
            let text = if has_generator || !text.contains("gen.{extension}") {
                text
            } else {
                text.split("\n[stress]").next().unwrap_or(text)
            };
            let text = text.replace("{extension}", extension);
            file_set.add(
                dir.join(file),
                if is_code { text.replace("{problem}", name) } else { text }.as_str(),
            );
        }
        if has_generator && !files.contains_key(&format!("brute.{extension}")) {
            file_set.add(dir.join(format!("brute.{extension}")), solution.as_str());
        }
        files.keys().for_each(|file| file_set.keep_private(&dir, file));
        file_set.add(self.solution_path(name, language), solution.as_str());
        Ok(file_set)
    }
}
