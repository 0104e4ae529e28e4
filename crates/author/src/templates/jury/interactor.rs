// Plays the jury of {problem}. The case's input, which the solution never sees, is in the file that the
// first argument names. What you print goes to the solution, and what it prints is your standard input.
// Exit with 0 to accept it, and with 1 to reject it. What you print on stderr is shown beside the verdict.

fn main() {
    let _secret = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    // Tell the solution something: println!("{n}");
    // Hear its next line: std::io::stdin().lines().next()
    eprintln!("it is still the template; write the jury's side in it");
    std::process::exit(3);
}
