//! Finds the cases in a folder. Start at `pairing`.

pub mod listing;
pub mod matching;
pub mod new_cases;
pub mod pairing;
