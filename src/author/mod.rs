//! Makes and changes the user's own files: workspaces, problems and cases.

mod answers;
mod companion;
mod file_set;
mod import;
mod listener;
mod scaffold;

pub use answers::{Named, answer_path, case_files, check_name, completed_answer, free_name};
pub use file_set::{FileSet, Overwrite};
pub use import::import;
pub use listener::Listener;
pub use scaffold::Scaffold;
