//! Which problems, solutions and cases the command line means.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::error::{Error, Result, did_you_mean, exit, shown};
use judge_core::files::{name_of, resolve, stem_of};
use judge_core::model::naming::{self, is_source, order_key};
use judge_core::model::{Pattern, Severity, words};
use judge_packages::{Case, Catalog, Loaded, Problem, Selection, Solution};
use judge_report::{Console, wording};
use judge_toolchain::build::{Kind, Source};
use judge_toolchain::config::Workspace;

use crate::flags::args::{Overrides, Problems, Solutions};

/// Which of a problem's solutions are judged, besides the main ones, when none is named.
#[derive(Clone, Copy, PartialEq)]
pub enum Variants {
    All,
    /// Those that are expected to pass, if there is no main solution.
    OnlyIfNoMain,
}

/// Whether nothing narrows a command down to some of the workspace's problems or solutions.
pub fn is_whole_workspace(catalog: &Catalog<'_>, asked: &Problems, solutions: &Solutions) -> bool {
    asked.names.is_empty()
        && asked.dir.is_none()
        && catalog.current().is_none()
        && !is_given(solutions)
}

fn is_given(solutions: &Solutions) -> bool {
    !solutions.solutions.is_empty() || solutions.command.is_some()
}

pub fn problems(catalog: &Catalog<'_>, asked: &Problems, solutions: &Solutions) -> Result<Loaded> {
    if let Some(dir) = &asked.dir {
        let dir = resolve(dir);
        let name = if dir.is_dir() { name_of(&dir) } else { stem_of(&dir) };
        return catalog.load_path(&name, &dir).unless_all_failed();
    }
    let mut loaded = Loaded::default();
    let mut seen = HashSet::new();
    let mut names: Vec<_> = asked.names.iter().collect();
    // A shell puts day10.py before day2.py.
    if names.iter().all(|typed| catalog.file(typed).is_some()) {
        names.sort_by_cached_key(|typed| order_key(typed));
    }
    for typed in names {
        match catalog.file(typed) {
            Some(path) => loaded.add(catalog.load_file(&path)?),
            None => {
                let name = catalog.find(typed)?;
                if seen.insert(name) {
                    loaded.add(catalog.load(name));
                }
            }
        }
    }
    if asked.names.is_empty() {
        implied_problems(catalog, solutions)?
            .into_iter()
            .for_each(|name| loaded.add(catalog.load(name)));
    }
    loaded.unless_all_failed()
}

/// With no name given, a solution's own name says which problem it is for.
fn implied_problems<'a>(
    catalog: &'a Catalog<'_>,
    solutions: &Solutions,
) -> Result<Vec<&'a String>> {
    if let Some(current) = catalog.current() {
        return Ok(vec![current]);
    }
    let owners: HashSet<_> =
        solutions.solutions.iter().map(|path| catalog.solutions.owner(&resolve(path))).collect();
    match Vec::from_iter(owners).as_slice() {
        [Some(owner)] => Ok(vec![owner]),
        _ if catalog.names.is_empty() => Err(catalog.empty("")),
        _ if is_given(solutions) && catalog.names.len() > 1 => Err(which_problem(catalog)),
        _ => Ok(catalog.names.iter().collect()),
    }
}

fn which_problem(catalog: &Catalog<'_>) -> Error {
    let folder = shown(&catalog.workspace.problems());
    Error::usage(format!("{folder} has several problems; say which one"))
        .remedy(format!("name one of {}", words::some_of(&catalog.names)))
}

/// For commands that work on exactly one.
pub fn one_problem(
    catalog: &Catalog<'_>,
    asked: &Problems,
    solutions: &Solutions,
) -> Result<Arc<Problem>> {
    let loaded = problems(catalog, asked, solutions)?;
    match (loaded.problems.as_slice(), loaded.failures.as_slice()) {
        ([problem], []) => Ok(problem.clone()),
        _ => Err(which_problem(catalog)),
    }
}

/// The solution at `path`, or the problem's own that has that name.
pub fn solution(catalog: &Catalog<'_>, problem: &Problem, path: &Path) -> Result<Solution> {
    let workspace = catalog.workspace;
    let places = [
        resolve(path),
        resolve(&workspace.root.join(path)),
        resolve(&problem.origin.dir.join(path)),
    ];
    let full = places.iter().find(|place| place.exists()).unwrap_or(&places[0]);
    let is_called = |solution: &&Solution| {
        !full.exists()
            && (solution.path.ends_with(path) || Path::new(&stem_of(&solution.path)) == path)
    };
    let called: Vec<_> = problem
        .solutions
        .iter()
        .filter(|solution| solution.path == *full || is_called(solution))
        .collect();
    if let [known] = called[..] {
        return Ok(known.clone());
    }
    let source = catalog.source(full)?.map_err(|why| {
        let names: Vec<_> =
            problem.solutions.iter().map(|solution| shown(&solution.path)).collect();
        let guess =
            did_you_mean(&shown(full), names.iter().map(String::as_str)).filter(|_| !full.exists());
        let remedy = guess.unwrap_or_else(|| {
            "name a source file or an executable; judge.toml can declare more languages".into()
        });
        Error::usage(format!("cannot judge {}: {why}", path.display())).remedy(remedy)
    })?;
    Ok(Solution::of(workspace, problem.as_solution(source)))
}

/// `problem` under the rules that the flags make.
pub fn selection(
    catalog: &Catalog<'_>,
    problem: &Arc<Problem>,
    flags: &Overrides,
    solutions: Vec<Solution>,
) -> Result<Selection> {
    let mut selection = Selection::new(problem.clone(), &flags.settings(), solutions);
    if let Some(path) = &flags.format {
        selection.rules.read_format(path)?;
    }
    let Workspace { here, languages, .. } = catalog.workspace;
    if let Some(interactor) = &flags.interactor {
        selection.rules.use_interactor(interactor, here, languages)?;
    }
    if let Some(checker) = &flags.checker {
        selection.rules.use_checker(checker, here, languages)?;
    }
    Ok(selection)
}

/// The solutions that are asked for, each to be built as the flags say.
pub fn solutions(
    catalog: &Catalog<'_>,
    problem: &Problem,
    asked: &Solutions,
    variants: Variants,
) -> Result<Vec<Solution>> {
    let workspace = catalog.workspace;
    let language = asked.lang.as_ref().map(|name| workspace.languages.find(name)).transpose()?;
    let typed = asked.flags.as_deref().unwrap_or_default();
    let flags = shlex::split(typed).ok_or_else(|| {
        Error::usage(format!("the flags `{typed}` have an unclosed quote"))
            .remedy("quote them as for a shell")
    })?;
    let mut solutions = chosen_solutions(catalog, problem, asked, variants)?;
    for solution in &mut solutions {
        let Ok(source) = &mut solution.source else { continue };
        if let Some(language) = language {
            *source = source.clone().with_code(|code| code.language = language.clone());
        }
        if source.takes_flags() {
            *source = source.clone().with_flags(&flags, &workspace.here);
        } else if !flags.is_empty() {
            tracing::warn!("{} is not compiled, so --flags has no effect on it", solution.name);
        }
    }
    Ok(solutions)
}

/// Those that the command line names. Without any, the main ones and `variants`.
fn chosen_solutions(
    catalog: &Catalog<'_>,
    problem: &Problem,
    asked: &Solutions,
    variants: Variants,
) -> Result<Vec<Solution>> {
    let workspace = catalog.workspace;
    let mut named: Vec<_> = asked
        .solutions
        .iter()
        .map(|path| solution(catalog, problem, path))
        .collect::<Result<_>>()?;
    if let Some(command) = &asked.command {
        shlex::split(command).filter(|words| !words.is_empty()).ok_or_else(|| {
            Error::usage(format!("the command `{command}` is empty, or has an unclosed quote"))
                .remedy("quote it as for a shell")
        })?;
        named.push(Solution {
            name: command.clone(),
            ..Solution::of(workspace, Source::new(&workspace.here, Kind::Command(command.clone())))
        });
    }
    if !named.is_empty() {
        return Ok(named);
    }
    if let Some(named) = &problem.named {
        return Ok(vec![named.clone()]);
    }
    let has_main = problem.solutions.iter().any(|solution| solution.is_main);
    let is_wanted = |solution: &&Solution| {
        variants == Variants::All
            || if has_main { solution.is_main } else { solution.is_expected_to_pass() }
    };
    Ok(problem.solutions.iter().filter(is_wanted).cloned().collect())
}

pub fn no_solution(catalog: &Catalog<'_>, problem: &Problem) -> Error {
    let strays = catalog.solutions.all_strays(catalog.workspace);
    let near = strays.iter().find(|stray| {
        stem_of(&stray.path).eq_ignore_ascii_case(&problem.name) && stray.path.is_file()
    });
    let remedy = match near {
        _ if !problem.solutions.is_empty() => {
            "its variants are all expected to fail; judge them with --all".into()
        }
        Some(stray) => {
            format!("{} is not used: {}", shown(&stray.path), wording::stray(&stray.why))
        }
        None if problem.origin.dir.starts_with(catalog.workspace.problems()) => {
            format!("write solutions/{}.EXT, or name one with -s PATH", problem.name)
        }
        None => "name one with -s PATH or -c COMMAND".into(),
    };
    Error::usage(format!("{} has no solution to judge", problem.name)).remedy(remedy)
}

/// Keeps the cases that match, and the problems that have any.
pub fn cases(selections: Vec<Selection>, globs: &[String]) -> Result<Vec<Selection>> {
    if globs.is_empty() {
        return Ok(selections);
    }

    let matches = |pattern: &Pattern, case: &Case| {
        pattern.matches(&case.name) || case.input.ends_with(&pattern.text)
    };
    let all = || selections.iter().flat_map(Selection::cases);
    // A word that matches nothing may be how a name ends, as `2` is for `a2` and `sample-2`.
    let pattern = |glob: &String| {
        let exact = Pattern::new(glob);
        let ends_so = |name: &&str| {
            let is_number = glob.starts_with(|first: char| first.is_ascii_digit());
            name.strip_suffix(glob.as_str()).is_some_and(|start| {
                start.ends_with(|last: char| last == '/' || (is_number && !last.is_ascii_digit()))
            })
        };
        if all().any(|case| matches(&exact, case)) {
            return exact;
        }
        exact.with_names(&Vec::from_iter(all().map(|case| case.name.as_str()).filter(ends_so)))
    };
    let patterns: Vec<_> = globs.iter().map(pattern).collect();
    if let Some(idle) = patterns.iter().find(|pattern| !all().any(|case| matches(pattern, case))) {
        let names: Vec<_> = all().map(|case| case.name.as_str()).collect();
        let remedy = did_you_mean(&idle.text, names.iter().copied())
            .unwrap_or_else(|| format!("the cases are {}", words::some_of(&names)));
        return Err(Error::usage(format!("no case matches `{}`", idle.text)).remedy(remedy));
    }
    let is_wanted = |case: &Case| patterns.iter().any(|pattern| matches(pattern, case));
    let narrowed = selections.into_iter().map(|selection| selection.only(is_wanted));
    Ok(narrowed.filter(|selection| !selection.is_empty()).collect())
}

/// For commands that work on one solution of one problem.
pub fn one_solution(
    catalog: &Catalog<'_>,
    typed: Option<&String>,
    asked: &Solutions,
) -> Result<(Arc<Problem>, Solution)> {
    let problem = one_problem(catalog, &Problems::named(typed), asked)?;
    match solutions(catalog, &problem, asked, Variants::OnlyIfNoMain)?.as_slice() {
        [] => Err(no_solution(catalog, &problem)),
        [only] => Ok((problem, only.clone())),
        several => {
            let paths: Vec<_> = several.iter().map(|solution| shown(&solution.path)).collect();
            Err(Error::usage(format!("{} has several solutions", problem.name))
                .remedy(format!("name one of {}", words::some_of(&paths))))
        }
    }
}

/// Keeps the one case that `name` means.
pub fn one_case(selection: Selection, name: &String) -> Result<Selection> {
    let selection =
        selection.unconfirmed().filter(|_| naming::is_unconfirmed(name)).unwrap_or(selection);
    let mut selection = cases(vec![selection], std::slice::from_ref(name))?.remove(0);
    if selection.cases().any(|case| case.name == *name) {
        selection = selection.only(|case| case.name == *name);
    }
    let names: Vec<_> = selection.cases().map(|case| &case.name).collect();
    if names.len() > 1 {
        return Err(Error::usage(format!("`{name}` matches several cases"))
            .remedy(format!("name one of {}", words::some_of(&names))));
    }
    Ok(selection)
}

/// The problem that the first word names, and the words after it. Inside a problem's folder, a first
/// word that names no problem is one of those words.
pub fn problem_and_rest<'a>(
    catalog: &Catalog<'_>,
    dir: Option<PathBuf>,
    words: impl Iterator<Item = &'a String>,
) -> Result<(Arc<Problem>, Vec<String>)> {
    let words: Vec<_> = words.cloned().collect();
    let is_target = |word: &String| {
        catalog.names.contains(word) || (is_source(word) && catalog.file(word).is_some())
    };
    let is_implied = dir.is_some()
        || (catalog.current().is_some() && words.first().is_none_or(|first| !is_target(first)));
    let (names, rest) = words.split_at(if is_implied { 0 } else { words.len().min(1) });
    let asked = Problems { names: names.into(), dir };
    Ok((one_problem(catalog, &asked, &Solutions::default())?, rest.into()))
}

/// Names the problems that could not be loaded, and returns the exit code that this calls for.
pub fn report_failures(loaded: &Loaded) -> u8 {
    for failure in &loaded.failures {
        Console::warn(Severity::Error, format!("{}: {}", failure.name, failure.error));
    }
    loaded.failures.iter().map(|failure| failure.error.kind.exit_code()).max().unwrap_or(exit::OK)
}
