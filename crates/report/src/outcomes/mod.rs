//! What each command ends with: its fields for JSON, its lines for a terminal, and its report files.

mod changes;
mod doctor;
mod hardening;
mod judging;
mod listing;
mod scaling;
mod scoreboard;
mod search;
mod stressing;
mod submitting;

pub use changes::{
    Listened, Made, MadeCase, Removed, ShownFormat, Written, cleaned, file_lines, listened, removed,
};
pub use doctor::examined;
pub use hardening::hardened;
pub use listing::{Unused, listed};
pub use scaling::scaled;
pub use scoreboard::Scoreboard;
pub use search::checker_advice;
pub use stressing::stressed;
pub use submitting::Submitted;
