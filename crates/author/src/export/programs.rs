//! The files of a program, and the commands that build and run it without judge.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_core::files::{entries, extension_of, relative, resolve, source_text, stem_of};
use judge_core::model::{Attempt, words};
use judge_toolchain::build::outline::{defines_main, imported_names, with_tokens};
use judge_toolchain::build::{Classes, Code, Source, project};

use super::draft::Draft;

/// A program's sources.
pub struct Sources {
    /// The lowest folder that has them all.
    pub root: PathBuf,
    pub files: BTreeSet<PathBuf>,
    main: PathBuf,
    /// In Java, which names a file after its class.
    classes: Option<Classes>,
}

impl Sources {
    /// What the compiler says that it read, the files beside it that a script or a class uses, and those that it was `seen` to read.
    pub fn of(
        draft: &Draft<'_>,
        source: &Source,
        code: &Code,
        seen: &BTreeSet<PathBuf>,
    ) -> Attempt<Self> {
        let session = draft.session;
        let mut files: BTreeSet<_> = code.others.iter().chain([&code.main]).cloned().collect();
        if code.language.build.iter().any(|word| word.contains("{depfile}")) {
            match session.builder.build_shared(source, &mut session.pool.first()) {
                Ok(program) => files.extend(program.own_sources()),
                Err(failure) => _ = failure.into_compile_error()?,
            }
        } else {
            add_imported(&code.main, code, &mut files);
        }
        files.extend(seen.iter().cloned().chain(project::companions(&code.main)));
        let files: BTreeSet<_> =
            files.into_iter().map(|file| judge_core::files::resolve(&file)).collect();
        let holds_all = |folder: &&Path| files.iter().all(|file| file.starts_with(folder));
        let root = code.main.ancestors().skip(1).find(holds_all).unwrap_or(Path::new("/")).into();
        let classes = (extension_of(&code.main) == "java")
            .then(|| Classes::of(&source_text(&code.main), &code.main));
        Ok(Self { root, files, main: code.main.clone(), classes })
    }

    /// The path of a copy of `file`, from a copy of `root`.
    pub fn place(&self, file: &Path) -> PathBuf {
        let place = PathBuf::from(relative(file, &self.root));
        match self.classes.as_ref().filter(|_| file == self.main) {
            Some(classes) => place.with_file_name(format!("{}.java", classes.file_stem)),
            None => place,
        }
    }

    pub fn is_flat(&self) -> bool {
        self.files.iter().all(|file| file.parent() == Some(&self.root))
    }

    pub fn copy_to(&self, folder: &Path, draft: &mut Draft<'_>) {
        for file in &self.files {
            draft.copy(file, &folder.join(self.place(file)));
        }
    }
}

fn add_imported(file: &Path, code: &Code, files: &mut BTreeSet<PathBuf>) {
    let names = match code.language.is_interpreted() {
        true => imported_names(file),
        false => {
            with_tokens(file, |tokens| tokens.iter().map(|token| token.text.to_owned()).collect())
        }
    };
    for other in entries(file.parent().unwrap_or(file)) {
        let is_used =
            extension_of(&other) == extension_of(file) && names.contains(stem_of(&other).as_str());
        if is_used
            && (code.language.is_interpreted() || !defines_main(&other))
            && files.insert(other.clone())
        {
            add_imported(&other, code, files);
        }
    }
}

/// How to build and run a jury program whose sources are copied into a wrapper's folder.
pub struct Commands {
    /// A line for a shell, in that folder.
    pub build: Option<String>,
    /// `{here}` stands for that folder.
    pub run: Vec<String>,
}

impl Commands {
    /// The sources are in `subfolder`, which may be empty, and what is built is named after `role`.
    /// `None` if its language's commands need something that only judge fills in.
    pub fn of(
        code: &Code,
        sources: &Sources,
        subfolder: &str,
        role: &str,
        workspace: &Path,
    ) -> Option<Self> {
        let inside = |path: &Path| {
            path.starts_with(&sources.root).then(|| {
                Path::new(".").join(subfolder).join(sources.place(path)).display().to_string()
            })
        };
        let fill = |command: Vec<String>, here: &str| -> Option<Vec<String>> {
            let main = format!("{here}/{}", inside(&code.main)?);
            let values = [
                ("{source}", main.clone()),
                ("{class_source}", main.clone()),
                ("{source_dir}", format!("{here}/{}", inside(code.main.parent()?)?)),
                ("{binary}", format!("{here}/{role}.bin")),
                ("{depfile}", format!("{here}/{role}.d")),
                (
                    "{package_root}",
                    format!(
                        "{here}/{}",
                        inside(project::package_root(&code.main)).unwrap_or_default()
                    ),
                ),
                (
                    "{main_class}",
                    sources
                        .classes
                        .as_ref()
                        .map_or(stem_of(&code.main), |classes| classes.main.clone()),
                ),
                ("{dir}", here.into()),
                ("{root}", here.into()),
                ("{classpath}", here.into()),
                ("{cwd}", ".".into()),
                ("{heap_mib}", "1024".into()),
                ("{memory_mib}", "1024".into()),
                ("{stack_mib}", "64".into()),
                ("{stack_kib}", "7000".into()),
            ];
            let mut filled = Vec::new();
            for word in command {
                if word == "{sources}" {
                    let own_files = [&code.main].into_iter().chain(&code.others);
                    filled.extend(own_files.filter_map(|file| inside(file)));
                } else if word.contains("{copy}") {
                    return None;
                } else {
                    filled.push(
                        values.iter().fold(word, |word, (name, value)| word.replace(name, value)),
                    );
                }
            }
            Some(filled)
        };
        let language = &code.language;
        let mut build = fill(language.build_command(false, &[]), ".")?;
        if let Some(flag) = &language.include_flag {
            // The folders of the user's own flags start from the workspace.
            let named = language
                .build_flags
                .iter()
                .map(|word| resolve(&workspace.join(word.strip_prefix(flag).unwrap_or(word))));
            let folders =
                named.filter(|folder| folder.is_dir()).chain(code.includes.iter().cloned());
            build.extend(folders.filter_map(|folder| Some(format!("{flag}{}", inside(&folder)?))));
        }
        let build = language.takes_flags().then(|| {
            build.iter().map(|word| words::shell_word(word)).collect::<Vec<_>>().join(" ")
        });
        Some(Self { build, run: fill(language.run_command(false), "{here}")? })
    }
}
