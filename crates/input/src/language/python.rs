//! Writes a format as a validator in Python, for judges that know no formats.

use super::format::{
    Bounds, Comparison, Demand, Expr, FieldId, Format, GraphRule, Kind, Shape, Step, Sum,
};
use super::interval::{Operator, Relation};
use crate::language::format::LoopId;

/// What the written steps call.
const READER: &str = include_str!("reader.py");

/// JSON's strings are Python's too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A regular expression for just these letters, in order.
fn escaped(letters: impl IntoIterator<Item = char>) -> String {
    let escape = |letter: char| {
        if letter.is_ascii_punctuation() { format!("\\{letter}") } else { letter.into() }
    };
    letters.into_iter().map(escape).collect()
}

impl Format {
    /// A program that reads an input on stdin, and exits with 42 if it is valid and 43 if not.
    pub fn as_python(&self) -> String {
        let mut lines = vec!["def read(r: Reader) -> None:".to_owned()];
        self.python_block(&self.steps, 1, &mut lines);
        let format: String = self.text.lines().map(|line| format!("# {line}\n")).collect();
        format!("{READER}\n\n{format}{}\n\n\nvalidate(read)\n", lines.join("\n"))
    }

    fn python_block(&self, steps: &[Step], depth: usize, lines: &mut Vec<String>) {
        let say = |lines: &mut Vec<String>, line: String| lines.push("    ".repeat(depth) + &line);
        let define = |lines: &mut Vec<String>, body: &[Step]| {
            let name = format!("block{}", lines.len());
            say(lines, format!("def {name}() -> None:"));
            self.python_block(body, depth + 1, lines);
            name
        };
        if steps.is_empty() {
            say(lines, "pass".into());
        }
        for step in steps {
            let line = match step {
                Step::Field(id) => {
                    say(lines, self.python_field(*id));
                    for sum in &self.fields[*id].sums {
                        let Sum { term, operator, .. } = &self.sums[*sum];
                        let total = Expr::Sum(*sum).apply(*operator, term.clone());
                        say(lines, format!("r.totals[{sum}] = {}", self.python_value(&total)));
                    }
                    continue;
                }
                Step::Text(text) => format!("r.literal({})", quoted(text)),
                Step::Space => "r.space()".into(),
                Step::EndLine => "r.end_line()".into(),
                Step::Row(row, id, separator) => {
                    self.python_forget(*row).for_each(|line| say(lines, line));
                    let value = define(lines, &[Step::Field(*id)]);
                    let separator = quoted(separator.as_deref().unwrap_or(" "));
                    format!(
                        "r.row({row}, {}, {separator}, {value})",
                        self.python_bounds(&self.loops[*row].count)
                    )
                }
                Step::Repeat(id, body) => {
                    self.python_forget(*id).for_each(|line| say(lines, line));
                    let bounds = self.python_bounds(&self.loops[*id].count);
                    format!("r.repeat({id}, {bounds}, {})", define(lines, body))
                }
                Step::Either(branches) => {
                    let defined = branches.iter().map(|branch| define(lines, branch));
                    format!("r.either({})", Vec::from_iter(defined).join(", "))
                }
                Step::Require(index) => self.python_requirement(*index),
            };
            say(lines, line);
        }
    }

    /// The lines that start the rows of the loop `id` anew.
    fn python_forget(&self, id: LoopId) -> impl Iterator<Item = String> {
        let indexed = self.loops[id].fields.clone().filter(|field| self.fields[*field].is_indexed);
        indexed.map(|field| format!("r.rows[{}] = []", self.python_name(field)))
    }

    /// Two fields may have one name.
    fn python_name(&self, id: FieldId) -> String {
        let name = &self.fields[id].name;
        quoted(&if self.fields[..id].iter().any(|other| other.name == *name) {
            format!("{name} ({id})")
        } else {
            name.clone()
        })
    }

    fn python_field(&self, id: FieldId) -> String {
        let field = &self.fields[id];
        let (name, bounds) = (self.python_name(id), self.python_bounds(&field.bounds));
        match &field.kind {
            Kind::Integer => format!("r.integer({name}, {bounds}, digits={})", field.digits),
            Kind::Decimal(_) => {
                let (fewest, most) = field.places.unwrap_or((0, u32::MAX));
                format!("r.decimal({name}, {bounds}, places=range({fewest}, {most} + 1))")
            }
            Kind::Choice(words) => format!("r.choice({name}, {})", serde_json::json!(words)),
            Kind::Word { first, alphabet } => {
                let [first, alphabet] = [first.as_ref(), Some(alphabet)].map(|letters| {
                    quoted(
                        &letters
                            .map(|letters| format!("[{}]", escaped(letters.iter().copied())))
                            .unwrap_or_default(),
                    )
                });
                format!("r.word({name}, {bounds}, {first}, {alphabet})")
            }
        }
    }

    fn python_requirement(&self, index: usize) -> String {
        let requirement = &self.requirements[index];
        let holds = match &requirement.demand {
            Demand::Comparisons(alternatives) => self.python_comparisons(alternatives),
            Demand::Shape(shape, fields) => {
                let names: Vec<_> = fields.iter().map(|id| self.python_name(*id)).collect();
                let (rows, first) = (
                    format!("r.new_rows({index}, {})", names.join(", ")),
                    self.first_label(fields),
                );
                match shape {
                    Shape::Distinct => format!("is_distinct({rows})"),
                    Shape::Sorted => format!("is_sorted({rows})"),
                    Shape::Descending => format!("is_sorted({rows}[::-1])"),
                    Shape::Permutation => format!("is_permutation({rows}, {first})"),
                    Shape::Once(letters) => {
                        format!("has_once({rows}, {})", quoted(&String::from_iter(letters)))
                    }
                    Shape::Contains(letters) => {
                        format!("has_letters({rows}, {})", quoted(&String::from_iter(letters)))
                    }
                    Shape::Graph(rule, vertices) => {
                        let test = match rule {
                            GraphRule::Tree => "is_tree",
                            GraphRule::Connected => "is_connected",
                            GraphRule::Simple => "is_simple",
                            GraphRule::Acyclic => "is_acyclic",
                        };
                        format!(
                            "is_graph({test}, {rows}, {first}, {})",
                            self.python_value(vertices)
                        )
                    }
                }
            }
        };
        let holds = match requirement.groups.as_slice() {
            [] => holds,
            groups => format!("not is_in_group({}) or {holds}", serde_json::json!(groups)),
        };
        let sums = Vec::from_iter(requirement.sums.clone());
        format!("r.require({holds}, {}, {sums:?})", quoted(&requirement.text))
    }

    fn python_comparisons(&self, alternatives: &[Vec<Comparison>]) -> String {
        let written = |Comparison(left, relation, right): &Comparison| {
            let sign = match relation {
                Relation::Less => "<",
                Relation::AtMost => "<=",
                Relation::Equal => "==",
                Relation::Unequal => "!=",
            };
            format!("{} {sign} {}", self.python_value(left), self.python_value(right))
        };
        let all = |all: &Vec<Comparison>| Vec::from_iter(all.iter().map(written)).join(" and ");
        let any = Vec::from_iter(alternatives.iter().map(all)).join(" or ");
        let leaves = alternatives.iter().flatten().flat_map(Comparison::leaves);
        let places = leaves.filter_map(|leaf| match leaf {
            Expr::Element(id, place) => {
                Some(format!("({}, {})", self.python_name(*id), self.python_value(place)))
            }
            _ => None,
        });
        match Vec::from_iter(places).join(", ") {
            places if places.is_empty() => any,
            places => format!("r.at_each_place(lambda i: [{places}], lambda i: {any})"),
        }
    }

    fn python_bounds(&self, bounds: &Bounds) -> String {
        format!("{}, {}", self.python_value(&bounds.low), self.python_value(&bounds.high))
    }

    fn python_value(&self, expr: &Expr) -> String {
        match expr {
            Expr::Number(number) if *number < 0 => format!("({number})"),
            Expr::Number(number) => number.to_string(),
            Expr::Field(id) => format!("r.values[{}]", self.python_name(*id)),
            Expr::Index(id) => format!("r.rounds[{id}]"),
            Expr::Sum(id) => format!("r.totals.get({id}, {})", self.sums[*id].start()),
            Expr::Each => "i".into(),
            Expr::Element(id, place) => {
                format!("r.rows[{}][{} - 1]", self.python_name(*id), self.python_value(place))
            }
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.python_value(left), self.python_value(right));
                match operator {
                    Operator::Add => format!("({left} + {right})"),
                    Operator::Subtract => format!("({left} - {right})"),
                    Operator::Multiply => format!("({left} * {right})"),
                    Operator::Divide => format!("quotient({left}, {right})"),
                    Operator::Remainder => format!("({left} % abs({right}))"),
                    Operator::Power => format!("({left} ** min({right}, 200))"),
                    Operator::Gcd => format!("gcd({left}, {right})"),
                    Operator::IsPrime => format!("is_prime({left})"),
                    Operator::Min => format!("min({left}, {right})"),
                    Operator::Max => format!("max({left}, {right})"),
                    Operator::Distance => format!("abs({left} - {right})"),
                }
            }
        }
    }
}
