//! `listen`, as the browser extension and as a web page would reach it.

use std::io::{Read, Write};
use std::net::TcpStream;

use rustix::process::Signal;
use serde_json::json;

use crate::support::{Running, Workspace, eventually};

const EXTENSION: &str =
    "Host: localhost\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json";

fn listening(w: &Workspace) -> (Running, String) {
    let running = Running::start(w.write("templates/solution.sh", "cat"), "listen --port 0");
    (
        running,
        eventually(|| {
            Some(w.read("../log").strip_prefix("listening on ")?.split_once(';')?.0.to_owned())
        }),
    )
}

/// Returns the status code.
fn post(address: &str, headers: &str, body: &str) -> String {
    let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
    write!(stream, "POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
        .unwrap();
    stream.read_to_string(&mut reply).unwrap();
    reply[9..12].into()
}

fn task(name: &str, url: &str) -> String {
    let files = json!({ "type": "file", "fileName": "cows.in" });
    json!({ "name": name, "url": url, "timeLimit": 4000, "memoryLimit": 512, "input": files, "output": { "type": "stdout" }, "tests": [{ "input": "1\n", "output": "1\n" }] }).to_string()
}

#[test]
fn a_contest_becomes_problems_that_run_and_no_solution_is_overwritten() {
    let w = Workspace::new();
    let (running, address) = listening(w.write("solutions/a-cows.sh", "cat cows.in"));
    assert!(address.starts_with("127.0.0.1:"));
    for (name, url) in
        [("A. Cows!", "u1"), ("../../..", "u2"), ("A. Cows!", "u1"), ("A: cows", "u3")]
    {
        assert_eq!(post(&address, EXTENSION, &task(name, url)), "200");
    }
    running.end(Signal::INT).exits(130);
    assert_eq!(
        (w.files("solutions").join(" ").as_str(), w.read("solutions/a-cows.sh").as_str()),
        ("a-cows-2.sh a-cows.sh problem.sh", "cat cows.in")
    );
    w.judge("run").exits(0).says(&["3 of 3 solutions", "4 s, 512 MiB"]);
}

#[test]
fn web_pages_huge_bodies_and_slow_clients_are_refused() {
    let w = Workspace::new();
    let ((running, address), body) = (listening(&w), task("A", "u"));
    let mut silent = TcpStream::connect(&address).unwrap();
    let refused = [
        (EXTENSION.replace("chrome-extension", "https"), "403"),
        (EXTENSION.replace("chrome-extension://abc", "null"), "403"),
        (EXTENSION.replace("localhost", "rebound.example"), "403"),
        ("Content-Type: text/plain".into(), "415"),
        (format!("{EXTENSION}\r\nContent-Length: 99999999999"), "413"),
    ];
    for (headers, status) in refused {
        assert_eq!(post(&address, &headers, &body), status, "{headers}");
    }
    assert_eq!(post(&address, EXTENSION, "{}"), "400");
    let mut reply = String::new();
    silent.read_to_string(&mut reply).unwrap();
    assert!(reply.starts_with("HTTP/1.1 408"));
    running.end(Signal::INT).says(&["it came from a web page"]);
    assert!(!w.path("problems").exists());
}

#[test]
fn a_letter_names_a_problem_of_the_last_contest_and_an_interactive_one_gets_an_interactor() {
    needs!("python3");
    let w = Workspace::new();
    let (running, address) = listening(&w);
    let with = |name: &str, more: &str| task(name, name).replacen('{', &format!("{{{more},"), 1);
    let batch = r#""batch":{"id":"x","size":2}"#;
    for body in [
        task("B. Old", "1"),
        task("B. New", "2"),
        with("Zebras", batch),
        with("C - Guess", r#""interactive":true"#),
    ] {
        assert_eq!(post(&address, EXTENSION, &body), "200");
    }
    running.end(Signal::INT).exits(130);
    w.judge("run b").exits(0).says(&["b-new"]).omits("b-old");
    w.judge("run A").exits(0).says(&["zebras"]);
    w.judge("run c").exits(3).says(&["interactor.py", "still the template"]);
}

#[test]
fn a_pattern_places_the_source_and_the_template_gets_the_problems_facts() {
    let w = Workspace::new();

    w.append("judge.toml", "[listen]\npath = '{contest}/{LETTER}.sh'\n");
    let (running, address) = listening(&w);
    w.write(
        "templates/solution.sh",
        "# {problem.title}, {problem.url}, {problem.time_limit}\necho 3\n",
    );
    for name in ["A. Up */ ../..", "A. Other"] {
        let task = serde_json::json!({"name": name, "url": "https://codeforces.com/contest/12/problem/A", "timeLimit": 9000, "tests": [{"input": "1 2\n", "output": "3\n"}]});
        assert!(
            post(&address, "Content-Type: application/json", &task.to_string()).contains("200")
        );
    }
    running.end(Signal::INT).exits(130);
    assert_eq!(
        w.read("12/A.sh"),
        "# A. Up / ../.., https://codeforces.com/contest/12/problem/A, 9 s\necho 3\n"
    );
    for source in ["12/A.sh", "12/A-2.sh"] {
        w.judge(source).exits(0).says(&["9 s", "1 of 1"]);
    }
    w.judge("listen --path {round}.sh").exits(2).says(&["the fields are"]);
}
