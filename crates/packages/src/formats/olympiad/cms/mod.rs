//! The Italian format of CMS and task-maker: `task.yaml`, with `gen/GEN` or `gen/cases.gen`.

mod cases_gen;
mod constraint;
mod gen_file;
mod loader;
mod plan;
mod score_parameters;
mod solutions;

pub use loader::{is_task, load};
