//! `gen SEED SIZE`: a SIZE × SIZE grid. Basins grow uphill from their low points, and 9s are left
//! where they would meet.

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
    let neighbours = |cell: usize| {
        let (y, x) = (cell / size, cell % size);
        let all = [(y.wrapping_sub(1), x), (y + 1, x), (y, x.wrapping_sub(1)), (y, x + 1)];
        all.into_iter().filter(|&(y, x)| y < size && x < size).map(|(y, x)| y * size + x)
    };
    let (mut heights, mut basins) = (vec![9; size * size], vec![None; size * size]);
    let lows = random.shuffled(0..size * size).into_iter().take(size * size / 40 + size.min(3));
    let mut pending: std::collections::VecDeque<_> =
        lows.map(|low| (low, low, random.below(4))).collect();
    while let Some((cell, basin, height)) = pending.pop_front() {
        if basins[cell].is_none()
            && neighbours(cell).all(|other| basins[other].is_none_or(|owner| owner == basin))
        {
            (heights[cell], basins[cell]) = (height, Some(basin));
            pending.extend(
                neighbours(cell)
                    .map(|other| (other, basin, (height + 1 + random.below(4) / 3).min(8))),
            );
        }
    }
    for row in heights.chunks(size) {
        println!("{}", row.iter().map(usize::to_string).collect::<String>());
    }
}
