// Prints one random input for {problem}. The arguments are a seed and a size.

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|arg| arg.parse().unwrap()).collect();
    let (mut state, size) = (args[0], args[1]);
    let mut between = |low: u64, high: u64| {
        state = (state ^ (state >> 31)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        low + (state >> 20) % (high - low + 1)
    };

    let n = between(1, size);
    let values: Vec<String> = (0..n).map(|_| between(1, 100).to_string()).collect();
    println!("{n}\n{}", values.join(" "));
}
