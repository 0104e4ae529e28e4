//! Kattis, by the protocol of its own client.

mod account;
mod submission;

pub use account::Account;
pub use submission::{Status, Submission};
