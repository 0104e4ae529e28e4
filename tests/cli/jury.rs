//! Checkers, validators, interactors and scores.

use crate::support::Workspace;

/// A problem `p` with one case, whose input is `7` and which has no answer.
fn judged_by(settings: &str, tool: &str) -> Workspace {
    let w = Workspace::new();
    w.write("problems/p/1.in", "7\n")
        .write("problems/p/tool.sh", tool)
        .write("problems/p/problem.toml", settings)
        .write("solutions/p.sh", "cat");
    w
}

#[test]
fn checkers_of_both_protocols_rule_and_are_heard() {
    let testlib = judged_by(
        "checker = \"tool.sh\"",
        "test -f $3 && cmp -s $1 $2 || { echo wrong answer not seven >&2; exit 1; }",
    );
    let kattis = judged_by(
        "checker = \"tool.sh\"\nprotocol = \"kattis\"",
        "cmp -s $1 && exit 42; echo not seven > $3judgemessage.txt; exit 43",
    );
    for w in [testlib, kattis] {
        w.judge("check").exits(0);
        w.judge("run p -c 'echo 8'").exits(1).says(&["WA", "not seven"]);
        assert_eq!(w.verdicts("run p -c 'cat; exit 1'"), "RE");
    }
}

#[test]
fn a_checker_that_fails_is_je() {
    let failures = [
        ("", "kill -SEGV $$", "SIGSEGV"),
        ("", "echo FAIL bad answer >&2; exit 3", "bad answer"),
        ("", "exit 42", "kattis"),
        ("protocol = \"kattis\"", "exit 0", "not 42 or 43"),
        ("tool_time_limit = 0.2", "sleep 30", "idle"),
    ];
    for (settings, tool, cause) in failures {
        judged_by(&format!("checker = \"tool.sh\"\n{settings}"), tool)
            .judge("run")
            .exits(3)
            .says(&["JE", "the checker tool.sh", cause]);
    }
    needs!("python3");
    judged_by("checker = \"c.py\"", "")
        .write("problems/p/c.py", "no such thing")
        .judge("run")
        .exits(3)
        .says(&["the checker c.py does not build"]);
    judged_by("checker = \"c.py\"", "")
        .write("problems/p/c.py", "1 / 0")
        .judge("run")
        .exits(3)
        .says(&["crashed"]);
}

#[test]
fn a_checkers_time_is_not_the_solutions() {
    judged_by("checker = \"tool.sh\"\ntime_limit = 0.2\ntool_time_limit = 60", "sleep 2")
        .judge("run")
        .exits(0);
}

#[test]
fn an_invalid_input_fails_check_and_is_named() {
    for (protocol, valid) in [("testlib", 0), ("kattis", 42)] {
        let w = judged_by(
            &format!("validator = \"tool.sh\"\nprotocol = \"{protocol}\""),
            &format!("test $(cat) -lt 9 && exit {valid}; echo too big >&2; exit 43"),
        );
        w.case("p/1", "7", "7").judge("check").exits(0);
        w.case("p/big", "10", "10")
            .judge("check")
            .exits(1)
            .says(&["the input of big is invalid", "too big"]);
        w.judge("run").exits(0);
    }
}

fn interactive(protocol: &str) -> Workspace {
    let (right, wrong) = if protocol == "kattis" { (42, 43) } else { (0, 1) };
    let tool = format!(
        "cat $1; read reply; test \"$reply\" = 14 && exit {right}; echo not double >&2; exit {wrong}"
    );
    judged_by(&format!("interactor = \"tool.sh\"\nprotocol = \"{protocol}\""), &tool)
}

#[test]
fn an_interaction_does_not_depend_on_who_exits_first() {
    const SPIN: &str = "i=0; while [ $i -lt 30000000 ]; do i=$((i + 1)); done";
    // `cat` reads until the other side has ended, which fixes the order.
    let table = [
        ("echo 14", "", "AC"),
        ("echo 1", "", "WA"),
        ("echo 1", "exit 1", "WA"),
        ("echo 14", "exit 1", "RE"),
    ];
    for (protocol, right, wrong) in [("testlib", 0, 1), ("kattis", 42, 43)] {
        let w = interactive(protocol);
        let verdict = |solution: &str, flags| {
            w.write("solutions/p.sh", solution).verdicts(&format!("run {flags}"))
        };
        assert_eq!(verdict("exit 0", "-t 20"), "WA");
        assert_eq!(verdict("exit 1", "-t 20"), "RE");
        assert_eq!(verdict(&format!("echo 1; {SPIN}"), "-t 20"), "WA");
        assert_eq!(verdict(&format!("echo 14; {SPIN}"), "-t 0.2"), "TLE");
        for (solution_waits, interactor_waits) in
            [("cat > /dev/null;", ""), ("", "cat > /dev/null;")]
        {
            let tool = format!(
                "read reply; {interactor_waits} test \"$reply\" = 14 && exit {right}; exit {wrong}"
            );
            w.write("problems/p/tool.sh", tool);
            for (reply, ending, due) in table {
                let solution = format!("{reply}; {solution_waits} {ending}");
                // An interactor that is still reading has not rejected anything yet.
                let due =
                    if !interactor_waits.is_empty() && !ending.is_empty() { "RE" } else { due };
                assert_eq!(verdict(&solution, "-t 20"), due, "{protocol}: {solution}");
            }
        }
    }
}

#[test]
fn a_crash_right_after_a_wrong_reply_is_wa_however_slow_the_interactor() {
    let w = judged_by(
        "interactor = \"tool.sh\"",
        "read reply; i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done; exit 1",
    );
    assert_eq!(w.write("solutions/p.sh", "echo 1; exit 9").verdicts("run"), "WA");
}

#[test]
fn a_failed_interaction_shows_the_dialogue() {
    let w = interactive("testlib");
    w.write("solutions/p.sh", "read n; echo 15").judge("run").exits(1).says(&[
        "interactor: 7",
        "solution:   15",
        "not double",
    ]);
    w.write("solutions/p.sh", "read n; read more")
        .judge("run -t 0.1")
        .exits(1)
        .says(&["TLE", "flush"]);
    w.write("problems/p/tool.sh", "kill -SEGV $$")
        .judge("run")
        .exits(3)
        .says(&["the interactor tool.sh was killed"]);
}

#[test]
fn passes_feed_each_other_and_are_limited() {
    let tool = "read out; test $out = $(cat $1) || exit 43; test $out = 9 || echo $((out + 1)) > $3nextpass.in; exit 42";
    let w = judged_by("checker = \"tool.sh\"\nprotocol = \"kattis\"\npasses = 3", tool);
    w.judge("run").exits(0);
    w.judge("run p -c 'echo 7'").exits(1).says(&["pass 2"]);
    w.judge("run p -c 'test -e note && echo remembered; touch note; cat'").exits(0);
    w.write("problems/p/1.in", "6\n").judge("run").exits(3).says(&["more than the 3 passes"]);
}

#[test]
fn groups_score_by_their_rules_and_wait_for_what_they_require() {
    let group = |name: &str, points: u32, rest: &str| {
        format!("[[group]]\nname = \"{name}\"\ncases = [\"{name}/*\"]\npoints = {points}\n{rest}\n")
    };
    let groups = [
        group("all", 10, ""),
        group("each", 20, "scoring = \"each\""),
        group("min", 30, "scoring = \"min\""),
        group("after", 40, "requires = [\"min\"]"),
    ];
    let w = Workspace::new();
    w.write(
        "problems/p/problem.toml",
        format!("checker = \"c.sh\"\npoints_are = \"share\"\n{}", groups.concat()),
    )
    .write("problems/p/c.sh", "echo points $(cat $2) >&2; exit 7");
    for (case, points) in [
        ("all/1", "1"),
        ("all/2", "0.5"),
        ("each/1", "1"),
        ("each/2", "0.5"),
        ("min/1", "0.5"),
        ("min/2", "0.2"),
        ("after/1", "1"),
    ] {
        w.write(&format!("problems/p/{case}.in"), points);
    }
    w.write("solutions/p/full.sh", "echo 1")
        .write("solutions/p/part.sh", "# judge: expect score 20..21\ncat");
    w.judge("check").exits(0).says(&[
        "score 100/100",
        "score 21/100",
        "all (10)  each (20)  min (30)  after (40)  total (100)",
        "part.sh  0 WA      15 WA      6 WA      0 skipped   21",
    ]);
    assert_eq!(w.verdicts("run p -s solutions/p/part.sh"), "SKIPPED AC WA AC WA WA WA");
    w.write("solutions/p/part.sh", "# judge: expect score 22..60\ncat")
        .judge("check")
        .exits(1)
        .says(&["it scored 21"]);
    w.append("problems/p/problem.toml", &group("all", 1, ""))
        .judge("check")
        .exits(2)
        .says(&["used twice"]);
    w.write("problems/p/problem.toml", group("all", 1, "requires = [\"all\"]"))
        .judge("check")
        .exits(2)
        .says(&["requires itself"]);
}

#[test]
fn output_that_a_checker_quotes_cannot_rule() {
    let w = judged_by("checker = \"tool.sh\"", "{ echo wrong answer, got:; cat $2; } >&2; exit 1");
    for output in ["partially correct (100)", "Traceback (most recent call last):"] {
        assert_eq!(w.write("solutions/p.sh", format!("echo '{output}'")).verdicts("run"), "WA");
    }
}

#[test]
fn a_trickle_does_not_excuse_an_interactive_sleeper() {
    let solution = "for i in $(seq 600); do printf ' '; sleep 0.1; done; echo 14";
    assert_eq!(
        interactive("testlib").write("solutions/p.sh", solution).verdicts("run -t 0.2"),
        "TLE"
    );
}

#[test]
fn a_validator_with_a_bug_of_its_own_is_je() {
    needs!("python3");
    let w = judged_by("validator = \"v.py\"", "");
    w.case("p/1", "7", "7")
        .write("problems/p/v.py", "import no_such_module")
        .judge("check")
        .exits(3)
        .says(&["the validator"]);
    w.write("problems/p/v.py", "assert False, 'too big'")
        .judge("check")
        .exits(1)
        .says(&["too big"])
        .omits("Traceback");
}
