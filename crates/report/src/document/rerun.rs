//! The command that judges one case again.

use judge_core::error::shown;
use judge_core::model::words::shell_word;
use judge_engine::run::Header;
use judge_toolchain::build::Kind;

/// How the user would judge again, without what picks the problem, the solution and the case.
#[derive(Clone, Debug, Default)]
pub struct Rerun {
    /// `-C DIR`, if it was given.
    pub before: Vec<String>,
    pub flags: Vec<String>,
    /// The problem was named by its folder.
    pub by_folder: bool,
}

fn option(flag: &str, value: String) -> Vec<String> {
    if value.starts_with('-') { vec![format!("{flag}={value}")] } else { vec![flag.into(), value] }
}

impl Rerun {
    pub fn command(&self, header: &Header, case: &str) -> String {
        let Header { problem, solution, .. } = header;
        let mut words = vec!["judge".to_owned()];
        words.extend_from_slice(&self.before);
        words.push("run".into());
        let named = problem.named.as_ref().map(|named| &named.path);
        if let Some(path) = named {
            let path = shown(path);
            words.push(if path.starts_with('-') { format!("./{path}") } else { path });
        } else if self.by_folder {
            words.extend(option(
                "-d",
                shown(problem.origin.archive.as_ref().unwrap_or(&problem.origin.dir)),
            ));
        } else if problem.name.contains('/') || problem.name.starts_with('-') {
            words.extend(option("-d", shown(&problem.origin.dir)));
        } else {
            words.push(problem.name.clone());
        }
        if let Ok(Kind::Command(command)) = solution.source.as_ref().map(|source| &source.kind) {
            words.extend(option("-c", command.clone()));
        } else if named
            .map_or(!header.is_only_main || self.by_folder, |path| *path != solution.path)
        {
            words.extend(option("-s", shown(&solution.path)));
        }
        words.extend(option("--case", case.into()));
        words.extend_from_slice(&self.flags);
        words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
    }
}
