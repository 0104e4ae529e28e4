//! What a program is made from, and what its tokens declare.

pub mod graders;
pub mod java;
pub mod outline;
pub mod project;
pub mod source;
pub mod tokens;
