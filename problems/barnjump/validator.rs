//! Accepts `R C` or `R C K`, then R rows of C labels.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers =
        |line: &str| line.split_whitespace().map(|word| word.parse().expect("a number")).collect();
    let lines: Vec<Vec<usize>> = input.lines().map(numbers).collect();
    let (header, rows) = lines.split_first().expect("a first line");
    assert!(
        matches!(header[..], [1..=750, 1..=750] | [1..=750, 1..=750, _]),
        "R and C are from 1 to 750"
    );
    assert_eq!(rows.len(), header[0], "there are R rows");
    assert!(rows.iter().all(|row| row.len() == header[1]), "each row has C labels");
    let largest = header.get(2).copied().unwrap_or(1_000_000_000);
    assert!(
        rows.iter().flatten().all(|label| (1..=largest).contains(label)),
        "labels are from 1 to {largest}"
    );
}
