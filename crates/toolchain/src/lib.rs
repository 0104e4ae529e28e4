//! From a source to a program: settings and languages, builds, the cache with its read sets, and bundles.

pub mod build;
pub mod bundle;
pub mod cache;
pub mod config;
