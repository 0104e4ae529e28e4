//! ICPC/Kattis packages: legacy, 2023-07-draft and 2025-09.

mod data;
mod flags;
mod generators;
mod limits;
mod loader;
mod package;
mod programs;
mod scoring;
mod self_tests;
mod settings;
mod submissions;
mod validators;

pub use loader::load;
