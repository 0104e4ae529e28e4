//! Cuts the range in thirds, which can take too many guesses.
//! judge: expect WA

fn main() {
    let mut replies = std::io::stdin().lines().map_while(Result::ok);
    let (mut low, mut high): (u64, u64) = (1, replies.next().unwrap().parse().unwrap());
    loop {
        let guess = low + (high - low) / 3;
        // Rust flushes standard output at each line feed.
        println!("{guess}");
        match replies.next().as_deref() {
            Some("higher") => low = guess + 1,
            Some("lower") => high = guess - 1,
            _ => return,
        }
    }
}
