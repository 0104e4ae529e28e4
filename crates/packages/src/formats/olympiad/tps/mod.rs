//! The IOI's Task Preparation System: `problem.json`, `subtasks.json` and `solutions.json`.

mod cases;
mod exported;
mod json;
mod loader;
mod solutions;

pub use loader::{is_task, load};
