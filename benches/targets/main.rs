//! Measures judge against its targets, each beside its floor in the same run.
//!
//! `cargo bench` runs everything; `cargo bench -- tiny large` runs those sections.

mod contest;
mod growth;
mod harness;
mod interaction;
mod interpreters;
mod rivals;
mod searches;
mod sections;

use harness::Bench;

type Section = fn(&Bench);

const SECTIONS: [(&str, Section); 16] = [
    ("tiny", sections::tiny),
    ("python", interpreters::python),
    ("interaction", interaction::round_trips),
    ("floor", contest::against_floor),
    ("contest", contest::compare),
    ("large", sections::large),
    ("many", sections::many),
    ("problems", sections::problems),
    ("rebuild", sections::rebuild),
    ("stress", sections::stress),
    ("shortcuts", searches::shortcuts),
    ("formats", sections::formats),
    ("scale", growth::scale),
    ("solvers", sections::solvers),
    ("stability", sections::stability),
    ("rivals", rivals::compare),
];

fn main() {
    let (flags, wanted): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|arg| arg.starts_with('-'));
    // `cargo test --all-targets` starts this too, without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return;
    }
    println!("| Work | Measured | Against | Result | Target |\n|---|---|---|---|---|");
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            section(&Bench::new());
        }
    }
}
