//! An input as the values of a format's fields, and how it is written out.

use std::fmt::Write;

use crate::language::format::{DECIMAL_PLACES, DECIMAL_UNIT, Field, Format, Kind, Step};

/// A node for each step of the format that has one: a field, a row, a `repeat` or an `either`.
#[derive(Clone, Debug, PartialEq)]
pub struct Document(pub(crate) Vec<Node>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    Number(i128),
    Word(Vec<char>),
    /// A row's values. For a `repeat`, a list of nodes for each time round.
    List(Vec<Node>),
    /// Which branch of an `either` it is, and that branch's nodes.
    Branch(usize, Vec<Node>),
    /// A row or a `repeat` that was written out as it was made, which takes far less memory.
    Written(String),
}

impl Node {
    /// What its field stands for in a bound: a number's value, or a word's length.
    pub fn measure(&self, field: &Field) -> i128 {
        match self {
            Self::Number(value) => *value,
            Self::Word(letters) => letters.len() as i128 - field.extra_letters() as i128,
            other => other.children().len() as i128,
        }
    }

    pub fn number(&self) -> i128 {
        if let Self::Number(value) = self { *value } else { 0 }
    }

    pub fn children(&self) -> &[Self] {
        if let Self::List(nodes) | Self::Branch(_, nodes) = self { nodes } else { &[] }
    }

    pub fn write(&self, field: &Field, text: &mut String) {
        match (self, &field.kind) {
            (Self::Word(letters), _) => text.extend(letters),
            (_, Kind::Choice(words)) => *text += &words[self.number() as usize],
            (_, Kind::Decimal(places)) => {
                let (sign, size) = (if self.number() < 0 { "-" } else { "" }, self.number().abs());
                let fraction = format!("{:01$}", size % DECIMAL_UNIT, DECIMAL_PLACES as usize);
                let fewest = field.places.map_or(*places, |(fewest, _)| fewest) as usize;
                let fraction = format!("{:0<fewest$}", fraction.trim_end_matches('0'));
                let point = if fraction.is_empty() { "" } else { "." };
                _ = write!(text, "{sign}{}{point}{fraction}", size / DECIMAL_UNIT);
            }
            _ => _ = write!(text, "{:01$}", self.number(), field.digits),
        }
    }
}

impl Step {
    pub fn has_node(&self) -> bool {
        matches!(self, Self::Field(_) | Self::Row(..) | Self::Repeat(..) | Self::Either(_))
    }
}

impl Format {
    pub fn write(&self, document: &Document) -> String {
        let mut text = String::new();
        self.write_block(&self.steps, &document.0, &mut text);
        text
    }

    /// Writes one value of a row, or one time round a `repeat`.
    pub(crate) fn write_round(&self, step: &Step, is_first: bool, round: &Node, text: &mut String) {
        match step {
            Step::Row(_, id, separator) => {
                if !is_first {
                    *text += separator.as_deref().unwrap_or(" ");
                }
                round.write(&self.fields[*id], text);
            }
            Step::Repeat(_, body) => self.write_block(body, round.children(), text),
            _ => {}
        }
    }

    fn write_block(&self, steps: &[Step], nodes: &[Node], text: &mut String) {
        let mut nodes = nodes.iter();
        // Where the last space went, which is taken back if nothing follows it.
        let mut space = None;
        for step in steps {
            match (step, step.has_node().then(|| nodes.next()).flatten()) {
                (Step::Text(literal), _) => *text += literal,
                (Step::Space, _)
                    if space != Some(text.len()) && !text.is_empty() && !text.ends_with('\n') =>
                {
                    text.push(' ');
                    space = Some(text.len());
                }
                (Step::EndLine, _) => {
                    if space == Some(text.len()) {
                        text.pop();
                    }
                    text.push('\n');
                    space = None;
                }
                (Step::Field(id), Some(node)) => node.write(&self.fields[*id], text),
                (_, Some(Node::Written(written))) => *text += written,
                (Step::Row(..) | Step::Repeat(..), Some(list)) => {
                    for (index, round) in list.children().iter().enumerate() {
                        self.write_round(step, index == 0, round, text);
                    }
                }
                (Step::Either(branches), Some(Node::Branch(which, nodes))) => {
                    self.write_block(&branches[*which], nodes, text)
                }
                _ => {}
            }
        }
    }
}
