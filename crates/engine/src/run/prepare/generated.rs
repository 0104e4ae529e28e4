//! Inputs and answers that are made on demand, and kept in the cache.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::cancel::{Cancelled, stop_if};
use judge_core::error::{Error, OnFile, Result, shown};
use judge_core::files::{
    Blob, Digest, Hash, Part, Store, hash_blob, remove_tree, write_atomically,
};
use judge_core::model::naming::is_private;
use judge_core::model::{Attempt, Finding, FindingKind};
use judge_packages::Problem;
use judge_sandbox::Worker;
use judge_toolchain::cache::{Cache, Table};
use parking_lot::Mutex;
use sha2::{Digest as _, Sha256};

use super::prepared::{CaseState, Prepared};
use crate::evaluate::{BuiltGenerator, Generated, Jury, PrivateInputs, Reference};
use crate::run::session::Session;

pub fn make_inputs(session: &Session<'_>, prepared: &mut Prepared<'_>) -> Result<(), Cancelled> {
    let shelves = Shelves::new(session, &prepared.selection.problem);
    let rules = &prepared.selection.rules;
    let wanted: Vec<_> = prepared
        .cases
        .iter()
        .enumerate()
        .filter(|(_, case)| case.is_ready())
        .filter_map(|(index, case)| {
            Some((index, case.case, case.case.extras().generator.as_ref()?))
        })
        .collect();
    let made = session.pool.map(&wanted, |(index, case, generator), worker| {
        let built = BuiltGenerator::build(&generator.call.source, rules, &session.builder, worker);
        let files = built.and_then(|built| {
            let sha256 = &case.extras().input_sha256;
            let order = Order {
                maker: Digest::of(&("input", built.identity())),
                case: &case.name,
                key: Digest::hash(&(
                    &generator.call.args,
                    &generator.writes,
                    &generator.retries,
                    sha256,
                )),
                sha256: sha256.as_deref(),
            };
            let make = |worker: &mut Worker| {
                let Generated { input, answer } = built.generate_case(generator, worker)?;
                Ok([input].into_iter().chain(answer).collect())
            };
            shelves.get_or_make(order, worker, make, || true)
        });
        (*index, files)
    });
    shelves.save();
    adopt_inputs(session, prepared, made)
}

/// `made` has each case's input and perhaps its answer. A case whose files are also kept with the
/// problem uses those if they are the same, or if nothing could be made.
fn adopt_inputs(
    session: &Session<'_>,
    prepared: &mut Prepared<'_>,
    made: Vec<(usize, Attempt<Vec<PathBuf>>)>,
) -> Result<(), Cancelled> {
    let hash = |path: &Path| session.cache.digest(path).map(|digest| digest.hash);
    let mut outdated = Vec::new();
    let mut unmade = Vec::new();
    for (index, files) in made {
        let case = &mut prepared.cases[index];
        let is_kept = case.case.input.is_file();
        match files {
            Ok(files)
                if is_kept && case.answer().is_some() && hash(&files[0]) == hash(case.input()) => {}
            Ok(files) => {
                if is_kept && hash(&files[0]) != hash(case.input()) {
                    outdated.push(case.name().to_owned());
                }
                case.set_input(files[0].clone());
                if let Some(answer) = files.get(1).filter(|_| case.answer().is_none()) {
                    case.set_answer(answer.clone());
                }
            }
            Err(abort) if is_kept => unmade.push((case.name().to_owned(), abort.into_fault()?)),
            Err(abort) => case.state = CaseState::Broken(abort.into_fault()?.into()),
        }
    }
    if !outdated.is_empty() {
        prepared.findings.push(Finding::new(prepared.name(), FindingKind::OutdatedCases(outdated)));
    }
    if let Some((_, why)) = unmade.first().cloned() {
        let cases = unmade.into_iter().map(|(name, _)| name).collect();
        prepared
            .findings
            .push(Finding::new(prepared.name(), FindingKind::UnmadeCases { cases, why }));
    }
    Ok(())
}

pub fn make_answers(
    session: &Session<'_>,
    prepared: &mut Prepared<'_>,
    jury: &Jury,
) -> Result<(), Cancelled> {
    let shelves = Shelves::new(session, &prepared.selection.problem);
    let rules = &prepared.selection.rules;
    let interactor = rules.interactor().map(|_| jury.identity());
    let wanted: Vec<_> = prepared
        .cases
        .iter()
        .enumerate()
        .filter(|(_, case)| case.is_ready() && case.answer().is_none())
        .filter_map(|(index, case)| Some((index, case, case.case.extras().answer_from.as_ref()?)))
        .collect();
    let made = session.pool.map(&wanted, |(index, case, call), worker| {
        let reference = Reference::build(call, rules, jury, &session.builder, worker);
        let path = reference.and_then(|reference| {
            let program = (&reference.contestant.program.identity, reference.contestant.limits);
            let sha256 = &case.case.extras().answer_sha256;
            let order = Order {
                maker: Digest::of(&("answer", program, rules.handover(), &interactor)),
                case: case.name(),
                key: Digest::hash(&(case.key(&session.cache), &call.args, sha256)),
                sha256: sha256.as_deref(),
            };
            let make =
                |worker: &mut Worker| Ok(vec![reference.answer(&prepared.open(*index)?, worker)?]);
            shelves.get_or_make(order, worker, make, || case.is_unchanged(&session.cache))
        });
        (*index, path)
    });
    shelves.save();
    for (index, path) in made {
        match path {
            Ok(mut files) => prepared.cases[index].set_answer(files.remove(0)),
            Err(abort) => {
                prepared.cases[index].state = CaseState::Broken(abort.into_fault()?.into())
            }
        }
    }
    Ok(())
}

/// A file that is wanted.
struct Order<'a> {
    /// Covers the program that makes it, and all that is the same for its other cases.
    maker: String,
    case: &'a str,
    /// Covers what is particular to this case: its arguments, or its input.
    key: Hash,
    /// What it must hash to.
    sha256: Option<&'a str>,
}

/// What each program has made for one problem, by the hash of each file.
struct Shelves<'a> {
    session: &'a Session<'a>,
    problem: &'a str,
    private_inputs: PrivateInputs,
    by_maker: Mutex<HashMap<String, Arc<Table<Vec<Hash>>>>>,
}

impl<'a> Shelves<'a> {
    fn new(session: &'a Session<'a>, problem: &'a Problem) -> Self {
        let private_inputs = PrivateInputs::of(problem);
        Self { session, problem: &problem.name, private_inputs, by_maker: Mutex::default() }
    }

    fn shelf(&self, maker: &str) -> Arc<Table<Vec<Hash>>> {
        let open = || Table::open(&self.session.cache, Part::Generated, &(self.problem, maker));
        self.by_maker.lock().entry(maker.into()).or_insert_with(|| open().into()).clone()
    }

    /// The files for `order`, which `make` makes unless they are there and as they were written. They are kept
    /// if `inputs_unchanged` says that the order's key is still right.
    fn get_or_make(
        &self,
        order: Order<'_>,
        worker: &mut Worker,
        make: impl FnMut(&mut Worker) -> Attempt<Vec<Blob>>,
        inputs_unchanged: impl FnOnce() -> bool,
    ) -> Attempt<Vec<PathBuf>> {
        stop_if(self.session.pool.cancel)?;
        let (cache, shelf) = (&self.session.cache, self.shelf(&order.maker));
        if let Some(hashes) = shelf.get(order.case, order.key)
            && let Some(paths) = hashes.iter().map(|hash| intact_file(cache, *hash)).collect()
        {
            return Ok(paths);
        }
        let (made, observed) = worker.observe(make);
        let secret = self.private_inputs.one_read_in(&observed).filter(|_| !is_private(order.case));
        shelf.observed.lock().add(observed);
        if let Some(file) = secret {
            let message = format!("{} is made from the private input {}", order.case, shown(&file));
            return Err(Error::usage(message)
                .remedy(format!("name the case private/{}", order.case))
                .into());
        }
        let blobs = made?;
        if let Some(wanted) = order.sha256 {
            verify(&blobs[0], wanted)?;
        }
        let (mut hashes, mut paths) = (Vec::new(), Vec::new());
        for blob in blobs {
            let hash = hash_blob(&blob)?;
            paths.push(intact_file(cache, hash).map_or_else(|| write_file(cache, hash, blob), Ok)?);
            hashes.push(hash);
        }
        shelf.set(order.case, order.key, inputs_unchanged().then_some(hashes));
        Ok(paths)
    }

    fn save(self) {
        for shelf in self.by_maker.into_inner().into_values() {
            shelf.save(&self.session.cache);
        }
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A file is named after its content, so no judge ever changes one that another is reading.
fn file_for(cache: &Cache, hash: Hash) -> PathBuf {
    cache.store.path(Part::Generated).join(format!("{}.txt", hex(&hash)))
}

fn intact_file(cache: &Cache, hash: Hash) -> Option<PathBuf> {
    let path = file_for(cache, hash);
    Store::touch(&path);
    cache.digest(&path).is_some_and(|digest| digest.hash == hash).then_some(path)
}

fn write_file(cache: &Cache, hash: Hash, content: Blob) -> Result<PathBuf> {
    cache.store.folder(Part::Generated)?;
    let path = file_for(cache, hash);
    if path.is_dir() {
        remove_tree(&path).writing(&path)?;
    }
    write_atomically(&path, content).writing(&path)?;
    Ok(path)
}

fn verify(blob: &Blob, wanted: &str) -> Result<()> {
    let mut hasher = Sha256::new();
    blob.scan(|piece| {
        hasher.update(piece);
        Ok(true)
    })?;
    if hex(&hasher.finalize()).eq_ignore_ascii_case(wanted) {
        return Ok(());
    }
    Err(Error::judge("a generated file does not match hash.json")
        .remedy("check that the problem and its common/ folder are of one version"))
}
