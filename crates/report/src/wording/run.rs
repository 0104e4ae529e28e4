//! How a program ended.

use judge_core::model::{Breach, Exit, MemoryUse, words};
use judge_sandbox::{MAX_PROCESSES, MAX_THREADS};

/// What the program did, to follow its name.
pub fn breach(breach: Breach) -> String {
    match breach {
        Breach::Memory { limit, used } => {
            let limit = words::size(limit);
            match used {
                MemoryUse::Reported => format!("ran out of memory, with a limit of {limit}"),
                MemoryUse::Measured => format!("passed the memory limit of {limit}"),
                MemoryUse::OnStack => {
                    format!(
                        "passed the memory limit of {limit}, mostly on its stack: does its recursion end?"
                    )
                }
            }
        }
        Breach::Cpu { limit, was_stopped: false } => {
            format!("passed the time limit of {}", words::duration(limit))
        }
        Breach::Cpu { limit, was_stopped: true } => {
            format!("passed the time limit of {}, and was stopped", words::duration(limit))
        }
        Breach::Wall { limit } => {
            format!(
                "ran out of time: it was still at work after its time limit of {}",
                words::duration(limit)
            )
        }
        Breach::Idle { cpu, wall } => format!(
            "was idle: it used {} of CPU in {}, sleeping, stopped or waiting",
            words::duration(cpu),
            words::duration(wall)
        ),
        Breach::Output { limit } => format!("passed the output limit of {}", words::size(limit)),
        Breach::Files => "wrote too many files, or too much to them".into(),
        Breach::Tasks => {
            format!("started more than {MAX_PROCESSES} processes or {MAX_THREADS} threads")
        }
        Breach::Crash(Exit::Code(101)) => "exited with code 101, as Rust does after a panic".into(),
        Breach::Crash(Exit::Code(code)) => format!("exited with code {code}"),
        Breach::Crash(Exit::Signal(number)) => match meaning(number) {
            Some(meaning) => format!("was killed by {} ({meaning})", signal(number)),
            None => format!("was killed by {}", signal(number)),
        },
    }
}

pub fn signal(number: i32) -> String {
    signal_hook::low_level::signal_name(number)
        .map_or_else(|| format!("signal {number}"), String::from)
}

fn meaning(signal: i32) -> Option<&'static str> {
    Some(match signal {
        libc::SIGSEGV => "segmentation fault: a bad pointer or index",
        libc::SIGABRT => "aborted: a failed assertion or an uncaught exception",
        libc::SIGFPE => "arithmetic error: division by zero",
        libc::SIGILL | libc::SIGTRAP => {
            "illegal instruction: often a function that ends without returning its value"
        }
        libc::SIGBUS => "bus error: a bad memory access",
        libc::SIGPIPE => "broken pipe",
        _ => return None,
    })
}
