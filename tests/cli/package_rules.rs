//! A package's programs are built, run and scored as its own jury would.

use std::fs;

use crate::support::{SUM, Workspace};

const CURRENT: &str = "problem_format_version: 2025-09\n";

/// A Kattis package with one case, whose input and answer are `5`, and a submission that echoes.
fn kattis(yaml: &str) -> Workspace {
    let w = Workspace::new();
    w.write("pkg/problem.yaml", yaml)
        .write("pkg/.timelimit", "20")
        .write("pkg/submissions/accepted/a.sh", "cat");
    w.write("pkg/data/secret/1.in", "5\n").write("pkg/data/secret/1.ans", "5\n");
    w
}

/// A Polygon package with these tests and assets. `judging` and `groups` are XML too.
fn polygon(judging: &str, tests: &str, groups: &str, assets: &str) -> Workspace {
    let w = Workspace::new();
    let xml = format!(
        r#"<problem><judging {judging}><testset name="tests"><time-limit>20000</time-limit>
        <memory-limit>268435456</memory-limit><input-path-pattern>tests/%02d</input-path-pattern>
        <tests>{tests}</tests><groups>{groups}</groups></testset></judging>
        <files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
        <assets>{assets}</assets></problem>"#
    );
    w.write("pkg/problem.xml", xml).write("pkg/solutions/a.sh", "cat");
    w
}

const MAIN: &str =
    r#"<solutions><solution tag="main"><source path="solutions/a.sh"/></solution></solutions>"#;

fn checked_polygon(judging: &str, tests: &str, groups: &str, checker: &str) -> Workspace {
    let w = polygon(
        judging,
        tests,
        groups,
        &format!(r#"<checker><source path="files/check.sh"/></checker>{MAIN}"#),
    );
    w.write("pkg/files/check.sh", checker).write("pkg/tests/01", "5\n");
    w
}

#[test]
fn each_format_has_its_own_cpp_standard() {
    needs!("g++");
    let only = |year: &str| {
        format!("static_assert(__cplusplus {year}); int main() {{ __builtin_puts(\"5\"); }}")
    };
    kattis("")
        .write("pkg/submissions/accepted/a.cpp", only("> 202002"))
        .judge("check -d pkg")
        .exits(0);

    let solution = r#"<solutions><solution tag="main"><source path="a.cpp" type="cpp.g++17"/></solution></solutions>"#;
    let w = polygon("", "<test/>", "", solution);
    w.write("pkg/tests/01", "")
        .write("pkg/a.cpp", only("== 201703"))
        .judge("check -d pkg")
        .exits(0);

    let w = Workspace::new();
    w.write("repo/common/random.h", "")
        .write("repo/math/p/info.toml", "timelimit = 20\n[[tests]]\nname = \"g.cpp\"\nnumber = 1");
    for file in ["gen/g.cpp", "sol/correct.cpp", "checker.cpp", "verifier.cpp"] {
        w.write(&format!("repo/math/p/{file}"), only("== 201703").replace("\"5\"", "\"ok\""));
    }
    w.judge("check -d repo").exits(0).says(&["repo/math/p"]);
}

#[test]
fn a_packages_java_has_the_whole_limit_as_its_heap() {
    needs!("javac");
    let filling = |mib| {
        format!(
            "public class A {{ public static void main(String[] x) {{ System.out.println(5 + (new int[{mib}][1 << 18])[1][7]); }} }}"
        )
    };
    let w = kattis("limits: {memory: 256}");
    w.write("pkg/submissions/accepted/A.java", filling(220))
        .write("pkg/submissions/run_time_error/A.java", filling(270));
    w.judge("check -d pkg").exits(0).says(&["20 s, 256 MiB"]);
}

#[test]
fn polygon_runs_pypy_where_the_package_names_it() {
    needs!("pypy3");
    let solution = r#"<solutions><solution tag="main"><source path="a.py" type="python.pypy3-64"/></solution></solutions>"#;
    let w = polygon("", "<test/>", "", solution);
    w.write("pkg/tests/01", "").write("pkg/a.py", "import __pypy__").judge("check -d pkg").exits(0);
}

#[test]
fn compilation_and_validation_limits_hold() {
    needs!("gcc");
    let w = kattis("limits: {compilation_memory: 1}");
    w.write("pkg/submissions/accepted/a.c", "int main() { __builtin_puts(\"5\"); }")
        .judge("check -d pkg")
        .exits(1)
        .says(&["CE"]);
    let w = kattis("validation: custom\nlimits: {validation_output: 1}");
    w.write("pkg/output_validators/v.sh", "head -c 2000000 /dev/zero; exit 42")
        .judge("check -d pkg")
        .exits(3)
        .says(&["JE"]);
}

#[test]
fn a_score_that_makes_no_sense_is_je() {
    let w = kattis(&format!("{CURRENT}type: scoring"));
    w.write("pkg/output_validator/v.sh", "printf -- -0.5 > $3/score_multiplier.txt; exit 42");
    assert_eq!(w.verdicts("run -d pkg"), "JE");
    w.write("pkg/output_validator/v.sh", "exit 42")
        .write("pkg/data/secret/test_group.yaml", "max_score: unbounded");
    assert_eq!(w.verdicts("run -d pkg"), "JE");
    assert_eq!(
        w.write("pkg/output_validator/v.sh", "echo 7 > $3/score.txt; exit 42")
            .verdicts("run -d pkg"),
        "AC"
    );
}

#[test]
fn validators_get_constants_and_extra_files_and_submissions_get_included_files() {
    let w = kattis(&format!("{CURRENT}constants: {{max_n: 10}}"));
    w.script(
        "pkg/input_validators/v/run",
        "read n; test $n -le {{max_n}} && test -e extra.txt && exit 42; exit 43",
    );
    w.write("pkg/data/secret/1.files/extra.txt", "").write("pkg/include/default/table.txt", "5");
    w.write("pkg/submissions/accepted/a.sh", "cat table.txt").judge("check -d pkg").exits(0);
}

#[test]
fn an_expected_message_may_be_anywhere_in_a_long_one() {
    let w = kattis(CURRENT);
    w.write(
        "pkg/output_validator/v.sh",
        "(seq 20; echo not connected; seq 20) > $3/judgemessage.txt; grep -q 5 && exit 42; exit 43",
    );
    w.write("pkg/submissions/wrong_answer/w.sh", "");
    let expecting = |message| {
        w.write(
            "pkg/submissions/submissions.yaml",
            format!("wrong_answer/w.sh:\n  message: {message}"),
        )
    };
    expecting("not connected").judge("check -d pkg").exits(0);
    expecting("a cycle").judge("check -d pkg").exits(1);
}

#[test]
fn passing_only_the_samples_is_not_partially_accepted() {
    let w = kattis("type: scoring");
    w.write("pkg/data/sample/1.in", "1").write("pkg/data/sample/1.ans", "1");
    w.write(
        "pkg/data/testdata.yaml",
        "on_reject: continue\nrange: 0 1\ngrader_flags: ignore_sample",
    )
    .judge("check -d pkg")
    .exits(0);
    w.write("pkg/submissions/partially_accepted/s.sh", "echo 1").judge("check -d pkg").exits(1);
}

#[test]
fn a_docstring_does_not_make_python_2() {
    needs!("python3");
    let w = kattis("validation: custom");
    w.write("pkg/output_validators/v.py", "\"\"\"The team must\nprint any answer.\"\"\"\nexit(42)")
        .judge("check -d pkg")
        .exits(0);
}

#[test]
fn stderr_is_output_in_the_current_format_only() {
    for (yaml, verdict) in [(CURRENT, "OLE"), ("", "AC")] {
        let w = kattis(yaml);
        w.write("pkg/submissions/accepted/a.sh", "head -c 9000000 /dev/zero >&2; cat");
        assert_eq!(w.verdicts("run -d pkg"), verdict);
    }
}

#[test]
fn yaml_is_read_as_the_formats_tools_read_it() {
    let w = kattis(&format!("{CURRENT}author: A\nauthor: B"));
    w.write("pkg/data/secret/1.yaml", "args: [n, y, \"010\", \"1.50\"]")
        .write("pkg/data/secret/1.ans", "n y 010 1.50");
    w.write("pkg/submissions/accepted/a.sh", "echo \"$@\"").judge("check -d pkg").exits(0);
    w.write("pkg/problem.yaml", "limits: {memory: lots}")
        .judge("check -d pkg")
        .exits(2)
        .says(&["problem.yaml", "limits.memory"]);
}

#[test]
fn nothing_in_a_package_is_passed_over_in_silence() {
    for (file, content, named) in [
        ("data/extra/2.in", "", "extra/2.in"),
        ("data/secret/4.IN", "", "4.IN"),
        ("data/secret/2.in", "", "no .ans file"),
        ("data/secret/test_group.yaml", "input_validator_args: {vv: [small]}", "vv"),
        ("submissions/b.py", "", "b.py"),
        ("submissions/accepted/b.sh", "# @EXPECTED_RESULTS@: WRONG-ANSWR", "WRONG-ANSWR"),
        ("submissions/submissions.yaml", "accepted/b.sh: {required: [WA]}", "accepted/b.sh"),
        ("submissions/submissions.yaml", "accepted/a.sh: {requird: [WA]}", "requird"),
    ] {
        let w = kattis(CURRENT);
        w.write("pkg/output_validator/v.sh", "exit 42").write(&format!("pkg/{file}"), content);
        assert_ne!(w.judge("check -d pkg").says(&[named]).code, Some(0), "{file}");
    }
}

#[test]
fn a_derived_time_limit_does_not_depend_on_the_chosen_cases() {
    let w = Workspace::kattis("limits: {time_multiplier: 1000, time_resolution: 0.001}");
    w.write(
        "pkg/submissions/accepted/a.sh",
        "read a b; i=0; while [ $a = 20 -a $i -lt 20000 ]; do i=$((i + 1)); done; echo $((a + b))",
    );
    let limit = |flags| {
        w.judge(&format!("run -d pkg --json {flags}")).json()["results"][0]["time_limit_ms"].clone()
    };
    if !w.lacks_sandbox() {
        assert_eq!(limit(""), limit("--case sample/1"));
    }
}

#[test]
fn one_broken_package_does_not_stop_a_contest() {
    let w = kattis("");
    w.shell("mkdir contest; cp -R pkg contest/good; mv pkg contest/bad; echo 'validation: custom' > contest/bad/problem.yaml").exits(0);
    let said = w.judge("check -d contest").says(&[
        "contest/good",
        "ok   AC  accepted/a.sh",
        "contest/bad",
        "output validator",
    ]);
    assert_ne!(said.code, Some(0));
}

#[test]
fn a_polygon_checker_is_told_the_group_if_its_testlib_can_be() {
    let w = checked_polygon(
        "",
        r#"<test group="easy"/>"#,
        "",
        "test \"$4 $5 $6 $7\" = '--testset tests --group easy'",
    );
    assert_eq!(w.verdicts("run -d pkg"), "AC");
    assert_eq!(
        w.write("pkg/files/testlib.h", "// 0.9.5")
            .write("pkg/files/check.sh", "test $# = 3")
            .verdicts("run -d pkg"),
        "AC"
    );
}

#[test]
fn polygon_gives_partial_points_in_whole_groups_and_by_percent() {
    let group = r#"<group name="1" points="40" points-policy="complete-group"/>"#;
    let w = checked_polygon(
        "",
        r#"<test group="1" points="40"/>"#,
        group,
        "echo points 1 of 40 >&2; exit 7",
    );
    w.judge("run -d pkg").exits(1).says(&["WA", "score 1/40"]);
    let percent = r#"treat-points-from-checker-as-percent="true""#;
    let w =
        checked_polygon(percent, r#"<test points="10"/>"#, "", "echo points 50 half >&2; exit 7");
    w.judge("run -d pkg").exits(1).says(&["score 5/10"]);
}

#[test]
fn a_polygon_command_is_not_read_as_a_shell_would() {
    let w = polygon("", r#"<test cmd="gen 3 # [a-c]\{2\} it's &quot;x y&quot;"/>"#, "", MAIN);
    w.write("pkg/files/gen.sh", "printf '<%s>' \"$@\"")
        .judge("run -d pkg -c true")
        .says(&[r"<3><#><[a-c]\{2\}><it's><x y>"]);
}

#[test]
fn a_polygon_tag_for_a_group_is_checked() {
    for (tag, code) in [("accepted", 0), ("wrong-answer", 1)] {
        let solution = format!(
            r#"<solutions><solution tag="wrong-answer"><source path="w.sh"/>
            <extra-tags><extra-tag group="small" tag="{tag}"/></extra-tags></solution></solutions>{MAIN}"#
        );
        let w = polygon("", r#"<test group="small"/><test group="large"/>"#, "", &solution);
        w.write("pkg/tests/01", "1")
            .write("pkg/tests/02", "2")
            .write("pkg/w.sh", "echo 1")
            .judge("check -d pkg")
            .exits(code);
        w.write("pkg/w.sh", "echo 2").judge("check -d pkg").exits(1 - code);
    }
}

#[test]
fn standard_checkers_agree_with_testlib_at_the_edges() {
    let w = Workspace::new();
    w.write("solutions/p.sh", "printf \"$(cat)\"");
    for (checker, output, answer, verdict) in [
        ("fcmp", r"5\n\n \n", "5\n", "AC"),
        ("fcmp", "5", "5\n\n\n", "AC"),
        ("fcmp", r"5 \n", "5", "WA"),
        ("fcmp", r"5\n\n6", "5\n6", "WA"),
        ("wcmp", r"\357\273\2775", "5", "AC"),
        ("yesno", "yes", "YES\nbecause", "AC"),
        ("yesno", "yes no", "YES NO", "WA"),
        ("icmp", "1", "1 2", "AC"),
        ("ncmp", "1", "1 2", "WA"),
    ] {
        w.case("p/1", output, answer)
            .write("problems/p/problem.toml", format!("checker = \"std::{checker}\""));
        assert_eq!(w.verdicts("run"), verdict, "{checker}: {output}");
    }
}

#[test]
fn checkers_and_interactors_written_for_oj_reject_by_assertion() {
    needs!("python3");
    let w = Workspace::new();
    w.case("p/1", "", "5").write("solutions/p.sh", "echo 4");
    for (key, program) in [
        ("checker", "import sys\nassert open(sys.argv[2]).read() == '5'"),
        ("interactor", "assert input() == '5'"),
    ] {
        w.write("problems/p/problem.toml", format!("{key} = \"judge.py\""))
            .write("problems/p/judge.py", program);
        assert_eq!(w.verdicts("run"), "WA", "{key}");
    }
}

#[test]
fn the_flags_that_the_manual_gives_for_ojs_tolerance_match_it() {
    let manual = fs::read_to_string(crate::support::repository().join("docs/oj.md")).unwrap();
    let row = manual.lines().find(|line| line.starts_with("| `oj test -e")).unwrap();
    let flags = row.split('`').nth(3).unwrap();
    let w = Workspace::new();
    w.case("p/1", "1.0 2.0", "1.0  2.0")
        .case("p/2", "1000000001", "1000000000")
        .case("p/3", "1 2", "1\n2");
    assert_eq!(w.write("solutions/p.sh", "cat").verdicts(&format!("run {flags}")), "AC AC WA");
}

#[test]
fn contests_namings_are_judged_and_imported() {
    let w = Workspace::new();
    let pairs = [
        ("sum.in.1a", "sum.out.1a"),
        ("set/ts1_input.txt", "set/ts1_output.txt"),
        ("001.dat", "001.ans"),
        ("02", "02.a"),
        ("x.in", "x.sol"),
    ];
    for (input, answer) in pairs {
        w.write(&format!("t/{input}"), "2 3\n").write(&format!("t/{answer}"), "5\n");
    }
    w.write("sum.sh", SUM);
    let said = w.judge("run -d t -s sum.sh --json").exits(0);
    assert_eq!(
        [said.column("name"), said.column("verdict")],
        ["001 02 set/ts1 sum.1a x", "AC AC AC AC AC"]
    );
    w.judge("import t --as p").exits(0).says(&["5 cases"]);
    w.write("day/input.txt", "1 2")
        .write("day/answers.txt", "4")
        .judge("run -d day -s sum.sh")
        .exits(1)
        .says(&["WA"]);
}

#[test]
fn unpaired_data_is_named_everywhere_and_fails_check() {
    let w = Workspace::with_sum();
    w.write("problems/sum/big_input.txt", "1 1");
    for (command, code) in
        [("run", 0), ("check", 1), ("list", 0), ("import problems/sum --as copy", 0)]
    {
        w.judge(command).exits(code).says(&["big_input.txt"]);
    }
}

#[test]
fn a_compiled_program_is_no_answer() {
    let w = Workspace::new();
    fs::copy("/bin/sh", w.path("a.out")).unwrap();
    assert_eq!(w.write("a.in", "1").verdicts("run -d . -c cat"), "UNCHECKED");
}

#[test]
fn slips_in_an_answer_or_a_flag_are_named() {
    let w = Workspace::new();
    w.case("p/1", "5\n", "5\r\n\x1a").judge("run p -c cat").says(&["Ctrl-Z"]);
    w.case("p/1", "7.5", "1.25").judge("run p -c cat -e 1e6").says(&["did you mean 1e-6"]);
}
