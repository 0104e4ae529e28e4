//! judge beside oj and BAPCtools, on the same cases and the same program.

use std::path::{Path, PathBuf};

use crate::harness::{Bench, SUM, race, time};

const CASES: usize = 1000;

/// The folder with `oj` and `bt`, which are installed from PyPI the first time.
pub fn install(bench: &Bench) -> PathBuf {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rivals");
    if !home.join("bin/bt").exists() {
        assert!(
            bench.command("python3").args(["-m", "venv"]).arg(&home).status().unwrap().success()
        );
        bench.output(
            home.join("bin/pip"),
            "install --quiet online-judge-tools bapctools setuptools",
            0,
        );
    }
    home.join("bin")
}

pub fn compare(bench: &Bench) {
    let bin = install(bench);
    bench.compile("sum", SUM);
    for (name, cases, rounds) in [("many", CASES, 3), ("one", 1, 7)] {
        bench.sums(&format!("problems/{name}"), cases, "out");
        let package = format!("contest/{name}");
        bench.sums(&format!("{package}/data/secret"), cases, "ans");
        bench.write(&format!("{package}/problem.yaml"), format!("problem_format_version: 2025-09\nname: Sum\nuuid: {:08x}-0000-4000-8000-{cases:012}\nlimits:\n  time_limit: 2.0\n", std::process::id()));
        bench.write(&format!("{package}/statement/problem.en.tex"), "\\problemname{Sum}\n");
        bench.write(&format!("{package}/submissions/accepted/sum.rs"), SUM);

        let oj = || {
            let text =
                bench.output(bin.join("oj"), &format!("test -c ./sum -d problems/{name} -t 2"), 0);
            assert!(text.contains(&format!("test success: {cases} cases")), "{text}");
        };
        let bt = || {
            let output = bench
                .command(bin.join("bt"))
                .args([
                    "run",
                    "--no-generate",
                    "--no-bar",
                    "--no-test-case-sanity-checks",
                    "-v",
                    "-j",
                    "1",
                ])
                .current_dir(bench.path(&package))
                .output()
                .unwrap();
            let text = String::from_utf8_lossy(&output.stderr);
            let accepted = text.lines().filter(|line| {
                line.contains("secret/") && line.contains("AC") && !line.contains("slowest")
            });
            assert!(output.status.success() && accepted.count() == cases, "{text}");
        };
        bt();
        let [ours, oj, bt] = race(
            rounds,
            [&|| drop(bench.judge(&format!("run {name} -s sum -j 1"), cases)), &oj, &bt],
        );
        let work = if cases == 1 { "One tiny case" } else { "1,000 tiny cases, one worker" };
        for (rival, theirs) in [("oj", oj), ("BAPCtools", bt)] {
            println!(
                "| {work} | {} | {rival}, {} | {:.0}× the speed | |",
                time(ours),
                time(theirs),
                theirs / ours
            );
        }
    }
}
