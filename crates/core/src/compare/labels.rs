//! Reads `Part 1: 11` as `11`.

use std::io;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::files::Blob;

/// A longer text is compared as it is.
const LONGEST: u64 = 1 << 20;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed")
}

static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"[ _#]*(?<number>[0-9]+|one|two|a|b)";
    let words = "part|p|answer|star|puzzle|solution|task|result";
    pattern(&format!(
        r"(?i)^(?:[a-z0-9 ,.#*=-]*?[ ,.#*=-])??(?:{words}){number}\b(?:[a-z ]*(?::|=>?|->)| |$) *"
    ))
});
static PLAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[A-Za-z][A-Za-z0-9 _'-]*: +"));
/// How long a part took, the rest of a heading's rule, and the marks that Advent of Code's templates print for "below" and "none".
static DECORATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^[▼✖]|^[-=#* ]{2,}$| *\([0-9.]+ ?[nµμum]?s( @ [0-9]+ samples)?\) *$")
});

/// One line for each part, with further lines for the last. Where the labels have numbers, lines
/// that belong to no label are left out. If those numbers make no sense, nothing is changed.
pub fn without_labels(text: Blob, parts: usize) -> io::Result<Blob> {
    if text.len() > LONGEST {
        return Ok(text);
    }
    let whole = text.to_text()?;
    // A carriage return starts a line again, as it does on a terminal.
    let shown = |line: &str| {
        anstream::adapter::strip_str(line.rsplit('\r').next().unwrap_or(line)).to_string()
    };
    let lines: Vec<String> = whole.lines().map(shown).collect();
    if !lines.iter().any(|line| NUMBERED.is_match(line)) {
        let bare = lines.iter().map(|line| format!("{}\n", PLAIN.replace(line, "")));
        return Ok(bare.collect::<String>().as_str().into());
    }
    let mut values: Vec<Option<Vec<String>>> = vec![None; parts];
    // The part whose label stood alone, and whose value therefore follows it.
    let mut open = None;
    for line in &lines {
        let Some(label) = NUMBERED.captures(line) else {
            if let Some(Some(value)) = open.map(|part: usize| &mut values[part]) {
                value.push(line.clone());
            }
            continue;
        };
        let part = part_index(&label["number"]);
        let Some(slot @ None) = part.and_then(|part| values.get_mut(part)) else { return Ok(text) };
        let value = DECORATION.replace_all(&line[label[0].len()..], "");
        open = part.filter(|_| value.trim().is_empty());
        *slot = Some(if open.is_some() { Vec::new() } else { vec![value.into()] });
    }
    let joined = values.into_iter().enumerate().map(|(index, lines)| {
        let separator = if index + 1 == parts { "\n" } else { " " };
        format!("{}\n", lines.unwrap_or_default().join(separator).trim_end())
    });
    Ok(joined.collect::<String>().as_str().into())
}

fn part_index(number: &str) -> Option<usize> {
    match number.to_lowercase().as_str() {
        "one" | "a" => Some(0),
        "two" | "b" => Some(1),
        digits => digits.parse::<usize>().ok()?.checked_sub(1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_as_people_print_them() {
        let table = [
            ("Part 1: 11\nPart 2: 31\n", "11\n31\n"),
            ("--- Day 1 ---\npart one = -11\npart two => 3,1\ntook 3 ms\n", "-11\n3,1\n"),
            ("Day 1, part 1 answer: 11\n[debug]\nP2 31\n", "11\n31\n"),
            ("Part 2: 31\n", "\n31\n"),
            ("Part 2: 31\nPart 1: 11\n", "11\n31\n"),
            ("Part 1: 11\nPart 2:\n #.\n.#\n", "11\n #.\n.#\n"),
            (
                "Part 1: \x1b[1m11\x1b[0m\rPart 1: \x1b[1m11\x1b[0m (1.9µs)\nPart 2: ✖\rPart 2: ✖    \n",
                "11\n\n",
            ),
            ("Sum: 11\nLargest: 31\n", "11\n31\n"),
            ("11\n12:30\n", "11\n12:30\n"),
            ("Part 1: 11\nPart 1: 12\n", "Part 1: 11\nPart 1: 12\n"),
            ("Part 3: 1\n", "Part 3: 1\n"),
        ];
        for (printed, read) in table {
            let bare = without_labels(printed.into(), 2).unwrap().to_vec().unwrap();
            assert_eq!(String::from_utf8(bare).unwrap(), read, "{printed:?}");
        }
    }
}
