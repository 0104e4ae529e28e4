use super::{Guess, Latitude};

#[track_caller]
fn infers(examples: &[&str], wanted: &str) {
    assert_eq!(
        Guess::new(examples.iter().copied()).format(Latitude::Rounded).unwrap().text.trim_end(),
        wanted
    );
}

#[test]
fn a_counted_row() {
    infers(&["3\n10 20 12\n", "1\n7\n", "4\n5 5 1 90"], "n: 1..10\na[n]: 1..100");
}

#[test]
fn tests_with_rows_and_words() {
    infers(
        &["3\n2\n-5 30\nab\n4\n9 9 -1 2\nbbab\n1\n7\na\n"],
        "n: 1..10\nrepeat n\n  m: 1..10\n  a[m]: -100..100\n  s: [ab]{m}\nend",
    );
}

#[test]
fn a_grid_with_a_start() {
    infers(
        &["2 3\n.#S\n..#\n", "3 2\n##\nS.\n..\n"],
        "n: 1..10, m: 1..10\nrepeat n\n  s: [#.S]{m}\nend\nrequire once(s, \"S\")",
    );
}

#[test]
fn a_tree_and_queries() {
    infers(
        &[
            "5 4\n1 2\n3 2\n2 4\n5 4\n1 1 5\n2 3\n1 2 2\n2 2\n",
            "3 5\n3 1\n1 2\n1 1 3\n2 2\n1 2 3\n2 1\n2 3\n",
        ],
        "n: 1..10, m: 1..10\nrepeat n-1\n  a: 1..n, b: 1..n\nend\nrequire tree(n, a, b)\nrepeat m\n  either\n    1, c: 1..n, d: c..n\n  or\n    2, e: 1..n\n  end\nend",
    );
}

#[test]
fn a_permutation_and_a_sorted_row() {
    infers(
        &["4\n3 1 4 2\n10 10 25 70\n", "5\n2 5 1 4 3\n8 30 31 32 99\n"],
        "n: 1..10\na[n]: 1..n\nrequire permutation(a)\nb[n]: 1..100\nrequire sorted(b)",
    );
}

#[test]
fn literal_text_and_lines_until_the_end() {
    infers(
        &["0,9 -> 5,9\n8,0 -> 0,8\n9,4 -> 3,4\n2,2 -> 2,1\n7,0 -> 7,4\n"],
        "repeat 1..10\n  a: 0..10, \",\", b: 0..10, \" -> \", c: 0..10, \",\", d: 1..10\nend",
    );
    infers(&["3,4,3,1,20,7\n"], "a[1..10]: 1..100 sep \",\"");
}

#[test]
fn ragged_text_has_no_structure() {
    assert!(!Guess::new(["a b\nc\nd e f\nq\nr s\n", "x\ny z w v\n", "k l m\n"]).has_structure());
}

#[test]
fn tests_are_likelier_than_a_count_that_fits_by_chance() {
    let guess = Guess::new(["3\n3 1\n1 2\n4 2\n3 4\n1 3\n5 2\n4 5\n3 5\n"]);
    assert_eq!(guess.format(Latitude::Rounded).unwrap().text.matches("repeat").count(), 2);
}
