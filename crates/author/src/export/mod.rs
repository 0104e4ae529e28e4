//! Writes a problem as a Kattis package, or for DOMjudge.

mod data;
mod draft;
mod groups;
mod jury;
mod package;
mod programs;
mod rehearsal;
mod statement;
mod submissions;

pub use draft::Destination;
pub use package::Package;
mod steps;
pub use steps::export;
