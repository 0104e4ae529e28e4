//! Checks an input against a format. Blanks at the ends of lines and of the file are forgiven, and
//! so are several spaces for one.

use std::fmt;

use judge_core::files::visible;
use judge_core::model::words;

use super::comparisons;
use super::cursor::{Cursor, Failure, number};
use super::document::{Document, Node};
use super::shapes::flaw;
use crate::language::format::{
    Demand, Expr, Field, FieldId, Format, Kind, LoopId, Requirement, Shape, Step,
};
use crate::language::interval::Interval;
use crate::language::scope::Scope;

/// The first way in which an input breaks its format.
#[derive(Debug)]
pub struct Violation {
    line: usize,
    message: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl Format {
    pub fn read(&self, text: &str) -> Result<Document, Violation> {
        Reader::new(self, text, true).whole().map(|(nodes, _)| Document(nodes))
    }

    /// As [`Self::read`], but it keeps only what a shape is required of.
    pub fn validate(&self, text: &str) -> Result<(), Violation> {
        self.validate_in(&[], text)
    }

    /// As [`Self::validate`], for a case that is in `groups`.
    pub fn validate_in(&self, groups: &[&str], text: &str) -> Result<(), Violation> {
        Reader { groups, ..Reader::new(self, text, false) }.whole().map(drop)
    }

    /// Where each time round the first loop starts.
    pub(crate) fn rounds(&self, text: &str) -> Option<Vec<usize>> {
        Reader::new(self, text, false).whole().ok().map(|(_, starts)| starts)
    }
}

struct Reader<'a> {
    scope: Scope<'a>,
    input: Cursor<'a>,
    groups: &'a [&'a str],
    keeps_nodes: bool,
    /// For each field, the values that shapes are still to be checked on.
    columns: Vec<Vec<Node>>,
    /// For each requirement, how much of its columns it has checked.
    checked: Vec<usize>,
    round_starts: Vec<usize>,
    /// Why a loop with no exact count ended, which is the better message if the input goes on.
    furthest: Option<Failure>,
}

impl<'a> Reader<'a> {
    fn new(format: &'a Format, text: &'a str, keeps_nodes: bool) -> Self {
        let (columns, checked) =
            (vec![Vec::new(); format.fields.len()], vec![0; format.requirements.len()]);

        Self {
            scope: Scope::new(format),
            input: Cursor::new(text),
            groups: &[],
            keeps_nodes,
            columns,
            checked,
            round_starts: Vec::new(),
            furthest: None,
        }
    }

    fn whole(mut self) -> Result<(Vec<Node>, Vec<usize>), Violation> {
        let format = self.scope.format;
        let (at, message) = match self.block(&format.steps) {
            Ok(nodes) if self.input.at >= self.input.end => return Ok((nodes, self.round_starts)),
            Ok(_) => {
                self.input.at = self.input.text.len() - self.input.rest().trim_ascii_start().len();
                let failure = self.input.expected("the end of the input");
                self.furthest.take().filter(|furthest| furthest.0 >= failure.0).unwrap_or(failure)
            }
            Err(failure) => {
                self.furthest.take().filter(|furthest| furthest.0 > failure.0).unwrap_or(failure)
            }
        };
        Err(Violation {
            line: 1 + memchr::memchr_iter(b'\n', &self.input.text.as_bytes()[..at]).count(),
            message,
        })
    }

    fn block(&mut self, steps: &'a [Step]) -> Result<Vec<Node>, Failure> {
        let mut nodes = Vec::new();
        for step in steps {
            let node = match step {
                Step::Field(id) => Some(self.field(*id)?),
                Step::Row(row, id, separator) => Some(self.row(*row, *id, separator.as_deref())?),
                Step::Repeat(id, body) => Some(self.repeat(*id, body)?),
                Step::Either(branches) => Some(self.either(branches)?),
                Step::Text(literal) => self.input.literal(literal).map(|()| None)?,
                Step::Space => self.input.space().map(|()| None)?,
                Step::EndLine => self.input.end_line().map(|()| None)?,
                Step::Require(index) => self.require(*index).map(|()| None)?,
            };
            nodes.extend(node.filter(|_| self.keeps_nodes));
        }
        Ok(nodes)
    }

    /// How messages name the field, and which of a row's it is.
    fn label(&self, id: FieldId) -> String {
        let format = self.scope.format;
        let field = &format.fields[id];
        let is_alone = |each: &LoopId| format.loops[*each].fields == (id..id + 1);
        match self.scope.position(id).filter(|_| field.place.loops.last().is_some_and(is_alone)) {
            Some((index, _)) => format!("`{}[{index}]`", field.name),
            None => format!("`{}`", field.name),
        }
    }

    fn field(&mut self, id: FieldId) -> Result<Node, Failure> {
        let field = &self.scope.format.fields[id];
        let takes_spaces = field.letters_at(1).binary_search(&' ').is_ok();
        if self.input.is_at_line_start() && !takes_spaces {
            self.input.skip_blanks();
        }
        let range = self.scope.range(&field.bounds);
        let text =
            if field.is_glued || takes_spaces { self.input.rest() } else { self.input.token() };
        let is_whole = |length: usize| field.is_glued || length == text.len();
        let mut has_remainder = false;
        let (node, length) = match &field.kind {
            Kind::Integer | Kind::Decimal(_) => {
                let is_decimal = field.kind != Kind::Integer;
                let found =
                    number(text, is_decimal, field.digits).filter(|(.., length)| is_whole(*length));
                let what = if is_decimal {
                    "a number"
                } else if field.digits > 1 {
                    "an integer with its leading zeros"
                } else {
                    "an integer"
                };
                let (value, remainder, length) = found.ok_or_else(|| {
                    self.input.expected(format_args!("{what} for {}", self.label(id)))
                })?;
                has_remainder = remainder;
                let places =
                    text[..length].split_once('.').map_or(0, |(_, fraction)| fraction.len() as u32);
                if let Some((fewest, most)) =
                    field.places.filter(|(fewest, most)| !(*fewest..=*most).contains(&places))
                {
                    let wanted = if fewest == most {
                        most.to_string()
                    } else {
                        format!("{fewest} to {most}")
                    };
                    return Err(self.input.expected(format_args!(
                        "{wanted} digits after the point of {}",
                        self.label(id)
                    )));
                }
                (Node::Number(value), length)
            }
            Kind::Choice(words) => {
                let fitting = words
                    .iter()
                    .enumerate()
                    .filter(|(_, word)| text.starts_with(*word) && is_whole(word.len()));
                let found = fitting.max_by_key(|(_, word)| word.len());
                let (index, word) = found.ok_or_else(|| {
                    let bounds = &field.bounds.text;
                    self.input.expected(format_args!("{bounds} for {}", self.label(id)))
                })?;
                (Node::Number(index as i128), word.len())
            }
            Kind::Word { .. } => {
                let most = if field.is_glued {
                    range.high.clamp(0, u32::MAX.into()) as usize + field.extra_letters()
                } else {
                    usize::MAX
                };
                let fits = |(position, letter): &(usize, char)| {
                    field.letters_at(*position).binary_search(letter).is_ok()
                };
                let letters: Vec<_> = text
                    .chars()
                    .take(most)
                    .enumerate()
                    .take_while(fits)
                    .map(|(_, letter)| letter)
                    .collect();
                let length = letters.iter().map(|letter| letter.len_utf8()).sum();
                if let Some(stray) = text[length..]
                    .chars()
                    .next()
                    .filter(|stray| !field.is_glued && !stray.is_ascii_whitespace())
                {
                    let place = format!("letter {} of {}", letters.len() + 1, self.label(id));
                    let shown = visible::line(stray.to_string());
                    let message = format!("{place} is `{shown}`, which it may not have");
                    return Err((self.input.at + length, message));
                }
                (Node::Word(letters), length)
            }
        };
        let value = node.measure(field);
        let edge = if text.starts_with('-') { range.low } else { range.high };
        if !range.contains(value) || (has_remainder && value == edge) {
            return Err((
                self.input.at + length,
                self.out_of_bounds(id, &text[..length], value, range),
            ));
        }
        self.input.at += length;
        self.scope.set(id, value);
        if field.is_collected {
            self.columns[id].push(node.clone());
        }
        Ok(node)
    }

    fn out_of_bounds(&self, id: FieldId, text: &str, value: i128, range: Interval) -> String {
        let Field { kind, bounds, .. } = &self.scope.format.fields[id];
        let is_plain = matches!(kind, Kind::Decimal(_))
            || [&bounds.low, &bounds.high].iter().all(|end| matches!(end, Expr::Number(_)));
        let here = match range.exact() {
            _ if is_plain => String::new(),
            Some(exact) => format!(", which is {exact} here"),
            None => format!(", which is {}..{} here", range.low, range.high),
        };
        let wanted =
            format!("{}{}{here}", if bounds.is_exact() { "" } else { "within " }, bounds.text);
        match kind {
            Kind::Word { .. } => {
                format!("the length of {} is {value}, and must be {wanted}", self.label(id))
            }
            _ => format!("{} is {}, and must be {wanted}", self.label(id), visible::clip(text, 30)),
        }
    }

    fn row(&mut self, row: LoopId, id: FieldId, separator: Option<&str>) -> Result<Node, Failure> {
        let count = self.scope.count(row);
        let mut nodes = Vec::new();
        let mut length = 0;
        while (length as i128) < count.high && !self.input.is_at_line_end() {
            match separator {
                _ if length == 0 => {}
                Some(text)
                    if count.low <= length as i128
                        && !self.input.rest().starts_with(text.trim_end()) =>
                {
                    break;
                }
                Some(text) => self.input.literal(text)?,
                None => self.input.space()?,
            }
            length += 1;
            self.scope.go_round(row, length, length);
            let node = self.field(id)?;
            if self.keeps_nodes {
                nodes.push(node);
            }
        }
        self.scope.leave(row);
        if !count.contains(length as i128) {
            let format = self.scope.format;
            let (name, text) = (&format.fields[id].name, &format.loops[row].count.text);
            let has = words::count(length, "value");
            let due = self.scope.range(&format.loops[row].count).low;
            let message = format!("`{name}` has {has}, and must have {text}, which is {due} here");
            return Err((self.input.at, message));
        }
        Ok(Node::List(nodes))
    }

    fn repeat(&mut self, id: LoopId, body: &'a [Step]) -> Result<Node, Failure> {
        let count = self.scope.count(id);
        if count.is_empty() {
            let written = &self.scope.format.loops[id].count.text;
            return Err((self.input.at, format!("`repeat {written}` has a count below zero")));
        }
        let mut rounds = Vec::new();
        for index in 1.. {
            let (start, is_optional) = (self.input.at, index as i128 > count.low);
            if index as i128 > count.high || (is_optional && start >= self.input.end) {
                break;
            }
            self.scope.go_round(id, index, index);
            let nodes = match if is_optional { self.attempt(body) } else { self.block(body) } {
                Ok(nodes) => nodes,
                Err(failure) if is_optional => {
                    self.furthest = Some(failure);
                    break;
                }
                Err(failure) => return Err(failure),
            };
            if id == 0 {
                self.round_starts.push(start);
            }
            if self.keeps_nodes {
                rounds.push(Node::List(nodes));
            }
            // Every further time round would be as empty.
            if self.input.at == start {
                break;
            }
        }
        self.scope.leave(id);
        Ok(Node::List(rounds))
    }

    /// Reads `steps`, or else leaves everything as it was.
    fn attempt(&mut self, steps: &'a [Step]) -> Result<Vec<Node>, Failure> {
        let (at, totals, checked) =
            (self.input.at, self.scope.totals.clone(), self.checked.clone());
        let lengths: Vec<_> = self.columns.iter().map(Vec::len).collect();
        self.block(steps).inspect_err(|_| {
            (self.input.at, self.scope.totals, self.checked) = (at, totals, checked);
            self.columns
                .iter_mut()
                .zip(lengths)
                .for_each(|(column, length)| column.truncate(length));
        })
    }

    /// The first branch that fits. If none does, the one that got furthest has the message.
    fn either(&mut self, branches: &'a [Vec<Step>]) -> Result<Node, Failure> {
        let mut furthest: Option<Failure> = None;
        for (which, branch) in branches.iter().enumerate() {
            match self.attempt(branch) {
                Ok(nodes) => return Ok(Node::Branch(which, nodes)),
                Err(failure) => {
                    furthest = furthest.filter(|known| known.0 >= failure.0).or(Some(failure))
                }
            }
        }
        Err(furthest
            .filter(|failure| failure.0 > self.input.at)
            .unwrap_or_else(|| self.input.expected("one of the branches of `either`")))
    }

    fn require(&mut self, index: usize) -> Result<(), Failure> {
        let format = self.scope.format;
        let Requirement { demand, text, groups, .. } = &format.requirements[index];
        let is_due =
            groups.is_empty() || groups.iter().any(|group| self.groups.contains(&group.as_str()));
        let why = match demand {
            _ if !is_due => None,
            Demand::Comparisons(alternatives) => comparisons::flaw(&mut self.scope, alternatives),
            Demand::Shape(shape, fields) => {
                let start =
                    std::mem::replace(&mut self.checked[index], self.columns[fields[0]].len());
                let columns: Vec<_> = fields.iter().map(|id| &self.columns[*id][start..]).collect();
                let vertices = if let Shape::Graph(_, count) = shape {
                    self.scope.value(count).low
                } else {
                    0
                };
                flaw(shape, &columns, format.first_label(fields), vertices)
            }
        };
        self.scope.pass(index);
        let last_line =
            self.input.text[..self.input.at].strip_suffix('\n').map_or(self.input.at, str::len);
        why.map_or(Ok(()), |why| Err((last_line, format!("`{text}` does not hold: {why}"))))
    }
}
