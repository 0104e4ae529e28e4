//! A format for some examples, at any latitude.

use super::evidence::{Evidence, integer};
use super::latitude::Latitude;
use super::layout::{Length, Lines, Part, lines_of};
use super::search::layouts;
use super::values::{alphabet, widened};
use super::writer::write;
use crate::language::format::Format;
use crate::language::interval::Interval;
use crate::language::tree::{Item, LineKind, Span, Tree, Values};

/// The layout is looked for in the smallest few examples, and then held to them all.
const SEARCHED: usize = 12;
const SEARCHED_BYTES: usize = 20_000;

pub struct Guess<'a> {
    texts: Vec<&'a str>,
    examples: Vec<Lines<'a>>,
    layout: Option<Vec<Part>>,
}

impl<'a> Guess<'a> {
    pub fn new(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut texts: Vec<_> =
            texts.into_iter().filter(|text| !text.trim_ascii().is_empty()).collect();
        texts.sort_by_key(|text| (text.len(), *text));
        texts.dedup();
        let mut guess = Self {
            examples: texts.iter().map(|text| lines_of(text)).collect(),
            texts,
            layout: None,
        };
        let small = guess
            .texts
            .iter()
            .take(SEARCHED)
            .take_while(|text| text.len() <= SEARCHED_BYTES)
            .count()
            .max(1);
        let mut searched: Vec<_> = guess.examples.iter().take(small).collect();
        while !searched.is_empty() && searched.len() <= small + 3 {
            let candidates =
                layouts(&searched, |layout| Evidence::gather(layout, &guess.examples).is_some());
            guess.layout = candidates
                .iter()
                .take(8)
                .find(|layout| guess.accepting(layout, Latitude::AsSeen).is_some())
                .cloned();
            // An example that the best layout does not fit shows what the small ones did not.
            let misfit = candidates.first().and_then(|best| {
                guess
                    .examples
                    .iter()
                    .find(|lines| Evidence::gather(best, std::slice::from_ref(lines)).is_none())
            });
            match misfit {
                Some(lines) if guess.layout.is_none() => searched.push(lines),
                _ => break,
            }
        }
        let says_little = |part: &Part| {
            matches!(part, Part::Repeat(Length::Free, _))
                && part.lengths()[1..].contains(&Length::Free)
        };
        guess.layout.take_if(|layout| layout.iter().any(says_little));
        guess
    }

    /// Otherwise its format says only "lines of tokens", which is too little to make inputs from.
    pub fn has_structure(&self) -> bool {
        self.layout.is_some()
    }

    /// It accepts every example, unless those have more than 1,000 different letters.
    pub fn format(&self, latitude: Latitude) -> Option<Format> {
        let structured = self.layout.as_ref().and_then(|layout| {
            self.accepting(layout, latitude).or_else(|| self.accepting(layout, Latitude::AsSeen))
        });
        structured.or_else(|| self.checked(&self.lines_of_tokens(latitude)))
    }

    fn accepting(&self, layout: &[Part], latitude: Latitude) -> Option<Format> {
        self.checked(&write(layout, &Evidence::gather(layout, &self.examples)?, latitude))
    }

    fn checked(&self, tree: &Tree) -> Option<Format> {
        let format = Format::of(tree, "the inferred format")
            .inspect_err(|error| tracing::debug!("{error}"))
            .ok()?;
        let accepts = |example: &&str| {
            format
                .validate(example)
                .inspect_err(|why| tracing::debug!("not inferred, since {why}:\n{tree}"))
                .is_ok()
        };
        self.texts.iter().all(accepts).then_some(format)
    }

    fn lines_of_tokens(&self, latitude: Latitude) -> Tree {
        let lines = || self.examples.iter().flatten();
        let tokens: Vec<_> = lines().flatten().copied().collect();
        let up_to = |low: usize, most: Option<usize>| {
            Span::from(Interval { low: low as i128, high: most.unwrap_or(1).max(1) as i128 })
        };
        let values = match tokens.iter().map(|token| integer(token)).collect::<Option<Vec<_>>>() {
            Some(values) => widened(&values, latitude),
            None => Values::word(
                alphabet(&tokens, latitude),
                up_to(1, tokens.iter().map(|token| token.chars().count()).max()),
            ),
        };
        let row =
            up_to(lines().map(Vec::len).min().unwrap_or(1).min(1), lines().map(Vec::len).max());
        let line = LineKind::Items(vec![Item::field("a", Some(row), values)]);
        Tree {
            lines: vec![
                LineKind::Repeat(
                    Some(up_to(1, self.examples.iter().map(Vec::len).max())),
                    vec![line.into()],
                )
                .into(),
            ],
        }
    }
}
