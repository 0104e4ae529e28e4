//! Finds the fields that a fact is about.

use judge_input::Operator;
use judge_input::tree::Term;

use super::claims::{Obstacle, SHAPES, UNCLEAR, UNKNOWN_NAME, UNSAYABLE, function, has_call};
use super::{Draft, Kind};
use crate::facts::Fact;
use crate::layout::{Field, FieldId, Noun};
use crate::page::Section;
use crate::phrases::IT;
use crate::text::terms::{TUPLE, base, is_index};

impl Draft<'_> {
    /// The fact's claim in the format's names: once for each field that it can mean.
    pub(super) fn with_subjects(&self, fact: &Fact) -> Result<Vec<Term>, Obstacle> {
        let fields = &self.account.plan.fields;
        let mut claim = fact.claim.clone();
        let names = fact.claim.names();
        let written = |id: FieldId| Term::name(&format!("@{id}"));
        let mut subjects = vec![None];
        if function(&claim) == "letters" {
            let is_field = |term: &Term| {
                base(term).is_some_and(|name| self.names.field(name, fact.place.0).is_some())
            };
            if claim.parts()[1].parts().into_iter().any(is_field) {
                return Err(UNCLEAR);
            }
            claim = claim.rewritten(&|term| {
                base(term).filter(|name| *name != IT).map(|letter| Term::Text(letter.into()))
            });
        } else if let Term::Any(_) = claim {
            // In `s_i ∈ {L, R}`, the letters are no variables.
            let is_letter = |term: &Term| matches!(term, Term::Name(name) if name.text.len() == 1 && !is_index(&name.text) && self.names.field(&name.text, fact.place.0).is_none());
            claim = claim.rewritten(&|term| is_letter(term).then(|| Term::Text(term.to_string())));
        }
        let says_all = self.account.sentences[fact.place.0].1.words().any(|word| word == "all");
        let is_many =
            |name: &&str| self.names.field(name, fact.place.0).is_some_and(|id| self.is_many(id));
        // "The s_i and t_i are all distinct" is more than that each s_i differs from its t_i.
        let is_of_two_rows = function(&claim) == "distinct"
            && claim.parts().len() > 1
            && says_all
            && names.iter().any(is_many);
        if names == ["unsayable"] || is_of_two_rows {
            return Err(UNSAYABLE);
        }
        if names == ["apart"] {
            let pairs = self
                .pairs()
                .into_iter()
                .rfind(|[first, _]| fields[*first].place.0 <= fact.place.0)
                .ok_or(UNCLEAR)?;
            let height = Some(pairs[1] + 1)
                .filter(|id| fields.get(*id).is_some_and(|field| field.written == "z"));
            let place = pairs.into_iter().chain(height).map(|id| Term::name(self.name(id)));
            return Ok(vec![Term::call("distinct", [Term::call(TUPLE, Vec::from_iter(place))])]);
        } else if names == ["unlike"] {
            let own = self.fields().skip(1).map(|id| Term::name(self.name(id)));
            return Ok(vec![Term::call("distinct", [Term::call(TUPLE, Vec::from_iter(own))])]);
        } else if names.contains(&"count") || names.contains(&"words") {
            let total = self.whole_size(names.contains(&"words")).ok_or(UNCLEAR)?;
            claim = claim.rewritten(&|term| {
                matches!(base(term), Some("count" | "words")).then(|| total.clone())
            });
        } else if names.contains(&IT) {
            let ids = self.described(fact).ok_or(UNCLEAR)?;
            match function(&claim) {
                "distinct" => {
                    claim = Term::call("distinct", Vec::from_iter(ids.into_iter().map(written)))
                }
                _ => subjects = ids.into_iter().map(Some).collect(),
            }
        }
        // A list of constraints is about each field of a name; `a_i` may be about `a_1` and `a_2`.
        let is_listed_apart = fields.iter().all(|field| field.place.0 != fact.place.0)
            && self.account.sentences[fact.place.0].0 != Section::Input;
        let mut views: Vec<_> = fields
            .iter()
            .filter(|field| is_listed_apart && names.contains(&field.written.as_str()))
            .map(|field| field.place.0)
            .collect();
        views.push(if views.is_empty() { fact.place.0 } else { views[0] });
        let is_family = |stem: &str| {
            self.names.field(stem, fact.place.0).is_none()
                && self.names.field(&format!("{stem}1"), fact.place.0).is_some()
        };
        let stem_of = |term: &Term| {
            Some(Field::of(term, Noun::Unknown, (0, 0)).written)
                .filter(|stem| base(term).is_some() && is_family(stem))
        };
        let family: Vec<_> = (0..10)
            .map(|number| {
                claim.rewritten(&|term| Some(Term::name(&format!("{}{number}", stem_of(term)?))))
            })
            .collect();
        let mut claims = Vec::new();
        for (view, subject) in
            views.iter().flat_map(|view| subjects.iter().map(move |subject| (*view, subject)))
        {
            for member in if family[0] == claim { &family[..1] } else { &family[..] } {
                let member = member
                    .rewritten(&|term| subject.filter(|_| base(term) == Some(IT)).map(written));
                claims.extend(
                    self.names.resolved(&member, view).filter(|claim| !claims.contains(claim)),
                );
            }
        }
        if claims.is_empty() { Err(UNKNOWN_NAME) } else { Ok(claims) }
    }

    /// The length of all the words of a test, or else its one count.
    pub(super) fn whole_size(&self, is_of_words: bool) -> Option<Term> {
        let written = |id: FieldId| Term::name(&format!("@{id}"));
        if is_of_words {
            let words = self
                .fields()
                .filter(|id| self.kinds[*id] == Kind::Word)
                .map(|id| Term::call("len", [written(id)]));
            if let Some(total) = words.reduce(|total, word| total.apply(Operator::Add, word)) {
                return Some(total);
            }
        }
        let counts: Vec<_> = self
            .fields()
            .filter(|id| self.is_count(*id) && !self.known[*id].spot.loops.is_empty())
            .collect();
        (counts.len() == 1).then(|| written(counts[0]))
    }

    /// The fields that a phrase is about, if it names none.
    pub(super) fn described(&self, fact: &Fact) -> Option<Vec<FieldId>> {
        let fields = &self.account.plan.fields;
        let (sentence, at) = fact.place;
        let is_about_words = has_call(&fact.claim, &["len", "letters", "contains", "once"]);
        let is_shape = SHAPES.contains(&function(&fact.claim));
        let fits = |id: &FieldId| match self.kinds[*id] {
            _ if function(&fact.claim) == "leading" => true,
            _ if is_shape => {
                self.is_many(*id)
                    || (fields[*id].place.0 == sentence && function(&fact.claim) == "distinct")
            }
            kind if has_call(&fact.claim, &["places"]) => kind == Kind::Decimal,
            kind => is_about_words == (kind == Kind::Word),
        };
        let candidates: Vec<_> = self.fields().filter(fits).collect();
        let own: Vec<_> =
            candidates.iter().copied().filter(|id| fields[*id].place.0 == sentence).collect();
        if let Some(next) = own.iter().find(|id| fact.is_adjective && fields[**id].place.1 >= at) {
            let is_alike = |id: &FieldId| {
                id >= next
                    && fields[*id].noun == fields[*next].noun
                    && fields[*id].extent == fields[*next].extent
            };
            return Some(own.iter().copied().filter(is_alike).collect());
        }
        let (section, text) = &self.account.sentences[sentence];
        let named = text
            .tokens
            .iter()
            .filter_map(|token| self.names.resolved(token.term()?, sentence))
            .filter_map(|term| self.id_of(base(&term)?));
        let named: Vec<_> = named.filter(|id| candidates.contains(id) && is_about_words).collect();
        let is_of_all = own.is_empty()
            && is_about_words
            && text.words().any(|word| matches!(word, "both" | "strings" | "words"));
        let last = candidates
            .iter()
            .map(|id| fields[*id].place.0)
            .filter(|declared| *declared <= sentence)
            .max()?;
        let near: Vec<_> = match () {
            () if !named.is_empty() => named,
            () if is_of_all || *section != Section::Input => candidates,
            () => candidates.into_iter().filter(|id| fields[*id].place.0 == last).collect(),
        };
        let rows: Vec<_> =
            near.iter().copied().filter(|id| self.known[*id].spot.row.is_some()).collect();
        match (rows.len(), near.len()) {
            (1, _) if !is_about_words => Some(rows),
            (_, 2..) if is_shape => None,
            _ => Some(near),
        }
    }
}
