//! A guess never decides: finds that rest on guessed rules are kept apart until they are confirmed.

use crate::support::{SUM, Workspace};

/// A bare source that is wrong only on a sum above 100, with two samples and a right reference.
fn capped() -> Workspace {
    let w = Workspace::new();
    w.write("a.sh", "read a b; s=$((a + b)); test $s -gt 100 && s=100; echo $s")
        .write("brute.sh", SUM);
    w.write("a1.in", "13 25\n")
        .write("a1.out", "38\n")
        .write("a2.in", "47 32\n")
        .write("a2.out", "79\n");
    w
}

const STRESS: &str = "stress a.sh -r brute.sh --seed 1 -t 30";

#[test]
fn a_guessed_find_is_shown_apart_and_counts_only_once_it_is_confirmed() {
    let w = capped();
    w.judge(STRESS).exits(1).says(&["a.sh may fail", "the samples' most is", "judge confirm a.sh"]);
    assert_eq!(
        w.files("tests/a"),
        ["remembered.toml", "unconfirmed/stress-1.in", "unconfirmed/stress-1.out"]
    );

    let run = w.judge("run a.sh -t 30 --json").exits(0).json();
    assert_eq!(run["results"][0]["cases"].as_array().unwrap().len(), 2);
    assert_eq!(run["unconfirmed"][0]["cases"][0]["verdict"], "WA");
    w.judge("run a.sh -t 30").exits(0).says(&["unconfirmed/stress-1"]);
    w.judge("check a.sh -t 30").exits(0).omits("stress-1");

    let again = w.judge("stress a.sh -r brute.sh --seed 2 -t 30 --json").exits(1).json();
    assert_eq!((&again["rules"], &again["confirmed"]), (&"guessed".into(), &false.into()));
    assert_eq!(again["passed"], 0, "the earlier find is tried first");

    w.judge("confirm a.sh stress-1").exits(0);
    assert_eq!(w.files("tests/a"), ["remembered.toml", "stress-1.in", "stress-1.out"]);
    w.judge("run a.sh -t 30").exits(1);
    w.judge("remove a.sh stress-2").exits(2).says(&["no such case", "stress-1"]);
    w.judge("remove a.sh stress-1").exits(0);
    assert_eq!(w.files("tests/a"), ["remembered.toml"]);
}

#[test]
fn a_saved_guess_stays_a_guess_until_its_first_line_is_deleted() {
    let w = capped();
    w.judge("format a.sh --write").exits(0);
    assert_eq!(w.judge("format a.sh --json").json()["rules"], "guessed");
    assert_eq!(w.judge(&format!("{STRESS} --json")).exits(1).json()["confirmed"], false);

    w.write("tests/a/input.format", w.read("tests/a/input.format").replacen("guessed\n", "", 1));
    let found = w.judge(&format!("{STRESS} --json")).exits(1).json();
    assert_eq!((&found["rules"], &found["confirmed"]), (&"written".into(), &true.into()));
    assert_eq!(
        w.files("tests/a"),
        ["input.format", "remembered.toml", "stress-2.in", "stress-2.out"]
    );
}

#[test]
fn what_scale_harden_and_add_make_from_a_guess_changes_no_verdict() {
    let w = capped();
    w.write("a.sh", "read a b; test $a -gt 900 && exit 1; echo $((a + b))");
    w.judge("scale a.sh --max-size 5000 -t 30").exits(1).says(&["it may fail"]);
    w.judge("harden a.sh -t 30 --duration 1h --max-cases 2")
        .exits(1)
        .says(&["count for nothing yet"]);
    w.judge("add a.sh --generate max").exits(0).says(&["judge confirm"]);
    let files = w.files("tests/a");
    assert!(
        files.len() >= 4 && files.iter().all(|file| file.starts_with("unconfirmed/")),
        "{files:?}"
    );
    assert_eq!(w.verdicts("run a.sh -t 30"), "AC AC");
}

#[test]
fn gen_and_export_leave_unconfirmed_cases_out_and_confirm_asks_the_validator() {
    let w = Workspace::with_sum();
    w.case("sum/unconfirmed/stress-1", "0 0\n", "7\n")
        .write("problems/sum/input.format", "a: 1..99, b: 1..99");
    w.judge("gen sum --out made").exits(0);
    w.judge("export sum --to kattis -o package").exits(0);
    assert!(!w.files("made").iter().chain(&w.files("package")).any(|file| file.contains("stress")));
    w.judge("stress sum -r solutions/sum.sh -n 5 -t 30").exits(0);
    w.judge("confirm sum").exits(1).says(&["`a` is 0", "judge remove"]);
    assert!(w.path("problems/sum/unconfirmed/stress-1.in").exists());
}

#[test]
fn rules_that_reject_a_case_stop_every_search() {
    let w = Workspace::with_sum();
    w.write("problems/sum/input.format", "a: 1..9, b: 1..9");
    for search in ["stress", "scale", "harden"] {
        w.judge(&format!("{search} sum")).exits(2).says(&["do not allow the case 2", "`a` is 20"]);
    }
    w.shell("cd problems/sum; mv 2.in stress-1.in; mv 2.out stress-1.out; judge stress")
        .exits(2)
        .says(&["judge remove sum stress-1"]);
}

#[test]
fn a_search_that_proves_nothing_does_not_pass() {
    let w = Workspace::with_sum();
    w.write("problems/sum/problem.toml", "validator = 'valid.sh'\ntime_limit = 30")
        .write("problems/sum/valid.sh", "read a b; test $a = 1 -o $a = 20")
        .write("gen.sh", "echo 0 1");
    w.judge("harden sum -g gen.sh --duration 1h").exits(3).says(&["not one new input"]);
    w.write("narrow", "a: 5..9, b: 1..9")
        .judge("stress sum --format narrow -n 9")
        .exits(3)
        .says(&["none of"]);

    w.write("gen.sh", "echo 1 $(($1 % 2))")
        .write("solutions/sum/right.sh", format!("# judge: expect WA\n{SUM}"));
    let result = w.judge("harden sum -g gen.sh --duration 1h --dry-run --json").exits(1).json();
    assert_eq!(result["never_caught"][0], "solutions/sum/right.sh");
}

#[test]
fn a_comment_makes_no_helper_a_solution() {
    needs!("python3");
    let w = Workspace::empty();
    w.case("p/1", "2\n", "4\n")
        .write("solutions/p/short.py", "import maths\nprint(maths.double(int(input())))")
        .write("solutions/p/maths.py", "# called from main()\ndef double(n):\n    return 2 * n");
    w.judge("check -t 30").exits(0).says(&["1 of 1 solution"]);
}

#[test]
fn a_checker_that_needs_the_answer_does_not_pass_a_case_without_one() {
    let w = Workspace::with_sum();
    w.write("problems/sum/3.in", "4 4\n")
        .write("problems/sum/problem.toml", "checker = 'check.sh'")
        .write(
            "problems/sum/check.sh",
            "for word in $(cat $3); do grep -qx $word $2 || exit 1; done",
        );
    assert_eq!(w.verdicts("run sum -t 30"), "AC AC UNCHECKED");
    w.judge("check -t 30").exits(1);
}

#[test]
fn accept_takes_no_answer_from_a_solution_that_fails_a_known_case() {
    let w = Workspace::with_sum();
    w.write("problems/sum/3.in", "4 5\n").write("solutions/sum.sh", "read a b; echo $((a * b))");
    w.judge("accept sum").exits(1).says(&["gets WA on 1"]);
    assert!(!w.path("problems/sum/3.out").exists());
    w.judge("accept sum --force").exits(0);
    assert_eq!(w.read("problems/sum/3.out"), "20\n");
}

#[test]
fn a_failure_in_json_names_its_own_command() {
    let w = Workspace::with_sum();
    for command in ["stress", "gen", "check", "list"] {
        for mistake in ["nothing", "--bogus"] {
            assert_eq!(
                w.judge(&format!("{command} {mistake} --json")).exits(2).json()["command"],
                command
            );
        }
    }
}

#[test]
fn every_search_takes_the_same_flags_and_a_dry_run_saves_nothing() {
    let w = capped();
    w.write("a.sh", "read a b; test $a -gt 900 && exit 1; echo $((a + b))")
        .write("f", "a: 1..2000, b: 1..99");
    for search in ["stress", "scale", "harden"] {
        let flags = "-r brute.sh --format f --seed 1 --max-size 2e3 --duration 1h -t 30 --dry-run --report r.json";
        w.judge(&format!("{search} a.sh {flags}")).exits(1);
        assert!(w.read("r.json").contains(&format!(r#""command":"{search}","ok":false"#)));
        assert!(!w.path("tests").exists());
    }
    w.judge("scale a.sh -r brute.sh --format f -t 30").exits(1);
    assert_eq!(
        w.read("tests/a/scale-1.out").trim().parse::<u32>().unwrap(),
        w.read("tests/a/scale-1.in")
            .split_whitespace()
            .map(|word| word.parse::<u32>().unwrap())
            .sum::<u32>()
    );
}
