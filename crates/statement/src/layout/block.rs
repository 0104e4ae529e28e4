//! Adds to a plan the lines of a layout block, as AtCoder has them:
//!
//! ```text
//! N M
//! A_1 A_2 … A_N
//! u_1 v_1
//! ⋮
//! u_M v_M
//! ```

use judge_input::tree::Term;

use super::{Extent, Field, Noun, Plan, Step};
use crate::text::terms::{base, dots, leftmost, members};
use crate::text::{Token, tokens_of};

/// The names that stand for a test or a query, whose own layout is in a later block.
const PLACEHOLDERS: [&str; 5] = ["case", "test", "testcase", "query", "event"];

fn is_dots(line: &str) -> bool {
    line.chars().all(|letter| ":.⋮…$︙・".contains(letter) || letter.is_whitespace())
}

/// Whether `line` can be one of a block.
pub fn is_block_line(line: &str) -> bool {
    let is_name =
        |name: &str| name.len() <= 2 || PLACEHOLDERS.contains(&name.to_lowercase().as_str());
    let is_value = |token: &Token| match token {
        Token::Term(Term::Name(name)) => {
            is_name(&name.text) || line.split_whitespace().count() < 3 && !line.ends_with('.')
        }
        Token::Term(_) | Token::Sequence(_) | Token::Quotation(_) => true,
        _ => false,
    };
    let has_values = |tokens: Vec<Token>| !tokens.is_empty() && tokens.iter().all(is_value);
    is_dots(line) || (line.len() < 200 && has_values(tokens_of(line)))
}

/// The names on a line without their subscripts, and the subscript that tells which line it is.
fn signature(tokens: &[Token]) -> (Vec<String>, Option<Term>) {
    let name = |token: &Token| match token {
        Token::Sequence(row) => Some(row.name.clone()),
        other => Some(base(leftmost(other.term()?)?)?.into()),
    };
    let place = tokens.iter().find_map(|token| match token {
        Token::Sequence(row) => row.line.clone(),
        Token::Term(term) => match leftmost(term)? {
            Term::Element(_, place) => members(place).first().cloned(),
            _ => None,
        },
        _ => None,
    });
    (tokens.iter().filter_map(name).collect(), place)
}

/// With `a_{1W}` as `a_{1,W}`, if the block has `a_{11}`; and with `xN` as `x_N`, if it has `x1`.
fn with_plain_subscripts(lines: &[&str]) -> Vec<String> {
    let is_table = lines.iter().any(|line| line.contains("_{11}") || line.contains("_{00}"));
    let words = || lines.iter().flat_map(|line| line.split_whitespace());
    let stems: Vec<_> =
        words().filter_map(|word| word.strip_suffix('1')).filter(|stem| stem.len() == 1).collect();
    let rewritten = |word: &str| {
        if let Some((stem, place)) =
            stems.iter().find_map(|stem| Some((stem, word.strip_prefix(stem)?)))
            && place.starts_with(char::is_alphabetic)
        {
            return format!("{stem}_{{{place}}}");
        }
        let parts = word.split("_{").enumerate().map(|(at, part)| match part.as_bytes() {
            [one, other, b'}', ..] if at > 0 && is_table && one.is_ascii() && other.is_ascii() => {
                format!("{},{}", &part[..1], &part[1..])
            }
            _ => part.into(),
        });
        Vec::from_iter(parts).join("_{")
    };
    lines
        .iter()
        .map(|line| Vec::from_iter(line.split_whitespace().map(rewritten)).join(" "))
        .collect()
}

impl Plan {
    pub fn add_block(&mut self, lines: &[&str], sentence: usize) {
        let lines = with_plain_subscripts(lines);
        let mut rows: Vec<Option<Vec<Token>>> =
            lines.iter().map(|line| (!is_dots(line)).then(|| tokens_of(line))).collect();
        rows.dedup_by(|next, before| next.is_none() && before.is_none());
        let mut at = 0;
        while let Some(row) = rows.get(at) {
            let Some(tokens) = row else {
                at += 1;
                continue;
            };
            let (names, first) = signature(tokens);
            let is_alike = |row: &&Option<Vec<Token>>| {
                row.as_ref().is_none_or(|other| first.is_some() && signature(other).0 == names)
            };
            let run: Vec<_> = rows[at..].iter().take_while(is_alike).collect();
            let last = run.last().and_then(|row| signature(row.as_ref()?).1);
            match (run.len(), first.as_ref().and_then(Term::constant), last) {
                (2.., Some(first), Some(last)) => {
                    let is_placeholder = names.len() == 1
                        && PLACEHOLDERS.contains(&names[0].to_lowercase().as_str());
                    self.steps.push(Step::Open {
                        count: Some(last + (1 - first)),
                        is_one_line: !is_placeholder,
                    });
                    if !is_placeholder {
                        self.add_row(tokens, Some(first), sentence);
                    }
                    at += run.len();
                }
                _ => {
                    self.add_row(tokens, None, sentence);
                    at += 1;
                }
            }
        }
    }

    /// `first` is the subscript of the first of several such lines.
    fn add_row(&mut self, tokens: &[Token], first: Option<i128>, sentence: usize) {
        let field = |token: &Token| match token {
            Token::Sequence(row) => {
                let start = row.first.constant().unwrap_or(1);
                let noun = if row.is_glued { Noun::Letters } else { Noun::Unknown };
                let extent = Extent::Counted(row.last.clone() + (1 - start));
                Some(Field {
                    extent,
                    first: start,
                    ..Field::of(&Term::name(&row.name), noun, (sentence, 0))
                })
            }
            Token::Term(term) if *term != dots() => {
                let variable = match (leftmost(term)?, first) {
                    (Term::Element(name, place), Some(_)) => {
                        let places = [Term::name("i")]
                            .into_iter()
                            .chain(members(place)[1..].iter().cloned());
                        Term::Element(
                            name.clone(),
                            Term::call("tuple", Vec::from_iter(places)).into(),
                        )
                    }
                    (variable, _) => variable.clone(),
                };
                Some(Field {
                    first: first.unwrap_or(1),
                    ..Field::of(&variable, Noun::Unknown, (sentence, 0))
                })
            }
            _ => None,
        };
        let fields = tokens.iter().filter_map(field).collect();
        match tokens.first() {
            Some(Token::Term(Term::Integer(tag))) => self.add_branch(tag.to_string(), fields),
            Some(Token::Quotation(tag)) => self.add_branch(tag.clone(), fields),
            _ => {
                let ids = self.add(fields);
                self.steps.push(Step::Line(ids));
            }
        }
    }
}
