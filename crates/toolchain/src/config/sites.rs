//! The settings for contest sites, and where their tokens are, which no program may see.

use std::collections::BTreeMap;

use serde::Deserialize;

pub const TOKEN_VARIABLE: &str = "AOC_SESSION";
/// In the home folder.
pub const ADVENT_FILE: &str = ".adventofcode.session";
pub const KATTIS_FILE: &str = ".kattisrc";
pub const TOKEN_FILES: [&str; 2] = [ADVENT_FILE, KATTIS_FILE];

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Sites {
    pub aoc: AdventSite,
    pub codeforces: CodeforcesSite,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct AdventSite {
    pub url: Option<String>,
    /// It goes into each request, for the site to write to.
    pub contact: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct CodeforcesSite {
    /// The one that the cph-submit extension asks.
    pub port: Option<u16>,
    /// The site's number for a compiler, by the name of the language.
    pub languages: BTreeMap<String, u32>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ListenTable {
    /// The pattern of a new solution's path.
    pub path: Option<String>,
}
