// Decides whether an output of {problem} is right. Exit with 0 to accept it, and with 1 to reject it.
// What you print on stderr is shown beside the verdict.

fn words(argument: usize) -> Vec<String> {
    let bytes = std::fs::read(std::env::args().nth(argument).unwrap()).unwrap();
    String::from_utf8_lossy(&bytes).split_whitespace().map(String::from).collect()
}

fn main() {
    let (_given, output, answer) = (words(1), words(2), words(3));
    if output != answer {
        eprintln!("the output is not the answer");
        std::process::exit(1);
    }
}
