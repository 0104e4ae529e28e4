//! Writes a layout and its evidence as a format's tree.

use super::bounds::{Known, bounds};
use super::evidence::{Column, Evidence};
use super::latitude::Latitude;
use super::layout::{Length, Part, Slot};
use super::relations::{Order, distinct_pairs, graph_rules, parity, shapes_of, single_letters};
use super::values::{Piece, alphabet, are_bits, describe, letter_counts, numbers, word};
use crate::language::interval::{Interval, Operator};
use crate::language::tree::{Declaration, Item, Line, LineKind, Sign, Span, Term, Tree, Values};

pub fn write(layout: &[Part], evidence: &Evidence<'_>, latitude: Latitude) -> Tree {
    let count = evidence.columns.len();
    let mut writer = Writer {
        evidence,
        latitude,

        names: vec![String::new(); count],
        taken: Vec::new(),
        ranges: vec![None; count],
        visible: Vec::new(),
        after_line: Vec::new(),
        is_count: evidence.columns.iter().map(|column| column.is_count).collect(),
        is_lone_test: false,
        last_ceiling: None,
    };
    // One test in every example says nothing of what a second would look like.
    writer.is_lone_test = matches!(layout, [Part::Line { fixed: 1, row: None, .. }, _, ..])
        && evidence.columns[0].tokens.iter().all(|token| *token == "1");
    writer.mark_lengths_of_words();
    Tree { lines: writer.block(layout) }
}

struct Writer<'a> {
    evidence: &'a Evidence<'a>,
    latitude: Latitude,
    /// Empty for a slot that is not one field.
    names: Vec<String>,
    taken: Vec<String>,
    /// Of the slots that were written as integers.
    ranges: Vec<Option<Interval>>,
    /// The slots that have one value here.
    visible: Vec<Slot>,
    /// What is required of the line that is being written.
    after_line: Vec<Term>,
    is_count: Vec<bool>,
    is_lone_test: bool,
    /// The earlier field that bounds the last integer of this line.
    last_ceiling: Option<Slot>,
}

impl<'a> Writer<'a> {
    fn column(&self, slot: Slot) -> &'a Column<'a> {
        &self.evidence.columns[slot]
    }

    /// The earlier slot whose value, times the other number, is always the length of the word in `slot`.
    fn length_of_word(
        &self,
        slot: Slot,
        candidates: impl Iterator<Item = Slot>,
    ) -> Option<(Slot, i128)> {
        let column = self.column(slot);
        let counts = letter_counts(&column.tokens);
        let is_varied = counts.iter().any(|count| *count != counts[0]);
        let could_be_chance = counts
            .iter()
            .all(|count| *count < if column.integers.is_some() && !is_varied { 4 } else { 2 });
        let gives = |(other, times): &(Slot, i128)| {
            let earlier = self.column(*other);
            let lengths = earlier
                .integers
                .as_ref()
                .map(|values| values.iter().map(|value| value * times).collect::<Vec<_>>());
            (*times == 1 || is_varied)
                && lengths.is_some_and(|lengths| {
                    Order::of(column, &counts, earlier, &lengths).is_always_equal()
                })
        };
        let candidates = candidates
            .filter(|_| !could_be_chance && !column.is_count)
            .flat_map(|other| [(other, 1), (other, 2)]);
        // Of two that fit, the one that counts nothing else is likelier.
        candidates.filter(gives).min_by_key(|(other, _)| self.column(*other).is_count)
    }

    fn mark_lengths_of_words(&mut self) {
        for slot in 0..self.is_count.len() {
            if let Some((count, _)) = self.length_of_word(slot, 0..slot) {
                self.is_count[count] = true;
            }
        }
    }

    fn name(&self, slot: Slot) -> Term {
        Term::name(&self.names[slot])
    }

    fn new_name(&mut self, wishes: &str) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", &wishes[..1]));
        let name = wishes
            .chars()
            .map(String::from)
            .chain(numbered)
            .find(|name| !self.taken.contains(name))
            .unwrap_or_default();
        self.taken.push(name.clone());
        name
    }

    fn length(&self, length: Length, part: &Part) -> Span {
        match length {
            Length::Linear(slot, times, plus) => {
                (Term::Integer(times.into()) * self.name(slot) + plus.into()).into()
            }
            Length::Product(one, other) => (self.name(one) * self.name(other)).into(),
            Length::Sum(one, other) => self.name(one).apply(Operator::Add, self.name(other)).into(),
            Length::PowerOfTwo(slot) => {
                Term::Integer(2).apply(Operator::Power, self.name(slot)).into()
            }
            Length::Fixed(count) => Term::Integer(count as i128).into(),
            Length::Free => self.latitude.widen(&numbers(self.evidence.lengths(part), true)).into(),
        }
    }

    fn block(&mut self, parts: &[Part]) -> Vec<Line> {
        let visible = self.visible.len();
        let mut lines = Vec::new();
        for part in parts {
            match part {
                Part::Line { first, fixed, row } => {
                    let mut tokens: Vec<_> =
                        (*first..first + fixed).map(|slot| self.token(slot, *first)).collect();
                    tokens.extend(
                        row.map(|length| vec![self.row(first + fixed, self.length(length, part))]),
                    );
                    lines.extend(self.line(tokens));
                }
                Part::Tagged(tags) => {
                    let branches = tags.iter().map(|(tag, slots)| self.tagged(tag, slots));
                    lines.push(LineKind::Either(branches.collect()).into())
                }
                Part::Repeat(count, body) => {
                    lines.push(
                        LineKind::Repeat(Some(self.length(*count, part)), self.block(body)).into(),
                    );
                    if let [Part::Line { first, fixed, row: None }] = body[..] {
                        let shapes = self.shapes_of_lines(first..first + fixed);
                        lines.extend(shapes.into_iter().map(Line::require));
                    }
                }
            }
        }
        self.visible.truncate(visible);
        lines
    }

    fn tagged(&mut self, tag: &str, slots: &std::ops::Range<Slot>) -> Vec<Line> {
        let is_plain = tag.chars().all(char::is_alphanumeric)
            && !["end", "or", "either", "repeat", "require"].contains(&tag);
        let mut tokens =
            vec![vec![if is_plain { Item::Bare(tag.into()) } else { Item::Quoted(tag.into()) }]];
        tokens.extend(slots.clone().map(|slot| self.token(slot, slots.start)));
        self.visible.retain(|slot| !slots.contains(slot));
        self.line(tokens)
    }

    /// A line of tokens, each of one or more items, and what is required of it. Quoted text takes the place of a space.
    fn line(&mut self, tokens: Vec<Vec<Item>>) -> Vec<Line> {
        let is_quoted = |item: Option<&Item>| matches!(item, Some(Item::Quoted(_)));
        self.last_ceiling = None;
        let mut items = Vec::new();
        for token in tokens {
            if !items.is_empty() && (is_quoted(items.last()) || is_quoted(token.first())) {
                items.push(Item::Quoted(" ".into()));
            }
            items.extend(token);
        }
        items.dedup_by(|next, last| {
            let (Item::Quoted(last), Item::Quoted(next)) = (last, next) else { return false };
            last.push_str(next);
            true
        });
        if items.is_empty() {
            items.push(Item::Quoted(String::new()));
        }
        [LineKind::Items(items).into()]
            .into_iter()
            .chain(self.after_line.drain(..).map(Line::require))
            .collect()
    }

    /// The values of a slot that is one field with bounds, and names for it.
    fn plain(&mut self, slot: Slot) -> Option<(Values, &'static str)> {
        let column = self.column(slot);
        let known = self.visible.iter().copied().filter(|other| self.ranges[*other].is_some());
        if let Some((count, times)) = self.length_of_word(slot, known) {
            let length = Term::Integer(times) * self.name(count);
            return Some((
                Values::word(alphabet(&column.tokens, self.latitude), length.into()),
                "swz",
            ));
        }
        let values = column
            .integers
            .as_ref()
            .filter(|_| self.is_count[slot] || !are_bits(&column.tokens))?;
        Some((
            Values::Numbers(self.integer_bounds(slot, values)?),
            if self.is_count[slot] { "nmkq" } else { "abcdefgh" },
        ))
    }

    /// The items of one token. `line_start` is its line's first slot.
    fn token(&mut self, slot: Slot, line_start: Slot) -> Vec<Item> {
        let column = self.column(slot);
        let tokens = &column.tokens;
        if tokens.len() >= 3
            && column.integers.is_none()
            && tokens.iter().all(|token| *token == tokens[0])
        {
            return vec![Item::Quoted(tokens[0].into())];
        }
        let (pieces, wishes) =
            match self.plain(slot).or_else(|| Some((self.like_an_earlier_word(slot)?, "swz"))) {
                Some((values, wishes)) => (vec![Piece::Field(values)], wishes),
                None => (describe(tokens, self.latitude), "swz"),
            };
        let mut items = Vec::new();
        let is_whole = matches!(pieces[..], [Piece::Field(_)]);
        for piece in pieces {
            if !matches!(piece, Piece::Literal(_)) && matches!(items.last(), Some(Item::Field(_))) {
                items.push(Item::Quoted(String::new()));
            }
            items.push(match piece {
                Piece::Literal(text) => Item::Quoted(text),
                Piece::List(values, length, separator) => {
                    let name = self.new_name("abcdefgh").as_str().into();
                    Item::Field(Box::new(Declaration {
                        name,
                        row: Some(length),
                        values,
                        separator: Some(separator.into()),
                        places: None,
                    }))
                }
                Piece::Field(values) => {
                    let is_word = matches!(values, Values::Word { .. });
                    let name = self.new_name(if is_word || is_whole { wishes } else { "abcdefgh" });
                    if is_whole && (self.ranges[slot].is_some() || is_word) {
                        self.names[slot].clone_from(&name);
                        self.note_inequality(slot, line_start);
                        self.note_rules(slot);
                        self.visible.push(slot);
                    }
                    Item::field(&name, None, values)
                }
            });
        }
        items
    }

    /// A word that is always as long as an earlier one.
    fn like_an_earlier_word(&self, slot: Slot) -> Option<Values> {
        let column = self.column(slot);
        let counts = letter_counts(&column.tokens);
        let is_varied = counts.iter().any(|count| *count != counts[0]);
        let bits = if is_varied { 3 * counts.len() } else { 2 * usize::from(counts.len() < 3) };
        let is_as_long = |other: &&Slot| {
            let others = self.column(**other);
            Order::of(column, &counts, others, &letter_counts(&others.tokens)).is_always_equal()
        };
        let other = self
            .visible
            .iter()
            .filter(|other| self.ranges[**other].is_none())
            .find(is_as_long)
            .filter(|_| bits > 0 && self.latitude.keeps(bits as f64))?;
        Some(Values::word(
            alphabet(&column.tokens, self.latitude),
            Term::call("len", [self.name(*other)]).into(),
        ))
    }

    fn row(&mut self, slot: Slot, length: Span) -> Item {
        let column = self.column(slot);
        let (field, wishes) =
            self.plain(slot).unwrap_or_else(
                || match &describe(&column.tokens, self.latitude)[..] {
                    [Piece::Field(field)] => (field.clone(), "swz"),
                    _ => (word(&column.tokens, self.latitude), "swz"),
                },
            );
        self.names[slot] = self.new_name(wishes);
        let shapes = self.shapes(slot);
        self.after_line.extend(shapes);
        Item::field(&self.names[slot], Some(length), field)
    }

    fn integer_bounds(&mut self, slot: Slot, values: &[i128]) -> Option<Span> {
        let seen = numbers(values, self.is_count[slot]);
        let range =
            if slot == 0 && self.is_lone_test { seen.range } else { self.latitude.widen(&seen) };
        let known = |slot: Slot, range| {
            let column = self.column(slot);
            Some(Known {
                slot,
                name: &self.names[slot],
                column,
                values: column.integers.as_ref()?,
                range,
                is_count: self.is_count[slot],
            })
        };
        let earlier: Vec<_> =
            self.visible.iter().filter_map(|other| known(*other, self.ranges[*other]?)).collect();
        let (span, ceiling) =
            bounds(&known(slot, range)?, &earlier, self.last_ceiling, self.latitude);
        (self.ranges[slot], self.last_ceiling) = (Some(range), ceiling);
        Some(span)
    }

    /// What is required of one field, beyond its bounds.
    fn note_rules(&mut self, slot: Slot) {
        let (column, name) = (self.column(slot), self.name(slot));
        let rule = match column.integers.as_ref().filter(|_| self.ranges[slot].is_some()) {
            Some(values) => parity(values).map(|(remainder, bits)| {
                let parity = name.apply(Operator::Remainder, Term::Integer(2));
                (parity.compare(Sign::Equal, Term::Integer(remainder)), bits)
            }),
            None => single_letters(column.tokens.iter().map(|token| token.to_string()))
                .map(|(letters, bits)| (Term::call("once", [name, Term::Text(letters)]), bits)),
        };
        self.after_line
            .extend(rule.filter(|(_, bits)| self.latitude.keeps(*bits)).map(|(rule, _)| rule));
    }

    fn note_inequality(&mut self, slot: Slot, line_start: Slot) {
        let (column, Some(before)) =
            (self.column(slot), slot.checked_sub(1).filter(|before| *before >= line_start))
        else {
            return;
        };
        if let (Some(values), Some(earlier), Some(_)) = (
            &column.integers,
            &self.column(before).integers,
            self.ranges[slot].and(self.ranges[before]),
        ) {
            let order = Order::of(column, values, self.column(before), earlier);
            let bits = 1.44 * values.len() as f64 / numbers(values, false).distinct.max(2) as f64;
            if order.equal == 0
                && order.below > 0
                && order.above > 0
                && values.len() > 3
                && self.latitude.keeps(bits)
            {
                self.after_line.push(self.name(before).compare(Sign::Unequal, self.name(slot)));
            }
        }
    }

    fn shapes(&self, slot: Slot) -> Vec<Term> {
        let column = self.column(slot);
        let Some(values) = column
            .integers
            .as_ref()
            .filter(|_| self.ranges[slot].is_some() && !self.is_count[slot])
        else {
            return Vec::new();
        };
        let mut kept: Vec<_> = shapes_of(column, values)
            .into_iter()
            .filter(|(_, bits)| self.latitude.keeps(*bits))
            .map(|(shape, _)| shape)
            .collect();
        if kept.contains(&"permutation") {
            kept.truncate(1);
        }
        kept.into_iter().map(|shape| Term::call(shape, [self.name(slot)])).collect()
    }

    /// What holds of all the lines of a loop, whose fields are in `slots`.
    fn shapes_of_lines(&self, slots: std::ops::Range<Slot>) -> Vec<Term> {
        let (first, second) = (slots.start, slots.start + 1);
        let name = |slot: Slot| self.name(slot);
        if slots.len() == 1 && self.ranges[first].is_none() && !self.names[first].is_empty() {
            let column = self.column(first);
            let letters =
                single_letters(column.groups().map(|group| column.tokens[group].concat()))
                    .filter(|(_, bits)| self.latitude.keeps(*bits));
            return Vec::from_iter(
                letters.map(|(letters, _)| Term::call("once", [name(first), Term::Text(letters)])),
            );
        }
        let is_pair = slots.len() >= 2 && self.ranges[first].and(self.ranges[second]).is_some();
        let mut counts =
            self.visible.iter().filter(|count| is_pair && self.ranges[**count].is_some());
        if let Some((count, rules)) = counts.find_map(|count| {
            Some((
                *count,
                graph_rules(self.column(first), self.column(second), self.column(*count))?,
            ))
        }) {
            let kept = rules.into_iter().filter(|(_, bits)| self.latitude.keeps(*bits));
            return kept
                .map(|(rule, _)| Term::call(rule, [count, first, second].map(name)))
                .collect();
        }
        let mut shapes: Vec<_> = slots.flat_map(|slot| self.shapes(slot)).collect();
        if is_pair
            && shapes.is_empty()
            && distinct_pairs(self.column(first), self.column(second))
                .is_some_and(|bits| self.latitude.keeps(bits))
        {
            shapes.push(Term::call("distinct", [name(first), name(second)]));
        }
        shapes
    }
}
