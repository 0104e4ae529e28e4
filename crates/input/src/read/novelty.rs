//! How an input goes beyond some examples, for a person to hold against the statement.

use std::collections::BTreeSet;

use super::document::{Document, Node};
use super::reach::Seen;
use crate::infer::{Guess, Latitude};
use crate::language::format::{Demand, Format, Kind, Shape};

/// What one field's values are like in some inputs.
#[derive(Clone, Default)]
struct Values {
    range: Option<(i128, i128)>,
    /// The numbers of the row or the loop that is being read.
    row: Vec<i128>,
    repeats: bool,
    rises: bool,
    falls: bool,
}

impl Values {
    fn end_row(&mut self) {
        self.rises |= self.row.windows(2).any(|pair| pair[0] < pair[1]);
        self.falls |= self.row.windows(2).any(|pair| pair[0] > pair[1]);
        self.repeats |= BTreeSet::from_iter(&self.row).len() < self.row.len();
        self.row.clear();
    }
}

fn values_in(format: &Format, documents: &[Document]) -> Vec<Values> {
    let mut all = vec![Values::default(); format.fields.len()];
    for document in documents {
        format.walk(document, &mut |seen, _| match seen {
            Seen::Value(id, value) => {
                let (least, most) = all[id].range.unwrap_or((value, value));
                all[id].range = Some((least.min(value), most.max(value)));
                all[id].row.push(value);
            }
            Seen::Rounds(id, _) => {
                all[format.loops[id].fields.clone()].iter_mut().for_each(Values::end_row)
            }
        });
        all.iter_mut().for_each(Values::end_row);
    }
    all
}

/// Phrases such as "has a 0 in `a`; the samples' least is 1".
pub fn novelties(input: &str, samples: &[String]) -> Vec<String> {
    let texts = || samples.iter().map(String::as_str);
    let guess = Guess::new(texts().chain([input]));
    let Some(format) = guess.format(Latitude::AsSeen).filter(|_| !samples.is_empty()) else {
        return Vec::new();
    };
    let read = |texts: &mut dyn Iterator<Item = &str>| {
        Vec::from_iter(texts.filter_map(|text| format.read(text).ok()))
    };
    let old = values_in(&format, &read(&mut texts()));
    let new = values_in(&format, &read(&mut [input].into_iter()));

    let mut phrases = Vec::new();
    for ((field, old), new) in format.fields.iter().zip(old).zip(new) {
        let (Some((least, most)), Some((low, high))) = (old.range, new.range) else { continue };
        let name = &field.name;
        let is_number = matches!(field.kind, Kind::Integer | Kind::Decimal(_));
        let shown = |value: i128| {
            let mut text = String::new();
            match field.kind {
                Kind::Word { .. } => {
                    text = format!("length {}", value + field.extra_letters() as i128)
                }
                _ => Node::Number(value).write(field, &mut text),
            }
            text
        };
        if low < least && !matches!(field.kind, Kind::Choice(_)) {
            let (low, least) = (shown(low), shown(least));
            phrases.push(format!("has {low} for `{name}`; the samples' least is {least}"));
        }
        if high > most && !matches!(field.kind, Kind::Choice(_)) {
            let (high, most) = (shown(high), shown(most));
            phrases.push(format!("has {high} for `{name}`; the samples' most is {most}"));
        }
        if is_number && new.repeats && !old.repeats {
            phrases.push(format!("repeats a value of `{name}`; no sample does"));
        }
        if is_number
            && ((new.falls && old.rises && !old.falls) || (new.rises && old.falls && !old.rises))
        {
            phrases.push(format!("has `{name}` out of order; every sample has it in order"));
        }
    }
    let known: BTreeSet<_> = texts().flat_map(str::chars).collect();
    let letters: BTreeSet<_> =
        input.chars().filter(|letter| letter.is_alphabetic() && !known.contains(letter)).collect();
    if !letters.is_empty() {
        phrases.push(format!("has the letters `{}`; no sample does", String::from_iter(letters)));
    }
    let rules = Guess::new(texts())
        .format(Latitude::AsSeen)
        .map(|format| format.requirements)
        .unwrap_or_default();
    let is_kept = |text: &str| format.requirements.iter().any(|kept| kept.text == text);
    let is_named_above = |demand: &Demand| matches!(demand, Demand::Shape(Shape::Distinct | Shape::Sorted | Shape::Descending, fields) if fields.len() == 1);
    for broken in rules.iter().filter(|rule| !is_kept(&rule.text) && !is_named_above(&rule.demand))
    {
        phrases.push(format!("may break `{}`, which every sample keeps", broken.text));
    }
    phrases
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lower_values_and_repeats_are_named() {
        let samples = ["3\n4 1 9\n".to_owned(), "2\n7 2\n".to_owned()];
        assert_eq!(
            novelties("2\n0 0\n", &samples),
            ["has 0 for `a`; the samples' least is 1", "repeats a value of `a`; no sample does"]
        );
        assert_eq!(novelties("2\n4 2\n", &samples), [""; 0]);
    }
}
