//! What a page says of how solutions are judged.

use judge_input::tree::Term;
use judge_input::{DECIMAL_UNIT, Operator};

use crate::page::{Page, Section};
use crate::phrases::find_in;
use crate::text::{Token, sentences};

/// The limits stand at the top of a page, or in a box at its side.
const HEADER_WORDS: [&str; 2] = ["limit", "Limit"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judging {
    pub seconds: Option<f64>,
    pub megabytes: Option<f64>,
    pub tolerance: Option<f64>,
    pub ignores_case: bool,
    /// The sentence which says that any valid answer will do.
    pub many_answers: Option<String>,
    /// The words with which an output says that there is no answer, in lower case.
    pub refusals: Vec<String>,
}

impl Judging {
    pub(crate) fn of(page: &Page) -> Self {
        let mut judging = Self::default();
        for (section, text) in &page.sections {
            if HEADER_WORDS.iter().any(|word| text.contains(word)) {
                judging.read_limits(text);
            }
            if !matches!(section, Section::Output | Section::Story) {
                continue;
            }
            for sentence in sentences(text) {
                judging.refusals.extend(
                    sentence
                        .tokens
                        .iter()
                        .filter(|_| *section == Section::Output)
                        .filter_map(refusal),
                );
                for found in find_in("output", &sentence.tokens) {
                    match found.meaning {
                        "tolerance" => {
                            judging.tolerance =
                                judging.tolerance.or(found.all('x').find_map(small_number))
                        }
                        "any case" => judging.ignores_case = true,
                        _ => _ = judging.many_answers.get_or_insert_with(|| sentence.text.clone()),
                    }
                }
            }
        }
        judging
    }

    fn read_limits(&mut self, text: &str) {
        // A paste may run a limit on to its name, and the next name on to the limit.
        let text = ["per test", "seconds", "second", "megabytes"]
            .iter()
            .fold(text.to_owned(), |text, word| text.replace(word, &format!("{word} ")));
        let tokens: Vec<Token> = sentences(&text.replace("second s", "seconds"))
            .into_iter()
            .flat_map(|sentence| sentence.tokens)
            .collect();
        for found in find_in("limits", &tokens) {
            let is_seconds = found.first('u').is_none_or(|unit| *unit == Term::name("s"));
            let Some(value) = found
                .first('x')
                .and_then(number)
                .filter(|value| *value > 0.0 && *value < 1e7 && is_seconds)
            else {
                continue;
            };
            let (limit, unit) = match found.meaning {
                "seconds" => (&mut self.seconds, 1.0),
                "milliseconds" => (&mut self.seconds, 0.001),
                "kilobytes" => (&mut self.megabytes, 1.0 / 1024.0),
                "gigabytes" => (&mut self.megabytes, 1024.0),
                _ => (&mut self.megabytes, 1.0),
            };
            limit.get_or_insert(value * unit);
        }
    }
}

fn refusal(token: &Token) -> Option<String> {
    let text = match token {
        Token::Word(text) | Token::Quotation(text) => text.to_lowercase(),
        other => other.term()?.constant()?.to_string(),
    };
    ["no", "impossible", "-1"].contains(&text.as_str()).then_some(text)
}

fn number(term: &Term) -> Option<f64> {
    match term {
        Term::Decimal(value, _) => Some(*value as f64 / DECIMAL_UNIT as f64),
        Term::Binary(Operator::Multiply, left, right) => Some(number(left)? * number(right)?),
        Term::Binary(Operator::Power, base, exponent) if base.constant() == Some(10) => {
            format!("1e{}", exponent.constant()?).parse().ok()
        }
        other => other.constant().map(|value| value as f64),
    }
}

fn small_number(term: &Term) -> Option<f64> {
    match term {
        // A paste has `10−6`.
        Term::Binary(Operator::Subtract, ten, exponent) if **ten == Term::Integer(10) => {
            format!("1e-{}", exponent.constant()?).parse().ok()
        }
        other => number(other),
    }
    .filter(|value| *value > 0.0 && *value < 1.0)
}
