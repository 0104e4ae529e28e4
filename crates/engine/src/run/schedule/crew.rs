//! Has workers do what the dispatcher says, and brings it what they report.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};

use judge_core::cancel::stop_if;
use judge_core::model::Attempt;
use judge_sandbox::Worker;
use parking_lot::{Mutex, RwLock};

use super::dispatcher::{Dispatcher, Message, WorkItem};
use super::entry::Entry;
use crate::run::case::case_run::Built;
use crate::run::event::Sink;
use crate::run::session::Session;

/// Each worker has this many tasks at hand, so that it need not wait for the dispatcher.
const TASKS_PER_WORKER: usize = 2;
/// With this many, the time between runs is worth a second supervisor.
const MANY_TASKS: usize = 100;

struct Crew<'a> {
    session: &'a Session<'a>,
    entries: &'a [Entry<'a>],
    /// For each entry, what its cases share, from its build until it is saved.
    built: Vec<Mutex<Option<Arc<Built<'a>>>>>,
    /// For each entry, the last slot that is needed.
    last_needed: Vec<AtomicUsize>,
    /// Shared by all ordinary work, and held exclusively to run a case alone.
    machine: RwLock<()>,
}

/// Judges `entries`, and tells `sink` about each in their order.
pub fn judge_entries<'a>(
    session: &'a Session<'a>,
    entries: &'a [Entry<'a>],
    sink: &mut dyn Sink,
) -> Attempt<()> {
    let crew = Crew {
        session,
        entries,
        built: entries.iter().map(|_| Mutex::default()).collect(),
        last_needed: entries.iter().map(|_| AtomicUsize::new(usize::MAX)).collect(),
        machine: RwLock::new(()),
    };
    let tasks = entries.iter().map(|entry| entry.cases.len().max(1)).sum::<usize>();
    // The programs of an interaction run together, so they cannot take turns.
    let is_batch = |entry: &Entry<'_>| entry.prepared.selection.rules.interactor().is_none();
    // A second worker would start an interpreter of its own, which costs more than it saves.
    let is_python = |entry: &Entry<'_>| {
        let code = entry.solution.source.as_ref().ok().and_then(|source| source.code());
        code.is_some_and(|code| code.language.is_python())
    };
    let takes_turns = tasks >= MANY_TASKS
        && entries.iter().all(is_batch)
        && !entries.iter().all(is_python)
        && session.pool.take_turns();
    let workers = if takes_turns { 2 } else { session.pool.size().min(tasks).max(1) };
    let mut dispatcher = Dispatcher::new(entries, workers);
    if workers == 1 {
        crew.work_alone(&mut dispatcher, sink);
    } else {
        crew.work_in_threads(&mut dispatcher, workers, sink);
    }

    Ok(stop_if(session.pool.cancel)?)
}

impl<'a> Crew<'a> {
    fn is_over(&self) -> bool {
        (self.session.pool.cancel)()
    }

    /// With one worker, a second thread would only add waiting.
    fn work_alone(&self, dispatcher: &mut Dispatcher<'_>, sink: &mut dyn Sink) {
        let worker = &mut self.session.pool.first();
        while let Some(task) = self.next_task(dispatcher, sink) {
            let message = self.perform(task, worker);
            self.deliver(message, dispatcher);
        }
    }

    fn work_in_threads(
        &self,
        dispatcher: &mut Dispatcher<'_>,
        workers: usize,
        sink: &mut dyn Sink,
    ) {
        let (assign, tasks) = mpsc::channel();
        let tasks = Mutex::new(tasks);
        let (report, messages) = mpsc::channel();
        std::thread::scope(|scope| {
            // Moved in here, so that the workers end when this thread does.
            let assign = assign;
            for number in 0..workers {
                let tasks = &tasks;
                let report = report.clone();
                scope.spawn(move || {
                    let worker = &mut self.session.pool.worker(number);
                    let next = || tasks.lock().recv();
                    while let Ok(task) = next() {
                        let _ = report.send(self.perform(task, worker));
                    }
                });
            }
            let mut in_hand = 0;
            loop {
                while in_hand < workers * TASKS_PER_WORKER
                    && let Some(task) = self.next_task(dispatcher, sink)
                {
                    in_hand += usize::from(assign.send(task).is_ok());
                }
                if in_hand == 0 {
                    break;
                }
                in_hand -= 1;
                self.deliver(messages.recv().ok().flatten(), dispatcher);
            }
        });
    }

    /// Also tells `sink` all that there is to tell.
    fn next_task(&self, dispatcher: &mut Dispatcher<'_>, sink: &mut dyn Sink) -> Option<WorkItem> {
        let task = if self.is_over() { dispatcher.next_save() } else { dispatcher.next_task() };
        for event in dispatcher.take_events() {
            sink.event(event);
        }
        task
    }

    fn deliver(&self, message: Option<Message>, dispatcher: &mut Dispatcher<'_>) {
        let Some(message) = message.filter(|_| !self.is_over()) else { return };
        let entry = match message {
            Message::Judged { entry, .. } => Some(entry),
            _ => None,
        };
        dispatcher.handle(message);
        if let Some(entry) = entry {
            self.last_needed[entry].fetch_min(dispatcher.last_needed(entry), Relaxed);
        }
    }

    /// `None` if the whole run is over.
    fn perform(&self, task: WorkItem, worker: &mut Worker) -> Option<Message> {
        match task {
            WorkItem::Build { entry } => {
                let _shared = self.machine.read();
                let result = Built::new(self.session, &self.entries[entry], worker).ok()?;
                let result = result.map(|(built, readiness)| {
                    *self.built[entry].lock() = Some(Arc::new(built));
                    readiness
                });
                Some(Message::Built { entry, result })
            }
            WorkItem::Judge { entry, slot, explains } => {
                let built = self.built[entry].lock().clone()?;
                let cancel = || self.is_over() || slot > self.last_needed[entry].load(Relaxed);
                let worker = &mut worker.with_cancel(&cancel);
                let outcome = built.judge(slot, explains, &self.machine, worker).ok();
                Some(Message::Judged { entry, slot, outcome })
            }
            WorkItem::Save { entry, outcomes } => {
                self.built[entry].lock().take()?.save(outcomes);
                Some(Message::Saved)
            }
        }
    }
}
