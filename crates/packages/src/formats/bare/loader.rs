//! Makes a problem of a source and the cases near it.

use std::collections::HashSet;

use judge_core::error::{Result, shown};
use judge_core::files::{Store, name_of, relative, stem_of};
use judge_core::model::{Bytes, FindingKind, MIB, Seconds, Unsupported, naming};
use judge_toolchain::build::Kind;
use judge_toolchain::config::{NamedFiles, Settings, Workspace};

use super::day::{ALL_DAYS, Day};
use super::layout::{Layout, Stock};
use super::{advent, remembered, stored};
use crate::cases::pairing::{Found, find_cases};
use crate::formats::native;
use crate::problem::rules::{OutputCheck, Task};
use crate::problem::solution::Solution;
use crate::problem::specification::Problem;

fn is_bare(stocks: &[Stock]) -> bool {
    stocks.iter().all(|stock| stock.found.cases.is_empty())
}

/// `asked_day` is the day that the user names, for a source that can run any.
pub fn load(
    solution: Solution,
    asked_day: Option<u32>,
    workspace: &Workspace,
    store: &Store,
) -> Result<Problem> {
    let package = match solution.source.as_ref().map(|source| &source.kind) {
        Ok(Kind::Cargo { manifest, .. }) => manifest.parent(),
        _ => None,
    };
    let mut layout = Layout::new(&solution.path, package);
    if let Some(day) = asked_day {
        layout = layout.for_day(day);
    }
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
    let mut day = None;
    match package.and_then(|package| advent::find(package, &layout.stem)) {
        Some((stock, settings)) => {
            implied = implied.or(&settings);
            stocks.push(stock);
        }
        None => day = Some(Day::of(&layout, &workspace.here, asked_day)),
    }

    let wants_shared = own.shared_cases.or(workspace.defaults.shared_cases);
    let takes_shared = wants_shared.unwrap_or(is_bare(&stocks));
    let is_puzzle =
        day.as_ref().is_some_and(|day| day.is_sure() || (takes_shared && day.number.is_some()));
    let mut shared = if takes_shared && !is_puzzle { layout.shared_cases()? } else { Vec::new() };
    if let Some(day) = day.as_ref().filter(|_| {
        (is_puzzle && wants_shared != Some(false)) || (takes_shared && is_bare(&shared))
    }) {
        let known: Vec<_> = stocks
            .iter()
            .flat_map(|stock| &stock.found.cases)
            .map(|case| case.input.as_path())
            .collect();
        shared.push(day.cases(&known, store)?);
        if day.is_of_advent() {
            implied =
                implied.or(&workspace.defaults.limits_and_files()).or(&for_puzzle(day, asked_day));
        }
    }
    if takes_shared && is_puzzle && is_bare(&shared) {
        shared = layout.shared_cases()?;
    }
    let borrows_cases = takes_shared && !is_bare(&shared) && own.shared_cases.is_none();
    stocks.extend(shared);
    if is_bare(&stocks) && near_misses.is_empty() {
        near_misses = layout.numbered_inputs()?;
    }

    let is_told = |stock: &&Stock| stock.found.cases.iter().any(|case| case.name != ALL_DAYS);
    let places: Vec<_> = stocks.iter().filter(is_told).map(describe).collect();
    let mut found = merge(stocks, &layout);
    let inputs = || found.cases.iter().map(|case| case.input.as_path());
    near_misses.retain(|file| inputs().all(|input| input != file));
    let namesake =
        inputs().find(|input| input.with_extension("") == solution.path.with_extension(""));
    let puzzle = day.as_ref().and_then(|day| day.files(namesake));
    if let Some(puzzle) = &puzzle {
        // A build may read them, as `include_str!` does. A run gets the case in their place.
        found.linked.retain(|file| !puzzle.inputs.contains(file) && !puzzle.others.contains(file));
        for case in found.cases.iter_mut().filter(|case| puzzle.inputs.contains(&case.input)) {
            case.extras_mut().is_real_input = true;
        }
    }

    let mut problem = native::assemble(&layout.stem, &home, &own, &implied, found, workspace)?;
    if layout.is_generic() && asked_day.is_none() {
        let folder = layout
            .bases
            .iter()
            .find(|base| !base.ends_with("src"))
            .filter(|base| **base != workspace.here);
        problem.name = folder.map_or(problem.name, |folder| {
            format!("{}/{}", name_of(folder), stem_of(&solution.path))
        });
    }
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
    for arg in problem.rules.args.iter_mut() {
        *arg = asked_day.map_or(arg.clone(), |day| arg.replace("{day}", &day.to_string()));
    }
    problem.rules.puzzle = puzzle.map(Into::into);
    remembered::apply(&mut problem, workspace)?;
    if problem.stress.reference.is_none() {
        problem.stress.found_reference = layout.reference(&home, &workspace.languages);
    }
    problem.add_finds(workspace)?;
    problem.note_many_answers(Some(&solution.path));
    problem.origin.searched = layout.searched();
    problem.origin.borrows_cases = borrows_cases;
    problem.origin.is_bare = true;
    problem.origin.part = day.and_then(|day| day.part);
    problem.solutions = vec![Solution { is_main: true, ..solution.clone() }];
    problem.named = Some(solution);
    Ok(problem)
}

/// Advent of Code has no limits, and says that each puzzle can be solved in 15 seconds.
fn for_puzzle(day: &Day, asked_day: Option<u32>) -> Settings {
    let has_day = day.number.is_some() || day.runs_every_day;
    Settings {
        io: Some(NamedFiles { input: Some("input.txt".into()), ..NamedFiles::default() }),
        time_limit: has_day.then_some(Seconds(std::time::Duration::from_secs(15))),
        memory_limit: has_day.then_some(Bytes(2048 * MIB)),
        args: asked_day.map(|_| vec!["{day}".into()]),
        ..Settings::default()
    }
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
                let halves = [&case.input].into_iter().chain(&case.answer);
                all.linked.extend(halves.filter_map(|file| file.canonicalize().ok()));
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
