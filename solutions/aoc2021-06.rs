//! Fish with equal timers behave alike, so nine counts stand for the whole school.

/// How many fish have each timer.
type School = [u64; 9];

fn parse(input: &str) -> Result<School, String> {
    let mut school = School::default();
    for word in input.split(',').map(str::trim) {
        let count = word.parse::<usize>().ok().and_then(|timer| school.get_mut(timer));
        *count.ok_or_else(|| format!("`{word}` is not a timer from 0 to 8"))? += 1;
    }
    Ok(school)
}

fn size_after(mut school: School, days: usize) -> u64 {
    for _ in 0..days {
        // The zeros come round to 8 as the newborn, and their parents rejoin at 6.
        school.rotate_left(1);
        school[6] += school[8];
    }
    school.iter().sum()
}

fn part1(school: &School) -> u64 {
    size_after(*school, 80)
}

fn part2(school: &School) -> u64 {
    size_after(*school, 256)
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
