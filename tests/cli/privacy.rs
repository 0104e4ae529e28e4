//! A private input, and all that is made from it, goes nowhere that is committed, uploaded or exported.

use crate::support::{Said, Workspace};

const SECRET: &str = "kestrel";

/// The solution quotes the private input, and fails on nothing else.
fn with_private_case() -> Workspace {
    let w = Workspace::new();
    w.case("day/sample", "go left\n", "2\n").write("brute.sh", "wc -w");
    w.write(
        "solutions/day.sh",
        "read line; case $line in *kes*) echo $line; echo $line >&2;; *) echo $line | wc -w;; esac",
    );
    w.shell(&format!(
        "git init -q; echo go {SECRET} now | judge add day private/real --answer-from brute.sh"
    ))
    .exits(0);
    w
}

/// The files with the secret that git would take.
fn leaks(w: &Workspace) -> String {
    w.shell(&format!("git add -A; git grep -l --cached {SECRET} || true")).exits(0).stdout
}

#[test]
fn no_report_event_or_annotation_quotes_it() {
    needs!("git");
    let w = with_private_case();
    w.judge("run day").exits(1).says(&[SECRET]);
    for output in ["--json", "--events"] {
        let reports = "--report r.json --report r.xml --report r.md --report r.html";
        w.judge(&format!("run day {output} {reports}"))
            .exits(1)
            .says(&["private/real"])
            .omits(SECRET);
    }
    Said::by(
        w.command("check").env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", "summary.md"),
    )
    .exits(1)
    .says(&["::error", "private/real"])
    .omits(SECRET);
    w.write("problems/day/input.format", "a: [a-z]{2}, b: left|right");
    w.judge("check --json").exits(1).says(&["private/real does not pass"]).omits(SECRET);
    assert_eq!(leaks(&w), "");
}

#[test]
fn what_is_made_from_it_is_private_too() {
    needs!("git");
    let w = with_private_case();
    w.judge("stress day -r brute.sh --case private/real -t 30 --json").exits(1).omits("kes");
    assert!(w.files("problems/day").iter().any(|file| file.ends_with("private/found/stress-1.in")));
    w.judge("add day copy --input problems/day/private/real.in")
        .exits(0)
        .says(&["private/copy.in"]);
    w.write("solutions/day.sh", "wc -w")
        .shell("judge accept day; judge export day --to kattis -o package")
        .exits(0);
    assert_eq!(leaks(&w), "");

    w.judge("remove day sample").exits(0);
    w.judge("format day --write").exits(2).says(&["only private inputs"]);
}
