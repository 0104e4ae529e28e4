//! What a statement's formulas have that a format's terms do not, written as calls.

use judge_input::tree::Term;

/// `(u, v)`, and the `i, j` of a subscript.
pub const TUPLE: &str = "tuple";
/// Its arguments are two readings of one pasted formula: as it stands, and with its script raised.
pub const AMBIGUOUS: &str = "ambiguous";

pub fn dots() -> Term {
    Term::Text("…".into())
}

pub fn arguments<'a>(term: &'a Term, function: &str) -> Option<&'a [Term]> {
    match term {
        Term::Call(name, arguments) if name.text == function => Some(arguments),
        _ => None,
    }
}

/// The members of a tuple, or else the term alone.
pub fn members(term: &Term) -> &[Term] {
    arguments(term, TUPLE).unwrap_or(std::slice::from_ref(term))
}

/// The variable that `term` starts with.
pub fn leftmost(term: &Term) -> Option<&Term> {
    match term {
        Term::Name(_) | Term::Element(..) => Some(term),
        Term::Binary(_, left, _) => leftmost(left),
        _ => None,
    }
}

/// The name of a variable, without its subscript.
pub fn base(term: &Term) -> Option<&str> {
    match term {
        Term::Name(name) | Term::Element(name, _) => Some(&name.text),
        _ => None,
    }
}

/// A variable as a paste has it, with its subscript run on.
pub fn flat(term: &Term) -> String {
    term.to_string().replace(TUPLE, "").replace(|letter: char| !letter.is_alphanumeric(), "")
}

pub fn is_index(name: &str) -> bool {
    matches!(name, "i" | "j")
}

/// A variable, or the length or size of one.
pub fn is_subject(term: &Term) -> bool {
    base(term).is_some() || arguments(term, "abs").is_some_and(|inside| base(&inside[0]).is_some())
}

pub fn leaves(term: &Term) -> Vec<&Term> {
    [vec![term], term.parts().into_iter().flat_map(leaves).collect()].concat()
}

pub fn is_ambiguous(term: &Term) -> bool {
    leaves(term).iter().any(|part| arguments(part, AMBIGUOUS).is_some())
}

/// The term as it stands, and with its scripts raised.
pub fn readings(term: &Term) -> [Term; 2] {
    [0, 1].map(|which| term.rewritten(&|part| Some(arguments(part, AMBIGUOUS)?[which].clone())))
}
