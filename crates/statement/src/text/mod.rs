//! From plain text to sentences of words and formulas. `lexer` cuts the text into pieces, `formula`
//! puts those of a formula together, and `sentence` ends the sentences.

mod formula;
mod lexer;
mod sentence;
pub mod terms;

pub use sentence::{Sentence, Sequence, Token, sentences, tokens_of};
