//! Follows a solution's dialogue with an interactor to its end.
//!
//! The verdict must not depend on how quickly either of them exits. So neither sees the end of its
//! input until the other's fate is known. When the solution fails, the interactor is first left to
//! work through all that it was sent, for as long as that takes. If it ends on that, it had seen
//! enough to rule. If it only waits for more, the solution's own failure stands.

use std::time::Duration;

use judge_core::cancel::{Cancel, stop_if};
use judge_core::model::{Attempt, Limits, Side, Stop, breach_of};
use judge_sandbox::{Activity, Dialogue, Finished, Link, Moment};

/// With more messages than this in a moment, both sides may be asleep only because one is in transit.
const FEW_MESSAGES: u64 = 8;
/// A longer moment means that the judge was suspended, and nothing was being passed on.
const LONGEST_MOMENT: Duration = Duration::from_millis(100);
/// An interactor's processes are not looked at all at once, so it must be seen reading this many
/// times in a row.
const STEADY_MOMENTS: u32 = 4;
/// How long an interactor gets to rule on a failed solution where its activity cannot be seen.
const BLIND_PATIENCE: Duration = Duration::from_secs(2);

pub struct Conversation<'a> {
    pub dialogue: &'a mut dyn Dialogue,
    pub limits: Limits,
    /// How long the interactor may keep the solution, or the judge, waiting.
    pub patience: Duration,
    /// Whether an interactor that ended like this accepted the solution.
    pub accepts: &'a dyn Fn(&Finished) -> bool,
    pub cancel: Cancel<'a>,
}

pub enum Followed {
    /// `interactor_counts`: it ended without being prompted by the solution's failure, and so has a say.
    ToTheEnd { interactor_counts: bool },
    /// It must start again with this link.
    Abandoned(Link),
}

impl Conversation<'_> {
    pub fn follow(mut self) -> Attempt<Followed> {
        if let Some(link) = self.until_the_solution_ends()? {
            return Ok(Followed::Abandoned(link));
        }
        let ending = self.dialogue.ending(Side::Solution);
        let is_clean =
            ending.is_some_and(|finished| breach_of(&finished.run, &self.limits).is_none());
        if is_clean {
            self.dialogue.close_input(Side::Interactor);
        }
        self.until_the_interactor_rules(is_clean)?;
        let interactor_counts = is_clean || self.has_ended(Side::Interactor);
        if is_clean {
            self.dialogue.stop(Side::Interactor, Stop::Wall)?;
        }
        Ok(Followed::ToTheEnd { interactor_counts })
    }

    fn has_ended(&self, side: Side) -> bool {
        self.dialogue.ending(side).is_some()
    }

    fn next_moment(&mut self, side: Side) -> Attempt<Moment> {
        stop_if(self.cancel)?;
        let moment = self.dialogue.wait(side)?;
        Ok(Moment { elapsed: moment.elapsed.min(LONGEST_MOMENT), ..moment })
    }

    /// Returns early if there is a better link.
    fn until_the_solution_ends(&mut self) -> Attempt<Option<Link>> {
        let mut solution_idle = Duration::ZERO;
        let mut interactor_idle = Duration::ZERO;
        let mut is_alone = false;
        loop {
            let moment = self.next_moment(Side::Solution)?;
            if self.has_ended(Side::Solution) || moment.better_link.is_some() {
                return Ok(moment.better_link.filter(|_| !self.has_ended(Side::Solution)));
            }
            if !is_alone && let Some(ending) = self.dialogue.ending(Side::Interactor) {
                if !(self.accepts)(ending) {
                    return self.dialogue.stop(Side::Solution, Stop::Asked).map(|()| None);
                }
                is_alone = true;
                self.dialogue.close_input(Side::Solution);
            }
            if moment.messages <= FEW_MESSAGES && moment.solution != Activity::Running {
                match moment.interactor {
                    _ if is_alone => solution_idle += moment.elapsed,
                    Activity::Running => {}
                    Activity::Sleeping => interactor_idle += moment.elapsed,
                    _ => solution_idle += moment.elapsed,
                }
            }
            if !is_alone && interactor_idle > self.patience {
                self.dialogue.stop(Side::Interactor, Stop::Wall)?;
            }
            let stop = if moment.solution_bytes > self.limits.output {
                Stop::Output
            } else if solution_idle > self.limits.wall {
                Stop::Wall
            } else {
                continue;
            };
            return self.dialogue.stop(Side::Solution, stop).map(|()| None);
        }
    }

    /// Returns when the interactor has ended, has run out of patience, or waits for input that will
    /// never come. Its CPU time has a limit of its own.
    fn until_the_interactor_rules(&mut self, is_input_closed: bool) -> Attempt<()> {
        let mut idle = Duration::ZERO;
        let mut moments_reading = 0;
        while !self.has_ended(Side::Interactor) && idle <= self.patience {
            let moment = self.next_moment(Side::Interactor)?;
            if moment.interactor != Activity::Running {
                idle += moment.elapsed;
            }
            let is_reading = moment.is_delivered && moment.interactor == Activity::Reading;
            moments_reading = if is_reading { moments_reading + 1 } else { 0 };
            let seems_to_wait = moment.interactor == Activity::Unknown && idle > BLIND_PATIENCE;
            if !is_input_closed && (moments_reading >= STEADY_MOMENTS || seems_to_wait) {
                break;
            }
        }
        Ok(())
    }
}
