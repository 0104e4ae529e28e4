//! Which protections this machine offers, and which were asked for.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protection {
    #[default]
    Off,
    Partial,
    Full,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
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

/// The way in which programs are started and measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Backend {
    #[cfg(target_os = "linux")]
    Linux,
    /// Limits with no isolation, for any Unix.
    Portable,
}

impl Backend {
    /// The best one for this system, unless `JUDGE_BACKEND=portable` asks for the other.
    pub fn choose() -> Self {
        #[cfg(target_os = "linux")]
        if std::env::var_os("JUDGE_BACKEND").is_none_or(|name| name != "portable") {
            return Self::Linux;
        }
        Self::Portable
    }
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

    /// A warm run counts only if nothing is left of it, which the portable back end cannot tell.
    pub fn can_warm(self) -> bool {
        self.backend != Backend::Portable
    }

    pub fn confines(self) -> bool {
        self.restricts_files() || self.seccomp
    }

    /// Whether a program can read only what its [`crate::Policy`] allows.
    pub fn restricts_files(self) -> bool {
        self.landlock > 0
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
