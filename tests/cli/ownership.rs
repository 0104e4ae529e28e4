//! The user's files are theirs: judge replaces only what it wrote, and an answer never outlives its input.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{SUM, Said, Workspace};

#[test]
fn a_report_replaces_only_an_unedited_report() {
    let w = Workspace::with_sum();
    w.write("README.md", "mine")
        .write("class/one/sum.sh", SUM)
        .write("problems/sum/input.format", "a: 1..30, b: 1..30");
    for (command, file) in
        [("run sum", "r.md"), ("scale sum -t 30", "s.json"), ("grade class", "g.csv")]
    {
        let command = format!("{command} --report {file}");
        w.judge(&command).exits(0);
        w.judge(&command).exits(0);
        w.append(file, "my note").judge(&command).exits(2).says(&[file, "--force"]);
        assert!(w.read(file).ends_with("my note"));
        w.judge(&format!("{command} --force")).exits(0);
        assert!(!w.read(file).contains("my note"));
    }
    w.judge("run sum --report README.md").exits(2).says(&["README.md already exists"]);
    assert_eq!(w.read("README.md"), "mine");
}

#[test]
fn exec_puts_back_an_answer_that_the_program_replaced() {
    let w = Workspace::new();
    w.write("cows.in", "1 2\n")
        .write("cows.out", "3\n")
        .write("cows.sh", "echo 2 > cows.out; echo hi > notes; exit 4");
    w.judge("exec cows.sh").exits(4).says(&["cows.out belongs to a case, and was put back"]);
    assert_eq!([w.read("cows.out"), w.read("notes")], ["3\n", "hi\n"]);
}

#[test]
fn a_new_input_loses_the_old_answer() {
    let w = Workspace::with_sum();
    w.shell("echo 1 2 | judge add sum 1 --force").exits(0);
    assert_eq!(w.read("problems/sum/1.out"), "3\n");
    w.shell("echo 5 5 | judge add sum 1 --force").exits(0).says(&["no answer yet"]);
    w.write("new/2.in", "7 7\n").judge("import new --as sum --force").exits(0);
    assert_eq!(w.files("problems/sum"), ["1.in", "2.in"]);
}

#[test]
fn cases_that_are_added_at_once_all_get_a_name() {
    let w = Workspace::with_sum();
    let add = |number| {
        w.write(&format!("{number}.txt"), format!("{number} 0\n"));
        w.command(&format!("add sum --input {number}.txt --answer-from solutions/sum.sh"))
            .spawn()
            .unwrap()
    };
    Vec::from_iter((3..9).map(add)).into_iter().for_each(|judge| _ = Said::after(judge).exits(0));
    assert_eq!(w.verdicts("run sum -t 30"), ["AC"; 8].join(" "));
}

#[test]
fn clean_keeps_what_was_found_for_a_package() {
    let w = Workspace::kattis("limits:\n  time_limit: 30\n");
    w.write("f", "a: 1..30, b: 1..30")
        .write("mine.sh", "read a b; test $a = 30 || echo $((a + b))");
    w.judge("stress -d pkg -s mine.sh --format f --seed 1").exits(1);
    w.judge("clean").exits(0);
    assert_eq!(w.read("finds/pkg/stress-1.in"), "30 1\n");
}

/// What the commands aim at: the user's own files, and names that are still free.
const TARGETS: [&str; 9] = [
    "README.md",
    "notes.json",
    "problems/sum/1.out",
    "problems/sum/input.format",
    "solutions/sum.sh",
    "a.c",
    "problems/sum",
    "mine",
    "fresh.md",
];
const NAMES: [&str; 6] = ["1", "2", "open", "stress-1", "private/real", "fresh"];
/// Every command that writes, apart from `remove`, which is there to delete what it is given.
const COMMANDS: [&str; 20] = [
    "judge run sum --report TARGET",
    "judge check --report TARGET",
    "judge scale sum --report TARGET",
    "judge grade class --report TARGET",
    "judge bundle a.c -o TARGET",
    "judge gen sum --out TARGET",
    "judge export sum --to kattis -o TARGET",
    "judge import mine --as sum",
    "judge init --templates",
    "judge new sum --lang c",
    "judge format sum --write",
    "echo 9 9 | judge add sum NAME",
    "judge add sum NAME --generate min --answer-from solutions/sum.sh",
    "judge accept sum",
    "judge accept sum NAME",
    "judge stress sum -s wrong.sh --seed 1",
    "judge harden sum --max-cases 1",
    "judge confirm sum",
    "judge exec cows.sh",
    "judge clean",
];

fn contents(w: &Workspace) -> BTreeMap<String, String> {
    w.files("").into_iter().map(|file| (file.clone(), w.read(&file))).collect()
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 30, failure_persistence: None, ..Config::default() })]

    #[test]
    fn without_force_no_command_changes_a_file_of_the_users(
        commands in Just(COMMANDS.to_vec()).prop_shuffle(),
        aims in prop::collection::vec((0..TARGETS.len(), 0..NAMES.len()), COMMANDS.len()),
    ) {
        let w = Workspace::with_sum();
        w.append("judge.toml", "[defaults]\ntime_limit = 30\n")
            .write("problems/sum/input.format", "a: 1..20, b: 2..22")
            .write("problems/sum/open.in", "4 4\n")
            .write("problems/sum/stress-1.out", "an answer with no input\n")
            .write("wrong.sh", "read a b; test $a = $b || echo $((a + b))")
            .write("a.c", "int main() {}")
            .write("class/one/sum.sh", SUM)
            .write("cows.sh", "echo 0 > cows.out");
        for file in ["README.md", "notes.json", ".gitignore", "mine/1.in", "mine/1.out", "mine/problem.yaml", "cows.in", "cows.out"] {
            w.write(file, "5 5\n");
        }
        let before = contents(&w);
        for (command, (target, name)) in commands.into_iter().zip(aims) {
            let command = command.replace("TARGET", TARGETS[target]).replace("NAME", NAMES[name]);
            w.shell(&command);
            let mut after = contents(&w);
            after.retain(|file, _| before.contains_key(file));
            prop_assert_eq!(&after, &before, "after {}", command);
        }
        prop_assert!(w.path("templates").exists());
    }
}

#[test]
fn a_bundle_that_was_edited_is_not_replaced() {
    needs!("gcc");
    let w = Workspace::empty();
    w.write("a.c", "int main() {}\n")
        .shell("judge bundle a.c -o b.c; echo >> a.c; judge bundle a.c -o b.c")
        .exits(0);
    w.append("b.c", "// a late fix").judge("bundle a.c -o b.c").exits(2).says(&["--force"]);
    assert!(w.read("b.c").ends_with("a late fix"));
}

#[test]
fn removing_a_case_leaves_its_namesakes() {
    let w = Workspace::with_sum();
    w.case("sum/A", "3 3\n", "6\n").case("sum/a", "4 4\n", "8\n");
    w.write("problems/sum/b.in", "1 1\n")
        .write("problems/sum/b.ans", "2\n")
        .script("problems/sum/b.out", "");
    w.judge("remove sum A b").exits(0);
    assert_eq!(
        w.files("problems/sum"),
        ["1.in", "1.out", "2.in", "2.out", "a.in", "a.out", "b.out"]
    );
}

#[test]
fn an_old_answer_does_not_become_a_new_inputs_unasked() {
    let w = Workspace::with_sum();
    w.write("problems/sum/x.ans", "77\n").write("problems/sum/stress-1.ans", "77\n");
    w.shell("echo 4 4 | judge add sum x").exits(2).says(&["x.ans is there already"]);
    w.write("problems/sum/unconfirmed/stress-1.in", "4 4\n").judge("confirm sum").exits(0);
    assert!(w.path("problems/sum/stress-2.in").exists());
}
