//! A package's own program for scoring a group.

use std::sync::Arc;

use judge_core::model::{Attempt, Limits, ToolFailure, ToolName, ToolRole, Verdict, breach_of};
use judge_packages::{Invocation, Rules};
use judge_sandbox::Worker;
use judge_toolchain::build::{Builder, Program};

use super::tool::{build_tool, failed};

pub struct BuiltGrader {
    name: ToolName,
    program: Arc<Program>,
    limits: Limits,
}

impl BuiltGrader {
    pub fn build(
        call: &Invocation,
        rules: &Rules,
        builder: &Builder,
        worker: &mut Worker,
    ) -> Attempt<Self> {
        let program = build_tool(builder, ToolRole::Grader, &call.source, worker)?;
        Ok(Self {
            name: ToolName { role: ToolRole::Grader, name: call.source.label() },
            program,
            limits: rules.limits.for_tool(),
        })
    }

    /// It reads a line with the verdict and the points of each member, and prints one such line.
    pub fn grade(
        &self,
        args: &[String],
        members: &[(Verdict, f64)],
        worker: &mut Worker,
    ) -> Attempt<(Verdict, f64)> {
        let line = |(verdict, points): &(Verdict, f64)| match verdict {
            Verdict::Re | Verdict::Mle | Verdict::Ole => format!("RTE {points}\n"),
            _ => format!("{verdict} {points}\n"),
        };
        let input: String = members.iter().map(line).collect();
        let job = self.program.job(args, &worker.tool_folder.fresh()?, self.limits);
        let finished = worker.run(job, &input.as_str().into())?;
        let failure = breach_of(&finished.run, &self.limits).map(ToolFailure::Breach);
        let graded =
            failure.map_or_else(|| read_grade(&finished.stdout.to_text().unwrap_or_default()), Err);
        Ok(graded.map_err(|failure| failed(self.name.clone(), failure, &finished))?)
    }
}

fn read_grade(printed: &str) -> Result<(Verdict, f64), ToolFailure> {
    let [verdict, points] = printed.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(ToolFailure::NoGrade);
    };
    match (verdict.parse(), points.parse::<f64>()) {
        _ if verdict == "JE" => Err(ToolFailure::ReportedFailure),
        (Ok(Verdict::Ac), Ok(points)) if points.is_finite() => Ok((Verdict::Ac, points)),
        (Ok(verdict), Ok(_)) if verdict != Verdict::Ac => Ok((verdict, 0.0)),
        _ => Err(ToolFailure::NoGrade),
    }
}
