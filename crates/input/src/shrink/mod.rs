//! Changes an input and keeps it valid: `shrinker` makes it small, and `vary` makes others like it.

pub mod edit;
pub mod shrinker;
pub mod vary;
