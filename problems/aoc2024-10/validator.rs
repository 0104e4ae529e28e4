//! Accepts a rectangle of digits and dots.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let width = input.lines().next().expect("a row").len();
    assert!(width > 0 && input.lines().all(|row| row.len() == width), "the rows are equally long");
    assert!(
        input.lines().flat_map(str::chars).all(|cell| cell.is_ascii_digit() || cell == '.'),
        "cells are digits or dots"
    );
}
