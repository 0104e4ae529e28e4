//! The text of a statement in LaTeX, as Kattis and Polygon write them.

use super::tex::{argument, command};
use super::{Block, lines};

/// Commands that stand for a heading.
const HEADINGS: [(&str, &str); 6] = [
    ("InputFile", "Input"),
    ("OutputFile", "Output"),
    ("Note", "Note"),
    ("Scoring", "Scoring"),
    ("Interaction", "Interaction"),
    ("Examples", "Examples"),
];
/// Commands that are no part of the text, each with its count of arguments.
const DROPPED: [(&str, usize); 7] = [
    ("illustration", 3),
    ("includegraphics", 1),
    ("label", 1),
    ("footnote", 1),
    ("vspace", 1),
    ("hspace", 1),
    ("hline", 0),
];

pub fn blocks(source: &str) -> Vec<Block> {
    let source: String = source.lines().filter_map(without_comment).collect();
    let mut blocks = Vec::new();
    let mut text = String::new();
    let mut rest = source.as_str();
    while let Some(at) = rest.find('\\') {
        text += &rest[..at];
        let (name, after) = command(&rest[at..]);
        rest = after;
        let mut take = || {
            let options = rest.strip_prefix('[').and_then(|options| options.split_once(']'));
            let (inside, after) =
                argument(options.map_or(rest, |(_, after)| after).trim_start_matches('*'));
            rest = after;
            inside
        };
        if let Some((_, heading)) = HEADINGS.iter().find(|(own, _)| *own == name) {
            text += &format!("\n\n{heading}\n\n");
        } else if let Some((_, count)) = DROPPED.iter().find(|(own, _)| *own == name) {
            (0..*count).for_each(|_| _ = take());
        } else if name == "exmp" {
            for side in ["input", "output"] {
                blocks.extend(lines(&(std::mem::take(&mut text) + "\nSample " + side)));
                blocks.push(Block::Verbatim(take().trim_start_matches('\n').into()));
            }
        } else {
            match name {
                "section" | "subsection" | "problemname" | "paragraph" => {
                    text += &format!("\n\n{}\n\n", take())
                }
                "begin" | "end" => match take() {
                    heading @ ("Input" | "Output" | "Interaction") if name == "begin" => {
                        text += &format!("\n\n{heading}\n\n")
                    }
                    _ => text += "\n\n",
                },
                "item" | "\\" | "par" => text += "\n\n",
                "[" | "]" => text += "$",
                _ => text += &format!("\\{name}"),
            }
        }
    }
    blocks.extend(lines(&(text + rest)));
    for block in &mut blocks {
        if let Block::Line(line) = block {
            *line = line
                .replace("---", "—")
                .replace("--", "—")
                .replace("``", "“")
                .replace("''", "”")
                .replace('`', "‘");
        }
    }
    blocks
}

/// A single line end is only a space. A line that is all comment is nothing.
fn without_comment(line: &str) -> Option<String> {
    let comment = line.match_indices('%').map(|(at, _)| at).find(|at| !line[..*at].ends_with('\\'));
    match comment {
        Some(at) if line[..at].trim().is_empty() => None,
        _ => Some(format!("{}\n", &line[..comment.unwrap_or(line.len())])),
    }
}
