//! Turns a format's text into steps, and its names into fields.

use std::ops::Range;
use std::path::Path;

use judge_core::error::{Error, Result};
use judge_core::files::{name_of, span_in};

use super::conditions;
use super::format::{
    Bounds, Comparison, DECIMAL_UNIT, Demand, Expr, Field, FieldId, Format, Kind, Loop, LoopId,
    Place, Requirement, Step,
};
use super::interval::{Interval, Operator, Relation};
use super::names::{Resolver, mistake};
use super::scope::Scope;
use super::syntax::{Item, Line, Mistake, Name, Span, Term, Values, parse_line};

const MOST_BYTES: usize = 64 * 1024;
const LONGEST_LINE: usize = 2000;
const MOST_FIELDS: usize = 200;
/// For blocks, and for brackets.
const DEEPEST: usize = 8;
/// How often `repeat` with no count may go round.
const UNCOUNTED: i128 = 1_000_000;

impl Format {
    /// `path` is for messages.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        if text.len() > MOST_BYTES {
            return Err(Error::in_file(path, "it is larger than 64 KiB")
                .remedy("describe what repeats with `repeat`"));
        }
        let format = Self { text: text.into(), name: name_of(path), ..Self::default() };
        let mut compiler = Compiler {
            format,
            place: Place::default(),
            open: Vec::new(),
            steps: Vec::new(),
            branches: 0,
        };
        let located = |start: usize, mistake: Mistake| {
            let span = span_in(path, text, start + mistake.at.start..start + mistake.at.end);
            Error::usage(mistake.message).at(span).remedy(mistake.remedy)
        };
        let mut start = 0;
        for line in text.split('\n') {
            compiler.line(line, start).map_err(|mistake| located(start, mistake))?;
            start += line.len() + 1;
        }
        if let Some(block) = compiler.open.pop() {
            return Err(located(
                0,
                mistake(block.at, "this block has no `end`", "add one after its last line"),
            ));
        }
        if compiler.steps.is_empty() {
            return Err(Error::in_file(path, "it describes no line")
                .remedy("write one, such as `n: 1..100`, or remove the file"));
        }
        let mut format = Self { steps: compiler.steps, ..compiler.format };
        conditions::derive(&mut format);
        Ok(format)
    }
}

struct Compiler {
    format: Format,
    place: Place,
    open: Vec<Block>,
    /// Those of the innermost block so far.
    steps: Vec<Step>,
    /// How many branches there have been.
    branches: usize,
}

struct Block {
    /// Its first line, in the whole text.
    at: Range<usize>,
    /// The steps before it.
    outer: Vec<Step>,
    /// `None` for `either`.
    repeats: Option<LoopId>,
    finished_branches: Vec<Vec<Step>>,
}

impl Compiler {
    fn line(&mut self, text: &str, start: usize) -> Result<(), Mistake> {
        let whole = text.len() - text.trim_start().len()..text.trim_end().len();
        let depths = text.chars().scan(0usize, |depth, c| {
            *depth = (*depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
            Some(*depth)
        });
        if text.len() > LONGEST_LINE || depths.max() > Some(DEEPEST) {
            return Err(mistake(
                whole,
                format!("a line may have {LONGEST_LINE} bytes, and brackets {DEEPEST} deep"),
                "make it simpler",
            ));
        }
        let is_in_either = self.open.last().is_some_and(|block| block.repeats.is_none());
        let line = parse_line(text)?;
        match &line {
            Line::Empty => {}
            Line::Items(items)
                if self.open.is_empty()
                    && matches!(&items[..], [Item::Bare(word)] if word.text == "guessed") =>
            {
                self.format.is_guessed = true
            }
            Line::Items(items) => self.items(items, text)?,
            Line::Require(first, more, at) => self.require(first, more, at.clone(), text)?,
            Line::Repeat(_) | Line::Either if self.open.len() == DEEPEST => {
                return Err(mistake(
                    whole,
                    format!("blocks are nested more than {DEEPEST} deep"),
                    "make it simpler",
                ));
            }
            Line::Repeat(_) | Line::Either => {
                let repeats = match &line {
                    Line::Repeat(Some(count)) => {
                        Some(self.start_loop(self.resolver().bounds(count, text)?))
                    }
                    Line::Repeat(None) => Some(self.start_loop(constant(1, UNCOUNTED))),
                    _ => None,
                };
                if repeats.is_none() {
                    self.start_branch();
                }
                let (at, outer) =
                    (start + whole.start..start + whole.end, std::mem::take(&mut self.steps));
                self.open.push(Block { at, outer, repeats, finished_branches: Vec::new() });
            }
            Line::Or if !is_in_either => {
                return Err(mistake(
                    whole,
                    "this `or` is not directly inside an `either`",
                    "close the inner block with `end`, or add `either`",
                ));
            }
            Line::Or | Line::End => {
                let mut block = self.open.pop().ok_or_else(|| {
                    mistake(whole.clone(), "this `end` closes nothing", "remove it")
                })?;
                if self.steps.iter().all(|step| matches!(step, Step::Require(_))) {
                    return Err(mistake(
                        whole,
                        "the block that ends here describes no line",
                        "add one, or remove the block",
                    ));
                }
                let body = std::mem::take(&mut self.steps);
                if let Some(id) = block.repeats {
                    self.end_loop(id);
                    self.steps = block.outer;
                    self.steps.push(Step::Repeat(id, body));
                    return Ok(());
                }
                self.place.branches.pop();
                block.finished_branches.push(body);
                if matches!(line, Line::Or) {
                    self.start_branch();
                    self.open.push(block);
                } else {
                    self.steps = block.outer;
                    self.steps.push(Step::Either(block.finished_branches));
                }
            }
        }
        Ok(())
    }

    fn resolver(&self) -> Resolver<'_> {
        Resolver::new(&self.format, &self.place)
    }

    fn start_branch(&mut self) {
        self.branches += 1;
        self.place.branches.push(self.branches);
    }

    fn start_loop(&mut self, count: Bounds) -> LoopId {
        let (id, first) = (self.format.loops.len(), self.format.fields.len());
        self.format.loops.push(Loop { count, fields: first..first, end: id + 1 });
        self.place.loops.push(id);
        id
    }

    fn end_loop(&mut self, id: LoopId) {
        self.place.loops.pop();
        self.format.loops[id].fields.end = self.format.fields.len();
        self.format.loops[id].end = self.format.loops.len();
    }

    fn items(&mut self, items: &[Item], text: &str) -> Result<(), Mistake> {
        let is_quoted = |index: usize| matches!(items.get(index), Some(Item::Quoted(_)));
        for (index, item) in items.iter().enumerate() {
            if index > 0 && !is_quoted(index) && !is_quoted(index - 1) {
                self.steps.push(Step::Space);
            }
            let step = match item {
                Item::Quoted(literal) => Step::Text(literal.clone()),
                Item::Bare(word)
                    if word.text.starts_with(char::is_alphabetic)
                        && self.place.branches.is_empty() =>
                {
                    let remedy = format!(
                        "write `{0}: 1..100` for a number, or \"{0}\" for that very text",
                        word.text
                    );
                    return Err(mistake(
                        word.at.clone(),
                        format!("nothing says what `{}` may be", word.text),
                        remedy,
                    ));
                }
                Item::Bare(word) if is_group_of_thousands(word, text) => {
                    return Err(mistake(
                        word.at.clone(),
                        "a comma separates the items of a line, and not thousands",
                        "write 200000, 200_000 or 2e5; if this is an item of its own, put a space after the comma",
                    ));
                }
                Item::Bare(word) => Step::Text(word.text.clone()),
                Item::Field { name, row: None, separator: Some(_), .. } => {
                    return Err(mistake(
                        name.at.clone(),
                        "only a row has a separator",
                        "give it a length, as in `a[n]`",
                    ));
                }
                Item::Field { name, row: None, values, .. } => {
                    Step::Field(self.field(name, values, is_quoted(index + 1), text)?)
                }
                Item::Field { name, row: Some(length), values, separator } => {
                    let row = self.start_loop(self.resolver().bounds(length, text)?);
                    let field = self.field(
                        name,
                        values,
                        separator.is_some() || is_quoted(index + 1),
                        text,
                    )?;
                    self.end_loop(row);
                    Step::Row(row, field, separator.clone())
                }
            };
            self.steps.push(step);
        }
        self.steps.push(Step::EndLine);
        Ok(())
    }

    fn field(
        &mut self,
        name: &Name,
        values: &Values,
        is_glued: bool,
        text: &str,
    ) -> Result<FieldId, Mistake> {
        if self.format.fields.len() == MOST_FIELDS {
            return Err(mistake(
                name.at.clone(),
                format!("a format may have {MOST_FIELDS} fields"),
                "describe what repeats with `repeat`",
            ));
        }
        let (kind, bounds) = match values {
            Values::Numbers(span) => self.numbers(span, text)?,
            Values::Choice(words) => (
                Kind::Choice(words.clone()),
                Bounds { text: words.join("|"), ..constant(0, words.len() as i128 - 1) },
            ),
            Values::Word { first, alphabet, length } => {
                let length = length
                    .as_ref()
                    .map_or(Ok(constant(1, 1)), |length| self.resolver().bounds(length, text))?;
                (Kind::Word { first: first.clone(), alphabet: alphabet.clone() }, length)
            }
        };
        let mut range: Interval = Scope::new(&self.format).range(&bounds);
        if matches!(kind, Kind::Word { .. }) {
            range.low = range.low.max(0);
        }
        if range.is_empty() {
            return Err(mistake(
                name.at.clone(),
                format!("nothing is within {}", bounds.text),
                "write the lower bound first",
            ));
        }
        // `00..59` says that 7 is written 07.
        let zeros = bounds.text.bytes().take_while(u8::is_ascii_digit).count();
        let digits = if kind == Kind::Integer && bounds.text.starts_with('0') { zeros } else { 1 };
        let (name, place) = (name.text.clone(), self.place.clone());
        let (sums, conditions) = (Vec::new(), Vec::new());
        self.format.fields.push(Field {
            name,
            kind,
            bounds,
            range,
            place,
            digits,
            is_glued,
            is_count: false,
            is_collected: false,
            sums,
            conditions,
        });
        Ok(self.format.fields.len() - 1)
    }

    fn numbers(&self, span: &Span, text: &str) -> Result<(Kind, Bounds), Mistake> {
        if let Term::Binary(Operator::Subtract, low, high) = &span.low
            && let (Term::Integer(low @ 0..), Term::Integer(high)) = (&**low, &**high)
            && low < high
            && !text[span.at.clone()].contains("..")
        {
            return Err(mistake(
                span.at.clone(),
                "this is a subtraction, and not a range",
                format!("write {low}..{high}"),
            ));
        }
        let mut resolver = self.resolver();
        let ends = [&span.low, &span.high].map(|term| (term, resolver.decimal(term)));
        let Some(places) = ends.iter().filter_map(|(_, decimal)| Some(decimal.as_ref()?.1)).max()
        else {
            return Ok((Kind::Integer, resolver.bounds(span, text)?));
        };
        let [low, high] = ends.map(|(term, decimal)| match decimal {
            Some((value, _)) => Ok(value),
            None => Ok(resolver
                .integer(term, &span.at)?
                .apply(Operator::Multiply, Expr::Number(DECIMAL_UNIT))),
        });
        Ok((
            Kind::Decimal(places),
            Bounds { low: low?, high: high?, text: text[span.at.clone()].into() },
        ))
    }

    fn require(
        &mut self,
        first: &Term,
        more: &[((Relation, bool), Term)],
        at: Range<usize>,
        text: &str,
    ) -> Result<(), Mistake> {
        let mut resolver = self.resolver().with_sums();
        let demand = if more.is_empty() {
            resolver.shape(first, &at)?
        } else {
            let mut left = resolver.integer(first, &at)?;
            let mut comparisons = Vec::new();
            for ((relation, is_reversed), term) in more {
                let right = resolver.integer(term, &at)?;
                let (smaller, larger) =
                    if *is_reversed { (right.clone(), left) } else { (left, right.clone()) };
                comparisons.push(Comparison(smaller, *relation, larger));
                left = right;
            }
            Demand::Comparisons(comparisons)
        };
        let new_sums = resolver.into_sums();
        let format = &mut self.format;
        let sums = format.sums.len()..format.sums.len() + new_sums.len();
        format.sums.extend(new_sums);
        self.steps.push(Step::Require(format.requirements.len()));
        format.requirements.push(Requirement {
            demand,
            text: text[at].into(),
            place: self.place.clone(),
            sums,
        });
        Ok(())
    }
}

/// Whether `word` is the `000` of `200,000`.
fn is_group_of_thousands(word: &Name, line: &str) -> bool {
    let follows_digit = line[..word.at.start]
        .strip_suffix(',')
        .is_some_and(|before| before.ends_with(|last: char| last.is_ascii_digit()));
    follows_digit && word.text.bytes().take_while(u8::is_ascii_digit).count() == 3
}

fn constant(low: i128, high: i128) -> Bounds {
    let text = if low == high { low.to_string() } else { format!("{low}..{high}") };
    Bounds { low: Expr::Number(low), high: Expr::Number(high), text }
}
