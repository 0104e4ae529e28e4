//! What all pages share.

use judge_core::files::visible::line;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::terminal::matrix::Matrix;

pub fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "judge: " (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main { (body) } }
        }
    };
    page.into_string()
}

/// `corner` is the heading of the rows' names.
pub fn table_of(matrix: &Matrix, corner: &str) -> Markup {
    html! {
        .scroll.verdicts { table {
            thead { tr { th scope="col" { (corner) } @for column in &matrix.columns { th scope="col" { (line(column)) } } } }
            tbody { @for (name, cells) in &matrix.rows { tr {
                th scope="row" { (line(name)) }
                @for cell in cells { td class=[cell.tone.class()] { (line(&cell.text)) } }
            } } }
        } }
    }
}
