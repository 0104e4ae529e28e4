//! Confines the supervisor once, and each program as it starts.

use std::ffi::{OsString, c_int, c_void};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::process::{self, Pid, Resource, Signal, WaitOptions};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::filter::Filter;
use super::footprint::Footprint;
use super::{broker, rules, tree};
use crate::sandbox::protocol::MAX_THREADS;
use crate::sandbox::server::lower_limit;
use crate::sandbox::spawn::{Failure, Launch, Step, checked};
use crate::sandbox::{Isolation, Job, Policy};

/// Enough for a solution, its checker, a generator and a reference to take turns.
const KEPT_RULESETS: usize = 8;

pub struct Confinement {
    isolation: Isolation,
    filter: Option<Filter>,
    rulesets: Vec<(Arc<Policy>, OsString, OwnedFd)>,
    stack: Vec<u128>,
    footprint: Footprint,
}

/// What the child reads, and where it reports, in the memory it shares until exec.
struct Child<'a> {
    launch: &'a Launch,
    ruleset: Option<RawFd>,
    pass: u64,
    parent: Pid,
    failure: Option<Failure>,
}

impl Confinement {
    pub fn enter(isolation: Isolation) -> Result<Self, Failure> {
        // Orphans then come here, so their time is counted and none is left behind.
        process::set_child_subreaper(Some(process::getpid())).step("becoming a subreaper")?;
        let _ = thread::set_name(c"supervisor");
        // This limit counts all the user's threads, so it can only be a backstop above today's count.
        lower_limit(
            Resource::Nproc,
            tree::tasks_on_machine().saturating_add(4 * MAX_THREADS as u64),
        );
        outrank_programs();
        if isolation != Isolation::OFF {
            thread::set_no_new_privs(true).step("giving up new privileges")?;
            drop_capabilities().step("dropping capabilities")?;
        }
        let filter = isolation
            .seccomp
            .then(Filter::install)
            .transpose()
            .step("installing the seccomp filter")?;
        Ok(Self {
            isolation,
            filter,
            rulesets: Vec::new(),
            stack: vec![0; 4096],
            footprint: Footprint::default(),
        })
    }

    fn ruleset(&mut self, job: &Job) -> Result<Option<RawFd>, Failure> {
        if self.isolation.landlock == 0 {
            return Ok(None);
        }
        let kept = self
            .rulesets
            .iter()
            .find(|(policy, folder, _)| *policy == job.policy && *folder == job.folder);
        if let Some((.., ruleset)) = kept {
            return Ok(Some(ruleset.as_raw_fd()));
        }
        let ruleset =
            rules::build(&job.policy, Path::new(&job.folder)).step("making the Landlock rules")?;
        self.footprint.grew();
        self.rulesets.truncate(KEPT_RULESETS - 1);
        self.rulesets.insert(0, (job.policy.clone(), job.folder.clone(), ruleset));
        Ok(Some(self.rulesets[0].2.as_raw_fd()))
    }

    /// Starts the program, and returns its process id and the moment of its start.
    pub fn spawn(&mut self, job: &Job, launch: &Launch) -> Result<(i32, Instant), Failure> {
        let ruleset = self.ruleset(job)?;
        self.footprint.trim();
        let pass = self.filter.as_ref().map_or(0, |filter| filter.pass);
        let first_try = Instant::now();
        loop {
            let mut child =
                Child { launch, ruleset, pass, parent: process::getpid(), failure: None };
            let (top, flags) = (
                self.stack.as_mut_ptr_range().end,
                libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD,
            );
            let started = Instant::now();
            // SAFETY: the child has a stack of its own, and this thread, the only one, is suspended
            // until the child execs or exits, so the child alone uses the shared memory.
            let cloned =
                unsafe { libc::clone(child_main, top.cast(), flags, (&raw mut child).cast()) };
            let pid = checked(cloned).step("making a process")? as i32;
            let Some(failure) = child.failure else { return Ok((pid, started)) };
            let _ = process::waitpid(Pid::from_raw(pid), WaitOptions::empty());
            // A fresh executable may still be open in a child that some other thread is starting.
            if failure.errno != libc::ETXTBSY || first_try.elapsed() > Duration::from_secs(1) {
                return Err(failure);
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Readable when a program waits for [`Self::answer_request`].
    pub fn requests(&self) -> Option<BorrowedFd<'_>> {
        Some(self.filter.as_ref()?.listener.as_ref()?.as_fd())
    }

    pub fn answer_request(&self, folder: &Path) {
        if let (Some(listener), Some(filter)) = (self.requests(), &self.filter) {
            broker::answer(listener, filter.pass, folder);
        }
    }
}

extern "C" fn child_main(child: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Child`, and is suspended while this runs.
    let child = unsafe { &mut *child.cast::<Child<'_>>() };
    child.failure = Some(child.launch.become_program(|| {
        process::set_parent_process_death_signal(Some(Signal::KILL))
            .step("tying it to its supervisor")?;
        if process::getppid() != Some(child.parent) {
            return Err(Failure { step: "tying it to its supervisor", errno: libc::ESRCH });
        }
        // SAFETY: both calls take integers only.
        unsafe {
            checked(libc::syscall(libc::SYS_setpgid, 0, 0, 0, 0, 0, child.pass))
                .step("grouping it")?;
            if let Some(ruleset) = child.ruleset {
                checked(libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0))
                    .step("applying the Landlock rules")?;
            }
        }
        Ok(())
    }));
    127
}

/// Root is exempt from the limit on processes, so its supervisor must get the CPU even amid a fork
/// bomb. Programs do not inherit the priority, and other users cannot take it.
fn outrank_programs() {
    if process::geteuid().is_root() && process::getpriority_process(None) == Ok(0) {
        // SAFETY: the parameter block is plain integers, and zero is the valid priority here.
        let policy = unsafe {
            libc::sched_setscheduler(
                0,
                libc::SCHED_OTHER | libc::SCHED_RESET_ON_FORK,
                &std::mem::zeroed(),
            )
        };
        if policy == 0 {
            let _ = process::setpriority_process(None, -15);
        }
    }
}

/// Root keeps only its power to open other users' files, which Landlock still bounds.
fn drop_capabilities() -> rustix::io::Result<()> {
    let kept = thread::capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
    thread::set_capabilities(
        None,
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() },
    )
}
