//! Sentences, as lists of words and formulas.

use std::ops::Range;

use judge_input::Operator;
use judge_input::tree::Term;

use super::formula::Parser;
use super::lexer::{Kind, Piece, pieces};
use super::terms::{base, dots, leftmost, members};
use super::token::{Sequence, Token};

const NUMBERS: [&str; 11] =
    ["zero", "", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

#[derive(Clone, Debug)]
pub struct Sentence {
    /// As a person would read it.
    pub text: String,
    pub tokens: Vec<Token>,
}

impl Sentence {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().map(Token::word).filter(|word| !word.is_empty())
    }
}

pub fn sentences(text: &str) -> Vec<Sentence> {
    let pieces = pieces(text, false);
    let mut sentences = Vec::new();
    let (mut start, mut depth) = (0, 0usize);
    for at in 0..=pieces.len() {
        match pieces.get(at).map(|piece| &piece.kind) {
            Some(Kind::Sign('(')) => depth += 1,
            Some(Kind::Sign(')')) => depth = depth.saturating_sub(1),
            _ => {}
        }
        if at < pieces.len() && !ends_sentence(text, &pieces, at, depth > 0) {
            continue;
        }
        let own: Vec<_> =
            pieces[start..at].iter().filter(|piece| piece.kind != Kind::LineEnd).cloned().collect();
        if let (Some(first), Some(last)) = (own.first(), own.last()) {
            sentences.push(Sentence {
                text: readable(&text[first.at.start..last.at.end]),
                tokens: tokens(&own),
            });
        }
        (start, depth) = (at + 1, 0);
    }
    sentences
}

/// The tokens of a line that is all formula.
pub fn tokens_of(formula: &str) -> Vec<Token> {
    tokens(&pieces(&formula.replace(['$', ' '], "\t"), true))
}

fn readable(text: &str) -> String {
    let text = text
        .replace(['$', '{', '}'], "")
        .replace(['⟦', '⟧'], "`")
        .replace('⦃', "{")
        .replace('⦄', "}");
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    text.replace(" ,", ",").replace(" )", ")").replace("( ", "(")
}

fn ends_sentence(text: &str, pieces: &[Piece], at: usize, is_in_brackets: bool) -> bool {
    let kind = |place: usize| pieces.get(place).map(|piece| &piece.kind);
    let (before, after) = (kind(at.wrapping_sub(1)), kind(at + 1));
    let is_capital_next = matches!(after, Some(Kind::Word(_)))
        && text[pieces[at + 1].at.clone()].starts_with(char::is_uppercase);
    match &pieces[at].kind {
        Kind::Sign('.' | '!' | '?') => {
            let is_dots = [before, after].contains(&Some(&Kind::Sign('.')));
            let is_glued =
                pieces.get(at + 1).is_some_and(|next| next.is_glued && next.kind != Kind::LineEnd);
            // A paste has no quotes around a sign that is one of the input's letters.
            let is_letter = !pieces[at].is_glued
                && text[..pieces[at].at.start].ends_with(' ')
                && !is_capital_next
                && after != Some(&Kind::LineEnd);
            !is_dots && !is_letter && (is_capital_next || (!is_glued && !is_in_brackets))
        }
        Kind::LineEnd => {
            let goes_on =
                text[pieces[at].at.end..].starts_with([' ', ',', '.', ')', '-', ';', ':']);
            match (before, after) {
                (_, Some(Kind::LineEnd)) | (Some(Kind::Sign(':' | '⋮' | '\u{2022}')), _) => true,
                _ if is_in_brackets => false,
                (Some(Kind::Sign(';')), _) => true,
                _ if goes_on => false,
                (Some(Kind::Word(_) | Kind::Sign(',' | '—' | '≤')), _) => false,
                (_, Some(Kind::Word(_))) => is_capital_next,
                (_, next) => !matches!(next, Some(Kind::Sign('(' | '—' | '≤'))),
            }
        }
        _ => false,
    }
}

fn tokens(pieces: &[Piece]) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut parser = Parser { pieces, at: 0, depth: 0 };
    while let Some(piece) = pieces.get(parser.at) {
        let next = pieces.get(parser.at + 1);
        let opens = parser.at > 0 && matches!(pieces[parser.at - 1].kind, Kind::Sign('(' | ';'));
        let is_dash = piece.kind == Kind::Sign('-')
            && !opens
            && next.is_none_or(|next| {
                !matches!(next.kind, Kind::Number(_)) || !next.is_glued && !next.is_inside
            });
        if let Some(token) = (!is_dash || next.is_some_and(|next| next.is_glued && !piece.is_glued))
            .then(|| parser.token())
            .flatten()
        {
            tokens.push(token);
            continue;
        }
        parser.at += 1;
        let mut word = match &piece.kind {
            Kind::Quotation(text) => {
                tokens.push(Token::Quotation(text.clone()));
                continue;
            }
            Kind::Sign('-')
                if next.is_some_and(|next| next.is_glued && matches!(next.kind, Kind::Word(_))) =>
            {
                continue;
            }
            Kind::Sign('-')
                if piece.is_glued && tokens.last().is_some_and(|last| !last.word().is_empty()) =>
            {
                continue;
            }
            Kind::Sign('-') => "—".into(),
            Kind::Sign('\'' | '’' | '{' | '}' | '^' | '•' | '&') | Kind::Sign('*')
                if piece.kind != Kind::Sign('*') || tokens.is_empty() =>
            {
                continue;
            }
            Kind::Sign(sign) => sign.to_string(),
            Kind::Word(word) | Kind::Variable(word) => word.clone(),
            Kind::Number(_) | Kind::LineEnd => "⁇".into(),
        };
        match (tokens.last(), word.as_str()) {
            (Some(Token::Term(term)), "th" | "st" | "nd" | "rd") => {
                word = if term.constant().is_some() { "nth".into() } else { "ith".into() };
                tokens.pop();
            }
            (Some(Token::Word(verb)), "t") => {
                let verb = if verb == "won" {
                    "will"
                } else {
                    verb.strip_suffix('n').filter(|_| verb != "can").unwrap_or(verb)
                }
                .to_owned();
                tokens.splice(tokens.len() - 1.., [Token::Word(verb)]);
                word = "not".into();
            }
            (Some(Token::Word(pronoun)), "s") if pronoun == "it" || pronoun == "there" => {
                word = "is".into()
            }
            (_, "s") => continue,
            _ => {}
        }
        tokens.push(match NUMBERS.iter().position(|number| *number == word) {
            Some(number) => Token::Term(Term::Integer(number as i128)),
            None => Token::Word(word),
        });
    }
    with_sequences(tokens)
}

fn with_sequences(tokens: Vec<Token>) -> Vec<Token> {
    let mut joined = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        at += 1;
        match (token.term() == Some(&dots())).then(|| sequence(&joined, &tokens[at..])).flatten() {
            Some((sequence, taken)) => {
                joined.splice(taken.start.., [Token::Sequence(sequence)]);
                at += taken.end;
            }
            None => joined.push(token.clone()),
        }
    }
    joined
}

/// The sequence whose dots stand between `before` and `after`, and from where in the one to where
/// in the other it goes.
fn sequence(before: &[Token], after: &[Token]) -> Option<(Sequence, Range<usize>)> {
    let is_comma = |token: &Token| token.word() == ",";
    let gap =
        after.iter().take(2).take_while(|token| is_comma(token) || token.word() == "and").count();
    let last = after.get(gap)?.term()?;
    let mut earlier = before
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, token)| !is_comma(token))
        .take(8)
        .map_while(|(at, token)| Some((at, token.term()?)));
    let (mut start, mut first) = earlier.next()?;
    let name_of = |term: &Term| leftmost(term).and_then(base).unwrap_or_default().to_owned();
    let mut name = name_of(first);
    // A paste has `ai,1,ai,2,…,ai,m` for a row of a table.
    if name.is_empty()
        && let Some(row) = base(last).filter(|row| row.len() > 1)
        && let Some(Token::Term(length)) = after.get(gap + 2)
    {
        let start = earlier.filter(|(_, term)| base(term) == Some(row)).last()?.0;
        let name = row.strip_suffix('i').unwrap_or(row).into();
        let (first, last) = (Term::Integer(1), length.clone());
        return Some((Sequence { name, first, last, line: None, is_glued: false }, start..gap + 3));
    }
    for (at, term) in earlier.take_while(|(_, term)| name_of(term) == name) {
        (start, first) = (at, term);
    }
    let place = |term: &Term| match leftmost(term) {
        Some(Term::Element(_, place)) if !name.is_empty() => members(place).last().cloned(),
        _ => None,
    };
    let own_place = |term: &Term| {
        let is_leftmost = leftmost(last) == Some(term);
        let run_on =
            base(term).and_then(|own| own.strip_prefix(&name)).filter(|rest| !rest.is_empty());
        place(term).or(run_on.map(Term::name)).filter(|_| is_leftmost)
    };
    let line = match leftmost(first) {
        Some(Term::Element(_, place)) if members(place).len() > 1 => {
            members(place).first().cloned()
        }
        _ => None,
    };
    let is_glued = matches!(first, Term::Binary(Operator::Multiply, ..));
    let (first, last) = match place(first) {
        Some(first) => (first, last.rewritten(&own_place)),
        None => {
            name.clear();
            (first.clone(), last.clone())
        }
    };
    Some((Sequence { name, first, last, line, is_glued }, start..gap + 1))
}
