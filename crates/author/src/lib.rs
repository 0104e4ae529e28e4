//! Makes and changes the user's own files: workspaces, problems and cases.

mod cases;
pub mod export;
mod scaffold;
mod sites;

pub use cases::answers::{
    Named, add_setting, answer_path, check_name, completed_answer, free_name, free_number,
    keep_shared_cases,
};
pub use cases::case_guard::CaseGuard;
pub use cases::finds::{Find, Saved, Saver, confirm, remove};
pub use cases::import::import;
pub use cases::plain_case::add_plain_case;
pub use scaffold::Scaffold;
pub use sites::companion::{CompanionProblem, Received};
pub use sites::listener::Listener;
