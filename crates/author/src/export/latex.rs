//! Markdown as LaTeX, for the targets that take only that.

use html5gum::{Token, Tokenizer};
use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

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
        let as_sign = SIGNS.iter().find(|(sign, _)| *sign == letter);
        match (digit(SUPERSCRIPTS), digit(SUBSCRIPTS), as_sign) {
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

/// Takes a picture's address, and returns what it is called in the package, if it is there.
type Pictures<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

/// A first-level heading at the start is the title, and is left out.
pub fn from_markdown(markdown: &str, pictures: Pictures<'_>) -> String {
    let mut latex = String::new();
    let (mut html, mut address) = (String::new(), String::new());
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
            Event::Start(Tag::Image { dest_url, .. }) => {
                is_dropping = true;
                picture(&dest_url, pictures)
            }
            Event::Start(Tag::Link { dest_url, link_type, .. }) => {
                address = if link_type == LinkType::Autolink {
                    String::new()
                } else {
                    escaped(&dest_url)
                };
                continue;
            }
            Event::End(TagEnd::Link) if address.contains("://") => {
                format!(" (\\texttt{{{address}}})")
            }
            // A block of it comes line by line.
            Event::Html(line) => {
                html += &line;
                continue;
            }
            Event::End(TagEnd::HtmlBlock) => from_html(&std::mem::take(&mut html), pictures) + "\n",
            Event::InlineHtml(tag) => from_html(&tag, pictures),
            Event::Start(tag) => {
                is_verbatim = matches!(tag, Tag::CodeBlock(_));
                start(&tag, &latex)
            }
            Event::End(tag) => {
                is_verbatim = false;
                end(tag).into()
            }
            Event::Text(text) if is_verbatim => text.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(text) => escaped(&text),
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

fn picture(address: &str, pictures: Pictures<'_>) -> String {
    let shown = |name| format!("\\includegraphics[width=0.6\\textwidth]{{{name}}}");
    pictures(address).map(shown).unwrap_or_default()
}

/// Comments are left out. A tag that means nothing here stays as text, since it may be no tag, as in `<name>`.
fn from_html(html: &str, pictures: Pictures<'_>) -> String {
    let command = |name: &[u8]| match name {
        b"b" | b"strong" => Some("textbf"),
        b"i" | b"em" => Some("emph"),
        b"code" | b"tt" => Some("texttt"),
        b"sup" => Some("textsuperscript"),
        b"sub" => Some("textsubscript"),
        _ => None,
    };
    let is_layout =
        |name: &[u8]| ["p", "div", "center", "span", "br"].map(str::as_bytes).contains(&name);
    let text = |bytes: &[u8]| escaped(&String::from_utf8_lossy(bytes));
    let piece = |Ok(token)| match token {
        Token::StartTag(tag) if *tag.name == b"img" => {
            let address = tag.attributes.get(b"src".as_slice());
            address.map_or(String::new(), |address| {
                picture(&String::from_utf8_lossy(address), pictures)
            })
        }
        Token::StartTag(tag) if is_layout(&tag.name) => "\n".into(),
        Token::EndTag(tag) if is_layout(&tag.name) => "\n".into(),
        Token::StartTag(tag) => match command(&tag.name) {
            Some(command) => format!("\\{command}{{"),
            None => text(&[b"<", &tag.name[..], b">"].concat()),
        },
        Token::EndTag(tag) if command(&tag.name).is_some() => "}".into(),
        Token::String(own) => text(&own),
        _ => String::new(),
    };
    Tokenizer::new(html).map(piece).collect()
}

fn start(tag: &Tag<'_>, before: &str) -> String {
    match tag {
        Tag::Heading { level, .. } if *level <= HeadingLevel::H2 => "\\section*{".into(),
        Tag::Heading { .. } => "\\subsection*{".into(),
        Tag::CodeBlock(_) => "\\begin{verbatim}\n".into(),
        Tag::BlockQuote(_) => "\\begin{quote}\n".into(),
        Tag::List(None) => "\\begin{itemize}\n".into(),
        Tag::List(Some(0 | 1)) => "\\begin{enumerate}\n".into(),
        Tag::List(Some(first)) => {
            format!("\\begin{{enumerate}}\\setcounter{{enumi}}{{{}}}\n", first - 1)
        }
        Tag::Item => "\\item{} ".into(),
        Tag::Emphasis => "\\emph{".into(),
        Tag::Strong => "\\textbf{".into(),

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
        assert_eq!(from_markdown(markdown, &mut |_| None), due);
    }

    #[test]
    fn comments_go_and_pictures_links_and_numbers_stay() {
        let markdown = "<!-- for the\njury -->\n\n<img src=\"a.png\">\n\nx<sup>2</sup><!-- too --> [tool](https://a.b/c_d)\n\n3. c\n";
        let due = "\n\n\\includegraphics[width=0.6\\textwidth]{A.PNG}\n\nx\\textsuperscript{2} tool (\\texttt{https://a.b/c\\_d})\n\n\\begin{enumerate}\\setcounter{enumi}{2}\n\\item{} c\n\\end{enumerate}\n\n";
        assert_eq!(from_markdown(markdown, &mut |name| Some(name.to_uppercase())), due);
    }
}
