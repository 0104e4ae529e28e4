//! What has been promised: help, exit codes, JSON, and a stored workspace and result.
//!
//! `SNAPSHOTS=overwrite cargo test` records new help and JSON. Nothing in `tests/frozen` is ever changed.

use crate::support::{Workspace, snapshot};

const COMMANDS: &[&str] = &[
    "scale",
    "harden",
    "export",
    "grade",
    "run",
    "format",
    "exec",
    "bundle",
    "check",
    "list",
    "init",
    "new",
    "add",
    "accept",
    "confirm",
    "remove",
    "gen",
    "stress",
    "import",
    "listen",
    "report",
    "doctor",
    "clean",
    "completions",
    "man",
];

#[test]
fn help_is_pinned_and_every_command_has_an_example() {
    let w = Workspace::empty();
    let mut text = w.judge("--help").exits(0).stdout;
    for command in COMMANDS {
        assert!(text.contains(&format!("\n  {command} ")), "{command} is under no heading");
        let short = w.judge(&format!("{command} -h")).exits(0).stdout;
        assert!(short.lines().count() <= 50, "{short}");
        text += &format!(
            "\n======== {command}\n{}",
            w.judge(&format!("{command} --help"))
                .exits(0)
                .says(&["Example", &format!("  judge {command}")])
                .stdout
        );
    }
    snapshot("help.txt", text);
}

fn frozen() -> Workspace {
    let w = Workspace::empty();
    let files = ["judge.toml", "problems", "solutions", "result.json"]
        .map(|file| format!("tests/frozen/{file}"));
    w.copy(&files.each_ref().map(String::as_str), "");
    w
}

/// Whether `new` has all that `old` has.
fn holds(new: &serde_json::Value, old: &serde_json::Value) -> bool {
    match old {
        serde_json::Value::Object(fields) => fields.iter().all(|(key, old)| holds(&new[key], old)),
        serde_json::Value::Array(items) => {
            items.iter().enumerate().all(|(at, old)| holds(&new[at], old))
        }
        _ => new == old,
    }
}

/// Pretty JSON without the figures that differ from run to run.
fn steady(json: &serde_json::Value) -> String {
    let varying = ["\"cpu_ms\"", "\"wall_ms\"", "\"memory_kib\"", "\"sandbox\""];
    let line = |line: &str| {
        line.split_once(':')
            .filter(|(key, _)| varying.contains(&key.trim()))
            .map_or(format!("{line}\n"), |(key, _)| format!("{key}: …\n"))
    };
    serde_json::to_string_pretty(json).unwrap().lines().map(line).collect()
}

#[test]
fn the_frozen_workspace_gives_the_pinned_json() {
    let w = frozen();
    snapshot("check.json.txt", steady(&w.judge("check --json").exits(0).json()));
    snapshot("list.json.txt", steady(&w.judge("list --json").exits(0).json()));
}

#[test]
fn the_frozen_result_loads_whole() {
    let w = frozen();
    let loaded = w
        .judge("report result.json --json --report r.html --report r.xml --report r.md")
        .exits(0)
        .json();
    assert!(holds(&loaded, &serde_json::from_str(&w.read("result.json")).unwrap()));
}

#[test]
fn what_50aab46_stored_loads_whole_and_its_events_are_still_sent() {
    let w = Workspace::empty();
    w.copy(&["tests/frozen/50aab46/."], "");
    let loaded = w.judge("report result.json --json --report r.html").exits(0).json();
    assert!(holds(&loaded, &serde_json::from_str(&w.read("result.json")).unwrap()));

    let events = |text: &str| -> Vec<serde_json::Value> {
        let figures = regex_lite::Regex::new(r#""(cpu_ms|wall_ms|memory_kib)":[\d.]+"#).unwrap();
        let steady = figures.replace_all(text, r#""$1":0"#);
        // Progress comes in any order.
        steady
            .lines()
            .filter(|line| !line.contains("\"progress\""))
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    };
    let (old, new) =
        (events(&w.read("events.jsonl")), events(&w.judge("check --events -j 1").exits(0).stdout));
    assert_eq!(new.len(), old.len());
    for (new, old) in new.iter().zip(&old) {
        assert!(holds(new, old), "{new}\n{old}");
    }
    w.judge("add tree --generate max").exits(0);
    w.shell("sed s/up/left/ problems/tree/1.in | judge add tree")
        .exits(1)
        .says(&["expected up|down for `way`"]);
}

#[test]
fn exit_codes() {
    let w = Workspace::with_sum();
    w.write("problems/bare/problem.toml", "").write("problems/unsolved/1.in", "");
    let table = [
        ("run sum", 0),
        ("run sum -c false", 1),
        ("run sum --bogus", 2),
        ("run nothing", 2),
        ("run bare", 2),
        ("run unsolved", 2),
        ("run sum --case none", 2),
        ("run sum -s gone.rs", 2),
        ("run sum -c no-such-program", 3),
    ];
    for (args, code) in table {
        assert_eq!(
            w.judge(&format!("{args} --json")).exits(code).json()["ok"],
            code == 0,
            "{args}"
        );
    }
    Workspace::empty().judge("run").exits(2).says(&["judge init"]);
}

#[test]
fn completions_and_the_man_page_cover_the_commands() {
    let w = Workspace::empty();
    for shell in ["bash", "zsh", "fish"] {
        w.judge(&format!("completions {shell}")).exits(0).says(&["stress", "fail-fast"]);
    }
    needs!("man", "bash");
    w.shell("judge completions bash | bash -n; judge man > judge.1; man -l judge.1")
        .exits(0)
        .says(&["JUDGE STRESS", "--shard", "Exit codes"]);
}
