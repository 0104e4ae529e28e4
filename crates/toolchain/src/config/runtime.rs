//! What a language's compiler and runtime need of the machine, and how they report failures.

use std::collections::BTreeMap;

use serde::Deserialize;

/// A program in one language may start another's runtime, so every program gets the variables and
/// the paths of all of them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Runtime {
    /// Variables to set.
    pub env: BTreeMap<String, String>,
    /// Variables to set for the problem's own programs alone, which must do the same every time.
    pub jury_env: BTreeMap<String, String>,
    /// Variables to set under `--debug`.
    pub debug_env: BTreeMap<String, String>,
    /// Variables to pass on from the caller.
    pub pass_env: Vec<String>,
    /// Variables to pass on, each with the folder under the real home that it otherwise names.
    pub home_env: BTreeMap<String, String>,
    /// Variables to pass on that list paths, which programs may then read.
    pub path_env: Vec<String>,
    /// Variables that list where code is searched for. A command that has the given word searches the
    /// working folder, so the variable is set to the caller's.
    pub search_env: BTreeMap<String, String>,
    /// Programs may read the entries of /etc whose names start with these.
    pub etc: Vec<String>,
    /// Names beside a script that it may not read.
    pub hide: Vec<String>,
    /// How the report of an uncaught exception starts.
    pub exceptions: Vec<String>,
    /// The exceptions with which a jury program rejects what it was given.
    pub assertions: Vec<String>,
    /// The exceptions that come from a mistake in a program, whatever it was given.
    pub bugs: Vec<String>,
    pub probes: Vec<Probe>,
    /// The reports with which a program dies. Of those that start on one line, the first counts.
    pub crashes: Vec<CrashReport>,
}

/// How to recognise the report of a crash. The places that it names follow its start.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct CrashReport {
    /// A regular expression. Its group `what` is the cause, unless `means` is set.
    pub pattern: String,
    /// The cause in plain words.
    pub means: Option<String>,
    /// It lists the outermost call first.
    pub outermost_first: bool,
    /// After its first line it is of no use to a person.
    pub is_noisy: bool,
}

/// How to ask an installed program about itself.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Probe {
    /// The programs that it is for, without the version that may end their names.
    pub programs: Vec<String>,
    /// The arguments that make it print its version. If that fails, it counts as not installed.
    pub version: Vec<String>,
    /// The arguments that make it print paths, one to a line: its real executable, if it knows
    /// that, and the folders that it reads.
    pub locate: Vec<String>,
    /// A version manager. Beside it, the program is a proxy for `bin/PROGRAM` in the first folder.
    pub manager: Option<String>,
    /// Files that choose its version: in the workspace or above it, or under a `home_env` folder.
    pub pins: Vec<String>,
    /// How to install it.
    pub install: Option<String>,
}

impl Runtime {
    pub fn add(&mut self, more: Self) {
        self.env.extend(more.env);
        self.jury_env.extend(more.jury_env);
        self.debug_env.extend(more.debug_env);
        self.pass_env.extend(more.pass_env);
        self.home_env.extend(more.home_env);
        self.path_env.extend(more.path_env);
        self.search_env.extend(more.search_env);
        self.etc.extend(more.etc);
        self.hide.extend(more.hide);
        self.exceptions.extend(more.exceptions);
        self.assertions.extend(more.assertions);
        self.bugs.extend(more.bugs);
        self.crashes.extend(more.crashes);
        self.probes.splice(..0, more.probes);
    }

    /// The probe for the program called `name`, such as `python3.12`.
    pub fn probe(&self, name: &str) -> Option<&Probe> {
        let family = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
        self.probes.iter().find(|probe| probe.programs.iter().any(|program| program == family))
    }

    /// The line that names the exception, if `printed` holds the report of an uncaught one.
    pub fn uncaught_exception<'a>(&self, printed: &'a str) -> Option<&'a str> {
        let opens = |line: &&str| self.exceptions.iter().any(|opening| line.starts_with(opening));
        let report: Vec<_> = printed.lines().skip_while(|line| !opens(line)).collect();
        // The stack's frames are indented. The exception is on the first line, or after the last frame.
        let last_frame = report.iter().rposition(|line| line.starts_with([' ', '\t']));
        let after_frames = last_frame.and_then(|index| report.get(index + 1));
        after_frames.or(report.first()).copied()
    }

    /// Whether `printed` tells of a mistake in the program itself.
    pub fn reports_bug(&self, printed: &str) -> bool {
        let text = self.uncaught_exception(printed).unwrap_or(printed);
        self.bugs.iter().any(|bug| text.contains(bug))
    }

    pub fn install_remedy(&self, name: &str) -> String {
        let how = self.probe(name).and_then(|probe| probe.install.as_deref());
        let how = how.unwrap_or("install it");
        format!("{how}, or name another program under [languages] in judge.toml")
    }
}
