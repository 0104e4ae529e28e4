//! From plain text to sentences of words and formulas. `lexer` cuts the text into pieces, `formula`
//! puts those of a formula together, and `sentence` ends the sentences.

mod formula;
mod lexer;
mod sentence;
pub mod terms;
mod token;

pub use sentence::{Sentence, sentences, tokens_of};
pub use token::{Sequence, Token};
