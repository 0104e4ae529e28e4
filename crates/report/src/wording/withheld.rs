//! When a private input is withheld from the terminal too.

/// Whether what the terminal shows is a CI job's log, which other people can read.
pub fn is_log_public() -> bool {
    ["GITHUB_ACTIONS", "GITLAB_CI"]
        .iter()
        .any(|name| std::env::var_os(name).is_some_and(|value| value == "true"))
}
