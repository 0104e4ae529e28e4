//! What a source declares, read from its tokens.

use std::collections::BTreeSet;
use std::path::Path;

use judge_core::files::{extension_of, source_text};

use super::tokens::{Class, Syntax, Token};

/// Calls `look` on the tokens of `file`. A language that has no syntax of its own here is read as C.
pub fn with_tokens<T>(file: &Path, look: impl FnOnce(&[Token<'_>]) -> T) -> T {
    let syntax = match extension_of(file) {
        "rb" | "sh" | "pl" => Syntax::Python,
        other => Syntax::of(other).unwrap_or(Syntax::C),
    };
    look(&syntax.tokens(&source_text(file)))
}

/// Whether the code of `file` has these tokens in a row.
pub fn has_tokens(file: &Path, wanted: &[&str]) -> bool {
    with_tokens(file, |tokens| {
        tokens
            .windows(wanted.len())
            .any(|row| row.iter().map(|token| token.text).eq(wanted.iter().copied()))
    })
}

/// Whether `text` stands in the code of `file` or in one of its strings, and not only in a comment.
pub fn names(file: &Path, text: &str) -> bool {
    with_tokens(file, |tokens| {
        tokens.iter().map(|token| token.text).collect::<String>().contains(text)
    })
}

/// Whether `file` has a main function, or asks whether it is the main module.
pub fn defines_main(file: &Path) -> bool {
    with_tokens(file, |tokens| {
        let is_function = |at: usize| {
            let is_method_call = at > 0 && tokens[at - 1].text == ".";
            tokens[at].text == "main"
                && !is_method_call
                && tokens.get(at + 1).is_some_and(|next| next.text == "(")
        };
        let is_guard = |token: &Token<'_>| ["'__main__'", "\"__main__\""].contains(&token.text);
        (0..tokens.len()).any(is_function) || tokens.iter().any(is_guard)
    })
}

/// The names in the statements of `file` that bring in other files. In Java, which needs no
/// import for a class in the same folder, that is every name.
pub fn imported_names(file: &Path) -> BTreeSet<String> {
    const KEYWORDS: [&str; 7] =
        ["import", "from", "mod", "use", "include", "require", "require_relative"];
    let text = source_text(file);
    let syntax = Syntax::of(extension_of(file));
    with_tokens(file, |tokens| {
        let mut names = BTreeSet::new();
        let mut statement_end = 0;
        for token in tokens {
            let starts_import = token.class == Class::Directive || KEYWORDS.contains(&token.text);
            if starts_import && token.span.start >= statement_end {
                statement_end = text[token.span.start..]
                    .find('\n')
                    .map_or(text.len(), |end| token.span.start + end);
            }
            if token.span.start < statement_end
                || (syntax == Some(Syntax::Java) && token.class == Class::Word)
            {
                let words = token
                    .text
                    .split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter));
                names.extend(words.map(String::from));
            }
        }
        names
    })
}

/// The text of each run of comments in `file`, and of each long string, without their marks.
pub fn comments(file: &Path) -> Vec<String> {
    let text = source_text(file);
    with_tokens(file, |tokens| {
        let code = || tokens.iter().filter(|token| token.class != Class::LineEnd);
        let starts = [0].into_iter().chain(code().map(|token| token.span.end));
        let ends = code().map(|token| token.span.start).chain([text.len()]);
        let between = starts.zip(ends).filter_map(|(start, end)| text.get(start..end));
        let strings = code()
            .filter(|token| token.class == Class::Text)
            .map(|token| token.text.trim_matches(['"', '\'']));
        let bare = |line: &str| {
            let line = line.trim().trim_end_matches("*/").trim_start_matches(['/', '*', '#', '!']);
            format!("{}\n", line.strip_prefix(' ').unwrap_or(line))
        };
        let long = between.chain(strings).filter(|comment| comment.trim().contains('\n'));
        long.map(|comment| comment.lines().map(bare).collect()).collect()
    })
}

/// The modules that a Python file may import: `a.b` and `a.b.c` for `from a.b import c`. A relative one starts with its dots.
pub fn imported_modules(file: &Path) -> BTreeSet<String> {
    with_tokens(file, |tokens| {
        let mut modules = BTreeSet::new();
        let mut depth = 0;
        let ends_statement = |token: &Token<'_>| {
            depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            depth == 0 && (token.class == Class::LineEnd || [";", ":"].contains(&token.text))
        };
        for statement in tokens.split(ends_statement) {
            let words = statement
                .iter()
                .filter(|token| token.class != Class::LineEnd && !["(", ")"].contains(&token.text));
            let words: Vec<_> = words.map(|token| token.text).collect();
            let Some(import) = words.iter().position(|word| *word == "import") else { continue };
            let package = words[..import].get(1..).unwrap_or_default().concat();
            let names = words[import + 1..].split(|word| *word == ",").map(|name| {
                String::from_iter(name.iter().copied().take_while(|word| *word != "as"))
            });
            let separator = if package.is_empty() || package.ends_with('.') { "" } else { "." };
            modules.extend(names.map(|name| format!("{package}{separator}{name}")));
            modules.extend(Some(package).filter(|package| !package.is_empty()));
        }
        modules
    })
}
