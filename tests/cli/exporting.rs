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
    for (to, folder) in [("kattis", "pkg"), ("bapctools", "new"), ("domjudge", "sum.zip")] {
        w.judge(&format!("export sum --to {to} -o {folder}")).exits(0);
        assert_eq!(
            standings(w.judge(&format!("check -d {folder} --json"))),
            standings(w.judge("check --json"))
        );
    }
    assert_eq!(w.read("pkg/problem_statement/problem.en.tex"), "\\problemname{sum}\nAdd.\n\n");
    assert!(
        w.read("new/problem.yaml").contains("2025-09")
            && !w.read("pkg/problem.yaml").contains("version")
    );
    w.write("pkg/data/secret/1-small/1.in", "10 1\n")
        .write("pkg/data/secret/1-small/1.ans", "11\n");
    w.judge("check -d pkg").exits(1).says(&["is invalid"]);
}

#[test]
fn an_interactor_is_wrapped_in_a_zip_for_domjudge() {
    needs!("python3");
    let w = sums();
    w.write("problems/sum/talk.sh", "cat $1; read reply; test $reply = $(cat $3)")
        .write("problems/sum/problem.toml", "interactor = 'talk.sh'\ntime_limit = 9");
    w.judge("export sum --to domjudge -o sum.zip").exits(0);
    assert_eq!(standings(w.judge("check -d sum.zip --json")), standings(w.judge("check --json")));
    w.shell("python3 -m zipfile -e sum.zip out").exits(0);
    assert_eq!(w.read("out/data/sample/sample.interaction"), "<2 2\n>4\n");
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
    for (input, code) in [
        ("5 5", 42),
        ("5 4", 43),
        ("5", 43),
        ("5 5 5", 43),
        ("0 5", 43),
        ("5 x", 43),
        ("'5  5'", 43),
        ("'5 5 '", 43),
        ("' 5 5'", 43),
        ("05 5", 43),
    ] {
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
fn a_script_of_several_files_becomes_one() {
    needs!("python3");
    let w = sums();
    w.write("solutions/sum/uses.py", "import _add\n")
        .write("solutions/sum/_add.py", "print(sum(map(int, input().split())))");
    w.judge("export sum --to domjudge -o pkg").exits(0);
    assert_eq!(w.files("pkg/submissions/accepted"), ["sum.sh", "uses.py"]);
    w.judge("check -d pkg").exits(0);
}

#[test]
fn what_a_package_cannot_express_is_named() {
    let w = sums();
    w.write("problems/sum/problem.toml", "io = { input = 'a.in' }")
        .judge("export sum --to kattis -o streams")
        .exits(0);
    w.write("solutions/sum/file.sh", "read a b < a.in; echo $((a + b))")
        .judge("export sum --to kattis -o some")
        .exits(0)
        .says(&["solutions/sum/file.sh is left out", "named files"]);
    assert_eq!(w.files("some/submissions"), ["accepted/sum.sh", "wrong_answer/three.sh"]);
    w.write("solutions/sum.sh", w.read("solutions/sum/file.sh"))
        .judge("export sum --to kattis -o pkg")
        .exits(2)
        .says(&["no right solution"]);
    w.write(
        "problems/sum/problem.toml",
        "io = { input = 'a.in', output = 'a.out', required = true }\nargs = ['{input}']",
    );
    w.shell("rm -r solutions/sum").exits(0);
    w.write("solutions/sum.sh", "read a b < a.in; echo $((a + b)) > a.out");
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
    w.shell("judge export p --to bapctools -o package; judge check -d package").exits(0);
    w.write("package/submissions/wrong_answer/capped.py", "print(0)")
        .judge("check -d package")
        .exits(1)
        .says(&["got WA on secret/small"]);
}

#[test]
fn what_the_jury_reads_goes_along_flat_and_a_package_that_differs_is_not_written() {
    needs!("python3", "gcc");
    let w = sums();
    w.append("judge.toml", "[languages.c]\nbuild_flags = ['-Ilib']\n")
        .write("lib/most.h", "#define MOST 99\n");
    w.write("problems/sum/valid.c", "#include <stdio.h>\n#include \"most.h\"\nint main(void) { int a; return scanf(\"%d\", &a) != 1 || a > MOST; }");
    w.write("problems/sum/problem.toml", "checker = 'check.sh'\nvalidator = 'valid.c'")
        .write("problems/sum/lists/sums.json", "3\n4\n42\n");
    w.write(
        "problems/sum/check.sh",
        "test $# = 3 && cmp -s $2 $3 && grep -qxf $2 $(dirname $0)/lists/sums.json",
    );
    w.judge("export sum --to bapctools -o ../away").exits(0);
    assert!(w.files("../away/output_validator").iter().all(|file| !file.contains('/')));
    // BAPCtools adds these flags when it validates an answer.
    w.shell("cd ../away; output_validator/build; echo 3 | output_validator/run data/secret/1.in data/secret/1.ans . case_sensitive space_change_sensitive").exits(42);
    if !w.lacks_sandbox() {
        w.write(
            "problems/sum/check.sh",
            format!(
                "cmp -s $2 $3 && grep -qxf $2 {}",
                w.path("problems/sum/lists/sums.json").display()
            ),
        );
        w.judge("export sum --to kattis -o pkg")
            .exits(1)
            .says(&["would not judge as the workspace does"]);
        assert!(!w.path("pkg").exists());
    }
}

#[test]
fn a_contest_has_its_lists_and_each_problem_keeps_a_uuid_of_its_own() {
    needs!("python3");
    let w = sums();
    w.case("Same-Sum/1", "1 1\n", "2\n")
        .write("solutions/Same-Sum.sh", crate::support::SUM)
        .write("problems/sum/attachments/tool.py", "");
    w.append("judge.toml", "[contest]\nname = 'Spring'\nstart = 2027-03-01T10:00:00Z\n");
    w.judge("export --to kattis -o first").exits(0).says(&["2 problems"]);
    w.judge("export --to domjudge -o second").exits(0);
    assert_eq!(w.files("second"), ["contest.yaml", "problems.yaml", "samesum.zip", "sum.zip"]);
    assert!(
        w.read("first/contest.yaml").contains("2027-03-01T10:00:00Z")
            && w.read("first/problems.yaml").contains("label: B")
    );
    assert!(w.path("first/sum/attachments/tool.py").exists());
    let uuid = w.read("problems/sum/.uuid");
    assert_ne!(uuid, w.read("problems/Same-Sum/.uuid"));
    w.shell("python3 -m zipfile -e second/sum.zip unzipped; cat unzipped/problem.yaml")
        .says(&[uuid.trim()]);
}

#[test]
fn a_newer_version_is_written_only_where_it_is_needed() {
    needs!("python3");
    let w = sums();
    w.write("problems/sum/1.args", "--fast")
        .judge("export sum --to kattis -o pkg")
        .exits(0)
        .says(&["version 2025-09", "arguments for the solution"]);
    w.judge("export sum --to domjudge -o sum.zip").exits(2).says(&["arguments for the solution"]);
}

#[test]
fn a_statement_that_asks_bapctools_for_its_name_is_given_it() {
    let w = Workspace::kattis("name: Add & go\nlimits: {time_limit: 5}");
    w.write("pkg/problem_statement/problem.fr.tex", "\\problemname{\\problemyamlname}\nAjoutez.\n");
    w.write("pkg/submissions/accepted/a.py", "print(sum(map(int, input().split())))");
    w.judge("export -d pkg --to kattis -o out").exits(0);
    assert_eq!(
        w.read("out/problem_statement/problem.fr.tex"),
        "\\problemname{Add \\& go}\nAjoutez.\n"
    );
}

#[test]
fn no_link_and_no_generator_takes_a_private_input_along() {
    let w = sums();
    w.case("sum/private/x", "777 888\n", "1665\n");
    w.link("problems/sum/b.in", "private/x.in").write("problems/sum/b.out", "1665\n");
    w.judge("export sum --to kattis -o one").exits(0).says(&["private/b"]);
    w.shell("grep -r 777 one/data").exits(1);

    w.write("problems/sum/attachments/note.txt", "")
        .link("problems/sum/attachments/big.txt", "../private/x.in");
    w.judge("export sum --to kattis -o two").exits(2).says(&["big.txt, unless you pass --private"]);
    w.judge("export sum --to kattis -o two --private").exits(0);

    let generated = |name: &str| format!("generate = [{{ name = '{name}', command = 'gen.sh' }}]");
    w.write("problems/sum/gen.sh", "cat $(dirname $0)/private/x.in");
    w.write("problems/sum/problem.toml", generated("g"));
    w.judge("gen sum -o cases").says(&["is made from the private input", "private/g"]);
    assert!(w.files("cases").iter().all(|file| !file.starts_with('g')));
    w.write("problems/sum/problem.toml", generated("private/g")).judge("gen sum -o cases").exits(0);
}

#[test]
fn what_a_checker_reads_only_when_it_rejects_goes_along() {
    needs!("python3");
    let w = Workspace::with_sum();
    w.write("problems/sum/problem.toml", "checker = 'check.py'")
        .write("problems/sum/lib/why.py", "M = 'no'");
    w.write(
        "problems/sum/check.py",
        "import sys\nif open(sys.argv[2]).read() != open(sys.argv[3]).read():\n    from lib.why import M\n    sys.exit(M)",
    );
    w.judge("export sum --to kattis -o out").exits(0);
    assert_eq!(w.write("w.sh", "echo 0").verdicts("run -d out -s w.sh"), "WA WA");
}

#[test]
fn pictures_and_attachments_get_names_that_a_package_can_have() {
    needs!("python3");
    let w = sums();
    w.write(
        "problems/sum/statement.md",
        "<!-- jury only -->\n\n![](my%20fig.png) ![](../../logo.png) ![](gone.png)",
    );
    w.write("problems/sum/my fig.png", "fig").write("logo.png", "logo");
    w.write("problems/sum/attachments/输入.txt", "a")
        .write("problems/sum/attachments/输出.txt", "b");
    w.judge("export sum --to domjudge -o out")
        .exits(0)
        .says(&["gone.png", "输出.txt is called 2-__.txt"]);
    assert_eq!(w.files("out/attachments"), ["1-__.txt", "2-__.txt"]);
    let latex = w.read("out/problem_statement/problem.en.tex");
    let pictures = latex.split("\\textwidth]{").skip(1).map(|rest| rest.split('}').next().unwrap());
    let shown: Vec<_> =
        pictures.map(|name| w.read(&format!("out/problem_statement/{name}"))).collect();
    assert_eq!(shown, ["fig", "logo"]);
    w.shell("grep -r 'jury only' out").exits(1);
}
