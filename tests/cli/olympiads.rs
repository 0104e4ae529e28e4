//! The tasks of CMS, task-maker and TPS.

use crate::support::{SUM, Workspace};

const STREAMS: &str = "name: sum\ntime_limit: 20\nmemory_limit: 64\ninfile: ''\noutfile: ''\n";
/// It is right while the first number is below 10.
const SMALL: &str = "read a b; echo $((a % 10 + b))";

fn italian(plan_file: &str, plan: &str) -> Workspace {
    let w = Workspace::empty();
    w.write("t/task.yaml", STREAMS)
        .write(&format!("t/gen/{plan_file}"), plan)
        .write("t/gen/generator.sh", "echo $1 $2")
        .write(
            "t/gen/validator.sh",
            "read a b < $1; test $TM_SUBTASK != 0 || test $a -le $(cat constraints.yaml)",
        )
        .write("t/gen/constraints.yaml", "9")
        .write("t/gen/by-hand.txt", "7 7\n")
        .write("t/sol/solution.sh", SUM)
        .write("t/sol/small.sh", SMALL);
    w
}

const GEN: &str = "# a comment\n#ST: 30\n#STNAME: small\n1 2  # another\n#COPY: gen/by-hand.txt\n\n#ST: 70\n#STNAME: large\n#STDEP: small\n20 22\n30 1\n";

/// Each solution's score, and the verdicts of its cases.
fn standings(w: &Workspace, code: i32) -> Vec<String> {
    let standing = |result: &serde_json::Value| {
        let verdicts: Vec<_> = result["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["verdict"].as_str().unwrap())
            .collect();
        format!("{} {}", result["score"], verdicts.join(" "))
    };
    w.judge("check -d t --json").exits(code).json()["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(standing)
        .collect()
}

#[test]
fn gen_makes_the_subtasks_and_only_the_model_is_held_to_full_marks() {
    let w = italian("GEN", GEN);
    assert_eq!(standings(&w, 0), ["100.0 AC AC AC AC", "30.0 AC AC WA SKIPPED"]);
    assert_eq!(w.verdicts("run -d t -s t/sol/small.sh"), "AC AC WA WA");
    w.write("t/sol/small.sh", "read a b; test $a != 1 && echo $((a + b))");
    assert_eq!(standings(&w, 0)[1], "0.0 RE SKIPPED SKIPPED SKIPPED");
    w.write("t/gen/constraints.yaml", "5")
        .judge("check -d t")
        .exits(1)
        .says(&["the input of 1 is invalid", "group small"]);
}

#[test]
fn a_binary_input_arrives_byte_for_byte() {
    let w = Workspace::empty();
    w.write("t/task.yaml", STREAMS)
        .write("t/input/input0.txt", b"\xff\xfe\0\0\r\n\0\0")
        .write("t/output/output0.txt", "ff fe 00 00 0d 0a 00 00\n")
        .write("t/sol/solution.sh", "od -An -tx1");
    assert_eq!(standings(&w, 0), ["100.0 AC"]);
}

#[test]
fn a_generators_argument_can_name_a_file_of_the_task() {
    let w = italian("GEN", "gen/by-hand.txt\n");
    w.write("t/gen/generator.sh", "cat $1").judge("gen -d t --out first").exits(0);
    assert_eq!(w.read("first/0.in"), "7 7\n");
    w.write("t/gen/by-hand.txt", "8 1\n").judge("gen -d t --out second").exits(0);
    assert_eq!(w.read("second/0.in"), "8 1\n");
}

#[test]
fn a_subtask_with_points_and_no_case_fails_the_check() {
    italian("GEN", "#ST: 50\n#ST: 50\n3 4\n").judge("check -d t").exits(1).says(&["subtask-1"]);
}

#[test]
fn with_no_model_the_kept_outputs_are_the_answers() {
    let w = italian("GEN", "#COPY: gen/by-hand.txt\n1 2\n");
    w.write("t/output/output0.txt", "14\n").write("t/output/output1.txt", "4\n");
    w.shell("rm t/sol/solution.sh").exits(0);
    assert_eq!(standings(&w, 0), ["50.0 AC WA"]);
}

#[test]
fn with_no_list_of_cases_the_score_parameters_give_the_subtasks() {
    let w = italian("unused", "");
    for (number, input, output) in [(0, "1 2\n", "3\n"), (1, "20 1\n", "21\n")] {
        w.write(&format!("t/input/input{number}.txt"), input)
            .write(&format!("t/output/output{number}.txt"), output);
    }
    w.append("t/task.yaml", "score_type: GroupMin\nscore_type_parameters: [[30, 1], [70, 1]]\n");
    assert_eq!(standings(&w, 0), ["100.0 AC AC", "30.0 AC WA"]);
}

#[test]
fn a_stub_serves_a_language_that_has_no_grader() {
    needs!("python3");
    let w = italian("GEN", "1 2\n");
    w.write("t/sol/stub.py", "import solution\nprint(solution.add(*map(int, input().split())))")
        .write("t/sol/z.py", "def add(a, b):\n    return a + b");
    assert_eq!(standings(&w, 0), ["100.0 AC"; 3]);
}

#[test]
fn check_comments_are_held_to() {
    let w = italian("GEN", GEN);
    for (comments, code, said) in [
        ("# @check-accepted: small\n# @check-wrong-answer: l*", 0, "AC in small; WA in large"),
        ("# @check-zero: large", 0, "a failure in large"),
        ("# @check-accepted: *", 1, "got WA on 2"),
        ("# @check-runtime-error: large", 1, "RE"),
        ("# @check-partial-score: large", 1, "large"),
        ("# @check-accepted: medium", 1, "`medium` matches no subtask"),
        ("# @check-acepted: small", 1, "`acepted`"),
    ] {
        w.write("t/sol/small.sh", format!("{comments}\n{SMALL}"))
            .judge("check -d t")
            .exits(code)
            .says(&[said]);
    }
}

#[test]
fn cases_gen_has_named_generators_validators_and_constraints() {
    let plan = ": GEN default gen/generator.sh A B\n: GEN twice gen/twice.sh A\n: VAL default gen/validator.sh\n: CONSTRAINT 1 <= $A <= 99
: SUBTASK 30.5 the small\n: CONSTRAINT $A < 10\n1 '2'\n: COPY gen/by-hand.txt\n: SUBTASK 69.5\n: RUN twice 20\n: GEN twice\n30 # a comment\n";
    let w = italian("cases.gen", plan);
    w.write("t/gen/twice.sh", "echo $1 $1").write("t/gen/GEN", "ignored");
    assert_eq!(standings(&w, 0), ["100.0 AC AC AC AC", "30.5 AC AC WA SKIPPED"]);
    for (from, to, said) in [
        ("1 '2'", "10 2", "cases.gen:7: the case breaks the constraint $A < 10"),
        ("RUN twice", "RUN other", "`other` is not declared"),
    ] {
        w.write("t/gen/cases.gen", plan.replace(from, to))
            .judge("check -d t")
            .exits(2)
            .says(&[said]);
    }
}

#[test]
fn kept_cases_go_through_the_named_files_a_grader_and_a_checker() {
    needs!("g++");
    let w = Workspace::empty();
    let grader = "#include <fstream>\n#include \"sum.h\"\n#ifdef EVAL\nint main() { int a, b; std::ifstream(\"input.txt\") >> a >> b; std::ofstream(\"output.txt\") << sum(a, b); }\n#endif";
    w.write("t/task.yaml", "nome_breve: sum\ntimeout: 20\nn_input: 2")
        .write("t/sol/grader.cpp", grader)
        .write("t/sol/sum.h", "int sum(int, int);")
        .write("t/sol/soluzione.cpp", "int sum(int a, int b) { return a + b; }")
        .write("t/sol/off.cpp", "int sum(int a, int b) { return a + b + (a > 1); }")
        .write("t/sol/template.cpp", "to be written")
        .write("t/cor/correttore.sh", "test $(cat $2) = $(cat $3) && echo 1.0 || echo 0.5");
    for (number, input, output) in [(0, "1 2", "3"), (1, "2 2", "4")] {
        w.write(&format!("t/input/input{number}.txt"), input)
            .write(&format!("t/output/output{number}.txt"), output);
    }
    assert_eq!(standings(&w, 0), ["100.0 AC AC", "75.0 AC WA", "0.0 "]);
    w.write("t/output/output1.txt", "5")
        .judge("check -d t")
        .exits(1)
        .says(&["soluzione.cpp: expected AC"]);
    w.shell("rm t/input/input1.txt; judge check -d t").exits(1).says(&["input/input1.txt"]);
}

#[test]
fn each_process_of_a_communication_task_has_its_own_sandbox() {
    let w = Workspace::empty();
    let manager = "read n; exec 3>$2 4<$1 5>$4 6<$3; echo $n >&3; read m <&4; echo $m >&5; read r <&6; test \"$r\" = $((2 * n + 1)) && echo 1 || echo 0";
    let solution = "exec 3<$1 4>$2; read n <&3; if test $3 = 0; then echo $((2 * n)); else echo $((n + 1)); fi >&4";
    w.write("t/task.yaml", "name: t\ntime_limit: 20\nnum_processes: 2\nuser_io: fifo_io")
        .write("t/input/input0.txt", "20\n")
        .write("t/check/manager.sh", manager)
        .write("t/sol/solution.sh", solution)
        .write("t/sol/x-crash.sh", format!("{solution}; exit $3"));
    assert_eq!(standings(&w, 0), ["100.0 AC", "0.0 RE"]);
    if !w.lacks_sandbox() {
        let cheat = "exec 3<$1 4>$2; read n <&3; if test $3 = 0; then echo $n > note; echo $PWD; sleep 0.1; else echo $((2 * $(cat $n/note) + 1)); fi >&4";
        assert_ne!(
            w.write("cheat.sh", cheat)
                .write(
                    "judge.toml",
                    "[languages.sh]\nextensions = ['sh']\nrun = ['sh', '{source}']"
                )
                .verdicts("run -d t -s cheat.sh"),
            "AC"
        );
    }
}

#[test]
fn what_is_left_out_is_named_and_a_problem_toml_can_take_over() {
    let w = italian("GEN", GEN);
    w.write("t/task.yaml", "output_only: True").judge("check -d t").exits(2).says(&["output-only"]);
    w.write("t/task.toml", "").judge("check -d t").exits(2).says(&["task.toml"]);
    w.write("t/problem.toml", "compare = 'tokens'")
        .write("t/input/input0.txt", "1")
        .write("t/output/output0.txt", "1");
    assert_eq!(w.verdicts("run -d t -c cat"), "AC");
}

fn tps(kind: &str) -> Workspace {
    let w = Workspace::empty();
    let subtasks = r#"{"global_validators": ["any.sh"], "subtask_sensitive_validators": ["each.sh {subtask}"], "subtasks": {
        "samples": {"index": 0, "score": 0}, "small": {"index": 1, "score": 30}, "large": {"index": 2, "score": 70}}}"#;
    w.write("t/problem.json", format!(r#"{{"name": "sum", "type": "{kind}", "time_limit": 20.0, "memory_limit": 64, "has_checker": false}}"#))
        .write("t/subtasks.json", subtasks)
        .write("t/solutions.json", r#"{"model.sh": {"verdict": "model_solution"}}"#)
        .write("t/validator/any.sh", "read a b; test $b")
        .write("t/validator/each.sh", "read a b; test $1 = large || test $a -le 9")
        .write("t/gen/data", "@subtask samples\nmanual 1.in\n@testset more\nmake 3 4\n@subtask small\n@include samples more\n@subtask large\n@include small\n# a comment\nmake 20 22\n")
        .write("t/gen/make.sh", "echo $1 $2")
        .write("t/gen/manual/1.in", "1 2\n")
        .write("t/solution/model.sh", SUM);
    w
}

#[test]
fn tps_verdicts_and_their_exceptions_are_held_to() {
    let w = tps("Batch");
    w.write("t/solution/small.sh", SMALL);
    assert_eq!(w.judge("check -d t --json").exits(0).column("name"), "0-01 more-01 2-01");
    for (entry, code) in [
        (r#""incorrect", "except": {"small": "correct"}"#, 0),
        (r#""correct", "except": {"large": "failed"}"#, 0),
        (r#""partially_correct""#, 0),
        (r#""incorrect", "except": {"samples": "correct"}"#, 1),
        (r#""time_limit""#, 1),
        (r#""correct""#, 1),
        (r#""wrong""#, 2),
    ] {
        w.write("t/solutions.json", format!(r#"{{"model.sh": {{"verdict": "model_solution"}}, "small.sh": {{"verdict": {entry}}}}}"#));
        w.judge("check -d t").exits(code);
    }
}

#[test]
fn a_tps_generators_argument_can_name_a_file_beside_it() {
    let w = tps("Batch");
    w.write("t/gen/echo.sh", "cat $1").append("t/gen/data", "echo manual/1.in\n");
    w.judge("gen -d t --out made").exits(0);
    assert_eq!(w.read("made/2-02.in"), "1 2\n");
}

#[test]
fn tps_inputs_get_their_header_or_are_taken_from_tests() {
    let w = tps("Batch");
    w.write("t/gen/input.footer", "end\n").judge("gen -d t --out made").exits(0);
    assert_eq!([w.read("made/0-01.in"), w.read("made/2-01.in")], ["1 2\nend\n", "20 22\nend\n"]);
    w.shell("mv made t/tests; rm t/gen/data").exits(0);
    w.write("t/tests/mapping", "samples 0-01\nsmall more-01\nlarge 2-01\n")
        .judge("check -d t")
        .exits(0)
        .says(&["score 100/100"]);
    w.append("t/tests/mapping", "small 2-01\n")
        .judge("check -d t")
        .exits(1)
        .says(&["2-01 is invalid"]);
    w.write("t/tests/mapping", "small more-01\nsmall 1-09\n")
        .judge("check -d t")
        .exits(1)
        .says(&["1-09", "subtask large"]);
}

#[test]
fn only_one_file_passes_between_two_steps() {
    let w = tps("TwoSteps");
    w.write(
        "t/solution/model.sh",
        "if test $1 = 0; then cat > $2; echo ignored; else read a b < $2; echo $((a + b)); fi",
    )
    .write(
        "t/solution/cheat.sh",
        "if test $1 = 0; then cat > note; else read a b < note; echo $((a + b)); fi",
    )
    .write("t/solution/peek.sh", SUM);
    assert_eq!(
        standings(&w, 0),
        ["100.0 AC AC AC", "0.0 WA SKIPPED SKIPPED", "0.0 WA SKIPPED SKIPPED"]
    );
}

#[test]
fn a_tps_manager_gets_a_log_and_its_solution_a_number() {
    let w = tps("Communication");
    w.write("t/grader/manager.sh", "read a b; exec 3>$2 4<$1; echo $a $b >&3; read r <&4; echo log > $3 && test $r = $((a + b)) && echo 1 || echo 0");
    w.write("t/solution/model.sh", "read a b; echo $((a + b + ${1:-9}))")
        .judge("check -d t")
        .exits(0);
    tps("OutputOnly").judge("check -d t").exits(2).says(&["OutputOnly", "not supported"]);
}
