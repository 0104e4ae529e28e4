//! How a solution's time grows.

use judge_core::model::words;
use judge_input::Arrangement;
use judge_search::scale::{Ending, Growth, Point, Scaling, Shape};

use super::run::breach;

pub fn shape(shape: &Shape) -> String {
    let Some(whole) = shape.arrangement.map(arrangement) else {
        return "the generator's inputs".into();
    };
    let own = |(name, own): &(String, Arrangement)| match own {
        Arrangement::Highest => format!("{name} at its highest"),
        Arrangement::Lowest => format!("{name} at its lowest"),
        Arrangement::Random => format!("a middling or random {name}"),
        other => format!("{} in {name}", arrangement(*other)),
    };
    if shape.own.is_empty() {
        whole.into()
    } else {
        format!("{whole}, with {}", Vec::from_iter(shape.own.iter().map(own)).join(", "))
    }
}

fn arrangement(arrangement: Arrangement) -> &'static str {
    match arrangement {
        Arrangement::CollidingInUnorderedMap => "keys that collide in unordered_map",
        Arrangement::CollidingInDict => "keys that collide in Python's dict",
        Arrangement::CollidingInSet => "keys that collide in Python's set",
        Arrangement::SquareRoot => "the square root of its bound",
        Arrangement::Random => "random values",
        Arrangement::Sorted => "sorted rows",
        Arrangement::Reversed => "reversed rows",
        Arrangement::Highest => "equal, highest values",
        Arrangement::Lowest => "equal, lowest values",
        Arrangement::TwoValues => "two values",
        Arrangement::Primes => "primes",
        Arrangement::Path => "paths",
        Arrangement::Star => "stars",
        Arrangement::ManyTests => "many small tests",
        Arrangement::OneLargeTest => "one large test",
        Arrangement::Balanced => "counts of equal size",
    }
}

pub fn run_time(point: &Point) -> String {
    let time = words::time(point.seconds * 1e3);
    if point.ending == Ending::Stopped { format!("over {time}") } else { time }
}

/// To two digits, since it is an estimate.
fn roughly(size: u64) -> String {
    let unit = 10u64.pow(size.max(1).ilog10().saturating_sub(1));
    words::number(size.saturating_add(unit / 2) / unit * unit)
}

fn estimate(seconds: f64) -> String {
    match seconds {
        ..10.0 => format!("about {seconds:.1} s"),
        ..120.0 => format!("about {seconds:.0} s"),
        ..7200.0 => format!("about {:.0} minutes", seconds / 60.0),
        ..172_800.0 => format!("about {:.0} hours", seconds / 3600.0),
        ..31_536_000.0 => format!("about {:.0} days", seconds / 86_400.0),
        _ => "more than a year".into(),
    }
}

fn growth(scaling: &Scaling) -> String {
    match (scaling.fit.growth, scaling.fit.exponent) {
        (Growth::Constant, _) => "no measurable growth".into(),
        (Growth::Logarithmic, _) => "logarithmic".into(),
        (Growth::Root, _) => "square root".into(),
        (Growth::Linear, _) => "linear".into(),
        (Growth::LinearLog, _) => "n log n".into(),
        (Growth::LinearRoot, _) => "n sqrt n".into(),
        (Growth::Quadratic, _) => "quadratic".into(),
        (Growth::Cubic, _) => "cubic".into(),
        (Growth::Exponential, _) => "exponential".into(),
        (Growth::Unknown, Some(exponent)) => format!("growth with the power {exponent:.1}"),
        (Growth::Unknown, None) => "unknown growth".into(),
    }
}

/// "quadratic on sorted rows: passes 2 s near n = 41,000; about 48 s at the maximum, 200,000"
pub fn scaling(scaling: &Scaling) -> String {
    let Scaling { curve, baseline, .. } = scaling;
    let last = &curve.last;
    let limit = words::time(baseline.limit * 1e3);
    let driver =
        scaling.drivers.first().map(|driver| (*driver, &curve.shape.dimensions[*driver].name));
    let place = driver.map_or("its only size".into(), |(driver, name)| {
        format!("{name} = {}", words::number(last.sizes[driver]))
    });
    let time = scaling.predicted().map_or_else(|| run_time(last), estimate);
    let outcome = match (last.ending, scaling.crossing().zip(driver)) {
        (Ending::Failed(what), _) => format!("at {place} it {}", breach(what)),
        _ if scaling.fits() => format!(
            "{time} and {} at the maximum, {place}; no input was found that passes the limit of {limit}, though there may be one",
            words::size(last.memory)
        ),
        _ if curve.points.is_empty() && curve.shape.size_of(last) < curve.shape.largest() => {
            format!("passes {limit} even at {place}")
        }
        (_, Some((sizes, (driver, name)))) => {
            format!(
                "passes {limit} near {name} = {}; {time} at the maximum, {}",
                roughly(sizes[driver]),
                words::number(last.sizes[driver])
            )
        }
        _ => format!("passes the limit of {limit}: {time} at {place}"),
    };
    let lead =
        if matches!(last.ending, Ending::Failed(_)) { "fails".into() } else { growth(scaling) };
    format!("{lead} on {}: {outcome}", shape(&curve.shape))
}

/// What else was found out.
pub fn scaling_notes(scaling: &Scaling) -> Vec<String> {
    let Scaling { curve, compared, drivers, baseline, .. } = scaling;
    let mut notes = vec![format!("start-up takes {}", words::time(baseline.startup * 1e3))];
    let others = compared.iter().filter(|(other, _)| other.index != curve.shape.index);
    let (tried, unmade): (Vec<_>, Vec<_>) = others.partition(|(_, run)| run.is_some());
    for (shapes, what) in [(tried, "no slower on"), (unmade, "no valid input could be made of")] {
        let names: Vec<_> = shapes.iter().map(|(other, _)| shape(other)).collect();
        notes.extend((!names.is_empty()).then(|| format!("{what}: {}", names.join("; "))));
    }
    if scaling.mixtures > 0 {
        notes.push(format!(
            "{} had fields in shapes of their own",
            words::count(scaling.mixtures, "more input")
        ));
    }
    let dimensions = &curve.shape.dimensions;
    if scaling.are_drivers_measured {
        let names = |is_driver: bool| -> Vec<_> {
            let chosen = (0..dimensions.len()).filter(|index| drivers.contains(index) == is_driver);
            chosen.map(|index| dimensions[index].name.as_str()).collect()
        };
        let idle = Some(names(false).join(" or ")).filter(|names| !names.is_empty());
        notes.push(format!(
            "the time is driven by {}{}",
            names(true).join(" and "),
            idle.map(|names| format!(", and not by {names}")).unwrap_or_default()
        ));
    }
    notes
}
