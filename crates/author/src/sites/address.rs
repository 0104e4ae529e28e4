//! A web address, and what its path says.

use judge_core::error::{Error, Result};
use judge_core::files::visible;
use ureq::http::Uri;

#[derive(Clone, Debug)]
pub struct Address {
    uri: Uri,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        let without_fragment = text.trim().split('#').next().unwrap_or_default();
        let uri = without_fragment.parse::<Uri>().ok().filter(|uri| {
            matches!(uri.scheme_str(), Some("http" | "https"))
                && uri.authority().is_some_and(|authority| !authority.as_str().contains('@'))
        });
        uri.map(|uri| Self { uri }).ok_or_else(|| {
            Error::usage(format!("`{}` is not a web address", visible::line(text)))
                .remedy("copy it from the browser, with its https://")
        })
    }

    pub fn host(&self) -> String {
        self.uri.host().unwrap_or_default().to_lowercase()
    }

    /// Its scheme, host and port.
    pub fn origin(&self) -> String {
        let authority = self.uri.authority().map_or("", |authority| authority.as_str());
        format!("{}://{}", self.uri.scheme_str().unwrap_or_default(), authority.to_lowercase())
    }

    pub fn path(&self) -> &str {
        self.uri.path().trim_end_matches('/')
    }

    pub fn is_on(&self, domain: &str) -> bool {
        self.host()
            .strip_suffix(domain)
            .is_some_and(|start| start.is_empty() || start.ends_with('.'))
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.host();
        host == "localhost"
            || host
                .trim_matches(['[', ']'])
                .parse()
                .is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
    }

    pub fn is_encrypted(&self) -> bool {
        self.uri.scheme_str() == Some("https")
    }

    pub fn steps(&self) -> impl Iterator<Item = &str> {
        self.path().split('/').filter(|step| !step.is_empty())
    }

    /// The step of its path that follows one of `words`.
    pub fn step_after(&self, words: &[&str]) -> Option<&str> {
        self.steps().skip_while(|step| !words.contains(step)).nth(1)
    }

    pub fn last_step(&self) -> &str {
        self.steps().last().unwrap_or_default()
    }

    /// What the site calls the contest, as `1234` or `abc300`.
    pub fn contest(&self) -> Option<&str> {
        let in_archive =
            || self.step_after(&["problem", "gymProblem"]).filter(|_| self.is_on("codeforces.com"));
        self.step_after(&["contest", "contests", "gym"]).or_else(in_archive)
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.uri.fmt(formatter)
    }
}
