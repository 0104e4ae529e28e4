//! Keeps failing outputs, and says how to get them again.

use crate::build::Kind;
use crate::error::shown;
use crate::files::{Blob, Store, name_of, remove_tree};
use crate::model::words::shell_word;
use crate::problem::{Problem, Solution};

/// Saves `output`, and returns where. Failing to is no reason to lose a verdict.
pub fn output(
    store: &Store,
    problem: &Problem,
    solution: &Solution,
    case: &str,
    output: &Blob,
) -> Option<String> {
    let safe = |name: &str| -> String {
        name.chars()
            .map(|c| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '_' })
            .take(40)
            .collect()
    };
    let names = format!("{}\n", serde_json::json!([problem.name, solution.name]));
    let tag = &blake3::hash(names.as_bytes()).to_hex()[..6];
    let folder = store
        .folder(crate::files::Part::Outputs)
        .ok()?
        .join(format!("{}-{tag}", safe(&name_of(solution.name.as_ref()))));
    let path = folder.join(format!("{case}.out"));
    std::fs::create_dir_all(path.parent()?).ok()?;
    remove_tree(&path).ok()?;
    output.link_or_save(&path).inspect_err(|_| _ = remove_tree(&path)).ok()?;
    Some(shown(&path))
}

/// How the user would judge again, without what picks the problem, the solution and the case.
#[derive(Clone, Debug, Default)]
pub struct Rerun {
    /// `-C DIR`, if it was given.
    pub before: Vec<String>,
    pub flags: Vec<String>,
    /// The problem was named by its folder.
    pub by_folder: bool,
}

impl Rerun {
    pub fn command(&self, problem: &Problem, solution: &Solution, case: Option<&str>) -> String {
        let option = |flag: &str, value: String| {
            if value.starts_with('-') {
                vec![format!("{flag}={value}")]
            } else {
                vec![flag.into(), value]
            }
        };
        let target = match self.by_folder {
            true => option("-d", shown(problem.archive.as_ref().unwrap_or(&problem.dir))),
            false if problem.name.contains('/') || problem.name.starts_with('-') => {
                option("-d", shown(&problem.dir))
            }
            false => vec![problem.name.clone()],
        };
        let is_only_main = solution.is_main
            && !self.by_folder
            && problem.solutions.iter().filter(|other| other.is_main).count() == 1;
        let program = match solution.source.as_ref().map(|source| &source.kind) {
            Ok(Kind::Command(command)) => option("-c", command.clone()),
            _ if is_only_main => Vec::new(),
            _ => option("-s", shown(&solution.path)),
        };
        let case = case.map(|case| option("--case", case.into())).unwrap_or_default();
        let words = [
            vec!["judge".into()],
            self.before.clone(),
            vec!["run".into()],
            target,
            program,
            case,
            self.flags.clone(),
        ];
        words.concat().iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
    }
}
