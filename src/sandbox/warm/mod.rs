//! Warm starts: a run of a Python program is forked from an interpreter that has started already.
//!
//! That interpreter, the *host*, is started just as the program would be, in its sandbox. It stops in
//! `sitecustomize.py`, before it reads the script, and forks there for each run. The child goes on
//! as if nothing had happened. `choice` says which runs are warm, and which must be done again cold.

mod choice;
mod host;

pub use choice::Warming;
pub use host::Host;
