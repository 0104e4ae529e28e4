//! `export`. What it writes is read back as a package, and must get the same verdicts.

use crate::support::{Said, Workspace};

/// Each solution's file name with its verdict and score, sorted.
fn standings(said: Said) -> Vec<String> {
    let standing = |result: &serde_json::Value| {
        let name = result["solution"].as_str().unwrap().rsplit('/').next().unwrap();
        format!("{name} {} {}", result["verdict"], result["score"])
    };
    let mut all: Vec<_> =
        said.exits(0).json()["results"].as_array().unwrap().iter().map(standing).collect();
    all.sort();
    all
}

fn sums() -> Workspace {
    let w = Workspace::with_sum();
    w.case("sum/sample", "2 2\n", "4\n")
        .write("solutions/sum/three.sh", "# judge: expect WA\necho 3");
    w
}

#[test]
fn a_scored_problem_with_a_testlib_checker_keeps_its_verdicts_and_scores() {
    needs!("python3");
    let w = sums();
    w.write("problems/sum/chk.sh", "cmp -s $2 $3")
        .write("problems/sum/val.sh", "read a b; test $a -le ${1:-99}")
        .write("problems/sum/statement.md", "Add.");
    w.write(
        "problems/sum/problem.toml",
        "checker = 'chk.sh'\nvalidator = 'val.sh'\n[[group]]\nname = 'small'\ncases = ['1']\npoints = 40\nvalidator_args = ['9']\n[[group]]\nname = 'large'\ncases = ['2']\npoints = 60",
    );
    w.judge("export sum --to kattis -o pkg").exits(0);
    assert_eq!(standings(w.judge("check -d pkg --json")), standings(w.judge("check --json")));
    assert_eq!(w.read("pkg/statement/problem.en.md"), "Add.");
    w.write("pkg/data/secret/1-small/1.in", "10 1\n")
        .write("pkg/data/secret/1-small/1.ans", "11\n");
    w.judge("check -d pkg").exits(1).says(&["is invalid"]);
    w.judge("export sum --to domjudge -o sum.zip").exits(2).says(&["groups with scores"]);
    assert!(!w.path("sum.zip").exists());
}

#[test]
fn an_interactor_is_wrapped_in_a_zip_for_domjudge() {
    needs!("python3");
    let w = sums();
    w.write("problems/sum/talk.sh", "cat $1; read reply; test $reply = $(cat $3)")
        .write("problems/sum/problem.toml", "interactor = 'talk.sh'\ntime_limit = 9");
    w.judge("export sum --to domjudge -o sum.zip").exits(0);
    assert_eq!(standings(w.judge("check -d sum.zip --json")), standings(w.judge("check --json")));
}

#[test]
fn the_package_compares_and_validates_as_judge_does() {
    needs!("python3");
    let w = sums();
    w.write("problems/sum/input.format", "a: 1..99, b: a..99\n")
        .write("solutions/sum/spaces.sh", "read a b; echo \"$((a + b))  \"; echo")
        .write("solutions/sum/indent.sh", "# judge: expect WA\nread a b; echo \" $((a + b))\"");
    w.judge("export sum --to kattis -o pkg").exits(0);
    assert_eq!(standings(w.judge("check -d pkg --json")), standings(w.judge("check --json")));
    for (input, code) in
        [("5 5", 42), ("5 4", 43), ("5", 43), ("5 5 5", 43), ("0 5", 43), ("5 x", 43)]
    {
        w.shell(&format!("echo {input} | python3 pkg/input_validators/format.py")).exits(code);
    }
}

#[test]
fn private_cases_stay_out_unless_asked_for_and_nothing_is_replaced() {
    let w = sums();
    w.case("sum/private/real", "7654321 1\n", "7654322\n");
    w.judge("export sum --to kattis -o pkg").exits(0).says(&["--private"]);
    w.shell("grep -r 765432 pkg").exits(1);
    w.judge("export sum --to kattis -o all --private").exits(0);
    w.shell("grep -r 7654321 all").exits(0);
    w.write("pkg/mine.txt", "").judge("export sum --to kattis -o pkg").exits(2).says(&["mine.txt"]);
}

#[test]
fn what_shows_only_when_the_solutions_run_is_not_passed_over() {
    let w = sums();
    w.write("solutions/sum/right.sh", "# judge: expect WA\nread a b; echo $((a + b))");
    w.judge("export sum --to kattis -o weak -q").exits(1).says(&["right.sh is not as declared"]);
    assert!(!w.path("weak").exists());
    std::fs::remove_file(w.path("solutions/sum/right.sh")).unwrap();
    w.write("problems/sum/problem.toml", "checker = 'c.sh'\nprotocol = 'cms'")
        .write("problems/sum/c.sh", "exit 9");
    w.judge("export sum --to kattis -o pkg").exits(3).says(&["gets a judge error"]);
    w.write("problems/sum/c.sh", "echo 0.5")
        .judge("export sum --to kattis -o pkg")
        .exits(2)
        .says(&["scores only in groups"]);
    assert!(!w.path("pkg").exists());
}

#[test]
fn a_script_of_several_files_needs_a_package_that_can_name_its_start() {
    needs!("python3");
    let w = sums();
    w.write("solutions/sum/uses.py", "import _add\n")
        .write("solutions/sum/_add.py", "print(sum(map(int, input().split())))");
    w.judge("export sum --to domjudge -o sum.zip")
        .exits(2)
        .says(&["which of the files of solutions/sum/uses.py"]);
    w.judge("export sum --to kattis -o pkg").exits(0);
    w.judge("check -d pkg").exits(0);
}

#[test]
fn what_a_package_cannot_express_is_named() {
    let w = sums();
    w.write("problems/sum/problem.toml", "io = { input = 'a.in' }")
        .judge("export sum --to kattis -o streams")
        .exits(0);
    w.write("solutions/sum/file.sh", "read a b < a.in; echo $((a + b))")
        .judge("export sum --to kattis -o pkg")
        .exits(2)
        .says(&["which solutions/sum/file.sh uses"]);
    w.write(
        "problems/sum/problem.toml",
        "io = { input = 'a.in', output = 'a.out', required = true }\nargs = ['{input}']",
    );
    w.judge("export sum --to kattis -o pkg").exits(2).says(&["named files", "`{input}` in `args`"]);
}

#[test]
fn the_package_keeps_a_tolerance_to_its_edge_and_both_halves_of_an_expectation() {
    needs!("python3");
    let w = Workspace::new();
    w.case("p/small/1", "0.300001\n", "0.3\n").case("p/big/1", "9\n", "9\n");
    w.write("problems/p/problem.toml", "tolerance = 1e-6\ntime_limit = 30")
        .write("solutions/p.py", "print(input())");
    w.write("solutions/p/capped.py", "# judge: expect WA in big/*\nprint(0.3)");
    w.shell("judge export p --to kattis -o package; judge check -d package").exits(0);
    w.write("package/submissions/wrong_answer/capped.py", "print(0)")
        .judge("check -d package")
        .exits(1)
        .says(&["got WA on secret/small"]);
}
