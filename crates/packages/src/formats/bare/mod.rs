//! A source file in any folder, with the cases that are kept near it.

mod advent;
mod day;
mod day_names;
mod layout;
mod loader;
mod names;
pub mod remembered;
mod stored;

pub use loader::load;
