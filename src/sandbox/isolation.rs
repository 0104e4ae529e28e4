//! Which protections this machine offers, and which were asked for.

use serde::Deserialize;

use super::platform;
use crate::error::{Error, Result};
use crate::model::Protection;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum SandboxMode {
    /// Use what the kernel offers, and say what is missing
    #[default]
    Auto,
    /// Refuse to run without every protection
    Required,
    /// Keep the limits only
    Off,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Isolation {
    /// The version of Landlock's interface; 0 without it.
    pub(super) landlock: u32,
    pub(super) seccomp: bool,
}

/// One thing that the sandbox defends.
pub struct Defence {
    pub what: &'static str,
    pub needs: &'static str,
    pub active: bool,
}

impl Isolation {
    pub const OFF: Self = Self { landlock: 0, seccomp: false };

    pub fn available() -> Self {
        platform::probe()
    }

    pub fn choose(mode: SandboxMode) -> Result<Self> {
        if mode == SandboxMode::Off {
            return Ok(Self::OFF);
        }
        let isolation = Self::available();
        match isolation.shortfall() {
            Some(missing) if mode == SandboxMode::Required => {
                Err(Error::judge(format!("the sandbox is required, but {missing}"))
                    .remedy("run `judge doctor` for remedies, or pass --sandbox auto"))
            }
            _ => Ok(isolation),
        }
    }

    pub fn defences(self) -> [Defence; 4] {
        let defence = |what, needs, active| Defence { what, needs, active };
        [
            defence(
                "reading and writing files",
                "Landlock (Linux 5.13, with landlock in the lsm= boot option)",
                self.landlock >= 1,
            ),
            defence("truncating files", "Landlock 3 (Linux 6.2)", self.landlock >= 3),
            defence("signalling other processes", "Landlock 6 (Linux 6.12)", self.landlock >= 6),
            defence(
                "the network and file modes",
                "seccomp filters (Linux on x86-64 or AArch64)",
                self.seccomp,
            ),
        ]
    }

    /// What is not defended, in words.
    pub fn shortfall(self) -> Option<String> {
        let missing: Vec<_> =
            self.defences().into_iter().filter(|defence| !defence.active).collect();
        let needs = missing.first()?.needs;
        let what: Vec<_> = missing.iter().map(|defence| defence.what).collect();
        Some(format!("this system cannot restrict {}; it lacks {needs}", what.join(", ")))
    }

    pub fn protection(self) -> Protection {
        match self.shortfall() {
            None => Protection::Full,
            Some(_) if self == Self::OFF => Protection::Off,
            Some(_) => Protection::Partial,
        }
    }
}
