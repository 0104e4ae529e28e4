//! Bingo, without playing it.
//!
//! Give each number the turn on which it is drawn. A line is complete on its latest turn, and a
//! board wins on the earliest of its ten lines' turns.

use std::collections::HashMap;

const SIDE: usize = 5;
const NEVER: usize = usize::MAX;

struct Win {
    turn: usize,
    score: u64,
}

fn number(word: &str) -> Result<u64, String> {
    word.trim().parse::<u32>().map(u64::from).map_err(|_| format!("`{word}` is not a number"))
}

/// The boards that win, in the order in which they do.
fn parse(input: &str) -> Result<Vec<Win>, String> {
    let (draws, boards) = input.split_once('\n').ok_or("there are no boards")?;
    let draws: Vec<u64> = draws.split(',').map(number).collect::<Result<_, _>>()?;
    // Backwards, so that a number drawn twice keeps its first turn.
    let turns: HashMap<u64, usize> =
        draws.iter().enumerate().rev().map(|(turn, &draw)| (draw, turn)).collect();
    let cells: Vec<u64> = boards.split_whitespace().map(number).collect::<Result<_, _>>()?;
    let boards = cells.chunks_exact(SIDE * SIDE);
    if !boards.remainder().is_empty() {
        return Err("a board does not have 25 numbers".into());
    }
    let mut wins: Vec<Win> = boards.filter_map(|board| play(board, &draws, &turns)).collect();
    wins.sort_by_key(|win| win.turn);
    if wins.is_empty() {
        Err("no board wins".into())
    } else {
        Ok(wins)
    }
}

fn play(board: &[u64], draws: &[u64], turns: &HashMap<u64, usize>) -> Option<Win> {
    let drawn: Vec<usize> =
        board.iter().map(|cell| turns.get(cell).copied().unwrap_or(NEVER)).collect();
    let complete = |first: usize, step: usize| drawn[first..].iter().step_by(step).take(SIDE).max();
    let turn = *(0..SIDE)
        .flat_map(|line| [complete(line * SIDE, 1), complete(line, SIDE)])
        .flatten()
        .min()?;
    let undrawn: u64 =
        board.iter().zip(&drawn).filter(|(_, &when)| when > turn).map(|(cell, _)| cell).sum();
    Some(Win { turn, score: undrawn * draws.get(turn)? })
}

fn part1(wins: &[Win]) -> u64 {
    wins[0].score
}

fn part2(wins: &[Win]) -> u64 {
    wins[wins.len() - 1].score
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
