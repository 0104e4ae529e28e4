//! The lines of the input. `prose` and `block` turn sentences and layout blocks into a `Plan`, and
//! `settle` finds the way of taking the plan that fits the samples.

pub mod block;
mod group;
mod items;
pub mod prose;
pub mod settle;

use judge_input::tree::Term;

use crate::text::terms::{base, flat, is_index, members};

pub type FieldId = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Noun {
    Unknown,
    Number,
    Decimal,
    Word,
    Letter,
    /// A word, or else a row of letters.
    Letters,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// In the format. No other has it, unless both are in branches of one `either`.
    pub name: String,
    /// In the statement, without the subscript that counts.
    pub written: String,
    pub noun: Noun,
    pub extent: Extent,
    /// The subscript of its first value.
    pub first: i128,
    /// The sentence that brings it in, and the token there.
    pub place: (usize, usize),
}

/// How many numbers a field has on its line, or how many letters.
#[derive(Clone, Debug, PartialEq)]
pub enum Extent {
    One,
    Counted(Term),
    /// Several, and the sentence does not say how many.
    Uncounted,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// Something comes again and again. The samples show how many of the next steps it is.
    Open {
        count: Option<Term>,
        is_one_line: bool,
    },
    Line(Vec<FieldId>),
    /// Kinds of line, each after its tag.
    Either(Vec<(String, Vec<FieldId>)>),
}

#[derive(Default)]
pub struct Plan {
    pub fields: Vec<Field>,
    pub steps: Vec<Step>,
    /// The names of the numbers that say which kind a line is.
    pub tags: Vec<String>,
    pub has_tests: bool,
    pub has_blank_lines: bool,
}

impl Field {
    /// `a_i` is called `a`, and `x_1` is called `x1`.
    pub fn of(variable: &Term, noun: Noun, place: (usize, usize)) -> Self {
        let counts = |place: &Term| members(place).iter().flat_map(Term::names).any(is_index);
        let written = match variable {
            Term::Element(name, place) if counts(place) => {
                let fixed = members(place).iter().filter(|member| !counts(member));
                name.text.clone() + &String::from_iter(fixed.map(flat))
            }
            Term::Name(name) if name.text.len() > 1 => {
                name.text.strip_suffix(['i', 'j']).unwrap_or(&name.text).into()
            }
            other => flat(other),
        };
        Self { name: written.clone(), written, noun, extent: Extent::One, first: 1, place }
    }
}

impl Plan {
    /// Whether `variable` names a field that is there already.
    pub fn knows(&self, variable: &Term) -> bool {
        let written = Field::of(variable, Noun::Unknown, (0, 0)).written;
        self.fields.iter().any(|field| {
            field.written == written
                || Some(field.written.as_str())
                    == base(variable).filter(|_| field.extent != Extent::One)
        })
    }

    pub fn add(&mut self, fields: Vec<Field>) -> Vec<FieldId> {
        let add = |mut field: Field| {
            let stem = match (field.written.as_str(), field.noun) {
                ("", Noun::Word | Noun::Letter | Noun::Letters) => "s",
                ("", _) if field.extent != Extent::One => "a",
                ("", _) => "x",
                // These stand for places.
                ("i", _) => "i_",
                ("j", _) => "j_",
                (written, _) => written,
            };
            let numbered = (2..).map(|number| format!("{stem}_{number}"));
            let is_free = |name: &String| self.fields.iter().all(|other| other.name != *name);
            field.name =
                [stem.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
            self.fields.push(field);
            self.fields.len() - 1
        };
        fields.into_iter().map(add).collect()
    }

    /// Adds a kind of line to the `either` that the plan ends with, or starts one.
    pub fn add_branch(&mut self, tag: String, fields: Vec<Field>) {
        let branch = (tag, self.add(fields));
        match self.steps.last_mut() {
            Some(Step::Either(branches)) => branches.push(branch),
            _ => self.steps.push(Step::Either(vec![branch])),
        }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.steps.last(), Some(Step::Open { .. }))
    }
}
