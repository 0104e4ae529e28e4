//! Accepts one line of up to 10,000 positions below 2,000.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let crabs: Vec<u32> = input.trim().split(',').map(|word| word.parse().unwrap()).collect();
    assert!(
        crabs.len() <= 10_000 && crabs.iter().all(|&crab| crab < 2000),
        "positions are below 2000"
    );
}
