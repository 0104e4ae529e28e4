//! Trails only climb, so they never loop and are nine steps long. Walking every one of them is
//! cheap, and the two parts differ only in whether equal endings count once.

/// No trail climbs this high.
const IMPASSABLE: u8 = 100;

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
    let height = |cell: char| match cell {
        '0'..='9' => Ok(cell as u8 - b'0'),
        '.' => Ok(IMPASSABLE),
        _ => Err(format!("`{cell}` is not a digit or a dot")),
    };
    Ok(Grid { width, heights: rows.concat().chars().map(height).collect::<Result<_, _>>()? })
}

/// For each 0, the cell where each of its trails ends.
fn endings(grid: &Grid) -> impl Iterator<Item = Vec<usize>> + '_ {
    let climb = |cells: Vec<usize>, height: u8| {
        let next = cells.into_iter().flat_map(|cell| grid.neighbours(cell));
        next.filter(|&cell| grid.heights[cell] == height).collect()
    };
    let starts = (0..grid.heights.len()).filter(|&cell| grid.heights[cell] == 0);
    starts.map(move |start| (1..=9).fold(vec![start], climb))
}

fn part1(grid: &Grid) -> u64 {
    let distinct = |mut ends: Vec<usize>| {
        ends.sort_unstable();
        ends.dedup();
        ends.len() as u64
    };
    endings(grid).map(distinct).sum()
}

fn part2(grid: &Grid) -> u64 {
    endings(grid).map(|ends| ends.len() as u64).sum()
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
