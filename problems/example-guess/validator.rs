//! Accepts `n secret`.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert!(
        matches!(numbers[..], [n @ ..=1_000_000_000, secret] if (1..=n).contains(&secret)),
        "1 <= secret <= n <= 10^9"
    );
}
