//! Text for a person at a terminal.

pub mod console;
pub mod explain;
pub mod grid;
pub mod lines;
pub mod live;
pub mod matrix;
pub mod screen;
pub mod table;
pub mod tone;
pub mod totals;
pub mod wrap;
