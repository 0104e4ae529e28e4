//! `input.format`: as a validator, as a source of cases, and to find the test that fails.

use crate::support::Workspace;

#[test]
fn check_and_add_hold_inputs_to_the_format_unless_there_is_a_validator() {
    let w = Workspace::with_sum();
    w.write("problems/sum/input.format", "\u{feff}a: 1..20, b: a..30\r\n").judge("check").exits(0);
    w.write("problems/sum/input.format", "a: 1..19, b: a..30");
    w.judge("check")
        .exits(1)
        .says(&["the input of 2 is invalid", "line 1: `a` is 20, and must be within 1..19"]);
    w.shell("echo 5 4 | judge add sum")
        .exits(1)
        .says(&["`b` is 4, and must be within a..30, which is 5..30 here"]);
    w.write("wide", "a: 1..99, b: 1..99").judge("check --format wide").exits(0);
    w.write("problems/sum/problem.toml", "validator = \"any.sh\"")
        .write("problems/sum/any.sh", "")
        .judge("check")
        .exits(0);
    w.write("problems/sum/input.format", "a: 1..19\nb: c..30")
        .judge("run sum")
        .exits(2)
        .says(&["input.format:2: no earlier field is called `c`", "^"]);
}

#[test]
fn the_guess_is_shown_saved_and_then_used_for_cases() {
    let w = Workspace::new();
    w.write("a.sh", "wc -w").judge("format a.sh").exits(2).says(&["no case to infer"]);
    w.write("a1.in", "3\n10 20 12\n").write("a2.in", "2\n70 7\n");
    w.judge("format a.sh").exits(0).says(&["# Inferred from 2 cases", "n: 1..10\na[n]: 1..100\n"]);
    w.judge("format a.sh --write").exits(0);
    w.write(
        "tests/a/input.format",
        w.read("tests/a/input.format").replace("n: 1..10", "n: 2..2e5").replacen(
            "guessed\n",
            "",
            1,
        ),
    );
    w.judge("format a.sh --write").exits(2).says(&["already exists"]);
    w.judge("format a.sh").says(&["2..2e5"]);
    for kind in ["min", "max", "random"] {
        w.judge(&format!("add a.sh {kind} --generate {kind} --answer-from a.sh")).exits(0);
    }
    assert_eq!([w.read("tests/a/min.in"), w.read("tests/a/max.out")], ["2\n1 1\n", "200001\n"]);
    assert_eq!(w.verdicts("a.sh"), "UNCHECKED UNCHECKED AC AC AC");
}

/// For each of `t` rows, its sum and then each of its values above 5.
const ROWS: &str = "read t; for _ in $(seq $t); do read n; read all; s=0; BUG; for x in $all; do s=$((s + x)); done; echo $s; for x in $all; do test $x -le 5 || echo $x; done; done";

fn with_bug(bug: &str) -> Workspace {
    let w = Workspace::new();
    let tests = "2\n1 2\n3\n6 7 1\n".repeat(20);
    let answers = "3\n14\n6\n7\n".repeat(20);
    w.case("p/1", format!("81\n{tests}4\n9 1 1 1\n{tests}"), format!("{answers}12\n9\n{answers}"));
    w.write("solutions/p.sh", ROWS.replace("BUG", bug));
    w
}

#[test]
fn the_failing_test_of_many_is_shown_with_its_answer_and_output() {
    let shown = [
        "test    41 of 81, from line 82",
        "input   │ 4\n            │ 9 1 1 1\n",
        "answer  │ 12\n            │ 9\n",
        "output  │ 13\n",
    ];
    with_bug("test $n = 4 && s=1").judge("run p -t 20").exits(1).says(&shown).omits("on its own");
    with_bug("test $n = 4 && s=${seen:-0}; seen=1")
        .judge("run p -t 20")
        .says(&shown)
        .says(&["test 41 passes on its own"]);
    with_bug("test $n = 4 && exit 1").judge("run p -t 20").says(&shown[..2]);
    assert_eq!(with_bug(":").verdicts("run p -t 20"), "AC");
}

#[test]
fn lines_that_only_look_like_tests_are_not_split() {
    let w = Workspace::new();
    w.case("p/sorted", "3\n5\n1\n3\n", "1\n3\n5\n").write("solutions/p.sh", "read n; sort -r");
    w.judge("run p").exits(1).omits(" of 3");
    w.case("p/sorted", "3\n5\n1\n3\n", "9\n").judge("run p").exits(1).omits(" of 3");
    w.case("p/sorted", "3\n5\n1\n3\n", "5\n1\n4\n").write("solutions/p.sh", "read n; cat");
    w.judge("run p").exits(1).says(&["3 of 3, from line 4"]);
}
