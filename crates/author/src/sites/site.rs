//! Which site an address is on.

use judge_toolchain::config::sites::Sites;

use super::address::Address;
use super::advent::Puzzle;
use super::kattis::Account;

#[derive(Debug, PartialEq)]
pub enum Site {
    Advent(Puzzle),
    Kattis,
    /// The cph-submit extension serves it.
    Extension,
    Other,
}

impl Address {
    pub fn site(&self, sites: &Sites) -> Site {
        let is_advent = self.is_on("adventofcode.com")
            || sites
                .aoc
                .url
                .iter()
                .flat_map(|url| Self::parse(url))
                .any(|own| own.origin() == self.origin());
        let is_kattis = || {
            self.is_on("kattis.com") || Account::read().is_ok_and(|account| account.is_for(self))
        };
        if let Some(puzzle) = self.puzzle().filter(|_| is_advent) {
            Site::Advent(puzzle)
        } else if ["codeforces.com", "cses.fi"].iter().any(|domain| self.is_on(domain)) {
            Site::Extension
        } else if self.step_after(&["problems"]).is_some() && is_kattis() {
            Site::Kattis
        } else {
            Site::Other
        }
    }

    pub fn is_same_problem(&self, other: &Self, sites: &Sites) -> bool {
        self.site(sites) == other.site(sites)
            && self.step_after(&["problems"]) == other.step_after(&["problems"])
    }

    fn puzzle(&self) -> Option<Puzzle> {
        let year = self.steps().take_while(|step| *step != "day").last()?.parse().ok()?;
        Some(Puzzle { year, day: self.step_after(&["day"])?.parse().ok()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_real_host_counts_as_a_site() {
        let site =
            |text: &str| Address::parse(text).map(|address| address.site(&Sites::default())).ok();
        assert_eq!(
            site("https://adventofcode.com/2023/day/07#part2"),
            Some(Site::Advent(Puzzle { year: 2023, day: 7 }))
        );
        assert_eq!(
            site("https://mirror.codeforces.com/contest/1/problem/A"),
            Some(Site::Extension)
        );
        assert_eq!(
            site("https://open.kattis.com/contests/x/problems/hello?tab=1"),
            Some(Site::Kattis)
        );
        assert_eq!(site("https://notadventofcode.com/2023/day/7"), Some(Site::Other));
        assert_eq!(site("https://adventofcode.com.example.org/2023/day/7"), Some(Site::Other));
        assert_eq!(site("https://adventofcode.com@example.org/2023/day/7"), None);
        assert_eq!(site("file:///2023/day/7"), None);
    }
}
