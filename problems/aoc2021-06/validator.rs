//! Accepts one line of up to 10,000 timers from 0 to 8.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let timers: Vec<u8> = input.trim().split(',').map(|word| word.parse().unwrap()).collect();
    assert!(
        timers.len() <= 10_000 && timers.iter().all(|&timer| timer <= 8),
        "timers are from 0 to 8"
    );
}
