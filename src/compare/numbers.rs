//! Numeric tokens.

use super::Tolerance;

/// A longer token is text, however numeric it looks.
pub const LONGEST: usize = 4096;

impl Tolerance {
    /// Whether two tokens that differ as text are close enough as numbers.
    pub fn accepts(&self, output: &[u8], answer: &[u8]) -> bool {
        if !self.integers_too && is_integer(output) && is_integer(answer) {
            return canonical(output) == canonical(answer);
        }
        let parse =
            |token| decimal(token).or_else(|| hexadecimal(token).filter(|_| self.hexadecimal));
        let (Some(output), Some(answer)) = (parse(output), parse(answer)) else { return false };
        // Reading rounds both numbers, and that must not turn a difference of exactly the
        // tolerance into a failure.
        let allowed = self.absolute.max(self.relative * answer.abs());
        let rounding = (2.0 * f64::EPSILON * answer.abs().max(allowed)).min(allowed * 1e-3);
        (output - answer).abs() <= allowed + rounding
    }
}

fn is_integer(token: &[u8]) -> bool {
    let digits = split_sign(token).1;
    !digits.is_empty() && token.len() <= LONGEST && digits.iter().all(u8::is_ascii_digit)
}

fn split_sign(token: &[u8]) -> (bool, &[u8]) {
    match token {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, token),
    }
}

/// An integer's sign and digits, without leading zeros.
fn canonical(token: &[u8]) -> (bool, &[u8]) {
    let (negative, digits) = split_sign(token);
    let digits = &digits[digits.iter().take_while(|digit| **digit == b'0').count()..];
    (negative && !digits.is_empty(), digits)
}

/// A finite decimal number.
pub fn decimal(token: &[u8]) -> Option<f64> {
    let text = str::from_utf8(token).ok().filter(|text| text.len() <= LONGEST)?;
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn hexadecimal(token: &[u8]) -> Option<f64> {
    let (negative, rest) = split_sign(token);
    let text = str::from_utf8(rest).ok()?.to_ascii_lowercase();
    let text = text.strip_prefix("0x")?;
    let (digits, exponent) = text.split_once('p').unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut digits =
        whole.chars().chain(fraction.chars()).map(|digit| digit.to_digit(16).map(f64::from));
    let first = digits.next()??;
    let mantissa = digits.try_fold(first, |value, digit| Some(value * 16.0 + digit?))?;
    let value =
        mantissa * (f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64).exp2();
    value.is_finite().then_some(if negative { -value } else { value })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tolerance_is_for_finite_numbers_that_are_not_both_integers() {
        let close = |a: &str, b: &str| Tolerance::new(1e-6).accepts(a.as_bytes(), b.as_bytes());
        assert!(
            close("1.000001", "1")
                && close("1e9", "1000000999")
                && close("-0", "0")
                && close("0.300001", "0.3")
        );
        assert!(
            !close("1.0000011", "1") && !close("1000000001", "1000000000") && !close("0x1", "1.0")
        );
        assert!(!close("nan", "1.0") && !close("inf", "Infinity") && !close("1e999", "2e999"));
        let scanf = Tolerance { integers_too: true, hexadecimal: true, ..Tolerance::new(1e-6) };
        assert!(scanf.accepts(b"1000000001", b"1000000000") && scanf.accepts(b"-0x1.8p1", b"-3"));
    }
}
