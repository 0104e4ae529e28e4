//! Adds a rule to a format: as a field's bound where it is one, and else as a `require` in its place.

use std::path::Path;

use judge_core::error::{Error, Result};

use super::format::{Field, Format};
use super::tree::{Declaration, Item, Line, LineKind, Sign, Span, Term, Tree, Values};

/// The functions that go over all the values of a row or a `repeat`, if they have one argument.
const TOTALS: [&str; 4] = ["sum", "min", "max", "gcd"];
/// The other functions of single values.
const PLAIN: [&str; 3] = ["abs", "len", "prime"];

impl Format {
    /// The same, with each of `claims` as if it were a `require`. One that bounds a field by a
    /// constant takes the place of that field's bound.
    pub fn requiring(&self, claims: &[String]) -> Result<Self> {
        let mut tree = self.tree.clone();
        let mut format = self.clone();
        for text in claims {
            let refuse = |why: &str| {
                let names: Vec<_> = self.fields.iter().map(|field| field.name.as_str()).collect();
                Error::usage(format!("cannot require `{text}`: {why}")).remedy(format!(
                    "write it like \"n <= 2e5\"; the fields are {}",
                    names.join(", ")
                ))
            };
            let line = format!("require {}", text.trim().trim_start_matches("require "));
            let parsed = Tree::parse(&line).map_err(|mistake| refuse(&mistake.message))?;
            let [Line { kind: LineKind::Require(claim), .. }] = &parsed.lines[..] else {
                return Err(refuse("it is not one comparison or shape"));
            };
            let links = claim.term.links();
            let mut rest = Vec::from_iter(links.is_empty().then(|| claim.term.clone()));
            for (left, sign, right) in links {
                if !format.set_bound(&mut tree, left, sign, right)
                    && !format.set_bound(&mut tree, right, sign.mirrored(), left)
                {
                    rest.push(left.clone().compare(sign, right.clone()));
                }
            }
            rest.into_iter().for_each(|term| tree.require(Line::require(term)));
            format = Self::parse(&tree.to_string(), Path::new(&self.name))
                .map_err(|error| refuse(error.message()))?;
        }
        Ok(format)
    }

    /// Sets in `tree` a bound of each field that `subject` names, if `limit` is a constant.
    fn set_bound(&self, tree: &mut Tree, subject: &Term, sign: Sign, limit: &Term) -> bool {
        let (subject, is_length) = match subject {
            Term::Call(function, arguments) if function.text == "len" => (&arguments[0], true),
            other => (other, false),
        };
        let name = match subject {
            Term::Name(name) => name,
            Term::Element(name, place) if **place == Term::name(super::tree::EACH) => name,
            _ => return false,
        };
        let mut is_bounded = false;
        let fields = declarations(&mut tree.lines).into_iter().zip(&self.fields);
        for (field, Field { range, .. }) in fields.filter(|(field, _)| field.name == *name) {
            let span = match &mut field.values {
                Values::Numbers(span) if !is_length => span,
                Values::Word { first: None, length: Some(span), .. } if is_length => span,
                _ => continue,
            };
            let widens = limit.constant().is_some_and(|limit| !range.contains(limit));
            is_bounded |= limit.names().is_empty() && span.bound(sign, limit, widens);
        }
        is_bounded
    }
}

impl Tree {
    /// Puts a `require` where its fields have all been read, in the innermost block that has all
    /// the values that it is about.
    pub fn require(&mut self, line: Line) {
        let LineKind::Require(claim) = &line.kind else { return };
        let term = claim.term.clone();
        if let Some(line) = place(&mut self.lines, line, &term, &[]) {
            self.lines.push(line);
        }
    }
}

impl Span {
    fn bound(&mut self, sign: Sign, limit: &Term, widens: bool) -> bool {
        let is_decimal =
            [&self.low, &self.high, limit].iter().any(|end| matches!(end, Term::Decimal(..)));
        // A bound that is only tightened keeps what ties the field to others.
        let joined = |old: &Term, function: &str, new: Term| {
            if old.names().is_empty() || widens || is_decimal {
                new
            } else {
                Term::call(function, [old.clone(), new])
            }
        };
        match sign {
            Sign::Unequal => return false,
            Sign::Less | Sign::Greater if is_decimal => return false,
            Sign::Equal => (self.low, self.high) = (limit.clone(), limit.clone()),
            Sign::AtMost => self.high = joined(&self.high, "min", limit.clone()),
            Sign::Less => self.high = joined(&self.high, "min", limit.clone() + -1),
            Sign::AtLeast => self.low = joined(&self.low, "max", limit.clone()),
            Sign::Greater => self.low = joined(&self.low, "max", limit.clone() + 1),
        }
        true
    }
}

fn declarations(lines: &mut [Line]) -> Vec<&mut Declaration> {
    let mut all = Vec::new();
    for line in lines {
        match &mut line.kind {
            LineKind::Items(items) => all.extend(items.iter_mut().filter_map(|item| {
                if let Item::Field(field) = item { Some(&mut **field) } else { None }
            })),
            LineKind::Repeat(_, body) => all.extend(declarations(body)),
            LineKind::Either(branches) => {
                all.extend(branches.iter_mut().flat_map(|branch| declarations(branch)))
            }
            _ => {}
        }
    }
    all
}

/// Each field in `line`, with how many rows and loops of the line are around it.
fn fields_in(line: &Line) -> Vec<(String, usize)> {
    match &line.kind {
        LineKind::Items(items) => items
            .iter()
            .filter_map(|item| if let Item::Field(field) = item { Some(field) } else { None })
            .map(|field| (field.name.text.clone(), usize::from(field.row.is_some())))
            .collect(),
        LineKind::Repeat(_, body) => {
            body.iter().flat_map(fields_in).map(|(name, depth)| (name, depth + 1)).collect()
        }
        LineKind::Either(branches) => branches.iter().flatten().flat_map(fields_in).collect(),
        _ => Vec::new(),
    }
}

/// The names in `term` of which it takes many values.
fn gathered(term: &Term) -> Vec<&str> {
    match term {
        Term::Element(name, _) => vec![&name.text],
        Term::Call(function, arguments) => match (function.text.as_str(), arguments.len()) {
            (name, 1) if TOTALS.contains(&name) => term.names(),
            (name, _) if TOTALS.contains(&name) || PLAIN.contains(&name) => {
                arguments.iter().flat_map(gathered).collect()
            }
            // The first argument of a graph's shape is its count of vertices.
            (_, count) => arguments[usize::from(count == 3 && function.text != "distinct")..]
                .iter()
                .flat_map(Term::names)
                .collect(),
        },
        other => other.parts().into_iter().flat_map(gathered).collect(),
    }
}

/// Gives `line` back if this block has no place for it. `outer` are the fields before the block.
fn place(lines: &mut Vec<Line>, line: Line, term: &Term, outer: &[String]) -> Option<Line> {
    let (names, many) = (term.names(), gathered(term));
    let is_named = |(name, _): &(String, usize)| names.contains(&name.as_str());
    let Some(last) = lines.iter().rposition(|line| fields_in(line).iter().any(is_named)) else {
        return Some(line);
    };
    let earlier = lines[..last].iter().flat_map(fields_in).map(|(name, _)| name);
    let known: Vec<_> = outer.iter().cloned().chain(earlier).collect();
    let has_place_inside = fields_in(&lines[last])
        .into_iter()
        .filter(is_named)
        .all(|(name, depth)| depth > usize::from(many.contains(&name.as_str())));
    let mut unplaced = Some(line.clone());
    match &mut lines[last].kind {
        LineKind::Repeat(_, body) if has_place_inside => unplaced = place(body, line, term, &known),
        LineKind::Either(branches) if many.is_empty() => {
            for branch in branches {
                let own: Vec<_> = branch.iter().flat_map(fields_in).map(|(name, _)| name).collect();
                let is_known = |name: &&str| own.iter().chain(&known).any(|other| other == name);
                if names.iter().all(is_known) && place(branch, line.clone(), term, &known).is_none()
                {
                    unplaced = None;
                }
            }
        }
        _ => {}
    }
    let requires = lines[last + 1..]
        .iter()
        .take_while(|line| matches!(line.kind, LineKind::Require(_)))
        .count();
    lines.splice(last + 1 + requires..last + 1 + requires, unplaced);
    None
}
