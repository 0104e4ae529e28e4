//! `gen SEED SIZE`: SIZE positions below twice SIZE, crowded towards zero.

/// A small seeded generator, so that a seed means the same input everywhere.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = (self.0 ^ (self.0 >> 31)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (self.0 >> 24) as usize % bound
    }
}

fn main() {
    let args: Vec<usize> = std::env::args().skip(1).map(|arg| arg.parse().unwrap()).collect();
    let (mut random, size) = (Random(args[0] as u64), args[1]);
    let side = (2 * size).min(2000);
    let crabs: Vec<String> =
        (0..size).map(|_| random.below(side).min(random.below(side)).to_string()).collect();
    println!("{}", crabs.join(","));
}
