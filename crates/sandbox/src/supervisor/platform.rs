//! What a supervisor needs from the operating system.

use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use super::spawn::{Launch, SetupFailure};
use crate::protocol::{Job, Reads};

/// What a program is doing at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum Activity {
    /// It uses, or waits for, a CPU or a disk.
    Running,
    /// It waits for something other than input, such as a timer.
    Sleeping,
    /// Only input can wake it.
    Reading,
    /// Either input or a timer will wake it.
    Polling,
    Unknown,
}

/// What a program has written so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    pub writes: u64,
    pub bytes: u64,
}

/// Starts programs, one at a time, from within a supervisor.
pub trait Platform {
    type Tree: ProcessTree;

    /// Starts the program in a process group of its own.
    fn spawn(&mut self, job: &Job, launch: &Launch) -> Result<Spawned, SetupFailure>;

    fn tree(&self, pid: i32) -> Self::Tree;

    /// Sends SIGKILL to a process, or with a negative `target` to a process group.
    fn kill(&self, target: i32);

    /// Readable when a program waits for [`Self::answer_request`].
    fn requests(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    fn answer_request(&self) {}

    /// What was seen of the run. It is asked once, before what is left of the run is killed.
    fn take_evidence(&self) -> Evidence {
        Evidence::default()
    }
}

pub struct Spawned {
    pub pid: i32,
    pub at: Instant,
}

#[derive(Debug, Default)]
pub struct Evidence {
    pub reads: Reads,
    /// The run sent a signal that ends or stops a process.
    pub sent_signal: bool,
    /// How many of its system calls waited for the supervisor.
    pub observed_calls: u32,
}

/// Measures the processes of one run. What a platform cannot measure is zero.
pub trait ProcessTree {
    /// `peak` is the most memory seen so far; less than that need not be measured exactly.
    fn sample(&mut self, peak: u64, limit: u64) -> Sample;

    /// The sum of each process's CPU time when it was last sampled.
    fn cpu_seen(&self) -> Duration;

    /// Whether any sample found a process besides the main one.
    fn has_had_children(&self) -> bool;

    /// From now on, only the main process's descendants are measured.
    fn leave_out_main(&mut self) {}

    /// The size of the main thread's stack.
    fn stack(&self) -> u64 {
        0
    }

    fn time_waiting_for_cpu(&self) -> Duration {
        Duration::ZERO
    }

    /// Whether any thread is on a CPU, or waiting for one.
    fn wants_cpu(&self) -> bool {
        false
    }

    /// The disk space held by open files that have no name.
    fn deleted_file_bytes(&self) -> u64 {
        0
    }

    /// Whether a signal has stopped the main process.
    fn is_stopped(&self) -> bool {
        false
    }

    /// The supervisor's own children, whose ids cannot be reused before it reaps them.
    fn orphans(&self) -> Vec<i32> {
        Vec::new()
    }
}

/// What the whole process tree uses at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    pub too_many_tasks: bool,
}
