//! Advent of Code repositories, as people keep them.

use crate::support::Workspace;

fn repository() -> Workspace {
    let w = Workspace::new();
    w.write(".git/HEAD", "");
    w
}

#[test]
fn each_case_is_served_wherever_the_program_opens_its_input() {
    needs!("python3");
    let layouts = [
        (
            "day01/main.py",
            "day01/input.txt",
            "day01/example.txt",
            "os.path.dirname(os.path.abspath(__file__)) + '/input.txt'",
        ),
        ("day01/part1.py", "day01/input", "day01/sample", "'input'"),
        ("2023/day1.py", "2023/inputs/01.txt", "2023/inputs/01-test.txt", "'inputs/01.txt'"),
        ("src/day01.py", "data/day1.txt", "data/day1_example.txt", "'../data/day1.txt'"),
        ("src/day01.py", "data/day1.txt", "data/day1_example.txt", "'data/day1.txt'"),
    ];
    for (source, input, example, opened) in layouts {
        let w = repository();
        if w.lacks_sandbox() {
            return;
        }
        w.write(input, "40000\n1111\n").write(example, "700\n77\n");
        w.write(source, format!("import os\nprint(sum(map(int, open({opened}))))"));
        w.judge(&format!("run {source}")).exits(0).says(&["41111", "777"]);
        assert_eq!(w.read(input), "40000\n1111\n");
    }
}

#[test]
fn an_example_never_passes_on_an_input_that_is_built_in() {
    needs!("rustc");
    let w = repository();
    if w.lacks_sandbox() {
        return;
    }
    w.write("day01/input.txt", "5\n")
        .write("day01/example.txt", "7\n")
        .write("day01/example.out", "5\n");
    w.write("day01/main.rs", "fn main() { print!(\"{}\", include_str!(\"input.txt\")); }");
    assert_eq!(w.verdicts("day01/main.rs"), "UNCHECKED UNCHECKED");
    w.judge("accept day01/main.rs").exits(0);
    assert_eq!(w.verdicts("day01/main.rs"), "UNCHECKED AC");
}

#[test]
fn each_part_has_its_own_answer_and_its_own_cases() {
    let w = repository();
    w.write("day01/input.txt", "6 7\n")
        .write("day01/part1-1.in", "1 2\n")
        .write("day01/part1-1.out", "3\n");
    w.write("day01/part1.sh", "read a b < input.txt; echo $((a + b))")
        .write("day01/part2.sh", "read a b < input.txt; echo $((a * b))");
    for part in ["part1", "part2"] {
        w.judge(&format!("accept day01/{part}.sh")).exits(0);
    }
    assert_eq!(
        (w.read("day01/answer-part1.txt"), w.read("day01/answer-part2.txt")),
        ("13\n".into(), "42\n".into())
    );
    assert_eq!(
        (w.verdicts("day01/part1.sh"), w.verdicts("day01/part2.sh")),
        ("AC AC".into(), "AC".into())
    );
}

#[test]
fn a_main_that_runs_any_day_is_given_one() {
    let w = repository();
    w.write("inputs/day1.txt", "one\n")
        .write("inputs/day2.txt", "two\n")
        .write("main.sh", "for day in ${1:-1 2}; do cat inputs/day$day.txt; done");
    w.judge("run main.sh --day 2").exits(0).says(&["two"]).omits("one");
    w.judge("run main.sh").exits(0).says(&["one", "two"]);
}

#[test]
fn the_year_in_a_repositorys_name_is_no_day() {
    let w = Workspace::new();
    w.write("aoc25/.git/HEAD", "")
        .write("aoc25/inputs/day02.txt", "7\n")
        .write("aoc25/outputs/day02.txt", "7\n");
    assert_eq!(
        w.write("aoc25/day02.sh", "cat inputs/day02.txt").verdicts("-C aoc25 day02.sh"),
        "AC"
    );
}

#[test]
fn the_real_input_never_passes_on_a_run_that_read_the_example() {
    let w = repository();
    if w.lacks_sandbox() {
        return;
    }
    w.write("day02/input.txt", "real\n").write("day02/example.txt", "small\n");
    w.write("day02/main.sh", "cat example.txt");
    w.judge("accept day02/main.sh")
        .says(&["private/input gets no answer: it read day02/example.txt"]);
    assert!(!w.path("day02/answer.txt").exists());
    w.write("day02/answer.txt", "small\n");
    assert_eq!(w.verdicts("day02/main.sh"), "AC UNCHECKED");
    w.write("day02/answer.txt", "real\n");
    w.judge("day02/main.sh").exits(1).says(&["WA", "it read day02/example.txt, and not this case"]);
}

#[test]
fn waiting_for_a_key_is_not_reading_an_example() {
    let w = repository();
    if w.lacks_sandbox() {
        return;
    }
    w.write("day02/input.txt", "123456789\n").write("day02/answer.txt", "123456789\n");
    w.write("day02/example.txt", "7\n").write("day02/example.out", "123456789\n");
    w.write("day02/main.sh", "echo 123456789; read key");
    assert_eq!(w.verdicts("day02/main.sh"), "UNCHECKED AC");
}

#[test]
fn an_example_is_served_in_place_of_an_input_that_git_left_out() {
    let layouts = [
        ("day02/example.txt", "$(dirname $0)/input.txt"),
        ("day02/example.txt", "aoc/day02/input.txt"),
        ("inputs/day02_test.txt", "../inputs/day02.txt"),
    ];
    for (example, opened) in layouts {
        let w = Workspace::new();
        if w.lacks_sandbox() {
            return;
        }
        w.write("aoc/.git/HEAD", "").write(&format!("aoc/{example}"), "7\n");
        w.write(&format!("aoc/{}", example.replace(".txt", ".out")), "7\n");
        w.write("aoc/day02/main.sh", format!("test -f {opened} && cat {opened}"));
        assert_eq!(w.verdicts("-C aoc day02/main.sh"), "AC", "{opened}");
        w.write("aoc/day02/main.sh", "echo 7");
        assert_eq!(w.verdicts("-C aoc day02/main.sh"), "UNCHECKED");
        assert_eq!(w.write("aoc/day02/main.sh", "echo 0").verdicts("-C aoc day02/main.sh"), "WA");
    }
}

#[test]
fn any_way_of_asking_for_the_input_gets_the_case() {
    let w = repository();
    if w.lacks_sandbox() {
        return;
    }
    w.write("kept/mine", "a long input\n").write("day02/answer.txt", "13\n");
    w.link("day02/input.txt", "../kept/mine");
    w.write("day02/example.txt", "7\n").write("day02/example.out", "2\n");
    for asking in [
        "wc -c < ../../../input.txt",
        "wc -c < ../../day02/input.txt",
        "wc -c < $(readlink -f $(dirname $0)/input.txt)",
        "read line; stat -Lc %s $(dirname $0)/input.txt",
    ] {
        assert_eq!(w.write("day02/main.sh", asking).verdicts("day02/main.sh"), "AC AC", "{asking}");
    }
    w.write("day02/main.sh", "wc -c < ../day01/input.txt");
    assert_eq!(w.verdicts("day02/main.sh"), "RE RE");
}

#[test]
fn a_program_that_wants_the_inputs_path_is_told_how_to_get_it() {
    let w = repository();
    if w.lacks_sandbox() {
        return;
    }
    w.write("day02/input.txt", "7\n").write("day02/answer.txt", "7\n");
    w.write("day02/main.sh", "cat ${1:?}");
    w.judge("day02/main.sh").exits(1).says(&["--args '{input}'"]);
    w.judge("day02/main.sh --args '{input}'").exits(0);
}
