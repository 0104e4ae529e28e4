//! A strip plot: a row for each solution, a mark for each case, and a line at the limit.

use std::collections::BTreeMap;

use judge_core::files::visible;
use judge_core::model::Verdict;
use maud::{Markup, html};

use crate::document::results::{CaseResult, SolutionResult};
use crate::terminal::grid;

const LEFT: usize = 150;
const SPAN: f64 = 380.0;
const ROW: usize = 22;
const MARK_SPACING: usize = 4;
/// The axis is logarithmic, from a thousandth of the limit to twice it.
const RANGE: (f64, f64) = (0.001, 2.0);
const TICKS: [(f64, &str); 4] = [(0.001, "0.1%"), (0.01, "1%"), (0.1, "10%"), (1.0, "limit")];

/// A case's share of the limit, and its figure in words.
pub type Measure = fn(&SolutionResult, &CaseResult) -> (f64, String);

fn x(share: f64) -> usize {
    let along = (share.clamp(RANGE.0, RANGE.1) / RANGE.0).ln() / (RANGE.1 / RANGE.0).ln();
    LEFT + (along * SPAN) as usize
}

pub fn strip(caption: &str, results: &[SolutionResult], measure: Measure) -> Markup {
    let bottom = results.len() * ROW + 4;
    html! {
        figure {
            figcaption { (caption) }
            svg viewBox={ "0 0 545 " (bottom + 18) } role="img" aria-label={ (caption) "; the table has the figures" } {
                @for (share, label) in TICKS {
                    line class=(if share == 1.0 { "limit" } else { "tick" }) x1=(x(share)) x2=(x(share)) y1="0" y2=(bottom) {}
                    text x=(x(share)) y=(bottom + 13) text-anchor="middle" { (label) }
                }
                @for (index, (result, heading)) in results.iter().zip(grid::headings(results)).enumerate() {
                    @let y = index * ROW + ROW / 2;
                    text x=(LEFT - 10) y=(y + 4) text-anchor="end" { (visible::clip(&visible::line(heading), 20)) }
                    @for ((x, failed), (case, figure)) in marks(result, measure) {
                        @let title = html! { title { (visible::line(&case.name)) ": " (case.verdict) ", " (figure) } };
                        @if failed {
                            path class=(if case.unexpected { "miss" } else { "miss due" }) d={ "M" (x - 4) " " (y - 4) "l8 8m0-8l-8 8" } { (title) }
                        } @else {
                            circle.pass cx=(x) cy=(y) r="3.5" { (title) }
                        }
                    }
                }
            }
        }
    }
}

/// One mark for each position, however many cases fall on it.
fn marks(
    result: &SolutionResult,
    measure: Measure,
) -> BTreeMap<(usize, bool), (&CaseResult, String)> {
    let mark = |case| {
        let (share, figure) = measure(result, case);
        let stands_out = !matches!(case.verdict, Verdict::Ac | Verdict::Unchecked);
        ((x(share) / MARK_SPACING * MARK_SPACING, stands_out), (case, figure))
    };
    result.cases.iter().filter(|case| case.ran).map(mark).collect()
}
