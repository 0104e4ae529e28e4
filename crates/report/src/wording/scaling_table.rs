//! The table of `scale`'s runs, which the terminal and the page both show.

use judge_core::model::words;
use judge_search::scale::{Ending, Point, Scaling};

use super::scaling::run_time;

/// Of the runs that show only start-up time, the table has the last few.
const FLAT_ROWS: usize = 2;

/// The runs to show, smallest first.
pub fn rows(scaling: &Scaling) -> Vec<&Point> {
    let Scaling { curve, baseline, .. } = scaling;
    let flat =
        curve.points.iter().take_while(|point| baseline.net(point) < baseline.noise()).count();
    let unfinished = Some(&curve.last).filter(|last| last.ending != Ending::Finished);
    curve.points.iter().skip(flat.saturating_sub(FLAT_ROWS)).chain(unfinished).collect()
}

pub fn headings(scaling: &Scaling) -> Vec<String> {
    let names = scaling.curve.shape.dimensions.iter().map(|dimension| dimension.name.as_str());
    names.chain(["time", "memory"]).map(String::from).collect()
}

pub fn cells(point: &Point) -> Vec<String> {
    let sizes = point.sizes.iter().map(|size| words::number(*size));
    sizes.chain([run_time(point), words::size(point.memory)]).collect()
}
