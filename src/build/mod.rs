//! A [`Source`] becomes a [`Program`].

mod artifact;
mod builder;
mod cargo;
mod cargo_run;
mod cargo_targets;
mod command;
mod command_line;
mod compile;
mod context;
mod depfile;
mod diagnose;
mod environment;
mod graders;
mod header;
mod java;
pub mod outline;
mod plan;
mod profile;
mod program;
mod source;
mod staging;
mod stand_in;
mod template;
pub mod tokens;
mod toolchain;

pub use builder::Builder;
pub use cargo_targets::{cargo_source, cargo_targets};
pub use diagnose::BuildFailure;
pub use environment::Secrets;
pub use profile::Profile;
pub use program::Program;
pub use source::{BuildLimits, Code, Kind, Overlay, Source};
pub use toolchain::{Toolchain, which};
