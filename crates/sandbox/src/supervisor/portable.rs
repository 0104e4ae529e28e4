//! The back end for any Unix: a process group and sampled limits, with no isolation.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use super::platform::{Platform, ProcessTree, Sample, Spawned};
use super::process_group;
use super::spawn::{Launch, SetupFailure, Step, checked};
use crate::protocol::{Job, MAX_PROCESSES};

pub struct Portable;

impl Platform for Portable {
    type Tree = Group;

    fn spawn(&mut self, _: &Job, launch: &Launch) -> Result<Spawned, SetupFailure> {
        let (mut reader, mut writer) = io::pipe().step("making pipes")?;
        let at = Instant::now();
        // SAFETY: the supervisor has one thread, and the child ends in exec or _exit.
        let pid = checked(unsafe { libc::fork() }).step("forking")? as i32;
        if pid == 0 {
            let failure =
                launch.become_program(|| rustix::process::setpgid(None, None).step("grouping it"));
            let _ = writer.write_all(&failure.errno.to_ne_bytes());
            // SAFETY: _exit runs none of the parent's clean-up.
            unsafe { libc::_exit(127) };
        }
        drop(writer);
        // The pipe closes unwritten when the exec succeeds.
        let mut errno = [0; 4];
        match reader.read_exact(&mut errno) {
            Ok(()) => Err(SetupFailure { step: "starting it", errno: i32::from_ne_bytes(errno) }),
            Err(_) => Ok(Spawned { pid, at }),
        }
    }

    fn tree(&self, pid: i32) -> Group {
        Group { leader: pid, cpu_by_process: HashMap::new(), last_total: 0 }
    }

    fn kill(&self, target: i32) {
        // SAFETY: the call takes integers only. It fails only if the target is gone already.
        unsafe { libc::kill(target, libc::SIGKILL) };
    }
}

pub struct Group {
    leader: i32,
    cpu_by_process: HashMap<i32, Duration>,
    last_total: u64,
}

impl ProcessTree for Group {
    fn sample(&mut self, _: u64, _: u64) -> Sample {
        let members = process_group::members(self.leader);
        self.cpu_by_process.extend(members.iter().map(|member| (member.pid, member.cpu)));
        let largest = members.iter().map(|member| member.memory).max().unwrap_or(0);
        let total = members.iter().map(|member| member.memory).sum::<u64>();
        // A child between fork and exec doubles its parent for an instant, so a total has to last.
        let lasting = total.min(self.last_total);
        self.last_total = total;
        Sample {
            cpu: members.iter().map(|member| member.cpu).sum(),
            memory: largest.max(lasting),
            too_many_tasks: members.len() > MAX_PROCESSES,
        }
    }

    fn has_had_children(&self) -> bool {
        self.cpu_by_process.len() > 1
    }

    fn cpu_seen(&self) -> Duration {
        self.cpu_by_process.values().sum()
    }
}
