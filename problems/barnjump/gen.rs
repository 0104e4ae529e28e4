//! `gen SEED SIZE [LEAST]`: a grid whose sides are from LEAST (half of SIZE) to SIZE. The seed
//! also picks how many labels there are, from two to one for each cell.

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
    let least = args.get(2).copied().unwrap_or(size.div_ceil(2));
    let (rows, columns) =
        (least + random.below(size - least + 1), least + random.below(size - least + 1));
    let cells = rows * columns;
    let labels = match [0, 2, 5, size, cells][args[0] % 5] {
        0 => random.shuffled(1..=cells),
        kinds => (0..cells).map(|_| 1 + random.below(kinds)).collect(),
    };
    println!("{rows} {columns}");
    for row in labels.chunks(columns) {
        println!("{}", row.iter().map(usize::to_string).collect::<Vec<_>>().join(" "));
    }
}
