//! A long interaction under judge, beside the same two programs on plain pipes.

use std::cell::RefCell;

use serde_json::Value;

use crate::harness::Target::AtMost;
use crate::harness::{Bench, JUDGE, median, race, ratio};

const INTERACTOR: &str = r#"#include <stdio.h>
int main(void) {
    for (int turn = 0, reply; turn < 200000; turn++) {
        printf("%d\n", turn);
        fflush(stdout);
        if (scanf("%d", &reply) != 1 || reply != turn) return 1;
    }
    puts("-1");
}
"#;
/// It ends by printing its own CPU time in seconds on stderr.
const SOLUTION: &str = r#"#include <stdio.h>
#include <time.h>
int main(void) {
    for (int turn; scanf("%d", &turn) == 1 && turn >= 0; fflush(stdout)) printf("%d\n", turn);
    fprintf(stderr, "%f", (double)clock() / CLOCKS_PER_SEC);
}
"#;

pub fn round_trips(bench: &Bench) {
    for (binary, source) in [("problems/talk/interactor", INTERACTOR), ("solutions/talk", SOLUTION)]
    {
        bench.write(binary, "");
        bench.write("source.c", source);
        bench.output("gcc", &format!("-O2 source.c -o {binary}"), 0);
    }
    bench.write("problems/talk/1.in", "");
    bench.write(
        "problems/talk/problem.toml",
        "interactor = 'interactor'\ntime_limit = 30\ntool_time_limit = 30\n",
    );
    let [plain_cpu, judged_cpu] = [(); 2].map(|()| RefCell::new(Vec::new()));
    let plain = || {
        let (to_solution, to_interactor) = (std::io::pipe().unwrap(), std::io::pipe().unwrap());
        let mut interactor = bench
            .command(bench.path("problems/talk/interactor"))
            .stdin(to_interactor.0)
            .stdout(to_solution.1)
            .spawn()
            .unwrap();
        let solution = bench
            .command(bench.path("solutions/talk"))
            .stdin(to_solution.0)
            .stdout(to_interactor.1)
            .output()
            .unwrap();
        assert!(interactor.wait().unwrap().success());
        plain_cpu.borrow_mut().push(String::from_utf8_lossy(&solution.stderr).parse().unwrap());
    };
    let judged = || {
        let report: Value =
            serde_json::from_str(&bench.output(&*JUDGE, "run talk --json", 0)).unwrap();
        judged_cpu
            .borrow_mut()
            .push(report["results"][0]["cases"][0]["cpu_ms"].as_f64().unwrap() / 1000.0);
    };
    let [floor, wall] = race(7, [&plain, &judged]);
    let [plain_cpu, judged_cpu] = [plain_cpu, judged_cpu].map(|times| median(times.into_inner()));
    ratio(
        "200,000 round trips: the solution's CPU time",
        judged_cpu,
        "plain pipes",
        plain_cpu,
        AtMost(1.1),
    );
    ratio("The same: the whole command's wall time", wall, "plain pipes", floor, AtMost(1.3));
}
