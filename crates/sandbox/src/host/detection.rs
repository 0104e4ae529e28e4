//! Asks this machine what it offers.

use judge_core::error::{Error, Result};

use crate::isolation::{Backend, Isolation, SandboxMode};
use crate::supervisor::platform::{Activity, Traffic};

impl Isolation {
    pub fn available() -> Self {
        match Backend::choose() {
            #[cfg(target_os = "linux")]
            backend @ Backend::Linux => Self {
                backend,
                landlock: crate::supervisor::linux::landlock_version(),
                seccomp: crate::supervisor::linux::has_seccomp(),
            },
            Backend::Portable => Self::off(),
        }
    }

    /// Whether the supervisor is asked about the calls that are safe only in a run's own folder, and
    /// is told of the signals that a run sends.
    pub fn has_broker(self) -> bool {
        #[cfg(target_os = "linux")]
        return self.seccomp && crate::supervisor::linux::can_listen();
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
    pub(crate) fn traffic(self, pid: i32) -> Option<Traffic> {
        match self {
            #[cfg(target_os = "linux")]
            Self::Linux => crate::supervisor::linux::traffic(pid),
            Self::Portable => None,
        }
    }

    /// What the process `pid` and its descendants are doing.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub(crate) fn activity(self, pid: i32) -> Activity {
        match self {
            #[cfg(target_os = "linux")]
            Self::Linux => crate::supervisor::linux::activity(pid),
            Self::Portable => Activity::Unknown,
        }
    }
}
