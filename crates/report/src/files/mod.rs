//! The files that `--report` writes, and what GitHub Actions shows.

pub mod github;
pub mod html;
pub mod junit;
pub mod markdown;
pub mod scaling_page;
