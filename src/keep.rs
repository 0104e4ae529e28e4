//! Says where a find was saved, and what to do about one that is unconfirmed.

use std::io::IsTerminal;

use judge_author::Saved;
use judge_core::error::{Result, shown};
use judge_core::model::naming::{self, UNCONFIRMED};
use judge_core::model::words::shell_word;
use judge_packages::{Problem, find_cases};
use judge_report::Paint;

use crate::common::agrees;
use crate::context::Context;
use crate::search::{self, target};
use crate::signals::interrupted;

/// What the user should hold against the statement before they believe in a find.
pub fn doubts(
    context: &Context<'_>,
    problem: &Problem,
    name: &str,
    beyond: &[String],
) -> Vec<String> {
    let target = target(context, problem);
    let mut lines = vec![
        Paint::WARY
            .on("the input's rules were guessed, so check that the statement allows this input:"),
    ];
    lines.extend(beyond.iter().map(|phrase| Paint::WARY.on(format!("  it {phrase}"))));
    if beyond.is_empty() {
        lines.push(Paint::WARY.on("  it may break a rule that the samples did not show"));
    }
    let name = shell_word(name);
    let confirm = if problem.origin.is_read_only {
        String::new()
    } else {
        format!("if it does, `judge confirm {target} {name}`; ")
    };
    lines.push(Paint::PLAIN.on(format!("{confirm}if it does not, `judge remove {target} {name}`")));
    lines.push(Paint::DIM.on(format!(
        "for finds that are sure, {}",
        search::how_to_write_a_format(context, problem)
    )));
    lines
}

pub fn whereabouts(saved: &Saved) -> Vec<String> {
    if saved.written.is_empty() {
        return vec![Paint::PLAIN.on(format!("it is the case {} already", saved.name))];
    }
    saved
        .written
        .iter()
        .map(|file| format!("{} {}", Paint::GOOD.on("wrote"), Paint::PLAIN.on(shown(file))))
        .collect()
}

/// At a terminal, offers to make ordinary cases of those among `saved` that are unconfirmed.
pub fn offer_to_confirm(context: &Context<'_>, problem: &Problem, saved: &[Saved]) -> Result<()> {
    let leads: Vec<_> = saved.iter().filter(|saved| naming::is_unconfirmed(&saved.name)).collect();
    let can_ask = context.is_attended() && std::io::stdout().is_terminal() && !interrupted();
    let question = if leads.len() == 1 {
        "Does the statement allow this input?"
    } else {
        "Does the statement allow these inputs?"
    };
    if leads.is_empty()
        || !can_ask
        || problem.origin.finds != problem.origin.dir
        || !agrees(question)
    {
        return Ok(());
    }
    for mut case in find_cases(&problem.origin.finds.join(UNCONFIRMED))?.cases {
        case.name = format!("{UNCONFIRMED}/{}", case.name);
        if leads.iter().any(|lead| lead.name == case.name) {
            context.global.list_written(&judge_author::confirm(problem, &case)?.written);
        }
    }
    Ok(())
}
