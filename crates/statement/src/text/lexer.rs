//! Cuts text into words, variables, numbers, signs and quotations.

use std::collections::HashSet;
use std::ops::Range;

use judge_input::DECIMAL_UNIT;
use judge_input::tree::Term;

use crate::lists::is_listed;

const LONGEST_QUOTATION: usize = 60;
pub const RELATIONS: &str = "≤<≥>=≠∈";
const QUOTES: [(char, &str); 7] =
    [('⟦', "⟧"), ('"', "\"”"), ('“', "”\""), ('«', "»"), ('‘', "’'"), ('\'', "'’"), ('`', "`'")];

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// In lower case.
    Word(String),
    Variable(String),
    Number(Term),
    Sign(char),
    Quotation(String),
    LineEnd,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub kind: Kind,
    pub at: Range<usize>,
    /// Nothing stands between it and the piece before.
    pub is_glued: bool,
    /// It and the piece before are in one formula, with at most plain spaces between them.
    pub is_inside: bool,
}

/// With `is_math`, all of `text` is a formula.
pub fn pieces(text: &str, mut is_math: bool) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    let (mut at, mut is_glued, mut is_inside) = (0, false, false);
    while let Some(letter) = text[at..].chars().next() {
        let rest = &text[at..];
        let follows_letter = is_glued && text[..at].ends_with(char::is_alphanumeric);
        let (kind, length) = match letter {
            '\n' if !is_math || rest.starts_with("\n\n") => {
                is_math = false;
                (Kind::LineEnd, 1)
            }
            _ if letter == '$' || letter.is_whitespace() => {
                is_math ^= letter == '$';
                is_inside &= matches!(letter, ' ' | '\n' | '\u{2009}');
                (at, is_glued) = (at + letter.len_utf8(), false);
                continue;
            }
            _ if letter.is_ascii_digit() => number(rest, pieces.last()),
            // A paste has `nmodk` for a remainder.
            'm' if follows_letter && rest.starts_with("mod") => (Kind::Sign('%'), 3),
            _ if letter.is_alphabetic() => letters(rest, is_math),
            _ => match quotation(rest).filter(|_| !follows_letter || letter == '⟦') {
                Some(found) => found,
                None => (Kind::Sign(letter), letter.len_utf8()),
            },
        };
        pieces.push(Piece { kind, at: at..at + length, is_glued, is_inside });
        (at, is_glued, is_inside) = (at + length, true, is_math);
    }
    mark_variables(text, &mut pieces);
    pieces
}

fn letters(text: &str, is_math: bool) -> (Kind, usize) {
    let word = &text[..text.find(|letter: char| !letter.is_alphabetic()).unwrap_or(text.len())];
    let abbreviation =
        ["i.e.", "i. e.", "e.g.", "e. g."].into_iter().find(|known| text.starts_with(known));
    match abbreviation {
        Some(known) => (Kind::Word(known.replace(['.', ' '], "")), known.len()),
        None if matches!(word.len(), 4 | 5) && word.get(1..4) == Some("mod") => {
            (Kind::Variable(word[..1].into()), 1)
        }
        // `u'` is another variable than `u`.
        None if word.len() == 1
            && text[1..]
                .strip_prefix(['\'', '′'])
                .is_some_and(|rest| is_math && !rest.starts_with(['s', 't'])) =>
        {
            (
                Kind::Variable(format!("{word}p")),
                1 + text[1..].chars().next().map_or(0, char::len_utf8),
            )
        }
        None if is_math && !["th", "and", "or"].contains(&word) => {
            (Kind::Variable(word.into()), word.len())
        }
        None => (Kind::Word(word.to_lowercase()), word.len()),
    }
}

fn number(text: &str, before: Option<&Piece>) -> (Kind, usize) {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let is_bound = before
        .is_some_and(|piece| matches!(piece.kind, Kind::Sign(sign) if RELATIONS.contains(sign)));
    let is_script = before.is_some_and(|piece| piece.kind == Kind::Sign('_'));
    let mut end = digits(text);
    let is_short = end <= 3 && !is_script;
    while let Some(rest) =
        text[end..].strip_prefix([',', ' ', '\u{2009}', '\t']).filter(|_| is_short)
    {
        let group = rest.trim_start_matches([' ', '\u{2009}']);
        let is_sure = group.starts_with("000") || text[end..].starts_with('\u{2009}');
        if digits(group) != 3 || !(is_sure || (is_bound && group.len() == rest.len())) {
            break;
        }
        end = text.len() - group.len() + 3;
    }
    let whole =
        text[..end].replace(|letter: char| !letter.is_ascii_digit(), "").parse::<i128>().ok();
    let Some(whole) = whole.filter(|whole| *whole <= 10i128.pow(27)) else {
        return (Kind::Sign('⁇'), end);
    };
    let after = |mark: &str| {
        text[end..]
            .strip_prefix(mark)
            .map(|rest| &rest[..digits(rest)])
            .filter(|part| !part.is_empty())
    };
    let raised = |exponent: i128| {
        Term::Integer(10).apply(judge_input::Operator::Power, Term::Integer(exponent))
    };
    if let Some(fraction) = after(".") {
        let places = fraction.len().min(9);
        let part = format!("{:0<9}", &fraction[..places]).parse().unwrap_or(0);
        let value = whole.min(10i128.pow(18)) * DECIMAL_UNIT + part;
        return (Kind::Number(Term::Decimal(value, places as u32)), end + 1 + fraction.len());
    }
    for (mark, sign) in [("e", 1), ("e-", -1)] {
        if let Some((exponent, length)) =
            after(mark).and_then(|part| Some((part.parse::<i8>().ok()?, part.len())))
        {
            return (
                Kind::Number(Term::Integer(whole) * raised(sign * i128::from(exponent))),
                end + mark.len() + length,
            );
        }
    }
    (Kind::Number(Term::Integer(whole)), end)
}

fn quotation(text: &str) -> Option<(Kind, usize)> {
    let (open, closers) = QUOTES.into_iter().find(|(open, _)| text.starts_with(*open))?;
    let inside = &text[open.len_utf8()..];
    let is_end = |(at, letter): &(usize, char)| {
        *at > 0
            && closers.contains(*letter)
            && (open == '⟦' || !inside[at + letter.len_utf8()..].starts_with(char::is_alphanumeric))
    };
    let (end, closer) = inside
        .char_indices()
        .take(LONGEST_QUOTATION)
        .take_while(|(_, letter)| *letter != '\n' || open == '"')
        .find(is_end)?;
    let mut quoted = inside[..end]
        .replace(['⟦', '⟧'], "")
        .replace('$', " ")
        .replace('＄', "$")
        .trim()
        .to_owned();
    if let Some((Kind::Quotation(inner), length)) = quotation(&quoted)
        && length == quoted.len()
    {
        quoted = inner;
    }
    Some((Kind::Quotation(quoted), open.len_utf8() + end + closer.len_utf8()))
}

/// Where no `$` says so, a variable is told from a word by its length and by its neighbours.
fn mark_variables(text: &str, pieces: &mut [Piece]) {
    let mut names = HashSet::new();
    let mut doubtful = Vec::new();
    for at in 0..pieces.len() {
        let Kind::Word(word) = &pieces[at].kind else { continue };
        let written = &text[pieces[at].at.clone()];
        let kind = |place: usize| pieces.get(place).map(|piece| &piece.kind);
        let is_sign = |place: usize, signs: &str| matches!(kind(place), Some(Kind::Sign(sign)) if signs.contains(*sign));
        let (before, is_glued) = (at.wrapping_sub(1), pieces[at].is_glued);
        let next_is_glued = pieces.get(at + 1).is_some_and(|next| next.is_glued);
        let is_english = is_listed(word, "common");
        let is_variable = match word.chars().count() {
            _ if is_glued && is_sign(before, "'’") && matches!(word.as_str(), "s" | "t" | "th") => {
                false
            }
            _ if word == "s"
                && matches!(kind(before), Some(Kind::Number(_) | Kind::Quotation(_)))
                && is_glued =>
            {
                false
            }
            _ if matches!(word.as_str(), "th" | "st" | "nd" | "rd")
                && (is_glued || is_sign(before, "-")) =>
            {
                false
            }
            1 if word == "a" || written == "I" => match kind(at + 1) {
                Some(Kind::Word(next)) => {
                    is_listed(next, "after a variable") || (next.len() == 1 && next != "a")
                }
                Some(Kind::Quotation(_) | Kind::Variable(_)) => false,
                Some(Kind::Number(_)) => next_is_glued,
                _ => true,
            },
            1 => true,
            _ if is_sign(before, "…") && (is_glued || !is_english || word == "an") => true,
            _ if is_sign(before, ",")
                && is_sign(at.wrapping_sub(2), "…")
                && word.len() <= 3
                && word != "and" =>
            {
                true
            }
            _ if next_is_glued && is_sign(at + 1, "_^") => true,
            _ if is_glued && is_sign(before, "_^≤<≥>=≠⋅+∑") => true,
            _ if next_is_glued && is_sign(at + 1, "≤<≥>=≠∈⋅") => true,
            _ if is_english => false,
            2 if word.ends_with(['i', 'j']) => true,
            ..=3 if next_is_glued && matches!(kind(at + 1), Some(Kind::Number(_))) => true,
            ..=3 if is_glued && matches!(kind(before), Some(Kind::Number(_))) => true,
            _ => {
                is_sign(before, RELATIONS)
                    || is_sign(at + 1, RELATIONS)
                    || (is_sign(at + 1, "(") && next_is_glued && is_listed(word, "function"))
            }
        };
        if is_variable {
            names.extend((!is_english && !is_listed(word, "function")).then_some(written));
            pieces[at].kind = Kind::Variable(written.into());
        } else {
            doubtful.push((at, written));
        }
    }
    // A paste has `nm` for a product.
    let is_product = |word: &str| {
        word.len() == 2
            && !is_listed(&word.to_lowercase(), "common")
            && word.split_inclusive(|_| true).all(|letter| names.contains(letter))
    };
    let is_name = |word: &str| (word.len() > 1 && names.contains(word)) || is_product(word);
    for (at, written) in doubtful.into_iter().filter(|(_, written)| is_name(written)) {
        pieces[at].kind = Kind::Variable(written.into());
    }
}
