//! Workloads, timing, and the table's rows.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Instant;

/// `JUDGE_BENCH_BINARY` names another judge to measure, such as that of an earlier release.
pub static JUDGE: LazyLock<String> = LazyLock::new(|| {
    std::env::var("JUDGE_BENCH_BINARY").unwrap_or(env!("CARGO_BIN_EXE_judge").into())
});

/// Adds two numbers.
pub const SUM: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", input.split_whitespace().map(|word| word.parse::<u64>().unwrap()).sum::<u64>());
}
"#;

/// A temporary workspace.
pub struct Bench(tempfile::TempDir);

impl Bench {
    pub fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        bench.write("judge.toml", "[sandbox]\nmode = \"required\"\n");
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// `count` cases for [`SUM`] in `folder`, with answers that end in `extension`.
    pub fn sums(&self, folder: &str, count: usize, extension: &str) {
        for n in 0..count {
            self.write(&format!("{folder}/{n}.in"), format!("{n} 1\n"));
            self.write(&format!("{folder}/{n}.{extension}"), format!("{}\n", n + 1));
        }
    }

    /// Compiles Rust `source` to the executable `name`.
    pub fn compile(&self, name: &str, source: &str) {
        self.write("source.rs", source);
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        self.output(
            "rustc",
            &format!("--edition=2021 -O -Cstrip=debuginfo source.rs -o {name}"),
            0,
        );
    }

    /// Cargo's library path would make every program, but not those that judge starts, search it.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.0.path())
            .env_remove("LD_LIBRARY_PATH")
            .env_remove("GITHUB_ACTIONS");
        command
    }

    /// What `program` prints on both streams; it must exit with `code`.
    pub fn output(&self, program: impl AsRef<Path>, args: &str, code: i32) -> String {
        let output = self.command(program).args(args.split(' ')).output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.code(), Some(code), "{args}: {text}");
        text
    }

    /// Runs judge, and insists that it passed exactly `cases` cases.
    pub fn judge(&self, args: &str, cases: usize) -> String {
        let text = self.output(&*JUDGE, args, 0);
        assert!(text.contains(&format!(" {cases} of {cases} case")), "{text}");
        text
    }

    /// The peak memory of judge and all that it starts, in MiB, by GNU time.
    pub fn peak(&self, args: &str) -> f64 {
        let text = self.output("/usr/bin/time", &format!("-f %M {} {args}", *JUDGE), 0);
        text.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0
    }

    /// The floor: starts `program` on each input in turn, and waits for it.
    pub fn bare_loop(&self, program: &str, folder: &str, count: usize) {
        for n in 0..count {
            let input = File::open(self.path(&format!("{folder}/{n}.in"))).unwrap();
            let mut command = Command::new(self.path(program));
            assert!(
                command.env_clear().stdin(input).stdout(Stdio::null()).status().unwrap().success()
            );
        }
    }
}

/// Times each piece of work `rounds` times, taking turns so that noise falls on all alike, and
/// returns the median seconds of each.
pub fn race<const N: usize>(rounds: usize, work: [&dyn Fn(); N]) -> [f64; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (work, times) in work.iter().zip(&mut times) {
            let start = Instant::now();
            work();
            times.push(start.elapsed().as_secs_f64());
        }
    }
    times.map(median)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn time(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1000.0) } else { format!("{seconds:.2} s") }
}

pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

/// A row for `measured` against `floor`. An at-least target is for how many times faster it is.
pub fn ratio(work: &str, measured: f64, against: &str, floor: f64, target: Target) {
    let (result, target) = match target {
        Target::AtMost(most) => {
            (format!("{:.2}× the time", measured / floor), format!("at most {most}×"))
        }
        Target::AtLeast(least) => {
            (format!("{:.2}× the speed", floor / measured), format!("at least {least}×"))
        }
    };
    row(work, &time(measured), &format!("{against}, {}", time(floor)), &result, &target);
}

pub fn bound(work: &str, measured: f64, unit: &str, most: f64) {
    row(work, &format!("{measured:.1} {unit}"), "", "", &format!("under {most} {unit}"));
}

pub fn row(work: &str, measured: &str, against: &str, result: &str, target: &str) {
    println!("| {work} | {measured} | {against} | {result} | {target} |");
}
