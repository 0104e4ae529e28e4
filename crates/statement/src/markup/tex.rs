//! Puts plain signs in the place of TeX's commands, and of the many ways to write one sign.

const SIGNS: [(&str, &str); 34] = [
    ("le leq leqslant leqq", "≤"),
    ("ge geq geqslant geqq", "≥"),
    ("ne neq", "≠"),
    ("lt", "<"),
    ("gt", ">"),
    ("cdot times ast", "⋅"),
    ("ldots dots cdots dotsc dotsb dotso", "…"),
    ("vdots", "⋮"),
    ("in", "∈"),
    ("sum Sigma", "∑"),
    ("lfloor", "⌊"),
    ("rfloor", "⌋"),
    ("lceil", "⌈"),
    ("rceil", "⌉"),
    ("lvert rvert vert mid |", "|"),
    ("{ lbrace", "⦃"),
    ("} rbrace", "⦄"),
    ("ell", "l"),
    ("quad qquad enspace ; : \\", "\t"),
    (",", "\u{2009}"),
    ("bmod mod", "%"),
    ("%", "%"),
    ("#", "#"),
    ("&", "&"),
    ("_", "_"),
    ("$", "＄"),
    ("pm", "±"),
    ("to rightarrow", "→"),
    ("min", "min"),
    ("max", "max"),
    ("gcd", "gcd"),
    ("left right limits displaystyle big Big bigl bigr noindent hat dagger bf it em rm ! / -", ""),
    ("textasciicircum", "^"),
    ("equiv", "≡"),
];
/// Commands that change only the look of their argument.
const STYLES: &str = "mathbf mathrm mathit mathsf boldsymbol pmb bm operatorname emph textbf textit underline underbrace";
/// Arguments nest no deeper in a statement.
const DEEPEST: usize = 12;

/// The name of the command that `text` starts with, and what follows it.
pub fn command(text: &str) -> (&str, &str) {
    let text = &text[1..];
    let letters = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    text.split_at(if letters > 0 { letters } else { text.chars().next().map_or(0, char::len_utf8) })
}

/// What is in the braces that `text` starts with, or else its first letter; and the rest.
pub fn argument(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let Some(inside) = text.strip_prefix('{') else {
        return text.split_at(text.chars().next().map_or(0, char::len_utf8));
    };
    let mut depth = 1;
    let end = inside.find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    });
    end.map_or((inside, ""), |end| (&inside[..end], &inside[end + 1..]))
}

pub fn plain(text: &str) -> String {
    let text = text
        .replace("{\\tt ", "\\texttt{")
        .replace("{,}", "\u{2009}")
        .replace("$$", "$")
        .replace("^\\dagger", "");
    let mut plain = String::new();
    expand(&text.chars().map(usual_letter).collect::<String>(), 0, &mut plain);
    let pairs = [
        ("<=", "≤"),
        (">=", "≥"),
        ("!=", "≠"),
        (":=", " becomes "),
        ("≠=", "≠"),
        ("‥‥", "…"),
        ("‥", "…"),
        ("{}", ""),
        ("...", "…"),
        (". . .", "…"),
        ("⋅⋅⋅", "…"),
        ("….", "…"),
    ];
    with_scripts(&pairs.iter().fold(plain, |text, (from, to)| text.replace(from, to)))
}

fn expand(mut text: &str, depth: usize, plain: &mut String) {
    let mut is_math = false;
    while let Some(at) = text.find('\\').filter(|_| depth < DEEPEST) {
        is_math ^= text[..at].matches('$').count() % 2 == 1;
        *plain += &text[..at];
        let (name, rest) = command(&text[at..]);
        text = rest;
        let mut wrap = |start: &str, end: &str| {
            let (inside, rest) = argument(text);
            text = rest;
            let is_prose = is_math && start == "$";
            *plain += if start != "$" || is_prose { start } else { "" };
            expand(inside, depth + 1, plain);
            *plain += if end != "$" || is_prose { end } else { "" };
        };
        match name {
            "texttt" | "mathtt" | "t" => wrap("⟦", "⟧"),
            "text" | "textrm" | "mbox" if argument(rest).0.contains(' ') => wrap("$", "$"),
            "text" | "textrm" | "mbox" => wrap("", ""),
            "frac" | "dfrac" | "tfrac" => {
                wrap("{{", "}/");
                wrap("{", "}}");
            }
            "color" if argument(rest).1.starts_with('{') => {
                let (inside, after) = argument(argument(rest).1);
                expand(inside, depth + 1, plain);
                text = after;
            }
            "hspace" => {
                text = argument(text).1;
                plain.push('\t');
            }
            "color" => text = argument(text).1,
            "not" if rest.trim_start().starts_with('=') => {
                text = &rest.trim_start()[1..];
                plain.push('≠');
            }
            " " | "\n" => plain.push('\t'),
            _ if STYLES.split(' ').any(|style| style == name) => wrap("", ""),
            _ => match SIGNS.iter().find(|(names, _)| names.split(' ').any(|own| own == name)) {
                Some((_, sign)) => *plain += sign,
                None => *plain += &format!("\\{name}"),
            },
        }
    }
    *plain += text;
}

/// The letter or sign that `letter` is a variant of.
pub fn usual_letter(letter: char) -> char {
    // Unicode's mathematical alphabets have 52 letters each, capitals first.
    if let Some(place) = (letter as u32).checked_sub(0x1d400).filter(|place| *place < 13 * 52) {
        let place = (place % 52) as u8;
        return char::from(if place < 26 { b'A' + place } else { b'a' + place - 26 });
    }
    match letter {
        '⩽' | '≦' => '≤',
        '⩾' | '≧' => '≥',
        '−' | '‐' | '‑' => '-',
        '–' | '―' => '—',
        '·' | '×' | '∙' | '∗' => '⋅',
        '⋯' => '…',
        '∣' => '|',
        'Σ' => '∑',
        'ℎ' => 'h',
        'ℓ' => 'l',
        '：' => ':',
        '~' | '\u{a0}' | '\u{2003}' | '\u{3000}' => ' ',
        '\u{202f}' | '\u{2006}' => '\u{2009}',
        other => other,
    }
}

/// With `10⁵` as `10^{5}`, and `aᵢ` as `a_{i}`.
fn with_scripts(text: &str) -> String {
    const SCRIPTS: [(char, &str, &str); 2] =
        [('^', "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ", "0123456789-n"), ('_', "₀₁₂₃₄₅₆₇₈₉₋₊ₙᵢⱼₖₘ", "0123456789-+nijkm")];
    let mut written = String::new();
    let mut open = None;
    for letter in text.chars() {
        let script =
            SCRIPTS.iter().filter(|_| !letter.is_ascii()).find_map(|(mark, small, usual)| {
                Some((*mark, usual.chars().nth(small.chars().position(|own| own == letter)?)?))
            });
        let mark = script.map(|(mark, _)| mark);
        if open != mark {
            written.extend(open.map(|_| '}'));
            written.extend(mark.into_iter().flat_map(|mark| [mark, '{']));
            open = mark;
        }
        written.push(script.map_or(letter, |(_, usual)| usual));
    }
    written + if open.is_some() { "}" } else { "" }
}
