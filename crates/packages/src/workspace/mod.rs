//! The problems and solutions of a workspace. `catalog` chooses each problem's loader.

pub mod catalog;
pub mod discovery;
pub mod people;
pub mod solutions_folder;
