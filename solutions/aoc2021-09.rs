//! Finds the low points by looking around each cell, and the basins by flooding up to the 9s.

const RIDGE: u8 = 9;

struct Grid {
    width: usize,
    heights: Vec<u8>,
}

impl Grid {
    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        let (column, below) = (cell % self.width, cell + self.width);
        let sideways =
            [(column > 0).then(|| cell - 1), (column + 1 < self.width).then_some(cell + 1)];
        sideways
            .into_iter()
            .chain([cell.checked_sub(self.width), (below < self.heights.len()).then_some(below)])
            .flatten()
    }
}

fn parse(input: &str) -> Result<Grid, String> {
    let rows: Vec<&str> = input.split_whitespace().collect();
    let width = rows.first().ok_or("the grid is empty")?.len();
    if rows.iter().any(|row| row.len() != width) {
        return Err("the rows differ in length".into());
    }
    let height = |cell: char| {
        cell.to_digit(10).map(|digit| digit as u8).ok_or_else(|| format!("`{cell}` is not a digit"))
    };
    Ok(Grid { width, heights: rows.concat().chars().map(height).collect::<Result<_, _>>()? })
}

fn part1(grid: &Grid) -> u64 {
    let heights = &grid.heights;
    let is_low = |&cell: &usize| grid.neighbours(cell).all(|other| heights[other] > heights[cell]);
    (0..heights.len()).filter(is_low).map(|cell| u64::from(heights[cell]) + 1).sum()
}

fn part2(grid: &Grid) -> u64 {
    let mut is_open: Vec<bool> = grid.heights.iter().map(|&height| height < RIDGE).collect();
    let mut sizes = Vec::new();
    for start in 0..is_open.len() {
        let (mut pending, mut size) = (vec![start], 0);
        while let Some(cell) = pending.pop() {
            if std::mem::take(&mut is_open[cell]) {
                size += 1;
                pending.extend(grid.neighbours(cell));
            }
        }
        sizes.extend((size > 0).then_some(size));
    }
    sizes.sort_unstable();
    sizes.iter().rev().take(3).product()
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).map_err(|error| error.to_string());
    match input.and_then(|input| parse(&input)) {
        Ok(puzzle) => println!("{}\n{}", part1(&puzzle), part2(&puzzle)),
        Err(why) => {
            eprintln!("malformed input: {why}");
            std::process::exit(1);
        }
    }
}
