//! How figures and lists are put into words, the same everywhere.

/// `1 case`, `2 cases`.
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// The first few of `items`, and how many more there are.
pub fn some_of<S: AsRef<str>>(items: &[S]) -> String {
    const SHOWN: usize = 6;
    let head: Vec<&str> = items.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match items.len().saturating_sub(SHOWN) {
        0 => head.join(", "),
        more => format!("{} and {more} more", head.join(", ")),
    }
}

/// `200,000`.
pub fn number(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

pub fn time(ms: f64) -> String {
    match ms {
        ..10.0 => format!("{} ms", rounded(ms, 1)),
        ..999.5 => format!("{ms:.0} ms"),
        _ => format!("{} s", rounded(ms / 1000.0, 2)),
    }
}

pub fn duration(duration: std::time::Duration) -> String {
    time(duration.as_secs_f64() * 1000.0)
}

pub fn memory(kib: u64) -> String {
    size(kib.saturating_mul(1024))
}

pub fn size(bytes: u64) -> String {
    match bytes {
        ..1024 => count(bytes as usize, "byte"),
        1024..0x10_0000 => format!("{} KiB", rounded(bytes as f64 / 1024.0, 1)),
        _ => format!("{} MiB", rounded(bytes as f64 / super::units::MIB as f64, 1)),
    }
}

pub fn points(points: f64) -> String {
    rounded(points, 4).to_string()
}

fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10f64.powi(places);
    // Adding zero turns the -0 of an empty sum into 0.
    (value * scale).round() / scale + 0.0
}

/// A word that a POSIX shell reads back unchanged.
pub fn shell_word(word: &str) -> String {
    // Only a NUL cannot be quoted, and no path or argument can hold one.
    shlex::Quoter::new().allow_nul(true).quote(word).map_or_else(|_| word.into(), String::from)
}

/// What is said in place of anything that could quote a private input.
pub const WITHHELD: &str = "the details are withheld, since they could show a private input";
