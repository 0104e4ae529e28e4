//! What a failure says about itself.

use crate::support::{Said, Workspace, eventually};

fn echoing(output: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Workspace {
    let w = Workspace::new();
    w.case("p/1", output, answer).write("solutions/p.sh", "cat");
    w
}

#[test]
fn a_wrong_answer_shows_the_input_the_place_and_a_diff() {
    let w = echoing("same\né one two\n", "same\né one three\n");
    let said = w
        .judge("run")
        .exits(1)
        .says(&[
            "│ same",
            "line 2, column 8: expected `three`, got `two`",
            "2 - é one three",
            "2 + é one two",
        ])
        .omits("\x1b");
    let after = |label: &str| {
        said.stdout.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap().trim()
    };
    assert_eq!(w.read(after("kept in")), "same\né one two\n");
    w.shell(after("rerun")).exits(1).says(&["0 of 1 case passed"]);
    w.judge("run --color always").says(&["\x1b[7m\x1b[31mthree"]);
}

#[test]
fn a_rerun_command_survives_odd_names_and_keeps_the_flags() {
    let w = Workspace::empty();
    w.write("my tests/-it's [1] $x.in", "1.5")
        .write("my tests/-it's [1] $x.out", "1")
        .write("my tests/2.in", "")
        .write("my tests/2.out", "");
    let said = w.judge("run -d 'my tests' -c 'cat | cat' -e 0.1 --json").exits(1);
    let rerun = said
        .cases()
        .iter()
        .find_map(|case| case["detail"]["rerun"].as_str().map(String::from))
        .unwrap();
    assert!(rerun.ends_with("-e 1e-1"), "{rerun}");
    w.shell(&rerun).exits(1).says(&["0 of 1 case passed"]);
}

#[test]
fn invisible_characters_are_made_visible() {
    let said = echoing(b"a\xc2\xa0b\x1b[2J\t\xff\0 \n", "a b\n")
        .judge("run")
        .says(&["a<U+00A0>b␛[2J→\\xff␀·"]);
    said.omits("\x1b").omits("\0");
}

#[test]
fn the_explanation_is_small_however_large_the_output() {
    let lines = "12345 678\n".repeat(1_000_000);
    let said = echoing(lines.clone() + "x\n", lines.clone() + "y\n")
        .judge("run -t 30")
        .exits(1)
        .says(&["line 1000001, column 1"]);
    assert!(said.stdout.len() < 3000);
    assert!(
        echoing(&lines, lines.replace('5', "0")).judge("run -t 30").exits(1).stdout.len() < 3000
    );
    let line = "7".repeat(50_000_000);
    let said = echoing(line.clone() + "x", line + "y")
        .judge("run -t 30")
        .exits(1)
        .says(&["column 50000001", "7x"]);
    assert!(said.stdout.len() < 3000);
}

#[test]
fn hints_name_the_cause() {
    let hinted = [
        ("1  2\n", "1 2\n", "spacing"),
        ("Yes\n", "YES\n", "letter case"),
        ("0.33\n", "0.3333\n", "rounding"),
        ("", "1\n", "empty"),
        ("1\n2\n", "1\r2\r", "bare carriage return"),
        ("1\n", "1\n2\n", "cut short"),
    ];
    for (output, answer, hint) in hinted {
        echoing(output, answer).judge("run").exits(1).says(&["hint", hint]);
    }
    echoing("7\n", "8\n").judge("run").omits("hint");
    let w = echoing("1\n", "1\n");
    w.write("solutions/p.sh", "cat \"cows.in\" > \"cows.out\"")
        .judge("run")
        .says(&["io = { input = \"cows.in\", output = \"cows.out\" }"]);
    Workspace::with_sum().judge("run smu").exits(2).says(&["did you mean `sum`?"]);
}

#[test]
fn a_pasted_character_is_named_with_its_line() {
    let w = echoing("", "");
    w.write("a.rs", "fn main() {\n\u{a0}let _x = 1;\n}")
        .judge("run p -s a.rs")
        .exits(1)
        .says(&["CE", "line 2 of a.rs has a non-breaking space"]);
    w.write("a.rs", "fn main() { println!(“x”); }")
        .judge("run p -s a.rs")
        .exits(1)
        .says(&["curly quote"]);
}

#[test]
fn stderr_is_shown_for_failures_and_with_verbose() {
    let w = echoing("1\n", "1\n");
    w.write("solutions/p.sh", "echo chatter >&2; cat").judge("run").exits(0).omits("chatter");
    w.judge("run -v").says(&["chatter"]);
    w.write("problems/p/1.out", "2\n").judge("run").says(&["chatter"]);
}

#[test]
fn long_runs_of_passes_fold_and_variants_make_a_table() {
    let w = Workspace::new();
    (1..=60).for_each(|n| _ = w.case(&format!("p/{n}"), "x", "x"));
    let said = w.write("solutions/p.sh", "cat").judge("run").says(&[
        "… 44 more cases",
        "slowest",
        "heaviest",
    ]);
    assert!(said.stdout.lines().count() < 25);
    w.write("solutions/p/mute.sh", "# judge: expect WA")
        .judge("run --all")
        .exits(1)
        .says(&["p.sh        mute.sh", "1 failed as expected"]);
}

#[test]
fn a_terminal_gets_colour_and_a_progress_bar_unless_no_color_is_set() {
    needs!("script");
    let w = echoing("1\n", "1\n");
    // The solution goes on only when the test has seen the bar.
    let wait = format!(
        "for i in $(seq 3000); do test -e {} && break; sleep 0.02; done",
        w.path("go").display()
    );
    w.write("solutions/p.sh", format!("{wait}; cat"));
    let at_terminal = |no_color| {
        let mut command = w.program("script");
        command
            .args(["-qefc", "judge run -t 60", "../screen"])
            .env("TERM", "xterm")
            .env("NO_COLOR", no_color);
        command.spawn().unwrap()
    };
    w.write("../screen", "");
    let child = at_terminal("");
    eventually(|| w.read("../screen").find("0/1"));
    w.write("go", "");
    Said::after(child).exits(0).says(&["\x1b[32m"]);
    Said::after(at_terminal("1")).exits(0).omits("\x1b[32m");
}
