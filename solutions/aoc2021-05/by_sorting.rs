//! Lists every point of every segment, sorts them, and counts those that repeat.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let (mut straight, mut all) = (Vec::new(), Vec::new());
    for line in input.lines() {
        let ends: Vec<i32> =
            line.replace(" -> ", ",").split(',').map(|word| word.parse().unwrap()).collect();
        let [x1, y1, x2, y2] = ends[..] else { panic!("`{line}` is not x1,y1 -> x2,y2") };
        let points: Vec<(i32, i32)> = if x1 == x2 {
            (y1.min(y2)..=y1.max(y2)).map(|y| (x1, y)).collect()
        } else {
            (x1.min(x2)..=x1.max(x2)).map(|x| (x, y1 + (x - x1) * (y2 - y1) / (x2 - x1))).collect()
        };
        if x1 == x2 || y1 == y2 {
            straight.extend(points.clone());
        }
        all.extend(points);
    }
    for mut points in [straight, all] {
        points.sort_unstable();
        println!("{}", points.chunk_by(|a, b| a == b).filter(|run| run.len() > 1).count());
    }
}
