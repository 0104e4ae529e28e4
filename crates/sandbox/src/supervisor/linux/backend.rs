//! Confines the supervisor once, and each program as it starts.

use std::ffi::{OsString, c_int, c_void};
use std::hash::{BuildHasher, RandomState};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::process::{self, Pid, Resource, Signal, WaitOptions};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::broker::Broker;
use super::filter::{self, Filter};
use super::footprint::Footprint;
use super::observer::Observer;
use super::request::Request;
use super::rules::{self, LandlockRules};
use super::tree::{self, Tree};
use crate::os;
use crate::policy::Policy;
use crate::protocol::{Job, MAX_THREADS, Reads, Setup};
use crate::supervisor::platform::{Evidence, Platform, Spawned};
use crate::supervisor::spawn::{Launch, SetupFailure, Step, checked, lower_limit};

/// Enough for a solution, its checker, a generator and a reference to take turns.
const KEPT_RULESETS: usize = 8;

pub struct Linux {
    has_landlock: bool,
    secret: u64,
    broker: Arc<Mutex<Broker>>,
    requests: Requests,
    rulesets: Vec<KeptRules>,
    /// The child's, until it execs.
    stack: Vec<u128>,
    footprint: Footprint,
}

/// Who answers the calls that the filter hands over.
enum Requests {
    /// There are none.
    Never,
    /// The main thread, between its other duties. It is enough for the broker's rare calls.
    Polled(OwnedFd),
    Observed(Observer),
}

struct KeptRules {
    policy: Arc<Policy>,
    folder: OsString,
    rules: LandlockRules,
}

/// What the child reads, and where it reports, in the memory it shares until exec.
struct Child<'a> {
    launch: &'a Launch,
    ruleset: Option<RawFd>,
    secret: u64,
    parent: Pid,
    has_blocked_signals: bool,
    failure: Option<SetupFailure>,
}

impl Linux {
    pub fn enter(setup: &Setup) -> Result<Self, SetupFailure> {
        let isolation = setup.isolation;
        // Orphans then come here, so their time is counted and none is left behind.
        process::set_child_subreaper(Some(process::getpid())).step("becoming a subreaper")?;
        let _ = thread::set_name(c"supervisor");
        // This limit counts all the user's threads, so it can only be a backstop above today's count.
        let most_tasks = tree::tasks_on_machine().saturating_add(4 * MAX_THREADS as u64);
        lower_limit(Resource::Nproc, most_tasks);
        outrank_programs();
        let filter = Filter {
            secret: RandomState::new().hash_one(std::process::id()),
            confines: isolation.seccomp,
            observes: setup.observes && filter::is_available(),
        };
        if isolation.confines() || filter.observes {
            thread::set_no_new_privs(true).step("giving up new privileges")?;
        }
        if isolation.confines() {
            drop_capabilities().step("dropping capabilities")?;
        }
        let broker = Arc::new(Mutex::new(Broker { secret: filter.secret, ..Broker::default() }));
        Ok(Self {
            has_landlock: isolation.landlock > 0,
            secret: filter.secret,
            requests: install(filter, &broker).step("installing the seccomp filter")?,
            broker,
            rulesets: Vec::new(),
            stack: vec![0; 4096],
            footprint: Footprint::default(),
        })
    }

    fn ruleset(&mut self, job: &Job) -> Result<Option<RawFd>, SetupFailure> {
        if !self.has_landlock {
            return Ok(None);
        }
        let fits = |kept: &&KeptRules| kept.policy == job.policy && kept.folder == job.folder;
        if let Some(kept) = self.rulesets.iter().find(fits) {
            return Ok(Some(kept.rules.ruleset.as_raw_fd()));
        }
        let rules =
            rules::build(&job.policy, Path::new(&job.folder)).step("making the Landlock rules")?;
        let ruleset = rules.ruleset.as_raw_fd();
        self.footprint.grew();
        self.rulesets.truncate(KEPT_RULESETS - 1);
        let kept = KeptRules { policy: job.policy.clone(), folder: job.folder.clone(), rules };
        self.rulesets.insert(0, kept);
        Ok(Some(ruleset))
    }
}

fn install(filter: Filter, broker: &Arc<Mutex<Broker>>) -> std::io::Result<Requests> {
    if !filter.observes {
        let listener = if filter.confines { filter.install()? } else { None };
        return Ok(listener.map_or(Requests::Never, Requests::Polled));
    }
    let observer = Observer::start(filter.confines.then(|| broker.clone()))?;
    let Some(listener) = filter.install()? else { return Ok(Requests::Never) };
    observer.listen(listener);
    // The observer now handles signals. One that took a call away from this thread would look like
    // one that disturbed the run.
    os::block_signals();
    Ok(Requests::Observed(observer))
}

impl Platform for Linux {
    type Tree = Tree;

    fn spawn(&mut self, job: &Job, launch: &Launch) -> Result<Spawned, SetupFailure> {
        let ruleset = self.ruleset(job)?;
        self.footprint.trim();
        // What the last run did while it was being killed says nothing about this one.
        self.take_evidence();
        self.broker.lock().folder = job.folder.clone().into();
        if let Requests::Observed(observer) = &self.requests {
            observer.redirect(job);
        }
        let first_try = Instant::now();
        loop {
            let mut child = Child {
                launch,
                ruleset,
                secret: self.secret,
                parent: process::getpid(),
                has_blocked_signals: matches!(self.requests, Requests::Observed(_)),
                failure: None,
            };
            let top = self.stack.as_mut_ptr_range().end;
            let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
            let at = Instant::now();
            // SAFETY: the child has a stack of its own and does not allocate, and this thread is
            // suspended until it execs or exits, so the child alone uses `child` and that stack.
            let cloned =
                unsafe { libc::clone(child_main, top.cast(), flags, (&raw mut child).cast()) };
            let pid = checked(cloned).step("making a process")? as i32;
            let Some(failure) = child.failure else { return Ok(Spawned { pid, at }) };
            let _ = process::waitpid(Pid::from_raw(pid), WaitOptions::empty());
            // A fresh executable may still be open in a child that some other thread is starting.
            if failure.errno != libc::ETXTBSY || first_try.elapsed() > Duration::from_secs(1) {
                return Err(failure);
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    fn tree(&self, pid: i32) -> Tree {
        Tree::new(pid)
    }

    fn kill(&self, target: i32) {
        // SAFETY: the call takes integers only. It fails only if the target is gone already.
        unsafe { libc::syscall(libc::SYS_kill, target, libc::SIGKILL, 0, 0, 0, self.secret) };
    }

    fn requests(&self) -> Option<BorrowedFd<'_>> {
        match &self.requests {
            Requests::Polled(listener) => Some(listener.as_fd()),
            _ => None,
        }
    }

    fn answer_request(&self) {
        if let Some(Ok(request)) = self.requests().map(Request::receive) {
            let answer = self.broker.lock().perform(&request);
            request.answer(answer);
        }
    }

    fn take_evidence(&self) -> Evidence {
        let (reads, observed_calls) = match &self.requests {
            Requests::Observed(observer) => observer.take(),
            _ => (Reads::Unobserved, 0),
        };
        let sent_signal = std::mem::take(&mut self.broker.lock().sent_signal);
        Evidence { reads, sent_signal, observed_calls }
    }
}

extern "C" fn child_main(child: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Child`, and is suspended while this runs.
    let child = unsafe { &mut *child.cast::<Child<'_>>() };
    child.failure = Some(child.launch.become_program(|| {
        process::set_parent_process_death_signal(Some(Signal::KILL))
            .step("tying it to its supervisor")?;
        if process::getppid() != Some(child.parent) {
            return Err(SetupFailure { step: "tying it to its supervisor", errno: libc::ESRCH });
        }
        if child.has_blocked_signals {
            os::unblock_signals();
        }
        // SAFETY: both calls take integers only.
        unsafe {
            checked(libc::syscall(libc::SYS_setpgid, 0, 0, 0, 0, 0, child.secret))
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
