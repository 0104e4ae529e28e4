//! `gen SEED SIZE`: SIZE displays.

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
    const DIGITS: [&str; 10] =
        ["abcefg", "cf", "acdeg", "acdfg", "bcdf", "abdfg", "abdefg", "acf", "abcdefg", "abcdfg"];

    for _ in 0..size {
        let wires = random.shuffled('a'..='g');
        let mut digits = random.shuffled(0..10);
        digits.extend((0..4).map(|_| random.below(10)));
        let mut pattern = |digit: &usize| -> String {
            random
                .shuffled(DIGITS[*digit].bytes())
                .iter()
                .map(|letter| wires[usize::from(letter - b'a')])
                .collect()
        };
        let patterns: Vec<String> = digits.iter().map(&mut pattern).collect();
        println!("{} | {}", patterns[..10].join(" "), patterns[10..].join(" "));
    }
}
