//! Sends a solution to Kattis, and follows it to its verdict.

use std::path::Path;
use std::time::{Duration, Instant};

use judge_core::cancel::Cancel;
use judge_core::error::{Error, Result};
use judge_core::files::{Digest, extension_of, visible};
use judge_core::model::Attempt;
use judge_toolchain::build::Classes;
use serde::Deserialize;

use super::account::Account;
use crate::sites::address::Address;
use crate::sites::html;
use crate::sites::http::{Body, Client};

const LANGUAGES: [(&str, &str); 14] = [
    ("cpp", "C++"),
    ("c", "C"),
    ("java", "Java"),
    ("python", "Python 3"),
    ("pypy", "Python 3"),
    ("rust", "Rust"),
    ("kotlin", "Kotlin"),
    ("go", "Go"),
    ("csharp", "C#"),
    ("haskell", "Haskell"),
    ("ocaml", "OCaml"),
    ("pascal", "Pascal"),
    ("ruby", "Ruby"),
    ("javascript", "JavaScript (Node.js)"),
];
const RUNNING: u32 = 5;
const ACCEPTED: u32 = 16;
const POLL: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);
/// This many requests for the status may fail in a row.
const MOST_FAILURES: usize = 3;

pub struct Submission<'a> {
    address: &'a Address,
    pub problem: &'a str,
    pub language: &'static str,
    file: String,
    main_class: String,
    source: &'a str,
}

#[derive(Default, Deserialize)]
pub struct Status {
    status_id: u32,
    testcase_index: Option<u32>,
    row_html: Option<String>,
    feedback_html: Option<String>,
}

impl Status {
    pub fn is_accepted(&self) -> bool {
        self.status_id == ACCEPTED
    }

    pub fn name(&self) -> String {
        let name = match self.status_id {
            0..=4 => "Waiting",
            RUNNING => "Running",
            6 => "Judge Error",
            8 => "Compile Error",
            9 => "Run Time Error",
            10 => "Memory Limit Exceeded",
            11 => "Output Limit Exceeded",
            12 => "Time Limit Exceeded",
            13 => "Illegal Function",
            14 => "Wrong Answer",
            ACCEPTED => "Accepted",
            other => return format!("Status {other}"),
        };
        name.into()
    }

    /// Its name, and how far the tests have come.
    pub fn line(&self) -> String {
        // The row has an icon for each test, and one for the verdict.
        let tests =
            self.row_html.as_deref().unwrap_or_default().matches("<i ").count().saturating_sub(1);
        match self.testcase_index.filter(|done| *done > 0 && !self.is_accepted()) {
            Some(done) if tests >= done as usize => {
                format!("{}, at test {done} of {tests}", self.name())
            }
            Some(done) => format!("{}, at test {done}", self.name()),
            None => self.name(),
        }
    }

    /// What the compiler or the jury said.
    pub fn feedback(&self) -> String {
        let text = html::text(self.feedback_html.as_deref().unwrap_or_default());
        visible::ends(text.trim().as_bytes(), 30, 5)
    }
}

impl<'a> Submission<'a> {
    /// `source` is the bundle of the file at `path`.
    pub fn new(address: &'a Address, language: &str, path: &Path, source: &'a str) -> Result<Self> {
        let Some((_, named)) = LANGUAGES.into_iter().find(|(name, _)| *name == language) else {
            return Err(Error::usage(format!("judge does not know Kattis's name for {language}"))
                .remedy("submit what `judge bundle` prints in the browser"));
        };
        let (stem, main_class) = match language {
            "java" => {
                let classes = Classes::of(source, path);
                (classes.file_stem, classes.main)
            }
            "kotlin" => ("Main".into(), "MainKt".into()),
            _ => ("main".into(), String::new()),
        };
        let plain: String =
            format!("{stem}.{}", extension_of(path)).replace(['"', '\\', '\r', '\n'], "_");
        Ok(Self {
            address,
            problem: address.step_after(&["problems"]).unwrap_or_default(),
            language: named,
            file: plain,
            main_class,
            source,
        })
    }

    fn form(&self) -> Body {
        // No source holds its own digest.
        let boundary = Digest::of(&self.source);
        let fixed = [
            ("submit", "true"),
            ("submit_ctr", "2"),
            ("script", "true"),
            ("tag", ""),
            ("problem", self.problem),
            ("language", self.language),
            ("mainclass", &self.main_class),
        ];
        let session = [("contest", "contests"), ("assignment", "assignments")]
            .map(|(field, step)| Some((field, self.address.step_after(&[step])?)));
        let mut text = String::new();
        for (name, value) in fixed.into_iter().chain(session.into_iter().flatten()) {
            text += &format!(
                "--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n"
            );
        }
        text += &format!(
            "--{boundary}\r\nContent-Disposition: form-data; name=\"sub_file[]\"; filename=\"{}\"\r\nContent-Type: application/octet-stream\r\n\r\n{}\r\n--{boundary}--\r\n",
            self.file, self.source
        );
        Body::Typed(format!("multipart/form-data; boundary={boundary}"), text.into())
    }

    /// Returns the submission's page and its last status. `show` hears each status on the way.
    pub fn send(
        &self,
        account: &Account,
        cancel: Cancel<'_>,
        show: impl Fn(&str, &Status),
    ) -> Attempt<(String, Status)> {
        let client = account.log_in(cancel)?;
        let look = format!(
            "it may have arrived: look at {} before you send it again",
            account.submissions
        );
        let reply = client
            .send(&account.submit.to_string(), self.form())
            .map_err(|abort| abort.with_remedy(&look))?;
        let after = reply
            .text
            .split_once("Submission ID: ")
            .filter(|_| reply.status == 200)
            .map_or("", |(_, after)| after);
        let number: String = after.chars().take_while(char::is_ascii_digit).collect();
        if number.is_empty() {
            return Err(reply.unexpected().remedy(look).into());
        }
        let page = format!("{}/{number}", account.submissions.to_string().trim_end_matches('/'));
        show(&page, &Status::default());
        let status = follow(&client, &page, |status| show(&page, status));
        let remedy = format!("the solution was sent; its verdict will be at {page}");
        Ok((page.clone(), status.map_err(|abort| abort.with_remedy(&remedy))?))
    }
}

fn follow(client: &Client<'_>, page: &str, show: impl Fn(&Status)) -> Attempt<Status> {
    let ask = || -> Attempt<Status> {
        let reply = client.send(&format!("{page}?json"), Body::None)?;
        Ok(serde_json::from_str(&reply.text).map_err(|_| reply.unexpected())?)
    };
    let (end, mut failures) = (Instant::now() + LONGEST_WAIT, 0);
    while Instant::now() < end {
        match ask() {
            Ok(status) if status.status_id > RUNNING => return Ok(status),
            Ok(status) => {
                failures = 0;
                show(&status);
            }
            Err(abort) if failures + 1 == MOST_FAILURES => return Err(abort),
            Err(_) => failures += 1,
        }
        client.pause(POLL)?;
    }
    Err(Error::judge("Kattis gave no verdict in 15 minutes").into())
}
