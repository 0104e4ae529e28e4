//! What the names and functions in a bound or a requirement mean.

use super::syntax::Mistake;
use super::tree::{Name, Span, Term};
use std::ops::Range;

use judge_core::error::did_you_mean;

use super::format::{Bounds, Demand, Expr, FieldId, Format, GraphRule, Kind, Place, Shape, Sum};
use super::interval::Operator;

const SHAPES: [&str; 9] = [
    "distinct",
    "sorted",
    "descending",
    "permutation",
    "once",
    "tree",
    "connected",
    "simple",
    "acyclic",
];

pub fn mistake(at: Range<usize>, message: impl Into<String>, remedy: impl Into<String>) -> Mistake {
    Mistake { at, message: message.into(), remedy: remedy.into() }
}

pub struct Resolver<'a> {
    format: &'a Format,
    place: &'a Place,
    /// The new sums, where there may be any.
    sums: Option<Vec<Sum>>,
    /// A name may stand for all the values of a row or a loop.
    is_in_sum: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(format: &'a Format, place: &'a Place) -> Self {
        Self { format, place, sums: None, is_in_sum: false }
    }

    pub fn with_sums(self) -> Self {
        Self { sums: Some(Vec::new()), ..self }
    }

    pub fn into_sums(self) -> Vec<Sum> {
        self.sums.unwrap_or_default()
    }

    /// Whether something at `outer` has just one value at `inner`.
    fn encloses(outer: &Place, inner: &Place) -> bool {
        inner.loops.starts_with(&outer.loops) && inner.branches.starts_with(&outer.branches)
    }

    /// The last field of that name that has one value here; or if `many`, one that has had several.
    fn field(&self, name: &Name, many: bool) -> Result<FieldId, Mistake> {
        let fields = &self.format.fields;
        let mut named =
            (0..fields.len()).rev().filter(|id| fields[*id].name == name.text).peekable();
        let Name { text, at } = name.clone();
        if named.peek().is_none() {
            let guess = did_you_mean(&text, fields.iter().map(|field| field.name.as_str()));
            return Err(mistake(
                at,
                format!("no earlier field is called `{text}`"),
                guess.unwrap_or("use only names from above, or from the left".into()),
            ));
        }
        let is_in_reach = |id: &FieldId| {
            Self::encloses(&fields[*id].place, self.place)
                || (many && Self::encloses(self.place, &fields[*id].place))
        };
        named.find(is_in_reach).ok_or_else(|| {
            mistake(at, format!("`{text}` has no single value here"), format!("move this into the block of `{text}`, put it into its bounds, or use sum({text})"))
        })
    }

    pub fn bounds(&mut self, span: &Span, line: &str) -> Result<Bounds, Mistake> {
        Ok(Bounds {
            low: self.integer(&span.low, &span.at)?,
            high: self.integer(&span.high, &span.at)?,
            text: line[span.at.clone()].into(),
        })
    }

    /// `term` and its digits after the point, if it is a decimal.
    pub fn decimal(&self, term: &Term) -> Option<(Expr, u32)> {
        match term {
            Term::Decimal(value, places) => Some((Expr::Number(*value), *places)),
            Term::Name(name) => {
                let id = self.field(name, false).ok()?;
                if let Kind::Decimal(places) = self.format.fields[id].kind {
                    Some((Expr::Field(id), places))
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    /// `at` is what a mistake points at that has no place of its own.
    pub fn integer(&mut self, term: &Term, at: &Range<usize>) -> Result<Expr, Mistake> {
        let not_an_integer = |at: &Range<usize>| {
            mistake(
                at.clone(),
                "only integers can be calculated with",
                "use len(s) for a word; a decimal can be the whole bound of another",
            )
        };
        match term {
            Term::Integer(value) => Ok(Expr::Number(*value)),
            Term::Decimal(..) | Term::Text(_) | Term::Chain(..) => Err(not_an_integer(at)),
            Term::Binary(operator, left, right) => {
                Ok(self.integer(left, at)?.apply(*operator, self.integer(right, at)?))
            }
            Term::Name(name) => match (self.field(name, self.is_in_sum), self.place.loops.last()) {
                (Err(_), Some(id)) if name.text == "index" => Ok(Expr::Index(*id)),
                (Ok(id), _) if self.format.fields[id].kind != Kind::Integer => {
                    Err(not_an_integer(&name.at))
                }
                (found, _) => found.map(Expr::Field),
            },
            Term::Call(function, arguments) => self.call(function, arguments),
        }
    }

    fn call(&mut self, function: &Name, arguments: &[Term]) -> Result<Expr, Mistake> {
        let at = &function.at;
        match (function.text.as_str(), arguments) {
            ("min", [one, other]) => {
                Ok(self.integer(one, at)?.apply(Operator::Min, self.integer(other, at)?))
            }
            ("max", [one, other]) => {
                Ok(self.integer(one, at)?.apply(Operator::Max, self.integer(other, at)?))
            }
            ("abs", [one]) => Ok(self.integer(one, at)?.apply(Operator::Distance, Expr::Number(0))),
            ("len", [Term::Name(name)]) => {
                let id = self.field(name, self.is_in_sum)?;
                match &self.format.fields[id].kind {
                    Kind::Word { first: None, .. } => Ok(Expr::Field(id)),
                    Kind::Word { .. } => Ok(Expr::Field(id).apply(Operator::Add, Expr::Number(1))),
                    _ => Err(mistake(
                        name.at.clone(),
                        "only a word has a length",
                        "name a field such as `s: [a-z]{1..9}`",
                    )),
                }
            }
            ("sum", [term]) if self.sums.is_some() && !self.is_in_sum => self.sum(term, at),
            ("sum", [_]) => Err(mistake(
                at.clone(),
                "a sum can stand only in `require`, and not in another sum",
                "write `require sum(n) <= 1000` after the `end`",
            )),
            (other, _) => Err(mistake(
                at.clone(),
                format!("`{other}` is no function of these arguments"),
                "there are min(a, b), max(a, b), abs(a), len(s) and sum(a)",
            )),
        }
    }

    fn sum(&mut self, term: &Term, at: &Range<usize>) -> Result<Expr, Mistake> {
        let term = Resolver { is_in_sum: true, ..Resolver::new(self.format, self.place) }
            .integer(term, at)?;
        let place = |id: FieldId| &self.format.fields[id].place;
        let depth = self.place.loops.len();
        let is_sound = |last: &FieldId| {
            place(*last).loops.len() > depth
                && term.fields().iter().all(|id| Self::encloses(place(*id), place(*last)))
        };
        let trigger = term.fields().into_iter().max().filter(is_sound);
        let trigger = trigger.ok_or_else(|| {
            mistake(
                at.clone(),
                "a sum needs the fields of one row or one `repeat`",
                "write it after that block's `end`",
            )
        })?;
        let sums = self.sums.get_or_insert_default();
        sums.push(Sum { term, trigger, depth });
        Ok(Expr::Sum(self.format.sums.len() + sums.len() - 1))
    }

    pub fn shape(&mut self, term: &Term, whole: &Range<usize>) -> Result<Demand, Mistake> {
        let Term::Call(function, arguments) = term else {
            return Err(mistake(
                whole.clone(),
                "this is neither a comparison nor a shape",
                "write it like `l <= r`, or `distinct(a)`",
            ));
        };
        let at = &function.at;
        let rules = [
            ("tree", GraphRule::Tree),
            ("connected", GraphRule::Connected),
            ("simple", GraphRule::Simple),
            ("acyclic", GraphRule::Acyclic),
        ];
        let rule = rules.into_iter().find(|(name, _)| *name == function.text).map(|(_, rule)| rule);
        let (shape, columns) = match (function.text.as_str(), rule, arguments.as_slice()) {
            ("distinct", _, columns) => (Some(Shape::Distinct), columns),
            ("sorted", _, columns) => (Some(Shape::Sorted), columns),
            ("descending", _, columns) => (Some(Shape::Descending), columns),
            ("permutation", _, columns @ [_]) => (Some(Shape::Permutation), columns),
            ("once", _, [column, Term::Text(letters)]) => {
                (Some(Shape::Once(letters.chars().collect())), std::slice::from_ref(column))
            }
            (_, Some(rule), [vertices, _, _]) => {
                (Some(Shape::Graph(rule, self.integer(vertices, at)?)), &arguments[1..])
            }
            (_, Some(_), columns @ [_, _]) => (None, columns),
            (other, ..) => {
                let guess = did_you_mean(other, SHAPES).filter(|_| !SHAPES.contains(&other));
                let usual = "shapes are written like distinct(a), permutation(a), once(s, \"S\") and tree(n, u, v)";
                return Err(mistake(
                    at.clone(),
                    format!("`{other}` is no shape of these arguments"),
                    guess.unwrap_or(usual.into()),
                ));
            }
        };
        let column = |term: &Term| match term {
            Term::Name(name) => self.field(name, true),
            _ => Err(mistake(
                at.clone(),
                "a shape takes the names of fields",
                "calculate only in comparisons",
            )),
        };
        let ids: Vec<_> = columns.iter().map(column).collect::<Result<_, _>>()?;
        let fields: Vec<_> = ids.iter().map(|id| &self.format.fields[*id]).collect();
        // With no count of the vertices, their bounds tell.
        let counted = || {
            fields[0]
                .bounds
                .high
                .clone()
                .apply(Operator::Subtract, fields[0].bounds.low.clone())
                .apply(Operator::Add, Expr::Number(1))
        };
        let shape =
            shape.unwrap_or_else(|| Shape::Graph(rule.unwrap_or(GraphRule::Simple), counted()));
        let is_one_word =
            matches!(shape, Shape::Once(_)) && fields[0].place.loops == self.place.loops;
        let are_together = fields.iter().all(|field| {
            field.place.loops == fields[0].place.loops
                && field.place.branches == fields[0].place.branches
        });
        if !is_one_word && (fields[0].place.loops.len() <= self.place.loops.len() || !are_together)
        {
            return Err(mistake(
                at.clone(),
                "a shape needs the fields of one row or one `repeat`",
                "write it after that block's `end`",
            ));
        }
        let fits = fields.iter().all(|field| match shape {
            Shape::Once(_) => matches!(field.kind, Kind::Word { .. }),
            Shape::Permutation | Shape::Graph(..) => field.kind == Kind::Integer,
            _ => true,
        });
        if !fits {
            return Err(mistake(
                at.clone(),
                format!("`{}` is not for this kind of field", function.text),
                "`once` takes words; permutations and graphs take integers",
            ));
        }
        Ok(Demand::Shape(shape, ids))
    }
}
