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
        [
            w.read("problems/p/unconfirmed/stress-1.in"),
            w.read("problems/p/unconfirmed/stress-1.out")
        ],
        ["1\n900\n", "900\n"]
    );
    assert!(w.read("problems/p/stress-1-original.in").starts_with("200\n"));
    assert_eq!(w.verdicts("run"), "AC WA");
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
    w.judge(&format!("{STRESS} --iterations 8 --max-size 2"))
        .exits(0)
        .says(&["no failure in 8 inputs", "largest size tried was 2"]);
    w.write("solutions/p.sh", "read n; read x; test $x -lt 200000 && echo $x");
    w.judge(&format!("{STRESS} --iterations 8 --max-size 200000"))
        .exits(1)
        .says(&["largest size tried was 200000"]);
}

#[test]
fn a_failing_generator_or_reference_is_je() {
    with_bug(":").write("gen.sh", "exit 1").judge(STRESS).exits(3).says(&["the generator gen.sh"]);
    with_bug(":").write("ref.sh", "exit 1").judge(STRESS).exits(3).says(&["the reference ref.sh"]);
    let w = Workspace::new();
    w.write("problems/p/problem.toml", "")
        .write("solutions/p.sh", "")
        .judge("stress p")
        .exits(2)
        .says(&["--generator", "input.format"]);
}

#[test]
fn an_interrupt_keeps_the_best_so_far() {
    let w = with_bug("test $n -gt 1 && x=0");
    w.write(
        "ref.sh",
        format!("{TOTAL}; test $n -gt 60 || test $n = 1 || {{ touch stuck; sleep 25; }}"),
    );
    let running = Running::start(&w, STRESS);
    eventually(|| w.files("../tmp").iter().any(|file| file.ends_with("stuck")).then_some(()));
    running.end(Signal::INT).exits(130);
    assert!(w.read("problems/p/unconfirmed/stress-1.in").starts_with("100\n"));
}

#[test]
fn a_reference_that_fails_a_case_is_refused_and_nothing_is_saved() {
    let w = with_bug(":");
    w.write("ref.sh", "echo 0")
        .judge(STRESS)
        .exits(3)
        .says(&["the reference ref.sh fails the case sample", "expected `5`, got `0`"]);
    assert_eq!(w.files("problems/p"), ["sample.in", "sample.out"]);
}

#[test]
fn the_samples_alone_lead_to_a_minimal_input_that_a_seed_finds_again() {
    let w = Workspace::new();
    w.write("a.sh", TOTAL.replace("do s=", "do test $x -gt 1000 && x=0; s="))
        .write("brute.sh", TOTAL);
    w.write("a1.in", "3\n10 2 7\n")
        .write("a1.out", "19\n")
        .write("a2.in", "2\n4 4\n")
        .write("a2.out", "8\n");
    w.judge("stress a.sh -r brute.sh --seed 1 -t 20")
        .exits(1)
        .says(&["has 1001 for `a`; the samples' most is 10", "--statement -"]);
    assert_eq!(
        [w.read("tests/a/unconfirmed/stress-1.in"), w.read("tests/a/unconfirmed/stress-1.out")],
        ["1\n1001\n", "1001\n"]
    );
    w.judge("stress a.sh -r brute.sh --seed 1 -t 20 -j 3")
        .exits(1)
        .says(&["it is the case unconfirmed/stress-1 already"]);
    w.judge("stress brute.sh -r brute.sh").exits(2).says(&["nothing to make inputs from"]);
}

#[test]
fn an_input_that_a_reference_fails_on_is_set_aside_only_if_it_was_guessed() {
    let w = with_bug("test $n -gt 1 && x=0");
    w.case("p/two", "2\n0 0\n", "0\n")
        .write("ref.sh", format!("{TOTAL}; test $n = 1 || test $s = 0"));
    w.judge("stress p -r ref.sh -n 60 -t 20 --seed 1")
        .exits(0)
        .says(&["set aside", "inferred from the cases"]);
    w.write("problems/p/input.format", "n: 1..9\na[n]: 0..9")
        .judge("stress p -r ref.sh -n 60 -t 20 --seed 1")
        .exits(3)
        .says(&["the reference ref.sh"]);
}

#[test]
fn other_accepted_solutions_are_references_and_their_quarrel_is_no_case() {
    let w = with_bug("test $x = 7 && x=0");
    w.write("problems/p/input.format", "n: 1..9\na[n]: 1..9")
        .write("solutions/p/right.sh", TOTAL)
        .write("solutions/p/broken.sh", "echo 0");
    w.write("solutions/p/other.sh", TOTAL.replace("do s=", "do test $x = 1 && x=0; s="));
    w.judge("stress p -t 20").exits(3).says(&[
        "other.sh and right.sh disagree",
        "broken.sh is not used",
        "not saved as a case",
    ]);
    assert_eq!(
        w.files("problems/p"),
        ["input.format", "sample.in", "sample.out", "unconfirmed/disputed-1.in"]
    );
    std::fs::remove_file(w.path("solutions/p/other.sh")).unwrap();
    w.judge("stress p -t 20 --seed 1").exits(1).omits("may fail");
    assert_eq!(w.read("problems/p/stress-1.in"), "1\n7\n");
}

#[test]
fn with_no_reference_a_sanitizers_report_is_a_find() {
    needs!("gcc");
    let w = Workspace::empty();
    let program = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b);\nprintf(\"%d\\n\", a * b); }";
    w.write("a.c", program).write("f.txt", "a: 1..1e9, b: 1..1e9");
    w.judge("stress a.c --format f.txt --seed 1 -t 20").exits(1).says(&[
        "a.c:3:",
        "signed integer overflow",
        "--debug",
    ]);
    w.judge("remove a.c stress-1").exits(0);
    w.write("f.txt", "a: 1..9, b: 1..9")
        .judge("stress a.c --format f.txt -n 20 -t 20")
        .exits(0)
        .says(&["no answer was checked"]);
}

#[test]
fn a_reference_with_room_only_for_small_inputs_limits_only_the_comparison() {
    let w = with_bug(":");
    w.write("problems/p/input.format", "n: 1..5000\na[n]: 100..999")
        .case("p/sample", "1\n500\n", "500\n");
    w.write("ref.sh", format!("{TOTAL}; test $n -lt 1000"));
    w.judge("stress p -r ref.sh -n 40 -t 20")
        .exits(0)
        .says(&["largest size tried was 5000", "answers were not compared"]);
}

#[test]
fn a_generators_words_and_trees_shrink_to_valid_ones_and_so_does_a_case() {
    needs!("python3");
    let w = Workspace::new();
    let generator = "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(20, 30)\nprint(n)\nprint(''.join(random.choices('abc', k=n)))\n\
        p = random.sample(range(1, n + 1), n)\nfor i in range(1, n): print(p[i], p[random.randrange(i)])";
    w.write("gen.py", generator)
        .write("ref.sh", "echo 0")
        .write("a.sh", "grep -c aba; true")
        .write("t/problem.toml", "");
    w.judge("stress -d t -s a.sh -g gen.py -r ref.sh --seed 1 -t 20").exits(1);
    w.write(
        "t/input.format",
        "n: 3..30\ns: [abc]{n}\nrepeat n-1\nu: 1..n, v: 1..n\nend\nrequire tree(n, u, v)",
    );
    w.judge("confirm -d t").exits(0);
    assert!(w.read("t/stress-1.in").starts_with("3\naba\n"));
    w.judge("check -d t -s ref.sh").exits(0);

    w.shell("rm t/stress-1.*; judge stress -d t -s a.sh --case stress-1-original")
        .exits(2)
        .says(&["pass --reference"]);
    w.judge("stress -d t -s a.sh -r ref.sh --case stress-1-original").exits(1);
    assert!(w.read("t/stress-2.in").starts_with("3\naba\n"));
}
