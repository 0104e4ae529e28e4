//! Joins each cell below 9 to those above it and to its left.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows: Vec<&[u8]> = input.lines().map(str::as_bytes).collect();
    let width = rows[0].len();
    let at =
        |y: usize, x: usize| rows.get(y).and_then(|row| row.get(x)).copied().unwrap_or(u8::MAX);
    let mut parents: Vec<usize> = (0..rows.len() * width).collect();
    let (mut sizes, mut risk) = (vec![0u64; parents.len()], 0);
    for (y, x) in (0..rows.len()).flat_map(|y| (0..width).map(move |x| (y, x))) {
        let earlier = [(y.wrapping_sub(1), x), (y, x.wrapping_sub(1))];
        if earlier.iter().chain(&[(y + 1, x), (y, x + 1)]).all(|&(v, u)| at(v, u) > at(y, x)) {
            risk += u64::from(at(y, x) - b'0') + 1;
        }
        let cell = y * width + x;
        sizes[cell] = u64::from(at(y, x) < b'9');
        for (v, u) in earlier.into_iter().filter(|&(v, u)| at(v, u).max(at(y, x)) < b'9') {
            let mut root = v * width + u;
            while parents[root] != root {
                root = std::mem::replace(&mut parents[root], cell);
            }
            parents[root] = cell;
            let joined = std::mem::take(&mut sizes[root]);
            sizes[cell] += joined;
        }
    }
    sizes.retain(|&size| size > 0);
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    println!("{risk}\n{}", sizes.iter().take(3).product::<u64>());
}
