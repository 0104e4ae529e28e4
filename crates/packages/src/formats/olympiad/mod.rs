//! The repositories that olympiad juries work in. Their tasks have subtasks, graders and managers.

pub mod cms;
mod expectations;
mod lines;
mod programs;
mod subtasks;
mod task;
pub mod tps;
