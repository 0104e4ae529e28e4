//! Accepts one or more segments, straight or at 45°, with coordinates below 1,000.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    assert!(!input.is_empty(), "there is a segment");
    for line in input.lines() {
        let ends: Vec<i32> =
            line.replace(" -> ", ",").split(',').map(|word| word.parse().unwrap()).collect();
        let [x1, y1, x2, y2] = ends[..] else { panic!("`{line}` is not x1,y1 -> x2,y2") };
        assert_eq!(line, format!("{x1},{y1} -> {x2},{y2}"));
        assert!(ends.iter().all(|end| (0..1000).contains(end)), "coordinates are from 0 to 999");
        assert!(
            x1 == x2 || y1 == y2 || x1.abs_diff(x2) == y1.abs_diff(y2),
            "`{line}` is at another angle"
        );
    }
}
