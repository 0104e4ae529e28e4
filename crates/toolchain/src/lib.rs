//! From a source to a program: settings and languages, builds, and the cache with its read sets.

pub mod build;
pub mod cache;
pub mod config;
