//! One loader for each format, and what several of them share.

pub mod bare;
pub mod dialect;
pub mod kattis;
pub mod library_checker;
pub mod literal;
pub mod native;
pub mod olympiad;
pub mod polygon;
pub mod python2;
mod shell;
pub mod yaml;
