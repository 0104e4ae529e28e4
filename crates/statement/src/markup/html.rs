//! The text of an HTML page.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::{Block, lines};

const PARAGRAPHS: [&str; 20] = [
    "p",
    "div",
    "li",
    "ul",
    "ol",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "tr",
    "th",
    "table",
    "section",
    "blockquote",
    "center",
    "dt",
    "dd",
    "hr",
];
/// A formula that a script has drawn is there a second time, as its source.
const HIDDEN_CLASSES: [&str; 8] = [
    "MathJax",
    "MathJax_Preview",
    "MathJax_Display",
    "katex-html",
    "lang-ja",
    "btn-copy",
    "input-output-copier",
    "illustration",
];
const HIDDEN_TAGS: [&str; 7] = ["script", "style", "head", "nav", "footer", "button", "mrow"];

/// The marks that stand for an element, at its start and at its end.
type Marks = (&'static str, &'static str);

#[derive(Default)]
struct Writer {
    blocks: Vec<Block>,
    text: String,
    /// The elements that are open, each with what ends it.
    open: Vec<(String, &'static str)>,
    /// How many elements were open when a hidden one, or a `pre`, began.
    hidden_from: Option<usize>,
    verbatim_from: Option<usize>,
}

pub fn blocks(html: &str) -> Vec<Block> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut writer = Writer::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => writer.start(&tag),
            Token::EndTag(tag) => writer.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => writer.add(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    writer.blocks.extend(lines(&writer.text));
    writer.blocks
}

impl Writer {
    fn add(&mut self, text: &str) {
        match (self.hidden_from, self.verbatim_from) {
            (Some(_), _) => {}
            (_, Some(_)) => self.text += text,
            _ => self.text += &text.replace(['\n', '\r'], " "),
        }
    }

    fn mark(&mut self, mark: &str) {
        let is_line_start = self.text.is_empty() || self.text.ends_with('\n');
        match mark {
            _ if self.hidden_from.is_some() => {}
            "\n\n" if self.verbatim_from.is_some() => {
                self.text += if is_line_start { "" } else { "\n" }
            }
            "⟦" | "⟧" if self.verbatim_from.is_some() => {}
            _ => self.text += mark,
        }
    }

    fn start(&mut self, tag: &StartTag<()>) {
        /// No page nests deeper, and each end tag looks through those that are open.
        const DEEPEST: usize = 200;
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let attribute = |key: &str| {
            tag.attributes
                .get(key.as_bytes())
                .map(|value| String::from_utf8_lossy(value).into_owned())
                .unwrap_or_default()
        };
        let classes = attribute("class");
        let has_class = |wanted: &str| classes.split(' ').any(|class| class == wanted);
        let is_formula = attribute("type").starts_with("math/tex");
        let (start, end): Marks = match name.as_str() {
            "br" => return self.mark("\n"),
            // What the picture says cannot be read, and must not be passed over.
            "img" if has_class("tex-formula") => return self.mark(" ⁇ "),
            "img" | "meta" | "link" | "input" => return,
            "sup" => ("^{", "}"),
            "sub" => ("_{", "}"),
            "var" | "annotation" => ("$", "$"),
            "code" | "tt" | "kbd" | "samp" => ("⟦", "⟧"),
            "td" => (" ", " "),
            _ if is_formula || has_class("tex-span") => ("$", "$"),
            _ if has_class("tex-font-style-tt") => ("⟦", "⟧"),
            _ if has_class("input-specification") => ("\n\nInput\n\n", "\n\n"),
            _ if has_class("output-specification") => ("\n\nOutput\n\n", "\n\n"),
            _ if PARAGRAPHS.contains(&name.as_str()) => ("\n\n", "\n\n"),
            _ => ("", ""),
        };
        let is_hidden = (HIDDEN_TAGS.contains(&name.as_str()) && !is_formula)
            || HIDDEN_CLASSES.into_iter().any(has_class);
        if is_hidden && self.hidden_from.is_none() {
            self.hidden_from = Some(self.open.len());
        }
        if name == "pre" && self.verbatim_from.or(self.hidden_from).is_none() {
            self.blocks.extend(lines(&std::mem::take(&mut self.text)));
            self.verbatim_from = Some(self.open.len());
        }
        self.mark(start);
        if self.open.len() < DEEPEST {
            self.open.push((name, end));
        }
    }

    fn end(&mut self, name: &str) {
        let Some(depth) = self.open.iter().rposition(|(open, _)| open == name) else { return };
        let end = self.open[depth].1;
        self.open.truncate(depth);
        self.mark(end);
        self.hidden_from.take_if(|from| *from >= depth);
        if self.verbatim_from.take_if(|from| *from >= depth).is_some() {
            let text = std::mem::take(&mut self.text);
            self.blocks.push(Block::Verbatim(text.trim_start_matches(['\r', '\n']).into()));
        }
    }
}
