//! Runs that start from a host: a process that has started already. Start at `warming`.
//!
//! A host is started just as its program would be, in its sandbox, and takes requests on descriptor 3.
//! Python's forks are exact enough for a verdict. The others are shortcuts, which only a search takes.

mod hosting;
pub mod shortcuts;
pub mod warming;
