//! No wiring needs to be found. The patterns of 1 and 4 are known by their sizes, and every digit
//! is told apart by its own size and how many segments it shares with those two.

type Output = [u64; 4];

/// Each pattern as a set of wires, a bit for each.
fn patterns(text: &str, count: usize) -> Option<Vec<u8>> {
    let wire = |letter: u8| (b'a'..=b'g').contains(&letter).then(|| 1u8 << (letter - b'a'));
    let pattern = |word: &str| word.bytes().try_fold(0, |set, letter| Some(set | wire(letter)?));
    text.split_whitespace()
        .map(pattern)
        .collect::<Option<Vec<u8>>>()
        .filter(|found| found.len() == count)
}

fn decode(line: &str) -> Option<Output> {
    let (digits, output) = line.split_once('|')?;
    let (digits, output) = (patterns(digits, 10)?, patterns(output, 4)?);
    let sized = |size| digits.iter().find(|pattern| pattern.count_ones() == size);
    let (one, four) = (sized(2)?, sized(4)?);
    let digit = |pattern: u8| {
        let value = match (
            pattern.count_ones(),
            (pattern & one).count_ones(),
            (pattern & four).count_ones(),
        ) {
            (6, 2, 3) => 0,
            (2, ..) => 1,
            (5, 1, 2) => 2,
            (5, 2, 3) => 3,
            (4, ..) => 4,
            (5, 1, 3) => 5,
            (6, 1, 3) => 6,
            (3, ..) => 7,
            (7, ..) => 8,
            (6, 2, 4) => 9,
            _ => return None,
        };
        digits.contains(&pattern).then_some(value)
    };
    Some([digit(output[0])?, digit(output[1])?, digit(output[2])?, digit(output[3])?])
}

fn parse(input: &str) -> Result<Vec<Output>, String> {
    let lines = input.trim().split('\n');
    lines
        .map(|line| {
            decode(line)
                .ok_or_else(|| format!("`{line}` is not ten digits, a bar, and four of them"))
        })
        .collect()
}

fn part1(outputs: &[Output]) -> u64 {
    outputs.iter().flatten().filter(|digit| matches!(digit, 1 | 4 | 7 | 8)).count() as u64
}

fn part2(outputs: &[Output]) -> u64 {
    outputs.iter().map(|output| output.iter().fold(0, |value, digit| 10 * value + digit)).sum()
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
