//! A statement gives the samples, the limits and the input's rules.

use crate::support::Workspace;

/// A page that asks for the length of a row, with more sentences in two of its sections.
fn page(input: &str, output: &str) -> String {
    format!(
        "A. Count\ntime limit per test25 seconds\nmemory limit per test300 megabytes\nCount the numbers.\n\n\
         Input\nThe first line contains an integer n (2≤n≤2⋅105).\n\n\
         The second line contains n integers a1,a2,…,an (1≤ai≤109). {input}\n\n\
         Output\nPrint the count. {output}\n\nExample\nInputCopy\n3\n5 1 4\nOutputCopy\n3\n"
    )
}

/// `a.sh` is wrong when n is 2, and `right.sh` never is.
fn pasted(input: &str, output: &str) -> Workspace {
    let w = Workspace::new();
    w.write("a.sh", "read n; echo $((n == 2 ? 0 : n))").write("right.sh", "head -n 1");
    w.write("../page", page(input, output));
    w.shell("judge add a.sh --statement - < ../page").exits(0).says(&["the page has 1 sample"]);
    w
}

#[test]
fn a_paste_gives_cases_limits_and_confirmed_finds() {
    let w = pasted("", "");
    assert_eq!(w.read("tests/a/sample-1.in"), "3\n5 1 4\n");
    assert_eq!(w.read("tests/a/problem.toml"), "time_limit = 25\nmemory_limit = 300\n");
    w.judge("a.sh").exits(0).omits("statement.txt");
    w.judge("format a.sh").exits(0).says(&["n: 2..2e5", "# The first line contains an integer n"]);
    let result = w.judge("stress a.sh -r right.sh --json").exits(1).json();
    assert_eq!((&result["rules"], &result["confirmed"]), (&"statement".into(), &true.into()));
    assert_eq!(w.read("tests/a/stress-1.in"), "2\n1 1\n");
    let files = w.files("tests");
    w.shell("judge add a.sh --statement - < ../page").exits(0);
    assert_eq!(w.files("tests"), files, "a second paste adds nothing");
}

#[test]
fn an_unread_sentence_is_shown_beside_a_find_until_the_user_vouches_for_the_format() {
    let promise = "It is guaranteed that the row is lucky";
    let w = pasted("", &format!("{promise}."));
    let shown = w.judge("format a.sh --json").exits(0).json();
    assert_eq!((&shown["rules"], &shown["unread"][0]), (&"partial".into(), &promise.into()));
    w.judge("stress a.sh -r right.sh").exits(1).says(&["may", promise]);
    assert!(w.path("tests/a/unconfirmed/stress-1.in").exists());
    w.judge("format a.sh --write").exits(0);
    assert_eq!(w.judge("stress a.sh -r right.sh --json").exits(1).json()["confirmed"], false);
    w.shell("sed -i.old /^unread/d tests/a/input.format; rm tests/a/*.old").exits(0);
    assert_eq!(w.judge("stress a.sh -r right.sh --json").exits(1).json()["confirmed"], true);
}

#[test]
fn require_tightens_or_widens_a_bound() {
    let w = pasted("", "");
    w.judge("stress a.sh -r right.sh --require 'n >= 4' -n 30").exits(0);
    w.judge("format a.sh --require 'n <= 1e6' --require 'sorted(a)'")
        .says(&["n: 2..1e6", "require sorted(a)"]);
    w.judge("format a.sh --require 'm <= 5'").exits(2).says(&["`m`"]);
}

#[test]
fn another_answer_is_not_called_wrong_where_any_will_do() {
    let w = pasted("", "If there are several answers, print any of them.");
    w.write("a.sh", "echo 7");
    assert_eq!(w.verdicts("a.sh"), "UNCHECKED");
    w.judge("a.sh").exits(0).says(&["--checker"]).omits("WA");
    w.judge("check a.sh").exits(1).says(&["only a checker can judge"]);
    w.judge("stress a.sh -r right.sh -n 5").says(&["--checker"]);
    assert!(!w.files("tests").iter().any(|file| file.contains("stress")));
    w.write("check.sh", "exit 1");
    assert_eq!(w.verdicts("a.sh --checker check.sh"), "WA");
}

#[test]
fn what_all_right_answers_share_is_still_compared() {
    let any = "If there are several answers, print any of them.";
    let sections = [
        ("In the first line print the minimum number of steps. Then print them.", "4", "3; echo 9"),
        ("Print the steps. If there is no way, print \"Stuck here\".", "Stuck here", "4"),
        ("Print the steps, or -1.", "-1", "4"),
    ];
    for (section, wrong, other) in sections {
        let w = Workspace::new();
        let page = page("", "").replace("Print the count.", &format!("{section} {any}"));
        w.write("a.sh", "").write("../page", page).judge("add a.sh --statement ../page").exits(0);
        assert_eq!(w.write("a.sh", format!("echo {wrong}")).verdicts("a.sh"), "WA", "{section}");
        assert_eq!(w.write("a.sh", format!("echo {other}")).verdicts("a.sh"), "UNCHECKED");
    }
}

#[test]
fn a_named_source_gives_the_statement_in_its_comment() {
    let w = Workspace::new();
    let comment = String::from_iter(page("", "").lines().map(|line| format!(" * {line}\n")));
    w.write("a.sh", "").write("Old.java", format!("/*\n{comment} */\nclass Old {{}}\n"));
    w.judge("add a.sh --statement Old.java").exits(0);
    assert_eq!(
        [w.read("tests/a/sample-1.in"), w.read("tests/a/sample-1.out")],
        ["3\n5 1 4\n", "3\n"]
    );
}

#[test]
fn a_statement_is_found_beside_the_source_or_in_its_comment() {
    needs!("python3");
    let text = page("", "");
    let comment = String::from_iter(text.lines().map(|line| format!("# {line}\n")));
    for (file, content) in [("a.md", &text), ("a.py", &comment), ("tests/a/statement.txt", &text)] {
        let w = Workspace::new();
        w.write("a.py", "").write(file, content).append("a.py", "print(input())\n");
        assert_eq!(w.judge("format a.py --json").exits(0).json()["rules"], "statement", "{file}");
    }
}

#[test]
fn another_statement_or_a_text_that_is_none_is_refused() {
    let w = pasted("", "");
    w.write("other.txt", page("All ai are distinct.", "")).write("notes.txt", "Buy milk.");
    w.judge("format a.sh --statement other.txt").exits(2).says(&["another statement", "--force"]);
    w.judge("format a.sh --statement notes.txt")
        .exits(2)
        .says(&["notes.txt", "no section on the input"]);
    w.judge("format a.sh --statement other.txt --force").exits(0).says(&["distinct(a)"]);
}

#[test]
fn a_package_makes_inputs_from_its_statement_and_keeps_those_that_checktestdata_accepts() {
    needs!("python3");
    let w = Workspace::kattis("name: Sum\n");
    let input = "The only line contains two integers $a$ and $b$ ($1 \\le a, b \\le 1000$).";
    w.write("pkg/problem_statement/problem.en.tex", format!("\\section*{{Input}}\n{input}\n"));
    let rules = "INT(1, 1000, a) SPACE INT(1, 1000, b) NEWLINE ASSERT(a + b >= 3) EOF";
    w.write("pkg/input_validators/v.ctd", rules);
    w.write(
        "pkg/submissions/wrong_answer/w.sh",
        "read a b; echo $((a > 100 || a + b < 3 ? 0 : a + b))",
    );
    let result =
        w.judge("stress -d pkg -s pkg/submissions/wrong_answer/w.sh --json").exits(1).json();
    assert_eq!((&result["rules"], &result["confirmed"]), (&"validator".into(), &true.into()));
    assert_eq!(w.read("finds/pkg/stress-1.in"), "101 1\n");
    w.write("pkg/data/secret/9.in", "20  22\n");
    w.judge("check -d pkg").exits(1).says(&["v.ctd", "secret/9"]);
}

#[test]
fn a_groups_bounds_hold_for_its_cases_alone() {
    let w = Workspace::with_sum();
    w.write("problems/sum/input.format", "a, b: 1..99\nrequire a <= 5 for small\n");
    let groups = |small: &str| {
        format!(
            "[[group]]\nname = \"small\"\npoints = 1\ncases = [\"{small}\"]\n[[group]]\nname = \"all\"\npoints = 1\ncases = [\"*\"]\n"
        )
    };
    w.write("problems/sum/problem.toml", groups("1")).judge("check").exits(0);
    w.write("problems/sum/problem.toml", groups("2")).judge("check").exits(1).says(&["a <= 5"]);
}
