//! Ending work that is no longer wanted.

/// Says whether the work in hand is no longer wanted.
pub type Cancel<'a> = &'a (dyn Fn() -> bool + Sync);

/// The work was given up. That is no failure, so there is nothing to report or to cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

pub fn stop_if(cancel: Cancel<'_>) -> Result<(), Cancelled> {
    if cancel() { Err(Cancelled) } else { Ok(()) }
}
