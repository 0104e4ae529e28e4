//! Makes and changes the user's own files: workspaces, problems, cases, bundles and packages. It also
//! grades a class.

mod bundle;
pub mod cases;
pub mod export;
mod grade;
mod scaffold;
pub mod sites;

pub use bundle::{Bundle, bundle};
pub use grade::grade;
pub use scaffold::Scaffold;
