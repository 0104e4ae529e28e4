//! Tries every position, which is quick enough at this size.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let crabs: Vec<i64> = input.trim().split(',').map(|word| word.parse().unwrap()).collect();

    let costs: [fn(i64) -> i64; 2] = [|d| d, |d| d * (d + 1) / 2];
    for cost in costs {
        let fuel =
            |meeting: i64| crabs.iter().map(|crab| cost((crab - meeting).abs())).sum::<i64>();
        println!("{}", (0..=*crabs.iter().max().unwrap()).map(fuel).min().unwrap());
    }
}
