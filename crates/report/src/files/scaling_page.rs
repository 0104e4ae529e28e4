//! What `scale` measured, as one self-contained page.

use judge_core::files::visible::line;
use judge_core::model::words;
use judge_search::scale::{Point, Scaling};
use maud::{Markup, html};

use super::html::document;
use crate::wording;
use crate::wording::scaling_table::{cells, headings, rows};

const LEFT: f64 = 70.0;
const WIDTH: f64 = 440.0;
const TOP: f64 = 14.0;
const HEIGHT: f64 = 200.0;

pub fn render(scaling: &Scaling, headline: &str, solution: &str, memory_limit: u64) -> String {
    let sentence = line(headline);
    let limit = scaling.baseline.limit;
    let body = html! {
        h1 class=(if scaling.fits() { "ok" } else { "FAIL" }) { (if scaling.fits() { "✓ " } else { "✗ " }) (line(solution)) }
        p { (sentence) }
        .plots {
            (plot(scaling, "CPU time", limit, |point| point.seconds, |seconds| words::time(seconds * 1e3)))
            (plot(scaling, "Memory", memory_limit as f64, |point| point.memory as f64, |bytes| words::size(bytes as u64)))
        }
        .scroll { table {
            thead { tr { @for heading in headings(scaling) { th scope="col" { (line(heading)) } } } }
            tbody { @for point in rows(scaling) {
                tr class=[point.breaks(limit).then_some("FAIL")] { @for cell in cells(point) { td { (cell) } } }
            } }
        } }
        @for note in wording::scaling_notes(scaling) { p.faint { (line(note)) } }
    };
    document(&line(solution), body)
}

/// Both axes are logarithmic, so a power of the size is a straight line.
fn plot(
    scaling: &Scaling,
    what: &str,
    limit: f64,
    measure: fn(&Point) -> f64,
    label: fn(f64) -> String,
) -> Markup {
    let shape = &scaling.curve.shape;
    let rows = rows(scaling);
    let driver = scaling.drivers.first().copied();
    let size_of = |point: &Point| driver.map_or(1, |driver| point.sizes[driver]);
    let sizes = [rows.first(), rows.last()].map(|point| point.map_or(1, |point| size_of(point)));
    let values = rows.iter().map(|point| measure(point).max(limit / 1e4));
    let (least, most) = values
        .fold((limit / 10.0, limit), |(least, most), value| (value.min(least), value.max(most)));
    let along = |value: f64, from: f64, to: f64| {
        ((value / from).ln() / (to / from).ln().max(1e-9)).clamp(0.0, 1.0)
    };
    let x =
        |size: u64| (LEFT + WIDTH * along(size as f64, sizes[0] as f64, sizes[1] as f64)).round();
    let y = |value: f64| (TOP + HEIGHT * (1.0 - along(value, least, most))).round();
    let path: Vec<_> = rows
        .iter()
        .filter(|point| !point.breaks(scaling.baseline.limit))
        .map(|point| format!("{},{}", x(size_of(point)), y(measure(point))))
        .collect();
    let name = line(driver.map_or("size", |driver| &shape.dimensions[driver].name));
    html! { figure {
        figcaption { (what) " against " (name) ", on logarithmic axes" }
        svg viewBox="0 0 545 240" role="img" aria-label={ (what) "; the table has the figures" } {
            @for value in (0..5).map(|power| limit / 10f64.powi(power)).filter(|value| *value >= least) {
                line class=(if value == limit { "limit" } else { "tick" }) x1=(LEFT) x2=(LEFT + WIDTH) y1=(y(value)) y2=(y(value)) {}
                text x=(LEFT - 8.0) y=(y(value) + 4.0) text-anchor="end" { (label(value)) }
            }
            @for (size, anchor) in sizes.into_iter().zip(["start", "end"]) {
                text x=(x(size)) y=(TOP + HEIGHT + 20.0) text-anchor=(anchor) { (words::number(size)) }
            }
            polyline.curve points=(path.join(" ")) {}
            @for point in &rows {
                @let (x, y) = (x(size_of(point)), y(measure(point)));
                @if point.breaks(scaling.baseline.limit) {
                    path.miss d={ "M" (x - 4.0) " " (y - 4.0) "l8 8m0-8l-8 8" } {}
                } @else {
                    circle.pass cx=(x) cy=(y) r="3.5" { title { (cells(point).join(", ")) } }
                }
            }
        }
    } }
}
