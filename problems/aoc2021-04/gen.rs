//! `gen SEED SIZE`: the numbers below 100 in some order, and SIZE boards.

/// A small seeded generator, so that a seed means the same input everywhere.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = (self.0 ^ (self.0 >> 31)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (self.0 >> 24) as usize % bound
    }

    fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
        items
    }
}

fn main() {
    let args: Vec<usize> = std::env::args().skip(1).map(|arg| arg.parse().unwrap()).collect();
    let (mut random, size) = (Random(args[0] as u64), args[1]);
    let draws: Vec<String> = random.shuffled(0..100).iter().map(u32::to_string).collect();
    println!("{}", draws.join(","));
    for _ in 0..size {
        println!();
        for row in random.shuffled(0..100)[..25].chunks(5) {
            println!(
                "{}",
                row.iter().map(|cell| format!("{cell:2}")).collect::<Vec<_>>().join(" ")
            );
        }
    }
}
