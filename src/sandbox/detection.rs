//! Asks this machine what it offers.

use super::isolation::{Backend, Isolation, SandboxMode};
use super::platform::{Activity, Traffic};
use crate::error::{Error, Result};

impl Isolation {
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

    /// Whether the supervisor is asked about the calls that are safe only in a run's own folder, and
    /// is told of the signals that a run sends.
    pub fn has_broker(self) -> bool {
        #[cfg(target_os = "linux")]
        return self.seccomp && super::linux::can_listen();
        #[cfg(not(target_os = "linux"))]
        false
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
}

impl Backend {
    /// What the process `pid` and its descendants have written, if that can be seen.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub(super) fn traffic(self, pid: i32) -> Option<Traffic> {
        match self {
            #[cfg(target_os = "linux")]
            Self::Linux => super::linux::traffic(pid),
            Self::Portable => None,
        }
    }

    /// What the process `pid` and its descendants are doing.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub(super) fn activity(self, pid: i32) -> Activity {
        match self {
            #[cfg(target_os = "linux")]
            Self::Linux => super::linux::activity(pid),
            Self::Portable => Activity::Unknown,
        }
    }
}
