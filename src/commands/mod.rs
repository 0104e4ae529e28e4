//! Each command reads its flags, calls a lower crate, and returns what is to be published.

pub mod cases;
pub mod exec;
pub mod fetching;
pub mod handing_over;
pub mod inspect;
pub mod judging;
pub mod search;
pub mod setup;
pub mod submitting;
