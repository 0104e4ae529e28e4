//! A [`Source`] becomes a [`Program`].

mod artifact;
mod builder;
mod cargo;
mod checktestdata;
mod commands;
mod compiling;
mod context;
mod hosts;
mod profile;
mod program;
mod sources;

pub use builder::Builder;
pub use cargo::targets::{cargo_source, cargo_targets};
pub use commands::environment::Secrets;
pub use commands::toolchain::{Toolchain, which};
pub use compiling::diagnose::BuildFailure;
pub use hosts::{host_code, host_source};
pub use profile::Profile;
pub use program::Program;
pub use sources::java::Classes;
pub use sources::source::{BuildLimits, Code, Kind, Overlay, Source};
pub use sources::{outline, project, tokens};
