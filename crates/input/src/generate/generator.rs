//! Makes an input from a format.

use judge_core::error::{Error, Result};

use super::arrangement::Arrangement;
use super::chooser::{Aim, Chooser, MOST_VALUES, Recipe};
use super::columns::{place_letters, plan};
use crate::language::format::{Demand, Expr, FieldId, Format, Kind, LoopId, Step};
use crate::language::scope::Scope;
use crate::read::document::{Document, Node};

/// Requirements that pull against each other can still lead to a dead end, and then to another seed.
const ATTEMPTS: u64 = 200;
const ARRANGED_ATTEMPTS: u64 = 2;
/// The numbers and letters that an input aims to stay within.
const LARGEST_BUDGET: i128 = MOST_VALUES as i128 / 2;

impl Format {
    /// The size from which a recipe reaches every count's upper bound.
    pub fn largest_size(&self) -> u64 {
        let scope = Scope::new(self);
        let words = self
            .fields
            .iter()
            .filter(|field| field.is_count || matches!(field.kind, Kind::Word { .. }))
            .map(|field| field.range.high);
        let free = (0..self.loops.len())
            .filter(|id| !self.loops[*id].count.is_exact())
            .map(|id| scope.count(id).high);
        words.chain(free).max().unwrap_or(0).clamp(1, LARGEST_BUDGET) as u64
    }

    /// A valid input.
    pub fn generate(&self, recipe: Recipe) -> Result<String> {
        if least_cost(&self.steps, &Scope::new(self)) > MOST_VALUES as i128 {
            let message = format!(
                "{}: even its smallest input has more than {MOST_VALUES} numbers and letters",
                self.name
            );
            return Err(Error::usage(message).remedy("lower its counts' lower bounds"));
        }
        let mut why = "its bounds leave some field no value".to_owned();
        for attempt in 0..ATTEMPTS {
            // What fails at first may work with other values, and then with fewer, or with a few more.
            let aim = if attempt < 2 { recipe.aim } else { Aim::Random };
            let size =
                if recipe.aim == Aim::Min { 1 } else { recipe.size >> (attempt / 4).min(63) };
            let recipe = Recipe {
                seed: recipe.seed ^ (attempt << 48),
                size: size.max(1 + attempt / 8),
                aim,
            };
            let Some(document) = Generator::new(self, recipe).block(&self.steps).map(Document)
            else {
                continue;
            };
            let text = self.write(&document);
            match self.validate(&text) {
                Ok(()) => return Ok(text),
                Err(violation) => why = format!("in the last try, {violation}"),
            }
        }
        Err(Error::usage(format!("no input could be made from {}: {why}", self.name)).remedy(
            "check that its bounds and requirements can all hold together, or write a generator",
        ))
    }

    /// A valid input of up to `tests` tests, each of up to `size`. `None` if the format is not of tests, or none was found.
    pub fn pack(&self, seed: u64, tests: u64, size: u64) -> Option<String> {
        let (count, tests_loop) = self.counted_block().filter(|_| self.is_of_tests())?;
        let mut generator = Generator::new(self, Recipe { seed, size, aim: Aim::Random });
        generator.room *= i128::from(tests).min(LARGEST_BUDGET / generator.room);
        generator.pack = Some(Pack { count, tests_loop, tests: tests.into() });
        Some(self.write(&Document(generator.block(&self.steps)?)))
            .filter(|text| self.validate(text).is_ok())
    }

    /// A valid input with every count as high as it can be. `None` if its values cannot lie that way.
    pub(crate) fn generate_arranged(
        &self,
        arrangement: Arrangement,
        own: &[(FieldId, Arrangement)],
        seed: u64,
    ) -> Option<(Document, String)> {
        (0..ARRANGED_ATTEMPTS).find_map(|attempt| {
            let recipe =
                Recipe { seed: seed ^ (attempt << 48), size: self.largest_size(), aim: Aim::Max };
            let mut generator = Generator::new(self, recipe);
            generator.chooser.arrangement = Some(arrangement);
            generator.chooser.own_arrangements = own;
            generator.keeps_values = true;
            let document = Document(generator.block(&self.steps)?);
            let text = self.write(&document);
            self.validate(&text).is_ok().then_some((document, text))
        })
    }

    /// Whether the loop has counts or words of its own inside, as the loop over tests has.
    pub(crate) fn holds_tests(&self, id: LoopId) -> bool {
        self.fields[self.loops[id].fields.clone()].iter().any(|field| {
            field.is_count || (matches!(field.kind, Kind::Word { .. }) && !field.bounds.is_exact())
        })
    }
}

/// The fewest numbers and letters that `steps` can have, as things stand.
fn least_cost(steps: &[Step], scope: &Scope<'_>) -> i128 {
    let field = |id: &FieldId| match &scope.format.fields[*id] {
        field if matches!(field.kind, Kind::Word { .. }) => {
            scope.value(&Expr::Field(*id)).low.max(1)
        }
        _ => 1,
    };
    let costs = steps.iter().map(|step| match step {
        Step::Field(id) => field(id),
        Step::Row(row, id, _) => scope.count(*row).low.saturating_mul(field(id)),
        Step::Repeat(id, body) => {
            scope.count(*id).low.saturating_mul(least_cost(body, scope).max(1))
        }
        Step::Either(branches) => {
            branches.iter().map(|branch| least_cost(branch, scope)).min().unwrap_or(0)
        }
        _ => 0,
    });
    costs.fold(0, i128::saturating_add)
}

struct Generator<'a> {
    chooser: Chooser<'a>,
    /// The numbers and letters that may still be spent, beyond the least that open loops will need.
    room: i128,
    spent: i128,
    /// For each field, the values that it is to have, last first.
    planned: Vec<Vec<Node>>,
    /// Otherwise only the text is wanted.
    keeps_values: bool,
    pack: Option<Pack>,
}

/// Many tiny tests in one input.
#[derive(Clone, Copy)]
struct Pack {
    count: FieldId,
    tests_loop: LoopId,
    tests: i128,
}

impl<'a> Generator<'a> {
    fn new(format: &'a Format, recipe: Recipe) -> Self {
        let size = i128::from(recipe.size);
        let is_largest = recipe.aim == Aim::Max;
        let room = if is_largest { LARGEST_BUDGET } else { (20 * size + 2000).min(LARGEST_BUDGET) };
        Self {
            chooser: Chooser::new(format, recipe),
            room,
            spent: 0,
            planned: vec![Vec::new(); format.fields.len()],
            keeps_values: false,
            pack: None,
        }
    }

    fn block(&mut self, steps: &'a [Step]) -> Option<Vec<Node>> {
        let mut nodes = Vec::new();
        for (at, step) in steps.iter().enumerate() {
            match step {
                Step::Field(id) => nodes.push(self.field(*id, &steps[at..])?),
                Step::Row(row, id, _) => {
                    nodes.push(self.rounds(step, *row, 1, |this| this.field(*id, &[]))?)
                }
                Step::Repeat(id, body) => {
                    let cost = least_cost(body, &self.chooser.scope).max(1);
                    nodes.push(
                        self.rounds(step, *id, cost, |this| this.block(body).map(Node::List))?,
                    );
                }
                Step::Either(branches) => {
                    let first = if self.chooser.aim == Aim::Min {
                        0
                    } else {
                        self.chooser.dice.below(branches.len())
                    };
                    let mut order = (0..branches.len()).map(|step| (first + step) % branches.len());
                    nodes.push(order.find_map(|which| {
                        Some(Node::Branch(which, self.block(&branches[which])?))
                    })?);
                }
                Step::Require(index) => self.chooser.scope.pass(*index),
                Step::Text(_) | Step::Space | Step::EndLine => {}
            }
        }
        Some(nodes)
    }

    /// `rest` is its block, from it on.
    fn field(&mut self, id: FieldId, rest: &[Step]) -> Option<Node> {
        let format = self.chooser.scope.format;
        let field = &format.fields[id];
        let room = self.room;
        let affordable = |scope: &Scope<'_>| least_cost(rest, scope) <= room;
        let mut node = match self.planned[id].pop() {
            Some(node) => node,
            None if field.is_count => {
                let range = Some(self.chooser.range(id)).filter(|range| !range.is_empty())?;
                let packed = self.pack.filter(|pack| pack.count == id);
                let wanted = match self.chooser.own_arrangement(id) {
                    Some(Arrangement::Lowest) => range.low,
                    Some(Arrangement::Random) => range.low.midpoint(range.high),
                    Some(own) => own.number(range, None, &mut self.chooser.dice),
                    None => match packed {
                        Some(pack) => range.nearest(pack.tests),
                        None if self.wants_one_test(id) => range.nearest(1),
                        None => self.chooser.length(range),
                    },
                };
                let count = self.chooser.settle(id, wanted, &affordable)?;
                self.chooser.remember(count);
                Node::Number(count)
            }
            None => self.chooser.value(id, &affordable)?,
        };
        let mut cost = 1;
        if let Node::Word(word) = &mut node {
            cost = word.len().max(1) as i128;
            for requirement in format.requirements.iter().filter(|requirement| {
                field.is_collected && requirement.place.loops == field.place.loops
            }) {
                if let Demand::Shape(shape, fields) = &requirement.demand
                    && fields[0] == id
                {
                    place_letters(&mut self.chooser, id, shape, word.iter_mut().collect())?;
                }
            }
        }
        self.chooser.scope.set(id, node.measure(field));
        self.room -= cost;
        self.spent += cost;
        (self.spent <= MOST_VALUES as i128).then_some(node)
    }

    /// The largest input has one test, where the tests share a limit and the largest is the hardest.
    fn wants_one_test(&mut self, id: FieldId) -> bool {
        let format = self.chooser.scope.format;
        let mut counted =
            (0..format.loops.len()).filter(|each| format.loops[*each].count.mentions(id));
        let Some(tests) = counted.find(|each| format.holds_tests(*each)) else { return false };
        match self.chooser.aim {
            _ if self.chooser.arrangement == Some(Arrangement::ManyTests) => false,
            Aim::Max => {
                format.sums.iter().any(|sum| format.loops[tests].fields.contains(&sum.trigger))
            }
            _ => tests == 0 && self.chooser.dice.one_in(3),
        }
    }

    /// Goes round the loop `id`, each time at a cost of at least `cost`.
    fn rounds(
        &mut self,
        step: &Step,
        id: LoopId,
        cost: i128,
        mut round: impl FnMut(&mut Self) -> Option<Node>,
    ) -> Option<Node> {
        let format = self.chooser.scope.format;
        let range = Some(self.chooser.scope.count(id)).filter(|range| !range.is_empty())?;
        let count = range
            .exact()
            .unwrap_or_else(|| range.nearest(self.chooser.length(range).min(self.room / cost)));
        let count = usize::try_from(count).ok().filter(|count| *count <= MOST_VALUES)?;
        // Rows may go together, as those of a grid do, or each have ways of their own.
        if self.chooser.dice.one_in(2) {
            self.chooser.restyle(format.loops[id].fields.clone());
        }
        for (field, mut column) in plan(&mut self.chooser, id, count)? {
            column.reverse();
            self.planned[field] = column;
        }
        // Many small tests and one large one, or else each as large as there is room for.
        let size = self.chooser.size;
        let has_one_large = self.chooser.aim == Aim::Random
            && format.holds_tests(id)
            && (size > 20 || self.chooser.dice.one_in(4));
        let large = has_one_large.then(|| self.chooser.dice.pick(&[1, count]));
        let mut nodes = Vec::new();
        let mut text = String::new();
        self.room -= cost * count as i128;
        for index in 1..=count {
            self.room += cost;
            self.chooser.size =
                if large.is_some_and(|large| large != index) { size.min(4) } else { size };
            if self.pack.is_some_and(|pack| pack.tests_loop == id) {
                self.chooser.size = self.chooser.dice.between(size.min(2), size);
                self.chooser.start_afresh();
            }
            self.chooser.scope.go_round(id, index, count);
            let node = round(self)?;
            if self.keeps_values {
                nodes.push(node);
            } else {
                format.write_round(step, index == 1, &node, &mut text);
            }
        }
        self.chooser.size = size;
        self.chooser.scope.leave(id);
        Some(if self.keeps_values { Node::List(nodes) } else { Node::Written(text) })
    }
}
