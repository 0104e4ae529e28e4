use std::collections::BTreeSet;
use std::path::Path;

use proptest::prelude::*;

use super::*;

/// Each pair as `name: inputs > answers`, and each unpaired file as `? path`.
fn matched(paths: &[String]) -> BTreeSet<String> {
    let folders = paths.iter().flat_map(|path| Path::new(path).ancestors().skip(1));
    let folders = folders.map(|folder| folder.to_string_lossy().to_lowercase()).collect();
    let Matching { pairs, unpaired } =
        pair_up(paths, &folders, |index| paths[index].contains("binary"));
    let listed = |indices: &[usize]| {
        let sorted: BTreeSet<_> = indices.iter().map(|index| paths[*index].as_str()).collect();
        Vec::from_iter(sorted).join(" ")
    };
    let pairs = pairs
        .iter()
        .map(|pair| format!("{}: {} > {}", pair.name, listed(&pair.inputs), listed(&pair.answers)));
    pairs.chain(unpaired.iter().map(|index| format!("? {}", paths[*index]))).collect()
}

fn of(paths: &str) -> String {
    Vec::from_iter(matched(&paths.split(' ').map(String::from).collect::<Vec<_>>())).join("; ")
}

#[test]
fn contests_namings_pair_up() {
    for (name, input, answer) in [
        ("sum.1a", "sum.in.1a", "sum.out.1a"),
        ("set_1/ts1", "set_1/ts1_input.txt", "set_1/ts1_output.txt"),
        ("hat_sample", "hat_sample_input.txt", "hat_sample_output.txt"),
        ("001", "001.dat", "001.ans"),
        ("Test01/SUM", "Test01/SUM.INP", "Test01/sum.out"),
        ("A.0", "A.0.dat", "A.0.diff"),
        ("sound.1", "sound.i1", "sound.o1"),
        ("gates.2", "gates.in2", "gates.ou2"),
        ("01", "01", "01.a"),
        ("data/01", "data/01", "data/01.a"),
        ("1", "1.txt", "1.out"),
        ("sum.01", "sum.01.in", "sum.01.sol"),
        ("input", "input.txt", "answers.txt"),
        ("input", "in.txt", "expected_output.txt"),
        ("2.json", "2.in.json", "2.out.json"),
        ("case1", "caseInput1.txt", "caseOutput1.txt"),
        ("1", "in/1.txt", "expected/1.txt"),
    ] {
        assert_eq!(of(&format!("{input} {answer}")), format!("{name}: {input} > {answer}"));
    }
}

#[test]
fn programs_and_notes_are_never_half_of_a_case() {
    assert_eq!(of("binary.in binary.out binary"), "binary: binary.in > ");
    assert_eq!(of("a.in a.txt i.in a.md"), "? a.txt; a: a.in > ; i: i.in > ");
    assert_eq!(of("input.py output.py in/gen.cpp out/gen.cpp notes.txt data.txt 1.o"), "");
}

#[test]
fn lone_data_is_named() {
    assert_eq!(
        of("1.in 1.out 1.sol 02 ts3_input.txt"),
        "1: 1.in > 1.out; ? 02; ? 1.sol; ? ts3_input.txt"
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(512))]

    #[test]
    fn any_two_words_pair_in_any_place(
        before in "([x-z0-9]{1,3}[./_-]){0,2}",
        after in "([._-][x-z0-9]{1,3}|/[0-9]){1,2}",
        input in "in|input|INP|dat|Input",
        answer in "out|output|ans|sol|expected|Answer|res",
    ) {
        let paths = [format!("{before}{input}{after}"), format!("{before}{answer}{after}")];
        let found = Vec::from_iter(matched(&paths));
        prop_assert!(found.len() == 1 && found[0].ends_with(&format!(": {} > {}", paths[0], paths[1])), "{found:?}");
    }

    #[test]
    fn no_file_serves_twice_and_order_does_not_matter(
        names in prop::collection::btree_set(
            "((in|out|Input|é|private|sol)/){0,2}(I\\.|O\\.|input|output|A|a|İ|\\.)?[0-9](\\.in|\\.OUT|\\.a|\\.txt|\\.dat|_ans){0,2}",
            0..12,
        )
    ) {
        let mut paths = Vec::from_iter(names);
        let forward = matched(&paths);
        let words: Vec<_> = forward.iter().flat_map(|line| line.split(' ')).collect();
        for path in &paths {
            prop_assert!(words.iter().filter(|word| *word == path).count() <= 1, "{path} in {forward:?}");
        }
        paths.reverse();
        prop_assert_eq!(forward, matched(&paths));
    }
}
