//! What `scale` measured, as a table, a plot and a sentence; and as JSON.

use judge_core::model::words;
use judge_engine::search::scale::{Ending, Point, Scaling};
use serde_json::{Value, json};

use crate::terminal::console::{Paint, pad};
use crate::wording;

/// The columns of a bar that stands for the time limit.
const BAR: f64 = 24.0;
/// Of the runs that show only start-up time, the table has the last few.
const FLAT_ROWS: usize = 2;

/// The runs to show, smallest first.
pub(crate) fn rows(scaling: &Scaling) -> Vec<&Point> {
    let Scaling { curve, baseline, .. } = scaling;
    let flat =
        curve.points.iter().take_while(|point| baseline.net(point) < baseline.noise()).count();
    let unfinished = Some(&curve.last).filter(|last| last.ending != Ending::Finished);
    curve.points.iter().skip(flat.saturating_sub(FLAT_ROWS)).chain(unfinished).collect()
}

pub(crate) fn headings(scaling: &Scaling) -> Vec<String> {
    let names = scaling.curve.shape.dimensions.iter().map(|dimension| dimension.name.as_str());
    names.chain(["time", "memory"]).map(String::from).collect()
}

pub(crate) fn cells(point: &Point) -> Vec<String> {
    let sizes = point.sizes.iter().map(|size| words::number(*size));
    sizes.chain([wording::run_time(point), words::size(point.memory)]).collect()
}

/// The painted lines for a terminal.
pub fn draw(scaling: &Scaling) -> Vec<String> {
    let rows = rows(scaling);
    let table: Vec<_> =
        [headings(scaling)].into_iter().chain(rows.iter().map(|point| cells(point))).collect();
    let width =
        |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &[String]| -> String {
        row.iter()
            .enumerate()
            .map(|(column, cell)| format!("  {cell:>0$}", width(column)))
            .collect()
    };
    let limit = scaling.baseline.limit;
    let mut lines =
        vec![Paint::DIM.on(format!("{}  {}limit", line(&table[0]), pad("", BAR as usize - 2)))];
    for (point, row) in rows.iter().zip(&table[1..]) {
        let length = ((point.seconds / limit * BAR).ceil() as usize).clamp(1, BAR as usize);
        let (paint, end) = match point.ending {
            Ending::Failed(_) => (Paint::BAD, "✗"),
            _ if point.breaks(limit) => (Paint::BAD, "▶"),
            _ => (Paint::GOOD, "│"),
        };
        let bar = paint.on(pad(&"━".repeat(length), BAR as usize));
        let end = if point.breaks(limit) { paint } else { Paint::DIM }.on(end);
        lines.push(format!("{}  {bar}{end}", Paint::PLAIN.on(line(row))));
    }
    lines.extend(wording::scaling_notes(scaling).iter().map(|note| Paint::DIM.on(note)));
    lines
}

pub fn fields(scaling: &Scaling) -> Value {
    let Scaling { curve, baseline, fit, .. } = scaling;
    let milliseconds = |seconds: f64| (seconds * 1e6).round() / 1e3;
    let dimensions = &curve.shape.dimensions;
    let named = |sizes: &[u64]| -> Value {
        dimensions
            .iter()
            .zip(sizes)
            .map(|(dimension, size)| (dimension.name.clone(), json!(size)))
            .collect()
    };
    let point = |point: &Point| {
        json!({
            "size": curve.shape.size_of(point),
            "sizes": named(&point.sizes),
            "cpu_ms": milliseconds(point.seconds),
            "memory_kib": point.memory / 1024,
            "finished": point.ending == Ending::Finished,
        })
    };
    let tenfold = curve
        .points
        .last()
        .and_then(|last| scaling.predict(curve.shape.size_of(last).checked_mul(10)?));
    json!({
        "growth": fit.growth,
        "exponent": fit.exponent.map(|exponent| (exponent * 100.0).round() / 100.0),
        "shape": curve.shape.arrangement,
        "drivers": scaling.drivers.iter().map(|driver| &dimensions[*driver].name).collect::<Vec<_>>(),
        "time_limit_ms": milliseconds(baseline.limit),
        "startup_ms": milliseconds(baseline.startup),
        "points": curve.points.iter().map(point).collect::<Vec<_>>(),
        "largest": point(&curve.last),
        "predicted_ms": scaling.predicted().map(milliseconds),
        "tenfold_ms": tenfold.map(milliseconds),
        "passes_limit_near": scaling.crossing().map(|sizes| named(&sizes)),
        "message": wording::scaling(scaling),
    })
}
