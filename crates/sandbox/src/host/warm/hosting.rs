//! Changes a job so that its command starts a host.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::protocol::{HostKind, Job};

const PYTHON_PATH: &[u8] = b"PYTHONPATH=";
/// Java 8 does not know the second, and does not need it.
const JVM_FLAGS: [&str; 3] =
    ["-XX:+IgnoreUnrecognizedVMOptions", "--add-opens=java.base/java.io=ALL-UNNAMED", "-cp"];

/// `code` is the host's own: a folder, or for a native program a library. `None` if the command has
/// no place for it.
pub fn add_host(job: &mut Job, code: &Path) -> Option<()> {
    let hosting = job.hosting.as_mut()?;
    let variable = |start: &str| OsString::from_iter([start.as_ref(), code.as_os_str()]);
    match hosting.kind {
        HostKind::Python => {
            let mut path = variable("PYTHONPATH=");
            for given in job.env.extract_if(.., |given| given.as_bytes().starts_with(PYTHON_PATH)) {
                path.push(":");
                path.push(OsStr::from_bytes(&given.as_bytes()[PYTHON_PATH.len()..]));
            }
            job.env.push(path);
        }
        // The loader splits its list at these, and a user's own list must not be replaced.
        HostKind::Native
            if code.as_os_str().as_bytes().iter().any(|byte| b" :".contains(byte))
                || job.env.iter().any(|given| given.as_bytes().starts_with(b"LD_PRELOAD=")) =>
        {
            return None;
        }
        HostKind::Native => job.env.extend([variable("LD_PRELOAD="), "LD_BIND_NOW=1".into()]),
        HostKind::Jvm => {
            let own = &job.argv[..hosting.words];
            let place = own.iter().rposition(|word| word == "-cp" || word == "-jar")?;
            let flags = JVM_FLAGS.map(OsString::from);
            job.argv
                .splice(place..place, flags.into_iter().chain([code.into(), "JudgeHost".into()]));
            hosting.words += JVM_FLAGS.len() + 2;
        }
    }

    Some(())
}
