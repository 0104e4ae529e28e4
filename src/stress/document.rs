//! An input as lines of tokens, which can be edited and written out again with its own spacing.

use std::fmt::{self, Display};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    /// The separators before it.
    pub lead: String,
    pub text: String,
    /// The value that lowering aims for; `None` leaves it alone.
    pub goal: Option<i128>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub tokens: Vec<Token>,
    /// The separators after the last token, with the line feed.
    tail: String,
    /// Its numbers were sorted, and must stay so.
    pub is_sorted: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub lines: Vec<Line>,
}

/// A line's index, and a token's in it.
pub type Place = (usize, usize);

fn is_separator(c: char) -> bool {
    c.is_ascii_whitespace() || c == ','
}

impl Token {
    /// Its value, if it is an integer written the plain way.
    pub fn number(&self) -> Option<i128> {
        self.text
            .parse::<i64>()
            .ok()
            .filter(|number| number.to_string() == self.text)
            .map(i128::from)
    }
}

impl Line {
    fn parse(mut rest: &str) -> Self {
        let mut line = Self::default();
        while let Some(start) = rest.find(|c| !is_separator(c)) {
            let end = rest[start..].find(is_separator).map_or(rest.len(), |length| start + length);
            line.tokens.push(Token {
                lead: rest[..start].into(),
                text: rest[start..end].into(),
                goal: None,
            });
            rest = &rest[end..];
        }
        line.tail = rest.into();
        line
    }

    pub fn remove_tokens(&mut self, range: Range<usize>) {
        let lead = self.tokens.drain(range.clone()).next().map(|token| token.lead);
        if let (Some(lead), Some(next)) = (lead, self.tokens.get_mut(range.start)) {
            next.lead = lead;
        }
    }

    /// The length of its only token, if it could be a row of a grid of characters.
    pub fn characters(&self) -> Option<usize> {
        match self.tokens.as_slice() {
            [only] if only.text.is_ascii() => Some(only.text.len()),
            _ => None,
        }
    }

    pub fn numbers(&self) -> Option<Vec<i128>> {
        self.tokens.iter().map(Token::number).collect()
    }
}

impl Document {
    pub fn parse(text: &str) -> Self {
        Self { lines: text.split_inclusive('\n').map(Line::parse).collect() }
    }

    pub fn token(&self, (line, token): Place) -> &Token {
        &self.lines[line].tokens[token]
    }

    pub fn set(&mut self, (line, token): Place, value: i128) {
        self.lines[line].tokens[token].text = value.to_string();
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.lines
            .iter()
            .enumerate()
            .flat_map(|(at, line)| (0..line.tokens.len()).map(move |token| (at, token)))
    }

    /// The lines from `start` that have as many tokens as the first of them.
    pub fn block(&self, start: usize) -> Range<usize> {
        let width = self.lines.get(start).map(|line| line.tokens.len());
        start
            ..start
                + self
                    .lines
                    .iter()
                    .skip(start)
                    .take_while(|line| Some(line.tokens.len()) == width)
                    .count()
    }
}

impl Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in &self.lines {
            line.tokens.iter().try_for_each(|token| write!(f, "{}{}", token.lead, token.text))?;
            f.write_str(&line.tail)?;
        }
        Ok(())
    }
}
