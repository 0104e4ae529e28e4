//! How gdb and lldb are told to run a program.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use judge_core::error::{Error, Result};
use judge_core::model::words::shell_word;
use judge_toolchain::build::which;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Debugger {
    Gdb,
    Lldb,
}

impl Debugger {
    /// The one that is `asked` for, or else the first that is installed.
    pub fn choose(asked: Option<Self>) -> Result<Self> {
        let candidates = asked.map_or(vec![Self::Gdb, Self::Lldb], |asked| vec![asked]);
        let installed =
            candidates.iter().find(|debugger| which(debugger.name(), Path::new("/")).is_some());
        installed.copied().ok_or_else(|| {
            let name = candidates[0].name();
            Error::judge(format!("`{name}` is not installed"))
                .remedy(format!("install it (Debian and Ubuntu: apt install {name})"))
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Gdb => "gdb",
            Self::Lldb => "lldb",
        }
    }

    /// With an `input` the program is started, and its calls are shown if it dies. Without one, the
    /// user starts it.
    pub fn command(
        self,
        argv: &[OsString],
        input: Option<&Path>,
        breakpoint: Option<&str>,
    ) -> Command {
        let mut command = Command::new(self.name());
        let quoted = |word: &std::ffi::OsStr| shell_word(&word.to_string_lossy());
        let mut script = Vec::new();
        match self {
            Self::Gdb => {
                script
                    .extend(["set pagination off", "set breakpoint pending on"].map(String::from));
                script.extend(breakpoint.map(|function| format!("break {function}")));
                if let Some(input) = input {
                    let args: Vec<_> = argv[1..].iter().map(|word| quoted(word)).collect();
                    script.extend([
                        format!("run {} < {}", args.join(" "), quoted(input.as_os_str())),
                        "backtrace 20".into(),
                    ]);
                }
                command.arg("-q").args(script.iter().flat_map(|line| ["-ex", line])).arg("--args");
            }
            Self::Lldb => {
                script.extend(
                    breakpoint.map(|function| format!("breakpoint set --func-regex {function}$")),
                );
                if let Some(input) = input {
                    // It is in the working folder, and lldb's settings have no quoting to trust.
                    let name = judge_core::files::name_of(input);
                    script.extend([format!("settings set target.input-path {name}"), "run".into()]);
                    command.args(["-k", "thread backtrace --count 20"]);
                }
                command.args(script.iter().flat_map(|line| ["-o", line])).arg("--");
            }
        }
        command.args(argv);
        // A sanitizer would otherwise exit, and leave the debugger nothing to look at.
        command
            .env("ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1")
            .env("UBSAN_OPTIONS", "abort_on_error=1");
        command
    }
}
