//! `stress`.

use rustix::process::Signal;

use crate::support::{Running, Workspace, eventually};

/// Always 200 numbers, whatever `{size}` is.
const GENERATOR: &str = "echo 200; x=$1; for i in $(seq 200); do x=$(((x * 75 + 74) % 65537)); printf '%s ' $((x % 1000 + 5)); done; echo";
const TOTAL: &str = "read n; read all; set -- $all; test $n = $# || exit 9; s=0; for x; do s=$((s + x)); done; echo $s";

fn with_bug(bug: &str) -> Workspace {
    let w = Workspace::new();
    w.case("p/sample", "1\n5\n", "5\n")
        .write("gen.sh", GENERATOR)
        .write("ref.sh", TOTAL)
        .write("solutions/p.sh", TOTAL.replace("do s=", &format!("do {bug}; s=")));
    w
}

const STRESS: &str =
    "stress p --generator 'gen.sh {seed} {size}' --reference ref.sh -t 20 --shrink-time 600";

#[test]
fn a_counted_list_shrinks_to_the_number_that_matters() {
    let w = with_bug("test $x -ge 900 && x=0");
    w.judge(&format!("{STRESS} --seed 7")).exits(1).says(&[
        "no validator",
        "original is kept",
        "- 900",
        "--seed 7",
    ]);
    assert_eq!(
        [w.read("problems/p/stress-1.in"), w.read("problems/p/stress-1.out")],
        ["1\n900 \n", "900\n"]
    );
    assert!(w.read("problems/p/stress-1-original.in").starts_with("200\n"));
    assert_eq!(w.verdicts("run"), "AC WA WA");
}

#[test]
fn the_validator_and_the_kind_of_failure_bound_the_shrinking() {
    let w = with_bug("test $n -lt 3 && exit 1; test $x -ge 900 && x=0");
    w.write("problems/p/v.sh", "read n; read all; set -- $all; test $n = $# || exit 1; for x; do test $x -ge 2 || exit 1; done");
    w.write("problems/p/problem.toml", "validator = \"v.sh\"")
        .judge(&format!("{STRESS} --seed 7"))
        .exits(1)
        .omits("original");
    let mut numbers: Vec<u32> = w
        .read("problems/p/stress-1.in")
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    numbers[1..].sort_unstable();
    assert_eq!(numbers, [3, 2, 2, 900]);
}

#[test]
fn small_sizes_come_first_and_a_seed_finds_the_same_input_with_any_jobs() {
    let w = with_bug("test $x -ge 3 && exit 1");
    w.write("gen.sh", "echo 1; echo $2");
    for jobs in [1, 4] {
        let report = w.judge(&format!("{STRESS} --seed 100 -j {jobs} --json")).exits(1).json();
        assert_eq!(
            (
                report["failure"]["generator_args"].as_str(),
                report["failure"]["case"]["verdict"].as_str()
            ),
            (Some("108 3"), Some("RE"))
        );
    }
    assert_eq!(w.files("problems/p").len(), 4);
    w.judge(&format!("{STRESS} --iterations 8")).exits(0).says(&["no failure in 8 inputs"]);
}

#[test]
fn a_failing_generator_or_reference_is_je() {
    with_bug(":").write("gen.sh", "exit 1").judge(STRESS).exits(3).says(&["the generator gen.sh"]);
    with_bug(":").write("ref.sh", "exit 1").judge(STRESS).exits(3).says(&["the reference ref.sh"]);
    with_bug(":").judge("stress p").exits(2).says(&["--generator"]);
}

#[test]
fn an_interrupt_keeps_the_best_so_far() {
    let w = with_bug("x=0");
    w.write("ref.sh", format!("{TOTAL}; test $n -gt 60 || {{ touch stuck; sleep 25; }}"));
    let running = Running::start(&w, STRESS);
    eventually(|| w.files("../tmp").iter().any(|file| file.ends_with("stuck")).then_some(()));
    running.end(Signal::INT).exits(130);
    assert!(w.read("problems/p/stress-1.in").starts_with("100\n"));
}
