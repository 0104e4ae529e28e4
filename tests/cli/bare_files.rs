//! A source file in any folder.

use rustix::process::Signal;

use crate::support::{Running, SUM, Workspace, eventually};

/// A folder that is no workspace, with `a.sh` in it.
fn folder() -> Workspace {
    let w = Workspace::empty();
    let language = "[languages.sh]\nextensions = [\"sh\"]\nrun = [\"sh\", \"{source}\"]\n";
    w.write("../config/judge/config.toml", language).write("a.sh", SUM);
    w
}

fn with_pairs(pairs: &[(&str, &str)]) -> Workspace {
    let w = folder();
    for (input, answer) in pairs {
        w.write(input, "1 2\n").write(answer, "3\n");
    }
    w
}

#[test]
fn each_layout_is_found_and_named() {
    let layouts = [
        ("a.in", "a.out", "a"),
        ("a1.in", "a1.ans", "a1"),
        ("a_1.in", "a_1.ans", "a_1"),
        ("a-1.in", "a-1.out", "a-1"),
        ("a.1.in", "a.1.out", "a.1"),
        ("a_input0.txt", "a_output0.txt", "a_0"),
        ("a/1.in", "a/1.out", "1"),
        ("tests/a/1.in", "tests/a/1.out", "1"),
        ("test/a/1.in", "test/a/1.out", "1"),
        ("test/sample-1.in", "test/sample-1.out", "sample-1"),
        ("tests/in/1.txt", "tests/out/1.txt", "1"),
        ("input.txt", "output.txt", "input"),
    ];
    for (input, answer, name) in layouts {
        let others = [
            ("ab1.in", "ab1.out"),
            ("b1.in", "b1.out"),
            ("tests/b/1.in", "tests/b/1.out"),
            ("tests/c2.in", "tests/c2.out"),
        ];
        let w = with_pairs(&[&others[..], &[(input, answer)]].concat());
        let said = w
            .judge("a.sh --json")
            .exits(0)
            .says(&["cases from", input.split("1.in").next().unwrap()]);
        assert_eq!((said.column("name"), said.column("verdict")), (name.into(), "AC".into()));
    }
}

#[test]
fn other_tools_files_give_their_cases_and_limits() {
    let cph = r#"{"timeLimit":3000,"memoryLimit":512,"tests":[{"id":1,"input":"1 2","output":"3"},{"id":2,"input":"1 1","output":""}]}"#;
    let w = folder();
    w.write(".cph/.a.sh_0123abcd.prob", cph).write(".cph/.aa.sh_0123abcd.prob", "{");
    w.judge("a.sh").exits(0).says(&["3 s, 512 MiB", "AC  cph-1", "UNCHECKED cph-2"]);
    w.judge("accept a.sh").says(&["does not write to"]).omits("every case");
    w.write(".cph/.a.sh_0123abcd.prob", "{")
        .judge("a.sh")
        .exits(2)
        .says(&[".prob: it is not as cph writes it"]);

    for table in [&b"\x81\x00"[..], b"\x91"] {
        let bytes = [table, b"\x82\xa5input\xa31 2\xa6output\xa14"].concat();
        assert_eq!(folder().write("a.testcases", bytes).verdicts("a.sh"), "WA");
    }

    let suite = "type: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float:\n    relative_error: 1e-2\n    absolute_error: ~\ncases:\n  - name: sample1\n    in: |\n      1 2\n    out: |\n      3.001\n";
    folder().write("testcases/a.yml", suite).judge("a.sh").exits(0).says(&["2.5 s", "AC  sample1"]);
}

#[test]
fn with_no_case_it_says_how_to_add_one_and_at_a_terminal_takes_one() {
    let w = with_pairs(&[("b1.in", "b1.out")]);
    w.judge("a.sh").exits(2).says(&["no cases for a.sh", "judge add a.sh"]);
    w.judge("aa.sh").exits(2).says(&["no file aa.sh", "did you mean `a.sh`"]);
    w.write("a_big.in", "").judge("a.sh").exits(2).says(&["a_big.in", "not taken"]);
    needs!("script");
    w.shell(r"printf '1 2\n\0043\n\004' | script -qec 'judge a.sh' /dev/null")
        .exits(0)
        .says(&["1 of 1 case passed"]);
    assert_eq!(w.read("tests/a/1.out"), "3\n");
}

#[test]
fn numbered_cases_beside_it_are_named_if_it_has_no_others() {
    let w = with_pairs(&[("1.in", "1.out"), ("2.in", "2.out")]);
    w.write("2.cpp", "");
    w.judge("a.sh").exits(2).says(&["cases: 1.in;", "like a1.in", "tests/a/"]);
    w.write("a1.in", "1 2\n").write("a1.out", "3\n").judge("a.sh").exits(0).omits("not taken");
}

#[test]
fn adding_a_case_keeps_the_shared_ones_and_the_rerun_works() {
    let w = with_pairs(&[("test/sample-1.in", "test/sample-1.out")]);
    w.shell("echo 2 2 | judge add a.sh").exits(0).says(&["judge accept a.sh"]);
    w.judge("accept a.sh").exits(0);
    assert_eq!(w.verdicts("a.sh"), "AC AC");
    let cases = w.write("a.sh", "echo 3").judge("--json a.sh -t 9").exits(1).cases();
    w.shell(cases[1]["detail"]["rerun"].as_str().unwrap()).exits(1).says(&["0 of 1 case"]);

    let own = with_pairs(&[("test/sample-1.in", "test/sample-1.out"), ("a1.in", "a1.out")]);
    assert_eq!(own.judge("a.sh --json").column("name"), "a1");
}

#[test]
fn a_programs_own_output_file_is_no_answer_and_real_answers_are_hidden() {
    let w = with_pairs(&[("input.txt", "output.txt")]);
    w.write("a.sh", "cat input.txt; : > output.txt");
    assert_eq!(w.verdicts("a.sh"), "UNCHECKED");
    w.judge("accept a.sh").exits(0);
    assert_eq!(w.read("answer.txt"), "1 2\n");
    if !w.lacks_sandbox() {
        let w = with_pairs(&[("a1.in", "a1.out")]);
        assert_eq!(w.write("a.sh", "cat $(dirname $0)/a1.out").verdicts("a.sh"), "RE");
    }
}

#[test]
fn a_problem_is_reached_by_its_name_its_start_or_its_solution() {
    let w = Workspace::with_sum();
    w.case("sub/1", "1 2\n", "-1\n")
        .write("solutions/sum/wrong.sh", "echo 3")
        .write("sum", "")
        .write("sum.sh", SUM);
    for (target, verdicts) in [
        ("sum", "AC AC"),
        ("SUM", "AC AC"),
        ("solutions/sum/wrong.sh", "AC WA"),
        ("sum.sh", "AC AC"),
    ] {
        assert_eq!(w.verdicts(&format!("run {target}")), verdicts, "{target}");
    }
    w.judge("run su").exits(2).says(&["several start so: sub, sum"]);
    std::fs::remove_dir_all(w.path("problems/sub")).unwrap();
    assert_eq!(w.verdicts("run Su"), "AC AC");
}

#[test]
fn watch_follows_the_source_and_new_cases() {
    let w = with_pairs(&[("a1.in", "a1.out")]);
    let running = Running::start(&w, "a.sh --watch");
    let shows = |text: &str| eventually(|| w.read("../log").contains(text).then_some(()));
    shows("watching");
    w.write("a2.out", "4\n").write("a2.in", "2 2\n");
    shows("2 of 2 cases");
    w.write("a.sh", "echo 3");
    shows("1 of 2 cases");
    running.end(Signal::INT).exits(130);
}

#[test]
fn a_binary_of_a_cargo_package_is_built_by_it_and_advents_layout_is_understood() {
    needs!("cargo");
    let w = Workspace::empty();
    let day = r#"fn main() {
        let text = std::fs::read_to_string("data/inputs/01.txt").unwrap();
        println!("Part 1: \x1b[1m{}\x1b[0m (19.0ns)\nPart 2: {}", aoc::size(&text), text.lines().count());
    }"#;
    w.write("y/Cargo.toml", "[package]\nname = \"aoc\"\nversion = \"0.1.0\"\nedition = \"2021\"")
        .write("y/src/lib.rs", "pub fn size(text: &str) -> usize { text.len() }")
        .write("y/src/bin/01.rs", day)
        .write("y/data/inputs/01.txt", "abc\nd\n")
        .write("y/data/examples/01.txt", "a\n")
        .write("y/data/examples/02.txt", "b\n");
    assert_eq!(w.verdicts("y/src/bin/01.rs"), "UNCHECKED UNCHECKED");
    w.judge("accept y/src/bin/01.rs").exits(0);
    assert_eq!(w.read("y/data/answers/01.txt"), "6\n2\n");
    assert_eq!(w.verdicts("y/src/bin/01.rs"), "AC AC");
}
