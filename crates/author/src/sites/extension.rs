//! Hands a solution to the cph-submit browser extension, which asks for one every three seconds.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use judge_core::cancel::{Cancel, stop_if};
use judge_core::error::{Error, Result};
use judge_core::model::Attempt;
use judge_toolchain::config::sites::CodeforcesSite;
use serde_json::json;

use super::address::Address;
use super::loopback::{Answer, Request, Server};

const PORT: u16 = 27121;
const PATIENCE: Duration = Duration::from_secs(30);

/// Codeforces' number for a compiler of each language. The extension goes by them on CSES too.
const COMPILERS: [(&str, u32); 14] = [
    ("cpp", 89),
    ("c", 43),
    ("java", 87),
    ("python", 31),
    ("pypy", 70),
    ("rust", 75),
    ("kotlin", 88),
    ("go", 32),
    ("csharp", 9),
    ("haskell", 12),
    ("ocaml", 19),
    ("pascal", 4),
    ("ruby", 67),
    ("javascript", 55),
];

pub fn compiler(language: &str, site: &CodeforcesSite) -> Result<u32> {
    let usual = || COMPILERS.iter().find(|(name, _)| *name == language).map(|(_, number)| number);
    site.languages.get(language).or_else(usual).copied().ok_or_else(|| {
        Error::usage(format!("judge does not know Codeforces' number for {language}"))
            .remedy(format!("add `{language} = NUMBER` under [sites.codeforces.languages] in your own configuration"))
    })
}

/// Returns once the extension has taken it. `waiting` is called when it can.
pub fn hand_over(
    address: &Address,
    source: &str,
    compiler: u32,
    site: &CodeforcesSite,
    cancel: Cancel<'_>,
    waiting: impl FnOnce(),
) -> Attempt<()> {
    let name = format!("{}{}", address.contest().unwrap_or_default(), address.last_step());
    let submission = json!({"empty": false, "url": address.to_string(), "problemName": name, "sourceCode": source, "languageId": compiler});
    let pending = Mutex::new(Some(submission.to_string()));
    let answer = move |request: &Request| {
        // A web page cannot send this header without asking first, and asking is refused.
        if (request.method.as_str(), request.path.as_str()) != ("GET", "/getSubmit")
            || request.header("cph-submit") != Some("true")
        {
            return Err(("403 Forbidden", "it is not from cph-submit".into()));
        }
        let taken = pending.lock().ok().and_then(|mut pending| pending.take());
        Ok(Answer {
            event: taken.is_some(),
            json: taken.unwrap_or_else(|| json!({"empty": true}).to_string()),
        })
    };
    let port = site.port.unwrap_or(PORT);
    let server = Server::bind(port, answer).map_err(|error| {
        error.remedy("close what holds it, as cph and CompetiTest do; nothing was sent")
    })?;
    waiting();
    let end = Instant::now() + PATIENCE;
    while Instant::now() < end {
        stop_if(cancel)?;
        if server.next(Duration::from_millis(50)) == Some(Ok(true)) {
            server.finish();
            return Ok(());
        }
    }
    Err(Error::judge("the cph-submit extension did not ask for the solution, so nothing was sent")
        .remedy("install it in your browser, and keep a window open")
        .into())
}
