//! What finds are called.

/// How the names start of the cases that each strategy saves.
pub const STRESS_PREFIX: &str = "stress-";

pub const SCALE_PREFIX: &str = "scale-";

pub const HARDEN_PREFIX: &str = "harden/";

/// Where the finds go that were made from a private input.
pub(super) const PRIVATE_FINDS: &str = "private/found/";

/// Whether a search saved the case with this name.
pub fn is_find(case: &str) -> bool {
    [STRESS_PREFIX, SCALE_PREFIX, HARDEN_PREFIX]
        .iter()
        .any(|prefix| case.trim_start_matches(PRIVATE_FINDS).starts_with(prefix))
}
