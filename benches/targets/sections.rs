//! judge beside its floors.

use std::cell::Cell;
use std::fs::File;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use serde_json::Value;

use crate::harness::Target::{AtLeast, AtMost};
use crate::harness::{Bench, JUDGE, SUM, bound, median, race, ratio, row};

pub fn tiny(bench: &Bench) {
    bench.sums("problems/sum", 1000, "out");
    bench.compile("solutions/sum", SUM);
    let [bare, one, two, fresh, cached] = race(
        11,
        [
            &|| bench.bare_loop("solutions/sum", "problems/sum", 1000),
            &|| drop(bench.judge("run sum -j 1", 1000)),
            &|| drop(bench.judge("run sum -j 2", 1000)),
            &|| assert!(!bench.judge("check sum --fresh", 1000).contains("cached")),
            &|| assert!(bench.judge("check sum", 1000).contains("1000 cached")),
        ],
    );
    ratio("1,000 tiny cases, `-j 1`", one, "a bare loop", bare, AtMost(1.2));
    ratio("The same, `-j 2`", two, "`-j 1`", one, AtLeast(1.7));
    ratio("`check` of them, nothing changed", cached, "`--fresh`", fresh, AtMost(0.05));

    bench.sums("problems/one", 1, "out");
    bench.write("solutions/one.rs", SUM);
    let [spawn, whole] = race(
        301,
        [&|| bench.bare_loop("solutions/sum", "problems/one", 1), &|| {
            drop(bench.judge("run one", 1))
        }],
    );
    ratio("One tiny case, already built, whole process", whole, "a bare spawn", spawn, AtMost(6.0));
}

/// Prints 100 MB of numbers. Its input says which lines to get wrong: none, the last, or all.
const PRINTER: &str = r#"use std::io::Write;
fn main() {
    let wrong = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut out = std::io::BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
    let mut line = *b"1000000 12345678 90\n";
    for n in 0..5_000_000u32 {
        (1..7).fold(n, |rest, at| { line[at] = b'0' + (rest % 10) as u8; rest / 10 });
        line[0] = if wrong.len() == 3 || (wrong.len() == 4 && n == 4_999_999) { b'2' } else { b'1' };
        out.write_all(&line).unwrap();
    }
}
"#;

pub fn large(bench: &Bench) {
    bench.compile("solutions/big", PRINTER);
    let print = |to: &str| {
        let _ = std::fs::remove_file(bench.path(to));
        let input = File::open(bench.path("problems/big/same.in")).unwrap();
        let output = File::create(bench.path(to)).unwrap();
        assert!(
            bench
                .command(bench.path("solutions/big"))
                .stdin(input)
                .stdout(output)
                .status()
                .unwrap()
                .success()
        );
    };
    bench.write("problems/big/same.in", "");
    print("problems/big/same.out");
    for case in ["last", "all"] {
        bench.write(&format!("problems/big/{case}.in"), case);
        std::fs::hard_link(
            bench.path("problems/big/same.out"),
            bench.path(&format!("problems/big/{case}.out")),
        )
        .unwrap();
    }
    let differing = |case: &str, line: &str| {
        assert!(bench.output(&*JUDGE, &format!("run big --case {case}"), 1).contains(line))
    };
    let [floor, same, last, all] = race(
        9,
        [
            &|| {
                print("printed");
                bench.output("cmp", "printed problems/big/same.out", 0);
            },
            &|| drop(bench.judge("run big --case same", 1)),
            &|| differing("last", "5000000 + 2"),
            &|| differing("all", "1 + 2"),
        ],
    );
    ratio("A 100 MB output that matches", same, "writing a file, then `cmp`", floor, AtMost(2.0));
    ratio("The same, differing at the end", last, "matching", same, AtMost(1.5));
    ratio("The same, differing everywhere", all, "matching", same, AtMost(1.5));
    let peaks = ["exact", "strict", "lines", "tokens"]
        .map(|mode| bench.peak(&format!("run big --case same -e 1e-6 --compare {mode}")));
    bound(
        "Memory for it, in the worst compare mode",
        peaks.into_iter().fold(0.0, f64::max),
        "MiB",
        32.0,
    );
}

pub fn many(bench: &Bench) {
    bench.write("sum.c", "#include <stdio.h>\nint main() { long a, b; if (scanf(\"%ld %ld\", &a, &b) == 2) printf(\"%ld\\n\", a + b); }");
    bench.output("gcc", "-O2 -static sum.c -o sum", 0);
    // Ten small problems surround the large one, and every file is read once: the machine's slow
    // spells, and what it drops from its page cache, then weigh on both sizes alike.
    let sizes = [[10_000; 5].as_slice(), &[100_000], &[10_000; 5]].concat();
    for (name, &count) in sizes.iter().enumerate() {
        bench.sums(&format!("problems/{name}"), count, "out");
    }
    let mut fewer = 0.0;
    let mut more = 0.0;
    let peak = Cell::new(0.0);
    for (name, &count) in sizes.iter().enumerate() {
        let args = format!("run {name} -s sum --report result.json");
        let [time] = race(1, [&|| peak.set(bench.peak(&args).max(peak.get()))]);
        let report = std::fs::read_to_string(bench.path("result.json")).unwrap();
        assert_eq!(report.matches("\"verdict\":\"AC\",\"cpu_ms\"").count(), count);
        *if count == 10_000 { &mut fewer } else { &mut more } += time;
    }
    ratio("100,000 cases", more, "10,000", fewer / 10.0, AtMost(11.0));
    bound("Memory for them, with a JSON report", peak.get(), "MiB", 150.0);
}

pub fn problems(_: &Bench) {
    let workspace = |count: usize| {
        let bench = Bench::new();
        bench.write(
            "judge.toml",
            "[languages.sh]\nextensions = [\"sh\"]\nrun = [\"sh\", \"{source}\"]\n",
        );
        for n in 0..count {
            bench.sums(&format!("problems/{n}"), 1, "out");
            bench.write(&format!("solutions/{n}.sh"), format!("echo 1 # {n}\n"));
        }
        assert!(
            bench.output(&*JUDGE, "check", 0).contains(&format!("{count} of {count} solutions"))
        );
        bench
    };
    let small = workspace(200);
    let large = workspace(2000);
    let check = |bench: &Bench| drop(bench.output(&*JUDGE, "check", 0));
    let [fewer, more] = race(9, [&|| check(&small), &|| check(&large)]);
    ratio("`check` of 2,000 problems, nothing changed", more, "200", fewer, AtMost(12.0));
    let [fewer, more] = [&small, &large].map(|bench| bench.peak("check"));
    let result = format!("{:.2}× the memory", more / fewer);
    let against = format!("200, {fewer:.1} MiB");
    row("Memory for them", &format!("{more:.1} MiB"), &against, &result, "at most 12×");
}

pub fn rebuild(bench: &Bench) {
    const CPP: &str = "#include <bits/stdc++.h>\nint main() { std::vector<long> v(2); std::cin >> v[0] >> v[1]; std::sort(v.begin(), v.end()); std::cout << v[0] + v[1] << '\\n'; }\n";
    bench.sums("problems/sum", 1, "out");
    let edits = Cell::new(0);
    let edit_and_run = |file: &str, source: &str| {
        bench.write(file, format!("{source}// {}\n", edits.replace(edits.get() + 1)));
        bench.judge(&format!("run sum -s {file}"), 1);
    };
    edit_and_run("sum.cpp", CPP);
    let plain = || {
        drop(bench.output(
            "g++",
            "-O2 -std=gnu++20 -DONLINE_JUDGE -pthread -pipe sum.cpp -o plain",
            0,
        ))
    };
    let [judged, floor] = race(9, [&|| edit_and_run("sum.cpp", CPP), &plain]);
    ratio("Edit and rerun C++ with bits/stdc++.h", judged, "plain g++", floor, AtLeast(3.0));
    let plain = || {
        drop(bench.output(
            "rustc",
            "--edition=2021 -Copt-level=3 -Cstrip=debuginfo --cfg ONLINE_JUDGE sum.rs -o plain",
            0,
        ))
    };
    let [judged, floor] = race(21, [&|| edit_and_run("sum.rs", SUM), &plain]);
    ratio("Edit and rerun Rust", judged, "plain rustc", floor, AtMost(1.1));
}

pub fn stress(bench: &Bench) {
    bench.sums("problems/sum", 1000, "out");
    bench.compile("solutions/sum", SUM);
    // The reference is first run on every case, which is no part of what an input costs.
    bench.sums("one", 1, "out");
    bench.compile("reference", SUM);
    bench.compile(
        "generator",
        "fn main() { println!(\"{} 1\", std::env::args().nth(1).unwrap_or_default()); }",
    );
    let [bare, judged] = race(
        5,
        [
            &|| {
                ["generator", "reference", "solutions/sum"]
                    .iter()
                    .for_each(|program| bench.bare_loop(program, "problems/sum", 1000))
            },
            &|| {
                assert!(
                    bench
                        .output(
                            &*JUDGE,
                            "stress -d one -s solutions/sum -j 1 -n 1000 -g generator -r reference",
                            0
                        )
                        .contains("in 1000 inputs")
                )
            },
        ],
    );
    ratio("`stress`, 1,000 inputs, `-j 1`", judged, "three bare spawns each", bare, AtLeast(0.7));
}

pub fn formats(bench: &Bench) {
    bench.sums("problems/row", 1, "out");
    bench.write("problems/row/input.format", "n: 1..2e5\na[n]: -1e9..1e9\n");
    let program = "fn main() { let row: Vec<_> = (0..200_000i64).map(|i| (i * 48271 % 2_000_000_001 - 1_000_000_000).to_string()).collect(); println!(\"200000\\n{}\", row.join(\" \")); }";
    bench.compile("generator", program);
    bench.write("pipe.sh", format!("./generator | '{}' add row piped --force", *JUDGE));
    let [made, piped] = race(
        21,
        [
            &|| {
                assert!(
                    bench
                        .output(&*JUDGE, "add row made --generate max --force", 0)
                        .contains("made.in")
                )
            },
            &|| _ = bench.output("sh", "pipe.sh", 0),
        ],
    );
    ratio(
        "`add --generate max`, 200,000 numbers",
        made,
        "piping a compiled generator into `add`",
        piped,
        AtMost(3.0),
    );
}

/// The shipped main solutions: the worst case's median of five runs.
pub fn solvers(bench: &Bench) {
    let run = |_| {
        serde_json::from_str::<Value>(&bench.output(
            &*JUDGE,
            &format!("-C {} run -j 1 --json", env!("CARGO_MANIFEST_DIR")),
            0,
        ))
        .unwrap()
    };
    let runs: Vec<_> = (0..5).map(run).collect();
    let worst = |prefix: &str, field: &str| {
        let results = runs[0]["results"].as_array().unwrap().iter().enumerate();
        let wanted =
            results.filter(|(_, result)| result["problem"].as_str().unwrap().starts_with(prefix));
        let cases = wanted.flat_map(|(at, result)| {
            (0..result["cases"].as_array().unwrap().len()).map(move |case| (at, case))
        });
        cases
            .map(|(at, case)| {
                median(
                    runs.iter()
                        .map(|run| run["results"][at]["cases"][case][field].as_f64().unwrap())
                        .collect(),
                )
            })
            .fold(0.0, f64::max)
    };
    bound(
        "barnjump's slowest case; one is 750 × 750 with all labels distinct",
        worst("barnjump", "cpu_ms"),
        "ms",
        200.0,
    );
    bound("Its memory", worst("barnjump", "memory_kib") / 1024.0, "MiB", 64.0);
    bound("The slowest Advent of Code solver, at real size", worst("aoc", "cpu_ms"), "ms", 10.0);
}

/// Does a fixed amount of work, so that its CPU time is whatever the loaded machine makes of it.
const WORKER: &str = r#"fn main() {
    let rounds: u64 = std::io::read_to_string(std::io::stdin()).unwrap().parse().unwrap();
    std::hint::black_box((0..rounds).fold(1u64, |x, n| (x ^ (x >> 7)).wrapping_mul(0x9e37_79b9) ^ n));
}
"#;

pub fn stability(bench: &Bench) {
    const LIMIT_MS: f64 = 250.0;
    bench.compile("solutions/spin", WORKER);
    let cases = |name: &str, rounds: f64, count| {
        for n in 0..count {
            bench.write(&format!("problems/spin/{name}/{n}.in"), format!("{rounds:.0}"));
            bench.write(&format!("problems/spin/{name}/{n}.out"), "");
        }
    };
    let judged = |args: &str, code| {
        serde_json::from_str::<Value>(&bench.output(&*JUDGE, args, code)).unwrap()["results"][0]["cases"].as_array().unwrap().clone()
    };
    cases("under", 1e8, 5);
    let rounds_per_ms = 1e8
        / median(
            judged("run spin -j 1 --json", 0)
                .iter()
                .map(|case| case["cpu_ms"].as_f64().unwrap())
                .collect(),
        );
    cases("under", 0.6 * LIMIT_MS * rounds_per_ms, 50);
    cases("over", 1.5 * LIMIT_MS * rounds_per_ms, 50);

    let done = AtomicBool::new(false);
    let results = std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !done.load(Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let results =
            scope.spawn(|| judged(&format!("run spin -j 8 -t {LIMIT_MS}ms --json"), 1)).join();
        done.store(true, Relaxed);
        results.unwrap()
    });
    let is_wrong = |case: &&Value| {
        case["verdict"]
            != if case["name"].as_str().unwrap().starts_with("under") { "AC" } else { "TLE" }
    };
    let changed = results.iter().filter(is_wrong).count();
    row(
        "50 runs at 0.6× and 50 at 1.5× the time limit, `-j 8`, every core busy",
        &format!("{changed} of {} verdicts changed", results.len()),
        "",
        "",
        "none",
    );
}
