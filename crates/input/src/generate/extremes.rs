//! The largest inputs of a format, in each shape, and the same shapes at smaller sizes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::arrangement::Arrangement;
use crate::language::format::{Bounds, Expr, Field, FieldId, Format, Kind, LoopId, Shape, Step};
use crate::language::interval::Operator;
use crate::language::scope::Scope;
use crate::read::reach::Seen;

/// A count that cannot be higher than this, or a value that cannot be higher than the next, is no size.
const TINY_COUNT: u64 = 3;
const TINY_VALUE: u64 = 10;
/// As many tests as statements usually allow in one input.
const USUAL_TESTS: u64 = 10_000;

/// Something that can make an input more work: a count, a length, or how large some values are.
#[derive(Clone, Debug, PartialEq)]
pub struct Dimension {
    pub name: String,
    pub largest: u64,
    pub is_value: bool,
}

/// One shape of a format's inputs.
#[derive(Clone)]
pub struct Extreme {
    pub arrangement: Arrangement,
    pub dimensions: Vec<Dimension>,
    /// The fields that lie in a way of their own.
    own: Vec<(FieldId, Arrangement)>,
    format: Arc<Format>,
}

#[derive(Clone, Copy, PartialEq)]
enum Knob {
    Count(FieldId),
    Rounds(LoopId),
    Value(FieldId),
}

impl Extreme {
    /// `sizes` has one for each dimension.
    pub fn generate(&self, sizes: &[u64], seed: u64) -> Option<String> {
        let size_of = |name: &str, _| {
            self.dimensions
                .iter()
                .zip(sizes)
                .find(|(dimension, _)| dimension.name == name)
                .map(|(_, size)| *size)
        };
        Some(self.format.narrowed(size_of).generate_arranged(self.arrangement, &self.own, seed)?.1)
    }

    /// For each field, the ways in which it can lie on its own.
    pub fn choices(&self) -> Vec<Vec<Arrangement>> {
        use Arrangement::{
            Highest, Lowest, Path, Primes, Random, Reversed, Sorted, SquareRoot, Star, TwoValues,
        };
        let format = &self.format;
        let choices = |(id, field): (FieldId, &Field)| {
            let graph = format
                .shapes()
                .find(|(shape, ends, _)| matches!(shape, Shape::Graph(..)) && ends.contains(&id));
            let is_alone =
                field.place.loops.iter().all(|each| format.holds_tests(*each) && *each == 0);
            match (&field.kind, graph) {
                (_, Some((_, ends, _))) if ends[0] == id => vec![Random, Path, Star],
                (Kind::Word { .. }, _) => vec![Random, Lowest, TwoValues, Sorted],
                (_, Some(_)) => Vec::new(),
                _ if field.bounds.is_exact() => Vec::new(),
                _ if field.is_count => vec![Highest, Lowest, SquareRoot, Random],
                _ if is_alone => vec![Highest, Lowest, SquareRoot, Random, Primes],
                _ => vec![Random, Highest, Lowest, Sorted, Reversed, TwoValues],
            }
        };
        format.fields.iter().enumerate().map(choices).collect()
    }

    /// The same shape with some fields, by their places, lying in their own ways. Only its counts
    /// grow, since what made it slow may be how large some value is.
    pub fn with_own(&self, own: Vec<(usize, Arrangement)>) -> Self {
        let mut dimensions = self.dimensions.clone();
        if dimensions.iter().any(|dimension| !dimension.is_value) {
            dimensions.retain(|dimension| !dimension.is_value);
        }
        Self { own, dimensions, ..self.clone() }
    }

    /// The names of the fields that lie in their own ways, with those.
    pub fn own(&self) -> Vec<(String, Arrangement)> {
        self.own.iter().map(|(id, own)| (self.format.fields[*id].name.clone(), *own)).collect()
    }
}

impl Format {
    /// Each shape that differs from the others, with random values first. None if no input can be made.
    pub fn extremes(&self) -> Vec<Extreme> {
        let Some((random, bytes)) = self.extreme(Arrangement::Random) else { return Vec::new() };
        let has_rows = self.fields.iter().any(|field| {
            !field.is_count
                && (!field.place.loops.is_empty() || matches!(field.kind, Kind::Word { .. }))
        });
        let mut arrangements = Vec::new();
        if self.shapes().any(|(shape, ..)| matches!(shape, Shape::Graph(..))) {
            arrangements.extend([Arrangement::Path, Arrangement::Star]);
        }
        if has_rows {
            use Arrangement::{Highest, Lowest, Reversed, Sorted, TwoValues};

            arrangements.extend([Sorted, Reversed, Highest, Lowest, TwoValues]);
        }
        if random.dimensions.iter().any(|dimension| dimension.is_value) {
            arrangements.push(Arrangement::Primes);
        }
        let has_keys = |field: &Field| {
            field.kind == Kind::Integer
                && !field.is_collected
                && !field.is_count
                && field.range.high >= 1000
        };
        if self.fields.iter().any(|field| has_keys(field) && !field.place.loops.is_empty()) {
            use Arrangement::{CollidingInDict, CollidingInSet, CollidingInUnorderedMap};
            arrangements.extend([CollidingInUnorderedMap, CollidingInDict, CollidingInSet]);
        }
        let mut all = vec![random.clone()];
        all.extend(
            arrangements.into_iter().map(|arrangement| Extreme { arrangement, ..random.clone() }),
        );
        all.extend(self.balanced(&random, bytes));
        all.extend(self.many_tests());
        all
    }

    /// With its sizes held to `most`.
    pub fn up_to(&self, most: u64) -> Self {
        let has_counts = self.knobs().iter().any(|(_, knob)| !matches!(knob, Knob::Value(_)));
        self.narrowed(|_, knob| (!has_counts || !matches!(knob, Knob::Value(_))).then_some(most))
    }

    /// The shapes of a guess at a format, with its main sizes raised or lowered to `most`.
    pub fn stretched_extremes(&self, most: u64) -> Vec<Extreme> {
        let extremes =
            |guess: &Self| guess.stretched(most, |knob| self.counts_tests(knob)).extremes();
        let mut all = extremes(self);
        if all.is_empty() {
            all = extremes(&self.with_values_up_to(most));
        }
        let mut many = self.clone();
        if let Some((_, tests)) =
            self.knobs().into_iter().find(|(_, knob)| self.counts_tests(*knob))
        {
            many.bounds_mut(tests).high = Expr::Number(most.min(USUAL_TESTS).into());
            many.fields[0].range.high = most.min(USUAL_TESTS).into();
            all.extend(many.many_tests());
        }
        let is_outer_count = |knob| self.counts_all_lines(knob) && !self.counts_tests(knob);
        if self.knobs().iter().any(|(_, knob)| is_outer_count(*knob)) {
            let one_test = self.stretched(most, is_outer_count).extreme(Arrangement::OneLargeTest);
            let of_one_test = one_test.map(|(extreme, _)| extreme);
            all.extend(of_one_test.filter(|extreme| !extreme.dimensions.is_empty()));
        }
        all
    }

    /// With room in its values for a count of `most`, which distinct ones need, and those that start at the count.
    fn with_values_up_to(&self, most: u64) -> Self {
        let mut format = self.clone();
        for field in &mut format.fields {
            let bounds = &mut field.bounds;
            let is_value = matches!(field.kind, Kind::Integer) && !field.is_count;
            if is_value && !bounds.is_exact() && bounds.high.fields().is_empty() {
                bounds.high = bounds.high.clone().apply(Operator::Max, Expr::Number(most.into()));
            }
        }
        format
    }

    /// With one test in an input, and the main sizes of that test at `most`.
    fn stretched(&self, most: u64, counts_tests: impl Fn(Knob) -> bool) -> Self {
        let mut format = self.narrowed(|_, knob| counts_tests(knob).then_some(1));
        let mut knobs: Vec<_> = self.knobs().into_iter().map(|(_, knob)| knob).collect();
        knobs.retain(|knob| !counts_tests(*knob));
        // The length of each word in a list is not what the list's problem is about.
        let rank = |knob: &Knob| match *knob {
            Knob::Count(id) if self.fields[id].is_count => (0, self.fields[id].place.loops.len()),
            Knob::Rounds(id) => (
                0,
                self.fields.get(self.loops[id].fields.start).map_or(0, |field| {
                    field.place.loops.iter().take_while(|each| **each != id).count()
                }),
            ),
            Knob::Count(id) => (1, self.fields[id].place.loops.len()),
            Knob::Value(id) => (2, self.fields[id].place.loops.len()),
        };
        let first = knobs.iter().map(rank).min();
        for knob in knobs.into_iter().filter(|knob| Some(rank(knob)) == first) {
            let bounds = format.bounds_mut(knob);
            if bounds.high.fields().is_empty() {
                bounds.high = bounds.low.clone().apply(Operator::Max, Expr::Number(most.into()));
            }
        }
        for id in 0..format.fields.len() {
            format.fields[id].range.high =
                Scope::new(&format).range(&format.fields[id].bounds).high;
        }
        format
    }

    fn knobs(&self) -> Vec<(String, Knob)> {
        let mut knobs = Vec::new();
        for (id, field) in
            self.fields.iter().enumerate().filter(|(_, field)| !field.bounds.is_exact())
        {
            let is_free =
                field.bounds.high.leaves().iter().all(|leaf| matches!(leaf, Expr::Number(_)));
            match field.kind {
                Kind::Word { .. } => knobs.push((format!("|{}|", field.name), Knob::Count(id))),
                Kind::Integer if field.is_count => {
                    knobs.push((field.name.clone(), Knob::Count(id)))
                }
                Kind::Integer if is_free && !field.is_collected => {
                    knobs.push((field.name.clone(), Knob::Value(id)))
                }
                _ => {}
            }
        }
        for (id, each) in self.loops.iter().enumerate().filter(|(_, each)| !each.count.is_exact()) {
            let first = self.fields[each.fields.clone()].first();
            knobs.push((
                first.map_or("lines".into(), |field| format!("#{}", field.name)),
                Knob::Rounds(id),
            ));
        }
        knobs
    }

    fn bounds_mut(&mut self, knob: Knob) -> &mut Bounds {
        match knob {
            Knob::Count(id) | Knob::Value(id) => &mut self.fields[id].bounds,
            Knob::Rounds(id) => &mut self.loops[id].count,
        }
    }

    /// Whether the input is this count and then that many lines, which may be a list or may be tests.
    fn counts_all_lines(&self, knob: Knob) -> bool {
        let steps: Vec<_> = self.steps.iter().filter(|step| step.has_node()).collect();
        matches!((knob, &steps[..]), (Knob::Count(id), [Step::Field(first), Step::Repeat(..)]) if id == *first)
    }

    fn counts_tests(&self, knob: Knob) -> bool {
        let has_inner_count =
            || self.fields[self.loops[0].fields.clone()].iter().any(|field| field.is_count);
        matches!(knob, Knob::Count(id) if self.loops.first().is_some_and(|tests| tests.count.mentions(id)))
            && has_inner_count()
    }

    /// With each knob held to the size that `most` gives for it, or to its lower bound if that is higher.
    fn narrowed(&self, most: impl Fn(&str, Knob) -> Option<u64>) -> Self {
        let mut format = self.clone();
        for (name, knob) in self.knobs() {
            let Some(most) = most(&name, knob).map(i128::from) else { continue };
            let bounds = format.bounds_mut(knob);
            let Bounds { low, high, .. } = bounds.clone();
            bounds.high = high
                .clone()
                .apply(Operator::Min, low.clone().apply(Operator::Max, Expr::Number(most)));
            if matches!(knob, Knob::Value(_)) {
                bounds.low =
                    low.apply(Operator::Max, high.apply(Operator::Min, Expr::Number(-most)));
            }
        }
        format
    }

    /// The shape, with the sizes that its largest input really has, and that input's length.
    fn extreme(&self, arrangement: Arrangement) -> Option<(Extreme, usize)> {
        let (document, text) = self.generate_arranged(arrangement, &[], 0)?;
        let mut values = vec![0; self.fields.len()];
        let mut rounds = vec![0; self.loops.len()];
        self.walk(&document, &mut |seen, _| match seen {
            Seen::Value(id, value) => values[id] = value.max(values[id]),
            Seen::Rounds(id, count) => rounds[id] = count.max(rounds[id]),
        });
        let mut dimensions = Vec::<Dimension>::new();
        let scope = Scope::new(self);
        for (name, knob) in self.knobs() {
            let (largest, tiny) = match knob {
                Knob::Count(id) => (values[id], TINY_COUNT),
                Knob::Rounds(id) => (rounds[id] as i128, TINY_COUNT),
                Knob::Value(id) => {
                    let range = scope.range(&self.fields[id].bounds);
                    (range.high.max(-range.low), TINY_VALUE)
                }
            };
            let largest = u64::try_from(largest).unwrap_or(u64::MAX);
            if largest > tiny && dimensions.iter().all(|known| known.name != name) {
                dimensions.push(Dimension {
                    name,
                    largest,
                    is_value: matches!(knob, Knob::Value(_)),
                });
            }
        }
        Some((
            Extreme { arrangement, dimensions, own: Vec::new(), format: self.clone().into() },
            text.len(),
        ))
    }

    /// Where the first count has left little for a later one, the shape in which both are alike.
    fn balanced(&self, random: &Extreme, bytes: usize) -> Option<Extreme> {
        let mut highest = BTreeMap::new();
        for (name, knob) in self.knobs().into_iter().filter(|(_, knob)| !self.counts_tests(*knob)) {
            if let Knob::Count(id) = knob {
                highest.insert(name, u64::try_from(self.fields[id].range.high).ok()?);
            }
        }
        let reached = |name: &String| {
            random
                .dimensions
                .iter()
                .find(|dimension| dimension.name == *name)
                .map_or(1, |dimension| dimension.largest)
        };
        highest.iter().find(|(name, high)| highest.len() > 1 && reached(name) < **high / 4)?;
        let product: f64 = highest.keys().map(|name| reached(name) as f64).product();
        let share = product.powf(1.0 / highest.len() as f64).round() as u64;
        let narrowed = self.narrowed(|name, _| highest.contains_key(name).then_some(share));
        let (balanced, own_bytes) = narrowed.extreme(Arrangement::Balanced)?;
        (4 * own_bytes >= bytes).then_some(balanced)
    }

    fn many_tests(&self) -> Option<Extreme> {
        self.knobs().iter().find(|(_, knob)| self.counts_tests(*knob))?;
        let is_inner_count = |knob| !matches!(knob, Knob::Value(_)) && !self.counts_tests(knob);
        let tiny = self.narrowed(|_, knob| is_inner_count(knob).then_some(TINY_COUNT));
        let (extreme, _) = tiny.extreme(Arrangement::ManyTests)?;
        extreme.dimensions.iter().any(|dimension| !dimension.is_value).then_some(extreme)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Format {
        Format::parse(text, "f".as_ref()).unwrap()
    }

    fn sizes(extreme: &Extreme) -> String {
        let each = extreme
            .dimensions
            .iter()
            .map(|dimension| format!("{}={}", dimension.name, dimension.largest));
        each.collect::<Vec<_>>().join(" ")
    }

    fn shape(format: &Format, arrangement: Arrangement) -> Extreme {
        format.extremes().into_iter().find(|extreme| extreme.arrangement == arrangement).unwrap()
    }

    #[test]
    fn a_shared_limit_goes_to_one_test_or_to_many() {
        let format =
            parse("t: 1..100\nrepeat t\nn: 1..900\na[n]: 1..1e6\nend\nrequire sum(n) <= 500\n");
        assert_eq!(sizes(&shape(&format, Arrangement::Sorted)), "n=500 a=1000000");
        assert_eq!(sizes(&shape(&format, Arrangement::ManyTests)), "t=100 a=1000000");
        assert_eq!(
            shape(&format, Arrangement::Highest).generate(&[3, 7], 1).unwrap(),
            "1\n3\n7 7 7\n"
        );
    }

    #[test]
    fn a_limit_on_a_product_is_also_shared_evenly() {
        let format = parse("n: 1..900, m: 1..900\nrequire n*m <= 900\nrepeat n\ns: [.x]{m}\nend\n");
        assert_eq!(sizes(&shape(&format, Arrangement::Balanced)), "n=30 m=30");
    }

    #[test]
    fn trees_come_as_paths_and_stars_and_values_as_primes() {
        let tree = parse("n: 2..50\nrepeat n-1\nu: 1..n, v: 1..n\nend\nrequire tree(n, u, v)\n");
        assert_eq!(
            shape(&tree, Arrangement::Path).generate(&[4], 1).unwrap(),
            "4\n1 2\n2 3\n3 4\n"
        );
        assert_eq!(
            shape(&tree, Arrangement::Star).generate(&[4], 1).unwrap(),
            "4\n1 2\n1 3\n1 4\n"
        );
        assert_eq!(
            shape(&parse("x: 1..1e12\n"), Arrangement::Primes).generate(&[1000], 1).unwrap(),
            "997\n"
        );
    }

    #[test]
    fn sorted_rows_have_no_ties_while_the_range_has_room() {
        let format = parse("n: 1..900\na[n]: 1..2000\n");
        for (arrangement, sign) in [(Arrangement::Sorted, 1), (Arrangement::Reversed, -1)] {
            for highest in [900, 901, 2000] {
                let text = shape(&format, arrangement).generate(&[900, highest], 1).unwrap();
                let row: Vec<i64> =
                    text.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
                assert!(row.is_sorted_by(|one, next| sign * one < sign * next), "{text}");
            }
        }
    }

    #[test]
    fn a_list_of_words_is_also_taken_for_tests() {
        let shapes = parse("n: 1..10\nrepeat n\ns: [a-z]{1..5}\nend\n").stretched_extremes(700);
        assert_eq!(sizes(&shapes[0]), "n=700 |s|=5");
        assert_eq!(sizes(shapes.last().unwrap()), "|s|=700");
    }

    #[test]
    fn a_guess_gets_larger_values_if_its_main_size_needs_them() {
        for guess in
            ["n: 1..10\na[n]: 1..100\nrequire distinct(a)\n", "n: 1..10, a: n..10\ns: [a-z]{n}\n"]
        {
            assert_eq!(parse(guess).stretched_extremes(700)[0].dimensions[0].largest, 700);
        }
    }

    #[test]
    fn a_guess_is_stretched_in_its_main_size_alone() {
        let guess =
            parse("t: 1..10\nrepeat t\nn: 1..10\nrepeat n\ns: [a-z]{1..5}, k: 1..n\nend\nend\n");
        assert_eq!(sizes(&guess.stretched_extremes(700)[0]), "n=700 |s|=5");
        assert_eq!(sizes(&parse("n: 1..10\n").stretched_extremes(700)[0]), "n=700");
        assert_eq!(
            sizes(&parse("n: 1..900\na[n]: 1..999\n").up_to(20).extremes()[0]),
            "n=20 a=999"
        );
    }
}
