//! Fits painted lines to the terminal's width, so that it need not cut them in mid-word.

use anstream::adapter::strip_str;
use judge_core::model::words::shell_word;
use textwrap::core::display_width;
use textwrap::{Options, WordSeparator, WordSplitter};

/// Text is not squeezed into fewer columns than this.
const NARROWEST: usize = 24;

/// The columns and rows of the terminal that `stream` is, if it is one.
pub fn size_of(stream: impl std::os::fd::AsFd) -> Option<(usize, usize)> {
    let (columns, rows) = terminal_size::terminal_size_of(stream)?;
    Some((usize::from(columns.0).max(NARROWEST), rows.0.into()))
}

/// `text` with each long line broken between words. What is carried over starts at `hang`, or else
/// below the line's quotation or a little to the right of its start.
pub fn fit(text: &str, width: usize, hang: Option<usize>) -> String {
    let fitted = text.split('\n').map(|line| {
        if display_width(line) <= width {
            return line.to_owned();
        }
        let plain = strip_str(line).to_string();
        let start = plain.len() - plain.trim_start().len();
        let quotation = plain.find("│ ").filter(|at| *at < NARROWEST);
        let indent = match quotation {
            Some(at) => " ".repeat(at) + "│ ",
            None => " ".repeat(hang.unwrap_or(start + 4).min(width / 2)),
        };
        let options = Options::new(width)
            .subsequent_indent(&indent)
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation);
        textwrap::wrap(line, options).join("\n")
    });
    fitted.collect::<Vec<_>>().join("\n")
}

/// `command` as lines of at most `width` that a shell reads as one.
pub fn continued(command: &str, width: usize) -> Vec<String> {
    let words = shlex::split(command).filter(|_| display_width(command) > width);
    let Some(words) = words else { return vec![command.into()] };
    let mut lines = vec![String::new()];
    for word in words.iter().map(|word| shell_word(word)) {
        let last = lines.len() - 1;
        if lines[last].is_empty() {
            lines[last] = word;
        } else if display_width(&lines[last]) + display_width(&word) + " ".len() + " \\".len()
            <= width
        {
            lines[last] += &format!(" {word}");
        } else {
            lines[last] += " \\";
            lines.push(word);
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quotation_keeps_its_bar_and_a_command_its_meaning() {
        assert_eq!(
            fit("  in │ one two-three four five six", 24, None),
            "  in │ one two-three\n     │ four five six"
        );
        let command = "judge run -c 'python3 a b.py' --case large/1";
        let lines = continued(command, 26);
        assert_eq!(lines, ["judge run -c \\", "'python3 a b.py' --case \\", "large/1"]);
        assert_eq!(shlex::split(&lines.join("\n")), shlex::split(command));
    }
}
