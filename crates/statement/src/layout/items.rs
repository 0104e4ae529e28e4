//! The fields that a part of a sentence puts on a line: "two integers n and k, and a string s".

use std::collections::HashSet;
use std::ops::Range;

use judge_input::tree::Term;

use super::group::{Values, fields};
use super::{Field, Noun, Plan};
use crate::layout::group::MOST_UNNAMED;
use crate::lists::is_listed;
use crate::text::Token;
use crate::text::terms::{base, flat, is_index, members};

pub struct Scanner<'a> {
    pub tokens: &'a [Token],
    pub sentence: usize,
    pub plan: &'a Plan,
    /// The variables that some comparison on the page has.
    pub bounded: &'a HashSet<String>,
}

pub struct Items {
    pub fields: Vec<Field>,
    /// The tokens that say what the values are. What follows says what they mean.
    pub head: Range<usize>,
}

fn noun_of(word: &str) -> Option<(Noun, bool)> {
    let lists = [
        ("number", Noun::Number, false),
        ("numbers", Noun::Number, true),
        ("word", Noun::Word, false),
        ("words", Noun::Word, true),
        ("letter", Noun::Letter, false),
        ("letters", Noun::Letters, true),
        ("row", Noun::Unknown, true),
    ];
    lists
        .into_iter()
        .find(|(list, ..)| is_listed(word, list))
        .map(|(_, noun, is_plural)| (noun, is_plural))
}

impl Scanner<'_> {
    fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", Token::word)
    }

    /// The place of the noun that follows `at`, if only adjectives stand before it.
    fn noun_after(&self, at: usize) -> Option<usize> {
        let is_passed = |place: &usize| {
            is_listed(self.word(*place), "adjective")
                && (noun_of(self.word(*place)).is_none() || noun_of(self.word(place + 1)).is_some())
        };
        let noun = (at + 1..).find(|place| !is_passed(place))?;
        // "The number of" starts what a value means.
        let is_gloss = self.word(noun) == "number" && self.word(noun + 1) == "of";
        noun_of(self.word(noun)).filter(|_| !is_gloss).map(|_| noun)
    }

    fn is_new(&self, variable: &Term) -> bool {
        base(variable).is_some_and(|name| !is_index(name)) && !self.plan.knows(variable)
    }

    fn is_bounded(&self, variable: &Term) -> bool {
        let written = Field::of(variable, Noun::Unknown, (0, 0)).written;
        self.bounded.contains(&written)
            || base(variable).is_some_and(|name| self.bounded.contains(name))
    }

    /// Whether a quantity and a noun start at `at`.
    fn starts_group(&self, at: usize) -> bool {
        let is_quantity = matches!(self.word(at), "a" | "an" | "one" | "the")
            || self.tokens.get(at).and_then(Token::term).is_some();
        (is_quantity && self.noun_after(at).is_some())
            || matches!(self.word(at), "integer" | "integers" | "string")
    }

    /// The fields in `part`, if it lists any.
    pub fn items(&self, part: Range<usize>) -> Option<Items> {
        let mut depth = 0usize;
        let outside: Vec<usize> = part
            .clone()
            .filter(|at| {
                let was_outside = depth == 0;
                depth = (depth + usize::from(self.word(*at) == "("))
                    .saturating_sub(usize::from(self.word(*at) == ")"));
                was_outside && depth == 0
            })
            .collect();
        let is_verb =
            |at: usize| at.wrapping_add(1) == part.start || is_listed(self.word(at), "holds");
        let mut starts = (0..outside.len()).filter(|start| {
            let at = outside[*start];
            is_verb(at.wrapping_sub(1)) || (self.starts_group(at) && self.word(at) != "the")
        });
        let found =
            starts.find_map(|start| Some((outside[start], self.groups(&outside[start..])?)));
        // "…describe the houses (x_i, y_i)" has only names, with their bounds.
        let is_bounded_here =
            self.tokens[part.clone()].iter().any(|token| !token.claims().is_empty());
        let bare = || (part.start, (vec![Values::at(part.start)], part.start));
        let (start, (mut groups, head_end)) = found.or(is_bounded_here.then(bare))?;
        let mut taken: Vec<String> =
            groups.iter().flat_map(|group| &group.names).map(|(name, _)| flat(name)).collect();
        groups.iter_mut().for_each(|group| self.complete(group, part.end, &mut taken));
        groups.retain(|group| head_end > start || !group.names.is_empty());
        let fields: Vec<_> =
            groups.into_iter().flat_map(|group| fields(group, self.sentence)).collect();
        (!fields.is_empty()).then_some(Items { fields, head: start..head_end })
    }

    /// The groups from the first of `places` on, and where the first one's head ends.
    fn groups(&self, places: &[usize]) -> Option<(Vec<Values>, usize)> {
        let (first, mut taken) = self.group(places)?;
        let head_end = places.get(taken).copied().unwrap_or(places[places.len() - 1] + 1);
        let mut groups = vec![first];
        let mut is_in_gloss = false;
        while let Some(at) = places.get(taken) {
            let joins = matches!(self.word(*at), "and" | "then" | "," | ";" | ":")
                || (self.word(*at) == "by"
                    && matches!(self.word(at.wrapping_sub(1)), "followed" | "line"));
            let is_sure = matches!(self.word(*at), "by" | "then");
            is_in_gloss |= !joins && !matches!(self.word(*at), "followed" | "follow" | "follows");
            taken += 1;
            let next = (joins && places.get(taken).is_some_and(|next| self.starts_group(*next)))
                .then(|| self.group(&places[taken..]))
                .flatten();
            let Some((group, length)) = next else { continue };
            let has_name = !group.sequences.is_empty()
                || group
                    .names
                    .iter()
                    .any(|(name, _)| self.is_new(name) && (self.is_bounded(name) || !is_in_gloss));
            let is_known = |name: &Term| {
                let is_same = |known: &Term| {
                    known == name || (base(known) == base(name) && name.parts().is_empty())
                };
                groups.iter().any(|known| {
                    known.names.iter().any(|(known, _)| is_same(known))
                        || known.sequences.iter().any(|(row, _)| base(name) == Some(&row.name))
                })
            };
            let is_repeat = group.names.iter().any(|(name, _)| is_known(name));
            let is_unnamed_next = self.word(*at) == "and"
                && self.word(group.start) != "the"
                && (!is_in_gloss || group.noun == Noun::Word);
            if (has_name || is_sure || is_unnamed_next) && !is_repeat && self.word(*at) != ":" {
                groups.push(group);
                taken += length;
            }
        }
        Some((groups, head_end))
    }

    /// The group that `places` start with, and how many of them it takes.
    fn group(&self, places: &[usize]) -> Option<(Values, usize)> {
        let mut group = Values::at(*places.first()?);
        let mut taken = 0;
        let mut has_noun = false;
        for (place, at) in places.iter().copied().enumerate() {
            let (word, before) = (self.word(at), self.word(at.wrapping_sub(1)));
            let is_named = !group.names.is_empty() || !group.sequences.is_empty();
            let is_length = matches!(before, "length" | "size")
                || matches!(self.word(at.wrapping_sub(2)), "length" | "size")
                    && matches!(before, "exactly" | "of");
            match &self.tokens[at] {
                Token::Term(length) if is_length && has_noun => group.length = Some(length.clone()),
                Token::Term(_)
                    if matches!(before, "most" | "least" | "than" | "to" | "from" | "between") =>
                {
                    break;
                }
                Token::Term(count)
                    if self.noun_after(at).is_some_and(|noun| {
                        noun_of(self.word(noun)).is_some_and(|(_, is_plural)| is_plural)
                            || count.constant().is_some()
                            || self.plan.knows(count)
                    }) =>
                {
                    match (has_noun, group.is_row || group.noun == Noun::Word || before == "of") {
                        (false, _) if !is_named => group.count = Some(count.clone()),
                        (true, true) if !matches!(before, "and" | ",") => {
                            group.length = Some(count.clone())
                        }
                        _ => break,
                    }
                }
                // "Its two endpoints u and v."
                Token::Term(count @ Term::Integer(2..=4))
                    if !has_noun
                        && !is_named
                        && self
                            .tokens
                            .get(at + 2)
                            .and_then(Token::term)
                            .and_then(base)
                            .is_some() =>
                {
                    (group.count, has_noun) = (Some(count.clone()), true);
                }
                Token::Word(_)
                    if has_noun
                        && group.noun == Noun::Unknown
                        && before.is_empty()
                        && !is_named
                        && group.count.is_some()
                        && noun_of(word).is_none() => {}
                Token::Term(named) if members(named).iter().all(|name| base(name).is_some()) => {
                    let is_listing = matches!(before, "," | "and")
                        || !is_named
                        || before.is_empty()
                        || before == ")";
                    let is_full = group
                        .count
                        .as_ref()
                        .and_then(Term::constant)
                        .or((has_noun && !group.is_plural).then_some(1))
                        == Some(group.names.len() as i128);
                    let is_repeat = group.names.iter().any(|(name, _)| name == named);
                    if !is_listing
                        || is_repeat
                        || (is_full && group.count.is_some())
                        || (before == "of" && !has_noun)
                        || (is_full && !self.is_bounded(named))
                    {
                        break;
                    }
                    if group.sequences.is_empty() {
                        group.names.extend(members(named).iter().map(|name| (name.clone(), at)));
                    }
                }
                Token::Sequence(sequence) if !sequence.name.is_empty() => {
                    group.sequences.push((sequence.clone(), at))
                }
                Token::Relation(_) if !is_named && has_noun => {}
                Token::Word(_) if matches!(word, "it" | "its" | "their") => continue,
                Token::Word(_) if matches!(word, "pair" | "couple") && !has_noun => {
                    group.count = Some(Term::Integer(2))
                }
                Token::Word(_) if word == "pairs" && group.count.is_none() && !has_noun => {
                    group.count = Some(Term::Integer(2))
                }
                Token::Word(_) => match noun_of(word)
                    .filter(|_| !(word == "number" && self.word(at + 1) == "of"))
                {
                    Some(_)
                        if has_noun
                            && matches!(before, "and" | "," | "the" | "a" | "an")
                            && is_named =>
                    {
                        break;
                    }
                    Some((noun, is_plural)) => {
                        group.is_row |= is_listed(word, "row");
                        let is_made_of_letters = noun == Noun::Letters && has_noun;
                        if is_made_of_letters
                            && !(group.noun == Noun::Number && group.length.is_none())
                        {
                            (group.noun, group.is_row) = (Noun::Word, false);
                        } else if group.noun == Noun::Word
                            && (is_listed(word, "numbers") || word == "integer")
                            && !is_named
                        {
                            // "A string containing four integers" is a line.
                            (group.noun, group.is_plural, group.count) =
                                (noun, is_plural, group.length.take());
                        } else if group.noun == Noun::Unknown
                            || (group.noun != Noun::Word
                                && !is_named
                                && group.noun != Noun::Decimal)
                        {
                            (group.noun, group.is_plural) = (noun, is_plural);
                        }
                        has_noun = true;
                    }
                    None if is_listed(word, "decimal") && word != "decimal" => {
                        (group.noun, has_noun) = (Noun::Decimal, true)
                    }
                    None if matches!(word, "a" | "an" | "the" | "one")
                        && is_named
                        && !matches!(before, "of") =>
                    {
                        break;
                    }
                    None if matches!(word, "a" | "an" | "the" | "one" | "of" | "each")
                        || is_listed(word, "adjective") =>
                    {
                        continue;
                    }
                    None if matches!(
                        word,
                        "length"
                            | "size"
                            | "consisting"
                            | "containing"
                            | "with"
                            | "composed"
                            | "made"
                    ) && has_noun =>
                    {
                        continue;
                    }
                    None if matches!(word, "is" | "are" | "given" | "follow")
                        && has_noun
                        && !is_named =>
                    {
                        continue;
                    }
                    None if matches!(word, "," | "and") && (is_named || has_noun) => continue,
                    // "Two integers: n and m" goes on with the names.
                    None if matches!(word, ":" | "—") && has_noun && !is_named => continue,
                    None => break,
                },
                _ => break,
            }
            taken = place + 1;
        }
        let is_named = !group.sequences.is_empty()
            || group.names.iter().any(|(name, _)| self.is_new(name) || has_noun);
        let is_definite = self.word(group.start) == "the" && group.count.is_none();
        if is_named || (has_noun && !is_definite) {
            return Some((group, taken));
        }
        // "The number of test cases t" has its name after what it means.
        let rest = places.iter().take_while(|at| {
            !matches!(self.word(**at), "contains" | "each" | "follow" | "follows")
        });
        let is_name = |term: &Term| self.is_new(term) && self.is_bounded(term);
        let named = rest.copied().find(|at| match &self.tokens[*at] {
            Token::Term(term) => is_name(term),
            Token::Sequence(sequence) => !sequence.name.is_empty(),
            Token::Relation(claims) => claims.iter().flat_map(Term::parts).any(is_name),
            _ => false,
        })?;
        let from = places.iter().position(|at| *at == named).filter(|from| {
            *from > 0 && is_listed(self.word(group.start.wrapping_sub(1)), "holds")
        })?;
        match self.group(&places[from..]) {
            Some((group, length)) => Some((group, from + length)),
            None => Some((
                Values { noun: Noun::Unknown, is_plural: false, is_row: false, ..group },
                from,
            )),
        }
    }

    /// Finds the names that a group lacks, among the bounded variables in the rest of its part.
    fn complete(&self, group: &mut Values, end: usize, taken: &mut Vec<String>) {
        let wanted = match group.count.as_ref().map(Term::constant) {
            _ if !group.sequences.is_empty() => 0,
            Some(Some(count)) if group.noun != Noun::Letters && count <= 2 * MOST_UNNAMED => {
                count as usize
            }
            None if !group.is_row
                && (group.is_plural || group.noun == Noun::Unknown)
                && group.noun != Noun::Letters =>
            {
                usize::MAX
            }
            _ => 1,
        };
        for at in group.start..end {
            let candidates: Vec<Term> = match &self.tokens[at] {
                Token::Term(term) => members(term).to_vec(),
                Token::Relation(claims) => claims
                    .iter()
                    .flat_map(Term::parts)
                    .map(|part| match part {
                        Term::Call(_, inside) if inside.len() == 1 => inside[0].clone(),
                        other => other.clone(),
                    })
                    .collect(),
                Token::Sequence(sequence)
                    if group.names.is_empty() && wanted == 1 && !sequence.name.is_empty() =>
                {
                    return group.sequences.push((sequence.clone(), at));
                }
                _ => continue,
            };
            // With no count, only a variable with its bounds right beside it is one more field.
            let has_own_bounds = !self.tokens[at].claims().is_empty()
                || self.word(at + 1) == "("
                || matches!(self.word(at + 1), "," | "—")
                    && matches!(self.word(at.wrapping_sub(1)), "and" | "," | ";");
            for name in candidates {
                let written = Field::of(&name, Noun::Unknown, (0, 0)).written;
                let is_taken = taken.iter().any(|known| {
                    *known == flat(&name)
                        || Field::of(&Term::name(known), Noun::Unknown, (0, 0)).written == written
                });
                let is_wanted =
                    group.names.len() < wanted && (wanted != usize::MAX || has_own_bounds);
                if is_wanted && !is_taken && self.is_new(&name) && self.is_bounded(&name) {
                    taken.push(flat(&name));
                    group.names.push((name, at));
                }
            }
        }
    }
}
