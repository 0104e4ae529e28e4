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

#[test]
fn a_failing_reference_or_accept_shows_it_in_no_log() {
    needs!("git");
    let w = with_private_case();
    w.judge("stress day -s brute.sh -r solutions/day.sh --json").exits(3).omits(SECRET);
    std::fs::remove_file(w.path("problems/day/private/real.out")).unwrap();
    w.shell("GITHUB_ACTIONS=true judge accept day").says(&["private/real"]).omits(SECRET);
}

#[test]
fn what_a_generator_makes_of_it_is_private() {
    needs!("git");
    let w = with_private_case();
    w.write("problems/day/gen.sh", "echo $1 $(cat $(dirname $0)/private/real.in)");
    w.judge("stress day -r brute.sh -g problems/day/gen.sh -n 5")
        .exits(1)
        .says(&["private/found/"]);
    assert_eq!(leaks(&w), "");
}

#[test]
fn it_stays_private_by_any_other_route() {
    needs!("git");
    let w = with_private_case();
    w.judge("run -d problems/day/private -c cat --json").exits(1).omits(SECRET);
    w.case("other/1", "1\n", "1\n");
    w.judge("add other copy --input problems/day/private/real.in").exits(0);
    w.judge("import problems/day/private --as third").exits(0);
    assert_eq!(leaks(&w), "");
    w.write("problems/other/private/.gitignore", "*.log\n");
    w.shell("echo 2 | judge add other private/two").exits(2).says(&["add the line `*.in`"]);
}
