//! `stress` with its shortcuts, beside the same search with `--cold`.

use std::cell::Cell;

use serde_json::Value;

use crate::contest::{CPP, JAVA};
use crate::harness::{Bench, JUDGE, race, row};

const ROWS: &str =
    "for _ in range(int(input())):\n    input()\n    print(sum(map(int, input().split())))\n";

/// A row for how many of what `field` counts the first search tries in a second, against the second.
fn compare(bench: &Bench, work: &str, field: &str, against: &str, searches: [&str; 2], aim: u32) {
    let counts = [Cell::new(0.0), Cell::new(0.0)];
    let search = |place: usize| {
        let said = bench.output(&*JUDGE, &format!("stress {} --seed 1 --json", searches[place]), 0);
        counts[place].set(serde_json::from_str::<Value>(&said).unwrap()[field].as_f64().unwrap());
    };
    // The first run builds the programs.
    search(0);
    let times = race(3, [&|| search(0), &|| search(1)]);
    let [quick, plain] = [0, 1].map(|place| counts[place].get() / times[place]);
    row(
        work,
        &format!("{quick:.0}"),
        &format!("{against}, {plain:.0}"),
        &format!("{:.1}× as many", quick / plain),
        &format!("at least {aim}×"),
    );
}

pub fn shortcuts(bench: &Bench) {
    bench.sums("problems/sum", 1, "out");
    bench.write("problems/sum/input.format", "a, b: 0..1e9");
    for (language, file, source, inputs, aim) in
        [("Java", "Main.java", JAVA, [1000, 200], 10), ("C++", "a.cpp", CPP, [1000, 1000], 2)]
    {
        bench.write(&format!("solution/{file}"), source);
        bench.write(&format!("reference/{file}"), source.replace(" + ", " - -"));
        let args = |count: u32| format!("sum -s solution/{file} -r reference/{file} -n {count}");
        let work = format!("`stress` with a {language} solution and reference: inputs a second");
        compare(
            bench,
            &work,
            "passed",
            "`--cold`",
            [&args(inputs[0]), &(args(inputs[1]) + " --cold")],
            aim,
        );
    }

    bench.write("reference.py", ROWS);
    for (problem, most) in [("many", 10_000), ("one", 1)] {
        bench.write(&format!("solutions/{problem}.py"), ROWS);
        bench.write(&format!("problems/{problem}/1.in"), "1\n2\n3 4\n");
        bench.write(&format!("problems/{problem}/1.out"), "7\n");
        bench.write(
            &format!("problems/{problem}/input.format"),
            format!("t: 1..{most}\nrepeat t\nn: 1..2e5\na[n]: 1..1e9\nend\nrequire sum(n) <= 2e5"),
        );
    }
    let searches = ["many -r reference.py", "one -r reference.py -n 200 --max-size 8 --cold"];
    compare(
        bench,
        "`stress` in Python, on a format of `t` tests: tests a second",
        "tests",
        "one test to an input, `--cold`",
        searches,
        100,
    );
}
