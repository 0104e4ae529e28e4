//! Problems that come from contest sites.

pub mod companion;
pub mod listener;
