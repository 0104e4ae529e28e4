//! What finds are called.

/// How the names start of the cases that each strategy saves.
pub const STRESS_PREFIX: &str = "stress-";

pub const SCALE_PREFIX: &str = "scale-";

pub const HARDEN_PREFIX: &str = "harden/";

/// The same, for an input on which references disagree.
pub(super) const DISPUTED_PREFIX: &str = "disputed-";

/// Where the finds go that were made from a private input.
pub(super) const PRIVATE_FINDS: &str = "private/found/";

/// Whether a search saved the case with this name.
pub fn is_find(case: &str) -> bool {
    [STRESS_PREFIX, SCALE_PREFIX, HARDEN_PREFIX, DISPUTED_PREFIX]
        .iter()
        .any(|prefix| case.trim_start_matches(PRIVATE_FINDS).starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::is_find;

    #[test]
    fn every_name_that_a_search_gives_is_a_find() {
        for name in ["stress-1", "scale-2", "harden/a", "disputed-1", "private/found/disputed-3"] {
            assert!(is_find(name), "{name}");
        }
        for name in ["sample", "stress", "private/input", "my-stress-1"] {
            assert!(!is_find(name), "{name}");
        }
    }
}
