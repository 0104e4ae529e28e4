//! Which protections this machine offers, and which were asked for.

use serde::{Deserialize, Serialize};

use super::platform::Backend;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protection {
    #[default]
    Off,
    Partial,
    Full,
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Isolation {
    pub(super) backend: Backend,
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
    /// Limits, and no protection.
    pub fn off() -> Self {
        Self { backend: Backend::choose(), landlock: 0, seccomp: false }
    }

    pub fn available() -> Self {
        match Backend::choose() {
            #[cfg(target_os = "linux")]
            backend @ Backend::Linux => Self {
                backend,
                landlock: super::linux::landlock_version(),
                seccomp: super::linux::has_seccomp(),
            },
            Backend::Portable => Self::off(),
        }
    }

    pub fn confines(self) -> bool {
        self.restricts_files() || self.seccomp
    }

    /// Whether a program can read only what its [`super::Policy`] allows.
    pub fn restricts_files(self) -> bool {
        self.landlock > 0
    }

    pub fn choose(mode: SandboxMode) -> Result<Self> {
        if mode == SandboxMode::Off {
            return Ok(Self::off());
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
            Some(_) if !self.confines() => Protection::Off,
            Some(_) => Protection::Partial,
        }
    }
}
