//! Whatever is generated, varied or shrunk is valid, and an inferred format accepts its examples.

use std::path::Path;

use proptest::prelude::*;

use crate::{Aim, Format, Guess, Latitude, Recipe, shrink, vary};

const EVERYTHING: &str = "\
t: 1..10000
repeat t
  n: 2..2e5, q: 1..n                # two numbers on a line
  a[n]: -1e9..1e9
  s: [a-z]{n}
  repeat n-1
    u: 1..n, v: 1..n, p: 0.0..1.0
  end
  require tree(n, u, v)
  repeat q
    either
      1, i: 1..n
    or
      2, l: 1..n, r: l..n
    end
  end
end
require sum(n) <= 2e5";

const FORMATS: [&str; 21] = [
    EVERYTHING,
    "n: 2..2e5\na[n]: 1..3\nrequire a[i] != a[i-1]\nrequire a[1] != a[n]\nb[n]: 1..9\nrequire b[i] < a[i]*2",
    "n: 1..50\nrepeat n\nl, r: 1..1e9\nrequire l <= r\nend\nrequire l[i] < l[i+1]",
    "n: 1..99\np[n]: -1..n\nrequire p[i] == -1 or 1 <= p[i] <= n\nrequire p[i] != i\nk: -1..n\nrequire k <= max(p)",
    "a, b: 1..1e9, p: 2..1e9\nrequire gcd(a, b) == 1\nrequire prime(p)\nc[3]: 1..9\nrequire min(c) == 1",
    "x, y: -5.0..5.0 places 0..2, r: 0.0..9.0 places 3\nrequire x < y\nrequire 0 < r\nrequire x * x + y * y <= 9.5",
    "n: 2..30\ns: [a-z]{n}\nrequire contains(s, \"qz\")\nrequire n <= 3 for small",
    "unread \"No \\\"two\\\" (are) alike # really\"\nn: 1..5",
    "n: 1..100, m: 0..5000\nrepeat m\nu: 1..n, v: 1..n, w: 1..10^9\nend\nrequire connected(n, u, v)\nrequire simple(n, u, v)",
    "n: 1..50, m: 0..99\nrepeat m\nu: 0..n-1, v: 0..n-1\nrequire u != v\nend\nrequire acyclic(n, u, v)",
    "n: 1..2e5\np[n]: 1..n\nrequire permutation(p)\nparent[n-1]: 1..index",
    "n: 1..100\na[n]: 1..60\nrequire distinct(a)\nrequire descending(a)",
    "n: 1..1000, m: 1..1000\nrequire 2 <= n * m <= 3000\nrepeat n\ns: [.#ST]{m}\nend\nrequire once(s, \"ST\")",
    "n: 1..30, s: 0..1000\nrequire n % 2 == 0\na[n]: 1..20\nrequire sum(a) == s",
    "repeat\nx: 0..9, \",\", y: 0..9, \" -> \", way: up|down\nend\nrequire distinct(x, y)\n\"\"\nc[0..9]: -5..5 sep \", \"",
    "a: 1..1e18, b: 1..1e18, c: 1..1e18\nrequire a < b < c\nrequire a + b > c",
    "n: 1..9\nrepeat n\nk: 0..n, ids[k]: 1..n\nrequire distinct(ids)\nend",
    "t: 1..100\nrepeat t\ns: [1-9][0-9]{0..999}\nw: [01]{len(s)}\nend\nrequire sum(len(s)) <= 1000",
    "n: 1..20\nrepeat n\nname: [ab]{1..4}\nend\nrequire distinct(name)\nrequire sorted(name)",
    "n: 1..4\nrepeat n\na[n]: 1..n*n\nend\nrequire permutation(a)",
    "text: [a-zé ]{1..40}\nx: -1.500..2.250, y: x..9.0\nh: 00..23, \":\", m: 00..59",
];

fn format(text: &str) -> Format {
    Format::parse(text, Path::new("input.format")).unwrap_or_else(|error| panic!("{error}"))
}

fn recipes() -> impl Strategy<Value = Recipe> {
    (
        any::<u64>(),
        1..40u64,
        prop::sample::select(vec![Aim::Random, Aim::Random, Aim::Random, Aim::Min, Aim::Max]),
    )
        .prop_map(|(seed, size, aim)| Recipe { seed, size, aim })
}

proptest! {
    #![proptest_config(judge_core::testing::seeded(200))]

    #[test]
    fn what_is_generated_or_varied_is_valid_and_reads_back(which in 0..FORMATS.len(), recipe in recipes()) {
        let format = format(FORMATS[which]);
        let text = format.generate(recipe).unwrap();
        let document = format.read(&text).unwrap();
        prop_assert_eq!(format.write(&document), text);
        prop_assert!(vary(&format, &document, recipe.seed).is_none_or(|varied| format.validate(&varied).is_ok()));
    }

    #[test]
    fn every_candidate_of_the_shrinker_is_valid(which in 0..FORMATS.len(), recipe in recipes()) {
        let format = format(FORMATS[which]);
        let text = format.generate(Recipe { size: recipe.size % 6, ..recipe }).unwrap();
        let mut dice = fastrand::Rng::with_seed(recipe.seed);
        shrink(&format, format.read(&text).unwrap(), 1, &mut |candidates| {
            format.validate(&candidates[0]).unwrap();
            Some((dice.u8(..4) == 0).then_some(0))
        });
    }

    #[test]
    fn shrinking_takes_the_same_steps_however_many_are_tried_at_once(which in 0..FORMATS.len(), recipe in recipes()) {
        let format = format(FORMATS[which]);
        let text = format.generate(Recipe { size: recipe.size % 6, ..recipe }).unwrap();
        let steps = |at_once| {
            let mut kept = Vec::new();
            shrink(&format, format.read(&text).unwrap(), at_once, &mut |candidates| {
                let place = candidates.iter().position(|text| text.bytes().map(u64::from).sum::<u64>() % 3 == recipe.seed % 3);
                kept.extend(place.map(|place| candidates[place].clone()));
                Some(place)
            });
            kept
        };
        prop_assert_eq!(steps(1), steps(5));
    }

    #[test]
    fn an_inferred_format_accepts_the_generated_examples_and_generates(which in 0..FORMATS.len(), recipe in recipes(), count in 1..4u64) {
        let format = format(FORMATS[which]);
        let examples: Vec<_> = (0..count).map(|step| format.generate(Recipe { seed: recipe.seed ^ step, size: 4, aim: Aim::Random }).unwrap()).collect();
        let guess = Guess::new(examples.iter().map(String::as_str));
        for latitude in Latitude::STEPS {
            let inferred = guess.format(latitude).unwrap();
            prop_assert!(examples.iter().all(|example| inferred.validate(example).is_ok()));
        }
    }

    #[test]
    fn an_inferred_format_accepts_any_text(examples in prop::collection::vec("[0-3ab][-0-3ab é,.:\"\\]\\\\#\n]{0,30}", 1..4)) {
        let guess = Guess::new(examples.iter().map(String::as_str));
        for latitude in Latitude::STEPS.into_iter().chain([Latitude::Fewer, Latitude::Lowest]) {
            let inferred = guess.format(latitude).unwrap();
            prop_assert!(examples.iter().all(|example| inferred.validate(example).is_ok()));
        }
    }

    #[test]
    fn a_damaged_format_is_refused_or_works(which in 0..FORMATS.len(), at in any::<prop::sample::Index>(), noise in "[-0-9nu.,:^*/%()\n\\[\\]]{0,3}", seed: u64) {
        let mut letters: Vec<char> = FORMATS[which].chars().collect();
        let at = at.index(letters.len());
        letters.splice(at..=at, noise.chars());
        if let Ok(format) = Format::parse(&String::from_iter(letters), Path::new("f")) {
            let made = format.generate(Recipe { seed, size: 3, aim: Aim::Random });
            prop_assert!(made.iter().all(|text| format.read(text).is_ok()));
        }
    }
}

/// The smallest input that is found, and how many candidates that took.
fn shrunk(format: &Format, text: &str, fails: impl Fn(&str) -> bool) -> (String, usize) {
    let (mut best, mut tries) = (text.to_owned(), 0);
    shrink(format, format.read(text).unwrap(), 1, &mut |candidates| {
        let candidate = candidates[0].as_str();
        tries += 1;
        if fails(candidate) {
            best = candidate.into();
        }
        Some((best == candidate).then_some(0))
    });
    (best, tries)
}

#[test]
fn a_pack_has_as_many_different_tiny_tests_as_its_bounds_allow() {
    let rows = |sum: u32| {
        format(&format!(
            "t: 1..400\nrepeat t\nn: 2..1e5\na[n]: 1..1e9\nend\nrequire sum(n) <= {sum}"
        ))
    };
    for (sum, wanted, due) in [(100_000, 300, 300), (100_000, 1000, 400), (100, 300, 50)] {
        let text = rows(sum).pack(7, wanted, 5).unwrap();
        let tests = crate::Tests::of(&text, Some(&rows(sum))).unwrap();
        let different: std::collections::HashSet<_> =
            (0..tests.count()).map(|test| tests.text(test..test + 1)).collect();
        assert_eq!(tests.count(), due);
        assert!(
            different.len() > due / 2
                && different.iter().all(|test| test.split_whitespace().count() <= 6)
        );
    }
    assert_eq!(format("n: 1..400\nrepeat n\nx, y: 1..9\nend").pack(7, 300, 5), None);
}

fn largest(format: &Format, size: u64) -> String {
    format.generate(Recipe { seed: 1, size, aim: Aim::Max }).unwrap()
}

#[test]
fn everything_shrinks_to_the_least_that_fails() {
    let everything = format(EVERYTHING);
    assert_eq!(
        shrunk(&everything, &largest(&everything, 300), |text| text.contains('z')).0,
        "1\n2 1\n0 0\naz\n1 2 0.0\n1 1\n"
    );

    let tree = format("n: 1..999\nrepeat n-1\nu: 1..n, v: 1..n\nend\nrequire tree(n, u, v)");
    let has_a_fork = |text: &str| {
        text.split_whitespace().skip(1).any(|vertex| {
            text.split_whitespace().skip(1).filter(|other| *other == vertex).count() > 2
        })
    };
    let forked = (0..)
        .map(|seed| tree.generate(Recipe { seed, size: 60, aim: Aim::Max }).unwrap())
        .find(|text| has_a_fork(text))
        .unwrap();
    assert!(shrunk(&tree, &forked, has_a_fork).0.starts_with("4\n"));

    let grid = format("n: 1..99, m: 1..99\nrepeat n\ns: [.#]{m}\nend");
    assert_eq!(shrunk(&grid, &largest(&grid, 30), |text| text.contains(".#.")).0, "1 3\n.#.\n");

    let graph = format(FORMATS[8]);
    assert!(
        shrunk(&graph, &largest(&graph, 30), |text| text.lines().count() > 3)
            .0
            .starts_with("3 3\n")
    );
}

#[test]
fn the_candidates_grow_slowly_where_little_can_go() {
    let row = format("n: 1..1e6\na[n]: 1..1e9");
    let tries = |size: u64| {
        let text = largest(&row, size);
        shrunk(&row, &text, |candidate| candidate == text).1
    };
    assert!(tries(5_000) < tries(500) * 2);
}

#[test]
fn bounds_are_reached_and_a_seed_always_gives_the_same_input() {
    let everything = format(EVERYTHING);
    assert!(
        largest(&everything, everything.largest_size())
            .starts_with("1\n200000 200000\n1000000000 ")
    );
    let row = format("n: 2..9\na[n]: -5..1e9");
    assert_eq!(row.generate(Recipe { seed: 1, size: 1, aim: Aim::Min }).unwrap(), "2\n-5 -5\n");
    assert_eq!(
        row.generate(Recipe { seed: 7, size: 5, aim: Aim::Random }).unwrap(),
        "5\n-1 4 0 9 7\n"
    );
}

#[test]
fn a_violation_gives_the_line_the_name_and_the_bound() {
    let table = [
        (
            "n: 1..5\na[n]: 1..n",
            "2\n1 3\n",
            "line 2: `a[2]` is 3, and must be within 1..n, which is 1..2 here",
        ),
        (
            "n: 1..5\na[n]: 1..9",
            "2\n1\n",
            "line 2: `a` has 1 value, and must have n, which is 2 here",
        ),
        ("n: 1..5\na[n]: 1..9", "1\n1 1\n", "line 2: expected the end of the line, found `1`"),
        ("n: 1..5", "1\n\n2", "line 3: expected the end of the input, found `2`"),
        ("n: 1..5", "01", "line 1: expected an integer for `n`, found `01`"),
        ("n: 1..5\ns: [ab]{n}", "2\nac", "line 2: letter 2 of `s` is `c`, which it may not have"),
        (
            "n: 1..5\ns: [ab]{n}",
            "2\naba",
            "line 2: the length of `s` is 3, and must be n, which is 2 here",
        ),
        (
            "p: 0.0..1.0",
            "1.00000000001",
            "line 1: `p` is 1.00000000001, and must be within 0.0..1.0",
        ),
        (
            "repeat\nx: 1..5, y: 1..5\nend",
            "1 1\n2 6\n",
            "line 2: `y` is 6, and must be within 1..5",
        ),
        (
            "n: 1..5\nrepeat n-1\nu: 1..n, v: 1..n\nend\nrequire tree(n, u, v)",
            "3\n1 2\n2 1\n",
            "line 3: `tree(n, u, v)` does not hold: edge 2 closes a cycle",
        ),
        (
            "a[2]: 1..9\nrequire sum(a) <= 9",
            "5 5",
            "line 1: `sum(a) <= 9` does not hold: it compares 10 with 9",
        ),
    ];
    for (text, input, message) in table {
        assert_eq!(format(text).validate(input).unwrap_err().to_string(), message);
    }
    format("n: 0..5, m: 1..1\na[n]: 1..9").validate(" 0\t 1 \r\n\n\n").unwrap();
}

#[test]
fn a_mistake_in_a_format_is_pointed_at() {
    let table = [
        ("n: 1..5\na[m]: 1..2".into(), "input.format:2: no earlier field is called `m`"),
        ("n 1..5".into(), "expected a comma"),
        ("n, m".into(), "nothing says what `n` may be"),
        ("n: 5..1".into(), "nothing is within 5..1"),
        ("n: 1..".into(), "expected the upper bound"),
        ("repeat 2\nx: 1..2".into(), "input.format:1: this block has no `end`"),
        ("repeat 2\nx: 1..2\nend\nrequire x < 2".into(), "`x` has no single value here"),
        ("a[2]: 1..2\nrequire sortd(a)".into(), "did you mean `sorted`?"),
        ("n: 1..1e99".into(), "a number up to 1e27"),
        ("repeat 2\n".repeat(9), "nested more than 8 deep"),
        (format!("n: {}", "(".repeat(999)), "brackets 8 deep"),
        ("n: 1..2\n".repeat(201), "200 fields"),
        ("#".repeat(70_000), "64 KiB"),
    ];
    for (text, message) in table as [(String, &str); 13] {
        let error = Format::parse(&text, Path::new("input.format")).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    for (text, message) in [
        ("n: 1e9..1e9\na[n]: 1..2", "even its smallest input"),
        ("n: 1..5\nrequire n > 5", "no input could be made"),
    ] {
        let error = format(text)
            .generate(Recipe { seed: 1, size: 1, aim: Aim::Random })
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn what_a_person_would_mean_otherwise_is_refused_or_read_their_way() {
    let table = [
        ("s: [^#]{3}", "cannot be negated"),
        ("n: [1..9]", "numbers are written 1..9"),
        ("c: [L,R]", "nothing between them"),
        ("s: [\\d]{3}", "as in [0-9]"),
        ("n: 1..200,000", "not thousands"),
        ("n: 1-100", "write 1..100"),
    ];
    for (text, message) in table {
        let error = Format::parse(text, Path::new("f")).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    format("n: 1..2^3^2").validate("512").unwrap();
}

#[test]
fn a_printed_tree_means_what_its_text_did() {
    let tricky = "a: 1..9 # first\nb: -(a+1)..(a-1)*2^(a%2), c: a-(b-1)..(-2)^2+99\nrepeat # rest\nw: \"a,b\"|no\nend # done";
    for text in FORMATS.into_iter().chain([tricky]) {
        let (first, recipe) = (format(text), Recipe { seed: 3, size: 5, aim: Aim::Random });
        let second = format(&first.tree.to_string());
        assert_eq!(second.tree.to_string(), second.text);
        assert_eq!(
            second.generate(recipe).unwrap(),
            first.generate(recipe).unwrap(),
            "{}",
            second.text
        );
        assert_eq!(second.text.matches("# ").count(), text.matches("# ").count());
    }
}

#[test]
fn requirements_reject_just_what_breaks_them() {
    for (text, valid, invalid) in [
        ("a[3]: 1..9\nrequire a[i] != a[i-1]", "1 2 1", "1 2 2"),
        ("a[3]: 1..9\nrequire a[i+1] > a[i]", "1 2 9", "1 2 2"),
        ("a[3]: 1..9\nrequire a[3] == 1 or a[1] == 2", "2 5 5", "1 2 2"),
        ("a[3]: 1..9\nb[3]: 1..9\nrequire b[i] <= a[i]", "3 1 2\n3 1 1", "3 1 2\n1 2 1"),
        ("repeat 2\na[2]: 1..9\nrequire a[1] < a[2]\nend", "1 2\n3 4", "1 2\n4 3"),
        ("repeat 2\na[2]: 1..9\nrequire max(a) == 5\nend", "5 2\n3 5", "5 2\n4 3"),
        ("a[3]: 1..99\nrequire gcd(a) == 1", "6 10 15", "6 10 14"),
        ("p: 1..99\nrequire prime(p)", "97", "91"),
        ("x: 0.0..1.0, n: 0..9\nrequire x * 2 < n", "0.49 1", "0.5 1"),
        ("x: 0.0..1.0 places 2", "0.50", "0.5"),
        ("s: [ab]{3}\nrequire contains(s, \"b\")", "bab", "aaa"),
        ("either\nadd, x: 1..9\nor\nclear\nend", "add 3", "2 3"),
    ] {
        assert!(format(text).validate(valid).is_ok(), "{text}");
        assert!(format(text).validate(invalid).is_err(), "{text}");
    }
    let grouped = format("n: 1..99\nrequire n <= 9 for small, tiny");
    assert!(
        grouped.validate_in(&["large"], "10").is_ok()
            && grouped.validate_in(&["tiny"], "10").is_err()
    );
}

#[test]
fn a_claim_becomes_a_bound_or_finds_its_place() {
    let base =
        format("t: 1..9\nrepeat t\nn: 1..10\na[n]: 1..n\nrepeat n\nl: 1..n, r: l..n\nend\nend");
    let claims = [
        "n <= 2e5",
        "0 <= a <= 1e9",
        "r < 50",
        "l != r",
        "distinct(l)",
        "a[i] != i",
        "sum(n) <= 2e5",
    ];
    assert_eq!(
        base.requiring(&claims.map(String::from)).unwrap().text,
        "t: 1..9\nrepeat t\n  n: 1..2e5\n  a[n]: 0..1e9\n  require a[i] != i\n  repeat n\n    l: 1..n, r: l..min(n, 49)\n    \
         require l != r\n  end\n  require distinct(l)\nend\nrequire sum(n) <= 2e5\n"
    );
    let error = base.requiring(&["m <= 5".into()]).unwrap_err().to_string();
    assert!(
        error.contains("no earlier field is called `m`") && error.contains("t, n, a, l, r"),
        "{error}"
    );
}
