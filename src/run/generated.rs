//! Inputs and answers that are made on demand, and kept in the cache.

use std::fs::File;
use std::path::{Path, PathBuf};

use sha2::{Digest as _, Sha256};

use super::Session;
use crate::error::{Error, OnFile, Result};
use crate::evaluate::{Contestant, Jury, Trial, Worker, build_trusted, generate};
use crate::files::{Blob, Digest, Part, Store, digest_file, write_atomically};
use crate::problem::{Case, Problem};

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
    kept(session, worker, &key, &recipe.sha256[0], "input", |worker| {
        generate(&program, generator, problem, worker, session.cancel)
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
    let make = |worker: &mut Worker| {
        reference.answer(&Trial::open(case, problem.raw)?, worker, session.cancel)
    };
    kept(session, worker, &key, sha256, "answer", make).map(Some)
}

/// The file for `key`, made again unless it is there and as it was written.
fn kept(
    session: &Session<'_>,
    worker: &mut Worker,
    key: &str,
    sha256: &Option<String>,
    what: &str,
    make: impl FnMut(&mut Worker) -> Result<Blob>,
) -> Result<PathBuf> {
    let path = session.store.path(Part::Generated).join(format!("{key}.txt"));
    if session
        .cache
        .load::<String>(Part::Generated, key)
        .is_some_and(|entry| digest_file(&path).ok() == Some(entry.value))
    {
        Store::touch(&path);
        return Ok(path);
    }
    let (blob, observed) = worker.observe(make);
    let blob = blob?;
    if let Some(wanted) = sha256 {
        verify(&blob, wanted, what)?;
    }
    session.store.folder(Part::Generated)?;
    replace(&path, blob).writing(&path)?;
    if let Some(reads) = session.cache.read_set(&observed) {
        session.cache.save(
            Part::Generated,
            key,
            &crate::cache::Entry { value: digest_file(&path).writing(&path)?, reads },
        );
    }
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
