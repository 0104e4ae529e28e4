//! Plays the game, draw by draw.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut blocks = input.split("\n\n");
    let draws = blocks.next().unwrap().split(',').map(|word| word.parse::<u64>().unwrap());
    let board = |block: &str| block.split_whitespace().map(|word| word.parse().ok()).collect();
    let mut boards: Vec<Vec<Option<u64>>> = blocks.map(board).collect();
    let mut scores = Vec::new();
    for draw in draws {
        boards.retain_mut(|board| {
            board.iter_mut().filter(|cell| **cell == Some(draw)).for_each(|cell| *cell = None);
            let wins = (0..5).any(|i| {
                (0..5).all(|j| board[5 * i + j].is_none())
                    || (0..5).all(|j| board[5 * j + i].is_none())
            });
            if wins {
                scores.push(draw * board.iter().flatten().sum::<u64>());
            }
            !wins
        });
    }
    println!("{}\n{}", scores[0], scores[scores.len() - 1]);
}
