//! Markdown as LaTeX, for the targets that take only that.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";
const SIGNS: [(char, &str); 14] = [
    ('\\', "\\backslash"),
    ('<', "<"),
    ('>', ">"),
    ('|', "|"),
    ('≤', "\\le"),
    ('≥', "\\ge"),
    ('≠', "\\ne"),
    ('×', "\\times"),
    ('⋅', "\\cdot"),
    ('−', "-"),
    ('→', "\\to"),
    ('⁻', "^-"),
    ('∞', "\\infty"),
    ('~', "\\sim"),
];

pub fn escaped(text: &str) -> String {
    let letter = |letter: char| {
        let digit = |digits: &str| digits.chars().position(|digit| digit == letter);
        match (
            digit(SUPERSCRIPTS),
            digit(SUBSCRIPTS),
            SIGNS.iter().find(|(sign, _)| *sign == letter),
        ) {
            (Some(digit), ..) => format!("\\(^{digit}\\)"),
            (_, Some(digit), _) => format!("\\(_{digit}\\)"),
            (.., Some((_, name))) => format!("\\({name}\\)"),
            _ if letter == '^' => "\\^{}".into(),
            _ if "{}%#$&_".contains(letter) => format!("\\{letter}"),
            _ => letter.into(),
        }
    };
    text.chars().map(letter).collect()
}

/// A first-level heading at the start is the title, and is left out.
pub fn from_markdown(markdown: &str) -> String {
    let mut latex = String::new();
    // Text is dropped in the title and in a picture's description, and kept as it is in a block of code.
    let (mut is_dropping, mut is_verbatim) = (false, false);
    for event in Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES) {
        let piece = match event {
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) if latex.is_empty() => {
                is_dropping = true;
                continue;
            }
            Event::End(TagEnd::Heading(_) | TagEnd::Image) if is_dropping => {
                is_dropping = false;
                "\n".into()
            }
            _ if is_dropping => continue,
            Event::Start(tag) => {
                (is_dropping, is_verbatim) =
                    (matches!(tag, Tag::Image { .. }), matches!(tag, Tag::CodeBlock(_)));
                start(&tag, &latex)
            }
            Event::End(tag) => {
                is_verbatim = false;
                end(tag).into()
            }
            Event::Text(text) if is_verbatim => text.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escaped(&text),
            Event::Code(text) => format!("\\texttt{{{}}}", escaped(&text)),
            Event::InlineMath(formula) => format!("${formula}$"),
            Event::DisplayMath(formula) => format!("\\[{formula}\\]"),
            Event::HardBreak => "\\newline\n".into(),
            _ => "\n".into(),
        };
        latex += &piece;
    }
    latex
}

fn start(tag: &Tag<'_>, before: &str) -> String {
    match tag {
        Tag::Heading { level, .. } if *level <= HeadingLevel::H2 => "\\section*{".into(),
        Tag::Heading { .. } => "\\subsection*{".into(),
        Tag::CodeBlock(_) => "\\begin{verbatim}\n".into(),
        Tag::BlockQuote(_) => "\\begin{quote}\n".into(),
        Tag::List(None) => "\\begin{itemize}\n".into(),
        Tag::List(Some(_)) => "\\begin{enumerate}\n".into(),
        Tag::Item => "\\item{} ".into(),
        Tag::Emphasis => "\\emph{".into(),
        Tag::Strong => "\\textbf{".into(),
        Tag::Image { dest_url, .. } => {
            format!("\\includegraphics[width=0.6\\textwidth]{{{dest_url}}}")
        }
        Tag::Table(columns) => format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len())),
        Tag::TableCell if !before.ends_with('\n') => "& ".into(),
        _ => String::new(),
    }
}

fn end(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Heading(_) => "}\n\n",
        TagEnd::Paragraph => "\n\n",
        TagEnd::CodeBlock => "\\end{verbatim}\n\n",
        TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
        TagEnd::List(false) => "\\end{itemize}\n\n",
        TagEnd::List(true) => "\\end{enumerate}\n\n",
        TagEnd::Item => "\n",
        TagEnd::Emphasis | TagEnd::Strong => "}",
        TagEnd::TableCell => "{} ",
        TagEnd::TableHead => "\\\\ \\hline\n",
        TagEnd::TableRow => "\\\\\n",
        TagEnd::Table => "\\end{tabular}\n\n",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped_and_formulas_and_code_are_not() {
        let markdown = "# Title\n\n## Input\n\n50% of `a_i` ≤ 10⁹, $x_1$.\n\n```\na_b\n```\n\n| A | B |\n|-|-|\n| 1 | 2 |\n";
        let due = "\n\\section*{Input}\n\n50\\% of \\texttt{a\\_i} \\(\\le\\) 10\\(^9\\), $x_1$.\n\n\\begin{verbatim}\na_b\n\\end{verbatim}\n\n\\begin{tabular}{ll}\nA{} & B{} \\\\ \\hline\n1{} & 2{} \\\\\n\\end{tabular}\n\n";
        assert_eq!(from_markdown(markdown), due);
    }
}
