//! The strategy that measures how a solution's time grows with its input, and whether the largest input fits the limits.
//!
//! Start at `steps`. `climb` and `survey` choose the sizes and shapes to run. They see the solution only as a `Subject`,
//! so their tests need no clock.

mod climb;
mod fit;
mod rig;
mod steps;
mod subject;
mod survey;
mod tuning;

pub use fit::Growth;
pub use steps::{Scaled, scale};
pub use subject::{Ending, Point, Shape};
pub use survey::Scaling;
