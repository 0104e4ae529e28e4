//! `gen SEED SIZE`: SIZE segments, with coordinates below twice SIZE.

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
    let side = (2 * size).min(1000);
    for _ in 0..size {
        let (x1, y1) = (random.below(side), random.below(side));
        let (mut x2, mut y2) = (random.below(side), random.below(side));
        let length = x1.abs_diff(x2).min(y1.abs_diff(y2));
        let towards =
            |from: usize, to: usize| if to < from { from - length } else { from + length };
        match random.below(3) {
            0 => x2 = x1,
            1 => y2 = y1,
            _ => (x2, y2) = (towards(x1, x2), towards(y1, y2)),
        }
        println!("{x1},{y1} -> {x2},{y2}");
    }
}
