//! What a build is for.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub enum Profile {
    #[default]
    Release,
    /// With overflow checks, backtraces and sanitizers.
    Debug,
}
