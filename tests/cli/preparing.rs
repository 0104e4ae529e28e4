//! Setting a problem: scripts of generated cases, validators by group, graders, and what the jury must reject.

use crate::support::{SUM, Workspace};

fn with_settings(settings: &str) -> Workspace {
    let w = Workspace::with_sum();
    w.write("problems/sum/problem.toml", settings)
        .write("problems/sum/gen.sh", "echo $2 $3")
        .write("problems/sum/ref.sh", SUM);
    w
}

#[test]
fn each_command_names_its_own_case_and_gen_writes_them_out() {
    let w = with_settings(
        "answer_from = 'ref.sh'\n[[generate]]\nname = 'a'\ncommands = ['gen.sh tree 1 2']\n[[generate]]\nname = 'b'\nscript = 'gen.txt'\ncount = 2",
    );
    w.write("problems/sum/gen.txt", "# comment\ngen path 5 6 > $\n\ngen.sh star {seed} 1\n");
    assert_eq!(
        w.judge("check --json").exits(0).column("name"),
        "1 2 a/tree-1-2 b/path-5-6 b/star-1-1 b/star-1-2"
    );
    w.judge("gen sum --out cases").exits(0);
    assert_eq!(
        [w.read("cases/b/path-5-6.in"), w.read("cases/b/path-5-6.out"), w.read("cases/1.out")],
        ["5 6\n", "11\n", "3\n"]
    );
    w.write("problems/sum/gen.txt", "gen.sh star {seed} 1")
        .judge("gen sum --out cases")
        .exits(0)
        .says(&["none of the cases: cases/b/path-5-6.in"]);
    w.write("problems/sum/gen.txt", "gen.sh star 1 1")
        .judge("check")
        .exits(2)
        .says(&["no command has {seed}"]);
    w.write("problems/sum/gen.txt", "gen.sh 1 | sort")
        .judge("check")
        .exits(2)
        .says(&["gen.txt:1", "no shell"]);
}

const GROUPS: &str = "validator = 'val.sh {group}'
[[group]]\nname = 'small'\ncases = ['1']\npoints = 40\nvalidator_args = ['9']
[[group]]\nname = 'large'\ncases = ['1', '2']\npoints = 60\nvalidator_args = ['99']\n";

fn with_groups() -> Workspace {
    let w = with_settings(GROUPS);
    w.write(
        "problems/sum/val.sh",
        "read a b; test $a -le ${2:-999} || { echo too large for $1 >&2; exit 1; }",
    );
    w
}

#[test]
fn an_input_must_keep_the_limits_of_each_of_its_groups() {
    let w = with_groups();
    w.judge("check").exits(0);
    w.case("sum/1", "10 1\n", "11\n")
        .judge("check")
        .exits(1)
        .says(&["for the group small", "too large for small"]);
}

#[test]
fn an_expectation_can_name_a_group() {
    let w = with_groups();
    for (expectation, code) in [
        ("WA in large", 0),
        ("score 40 in group small", 0),
        ("WA in small", 1),
        ("score 60 in large", 1),
        ("WA in huge", 1),
    ] {
        w.write("solutions/sum/three.sh", format!("# judge: expect {expectation}\necho 3"))
            .judge("check")
            .exits(code);
    }
}

#[test]
fn check_tries_what_the_validator_and_the_checker_must_reject() {
    let w = with_settings(
        "validator = 'val.sh'\nchecker = 'chk.sh'\ninvalid_inputs = ['bad/*.in']\n[invalid_outputs]\n1 = ['bad/*.out']",
    );
    w.write("problems/sum/val.sh", "read a b; test $a -le 99")
        .write("problems/sum/chk.sh", "cmp -s $2 $3")
        .write("problems/sum/bad/big.in", "100 1\n")
        .write("problems/sum/bad/four.out", "4\n");
    assert_eq!(w.judge("check --json").exits(0).column("name"), "1 2");
    w.write("problems/sum/val.sh", "exit 0").write("problems/sum/chk.sh", "exit 0");
    w.judge("check").exits(1).says(&[
        "bad/big.in is meant to be an invalid input",
        "bad/four.out is meant to be a wrong output",
        "accepts an empty output",
    ]);
}

#[test]
fn graders_call_a_function_in_five_languages() {
    needs!("gcc", "g++", "javac", "python3");
    let w = Workspace::empty();
    w.case("add/1", "20 22\n", "42\n").write("problems/add/add.h", "int add(int, int);\n");
    let c = "#include <stdio.h>\n#include \"add.h\"\nint main() { int a, b; return scanf(\"%d %d\", &a, &b) < 2 || printf(\"%d\\n\", add(a, b)) < 0; }";
    let function = "#include \"add.h\"\nint add(int a, int b) { return a + b; }";
    for (extension, grader, solution) in [
        ("c", c, function),
        ("cpp", c, function),
        (
            "py",
            "from solution import add\nprint(add(*map(int, input().split())))",
            "def add(a, b):\n    return a + b",
        ),
        (
            "java",
            "public class grader { public static void main(String[] x) { var s = new java.util.Scanner(System.in); System.out.println(Add.add(s.nextInt(), s.nextInt())); } }",
            "public class Add { static int add(int a, int b) { return a + b; } }",
        ),
        (
            "rs",
            "mod solution;\nfn main() { println!(\"{}\", solution::add(20, 22)); }",
            "pub fn add(a: i32, b: i32) -> i32 { a + b }",
        ),
    ] {
        w.write(&format!("problems/add/grader.{extension}"), grader)
            .write(&format!("solutions/add/right.{extension}"), solution)
            .write(
                &format!("solutions/add/wrong.{extension}"),
                format!(
                    "{} judge: expect WA\n{}",
                    if extension == "py" { "#" } else { "//" },
                    solution.replace("a + b", "a - b")
                ),
            );
    }
    w.write("problems/add/problem.toml", "time_limit = 30\ngraders = ['add.h', 'grader.c', 'grader.cpp', 'grader.py', 'grader.java', 'grader.rs']");
    w.judge("check").exits(0).says(&["10 of 10 solutions"]);
}
