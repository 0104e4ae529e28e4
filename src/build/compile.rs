//! Makes a program from code, by its language's commands.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::builder::{BUILD_LIMITS, Bench, BuildFailure, Builder};
use super::cache::{Artifact, read_depfile, shadows};
use super::program::environment;
use super::{Code, Program, Source, Toolchain, header, java, neighbours, template};
use crate::error::{Error, OnFile, Result};
use crate::files::{Digest, entries, extension_of, is_executable, name_of, relative, stem_of};
use crate::sandbox::{Job, Policy};

const BINARY: &str = "main";
pub(super) const DEPFILE: &str = "main.d";

/// One of a language's commands, with its program found and its relative paths anchored at the root.
pub(super) struct Recipe {
    /// As configured.
    pub text: Vec<String>,
    words: Vec<OsString>,
    pub toolchain: Option<Toolchain>,
    /// The paths that it names.
    named: Vec<PathBuf>,
}

/// The values of the placeholders.
pub(super) struct Places<'a> {
    pub main: &'a Path,
    /// What `{sources}` or `{class_source}` stands for.
    pub sources: Vec<OsString>,
    pub binary: PathBuf,
    pub dir: &'a Path,
    pub main_class: String,
    pub root: &'a Path,
}

impl Recipe {
    fn new(builder: &Builder, text: Vec<String>) -> Result<Self> {
        let toolchain = text
            .first()
            .filter(|word| !word.contains('{'))
            .map(|name| builder.toolchain(name))
            .transpose()?;
        let mut words: Vec<OsString> = text.iter().map(OsString::from).collect();
        let mut named = Vec::new();
        for (word, pair) in words.iter_mut().skip(1).zip(text.windows(2)) {
            let rooted = pair[1].replace("{root}", &builder.root().to_string_lossy());
            if let Some((anchored, path)) = template::anchor(&rooted, builder.root(), &pair[0]) {
                *word = anchored;
                named.push(path);
            }
        }
        if let Some(toolchain) = &toolchain {
            words[0] = toolchain.path.clone().into();
        }
        Ok(Self { text, words, toolchain, named })
    }

    pub fn uses(&self, placeholder: &str) -> bool {
        self.text.iter().any(|word| word.contains(placeholder))
    }

    fn reads(&self) -> impl Iterator<Item = &PathBuf> {
        self.toolchain.iter().flat_map(|toolchain| &toolchain.reads).chain(&self.named)
    }

    pub fn identity(&self) -> String {
        let is_library = |file: &PathBuf| ["a", "so", "rlib", "jar"].contains(&extension_of(file));
        let folders = self.named.iter().filter(|path| !path.starts_with("/usr"));
        let libraries = folders.flat_map(|folder| entries(folder)).filter(is_library);
        let files = self.named.iter().filter(|path| path.is_file()).cloned().chain(libraries);
        let named: Vec<_> = files.map(|path| crate::files::digest_file(&path).ok()).collect();
        Digest::of(&(
            &self.text,
            self.toolchain.as_ref().map(|toolchain| &toolchain.identity),
            named,
        ))
    }

    pub fn argv(&self, places: &Places<'_>) -> Vec<OsString> {
        let value = |name: &str| match name {
            "source" | "sources" => Some(places.main.into()),
            "class_source" => places.sources.first().cloned(),
            "source_dir" => places.main.parent().map(OsString::from),
            "main_class" => Some(places.main_class.as_str().into()),
            "binary" => Some(places.binary.clone().into()),
            "dir" => Some(places.dir.into()),
            "depfile" => Some(places.dir.join(DEPFILE).into()),
            "classpath" => {
                let given = std::env::var_os("CLASSPATH").unwrap_or_default();
                let more =
                    std::env::split_paths(&given).filter_map(|path| std::path::absolute(path).ok());
                std::env::join_paths([places.dir.to_path_buf()].into_iter().chain(more))
                    .ok()
                    .or(Some(places.dir.into()))
            }
            "root" => Some(places.root.into()),
            _ => None,
        };
        let expand = |word: &OsString| match word.to_str() {
            Some("{sources}" | "{class_source}") => places.sources.clone(),
            _ => vec![template::fill(word, &value)],
        };
        self.words.iter().flat_map(expand).collect()
    }

    /// The job that builds into `places.dir`, with `flags` after the program's name.
    pub fn job(
        &self,
        builder: &Builder,
        places: &Places<'_>,
        flags: Vec<OsString>,
        policy: Policy,
    ) -> Job {
        let memory = |name: &str| name.ends_with("_mib").then(|| "1024".into());
        let mut argv: Vec<_> =
            self.argv(places).iter().map(|word| template::fill(word, &memory)).collect();
        argv.splice(1..1, flags);
        Job::new(
            argv,
            environment(&builder.site.env, places.dir),
            places.dir,
            Arc::new(policy.read(self.reads())),
            BUILD_LIMITS,
        )
    }
}

fn places<'a>(code: &'a Code, dir: &'a Path, root: &'a Path, main_class: &str) -> Places<'a> {
    let sources = [&code.main].into_iter().chain(&code.others).map(OsString::from).collect();
    Places {
        main: &code.main,
        sources,
        binary: dir.join(BINARY),
        dir,
        main_class: main_class.into(),
        root,
    }
}

pub fn program(bench: &mut Bench<'_>, source: &Source) -> Result<Program, BuildFailure> {
    let builder = bench.builder;
    let code = source.code().ok_or_else(|| Error::judge("there is no code to build"))?;
    let (language, site) = (&code.language, &builder.site);
    let mut run = language.run.clone();
    if builder.debug {
        run.splice(1..1, language.debug_flags.iter().cloned());
    }
    let debugging = builder.debug && !language.debug_build.is_empty();
    let build = Recipe::new(
        builder,
        if debugging { &language.debug_build } else { &language.build }.clone(),
    )?;
    let run = Recipe::new(builder, run)?;

    let text = neighbours::source_text(&code.main);
    let libraries = libraries(builder, code, &text);
    let root_if_searched = libraries.iter().any(|path| path.is_file()).then(|| builder.root());
    let own_folder = source.path.is_dir().then(|| source.path.clone());
    let beside = || {
        site.around(&code.main)
            .read(&libraries)
            .list(root_if_searched)
            .reveal(own_folder.iter().chain(&source.trusted_with).chain(&code.includes))
    };
    let mut sources: Vec<_> = [&code.main].into_iter().chain(&code.others).cloned().collect();
    sources.extend(
        build.named.iter().filter(|path| builder.workspace.languages.of(path).is_some()).cloned(),
    );
    // Each source overwrites the dependency file, so with several it tells of only one.
    if language.is_interpreted()
        || !build.uses("{depfile}")
        || own_folder.is_some()
        || sources.len() > 1
    {
        let visible = site.policy.clone().join(&beside()).read(&build.named).read(&run.named);
        let searched =
            code.main.parent().map(Path::to_path_buf).into_iter().chain(libraries.clone());
        let searched = searched.chain(
            [&site.libraries, &build.named, &run.named, &code.includes]
                .into_iter()
                .flatten()
                .cloned(),
        );
        sources = builder.used_by(&sources, &searched.collect::<Vec<_>>(), &visible);
        sources
            .extend(own_folder.iter().flat_map(|folder| neighbours::files_under(folder, &visible)));
    }
    let includes: Vec<_> = code.includes.iter().map(|dir| relative(dir, builder.root())).collect();
    let searched: Vec<_> = site.libraries.iter().map(|dir| relative(dir, builder.root())).collect();
    let key = Digest::of(&(build.identity(), builder.digest(&sources), includes, searched));

    let classes = match build.uses("{class_source}") || run.uses("{main_class}") {
        true => java::Classes::of(&text, &code.main),
        false => java::Classes::default(),
    };
    let artifact = if build.text.is_empty() {
        Artifact {
            folder: code.main.parent().unwrap_or(builder.root()).into(),
            inputs: Vec::new(),
            identity: key,
        }
    } else {
        builder.cache("builds").get_or_make(&key, |folder| {
            let policy = site
                .with_search_path()
                .join(&beside())
                .read(builder.workspace.exists().then(|| builder.root()));
            let library_beside = code
                .main
                .ancestors()
                .nth(2)
                .filter(|dir| dir.parent().is_some() && !builder.workspace.exists());
            let read = compile(bench, code, &build, &classes, folder, policy.read(library_beside))?;
            Ok::<_, BuildFailure>([read, sources.clone()].concat())
        })?
    };

    let places = places(code, &artifact.folder, builder.root(), &classes.main);
    let argv = run.argv(&places);
    if Path::new(&argv[0]).starts_with(&artifact.folder) && !build.text.is_empty() {
        make_runnable(Path::new(&argv[0]), &language.name)?;
    }
    let policy = match run.toolchain {
        _ if language.is_interpreted() => site.with_search_path().join(&beside()),
        Some(_) => site.with_search_path(),
        None => site.policy.clone(),
    };
    let policy = policy
        .read(run.reads())
        .read(build.toolchain.iter().flat_map(|toolchain| &toolchain.reads));
    let policy = policy.reveal((!build.text.is_empty()).then_some(&artifact.folder));
    // Data that a program reads as it runs decides its results, though not its build.
    let data = if site.libraries.is_empty() {
        Vec::new()
    } else {
        builder.used_by(
            std::slice::from_ref(&code.main),
            &builder.workspace.sandbox.read,
            &site.policy,
        )
    };
    let identity = Digest::of(&(&artifact.identity, run.identity(), builder.digest(&data)));
    sources.extend(artifact.inputs.into_iter().filter(|input| !input.starts_with("/usr")));
    Ok(Program {
        out_of_memory: language.out_of_memory.clone(),
        ..builder.program(argv, policy, identity, sources)
    })
}

/// Builds into `folder`, and returns the files that were read.
fn compile(
    bench: &mut Bench<'_>,
    code: &Code,
    build: &Recipe,
    classes: &java::Classes,
    folder: &Path,
    mut policy: Policy,
) -> Result<Vec<PathBuf>, BuildFailure> {
    let builder = bench.builder;
    let mut places = places(code, folder, builder.root(), &classes.main);
    if build.uses("{class_source}") {
        let copy = folder.join(format!(
            "{}.{}",
            classes.file_stem,
            extension_of(&code.main).to_lowercase()
        ));
        let decoded = crate::files::Decoded::open(&code.main, false)?;
        decoded.blob.save(&copy).writing(&copy)?;
        places.sources[0] = copy.into();
    }
    let (mut read, mut flags) = (Vec::new(), Vec::<OsString>::new());
    let mut includes =
        if code.language.include_flag.is_some() { code.includes.clone() } else { Vec::new() };
    if let Some(header) = header::precompiled(bench, code, build)? {
        policy = policy.reveal([&header.folder]);
        includes.insert(0, header.folder);
        read.extend(header.inputs);
        flags.push(header::SPARE_COLLECTIONS.into());
    }
    flags.extend(includes.iter().map(|dir| {
        OsString::from_iter([
            OsStr::new(code.language.include_flag.as_deref().unwrap_or_default()),
            dir.as_os_str(),
        ])
    }));
    bench.step(build.job(builder, &places, flags, policy), std::slice::from_ref(&code.main))?;
    let listed: Vec<_> =
        read_depfile(&folder.join(DEPFILE)).into_iter().map(|path| folder.join(path)).collect();
    read.extend(
        listed.iter().filter(|path| !path.starts_with("/usr")).flat_map(|path| shadows(path)),
    );
    read.extend(listed);
    Ok(read)
}

/// The code in the source's language at the top of the workspace, in files or folders, that the
/// source names; and then what that code names.
fn libraries(builder: &Builder, code: &Code, text: &str) -> Vec<PathBuf> {
    let mut candidates =
        if code.language.is_interpreted() { entries(builder.root()) } else { Vec::new() };
    candidates.retain(|path| !builder.site.policy.hides(path) && *path != code.main);
    let in_language =
        |file: &PathBuf| code.language.extensions.iter().any(|known| known == extension_of(file));
    let (mut found, mut texts) = (Vec::new(), vec![text.to_owned()]);
    while let Some(text) = texts.pop() {
        for path in candidates.extract_if(.., |path| neighbours::mentions(&text, &stem_of(path))) {
            let files = neighbours::files_under(&path, &Policy::default().read([&path]));
            let before = texts.len();
            texts.extend(
                files.into_iter().filter(in_language).map(|file| neighbours::source_text(&file)),
            );
            found.extend((texts.len() > before).then_some(path));
        }
    }
    found
}

/// Some caches and archives lose the executable bit.
pub(super) fn make_runnable(binary: &Path, language: &str) -> Result<()> {
    if !binary.is_file() {
        let cause = format!("the build for {language} succeeded, but made no {}", name_of(binary));
        return Err(Error::judge(cause).remedy("make its `build` command write {binary}"));
    }
    if !is_executable(binary) {
        std::fs::set_permissions(binary, std::fs::Permissions::from_mode(0o755)).writing(binary)?;
    }
    Ok(())
}
