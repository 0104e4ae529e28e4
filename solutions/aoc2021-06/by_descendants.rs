//! Counts each fish's family by a recurrence on the days that are left.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let timers: Vec<usize> = input.trim().split(',').map(|word| word.parse().unwrap()).collect();

    // family[d]: the fish that a timer of 0 has become after d days.
    let mut family = vec![1u64];
    for days in 1..=256usize {
        family.push(family[days.saturating_sub(7)] + family[days.saturating_sub(9)]);
    }
    for days in [80, 256] {
        println!("{}", timers.iter().map(|timer| family[days - timer]).sum::<u64>());
    }
}
