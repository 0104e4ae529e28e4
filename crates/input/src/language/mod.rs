//! The format's language: `syntax` parses it, and `compile` resolves its names into a `Format`.

pub mod compile;
pub mod conditions;
pub mod format;
pub mod interval;
pub mod names;
pub mod python;
pub mod scope;
pub mod syntax;
