//! What the names and functions in a bound or a requirement mean.

use std::ops::Range;

use judge_core::error::did_you_mean;

use super::format::{
    Bounds, DECIMAL_UNIT, Demand, Expr, FieldId, Format, GraphRule, Kind, Place, Shape, Sum,
};
use super::interval::{Operator, Relation};
use super::syntax::Mistake;
use super::tree::{EACH, Name, Sign, Span, Term};
use crate::language::format::Comparison;

const SHAPES: [&str; 11] = [
    "contains",
    "prime",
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

fn not_a_number(at: &Range<usize>) -> Mistake {
    mistake(at.clone(), "only numbers can be calculated with", "use len(s) for a word")
}

pub struct Resolver<'a> {
    format: &'a Format,
    place: &'a Place,
    /// The new sums, where there may be any.
    sums: Option<Vec<Sum>>,
    /// A name may stand for all the values of a row or a loop.
    is_in_sum: bool,
    /// `i` stands for each place of a row, and is no field.
    has_each: bool,
}

/// A term's value times the unit of decimals, this many times over.
struct Scaled(Expr, u32);

impl Scaled {
    fn raised_to(self, degree: u32) -> Expr {
        (self.1..degree)
            .fold(self.0, |expr, _| expr.apply(Operator::Multiply, Expr::Number(DECIMAL_UNIT)))
    }

    /// Both in one unit, and that unit's degree.
    fn aligned(self, other: Self) -> (Expr, Expr, u32) {
        let degree = self.1.max(other.1);
        (self.raised_to(degree), other.raised_to(degree), degree)
    }
}

impl<'a> Resolver<'a> {
    pub fn new(format: &'a Format, place: &'a Place) -> Self {
        Self { format, place, sums: None, is_in_sum: false, has_each: false }
    }

    /// For the claim of a `require`, which may have sums and places.
    pub fn for_claim(self, claim: &Term) -> Self {
        fn has_each(term: &Term) -> bool {
            matches!(term, Term::Element(_, place) if place.names().contains(&EACH))
                || term.parts().into_iter().any(has_each)
        }
        Self { sums: Some(Vec::new()), has_each: has_each(claim), ..self }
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
            mistake(at, format!("`{text}` has no single value here"), format!("move this into the block of `{text}`, put it into its bounds, or use {text}[i] or sum({text}) in a `require`"))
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
        match self.number(term, at)? {
            Scaled(expr, 0) => Ok(expr),
            _ => Err(mistake(
                at.clone(),
                "only integers can be calculated with here",
                "a decimal can be the whole bound of another, or be compared in a `require`",
            )),
        }
    }

    pub fn comparison(
        &mut self,
        (left, sign, right): (&Term, Sign, &Term),
        at: &Range<usize>,
    ) -> Result<Comparison, Mistake> {
        let (left, right, _) = self.number(left, at)?.aligned(self.number(right, at)?);
        Ok(match sign {
            Sign::Less => Comparison(left, Relation::Less, right),
            Sign::AtMost => Comparison(left, Relation::AtMost, right),
            Sign::Equal => Comparison(left, Relation::Equal, right),
            Sign::Unequal => Comparison(left, Relation::Unequal, right),
            Sign::AtLeast => Comparison(right, Relation::AtMost, left),
            Sign::Greater => Comparison(right, Relation::Less, left),
        })
    }

    fn number(&mut self, term: &Term, at: &Range<usize>) -> Result<Scaled, Mistake> {
        match term {
            Term::Integer(value) => Ok(Scaled(Expr::Number(*value), 0)),
            Term::Decimal(value, _) => Ok(Scaled(Expr::Number(*value), 1)),
            Term::Text(_) | Term::Chain(..) | Term::Any(_) => Err(not_a_number(at)),
            Term::Binary(operator, left, right) => self.binary(*operator, [left, right], at),
            Term::Name(name) => match (self.field(name, self.is_in_sum), self.place.loops.last()) {
                _ if name.text == EACH && self.has_each => Ok(Scaled(Expr::Each, 0)),
                (Err(_), Some(id)) if name.text == "index" => Ok(Scaled(Expr::Index(*id), 0)),
                (found, _) => {
                    let id = found?;
                    Ok(Scaled(Expr::Field(id), self.degree(id, name)?))
                }
            },
            Term::Element(name, place) => {
                let (id, element) = self.element(name, place)?;
                Ok(Scaled(element, self.degree(id, name)?))
            }
            Term::Call(function, arguments) => self.call(function, arguments),
        }
    }

    fn degree(&self, id: FieldId, name: &Name) -> Result<u32, Mistake> {
        match self.format.fields[id].kind {
            Kind::Integer => Ok(0),
            Kind::Decimal(_) => Ok(1),
            _ => Err(not_a_number(&name.at)),
        }
    }

    fn binary(
        &mut self,
        operator: Operator,
        [left, right]: [&Term; 2],
        at: &Range<usize>,
    ) -> Result<Scaled, Mistake> {
        use Operator::{Add, Distance, Max, Min, Multiply, Subtract};
        if !matches!(operator, Add | Subtract | Multiply | Min | Max | Distance) {
            return Ok(Scaled(
                self.integer(left, at)?.apply(operator, self.integer(right, at)?),
                0,
            ));
        }
        let (left, right) = (self.number(left, at)?, self.number(right, at)?);
        if operator != Multiply {
            let (left, right, degree) = left.aligned(right);
            return Ok(Scaled(left.apply(operator, right), degree));
        }
        if left.1 + right.1 > 2 {
            let remedy = "write a validator for this rule";
            return Err(mistake(at.clone(), "a product may have two decimals", remedy));
        }
        Ok(Scaled(left.0.apply(Multiply, right.0), left.1 + right.1))
    }

    fn element(&mut self, name: &Name, place: &Term) -> Result<(FieldId, Expr), Mistake> {
        let id = self.field(name, true)?;
        let own = &self.format.fields[id].place;
        if self.sums.is_none()
            || own.loops.len() != self.place.loops.len() + 1
            || own.branches != self.place.branches
        {
            return Err(mistake(
                name.at.clone(),
                format!("`{}` has no places here", name.text),
                "write a `require` such as a[i] != a[i-1] right after a row, or after the `end` of a `repeat`",
            ));
        }
        Ok((id, Expr::Element(id, self.integer(place, &name.at)?.into())))
    }

    fn call(&mut self, function: &Name, arguments: &[Term]) -> Result<Scaled, Mistake> {
        let at = &function.at;
        let operator = match function.text.as_str() {
            "sum" => Some(Operator::Add),
            "min" => Some(Operator::Min),
            "max" => Some(Operator::Max),
            "gcd" => Some(Operator::Gcd),
            _ => None,
        };
        match (function.text.as_str(), operator, arguments) {
            ("abs", _, [one]) => self.binary(Operator::Distance, [one, &Term::Integer(0)], at),
            ("len", _, [word]) => self.length(word, at),
            (_, Some(operator), [term]) if self.sums.is_some() && !self.is_in_sum => {
                self.sum(operator, term, at)
            }
            (name, Some(_), [_]) => Err(mistake(
                at.clone(),
                format!("`{name}` of a row can stand only in `require`, and not in another one"),
                format!("write `require {name}(n) <= 1000` after the `end`"),
            )),
            (_, Some(operator), [first, second, more @ ..]) if operator != Operator::Add => {
                let rest = more
                    .iter()
                    .fold(second.clone(), |rest, next| rest.apply(operator, next.clone()));
                self.binary(operator, [first, &rest], at)
            }
            (other, ..) => Err(mistake(
                at.clone(),
                format!("`{other}` is no function of these arguments"),
                "there are min(a, b), max(a, b), gcd(a, b), abs(a), len(s) and sum(a)",
            )),
        }
    }

    fn length(&mut self, word: &Term, at: &Range<usize>) -> Result<Scaled, Mistake> {
        let found = match word {
            Term::Name(name) => {
                Some(self.field(name, self.is_in_sum).map(|id| (id, Expr::Field(id)))?)
            }
            Term::Element(name, place) => Some(self.element(name, place)?),
            _ => None,
        };
        match found.map(|(id, length)| (&self.format.fields[id].kind, length)) {
            Some((Kind::Word { first: None, .. }, length)) => Ok(Scaled(length, 0)),
            Some((Kind::Word { .. }, length)) => {
                Ok(Scaled(length.apply(Operator::Add, Expr::Number(1)), 0))
            }
            _ => Err(mistake(
                at.clone(),
                "only a word has a length",
                "name a field such as `s: [a-z]{1..9}`",
            )),
        }
    }

    fn sum(
        &mut self,
        operator: Operator,
        term: &Term,
        at: &Range<usize>,
    ) -> Result<Scaled, Mistake> {
        let Scaled(term, degree) =
            Resolver { is_in_sum: true, ..Resolver::new(self.format, self.place) }
                .number(term, at)?;
        let place = |id: FieldId| &self.format.fields[id].place;
        let depth = self.place.loops.len();
        let is_sound = |last: &FieldId| {
            place(*last).loops.len() > depth
                && term.fields().iter().all(|id| Self::encloses(place(*id), place(*last)))
        };
        let trigger = term.fields().into_iter().max().filter(is_sound);
        let trigger = trigger.ok_or_else(|| {
            let remedy = "write it after that block's `end`";
            mistake(at.clone(), "a sum needs the fields of one row or one `repeat`", remedy)
        })?;
        let sums = self.sums.get_or_insert_default();
        sums.push(Sum { term, operator, trigger, depth });
        Ok(Scaled(Expr::Sum(self.format.sums.len() + sums.len() - 1), degree))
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
            ("contains", _, [column, Term::Text(letters)]) => {
                (Some(Shape::Contains(letters.chars().collect())), std::slice::from_ref(column))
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
        let is_one_word = matches!(shape, Shape::Once(_) | Shape::Contains(_))
            && fields[0].place.loops == self.place.loops;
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
            Shape::Once(_) | Shape::Contains(_) => matches!(field.kind, Kind::Word { .. }),
            Shape::Permutation | Shape::Graph(..) => field.kind == Kind::Integer,
            _ => true,
        });
        if !fits {
            return Err(mistake(
                at.clone(),
                format!("`{}` is not for this kind of field", function.text),
                "`once` and `contains` take words; permutations and graphs take integers",
            ));
        }
        Ok(Demand::Shape(shape, ids))
    }
}
