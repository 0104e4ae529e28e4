//! Inputs and answers that are made on demand, and kept in the cache.

use std::collections::HashMap;
use std::path::PathBuf;

use parking_lot::Mutex;
use sha2::{Digest as _, Sha256};

use super::prepared::{CaseState, Prepared};
use super::session::Session;
use crate::cache::{Cache, Row, Table};
use crate::cancel::{Cancelled, stop_if};
use crate::error::{Error, OnFile, Result};
use crate::evaluate::{BuiltGenerator, Jury, Reference};
use crate::files::{Blob, Digest, Hash, Part, Store, hash_blob, remove_tree, write_atomically};
use crate::model::Attempt;
use crate::sandbox::{Observed, Worker};

pub fn make_inputs(session: &Session<'_>, prepared: &mut Prepared<'_>) -> Result<(), Cancelled> {
    let shelves = Shelves::new(session, prepared.name());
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
        let built = BuiltGenerator::build(
            &generator.call.source,
            rules,
            &session.builder,
            worker,
            session.cancel,
        );
        let path = built.and_then(|built| {
            let order = Order {
                maker: Digest::of(&("input", &built.program.identity, built.limits)),
                case: &case.name,
                key: Digest::hash(&(
                    &generator.call.args,
                    &generator.file,
                    &case.extras().input_sha256,
                )),
                sha256: case.extras().input_sha256.as_deref(),
            };
            shelves.get_or_make(
                order,
                worker,
                |worker| built.generate(generator, worker, session.cancel),
                || true,
            )
        });
        (*index, path)
    });
    shelves.save();
    for (index, path) in made {
        match path {
            Ok(path) => prepared.cases[index].set_input(path),
            Err(abort) => {
                prepared.cases[index].state = CaseState::Broken(abort.into_fault()?.into())
            }
        }
    }
    Ok(())
}

pub fn make_answers(
    session: &Session<'_>,
    prepared: &mut Prepared<'_>,
    jury: &Jury,
) -> Result<(), Cancelled> {
    let shelves = Shelves::new(session, prepared.name());
    let rules = &prepared.selection.rules;
    let interactor = rules.interactor().map(|_| jury.identity());
    let wanted: Vec<_> = prepared
        .cases
        .iter()
        .enumerate()
        .filter(|(_, case)| case.is_ready())
        .filter_map(|(index, case)| Some((index, case, case.case.extras().answer_from.as_ref()?)))
        .collect();
    let made = session.pool.map(&wanted, |(index, case, call), worker| {
        let reference =
            Reference::build(call, rules, jury, &session.builder, worker, session.cancel);
        let path = reference.and_then(|reference| {
            let program = (&reference.contestant.program.identity, reference.contestant.limits);
            let sha256 = &case.case.extras().answer_sha256;
            let order = Order {
                maker: Digest::of(&("answer", program, rules.handover(), &interactor)),
                case: case.name(),
                key: Digest::hash(&(case.key(&session.cache), &call.args, sha256)),
                sha256: sha256.as_deref(),
            };
            let make = |worker: &mut Worker| {
                reference.answer(&prepared.open(*index)?, worker, session.cancel)
            };
            shelves.get_or_make(order, worker, make, || case.is_unchanged(&session.cache))
        });
        (*index, path)
    });
    shelves.save();
    for (index, path) in made {
        match path {
            Ok(path) => prepared.cases[index].set_answer(path),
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
    by_maker: Mutex<HashMap<String, GeneratedCache>>,
}

struct GeneratedCache {
    table: Table<Hash>,
    added: Vec<(String, Option<Row<Hash>>)>,
    observed: Observed,
}

impl<'a> Shelves<'a> {
    fn new(session: &'a Session<'a>, problem: &'a str) -> Self {
        Self { session, problem, by_maker: Mutex::default() }
    }

    fn with_shelf<T>(&self, maker: &str, work: impl FnOnce(&mut GeneratedCache) -> T) -> T {
        let open = || GeneratedCache {
            table: Table::open(&self.session.cache, Part::Generated, &(self.problem, maker)),
            added: Vec::new(),
            observed: Observed::default(),
        };
        work(self.by_maker.lock().entry(maker.into()).or_insert_with(open))
    }

    /// The file for `order`, which `make` makes unless it is there and as it was written. It is kept
    /// if `inputs_unchanged` says that the order's key is still right.
    fn get_or_make(
        &self,
        order: Order<'_>,
        worker: &mut Worker,
        make: impl FnMut(&mut Worker) -> Attempt<Blob>,
        inputs_unchanged: impl FnOnce() -> bool,
    ) -> Attempt<PathBuf> {
        stop_if(self.session.cancel)?;
        let cache = &self.session.cache;
        let known =
            self.with_shelf(&order.maker, |shelf| shelf.table.get(order.case, order.key).copied());
        if let Some(path) = known.and_then(|hash| intact_file(cache, hash)) {
            return Ok(path);
        }
        let (made, observed) = worker.observe(make);
        self.with_shelf(&order.maker, |shelf| shelf.observed.add(observed));
        let blob = made?;
        if let Some(wanted) = order.sha256 {
            verify(&blob, wanted)?;
        }
        let hash = hash_blob(&blob)?;
        let path = intact_file(cache, hash).map_or_else(|| write_file(cache, hash, blob), Ok)?;
        let row = inputs_unchanged().then_some(Row { key: order.key, value: hash });
        self.with_shelf(&order.maker, |shelf| shelf.added.push((order.case.into(), row)));
        Ok(path)
    }

    fn save(self) {
        for shelf in self.by_maker.into_inner().into_values() {
            shelf.table.save(&self.session.cache, shelf.added, &shelf.observed);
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
