//! A manager and the solution's processes, which talk through FIFOs.
//!
//! Opening a FIFO waits until its other end is opened too. So once a process has ended, the judge
//! keeps opening its FIFOs for a moment, and the other side then sees them closed.

use std::fs::File;
use std::io;
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use judge_core::cancel::{Cancel, stop_if};
use judge_core::files::{Blob, remove_tree};
use judge_core::model::{Attempt, breach_of};

use super::client::Supervisor;
use super::runner::{Finished, FinishedTeam, Player};
use crate::protocol::Job;
use crate::supervisor::spawn::checked;

const STEP: Duration = Duration::from_millis(2);
/// Once the solution has failed, the manager gets this long to show that it is at fault itself.
const GRACE: Duration = Duration::from_secs(1);

/// Makes a FIFO at `path`, unless there is one.
pub fn make_fifo(path: &Path) -> io::Result<()> {
    if path.symlink_metadata().is_ok_and(|meta| meta.file_type().is_fifo()) {
        return Ok(());
    }
    remove_tree(path)?;
    let path = std::ffi::CString::new(path.as_os_str().as_encoded_bytes())?;
    // SAFETY: the path is a valid C string for the length of the call.
    checked(unsafe { libc::mkfifo(path.as_ptr(), 0o600) }).map(drop)
}

/// Lets go whoever is waiting to open one of `player`'s FIFOs.
fn release(player: &Player) {
    for fifo in [&player.from_manager, &player.to_manager] {
        let _ = File::options().read(true).write(true).custom_flags(libc::O_NONBLOCK).open(fifo);
    }
}

type Opening = std::thread::JoinHandle<io::Result<File>>;

fn open_in_background(fifo: &Path, writes: bool) -> io::Result<Opening> {
    let fifo = PathBuf::from(fifo);
    std::thread::Builder::new()
        .spawn(move || File::options().read(!writes).write(writes).open(fifo))
}

enum State {
    /// Its standard input and output are the FIFOs, which the manager has yet to open.
    Waiting([Opening; 2]),
    Running,
    Ended(Box<Finished>),
    /// Another process failed first.
    Unneeded,
}

struct Member<'a> {
    supervisor: &'a mut Supervisor,
    job: &'a Job,
    state: State,
}

impl Member<'_> {
    fn advance(&mut self, patience: Duration) -> Attempt<()> {
        match &self.state {
            State::Waiting(streams) if streams.iter().all(Opening::is_finished) => {
                if let State::Waiting(streams) = std::mem::replace(&mut self.state, State::Running)
                {
                    let [stdin, stdout] = streams.map(|stream| {
                        stream.join().unwrap_or_else(|_| Err(io::ErrorKind::Other.into()))
                    });
                    self.supervisor.start(self.job, stdin?.into(), stdout?.into())?;
                }
            }
            State::Waiting(_) => std::thread::sleep(patience / 8),
            State::Running if self.supervisor.has_reply(patience)? => {
                self.state = State::Ended(self.supervisor.finish()?.into());
            }
            _ => {}
        }
        Ok(())
    }

    fn is_active(&self) -> bool {
        matches!(self.state, State::Waiting(_) | State::Running)
    }

    fn has_failed(&self) -> bool {
        matches!(&self.state, State::Ended(ending) if breach_of(&ending.run, &self.job.limits).is_some())
    }

    fn give_up(&mut self) -> Attempt<()> {
        if matches!(self.state, State::Running) {
            self.state = State::Unneeded;
            self.supervisor.stop()?;
            self.supervisor.finish()?;
        }
        Ok(())
    }

    fn take_ending(&mut self) -> Option<Finished> {
        match std::mem::replace(&mut self.state, State::Unneeded) {
            State::Ended(finished) => Some(*finished),
            _ => None,
        }
    }
}

struct Team<'a> {
    manager: Member<'a>,
    processes: Vec<(Member<'a>, &'a Player)>,
}

impl Drop for Team<'_> {
    fn drop(&mut self) {
        for (member, player) in &mut self.processes {
            while matches!(&member.state, State::Waiting(streams) if !streams.iter().all(Opening::is_finished))
            {
                release(player);
                std::thread::sleep(STEP);
            }
        }
        let members =
            self.processes.iter_mut().map(|(member, _)| member).chain([&mut self.manager]);
        for member in members.filter(|member| matches!(member.state, State::Running)) {
            member.supervisor.reset();
        }
    }
}

/// Runs them all to their end. The manager's standard input is `input`.
pub fn run<'a>(
    (supervisor, job): (&'a mut Supervisor, &'a Job),
    input: &Blob,
    players: Vec<(&'a mut Supervisor, &'a Player)>,
    cancel: Cancel<'_>,
) -> Attempt<FinishedTeam> {
    supervisor.begin(job, input)?;
    let mut team =
        Team { manager: Member { supervisor, job, state: State::Running }, processes: Vec::new() };
    for (supervisor, player) in players {
        let state = if player.uses_streams {
            State::Waiting([
                open_in_background(&player.from_manager, false)?,
                open_in_background(&player.to_manager, true)?,
            ])
        } else {
            supervisor.begin(&player.job, &Blob::default())?;
            State::Running
        };
        team.processes.push((Member { supervisor, job: &player.job, state }, player));
    }
    team.follow(cancel)?;
    let processes = team.processes.iter_mut().map(|(member, _)| member.take_ending()).collect();
    Ok(FinishedTeam { manager: team.manager.take_ending(), processes })
}

impl Team<'_> {
    fn follow(&mut self, cancel: Cancel<'_>) -> Attempt<()> {
        let mut failed_at = None;
        while self.manager.is_active()
            || self.processes.iter().any(|(member, _)| member.is_active())
        {
            stop_if(cancel)?;
            let mut patience = STEP;
            for (member, player) in &mut self.processes {
                if !member.is_active() || !self.manager.is_active() {
                    release(player);
                }
                if member.is_active() {
                    member.advance(std::mem::take(&mut patience))?;
                }
                if member.has_failed() {
                    failed_at.get_or_insert_with(Instant::now);
                } else if failed_at.is_some() {
                    member.give_up()?;
                }
            }
            self.manager.advance(patience)?;
            if failed_at.is_some_and(|at| at.elapsed() > GRACE) {
                self.manager.give_up()?;
            }
        }
        Ok(())
    }
}
