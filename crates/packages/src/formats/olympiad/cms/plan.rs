//! The subtasks and inputs that a task calls for, whichever file lists them.

use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Plan {
    pub subtasks: Vec<PlannedSubtask>,
    /// `GEN` has a `#ST:` line, so that for CMS even a lone subtask is all or nothing.
    pub has_marked_subtasks: bool,
}

#[derive(Default)]
pub struct PlannedSubtask {
    pub name: Option<String>,
    pub points: f64,
    /// The subtasks whose cases it has too. `*` is all of them.
    pub dependencies: Vec<String>,
    pub inputs: Vec<Input>,
    pub validator: Option<Call>,
}

pub enum Input {
    Copied(PathBuf),
    Generated(Call),
    /// It is `input/inputN.txt`.
    Kept,
}

/// A program and its arguments.
#[derive(Clone)]
pub struct Call {
    pub path: PathBuf,
    pub args: Vec<String>,
}

impl Plan {
    pub fn open_subtask(&mut self, points: &str) -> Result<&mut PlannedSubtask, String> {
        let valid = points.parse().ok().filter(|points: &f64| points.is_finite() && *points >= 0.0);
        let points = valid.ok_or_else(|| format!("`{points}` is not a number of points"))?;
        self.subtasks.push(PlannedSubtask { points, ..PlannedSubtask::default() });
        self.current()
    }

    pub fn current(&mut self) -> Result<&mut PlannedSubtask, String> {
        self.subtasks.last_mut().ok_or_else(|| "this comes before the first subtask".into())
    }

    pub fn add_copy(&mut self, dir: &Path, path: &str) -> Result<(), String> {
        let file = Some(dir.join(path)).filter(|file| file.is_file());
        self.current()?
            .inputs
            .push(Input::Copied(file.ok_or_else(|| format!("there is no file `{path}`"))?));
        Ok(())
    }
}
