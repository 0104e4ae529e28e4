//! Merge sort: a value from the right half jumps over all that remain of the left half.

/// Sorts `values`, and returns how many inversions they had.
fn sort(values: &mut [u64]) -> u64 {
    if values.len() < 2 {
        return 0;
    }
    let (left, right) = values.split_at_mut(values.len() / 2);
    let mut inversions = sort(left) + sort(right);
    let (mut merged, mut taken) = (Vec::new(), 0);
    for &value in right.iter() {
        while taken < left.len() && left[taken] <= value {
            merged.push(left[taken]);
            taken += 1;
        }
        inversions += (left.len() - taken) as u64;
        merged.push(value);
    }
    merged.extend(&left[taken..]);
    values.copy_from_slice(&merged);
    inversions
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut values: Vec<u64> =
        input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    println!("{}", sort(&mut values));
}
