//! Values of one kind on a line, and the fields that they are.

use judge_input::tree::Term;

use super::{Extent, Field, Noun};
use crate::text::Sequence;
use crate::text::terms::base;

/// More numbers than this, with no names of their own, are a row.
pub(super) const MOST_UNNAMED: i128 = 6;

/// Values of one kind.
pub(super) struct Values {
    pub noun: Noun,
    pub count: Option<Term>,
    pub is_plural: bool,
    pub is_row: bool,
    pub length: Option<Term>,
    pub names: Vec<(Term, usize)>,
    pub sequences: Vec<(Sequence, usize)>,
    pub start: usize,
}

impl Values {
    pub fn at(start: usize) -> Self {
        let (names, sequences) = (Vec::new(), Vec::new());
        Self {
            noun: Noun::Unknown,
            count: None,
            is_plural: false,
            is_row: false,
            length: None,
            names,
            sequences,
            start,
        }
    }
}

pub fn fields(group: Values, sentence: usize) -> Vec<Field> {
    let field = |name: &Term, at: usize| Field::of(name, group.noun, (sentence, at));
    let unnamed = || field(&Term::name(""), group.start + 1);
    let constant = group.count.as_ref().and_then(Term::constant);
    let is_word = matches!(group.noun, Noun::Word);
    let stated = if is_word && !group.is_plural {
        group.length.clone()
    } else {
        group.length.clone().or(group.count.clone())
    };
    if !group.sequences.is_empty() {
        let row = |(sequence, at): &(Sequence, usize)| {
            let first = sequence.first.constant().unwrap_or(1);
            let length = stated
                .clone()
                .filter(|_| group.sequences.len() == 1)
                .unwrap_or(sequence.last.clone() + (1 - first));
            let noun = if group.noun == Noun::Word && group.is_plural {
                Noun::Unknown
            } else {
                group.noun
            };
            Field {
                extent: Extent::Counted(length),
                first,
                noun,
                ..field(&Term::name(&sequence.name), *at)
            }
        };
        let is_apart = |(name, _): &&(Term, usize)| {
            group.sequences.iter().all(|(row, _)| base(name) != Some(&row.name))
                && !group.is_row
                && !is_word
        };
        let singles = group.names.iter().filter(is_apart).map(|(name, at)| field(name, *at));
        return singles.chain(group.sequences.iter().map(row)).collect();
    }
    let mut fields: Vec<_> = group.names.iter().map(|(name, at)| field(name, *at)).collect();
    let are_singles = match constant {
        _ if group.is_row => false,
        Some(count) if count == fields.len() as i128 => true,
        Some(count) => {
            group.noun != Noun::Letters && count <= MOST_UNNAMED && (fields.len() != 1 || is_word)
        }
        None => group.count.is_none() && (fields.len() > 1 || !group.is_plural),
    };
    if are_singles {
        fields.resize_with(
            constant.map_or(fields.len().max(1), |count| count.max(1) as usize),
            unnamed,
        );
        for field in &mut fields {
            field.noun = if field.noun == Noun::Letters { Noun::Unknown } else { field.noun };
            field.extent =
                group.length.clone().filter(|_| is_word).map_or(Extent::One, Extent::Counted);
        }
        return fields;
    }
    let noun = if is_word { Noun::Unknown } else { group.noun };
    let extent = if is_word { group.count.clone() } else { stated }
        .map_or(Extent::Uncounted, Extent::Counted);
    vec![Field { extent, noun, ..fields.into_iter().next().unwrap_or_else(unnamed) }]
}
