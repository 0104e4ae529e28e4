//! Makes a problem of a source and the cases near it.

use std::collections::HashSet;

use judge_core::error::{Result, shown};
use judge_core::files::{Store, relative};
use judge_core::model::{FindingKind, Unsupported, naming};
use judge_toolchain::build::Kind;
use judge_toolchain::config::{NamedFiles, Settings, Workspace};

use super::layout::{Layout, Stock};
use super::{advent, stored};
use crate::cases::pairing::{Found, find_cases};
use crate::formats::native;
use crate::problem::rules::{OutputCheck, Task};
use crate::problem::solution::Solution;
use crate::problem::specification::Problem;

pub fn load(solution: Solution, workspace: &Workspace, store: &Store) -> Result<Problem> {
    let package = match solution.source.as_ref().map(|source| &source.kind) {
        Ok(Kind::Cargo { manifest, .. }) => manifest.parent(),
        _ => None,
    };
    let layout = Layout::new(&solution.path, package);
    let home = layout.home();
    let own = native::settings_in(&home)?;
    let (mut stocks, mut near_misses) = layout.own_cases(&home)?;
    if home.is_dir() {
        stocks.push(Stock { found: find_cases(&home)?, place: home.clone(), is_whole: true });
    }
    let mut implied = Settings::default();
    let mut unfollowed = None;
    let mut tolerance = None;
    for (stock, stored) in stored::find(&layout, store)? {
        implied = implied.or(&stored.settings);
        tolerance = tolerance.or(stored.tolerance);
        unfollowed = unfollowed
            .or(stored.unsupported.first().map(|key| format!("{key} in {}", shown(&stock.place))));
        stocks.push(stock);
    }
    if let Some((stock, settings)) = package.and_then(|package| advent::find(package, &layout.stem))
    {
        implied = implied.or(&settings);
        stocks.push(stock);
    }

    let is_bare = |stocks: &[Stock]| stocks.iter().all(|stock| stock.found.cases.is_empty());
    let mut borrows_cases = false;
    if own.shared_cases.or(workspace.defaults.shared_cases).unwrap_or(is_bare(&stocks)) {
        let mut shared = layout.shared_cases()?;
        if is_bare(&shared)
            && let Some(lone) = layout.lone_input()
        {
            let file = NamedFiles { input: Some("input.txt".into()), ..NamedFiles::default() };
            implied.io = implied.io.or(workspace.defaults.io.clone()).or(Some(file));
            shared.push(lone);
        }
        borrows_cases = !is_bare(&shared) && own.shared_cases.is_none();
        stocks.extend(shared);
    }

    if is_bare(&stocks) && near_misses.is_empty() {
        near_misses = layout.numbered_inputs()?;
    }

    let places = stocks
        .iter()
        .filter(|stock| !stock.found.cases.is_empty())
        .map(describe)
        .collect::<Vec<_>>();
    let found = merge(stocks, &layout);
    let mut problem = native::assemble(&layout.stem, &home, &own, &implied, found, workspace)?;
    if !places.is_empty() {
        problem.report(FindingKind::CasesFrom(places));
    }
    if !near_misses.is_empty() {
        let files = near_misses.iter().map(|file| shown(file)).collect();
        problem.report(FindingKind::NotTaken {
            files,
            stem: layout.stem.clone(),
            home: shown(&home),
        });
    }
    if let Some(setting) = unfollowed.filter(|_| !own.says_how_to_judge()) {
        problem.rules.task = Task::Unsupported(Unsupported::OtherToolsSetting(setting));
    }
    if let OutputCheck::Compare { comparison, .. } = &mut problem.rules.check {
        comparison.tolerance = comparison.tolerance.or(tolerance);
    }
    problem.add_finds(workspace)?;
    problem.note_many_answers(Some(&solution.path));
    problem.origin.searched = layout.searched();
    problem.origin.borrows_cases = borrows_cases;
    problem.origin.is_bare = true;
    problem.solutions = vec![Solution { is_main: true, ..solution.clone() }];
    problem.named = Some(solution);
    Ok(problem)
}

/// Where the cases of `stock` are, for a person.
fn describe(stock: &Stock) -> String {
    if stock.place.is_file() {
        return shown(&stock.place);
    }
    if stock.is_whole {
        return format!("{}/", shown(&stock.place));
    }
    let inputs: Vec<_> = stock.found.cases.iter().map(|case| shown(&case.input)).collect();
    match inputs.as_slice() {
        [first, _, _, .., last] => format!("{first} to {last}"),
        _ => inputs.join(", "),
    }
}

/// All the cases, under names that differ, with everything that holds one listed as `linked`.
fn merge(stocks: Vec<Stock>, layout: &Layout<'_>) -> Found {
    let mut all = Found::default();
    let mut names = HashSet::new();
    for Stock { place, is_whole, found } in stocks {
        // A folder of the source's name that holds no case may be its modules.
        if is_whole && found.cases.is_empty() && found.orphans.is_empty() {
            continue;
        }
        for mut case in found.cases {
            if !is_whole {
                all.linked.extend(
                    [&case.input]
                        .into_iter()
                        .chain(&case.answer)
                        .filter_map(|file| file.canonicalize().ok()),
                );
            }
            if !names.insert(case.name.clone()) {
                case.name = relative(&place.join(&case.name), &layout.bases[0]);
            }
            all.cases.push(case);
        }
        all.linked.extend(found.linked.into_iter().chain(is_whole.then_some(place)));
        all.orphans.extend(found.orphans);
        all.unpaired.extend(found.unpaired);
        all.caseless.extend(found.caseless.into_iter().filter(|_| is_whole));
    }
    all.cases.sort_by_cached_key(|case| naming::order_key(&case.name));
    all
}
