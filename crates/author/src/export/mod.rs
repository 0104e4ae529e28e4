//! Writes a problem as a package for Kattis, BAPCtools or DOMjudge, and a contest as a folder of them.
//!
//! Start at `steps`. Each of `jury`, `data`, `submissions`, `statement` and `settings` adds its part to a `Draft`.

mod contest;
mod data;
mod draft;
mod expectations;
mod groups;
mod jury;
mod latex;
mod legacy_groups;
mod package;
mod programs;
mod reading_back;
mod rehearsal;
mod settings;
mod statement;
mod steps;
mod submissions;
mod wrapper;

pub use contest::{contest, short_names};
pub use draft::{Destination, Request};
pub use package::Package;
pub use steps::export;
