//! Requests to Advent of Code, spaced as the site asks.

use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use judge_core::cancel::Cancel;
use judge_core::error::{Error, OnFile, Result};
use judge_core::files::{Digest, FileSet, home, read_text, state_folder, write_atomically};
use judge_core::model::Attempt;
use judge_toolchain::config::sites::{ADVENT_FILE, AdventSite, TOKEN_VARIABLE};

use crate::sites::http::{Body, Client, Reply};

/// Between any two requests from this machine.
const SPACING: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Puzzle {
    pub year: u32,
    pub day: u32,
}

pub struct Advent<'a> {
    pub(super) client: Client<'a>,
    pub puzzle: Puzzle,
    /// The day's page.
    pub url: String,
    /// What is remembered of this site. It is no cache, and `clean` leaves it.
    pub(super) folder: PathBuf,
}

fn token_error(why: &str) -> Error {
    Error::usage(why).remedy(format!("log in to Advent of Code in a browser, and put the value of its `session` cookie in ~/{ADVENT_FILE} or in {TOKEN_VARIABLE}"))
}

fn token() -> Result<String> {
    let given = std::env::var(TOKEN_VARIABLE).ok().filter(|token| !token.trim().is_empty());
    let file =
        home().map(|home| home.join(ADVENT_FILE)).filter(|file| given.is_none() && file.exists());
    let text = file.map(|file| read_text(&file)).transpose()?.or(given).unwrap_or_default();
    let token = text.trim().trim_start_matches("session=").trim_matches(['"', '\'']);
    if token.is_empty() {
        return Err(token_error("there is no token for Advent of Code"));
    }
    if !token.bytes().all(|byte| byte.is_ascii_graphic() && byte != b';') {
        return Err(token_error("the token for Advent of Code is not one word"));
    }
    Ok(token.into())
}

/// A moment before which something may not be done. Its file holds it in milliseconds.
pub(super) struct NotBefore(PathBuf);

impl NotBefore {
    fn now() -> Duration {
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
    }

    pub fn time_left(&self) -> Duration {
        let moment =
            std::fs::read_to_string(&self.0).ok().and_then(|text| text.trim().parse().ok());
        Duration::from_millis(moment.unwrap_or(0)).saturating_sub(Self::now())
    }

    pub fn set(&self, from_now: Duration) -> Result<()> {
        write_atomically(&self.0, (Self::now() + from_now).as_millis().to_string().as_bytes())
            .writing(&self.0)
    }
}

impl<'a> Advent<'a> {
    pub fn new(puzzle: Puzzle, site: &AdventSite, cancel: Cancel<'a>) -> Result<Self> {
        let Puzzle { year, day } = puzzle;
        let last = if year < 2025 { 25 } else { 12 };
        if year < 2015 || !(1..=last).contains(&day) {
            return Err(Error::usage(format!("Advent of Code has no day {day} in {year}"))
                .remedy("it has 25 days a year from 2015, and 12 from 2025"));
        }
        let base = site.url.as_deref().unwrap_or("https://adventofcode.com").trim_end_matches('/');
        let (token, mut client) = (token()?, Client::new(site.contact.as_deref(), cancel));
        client.keep_secret(&token);
        client.add_cookie(&format!("session={token}"));
        let folder = state_folder()?.join("advent").join(&Digest::of(&base)[..12]);
        FileSet::make_folder(&folder)?;
        Ok(Self { client, puzzle, url: format!("{base}/{year}/day/{day}"), folder })
    }

    pub(super) fn not_before(&self, name: &str) -> NotBefore {
        NotBefore(self.folder.join(name))
    }

    /// `path` goes on from the day's address.
    pub(in crate::sites) fn request(&self, path: &str, body: Body) -> Attempt<Reply> {
        {
            let (_lock, next) = (FileSet::lock(&self.folder)?, self.not_before("next-request"));
            self.client.pause(next.time_left().min(SPACING))?;
            next.set(SPACING)?;
        }
        let reply = self.client.send(&format!("{}{path}", self.url), body)?;
        let is_logged_out =
            ["[Log In]", "Please log in"].iter().any(|sign| reply.text.contains(sign));
        if is_logged_out || matches!(reply.status, 400 | 401 | 403) {
            return Err(token_error(
                "Advent of Code does not know your token; it may have expired",
            )
            .into());
        }
        match reply.status {
            200 => Ok(reply),
            404 => {
                let Puzzle { day, year } = self.puzzle;
                let error = Error::usage(format!("day {day} of {year} is not open yet"));
                Err(error.remedy("a day opens at midnight in New York").into())
            }
            _ => Err(reply
                .unexpected()
                .remedy("check that your token is whole and current, or try again later")
                .into()),
        }
    }

    pub(in crate::sites) fn input(&self) -> Attempt<Vec<u8>> {
        let reply = self.request("/input", Body::None)?;
        let start = reply.text.trim_start().to_lowercase();
        if start.is_empty() || start.starts_with("<!doctype") || start.starts_with("<html") {
            return Err(reply
                .unexpected()
                .remedy("it is no puzzle input, and was not saved; try again later")
                .into());
        }
        Ok(reply.bytes)
    }
}
