//! Makes a field's bounds of the requirements that are such, and of what follows from the others.

use judge_input::tree::{Declaration, EACH, Item, Sign, Span, Term, Values};
use judge_input::{DECIMAL_UNIT, Operator};

use super::claims::{function, has_call};
use super::{Draft, Kind, Rule};
use crate::layout::FieldId;
use crate::text::terms::{arguments, base};

/// `left ≤ right`, or with a gap of 1, `left < right`.
struct Link {
    left: Term,
    gap: i128,
    right: Term,
}

fn links(term: &Term) -> Vec<Link> {
    let link =
        |left: &Term, gap, right: &Term| Link { left: left.clone(), gap, right: right.clone() };
    let rising = |(left, sign, right)| match sign {
        Sign::AtMost => vec![link(left, 0, right)],
        Sign::Less => vec![link(left, 1, right)],
        Sign::AtLeast => vec![link(right, 0, left)],
        Sign::Greater => vec![link(right, 1, left)],
        Sign::Equal => vec![link(left, 0, right), link(right, 0, left)],
        Sign::Unequal => Vec::new(),
    };
    term.links().into_iter().flat_map(rising).collect()
}

/// Whether it grows with each of its fields, if none is negative.
fn is_rising(term: &Term) -> bool {
    match term {
        Term::Binary(Operator::Subtract | Operator::Divide, left, right) => {
            is_rising(left) && right.names().is_empty()
        }
        Term::Binary(Operator::Remainder, ..) => false,
        _ => function(term) != "abs" && term.parts().into_iter().all(is_rising),
    }
}

/// The tightest of `ends`, which `operator` picks among.
fn tightest(ends: &[Term], operator: Operator) -> Option<Term> {
    let (constants, others): (Vec<_>, Vec<_>) =
        ends.iter().cloned().partition(|end| end.constant().is_some());
    let sign = if operator == Operator::Min { 1 } else { -1 };
    let mut all = Vec::from_iter(
        constants.into_iter().min_by_key(|end| end.constant().map(|value| sign * value)),
    );
    others.into_iter().for_each(|end| all.extend(Some(end).filter(|end| !all.contains(end))));
    all.into_iter()
        .reduce(|one, other| Term::call(if sign == 1 { "min" } else { "max" }, [one, other]))
}

impl Draft<'_> {
    /// The field whose value, or whose length, `term` is.
    fn subject(&self, term: &Term) -> Option<FieldId> {
        let inside = arguments(term, "len").map(|inside| &inside[0]);
        let variable = inside.unwrap_or(term);
        let id = self.id_of(base(variable)?)?;
        let is_each = variable.parts().iter().all(|place| **place == Term::name(EACH));
        (is_each && inside.is_some() == (self.kinds[id] == Kind::Word)).then_some(id)
    }

    pub(super) fn is_count(&self, id: FieldId) -> bool {
        let counts = self.known.iter().flat_map(|known| {
            known.spot.loops.iter().map(|(_, count)| count).chain(&known.spot.row)
        });
        let lengths = self
            .fields()
            .filter(|word| self.kinds[*word] == Kind::Word)
            .flat_map(|word| &self.known[word].highs);
        counts.chain(lengths).any(|count| count.names().contains(&self.name(id)))
    }

    /// `limit` as a bound of the field `id`, if all that it names is known by then.
    fn as_bound(&self, id: FieldId, limit: &Term) -> Option<Term> {
        let own = &self.known[id];
        let is_visible = |name: &str| match self.id_of(name) {
            Some(other) => {
                let known = &self.known[other];
                let is_beside = !known.spot.is_in_branch
                    || self.account.plan.fields[other].place.0
                        == self.account.plan.fields[id].place.0;
                known.order < own.order
                    && known.spot.row.is_none()
                    && own.spot.loops.starts_with(&known.spot.loops)
                    && is_beside
                    && self.kinds[other] != Kind::Decimal
            }
            None => true,
        };
        let has_total = |term: &Term| matches!(term, Term::Call(name, inside) if inside.len() == 1 && name.text != "len" && name.text != "abs");
        let is_simple = !has_total(limit)
            && !limit.parts().into_iter().any(has_total)
            && !has_call(limit, &["sum"])
            && !limit.to_string().contains('[');
        let is_fit = self.kinds[id] == Kind::Decimal && limit.names().is_empty()
            || !limit.to_string().contains('.');
        (is_simple && is_fit && limit.names().into_iter().all(is_visible)).then(|| {
            limit.rewritten(&|term| (*term == Term::name(EACH)).then(|| Term::name("index")))
        })
    }

    /// Returns whether the bound says all that `link` does.
    fn bound_by(&mut self, link: &Link, sentence: usize) -> bool {
        for (subject, limit, step) in
            [(&link.left, &link.right, -link.gap), (&link.right, &link.left, link.gap)]
        {
            let Some((id, limit)) =
                self.subject(subject).and_then(|id| Some((id, self.as_bound(id, limit)?)))
            else {
                continue;
            };
            let is_exact = self.kinds[id] != Kind::Decimal || step == 0;
            let known = &mut self.known[id];
            let ends =
                if std::ptr::eq(subject, &link.left) { &mut known.highs } else { &mut known.lows };
            ends.push(if is_exact { limit + step } else { limit });
            known.sentences.push(sentence);
            return is_exact;
        }
        false
    }

    pub(super) fn make_bounds(&mut self) {
        let mut all = Vec::new();
        for rule in std::mem::take(&mut self.rules) {
            let own = if rule.groups.is_empty() { links(&rule.term) } else { Vec::new() };
            let bounded = own.iter().filter(|link| self.bound_by(link, rule.sentence)).count();
            if (own.is_empty() || bounded < own.len()) && !self.bound_by_alternatives(&rule) {
                self.rules.push(rule);
            }
            all.extend(own);
        }
        for _ in 0..all.len().min(8) {
            all.iter().for_each(|link| self.pass_on(link));
        }
        for id in self.fields() {
            let has_zero = self.values(id).any(|value| value == "0");
            let permuted = Term::call("permutation", [Term::name(self.name(id))]);
            let known = &mut self.known[id];
            if self.rules.iter().any(|rule| rule.term == permuted) && known.highs.is_empty() {
                let count = known.spot.row.clone().or(known
                    .spot
                    .loops
                    .last()
                    .map(|(_, count)| count.clone()));
                known.highs.extend(count.map(|count| count + -i128::from(has_zero)));
                known.is_positive = true;
            }
            let is_size = self.is_count(id) || self.kinds[id] == Kind::Word;
            if self.known[id].is_positive || (is_size && self.known[id].lows.is_empty()) {
                // "Positive integers n (0 ≤ n)" means the bound.
                let is_implied =
                    self.known[id].lows.iter().any(|low| low.constant().is_none_or(|low| low >= 0));
                self.known[id]
                    .lows
                    .extend((!is_implied).then_some(Term::Integer((!has_zero).into())));
            }
        }
        all.iter().for_each(|link| self.pass_on(link));
    }

    /// Bounds a field by `x == -1 or 1 <= x <= n`. Returns whether that leaves nothing to require.
    fn bound_by_alternatives(&mut self, rule: &Rule) -> bool {
        let Term::Any(alternatives) = &rule.term else { return false };
        let all: Vec<_> = alternatives.iter().flat_map(links).collect();
        let Some(id) =
            all.iter().find_map(|link| self.subject(&link.left).or(self.subject(&link.right)))
        else {
            return false;
        };
        let ends = |is_low: bool| {
            let own = all.iter().filter(|link| {
                self.subject(if is_low { &link.right } else { &link.left }) == Some(id)
            });
            let ends: Vec<_> = own
                .filter_map(|link| self.as_bound(id, if is_low { &link.left } else { &link.right }))
                .collect();
            // The loosest end, among which one that is no constant is taken to be the further one.
            let symbolic: Vec<_> =
                ends.iter().filter(|end| !is_low && end.constant().is_none()).cloned().collect();
            let operator = if is_low { Operator::Min } else { Operator::Max };
            tightest(if symbolic.is_empty() { &ends } else { &symbolic }, operator)
                .filter(|_| ends.len() == alternatives.len())
        };
        let (Some(low), Some(high), true) = (ends(true), ends(false), rule.groups.is_empty())
        else {
            return false;
        };
        let is_whole_range = low
            .constant()
            .zip(high.constant())
            .is_some_and(|(low, high)| high - low + 1 == alternatives.len() as i128);
        let known = &mut self.known[id];
        known.lows.push(low);
        known.highs.push(high);
        known.sentences.push(rule.sentence);
        is_whole_range
    }

    /// The least or the most that a rising term can be.
    fn extreme(&self, term: &Term, is_high: bool, depth: usize) -> Option<i128> {
        let of_field = |part: &Term| {
            let known = &self.known[self.subject(part)?];
            let ends =
                if is_high { &known.highs } else { &known.lows }.iter().filter(|_| depth < 4);
            let values = ends.filter_map(|end| self.extreme(end, is_high, depth + 1));
            if is_high { values.min() } else { values.max() }.map(Term::Integer)
        };
        let worked_out = |part: &Term| match (function(part), part.parts().as_slice()) {
            (name @ ("min" | "max"), [one, other]) => {
                let operator = if name == "min" { Operator::Min } else { Operator::Max };
                Some(
                    Term::Integer(self.extreme(one, is_high, depth)?)
                        .apply(operator, Term::Integer(self.extreme(other, is_high, depth)?)),
                )
            }
            ("sum", [value]) if is_high => {
                let spot = &self.known[self.subject(value)?].spot;
                let count = spot.row.as_ref().or(spot.loops.last().map(|(_, count)| count))?;
                let most = self.extreme(value, true, depth)?.max(0);
                most.checked_mul(self.extreme(count, true, depth)?).map(Term::Integer)
            }
            _ => of_field(part),
        };
        is_rising(term).then(|| term.rewritten(&worked_out).constant()).flatten()
    }

    /// Gives a field that lacks a bound the one that follows from `link`, as n has 1 from `1 ≤ k ≤ n`.
    fn pass_on(&mut self, Link { left, gap, right }: &Link) {
        if let Some(id) = self.subject(right).filter(|id| self.known[*id].lows.is_empty()) {
            let inherited = self.subject(left).and_then(|other| {
                self.known[other].lows.iter().find_map(|low| self.as_bound(id, low))
            });
            let low = inherited.or_else(|| self.extreme(left, false, 0).map(Term::Integer));
            self.known[id].lows.extend(
                low.map(|low| if self.kinds[id] == Kind::Decimal { low } else { low + *gap }),
            );
        }
        // `0 < 2k` and `n ≤ 2k` leave k at least 1.
        if let Term::Binary(Operator::Multiply, factor, value) = right
            && let (Some(1..), Some(id)) = (factor.constant(), self.subject(value))
            && self.extreme(left, false, 0).is_some_and(|least| least + gap > 0)
        {
            self.known[id].is_positive = true;
        }
        let is_plain = self.subject(left).is_some();
        let is_growing = is_rising(left)
            && !left.to_string().contains(['-', '/', '['])
            && !has_call(left, &["min", "gcd"]);
        for id in left.names().into_iter().filter_map(|name| self.id_of(name)).collect::<Vec<_>>() {
            let is_negative =
                self.extreme(&Term::name(self.name(id)), false, 0).is_some_and(|low| low < 0);
            if self.known[id].highs.is_empty() && (is_plain || (is_growing && !is_negative)) {
                let inherited = self.subject(right).and_then(|other| {
                    self.known[other].highs.iter().find_map(|high| self.as_bound(id, high))
                });
                let high = inherited.or_else(|| self.extreme(right, true, 0).map(Term::Integer));
                self.known[id].highs.extend(
                    high.map(
                        |high| if self.kinds[id] == Kind::Decimal { high } else { high + -*gap },
                    ),
                );
            }
        }
    }

    /// What the statement leaves open is taken from the samples, and is unread.
    pub(super) fn fill_missing_bounds(&mut self) {
        let total = self
            .rules
            .iter()
            .filter(|rule| rule.is_overall)
            .filter_map(|rule| rule.term.links().first()?.2.constant())
            .min();
        if let Some(count) = self
            .known
            .first_mut()
            .filter(|count| count.highs.is_empty() && self.account.plan.has_tests)
        {
            count.highs.extend(total.map(Term::Integer));
        }
        for id in self.fields().filter(|id| self.known[*id].choices.is_empty()).collect::<Vec<_>>()
        {
            let size = |text: &String| {
                if self.kinds[id] == Kind::Word {
                    Some(text.len() as f64)
                } else {
                    text.parse().ok()
                }
            };
            let seen: Vec<f64> = self.values(id).filter_map(size).collect();
            let (least, most) = seen.iter().fold((1f64, 10f64), |(least, most), value| {
                (least.min(*value), most.max(value.abs()))
            });
            let round = 10i128.pow(most.log10().ceil().min(27.0) as u32);
            let count = self
                .fields()
                .filter(|other| self.is_count(*other) && !self.is_many(*other) && self.is_many(id))
                .find(|other| {
                    let rule = Rule::new(
                        Term::name(self.name(id))
                            .compare(Sign::AtMost, Term::name(self.name(*other))),
                        0,
                    );
                    self.known[id].highs.is_empty()
                        && self.as_bound(id, &Term::name(self.name(*other))).is_some()
                        && self.holds(&rule) == Some(true)
                });
            let high = count.map_or(Term::Integer(round), |count| Term::name(self.name(count)));
            let (name, known) = (self.name(id).to_owned(), &mut self.known[id]);
            let missing = [("lower", known.lows.is_empty()), ("upper", known.highs.is_empty())];
            known.lows.extend(missing[0].1.then_some(Term::Integer(if least < 0.0 {
                -round
            } else {
                least as i128
            })));
            known.highs.extend(missing[1].1.then_some(high));
            if let Some((end, _)) = missing.into_iter().rfind(|(_, is_missing)| *is_missing) {
                self.leave(
                    self.account.plan.fields[id].place.0,
                    &format!("no {end} bound was found for {name}"),
                );
            }
        }
    }

    pub(super) fn span(&self, id: FieldId) -> Option<Span> {
        let known = &self.known[id];
        // Beside `l..n`, it goes without saying that `r` is at least what `l` is.
        let needed = |ends: &[Term], is_high: bool| {
            let others = ends
                .iter()
                .filter(|end| end.constant().is_none())
                .filter_map(|end| self.extreme(end, is_high, 0))
                .collect::<Vec<_>>();
            let is_implied = |end: &&Term| {
                end.constant().is_some_and(|own| {
                    others.iter().any(|other| if is_high { *other <= own } else { *other >= own })
                })
            };
            Vec::from_iter(ends.iter().filter(|end| !is_implied(end)).cloned())
        };
        let exact = known.lows.iter().find(|low| {
            known.highs.contains(low)
                && known.lows.len() + known.highs.len() > 2
                && self.kinds[id] == Kind::Word
        });
        let (low, high) = (
            tightest(&needed(&known.lows, false), Operator::Max)?,
            tightest(&needed(&known.highs, true), Operator::Min)?,
        );
        let exact = exact.filter(|exact| **exact == high);
        Some(exact.map_or(Span::new(low, high), |exact| exact.clone().into()))
    }

    pub(super) fn item(&self, id: FieldId, row: Option<Span>) -> Item {
        let known = &self.known[id];
        let span = self.span(id).unwrap_or(Term::Integer(1).into());
        let decimal = |end: Term| {
            end.constant().map_or(end, |whole| Term::Decimal(whole.saturating_mul(DECIMAL_UNIT), 1))
        };
        let values = match self.kinds[id] {
            Kind::Integer => Values::Numbers(span),
            Kind::Decimal => Values::Numbers(Span::new(decimal(span.low), decimal(span.high))),
            Kind::Word if !known.choices.is_empty() => Values::Choice(known.choices.clone()),
            Kind::Word if known.has_no_leading_zero => Values::Word {
                first: Some(
                    known.letters.iter().copied().filter(|letter| *letter != '0').collect(),
                ),
                alphabet: known.letters.clone(),
                length: Some(Span::new(span.low + -1, span.high + -1)),
            },
            Kind::Word => Values::word(known.letters.clone(), span),
        };
        let (name, places) = (self.name(id).into(), known.places);
        Item::Field(Declaration { name, row, values, separator: None, places }.into())
    }
}
