//! What a page says of how solutions are judged.

use judge_input::tree::Term;
use judge_input::{DECIMAL_UNIT, Operator};

use crate::page::{Page, Section};
use crate::phrases::{find_in, has_phrase};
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
    pub common: CommonToAnswers,
}

/// What all the right answers to one input share, even where there are many.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CommonToAnswers {
    /// The words, in lower case, that start a line which says whether there is an answer at all.
    pub verdict_words: Vec<String>,
    /// The first line is the best value, and the rest shows how to get it.
    pub starts_with_optimum: bool,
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
            for (place, sentence) in sentences(text).into_iter().enumerate() {
                if *section == Section::Output {
                    judging.common.add(&sentence.tokens, place == 0);
                }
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

impl CommonToAnswers {
    /// `tokens` are a sentence of the output's section.
    fn add(&mut self, tokens: &[Token], is_first: bool) {
        self.starts_with_optimum |= is_first && has_phrase("answers", "optimum", tokens);
        let denies_an_answer = has_phrase("answers", "none", tokens);
        let verdict_word = |token: &Token| {
            let text = match token {
                Token::Word(text) | Token::Quotation(text) => text.to_lowercase(),
                other => other.term()?.constant()?.to_string(),
            };
            let word = text.split_whitespace().next()?;
            let is_quoted = denies_an_answer
                && matches!(token, Token::Quotation(_))
                && word.starts_with(char::is_alphabetic);
            (is_quoted || ["no", "impossible", "-1"].contains(&word)).then(|| word.to_owned())
        };
        self.verdict_words.extend(tokens.iter().filter_map(verdict_word));
    }

    /// Whether two outputs that first differ in these words, at the start of a line, cannot both be right.
    pub fn rules_out_one(&self, words: [&str; 2]) -> bool {
        let words = words.map(str::to_lowercase);
        words[0] != words[1] && words.iter().any(|word| self.verdict_words.contains(word))
    }

    /// The same for two outputs that start so.
    pub fn rules_out_one_start(&self, starts: [&[u8]; 2]) -> bool {
        let value = |start: &[u8]| {
            String::from_utf8_lossy(start).lines().next()?.trim().parse::<i128>().ok()
        };
        self.starts_with_optimum
            && matches!(starts.map(value), [Some(one), Some(other)] if one != other)
    }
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
