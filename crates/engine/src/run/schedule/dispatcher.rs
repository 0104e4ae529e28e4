//! Decides what is done next, and what is told when. It runs nothing, and reads no file or clock.

use std::collections::{BTreeSet, VecDeque};

use judge_core::model::{CaseOutcome, Obstacle, PointsAre};

use super::entry::Entry;
use super::progress::{Progress, Readiness};
use crate::run::case::conclusion::Conclusion;
use crate::run::event::{Event, Work};

/// Work for a worker. `entry` is an index into the entries.
#[derive(Debug)]
pub enum WorkItem {
    Build {
        entry: usize,
    },
    Judge {
        entry: usize,
        slot: usize,
        explains: bool,
    },
    /// Keeps what is worth keeping of an entry that is done.
    Save {
        entry: usize,
        outcomes: Vec<CaseOutcome>,
    },
}

/// What a worker reports when its task is done.
#[derive(Debug)]
pub enum Message {
    Built {
        entry: usize,
        result: Result<Readiness, Obstacle>,
    },
    /// `outcome` is `None` if the case stopped being needed.
    Judged {
        entry: usize,
        slot: usize,
        outcome: Option<CaseOutcome>,
    },
    Saved,
}

enum State<'a> {
    Unbuilt,
    Blocked(Box<Obstacle>),
    Judging(Box<Progress<'a>>),
    Done,
}

pub struct Dispatcher<'a> {
    entries: &'a [Entry<'a>],
    states: Vec<State<'a>>,
    workers: usize,
    next_build: usize,
    building: usize,
    /// The entries that have a case ready to run.
    runnable: BTreeSet<usize>,
    saves: VecDeque<WorkItem>,
    /// The entry whose events are being told. Those before it are done.
    reporting: usize,
    has_begun: bool,
    events: Vec<Event>,
}

impl<'a> Dispatcher<'a> {
    pub fn new(entries: &'a [Entry<'a>], workers: usize) -> Self {
        Self {
            entries,
            states: entries.iter().map(|_| State::Unbuilt).collect(),
            workers,
            next_build: 0,
            building: 0,
            runnable: BTreeSet::new(),
            saves: VecDeque::new(),
            reporting: 0,
            has_begun: false,
            events: vec![Event::Planned {
                cases: entries.iter().map(|entry| entry.cases.len()).sum(),
            }],
        }
    }

    /// One worker builds ahead while the others judge; with nothing to judge, they build too.
    pub fn next_task(&mut self) -> Option<WorkItem> {
        if let Some(save) = self.next_save() {
            return Some(save);
        }
        let can_build = self.next_build < self.entries.len() && self.building < self.workers;
        let builds_ahead = can_build && self.building == 0 && self.workers > 1;
        if !builds_ahead && let Some(task) = self.next_case() {
            return Some(task);
        }
        if !can_build {
            return None;
        }
        let entry = self.next_build;
        self.next_build += 1;
        self.building += 1;
        self.events.push(Event::Working(Work::Building(self.entries[entry].solution.name.clone())));
        Some(WorkItem::Build { entry })
    }

    /// These are worth doing even when the rest is cancelled.
    pub fn next_save(&mut self) -> Option<WorkItem> {
        self.saves.pop_front()
    }

    fn next_case(&mut self) -> Option<WorkItem> {
        while let Some(&entry) = self.runnable.first() {
            if let State::Judging(progress) = &mut self.states[entry]
                && let Some(slot) = progress.take_work()
            {
                return Some(WorkItem::Judge {
                    entry,
                    slot,
                    explains: progress.would_explain(slot),
                });
            }
            self.runnable.pop_first();
        }
        None
    }

    pub fn handle(&mut self, message: Message) {
        let entry = match message {
            Message::Saved => return,
            Message::Built { entry, result } => {
                self.building -= 1;
                self.states[entry] = match result {
                    Ok(readiness) => {
                        State::Judging(Box::new(Progress::start(&self.entries[entry], readiness)))
                    }
                    Err(obstacle) => State::Blocked(Box::new(obstacle)),
                };
                entry
            }
            Message::Judged { entry, slot, outcome } => {
                if let Some(outcome) = &outcome {
                    self.events.push(Event::Progress(outcome.verdict));
                }
                if let State::Judging(progress) = &mut self.states[entry] {
                    progress.finish(slot, outcome);
                }
                entry
            }
        };
        if matches!(&self.states[entry], State::Judging(progress) if progress.has_work()) {
            self.runnable.insert(entry);
        }
        while self.reporting < self.entries.len() && self.report() {
            self.reporting += 1;
            self.has_begun = false;
        }
    }

    /// No slot of `entry` after this one is needed.
    pub fn last_needed(&self, entry: usize) -> usize {
        match &self.states[entry] {
            State::Judging(progress) => progress.last_needed(),
            _ => usize::MAX,
        }
    }

    /// What there is to tell since this was last asked.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Tells all that is final about the entry that is being reported. Returns whether it is done.
    fn report(&mut self) -> bool {
        let entry = &self.entries[self.reporting];
        let state = &mut self.states[self.reporting];
        if matches!(state, State::Unbuilt) {
            return false;
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            self.events.push(Event::Begin(Box::new(entry.header())));
        }
        if let State::Judging(progress) = state {
            while let Some((slot, outcome)) = progress.announce_next() {
                if outcome.usage.is_none() || outcome.is_cached {
                    self.events.push(Event::Progress(outcome.verdict));
                }
                let name = entry.case(slot).name().into();
                self.events.push(Event::Case { index: entry.cases[slot], name, outcome });
            }
            if !progress.is_complete() {
                return false;
            }
        }
        match std::mem::replace(state, State::Done) {
            State::Blocked(obstacle) => {
                self.events.push(Event::End(Conclusion::of(entry, &[], Some(*obstacle))))
            }
            State::Judging(mut progress) => {
                let warnings = progress.warnings.take();
                let outcomes = progress.into_outcomes();
                // Where no case has a worth, a share and that many points come to the same.
                let could_matter = |guess: &PointsAre| {
                    *guess == PointsAre::Points || entry.prepared.scoring.is_some()
                };
                let guessed_points = outcomes.guessed_points.filter(could_matter);
                let conclusion = Conclusion::of(entry, outcomes.as_announced(), None);
                self.events.push(Event::End(Conclusion { guessed_points, warnings, ..conclusion }));
                self.saves.push_back(WorkItem::Save {
                    entry: self.reporting,
                    outcomes: outcomes.as_judged,
                });
            }
            State::Unbuilt | State::Done => {}
        }
        true
    }
}
