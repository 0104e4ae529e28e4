//! Which problems, solutions and cases the command line means.

use std::path::Path;

use super::args::{Problems, Solutions};
use crate::build::{Kind, Source};
use crate::config::Workspace;
use crate::error::{Error, Result, did_you_mean, shown};
use crate::files::{name_of, resolve, stem_of};
use crate::model::{Pattern, words};
use crate::problem::{Catalog, Problem, Solution};

/// With no name given, a solution's own name says which problem it is for.
pub fn problems(
    catalog: &Catalog<'_>,
    workspace: &Workspace,
    asked: &Problems,
    solutions: &Solutions,
) -> Result<Vec<Problem>> {
    if let Some(dir) = &asked.dir {
        let dir = resolve(dir);
        return catalog.load_path(&if dir.is_dir() { name_of(&dir) } else { stem_of(&dir) }, &dir);
    }
    let owners: Option<Vec<_>> = solutions
        .solutions
        .iter()
        .map(|path| catalog.solutions.owner(&resolve(path), &catalog.names))
        .collect();
    let is_given = !solutions.solutions.is_empty() || solutions.command.is_some();
    let mut names: Vec<&String> = match (catalog.current(), owners) {
        _ if !asked.names.is_empty() => {
            asked.names.iter().map(|name| catalog.find(name)).collect::<Result<_>>()?
        }
        (Some(current), _) => vec![current],
        (_, Some(owners))
            if !owners.is_empty() && owners.iter().all(|owner| *owner == owners[0]) =>
        {
            vec![owners[0]]
        }
        _ if catalog.names.is_empty() => return Err(catalog.empty("")),
        _ if is_given && catalog.names.len() > 1 => return Err(which_problem(catalog, workspace)),
        _ => catalog.names.iter().collect(),
    };
    let mut seen = std::collections::HashSet::new();
    names.retain(|name| seen.insert(*name));
    Ok(names
        .into_iter()
        .map(|name| catalog.load(name))
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

fn which_problem(catalog: &Catalog<'_>, workspace: &Workspace) -> Error {
    Error::usage(format!("{} has several problems; say which one", shown(&workspace.problems())))
        .remedy(format!("name one of {}", words::some_of(&catalog.names)))
}

/// For commands that work on exactly one.
pub fn one_problem(
    catalog: &Catalog<'_>,
    workspace: &Workspace,
    asked: &Problems,
    solutions: &Solutions,
) -> Result<Problem> {
    let mut problems = problems(catalog, workspace, asked, solutions)?;
    problems.pop().filter(|_| problems.is_empty()).ok_or_else(|| which_problem(catalog, workspace))
}

/// The solution at `path`, or the problem's own that has that name.
pub fn solution(
    catalog: &Catalog<'_>,
    workspace: &Workspace,
    problem: &Problem,
    path: &Path,
) -> Result<Solution> {
    let places =
        [resolve(path), resolve(&workspace.root.join(path)), resolve(&problem.dir.join(path))];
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
    let source = catalog.solutions.source(full, &workspace.languages).map_err(|why| {
        let names: Vec<_> =
            problem.solutions.iter().map(|solution| shown(&solution.path)).collect();
        let guess =
            did_you_mean(&shown(full), names.iter().map(String::as_str)).filter(|_| !full.exists());
        let remedy = guess.unwrap_or_else(|| {
            "name a source file or an executable; judge.toml can declare more languages".into()
        });
        Error::usage(format!("cannot judge {}: {why}", path.display())).remedy(remedy)
    })?;
    Ok(Solution::of(workspace, source.with_code(|code| code.overlay.clone_from(&problem.overlay))))
}

/// Those that `-s` and `-c` name. Without them: all if `all`, else the main ones, else those expected to pass.
pub fn solutions(
    catalog: &Catalog<'_>,
    workspace: &Workspace,
    problem: &Problem,
    asked: &Solutions,
    all: bool,
) -> Result<Vec<Solution>> {
    let mut named: Vec<_> = asked
        .solutions
        .iter()
        .map(|path| solution(catalog, workspace, problem, path))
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
    let has_main = problem.solutions.iter().any(|solution| solution.is_main);
    let is_wanted = |solution: &&Solution| {
        all || if has_main { solution.is_main } else { solution.is_expected_to_pass() }
    };
    Ok(problem.solutions.iter().filter(is_wanted).cloned().collect())
}

pub fn no_solution(catalog: &Catalog<'_>, workspace: &Workspace, problem: &Problem) -> Error {
    let strays = catalog.solutions.strays(&[], &catalog.names, &workspace.languages);
    let near = strays
        .iter()
        .find(|(path, _)| stem_of(path).eq_ignore_ascii_case(&problem.name) && path.is_file());
    let remedy = match near {
        _ if !problem.solutions.is_empty() => {
            "its variants are all expected to fail; judge them with --all".into()
        }
        Some((path, why)) => format!("{} is not used: {why}", shown(path)),
        None if problem.dir.starts_with(workspace.problems()) => {
            format!("write solutions/{}.EXT, or name one with -s PATH", problem.name)
        }
        None => "name one with -s PATH or -c COMMAND".into(),
    };
    Error::usage(format!("{} has no solution to judge", problem.name)).remedy(remedy)
}

/// Keeps the cases that match, and the problems that have any.
pub fn cases(problems: &mut Vec<Problem>, globs: &[String]) -> Result<()> {
    let patterns: Vec<_> = globs.iter().map(|glob| Pattern::new(glob)).collect();
    let matches = |pattern: &Pattern, case: &crate::problem::Case| {
        pattern.matches(&case.name) || case.input.ends_with(&pattern.text)
    };
    let all = || problems.iter().flat_map(|problem| &problem.cases);
    if let Some(idle) = patterns.iter().find(|pattern| !all().any(|case| matches(pattern, case))) {
        let names: Vec<_> = all().map(|case| case.name.as_str()).collect();
        let remedy = did_you_mean(&idle.text, names.iter().copied())
            .unwrap_or_else(|| format!("the cases are {}", words::some_of(&names)));
        return Err(Error::usage(format!("no case matches `{}`", idle.text)).remedy(remedy));
    }
    if !patterns.is_empty() {
        for problem in problems.iter_mut() {
            let before = problem.cases.len();
            problem.cases.retain(|case| patterns.iter().any(|pattern| matches(pattern, case)));
            problem.is_filtered = problem.cases.len() < before;
        }
        problems.retain(|problem| !problem.cases.is_empty());
    }
    Ok(())
}
