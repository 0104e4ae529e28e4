//! Inputs and answers that are made on demand, and kept in the cache.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest as _, Sha256};

use super::Session;
use crate::build::Program;
use crate::error::{Error, OnFile, Result};
use crate::evaluate::{Contestant, Jury, Trial, Worker, build_trusted, generate};
use crate::files::{Blob, Digest, Store, digest_file, write_atomically};
use crate::model::MIB;
use crate::problem::{Case, Problem};

const PART: &str = "generated";

pub fn input(
    session: &Session<'_>,
    problem: &Problem,
    case: &Case,
    worker: &mut Worker,
) -> Result<PathBuf> {
    let recipe = &case.extras().recipe;
    let Some(generator) = &recipe.generator else { return Ok(case.input.clone()) };
    let program = build_trusted(
        &session.builder,
        "generator",
        &generator.call.source,
        worker,
        session.cancel,
    )?;
    let key =
        Digest::of(&(&program.identity, &generator.call.args, &generator.file, &recipe.sha256[0]));
    kept(session.store, &key, &recipe.sha256[0], "input", || {
        generate(&program, generator, problem, worker, session.cancel)
            .and_then(|input| unedited(&program, input))
    })
}

pub fn answer(
    session: &Session<'_>,
    problem: &Problem,
    jury: &Jury,
    case: &Case,
    worker: &mut Worker,
) -> Result<Option<PathBuf>> {
    let extras = case.extras();
    let Some(source) = &extras.recipe.answer_from else { return Ok(case.answer.clone()) };
    let program = build_trusted(&session.builder, "reference", source, worker, session.cancel)?;
    let (input, sha256) =
        (digest_file(&case.input).reading(&case.input)?, &extras.recipe.sha256[1]);
    let interactor = problem.interactor.as_ref().map(|_| jury.identity());
    let key = Digest::of(&(
        &program.identity,
        input,
        &extras.args,
        &problem.io,
        problem.raw,
        interactor,
        sha256,
    ));
    let reference = Contestant::trusted(problem, jury, source, program);
    let make = || {
        unedited(
            &reference.program,
            reference.answer(&Trial::open(case, problem.raw)?, worker, session.cancel)?,
        )
    };
    kept(session.store, &key, sha256, "answer", make).map(Some)
}

/// What a program made while it was being edited must not be kept under its old identity.
fn unedited(program: &Program, made: Blob) -> Result<Blob> {
    let edited = || {
        Error::judge("a generator or reference was edited while it ran").remedy("run judge again")
    };
    program.is_current().then_some(made).ok_or_else(edited)
}

/// The file for `key`, made again unless it is there and as it was written.
fn kept(
    store: &Store,
    key: &str,
    sha256: &Option<String>,
    what: &str,
    make: impl FnOnce() -> Result<Blob>,
) -> Result<PathBuf> {
    let path = store.path(PART).join(format!("{key}.txt"));
    if store.load::<String>(PART, key).is_some_and(|digest| digest_file(&path).ok() == Some(digest))
    {
        Store::touch(&path);
        return Ok(path);
    }
    let blob = make()?;
    if let Some(wanted) = sha256 {
        verify(&blob, wanted, what)?;
    }
    store.folder(PART)?;
    replace(&path, blob).writing(&path)?;
    store.save(PART, key, &digest_file(&path).writing(&path)?);
    Ok(path)
}

fn replace(path: &Path, blob: Blob) -> std::io::Result<()> {
    if File::open(path).and_then(|file| file.metadata()).is_ok_and(|meta| meta.is_dir()) {
        crate::files::remove_tree(path)?;
    }
    write_atomically(path, blob)
}

fn verify(blob: &Blob, wanted: &str, what: &str) -> Result<()> {
    let mut hasher = Sha256::new();
    blob.scan(|piece| {
        hasher.update(piece);
        Ok(true)
    })?;
    let got: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    if !got.eq_ignore_ascii_case(wanted) {
        return Err(Error::judge(format!("the generated {what} does not match hash.json"))
            .remedy("check that the problem and its common/ folder are of one version"));
    }
    Ok(())
}

pub fn prune(store: &Store) {
    store.prune(PART, 2048 * MIB, Duration::from_secs(3600));
}
