//! The best meeting point is known without a search: the median for plain distances, and within
//! half a step of the mean for triangular costs, which are nearly squares.

/// The positions, sorted.
fn parse(input: &str) -> Result<Vec<u64>, String> {
    let position = |word: &str| {
        word.trim()
            .parse::<u16>()
            .map(u64::from)
            .map_err(|_| format!("`{}` is not a position", word.trim()))
    };
    let mut crabs: Vec<u64> = input.split(',').map(position).collect::<Result<_, _>>()?;
    crabs.sort_unstable();
    Ok(crabs)
}

fn part1(crabs: &[u64]) -> u64 {
    let median = crabs[crabs.len() / 2];
    crabs.iter().map(|crab| crab.abs_diff(median)).sum()
}

fn part2(crabs: &[u64]) -> u64 {
    let fuel = |meeting: u64| {
        crabs.iter().map(|crab| crab.abs_diff(meeting)).map(|d| d * (d + 1) / 2).sum()
    };
    let mean = crabs.iter().sum::<u64>() / crabs.len() as u64;
    (mean.saturating_sub(1)..=mean + 2).map(fuel).fold(u64::MAX, u64::min)
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).map_err(|error| error.to_string());
    match input.and_then(|input| parse(&input)) {
        Ok(puzzle) => println!("{}\n{}", part1(&puzzle), part2(&puzzle)),
        Err(why) => {
            eprintln!("malformed input: {why}");
            std::process::exit(1);
        }
    }
}
