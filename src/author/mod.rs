//! Makes and changes the user's own files: workspaces, problems and cases.

mod answers;
mod batch;
mod companion;
mod import;
mod listener;
mod scaffold;

pub use answers::{answer_path, case_files, check_name, completed_answer, free_name};
pub use batch::Batch;
pub use companion::Task;
pub use import::import;
pub use listener::Listener;
pub use scaffold::Scaffold;
