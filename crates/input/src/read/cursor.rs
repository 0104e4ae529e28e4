//! A place in an input's text, and the spaces, literals and numbers there.

use std::fmt;

use judge_core::files::visible;

use crate::language::format::DECIMAL_PLACES;
use crate::language::interval::HUGE;

/// A message, and how far into the input it arose.
pub type Failure = (usize, String);

pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    /// Only blanks follow this.
    pub end: usize,
}

fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r')
}

/// The number that `text` starts with, and its length. Digits beyond a decimal's precision count as
/// a remainder, for the sake of its bounds.
pub fn number(text: &str, is_decimal: bool, least_digits: usize) -> Option<(i128, bool, usize)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let sign = usize::from(text.starts_with('-'));
    let mut end = sign + digits(&text[sign..]);
    let whole = &text[sign..end];
    let mut fraction = "";
    if is_decimal && text[end..].starts_with('.') && digits(&text[end + 1..]) > 0 {
        fraction = &text[end + 1..end + 1 + digits(&text[end + 1..])];
        end += 1 + fraction.len();
    }
    if whole.len() < least_digits
        || (whole.len() > least_digits && whole.starts_with('0'))
        || &text[..end] == "-0"
    {
        return None;
    }
    let places = if is_decimal { DECIMAL_PLACES as usize } else { 0 };
    let kept = whole.bytes().chain(fraction.bytes().chain(std::iter::repeat(b'0')).take(places));
    let size = kept.fold(0, |value: i128, digit| (value * 10 + i128::from(digit - b'0')).min(HUGE));
    let has_more_places = fraction.bytes().skip(places).any(|digit| digit != b'0');
    Some((if sign == 1 { -size } else { size }, has_more_places, end))
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, end: text.trim_ascii_end().len() }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn token(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(rest.len())]
    }

    /// Returns whether there were any.
    pub fn skip_blanks(&mut self) -> bool {
        let before = self.at;
        self.at = self.text.len() - self.rest().trim_start_matches(is_blank).len();
        self.at > before
    }

    pub fn is_at_line_end(&self) -> bool {
        matches!(self.rest().trim_start_matches(is_blank).as_bytes().first(), None | Some(b'\n'))
    }

    pub fn is_at_line_start(&self) -> bool {
        self.at == 0 || self.text.as_bytes()[self.at - 1] == b'\n'
    }

    pub fn expected(&self, what: impl fmt::Display) -> Failure {
        let found = match self.token() {
            _ if self.at >= self.end => "the end of the input".into(),
            "" if self.is_at_line_end() => "the end of the line".into(),
            "" => "a space".into(),
            token => format!("`{}`", visible::line(visible::clip(token, 30))),
        };
        (self.at, format!("expected {what}, found {found}"))
    }

    pub fn space(&mut self) -> Result<(), Failure> {
        let is_apart = self.is_at_line_start() || self.text[..self.at].ends_with(is_blank);
        if self.skip_blanks() || self.is_at_line_end() || is_apart {
            Ok(())
        } else {
            Err(self.expected("a space"))
        }
    }

    pub fn end_line(&mut self) -> Result<(), Failure> {
        self.skip_blanks();
        if !self.is_at_line_end() {
            return Err(self.expected("the end of the line"));
        }
        self.at = (self.at + 1).min(self.text.len());
        Ok(())
    }

    pub fn literal(&mut self, literal: &str) -> Result<(), Failure> {
        for (index, piece) in literal.split(' ').enumerate() {
            if index > 0 || (self.is_at_line_start() && !piece.is_empty()) {
                self.space()?;
            }
            if !self.rest().starts_with(piece) {
                return Err(self.expected(format_args!("`{piece}`")));
            }
            self.at += piece.len();
        }
        Ok(())
    }
}
