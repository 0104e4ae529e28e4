//! BAPCtools' `generators/generators.yaml`, which says how each file under `data/` is made.

mod plan;
mod rule;
mod seed;
mod tree;

pub use plan::{Plan, report_unmade};
