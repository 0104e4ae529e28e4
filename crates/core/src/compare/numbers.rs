//! Numeric tokens.

use super::rules::Tolerance;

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
        match (parse(output), parse(answer)) {
            (Some(output), Some(answer)) => self.is_close(output, answer),
            // Other judges read numbers as doubles, so for them these are text.
            _ if self.integers_too => false,
            _ => scaled_down(output, answer).is_some_and(|[output, answer]| {
                Self { absolute: 0.0, ..*self }.is_close(output, answer)
            }),
        }
    }

    fn is_close(&self, output: f64, answer: f64) -> bool {
        // Reading rounds both numbers, and that must not turn a difference of exactly the
        // tolerance into a failure.
        let allowed = self.absolute.max(self.relative * answer.abs());
        let rounding = (2.0 * f64::EPSILON * answer.abs().max(allowed)).min(allowed * 1e-3);
        (output - answer).abs() <= allowed + rounding
    }
}

/// Two numbers that are too large for a double, both divided by the answer's power of ten.
fn scaled_down(output: &[u8], answer: &[u8]) -> Option<[f64; 2]> {
    fn split(token: &[u8]) -> Option<(&str, i64)> {
        let text = str::from_utf8(token).ok().filter(|text| text.len() <= LONGEST)?;
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        Some((digits, exponent.parse::<i32>().ok()?.into()))
    }
    let (digits, exponent) = split(answer)?;
    let whole_digits = digits.trim_start_matches(['+', '-', '0']).split('.').next()?.len();
    let power = exponent + whole_digits as i64;
    let scaled = |token| {
        let (digits, exponent) = split(token)?;
        decimal(format!("{digits}e{}", exponent - power).as_bytes())
    };
    Some([scaled(output)?, scaled(answer).filter(|answer| answer.is_normal())?])
}

pub fn is_integer(token: &[u8]) -> bool {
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
        let huge = "7".repeat(400);
        assert!(
            close(&huge, &format!("{huge}.5"))
                && close("7.7777777e399", &huge)
                && !close(&huge, &format!("{huge}7.0"))
        );
        let scanf = Tolerance { integers_too: true, hexadecimal: true, ..Tolerance::new(1e-6) };
        assert!(scanf.accepts(b"1000000001", b"1000000000") && scanf.accepts(b"-0x1.8p1", b"-3"));
    }
}
