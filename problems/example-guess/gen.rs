//! `gen SEED SIZE`: a range of up to 2^SIZE numbers, and a secret in it.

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
    let n = 1 + random.below((1 << size.min(30)).min(1_000_000_000));
    println!("{n} {}", 1 + random.below(n));
}
