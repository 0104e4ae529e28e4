//! Adds cases and answers to a problem, and takes them away.

mod accept;
mod add;
mod case_guard;
mod confirm;
mod generate;
mod import;
mod page;
pub(crate) mod plain_case;

pub use accept::NewAnswers;
pub use add::{Added, NewCase, add, case_name, generated_input};
pub use case_guard::CaseGuard;
pub use confirm::{confirm, confirm_finds, remove};
pub use generate::generate;
pub use import::import;
pub use page::{Page, PageAdded};
