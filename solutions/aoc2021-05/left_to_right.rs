//! Assumes that x1 ≤ x2, and so loses every segment that runs leftwards.
//! judge: expect WA

use std::collections::HashMap;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut covers: HashMap<(i32, i32), [u32; 2]> = HashMap::new();
    for line in input.lines() {
        let ends: Vec<i32> =
            line.replace(" -> ", ",").split(',').map(|word| word.parse().unwrap()).collect();
        let [x1, y1, x2, y2] = ends[..] else { panic!("`{line}` is not x1,y1 -> x2,y2") };
        let length = if x1 == x2 { (y2 - y1).abs() } else { x2 - x1 };
        for along in 0..=length {
            let cover = covers
                .entry((x1 + along * (x2 - x1).signum(), y1 + along * (y2 - y1).signum()))
                .or_default();
            cover[0] += u32::from(x1 == x2 || y1 == y2);
            cover[1] += 1;
        }
    }
    for part in 0..2 {
        println!("{}", covers.values().filter(|cover| cover[part] > 1).count());
    }
}
