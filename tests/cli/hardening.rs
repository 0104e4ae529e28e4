//! `harden`. Each search has far more time than it needs.

use serde_json::Value;

use crate::support::{SUM, Workspace};

const AMPLE: &str = "--duration 1h -t 30";

fn findings(result: &Value, kind: &str) -> Vec<Value> {
    let cases = result["cases"].as_array().unwrap().iter();
    let all = cases.flat_map(|case| case["findings"].as_array().unwrap().clone());
    all.filter(|finding| finding["kind"] == kind).collect()
}

fn sums() -> Workspace {
    let w = Workspace::with_sum();
    w.write("problems/sum/input.format", "a: 0..20, b: 1..22\n");
    w
}

#[test]
fn a_wrong_solution_and_each_bound_get_a_case_after_which_nothing_is_lacking() {
    let w = sums();
    w.write(
        "solutions/sum/equal.sh",
        "# judge: expect WA\nread a b; test $a = $b && a=0; echo $((a + b))",
    );
    w.write("solutions/sum/three.sh", "# judge: expect WA\necho 3");
    w.judge("check -t 30").exits(1);
    let dry = w.judge(&format!("harden sum {AMPLE} --dry-run --json -j 2")).exits(1).json();
    assert!(!w.path("problems/sum/harden").exists());
    assert_eq!(findings(&dry, "wrong_solution")[0]["solution"], "solutions/sum/equal.sh");
    assert_eq!(findings(&dry, "bound").len(), 2);
    assert_eq!(dry["catch_alone"]["2"][0], "solutions/sum/three.sh");
    assert_eq!(dry["catch_nothing"][0], "1");

    assert_eq!(
        w.judge(&format!("harden sum {AMPLE} --json -j 1")).exits(1).json()["cases"],
        dry["cases"]
    );
    w.judge("check -t 30").exits(0);
    w.judge(&format!("harden sum {AMPLE}")).exits(0).says(&["no case to add"]);
}

#[test]
fn the_bounds_of_an_inferred_format_get_cases_too() {
    let w = Workspace::with_sum();
    w.write("problems/sum/1.in", "13 25\n").write("problems/sum/1.out", "38\n");
    w.write("problems/sum/2.in", "47 32\n").write("problems/sum/2.out", "79\n");
    w.judge("format sum").exits(0).says(&["a: 1..100, b: 1..100"]);
    let result = w.judge(&format!("harden sum {AMPLE} --dry-run --json")).exits(1).json();
    assert_eq!(findings(&result, "bound").len(), 4, "{result}");
}

#[test]
fn no_more_cases_are_added_than_asked_for() {
    let w = sums();
    w.write("problems/sum/input.format", "a: 0..21, b: 1..22\n");
    w.judge(&format!("harden sum {AMPLE} --max-cases 1")).exits(1).says(&["raise --max-cases"]);
    assert_eq!(w.files("problems/sum/harden"), ["1.in", "1.out"]);
}

#[test]
fn accepted_solutions_that_disagree_are_shown_and_their_input_is_no_case() {
    let w = sums();
    w.write("solutions/sum/zero.sh", "read a b; test $a = 0 && b=0; echo $((a + b))");
    w.judge(&format!("harden sum {AMPLE}"))
        .exits(1)
        .says(&["solutions/sum.sh and solutions/sum/zero.sh disagree", "│ 0 1\n"]);
    w.judge("check -t 30").exits(0);
}

#[test]
fn an_answer_that_the_reference_disputes_is_not_kept() {
    let w = sums();
    w.write("solutions/sum.sh", "read a b; test $a = 0 && b=0; echo $((a + b))")
        .write("problems/sum/brute.sh", SUM)
        .write("problems/sum/problem.toml", "answer_from = 'brute.sh'");
    w.judge(&format!("harden sum {AMPLE}")).exits(1).says(&["brute.sh disagree"]);
    w.judge("run sum -s problems/sum/brute.sh -t 30").exits(0);
}

#[test]
fn an_overflow_is_shown_and_its_answer_is_not_kept() {
    needs!("gcc");
    let w = Workspace::empty();
    w.write(
        "a.c",
        "#include <stdio.h>\nint a;\nint main() { scanf(\"%d\", &a); printf(\"%d\", a + a); }",
    );
    w.write("f", "a: 1..2e9\n").write("a1.in", "2\n").write("a1.out", "4\n");
    w.judge(&format!("harden a.c --format f {AMPLE}")).exits(1).says(&["debug build of a.c"]);
    w.shell("grep -e - tests/a/harden/*.out").exits(1);
}

#[test]
fn a_main_solution_that_fails_a_case_gives_no_answers() {
    let w = sums();
    w.write("solutions/sum.sh", "echo 3")
        .judge("harden sum -t 30")
        .exits(2)
        .says(&["gets WA on 2"]);
}

#[test]
fn a_checker_that_accepts_nonsense_or_dies_of_it_is_named() {
    let w = sums();
    w.write("problems/sum/problem.toml", "checker = \"c.sh\"");
    w.write("problems/sum/c.sh", "grep -q x $2 && kill -SEGV $$; test ! -s $2 || cmp -s $2 $3");
    w.judge(&format!("harden sum {AMPLE} --dry-run")).exits(1).says(&[
        "accepts an empty output on 1",
        "given a garbled output on 1, the checker c.sh was killed",
    ]);
}

#[test]
fn a_package_is_not_written_into() {
    let w = Workspace::kattis("limits:\n  time_limit: 30\n");
    w.write("f", "a: 0..20, b: 1..22\n").write("pkg/submissions/accepted/b.sh", SUM);
    let before = w.files("pkg");
    w.judge(&format!("harden -d pkg --format f {AMPLE}")).exits(1).says(&["finds/pkg/harden/"]);
    assert_eq!(w.files("pkg"), before);
}

/// Each prints whether its number is at most 5. The samples are far from there.
fn finds_the_boundary(file: &str, source: &str) {
    let w = Workspace::empty();
    w.write(file, source).write("f", "n: 1..9\n");
    w.write("a1.in", "1\n").write("a1.out", "yes\n").write("a2.in", "9\n").write("a2.out", "no\n");
    let result = w.judge(&format!("harden {file} --format f {AMPLE} --json")).exits(1).json();
    assert!(
        findings(&result, "mutant")
            .iter()
            .any(|mutant| mutant["after"].as_str().unwrap().contains("n < 5")),
        "{result}"
    );
    assert!((1..=3).any(|case| w.path(&format!("tests/a/harden/{case}.in")).exists()
        && w.read(&format!("tests/a/harden/{case}.in")) == "5\n"));
    assert_eq!(w.read(file), source);
}

#[test]
fn a_mutant_in_c_is_shown_with_the_input_that_catches_it() {
    needs!("gcc");
    finds_the_boundary(
        "a.c",
        "#include <stdio.h>\nint main() { int n;\nif (scanf(\"%d\", &n)) puts(n <= 5 ? \"yes\" : \"no\"); }\n",
    );
}

#[test]
fn so_is_one_in_python() {
    needs!("python3");
    finds_the_boundary("a.py", "n = int(input())\nprint('yes' if n <= 5 else 'no')\n");
}

#[test]
fn so_is_one_in_rust() {
    finds_the_boundary(
        "a.rs",
        "fn main() {\n    let n: u8 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n    println!(\"{}\", if n <= 5 { \"yes\" } else { \"no\" });\n}\n",
    );
}

#[test]
fn so_is_one_in_java() {
    needs!("javac");
    finds_the_boundary(
        "a.java",
        "public class Main { public static void main(String[] args) {\nint n = new java.util.Scanner(System.in).nextInt();\nSystem.out.println(n <= 5 ? \"yes\" : \"no\"); } }\n",
    );
}

#[test]
fn an_interactor_that_takes_nonsense_is_named() {
    let w = Workspace::new();
    w.write("problems/p/1.in", "1\n")
        .write("problems/p/2.in", "2\n")
        .write("problems/p/input.format", "n: 1..2");
    w.write("problems/p/problem.toml", "interactor = 'talk.sh'")
        .write("solutions/p.sh", "read n; echo $n");
    w.write("problems/p/talk.sh", "cat $1; read reply; test \"$reply\" = $(cat $1)")
        .judge("harden p --dry-run --duration 20")
        .exits(0);
    w.write("problems/p/talk.sh", "cat $1; read reply; test -n \"$reply\"")
        .judge("harden p --dry-run --duration 20")
        .exits(1)
        .says(&["the interactor accepts nonsense"])
        .omits("silence");
}
