//! Notes every path that a run asks about, so that what it made can be cached.
//!
//! The filter hands each such call to a second thread of the supervisor, which looks at the path
//! and lets the call proceed. That thread is started before the filter is installed, so its own
//! calls are not filtered.

use std::collections::HashMap;
use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{Sender, channel};
use std::{fs, io};

use judge_core::files::{Access, Sighting};
use parking_lot::Mutex;

use super::broker::Broker;
use super::filter::ARCHITECTURE;
use super::redirects::{Redirects, Wish};
use super::request::{Answer, Request, answer_on_the_callers_cpu};
use crate::protocol::{Job, Reads};

/// A run that names more paths than this is not followed to its end.
const MAX_PATHS: usize = 100_000;

/// The observing thread, as the supervisor's main thread sees it.
pub struct Observer {
    notes: Arc<Mutex<Notes>>,
    /// A signal took a call away before it was answered, so the call may have failed with EINTR.
    missed_a_call: Arc<AtomicBool>,
    redirects: Arc<Mutex<Redirects>>,
    listeners: Sender<OwnedFd>,
}

#[derive(Default)]
struct Notes {
    sightings: HashMap<(PathBuf, Access), Sighting>,
    calls: u32,
    is_incomplete: bool,
}

impl Observer {
    /// Starts the thread, which waits for [`Self::listen`]. It also serves `broker`, if there is one.
    pub fn start(broker: Option<Arc<Mutex<Broker>>>) -> io::Result<Self> {
        let (listeners, incoming) = channel::<OwnedFd>();
        let observer = Self {
            notes: Arc::default(),
            missed_a_call: Arc::default(),
            redirects: Arc::default(),
            listeners,
        };
        let redirects = observer.redirects.clone();
        let notes = observer.notes.clone();
        let missed_a_call = observer.missed_a_call.clone();
        std::thread::Builder::new().stack_size(256 * 1024).spawn(move || {
            if let Ok(listener) = incoming.recv() {
                serve(&listener, &notes, &missed_a_call, &redirects, broker.as_deref());
            }
        })?;
        Ok(observer)
    }

    pub fn listen(&self, listener: OwnedFd) {
        answer_on_the_callers_cpu(listener.as_fd());
        // The thread ends only with the process.
        let _ = self.listeners.send(listener);
    }

    pub fn redirect(&self, job: &Job) {
        *self.redirects.lock() = Redirects::of(job);
    }

    /// Forgets all that was seen, and returns it with the number of calls behind it.
    pub fn take(&self) -> (Reads, u32) {
        // A missed call shows as a gap before the next one, so here is a next one.
        let _ = rustix::fs::stat("/");
        let notes = std::mem::take(&mut *self.notes.lock());
        let reads = if self.missed_a_call.swap(false, SeqCst) {
            Reads::Disturbed
        } else if notes.is_incomplete {
            Reads::Unobserved
        } else {
            Reads::Seen(notes.sightings.into_values().collect())
        };
        (reads, notes.calls)
    }
}

fn serve(
    listener: &OwnedFd,
    notes: &Mutex<Notes>,
    missed_a_call: &AtomicBool,
    redirects: &Mutex<Redirects>,
    broker: Option<&Mutex<Broker>>,
) {
    let supervisor = std::process::id() as i32;
    let mut last_serial = None::<u64>;
    loop {
        let Ok(request) = Request::receive(listener.as_fd()) else { continue };
        if last_serial.is_some_and(|last| last.wrapping_add(1) != request.serial()) {
            missed_a_call.store(true, SeqCst);
        }
        last_serial = Some(request.serial());
        // The main thread may hold a lock as it calls, so its calls are answered without taking one.
        if request.thread() == supervisor {
            request.answer(Ok(Answer::Proceed));
            continue;
        }
        let asked = notes.lock().add(&request);
        let redirected =
            asked.and_then(|(path, wish)| redirects.lock().answer(&request, &path, wish));
        let answer = redirected.unwrap_or_else(|| match broker {
            Some(broker) => broker.lock().perform(&request),
            None => Ok(Answer::Proceed),
        });
        request.answer(answer);
    }
}

impl Notes {
    /// Returns the path, if the call only reads or inspects a file.
    fn add(&mut self, request: &Request<'_>) -> Option<(PathBuf, Wish)> {
        self.calls = self.calls.saturating_add(1);
        if Some(request.architecture()) != ARCHITECTURE || self.sightings.len() >= MAX_PATHS {
            self.is_incomplete = true;
            return None;
        }
        let call = PathCall::of(request)?;
        // Where the address or the descriptor is bad, the call itself reads nothing.
        let path = call
            .path(request)
            .inspect_err(|error| {
                self.is_incomplete |= error.kind() == io::ErrorKind::PermissionDenied
            })
            .ok()?;
        self.sightings
            .entry((path.clone(), call.access))
            .or_insert_with(|| Sighting::new(&path, call.access));
        Some(path).zip(call.wish)
    }
}

/// The arguments of a call that names a path.
struct PathCall {
    /// The descriptor of the folder that a relative path starts from.
    base: i32,
    /// Where the path is in the caller's memory; `None` if the call is about `base` itself.
    address: Option<u64>,
    access: Access,
    wish: Option<Wish>,
}

impl PathCall {
    fn of(request: &Request<'_>) -> Option<Self> {
        let [first, second, third, fourth, fifth, _] = request.arguments();
        let at = |(access, wish)| Self { base: first as i32, address: Some(second), access, wish };
        let plain =
            |(access, wish)| Self { base: libc::AT_FDCWD, address: Some(first), access, wish };
        let listing = Self { base: first as i32, address: None, access: Access::List, wish: None };
        let opening = |flags: u64| {
            let flags = flags as i32;
            let writes = flags & libc::O_ACCMODE == libc::O_WRONLY
                || flags & (libc::O_TRUNC | libc::O_EXCL) != 0;
            if writes { (Access::Write, None) } else { (Access::Read, Some(Wish::Open { flags })) }
        };
        let inspecting = |flags: u64| {
            let follows = flags as i32 & libc::AT_SYMLINK_NOFOLLOW == 0;
            if follows { Access::Inspect } else { Access::ReadLink }
        };
        Some(match request.number() {
            libc::SYS_openat => at(opening(third)),
            libc::SYS_openat2 => at(opening(0)),
            libc::SYS_newfstatat => at((inspecting(fourth), Some(Wish::Stat { into: third }))),
            libc::SYS_statx => {
                at((inspecting(third), Some(Wish::Statx { mask: fourth, into: fifth })))
            }
            libc::SYS_faccessat | libc::SYS_faccessat2 => at((Access::Inspect, Some(Wish::Exists))),
            libc::SYS_readlinkat => at((Access::ReadLink, None)),
            libc::SYS_execveat => at((Access::Execute, None)),
            libc::SYS_execve => plain((Access::Execute, None)),
            libc::SYS_chdir => plain((Access::Inspect, None)),
            libc::SYS_getdents64 => listing,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_getdents => listing,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => plain(opening(second)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_stat => plain((Access::Inspect, Some(Wish::Stat { into: second }))),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_lstat => plain((Access::ReadLink, Some(Wish::Stat { into: second }))),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_access => plain((Access::Inspect, Some(Wish::Exists))),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_readlink => plain((Access::ReadLink, None)),
            _ => return None,
        })
    }

    fn path(&self, request: &Request<'_>) -> io::Result<PathBuf> {
        let named = match self.address {
            Some(address) => request.path_at(address)?,
            None => PathBuf::new(),
        };
        if named.is_absolute() {
            return Ok(named);
        }
        let base = fs::read_link(request.descriptor_link(self.base))?;
        Ok(if named.as_os_str().is_empty() { base } else { base.join(named) })
    }
}
