//! Finds the cases in a folder, and names new ones.

pub mod new_cases;
pub mod pairing;
