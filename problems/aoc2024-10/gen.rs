//! `gen SEED SIZE`: SIZE rows of about SIZE cells, with trails laid over noise. Odd seeds have dots.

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
    let width = size + random.below(4);
    let noise = if args[0] % 2 == 1 { "0123456789.." } else { "0123456789" }.as_bytes();
    let mut cells: Vec<u8> = (0..size * width).map(|_| noise[random.below(noise.len())]).collect();
    for _ in 0..size * width / 25 + 1 {
        // A band of up to three trails side by side, climbing along a diagonal.
        let (y, x) = (random.below(size), random.below(width));
        let [down, right] = [(); 2].map(|()| [1, -1][random.below(2)]);
        let (across, is_tall) = (1 + random.below(3) as isize, random.below(2) == 0);
        for (a, b) in (0..across).flat_map(|a| (0..10 - a).map(move |b| (a, b))) {
            let (dy, dx) = if is_tall { (b, a) } else { (a, b) };
            let (y, x) = (y.wrapping_add_signed(dy * down), x.wrapping_add_signed(dx * right));
            if y < size && x < width {
                cells[y * width + x] = b'0' + (a + b) as u8;
            }
        }
    }
    for row in cells.chunks(width) {
        println!("{}", String::from_utf8_lossy(row));
    }
}
