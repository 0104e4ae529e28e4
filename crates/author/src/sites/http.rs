//! Requests to a site. None is repeated, and one that carries a secret follows no redirect.

use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use judge_core::cancel::{Cancel, stop_if};
use judge_core::error::{Error, Result};
use judge_core::files::visible;
use judge_core::model::{Attempt, MIB};
use ureq::tls::TlsConfig;

use super::address::Address;

const PATIENCE: Duration = Duration::from_secs(20);
const LARGEST_REPLY: u64 = 32 * MIB;
const GLANCE: Duration = Duration::from_millis(20);
const HIDDEN: &str = "[hidden]";

pub struct Client<'a> {
    user_agent: String,
    cookies: Vec<String>,
    /// They are struck out of every reply's text, since a server may echo them.
    secrets: Vec<String>,
    cancel: Cancel<'a>,
}

pub enum Body {
    None,
    Form(Vec<(&'static str, String)>),
    /// Its content type, and its bytes.
    Typed(String, Vec<u8>),
}

pub struct Reply {
    pub status: u16,
    pub bytes: Vec<u8>,
    /// The body, without the client's secrets.
    pub text: String,
    /// Each as `name=value`.
    pub cookies: Vec<String>,
    host: String,
}

impl Reply {
    /// For a reply that the protocol does not have.
    pub fn unexpected(&self) -> Error {
        let host = &self.host;
        if (300..400).contains(&self.status) {
            return Error::judge(format!(
                "{host} answered with a redirect ({}), which judge does not follow with your token",
                self.status
            ));
        }
        let said = visible::clip(&visible::line(super::html::text(&self.text).trim()), 200);
        Error::judge(format!(
            "{host} gave a reply that judge does not know ({}): {said}",
            self.status
        ))
    }
}

impl<'a> Client<'a> {
    /// `contact` tells the site whom to write to.
    pub fn new(contact: Option<&str>, cancel: Cancel<'a>) -> Self {
        let contact = contact.map_or(String::new(), |contact| format!("; {contact}"));
        let user_agent = format!(
            "judge/{} (a command-line judge for programming contests{contact})",
            env!("CARGO_PKG_VERSION")
        );
        Self { user_agent, cookies: Vec::new(), secrets: Vec::new(), cancel }
    }

    pub fn keep_secret(&mut self, secret: &str) {
        self.secrets.push(secret.into());
    }

    /// `cookie` is `name=value`.
    pub fn add_cookie(&mut self, cookie: &str) {
        // A short one is a setting, and would strike out parts of words.
        let secret = cookie.split_once('=').map(|(_, value)| value.to_owned());
        self.secrets.extend(secret.filter(|value| value.len() >= 8));
        self.cookies.push(cookie.into());
    }

    fn hide(&self, text: &str) -> String {
        self.secrets.iter().fold(text.into(), |text, secret| text.replace(secret, HIDDEN))
    }

    /// A GET, unless there is a body.
    pub fn send(&self, url: &str, body: Body) -> Attempt<Reply> {
        let address = Address::parse(url)?;
        let is_secret = !(self.secrets.is_empty() && self.cookies.is_empty());
        self.require_privacy(&address, is_secret)?;
        #[expect(
            deprecated,
            reason = "the other provider is a large C library, which every user would compile"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let mut config = ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
            .user_agent(&self.user_agent)
            .http_status_as_error(false)
            .max_redirects(if is_secret { 0 } else { 5 })
            .timeout_global(Some(PATIENCE));
        if address.is_loopback() {
            config = config.proxy(None);
        }
        let (agent, cookies, url) =
            (config.build().new_agent(), self.cookies.join("; "), url.to_owned());
        // A signal must not have to wait for a slow server.
        let (sender, replies) = channel();
        std::thread::spawn(move || sender.send(exchange(&agent, &url, &cookies, body)));
        let outcome = loop {
            stop_if(self.cancel)?;
            if let Ok(outcome) = replies.recv_timeout(GLANCE) {
                break outcome;
            }
        };
        let host = address.host();
        let (status, cookies, bytes) = outcome.map_err(|error| {
            Error::judge(format!(
                "there was no whole reply from {host}: {}",
                self.hide(&error.to_string())
            ))
            .remedy("check the connection, and try again")
        })?;
        Ok(Reply {
            status,
            text: self.hide(&String::from_utf8_lossy(&bytes)),
            bytes,
            cookies,
            host,
        })
    }

    fn require_privacy(&self, address: &Address, is_secret: bool) -> Result<()> {
        if is_secret && !address.is_encrypted() && !address.is_loopback() {
            return Err(Error::usage(format!(
                "{} is not encrypted, so your token is not sent there",
                address.origin()
            ))
            .remedy("use its https:// address"));
        }
        Ok(())
    }

    pub fn pause(&self, time: Duration) -> Attempt<()> {
        let end = Instant::now() + time;
        while Instant::now() < end {
            stop_if(self.cancel)?;
            std::thread::sleep(GLANCE);
        }
        Ok(())
    }
}

/// The status, the cookies and the body.
fn exchange(
    agent: &ureq::Agent,
    url: &str,
    cookies: &str,
    body: Body,
) -> Result<(u16, Vec<String>, Vec<u8>), ureq::Error> {
    fn with_cookies<T>(request: ureq::RequestBuilder<T>, cookies: &str) -> ureq::RequestBuilder<T> {
        if cookies.is_empty() { request } else { request.header("Cookie", cookies) }
    }
    let mut response = match body {
        Body::None => with_cookies(agent.get(url), cookies).call(),
        Body::Form(fields) => with_cookies(agent.post(url), cookies).send_form(fields),
        Body::Typed(kind, bytes) => {
            with_cookies(agent.post(url), cookies).content_type(kind).send(&bytes)
        }
    }?;
    let set = response
        .headers()
        .get_all("set-cookie")
        .iter()
        .filter_map(|cookie| cookie.to_str().ok()?.split(';').next());
    let set = set.map(String::from).collect();
    let body = response.body_mut().with_config().limit(LARGEST_REPLY).read_to_vec()?;
    Ok((response.status().as_u16(), set, body))
}
