//! Self-contained pages. They have no script: links and `:target` open the details.

mod cases;
mod document;
mod page;
mod plot;

pub(crate) use document::{document, table_of};
pub use page::render;
