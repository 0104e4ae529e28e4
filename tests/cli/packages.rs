//! Other tools' packages, read in place.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{SUM, Workspace};

#[test]
fn a_legacy_package_brings_its_order_flags_limits_and_expectations() {
    let w = Workspace::kattis(
        "name: Sum\nvalidator_flags: float_tolerance 0.01\nlimits:\n  memory: 128\nkeywords:\n",
    );
    w.write("pkg/submissions/accepted/close.sh", "read a b; echo ' ' $((a + b)).001")
        .write("pkg/submissions/runtime_error/r.sh", "exit 1");
    w.write("pkg/submissions/accepted/x.zig", "")
        .write("pkg/submissions/other/c.sh", "# @EXPECTED_RESULTS@: CORRECT, WRONG-ANSWER\necho 3");
    w.write("pkg/input_validators/v.viva", "")
        .script("pkg/input_validators/v/build", "printf '#!/bin/sh\\nexit 42' > run")
        .write("pkg/data/bad/1.in", "");
    let before = w.files("pkg");
    w.judge("check -d pkg").exits(0).says(&[
        "5 of 5 solutions",
        "x.zig",
        "no language is declared for .zig",
        "v.viva is skipped",
        "is derived",
        "128 MiB",
    ]);
    assert_eq!(
        w.write("mine.sh", SUM)
            .judge("-C pkg run -d . -s ../mine.sh --json")
            .exits(0)
            .column("name"),
        "sample/1 secret/10 secret/9"
    );
    assert_eq!(w.files("pkg"), before);
    w.write("pkg/.timelimit", "1.5\n")
        .shell("mkdir problems; mv pkg problems; judge run pkg -s mine.sh")
        .exits(0)
        .says(&["1.5 s"]);
    w.write("problems/pkg/problem.yaml", "validator_flags: nonsense")
        .judge("check")
        .exits(3)
        .says(&["no flag `nonsense`"]);
}

#[test]
fn legacy_groups_inherit_their_grading() {
    let w = Workspace::kattis("type: scoring\nlimits: {time_limit: 9}");
    w.write(
        "pkg/data/testdata.yaml",
        "on_reject: continue\nrange: 0 50\ngrader_flags: ignore_sample",
    );
    w.write(
        "pkg/data/secret/testdata.yaml",
        "accept_score: 25\ngrader_flags: sum accept_if_any_accepted",
    )
    .write("pkg/submissions/partially_accepted/p.sh", "echo 42");
    w.judge("check -d pkg").exits(0).says(&["score 50/50", "score 25/50"]);
    w.write("pkg/data/secret/testdata.yaml", "grading: custom")
        .judge("run -d pkg")
        .exits(2)
        .says(&["the grader graders/* cannot be run"]);
}

#[test]
fn a_2025_package_has_constants_files_groups_and_declared_verdicts() {
    let w = Workspace::new();
    w.write("pkg/problem.yaml", "problem_format_version: 2025-09\ntype: [scoring]\nconstants: {two: 2}\nlimits: {time_limit: 9.5}");
    w.write("pkg/output_validator/v.sh", "read n; test $n = $(cat $2) || { echo off > $3judgemessage.txt; exit 43; }; test $4 = x{{two}} && echo 0.5 > $3score_multiplier.txt; exit 42");
    w.write(
        "pkg/data/secret/a/test_group.yaml",
        "max_score: 40\nscore_aggregation: sum\nargs: ['{{two}}']\noutput_validator_args: [x2]",
    );
    w.write(
        "pkg/data/secret/b/test_group.yaml",
        "max_score: 60\nrequire_pass: secret/a\nargs: ['5']\noutput_validator_args: [y]",
    );
    for (name, answer) in [("a/1", "14"), ("b/1", "35")] {
        w.write(&format!("pkg/data/secret/{name}.in"), "")
            .write(&format!("pkg/data/secret/{name}.ans"), answer);
        w.write(&format!("pkg/data/secret/{name}.out"), "for show")
            .write(&format!("pkg/data/secret/{name}.files/n"), "7");
    }
    w.write("pkg/include/default/times.inc", "times_() { echo $(($1 * $2)); }")
        .write("pkg/submissions/accepted/a.sh", ". $(dirname $0)/times.inc; times_ $(cat n) $1");
    w.write("pkg/submissions/rejected/r.sh", "echo 14");
    w.write("pkg/submissions/submissions.yaml", "accepted/a.sh: {score: 80}\nrejected/*:\n  message: 'off'\n  secret/a: {permitted: [AC], score: 20}\n");
    w.judge("check -d pkg").exits(0).says(&["score 80/100", "9.5 s"]);
    w.write("pkg/submissions/rejected/r.sh", "echo 35")
        .judge("check -d pkg")
        .exits(1)
        .says(&["got WA on secret/a/1"]);
    w.write("pkg/problem.yaml", "problem_format_version: 2025-09\ntype: submit-answer")
        .judge("check -d pkg")
        .says(&["`submit-answer` are not supported"]);
}

#[test]
fn a_program_may_be_a_folder() {
    needs!("gcc");
    let w = Workspace::kattis("limits: {time_limit: 9}");
    w.write("pkg/submissions/accepted/two/add.c", "int add(int a, int b) { return a + b; }")
        .write("pkg/submissions/accepted/two/add.h", "int add(int, int);");
    w.write("pkg/submissions/accepted/two/z.c", "#include <stdio.h>\n#include \"add.h\"\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }");
    w.judge("check -d pkg").exits(0).says(&["3 of 3 solutions"]);
    w.write("pkg/submissions/accepted/two/add.c", "int add(int a, int b) { return a; }")
        .judge("check -d pkg")
        .exits(1);
}

const POLYGON: &str = r#"<problem><names><name language="english" value="Sum"/></names>
<judging input-file="" output-file=""><testset name="tests"><time-limit>9000</time-limit><memory-limit>67108864</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="manual" group="1" points="30"/><test method="generated" cmd="gen 20" group="2" points="35"/><test cmd="gen 1" from-file="3" group="2" points="35"/></tests>
<groups><group name="1" points-policy="each-test"/><group name="2" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group></groups>
</testset></judging>
<files><executables><executable><source path="files/gen.sh" type="sh"/></executable></executables></files>
<assets><checker name="std::ncmp.cpp" type="testlib"><source path="files/check.cpp" type="cpp.g++17"/></checker>
<validators><validator><source path="files/val.sh" type="sh"/></validator></validators>
<solutions><solution tag="wrong-answer"><source path="solutions/w.sh" type="sh"/></solution><solution tag="main"><source path="solutions/m.sh" type="sh"/></solution>
<solution tag="do-not-run"><source path="solutions/m.sh" type="sh"/></solution></solutions></assets></problem>"#;

fn polygon() -> Workspace {
    let w = Workspace::new();
    w.write("pkg/problem.xml", POLYGON)
        .write("pkg/tests/01", "1 2\r\n")
        .write("pkg/files/gen.sh", "echo $1 22; echo 2 1 > 3");
    w.write("pkg/files/val.sh", "test $3 = --group")
        .write("pkg/solutions/m.sh", SUM)
        .write("pkg/solutions/w.sh", "echo 3");
    w
}

#[test]
fn a_polygon_package_generates_what_it_lacks() {
    let w = polygon();
    let before = w.files("pkg");
    w.judge("check -d pkg").exits(0).says(&[
        "9 s, 64 MiB",
        "score 100/100",
        "2 of 3 cases passed, score 30/100",
        "tagged `do-not-run`",
    ]);
    assert_eq!(w.files("pkg"), before);
    w.write("pkg/tests/01.a", "4\r\n").judge("run -d pkg").exits(1).says(&["expected `4`"]);
}

const INFO: &str = "title = 'Sum'\ntimelimit = 9.0\n[[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'random.cpp'\nnumber = 1\n[[solutions]]\nname = 'wa.sh'\nexpect = 'WA'\n[params]\nTOP = 20\n";

fn library_checker() -> Workspace {
    let w = Workspace::new();
    w.write("lc/common/random.h", "#include <cstdio>\n")
        .write("lc/math/sum/info.toml", INFO)
        .write("lc/math/sum/gen/example_00.in", "1 2\n");
    let main = |body: &str| {
        format!("#include \"random.h\"\nint main(int, char** v) {{ long a, b; {body} }}")
    };
    w.write(
        "lc/math/sum/gen/random.cpp",
        format!("#include \"../params.h\"\n{}", main("printf(\"%lld %s\\n\", TOP, v[1]);")),
    );
    w.write(
        "lc/math/sum/sol/correct.cpp",
        main("scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b);"),
    )
    .write("lc/math/sum/sol/wa.sh", "echo 3");
    w.write(
        "lc/math/sum/verifier.cpp",
        format!("#include \"params.h\"\n{}", main("scanf(\"%ld\", &a); return a > TOP;")),
    );
    w.write("lc/math/sum/checker.cpp", main("fscanf(fopen(v[2], \"r\"), \"%ld\", &a); fscanf(fopen(v[3], \"r\"), \"%ld\", &b); return a == b ? 0 : 9;"));
    w
}

#[test]
fn library_checker_cases_are_generated_and_held_against_their_hashes() {
    needs!("g++", "sha256sum");
    let w = library_checker();
    let hashed = |input: &str| {
        w.shell(&format!("echo \"{{\\\"random_00.in\\\": \\\"$(echo {input} | sha256sum | cut -c-64)\\\"}}\" > lc/math/sum/hash.json; judge check -d lc/math/sum"))
    };
    hashed("20 0").exits(0).says(&["2 of 2 solutions"]);
    hashed("20 1").exits(3).says(&["does not match hash.json"]);
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(2015), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_package_is_loaded_or_refused(which in 0..5usize, at in 0.0..1.0f64, cut in 0..9usize, junk in "[-0-9\"<>:\\[\\]%./ae \n]{0,4}|nan|1e99|null") {
        let scored = || Workspace::kattis("problem_format_version: 2025-09\ntype: scoring");
        let (w, dir, file, text) = match which {
            0 => (polygon(), "pkg", "problem.xml", POLYGON),
            1 => (library_checker(), "lc/math/sum", "info.toml", INFO),
            2 => (Workspace::kattis(""), "pkg", "problem.yaml", "type: scoring\nvalidation: default\nlimits:\n  memory: 64\n  time_multiplier: 3\n  validation_passes: 2\nconstants: {a: 1}\n"),
            3 => (scored(), "pkg", "data/secret/test_group.yaml", "max_score: 70\nscore_aggregation: min\nrequire_pass: [sample]\ninput_validator_args: {v: [a]}\n"),
            _ => (scored(), "pkg", "submissions/submissions.yaml", "accepted/*:\n  score: [1, 100]\n  secret/*: {required: [AC]}\nwrong_answer: {permitted: [WA, AC]}\n"),
        };
        let at = (at * text.len() as f64) as usize;
        let said = w.write(&format!("{dir}/{file}"), format!("{}{junk}{}", &text[..at], &text[text.len().min(at + cut)..])).judge(&format!("list -d {dir}"));
        prop_assert!(said.code == Some(0) || (said.code == Some(2) && said.stderr.contains(dir) && said.stderr.contains("help:")), "{}", said.all());
    }
}

#[test]
fn a_long_interaction_has_room_unless_the_package_limits_it() {
    for (limit, verdicts) in [("", "AC AC AC"), ("  output: 8\n", "OLE OLE OLE")] {
        let yaml = format!("validation: custom interactive\nlimits:\n  time_limit: 30\n{limit}");
        let w = Workspace::kattis(&yaml);
        w.write("pkg/output_validators/v.sh", "test $(wc -c) = 9000000 && exit 42; exit 43")
            .write("long.sh", "head -c 9000000 /dev/zero");
        assert_eq!(w.verdicts("run -d pkg -s long.sh"), verdicts);
    }
}
