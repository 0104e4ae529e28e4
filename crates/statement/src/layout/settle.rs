//! Finds the way of taking a plan that fits the samples.
//!
//! Prose leaves things open: where a repeated part ends, whether n numbers share a line. Each departure
//! from the likeliest reading costs one, and the cheapest layout that fits is taken.

use judge_input::tree::{Item, Line, LineKind, Span, Term, Tree, Values};
use judge_input::{Format, Operator};

use super::{Extent, FieldId, Noun, Plan, Step};
use crate::text::terms::{is_ambiguous, readings};

const MOST_DEPARTURES: usize = 2;
const MOST_LAYOUTS: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Tag(String),
    One(FieldId),
    Row(FieldId, Term),
    /// One value of a row that has each on a line of its own.
    OfColumn(FieldId),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Line(Vec<Cell>),
    Repeat(Term, Vec<Part>),
    Either(Vec<Vec<Cell>>),
}

#[derive(Clone)]
pub struct Layout {
    pub parts: Vec<Part>,
    /// For each field, its values in all the samples, in a list for each run of its row or loop.
    pub columns: Vec<Vec<Vec<String>>>,
}

/// Where a field is.
#[derive(Clone, Debug, Default)]
pub struct Spot {
    /// The counts of the loops around it, outermost first, each with a number of its own.
    pub loops: Vec<(usize, Term)>,
    pub row: Option<Term>,
    pub is_in_branch: bool,
    /// It is a row that has each value on a line of its own.
    pub is_column: bool,
}

impl Layout {
    /// The fields in the order of the input.
    pub fn spots(&self) -> Vec<(FieldId, Spot)> {
        fn walk(parts: &[Part], spot: &Spot, all: &mut Vec<(FieldId, Spot)>) {
            for part in parts {
                let cells = match part {
                    Part::Line(cells) => cells.clone(),
                    Part::Either(branches) => branches.concat(),
                    Part::Repeat(count, body) => {
                        let loops = [spot.loops.clone(), vec![(all.len(), count.clone())]].concat();
                        walk(body, &Spot { loops, ..Spot::default() }, all);
                        continue;
                    }
                };
                let spot = Spot { is_in_branch: matches!(part, Part::Either(_)), ..spot.clone() };
                all.extend(cells.into_iter().filter_map(|cell| match cell {
                    Cell::Tag(_) => None,
                    Cell::One(id) => Some((id, spot.clone())),
                    Cell::OfColumn(id) => Some((id, Spot { is_column: true, ..spot.clone() })),
                    Cell::Row(id, count) => Some((id, Spot { row: Some(count), ..spot.clone() })),
                }));
            }
        }
        let mut all = Vec::new();
        walk(&self.parts, &Spot::default(), &mut all);
        all
    }

    /// `item` writes a field with its row's length, and `comment` says where some fields come from.
    pub fn tree(
        &self,
        item: &dyn Fn(FieldId, Option<Span>) -> Item,
        comment: &dyn Fn(&[FieldId]) -> Option<String>,
    ) -> Tree {
        fn lines(parts: &[Part], line: &dyn Fn(&[Cell]) -> Line) -> Vec<Line> {
            let written = |part: &Part| match part {
                Part::Line(cells) => line(cells),
                Part::Repeat(count, body) => {
                    LineKind::Repeat(Some(count.clone().into()), lines(body, line)).into()
                }
                Part::Either(branches) => {
                    LineKind::Either(branches.iter().map(|cells| vec![line(cells)]).collect())
                        .into()
                }
            };
            parts.iter().map(written).collect()
        }
        let line = |cells: &[Cell]| {
            let mut ids = Vec::new();
            let written = |cell: &Cell| match cell {
                Cell::Tag(tag) if tag.is_empty() => Item::Quoted(String::new()),
                Cell::Tag(tag) if tag.chars().all(char::is_alphanumeric) => {
                    Item::Bare(tag.as_str().into())
                }
                Cell::Tag(tag) => {
                    Item::Quoted(if cells.len() > 1 { format!("{tag} ") } else { tag.clone() })
                }
                Cell::One(id) | Cell::OfColumn(id) | Cell::Row(id, _) => {
                    ids.push(*id);
                    match cell {
                        Cell::Row(_, count) => item(*id, Some(count.clone().into())),
                        _ => item(*id, None),
                    }
                }
            };
            let kind = LineKind::Items(cells.iter().map(written).collect());
            Line { comment: comment(&ids), ..kind.into() }
        };
        Tree { lines: lines(&self.parts, &line) }
    }
}

pub struct Settler<'a> {
    pub plan: &'a Plan,
    pub samples: &'a [&'a str],
    /// A count as the statement has it, in the names of the fields before this one.
    pub resolve: &'a dyn Fn(&Term, FieldId) -> Option<Term>,
}

impl Settler<'_> {
    /// `None` if no layout fits, or if the samples cannot tell which field counts something.
    pub fn settle(&self) -> Option<Layout> {
        let steps = self.with_tests();
        tracing::debug!("the statement's lines are {steps:?}, of {:?}", self.plan.fields);
        let has_open_count =
            steps.iter().any(|step| matches!(step, Step::Open { count: None, .. }))
                || self
                    .plan
                    .fields
                    .iter()
                    .any(|field| field.extent == Extent::Uncounted && field.noun != Noun::Letters);
        (0..=MOST_DEPARTURES).find_map(|departures| {
            let layouts =
                self.readings(&steps, departures, 0).into_iter().filter(|parts| !parts.is_empty());
            let mut fitting = layouts.filter_map(|parts| self.fitted(parts));
            let best = fitting.next()?;
            Some(
                (!has_open_count || fitting.all(|other| other.parts == best.parts)).then_some(best),
            )
        })?
    }

    /// The plan's steps, with a loop over tests where it has them without saying so in a step.
    fn with_tests(&self) -> Vec<Step> {
        let mut steps = self.plan.steps.clone();
        while matches!(steps.last(), Some(Step::Open { .. })) {
            steps.pop();
        }
        let first = match &steps[..] {
            [Step::Line(first), _, ..] if self.plan.has_tests && !first.is_empty() => first[0],
            _ => return steps,
        };
        let count = Term::name(&self.plan.fields[first].written);
        if matches!(&steps[1], Step::Open { count: own, .. } if own.as_ref().is_none_or(|own| own.names() == count.names()))
        {
            steps.remove(1);
        }
        steps.insert(1, Step::Open { count: Some(count), is_one_line: false });
        steps
    }

    /// The ways to take `steps` with just this many departures.
    fn readings(&self, steps: &[Step], departures: usize, depth: usize) -> Vec<Vec<Part>> {
        let Some((step, rest)) = steps.split_first() else {
            return Vec::from_iter((departures == 0).then(Vec::new));
        };
        let mut all = Vec::new();
        let mut add = |heads: Vec<Vec<Part>>, rest: &[Step], left: usize| {
            let tails = if heads.is_empty() || all.len() > MOST_LAYOUTS {
                Vec::new()
            } else {
                self.readings(rest, left, depth)
            };
            let joined = heads.iter().flat_map(|head| {
                tails.iter().map(move |tail| [head.clone(), tail.clone()].concat())
            });
            all.extend(joined.take(MOST_LAYOUTS));
        };
        match step {
            Step::Either(branches) => {
                let cells = |(tag, ids): &(String, Vec<FieldId>)| {
                    [Cell::Tag(tag.clone())]
                        .into_iter()
                        .chain(ids.iter().map(|id| Cell::One(*id)))
                        .collect()
                };
                let either = Part::Either(branches.iter().map(cells).collect());
                add(vec![vec![either]], rest, departures);
            }
            Step::Line(ids) => {
                for cost in 0..=departures.min(1) {
                    add(self.lines(ids, cost), rest, departures - cost);
                }
                // A later sentence goes on with the same line.
                if let (Some((Step::Line(more), rest)), 1..) = (rest.split_first(), departures) {
                    add(self.lines(&[ids.clone(), more.clone()].concat(), 0), rest, departures - 1);
                }
            }
            Step::Open { count, is_one_line } if depth < 3 => {
                let is_nested = matches!(rest.first(), Some(Step::Open { .. }));
                let usual = if *is_one_line && !is_nested { 1 } else { rest.len() };
                let counts = self.counts(count.as_ref(), first_field(rest));
                for (length, inner) in (1..=rest.len())
                    .flat_map(|length| (0..=departures).map(move |inner| (length, inner)))
                {
                    let Some(left) = (departures - inner).checked_sub(usize::from(length != usual))
                    else {
                        continue;
                    };
                    let bodies = self.readings(&rest[..length], inner, depth + 1);
                    let loops = bodies.iter().flat_map(|body| {
                        let turns = counts.iter().flat_map(|count| turns(count, body));
                        turns.flat_map(move |count| self.loops(&count, body))
                    });
                    add(loops.collect(), &rest[length..], left);
                }
                // "The next two lines contain s and t" repeats nothing.
                if departures > 0 && count.as_ref().is_none_or(|count| count.constant().is_some()) {
                    add(vec![Vec::new()], rest, departures - 1);
                }
            }
            Step::Open { .. } => {}
        }
        all
    }

    fn loops(&self, count: &Term, body: &[Part]) -> Vec<Vec<Part>> {
        let blank = [Part::Line(vec![Cell::Tag(String::new())])];
        let mut bodies = vec![body.to_vec()];
        if self
            .samples
            .iter()
            .any(|sample| sample.trim_end().lines().any(|line| line.trim().is_empty()))
        {
            bodies.extend([[&blank, body].concat(), [body, &blank].concat()]);
        }
        bodies.into_iter().map(|body| vec![Part::Repeat(count.clone(), body)]).collect()
    }

    /// The terms that a count can be, before the field `before`.
    fn counts(&self, count: Option<&Term>, before: FieldId) -> Vec<Term> {
        let Some(count) = count else {
            let is_count = |field: &&super::Field| {
                field.extent == Extent::One && matches!(field.noun, Noun::Number | Noun::Unknown)
            };
            return self.plan.fields[..before]
                .iter()
                .rev()
                .filter(is_count)
                .take(6)
                .map(|field| Term::name(&field.name))
                .collect();
        };
        let mut counts = Vec::from_iter((self.resolve)(count, before));
        if let Some(ambiguous) = counts.first().filter(|count| is_ambiguous(count)).cloned() {
            counts = readings(&ambiguous).into();
        }
        counts
    }

    /// The usual way to take a line, at no cost; or the others.
    fn lines(&self, ids: &[FieldId], cost: usize) -> Vec<Vec<Part>> {
        let cells = |is_spread: bool| {
            ids.iter().fold(vec![Vec::new()], |lines: Vec<Vec<Cell>>, id| {
                let field = &self.plan.fields[*id];
                let is_word =
                    field.noun == Noun::Word || (field.noun == Noun::Letters) != is_spread;
                let options = match &field.extent {
                    Extent::Counted(count) if !is_word => self.counts(Some(count), *id),
                    Extent::Uncounted if !is_word => self.counts(None, *id),
                    _ => {
                        return lines
                            .into_iter()
                            .map(|line| [line, vec![Cell::One(*id)]].concat())
                            .collect();
                    }
                };
                let rows = options.iter().map(|count| vec![Cell::Row(*id, count.clone())]);
                rows.flat_map(|row| {
                    lines.iter().map(move |line| [line.clone(), row.clone()].concat())
                })
                .take(MOST_LAYOUTS)
                .collect()
            })
        };
        let one_line = |cells: Vec<Cell>| vec![Part::Line(cells)];
        let usual = cells(false);
        if cost == 0 {
            return usual.into_iter().map(one_line).collect();
        }
        let mut others: Vec<_> =
            cells(true).into_iter().filter(|cells| !usual.contains(cells)).map(one_line).collect();
        // "The next n lines contain integers a_i" has one on each.
        if let [id] = *ids
            && self.plan.fields[id].extent == Extent::Uncounted
            && !self.plan.fields[id].written.is_empty()
        {
            others.push(one_line(vec![Cell::One(id)]));
            return others;
        }
        for cells in usual {
            let column = |cell: &Cell| match cell {
                Cell::Row(id, count) => {
                    Part::Repeat(count.clone(), one_line(vec![Cell::OfColumn(*id)]))
                }
                other => Part::Line(vec![other.clone()]),
            };
            // "The next n lines contain n integers, one on each."
            if let [Cell::Row(id, _)] = cells[..] {
                others.push(one_line(vec![Cell::OfColumn(id)]));
            }
            if cells.len() > 1 {
                others.push(cells.iter().map(|cell| Part::Line(vec![cell.clone()])).collect());
            }
            if cells.iter().any(|cell| matches!(cell, Cell::Row(..))) {
                others.push(cells.iter().map(column).collect());
            }
        }
        others
    }

    fn fitted(&self, parts: Vec<Part>) -> Option<Layout> {
        let mut layout = Layout { parts, columns: vec![Vec::new(); self.plan.fields.len()] };
        let spots = layout.spots();
        let counts = spots
            .iter()
            .flat_map(|(_, spot)| spot.loops.iter().map(|(_, count)| count).chain(&spot.row));
        let counts: Vec<_> = counts.map(ToString::to_string).collect();
        let loose = |id: FieldId, row| {
            let name = &self.plan.fields[id].name;
            let is_count = counts.iter().any(|count| {
                count
                    .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                    .any(|word| word == name)
                    && !count.contains(&format!("len({name})"))
            });
            let span = |low| Span::new(Term::Integer(low), Term::Integer(1_000_000_000));
            let any_word = || Values::word(('!'..='~').collect(), span(1));
            Item::field(name, row, if is_count { Values::Numbers(span(0)) } else { any_word() })
        };
        let format = Format::of(&layout.tree(&loose, &|_| None), "").ok()?;
        for sample in self.samples {
            for ((id, _), runs) in spots.iter().zip(format.columns(sample)?) {
                layout.columns[*id].extend(runs);
            }
        }
        Some(layout)
    }
}

/// How often `body` can come, if `count` is of its turns or else of all their lines.
fn turns(count: &Term, body: &[Part]) -> Vec<Term> {
    match count {
        Term::Binary(Operator::Multiply, lines, turns)
            if lines.constant() == Some(body.len() as i128) =>
        {
            vec![Term::clone(turns), count.clone()]
        }
        _ => vec![count.clone()],
    }
}

fn first_field(steps: &[Step]) -> FieldId {
    let first = |step: &Step| match step {
        Step::Line(ids) => ids.first().copied(),
        Step::Either(branches) => branches.iter().find_map(|(_, ids)| ids.first().copied()),
        Step::Open { .. } => None,
    };
    steps.iter().find_map(first).unwrap_or(0)
}
