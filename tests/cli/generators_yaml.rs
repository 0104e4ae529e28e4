//! BAPCtools' `generators.yaml`, the tests of a package's validators, and custom graders.

use crate::support::Workspace;

fn calling_for(data: &str) -> Workspace {
    let w = Workspace::kattis("limits: {time_limit: 20}\nconstants: {most: 7}");
    w.shell("rm -r pkg/data").exits(0);
    w.write("pkg/generators/generators.yaml", data).write("pkg/generators/gen.sh", "echo $1 $2");
    w
}

#[test]
fn cases_are_made_with_the_names_and_seeds_of_bapctools() {
    let w = calling_for(
        "data:
  sample:
    data:
      - shown: {in.statement: '1 1'}
      - : {in: 1 2}
  secret:
    include: [sample]
    data:
      - random: {generate: 'gen.py {seed} 10', count: 2}
      - most: gen.sh {{most}} 1
      - by-hand: {copy: manual/a}
      - old: manual/b.in
      - files: writes.sh {name}
      - again: {generate: 'even.sh {seed} 10', retries: 2}
generators:
  gen.py: [gen.sh]",
    );
    w.write("pkg/generators/manual/a.in", "3 4\n")
        .write("pkg/generators/manual/a.ans", "07\n")
        .write("pkg/generators/manual/b.in", "5 6\n");
    w.write("pkg/generators/writes.sh", "echo noise; echo 8 9 > $1.in; echo ' 17' > $1.ans")
        .write("pkg/generators/even.sh", "test $(($1 % 2)) = 0 && echo 0 0");
    w.judge("gen -d pkg --out made").exits(0);
    let made =
        |name: &str| w.read(&format!("made/{name}.in")) + &w.read(&format!("made/{name}.out"));
    for (name, files) in [
        ("sample/2", "1 2\n3\n"),
        ("secret/2", "1 2\n3\n"),
        ("secret/3-random-1", "1438169198 10\n1438169208\n"),
        ("secret/4-random-2", "2029072358 10\n2029072368\n"),
        ("secret/5-most", "7 1\n8\n"),
        ("secret/6-by-hand", "3 4\n07\n"),
        ("secret/7-old", "5 6\n11\n"),
        ("secret/8-files", "8 9\n 17\n"),
        ("secret/9-again", "0 0\n0\n"),
    ] {
        assert_eq!(made(name), files, "{name}");
    }
    assert_eq!(w.files("made").len(), 18);
    w.write("pkg/generators/manual/a.ans", "7\n")
        .judge("check -d pkg")
        .exits(0)
        .says(&["9 of 9 cases"])
        .omits("duplicate");
    assert!(!w.path("pkg/data").exists());
}

#[test]
fn settings_that_a_generator_writes_are_not_dropped_in_silence() {
    let w = calling_for("data: {secret: {data: {a: gen.sh}}}");
    w.write("pkg/generators/gen.sh", "echo 1 2; echo 'args: [x]' > testcase.yaml");
    w.judge("check -d pkg").exits(3).says(&["wrote `testcase.yaml`"]);
}

#[test]
fn files_in_data_are_used_only_while_they_are_what_the_generator_makes() {
    let w = calling_for("data: {secret: {data: {a: gen.sh 2 2}}}");
    w.write("pkg/data/secret/a.in", "2 2\n").write("pkg/data/secret/a.ans", "5\n");
    assert_eq!(w.verdicts("check -d pkg"), "WA");
    w.write("pkg/data/secret/a.in", "2 3\n")
        .judge("check -d pkg")
        .exits(0)
        .says(&["not what their generators make"]);
    for broken in ["gen.sh", "missing.sh"] {
        w.write("pkg/generators/gen.sh", "exit 1").write(
            "pkg/generators/generators.yaml",
            format!("data: {{secret: {{data: {{a: {broken}}}}}}}"),
        );
        w.judge("check -d pkg").exits(0).says(&["cannot be made again", broken]);
    }
    w.shell("rm -r pkg/data; judge check -d pkg").exits(3).says(&[
        "generators.yaml",
        "secret/a",
        "missing.sh",
    ]);
}

#[test]
fn a_link_to_a_validator_is_built_as_a_generator() {
    needs!("gcc");
    let w = calling_for("data: {secret: {data: {a: both}}}");
    let both = "#include <stdio.h>\n#include <string.h>\nint main(int n, char **words) { return strstr(strrchr(*words, '/'), \"generat\") ? puts(\"2 2\") < 0 : 42; }";
    w.write("pkg/input_validators/v/v.c", both)
        .link("pkg/generators/both", "../input_validators/v/");
    w.judge("check -d pkg").exits(0);
}

#[test]
fn group_settings_and_answers_come_from_the_file() {
    let w = calling_for(
        "solution: /generators/half.sh\ndata: {secret: {test_group.yaml: {output_validator_args: [float_tolerance, '0.2']}, data: {a: gen.sh 2 2}}}",
    );
    w.write("pkg/generators/half.sh", "echo 4.1").judge("check -d pkg").exits(0);
    w.write("pkg/generators/half.sh", "echo 9").judge("check -d pkg").exits(1).says(&["got WA"]);
}

#[test]
fn the_validators_are_held_to_their_own_tests() {
    let w = calling_for(
        "data:\n  secret: {data: {a: gen.sh 2 2}}\n  invalid_input: {data: {big: gen.sh 100 1}}\n  valid_output: {data: {spaces: {in: 1 1, ans: '2', out: ' 2 '}}}",
    );
    w.write("pkg/input_validators/v.sh", "read a b; test $a -le 99 && exit 42; exit 43");
    for (extension, text) in [("in", "1 1"), ("ans", "2"), ("out", "3")] {
        w.write(&format!("pkg/data/invalid_outputs/three.{extension}"), text);
    }
    w.judge("check -d pkg").exits(0).omits("not used");
    w.write("pkg/input_validators/v.sh", "exit 42")
        .write("pkg/data/invalid_outputs/three.out", "2");
    w.judge("check -d pkg")
        .exits(1)
        .says(&["invalid_input/big is meant to be", "invalid_outputs/three is meant to be"]);
}

#[test]
fn a_custom_grader_scores_its_groups() {
    let w = Workspace::kattis("type: scoring\nlimits: {time_limit: 20}");
    w.write("pkg/data/testdata.yaml", "grader_flags: ignore_sample\non_reject: continue")
        .write("pkg/data/secret/testdata.yaml", "grading: custom\ngrader_flags: 21\nrange: 0 42")
        .write(
            "pkg/graders/g.sh",
            "n=$(grep -c 'AC 1'); test $n = 2 && echo AC $((n * $1)) || echo WA 5",
        );
    let report = w.judge("check -d pkg --json").exits(0).json();
    assert_eq!([&report["results"][0]["score"], &report["results"][1]["score"]], [42.0, 0.0]);
    for grader in ["echo AC", "echo JE 0", "echo AC 1; exit 1"] {
        w.write("pkg/graders/g.sh", grader)
            .judge("check -d pkg")
            .exits(3)
            .says(&["the grader g.sh"]);
    }
}
