//! Accepts distinct draws and 5 × 5 boards of distinct numbers, of which at least one wins.

fn distinct<'a>(words: impl Iterator<Item = &'a str>) -> Vec<u8> {
    let numbers: Vec<u8> = words.map(|word| word.parse().expect("a small number")).collect();
    assert!(
        (0..numbers.len()).all(|at| !numbers[..at].contains(&numbers[at])),
        "no number repeats"
    );
    numbers
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut blocks = input.split("\n\n");
    let draws = distinct(blocks.next().unwrap().split(','));
    let mut wins = false;
    for block in blocks {
        assert_eq!(
            block.lines().map(|row| row.split_whitespace().count()).collect::<Vec<_>>(),
            [5; 5],
            "a board is 5 by 5"
        );
        let drawn: Vec<bool> =
            distinct(block.split_whitespace()).iter().map(|cell| draws.contains(cell)).collect();
        wins |=
            (0..5).any(|i| (0..5).all(|j| drawn[5 * i + j]) || (0..5).all(|j| drawn[5 * j + i]));
    }
    assert!(wins, "some board wins");
}
