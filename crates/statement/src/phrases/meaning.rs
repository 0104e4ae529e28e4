//! Turns a phrase that was found into claims, by the meaning that its table gives it.

use std::ops::Range;

use judge_input::tree::{LineKind, Sign, Term, Tree};

use crate::text::terms::base;

/// The field that a phrase is about, where it names none.
pub const IT: &str = "it";

/// A phrase in a sentence.
#[derive(Clone, Debug)]
pub struct Found {
    pub meaning: &'static str,
    pub at: Range<usize>,
    /// The formulas and quotations in it, by the letters that its pattern gives them.
    pub captures: Vec<(char, Term)>,
}

impl Found {
    pub fn all(&self, letter: char) -> impl Iterator<Item = &Term> {
        self.captures.iter().filter(move |(own, _)| *own == letter).map(|(_, term)| term)
    }

    pub fn first(&self, letter: char) -> Option<&Term> {
        self.all(letter).next()
    }
}

pub fn meaning(found: &Found) -> Vec<Term> {
    let mut claims = Vec::new();
    for text in found.meaning.split(';').filter(|text| *text != "harmless") {
        let parsed = Tree::parse(&format!("require {text}"))
            .ok()
            .and_then(|tree| tree.lines.into_iter().next());
        let Some(LineKind::Require(template)) = parsed.map(|line| line.kind) else {
            unreachable!("`{text}` is no claim")
        };
        let template = template.term;
        let names = template.names();
        let xs: Vec<Term> = found.all('x').cloned().collect();
        let fill = |subject: Option<&Term>| {
            template.rewritten(&|term| match (term, base(term)) {
                (Term::Name(_), Some("x")) if names.contains(&IT) => {
                    Some(Term::call("all", xs.clone()))
                }
                (Term::Call(among, _), _) if among.text == "among" => {
                    let subject = subject.cloned().unwrap_or(Term::name(IT));
                    let equals = |value: &Term| subject.clone().compare(Sign::Equal, value.clone());
                    Some(Term::Any(found.all('y').map(equals).collect()))
                }
                (Term::Name(_), Some(IT | "x")) => subject.cloned(),
                // `1, 2, …, n` gives both ends at once.
                (Term::Name(_), Some("h")) => found.first('h').or(found.all('l').nth(1)).cloned(),
                (Term::Name(_), Some(letter @ ("l" | "y" | "z"))) => {
                    found.first(letter.chars().next()?).cloned()
                }
                _ => None,
            })
        };
        match &template {
            _ if xs.is_empty() || (names.contains(&IT) && names.contains(&"x")) => {
                claims.push(fill(None))
            }
            Term::Call(shape, _) if shape.text == "distinct" => {
                claims.push(Term::call("distinct", xs.clone()))
            }
            _ => claims.extend(xs.iter().map(|subject| fill(Some(subject)))),
        }
    }
    claims
}
