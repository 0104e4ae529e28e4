//! Which source a case's name is for, in a folder that holds the cases of several.

const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

pub const REFERENCES: [&str; 4] = ["brute", "bruteforce", "naive", "slow"];
/// What the sources are called that are no solution to a problem of their own.
const HELPERS: &str = "brute bruteforce naive slow gen generator check checker interactor validator stress template debug util utils";

/// The source in question, and the others in its folder, by their stems in lower case.
pub struct Names {
    pub own: String,
    pub others: Vec<String>,
}

/// What follows `stem` in `name`, if it starts so.
fn after<'a>(name: &'a str, stem: &str) -> Option<&'a str> {
    let (head, rest) = name.split_at_checked(stem.len())?;
    (head.to_lowercase() == stem).then_some(rest)
}

/// Whether `case` is `stem`, or that and a number. After a digit the number needs a separator, so
/// that `day10` is no case of `day1`.
fn is_numbered(case: &str, stem: &str) -> bool {
    let Some(rest) = after(case, stem) else { return false };
    let number = rest.strip_prefix(SEPARATORS).unwrap_or(rest);
    let runs_on = number.len() == rest.len() && stem.ends_with(|c: char| c.is_ascii_digit());
    rest.is_empty()
        || (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()) && !runs_on)
}

/// Whether it is like the names of a contest's problems: `a`, `b2`, `c1_3`.
fn is_lettered(name: &str) -> bool {
    let rest = name.strip_prefix(|c: char| c.is_ascii_alphabetic());
    rest.is_some_and(|rest| rest.chars().all(|c| c.is_ascii_digit() || SEPARATORS.contains(&c)))
}

impl Names {
    pub fn is_alone(&self) -> bool {
        let is_helper = |other: &String| {
            other.split(SEPARATORS).any(|word| HELPERS.split(' ').any(|helper| helper == word))
        };
        self.others.iter().all(is_helper)
    }

    /// Whether `stem` is like `a_brute` or `brute-a`; or like `brute`, with no other problem to belong to.
    pub fn is_its_reference(&self, stem: &str) -> bool {
        let stem = stem.to_lowercase();
        let rests =
            REFERENCES.iter().flat_map(|word| [stem.strip_prefix(word), stem.strip_suffix(word)]);
        rests.flatten().any(|rest| {
            rest.trim_matches(SEPARATORS) == self.own || (rest.is_empty() && self.is_alone())
        })
    }

    pub fn starts(&self, name: &str) -> bool {
        after(name, &self.own).is_some()
    }

    /// `a1` is a case of `a.cpp`, unless there is an `a1.cpp`.
    pub fn owns(&self, case: &str) -> bool {
        is_numbered(case, &self.own) && !self.has_closer_claim(case)
    }

    /// Whether a case that it does not own may yet have been meant for it, as `a_big` may.
    pub fn resembles(&self, case: &str) -> bool {
        after(case, &self.own).is_some_and(|rest| rest.starts_with(SEPARATORS))
            && !self.has_closer_claim(case)
    }

    fn has_closer_claim(&self, case: &str) -> bool {
        self.others.iter().any(|other| other.len() > self.own.len() && is_numbered(case, other))
    }

    /// Whether a case in a shared folder is named after another source, or another problem of a contest.
    pub fn is_anothers(&self, case: &str) -> bool {
        let family = |name: &str| {
            name.trim_end_matches(|c: char| c.is_ascii_digit() || SEPARATORS.contains(&c))
                .to_lowercase()
        };
        let is_sibling = !family(case).is_empty() && family(case) == family(&self.own);
        let is_claimed = self.others.iter().any(|other| {
            is_numbered(case, other)
                || after(case, other).is_some_and(|rest| rest.starts_with(SEPARATORS))
        });
        is_sibling || is_claimed || (is_lettered(&self.own) && is_lettered(case))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(own: &str, others: &[&str]) -> Names {
        Names { own: own.into(), others: others.iter().map(|other| other.to_string()).collect() }
    }

    #[test]
    fn a_source_owns_its_numbered_cases_and_no_others() {
        for case in ["a", "A1", "a_1", "a-12", "a.1"] {
            assert!(names("a", &["b"]).owns(case), "{case}");
        }
        for case in ["ab1", "b1", "a_", "a1_1", "a_big", "é"] {
            assert!(!names("a", &[]).owns(case), "{case}");
        }
        assert!(!names("a", &["a1"]).owns("a1"));
        assert!(!names("day1", &[]).owns("day10"));
        assert!(names("day1", &[]).owns("day1-2"));
    }

    #[test]
    fn a_shared_folder_gives_up_only_cases_that_name_no_other_problem() {
        for (own, case, is_anothers) in [
            ("a", "sample-1", false),
            ("a", "1", false),
            ("a", "b1", true),
            ("day1", "day2", true),
            ("a", "cows_big", true),
        ] {
            assert_eq!(names(own, &["cows"]).is_anothers(case), is_anothers, "{own} {case}");
        }
    }
}
