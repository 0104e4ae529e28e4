//! Exports, as problemtools and BAPCtools take them.

use crate::support::Workspace;

const RIGHT: &str = "#include <stdio.h>\nint main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", a + b); }\n";
const CHECKER: &str = "import sys\n_, given, output, answer = (open(name, 'rb').read().split() for name in sys.argv)\nsys.exit(output != answer)\n";
const INTERACTOR: &str = "import sys\nline = open(sys.argv[1]).read()\nprint(line, end='', flush=True)\nsys.exit(sys.stdin.readline().strip() != str(sum(map(int, line.split()))))\n";
/// It gives half for an output that is right but for its hundreds.
const SCORER: &str = "import sys\n_, given, answer, output = (open(name, errors='replace').read().strip() for name in sys.argv)\nprint(1 if output == answer else 0.5 if output == str(int(answer) % 100) else 0)\n";
const GROUPS: &str = "[[group]]\nname = 'small'\ncases = ['small/*']\npoints = 30\n[[group]]\nname = 'large'\ncases = ['large/*']\npoints = 70\n";

/// The problem `sum`, with a right solution and one that fails the large cases as `expected`.
fn problem(settings: &str, expected: &str) -> Workspace {
    let w = Workspace::new();
    w.append("judge.toml", "[defaults]\nauthor = 'The jury'\nlicense = 'CC0'\ntime_limit = 5\n");
    w.case("sum/sample", "1 2\n", "3\n")
        .case("sum/small/1", "2 5\n", "7\n")
        .case("sum/large/1", "700 201\n", "901\n")
        .case("sum/large/2", "100 1\n", "101\n");
    w.write("problems/sum/problem.toml", settings)
        .write("problems/sum/input.format", "a, b: 1..999")
        .write("problems/sum/statement.md", "# Sum\n\nAdd $a$ and `b`, both ≤ 10³.");
    w.write("problems/sum/check.py", CHECKER)
        .write("problems/sum/talk.py", INTERACTOR)
        .write("problems/sum/score.py", SCORER);
    w.write("solutions/sum.c", RIGHT).write(
        "solutions/sum/short.c",
        format!("// judge: expect {expected}\n{}", RIGHT.replace("a + b", "(a + b) % 100")),
    );
    w
}

/// The statement is left out, since checking it takes all of LaTeX.
fn verified(w: &Workspace, result_of_short: &str) {
    w.judge("export sum --to kattis -o out/sum").exits(0);
    w.shell("verifyproblem out/sum -p config validators graders data submissions")
        .exits(0)
        .says(&["sum.c (C) OK: AC", &format!("short.c (C) OK: {result_of_short}"), " 0 errors"])
        .omits("No validator rejects");
}

#[test]
fn both_tools_take_a_plain_a_checked_and_an_interactive_problem() {
    needs!("verifyproblem", "bt", "pypy3", "gcc");
    for settings in ["", "checker = 'check.py'", "interactor = 'talk.py'"] {
        let w = problem(settings, "WA");
        // BAPCtools allows an interactive problem no answers.
        for answer in w
            .files("problems/sum")
            .iter()
            .filter(|file| file.ends_with(".out") && settings.contains("interactor"))
        {
            std::fs::remove_file(w.root.join("problems/sum").join(answer)).unwrap();
        }
        verified(&w, "WA");
        w.judge("export --to bapctools -o contest").exits(0);
        // One of those checks gives an interactor only a tenth of a second to speak.
        let flag =
            if settings.contains("interactor") { "--no-test-case-sanity-checks" } else { "" };
        w.shell(&format!("cd contest; bt validate --no-bar {flag}")).exits(0).omits("ERROR");
        w.shell("cd contest; bt run --no-bar --no-generate")
            .exits(0)
            .says(&["accepted/sum.c:        AC", "wrong_answer/short.c:  WA"])
            .omits("ERROR");
    }
}

/// BAPCtools refuses every scored problem.
#[test]
fn problemtools_gives_the_same_points() {
    needs!("verifyproblem", "pypy3", "gcc");
    verified(&problem(&format!("{GROUPS}requires = ['small']"), "score 30"), "AC (30)");
    let partial = format!("checker = 'score.py'\nprotocol = 'cms'\n{GROUPS}scoring = ");
    verified(&problem(&format!("{partial}'each'"), "score 65"), "AC (65)");
    verified(&problem(&format!("{partial}'min'\nrequires = ['small']"), "score 65"), "AC (65)");
}
