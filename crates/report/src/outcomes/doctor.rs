//! What `doctor` shows.

use judge_core::error::{exit, shown};
use judge_engine::self_check::{Checked, Examination};
use judge_sandbox::Protection;
use serde::Serialize;

use crate::publish::Outcome;
use crate::terminal::console::{Paint, Verbosity};
use crate::terminal::table::Table;
use crate::wording;

#[derive(Serialize)]
pub struct Health {
    sandbox: Protection,
    toolchains: Vec<Row>,
    warm_starts: Vec<Row>,
    protections: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    ok: bool,
    /// What was found, or what is wrong and its remedy.
    message: String,
}

pub fn examined(examination: Examination) -> Outcome<'static, Health> {
    let Examination { available, toolchains, warm_starts, protections, cache, is_broken } =
        examination;
    let row = |(name, found): Checked| Row {
        name,
        ok: found.is_ok(),
        message: found.unwrap_or_else(|fault| wording::fault(&fault)),
    };
    let [toolchains, warm_starts, protections] = [toolchains, warm_starts, protections]
        .map(|checks| Vec::from_iter(checks.into_iter().map(row)));
    let mut sandbox = format!("sandbox: {:?}", available.protection()).to_lowercase();
    if available.confines() && !available.has_broker() {
        sandbox += ", but with no broker, so some harmless calls fail";
    }
    let mut lines = Vec::new();
    for (heading, rows) in
        [("toolchains", &toolchains), ("warm starts", &warm_starts), (&sandbox, &protections)]
    {
        let label = |Row { name, ok, .. }: &Row| {
            let mark = if *ok { Paint::GOOD.on("ok     ") } else { Paint::WARY.on("missing") };
            format!("{mark} {}", Paint::PLAIN.on(name))
        };
        let mut cells = Vec::new();
        for row in rows {
            for (number, line) in row.message.lines().enumerate() {
                cells.push(vec![
                    if number == 0 { label(row) } else { String::new() },
                    Paint::DIM.on(line),
                ]);
            }
        }
        lines.extend((!cells.is_empty()).then(|| Paint::BOLD.on(heading)));
        lines.extend(Table::draw(&cells));
    }
    lines.push(format!("{} {}", Paint::BOLD.on("cache:"), Paint::PLAIN.on(shown(&cache))));
    Outcome::new(Health { sandbox: available.protection(), toolchains, warm_starts, protections })
        .exit_code(if is_broken { exit::JUDGE_ERROR } else { exit::OK })
        .lines(Verbosity::Normal, lines)
}
