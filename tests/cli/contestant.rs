//! Flags, the personal configuration, Advent of Code's habits, and a small terminal.

use crate::support::{SUM, Workspace};

const SHOW_MACROS: &str = r#"#include <cstdio>
int main() { int unused; std::printf("%ld %d\n", __cplusplus / 100, LEVEL); }"#;

#[test]
fn flags_come_from_the_user_the_workspace_and_the_command_and_check_ignores_the_users() {
    needs!("g++");
    let w = Workspace::empty();
    let personal = "[languages.cpp]\nstandard = \"c++17\"\nbuild_flags = [\"-Wall\", \"-DLEVEL=1\"]\ndebug_build_flags = \"-ULEVEL -DLEVEL=2\"";
    w.write("../config/judge/config.toml", personal)
        .write("solutions/p.cpp", SHOW_MACROS)
        .case("p/1", "", "2017 1\n");
    w.judge("run p").exits(0).omits("unused variable");
    w.judge("run p -v").exits(0).says(&["unused variable"]);
    w.judge("run p --debug").exits(1).says(&["2017 2", "unused variable"]);
    w.judge("run p --flags '-ULEVEL -DLEVEL=3'").exits(1).says(&["2017 3", "--flags"]);
    w.judge("list p -v").says(&["g++ -O2 -std=c++17", "solutions/p.cpp -Wall"]);
    w.judge("check").exits(1).says(&["CE", "LEVEL"]);
    w.write("judge.toml", "[languages.cpp]\nstandard = \"c++14\"\ndebug_flags = [\"-DLOCAL\"]");
    w.judge("run p").exits(1).says(&["2014 1", "belong in `debug_build_flags`"]);
}

#[test]
fn a_personal_template_serves_every_workspace() {
    let w = Workspace::empty();
    w.write("../config/judge/templates/solution.py", "# mine: {problem}\n").judge("new x").exits(0);
    assert_eq!(w.read("solutions/x.py"), "# mine: x\n");
}

#[test]
fn a_checker_can_be_named_on_the_spot() {
    let w = Workspace::with_sum();
    w.write("any.sh", "test -s $2").write("solutions/sum.sh", "echo ' 3'");
    assert_eq!(w.verdicts("run sum --checker any.sh"), "AC AC");
    assert_eq!(w.verdicts("run sum --checker std::wcmp"), "AC WA");
    w.judge("run sum --checker anny.sh").exits(2).says(&["did you mean `any.sh`"]);
}

#[test]
fn labels_arguments_and_an_example_for_one_part() {
    let w = Workspace::new();
    let settings = "parts = 2\nlabels = true\nargs = [\"{input}\"]\n";
    w.write("problems/d/problem.toml", settings)
        .write(
            "solutions/d.sh",
            "read a b < $1; echo Day 1; echo Part 1: $((a + b)); echo Part 2: $((a * b))",
        )
        .case("d/1", "2 3\n", "5\n6\n")
        .case("d/2", "2 4\n", "-\n8\n")
        .case("d/3", "2 5\n", "Part 1: 7\nPart 2: 11\n")
        .case("d/4", "2 6\n", "-\n-\n");
    assert_eq!(w.verdicts("check"), "AC AC WA UNCHECKED");
    w.write("problems/d/problem.toml", settings.replace("true", "false"));
    assert_eq!(w.verdicts("check"), "WA WA WA UNCHECKED");
}

#[test]
fn a_run_of_several_problems_ends_with_their_times_and_the_total() {
    let w = Workspace::with_sum();
    w.case("two/1", "1 1\n", "2\n").write("solutions/two.sh", SUM);
    let said = w
        .judge("run --report r.md --report r.json")
        .exits(0)
        .says(&["\nsum    AC ", "\ntwo    AC "]);
    let report: serde_json::Value = serde_json::from_str(&w.read("r.json")).unwrap();
    let slowest = |result: &serde_json::Value| {
        result["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["cpu_ms"].as_f64().unwrap())
            .fold(0.0, f64::max)
    };
    let total: f64 = report["results"].as_array().unwrap().iter().map(slowest).sum();
    let shown = said.stdout.lines().find_map(|line| line.strip_prefix("total")).unwrap().trim();
    assert!(
        (shown.trim_end_matches(" ms").parse::<f64>().unwrap() - total).abs() < 0.51,
        "{shown} {total}"
    );
    assert!(w.read("r.md").contains(&format!("**Total** | | | | | **{shown}**")));
}

#[test]
fn a_small_terminal_gets_whole_words_and_watch_keeps_the_verdict_on_it() {
    needs!("script");
    let w = Workspace::new();
    for number in 1..6 {
        w.case(&format!("p/a-rather-long-name-of-a-case-{number}"), "1 2\n".repeat(9), "3\n");
    }
    w.write("solutions/p.sh", "echo 3; echo something unwanted that goes on");
    let in_terminal = |command: &str| {
        let said = w.shell(&format!(
            "NO_COLOR=1 TERM=dumb script -qec 'stty cols 80 rows 24; {command}' /dev/null || true"
        ));
        said.stdout.replace('\r', "")
    };
    let wide = w.judge("run p").stdout;
    let narrow = in_terminal("judge run p");
    assert!(wide.lines().any(|line| line.chars().count() > 80));
    assert!(narrow.lines().all(|line| line.chars().count() <= 80), "{narrow}");
    let words = |text: &str| {
        text.split_whitespace()
            .filter(|word| word.chars().all(char::is_alphabetic))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    assert_eq!(words(&narrow), words(&wide));

    let watched = in_terminal(
        "judge run p -w --report r.json & until test -s r.json; do sleep 0.1; done; kill $!; wait",
    );
    let screen: Vec<_> = watched.rsplit("\x1b[2J").next().unwrap().lines().collect();
    assert!(screen.len() < 24 && screen[1].contains("WA"), "{watched}");
    assert!(screen.last().unwrap().starts_with("WA, 0 of 5 cases passed"), "{watched}");
}
