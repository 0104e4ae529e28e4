//! Command lines, the tools that they name, and the environment that they get.

pub mod command;
pub mod command_line;
pub mod environment;
pub mod template;
pub mod toolchain;
