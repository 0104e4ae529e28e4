//! A [`Source`] becomes a [`Program`], through a cache that never serves a stale build.

mod builder;
mod cache;
mod cargo;
mod command;
mod compile;
mod diagnose;
mod environment;
mod header;
mod java;
mod neighbours;
mod program;
mod source;
mod staging;
mod template;
mod toolchain;

pub use builder::{BuildFailure, Builder};
pub use cargo::targets as cargo_targets;
pub use neighbours::{mentions, quoted_paths, source_text};
pub use program::Program;
pub use source::{Code, Kind, Overlay, Source};
pub use toolchain::{Toolchain, which};
