//! Juries' repositories, and the corners of their formats.

use crate::support::{SUM, Workspace};

const TASK: &str = "name: t\ntime_limit: 30\nmemory_limit: 256\ninfile: ''\noutfile: ''\n";

fn add_task(w: &Workspace, dir: &str, answer: &str) {
    w.write(&format!("{dir}/task.yaml"), TASK).write(&format!("{dir}/sol/solution.sh"), SUM);
    w.write(&format!("{dir}/input/input0.txt"), "1 2\n")
        .write(&format!("{dir}/output/output0.txt"), answer);
}

#[test]
fn packages_are_found_at_any_depth_and_a_broken_one_hides_none() {
    let w = Workspace::new();
    add_task(&w, "repo/round1/day1/plus", "3\n");
    add_task(&w, "repo/round2/minus", "4\n");
    w.write("repo/round2/broken/task.yaml", "[")
        .write("repo/other/init.yml", "")
        .write("repo/other/1.in", "");
    let said = w
        .judge("check -d repo --json")
        .exits(1)
        .says(&["broken/task.yaml", "a DMOJ problem"])
        .json();
    let results = said["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| format!("{} {}", result["problem"], result["verdict"]).replace('"', ""));
    assert_eq!(Vec::from_iter(results), ["repo/round1/day1/plus AC", "repo/round2/minus WA"]);
    w.judge("run -d repo/other -c cat").exits(2).says(&["init.yml", "put a problem.toml"]);
}

#[test]
fn a_tasks_programs_open_its_files_by_relative_paths_and_see_their_changes() {
    let w = Workspace::new();
    w.write("t/task.yaml", TASK)
        .write("t/sol/solution.sh", SUM)
        .write("t/gen/GEN", "#ST: 100\nstatement/sample.txt\n");
    w.write("t/gen/generator.sh", "cat $1")
        .write("t/gen/validator.sh", "read a b; test $b -le $(cat gen/most.txt)");
    w.write("t/statement/sample.txt", "20 22\n")
        .write("t/gen/most.txt", "50")
        .judge("check -d t")
        .exits(0);
    w.write("t/gen/most.txt", "21").judge("check -d t").says(&["invalid"]);
    w.write("t/statement/sample.txt", "2 2\n").judge("check -d t").exits(0);
}

#[test]
fn cms_takes_its_subtasks_from_three_keys_and_a_lone_one_is_all_or_nothing() {
    let w = Workspace::new();
    w.write("t/sol/solution.sh", "cat")
        .write("t/gen/generator.sh", "echo $1")
        .write("small.sh", "cut -c1");
    let score = |keys: &str, list: &str| {
        w.write("t/task.yaml", format!("{TASK}{keys}"))
            .write("t/gen/GEN", list)
            .judge("run -d t -s small.sh --json")
            .json()["results"][0]["score"]
            .as_f64()
    };
    let keys = "score_type: GroupMin\nscore_type_parameters: [[60, 2], [40, 1]]\n";
    assert_eq!(score(keys, "#ST: 30\n1\n#ST: 70\n2\n30\n"), Some(30.0));
    assert_eq!(score(&format!("{keys}n_input: 3"), "#ST: 30\n1\n#ST: 70\n2\n30\n"), Some(60.0));
    assert_eq!((score("", "#ST: 100\n1\n30\n"), score("", "1\n30\n")), (Some(0.0), Some(50.0)));
}

#[test]
fn what_tps_exports_for_cms_has_its_limits_checker_and_subtasks() {
    let w = Workspace::new();
    w.write("t/problem.json", r#"{"code": "t", "name": "T", "time_limit": 30, "memory_limit": 134217728, "task_type": "Batch", "task_type_params": "{}"}"#);
    w.write("t/subtasks/1-small.json", r#"{"score": 30, "testcases": ["1"]}"#)
        .write("t/subtasks/2-all.json", r#"{"score": 70, "testcases": ["1", "2"]}"#);
    w.write("t/tests/1.in", "")
        .write("t/tests/1.out", "5")
        .write("t/tests/2.in", "")
        .write("t/tests/2.out", "1");
    w.write("t/checker/checker.sh", "test $(cat $3) -le $(cat $2) && echo 1 || echo 0")
        .write("two.sh", "echo 2");
    let result = &w.judge("run -d t -s two.sh --json").json()["results"][0];
    assert_eq!(
        (result["score"].as_f64(), result["memory_limit_kib"].as_u64()),
        (Some(30.0), Some(131_072))
    );
}

#[test]
fn an_answer_validator_gets_the_input_and_can_fail_the_check() {
    let w = Workspace::kattis("limits: {time_limit: 30}");
    w.write(
        "pkg/answer_validators/most.sh",
        "read a b < $1; read sum; test $sum -le $((2 * a)) && exit 42; exit 43",
    );
    w.judge("check -d pkg")
        .exits(1)
        .says(&["the answer of secret/9 is invalid"])
        .omits("the answer of secret/10");
}

#[test]
fn older_generator_lists_and_hashes_in_arguments_are_read_as_bapctools_does() {
    let w = Workspace::kattis("limits: {time_limit: 30}");
    w.write("pkg/generators/say.sh", "echo \"$@\"").write("pkg/generators/generators.yaml", "data:\n  secret:\n    data:\n      - even: say.sh 2 4\n        odd: {input: say.sh 1 3}\n      - wall: {generate: 'say.sh 1 1 #.#', ans: '2'}\n");
    w.judge("gen -d pkg -o made");
    assert_eq!(
        ["1-even", "1-odd", "2-wall"].map(|name| w.read(&format!("made/secret/{name}.in"))),
        ["2 4\n", "1 3\n", "1 1 #.#\n"]
    );
}

#[test]
fn a_layout_that_would_be_misread_is_refused() {
    let w = Workspace::kattis("");
    std::fs::remove_file(w.path("pkg/problem.yaml")).unwrap();
    w.judge("check -d pkg").exits(0);
    w.write("pkg/output_validators/v/v.py", "");
    w.judge("check -d pkg").exits(2).says(&["but no problem.yaml"]);

    for problem in ["a", "b"] {
        w.write(&format!("own/{problem}/input/1.txt"), "1\n")
            .write(&format!("own/{problem}/output/1.txt"), "1\n");
        w.write(&format!("own/{problem}/solutions/s.sh"), "cat");
    }
    w.judge("list -d own").exits(2).says(&["several problems: own/a", "own/b"]);
    w.judge("run -d own/a -s own/a/solutions/s.sh").exits(0);
}

#[test]
fn a_zip_beside_packages_is_named() {
    let w = Workspace::kattis("");
    w.write("other.zip", "").write("pkg.zip", "");
    w.judge("list -d .").exits(0).says(&["other.zip is not opened"]).omits("pkg.zip");
}
