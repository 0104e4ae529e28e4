//! Know, or do not cache: after any edit, `check` says what it would say with no cache.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rustix::process::Signal;

use crate::support::{Running, SUM, Workspace, eventually};

const PRINTS_V: &str = "#include \"v.h\"\nint main() { __builtin_printf(\"%d\\n\", V); }\n";

/// One case, whose input and answer are `1`.
fn one_case() -> Workspace {
    let w = Workspace::new();
    w.case("p/1", "1\n", "1\n");
    w
}

fn building_c_with(flags: &str) -> String {
    format!(
        "[languages.c]\nbuild = [\"gcc\", {flags}, \"-MD\", \"-MF\", \"{{depfile}}\", \"-o\", \"{{binary}}\", \"{{source}}\"]\n"
    )
}

/// `check`, after `setup` in a shell, passes twice, and fails once `edit` is done.
#[track_caller]
fn notices(w: &Workspace, setup: &str, edit: &str) {
    let check = |flags: &str| w.shell(&format!("{setup}\njudge check -t 20 {flags}"));
    check("").exits(0);
    check("").exits(0);
    w.shell(edit).exits(0);
    check("").exits(1);
    check("--fresh").exits(1);
}

#[test]
fn a_file_that_a_generator_is_told_to_read() {
    let w = one_case();
    w.write("solutions/p.sh", "echo 1")
        .write("problems/p/ref.sh", "cat")
        .write("problems/p/words.txt", "1\n");
    w.write("problems/p/gen.sh", "cat \"$(dirname \"$0\")/$(basename \"$1\")\"").write(
        "problems/p/problem.toml",
        "[[generate]]\nname = \"g\"\ncount = 1\nanswer_from = \"ref.sh\"\ncommand = \"gen.sh words.txt {seed}\"",
    );
    notices(&w, "", "echo 2 > problems/p/words.txt");
}

#[test]
fn a_module_that_a_checkers_command_imports() {
    needs!("python3");
    let w = one_case();
    w.write("solutions/p.sh", "cat")
        .write("problems/p/problem.toml", "checker = \"python3 check.py\"");
    w.write("problems/p/check.py", "import rules\nraise SystemExit(0 if rules.OK else 1)")
        .write("problems/p/rules.py", "OK = True");
    notices(&w, "", "echo 'OK = False' > problems/p/rules.py");
}

#[test]
fn a_package_that_is_installed_as_editable() {
    needs!("python3");
    let w = one_case();
    w.write("src/mylib/__init__.py", "X = 1")
        .write("solutions/p.py", "import mylib\nprint(mylib.X)");
    w.shell("python3 -m venv --without-pip .venv; echo $PWD/src > $(echo .venv/lib/*/site-packages)/mylib.pth").exits(0);
    notices(&w, "PATH=$PWD/.venv/bin:$PATH", "echo 'X = 2' > src/mylib/__init__.py");
}

#[test]
fn a_response_file() {
    needs!("gcc");
    let w = one_case();
    w.write("solutions/p.c", PRINTS_V).write("solutions/v.h", "").write("flags.txt", "-DV=1");
    w.write("judge.toml", building_c_with("\"@{root}/flags.txt\""));
    notices(&w, "", "echo -DV=2 > flags.txt");
}

#[test]
fn a_new_header_that_hides_an_older_one() {
    needs!("gcc");
    let w = one_case();
    w.write("solutions/p.c", PRINTS_V).write("a/other.h", "").write("b/v.h", "#define V 1");
    w.write("judge.toml", building_c_with("\"-Ia\", \"-Ib\""));
    notices(&w, "", "echo '#define V 2' > a/v.h");
}

#[test]
fn a_header_in_a_folder_whose_name_is_not_utf8() {
    needs!("gcc");
    let w = one_case();
    w.write("solutions/p.c", PRINTS_V).write("solutions/v.h", "#define V 1");
    w.shell("d=$(printf 'caf\\351'); mkdir $d; mv judge.toml problems solutions $d").exits(0);
    notices(&w, "cd caf*", "cd caf*; echo '#define V 2' > solutions/v.h");
}

#[test]
fn a_shared_library() {
    needs!("gcc");
    let w = one_case();
    let library =
        |value| format!("echo 'int v() {{ return {value}; }}' | gcc -shared -xc - -o lib/libv.so");
    w.write("m.c", "int v(); int main() { __builtin_printf(\"%d\\n\", v()); }");
    w.shell(&format!("mkdir lib solutions; {}; gcc m.c -Llib -lv -o solutions/p", library(1)))
        .exits(0);
    notices(&w, "export LD_LIBRARY_PATH=$PWD/lib", &library(2));
}

#[test]
fn editing_one_solution_runs_no_other() {
    let w = Workspace::with_sum();
    w.case("echo/1", "1\n", "1\n").write("solutions/echo.sh", "cat").judge("check").exits(0);
    let results =
        w.append("solutions/sum.sh", "\n:").judge("check --json").json()["results"].clone();
    let cached = |index: usize| results[index]["cases"][0]["cached"].clone();
    if !w.lacks_sandbox() {
        assert_eq!([cached(0), cached(1)], [true, false]);
    }
}

#[track_caller]
fn watches(w: &Workspace, edit: &str) {
    let running = Running::start(w, "run p --watch");
    let after_round = |round| {
        eventually(|| {
            Some(w.read("../log")).filter(|log| log.matches("watching for").count() >= round)
        })
    };
    after_round(1);
    w.shell(edit).exits(0);
    after_round(2);
    running.end(Signal::TERM);
}

#[test]
fn watching_covers_headers_failed_builds_and_links() {
    needs!("gcc");
    let w = one_case();
    w.write("solutions/p.c", PRINTS_V.replace("v.h", "../lib/v.h")).write("lib/v.h", "#define V 1");
    watches(&w, "echo '#define V 2' > lib/v.h");
    w.write("solutions/p.c", PRINTS_V)
        .write("lib/v.h", "syn(")
        .write("judge.toml", building_c_with("\"-Ilib\""));
    watches(&w, "echo '#define V 1' > lib/v.h");

    let w = Workspace::new();
    w.write("problems/p/1.in", "1").write("answer", "1").link("problems/p/1.out", "../../answer");
    w.write("real/p.sh", "cat").write("solutions/.keep", "").link("solutions/p.sh", "../real/p.sh");
    watches(&w, "echo 'echo 2' > real/p.sh");
    watches(&w, "echo 2 > answer");
}

/// Each way of changing one digit that some verdict depends on.
const EDITS: [&str; 13] = [
    "echo 'int v = @;' > solutions/c/own.h",
    "echo '#define V @' > second/v.h",
    "echo '#define V @' > first/v.h",
    "rm -f first/v.h",
    "echo -DW=@ > flags.txt",
    "sed -i 's/-DX=./-DX=@/' judge.toml",
    "echo 'H=@' > lib/helper.sh",
    "echo @ > lib/table.txt",
    "ln -sf value@.txt lib/link.txt",
    "echo @ > lib/value1.txt",
    "sed -i 's/^S=./S=@/' solutions/script.sh",
    "echo @ > problems/script/seed.txt",
    "echo 'K=@' > problems/script/rules.sh",
];

/// A compiled and a scripted problem, whose outputs show every digit.
fn editable() -> Workspace {
    let w = Workspace::new();
    w.append(
        "judge.toml",
        &building_c_with("\"-Ifirst\", \"-Isecond\", \"@{root}/flags.txt\", \"-DX=1\""),
    );
    w.case("c/1", "", "1111\n").write("flags.txt", "-DW=1").write("first/other.h", "");
    w.write("second/v.h", "#define V 1").write("solutions/c/own.h", "int v = 1;").write(
        "solutions/c.c",
        "#include \"v.h\"\n#include \"c/own.h\"\nint main() { __builtin_printf(\"%d%d%d%d\\n\", v, V, W, X); }",
    );
    w.write("lib/helper.sh", "H=1")
        .write("lib/table.txt", "1")
        .write("lib/value1.txt", "1")
        .write("lib/value2.txt", "2");
    w.link("lib/link.txt", "value1.txt").write(
        "solutions/script.sh",
        "S=1\nlib=$(dirname $0)/../lib; . $lib/helper.sh; echo $S$H$(cat $lib/table.txt)$(cat $lib/link.txt)$(cat)",
    );
    w.write("problems/script/seed.txt", "1")
        .write("problems/script/gen.sh", "cat $(dirname $0)/seed.txt");
    w.write("problems/script/rules.sh", "K=1")
        .write("problems/script/check.sh", ". $(dirname $0)/rules.sh; echo ok $K$(cat $2) >&2")
        .write(
            "problems/script/problem.toml",
            "checker = \"check.sh\"\n[[generate]]\nname = \"g\"\ncommand = \"gen.sh\"",
        );
    w
}

/// The verdict and the message of every case.
fn findings(w: &Workspace) -> Vec<String> {
    let report = w.judge("check -t 20 --json").json();
    let cases = report["results"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|result| result["cases"].as_array().unwrap());
    cases.map(|case| format!("{} {}", case["verdict"], case["message"])).collect()
}

proptest! {
    #![proptest_config(Config { cases: 6, rng_seed: RngSeed::Fixed(11), failure_persistence: None, max_shrink_iters: 20, ..Config::default() })]

    #[test]
    fn after_random_edits_check_agrees_with_check_without_a_cache(
        order in Just(EDITS.to_vec()).prop_shuffle(),
        digits in prop::collection::vec(1..=2u8, 7),
    ) {
        if crate::support::skips(!crate::support::is_installed("gcc"), "gcc") {
            return Ok(());
        }
        let w = editable();
        let first = findings(&w);
        prop_assert!(first.len() == 2 && first[1].contains("ok 111111"), "{first:?}");
        for (edit, digit) in order.iter().zip(digits) {
            w.shell(&edit.replace('@', &digit.to_string())).exits(0);
            let cached = findings(&w);
            fs::rename(w.path(".judge"), w.path("../aside")).unwrap();
            prop_assert_eq!(cached, findings(&w), "after `{}`", edit);
            w.shell("judge clean; mv ../aside .judge").exits(0);
        }
    }
}

#[test]
fn the_runs_that_give_a_package_its_time_limit_are_not_made_twice() {
    let w = Workspace::kattis("name: Sum");
    w.write("pkg/submissions/accepted/a.sh", ". $(dirname $0)/../../../add.sh")
        .write("add.sh", SUM);
    let runs = |code| {
        let output = w.command("check -d pkg").env("JUDGE_LOG", "debug").output().unwrap();
        assert_eq!(output.status.code(), Some(code));
        let log = String::from_utf8_lossy(&output.stderr).into_owned();
        log.lines().filter(|line| line.contains(" ran [") && line.contains("/a.sh")).count()
    };
    assert_eq!((runs(0), runs(0)), (3, 0));
    w.write("add.sh", "echo 3");
    assert!(runs(1) >= 3);
}
