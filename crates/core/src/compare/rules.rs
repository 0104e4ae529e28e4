//! What a comparison forgives.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Spacing {
    /// Forgive nothing
    Exact,
    /// Forgive CRLF and a missing final newline
    Strict,
    /// Forgive those, trailing whitespace and trailing blank lines
    #[default]
    Lines,
    /// Forgive any amount and kind of whitespace
    Tokens,
    /// As lines, and any spacing within a line
    Words,
    /// As `Strict`, and blank lines at the end.
    #[serde(skip_deserializing)]
    Verbatim,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
    /// Two plain integers get the tolerance too, as other judges' checkers give it.
    pub integers_too: bool,
    /// Hexadecimal numbers are numbers, as they are for C's scanf.
    pub hexadecimal: bool,
}

impl Tolerance {
    pub fn new(epsilon: f64) -> Self {
        Self { absolute: epsilon, relative: epsilon, integers_too: false, hexadecimal: false }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub spacing: Spacing,
    pub tolerance: Option<Tolerance>,
    /// For ASCII letters.
    pub ignore_case: bool,
    /// The tokens may come in any order.
    pub unordered: bool,
    /// The output may start with a byte-order mark.
    pub skips_mark: bool,
    /// If the answer starts with a token of this kind, the rest of it is ignored.
    pub single_token: Option<TokenKind>,
    /// The answer is one of several right ones, so an output that differs may be right too.
    pub is_one_of_many: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum TokenKind {
    Integer,
    YesOrNo,
}

impl Comparison {
    pub const STANDARD_NAMES: [&str; 12] = [
        "std::wcmp",
        "std::lcmp",
        "std::fcmp",
        "std::ncmp",
        "std::hcmp",
        "std::uncmp",
        "std::yesno",
        "std::nyesno",
        "std::rcmp4",
        "std::rcmp6",
        "std::rcmp9",
        "std::icmp",
    ];

    pub fn by(spacing: Spacing) -> Self {
        Self { spacing, ..Self::default() }
    }

    /// The equivalent of one of testlib's standard checkers: `std::wcmp`, or `std::wcmp.cpp`.
    pub fn standard(name: &str) -> Option<Self> {
        let tokens = Self { skips_mark: true, ..Self::by(Spacing::Tokens) };
        let doubles = |epsilon: f64| {
            let tolerance = Tolerance { integers_too: true, ..Tolerance::new(epsilon + 1e-15) };
            Self { tolerance: Some(tolerance), ..tokens }
        };
        Some(match name.strip_prefix("std::")?.trim_end_matches(".cpp") {
            "wcmp" | "ncmp" | "hcmp" => tokens,
            "icmp" => Self { single_token: Some(TokenKind::Integer), ..tokens },
            "lcmp" => Self { spacing: Spacing::Words, ..tokens },
            "fcmp" => Self { spacing: Spacing::Verbatim, ..tokens },
            "uncmp" => Self { unordered: true, ..tokens },
            "yesno" => Self { ignore_case: true, single_token: Some(TokenKind::YesOrNo), ..tokens },
            "nyesno" => Self { ignore_case: true, ..tokens },
            "rcmp4" => doubles(1e-4),
            "rcmp6" => doubles(1e-6),
            "rcmp9" => doubles(1e-9),
            _ => return None,
        })
    }
}

impl std::fmt::Display for Comparison {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{:?}", self.spacing).to_lowercase())?;
        if let Some(tolerance) = self.tolerance {
            write!(f, ", tolerance {:.0e}", tolerance.absolute.max(tolerance.relative))?;
        }
        let extras = [(self.ignore_case, ", any letter case"), (self.unordered, ", any order")];
        extras.iter().filter(|(set, _)| *set).try_for_each(|(_, text)| f.write_str(text))
    }
}

/// Space, and the control characters from tab to carriage return.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Whitespace within a line.
pub fn is_blank(byte: u8) -> bool {
    is_space(byte) && byte != b'\n'
}
