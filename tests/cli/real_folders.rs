//! Programs that are built as their own projects build them, and flags that need not be typed twice.

use crate::support::{SUM, Workspace};

fn with_case(stem: &str) -> Workspace {
    let w = Workspace::new();
    w.write(&format!("{stem}.in"), "1 2\n").write(&format!("{stem}.out"), "3\n");
    w
}

#[test]
fn a_go_program_is_built_in_its_module() {
    needs!("go");
    let w = with_case("a/main");
    w.write("go.mod", "module round\ngo 1.18\n")
        .write("kit/kit.go", "package kit\nconst Three = 3\n");
    w.write("a/main.go", "package main\nimport \"round/kit\"\nfunc main() { show(kit.Three) }\n");
    w.write("a/show.go", "package main\nimport \"fmt\"\nfunc show(n int) { fmt.Println(n) }\n");
    assert_eq!(w.verdicts("a/main.go -t 30"), "AC");
}

#[test]
fn a_java_program_finds_its_package_root_and_is_bundled_from_it() {
    needs!("javac");
    let w = with_case("src/round/Main");
    w.write(
        "src/kit/Kit.java",
        "package kit;\npublic class Kit { public static int three() { return 3; } }",
    );
    w.write("src/round/Main.java", "package round;\nimport kit.Kit;\npublic class Main { public static void main(String[] a) { System.out.println(Kit.three()); } }");
    w.judge("bundle src/round/Main.java").exits(0).says(&["return 3"]).omits("package");
}

#[test]
fn a_bundle_that_behaves_otherwise_is_refused() {
    needs!("gcc");
    let w = with_case("a");
    w.write("line.h", "static const int LINE = __LINE__;\n");
    w.write(
        "a.c",
        "#include <stdio.h>\n#include \"line.h\"\nint main() { printf(\"%d\\n\", LINE + 2); }\n",
    );
    w.judge("a.c").exits(0);
    w.judge("bundle a.c").exits(1).says(&["not the program that was judged", "WA"]);
}

#[test]
fn a_checker_and_a_reference_are_remembered_for_their_source_alone() {
    let w = with_case("a");
    w.write("a.sh", "read a b; echo 0$((a + b + a / 7))")
        .write("b.sh", "echo 03")
        .write("b.in", "")
        .write("b.out", "3\n");
    w.write("tools/same.sh", "test $(cat $2) -eq $(cat $3)")
        .write("tools/slowly.sh", SUM)
        .write("tests/a/input.format", "a: 1..9, b: 1..9");
    w.judge("a.sh --checker tools/same.sh")
        .exits(0)
        .says(&["remembered in tests/a/remembered.toml"]);
    w.shell("cd tools; judge ../a.sh").exits(0).says(&["checker tools/same.sh"]);
    w.judge("b.sh").exits(1);
    w.judge("stress a.sh -r tools/slowly.sh --seed 1 -n 1").says(&["remembered"]);
    w.judge("stress a.sh --seed 1 --dry-run").exits(1).says(&["WA"]);
}

#[test]
fn a_brute_force_that_is_named_after_a_source_is_its_reference() {
    let w = with_case("a");
    w.write("a.sh", "echo 3")
        .write("b.sh", SUM)
        .write("a_brute.sh", SUM)
        .write("tests/a/input.format", "a: 1..9, b: 1..9");
    assert_eq!(w.judge("stress a.sh --json").exits(1).json()["references"][0], "a_brute.sh");
}

#[test]
fn a_page_of_another_tool_is_read_where_it_lies() {
    for (input, answer) in [
        ("in1.txt", "ans1.txt"),
        ("input/input00.txt", "output/output00.txt"),
        ("testcases/a_input0.txt", "testcases/a_output0.txt"),
    ] {
        let w = Workspace::new();
        assert_eq!(
            w.write("a.sh", SUM).write(input, "1 2\n").write(answer, "4\n").verdicts("a.sh"),
            "WA",
            "{input}"
        );
    }
    let w = Workspace::new();
    assert_eq!(
        w.write("a.sh", SUM)
            .write("a.sh__tests", r#"[{"test": "1 2\n", "correct_answers": ["3"]}]"#)
            .verdicts("a.sh"),
        "AC"
    );
}

#[test]
fn keys_under_watch_stress_and_quit() {
    needs!("script");
    let w = with_case("a");
    w.write("a.sh", "echo 3")
        .write("a_brute.sh", SUM)
        .write("tests/a/input.format", "a: 1..9, b: 1..9");
    let keys = "await() { for try in $(seq 2400); do test $(grep -c \"$1\" ../log) -ge $2 && break; sleep 0.05; done; }
        touch ../log
        { await 'q quit' 1; printf s; await 'press Enter' 1; echo; await 'q quit' 2; printf q; } | timeout 400 script -qefc 'judge a.sh --watch --color=never' ../log";
    w.shell(keys).exits(0).says(&["stress-1", "1 of 2 cases passed"]);
}
