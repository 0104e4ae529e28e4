//! Turns a page, in whatever markup, into plain lines.
//!
//! A formula keeps its `$` signs and its `_` and `^`. Text that is set as code stands between `⟦` and `⟧`.

mod html;
mod latex;
mod markdown;
pub mod paste;
pub mod tex;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Markup {
    Plain,
    Html,
    Markdown,
    Latex,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    /// An empty one ends a paragraph.
    Line(String),
    /// Text that was marked as preformatted, as a sample is.
    Verbatim(String),
}

impl Markup {
    /// By the text, since a paste has no name, and a file's name is often wrong.
    pub fn of(text: &str) -> Self {
        let has = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
        let is_heading = |line: &str| {
            let title = line.trim_start_matches('#');
            title.len() < line.len() && title.starts_with(' ') && title.contains("nput")
        };
        if has(&["\\section", "\\subsection", "\\InputFile", "\\begin{Input}"]) {
            Self::Latex
        } else if has(&["```", "**Input"]) || text.lines().any(is_heading) {
            Self::Markdown
        } else if has(&["</p>", "</div>", "</h2>", "</h3>", "</h4>", "</pre>", "</P>"]) {
            Self::Html
        } else {
            Self::Plain
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Plain => "txt",
            Self::Html => "html",
            Self::Markdown => "md",
            Self::Latex => "tex",
        }
    }

    pub fn blocks(self, text: &str) -> Vec<Block> {
        let text = text.replace("$$$", "$").replace("\\(", "$").replace("\\)", "$");
        match self {
            Self::Plain => lines(&text),
            Self::Html => html::blocks(&text),
            Self::Markdown => html::blocks(&markdown::as_html(&text)),
            Self::Latex => latex::blocks(&text),
        }
    }
}

fn lines(text: &str) -> Vec<Block> {
    text.lines().map(|line| Block::Line(line.into())).collect()
}
