//! Draws the segments on a grid, and counts a point at the moment it is covered a second time.

const SIDE: i32 = 1000;

#[derive(Clone, Copy)]
struct Segment {
    from: (i32, i32),
    step: (i32, i32),
    steps: i32,
}

fn point(text: &str) -> Option<(i32, i32)> {
    let coordinate = |word: &str| word.trim().parse().ok().filter(|n| (0..SIDE).contains(n));
    let (x, y) = text.split_once(',')?;
    Some((coordinate(x)?, coordinate(y)?))
}

fn segment(line: &str) -> Option<Segment> {
    let (from, to) = line.split_once("->")?;
    let (from, to) = (point(from)?, point(to)?);
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let is_allowed = dx == 0 || dy == 0 || dx.abs() == dy.abs();
    is_allowed.then_some(Segment {
        from,
        step: (dx.signum(), dy.signum()),
        steps: dx.abs().max(dy.abs()),
    })
}

fn parse(input: &str) -> Result<Vec<Segment>, String> {
    let lines = input.trim().split('\n');
    lines
        .map(|line| {
            segment(line)
                .ok_or_else(|| format!("`{line}` is not a straight or 45° segment below {SIDE}"))
        })
        .collect()
}

fn overlaps<'a>(segments: impl Iterator<Item = &'a Segment>) -> u64 {
    let (mut covers, mut count) = (vec![0u8; (SIDE * SIDE) as usize], 0);
    for &Segment { from, step, steps } in segments {
        for along in 0..=steps {
            let cover =
                &mut covers[((from.1 + along * step.1) * SIDE + from.0 + along * step.0) as usize];
            count += u64::from(*cover == 1);
            *cover = cover.saturating_add(1);
        }
    }
    count
}

fn part1(segments: &[Segment]) -> u64 {
    overlaps(segments.iter().filter(|segment| segment.step.0 == 0 || segment.step.1 == 0))
}

fn part2(segments: &[Segment]) -> u64 {
    overlaps(segments.iter())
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
