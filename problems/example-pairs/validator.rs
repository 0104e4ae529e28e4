//! Accepts `n t`, then n values.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let row = |line: &str| line.split(' ').map(|word| word.parse().expect("a number")).collect();
    let rows: Vec<Vec<i64>> = input.lines().map(row).collect();
    let [header, values] = &rows[..] else { panic!("there are two lines") };
    assert!(matches!(header[..], [1..=100_000, 1..=2_000_000_000]), "the first line is in range");
    assert_eq!(values.len() as i64, header[0], "there are n values");
    assert!(
        values.iter().all(|value| (1..=1_000_000_000).contains(value)),
        "values are from 1 to 10^9"
    );
}
