//! Parses a format's text into a tree: its lines, and the blocks that they stand in.

use std::ops::Range;

use super::names::mistake;
use super::syntax::{Mistake, Parsed, parse_line};
use super::tree::{Declaration, Item, Line, LineKind, Tree};

const LONGEST_LINE: usize = 2000;
/// For blocks, and for brackets.
const DEEPEST: usize = 8;

impl Tree {
    /// The place of a mistake is in `text`.
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let mut nest = Nest::default();
        let mut start = 0;
        for line in text.split_terminator('\n') {
            nest.add(line, start..start + line.len()).map_err(|mistake| mistake.after(start))?;
            start += line.len() + 1;
        }
        match nest.open.pop() {
            Some((block, _)) => {
                let at = words_of(&text[block.at.clone()]);
                let unclosed =
                    mistake(at, "this block has no `end`", "add one after its last line");
                Err(unclosed.after(block.at.start))
            }
            None => Ok(Self { lines: nest.lines }),
        }
    }
}

/// In `u, v: 1..n`, gives `u` the values of `v`.
fn share_values(items: &mut [Item]) {
    for at in (1..items.len()).rev() {
        if let (Item::Bare(name), Item::Field(next)) = (&items[at - 1], &items[at])
            && next.row.is_none()
            && name.text.starts_with(char::is_alphabetic)
            && name.text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        {
            items[at - 1] = Item::Field(Declaration { name: name.clone(), ..*next.clone() }.into());
        }
    }
}

fn words_of(line: &str) -> Range<usize> {
    line.len() - line.trim_start().len()..line.trim_end().len()
}

#[derive(Default)]
struct Nest {
    /// Those of the innermost block so far.
    lines: Vec<Line>,
    /// The first line of each open block, and the lines before it.
    open: Vec<(Line, Vec<Line>)>,
}

impl Nest {
    fn add(&mut self, text: &str, at: Range<usize>) -> Result<(), Mistake> {
        let refuse = |message: &str, remedy| Err(mistake(words_of(text), message, remedy));
        let depth = |open: char, close: char| {
            let depths = text.chars().scan(0usize, |depth, letter| {
                *depth = (*depth + usize::from(letter == open))
                    .saturating_sub(usize::from(letter == close));
                Some(*depth)
            });
            depths.max().unwrap_or(0)
        };
        if text.len() > LONGEST_LINE || depth('(', ')').max(depth('[', ']')) > DEEPEST {
            return refuse(
                &format!("a line may have {LONGEST_LINE} bytes, and brackets {DEEPEST} deep"),
                "make it simpler",
            );
        }
        let (parsed, comment) = parse_line(text)?;
        let is_in_either =
            self.open.last().is_some_and(|(block, _)| matches!(block.kind, LineKind::Either(_)));
        match parsed {
            Parsed::Line(LineKind::Repeat(..) | LineKind::Either(_))
                if self.open.len() == DEEPEST =>
            {
                return refuse(
                    &format!("blocks are nested more than {DEEPEST} deep"),
                    "make it simpler",
                );
            }
            Parsed::Line(kind @ (LineKind::Repeat(..) | LineKind::Either(_))) => {
                self.open.push((Line { kind, comment, at }, std::mem::take(&mut self.lines)));
            }
            Parsed::Line(LineKind::Items(items))
                if self.open.is_empty()
                    && matches!(&items[..], [Item::Bare(word)] if word.text == "guessed") =>
            {
                self.lines.push(Line { kind: LineKind::Guessed, comment, at });
            }
            // Inside `either`, a word before a field is that very word.
            Parsed::Line(LineKind::Items(mut items))
                if !self
                    .open
                    .iter()
                    .any(|(block, _)| matches!(block.kind, LineKind::Either(_))) =>
            {
                share_values(&mut items);
                self.lines.push(Line { kind: LineKind::Items(items), comment, at });
            }
            Parsed::Line(kind) => self.lines.push(Line { kind, comment, at }),
            Parsed::Or if !is_in_either => {
                return refuse(
                    "this `or` is not directly inside an `either`",
                    "close the inner block with `end`, or add `either`",
                );
            }
            Parsed::Or | Parsed::End => {
                let Some((mut block, outer)) = self.open.pop() else {
                    return refuse("this `end` closes nothing", "remove it");
                };
                if self.lines.iter().all(|line| {
                    matches!(
                        line.kind,
                        LineKind::Blank | LineKind::Require(_) | LineKind::Unread(_)
                    )
                }) {
                    return refuse(
                        "the block that ends here describes no line",
                        "add one, or remove the block",
                    );
                }
                let lines = std::mem::take(&mut self.lines);
                match &mut block.kind {
                    LineKind::Either(branches) => branches.push(lines),
                    LineKind::Repeat(_, body) => *body = lines,
                    _ => {}
                }
                if matches!(parsed, Parsed::Or) {
                    self.open.push((block, outer));
                } else {
                    self.lines = outer;
                    self.lines.push(block);
                }
                self.lines.extend(comment.map(Line::comment));
            }
        }
        Ok(())
    }
}
