//! A task's cases: those that `gen/data` calls for, or else those in `tests/`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::error::{OnFile, Result};
use judge_core::files::{Store, entries, extension_of, read_text, stem_of};
use judge_core::model::{FindingKind, ToolRole, naming};

use crate::formats::literal;
use crate::formats::olympiad::lines::read_lines;
use crate::formats::olympiad::subtasks::Subtask;
use crate::formats::olympiad::task::Draft;
use crate::problem::case::{Case, Generator, Writes};
use crate::problem::invocation::Invocation;

/// Adds the cases to the task and to its `subtasks`.
pub fn add(draft: &mut Draft<'_>, subtasks: &mut [Subtask], store: &Store) -> Result<()> {
    let dir = draft.programs.dir;
    let data = dir.join("gen/data");
    if !data.is_file() {
        return add_kept(draft, subtasks);
    }
    let part = |name| {
        Some(dir.join(name))
            .filter(|file| file.is_file())
            .map_or(Ok(String::new()), |file| read_text(&file))
    };
    let frame = Arc::new([part("gen/input.header")?, part("gen/input.footer")?]);
    let mut reader = Reader {
        draft,
        subtasks,
        store,
        frame,
        sets: BTreeMap::new(),
        current: None,
        subtasks_seen: 0,
    };
    read_lines(&data, |line| reader.read(line))?;
    reader.fill_subtasks();
    Ok(())
}

/// Adds those in `tests/`.
pub fn add_files(draft: &mut Draft<'_>) {
    let tests = draft.programs.dir.join("tests");
    let mut inputs: Vec<_> =
        entries(&tests).into_iter().filter(|file| extension_of(file) == "in").collect();
    inputs.sort_by_cached_key(|input| naming::order_key(&stem_of(input)));
    for input in inputs {
        let answer = Some(input.with_extension("out")).filter(|answer| answer.is_file());
        draft.problem.cases.push(Case::new(stem_of(&input), input, answer));
    }
}

fn add_kept(draft: &mut Draft<'_>, subtasks: &mut [Subtask]) -> Result<()> {
    add_files(draft);
    let tests = draft.programs.dir.join("tests");
    let mapping = tests.join("mapping");
    let mut missing = BTreeSet::new();
    if mapping.exists() || !draft.problem.cases.is_empty() {
        read_lines(&mapping, |line| {
            let (subtask, case) = match line.split_whitespace().collect::<Vec<_>>()[..] {
                [] => return Ok(()),
                [subtask, case] => (subtask, case.to_owned()),
                _ => return Err("a line is a subtask and a case".into()),
            };
            if !tests.join(format!("{case}.in")).is_file() {
                missing.insert(case.clone());
            }
            named(subtasks, subtask)?.cases.push(case);
            Ok(())
        })?;
    }
    if !missing.is_empty() {
        draft.problem.report_on(
            draft.programs.workspace.name(&mapping),
            FindingKind::MissingCases(Vec::from_iter(missing)),
        );
    }
    Ok(())
}

fn named<'a>(subtasks: &'a mut [Subtask], name: &str) -> Result<&'a mut Subtask, String> {
    subtasks
        .iter_mut()
        .find(|subtask| subtask.name == name)
        .ok_or_else(|| format!("subtasks.json has no subtask `{name}`"))
}

/// A subtask's or a test set's part of `gen/data`.
#[derive(Default)]
struct Set {
    /// What its cases' names start with.
    prefix: String,
    cases: Vec<String>,
    includes: Vec<String>,
}

struct Reader<'a, 'b> {
    draft: &'a mut Draft<'b>,
    subtasks: &'a mut [Subtask],
    store: &'a Store,
    /// What goes before and after every input.
    frame: Arc<[String; 2]>,
    sets: BTreeMap<String, Set>,
    current: Option<String>,
    subtasks_seen: usize,
}

impl Reader<'_, '_> {
    fn read(&mut self, line: &str) -> Result<(), String> {
        let words = if line.starts_with('#') {
            Vec::new()
        } else {
            crate::formats::shell::words(line).ok_or("a quote is not closed")?
        };
        match Vec::from_iter(words.iter().map(String::as_str))[..] {
            [] => {}
            ["@subtask", name, ..] => {
                named(self.subtasks, name)?;
                self.open(name, self.subtasks_seen.to_string())?;
                self.subtasks_seen += 1;
            }
            ["@testset", name, ..] => self.open(name, name.into())?,
            ["@include", ref names @ ..] => {
                if let Some(unknown) = names.iter().find(|name| !self.sets.contains_key(**name)) {
                    return Err(format!("no test set `{unknown}` comes before this"));
                }
                self.current()?.includes.extend(names.iter().map(ToString::to_string));
            }
            [command, ..] if command.starts_with('@') => {
                return Err(format!("`{command}` is no command, or lacks its name"));
            }
            [program, ref args @ ..] => {
                let set = self.current()?;
                let name = format!("{}-{:02}", set.prefix, set.cases.len() + 1);
                set.cases.push(name.clone());
                let case = self.case(name, program, args)?;
                self.draft.problem.cases.push(case);
            }
        }
        Ok(())
    }

    fn open(&mut self, name: &str, prefix: String) -> Result<(), String> {
        if self.sets.contains_key(name) || !judge_toolchain::config::NamedFiles::is_plain_name(name)
        {
            return Err(format!("the name `{name}` is taken, or is not a plain name"));
        }
        self.sets.insert(name.into(), Set { prefix, ..Set::default() });
        self.current = Some(name.into());
        Ok(())
    }

    fn current(&mut self) -> Result<&mut Set, String> {
        let set = self.current.as_ref().and_then(|name| self.sets.get_mut(name));
        set.ok_or_else(|| "this comes before the first subtask or test set".into())
    }

    fn case(&mut self, name: String, program: &str, args: &[&str]) -> Result<Case, String> {
        let folder = self.draft.programs.dir.join("gen");
        let copied = match (program, args) {
            ("manual", [file, ..]) => Some(folder.join("manual").join(file)),
            ("copy", [file, ..]) => Some(folder.join(file)),
            _ => None,
        };
        if let Some(file) = copied {
            let framed = self.framed(&file).map_err(|error| error.to_string())?;
            return Ok(Case::new(name, framed, None));
        }
        let path =
            self.draft.programs.find(&[&format!("gen/{}", program.trim_end_matches(".exe"))]);
        let path = path.ok_or_else(|| format!("there is no generator `{program}`"))?;
        let call = self.draft.required(ToolRole::Generator, &path, self.draft.programs.jury(&path));
        let args = args.iter().copied().map(String::from).collect();
        let mut case = Case::new(name, PathBuf::new(), None);
        case.extras_mut().generator = call.map(|call| {
            Generator::writing(Invocation { args, ..call }, Writes::Framed(self.frame.clone()))
        });
        Ok(case)
    }

    fn framed(&self, file: &Path) -> Result<PathBuf> {
        file.metadata().reading(file)?;
        let [header, footer] = &*self.frame;
        if header.is_empty() && footer.is_empty() {
            return Ok(file.into());
        }
        literal::stored(
            &[header.as_bytes(), &std::fs::read(file).reading(file)?, footer.as_bytes()].concat(),
            self.store,
        )
    }

    fn fill_subtasks(&mut self) {
        for subtask in self.subtasks.iter_mut() {
            let mut reached = BTreeSet::new();
            let mut waiting = vec![subtask.name.clone()];
            while let Some(name) = waiting.pop() {
                if let Some(set) = self.sets.get(&name).filter(|_| reached.insert(name.clone())) {
                    subtask.include(&set.cases);
                    waiting.extend_from_slice(&set.includes);
                }
            }
        }
    }
}
