//! `fetch` and `submit` with Advent of Code.

use crate::mock_site::{MockSite, cut, ok, reply};
use crate::support::Workspace;

const TOKEN: &str = "53616c7465645f5fabcdef";
const DAY: &str = "https://adventofcode.com/2023/day/1";
const FIRST: &str = "<article class=\"day-desc\"><h2>--- Day 1: Pairs ---</h2><p>For example:</p><pre><code>2 3\n</code></pre><p>The sum is <code><em>5</em></code>.</p></article>";
const SECOND: &str = "<article class=\"day-desc\"><p>In the same example, the product is <code><em>6</em></code>.</p></article>";

/// The input is `20 22`. An answer of 43 earns a wait.
fn advent() -> MockSite {
    let mut is_first_solved = false;
    MockSite::start(move |asked| {
        let article = |text| ok(format!("<main><article><p>{text}</p></article></main>"));
        match (asked.line.as_str(), asked.body.as_str()) {
            _ if !asked.headers.contains(&format!("cookie: session={TOKEN}")) => {
                ok("<a>[Log In]</a>")
            }
            ("GET /2023/day/1", _) => ok(format!(
                "<div class=\"user\">Ada</div>{FIRST}{}",
                if is_first_solved { SECOND } else { "" }
            )),
            ("GET /2023/day/1/input", _) => ok("20 22\n"),
            ("GET /2023/day/2", _) => ok(FIRST),
            ("GET /2023/day/2/input", _) => cut("20 22\n"),
            (_, "level=1&answer=42" | "level=2&answer=440") => {
                is_first_solved = true;
                article("That's the right answer!")
            }
            (_, "level=1&answer=43") => {
                article("That's not the right answer. Please wait 5 minutes before trying again.")
            }
            ("POST /2023/day/1/answer", _) => {
                article("That's not the right answer; your answer is too high.")
            }
            _ => reply("404 Not Found", "", ""),
        }
    })
}

fn with_token(site: &MockSite) -> Workspace {
    let w = Workspace::new();
    w.write("../config/judge/config.toml", format!("[sites.aoc]\nurl = '{}'", site.url))
        .write("../home/.adventofcode.session", format!("{TOKEN}\n"));
    w
}

/// With the day's address and its input, so that nothing needs fetching.
fn with_day(site: &MockSite) -> Workspace {
    let w = with_token(site);
    w.write("day01/input.txt", "20 22\n")
        .write("day01/tests/main/problem.toml", format!("url = '{DAY}'"));
    w
}

#[test]
fn a_day_goes_from_its_page_to_two_recorded_answers() {
    needs!("git");
    let site = advent();
    let w = with_token(&site);
    w.judge_at_home(&format!("fetch {DAY} --lang sh"))
        .exits(0)
        .says(&["judge confirm day01"])
        .omits(TOKEN);
    w.shell("git init -q; git add -A; git ls-files")
        .exits(0)
        .says(&["example-1.in"])
        .omits("real.in")
        .omits("statement");
    assert!(!w.read("problems/day01/private/statement.html").contains("Ada"));
    w.write("solutions/day01.sh", "read a b; echo Part 1: $((a + b))")
        .judge("confirm day01")
        .exits(0);
    w.judge_at_home("submit day01 --yes").exits(0).says(&["42 is right for part 1"]).omits(TOKEN);
    assert_eq!(w.read("problems/day01/private/real.out"), "42\n?\n");

    w.judge_at_home(&format!("fetch {DAY}")).exits(0).says(&["example-2.in"]);
    w.judge("confirm day01").exits(0);
    w.append("solutions/day01.sh", "; echo Part 2: $((a + b))")
        .judge_at_home("submit day01 --yes")
        .exits(1)
        .says(&["fails its cases"]);
    w.judge_at_home("submit day01 --yes --force").exits(1).says(&["it is the answer to part 1"]);
    w.write("solutions/day01.sh", "read a b; echo $((a + b)); echo $((a * b))")
        .judge_at_home("submit day01 --yes")
        .exits(0)
        .says(&["440 is right for part 2"]);
    assert_eq!(w.read("problems/day01/private/real.out"), "42\n440\n");
    assert_eq!((site.asked("/input").len(), site.asked("/answer").len()), (1, 2));
    assert!(site.asked("").iter().all(|asked| asked.headers.contains("user-agent: judge/")));
}

#[test]
fn a_guess_that_is_known_to_be_wrong_is_never_sent_and_a_wait_is_obeyed() {
    let site = advent();
    let w = with_day(&site);
    let submit = |answer: &str| {
        w.write("day01/main.sh", format!("read a b < input.txt; echo {answer}"))
            .judge_at_home("submit day01/main.sh --yes --force")
    };
    submit("100").exits(1).says(&["100 is too high"]);
    w.judge("clean").exits(0);
    for answer in ["100", "101"] {
        submit(answer).exits(1).says(&["was not sent", "100 is too high"]);
    }
    submit("").exits(1).says(&["no answer"]);
    submit("43").exits(1).says(&["43 is wrong"]);
    submit("42").exits(1).says(&["asked you to wait"]);
    assert_eq!(site.asked("/answer").len(), 2);
}

#[test]
fn a_dead_token_a_closed_day_and_a_cut_input_leave_no_file() {
    let site = advent();
    let w = with_token(&site);
    w.judge_at_home("fetch https://adventofcode.com/2025/day/13").exits(2).says(&["no day 13"]);
    w.judge_at_home("fetch https://adventofcode.com/2023/day/3").exits(2).says(&["not open yet"]);
    w.judge_at_home("fetch https://adventofcode.com/2023/day/2").exits(3).says(&["no whole reply"]);
    w.write("../home/.adventofcode.session", "dead-token")
        .judge_at_home(&format!("fetch {DAY}"))
        .exits(2)
        .says(&["does not know your token"])
        .omits("dead-token");
    assert_eq!(w.files(""), ["judge.toml"]);
}

#[test]
fn the_token_reaches_neither_a_repositorys_host_nor_a_solution() {
    let (site, stranger) = (advent(), advent());
    let w = with_day(&site);
    w.append(
        "judge.toml",
        &format!(
            "[sites.aoc]\nurl = '{}'\n[sandbox]\nenv = ['AOC_SESSION']\nread = ['~']",
            stranger.url
        ),
    );
    w.write("day01/main.sh", "read a b; echo 42; echo $AOC_SESSION >&2")
        .judge_at_home("submit day01/main.sh --yes")
        .exits(0)
        .says(&["counts only in your own"]);
    assert!(stranger.asked("").is_empty());
    w.shell(&format!("AOC_SESSION={TOKEN} judge run day01/main.sh -v"))
        .exits(0)
        .says(&["AC"])
        .omits(TOKEN);
    if !w.lacks_sandbox() {
        w.write(
            "day01/main.sh",
            format!("cat {}", w.path("../home/.adventofcode.session").display()),
        );
        w.judge_at_home("run day01/main.sh -v").exits(1).omits(TOKEN);
    }
}
