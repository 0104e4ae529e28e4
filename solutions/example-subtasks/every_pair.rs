//! Looks at every pair, which is only quick enough for the small group.
//! judge: expect score 40

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let larger_before =
        |at: usize| numbers[1..at].iter().filter(|&&earlier| earlier > numbers[at]).count();
    println!("{}", (1..numbers.len()).map(larger_before).sum::<usize>());
}
