//! Finding cases, reading configuration, and the rules of comparison.

use crate::support::{SUM, Workspace};

#[test]
fn every_naming_scheme_is_a_case_and_clutter_is_not() {
    let w = Workspace::new();
    let pairs = [
        ("10.in", "10.ans"),
        ("2.IN", "2.OUT"),
        ("3.in.txt", "3.out.txt"),
        ("I.4", "O.4"),
        ("input5.txt", "output5.txt"),
        ("in/6.txt", "out/6.txt"),
        ("x/input/input7.txt", "x/output/output7.txt"),
        ("sub dir/é 8.in", "sub dir/é 8.a"),
        ("sample.in", "Sample.out"),
    ];
    for (input, answer) in pairs {
        w.write(&format!("problems/sum/{input}"), "1 2\n")
            .write(&format!("problems/sum/{answer}"), "3\n");
    }
    for clutter in [
        "README.md",
        "10.in~",
        "#2.in#",
        ".2.in.swp",
        "2.out.bak",
        "__MACOSX/9.in",
        "._3.in",
        "notes.txt",
        "input.py",
    ] {
        w.write(&format!("problems/sum/{clutter}"), "junk");
    }
    w.link("problems/sum/11.in", "10.in")
        .link("problems/sum/11.out", "10.ans")
        .write("solutions/sum.sh", SUM);
    let said = w.judge("run sum --json").exits(0).omits("UNCHECKED");
    assert_eq!(said.column("name"), "sample 2 3 4 5 6 10 11 sub dir/é 8 x/7");
}

#[test]
fn a_dropped_pair_is_judged_and_a_lone_input_is_unchecked() {
    let w = Workspace::with_sum();
    assert_eq!(w.verdicts("run"), "AC AC");
    w.case("sum/3", "1 1\n", "3\n").write("problems/sum/4.in", "600 66\n");
    assert_eq!(w.verdicts("run sum"), "AC AC WA UNCHECKED");
    w.judge("run sum --case 4").exits(0).says(&["UNCHECKED", "│ 666", "0 of 1 case passed"]);
}

#[test]
fn broken_folders_name_the_files() {
    let w = Workspace::with_sum();
    w.write("problems/sum/1.ans", "3\r\n").judge("run").exits(0);
    w.write("problems/sum/1.ans", "4\n").judge("run").exits(2).says(&[
        "problems/sum/1.ans",
        "problems/sum/1.out",
        "help:",
    ]);
    let w = Workspace::with_sum();
    w.link("problems/sum/again", ".").judge("run").exits(2).says(&["again", "loop"]);
    let w = Workspace::with_sum();
    w.link("problems/sum/3.in", "gone").judge("run").exits(2).says(&["3.in", "broken link"]);
    let w = Workspace::with_sum();
    w.write(&format!("problems/sum/{}1.in", "d/".repeat(40)), "")
        .judge("run")
        .exits(2)
        .says(&["more than 32 deep"]);
}

#[test]
fn an_answer_without_an_input_is_a_warning_unless_private() {
    let w = Workspace::with_sum();
    w.write("problems/sum/private/real.out", "1\n");
    assert_eq!(w.judge("check --json").exits(0).column("verdict"), "AC AC SKIPPED");
    w.judge("check").says(&["SKIPPED private/real"]);
    w.write("problems/sum/9.out", "1\n")
        .judge("run")
        .exits(0)
        .says(&["warning", "9.out is an answer without an input"]);
    w.judge("check").exits(1).says(&["9.out"]);
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn files_saved_by_windows_give_the_same_verdicts() {
    let w = Workspace::new();
    w.case("p/1", "a\r\nb\r\n", "a\r\nb\r\n").case("p/2", utf16("é\r\n"), "\u{feff}é\n").case(
        "p/3",
        "\u{feff}x",
        utf16("x"),
    );
    w.write("problems/p/problem.toml", utf16("compare = \"exact\"\r\n"))
        .write("solutions/p.sh", "cat");
    w.judge("run").exits(0).says(&["saved by Windows"]);
    w.write("problems/p/problem.toml", "\u{feff}raw = true\r\n");
    assert_eq!(w.verdicts("run"), "AC WA WA");
}

#[test]
fn input_arrives_byte_for_byte_with_its_arguments() {
    let w = Workspace::new();
    let input = b"  a \xff\0\r\t\n\n b ";
    w.case("p/1", input, [b"two words|$HOME|*|", &input[..]].concat())
        .write("problems/p/1.args", "'two words' $HOME *\r\n");
    w.write("solutions/p.sh", "printf '%s|' \"$@\"; cat").judge("run --compare exact").exits(0);
}

#[test]
fn each_mode_forgives_what_it_says() {
    let w = Workspace::new();
    let outputs = ["a b\nc\n", "a b\r\nc", "a b \nc\n\n", " a\nb  c", "A B\nC\n"];
    for (index, output) in outputs.iter().enumerate() {
        w.case(&format!("p/{index}"), output, outputs[0]);
    }
    w.write("problems/p/problem.toml", "raw = true").write("solutions/p.sh", "cat");
    assert_eq!(w.verdicts("run --compare exact"), "AC WA WA WA WA");
    assert_eq!(w.verdicts("run --compare strict"), "AC AC WA WA WA");
    assert_eq!(w.verdicts("run"), "AC AC AC WA WA");
    assert_eq!(w.verdicts("run --compare tokens --ignore-case"), "AC AC AC AC AC");
}

#[test]
fn tolerance_and_the_standard_checkers() {
    let w = Workspace::new();
    let pairs = [
        ("0.33333", "0.333333"),
        ("1000001", "1000000"),
        ("nan", "0.5"),
        ("2 1 2", "1 2 2"),
        ("yes", "YES"),
        ("1  2\n3", "1 2\n3"),
        ("1\n2", "1 2"),
    ];
    for (index, (output, answer)) in pairs.iter().enumerate() {
        w.case(&format!("p/{index}"), output, answer);
    }
    w.write("solutions/p.sh", "cat");
    assert_eq!(w.verdicts("run -e 1e-4"), "AC WA WA WA WA WA WA");
    let checkers = [
        ("wcmp", "WA WA WA WA WA AC AC"),
        ("lcmp", "WA WA WA WA WA AC WA"),
        ("uncmp", "WA WA WA AC WA AC AC"),
        ("yesno", "WA WA WA WA AC AC AC"),
        ("rcmp4", "AC AC WA WA WA AC AC"),
        ("rcmp9", "WA WA WA WA WA AC AC"),
    ];
    for (checker, verdicts) in checkers {
        assert_eq!(
            w.write("problems/p/problem.toml", format!("checker = \"std::{checker}\""))
                .verdicts("run"),
            verdicts,
            "{checker}"
        );
    }
}

#[test]
fn each_part_has_its_verdict() {
    let w = Workspace::new();
    for (index, answer) in ["1\n2\n", "1\n3\n", "1\n?\n", "1", "0\n"].iter().enumerate() {
        w.case(&format!("p/{index}"), "1\n2\n", answer);
    }
    let said = w
        .write("problems/p/problem.toml", "parts = 2")
        .write("solutions/p.sh", "cat")
        .judge("run --json");
    assert_eq!(said.column("verdict"), "AC WA UNCHECKED UNCHECKED WA");
    assert_eq!(
        said.column("parts"),
        "[AC,AC] [AC,WA] [AC,UNCHECKED] [AC,UNCHECKED] [WA,UNCHECKED]"
    );
}

#[test]
fn named_files_and_standard_streams_both_work() {
    let w = Workspace::with_sum();
    w.write("problems/sum/problem.toml", "io = { input = \"sum.in\", output = \"sum.out\" }")
        .judge("run")
        .exits(0)
        .says(&["wants the file sum.out"]);
    w.write(
        "files.sh",
        format!("test ! -e sum.out && {{ {SUM}; }} < sum.in > sum.out; echo noise"),
    );
    w.judge("run sum -s files.sh -j 1").exits(0).omits("wants the file");
    w.write(
        "problems/sum/problem.toml",
        "io = { input = \"sum.in\", output = \"sum.out\", required = true }",
    );
    w.judge("run sum -s files.sh").exits(0);
    w.write("stdout.sh", "read a b < sum.in; echo $((a + b))")
        .judge("run sum -s stdout.sh")
        .exits(1)
        .says(&["did not write sum.out"]);
}

#[test]
fn flags_beat_the_problem_which_beats_the_defaults() {
    let w = Workspace::with_sum();
    w.append(
        "judge.toml",
        "time_factor = 3\n[defaults]\ntime_limit = \"1500ms\"\nmemory_limit = \"1GiB\"\n",
    );
    let limits = |args: &str| {
        let result = &w.judge(args).json()["results"][0];
        (
            result["time_limit_ms"].as_f64().unwrap(),
            result["memory_limit_kib"].as_u64().unwrap() / 1024,
        )
    };
    assert_eq!(limits("run --json"), (4500.0, 1024));
    w.write("problems/sum/problem.toml", "time_limit = 1");
    assert_eq!(limits("run --json"), (3000.0, 1024));
    assert_eq!(limits("-C problems/sum run -t 4 --memory-limit 64 --json"), (12000.0, 64));
}

#[test]
fn bad_configuration_gets_a_line_and_a_remedy() {
    let w = Workspace::with_sum();
    let mistakes = [
        ("timelimit = 2", "did you mean `time_limit`"),
        ("compare = \"token\"", "did you mean `tokens`"),
        ("time_limit = -1", "out of range"),
        ("tolerance = nan", "finite"),
        ("title = “x”", "curly quotes"),
        ("memory_limit\u{a0}= 5", "non-breaking space"),
        ("parts: 2", "key = value"),
        ("io = { input = \"../x\" }", "plain file name"),
        ("checker = \"std::wcpm\"", "std::wcmp"),
        ("validator = \"gone.sh\"", "no such file"),
    ];
    for (line, remedy) in mistakes {
        w.write("problems/sum/problem.toml", format!("# first\n{line}\n"))
            .judge("run")
            .exits(2)
            .says(&["problems/sum/problem.toml:2:", remedy]);
    }
    w.write("judge.toml", "time_limit = 2")
        .judge("list")
        .exits(2)
        .says(&["judge.toml:1:", "[defaults]"]);
    w.write("judge.toml", "#".repeat(5 << 20))
        .judge("list")
        .exits(2)
        .says(&["judge.toml", "the limit is 4 MiB"]);
}

#[test]
fn any_folder_and_any_command_with_relative_paths() {
    let w = Workspace::empty();
    w.write("t/1.in", "1 2\n")
        .write("t/1.out", "3\n")
        .script("bin/sum", SUM)
        .write("sum.sh", SUM)
        .write("t/beside.sh", SUM);
    for args in [
        "-d t -c ./bin/sum",
        "-d t -c 'sh sum.sh'",
        "-d t -c 'cat | bin/sum | cat'",
        "-d t -s bin/sum",
        "-C t -d . -c 'sh beside.sh'",
        "-C t -d . -c 'sh ../sum.sh'",
    ] {
        w.judge(&format!("run {args}")).exits(0);
    }
    w.judge("run -d t -c ./missing").exits(3).says(&["JE", "./missing"]);
    assert_eq!(w.files(""), ["bin/sum", "sum.sh", "t/1.in", "t/1.out", "t/beside.sh"]);
}

#[test]
fn which_solutions_are_judged() {
    let w = Workspace::with_sum();
    w.write("solutions/sum/also.sh", SUM)
        .write("solutions/sum/bad.sh", "# judge: expect WA\necho 3")
        .write("solutions/smu.sh", "");
    let judged = |args: &str| {
        w.judge(args).json()["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|result| result["solution"].as_str().unwrap()[10..].to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(judged("run --json"), ["sum.sh"]);
    assert_eq!(judged("run --all --json"), ["sum.sh", "sum/also.sh", "sum/bad.sh"]);
    w.judge("list").exits(0).says(&["solutions/smu.sh: it belongs to no problem", "expect WA"]);
    std::fs::remove_file(w.path("solutions/sum.sh")).unwrap();
    assert_eq!(judged("run --json"), ["sum/also.sh"]);
}

#[test]
fn fail_fast_stops_at_the_first_failure_in_case_order() {
    let w = Workspace::new();
    w.case("p/1", "0", "")
        .case("p/2", "0.3", "x")
        .case("p/3", "0", "x")
        .case("p/4", "0", "")
        .write("solutions/p.sh", "sleep $(cat)");
    assert_eq!(w.verdicts("run --fail-fast -j 4 -t 20"), "AC WA SKIPPED SKIPPED");
    w.judge("run --case 1 --repeat 3").exits(0).says(&["3 runs"]);
}
