//! Makes a failing input smaller until no single step keeps it failing.

use std::collections::{BTreeSet, HashSet};

use super::document::{Document, Place};
use super::lowering;
use super::shape::{self, Binding, Dimension};

/// Says whether a candidate still fails; `None` ends the shrinking.
pub type Test<'a> = &'a mut dyn FnMut(&str) -> Option<bool>;

struct Shrinker<'a> {
    best: Document,
    /// Without a validator, the only bindings that are trusted.
    known: Option<Vec<Binding>>,
    tried: HashSet<blake3::Hash>,
    test: Test<'a>,
}

/// The last candidate that `test` accepted is the result. Returns whether that is a local minimum,
/// and not just where `test` ended the work.
pub fn shrink(input: &str, has_validator: bool, test: Test<'_>) -> bool {
    let mut best = Document::parse(input);
    let evident = shape::evident(&best, None);
    if has_validator {
        lowering::aim_at_zero(&mut best);
    } else {
        lowering::aim_within_ranges(&mut best, &evident);
    }
    let known = (!has_validator).then(|| evident.iter().flat_map(Dimension::bindings).collect());
    Shrinker { best, known, tried: HashSet::from([blake3::hash(input.as_bytes())]), test }
        .run()
        .is_some()
}

impl Shrinker<'_> {
    fn run(&mut self) -> Option<()> {
        loop {
            while self.remove_items()? {}
            if !(self.renumber()? | self.lower_numbers()?) {
                return Some(());
            }
        }
    }

    fn attempt(&mut self, candidate: Document) -> Option<bool> {
        let text = candidate.to_string();
        let keeps_order = candidate.lines.iter().all(|line| {
            !line.is_sorted || line.numbers().is_some_and(|numbers| numbers.is_sorted())
        });
        let stands =
            keeps_order && self.tried.insert(blake3::hash(text.as_bytes())) && (self.test)(&text)?;
        if stands {
            self.best = candidate;
        }
        Some(stands)
    }

    fn dimensions(&self) -> Vec<Dimension> {
        match self.known.as_deref() {
            None => [shape::conceivable(&self.best), shape::uncounted(&self.best, true)].concat(),
            Some([]) => shape::uncounted(&self.best, false),
            known => shape::evident(&self.best, known),
        }
    }

    /// Tries each dimension without its halves, then its quarters, down to its single items.
    fn remove_items(&mut self) -> Option<bool> {
        let mut dimensions = self.dimensions();
        let mut index = 0;
        let mut progressed = false;
        while let Some(mut size) = dimensions.get(index).map(|dimension| dimension.len / 2) {
            while size > 0 {
                let mut start = 0;
                while let Some(dimension) = dimensions
                    .get(index)
                    .filter(|dimension| start < dimension.len && size < dimension.len)
                {
                    if self.attempt(
                        dimension.without(&self.best, start..dimension.len.min(start + size)),
                    )? {
                        (dimensions, progressed) = (self.dimensions(), true);
                    } else {
                        start += size;
                    }
                }
                size /= 2;
            }
            index += 1;
        }
        Some(progressed)
    }

    /// The numbers that may change, which leaves out those that count something.
    fn free_numbers(&self) -> Vec<(Place, i128, i128)> {
        let counters: HashSet<_> = shape::evident(&self.best, self.known.as_deref())
            .iter()
            .filter_map(|dimension| dimension.counter)
            .collect();
        let free =
            |place| Some((place, self.best.token(place).number()?, self.best.token(place).goal?));
        self.best.places().filter(|place| !counters.contains(place)).filter_map(free).collect()
    }

    /// Replaces the values by their ranks, which keeps every equality and order among them.
    fn renumber(&mut self) -> Option<bool> {
        let numbers: Vec<_> =
            self.free_numbers().into_iter().filter(|(_, value, goal)| value >= goal).collect();
        let values: Vec<_> = numbers
            .iter()
            .map(|(_, value, _)| *value)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        for first in [0, 1] {
            let mut candidate = self.best.clone();
            for (place, value, goal) in &numbers {
                let rank = values.partition_point(|other| other < value) as i128;
                candidate.set(*place, (first.max(*goal) + rank).min(*value));
            }
            if self.attempt(candidate)? {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Moves each number towards its goal; then each set of equal numbers, since a failure may need them equal.
    fn lower_numbers(&mut self) -> Option<bool> {
        let mut progressed = false;
        for (place, value, goal) in self.free_numbers() {
            progressed |= self.lower(&[place], value, goal)?;
        }
        let mut numbers = self.free_numbers();
        numbers.sort_by_key(|(_, value, goal)| (*value, *goal));
        for equal in
            numbers.chunk_by(|a, b| (a.1, a.2) == (b.1, b.2)).filter(|equal| equal.len() > 1)
        {
            progressed |= self.lower(
                &equal.iter().map(|(place, ..)| *place).collect::<Vec<_>>(),
                equal[0].1,
                equal[0].2,
            )?;
        }
        Some(progressed)
    }

    /// Tries the three values nearest the goal, and then bisects.
    fn lower(&mut self, places: &[Place], value: i128, goal: i128) -> Option<bool> {
        let sign = (value - goal).signum();
        let distance = (value - goal).abs();
        let mut low = 0;
        let mut high = distance;
        while low < high {
            let step = if low < 3 { low } else { low + (high - low) / 2 };
            let mut candidate = self.best.clone();
            places.iter().for_each(|place| candidate.set(*place, goal + sign * step));
            if self.attempt(candidate)? { high = step } else { low = step + 1 }
        }
        Some(high < distance)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn numbers(text: &str) -> Vec<Vec<i64>> {
        text.lines()
            .map(|line| line.split([' ', ',']).filter_map(|word| word.parse().ok()).collect())
            .collect()
    }

    /// Shrinks with no validator, and empty_is_error that every candidate is `well_formed`.
    fn shrunk(
        input: &str,
        well_formed: fn(&[Vec<i64>]) -> bool,
        fails: impl Fn(&str) -> bool,
    ) -> String {
        let mut best = input.to_owned();
        shrink(input, false, &mut |text| {
            assert!(well_formed(&numbers(text)), "malformed: {text:?}");
            Some(
                fails(text) && {
                    text.clone_into(&mut best);
                    true
                },
            )
        });
        best
    }

    #[test]
    fn lists_keep_their_count_and_their_range() {
        let list = |rows: &[Vec<i64>]| {
            rows.len() == 2
                && rows[1].len() == rows[0][0] as usize
                && rows[1].iter().all(|n| *n >= 12)
        };
        assert_eq!(
            shrunk("7 3\n50 12 900 33 41 77 19\n", list, |text| numbers(text)[1]
                .iter()
                .any(|n| *n >= 600)),
            "1 3\n600\n"
        );
    }

    #[test]
    fn rows_of_records_keep_their_fields() {
        let table = |rows: &[Vec<i64>]| {
            rows.len() == rows[0][0] as usize + 1 && rows[1..].iter().all(|row| row.len() == 3)
        };
        assert_eq!(
            shrunk("5\n1 5 9\n2 6 8\n1 77 9\n4 5 8\n7 8 8\n", table, |text| text.contains("77")),
            "1\n1 77 8\n"
        );
    }

    #[test]
    fn grids_lose_rows_and_columns() {
        assert_eq!(
            shrunk(
                "3 4\n....\n..#.\n....\n",
                |rows| rows.len() == rows[0][0] as usize + 1,
                |text| text.contains(".#")
            ),
            "1 2\n.#\n"
        );
        let square = |rows: &[Vec<i64>]| {
            rows[1..].iter().all(|row| row.len() + 1 == rows.len())
                && rows.len() == rows[0][0] as usize + 1
        };
        assert_eq!(
            shrunk("4\n1 2 1 2\n2 9 1 1\n1 1 2 2\n2 2 1 1\n", square, |text| text.contains('9')),
            "1\n9\n"
        );
    }

    #[test]
    fn test_cases_go_whole_and_shrink_inside() {
        let tests = |rows: &[Vec<i64>]| {
            rows.len() == 2 * rows[0][0] as usize + 1
                && rows[1..].chunks(2).all(|test| test[1].len() == test[0][0] as usize)
        };
        assert_eq!(
            shrunk("3\n2\n10 11\n4\n10 99 12 17\n5\n13 11 12 10 18\n", tests, |text| text
                .contains("99")),
            "1\n1\n99\n"
        );
    }

    #[test]
    fn uncounted_lists_keep_their_separators() {
        assert_eq!(
            shrunk("3,4,3,1,8,2,5,5\n", |rows| rows.len() == 1, |text| text.contains("8,")),
            "8,1\n"
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(400))]

        #[test]
        fn any_input_is_read_back_unchanged_and_shrinks_to_an_end(input in "(([0-4]|-1|12|ab|é)([ ,][0-4]){0,3}\n|\n){0,7}", validated: bool, salt: u8) {
            prop_assert_eq!(Document::parse(&input).to_string(), input.clone());
            let mut tries = 0;
            let ended = shrink(&input, validated, &mut |text| {
                tries += 1;
                (tries < 5000).then(|| blake3::hash(text.as_bytes()).as_bytes()[0] ^ salt < 80)
            });
            prop_assert!(ended);
        }
    }
}
