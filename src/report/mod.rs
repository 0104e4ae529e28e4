//! Turns events and reports into the terminal's text, JSON, JUnit XML, Markdown and HTML.

mod console;
mod destination;
mod explain;
mod github;
mod grid;
mod html;
mod junit;
mod markdown;
mod plot;
mod summary;
mod terminal;

pub use console::{Console, Paint, pad};
pub use destination::{Destination, to_json};
pub use explain::explain;
pub use github::publish as publish_to_github;
pub use terminal::{Terminal, Verbosity, row};
