//! Turns a format's tree into steps, and its names into fields.

use std::path::Path;

use judge_core::error::{Error, Result};
use judge_core::files::{name_of, span_in};

use super::format::{
    Bounds, DECIMAL_UNIT, Expr, Field, FieldId, Format, Kind, Loop, LoopId, Place, Requirement,
    Step,
};
use super::interval::{Interval, Operator};
use super::names::{Resolver, mistake};
use super::scope::Scope;
use super::syntax::Mistake;
use super::tree::{Claim, Declaration, Item, Line, LineKind, Name, Span, Term, Tree, Values};
use super::{claims, conditions};

const MOST_BYTES: usize = 64 * 1024;

const MOST_FIELDS: usize = 200;

/// How often `repeat` with no count may go round.
const UNCOUNTED: i128 = 1_000_000;

impl Format {
    /// `path` is for messages.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        if text.len() > MOST_BYTES {
            return Err(Error::in_file(path, "it is larger than 64 KiB")
                .remedy("describe what repeats with `repeat`"));
        }
        let located = |mistake: Mistake| {
            Error::usage(mistake.message).at(span_in(path, text, mistake.at)).remedy(mistake.remedy)
        };
        let tree = Tree::parse(text).map_err(located)?;
        let format = Self { text: text.into(), name: name_of(path), ..Self::default() };
        let mut compiler = Compiler { text, format, place: Place::default(), branches: 0 };
        let steps = compiler.block(&tree.lines).map_err(located)?;
        if steps.is_empty() {
            return Err(Error::in_file(path, "it describes no line")
                .remedy("write one, such as `n: 1..100`, or remove the file"));
        }
        let mut format = Self { steps, tree, ..compiler.format };
        conditions::derive(&mut format);
        Ok(format)
    }

    /// What is shown is what is used, so `tree` is printed and parsed again.
    pub fn of(tree: &Tree, name: &str) -> Result<Self> {
        Self::parse(&tree.to_string(), Path::new(name))
    }

    pub fn with_unread(&self, sentences: impl Iterator<Item = String>) -> Result<Self> {
        let mut tree = self.tree.clone();
        tree.lines.extend(sentences.map(|sentence| LineKind::Unread(sentence).into()));
        Self::of(&tree, &self.name)
    }

    /// The same format, marked as a guess, with a `comment` that says what to do about that.
    pub fn as_guess(&self, comment: &str) -> Result<Self> {
        let mut tree = self.tree.clone();
        tree.lines.splice(..0, [LineKind::Guessed.into(), Line::comment(comment)]);
        Self::of(&tree, &self.name)
    }
}

struct Compiler<'a> {
    text: &'a str,
    format: Format,
    place: Place,
    /// How many branches there have been.
    branches: usize,
}

impl Compiler<'_> {
    fn block(&mut self, lines: &[Line]) -> Result<Vec<Step>, Mistake> {
        let mut steps = Vec::new();
        for line in lines {
            let text = &self.text[line.at.clone()];
            let in_text = |mistake: Mistake| mistake.after(line.at.start);
            match &line.kind {
                LineKind::Blank => {}
                LineKind::Guessed => self.format.is_guessed = true,
                LineKind::Items(items) => steps.extend(self.items(items, text).map_err(in_text)?),
                LineKind::Unread(sentence) => self.format.unread.push(sentence.clone()),
                LineKind::Require(claim) => {
                    for term in claims::as_shapes(&claim.term).unwrap_or(vec![claim.term.clone()]) {
                        steps.push(self.require(&term, claim, text).map_err(in_text)?);
                    }
                }
                LineKind::Repeat(count, body) => {
                    let count = count
                        .as_ref()
                        .map(|count| self.resolver().bounds(count, text))
                        .transpose()
                        .map_err(in_text)?;
                    let id = self.start_loop(count.unwrap_or(constant(1, UNCOUNTED)));
                    steps.push(Step::Repeat(id, self.block(body)?));
                    self.end_loop(id);
                }
                LineKind::Either(branches) => steps.push(Step::Either(
                    branches.iter().map(|branch| self.branch(branch)).collect::<Result<_, _>>()?,
                )),
            }
        }
        Ok(steps)
    }

    fn resolver(&self) -> Resolver<'_> {
        Resolver::new(&self.format, &self.place)
    }

    fn branch(&mut self, lines: &[Line]) -> Result<Vec<Step>, Mistake> {
        self.branches += 1;
        self.place.branches.push(self.branches);
        let steps = self.block(lines);
        self.place.branches.pop();
        steps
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

    fn items(&mut self, items: &[Item], text: &str) -> Result<Vec<Step>, Mistake> {
        let mut steps = Vec::new();
        let is_quoted = |index: usize| matches!(items.get(index), Some(Item::Quoted(_)));
        for (index, item) in items.iter().enumerate() {
            if index > 0 && !is_quoted(index) && !is_quoted(index - 1) {
                steps.push(Step::Space);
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
                    let message = format!("nothing says what `{}` may be", word.text);
                    return Err(mistake(word.at.clone(), message, remedy));
                }
                Item::Bare(word) if is_group_of_thousands(word, text) => {
                    return Err(mistake(
                        word.at.clone(),
                        "a comma separates the items of a line, and not thousands",
                        "write 200000, 200_000 or 2e5; if this is an item of its own, put a space after the comma",
                    ));
                }
                Item::Bare(word) => Step::Text(word.text.clone()),
                Item::Field(field) => self.field_or_row(field, is_quoted(index + 1), text)?,
            };
            steps.push(step);
        }
        steps.push(Step::EndLine);
        Ok(steps)
    }

    fn field_or_row(
        &mut self,
        field: &Declaration,
        is_glued: bool,
        text: &str,
    ) -> Result<Step, Mistake> {
        let Declaration { name, row, separator, .. } = field;
        let Some(length) = row else {
            if separator.is_some() {
                let remedy = "give it a length, as in `a[n]`";
                return Err(mistake(name.at.clone(), "only a row has a separator", remedy));
            }
            return Ok(Step::Field(self.field(field, is_glued, text)?));
        };
        let row = self.start_loop(self.resolver().bounds(length, text)?);
        let field = self.field(field, separator.is_some() || is_glued, text)?;
        self.end_loop(row);
        Ok(Step::Row(row, field, separator.clone()))
    }

    fn field(
        &mut self,
        Declaration { name, values, places, .. }: &Declaration,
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
        if places.is_some() && !matches!(kind, Kind::Decimal(_)) {
            let remedy = "write its bounds with a point, as in 0.0..1.0";
            return Err(mistake(name.at.clone(), "only a decimal has places", remedy));
        }
        let mut range: Interval = Scope::new(&self.format).range(&bounds);
        if matches!(kind, Kind::Word { .. }) {
            range.low = range.low.max(0);
        }
        if range.is_empty() {
            let message = format!("nothing is within {}", bounds.text);
            return Err(mistake(name.at.clone(), message, "write the lower bound first"));
        }
        let digits = if let (Kind::Integer, Values::Numbers(span)) = (&kind, values) {
            span.digits
        } else {
            1
        };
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
            is_indexed: false,
            places: *places,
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
            let remedy = format!("write {low}..{high}");
            return Err(mistake(span.at.clone(), "this is a subtraction, and not a range", remedy));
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

    /// `term` is what `claim` says, or a part of that.
    fn require(&mut self, term: &Term, claim: &Claim, text: &str) -> Result<Step, Mistake> {
        let mut resolver = self.resolver().for_claim(term);
        let demand = claims::demand(&mut resolver, term, &claim.at)?;
        let new_sums = resolver.into_sums();
        let format = &mut self.format;
        let sums = format.sums.len()..format.sums.len() + new_sums.len();
        format.sums.extend(new_sums);

        format.requirements.push(Requirement {
            demand,
            text: text[claim.at.clone()].into(),
            groups: claim.groups.clone(),
            place: self.place.clone(),
            sums,
        });
        Ok(Step::Require(format.requirements.len() - 1))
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
