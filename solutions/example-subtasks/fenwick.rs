//! Takes the values from the largest down, and counts the earlier positions already taken.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut order: Vec<(usize, usize)> = numbers[1..].iter().copied().zip(0..).collect();
    order.sort_unstable();
    let (mut tree, mut inversions) = (vec![0u64; order.len()], 0);
    for &(_, position) in order.iter().rev() {
        let (mut before, mut index) = (position, position);
        while before > 0 {
            inversions += tree[before - 1];
            before &= before - 1;
        }
        while index < tree.len() {
            tree[index] += 1;
            index |= index + 1;
        }
    }
    println!("{inversions}");
}
