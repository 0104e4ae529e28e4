//! The README's commands run, and the manual's examples load.

use std::fs;

use crate::support::{Workspace, repository, without_figures};

/// The code blocks of `page` in `language`.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(repository().join(page)).unwrap();
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(&format!("{language}\n")).map(String::from))
        .collect()
}

fn pages() -> Vec<String> {
    let names = fs::read_dir(repository().join("docs"))
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    names.filter(|name| name.ends_with(".md")).chain(["README.md".into()]).collect()
}

#[test]
fn the_readmes_commands_work_and_its_sample_output_is_real() {
    let w = Workspace::empty();
    w.copy(&["judge.toml", "problems", "solutions"], "");
    let scripts = blocks("README.md", "sh");
    assert!(scripts.len() >= 2);
    for script in scripts {
        // Installing and testing are for .ci/run to prove.
        let script = script.replace("cargo run --release --", "judge");
        w.shell(
            &script
                .lines()
                .filter(|line| !line.starts_with("cargo "))
                .collect::<Vec<_>>()
                .join("\n"),
        )
        .exits(0);
    }
    let shown = blocks("README.md", "console").remove(0);
    let (command, output) = shown.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
    let words = |text: &str| {
        text.split_whitespace()
            .filter(|word| !word.contains(|c: char| c.is_ascii_digit()) || word.len() == 1)
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let lines = |text: &str| {
        text.lines().filter(|line| !line.contains("MiB")).map(words).collect::<Vec<_>>()
    };
    assert_eq!(lines(&w.shell(command).exits(1).stdout), lines(output));
}

#[test]
fn the_guide_shows_real_output() {
    needs!("python3");
    let w = Workspace::empty();
    let checker = blocks("docs/guide.md", "python").remove(0);
    let mut compared = 0;
    for (index, session) in blocks("docs/guide.md", "console").iter().enumerate() {
        let (commands, shown): (Vec<_>, Vec<_>) =
            session.lines().partition(|line| line.starts_with("$ "));
        let script: Vec<_> = commands.iter().map(|line| &line[2..]).collect();
        let enter = if index == 0 { "" } else { "cd contest" };
        let said = w.shell(&format!("exec 2>&1; {enter}\n{}", script.join("\n")));
        assert_eq!(without_figures(&said.stdout), without_figures(&shown.join("\n")));
        compared += shown.len();
        w.write("contest/problems/split/check.py", &checker);
    }
    assert!(compared > 10);
}

#[test]
fn every_configuration_example_loads() {
    let examples: Vec<_> = pages().iter().flat_map(|page| blocks(page, "toml")).collect();
    assert!(examples.len() >= 8);
    for example in examples {
        let w = Workspace::empty();
        w.case("p/small/1", "", "").case("p/large/0", "", "").write("solutions/p/naive.rs", "");
        for tool in [
            "checker.cpp",
            "interactor.py",
            "validator.py",
            "gen.py",
            "brute.py",
            "grader.cpp",
            "grader.py",
            "task.h",
        ] {
            w.write(&format!("problems/p/{tool}"), "");
        }
        if example.contains("bad/") {
            w.case("p/sample", "", "").case("p/bad/1", "", "");
        }
        w.write("problems/p/gen.txt", "gen.py 1");
        let file = example
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("# "))
            .expect("an example starts with its file's name");
        w.write(&file.replace("problem.toml", "problems/p/problem.toml"), &example)
            .judge("list")
            .exits(0);
    }
}

#[test]
fn the_recipes_for_clojure_and_pypy_work() {
    needs!("clojure", "pypy3");
    let w = Workspace::empty();
    let recipes = blocks("docs/languages.md", "toml")
        .into_iter()
        .filter(|block| block.contains("clojure") || block.contains("pypy"));
    w.write("judge.toml", recipes.collect::<String>()).case("p/1", "20\n", "40\n");
    w.write("solutions/p/a.clj", "(println (* 2 (read)))")
        .write("solutions/p/b.py", "import __pypy__\nprint(2 * int(input()))");
    w.judge("check -t 60").exits(0).says(&["2 of 2 solutions"]);
}

#[test]
fn the_workflows_pass_actionlint() {
    needs!("actionlint");
    let w = Workspace::empty();
    w.copy(&[".github/workflows/ci.yml", ".github/workflows/release.yml"], "")
        .write("users.yml", &blocks("docs/ci.md", "yaml")[0])
        .shell("actionlint ci.yml release.yml users.yml")
        .exits(0);
    let gitlab: serde_json::Value =
        serde_saphyr::from_str(&blocks("docs/ci.md", "yaml")[1]).unwrap();
    assert_eq!(gitlab["check"]["parallel"], 3);
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(repository().join(&page)).unwrap();
        for target in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|target| !target.contains("://"))
        {
            assert!(repository().join(&page).with_file_name(target).exists(), "{page}: {target}");
        }
    }
}

#[test]
fn no_paragraph_breaks_off_inside_code() {
    for page in pages() {
        let text = fs::read_to_string(repository().join(&page)).unwrap();
        for paragraph in text.split("```").step_by(2).flat_map(|prose| prose.split("\n\n")) {
            assert_eq!(paragraph.matches('`').count() % 2, 0, "{page}: {paragraph}");
        }
    }
}
