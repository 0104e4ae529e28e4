//! Splits a page at its headings, and takes out its samples.

use std::collections::VecDeque;

use crate::markup::{Block, Markup, paste, tex};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    Story,
    Input,
    Constraints,
    Output,
    Scoring,
    Interaction,
    Notes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
}

pub struct Page {
    /// In the page's order. A section may come several times.
    pub sections: Vec<(Section, String)>,
    pub samples: Vec<Sample>,
    /// It came with `$` around its formulas.
    pub has_formulas: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Of(Section),
    Examples,
    SampleInput,
    SampleOutput,
    /// Those of a table, with a sample's input on the left and its output on the right.
    SideBySide,
}

/// The heading that `line` is, and any text after it.
fn heading(line: &str) -> Option<(Heading, &str)> {
    let (title, rest) = match line.split_once("):") {
        Some((title, rest)) if title.contains("PUT FORMAT") => (title, rest),
        _ => (line, ""),
    };
    let title = title.split('(').next().filter(|title| title.len() < 60)?;
    let is_capitalised = title
        .trim_start_matches(|letter: char| !letter.is_alphabetic())
        .starts_with(char::is_uppercase);
    let title = title.to_lowercase().replace("copy", "");
    let words: Vec<_> = title
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    let found = match words[..] {
        // The last word of a sentence may stand on a line of its own.
        _ if !is_capitalised && title.trim_end().ends_with(['.', ',']) => return None,
        ["sample", "input", "sample", "output"] => Heading::SideBySide,
        ["sample" | "example", "input"] | ["input", "example" | "sample"] => Heading::SampleInput,
        ["sample" | "example", "output"] | ["output", "example" | "sample"] => {
            Heading::SampleOutput
        }
        ["input"] | ["input", "format" | "specification" | "data" | "description"] => {
            Heading::Of(Section::Input)
        }
        ["output"] | ["output", "format" | "specification" | "data" | "description"] => {
            Heading::Of(Section::Output)
        }
        _ if !is_capitalised => return None,
        ["constraints" | "constraint" | "limits"] => Heading::Of(Section::Constraints),
        ["scoring" | "subtasks" | "grading"] | ["partial", "score" | "scores"] => {
            Heading::Of(Section::Scoring)
        }
        ["interaction"] | ["interaction", "protocol"] => Heading::Of(Section::Interaction),
        ["input" | "output", "details"] | ["note" | "notes" | "explanation" | "hint"] => {
            Heading::Of(Section::Notes)
        }
        ["description"] | ["problem", "statement" | "description"] => Heading::Of(Section::Story),
        ["example" | "examples" | "sample" | "samples"] => Heading::Examples,
        _ => return None,
    };
    Some((found, rest))
}

/// Whether a line after a sample's output is about the sample, and no part of it.
fn is_prose(line: &str) -> bool {
    let words = line
        .split(' ')
        .filter(|word| word.len() > 1 && word.chars().all(|letter| letter.is_ascii_lowercase()));
    let has_sentence_end = line.trim_end().ends_with(['.', ':', ',']) || line.contains(". ");
    words.count() >= if has_sentence_end { 2 } else { 6 } || line.contains("(c) Copyright")
}

#[derive(Default)]
struct Splitter {
    sections: Vec<(Section, String)>,
    inputs: Vec<String>,
    answers: Vec<String>,
    /// The sides of samples whose headings have been passed, and whose text is still to end.
    awaited: VecDeque<Heading>,
    sample: String,
    are_examples_begun: bool,
}

impl Page {
    /// `None` if its sections have more than `most_bytes`.
    pub fn new(blocks: &[Block], markup: Markup, most_bytes: usize) -> Option<Self> {
        let mut splitter =
            Splitter { sections: vec![(Section::Story, String::new())], ..Splitter::default() };

        let filled = |from: usize| {
            blocks[from..]
                .iter()
                .find(|block| !matches!(block, Block::Line(line) if line.trim().is_empty()))
        };
        for (at, block) in blocks.iter().enumerate() {
            match block {
                Block::Verbatim(text) if !splitter.awaited.is_empty() => {
                    splitter.sample.clone_from(text);
                    splitter.end_sample();
                }
                Block::Verbatim(text) => {
                    splitter.add("");
                    text.lines().for_each(|line| splitter.line(line, false));
                    splitter.end_sample();
                    splitter.add("");
                }
                Block::Line(line) => {
                    // Above a Codeforces statement, "input" and "output" name the streams.
                    let names_stream = heading(line).is_some()
                        && matches!(filled(at + 1), Some(Block::Line(next)) if next.trim().starts_with("standard ") || next.trim().starts_with("std") || next.trim().ends_with(".txt"));
                    splitter.line(line, names_stream);
                }
            }
        }
        splitter.end_sample();
        if splitter.sections.iter().map(|(_, text)| 1 + text.len()).sum::<usize>() > most_bytes {
            return None;
        }
        let has_formulas = splitter
            .sections
            .iter()
            .any(|(section, text)| *section == Section::Input && text.matches('$').count() > 1);
        let is_doubled = markup == Markup::Plain
            && splitter.sections.iter().any(|(_, text)| paste::is_doubled(text));
        let mut sections: Vec<(Section, String)> = Vec::new();
        for (section, text) in splitter.sections {
            let text =
                if markup == Markup::Plain { paste::repaired(&text, is_doubled) } else { text };
            let part = (section, tex::plain(text.trim()));
            if !part.1.is_empty() && !sections.iter().rev().take(8).any(|known| *known == part) {
                sections.push(part);
            }
        }
        let mut answers = splitter.answers.into_iter();
        let samples =
            splitter.inputs.into_iter().map(|input| Sample { input, answer: answers.next() });
        Some(Self { sections, samples: samples.collect(), has_formulas })
    }
}

impl Splitter {
    fn add(&mut self, line: &str) {
        if let Some((_, text)) = self.sections.last_mut() {
            *text += line;
            text.push('\n');
        }
    }

    fn has(&self, wanted: Section) -> bool {
        self.sections
            .iter()
            .take(20)
            .any(|(section, text)| *section == wanted && !text.trim().is_empty())
    }

    fn line(&mut self, line: &str, is_no_heading: bool) {
        let Some((heading, rest)) = heading(line).filter(|_| !is_no_heading) else {
            return self.text(line);
        };
        let is_past_specification =
            self.are_examples_begun && (self.has(Section::Input) || !self.inputs.is_empty());
        let is_bare_pair =
            self.has(Section::Output) && (line.contains(':') || line.contains("Copy"));
        let heading = match heading {
            Heading::Of(Section::Input) if is_past_specification || is_bare_pair => {
                Heading::SampleInput
            }
            Heading::Of(Section::Output)
                if self.awaited.len() + self.inputs.len() > self.answers.len()
                    && !line.contains("FORMAT") =>
            {
                Heading::SampleOutput
            }
            other => other,
        };
        // In a table, both headings come before either text.
        if heading != Heading::SampleOutput || !self.sample.trim().is_empty() {
            self.end_sample();
            self.awaited.clear();
        }
        self.are_examples_begun |= !matches!(heading, Heading::Of(_));
        self.sections.push((
            if let Heading::Of(section) = heading { section } else { Section::Notes },
            rest.into(),
        ));
        match heading {
            Heading::SideBySide => {
                self.awaited.extend([Heading::SampleInput, Heading::SampleOutput])
            }
            Heading::SampleInput | Heading::SampleOutput => self.awaited.push_back(heading),
            Heading::Of(_) | Heading::Examples => {}
        }
    }

    fn text(&mut self, line: &str) {
        let (is_blank, has_begun) = (line.trim().is_empty(), !self.sample.trim().is_empty());
        match self.awaited.front() {
            None => self.add(line),
            Some(_) if !has_begun && (is_blank || line.trim() == "Copy") => {}
            Some(Heading::SampleInput) if is_blank && self.awaited.len() > 1 => self.end_sample(),
            Some(Heading::SampleOutput) if has_begun && is_prose(line) => {
                self.end_sample();
                self.add(line);
            }
            Some(_) => self.sample += &format!("{}\n", line.trim_end()),
        }
    }

    fn end_sample(&mut self) {
        let text =
            std::mem::take(&mut self.sample).replace('\u{a0}', " ").trim_end().to_owned() + "\n";
        match self.awaited.pop_front() {
            Some(Heading::SampleInput) => self.inputs.push(text),
            Some(_) => self.answers.push(text),
            None => {}
        }
    }
}
