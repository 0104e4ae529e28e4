//! Puts a problem together from `problem.xml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::compare::{Comparison, Spacing};
use judge_core::error::{Error, Result};
use judge_core::files::{name_of, read_text, stem_of};
use judge_core::model::{
    Bytes, Expectation, FindingKind, PointsAre, Seconds, ToolName, ToolRole, Unsupported, Unusable,
};
use judge_toolchain::build::{Overlay, Source, outline};
use judge_toolchain::config::{NamedFiles, Protocol, Workspace};
use roxmltree::{Document, Node};

use super::groups::groups;
use super::xml::{all, one, text};
use super::{source_type, tags};
use crate::problem::case::{Availability, Case, Generator, Writes};
use crate::problem::invocation::{Invocation, Tool};
use crate::problem::limit_rules::TimeLimit;
use crate::problem::rules::{OutputCheck, Task};
use crate::problem::solution::Solution;
use crate::problem::specification::{PackageKind, Problem};

struct Package<'a> {
    dir: &'a Path,
    workspace: &'a Workspace,
    root: Node<'a, 'a>,
}

pub fn load(name: &str, dir: &Path, workspace: &Workspace) -> Result<Problem> {
    let path = dir.join("problem.xml");
    let invalid =
        |why: String| Error::in_file(&path, why).remedy("download the package from Polygon again");
    let xml = read_text(&path)?;
    let document = Document::parse(&xml).map_err(|error| invalid(error.to_string()))?;
    Package { dir, workspace, root: document.root_element() }.problem(name).map_err(invalid)
}

impl<'a> Package<'a> {
    fn problem(&self, name: &str) -> Result<Problem, String> {
        let judging = one(self.root, "judging").ok_or("there is no <judging>")?;
        let testsets = all(judging, "testset");
        let testset = *testsets
            .iter()
            .find(|set| set.attribute("name") == Some("tests"))
            .or(testsets.first())
            .ok_or("there is no <testset>")?;
        let file = |attribute| {
            judging
                .attribute(attribute)
                .filter(|name| NamedFiles::is_plain_name(name) && !name.starts_with("std"))
                .map(String::from)
        };
        let names = all(self.root, "names/name");
        let title = names
            .iter()
            .find(|name| name.attribute("language") == Some("english"))
            .or(names.first());
        let mut problem = Problem::package(name, self.dir, PackageKind::Polygon);
        problem.title = title.and_then(|name| name.attribute("value")).map(String::from);
        let rules = &mut problem.rules;
        rules.limits.time =
            TimeLimit::Given(format!("{}ms", text(testset, "time-limit")?).parse::<Seconds>()?.0);
        rules.limits.memory = format!("{}b", text(testset, "memory-limit")?).parse::<Bytes>()?.0;
        rules.task = Task::Batch(NamedFiles {
            input: file("input-file"),
            output: file("output-file"),
            required: false,
        });
        let is_percent = [judging, testset]
            .iter()
            .any(|node| node.attribute("treat-points-from-checker-as-percent") == Some("true"));
        rules.credit.points_are =
            Some(if is_percent { PointsAre::Percent } else { PointsAre::Points });
        if let Err(why) = self.add_tools(&mut problem).and_then(|()| self.is_supported(judging)) {
            problem.rules.task = Task::Unsupported(why);
        }
        problem.rules.jury_folder = Some(self.path("files"));
        problem.overlay = self.graders(name);
        self.add_cases(testset, &mut problem)?;
        self.add_solutions(testset, &mut problem);
        for other in testsets
            .iter()
            .filter(|other| **other != testset && one(**other, "tests/test").is_some())
        {
            let name = other.attribute("name").unwrap_or_default();
            problem.report(FindingKind::PartIgnored(format!("the testset `{name}`")));
        }
        problem.groups = groups(testset, &problem.cases)?;
        Ok(problem)
    }

    fn is_supported(&self, judging: Node<'a, 'a>) -> Result<(), Unsupported> {
        if judging.attribute("run-count").is_some_and(|count| count != "1") {
            Err(Unsupported::RunTwice)
        } else {
            Ok(())
        }
    }

    /// The resources that are built with each solution.
    fn graders(&self, problem: &str) -> Option<Arc<Overlay>> {
        let is_for_solutions = |file: &Node<'a, 'a>| {
            all(*file, "assets/asset")
                .iter()
                .any(|asset| asset.attribute("name") == Some("solution"))
        };
        let files = all(self.root, "files/resources/file").into_iter().filter(is_for_solutions);
        let graders: Vec<_> =
            files.filter_map(|file| Some(self.path(file.attribute("path")?))).collect();
        let task = self.root.attribute("short-name").unwrap_or(problem).into();
        (!graders.is_empty()).then(|| Arc::new(Overlay { graders, task, ..Overlay::default() }))
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.dir.join(relative.replace('\\', "/"))
    }

    /// The program in the `<source>` below `node`.
    fn source(&self, node: Node<'a, 'a>) -> (PathBuf, Result<Source, Unusable>) {
        let attribute = |name| {
            one(node, "source").and_then(|source| source.attribute(name)).unwrap_or_default()
        };
        let path = self.path(attribute("path"));
        let source = source_type::source(&path, attribute("type"), &self.workspace.languages);
        (path, source)
    }

    fn jury_source(&self, node: Node<'a, 'a>) -> Result<Source, Unusable> {
        let source = self.source(node).1?;
        Ok(source.with_code(|code| code.includes.push(self.path("files"))).trusted_with(self.dir))
    }

    fn add_tools(&self, problem: &mut Problem) -> Result<(), Unsupported> {
        let name = |node| name_of(&self.source(node).0);
        let tool = |node| {
            Ok(Tool { call: Invocation::of(self.jury_source(node)?), protocol: Protocol::Testlib })
        };
        let required = |node, role| {
            tool(node).map_err(|why| Unsupported::Tool(ToolName { role, name: name(node) }, why))
        };
        let validators = all(self.root, "assets/validators/validator");
        problem.rules.validators = validators.iter().filter_map(|node| tool(*node).ok()).collect();
        for node in validators {
            if let Err(why) = tool(node) {
                let is_alone = problem.rules.validators.is_empty();
                problem.report(FindingKind::ValidatorSkipped { name: name(node), why, is_alone });
            }
        }
        let interactor = one(self.root, "assets/interactor");
        if let Some(node) = interactor {
            problem.rules.task = Task::Interactive(required(node, ToolRole::Interactor)?);
        }
        problem.rules.check = match one(self.root, "assets/checker") {
            None if interactor.is_some() => OutputCheck::None,
            None => OutputCheck::by(Comparison::by(Spacing::Tokens)),
            Some(node) => match node.attribute("name").and_then(Comparison::standard) {
                Some(comparison) => OutputCheck::by(comparison),
                None => OutputCheck::Checkers(vec![required(node, ToolRole::Checker)?]),
            },
        };
        Ok(())
    }

    fn add_solutions(&self, testset: Node<'a, 'a>, problem: &mut Problem) {
        for node in all(self.root, "assets/solutions/solution") {
            let (path, source) = self.source(node);
            let source = source.map(|source| problem.as_solution(source));
            let solution = match tags::expectation(node, testset, &problem.cases) {
                Ok(expectation) => Solution::submission(self.workspace, &path, source, expectation),
                Err(why) => {
                    Solution::submission(self.workspace, &path, Err(why), Expectation::accepted())
                }
            };
            problem.solutions.push(Solution { is_main: is_main(&node), ..solution });
        }
        problem
            .solutions
            .sort_by_key(|solution| (!solution.is_main, !solution.is_expected_to_pass()));
    }

    fn add_cases(&self, testset: Node<'a, 'a>, problem: &mut Problem) -> Result<(), String> {
        let inputs = text(testset, "input-path-pattern")?;
        let answers = text(testset, "answer-path-pattern")
            .map_or_else(|_| format!("{inputs}.a"), String::from);
        let main = match all(self.root, "assets/solutions/solution")
            .into_iter()
            .find(is_main)
            .map(|node| self.source(node))
        {
            Some((path, source)) => source
                .map(|source| problem.as_solution(source))
                .map_err(|why| (name_of(&path), why)),
            None => Err(("solution".into(), Unusable::NoSuchFile)),
        };
        let tests = all(testset, "tests/test");
        let count = text(testset, "test-count").ok().and_then(|count| count.parse::<usize>().ok());
        if let Some(count) = count.filter(|count| *count > tests.len()) {
            let missing = format!("tests {} to {count}", tests.len() + 1);
            problem.report_on(
                self.workspace.name(&self.path("problem.xml")),
                FindingKind::MissingCases(vec![missing]),
            );
        }
        let has_checker = !problem.rules.checkers().is_empty() && self.testlib_knows_groups();
        for (index, test) in tests.into_iter().enumerate() {
            let input = self.path(&numbered(inputs, index + 1)?);
            let answer = self.path(&numbered(&answers, index + 1)?);
            let mut case =
                Case::new(stem_of(&input), input, Some(answer).filter(|answer| answer.exists()));
            let mut args =
                vec!["--testset".to_owned(), testset.attribute("name").unwrap_or("tests").into()];
            if let Some(group) = test.attribute("group") {
                args.extend(["--group".into(), group.into()]);
                if has_checker {
                    case.extras_mut().checker_args.clone_from(&args);
                }
            }
            case.extras_mut().validator_args = BTreeMap::from([(String::new(), args)]);
            if !case.input.exists() {
                match self.generator(test) {
                    Ok(generator) => case.extras_mut().generator = Some(generator),
                    Err(why) => {
                        case.availability = Availability::Broken(
                            Error::judge(format!("the input is missing, and {why}")).into(),
                        )
                    }
                }
            }
            if case.answer.is_none() {
                match main.clone() {
                    Ok(source) => case.extras_mut().answer_from = Some(Invocation::of(source)),
                    Err((name, why)) => {
                        let reference = ToolName { role: ToolRole::Reference, name };
                        problem.rules.task = Task::Unsupported(Unsupported::Tool(reference, why));
                    }
                }
            }
            problem.cases.push(case);
        }
        Ok(())
    }

    /// An older testlib would take `--group` for the name of a report file, or refuse to start.
    fn testlib_knows_groups(&self) -> bool {
        let header = self.path("files/testlib.h");
        !header.exists() || outline::has_tokens(&header, &["checker", ".", "setGroup"])
    }

    fn generator(&self, test: Node<'a, 'a>) -> Result<Generator, String> {
        let words = command_words(test.attribute("cmd").unwrap_or_default());
        let (name, args) = words.split_first().ok_or("no command makes it")?;
        let is_named =
            |node: &Node<'a, 'a>| stem_of(&self.source(*node).0) == name.trim_end_matches(".exe");
        let program = all(self.root, "files/executables/executable")
            .into_iter()
            .find(is_named)
            .ok_or(format!("there is no generator `{name}`"))?;
        let file = test
            .attribute("from-file")
            .filter(|file| NamedFiles::is_plain_name(file))
            .map(String::from);
        let source =
            self.jury_source(program).map_err(|why| format!("`{name}` cannot be run: {why}"))?;
        Ok(Generator::writing(
            Invocation { source, args: args.to_vec() },
            file.map_or(Writes::Stdout, Writes::File),
        ))
    }
}

fn is_main(solution: &Node<'_, '_>) -> bool {
    solution.attribute("tag") == Some("main")
}

/// Polygon uses no shell: double quotes join words, and nothing else is special.
fn command_words(command: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut is_quoted = false;
    for character in command.chars() {
        if character.is_whitespace() && !is_quoted {
            words.extend(word.take());
        } else if character == '"' {
            is_quoted = !is_quoted;
            word.get_or_insert_default();
        } else {
            word.get_or_insert_default().push(character);
        }
    }
    words.extend(word);
    words
}

/// Fills in a pattern such as `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> Result<String, String> {
    let parts =
        pattern.split_once('%').and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
    let (before, (width, after)) =
        parts.ok_or_else(|| format!("the path pattern `{pattern}` has no %d"))?;
    Ok(format!("{before}{number:0width$}{after}", width = width.parse::<u8>().unwrap_or(0).into()))
}
