//! A day's page: its text, and the examples that it seems to give.

use std::collections::HashSet;

use judge_core::model::Attempt;

use super::client::Advent;
use crate::sites::html::{self, Run};
use crate::sites::http::Body;

/// Only the articles, one to a part. The rest of a page names the user.
pub struct PuzzlePage {
    pub html: String,
}

#[derive(Debug, PartialEq)]
pub struct Example {
    pub part: usize,
    pub input: String,
    pub answer: Option<String>,
}

impl PuzzlePage {
    pub fn fetch(site: &Advent<'_>) -> Attempt<Self> {
        let reply = site.request("", Body::None)?;
        let articles =
            reply.text.split("<article").skip(1).filter_map(|rest| rest.split_once("</article>"));
        let html: String =
            articles.map(|(inside, _)| format!("<article{inside}</article>\n")).collect();
        if html.is_empty() {
            return Err(reply
                .unexpected()
                .remedy("it is not a puzzle's page; try again later")
                .into());
        }
        Ok(Self { html })
    }

    pub fn parts(&self) -> usize {
        self.html.matches("</article>").count()
    }

    pub fn title(&self) -> String {
        html::text_in(&self.html, "h2")
            .split("---")
            .map(str::trim)
            .find(|text| !text.is_empty())
            .unwrap_or_default()
            .into()
    }

    /// For each part, the block that is most like an example of `real`, and the last value that is stressed.
    pub fn examples(&self, real: &str) -> Vec<Example> {
        let kind = |character: char| match character {
            '0'..='9' => '0',
            'a'..='z' => 'a',
            'A'..='Z' => 'A',
            other => other,
        };
        let kinds: HashSet<_> = real.chars().chain(['\n']).map(kind).collect();
        let runs = html::runs(&self.html);
        let mut examples = Vec::<Example>::new();
        for (part, runs) in (1..=2).zip(runs.chunk_by(|one, next| one.articles == next.articles)) {
            let mut blocks = blocks(runs);
            blocks
                .retain(|(_, text)| text.chars().all(|character| kinds.contains(&kind(character))));
            let is_announced = |lead: &str| {
                lead.contains("example")
                    && (part == 1
                        || !["above", "same", "again"].iter().any(|word| lead.contains(word)))
            };
            let announced =
                blocks.iter().find(|(lead, _)| is_announced(lead)).map(|(_, text)| text);
            let input = announced
                .or(examples.first().map(|example| &example.input))
                .or(blocks.first().map(|(_, text)| text))
                .cloned();
            let stressed =
                runs.iter().rfind(|run| run.is_in("code") && run.is_in("em") && !run.is_in("pre"));
            examples.extend(input.map(|input| Example {
                part,
                input,
                answer: stressed.map(|run| run.text.trim().into()),
            }));
        }
        examples
    }
}

/// The text of each `pre`, with the paragraph before it in lower case.
fn blocks(runs: &[Run]) -> Vec<(String, String)> {
    let (mut blocks, mut lead) = (Vec::new(), String::new());
    for group in runs
        .chunk_by(|one, next| (one.blocks, one.is_in("pre")) == (next.blocks, next.is_in("pre")))
    {
        let text: String = group.iter().map(|run| run.text.as_str()).collect();
        if group[0].is_in("pre") {
            blocks.push((std::mem::take(&mut lead), format!("{}\n", text.trim_end_matches('\n'))));
        } else {
            lead = text.trim_end().lines().last().unwrap_or_default().to_lowercase();
        }
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drawing_is_no_example_and_the_second_part_keeps_the_first_ones() {
        let html = "<article><h2>--- Day 1: Beads ---</h2><p>For example, a string:</p><pre><code>o--o\n</code></pre>\n<p>For example:</p><pre><code>1 &lt; <em>2</em>\n</code></pre>\
            <p>That is <code>1</code> and <code><em>3</em></code> in all.</p></article>\n\
            <article><p>In the same example:</p><pre><code>2\n</code></pre><p>It is <em><code>4</code></em>.</p></article>\n";
        let page = PuzzlePage { html: html.into() };
        let example = |part, answer: &str| Example {
            part,
            input: "1 < 2\n".into(),
            answer: Some(answer.into()),
        };
        assert_eq!(page.examples("70 < 85\n"), [example(1, "3"), example(2, "4")]);
        assert_eq!((page.title().as_str(), page.parts()), ("Day 1: Beads", 2));
    }
}
