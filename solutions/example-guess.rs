//! Halves the range with each guess; 2^30 is more than 10^9.

fn main() {
    let mut replies = std::io::stdin().lines().map_while(Result::ok);
    let (mut low, mut high): (u64, u64) = (1, replies.next().unwrap().parse().unwrap());
    loop {
        let guess = (low + high) / 2;
        // Rust flushes standard output at each line feed.
        println!("{guess}");
        match replies.next().as_deref() {
            Some("higher") => low = guess + 1,
            Some("lower") => high = guess - 1,
            _ => return,
        }
    }
}
