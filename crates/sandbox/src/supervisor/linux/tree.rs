//! Measures a run's processes through /proc. Any of them may vanish at any moment.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_core::files::entries;
use rustix::param::{clock_ticks_per_second, page_size};

use crate::protocol::{MAX_PROCESSES, MAX_THREADS};
use crate::supervisor::platform::{ProcessTree, Sample};

pub struct Tree {
    main: i32,
    counts_main: bool,
    /// The processes of the last sample.
    alive: Vec<i32>,
    /// Each process's own CPU time when last seen. A child whose parent ignores SIGCHLD is never
    /// waited for, and this is the only record of it.
    seen: HashMap<i32, Duration>,
    last_total: u64,
}

/// A process's or thread's line in /proc.
pub struct Stat {
    pub state: char,
    pub group: i32,
    /// Its own CPU time.
    pub own: Duration,
    /// That of the children that it has waited for.
    children: Duration,
    threads: usize,
    pub resident: u64,
}

impl Stat {
    pub fn read(task: &Path) -> Option<Self> {
        let bytes = fs::read(task.join("stat")).ok()?;
        // The name, in brackets, may hold anything; the third field comes after it.
        let rest = str::from_utf8(&bytes[memchr::memrchr(b')', &bytes)? + 1..]).ok()?;
        let fields: Vec<_> = rest.split_ascii_whitespace().collect();
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        let time = |field| {
            Some(Duration::from_millis(
                (number(field)? + number(field + 1)?) * 1000 / clock_ticks_per_second(),
            ))
        };
        Some(Self {
            state: fields.first()?.chars().next()?,
            group: number(5)? as i32,
            own: time(14)?,
            children: time(16)?,
            threads: number(20)? as usize,
            resident: number(24)? * page_size() as u64,
        })
    }
}

fn folder(pid: i32) -> PathBuf {
    format!("/proc/{pid}").into()
}

pub fn tasks(pid: i32) -> Vec<PathBuf> {
    entries(&folder(pid).join("task"))
}

pub fn children(tasks: &[PathBuf]) -> Vec<i32> {
    let lists = tasks.iter().filter_map(|task| fs::read_to_string(task.join("children")).ok());
    lists
        .flat_map(|list| list.split(' ').filter_map(|pid| pid.parse().ok()).collect::<Vec<_>>())
        .collect()
}

fn own_children() -> Vec<i32> {
    children(&[format!("/proc/self/task/{}", std::process::id()).into()])
}

/// A `Name: 123 kB` line's figure, in bytes.
fn labelled(pid: i32, file: &str, label: &str) -> Option<u64> {
    let text = String::from_utf8_lossy(&fs::read(folder(pid).join(file)).ok()?).into_owned();
    let line = text.lines().find_map(|line| line.strip_prefix(label))?;
    Some(line.split_ascii_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

impl Tree {
    pub fn new(main: i32) -> Self {
        Self { main, counts_main: true, alive: Vec::new(), seen: HashMap::new(), last_total: 0 }
    }

    fn memory(&mut self, residents: &[(i32, u64)], peak: u64, limit: u64) -> u64 {
        let sizes = residents.iter().map(|(_, size)| *size);
        let largest = sizes.clone().max().unwrap_or(0);
        let mut total = sizes.sum::<u64>();
        // The exact figure is slow to get, and stalls the process. Beside one large process, such as
        // a compiler with its driver, the plain total is close enough unless it decides the verdict.
        let could_mislead = total - largest > largest / 8 || total > limit;
        if residents.len() > 1 && total > peak && could_mislead {
            // Pages that a fork left shared must count once.
            total = residents.iter().map(|(pid, _)| proportional_memory(*pid).unwrap_or(0)).sum();
        }
        // A child between vfork and exec doubles its parent for an instant, so a total has to last.
        let lasting = total.min(std::mem::replace(&mut self.last_total, total));
        largest.max(lasting)
    }
}

impl ProcessTree for Tree {
    fn sample(&mut self, peak: u64, limit: u64) -> Sample {
        let mut sample = Sample::default();
        let mut threads = 0;
        let mut residents = Vec::new();
        self.alive = own_children();
        if !self.alive.contains(&self.main) {
            self.alive.push(self.main);
        }
        let mut next = 0;
        while let Some(&pid) = self.alive.get(next) {
            next += 1;
            let Some(stat) = Stat::read(&folder(pid)) else { continue };
            threads += stat.threads;
            if threads > MAX_THREADS || self.alive.len() > MAX_PROCESSES {
                sample.too_many_tasks = true;
                break;
            }
            let tasks = if stat.threads == 1 {
                vec![folder(pid).join(format!("task/{pid}"))]
            } else {
                tasks(pid)
            };
            // An orphan that moves here during the walk would otherwise be met twice.
            let new: Vec<_> =
                children(&tasks).into_iter().filter(|child| !self.alive.contains(child)).collect();
            self.alive.extend(new);
            if pid == self.main && !self.counts_main {
                continue;
            }
            // A main thread that has ended shows no memory, though the other threads go on.
            let other =
                || tasks.iter().filter_map(|task| Stat::read(task)).map(|stat| stat.resident).max();
            residents
                .push((pid, if stat.state == 'Z' { other().unwrap_or(0) } else { stat.resident }));
            sample.cpu += stat.own + stat.children;
            self.seen.insert(pid, stat.own);
        }
        sample.memory = self.memory(&residents, peak, limit);
        sample
    }

    fn leave_out_main(&mut self) {
        self.counts_main = false;
    }

    fn cpu_seen(&self) -> Duration {
        self.seen.values().sum()
    }

    fn stack(&self) -> u64 {
        labelled(self.main, "status", "VmStk:").unwrap_or(0)
    }

    fn time_waiting_for_cpu(&self) -> Duration {
        let delay = |task: PathBuf| {
            fs::read_to_string(task.join("schedstat")).ok()?.split(' ').nth(1)?.parse().ok()
        };
        self.alive
            .iter()
            .flat_map(|pid| tasks(*pid))
            .filter_map(delay)
            .map(Duration::from_nanos)
            .sum()
    }

    fn wants_cpu(&self) -> bool {
        let mut threads = self.alive.iter().flat_map(|pid| tasks(*pid));
        threads.any(|thread| Stat::read(&thread).is_some_and(|stat| stat.state == 'R'))
    }

    fn deleted_file_bytes(&self) -> u64 {
        let open = self.alive.iter().flat_map(|pid| entries(&folder(*pid).join("fd")));
        let is_input = |fd: &PathBuf| {
            fs::read_link(fd).is_ok_and(|to| to.to_string_lossy().starts_with("/memfd:input"))
        };
        let nameless = open
            .filter(|fd| !is_input(fd))
            .filter_map(|fd| fd.metadata().ok())
            .filter(|meta| meta.nlink() == 0);
        let distinct: HashSet<_> = nameless.map(|meta| (meta.ino(), meta.blocks() * 512)).collect();
        distinct.into_iter().map(|(_, bytes)| bytes).sum()
    }

    fn has_had_children(&self) -> bool {
        self.seen.len() > 1
    }

    fn is_stopped(&self) -> bool {
        Stat::read(&folder(self.main)).is_some_and(|stat| stat.state == 'T')
    }

    fn orphans(&self) -> Vec<i32> {
        own_children()
    }
}

/// A process's memory, with each shared page divided among those that share it.
pub fn proportional_memory(pid: i32) -> Option<u64> {
    labelled(pid, "smaps_rollup", "Pss:")
}

pub fn tasks_on_machine() -> u64 {
    let count = || fs::read_to_string("/proc/loadavg").ok()?.split(['/', ' ']).nth(4)?.parse().ok();
    count().unwrap_or(u64::MAX)
}
