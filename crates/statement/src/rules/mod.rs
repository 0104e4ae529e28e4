//! Joins a statement's facts with the layout of its samples, and writes the format.
//!
//! `names` finds the fields that formulas mean. `claims` turns each fact into requirements that the
//! samples keep, with `graphs` and `words` for their own kinds. `bounds` makes bounds of those that are
//! such. `doubts` then looks in the story for rules that the samples keep and the format lacks.

mod bounds;
mod claims;
mod doubts;
mod graphs;
mod names;
mod places;
mod subjects;
mod words;

use std::collections::BTreeMap;

use judge_input::tree::{Claim, Item, Line, LineKind, Span, Term, Tree, Values};
use judge_input::{DECIMAL_UNIT, Format};
use names::Names;

use crate::facts::Account;
use crate::layout::settle::{Layout, Settler, Spot};
use crate::layout::{Extent, FieldId, Noun};
use crate::markup::Markup;

const LARGEST: i128 = 10i128.pow(27);
/// In letters: of the words that a comment quotes, and of an `unread` line.
const LONGEST_COMMENT: usize = 160;
pub const LONGEST_UNREAD: usize = 400;
pub const MOST_UNREAD: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Integer,
    Decimal,
    Word,
}

/// A requirement that the samples keep.
#[derive(Clone, Debug)]
struct Rule {
    term: Term,
    sentence: usize,
    /// It is of all the tests together.
    is_overall: bool,
    groups: Vec<String>,
}

/// What is known of one field.
#[derive(Clone, Default)]
struct Known {
    spot: Spot,
    /// Its place among the fields of the input.
    order: usize,
    /// Of its value, or of its length.
    lows: Vec<Term>,
    highs: Vec<Term>,
    is_positive: bool,
    letters: Vec<char>,
    choices: Vec<String>,
    has_no_leading_zero: bool,
    places: Option<(u32, u32)>,
    sentences: Vec<usize>,
}

struct Draft<'a> {
    account: &'a Account,
    samples: &'a [&'a str],
    names: Names<'a>,
    layout: Layout,
    kinds: Vec<Kind>,
    known: Vec<Known>,
    rules: Vec<Rule>,
    unread: BTreeMap<usize, String>,
}

/// `None` if no layout that the statement describes fits `samples`.
pub fn format(account: &Account, samples: &[&str], markup: Markup, name: &str) -> Option<Format> {
    let names = Names::new(account, markup);
    let resolve = |count: &Term, before| names.count(count, before);
    let layout = Settler { plan: &account.plan, samples, resolve: &resolve }.settle()?;
    let mut known = vec![Known::default(); account.plan.fields.len()];
    for (order, (id, spot)) in layout.spots().into_iter().enumerate() {
        known[id] = Known {
            spot,
            order,
            sentences: vec![account.plan.fields[id].place.0],
            ..Known::default()
        };
    }
    let mut draft = Draft {
        account,
        samples,
        names,
        layout,
        kinds: Vec::new(),
        known,
        rules: Vec::new(),
        unread: account.unread.clone(),
    };
    draft.kinds = draft.fields().map(|id| draft.kind_of(id)).collect();
    if samples.is_empty() {
        draft.leave(0, "there is no sample to hold it to");
    }
    draft.add_lengths();
    draft.add_facts();
    draft.add_permutations();
    draft.make_bounds();
    draft.add_graphs();
    draft.finish_words();
    draft.fill_missing_bounds();
    draft.look_for_doubts();
    let format =
        Format::of(&draft.tree(), name).inspect_err(|error| tracing::debug!("{error}")).ok()?;
    let accepts = |sample: &&str| {
        format
            .validate(sample)
            .inspect_err(|why| tracing::debug!("{why}:\n{}", format.text))
            .is_ok()
    };
    samples.iter().all(accepts).then_some(format)
}

impl Draft<'_> {
    fn fields(&self) -> std::ops::Range<FieldId> {
        0..self.known.len()
    }

    fn name(&self, id: FieldId) -> &str {
        &self.account.plan.fields[id].name
    }

    fn id_of(&self, name: &str) -> Option<FieldId> {
        self.fields().find(|id| self.name(*id) == name)
    }

    fn values(&self, id: FieldId) -> impl Iterator<Item = &String> {
        self.layout.columns[id].iter().flatten()
    }

    fn leave(&mut self, sentence: usize, why: &str) {
        self.unread.entry(sentence).or_insert(why.into());
    }

    /// Whether it has several values in one test.
    fn is_many(&self, id: FieldId) -> bool {
        let spot = &self.known[id].spot;
        spot.row.is_some() || spot.loops.len() > usize::from(self.account.plan.has_tests)
    }

    fn kind_of(&self, id: FieldId) -> Kind {
        let is_integer = |text: &str| {
            text.parse::<i128>()
                .is_ok_and(|value| value.to_string() == text && value.abs() <= LARGEST)
        };
        let is_decimal = |text: &str| {
            text.split_once('.').is_some_and(|(whole, fraction)| {
                (is_integer(whole) || whole == "-0") && fraction.parse::<u128>().is_ok()
            })
        };
        let is_row = self.known[id].spot.row.is_some();
        match self.account.plan.fields[id].noun {
            Noun::Word => Kind::Word,
            _ if self.is_too_long_for_a_number(id) => Kind::Word,
            _ if !is_row
                && self.account.plan.fields[id].extent != Extent::One
                && !self.known[id].spot.is_column =>
            {
                Kind::Word
            }
            Noun::Unknown if self.is_spoken_of_as_a_word(id) => Kind::Word,
            Noun::Decimal if self.values(id).all(|text| is_integer(text) || is_decimal(text)) => {
                Kind::Decimal
            }
            Noun::Letter | Noun::Letters if !self.names.is_compared(id) => Kind::Word,
            _ if self.values(id).all(|text| is_integer(text)) => Kind::Integer,
            _ if self.values(id).all(|text| is_integer(text) || is_decimal(text)) => Kind::Decimal,
            _ => Kind::Word,
        }
    }

    /// Whether the samples keep `rule`. `None` if it is no requirement that a format can have.
    fn holds(&self, rule: &Rule) -> Option<bool> {
        let loose = |id: FieldId, row| {
            // Vertices and permutations are numbered from 0 only if the bounds allow it.
            let is_positive = self.values(id).all(|text| !text.starts_with(['-', '0']));
            let values = match self.kinds[id] {
                Kind::Integer => Values::Numbers(Span::new(
                    Term::Integer(if is_positive { 1 } else { -LARGEST }),
                    Term::Integer(LARGEST),
                )),
                Kind::Decimal => {
                    let [low, high] =
                        [-1, 1].map(|sign| Term::Decimal(sign * 10i128.pow(18) * DECIMAL_UNIT, 1));
                    Values::Numbers(Span::new(low, high))
                }
                Kind::Word => Values::word(
                    ('!'..='~').collect(),
                    Span::new(Term::Integer(1), Term::Integer(LARGEST)),
                ),
            };
            Item::field(self.name(id), row, values)
        };
        let mut tree = self.layout.tree(&loose, &|_| None);
        rule.add_to(&mut tree, None);
        let format = Format::of(&tree, "").ok()?;
        Some(self.samples.iter().all(|sample| format.validate(sample).is_ok()))
    }

    fn tree(&self) -> Tree {
        let quote = |sentence: usize, longest: usize| {
            quotable(&self.account.sentences[sentence].1.text, longest)
        };
        let comment = |ids: &[FieldId]| {
            let mut sentences: Vec<_> =
                ids.iter().flat_map(|id| self.known[*id].sentences.clone()).collect();
            sentences.sort_unstable();
            sentences.dedup();
            // A layout block would be quoted whole on each of its lines.
            sentences.retain(|sentence| !self.account.sentences[*sentence].1.tokens.is_empty());
            let quoted: Vec<_> =
                sentences.iter().map(|sentence| quote(*sentence, LONGEST_COMMENT)).collect();
            (!quoted.is_empty()).then(|| quotable(&quoted.join(". "), 2 * LONGEST_COMMENT))
        };
        let mut tree = self.layout.tree(&|id, row| self.item(id, row), &comment);
        for rule in &self.rules {
            let is_quoted_above = rule
                .term
                .names()
                .iter()
                .filter_map(|name| self.id_of(name))
                .max()
                .is_some_and(|id| self.known[id].sentences.contains(&rule.sentence));
            rule.add_to(
                &mut tree,
                (!is_quoted_above).then(|| quote(rule.sentence, LONGEST_COMMENT)),
            );
        }
        let unread = self.unread.iter().take(MOST_UNREAD).map(|(sentence, why)| Line {
            comment: Some(why.clone()),
            ..LineKind::Unread(quote(*sentence, LONGEST_UNREAD)).into()
        });
        tree.lines.extend(unread);
        tree
    }
}

impl Rule {
    fn new(term: Term, sentence: usize) -> Self {
        Self { term, sentence, is_overall: false, groups: Vec::new() }
    }

    fn add_to(&self, tree: &mut Tree, comment: Option<String>) {
        let claim = Claim { term: self.term.clone(), groups: self.groups.clone(), at: 0..0 };
        let line = Line { comment, ..LineKind::Require(claim).into() };
        if self.is_overall { tree.lines.push(line) } else { tree.require(line) }
    }
}

/// `text` as it can stand in a format, whose lines are short and have few open brackets.
pub fn quotable(text: &str, longest: usize) -> String {
    let mut depth = 0usize;
    let mut kept: String = text
        .chars()
        .filter(|letter| !letter.is_control())
        .take_while(|letter| {
            depth = (depth + usize::from("([".contains(*letter)))
                .saturating_sub(usize::from(")]".contains(*letter)));
            depth < 5
        })
        .take(longest)
        .collect();
    if kept.len() < text.len() {
        kept.push('…');
    }
    kept
}
