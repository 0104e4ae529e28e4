//! The little that is needed of a site's HTML.

use html5gum::{DefaultEmitter, Token, Tokenizer};

/// A run of text, and the names of the elements that it stands in, outermost first.
pub struct Run {
    pub text: String,
    pub inside: Vec<String>,
    /// How many `article` and `pre` elements have begun.
    pub articles: usize,
    pub blocks: usize,
}

impl Run {
    pub fn is_in(&self, element: &str) -> bool {
        self.inside.iter().any(|name| name == element)
    }
}

pub fn runs(html: &str) -> Vec<Run> {
    const DEEPEST: usize = 50;
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut runs, mut inside) = (Vec::new(), Vec::<String>::new());
    let (mut articles, mut blocks) = (0, 0);
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        let text = match token {
            Token::StartTag(tag) if *tag.name == b"br" => "\n".into(),
            Token::StartTag(tag) => {
                articles += usize::from(*tag.name == b"article");
                blocks += usize::from(*tag.name == b"pre");
                inside.extend(
                    (inside.len() < DEEPEST).then(|| String::from_utf8_lossy(&tag.name).into()),
                );
                continue;
            }
            Token::EndTag(tag) => {
                let opening = inside.iter().rposition(|name| name.as_bytes() == *tag.name);
                inside.truncate(opening.unwrap_or(inside.len()));
                continue;
            }
            Token::String(text) => String::from_utf8_lossy(&text).into(),
            _ => continue,
        };
        runs.push(Run { text, inside: inside.clone(), articles, blocks });
    }
    runs.retain(|run| !run.is_in("script") && !run.is_in("style"));
    runs
}

pub fn text(html: &str) -> String {
    runs(html).into_iter().map(|run| run.text).collect()
}

/// The text in each element called `name`, all in one.
pub fn text_in(html: &str, name: &str) -> String {
    runs(html).into_iter().filter(|run| run.is_in(name)).map(|run| run.text).collect()
}
