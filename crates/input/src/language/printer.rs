//! Writes a tree as the text that it would be parsed from.

use std::fmt::{self, Display};

use super::format::{DECIMAL_PLACES, DECIMAL_UNIT};
use super::interval::Operator;
use super::tree::{Claim, Item, Line, LineKind, Sign, Span, Term, Tree, Values};

/// Comments beside lines start in one column, unless a line is longer than this.
const COMMENT_COLUMN: usize = 40;

impl Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = Vec::new();
        add_rows(&self.lines, "", &mut rows);
        let commented = rows
            .iter()
            .filter(|(_, comment)| comment.is_some())
            .map(|(text, _)| text.chars().count());
        let width = commented.filter(|width| *width <= COMMENT_COLUMN).max().unwrap_or(0);
        rows.iter().try_for_each(|(text, comment)| match comment {
            Some(comment) if text.trim().is_empty() => writeln!(f, "{text}# {comment}"),
            Some(comment) => writeln!(f, "{text:width$}  # {comment}"),
            None => writeln!(f, "{}", text.trim_end()),
        })
    }
}

fn add_rows<'a>(lines: &'a [Line], indent: &str, rows: &mut Vec<(String, Option<&'a String>)>) {
    for line in lines {
        let (head, bodies) = match &line.kind {
            LineKind::Blank => (String::new(), &[][..]),
            LineKind::Guessed => ("guessed".into(), &[][..]),
            LineKind::Items(items) => (joined(items, ", "), &[][..]),
            LineKind::Unread(sentence) => (format!("unread {}", quoted(sentence)), &[][..]),
            LineKind::Require(Claim { term, groups, .. }) if groups.is_empty() => {
                (format!("require {term:#}"), &[][..])
            }
            LineKind::Require(Claim { term, groups, .. }) => {
                let groups: Vec<_> = groups.iter().map(|group| plain_or_quoted(group)).collect();
                (format!("require {term:#} for {}", groups.join(", ")), &[][..])
            }
            LineKind::Repeat(Some(count), body) => {
                (format!("repeat {count}"), std::slice::from_ref(body))
            }
            LineKind::Repeat(None, body) => ("repeat".into(), std::slice::from_ref(body)),
            LineKind::Either(branches) => ("either".into(), &branches[..]),
        };
        rows.push((format!("{indent}{head}"), line.comment.as_ref()));
        for (number, body) in (1..).zip(bodies) {
            add_rows(body, &format!("{indent}  "), rows);
            rows.push((
                format!("{indent}{}", if number == bodies.len() { "end" } else { "or" }),
                None,
            ));
        }
    }
}

fn joined(parts: &[impl Display], separator: &str) -> String {
    parts.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn plain_or_quoted(word: &str) -> String {
    if word.chars().all(char::is_alphanumeric) { word.into() } else { quoted(word) }
}

impl Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let field = match self {
            Self::Bare(word) => return f.write_str(&word.text),
            Self::Quoted(text) => return f.write_str(&quoted(text)),
            Self::Field(field) => field,
        };
        let row = field.row.as_ref().map(|length| format!("[{length}]")).unwrap_or_default();
        write!(f, "{}{row}: {}", field.name.text, field.values)?;
        match field.places {
            Some((fewest, most)) if fewest == most => write!(f, " places {most}")?,
            Some((fewest, most)) => write!(f, " places {fewest}..{most}")?,
            None => {}
        }
        field.separator.iter().try_for_each(|separator| write!(f, " sep {}", quoted(separator)))
    }
}

impl Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbers(span) => span.fmt(f),
            Self::Choice(words) => f.write_str(
                &Vec::from_iter(words.iter().map(|word| plain_or_quoted(word))).join("|"),
            ),
            Self::Word { first, alphabet, length } => {
                first
                    .iter()
                    .chain([alphabet])
                    .try_for_each(|letters| write!(f, "[{}]", class(letters)))?;
                length.iter().try_for_each(|length| write!(f, "{{{length}}}"))
            }
        }
    }
}

fn class(letters: &[char]) -> String {
    let escaped = |letter: &char| {
        if "\\]-^,|".contains(*letter) { format!("\\{letter}") } else { letter.to_string() }
    };
    let runs = letters.chunk_by(|one, next| {
        *one as u32 + 1 == *next as u32 && one.is_alphanumeric() && next.is_alphanumeric()
    });
    let written = runs.map(|run| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().map(escaped).collect(),
    });
    written.collect()
}

impl Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.low, &self.high) {
            (Term::Integer(low), Term::Integer(high)) if self.digits > 1 => {
                write!(f, "{low:0>0$}..{high:0>0$}", self.digits)
            }
            (low, high) if low == high => low.fmt(f),
            (low, high) => write!(f, "{low}..{high}"),
        }
    }
}

impl Term {
    /// How tightly it holds together.
    fn strength(&self) -> u8 {
        match self {
            Self::Any(_) => 0,
            Self::Chain(..) => 1,
            Self::Binary(Operator::Add | Operator::Subtract, ..) => 2,
            Self::Binary(Operator::Power, ..) => 5,
            Self::Binary(..) => 3,
            Self::Integer(..0) | Self::Decimal(..0, _) => 4,
            _ => 6,
        }
    }

    /// In brackets, if it is weaker than `least`.
    fn write_part(&self, least: u8, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (open, close) = if self.strength() < least { ("(", ")") } else { ("", "") };
        f.write_str(open)?;
        self.fmt(f)?;
        f.write_str(close)
    }
}

/// With `#`, operators have spaces around them.
impl Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let own = self.strength();
        match self {
            Self::Integer(value) => f.write_str(&integer(*value)),
            Self::Decimal(value, places) => {
                let fraction =
                    format!("{:01$}", value.abs() % DECIMAL_UNIT, DECIMAL_PLACES as usize);
                let sign = if *value < 0 { "-" } else { "" };
                write!(f, "{sign}{}.{}", value.abs() / DECIMAL_UNIT, &fraction[..*places as usize])
            }
            Self::Name(name) => f.write_str(&name.text),
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::Element(name, place) => write!(f, "{}[{place}]", name.text),
            Self::Any(claims) => f.write_str(
                &Vec::from_iter(claims.iter().map(|claim| format!("{claim:#}"))).join(" or "),
            ),
            Self::Call(function, arguments) => {
                write!(f, "{}({})", function.text, joined(arguments, ", "))
            }
            Self::Binary(Operator::Subtract, left, right) if **left == Self::Integer(0) => {
                f.write_str("-")?;
                right.write_part(5, f)
            }
            Self::Binary(operator, left, right) => {
                let sign = match operator {
                    Operator::Add => "+",
                    Operator::Subtract => "-",
                    Operator::Multiply => "*",
                    Operator::Divide => "/",
                    Operator::Remainder => "%",
                    _ => "^",
                };
                let is_power = *operator == Operator::Power;
                let space = if f.alternate() && !is_power { " " } else { "" };
                left.write_part(own + u8::from(is_power), f)?;
                write!(f, "{space}{sign}{space}")?;
                right.write_part(own + 1, f)
            }
            Self::Chain(first, more) => {
                first.write_part(own + 1, f)?;
                more.iter().try_for_each(|(sign, term)| {
                    write!(f, " {sign} ").and_then(|()| term.write_part(own + 1, f))
                })
            }
        }
    }
}

impl Display for Sign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::AtLeast => ">=",
            Self::Greater => ">",
        })
    }
}

/// `2e5` for 200000.
fn integer(value: i128) -> String {
    let text = value.to_string();
    let digits = text.trim_end_matches('0');
    let zeros = text.len() - digits.len();
    if zeros >= 5 && digits.trim_start_matches('-').len() == 1 {
        format!("{digits}e{zeros}")
    } else {
        text
    }
}
