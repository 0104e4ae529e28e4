//! Puts the pieces of a formula together.

use judge_input::Operator;
use judge_input::tree::{EACH, Sign, Term};

use super::lexer::{Kind, Piece};
use super::terms::{TUPLE, base, dots, is_subject, leftmost};
use super::token::Token;
use crate::lists::is_listed;

const DEEPEST: usize = 6;
/// The most operands in one sum or product, and the most claims in one formula.
const LONGEST: usize = 60;

pub struct Parser<'a> {
    pub pieces: &'a [Piece],
    pub at: usize,
    pub depth: usize,
}

impl Parser<'_> {
    fn kind(&self, ahead: usize) -> Option<&Kind> {
        self.pieces.get(self.at + ahead).map(|piece| &piece.kind)
    }

    fn is(&self, signs: &str) -> bool {
        matches!(self.kind(0), Some(Kind::Sign(sign)) if signs.contains(*sign))
    }

    fn eat(&mut self, signs: &str) -> Option<()> {
        self.is(signs).then(|| self.at += 1)
    }

    /// Takes nothing unless `parse` succeeds.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        self.depth += 1;
        let found = if self.depth <= 4 * DEEPEST { parse(self) } else { None };
        self.depth -= 1;
        if found.is_none() {
            self.at = start;
        }
        found
    }

    /// The formula that starts here: a comparison, or else one term.
    pub fn token(&mut self) -> Option<Token> {
        self.attempt(Self::relation)
            .map(Token::Relation)
            .or_else(|| self.attempt(Self::sum).map(Token::Term))
    }

    fn sign(&mut self) -> Option<Sign> {
        let signs = [
            ('≤', Sign::AtMost),
            ('<', Sign::Less),
            ('≥', Sign::AtLeast),
            ('>', Sign::Greater),
            ('=', Sign::Equal),
            ('≠', Sign::Unequal),
        ];
        let (_, sign) =
            signs.into_iter().find(|(written, _)| self.kind(0) == Some(&Kind::Sign(*written)))?;
        self.at += 1;
        Some(sign)
    }

    /// A term, and the variables after it that share its comparisons, as in `1 ≤ u, v ≤ n`.
    fn side(&mut self, may_share: bool) -> Option<Vec<Term>> {
        if let (Some(Kind::Quotation(text)), Some(Kind::Sign('='))) =
            (self.kind(0), self.pieces.get(self.at.wrapping_sub(1)).map(|piece| &piece.kind))
        {
            let text = Term::Text(text.clone());
            self.at += 1;
            return Some(vec![text]);
        }
        let mut side = vec![self.sum()?];
        if may_share && is_subject(&side[0]) {
            let more = self.attempt(|this| {
                let mut more = Vec::new();
                // Some statements have a comma after the last one too.
                while more.len() < LONGEST && this.eat(",").is_some() && !this.is("≤<") {
                    more.push(this.sum().filter(|term| is_subject(term) || *term == dots())?);
                }
                this.is("≤<≥>∈=≠").then_some(more)
            });
            side.extend(more.unwrap_or_default());
        }
        Some(match side.iter().position(|term| *term == dots()) {
            Some(1..) => vec![each_of(&side[0])?],
            _ => side,
        })
    }

    fn relation(&mut self) -> Option<Vec<Term>> {
        let mut sides = vec![self.side(true)?];
        if self.eat("∈").is_some() {
            let allowed = self.set()?;
            return Some(sides[0].iter().map(allowed).collect());
        }
        if let Some(size) = self
            .attempt(|this| this.eat("=").and_then(|()| this.eat("±")).and_then(|()| this.sum()))
        {
            let values = [Term::Integer(-size.constant()?), size];
            let either = |term: &Term| {
                Term::Any(
                    values.clone().map(|value| term.clone().compare(Sign::Equal, value)).into(),
                )
            };
            return Some(sides[0].iter().map(either).collect());
        }
        let mut signs = Vec::new();
        while signs.len() < LONGEST
            && let Some((sign, side)) = self.attempt(|this| {
                let (sign, start) = (this.sign()?, this.at);
                let side = this.side(true)?;
                // In `1 ≤ k ≤ n, k ≠ 5` and in `l ≤ r, x ≤ y`, the comma starts a comparison of its own.
                let repeats =
                    side.iter().any(|term| sides.iter().flatten().any(|earlier| earlier == term));
                let is_open = !is_subject(&sides[0][0])
                    && (signs.is_empty() || sides.iter().all(|side| side.len() == 1));
                let is_shared = this.attempt(|ahead| {
                    let next = ahead.sign()?;
                    let is_closed = is_open || ahead.sum()?.names().is_empty() && signs.is_empty();
                    (is_closed && is_rising(next) && is_rising(sign) && !repeats).then_some(())
                });
                this.at = start;
                Some((sign, this.side(is_shared.is_some())?))
            })
        {
            signs.push(sign);
            sides.push(side);
        }
        if signs.is_empty() {
            return None;
        }
        let mut claims = Vec::new();
        while let Some(at) = (1..signs.len()).find(|at| sides[*at] == [dots()]) {
            let each = each_of(&sides[at - 1][0])?;
            let is_own = |side: &[Term]| {
                leftmost(&side[0])
                    .and_then(base)
                    .zip(base(&each))
                    .is_some_and(|(name, own)| name.starts_with(own))
            };
            let first = (0..at).rev().take_while(|place| is_own(&sides[*place])).last()?;
            let next = Term::Element(base(&each)?.into(), (Term::name(EACH) + 1).into());
            claims.push(each.clone().compare(signs[at], next));
            // In `0 = a_1 < … < a_n = m`, the equations are of the ends alone.
            for end in [first.wrapping_sub(1), at + 1] {
                if signs.get(end) == Some(&Sign::Equal) {
                    claims.push(
                        sides[end][0].clone().compare(Sign::Equal, sides[end + 1][0].clone()),
                    );
                    signs[end] = if is_rising(signs[at]) { Sign::AtMost } else { Sign::AtLeast };
                }
            }
            sides.splice(first..=at + 1, [vec![each]]);
            signs.drain(first..=at);
        }
        // In `1 ≤ u ≠ v ≤ n`, both have both bounds.
        if let [low, Sign::Unequal, high] = signs[..]
            && is_rising(low)
            && is_rising(high)
        {
            claims.push(sides[0][0].clone().compare(low, sides[2][0].clone()));
            claims.push(sides[1][0].clone().compare(high, sides[3][0].clone()));
        }
        for (pair, sign) in sides.windows(2).zip(signs) {
            claims.extend(pair[0].iter().flat_map(|left| {
                pair[1].iter().map(move |right| left.clone().compare(sign, right.clone()))
            }));
        }
        (claims.len() <= LONGEST).then_some(claims)
    }

    /// `[1, n]` or `{0, 1}`, as the claim that a term is in it.
    fn set(&mut self) -> Option<impl Fn(&Term) -> Term + use<>> {
        let is_range = self.is("[");
        self.eat("[⦃{")?;
        let members = self.list()?;
        self.eat("]⦄}")?;
        let is_range = (is_range && members.len() == 2) || members.contains(&dots());
        Some(move |term: &Term| match &members[..] {
            [low, .., high] if is_range => Term::Chain(
                low.clone().into(),
                vec![(Sign::AtMost, term.clone()), (Sign::AtMost, high.clone())],
            ),
            _ => {
                let equals = |member: &Term| term.clone().compare(Sign::Equal, member.clone());
                Term::Any(members.iter().map(equals).collect())
            }
        })
    }

    fn list(&mut self) -> Option<Vec<Term>> {
        let mut members = Vec::new();
        while members.is_empty() || (members.len() < LONGEST && self.eat(",;").is_some()) {
            members.push(match self.kind(0) {
                Some(Kind::Quotation(text)) => {
                    let text = Term::Text(text.clone());
                    self.at += 1;
                    text
                }
                _ => self.sum()?,
            });
        }
        Some(members)
    }

    fn sum(&mut self) -> Option<Term> {
        let first = match self.eat("-") {
            Some(()) => Term::Integer(0).apply(Operator::Subtract, self.product()?),
            None => self.product()?,
        };
        let mut total = first.clone();
        for _ in 0..LONGEST {
            let operator = if self.is("+") { Operator::Add } else { Operator::Subtract };
            match self.attempt(|this| this.eat("+-").and_then(|()| this.product())) {
                Some(next) if next == dots() => {
                    self.eat("+")?;
                    self.sum()?;
                    return Some(Term::call("sum", [each_of(&first)?]));
                }
                Some(next) => total = total.apply(operator, next),
                None => break,
            }
        }
        Some(total)
    }

    fn product(&mut self) -> Option<Term> {
        let mut total = self.power()?;
        for _ in 0..LONGEST {
            let Some(next) = self.pieces.get(self.at).filter(|_| total != dots()) else { break };
            let before = &self.pieces[self.at - 1].kind;
            let is_close = next.is_glued
                || (next.is_inside
                    && (matches!(before, Kind::Number(_)) && total.names().is_empty()
                        || self.is("(")));
            let operator = match next.kind {
                Kind::Sign('⋅' | '*') => Operator::Multiply,
                Kind::Sign('/') => Operator::Divide,
                Kind::Sign('%') => Operator::Remainder,
                // A paste has `n(n-1)2` for a fraction.
                Kind::Number(_) if next.is_glued && *before == Kind::Sign(')') => Operator::Divide,
                Kind::Variable(_) | Kind::Sign('(' | '{' | '⌊') if is_close => Operator::Multiply,
                _ => break,
            };
            let operand = |this: &mut Self| {
                this.eat("⋅*/%");
                this.attempt(Self::power).filter(|operand| *operand != dots())
            };
            let Some(operand) = self.attempt(operand) else { break };
            total = total.apply(operator, operand);
        }
        Some(total)
    }

    fn power(&mut self) -> Option<Term> {
        let atom = self.attempt(Self::atom)?;
        Some(match self.attempt(|this| this.eat("^").and_then(|()| this.script())) {
            Some(exponent) => atom.apply(Operator::Power, exponent),
            None => atom,
        })
    }

    fn script(&mut self) -> Option<Term> {
        if self.is("{(") {
            return self.atom();
        }
        let is_negative = self.eat("-").is_some();
        self.at += 1;
        match &self.pieces.get(self.at - 1)?.kind {
            Kind::Number(Term::Integer(number)) => {
                Some(Term::Integer(if is_negative { -number } else { *number }))
            }
            Kind::Variable(name) => Some(Term::name(name)),
            _ => None,
        }
    }

    fn atom(&mut self) -> Option<Term> {
        self.at += 1;
        match &self.pieces.get(self.at - 1)?.kind {
            Kind::Number(number) => Some(number.clone()),
            Kind::Variable(name) => self.variable(name),
            Kind::Sign('…') => Some(dots()),
            Kind::Sign('.') if self.is(".") => self.eat(".").map(|()| dots()),
            Kind::Sign('(' | '{' | '⌊') => {
                let mut members = self.list()?;
                // A paste has `⌊n2⌋` for a half.
                if let (true, [Term::Element(name, two)]) = (self.is("⌋"), &members[..]) {
                    members =
                        vec![Term::Name(name.clone()).apply(Operator::Divide, Term::clone(two))];
                }
                self.eat(")}⌋")?;
                let is_tuple = members.len() > 1;
                (!members.contains(&dots()))
                    .then(|| if is_tuple { Term::call(TUPLE, members) } else { members.remove(0) })
            }
            Kind::Sign('|') => {
                let inside = self.sum()?;
                self.eat("|").map(|()| Term::call("abs", [inside]))
            }
            Kind::Sign('∑') => {
                // Its limits say only that it is of all the values.
                while self.eat("_^").is_some() {
                    match self.eat("{") {
                        Some(()) => {
                            self.at += 1
                                + (0..LONGEST)
                                    .position(|ahead| self.kind(ahead) == Some(&Kind::Sign('}')))?
                        }
                        None => self.at += 1,
                    }
                }
                Some(Term::call("sum", [self.attempt(Self::product)?]))
            }
            _ => None,
        }
    }

    fn variable(&mut self, name: &str) -> Option<Term> {
        if is_listed(name, "function") && self.eat("({").is_some() {
            let arguments =
                Vec::from_iter(self.list()?.iter().flat_map(super::terms::members).cloned());
            self.eat(")}")?;
            let arguments =
                if arguments.contains(&dots()) { vec![each_of(&arguments[0])?] } else { arguments };
            return Some(Term::call(name, arguments));
        }
        let mut places = Vec::new();
        while let Some(next) =
            self.pieces.get(self.at).filter(|next| next.is_glued && places.len() < 3)
        {
            let place = self.attempt(|this| match &next.kind {
                Kind::Sign('_') => this.eat("_").and_then(|()| this.script()),
                Kind::Sign('[') => {
                    this.eat("[").and_then(|()| this.sum()).filter(|_| this.eat("]").is_some())
                }
                Kind::Number(Term::Integer(_)) if places.is_empty() => this.script(),
                _ => None,
            });
            let Some(place) = place else { break };
            match base(&place) {
                Some(pair @ ("ij" | "ji")) => {
                    places.extend([&pair[..1], &pair[1..]].map(Term::name))
                }
                _ => places.extend_from_slice(super::terms::members(&place)),
            }
        }
        Some(match places.len() {
            0 => Term::name(name),
            1 => Term::Element(name.into(), places.remove(0).into()),
            _ => Term::Element(name.into(), Term::call(TUPLE, places).into()),
        })
    }
}

fn is_rising(sign: Sign) -> bool {
    matches!(sign, Sign::Less | Sign::AtMost)
}

/// `a_i`, for the `a_1` that starts a list with dots in it.
fn each_of(member: &Term) -> Option<Term> {
    let Term::Element(name, _) = member else { return None };
    Some(Term::Element(name.clone(), Term::name(EACH).into()))
}
