//! The account and the addresses in `~/.kattisrc`.

use judge_core::cancel::Cancel;
use judge_core::error::{Error, Result};
use judge_core::files::{home, read_text};
use judge_core::model::Attempt;
use judge_toolchain::config::sites::KATTIS_FILE;

use crate::sites::address::Address;
use crate::sites::http::{Body, Client};

const RENEW: &str = "log in to Kattis, and save its page /download/kattisrc as ~/.kattisrc";

pub struct Account {
    pub user: String,
    /// `token` or `password`, and its value.
    secret: (&'static str, String),
    hostname: Option<String>,
    login: Address,
    pub submit: Address,
    pub(super) submissions: Address,
}

impl Account {
    pub fn read() -> Result<Self> {
        let path = home().unwrap_or_default().join(KATTIS_FILE);
        let wrong = |why: &str| Error::in_file(&path, why).remedy(RENEW);
        let mut file = configparser::ini::Ini::new();
        // A password may have `#` in it.
        file.set_inline_comment_symbols(Some(&[]));
        let text = read_text(&path).map_err(|error| error.remedy(RENEW))?;
        file.read(text).map_err(|_| wrong("it is not an INI file"))?;
        let get = |section, key| file.get(section, key).filter(|value| !value.is_empty());
        let hostname = get("kattis", "hostname");
        let address = |key, usual| {
            let url = get("kattis", key)
                .or_else(|| Some(format!("https://{}/{usual}", hostname.as_ref()?)));
            Address::parse(&url.ok_or_else(|| wrong("it has no hostname"))?)
                .map_err(|_| wrong(&format!("its {key} is not a web address")))
        };
        let secret =
            ["token", "password"].into_iter().find_map(|key| Some((key, get("user", key)?)));
        Ok(Self {
            user: get("user", "username").ok_or_else(|| wrong("it has no username"))?,
            secret: secret.ok_or_else(|| wrong("it has no token"))?,
            login: address("loginurl", "login")?,
            submit: address("submissionurl", "submit")?,
            submissions: address("submissionsurl", "submissions")?,
            hostname,
        })
    }

    /// Whether `problem` is on the site that the account is for.
    pub fn is_for(&self, problem: &Address) -> bool {
        self.submit.origin() == problem.origin() || self.hostname.as_ref() == Some(&problem.host())
    }

    /// Each school and contest has a host of its own, with its own scoreboards.
    pub fn require_same_host(&self, problem: &Address) -> Result<()> {
        if self.submit.is_on("kattis.com") && !self.is_for(problem) {
            let (wanted, own) = (problem.host(), self.submit.host());
            let message = format!("the problem is on {wanted}, and ~/{KATTIS_FILE} is for {own}");
            return Err(Error::usage(message)
                .remedy(format!("save {}/download/kattisrc in its place", problem.origin())));
        }
        Ok(())
    }

    pub(super) fn log_in<'a>(&self, cancel: Cancel<'a>) -> Attempt<Client<'a>> {
        if let Some(other) = [&self.submit, &self.submissions]
            .into_iter()
            .find(|other| other.host() != self.login.host())
        {
            let (at, to) = (self.login.host(), other.host());
            let message =
                format!("~/{KATTIS_FILE} logs in at {at}, and would take that session to {to}");
            return Err(Error::usage(message).remedy(RENEW).into());
        }
        let mut client = Client::new(None, cancel);
        client.keep_secret(&self.secret.1);
        let form =
            vec![("user", self.user.clone()), ("script", "true".into()), self.secret.clone()];
        let reply = client.send(&self.login.to_string(), Body::Form(form))?;
        match reply.status {
            200 => reply.cookies.iter().for_each(|cookie| client.add_cookie(cookie)),
            401 | 403 => {
                let message = format!("Kattis refused the {} in ~/{KATTIS_FILE}", self.secret.0);
                return Err(Error::usage(message).remedy(RENEW).into());
            }
            _ => return Err(reply.unexpected().remedy("nothing was sent; try again later").into()),
        }
        Ok(client)
    }
}
