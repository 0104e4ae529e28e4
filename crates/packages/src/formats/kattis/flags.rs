//! The default output validator's flags.

use judge_core::compare::{Comparison, Spacing, Tolerance};

pub fn comparison(flags: &[String]) -> Result<Comparison, String> {
    let mut rules = Comparison { ignore_case: true, ..Comparison::by(Spacing::Tokens) };
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        match flag {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.spacing = Spacing::Exact,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let epsilon = flags
                    .next()
                    .and_then(|text| text.parse::<f64>().ok())
                    .filter(|number| number.is_finite());
                let epsilon = epsilon.ok_or_else(|| {
                    format!("the validator flag `{flag}` needs a number after it")
                })?;
                let tolerance = rules.tolerance.get_or_insert(Tolerance {
                    integers_too: true,
                    hexadecimal: true,
                    ..Tolerance::new(0.0)
                });
                if flag != "float_relative_tolerance" {
                    tolerance.absolute = epsilon;
                }
                if flag != "float_absolute_tolerance" {
                    tolerance.relative = epsilon;
                }
            }
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        }
    }
    Ok(rules)
}
