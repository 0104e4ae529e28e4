//! Makes one file of a solution, and hands it over only if it builds on its own and does what the solution does.

use std::path::{Path, PathBuf};

use judge_core::error::{Error, OnFile, Result, shown};
use judge_core::files::{
    Access, Digest, FileSet, Overwrite, Part, extension_of, hash_blob, name_of, read_text, resolve,
    stem_of, write_atomically,
};
use judge_core::model::naming::{is_private, is_source};
use judge_core::model::{Attempt, Verdict};
use judge_engine::evaluate::Tryout;
use judge_engine::run::{Session, prepare};
use judge_packages::{Selection, Solution};
use judge_report::wording;
use judge_toolchain::build::tokens::Syntax;
use judge_toolchain::build::{Code, Kind, Source, project};

use super::c::bundle_c;
use super::cargo::Package;
use super::jvm::bundle_jvm;
use super::python::bundle_python;
use super::rust::bundle_rust;

pub struct Bundle {
    pub text: String,
    /// How many cases it was run on.
    pub cases: usize,
    /// It fails one of them, as its source does.
    pub fails: bool,
    /// Those that the site must offer.
    pub crates: Vec<String>,
    /// The files that it was made from.
    sources: Vec<PathBuf>,
}

impl Bundle {
    pub fn write(&self, path: &Path, overwrite: Overwrite) -> Result<Vec<PathBuf>> {
        if path.canonicalize().is_ok_and(|real| self.sources.contains(&real)) {
            return Err(
                Error::in_file(path, "the bundle is made from it").remedy("give -o another name")
            );
        }
        FileSet::of(path, self.text.as_str()).write(overwrite)
    }
}

/// A solution as one text, which has not been tried yet.
pub(crate) struct Combined {
    pub text: String,
    /// The files that went into it, which may lack the main one.
    pub sources: Vec<PathBuf>,
    package: Option<Package>,
}

impl Combined {
    pub fn of(session: &Session<'_>, solution: &Solution) -> Attempt<Self> {
        let source = solution.runnable()?;
        let mut sources = session.program(solution)?.own_sources();
        let mut package = None;
        let text = match &source.kind {
            Kind::Cargo { manifest, .. } => {
                bundle_rust(&source.path, package.insert(Package::read(manifest, &source.flags)?))?
            }
            Kind::Code(code)
                if code.others.is_empty() || ["java", "kt"].contains(&extension_of(&code.main)) =>
            {
                one_file(code, &mut sources, &session.workspace.here)?
            }
            _ => {
                let message = format!(
                    "cannot bundle {}: it is not one main file with the code that it uses",
                    solution.name
                );
                return Err(Error::usage(message)
                    .remedy("name its main source, and keep the rest in headers or modules")
                    .into());
            }
        };
        Ok(Self { text, sources, package })
    }

    /// Those that it still needs.
    pub fn crates(&self) -> Vec<String> {
        self.package.as_ref().map(|package| package.crates_in(&self.text)).unwrap_or_default()
    }
}

pub fn bundle(session: &Session<'_>, selection: &Selection) -> Attempt<Bundle> {
    let (source, combined) =
        (selection.solutions[0].runnable()?, Combined::of(session, &selection.solutions[0])?);
    let (crates, Combined { text, mut sources, package }) = (combined.crates(), combined);
    let program = session.program(&selection.solutions[0])?;
    let mut private = selection.problem.cases.iter().filter(|case| is_private(&case.name));
    if let Some(case) = private.find(|case| program.has_built_in(&case.input)) {
        let message = format!("the bundle would hold the private input {}", shown(&case.input));
        return Err(Error::usage(message)
            .remedy("have the program read its input as it runs")
            .into());
    }
    let alone = build_alone(session, source, &text, package.as_ref())?;
    let verdicts = hold_to_original(session, selection, alone)?;
    let (cases, fails) = (verdicts.len(), verdicts.iter().any(|verdict| verdict.is_failure()));

    sources.extend(source.path.canonicalize());
    Ok(Bundle { text, cases, fails, crates, sources })
}

/// `sources` are the files that the compiler listed. The others that go in are added.
fn one_file(code: &Code, sources: &mut Vec<PathBuf>, here: &Path) -> Result<String> {
    let main = &code.main;
    match extension_of(main) {
        "rs" => bundle_rust(main, &Package::default()),
        "java" | "kt" => {
            let others = if code.others.is_empty() {
                project::companions(main)
            } else {
                code.others.clone()
            };
            sources.extend_from_slice(&others);
            bundle_jvm(main, &others)
        }
        _ if code.language.include_flag.is_some() => bundle_c(main, sources),
        _ if code.language.is_python() => {
            let given = std::env::var_os("PYTHONPATH").unwrap_or_default();
            let own = main
                .parent()
                .into_iter()
                .chain(project::import_root(code, here))
                .map(PathBuf::from);
            let others = std::env::split_paths(&given).filter(|root| root.is_dir());
            let (text, modules) = bundle_python(main, &Vec::from_iter(own.chain(others)))?;
            sources.extend(modules);
            Ok(text)
        }
        _ => match project::companions(main).first() {
            None => read_text(main),
            Some(other) => Err(Error::in_file(
                main,
                format!("it uses {}, and judge cannot join files of its language", shown(other)),
            )
            .remedy("copy what it needs into it")),
        },
    }
}

/// Runs the bundle on each case, and returns the verdicts. It must do as the original does, with no other code.
fn hold_to_original(
    session: &Session<'_>,
    selection: &Selection,
    bundle: Source,
) -> Attempt<Vec<Verdict>> {
    let prepared = prepare(session, std::slice::from_ref(selection), None, &mut ())?.remove(0);
    let jury = prepared.jury.as_ref().map_err(Clone::clone)?;
    let (solution, kept_in) = (&selection.solutions[0], bundle.path.clone());
    let original = session.contestant(solution, &selection.rules, jury)?;
    let as_bundle = Solution { source: Ok(bundle), ..solution.clone() };
    let bundled = session.contestant(&as_bundle, &selection.rules, jury)?;
    let refusal = |why: String| {
        Error::failed(format!("the bundle is not the program that was judged: {why}"))
            .remedy(format!("it is kept in {}", shown(&kept_in)))
    };
    let own_files: Vec<_> =
        bundled.program.files.iter().flat_map(|file| file.canonicalize()).collect();
    let ready: Vec<_> =
        (0..prepared.cases.len()).filter(|index| prepared.cases[*index].is_ready()).collect();
    let results = session.pool.map(&ready, |index, worker| -> Attempt<Verdict> {
        let trial = prepared.open(*index)?;
        let (tried, observed) = worker.observe(|worker| bundled.try_on(&trial, worker));
        let tried = tried?.unless_fault()?;
        let read = observed
            .sightings
            .iter()
            .filter(|seen| seen.access == Access::Read && seen.stamp.is_some());
        let is_other_code = |file: &&Path| {
            (is_source(&name_of(file)) || ["class", "jar"].contains(&extension_of(file)))
                && !file.canonicalize().is_ok_and(|real| own_files.contains(&real))
                && resolve(file) != resolve(&kept_in)
                && !bundled.program.is_installed(file)
        };
        if let Some(file) = read.map(|seen| seen.path()).find(is_other_code) {
            return Err(refusal(format!("it still reads {}", shown(file))).into());
        }
        let verdict = tried.outcome.verdict;
        if verdict == Verdict::Ac {
            return Ok(verdict);
        }
        let mut run_original = || original.try_on(&trial, worker);
        let output = |tryout: &Tryout| hash_blob(&tryout.execution.last.output).ok();
        let first = run_original()?;
        let name = prepared.cases[*index].name();
        if first.outcome.verdict != verdict {
            return Err(refusal(format!(
                "it gets {verdict} on {name}, and {} gets {}",
                solution.name, first.outcome.verdict
            ))
            .into());
        }
        // An output that has times in it is never the same twice.
        if matches!(verdict, Verdict::Wa | Verdict::Unchecked)
            && output(&first) != output(&tried)
            && output(&first) == output(&run_original()?)
        {
            return Err(refusal(format!("it prints something else on {name}")).into());
        }
        Ok(verdict)
    });
    results.into_iter().collect()
}

/// A class among the `built` files that `text` does not declare. Java's compiler finds those by itself.
fn foreign_class(built: &[PathBuf], text: &str) -> Option<String> {
    let tokens = Syntax::Java.tokens(text);
    let is_declared = |name: &str| {
        let declares = |word| ["class", "interface", "enum", "record"].contains(&word);
        tokens.windows(2).any(|pair| declares(pair[0].text) && pair[1].text == name)
    };
    let classes =
        built.iter().filter(|file| extension_of(file) == "class").map(|file| stem_of(file));
    classes.into_iter().find(|class| !class.contains('$') && !is_declared(class))
}

/// Builds `text` as `original` is built, in a folder that holds none of the user's other code.
fn build_alone(
    session: &Session<'_>,
    original: &Source,
    text: &str,
    package: Option<&Package>,
) -> Attempt<Source> {
    let folder = session.cache.store.folder(Part::Bundles)?.join(Digest::of(&original.path));
    let write = |path: &Path, text: &str| write_atomically(path, text.as_bytes()).writing(path);
    let name = format!("bundle.{}", extension_of(original.main_file().unwrap_or(&original.path)));
    let main = folder.join(&name);
    write(&main, text)?;
    let mut source = Source { path: main.clone(), ..original.clone() }
        .with_code(|code| (code.main, code.others) = (main.clone(), Vec::new()));
    if let (Some(package), Kind::Cargo { manifest, .. }) = (package, &original.kind) {
        // The same versions of the crates need no download.
        if let Some(lock) =
            manifest.ancestors().map(|above| above.join("Cargo.lock")).find(|lock| lock.is_file())
        {
            std::fs::copy(&lock, folder.join("Cargo.lock")).reading(&lock)?;
        }
        write(&folder.join("Cargo.toml"), &package.manifest_for(&name))?;
        source.kind = Kind::Cargo { manifest: folder.join("Cargo.toml"), target: "bundle".into() };
    }
    let why = match session.builder.build(&source, &mut session.pool.first()) {
        Ok(program) => {
            let read =
                program.own_sources().into_iter().find(|file| !file.starts_with(resolve(&folder)));
            match (read, foreign_class(&program.files, text)) {
                (Some(file), _) => format!("it still reads {}", shown(&file)),
                (_, Some(class)) => format!("it lacks the class {class}"),
                _ => return Ok(source),
            }
        }
        Err(failure) => wording::compile_error(&failure.into_compile_error()?),
    };
    let remedy = format!(
        "it is kept in {}; bring the code that it lacks into the source, or name each file outright where it is included",
        shown(&main)
    );
    Err(Error::failed(format!("the bundle does not build on its own: {why}")).remedy(remedy).into())
}
