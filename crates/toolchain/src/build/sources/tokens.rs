//! Cuts a source into tokens, so that a comment or a string is never taken for code.

use std::ops::Range;

use winnow::ascii::{digit0, till_line_ending};
use winnow::combinator::{alt, not, opt, repeat, terminated};
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, rest, take_until, take_while};

/// Longest first.
const OPERATORS: [&str; 28] = [
    "<<=", ">>=", ">>>", "//=", "..=", "->", "=>", "::", "..", "<=", ">=", "==", "!=", "&&", "||",
    "<<", ">>", "++", "--", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "**",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    /// C++ too.
    C,
    Java,
    Python,
    Rust,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Word,
    Number,
    /// A string or a character.
    Text,
    Symbol,
    /// A line that includes a file, or speaks to the compiler.
    Directive,
    /// Only Python has these.
    LineEnd,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub span: Range<usize>,
}

impl Syntax {
    pub fn of(extension: &str) -> Option<Self> {
        match extension.to_lowercase().as_str() {
            "c" | "cc" | "cpp" | "cxx" | "c++" => Some(Self::C),
            "java" => Some(Self::Java),
            "py" | "py3" | "pypy" => Some(Self::Python),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }

    /// Without comments and blanks.
    pub fn tokens(self, source: &str) -> Vec<Token<'_>> {
        let mut tokens = Vec::new();
        let mut left = source;
        loop {
            let start = source.len() - left.len();
            let Ok((class, text)) =
                (|input: &mut _| self.token(input)).with_taken().parse_next(&mut left)
            else {
                return tokens;
            };
            if let Some(class) = class {
                tokens.push(Token { class, text, span: start..start + text.len() });
            }
        }
    }

    /// `None` for what is skipped.
    fn token(self, input: &mut &str) -> winnow::Result<Option<Class>> {
        let is_python = self == Self::Python;
        let word = take_while(1.., is_word_letter);
        alt((
            '\n'.value(is_python.then_some(Class::LineEnd)),
            alt((one_of(char::is_whitespace).void(), "\\\n".void(), |input: &mut _| {
                self.comment(input)
            }))
            .value(None),
            directive.value(Some(Class::Directive)),
            (|input: &mut _| self.text(input)).value(Some(Class::Text)),
            number.value(Some(Class::Number)),
            word.value(Some(Class::Word)),
            alt((alt(OPERATORS).void(), "//".void(), any.void())).value(Some(Class::Symbol)),
        ))
        .parse_next(input)
    }

    fn comment(self, input: &mut &str) -> winnow::Result<()> {
        if self == Self::Python {
            return ('#', till_line_ending).void().parse_next(input);
        }
        let line = ("//", till_line_ending).void();
        if self == Self::Rust {
            alt((line, nested_comment)).parse_next(input)
        } else {
            alt((line, ("/*", through("*/")).void())).parse_next(input)
        }
    }

    fn text(self, input: &mut &str) -> winnow::Result<()> {
        match self {
            Self::Python => {
                alt((quoted("\"\"\""), quoted("'''"), quoted("\""), quoted("'"))).parse_next(input)
            }
            Self::Java => alt((quoted("\"\"\""), quoted("\""), quoted("'"))).parse_next(input),
            Self::C => alt((raw_cpp_string, quoted("\""), quoted("'"))).parse_next(input),
            Self::Rust => {
                // A quote that no other closes at once starts a lifetime or a label.
                let escaped = ('\\', any, take_until(0.., '\'')).void();
                let character = ('\'', alt((escaped, none_of('\'').void())), '\'');
                alt((raw_rust_string, quoted("\""), character.void())).parse_next(input)
            }
        }
    }
}

fn directive(input: &mut &str) -> winnow::Result<()> {
    ('#', take_while(0.., ' '), alt(("include", "pragma", "[", "![")), till_line_ending)
        .void()
        .parse_next(input)
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// With its base, fraction, exponent, separators and suffix.
fn number(input: &mut &str) -> winnow::Result<()> {
    let fraction = terminated(
        '.',
        not(one_of(|next: char| next == '.' || next == '_' || next.is_alphabetic())),
    );
    let exponent = opt((one_of(['e', 'E']), one_of(['+', '-']), digit0));
    let digits = || take_while(0.., |letter: char| letter.is_ascii_digit() || letter == '\'');
    let suffix = take_while(0.., is_word_letter);
    (one_of('0'..='9'), digits(), opt((fraction, digits())), exponent, suffix)
        .void()
        .parse_next(input)
}

/// All up to `end` and with it, or else all that is left.
fn through(end: &str) -> impl FnMut(&mut &str) -> winnow::Result<()> {
    move |input| alt(((take_until(0.., end), end).void(), rest.void())).parse_next(input)
}

fn quoted(quote: &'static str) -> impl FnMut(&mut &str) -> winnow::Result<()> {
    move |input| {
        let inside =
            repeat::<_, _, (), _, _>(0.., alt((('\\', any).void(), (not(quote), any).void())));
        (quote, inside, opt(quote)).void().parse_next(input)
    }
}

fn nested_comment(input: &mut &str) -> winnow::Result<()> {
    "/*".parse_next(input)?;
    let mut depth = 1;
    while depth > 0 && !input.is_empty() {
        depth += alt(("/*".value(1), "*/".value(-1), any.value(0))).parse_next(input)?;
    }
    Ok(())
}

fn raw_cpp_string(input: &mut &str) -> winnow::Result<()> {
    let (_, label, _) = ("R\"", take_until(0..=16, '('), '(').parse_next(input)?;
    through(&format!("){label}\""))(input)
}

fn raw_rust_string(input: &mut &str) -> winnow::Result<()> {
    let (_, hashes, _) = (alt(("r", "br")), take_while(0.., '#'), '"').parse_next(input)?;
    through(&format!("\"{hashes}"))(input)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn code(syntax: Syntax, source: &str) -> String {
        let tokens = syntax.tokens(source);
        let texts =
            tokens.iter().map(|token| if token.class == Class::Text { "T" } else { token.text });
        texts.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn comments_and_strings_hold_no_code() {
        let cpp = "#include <a>\nx<=1'000e-3 /* a<b */ +'\\'' // c\n-R\"z(\")<)z\">\"\\\"<\"";
        assert_eq!(code(Syntax::C, cpp), "#include <a> x <= 1'000e-3 + T - T > T");
        let rust = "f::<'a>(0..n, 1.5, 2.max(b'<')) /* /* < */ < */ r#\"\"<\"#";
        assert_eq!(code(Syntax::Rust, rust), "f :: < ' a > ( 0 .. n , 1.5 , 2 . max ( b T ) ) T");
        assert_eq!(code(Syntax::Python, "a//2 # <\n''''<\n''' < \"#\""), "a // 2 \n T < T");
        assert_eq!(code(Syntax::Java, "\"\"\"\n\"<\"\"\" >>> 1L"), "T >>> 1L");
    }

    proptest! {
        #![proptest_config(judge_core::testing::seeded(300))]
        #[test]
        fn any_text_is_cut_into_its_own_pieces(source in "[a-c0-9 \n\"'\\\\/*#<=.Rr(é]{0,40}") {
            for syntax in [Syntax::C, Syntax::Java, Syntax::Python, Syntax::Rust] {
                let mut end = 0;
                for token in syntax.tokens(&source) {
                    prop_assert!(token.span.start >= end && &source[token.span.clone()] == token.text);
                    end = token.span.end;
                }
            }
        }
    }
}
