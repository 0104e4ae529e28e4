//! Undoes what a browser does to formulas when a page is copied.

use super::tex;
use super::tex::usual_letter;

/// No formula is longer.
const LONGEST: usize = 160;
const ZERO_WIDTH: char = '\u{200b}';

pub fn repaired(text: &str, is_doubled: bool) -> String {
    let text = without_echoes(&with_scripts(&text.chars().map(usual_letter).collect::<String>()));
    without_limits_of_sums(&if is_doubled { undoubled(&text) } else { text })
}

/// A sum over all places comes as `∑i=1nai`.
fn without_limits_of_sums(text: &str) -> String {
    let mut parts = text.split('∑');
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let has_limits = matches!(part.as_bytes(), [b'i' | b'j', b'=', b'1', b'a'..=b'z', ..]);
        kept += &format!("∑{}", if has_limits { &part[4..] } else { part });
    }
    kept
}

/// Whether the page has a comparison twice in a row, as in `1≤n≤91≤n≤9`.
pub fn is_doubled(text: &str) -> bool {
    let letters: Vec<char> =
        text.chars().map(usual_letter).filter(|letter| *letter != ZERO_WIDTH).collect();
    let is_comparison = |formula: String| tex::plain(&formula).contains(['≤', '<']);
    (0..letters.len())
        .any(|at| copies(&letters, at).is_some_and(|(formula, _)| is_comparison(formula)))
}

/// The formula that comes at `at` several times over, and the length of all its copies.
fn copies(letters: &[char], at: usize) -> Option<(String, usize)> {
    let starts_word = at == 0 || !letters[at - 1].is_alphanumeric();
    starts_word.then(|| around_source(&letters[at..])).flatten().or_else(|| {
        let (length, times) = repetition(letters, at)?;
        Some((String::from_iter(&letters[at..at + length]), length * times))
    })
}

/// KaTeX can give a formula as it looks, then in TeX, and then as it looks again.
fn around_source(rest: &[char]) -> Option<(String, usize)> {
    let line = &rest[..rest.iter().take(4 * LONGEST).take_while(|letter| **letter != '\n').count()];
    let mark = line.iter().position(|letter| "\\^_".contains(*letter))?;
    let word = line[..mark].iter().take_while(|letter| **letter != ' ').count();
    let look = |text: &str| {
        text.replace(|letter: char| letter.is_whitespace() || "^_{}".contains(letter), "")
    };
    (1..=word.min(LONGEST)).rev().find_map(|length| {
        let drawn = &line[..length];
        (mark + 1..line.len()).filter(|end| line[*end..].starts_with(drawn)).take(4).find_map(
            |end| {
                let source = String::from_iter(&line[length..end]);
                (look(&tex::plain(&source)) == look(&String::from_iter(drawn)))
                    .then_some((source, end + length))
            },
        )
    })
}

/// The length of the longest text that comes at `at` two or three times over, and how often it comes.
fn repetition(letters: &[char], at: usize) -> Option<(usize, usize)> {
    let is_edge = |place: usize| {
        let is_part =
            |side: usize| letters.get(side).is_some_and(|letter| letter.is_alphanumeric());
        // The `00` of `1.00` is no formula.
        let is_fraction =
            place == at && at > 1 && letters[at - 1] == '.' && letters[at - 2].is_ascii_digit();
        !(is_part(place) && (is_part(place.wrapping_sub(1)) || is_fraction))
    };
    if letters[at].is_whitespace() || !is_edge(at) {
        return None;
    }
    let rest = &letters[at..];
    let line = rest.iter().take(3 * LONGEST).take_while(|letter| **letter != '\n').count();
    let found = (1..=line / 2)
        .rev()
        .filter(|length| rest[*length] == rest[0])
        .flat_map(|length| [(length, 3), (length, 2)])
        .filter(|(length, times)| {
            length * times <= line
                && !rest[length - 1].is_whitespace()
                && rest[..length * times].chunks(*length).all(|copy| *copy == rest[..*length])
                && is_edge(at + length * times)
        });
    // `1111` is 11 twice, and three times over is the rarer fault.
    found.max_by_key(|(length, times)| (length * times, *length))
}

fn undoubled(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let mut single = String::new();
    let mut at = 0;
    while at < letters.len() {
        match copies(&letters, at).filter(|_| letters[at] != '.') {
            Some((formula, length)) => {
                single += &format!("${formula}$");
                at += length;
            }
            None => {
                single.push(letters[at]);
                at += 1;
            }
        }
    }
    single
}

/// MathJax can give each formula a second time, with each of its signs on a line of its own.
fn without_echoes(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').collect();
    let squeezed = |line: &str| line.replace(char::is_whitespace, "");
    let mut kept = String::new();
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        kept += line;
        at += 1;
        let signs = lines[at..]
            .iter()
            .take(LONGEST)
            .take_while(|sign| (1..=12).contains(&sign.trim().chars().count()));
        let (before, mut echo) = (squeezed(line), String::new());
        let echoed = signs.enumerate().filter(|(_, sign)| {
            echo += &squeezed(sign);
            before.ends_with(&echo) && !echo.contains('⋮')
        });
        match echoed.last() {
            Some((last, _)) => at += last + 1,
            None => kept.push('\n'),
        }
    }
    kept
}

/// KaTeX puts a script on a line of its own. The next line holds a space, after a zero-width one if
/// it was a subscript. It also starts a line before each formula.
fn with_scripts(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').collect();
    let is_katex = text.contains(ZERO_WIDTH);
    let is_script = |line: &str| (1..=8).contains(&line.chars().count()) && !line.contains(' ');
    let mut joined = String::new();
    let mut at = 0;
    let mut line = lines[0];
    while at < lines.len() {
        let base = line.trim_end_matches(' ');
        let script = match lines[at + 1..] {
            [script, gap, after, ..]
                if is_script(script) && base.ends_with(char::is_alphabetic) =>
            {
                let is_gap = gap.starts_with(ZERO_WIDTH)
                    || (gap.is_empty() && line.ends_with(' ') && after.starts_with(' '));
                is_gap.then_some(('_', script, after, 3))
            }
            _ => None,
        };
        let script = script.or_else(|| match lines[at + 1..] {
            [script, after, ..]
                if is_script(script)
                    && base.ends_with(['0', '2'])
                    && script.chars().all(|letter| letter.is_alphanumeric() || letter == '-') =>
            {
                let is_raised = (line.ends_with(' ') && after.starts_with(' '))
                    || (base.ends_with("10") && after.trim().is_empty());
                (is_raised && !base.ends_with(script)).then_some(('^', script, after, 2))
            }
            _ => None,
        });
        if let Some((mark, script, after, used)) = script {
            joined += &format!("{base}{mark}{{{script}}}");
            (line, at) = (after.strip_prefix(' ').unwrap_or(after), at + used);
        } else {
            joined += line;
            let goes_on = line.ends_with(' ') && is_katex && !base.ends_with('.');
            joined += if goes_on { "" } else { "\n" };
            at += 1;
            line = lines.get(at).unwrap_or(&"");
        }
    }
    joined.replace(ZERO_WIDTH, "")
}
