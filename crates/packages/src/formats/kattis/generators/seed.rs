//! The seed that BAPCtools gives a command.

use std::sync::LazyLock;

use regex_lite::Regex;
use sha2::{Digest, Sha512};

const MODULUS: u32 = 1 << 31;

/// The digits of `{seed:12}` only change the text that is hashed.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{seed(:[0-9]+)?\}").expect("the pattern is fixed"));

/// `command` has its constants and `{count}` filled in.
pub fn of(command: &str, salt: &str, count: i64) -> u32 {
    let copy = if count == 1 { String::new() } else { format!(":{}", count.saturating_sub(1)) };
    let hash = Sha512::digest(format!("{salt}{copy}{}", command.trim()));
    hash.iter().fold(0, |low, byte| low << 8 | u32::from(*byte)) % MODULUS
}

/// `word` with the seed of this attempt, from 0, filled in.
pub fn fill(word: &str, seed: u32, attempt: u32) -> String {
    PLACEHOLDER.replace_all(word, ((seed + attempt) % MODULUS).to_string()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_are_those_of_bapctools() {
        assert_eq!(of("gen.py {seed} 10", "", 1), 1438169198);
        assert_eq!(of(" gen.py {seed} 10\n", "", 2), 2029072358);
        assert_eq!(of("gen.py {seed:42}", "bob", 1), 401359653);
        assert_eq!(fill("-s{seed:42}", MODULUS - 1, 2), "-s1");
    }
}
