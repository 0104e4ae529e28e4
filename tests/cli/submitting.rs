//! `fetch` and `submit` with Kattis, the browser extension and the clipboard.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use rustix::process::Signal;

use crate::mock_site::{Asked, MockSite, cut, ok, reply};
use crate::support::{Running, Said, Workspace, eventually};

const TOKEN: &str = "0123456789abcdef0123";
const RIGHT: &str = "from adding import add\nprint(add(*map(int, input().split())))\n";

/// `a.py`, a right solution that has a module and a case.
fn contestant(url: &str) -> Workspace {
    let w = Workspace::empty();
    w.write("a.py", RIGHT).write("adding.py", "def add(a, b):\n    return a + b\n");
    w.write("tests/a/1.in", "1 2\n")
        .write("tests/a/1.out", "3\n")
        .write("tests/a/problem.toml", format!("url = '{url}'\ntime_limit = 30"));
    w
}

/// It answers a submission with `submitted`, and then says that it runs, and that its status is `verdict`.
fn kattis(submitted: Vec<u8>, verdict: u32) -> MockSite {
    let mut statuses = [1, 5].into_iter();
    MockSite::start(move |asked: &Asked| match asked.line.as_str() {
        "POST /login" if asked.body.contains(&format!("token={TOKEN}")) => reply(
            "200 OK",
            "Set-Cookie: EduSiteCookie=session-of-ada; Path=/\r\n",
            "Login successful",
        ),
        _ if !asked.headers.contains("cookie: edusitecookie=session-of-ada") => {
            reply("403 Forbidden", "", "no")
        }
        "POST /submit" => submitted.clone(),
        "GET /submissions/77?json" => {
            let row = r#"<i class="status"></i><i class="accepted" title=""></i><i class="rejected" title=""></i><i class="is-empty" title=""></i>"#;
            ok(serde_json::json!({"status_id": statuses.next().unwrap_or(verdict), "testcase_index": 2, "row_html": row, "feedback_html": "<pre>1 &lt; 2\x1b[2J</pre>"}).to_string())
        }
        _ => reply("404 Not Found", "", ""),
    })
}

fn received() -> Vec<u8> {
    ok("Submission received. Submission ID: 77.")
}

pub fn with_account(w: Workspace, url: &str, token: &str) -> Workspace {
    let addresses = format!(
        "loginurl: {url}/login\nsubmissionurl: {url}/submit\nsubmissionsurl: {url}/submissions"
    );
    w.write("../home/.kattisrc", format!("# From the site\n[user]\nusername: ada\ntoken: {token}\n\n[kattis]\nhostname: open.kattis.com\n{addresses}\n"));
    w
}

fn at_kattis(site: &MockSite) -> Workspace {
    with_account(contestant("https://open.kattis.com/contests/c1/problems/sum"), &site.url, TOKEN)
}

#[test]
fn kattis_gets_the_bundle_and_its_verdict_is_the_exit_code() {
    needs!("python3");
    let site = kattis(received(), 16);
    let w = at_kattis(&site);
    w.judge_at_home("submit a.py").exits(2).says(&[
        "Send a.py (Python 3,",
        "to sum on 127.0.0.1, as ada?",
        "--yes",
    ]);
    assert!(site.asked("").is_empty());
    w.judge_at_home("submit a.py --yes")
        .exits(0)
        .says(&["Accepted", "/submissions/77"])
        .omits(TOKEN)
        .omits("session-of-ada");
    let [sent] = &site.asked("/submit")[..] else { panic!("not one submission") };
    for field in [
        "\"problem\"\r\n\r\nsum\r\n",
        "\"contest\"\r\n\r\nc1\r\n",
        "\"language\"\r\n\r\nPython 3\r\n",
        "return a + b",
    ] {
        assert!(sent.body.contains(field), "{field} in {}", sent.body);
    }
    let site = kattis(received(), 14);
    at_kattis(&site)
        .judge_at_home("submit a.py --yes")
        .exits(1)
        .says(&["Wrong Answer, at test 2 of 3", "1 < 2"])
        .omits("\x1b[2J");
}

#[test]
fn a_failing_solution_goes_only_by_force() {
    needs!("python3");
    let site = kattis(received(), 16);
    let w = at_kattis(&site);
    w.write("a.py", "print(0)").judge_at_home("submit a.py --yes").exits(1).says(&[
        "WA",
        "nothing was sent",
        "--force",
    ]);
    assert!(site.asked("").is_empty());
    assert_eq!(
        w.judge_at_home("submit a.py --yes --force --json").exits(0).json()["verdict"],
        "Accepted"
    );
}

#[test]
fn a_bad_reply_is_explained_and_nothing_is_sent_twice_or_elsewhere() {
    needs!("python3");
    let elsewhere = MockSite::start(|_| ok("Submission ID: 1"));
    let replies = [
        (cut("Submission received. Submission ID: 77."), "no whole reply"),
        (
            ok(format!("You are out of submission tokens, {TOKEN}")),
            "out of submission tokens, [hidden]",
        ),
        (
            reply("307 Temporary Redirect", &format!("Location: {}/submit\r\n", elsewhere.url), ""),
            "redirect",
        ),
        (reply("500 Oops", "", b"\xff\x00"), "(500)"),
    ];
    for (bytes, cause) in replies {
        let site = kattis(bytes, 16);
        at_kattis(&site)
            .judge_at_home("submit a.py --yes")
            .exits(3)
            .says(&[cause, "before you send it again"])
            .omits(TOKEN);
        assert_eq!(site.asked("/submit").len(), 1);
    }
    assert!(elsewhere.asked("").is_empty());

    let site = kattis(received(), 16);
    with_account(at_kattis(&site), &site.url, "dead-token")
        .judge_at_home("submit a.py --yes")
        .exits(2)
        .says(&["refused the token", "/download/kattisrc"]);
    assert!(site.asked("/submit").is_empty());
}

#[test]
fn a_signal_ends_the_wait_for_a_slow_site() {
    needs!("python3");
    let site = kattis(Vec::new(), 16);
    let w = at_kattis(&site);
    let child = w.command("submit a.py --yes").env("HOME", w.path("../home")).spawn().unwrap();
    eventually(|| site.asked("/submit").pop());
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), Signal::INT).unwrap();
    Said::after(child).exits(130);
}

#[test]
fn a_kattis_problem_is_fetched_with_its_samples_limits_and_rules() {
    needs!("python3");
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [("1.in", "1 2\n"), ("1.ans", "3\n")] {
        zip.start_file(name, zip::write::SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let zip = zip.finish().unwrap().into_inner();
    let page = r"<h1>Sum</h1><p>CPU Time limit 7 seconds</p><h2>Input</h2><p>The input is one line with two integers $a$ and $b$ ($1 \le a, b \le 9$).</p><h2>Output</h2><p>Print their sum.</p>";
    let site = MockSite::start(move |asked| match asked.line.as_str() {
        "GET /problems/sum" => ok(page),
        "GET /problems/sum/file/statement/samples.zip" => ok(&zip),
        _ => reply("404 Not Found", "", ""),
    });
    let w = with_account(Workspace::empty(), &site.url, TOKEN);
    w.judge_at_home("fetch https://open.kattis.com/problems/none --lang python")
        .exits(2)
        .says(&["no problem at"]);
    assert!(w.files("").is_empty());
    w.judge_at_home("fetch https://open.kattis.com/problems/sum --lang python")
        .exits(0)
        .says(&["1 sample"]);
    w.write("solutions/sum.py", "print(3)")
        .judge("run sum")
        .exits(0)
        .says(&["7 s", "AC  sample-1"]);
    w.judge("format sum").exits(0).says(&["1..9"]);
    assert!(
        site.asked("")
            .iter()
            .all(|asked| !format!("{}{}", asked.headers, asked.body).contains(TOKEN))
    );
}

#[test]
fn the_extension_gets_a_solution_once_and_a_web_page_never() {
    needs!("python3");
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let w = contestant("https://codeforces.com/contest/1234/problem/B2");
    w.write("../config/judge/config.toml", format!("[sites.codeforces]\nport = {port}"));
    let running = Running::start(&w, "submit a.py --yes");
    let ask = |headers: &str| {
        let mut stream = eventually(|| TcpStream::connect(("127.0.0.1", port)).ok());
        write!(stream, "GET /getSubmit HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n").unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        reply
    };
    for headers in ["", "cph-submit: true\r\nOrigin: https://example.org\r\n"] {
        assert!(ask(headers).starts_with("HTTP/1.1 403"));
    }
    let sent: serde_json::Value =
        serde_json::from_str(ask("cph-submit: true\r\n").split_once("\r\n\r\n").unwrap().1)
            .unwrap();
    assert_eq!(
        (&sent["problemName"], &sent["languageId"], &sent["empty"]),
        (&"1234B2".into(), &31.into(), &false.into())
    );
    assert!(sent["sourceCode"].as_str().unwrap().contains("return a + b"));
    eventually(|| w.read("../log").contains("the extension has it").then_some(()));
    drop(running);
}

#[test]
fn for_any_other_site_the_bundle_goes_to_the_clipboard() {
    needs!("python3");
    let w = contestant("https://atcoder.jp/contests/abc1/tasks/abc1_a");
    w.script("../bin/wl-copy", "cat > ../clipboard.py");
    w.shell("PATH=$PWD/../bin:$PATH judge submit a.py")
        .exits(0)
        .says(&["paste it at https://atcoder.jp/contests/abc1/tasks/abc1_a"]);
    w.shell("cd ..; echo 4 5 | python3 clipboard.py").exits(0).says(&["9"]);
    w.write("tests/a/problem.toml", "")
        .judge("submit a.py")
        .exits(2)
        .says(&["--url", "tests/a/problem.toml"]);
}

#[test]
#[ignore = "it needs Kattis's own client: set KATTIS_CLI to its submit.py"]
fn the_mock_satisfies_the_official_client_and_hears_the_same_from_judge() {
    let site = kattis(received(), 16);
    let w = at_kattis(&site);
    w.write("main.py", "print(3)")
        .shell("HOME=$PWD/../home python3 $KATTIS_CLI -f -p sum -c c1 -t '' main.py")
        .exits(0)
        .says(&["Accepted"]);
    w.write("a.py", "print(3)").judge_at_home("submit a.py --yes").exits(0);
    let fields = |asked: &Asked| {
        std::collections::BTreeSet::from_iter(
            asked.body.split(asked.body.lines().next().unwrap()).map(String::from),
        )
    };
    let [theirs, ours] = &site.asked("/submit")[..] else { panic!("not two submissions") };
    // That client leaves out an empty main class.
    let differences: Vec<_> = fields(theirs).symmetric_difference(&fields(ours)).cloned().collect();
    assert!(differences.iter().all(|field| field.contains("mainclass")), "{differences:?}");
}
