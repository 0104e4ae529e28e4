//! `gen/GEN`: each line is the arguments of one case, and comments open the subtasks.

use std::path::Path;

use judge_core::error::Result;
use judge_core::files::read_text;

use super::plan::{Call, Input, Plan};
use crate::formats::olympiad::lines::read_lines;

/// With no `generator`, a line stands for the next of the kept inputs. `total` is what the task is
/// worth if it has no subtasks.
pub fn read(dir: &Path, generator: Option<&Path>, total: f64) -> Result<Plan> {
    let file = dir.join("gen/GEN");
    // CMS allows a space after the `#`. For task-maker that is a comment, which often repeats the marker.
    let is_strict = read_text(&file)?.lines().any(|line| line.starts_with("#ST:"));
    let mut plan = Plan::default();
    read_lines(&file, |line| {
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        let comment = if is_strict { comment } else { comment.trim_start() };
        let command = comment.split('#').next().and_then(|command| command.split_once(':'));
        let command =
            command.map(|(name, value)| (name, value.trim())).filter(|_| arguments.is_empty());
        if plan.subtasks.is_empty()
            && (!arguments.is_empty() || matches!(command, Some(("COPY", _))))
        {
            plan.open_subtask(&total.to_string())?;
        }
        match command {
            Some(("ST", points)) => {
                plan.has_marked_subtasks = true;
                plan.open_subtask(points)?;
            }
            Some(("STNAME", name)) => plan.current()?.name = Some(name.into()),
            Some(("STDEP", names)) => {
                plan.current()?.dependencies.extend(names.split_whitespace().map(String::from))
            }
            Some(("COPY", path)) => plan.add_copy(dir, path)?,
            _ if arguments.is_empty() => {}
            _ => {
                let args = arguments.split_whitespace().map(String::from).collect();
                let call = generator.map(|path| Call { path: path.into(), args });
                plan.current()?.inputs.push(call.map_or(Input::Kept, Input::Generated));
            }
        }
        Ok(())
    })?;
    Ok(plan)
}
