//! The ways in which checkers, interactors and validators are called, and say what they decided.

mod cms;
mod contract;
mod kattis;
mod library_checker;
mod testlib;

pub use contract::{Ending, Handover, ToolFiles, ToolProtocol};
use judge_toolchain::config::Protocol;

pub fn named(protocol: Protocol) -> &'static dyn ToolProtocol {
    match protocol {
        Protocol::Testlib => &testlib::Testlib,
        Protocol::Kattis => &kattis::Kattis,
        Protocol::Cms => &cms::Cms,
        Protocol::LibraryChecker => &library_checker::LibraryChecker,
    }
}
