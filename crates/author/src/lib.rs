//! Makes and changes the user's own files: workspaces, problems, cases, bundles and packages. It also
//! grades a class.

mod bundling;
pub mod cases;
pub mod export;
mod grade;
mod scaffold;
mod sites;

pub use bundling::{Bundle, bundle};
pub use grade::grade;
pub use scaffold::Scaffold;
pub use sites::companion::{CompanionProblem, Received};
pub use sites::listener::Listener;
