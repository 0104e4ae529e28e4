//! ICPC/Kattis packages: legacy, 2023-07-draft and 2025-09.

mod data;
mod flags;
mod package;
mod programs;
mod scoring;
mod submissions;
mod yaml;

pub use package::load;
