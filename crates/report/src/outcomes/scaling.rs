//! What `scale` ends with: a table, a plot and a sentence.

use std::collections::BTreeMap;

use judge_core::error::exit;
use judge_input::Arrangement;
use judge_search::Searched;
use judge_search::scale::{Ending, Growth, Point, Scaled, Scaling};
use serde::Serialize;

use super::search::{SearchFields, doubts, whereabouts};
use crate::files::scaling_page;
use crate::publish::Outcome;
use crate::terminal::console::{Paint, Verbosity, pad};
use crate::terminal::table::Table;
use crate::wording;
use crate::wording::scaling_table::{cells, headings, rows};

/// The columns of a bar that stands for the time limit.
const BAR: f64 = 24.0;

/// The painted lines for a terminal.
fn draw(scaling: &Scaling) -> Vec<String> {
    let rows = rows(scaling);
    let painted =
        |paint: Paint, cells: Vec<String>| cells.iter().map(|cell| paint.on(cell)).collect();
    let mut texts = vec![painted(Paint::DIM, headings(scaling))];
    texts.extend(rows.iter().map(|point| painted(Paint::PLAIN, cells(point))));
    let table = Table { aligned_right: 0..usize::MAX, ..Table::around(&texts) };
    let limit = scaling.baseline.limit;
    let over_bars = pad("", BAR as usize) + &Paint::DIM.on("limit");
    let mut lines = vec![table.line(&texts[0]) + &over_bars];
    for (point, row) in rows.iter().zip(&texts[1..]) {
        let length = ((point.seconds / limit * BAR).ceil() as usize).clamp(1, BAR as usize);
        let (paint, end) = match point.ending {
            Ending::Failed(_) => (Paint::BAD, "✗"),
            _ if point.breaks(limit) => (Paint::BAD, "▶"),
            _ => (Paint::GOOD, "│"),
        };
        let bar = paint.on(pad(&"━".repeat(length), BAR as usize));
        let end = if point.breaks(limit) { paint } else { Paint::DIM }.on(end);
        lines.push(format!("{}  {bar}{end}", table.line(row)));
    }
    lines.extend(wording::scaling_notes(scaling).iter().map(|note| Paint::DIM.on(note)));
    lines
}

type Sizes<'a> = BTreeMap<&'a str, u64>;

#[derive(Serialize)]
pub struct ScaleFields<'a> {
    growth: Growth,
    exponent: Option<f64>,
    shape: Option<Arrangement>,
    drivers: Vec<&'a str>,
    time_limit_ms: f64,
    startup_ms: f64,
    points: Vec<PointFields<'a>>,
    largest: PointFields<'a>,
    predicted_ms: Option<f64>,
    tenfold_ms: Option<f64>,
    passes_limit_near: Option<Sizes<'a>>,
    beyond: &'a [String],
    message: String,
}

#[derive(Serialize)]
struct PointFields<'a> {
    size: u64,
    sizes: Sizes<'a>,
    cpu_ms: f64,
    memory_kib: u64,
    finished: bool,
}

pub fn scaled(searched: &Searched<Scaled>) -> Outcome<'_, SearchFields<'_, ScaleFields<'_>>> {
    let Searched { summary, result } = searched;
    let has_found = result.kept.is_some() || !result.scaling.fits();
    let mut headline = wording::scaling(&result.scaling);
    if let Some((case, verdict)) = &result.failing_lead {
        headline += &format!("; but it gets {verdict} on {case}");
    }
    if has_found && !result.kept.as_ref().map_or(summary.rules.confirm(), |kept| kept.is_confirmed)
    {
        headline = format!("it may fail, if the statement allows this input: {headline}");
    }
    let title = Paint::BOLD.on(&summary.problem.name);
    let mut lines = vec![format!("{title}  {}", Paint::PLAIN.on(&summary.solution))];
    lines.extend(draw(&result.scaling));
    if result.is_inferred {
        let remedy = &summary.remedy_for_guess;
        lines.push(Paint::WARY.on(format!("the format was inferred, and was stretched to fit --max-size; for the real limits, {remedy}")));
    }
    if let Some(kept) = &result.kept {
        lines.extend([whereabouts(kept), doubts(summary, kept)].concat());
        if kept.is_confirmed && kept.input.starts_with(&summary.problem.origin.dir) {
            let tip = format!("`judge run` with `--case {}` shows what happens on it", kept.name);
            lines.push(Paint::DIM.on(tip));
        }
    }
    let (exit_code, paint) =
        if has_found { (exit::FAILED, Paint::BAD) } else { (exit::OK, Paint::GOOD) };
    Outcome::new(SearchFields::new(summary, fields(result, headline.clone())))
        .exit_code(exit_code)
        .lines(Verbosity::Normal, lines)
        .lines(Verbosity::Quiet, [paint.bold().on(&headline)])
        .file("html", move || {
            let Scaled { scaling, memory_limit, .. } = result;
            let page = scaling_page::render(scaling, &headline, &summary.solution, *memory_limit);
            Ok(page.into_bytes())
        })
}

fn fields(result: &Scaled, message: String) -> ScaleFields<'_> {
    let scaling @ Scaling { curve, baseline, fit, .. } = &result.scaling;
    let milliseconds = |seconds: f64| (seconds * 1e6).round() / 1e3;
    let names: Vec<_> =
        curve.shape.dimensions.iter().map(|dimension| dimension.name.as_str()).collect();
    let named = |sizes: &[u64]| names.iter().copied().zip(sizes.iter().copied()).collect();
    let point = |point: &Point| PointFields {
        size: curve.shape.size_of(point),
        sizes: named(&point.sizes),
        cpu_ms: milliseconds(point.seconds),
        memory_kib: point.memory / 1024,
        finished: point.ending == Ending::Finished,
    };
    let tenfold = curve
        .points
        .last()
        .and_then(|last| scaling.predict(curve.shape.size_of(last).checked_mul(10)?));
    ScaleFields {
        growth: fit.growth,
        exponent: fit.exponent.map(|exponent| (exponent * 100.0).round() / 100.0),
        shape: curve.shape.arrangement,
        drivers: scaling.drivers.iter().map(|driver| names[*driver]).collect(),
        time_limit_ms: milliseconds(baseline.limit),
        startup_ms: milliseconds(baseline.startup),
        points: curve.points.iter().map(point).collect(),
        largest: point(&curve.last),
        predicted_ms: scaling.predicted().map(milliseconds),
        tenfold_ms: tenfold.map(milliseconds),
        passes_limit_near: scaling.crossing().map(|sizes| named(&sizes)),
        beyond: result.kept.as_ref().map_or(&[], |kept| &kept.beyond),
        message,
    }
}
