//! Turns a [`Policy`] into Landlock rules.
//!
//! Landlock only allows, and a rule covers everything below its path. To hide something inside a
//! readable folder, its siblings at each level are allowed one by one.

use std::collections::HashSet;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use judge_core::files::{entries, name_of};
use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope,
};

use crate::policy::{Policy, SYSTEM};

/// The newest interface whose rights are used. Older kernels get what they know, and
/// `Isolation::defences` tells the user what that leaves out.
const TARGET: ABI = ABI::V6;

pub fn version() -> u32 {
    const QUERY_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory, and returns a number and no descriptor.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, QUERY_VERSION) };
    u32::try_from(version).unwrap_or(0)
}

pub struct LandlockRules {
    pub ruleset: OwnedFd,
    /// The paths whose rules last only while they are open.
    _held: Vec<PathFd>,
}

/// A rule is tied to an inode. On 9p, which is WSL's `/mnt/c`, and on FUSE, a file that nobody holds
/// open may come back as another inode.
fn forgets_inodes(fd: &PathFd) -> bool {
    // `statfs` would not do: 9p answers it with the type of the server's own file system.
    static DEVICES: LazyLock<Vec<u64>> = LazyLock::new(|| {
        let mounts = std::fs::read("/proc/self/mountinfo").unwrap_or_default();
        String::from_utf8_lossy(&mounts).lines().filter_map(forgetful_device).collect()
    });
    !DEVICES.is_empty()
        && rustix::fs::fstat(fd).is_ok_and(|status| DEVICES.contains(&status.st_dev))
}

/// The device that a line of `mountinfo` describes, if its file system is one of those.
fn forgetful_device(line: &str) -> Option<u64> {
    let (place, system) = line.split_once(" - ")?;
    let (major, minor) = place.split(' ').nth(2)?.split_once(':')?;
    let is_forgetful = ["9p ", "fuse", "virtiofs "].iter().any(|name| system.starts_with(name));
    is_forgetful.then_some(rustix::fs::makedev(major.parse().ok()?, minor.parse().ok()?))
}

pub fn build(policy: &Policy, folder: &Path) -> io::Result<LandlockRules> {
    let read = AccessFs::from_read(TARGET);
    let write = AccessFs::from_all(TARGET) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    let sink = AccessFs::WriteFile | AccessFs::Truncate;
    let mut grants: Vec<(PathBuf, BitFlags<AccessFs>)> =
        vec![(folder.into(), write), ("/dev/null".into(), sink)];
    grants.extend(policy.write.iter().map(|path| (path.into(), write)));
    grants.extend(readable(policy).into_iter().map(|path| (path, read)));
    grants.extend(policy.list.iter().map(|path| (path.into(), AccessFs::ReadDir.into())));

    let handled = Ruleset::default()
        .handle_access(AccessFs::from_all(TARGET))
        .and_then(|set| set.scope(Scope::from_all(TARGET)));
    let mut ruleset = handled.and_then(Ruleset::create).map_err(io::Error::other)?;
    let mut held = Vec::new();
    for (path, rights) in grants {
        // A path that is absent needs no rule.
        let Ok(fd) = PathFd::new(path) else { continue };
        ruleset = ruleset.add_rule(PathBeneath::new(&fd, rights)).map_err(io::Error::other)?;
        if forgets_inodes(&fd) {
            held.push(fd);
        }
    }
    let ruleset =
        Option::from(ruleset).ok_or_else(|| io::Error::from_raw_os_error(libc::ENOSYS))?;
    Ok(LandlockRules { ruleset, _held: held })
}

fn readable(policy: &Policy) -> Vec<PathBuf> {
    let above_hidden: HashSet<&Path> =
        policy.hide.iter().flat_map(|path| Path::new(path).ancestors().skip(1)).collect();
    let names =
        std::fs::read_dir("/etc").into_iter().flatten().flatten().map(|entry| entry.file_name());
    let wanted = names.filter(|name| {
        policy
            .etc
            .iter()
            .any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_encoded_bytes()))
    });
    let etc =
        wanted.map(|name| Path::new("/etc").join(name)).chain(["/etc/ssl/openssl.cnf".into()]);
    let asked = SYSTEM
        .iter()
        .map(PathBuf::from)
        .chain(policy.read.iter().chain(&policy.installed).map(PathBuf::from));
    let mut pending: Vec<_> = asked
        .filter_map(|path| path.canonicalize().ok())
        .filter(|path| !policy.hides(path))
        .collect();
    pending.sort();
    pending.dedup();
    let mut allowed: Vec<_> = etc.chain(policy.reveal.iter().map(PathBuf::from)).collect();
    while let Some(path) = pending.pop() {
        if policy.hide.contains(path.as_os_str()) {
            continue;
        }
        if above_hidden.contains(path.as_path()) {
            // A link is covered by its target's rule, or not at all. Dot files are where secrets live.
            let plain = |entry: &PathBuf| !entry.is_symlink() && !name_of(entry).starts_with('.');
            pending.extend(entries(&path).into_iter().filter(plain));
        } else {
            allowed.push(path);
        }
    }
    allowed
}

#[cfg(test)]
mod tests {
    use super::forgetful_device;

    #[test]
    fn a_windows_drive_is_known_by_its_mount() {
        let drive = r"61 30 0:52 / /mnt/c rw,noatime shared:1 - 9p C:\134 rw,aname=drvfs";
        assert_eq!(forgetful_device(drive), Some(rustix::fs::makedev(0, 52)));
        assert_eq!(forgetful_device("30 1 8:32 / /mnt/9p rw - ext4 /dev/sdc rw"), None);
    }
}
