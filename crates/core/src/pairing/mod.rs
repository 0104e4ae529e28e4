//! Lists a folder, and decides from their paths which of its files are the halves of a case.

mod listing;
mod matching;

pub use listing::{Listing, MAX_CASES};
pub use matching::{Matching, Pair, pair_up};
