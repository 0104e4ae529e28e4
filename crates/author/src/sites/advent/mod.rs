//! Advent of Code: a day's page and input, and answers that are never sent twice.

mod answering;
mod client;
mod guesses;
mod page;

pub use answering::Guess;
pub(super) use answering::{answer_in_parts, real_input};
pub use client::{Advent, Puzzle};
pub use guesses::Ruling;
pub(super) use page::PuzzlePage;
