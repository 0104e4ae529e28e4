//! A `CONSTRAINT` of `cases.gen`, such as `1 <= $N <= 1000`.

use std::collections::BTreeMap;
use std::str::FromStr;

const SIGNS: [char; 3] = ['<', '>', '='];

pub struct Constraint {
    text: String,
    operands: Vec<String>,
    operators: Vec<String>,
}

impl FromStr for Constraint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pieces = |is_between: &dyn Fn(char) -> bool| -> Vec<String> {
            text.split(is_between)
                .map(str::trim)
                .filter(|piece| !piece.is_empty())
                .map(String::from)
                .collect()
        };
        let operands = pieces(&|letter| SIGNS.contains(&letter));
        let operators = pieces(&|letter| !SIGNS.contains(&letter));
        let is_operand = |word: &String| {
            word.parse::<i64>().is_ok() || (word.starts_with('$') && !word.contains(' '))
        };
        let is_operator = |word: &String| ["<", "<=", "=", ">=", ">"].contains(&word.as_str());
        if operators.is_empty()
            || operands.len() != operators.len() + 1
            || !operands.iter().all(is_operand)
            || !operators.iter().all(is_operator)
        {
            return Err(format!("`{text}` is not a constraint such as 1 <= $N <= 1000"));
        }
        Ok(Self { text: text.into(), operands, operators })
    }
}

impl Constraint {
    /// A comparison with a variable that has no whole number for its value holds.
    pub fn check(&self, variables: &BTreeMap<&str, &str>) -> Result<(), String> {
        let value = |operand: &str| match operand.strip_prefix('$') {
            Some(name) => variables.get(name)?.parse::<i64>().ok(),
            None => operand.parse().ok(),
        };
        for (pair, operator) in self.operands.windows(2).zip(&self.operators) {
            let (Some(left), Some(right)) = (value(&pair[0]), value(&pair[1])) else { continue };
            if !operator.contains(['<', '=', '>'][(left.cmp(&right) as isize + 1) as usize]) {
                return Err(format!("the case breaks the constraint {}", self.text));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_comparison_with_known_values_must_hold() {
        let holds = |text: &str| {
            text.parse::<Constraint>()
                .map(|constraint| constraint.check(&[("N", "5"), ("S", "word")].into()).is_ok())
        };
        for text in ["1 <= $N <= 5", "-3<$N", "$N = 5", "6 > $N >= 5", "$M < 0", "$S < 0"] {
            assert_eq!(holds(text), Ok(true), "{text}");
        }
        for text in ["1 <= $N < 5", "$N > 5", "$M < $N = 4"] {
            assert_eq!(holds(text), Ok(false), "{text}");
        }
        for text in ["", "$N", "N < 5", "1 <> $N", "1 <"] {
            assert!(holds(text).is_err(), "{text}");
        }
    }
}
