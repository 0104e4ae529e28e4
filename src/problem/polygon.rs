//! Codeforces Polygon packages: full ones, and those whose tests must be generated.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use super::case::{Availability, Case, Generator};
use super::invocation::{Invocation, Tool};
use super::rules::{OutputCheck, Task, TimeLimit};
use super::solution::Solution;
use super::specification::{Format, Problem};
use crate::build::Source;
use crate::compare::Comparison;
use crate::config::{NamedFiles, Protocol, Workspace};
use crate::error::{Error, Result};
use crate::files::{name_of, read_text, stem_of};
use crate::model::Verdict::{Ac, Mle, Re, Tle, Wa};
use crate::model::{
    Aggregate, Bytes, Expectation, FindingKind, Group, Member, PointsAre, Seconds, ToolName,
    ToolRole, Unsupported, Unusable, Verdicts, reject_cycles,
};

struct Package<'a> {
    dir: &'a Path,
    workspace: &'a Workspace,
    root: Node<'a, 'a>,
}

/// The elements at a slash-separated path below `node`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

fn one<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).into_iter().next()
}

fn text<'a>(node: Node<'a, 'a>, path: &str) -> Result<&'a str, String> {
    one(node, path)
        .and_then(|node| node.text())
        .map(str::trim)
        .ok_or_else(|| format!("there is no <{path}>"))
}

fn points(node: Node<'_, '_>) -> Option<f64> {
    node.attribute("points")?.parse().ok().filter(|points: &f64| points.is_finite())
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
        let mut problem = Problem::package(name, self.dir, Format::Polygon);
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
        rules.credit.points_are = Some(PointsAre::Points);
        if let Err(why) = self.add_tools(&mut problem).and_then(|()| self.is_supported(judging)) {
            problem.rules.task = Task::Unsupported(why);
        }
        self.add_solutions(&mut problem);
        self.add_cases(testset, &mut problem)?;
        problem.groups = groups(testset, &problem.cases)?;
        Ok(problem)
    }

    fn is_supported(&self, judging: Node<'a, 'a>) -> Result<(), Unsupported> {
        let assets = all(self.root, "files/resources/file/assets/asset");
        if judging.attribute("run-count").is_some_and(|count| count != "1") {
            Err(Unsupported::RunTwice)
        } else if assets.iter().any(|asset| asset.attribute("name") == Some("solution")) {
            Err(Unsupported::LinkedGrader)
        } else {
            Ok(())
        }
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
        let source = match attribute("type") {
            kind @ ("python.2" | "python.pypy2") => {
                Err(Unusable::UnknownLanguage(format!("`{kind}`")))
            }
            _ => Source::at(&path, &self.workspace.languages),
        };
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
            None => OutputCheck::by(Comparison::by(crate::compare::Spacing::Tokens)),
            Some(node) => match node.attribute("name").and_then(Comparison::standard) {
                Some(comparison) => OutputCheck::by(comparison),
                None => OutputCheck::Checkers(vec![required(node, ToolRole::Checker)?]),
            },
        };
        Ok(())
    }

    fn add_solutions(&self, problem: &mut Problem) {
        for node in all(self.root, "assets/solutions/solution") {
            let (path, mut source) = self.source(node);
            let tag = node.attribute("tag").unwrap_or_default();
            let listed = match tag {
                "main" | "accepted" => Verdicts::default(),
                "wrong-answer" | "presentation-error" => Verdicts::of(&[Wa]),
                "time-limit-exceeded" => Verdicts::of(&[Tle]),
                "memory-limit-exceeded" => Verdicts::of(&[Mle]),
                "runtime-error" => Verdicts::of(&[Re]),
                "time-limit-exceeded-or-accepted" => Verdicts::of(&[Tle, Ac]),
                "time-limit-exceeded-or-memory-limit-exceeded" => Verdicts::of(&[Tle, Mle]),
                "rejected" => Verdicts::REJECTIONS,
                "do-not-run" | "failed" => {
                    source = Err(Unusable::Excluded(tag.into()));
                    Verdicts::default()
                }
                _ => {
                    source = Err(Unusable::UnknownTag(tag.into()));
                    Verdicts::default()
                }
            };
            let solution = Solution::submission(
                self.workspace,
                &path,
                source,
                Expectation::of(listed, Verdicts::default()),
            );
            problem.solutions.push(Solution { is_main: tag == "main", ..solution });
        }
        problem
            .solutions
            .sort_by_key(|solution| (!solution.is_main, !solution.is_expected_to_pass()));
    }

    fn add_cases(&self, testset: Node<'a, 'a>, problem: &mut Problem) -> Result<(), String> {
        let inputs = text(testset, "input-path-pattern")?;
        let answers = text(testset, "answer-path-pattern")
            .map_or_else(|_| format!("{inputs}.a"), String::from);
        let main = match problem.solutions.iter().find(|solution| solution.is_main) {
            Some(main) => main.source.clone().map_err(|why| (name_of(&main.path), why)),
            None => Err(("solution".into(), Unusable::NoSuchFile)),
        };
        for (index, test) in all(testset, "tests/test").into_iter().enumerate() {
            let (input, answer) = (
                self.path(&numbered(inputs, index + 1)?),
                self.path(&numbered(&answers, index + 1)?),
            );
            let mut case =
                Case::new(stem_of(&input), input, Some(answer).filter(|answer| answer.exists()));
            let group = test.attribute("group").into_iter().flat_map(|group| ["--group", group]);
            let args = ["--testset", testset.attribute("name").unwrap_or("tests")]
                .into_iter()
                .chain(group)
                .map(String::from);
            case.extras_mut().validator_args = BTreeMap::from([(String::new(), args.collect())]);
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

    fn generator(&self, test: Node<'a, 'a>) -> Result<Generator, String> {
        let words = test.attribute("cmd").and_then(shlex::split).unwrap_or_default();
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
        Ok(Generator {
            call: Invocation {
                source: self
                    .jury_source(program)
                    .map_err(|why| format!("`{name}` cannot be run: {why}"))?,
                args: args.to_vec(),
            },
            file,
        })
    }
}

/// Fills in a pattern such as `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> Result<String, String> {
    let parts =
        pattern.split_once('%').and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
    let (before, (width, after)) =
        parts.ok_or_else(|| format!("the path pattern `{pattern}` has no %d"))?;
    Ok(format!("{before}{number:0width$}{after}", width = width.parse::<u8>().unwrap_or(0).into()))
}

fn groups(testset: Node<'_, '_>, cases: &[Case]) -> Result<Option<Group>, String> {
    let (tests, declared) = (all(testset, "tests/test"), all(testset, "groups/group"));
    if !tests.iter().chain(&declared).any(|node| points(*node).is_some_and(|points| points > 0.0)) {
        return Ok(None);
    }
    let mut members: Vec<(&str, Vec<(String, f64)>)> =
        declared.iter().filter_map(|group| Some((group.attribute("name")?, Vec::new()))).collect();
    for (test, case) in tests.iter().zip(cases) {
        let (group, member) = (
            test.attribute("group").unwrap_or("tests"),
            (case.name.clone(), points(*test).unwrap_or(0.0)),
        );
        match members.iter_mut().find(|(name, _)| *name == group) {
            Some((_, list)) => list.push(member),
            None => members.push((group, vec![member])),
        }
    }
    let group = |(name, list): (&str, Vec<(String, f64)>)| {
        let node = declared.iter().find(|group| group.attribute("name") == Some(name)).copied();
        let is_whole =
            node.is_some_and(|node| node.attribute("points-policy") == Some("complete-group"));
        let max = node
            .and_then(points)
            .filter(|points| is_whole && *points > 0.0)
            .unwrap_or_else(|| list.iter().map(|(_, worth)| worth).sum());
        let required = node.into_iter().flat_map(|node| all(node, "dependencies/dependency"));
        let cases = list.into_iter().map(|(name, worth)| Member::Case { name, worth }).collect();
        Group {
            max: Some(max),
            requires: required
                .filter_map(|dependency| dependency.attribute("group"))
                .map(String::from)
                .collect(),
            capped: false,
            ..Group::new(
                name,
                if is_whole { Aggregate::AllOrNothing(max) } else { Aggregate::Sum },
                cases,
            )
        }
    };
    let total = Group::total(members.into_iter().map(group).collect());
    reject_cycles(&total).map(|()| Some(total))
}
