//! Warm starts, beside bare starts of the same interpreter.

use std::fs::File;
use std::process::{Command, Stdio};

use crate::harness::Target::AtMost;
use crate::harness::{Bench, JUDGE, race, ratio};

pub const SUM: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
const GENERATOR: &str = "import random\nimport sys\n\nrandom.seed(int(sys.argv[1]))\nprint(random.randint(1, 99), random.randint(1, 99))\n";
/// Bare starts are slow and alike, so one in this many is made, and its time counts that many times.
const SAMPLED: usize = 10;

/// The real path of each interpreter, with its name: those on the PATH, and the system's if that is another.
fn interpreters(bench: &Bench) -> Vec<(String, String)> {
    let describe = |name| {
        let said = bench.output(name, "-c print(__import__('sys').executable,__import__('platform').python_implementation(),__import__('platform').python_version())", 0);
        let (path, name) = said.trim().split_once(' ').unwrap();
        (path.to_owned(), name.to_owned())
    };
    let mut found: Vec<_> = ["python3", "/usr/bin/python3", "pypy3"].map(describe).into();
    found.dedup();
    found
}

fn bare_starts(bench: &Bench, interpreter: &str, script: &str) {
    for n in 0..1000 / SAMPLED {
        let input = File::open(bench.path(&format!("problems/sum/{n}.in"))).unwrap();
        let mut command = Command::new(interpreter);
        assert!(
            command
                .arg(bench.path(script))
                .arg("1")
                .env_clear()
                .stdin(input)
                .stdout(Stdio::null())
                .status()
                .unwrap()
                .success()
        );
    }
}

pub fn python(bench: &Bench) {
    bench.sums("problems/sum", 1000, "out");
    bench.sums("one", 1, "out");
    for (name, source) in
        [("solutions/sum.py", SUM), ("reference.py", SUM), ("generator.py", GENERATOR)]
    {
        bench.write(name, source);
    }
    for (index, (path, name)) in interpreters(bench).iter().enumerate() {
        bench.write("judge.toml", format!("[sandbox]\nmode = 'required'\n[languages.python]\nrun = ['{path}', '{{source}}']\nwarm_start = 'python'\n"));
        let [bare, judged] = race(
            3,
            [&|| bare_starts(bench, path, "solutions/sum.py"), &|| {
                drop(bench.judge("run sum -j 1", 1000))
            }],
        );
        ratio(
            &format!("1,000 tiny Python cases, `-j 1`, {name}"),
            judged,
            "a bare loop",
            bare * SAMPLED as f64,
            AtMost(0.25),
        );
        if index == 0 {
            stress(bench, path, name);
        }
    }
}

fn stress(bench: &Bench, interpreter: &str, name: &str) {
    let bare = || {
        ["generator.py", "reference.py", "solutions/sum.py"]
            .iter()
            .for_each(|script| bare_starts(bench, interpreter, script))
    };
    let args = "stress -d one -s solutions/sum.py -j 1 -n 1000 -g generator.py -r reference.py";
    let [bare, judged] =
        race(1, [&bare, &|| assert!(bench.output(&*JUDGE, args, 0).contains("in 1000 inputs"))]);
    ratio(
        &format!("`stress` with three Python programs, `-j 1`, {name}"),
        judged,
        "their bare starts",
        bare * SAMPLED as f64,
        AtMost(0.25),
    );
}
