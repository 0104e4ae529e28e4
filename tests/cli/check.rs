//! `check`: expectations, the result cache, and shards.

use serde_json::Value;

use crate::support::{SUM, Workspace};

fn with_variants() -> Workspace {
    let w = Workspace::with_sum();
    w.write("solutions/sum/three.sh", "# judge: expect WA\necho 3").write(
        "solutions/sum/crash.sh",
        "# judge: expect WA|RE in 2\nread a b; test $a = 1 && echo 3",
    );
    w
}

#[test]
fn each_kind_of_regression_fails_and_is_named() {
    with_variants().judge("check").exits(0).says(&["check passed: 3 of 3"]);
    let regressions = [
        ("problems/sum/2.out", "43\n", "expected AC, got WA on 2"),
        ("solutions/sum.sh", "exit 1", "expected AC, got RE on 1"),
        ("solutions/sum/three.sh", &format!("# judge: expect WA\n{SUM}"), "the tests are too weak"),
        ("solutions/sum/three.sh", "# judge: expect WA\nexit 1", "expected WA, got RE"),
        (
            "solutions/sum/three.sh",
            &format!("# judge: expect WRONG\n{SUM}"),
            "three.sh:1: cannot read the expectation",
        ),
        (
            "solutions/sum/three.sh",
            "# judge: expect WA in big/*\necho 3",
            "`big/*`, which matches no case",
        ),
        ("problems/sum/3.in", "1 5\n", "3 is UNCHECKED"),
        ("problems/empty/problem.toml", "", "there are no cases"),
        ("problems/unsolved/1.in", "", "there are no solutions"),
    ];
    for (file, content, cause) in regressions {
        with_variants().write(file, content).judge("check").exits(1).says(&[cause, "check failed"]);
    }
}

#[test]
fn a_slow_solution_stops_at_its_first_tle_and_advice_is_given() {
    let w = Workspace::with_sum();
    w.case("sum/3", "1 2\n", "3\n").write(
        "solutions/sum/slow.sh",
        "# judge: expect TLE\ni=0; while [ $i -lt 30000000 ]; do i=$((i + 1)); done",
    );
    w.judge("check -t 0.3").exits(0).says(&[
        "2 skipped",
        "duplicate inputs: 3 = 1",
        "a time limit of 300 ms is proposed",
        "slow sh was stopped after",
    ]);
    w.judge("check -t 0.3").says(&["2 skipped, 1 cached"]);
}

#[test]
fn a_result_is_reused_only_while_nothing_behind_it_changes() {
    let w = Workspace::with_sum();
    let cached = |args: &str| w.judge(&format!("{args} --json")).column("cached");
    assert_eq!(
        [cached("check"), cached("check"), cached("run"), cached("check --fresh")],
        ["false false", "true true", "false false", "false false"]
    );
    let changes = [
        ("problems/sum/1.in", "\n", "false true"),
        ("problems/sum/2.out", "\n", "true false"),
        ("problems/sum/2.args", "x", "true false"),
        ("solutions/sum.sh", "\n. $(dirname $0)/helper.inc", "false false"),
        ("solutions/helper.inc", ":", "false false"),
        ("problems/sum/problem.toml", "memory_limit = 99\n", "false false"),
        ("problems/sum/problem.toml", "compare = \"tokens\"\n", "false false"),
        ("problems/sum/ok.sh", "exit 0", "true true"),
        ("problems/sum/problem.toml", "checker = \"ok.sh\"\n", "false false"),
        ("problems/sum/ok.sh", " ", "false false"),
    ];
    for (file, more, expected) in changes {
        w.append(file, more);
        assert_eq!(cached("check"), expected, "{file}: {more}");
    }
    w.write("problems/sum/ok.sh", "exit 3")
        .judge("check")
        .exits(3)
        .says(&["the checker ok.sh reported a failure"]);
    assert_eq!(cached("check"), "false false");
}

#[test]
fn the_cache_survives_a_move_to_a_new_checkout() {
    let w = Workspace::new();
    w.case("p/1", "", "1")
        .write("solutions/p.rs", "mod one; fn main() { println!(\"{}\", one::N) }")
        .write("solutions/one.rs", "pub const N: u8 = 1;");
    let moved = w.shell("judge check -q > /dev/null; cp -R . ../new; cd ../new; rm -r ../work/.judge; judge check --json").exits(0);
    assert_eq!(moved.column("cached"), "true");
    assert_eq!(
        w.files("../new/.judge/builds").iter().filter(|file| file.ends_with("/main")).count(),
        1
    );
}

/// What must not depend on how the work was split.
fn outline(report: &Value) -> String {
    let case = |case: &Value| format!("{} {}", case["name"], case["verdict"]);
    let result = |result: &Value| {
        let cases: Vec<_> = result["cases"].as_array().unwrap().iter().map(case).collect();
        format!(
            "{} {cases:?}",
            ["solution", "verdict", "ok", "score", "message"]
                .map(|field| result[field].to_string())
                .join(" ")
        )
    };
    format!(
        "{} {} {:#?}",
        report["ok"],
        report["findings"],
        report["results"].as_array().unwrap().iter().map(result).collect::<Vec<_>>()
    )
}

#[test]
fn three_shards_merged_equal_one_whole_run() {
    let w = with_variants();
    (0..20).for_each(|n| _ = w.case(&format!("echo/{n}"), format!("{n}"), format!("{n}")));
    w.write("solutions/echo.sh", "cat")
        .write("problems/echo/v.sh", "test $(cat) != 99")
        .write("problems/echo/problem.toml", "validator = \"v.sh\"");
    for code in [0, 1] {
        let sizes = [1, 2, 3].map(|k| {
            w.judge(&format!("check --shard {k}/3 --report {k}.json --json"))
                .stdout
                .matches("\"cpu_ms\"")
                .count()
        });
        assert!(sizes.iter().max().unwrap() - sizes.iter().min().unwrap() <= 1, "{sizes:?}");
        let (merged, whole) = (
            w.judge("report 3.json 1.json 2.json --json").exits(code),
            w.judge("check --json").exits(code),
        );
        assert_eq!(outline(&merged.json()), outline(&whole.json()));
        w.case("echo/7", "99", "x").case("echo/5", "5", "x");
    }
    w.judge("report 1.json 3.json").exits(2).says(&["missing shard 2/3"]);
    w.judge("report 1.json 1.json 2.json 3.json").exits(2).says(&["repeated"]);
    w.case("echo/1", "new", "new").judge("check --shard 2/3 --report 2.json");
    w.judge("report 1.json 2.json 3.json").exits(2).says(&["mismatched"]);
    w.judge("report judge.toml").exits(2).says(&["judge.toml: it is not a result"]);
    w.judge("check --shard 0/3").exits(2).says(&["invalid value '0/3'"]);
}

#[test]
fn a_filter_weakens_the_check_only_if_it_leaves_something_out_and_says_so() {
    let w = with_variants();
    w.write("solutions/sum/three.sh", format!("# judge: expect WA\n{SUM}"));
    w.judge("check --case '*'").exits(1).says(&["too weak"]);
    w.judge("check --case 1").exits(0).says(&["only some cases are judged"]);
}

#[test]
fn a_script_that_is_edited_during_a_run_leaves_no_result_behind() {
    let w = Workspace::with_sum();
    // With no sandbox, the script can edit itself at just the right moment: wrong for case 2, then back.
    let right = format!(
        "{SUM}; test -e $0.saved || {{ cp $0 $0.saved; echo 'cp $0.saved $0; exit 1' > $0.new; mv $0.new $0; }}"
    );
    assert_eq!(w.write("solutions/sum.sh", &right).verdicts("check -j 1 --sandbox off"), "AC RE");
    w.write("solutions/sum.sh", &right).shell("rm solutions/sum.sh.saved").exits(0);
    assert_eq!(w.judge("check -j 1 --sandbox off --json").column("cached"), "false false");
}
