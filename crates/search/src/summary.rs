//! What every search ends with, whatever its strategy.

use std::path::PathBuf;
use std::sync::Arc;

use judge_packages::{InputRules, Problem};
use judge_sandbox::Protection;

pub struct Summary {
    pub problem: Arc<Problem>,
    /// The words that name the problem in a command.
    pub target: String,
    pub solution: String,
    pub seed: u64,
    pub sandbox: Protection,
    /// What vouches for the best find, or with none for the inputs that were tried.
    pub rules: InputRules,
    /// What the user can do to get finds that are sure.
    pub remedy_for_guess: String,
    /// The statement's sentences that were not understood.
    pub unread: Vec<String>,
    /// The statement allows several answers, so an output that differs was not called wrong.
    pub needs_checker: bool,
    pub kept: Vec<Kept>,
}

/// A find, and where it is.
#[derive(Clone)]
pub struct Kept {
    pub name: String,
    pub input: PathBuf,
    /// None, if it was there already or was only to be shown.
    pub written: Vec<PathBuf>,
    pub was_known: bool,
    pub rules: InputRules,
    /// It is known to be valid.
    pub is_confirmed: bool,
    pub is_private: bool,
    pub is_disputed: bool,
    /// If it is unconfirmed, how it goes beyond the samples.
    pub beyond: Vec<String>,
}
