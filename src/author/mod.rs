//! Makes and changes the user's own files: workspaces, problems and cases.

mod answers;
pub mod bundle;
mod case_guard;
mod companion;
pub mod export;
mod finds;
mod import;
mod listener;
mod plain_case;
mod scaffold;

pub use answers::{
    Named, add_setting, answer_path, check_name, completed_answer, free_name, free_number,
    keep_shared_cases,
};
pub use case_guard::CaseGuard;
pub use companion::{CompanionProblem, Received};
pub use finds::{Find, Saved, Saver, confirm, remove};
pub use import::import;
pub use listener::Listener;
pub use plain_case::add_plain_case;
pub use scaffold::Scaffold;
