//! Keeps every fish in a list. That does for part 1, and needs gigabytes for part 2.
//! judge: expect MLE|TLE

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut fish: Vec<u64> = input.trim().split(',').map(|word| word.parse().unwrap()).collect();

    for day in 1..=256 {
        let born = fish.iter().filter(|&&timer| timer == 0).count();
        fish.iter_mut().for_each(|timer| *timer = timer.checked_sub(1).unwrap_or(6));
        fish.resize(fish.len() + born, 8);
        if day == 80 || day == 256 {
            println!("{}", fish.len());
        }
    }
}
