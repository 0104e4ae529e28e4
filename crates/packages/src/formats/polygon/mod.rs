//! Codeforces Polygon packages: full ones, and those whose tests must be generated.

mod groups;
mod loader;
mod source_type;
mod tags;
mod xml;

pub use loader::load;
