//! Finds the layout that fits every example and takes the least to describe.
//!
//! It grows lists of parts, one part at a time. A loop's body is suggested by the loop's first time
//! round, and then has to fit all the others.

use std::collections::{BTreeMap, HashMap};

use super::fit::Fit;
use super::layout::{Cursor, Length, Lines, Part, Slot, lines_of};

/// Of the lists that have got to the same place this many go on, and of all, this many.
const RIVALS: usize = 4;
const BEAM: usize = 24;
/// The search gives up after this many tries, or after passing over the examples this many times.
const MOST_TRIES: usize = 60_000;
const MOST_PASSES: usize = 100;
/// The most tokens on a line that are told apart; more are a row.
const MOST_FIXED: usize = 8;
const MOST_TAGS: usize = 6;
const MANY_LINES: usize = 200;
const SKIMMED_TESTS: usize = 30;

#[derive(Clone)]
struct Candidate<'a> {
    parts: Vec<Part>,
    /// Where the parts end, in each example.
    cursors: Vec<Cursor<'a>>,
    next_slot: Slot,
    cost: u32,
}

/// What a list of parts is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Level {
    Input,
    /// The body of a loop that starts the input, which may have all that an input has.
    Test,
    /// The body of any other loop: at most this many lines.
    Lines(usize),
}

struct Search {
    tries_left: usize,
    tokens_left: usize,
}

/// The layouts that fit all of `examples`, simplest first.
/// Of long examples, the first few tests are tried first, and `fits` holds what they suggest to the rest.
pub fn layouts(examples: &[&Lines<'_>], fits: impl Fn(&Vec<Part>) -> bool) -> Vec<Vec<Part>> {
    let is_long = examples.iter().any(|lines| lines.len() > MANY_LINES);
    let mut skimmed = if is_long { search(examples, SKIMMED_TESTS) } else { Vec::new() };
    skimmed.retain(fits);
    if skimmed.is_empty() { search(examples, usize::MAX) } else { skimmed }
}

/// Of a loop over tests, only the first `most_tests` are looked at.
fn search(examples: &[&Lines<'_>], most_tests: usize) -> Vec<Vec<Part>> {
    let start = Candidate {
        parts: Vec::new(),
        cursors: examples.iter().map(|lines| Cursor { most_tests, ..Cursor::new(lines) }).collect(),
        next_slot: 0,
        cost: 0,
    };
    let tokens: usize = examples.iter().flat_map(|lines| lines.iter()).map(Vec::len).sum();
    let mut found =
        Search { tries_left: MOST_TRIES, tokens_left: MOST_PASSES * (tokens + MOST_TRIES) }
            .lists(start, Level::Input);
    found.retain(Candidate::is_at_end);
    found.sort_by_key(|candidate| candidate.cost);
    found.into_iter().map(|candidate| candidate.parts).collect()
}

/// Where in `text` each test starts, if its simplest layout is a count and that many tests.
pub fn starts_of_tests(text: &str) -> Option<Vec<usize>> {
    text.lines().next()?.trim().parse::<usize>().ok().filter(|count| *count > 1)?;
    let lines = lines_of(text);
    let fits = |layout: &Vec<Part>| {
        let mut cursor = Cursor::new(&lines);
        layout.iter().all(|part| cursor.walk(part, &mut |_| {}).is_some())
            && cursor.lines_left() == 0
    };
    let layout = layouts(&[&lines], fits).into_iter().next()?;
    let [count, Part::Repeat(Length::Linear(0, 1, 0), body)] = layout.as_slice() else {
        return None;
    };
    let mut cursor = Cursor::new(&lines);
    cursor.walk(count, &mut |_| {})?;
    let line_starts: Vec<_> =
        [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let test = |_| {
        let start = *line_starts.get(cursor.line)?;
        body.iter().try_for_each(|part| cursor.walk(part, &mut |_| {})).map(|()| start)
    };
    (0..lines[0][0].parse().ok()?).map::<Option<usize>, _>(test).collect()
}

impl Candidate<'_> {
    fn is_at_end(&self) -> bool {
        self.cursors.iter().all(|cursor| cursor.lines_left() == 0)
    }

    /// Each way to get a length from the latest few integers.
    fn lengths(&self) -> Vec<Length> {
        let is_integer = |slot: &Slot| {
            self.cursors.iter().all(|cursor| Length::Linear(*slot, 1, 0).at(cursor).is_some())
        };
        let mut slots: Vec<_> =
            (0..self.next_slot).rev().filter(is_integer).take(MOST_FIXED).collect();
        slots.reverse();
        let mut lengths = Vec::new();
        for (index, slot) in slots.iter().enumerate() {
            lengths.extend(
                [(1, 0), (1, -1), (1, 1), (2, 0), (2, -1)]
                    .map(|(times, plus)| Length::Linear(*slot, times, plus)),
            );
            lengths.extend([Length::PowerOfTwo(*slot), Length::Product(*slot, *slot)]);
            if let Some(next) = slots.get(index + 1) {
                lengths.extend([Length::Product(*slot, *next), Length::Sum(*slot, *next)]);
            }
        }
        lengths
    }

    /// The lines that the next one could be.
    fn lines(&self) -> Vec<Part> {
        let first = self.next_slot;
        let count = self.cursors[0].tokens().len();
        let line = |fixed, row| Part::Line { first, fixed, row };
        let mut lines = vec![line(0, Some(Length::Free)), line(1, Some(Length::Free))];
        lines.extend((count <= MOST_FIXED).then(|| line(count, None)));
        lines.extend((count > MOST_FIXED).then(|| line(0, Some(Length::Fixed(count)))));
        let earlier = self.lengths();
        for fixed in 0..=count.min(3) {
            let fitting = earlier
                .iter()
                .copied()
                .filter(|length| length.at(&self.cursors[0]) == Some(count - fixed));
            let own = (first..first + fixed).map(|slot| Length::Linear(slot, 1, 0));
            lines.extend(fitting.chain(own).map(|length| line(fixed, Some(length))));
        }
        lines
    }

    /// The next `count` lines, if their first tokens say how long they are, and those lengths differ.
    fn tagged(&self, count: Length) -> Option<Part> {
        let mut tags = BTreeMap::new();
        let mut total = 0;
        // For each tag, the most of each number after it.
        let mut highest = BTreeMap::<_, Vec<i64>>::new();
        for cursor in &self.cursors {
            for line in
                cursor.lines.iter().skip(cursor.line).take(count.at(cursor).unwrap_or(usize::MAX))
            {
                let (tag, rest) = line.split_first()?;
                if *tags.entry(*tag).or_insert(rest.len()) != rest.len()
                    || tags.len() > MOST_TAGS
                    || rest.len() > MOST_FIXED
                {
                    return None;
                }
                total += 1;
                // A count or a row's first value is no tag.
                if tag.parse::<i64>().is_ok_and(|number| number > 9 || cursor.line == 0) {
                    return None;
                }
                let known = highest.entry(*tag).or_insert(vec![0; rest.len()]);
                known
                    .iter_mut()
                    .zip(rest)
                    .for_each(|(most, token)| *most = token.parse().unwrap_or(0).max(*most));
            }
        }
        // `1 i x` and `2 l r` are equally long, and differ in how large their last number gets.
        let last = || highest.values().filter_map(|most| most.get(1..)?.last().copied());
        let are_numbered = tags.keys().eq(["1", "2"].iter()) && total >= 4;
        let differ = tags.values().min() < tags.values().max()
            || (are_numbered && last().max() > last().min().map(|least| 3 * least));
        let mut next = self.next_slot;
        let slots = |(tag, fields): (&&str, &usize)| {
            next += fields;
            (tag.to_string(), next - fields..next)
        };
        (differ && total > tags.len()).then(|| Part::Tagged(tags.iter().map(slots).collect()))
    }
}

impl Search {
    /// The lists of parts that can follow `start`.
    fn lists<'a>(&mut self, start: Candidate<'a>, level: Level) -> Vec<Candidate<'a>> {
        let mut all: Vec<Candidate<'a>> = Vec::new();
        let mut beam = vec![start];
        let most_parts = match level {
            Level::Input => 24,
            Level::Test => 8,
            Level::Lines(most) => most,
        };
        for _ in 0..most_parts {
            let best = all
                .iter()
                .filter(|done| level == Level::Input && done.is_at_end())
                .map(|done| done.cost)
                .min()
                .unwrap_or(u32::MAX);
            let open =
                beam.iter().filter(|candidate| !candidate.is_at_end() && candidate.cost < best);
            let mut longer: Vec<_> =
                open.flat_map(|candidate| self.extensions(candidate, level)).collect();
            longer.sort_by_key(|candidate| {
                (level != Level::Input || !candidate.is_at_end(), candidate.cost)
            });
            let mut rivals = HashMap::<(Vec<usize>, usize), usize>::new();
            longer.retain(|candidate| {
                let place = candidate.cursors.iter().map(|cursor| cursor.line).collect();
                // A loop costs more than the lines that it stands for, and may yet be all that fits the other tests.
                let loops = candidate
                    .parts
                    .iter()
                    .filter(|part| level == Level::Test && matches!(part, Part::Repeat(..)));
                let count = rivals.entry((place, loops.count())).or_default();
                *count += 1;
                *count <= RIVALS
            });
            // Lists with more loops must not all be crowded out by those with fewer.
            let mut kept = [0; 4];
            longer.retain(|candidate| {
                let loops = candidate
                    .parts
                    .iter()
                    .filter(|part| level == Level::Test && matches!(part, Part::Repeat(..)));
                let count = &mut kept[loops.count().min(3)];
                *count += 1;
                *count <= if level == Level::Test { BEAM / 2 } else { BEAM }
            });
            all.extend(longer.iter().cloned());
            beam = longer;
        }
        all
    }

    /// `candidate` with each part that can come next.
    fn extensions<'a>(&mut self, candidate: &Candidate<'a>, level: Level) -> Vec<Candidate<'a>> {
        let mut parts = candidate.lines();
        if !matches!(level, Level::Lines(_)) && self.tries_left > 0 {
            let mut counts = candidate.lengths();
            if level == Level::Input {
                let block = candidate.cursors[0]
                    .lines
                    .iter()
                    .skip(candidate.cursors[0].line)
                    .take_while(|line| !line.is_empty());
                counts.extend([Length::Free, Length::Fixed(block.count())]);
            }
            // The bodies depend only on which examples go round at all.
            let mut bodies = HashMap::<(Vec<bool>, Level), Vec<Vec<Part>>>::new();
            for count in counts {
                let rounds: Vec<_> = candidate
                    .cursors
                    .iter()
                    .map(|cursor| {
                        count.at(cursor).unwrap_or(if count == Length::Free {
                            cursor.lines_left()
                        } else {
                            usize::MAX
                        })
                    })
                    .collect();
                let fits = rounds
                    .iter()
                    .zip(&candidate.cursors)
                    .all(|(rounds, cursor)| *rounds <= cursor.lines_left());
                // The first test may be too small to show that it has a loop.
                let fewest = if level == Level::Test && matches!(count, Length::Linear(_, 1, 0)) {
                    1
                } else {
                    2
                };
                if !fits || rounds.iter().all(|rounds| *rounds < fewest) {
                    continue;
                }
                let is_plain = matches!(count, Length::Linear(_, 1, 0) | Length::Free);
                let starts_input = level == Level::Input
                    && matches!(candidate.parts[..], [] | [Part::Line { row: None, .. }]);
                let inner = match (is_plain, starts_input) {
                    (true, true) if candidate.parts.is_empty() || count != Length::Free => {
                        Level::Test
                    }
                    (true, _) if level == Level::Input => Level::Lines(3),
                    _ => Level::Lines(1),
                };
                let bodies = bodies
                    .entry((rounds.iter().map(|rounds| *rounds > 0).collect(), inner))
                    .or_insert_with_key(|(goes_round, _)| {
                        let cursors = candidate
                            .cursors
                            .iter()
                            .zip(goes_round)
                            .filter(|(_, goes)| **goes)
                            .map(|(cursor, _)| cursor.clone())
                            .collect();
                        let start = Candidate {
                            parts: Vec::new(),
                            cursors,
                            next_slot: candidate.next_slot,
                            cost: 0,
                        };
                        // One loop must not use up the tries of all that comes after it.
                        let kept = self.tries_left - self.tries_left / 3;
                        self.tries_left -= kept;
                        let bodies = self.lists(start, inner);
                        self.tries_left += kept;
                        bodies.into_iter().map(|body| body.parts).collect()
                    });
                let bodies = bodies.iter().cloned();
                parts.extend(
                    bodies
                        .chain(candidate.tagged(count).map(|line| vec![line]))
                        .map(|body| Part::Repeat(count, body)),
                );
            }
        }
        parts.into_iter().filter_map(|part| self.extended(candidate, part, level)).collect()
    }

    fn extended<'a>(
        &mut self,
        candidate: &Candidate<'a>,
        part: Part,
        level: Level,
    ) -> Option<Candidate<'a>> {
        self.tries_left = self.tries_left.checked_sub(1).filter(|_| self.tokens_left > 0)?;
        let mut cursors = candidate.cursors.clone();
        let mut fit = Fit::new(cursors.len(), level == Level::Input);
        for cursor in &mut cursors {
            cursor.walk(&part, &mut |passed| {
                self.tokens_left = self.tokens_left.saturating_sub(1);
                fit.note(passed);
            })?;
            if matches!(part, Part::Repeat(Length::Fixed(_), _)) && !cursor.tokens().is_empty() {
                return None;
            }
        }
        let cost = candidate.cost + fit.total(&part, &candidate.parts)?;
        Some(Candidate {
            next_slot: part.slots().end,
            parts: [candidate.parts.clone(), vec![part]].concat(),
            cursors,
            cost,
        })
    }
}
