//! The hard limits that judge was started with, which no program of its can lift.

use std::sync::LazyLock;

use rustix::process::{Resource, getrlimit};
use serde::Serialize;

/// `None` is no limit.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct InheritedLimits {
    pub stack: Option<u64>,
    pub address_space: Option<u64>,
    pub data: Option<u64>,
    pub file_size: Option<u64>,
    pub cpu_seconds: Option<u64>,
    pub open_files: Option<u64>,
    pub tasks: Option<u64>,
}

/// Programs get at most this many descriptors, and may start at most about this many tasks. A higher
/// limit is as good as none.
pub const AMPLE: u64 = 4096;

impl InheritedLimits {
    pub fn get() -> &'static Self {
        static LIMITS: LazyLock<InheritedLimits> = LazyLock::new(|| {
            let hard = |resource| getrlimit(resource).maximum;
            InheritedLimits {
                stack: hard(Resource::Stack),
                address_space: hard(Resource::As),
                data: hard(Resource::Data),
                file_size: hard(Resource::Fsize),
                cpu_seconds: hard(Resource::Cpu),
                open_files: hard(Resource::Nofile).filter(|most| *most < AMPLE),
                tasks: hard(Resource::Nproc).filter(|most| *most < AMPLE),
            }
        });
        &LIMITS
    }
}
