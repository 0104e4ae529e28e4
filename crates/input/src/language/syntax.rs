//! The grammar of one line of a format.

use std::ops::Range;

use winnow::ascii::{digit1, space0, space1};
use winnow::combinator::{
    alt, cut_err, delimited, eof, fail, not, opt, peek, preceded, repeat, separated,
};
use winnow::error::{ContextError, ErrMode, StrContext};
use winnow::stream::Stream;
use winnow::token::{any, none_of, one_of, rest, take_while};
use winnow::{LocatingSlice, ModalResult, Parser};

use super::format::DECIMAL_PLACES;
use super::interval::Operator;
use super::tree::{Alphabet, Claim, Declaration, Item, LineKind, Name, Sign, Span, Term, Values};

type Input<'a> = LocatingSlice<&'a str>;
type Failure = ErrMode<ContextError>;

const LARGEST_EXPONENT: u32 = 27;
const LARGEST_ALPHABET: usize = 1000;
const MOST_PLACES: u32 = 100;

/// What is wrong, and the bytes of the line that it is about.
pub struct Mistake {
    pub at: Range<usize>,
    pub message: String,
    pub remedy: String,
}

impl Mistake {
    /// The same, in a text in which its line starts at `start`.
    pub fn after(self, start: usize) -> Self {
        Self { at: start + self.at.start..start + self.at.end, ..self }
    }
}

#[derive(Clone)]
pub enum Parsed {
    /// If it starts a block, that is still empty.
    Line(LineKind),
    Or,
    End,
}

/// Also returns the line's comment.
pub fn parse_line(text: &str) -> Result<(Parsed, Option<String>), Mistake> {
    let comment = alt((
        eof.value(None),
        preceded('#', rest).map(|comment: &str| Some(comment.trim().into())),
    ));
    let mut whole = (preceded(space0, line), expect("a comma, or the end of the line", comment));
    whole.parse(LocatingSlice::new(text)).map_err(|error| {
        let wanted = error.inner().context().find_map(|context| {
            if let StrContext::Label(label) = context { Some(*label) } else { None }
        });
        Mistake {
            at: error.char_span(),
            message: format!("expected {}", wanted.unwrap_or("something else")),
            remedy:
                "a line is written like `n: 1..100, s: [a-z]{n}`; `judge format --help` shows more"
                    .into(),
        }
    })
}

fn expect<'a, T>(
    what: &'static str,
    parser: impl Parser<Input<'a>, T, Failure>,
) -> impl Parser<Input<'a>, T, Failure> {
    preceded(space0, cut_err(parser).context(StrContext::Label(what)))
}

fn spaced<'a, T>(parser: impl Parser<Input<'a>, T, Failure>) -> impl Parser<Input<'a>, T, Failure> {
    delimited(space0, parser, space0)
}

/// A keyword can still be a field's name.
fn keyword<'a>(word: &'static str) -> impl Parser<Input<'a>, (), Failure> {
    (name.verify(move |name: &Name| name.text == word), not((space0, one_of([':', '[', ',']))))
        .void()
}

fn line(input: &mut Input<'_>) -> ModalResult<Parsed> {
    let kind = alt((
        peek(alt((eof, "#"))).value(LineKind::Blank),
        preceded(keyword("repeat"), opt(preceded(space0, span)))
            .map(|count| LineKind::Repeat(count, Vec::new())),
        preceded(keyword("require"), requirement).map(LineKind::Require),
        preceded((keyword("unread"), space0), quoted).map(LineKind::Unread),
        keyword("either").value(LineKind::Either(Vec::new())),
        separated(1.., expect("a field, such as `n: 1..100`", item), spaced(','))
            .map(LineKind::Items),
    ));
    alt((
        keyword("or").value(Parsed::Or),
        keyword("end").value(Parsed::End),
        kind.map(Parsed::Line),
    ))
    .parse_next(input)
}

fn requirement(input: &mut Input<'_>) -> ModalResult<Claim> {
    let one = expect("a comparison, or a shape such as distinct(a)", claim);
    let (mut claims, at): (Vec<_>, _) =
        preceded(space0, separated(1.., one, (space1, keyword("or"))).with_span())
            .parse_next(input)?;
    let group = expect("a group's name", alt((quoted, bare)));
    let groups = opt(preceded((space1, keyword("for")), separated(1.., group, spaced(','))))
        .parse_next(input)?;
    let term = if claims.len() == 1 { claims.remove(0) } else { Term::Any(claims) };
    Ok(Claim { term, groups: groups.unwrap_or_default(), at })
}

fn claim(input: &mut Input<'_>) -> ModalResult<Term> {
    let sign = alt((
        alt(("<=", "≤")).value(Sign::AtMost),
        alt((">=", "≥")).value(Sign::AtLeast),
        alt(("!=", "≠")).value(Sign::Unequal),
        alt(("==", "=")).value(Sign::Equal),
        "<".value(Sign::Less),
        ">".value(Sign::Greater),
    ));
    let (first, more): (_, Vec<_>) =
        (term, repeat(0.., (spaced(sign), expect("a number or a name", term))))
            .parse_next(input)?;
    Ok(if more.is_empty() { first } else { Term::Chain(first.into(), more) })
}

fn item(input: &mut Input<'_>) -> ModalResult<Item> {
    let closing = expect("`]`, and then `:`", (']', space0, peek(':')));
    let row = delimited('[', expect("the row's length", span), closing);
    let wanted = "a range such as 1..100, letters such as [a-z]{n}, or a choice such as YES|NO";
    let separator = preceded(
        (space1, "sep"),
        expect("the separator, in quotes", quoted.verify(|text: &String| !text.is_empty())),
    );
    let places =
        preceded((space1, "places"), expect("a count of digits, such as 2 or 0..6", places));
    let field = (name, opt(row), spaced(':'), expect(wanted, values), opt(places), opt(separator));
    alt((
        field.map(|(name, row, _, values, places, separator)| {
            Item::Field(Box::new(Declaration { name, row, values, separator, places }))
        }),
        quoted.map(Item::Quoted),
        bare.with_span().map(|(text, at)| Item::Bare(Name { text, at })),
    ))
    .parse_next(input)
}

fn places(input: &mut Input<'_>) -> ModalResult<(u32, u32)> {
    (digit1.parse_to(), opt(preceded("..", digit1.parse_to())))
        .map(|(fewest, most)| (fewest, most.unwrap_or(fewest)))
        .verify(|(fewest, most)| fewest <= most && *most <= MOST_PLACES)
        .parse_next(input)
}

fn values(input: &mut Input<'_>) -> ModalResult<Values> {
    let alphabet = unambiguous_alphabet;
    let length = delimited('{', expect("the word's length", span), expect("`}`", '}'));
    let word = (alphabet, opt(alphabet), opt(length)).map(|(one, two, length)| match two {
        Some(alphabet) => Values::Word { first: Some(one), alphabet, length },
        None => Values::Word { first: None, alphabet: one, length },
    });
    let option =
        alt((quoted, bare)).verify(|text: &String| !text.is_empty() && !text.contains(' '));
    alt((word, separated(2.., option, spaced('|')).map(Values::Choice), span.map(Values::Numbers)))
        .parse_next(input)
}

/// Refuses the classes that mean something else in a regular expression or in a statement.
fn unambiguous_alphabet(input: &mut Input<'_>) -> ModalResult<Alphabet> {
    let start = input.checkpoint();
    let (letters, text) = alphabet.with_taken().parse_next(input)?;
    let written: Vec<_> = text.chars().collect();
    let are_arrows = ['v', '<', '>'].iter().all(|arrow| letters.contains(arrow));
    let is_list = |row: &[char]| {
        row[0].is_alphanumeric()
            && ",|".contains(row[1])
            && (row[2].is_alphanumeric() || row[2] == ' ')
    };
    let is_shorthand = |row: &[char]| row[0] != '\\' && row[1] == '\\' && "dws".contains(row[2]);
    let wanted = if text.starts_with("[^") && letters.len() > 1 && !are_arrows {
        "the letters that it may have; a class cannot be negated, and the letter ^ is written \\^"
    } else if text.contains("..") || written.windows(3).any(is_list) {
        "letters with nothing between them, as in [LR]; numbers are written 1..9, and a comma as a letter is \\,"
    } else if written.windows(3).any(is_shorthand) {
        "the letters themselves, as in [0-9]; \\d, \\w and \\s stand for none"
    } else {
        return Ok(letters);
    };
    input.reset(&start);
    expect(wanted, fail).parse_next(input)
}

fn alphabet(input: &mut Input<'_>) -> ModalResult<Alphabet> {
    let letter = || alt((preceded('\\', any), none_of([']'])));
    let run = (letter(), opt(preceded('-', letter())))
        .map(|(from, to): (char, Option<char>)| from..=to.unwrap_or(from));
    let letters = repeat(1.., run).verify_map(|runs: Vec<std::ops::RangeInclusive<char>>| {
        let is_sound = runs.iter().all(|run| !run.is_empty());
        let mut letters: Alphabet = runs.into_iter().flatten().take(LARGEST_ALPHABET + 1).collect();
        let fits = letters.len() <= LARGEST_ALPHABET;
        letters.sort_unstable();
        letters.dedup();
        (is_sound && fits).then_some(letters)
    });
    let label = StrContext::Label("1 to 1,000 letters, as in [a-z] or [.#]");
    delimited('[', cut_err(letters).context(label), expect("`]`", ']')).parse_next(input)
}

fn quoted(input: &mut Input<'_>) -> ModalResult<String> {
    let letter = alt((preceded('\\', any), none_of(['"'])));
    delimited('"', repeat(0.., letter), expect("a closing quote", '"')).parse_next(input)
}

fn bare(input: &mut Input<'_>) -> ModalResult<String> {
    take_while(1.., |c: char| !c.is_whitespace() && !",|#\":[“”".contains(c))
        .map(String::from)
        .parse_next(input)
}

fn name(input: &mut Input<'_>) -> ModalResult<Name> {
    let word =
        (one_of(char::is_alphabetic), take_while(0.., |c: char| c.is_alphanumeric() || c == '_'));
    word.take()
        .with_span()
        .map(|(text, at): (&str, _)| Name { text: text.into(), at })
        .parse_next(input)
}

fn span(input: &mut Input<'_>) -> ModalResult<Span> {
    let high = preceded(spaced(alt(("..=", ".."))), expect("the upper bound", term));
    let digits = peek(opt(('0', digit1).take())).parse_next(input)?.map_or(1, str::len);
    let ((low, high), at) = (term, opt(high)).with_span().parse_next(input)?;
    Ok(Span { high: high.unwrap_or(low.clone()), low, digits, at })
}

/// Operands joined from the left.
fn chain<'a>(
    input: &mut Input<'a>,
    operand: fn(&mut Input<'a>) -> ModalResult<Term>,
    operator: impl Parser<Input<'a>, Operator, Failure>,
) -> ModalResult<Term> {
    let first = operand(input)?;
    let more: Vec<_> =
        repeat(0.., (spaced(operator), expect("a number or a name", operand))).parse_next(input)?;
    Ok(more
        .into_iter()
        .fold(first, |left, (operator, right)| Term::Binary(operator, left.into(), right.into())))
}

fn minus(input: &mut Input<'_>) -> ModalResult<char> {
    one_of(['-', '−']).parse_next(input)
}

fn term(input: &mut Input<'_>) -> ModalResult<Term> {
    chain(input, product, alt(('+'.value(Operator::Add), minus.value(Operator::Subtract))))
}

fn product(input: &mut Input<'_>) -> ModalResult<Term> {
    let times = one_of(['*', '·', '⋅', '×']).value(Operator::Multiply);
    chain(input, signed, alt((times, '/'.value(Operator::Divide), '%'.value(Operator::Remainder))))
}

fn signed(input: &mut Input<'_>) -> ModalResult<Term> {
    let sign = opt(minus).parse_next(input)?;
    Ok(match (sign, power(input)?) {
        (None, term) => term,
        (_, Term::Integer(value)) => Term::Integer(-value),
        (_, Term::Decimal(value, places)) => Term::Decimal(-value, places),
        (_, term) => Term::Binary(Operator::Subtract, Term::Integer(0).into(), term.into()),
    })
}

/// Powers are joined from the right, so 2^3^2 is 2^9.
fn power(input: &mut Input<'_>) -> ModalResult<Term> {
    let first = atom(input)?;
    let more: Vec<_> =
        repeat(0.., preceded(spaced(alt(("^", "**"))), expect("a number or a name", atom)))
            .parse_next(input)?;
    let raised =
        |exponent: Term, base: Term| Term::Binary(Operator::Power, base.into(), exponent.into());
    Ok(match more.into_iter().rev().reduce(raised) {
        Some(exponent) => raised(exponent, first),
        None => first,
    })
}

fn atom(input: &mut Input<'_>) -> ModalResult<Term> {
    let argument = expect("an argument", alt((term, quoted.map(Term::Text))));
    let arguments = delimited('(', separated(1.., argument, spaced(',')), expect("`)`", ')'));
    let named = (name, opt(arguments)).map(|(name, arguments)| match arguments {
        Some(arguments) => Term::Call(name, arguments),
        None => Term::Name(name),
    });
    let place = delimited('[', expect("a place, such as i-1", term), expect("`]`", ']'));
    let element = (name, place).map(|(name, place)| Term::Element(name, place.into()));
    let bracketed = delimited('(', expect("a number or a name", term), expect("`)`", ')'));
    alt((number, element, named, bracketed)).parse_next(input)
}

fn number(input: &mut Input<'_>) -> ModalResult<Term> {
    let whole = (digit1, take_while(0.., ('0'..='9', '_'))).take();
    let exponent = preceded(one_of(['e', 'E']), (opt('-'), digit1).take());
    let (whole, fraction, exponent): (&str, Option<&str>, Option<&str>) =
        (whole, opt(preceded('.', digit1)), opt(exponent)).parse_next(input)?;
    let value = || {
        let digits: i128 =
            format!("{whole}{}", fraction.unwrap_or_default()).replace('_', "").parse().ok()?;
        let shift = i32::from(exponent.unwrap_or("0").parse::<i16>().ok()?)
            - fraction.map_or(0, str::len) as i32;
        let scale = if shift < 0 { DECIMAL_PLACES } else { 0 };
        let value =
            digits.checked_mul(10i128.checked_pow(u32::try_from(shift + scale as i32).ok()?)?)?;
        let term = if shift < 0 {
            Term::Decimal(value, shift.unsigned_abs())
        } else {
            Term::Integer(value)
        };
        (value <= 10i128.pow(LARGEST_EXPONENT + scale)).then_some(term)
    };
    match value() {
        Some(term) => Ok(term),
        None => expect("a number up to 1e27, with at most 9 digits after its point", fail)
            .parse_next(input),
    }
}
