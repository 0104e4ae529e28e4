//! What the tokens of one slot have in common, in a format's words.

use std::collections::BTreeSet;

use super::evidence::integer;
use super::latitude::{Latitude, Numbers};
use crate::language::format::DECIMAL_UNIT;
use crate::language::interval::Interval;
use crate::language::tree::{Alphabet, Span, Term, Values};

/// The most runs of digits, letters and signs that a token is taken apart into.
const MOST_RUNS: usize = 15;

/// A token, or a run of one.
pub enum Piece {
    Field(Values),
    /// With its length and its separator.
    List(Values, Span, char),
    Literal(String),
}

/// The bounds of integers that count nothing.
pub fn widened(values: &[i128], latitude: Latitude) -> Values {
    Values::Numbers(latitude.widen(&numbers(values, false)).into())
}

pub fn numbers(values: &[i128], is_count: bool) -> Numbers {
    let distinct: BTreeSet<_> = values.iter().copied().collect();
    let range = Interval {
        low: distinct.first().copied().unwrap_or(1),
        high: distinct.last().copied().unwrap_or(1),
    };
    Numbers { range, seen: values.len(), distinct: distinct.len(), is_count }
}

/// The bounds of a length. One that was the same again and again is taken to be fixed.
pub fn lengths(values: &[i128], latitude: Latitude) -> Span {
    let seen = numbers(values, true);
    match seen.range.exact() {
        Some(length) if seen.seen >= 3 && latitude != Latitude::Lowest => {
            Term::Integer(length).into()
        }
        _ => {
            let range = latitude.widen(&seen);
            Interval { low: range.low.max(seen.range.low.min(1)), ..range }.into()
        }
    }
}

pub fn letter_counts(tokens: &[&str]) -> Vec<i128> {
    tokens.iter().map(|token| token.chars().count() as i128).collect()
}

/// Whether integers are really words, as `1101` and `110` may be.
pub fn are_bits(tokens: &[&str]) -> bool {
    let is_mixed =
        |token: &&str| token.len() > 3 && token.matches('1').count() > 1 && token.contains('0');
    tokens.iter().all(|token| token.bytes().all(|byte| b"01".contains(&byte)))
        && tokens.iter().any(is_mixed)
}

/// The letters of `tokens`, as a class. Beyond the examples, some of a family stand for all of it,
/// unless a few were seen so often that they must be all there are.
pub fn alphabet(tokens: &[&str], latitude: Latitude) -> Alphabet {
    let mut letters: BTreeSet<char> = tokens.iter().flat_map(|token| token.chars()).collect();
    for family in ['a'..='z', 'A'..='Z', '0'..='9'] {
        let distinct = letters.range(family.clone()).count();
        let seen = tokens
            .iter()
            .flat_map(|token| token.chars())
            .filter(|letter| family.contains(letter))
            .count();
        let is_closed = distinct <= 2
            || (distinct <= 8 && seen >= 3 * distinct)
            || (distinct <= 4 && family.contains(&'A'));
        let is_open = if latitude == Latitude::Furthest && family.contains(&'a') {
            distinct > 2
        } else {
            !is_closed
        };
        if is_open && latitude >= Latitude::Nearby {
            letters.extend(family);
        }
    }
    if letters.is_empty() { ('a'..='z').collect() } else { letters.into_iter().collect() }
}

/// For tokens that are not all integers, or not meant as such.
pub fn describe(tokens: &[&str], latitude: Latitude) -> Vec<Piece> {
    let one = |field: Option<Values>| field.map(|field| vec![Piece::Field(field)]);
    let found = one(padded(tokens, latitude).or_else(|| decimals(tokens, latitude)))
        .or_else(|| list(tokens, latitude))
        .or_else(|| one(choice(tokens)))
        .or_else(|| runs(tokens, latitude));
    found.unwrap_or_else(|| vec![Piece::Field(word(tokens, latitude))])
}

pub fn word(tokens: &[&str], latitude: Latitude) -> Values {
    let counts = letter_counts(tokens);
    let is_digits = tokens.iter().all(|token| token.bytes().all(|byte| byte.is_ascii_digit()));
    let is_number =
        is_digits && !are_bits(tokens) && !tokens.iter().any(|token| token.starts_with('0'));
    let is_name = tokens.iter().all(|token| {
        token.starts_with(char::is_uppercase) && token.chars().skip(1).all(char::is_lowercase)
    });
    let is_path = tokens.len() > 1 && tokens.iter().all(|token| token.starts_with('/'));
    if !(is_number || is_path || is_name) || counts.iter().all(|count| *count == 1) {
        return Values::word(alphabet(tokens, latitude), lengths(&counts, latitude));
    }
    let (firsts, rests): (Vec<_>, Vec<_>) = tokens
        .iter()
        .map(|token| token.split_at(token.chars().next().map_or(0, char::len_utf8)))
        .unzip();
    let first = if is_number { ('1'..='9').collect() } else { alphabet(&firsts, latitude) };
    Values::Word {
        first: Some(first),
        alphabet: alphabet(&rests, latitude),
        length: Some(lengths(&letter_counts(&rests), latitude)),
    }
}

/// Numbers of two digits, as in a time or a date.
fn padded(tokens: &[&str], latitude: Latitude) -> Option<Values> {
    let value = |token: &&str| {
        token.parse::<u8>().ok().filter(|_| token.len() == 2 && !token.starts_with('+'))
    };
    let values: Vec<_> = tokens.iter().map(value).collect::<Option<_>>()?;
    let (low, high) = (*values.iter().min()?, *values.iter().max()?);
    let steps =
        [Latitude::Widest, Latitude::Furthest].iter().filter(|step| latitude == **step).count();
    let end = [12, 23, 31, 59, 99]
        .into_iter()
        .filter(|end| *end >= high)
        .nth(steps)
        .filter(|end| *end < 99 || high > 59);
    let (low, high) = match latitude {
        Latitude::AsSeen | Latitude::Fewer => (low.min(9), high),
        Latitude::Furthest => (0, end.unwrap_or(59)),
        _ => (low.min(1), end.unwrap_or(59)),
    };
    Some(Values::Numbers(Span {
        digits: 2,
        ..Interval { low: low.into(), high: high.into() }.into()
    }))
}

fn decimals(tokens: &[&str], latitude: Latitude) -> Option<Values> {
    let mut places = 0;
    let mut wholes = Vec::new();
    for token in tokens {
        let (whole, fraction) = token.split_once('.').unwrap_or((token, "0"));
        let value = integer(whole).or((whole == "-0").then_some(0)).filter(|_| {
            !fraction.is_empty() && fraction.bytes().all(|byte| byte.is_ascii_digit())
        })?;
        places = if token.contains('.') { places.max(fraction.len()).min(9) } else { places };
        wholes.extend([
            value,
            value
                + if token.starts_with('-') { -1 } else { 1 }
                    * i128::from(fraction.contains(|digit| digit != '0')),
        ]);
    }
    let range =
        latitude.min(Latitude::Wider).widen(&Numbers { seen: 0, ..numbers(&wholes, false) });
    let [low, high] =
        [range.low, range.high].map(|whole| Term::Decimal(whole * DECIMAL_UNIT, places as u32));
    (places > 0).then(|| Values::Numbers(Span::new(low, high)))
}

/// A few words that come again and again.
fn choice(tokens: &[&str]) -> Option<Values> {
    let words: BTreeSet<_> = tokens.iter().copied().collect();
    let letters: BTreeSet<_> = words.iter().flat_map(|word| word.chars()).collect();
    let are_words = words.iter().any(|word| word.len() > 1)
        && letters.len() > 2
        && letters.iter().any(|letter| !letter.is_ascii_digit());

    (are_words && (2..=8).contains(&words.len()) && tokens.len() >= 2 * words.len())
        .then(|| Values::Choice(words.iter().map(|word| word.to_string()).collect()))
}

/// Integers with one sign between them, and not always as many.
fn list(tokens: &[&str], latitude: Latitude) -> Option<Vec<Piece>> {
    let separator = tokens
        .iter()
        .flat_map(|token| token.chars())
        .find(|c| !c.is_ascii_digit() && *c != '-')
        .filter(char::is_ascii_punctuation)?;
    let values: Vec<_> = tokens
        .iter()
        .flat_map(|token| token.split(separator))
        .map(integer)
        .collect::<Option<_>>()?;
    let counts: Vec<_> =
        tokens.iter().map(|token| token.split(separator).count() as i128).collect();
    let is_list = counts.iter().any(|count| *count != counts[0] || *count > 4);
    is_list.then(|| {
        vec![Piece::List(widened(&values, latitude), lengths(&counts, latitude), separator)]
    })
}

fn runs_of(token: &str) -> Vec<&str> {
    let bytes = token.as_bytes();
    let is_sign = |at: usize| {
        bytes[at] == b'-'
            && bytes.get(at + 1).is_some_and(u8::is_ascii_digit)
            && (at == 0 || !bytes[at - 1].is_ascii_alphanumeric())
    };
    let kind =
        |at: usize| (bytes[at].is_ascii_digit() || is_sign(at), bytes[at].is_ascii_alphabetic());
    let mut starts: Vec<_> = (0..bytes.len())
        .filter(|at| *at == 0 || kind(*at) != kind(at - 1))
        .take(MOST_RUNS + 1)
        .collect();
    starts.push(bytes.len());
    starts.windows(2).map(|ends| &token[ends[0]..ends[1]]).collect()
}

/// Tokens such as `12:30` and `e2`, which all have the same signs in the same order.
fn runs(tokens: &[&str], latitude: Latitude) -> Option<Vec<Piece>> {
    let split: Vec<_> = tokens.iter().map(|token| runs_of(token)).collect();
    let count = split.first()?.len();
    let has_digits = tokens[0].contains(|c: char| c.is_ascii_digit());
    if !(2..=MOST_RUNS).contains(&count)
        || split.iter().any(|runs| runs.len() != count)
        || (!has_digits && tokens.len() < 3)
    {
        return None;
    }
    let piece = |at: usize| {
        let column: Vec<_> = split.iter().map(|runs| runs[at]).collect();
        let is_all =
            |test: fn(&u8) -> bool| column.iter().all(|run| run.bytes().all(|byte| test(&byte)));
        let is_padded = tokens[0].contains(':') || column.iter().any(|run| run.starts_with('0'));
        if let Some(field) = padded(&column, latitude).filter(|_| is_padded) {
            return Some(Piece::Field(field));
        }
        match column.iter().map(|run| integer(run)).collect::<Option<Vec<_>>>() {
            Some(values) => Some(Piece::Field(widened(&values, latitude))),
            None if is_all(u8::is_ascii_digit) || is_all(u8::is_ascii_alphabetic) => {
                Some(Piece::Field(word(&column, latitude)))
            }
            None => {
                column.iter().all(|run| *run == column[0]).then(|| Piece::Literal(column[0].into()))
            }
        }
    };
    (0..count).map(piece).collect()
}
