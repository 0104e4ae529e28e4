//! Makes the small mistakes that people make, each on one line of a source.

use std::collections::BTreeMap;
use std::ops::Range;

use judge_toolchain::build::tokens::{Class, Syntax, Token};

/// A larger number is a capacity or a modulus, and is rarely off by one.
const LARGEST_NUDGED: u64 = 1000;
/// A statement, a condition or a type is followed for at most this many tokens.
const LONGEST_PHRASE: usize = 200;
const ASSIGNMENTS: [&str; 14] =
    ["=", "+=", "-=", "*=", "/=", "//=", "%=", "|=", "&=", "^=", "<<=", ">>=", "++", "--"];
/// A statement that starts with one of these cannot simply be left out.
const KEYWORDS: [&str; 22] = [
    "if", "elif", "else", "for", "while", "do", "loop", "match", "switch", "case", "return", "let",
    "def", "class", "import", "from", "use", "try", "except", "with", "assert", "print",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Mistake {
    NarrowerType,
    Modulus,
    Comparison,
    Condition,
    OffByOne,
    Statement,
    Operator,
}

#[derive(Clone, Debug)]
pub struct Mutant {
    /// From 1.
    pub line: usize,
    /// That line, without its indentation.
    pub before: String,
    pub after: String,
    span: Range<usize>,
    replacement: String,
}

impl Mutant {
    pub fn apply(&self, source: &str) -> String {
        [&source[..self.span.start], &self.replacement, &source[self.span.end..]].concat()
    }
}

/// At most `most`. The kinds of mistake take turns, so that any first few have some of each.
pub fn mutants(source: &str, syntax: Syntax, seed: u64, most: usize) -> Vec<Mutant> {
    let mut tokens = syntax.tokens(source);
    tokens.retain(|token| token.class != Class::Directive);
    let mut mutator =
        Mutator { source, syntax, tokens: &tokens, edits: BTreeMap::new(), type_ends: 0 };
    (0..tokens.len()).for_each(|at| mutator.mutate(at));
    let mut dice = fastrand::Rng::with_seed(seed);
    let mut ranked = Vec::new();
    for mut edits in mutator.edits.into_values() {
        dice.shuffle(&mut edits);
        ranked.extend(edits.into_iter().enumerate());
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let describe = |(_, (span, replacement)): (usize, (Range<usize>, String))| {
        let start = source[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let end = source[span.end..].find('\n').map_or(source.len(), |at| span.end + at);
        Mutant {
            line: source[..start].matches('\n').count() + 1,
            before: source[start..end].trim().into(),
            after: [&source[start..span.start], &replacement, &source[span.end..end]]
                .concat()
                .trim()
                .into(),
            span,
            replacement,
        }
    };
    ranked.into_iter().take(most).map(describe).collect()
}

struct Mutator<'a> {
    source: &'a str,
    syntax: Syntax,
    tokens: &'a [Token<'a>],
    edits: BTreeMap<Mistake, Vec<(Range<usize>, String)>>,
    /// The tokens before this one are inside a type's angle brackets.
    type_ends: usize,
}

impl<'a> Mutator<'a> {
    /// Nothing, outside the source.
    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn before(&self, at: usize) -> &'a str {
        self.text(at.wrapping_sub(1))
    }

    /// Replaces `tokens`, if they are on one line.
    fn edit(&mut self, mistake: Mistake, tokens: Range<usize>, replacement: impl Into<String>) {
        let Some(tokens @ [first, ..]) = self.tokens.get(tokens) else { return };
        let span = first.span.start..tokens[tokens.len() - 1].span.end;
        if !self.source[span.clone()].contains('\n') {
            self.edits.entry(mistake).or_default().push((span, replacement.into()));
        }
    }

    fn mutate(&mut self, at: usize) {
        let Token { class, text, .. } = self.tokens[at];
        if text == "<" && at >= self.type_ends {
            self.type_ends = self.end_of_type(at).unwrap_or(0);
        }
        let follows_value = at > 0
            && (matches!(self.before(at), ")" | "]")
                || matches!(self.tokens[at - 1].class, Class::Word | Class::Number));
        let (mistake, replacements): (_, &[&str]) = match text {
            "<" | ">" if at < self.type_ends => return,
            "<" => (Mistake::Comparison, &["<="]),
            "<=" => (Mistake::Comparison, &["<", "=="]),
            ">" => (Mistake::Comparison, &[">="]),
            ">=" => (Mistake::Comparison, &[">", "=="]),
            "==" => (Mistake::Comparison, &["<=", ">="]),
            "!=" => (Mistake::Comparison, &["<", ">"]),
            "..=" => (Mistake::Comparison, &[".."]),
            "&&" if follows_value => (Mistake::Operator, &["||"]),
            "||" if follows_value => (Mistake::Operator, &["&&"]),
            "and" => (Mistake::Operator, &["or"]),
            "or" => (Mistake::Operator, &["and"]),
            "+" if follows_value => (Mistake::Operator, &["-"]),
            "-" if follows_value => (Mistake::Operator, &["+"]),
            "+=" => (Mistake::Operator, &["="]),
            "min" if self.text(at + 1) == "(" => (Mistake::Operator, &["max"]),
            "max" if self.text(at + 1) == "(" => (Mistake::Operator, &["min"]),
            _ => (Mistake::Operator, &[]),
        };
        for replacement in replacements {
            self.edit(mistake, at..at + 1, *replacement);
        }
        match class {
            Class::Number => self.nudge(at),
            Class::Word => {
                self.narrow(at);
                self.never_take_branch(at);
                self.drop_statement(at);
            }
            _ if text == "%"
                && self.tokens.get(at + 1).is_some_and(|next| next.class != Class::Symbol) =>
            {
                self.edit(Mistake::Modulus, at..at + 2, "");
            }
            _ => {}
        }
        if matches!(text, "&&" | "||" | "and" | "or") && follows_value {
            self.drop_operand(at);
        }
    }

    /// The place after the `>` that closes the `<` at `open`, if only a type stands between them.
    fn end_of_type(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        for (at, token) in self.tokens.iter().enumerate().skip(open).take(LONGEST_PHRASE) {
            match token.text {
                _ if self.syntax == Syntax::Python => return None,
                "<" => depth += 1,
                ">" | ">>" | ">>>" => depth -= token.text.len() as i32,
                "," | "::" | "&" | "*" | "'" | "?" | "[" | "]" => {}
                "(" | ")" | ";"
                    if self.syntax == Syntax::Rust
                        && !self.source[..self.tokens[open].span.start].ends_with(' ') => {}
                _ if token.class == Class::Symbol => return None,
                _ => {}
            }
            if depth <= 0 {
                return Some(at + 1);
            }
        }
        None
    }

    /// The first of `ends` from `start` on that is in no bracket, or the bracket that closes around `start`.
    fn end_of_phrase(&self, start: usize, ends: &[&str]) -> Option<usize> {
        let mut depth = 0;
        (start..=self.tokens.len()).take(LONGEST_PHRASE).find(|at| {
            let text = self.text(*at);
            if depth == 0 && (ends.contains(&text) || matches!(text, ")" | "]" | "}" | "")) {
                return true;
            }
            depth += i32::from(matches!(text, "(" | "[" | "{"))
                - i32::from(matches!(text, ")" | "]" | "}"));
            false
        })
    }

    fn nudge(&mut self, at: usize) {
        let text = self.text(at);
        let (digits, suffix) =
            text.split_at(text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len()));
        if let Some(number) = digits.parse::<u64>().ok().filter(|number| *number <= LARGEST_NUDGED)
            && !suffix.starts_with(['.', 'x', 'b', 'e', '\'', '_'])
            && !matches!(self.before(at), "." | "return")
        {
            for other in [number.checked_sub(1), Some(number + 1)].into_iter().flatten() {
                self.edit(Mistake::OffByOne, at..at + 1, format!("{other}{suffix}"));
            }
        }
        if self.syntax != Syntax::Rust && matches!(suffix, "L" | "LL" | "ll" | "ULL" | "ull") {
            self.edit(Mistake::NarrowerType, at..at + 1, digits);
        }
    }

    fn narrow(&mut self, at: usize) {
        let narrower = match (self.syntax, self.text(at)) {
            (Syntax::C, "long")
                if matches!(self.before(at), "long") || self.text(at + 1) == "double" =>
            {
                return;
            }
            (Syntax::C | Syntax::Java, "long") | (Syntax::C, "ll" | "LL" | "int64_t") => "int",
            (Syntax::C | Syntax::Java, "double") => "float",
            (Syntax::C, "uint64_t" | "ull") => "unsigned",
            (Syntax::Rust, "i64") => "i32",
            (Syntax::Rust, "u64") => "u32",
            (Syntax::Rust, "i128") => "i64",
            (Syntax::Rust, "u128") => "u64",
            (Syntax::Rust, "f64") => "f32",
            _ => return,
        };
        let words = 1
            + (at + 1..at + 3)
                .take_while(|next| {
                    self.text(at) == "long" && matches!(self.text(*next), "long" | "int")
                })
                .count();
        self.edit(Mistake::NarrowerType, at..at + words, narrower);
    }

    fn never_take_branch(&mut self, at: usize) {
        if !matches!(self.text(at), "if" | "elif") || self.text(at + 1) == "let" {
            return;
        }
        let (start, ends, never): (_, &[&str], _) = match self.syntax {
            Syntax::C => (at + 2, &[], "0"),
            Syntax::Java => (at + 2, &[], "false"),
            Syntax::Python => (at + 1, &[":", "else", "\n"], "False"),
            Syntax::Rust => (at + 1, &["{", "=>"], "false"),
        };
        if let Some(end) = self.end_of_phrase(start, ends) {
            self.edit(Mistake::Condition, start..end, never);
        }
    }

    /// Forgets the part of a condition that follows the `&&` or `||` at `at`.
    fn drop_operand(&mut self, at: usize) {
        let ends = ["&&", "||", "and", "or", "else", "?", ":", ";", ",", "{", "\n"];
        if let Some(end) = self.end_of_phrase(at + 1, &ends) {
            self.edit(Mistake::Condition, at..end, "");
        }
    }

    /// Only an assignment, a call or a jump: without a declaration the source would not build.
    fn drop_statement(&mut self, at: usize) {
        let (starts, end, nothing): (&[&str], _, _) = match self.syntax {
            Syntax::Python => (&["", "\n", ";"], "\n", "pass"),
            _ => (&[";", "{", "}", ")", "else"], ";", ""),
        };
        let next = self.text(at + 1);
        let is_action = matches!(self.text(at), "break" | "continue")
            || matches!(next, "[" | "." | "(" | "->")
            || ASSIGNMENTS.contains(&next);
        if is_action
            && starts.contains(&self.before(at))
            && !KEYWORDS.contains(&self.text(at))
            && let Some(last) = self.end_of_phrase(at, &[end])
            && [end, ""].contains(&self.text(last))
        {
            self.edit(Mistake::Statement, at..last, nothing);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed_lines(syntax: Syntax, source: &str) -> Vec<String> {
        let all = mutants(source, syntax, 1, usize::MAX);
        for mutant in &all {
            assert_eq!(
                mutant.apply(source).lines().nth(mutant.line - 1).unwrap().trim(),
                mutant.after
            );
        }
        all.into_iter().map(|mutant| mutant.after).collect()
    }

    #[test]
    fn each_language_gets_each_kind_of_mistake() {
        let table: [(_, _, &[&str]); 4] = [
            (
                Syntax::C,
                "long long int s;\nif (a < b && c) s = s % M;",
                &[
                    "int s;",
                    "if (a <= b && c) s = s % M;",
                    "if (0) s = s % M;",
                    "if (a < b && c) ;",
                    "if (a < b && c) s = s ;",
                    "if (a < b ) s = s % M;",
                ],
            ),
            (
                Syntax::Java,
                "long s = 1L;\n{ s += Math.max(a, 2); }",
                &[
                    "int s = 1L;",
                    "long s = 1;",
                    "{ s += Math.min(a, 2); }",
                    "{ s += Math.max(a, 3); }",
                    "{ ; }",
                ],
            ),
            (
                Syntax::Python,
                "if a or b:\n    s = s % m",
                &["if False:", "if a and b:", "pass", "s = s"],
            ),
            (
                Syntax::Rust,
                "let s: i64 = 0;\nfor i in 1..=n { if i != k { f(i); } }",
                &[
                    "let s: i32 = 0;",
                    "for i in 1..n { if i != k { f(i); } }",
                    "for i in 1..=n { if false { f(i); } }",
                    "for i in 1..=n { if i != k { ; } }",
                ],
            ),
        ];
        for (syntax, source, wanted) in table {
            let lines = changed_lines(syntax, source);
            for line in wanted {
                assert!(lines.iter().any(|made| made == line), "no `{line}` in {lines:#?}");
            }
        }
    }

    #[test]
    fn types_comments_and_strings_are_left_alone() {
        assert_eq!(
            changed_lines(Syntax::C, "map<int, vector<char>> m; // a < 1\nauto s = \"1 + 2\";"),
            [""; 0]
        );
        assert_eq!(changed_lines(Syntax::Rust, "let v: Vec<(u8, &'a str)> = t.0;"), [""; 0]);
    }
}
