//! The format's language. `syntax` and `blocks` parse text into a `tree`, which the `printer` writes
//! back. `compile` resolves a tree's names into a `Format`.

mod amend;
mod blocks;
mod claims;
mod compile;
mod conditions;
pub mod format;
pub mod interval;
mod names;
mod printer;
mod python;
pub mod scope;
mod syntax;
pub mod tree;
