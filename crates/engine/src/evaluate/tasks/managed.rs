//! One run of a solution's processes with a manager, as in CMS's communication tasks.

use std::ffi::OsString;
use std::sync::Arc;

use judge_core::error::{Error, OnFile, Result};
use judge_core::files::Blob;
use judge_core::model::{
    Attempt, Award, Breach, Exit, Fault, Limits, ToolFailure, Transcript, breach_of,
};
use judge_packages::Wiring;
use judge_sandbox::{Finished, FinishedTeam, Job, Player, Worker, make_fifo};

use super::plan::PassPlan;
use crate::evaluate::execution::{Decision, Delivery, Pass, Ruling};
use crate::evaluate::tools::protocol::ToolFiles;
use crate::evaluate::tools::tool::{BuiltTool, failed, printed};

const BROKEN_PIPE: Exit = Exit::Signal(libc::SIGPIPE);

pub struct Managed<'a> {
    pub plan: PassPlan<'a>,
    pub manager: &'a BuiltTool,
    pub wiring: Wiring,
}

impl Managed<'_> {
    pub fn run(&self, worker: &mut Worker) -> Attempt<Pass> {
        let input = self.plan.input.clone();
        let players = (0..self.wiring.processes).map(|number| self.player(number, worker));
        let players: Vec<_> = players.collect::<Result<_>>()?;
        let files = ToolFiles::write(worker.tool_folder.path(), &input, &Blob::default())?;
        let copy = files.folder.join("input.txt");
        input.save(&copy).writing(&copy)?;

        let fifos = players.iter().flat_map(|player| [&player.to_manager, &player.from_manager]);
        let log = self.wiring.has_log.then(|| files.folder.join("manager.log"));
        let mut job =
            self.manager.job(fifos.chain(&log).map(OsString::from).collect(), &[], &files.folder);
        job.limits.wall += self.waiting_limits().wall;
        players.iter().for_each(|player| open_fifos_to(&mut job, player));

        let team = worker.run_team(job, &input, players)?;
        self.pass(team, input, &files)
    }

    /// A process also waits for the manager, and for each of the others.
    fn waiting_limits(&self) -> Limits {
        let limits = self.plan.limits;
        Limits { wall: limits.wall * (self.wiring.processes as u32 + 1), ..limits }
    }

    fn player(&self, number: usize, worker: &Worker) -> Result<Player> {
        let folder = worker.solution_folder.numbered(number).fresh()?;
        let [from_manager, to_manager] = ["from-manager", "to-manager"]
            .map(|name| folder.with_extension(format!("{number}-{name}")));
        for fifo in [&from_manager, &to_manager] {
            make_fifo(fifo).writing(fifo)?;
        }
        let PassPlan { contestant, trial, .. } = self.plan;
        let mut job = contestant.job_in(&folder, trial, &Blob::default(), self.waiting_limits())?;
        let uses_streams = self.wiring.uses_streams;
        if !uses_streams {
            job.argv.extend([&from_manager, &to_manager].map(OsString::from));
        }
        job.argv.extend(self.wiring.numbers_processes.then(|| number.to_string().into()));
        let mut player = Player { job: job.clone(), from_manager, to_manager, uses_streams };
        open_fifos_to(&mut job, &player);
        player.job = job;
        Ok(player)
    }

    fn pass(&self, team: FinishedTeam, input: Blob, files: &ToolFiles) -> Attempt<Pass> {
        let solution = self.as_one(team.processes.into_iter().flatten().collect())?;
        let breach = breach_of(&solution.run, &self.plan.limits);
        let ruling = team.manager.as_ref().and_then(|manager| self.ruling(manager, breach, files));
        let delivery = match ruling {
            None if breach.is_none() => Delivery::AsAsked,
            ruling => Delivery::Dialogue { transcript: Transcript::default(), ruling },
        };
        let output = team.manager.map(|manager| manager.stdout).unwrap_or_default();
        Ok(Pass { input, output, stderr: solution.stderr, run: solution.run, delivery })
    }

    /// The process that failed, or else the first, with the time of them all.
    fn as_one(&self, processes: Vec<Finished>) -> Result<Finished> {
        let cpu = processes.iter().map(|process| process.run.cpu).sum();
        let memory = processes.iter().map(|process| process.run.memory).max().unwrap_or(0);
        let is_clean = |process: &Finished| breach_of(&process.run, &self.plan.limits).is_none();
        let worst = processes
            .into_iter()
            .min_by_key(|process| (is_clean(process), process.run.exit == BROKEN_PIPE));
        let mut worst = worst.ok_or_else(|| Error::judge("no process of the solution was run"))?;
        (worst.run.cpu, worst.run.memory) = (cpu, memory);
        Ok(worst)
    }

    /// `None` if the manager has no say: the solution's `breach` stands, or a checker is to judge
    /// what the manager printed.
    fn ruling(
        &self,
        manager: &Finished,
        breach: Option<Breach>,
        files: &ToolFiles,
    ) -> Option<Result<Ruling, Fault>> {
        let ruling = if manager.run.exit == BROKEN_PIPE {
            let message = Some("the solution stopped reading before the manager was done".into());
            Some(Ok(Ruling {
                tool: self.manager.name.clone(),
                decision: Decision::Rejected,
                message,
            }))
        } else if self.plan.contestant.rules.checkers().is_empty() {
            Some(self.manager.ruling(manager, files, self.plan.trial.extras))
        } else {
            let failure = breach_of(&manager.run, &self.manager.limits).map(ToolFailure::Breach);
            failure.map(|failure| Err(failed(self.manager.name.clone(), failure, manager)))
        };
        // A solution that wrote to a manager which had gone may have done nothing else wrong.
        let was_cut_off = breach == Some(Breach::Crash(BROKEN_PIPE));
        match ruling? {
            ruling if breach.is_none() => Some(ruling),
            Err(fault)
                if was_cut_off || self.manager.program.runtime.reports_bug(&printed(manager)) =>
            {
                Some(Err(fault))
            }
            Ok(ruling)
                if was_cut_off && ruling.decision == Decision::Awarded(Award::Share(0.0)) =>
            {
                Some(Ok(Ruling { decision: Decision::Rejected, ..ruling }))
            }
            _ => None,
        }
    }
}

fn open_fifos_to(job: &mut Job, player: &Player) {
    let policy = Arc::unwrap_or_clone(job.policy.clone());
    job.policy =
        Arc::new(policy.write(player.from_manager.clone()).write(player.to_manager.clone()));
}
