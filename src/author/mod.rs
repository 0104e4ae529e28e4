//! Makes and changes the user's own files: workspaces, problems and cases.

mod answers;
pub mod bundle;
mod companion;
pub mod export;
mod file_set;
mod import;
mod listener;
mod plain_case;
mod scaffold;

pub use answers::{
    Named, add_setting, answer_path, case_files, check_name, completed_answer, free_name,
    free_names, keep_shared_cases,
};
pub use companion::{CompanionProblem, Received};
pub use file_set::{FileSet, Overwrite};
pub use import::import;
pub use listener::Listener;
pub use plain_case::add_plain_case;
pub use scaffold::Scaffold;
