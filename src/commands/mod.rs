//! One file for each command.

pub mod accept;
pub mod add;
pub mod bundle;
pub mod confirm;
pub mod doctor;
pub mod exec;
pub mod export;
pub mod format;
pub mod generate;
pub mod grade;
pub mod harden;
pub mod list;
pub mod report;
pub mod run_and_check;
pub mod scale;
pub mod setup;
pub mod stress;
