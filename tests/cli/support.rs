//! A temporary workspace, and what judge said in it.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use serde_json::Value;
use snapbox::{Assert, Data};

/// Ends the test, visibly, unless the programs are installed. `JUDGE_TEST_NO_SKIP` makes that a failure.
macro_rules! needs {
    ($($program:literal),+) => {
        if [$($program),+].iter().any(|program| $crate::support::skips(!$crate::support::is_installed(program), program)) {
            return;
        }
    };
}

pub fn is_installed(program: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .any(|folder| folder.join(program).is_file())
}

pub fn skips(is_missing: bool, what: &str) -> bool {
    if is_missing {
        assert!(
            std::env::var_os("JUDGE_TEST_NO_SKIP").is_none(),
            "{what} is missing, and no test may be skipped"
        );
        // Written past the harness, which hides what passing tests print.
        let notice =
            format!("skipped {}: it needs {what}\n", std::thread::current().name().unwrap());
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    is_missing
}

/// `JUDGE_TEST_BINARY` and `JUDGE_TEST_SOURCE` let the suite run away from where it was built.
pub fn binary() -> PathBuf {
    std::env::var_os("JUDGE_TEST_BINARY").map_or(env!("CARGO_BIN_EXE_judge").into(), PathBuf::from)
}

pub fn repository() -> PathBuf {
    std::env::var_os("JUDGE_TEST_SOURCE").map_or(env!("CARGO_MANIFEST_DIR").into(), PathBuf::from)
}

/// Adds the two numbers on its input's first line.
pub const SUM: &str = "read a b; echo $((a + b))";
pub const MISBEHAVE: &str = include_str!("../programs/misbehave.c");

pub struct Workspace {
    _dir: tempfile::TempDir,
    pub root: PathBuf,
}

impl Workspace {
    /// A folder that is no workspace yet.
    pub fn empty() -> Self {
        let dir = tempfile::tempdir().unwrap();
        // The name of the folder above a source can give a puzzle's day or part, so it must not be random.
        let root = dir.path().canonicalize().unwrap().join("user/work");
        fs::create_dir_all(&root).unwrap();
        fs::create_dir(root.with_file_name("tmp")).unwrap();
        Self { _dir: dir, root }
    }

    /// One in which `.sh` files are a language, so that most tests need no compiler.
    pub fn new() -> Self {
        let workspace = Self::empty();
        workspace.write(
            "judge.toml",
            "[languages.sh]\nextensions = [\"sh\"]\nrun = [\"sh\", \"{source}\"]\n",
        );
        workspace
    }

    /// With the problem `sum`: two cases and a right solution.
    pub fn with_sum() -> Self {
        let workspace = Self::new();
        workspace
            .case("sum/1", "1 2\n", "3\n")
            .case("sum/2", "20 22\n", "42\n")
            .write("solutions/sum.sh", SUM);
        workspace
    }

    /// With the Kattis package `pkg`: three sums, a right submission and a wrong one.
    pub fn kattis(yaml: &str) -> Self {
        let w = Self::new();
        for (name, input, answer) in [
            ("sample/1", "1 2\n", "3\n"),
            ("secret/10", "5 5\n", "10\n"),
            ("secret/9", "20 22\n", "42\n"),
        ] {
            w.write(&format!("pkg/data/{name}.in"), input)
                .write(&format!("pkg/data/{name}.ans"), answer);
        }
        w.write("pkg/problem.yaml", yaml)
            .write("pkg/submissions/accepted/a.sh", SUM)
            .write("pkg/submissions/wrong_answer/w.sh", "echo 3");
        w
    }

    /// With the problem `p`, whose case `i` makes the solution misbehave as `modes[i]` says.
    pub fn misbehaving(modes: &[&str]) -> Self {
        let workspace = Self::new();
        workspace
            .write("solutions/p.c", MISBEHAVE)
            .write("problems/p/problem.toml", "time_limit = 30\n");
        for (index, mode) in modes.iter().enumerate() {
            workspace.case(
                &format!("p/{index}"),
                format!("{}\n", mode.replace("ROOT", workspace.root.to_str().unwrap())),
                "ok\n",
            );
        }
        workspace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn append(&self, name: &str, more: &str) -> &Self {
        self.write(name, fs::read_to_string(self.path(name)).unwrap_or_default() + more)
    }

    pub fn script(&self, name: &str, body: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{body}\n")).chmod(name, 0o755)
    }

    pub fn chmod(&self, name: &str, mode: u32) -> &Self {
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
        self
    }

    pub fn link(&self, name: &str, target: &str) -> &Self {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
        self
    }

    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("problems/{name}.in"), input)
            .write(&format!("problems/{name}.out"), answer)
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(
            &fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}")),
        )
        .into()
    }

    /// Copies paths of the repository into `to`.
    pub fn copy(&self, paths: &[&str], to: &str) -> &Self {
        fs::create_dir_all(self.path(to)).unwrap();
        assert!(
            self.program("cp")
                .arg("-R")
                .args(paths.iter().map(|path| repository().join(path)))
                .arg(self.path(to))
                .status()
                .unwrap()
                .success()
        );
        self
    }

    /// Every file below `folder`, sorted.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let files = walkdir::WalkDir::new(self.path(folder))
            .into_iter()
            .flatten()
            .filter(|entry| !entry.file_type().is_dir());
        let mut names: Vec<_> = files
            .map(|entry| {
                entry.path().strip_prefix(self.path(folder)).unwrap().display().to_string()
            })
            .collect();
        names.sort();
        names
    }

    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        let folders = [binary().parent().unwrap().into()]
            .into_iter()
            .chain(std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>())
            // The shell and its utilities are needed even when the PATH holds nothing but Rust.
            .chain(["/usr/bin".into(), "/bin".into()]);
        command.current_dir(&self.root).env("PATH", std::env::join_paths(folders).unwrap());
        command.env("TMPDIR", self.path("../tmp")).env("XDG_CACHE_HOME", self.path("../cache"));
        command
            .env("XDG_CONFIG_HOME", self.path("../config"))
            .env("XDG_STATE_HOME", self.path("../state"));
        for name in [
            "AOC_SESSION",
            "CI",
            "GITHUB_ACTIONS",
            "GITLAB_CI",
            "GITHUB_STEP_SUMMARY",
            "GITHUB_WORKSPACE",
            "NO_COLOR",
            "CLICOLOR_FORCE",
            "COLUMNS",
            "LD_LIBRARY_PATH",
        ] {
            command.env_remove(name);
        }
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = self.program(binary());
        command.args(shlex::split(args).unwrap());
        command
    }

    pub fn judge(&self, args: &str) -> Said {
        Said::by(&mut self.command(args))
    }

    /// Runs a shell script in which `judge` is the binary under test.
    pub fn shell(&self, script: &str) -> Said {
        Said::by(self.program("sh").args(["-ec", script]))
    }

    /// The verdicts of the first result's cases, joined by spaces.
    pub fn verdicts(&self, args: &str) -> String {
        self.judge(&format!("{args} --json")).column("verdict")
    }

    /// Whether the sandbox is whole here; if not, the test is skipped.
    pub fn lacks_sandbox(&self) -> bool {
        static IS_WHOLE: OnceLock<bool> = OnceLock::new();
        let is_whole =
            IS_WHOLE.get_or_init(|| self.judge("doctor --json").json()["sandbox"] == "full");
        skips(!is_whole, "a kernel with Landlock 6 and seccomp")
    }
}

pub struct Said {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Said {
    pub fn by(command: &mut Command) -> Self {
        Self::after(command.spawn().unwrap())
    }

    pub fn after(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let said = Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        };
        assert!(
            !["panicked at src", "panicked at crates"]
                .iter()
                .any(|sign| said.stderr.contains(sign)),
            "{}",
            said.stderr
        );
        said
    }

    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, texts: &[&str]) -> Self {
        for text in texts {
            assert!(self.all().contains(text), "no `{text}` in:\n{}", self.all());
        }
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "`{text}` in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}", self.all()))
    }

    #[track_caller]
    pub fn cases(&self) -> Vec<Value> {
        let cases = self.json()["results"][0]["cases"]
            .as_array()
            .cloned()
            .filter(|cases| !cases.is_empty());
        cases.unwrap_or_else(|| panic!("no cases in:\n{}", self.all()))
    }

    /// One field of the first result's cases, joined by spaces.
    #[track_caller]
    pub fn column(&self, field: &str) -> String {
        self.cases()
            .iter()
            .map(|case| case[field].to_string().replace('"', ""))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

#[track_caller]
pub fn snapshot(name: &str, actual: String) {
    let stored = Data::read_from(&repository().join("tests/snapshots").join(name), None);
    Assert::new().action_env("SNAPSHOTS").eq(actual, stored.raw());
}

/// `text` with what differs from run to run masked. A figure in a column keeps its width.
pub fn without_figures(text: &str) -> String {
    let mut text = text.to_owned();
    let figure = r"[\d.]+ (?:ms|s|KiB|MiB)";
    for (pattern, mask) in [
        (format!(r"(slowest|heaviest) \S+ \({figure}\)"), "$1 CASE (FIGURE)"),
        (format!("slowest {figure}"), "slowest FIGURE"),
    ] {
        text = regex_lite::Regex::new(&pattern).unwrap().replace_all(&text, mask).into();
    }
    let in_column = regex_lite::Regex::new(r" +[\d.]+ ms| +[\d.]+ MiB").unwrap();
    let masked = |line: &str| {
        let mask = |found: &regex_lite::Captures<'_>| format!("{:>1$}", "#", found[0].len());
        if line.contains(" s, ") {
            line.into()
        } else {
            in_column.replace_all(line, mask).into_owned()
        }
    };
    text.lines().map(|line| masked(line) + "\n").collect()
}

/// Waits for something that must happen, far longer than it should ever take.
#[track_caller]
pub fn eventually<T>(mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = check() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn is_alive(pid: &str) -> bool {
    fs::read_to_string(format!("/proc/{}/stat", pid.trim()))
        .is_ok_and(|stat| !stat.contains(") Z "))
}

/// A judge that runs until it is told to end, and is killed if the test fails first.
pub struct Running(Option<Child>);

impl Running {
    /// Its standard output goes to the file `log`.
    pub fn start(workspace: &Workspace, args: &str) -> Self {
        Self(Some(
            workspace
                .command(args)
                .stdout(fs::File::create(workspace.path("../log")).unwrap())
                .spawn()
                .unwrap(),
        ))
    }

    /// Whether SIGINT would now end it in good order.
    pub fn catches_signals(&self) -> bool {
        let status =
            fs::read_to_string(format!("/proc/{}/status", self.0.as_ref().unwrap().id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() & 2 != 0
    }

    pub fn end(mut self, signal: rustix::process::Signal) -> Said {
        let child = self.0.take().unwrap();
        rustix::process::kill_process(rustix::process::Pid::from_child(&child), signal).unwrap();
        Said::after(child)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}
