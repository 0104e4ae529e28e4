//! `scale`. Its fits are tested without a clock, beside their code; these solutions fail outright or never end.

use crate::support::Workspace;

/// A bare source that counts its input's numbers, after running `first`.
fn row(first: &str) -> Workspace {
    let w = Workspace::new();
    w.write("a1.in", "3\n5 1 4\n")
        .write("a1.out", "3\n")
        .write("a2.in", "2\n7 2\n")
        .write("a2.out", "2\n");
    w.write("a.sh", format!("read n; {first}; wc -w"));
    w
}

#[test]
fn an_inferred_format_needs_a_maximum_and_the_largest_input_is_then_run() {
    let w = row(":");
    w.judge("scale a.sh").exits(2).says(&["--max-size"]);
    let result = w.judge("scale a.sh --max-size 2e3 -t 30 --json --report r.html").exits(0).json();
    assert_eq!(result["largest"]["sizes"]["n"], 2000);
    assert_eq!(result["ok"], true);
    assert!(w.read("r.html").contains("at the maximum, n = 2,000"));
    assert!(!w.path("tests").exists());
    w.judge("scale a.sh --max-size 9 --report r.xml").exits(2).says(&[".html or .json"]);
}

#[test]
fn a_failure_on_one_shape_is_found_and_saved_with_another_solutions_answer() {
    let w = Workspace::new();
    w.case("p/1", "3\n5 1 4\n", "3\n")
        .write("problems/p/input.format", "n: 1..500\na[n]: 1..1e6\n");
    w.write("solutions/p.sh", "read n; read a b c rest; test $n -gt 400 -a $a = ${c:-0} -a $a = 1000000 && exit 7; echo $n");
    w.write("solutions/p/plain.sh", "head -n 1");
    w.judge("scale p -t 30")
        .exits(1)
        .says(&["equal, highest values", "at n = 500 it exited with code 7"]);
    assert_eq!(w.read("problems/p/scale-1.out"), "500\n");
    assert_eq!(w.verdicts("run p -t 30"), "AC RE");
    w.judge("scale p -t 30").exits(1).says(&["the case scale-1 already"]);
}

#[test]
fn a_solution_that_never_ends_on_large_inputs_is_too_slow() {
    let w = row("while test $n -gt 100; do :; done");
    let result = w.judge("scale a.sh --max-size 1000 -t 0.3 --json").exits(1).json();
    assert_eq!((&result["ok"], &result["largest"]["finished"]), (&false.into(), &false.into()));
    assert!(w.read("tests/a/unconfirmed/scale-1.in").starts_with("1000\n"));
}

#[test]
fn a_generator_is_told_each_size_up_to_the_maximum() {
    let w = row("test $n -lt 64 || exit 1");
    w.write("gen.sh", "echo $1; seq -s ' ' $1");
    w.judge("scale a.sh -g 'gen.sh {size}' --max-size 63 -t 30").exits(0);
    w.judge("scale a.sh -g 'gen.sh {size}' --max-size 64 -t 30").exits(1).says(&["at size = 64"]);
    w.judge("scale a.sh -g gen.sh --max-size 64").exits(2).says(&["add {size}"]);
}
