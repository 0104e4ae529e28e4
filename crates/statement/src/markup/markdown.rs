//! Markdown, as the HTML that it stands for.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub fn as_html(text: &str) -> String {
    let events = Parser::new_ext(text, Options::ENABLE_MATH | Options::ENABLE_TABLES);
    // Where the rest of a page is HTML, so is the text in its fences.
    let (is_html, mut is_in_fence) = (text.contains("</p>"), false);
    let events = events.into_offset_iter().flat_map(|(event, span)| {
        // In `2*n*m`, the stars are no emphasis.
        let is_product = text[..span.start].ends_with(char::is_alphanumeric);
        is_in_fence = matches!(event, Event::Start(Tag::CodeBlock(_)))
            || (is_in_fence && matches!(event, Event::Text(_)));
        match event {
            Event::Text(text) if is_html && is_in_fence => {
                vec![Event::Html(text.replace("<br>", "").replace('<', "&lt;").into())]
            }
            Event::InlineMath(formula) | Event::DisplayMath(formula) => {
                // A page that was made from HTML has `&lt;` in its formulas.
                vec![Event::Html(format!("${}$", formula.replace('<', "&lt;")).into())]
            }
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if is_product => {
                vec![Event::Text("*".into())]
            }
            Event::SoftBreak => vec![Event::HardBreak],
            // Some sites name a sample only in its fence, as in ```input1.
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(ref label))) => {
                let side = ["input", "output"].into_iter().find(|side| label.starts_with(side));
                let heading =
                    side.map(|side| Event::Html(format!("<h3>Sample {side}</h3>").into()));
                heading.into_iter().chain([event]).collect()
            }
            other => vec![other],
        }
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}
