//! A search finds the same with its shortcuts as with `--cold`, and a verdict never rests on one.

use serde_json::{Value, json};

use crate::support::Workspace;

const JAVA: (&str, &str) = ("Styles.java", include_str!("../programs/Styles.java"));
const CPP: (&str, &str) = ("styles.cpp", include_str!("../programs/styles.cpp"));
const REFERENCE: &str = "#include <stdio.h>\nint main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", a + b); }\n";
const WARM_RUN: &str = "is_warm: true";
const DROPPED: &str = "a shortcut differed";

fn problem((file, source): (&str, &str), style: &str, w: &Workspace) {
    w.case("p/1", "1 2\n", "3\n").write("problems/p/input.format", "a, b: 1..7");
    w.write(
        "problems/p/problem.toml",
        format!("args = ['{style}']\ntime_limit = 1\nmemory_limit = 128"),
    );
    w.write(file, source).write("reference.c", REFERENCE);
}

/// What `args` found, and its log.
fn search(w: &Workspace, args: &str) -> (Value, String) {
    let output = w.command(&format!("{args} --json")).env("JUDGE_LOG", "debug").output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    let failure = &result["failure"]["case"];
    (
        json!([
            result["exit_code"],
            result["passed"],
            failure["verdict"],
            failure["detail"]["input"]
        ]),
        String::from_utf8_lossy(&output.stderr).into(),
    )
}

fn finds_the_same(program: (&str, &str)) {
    let w = Workspace::new();
    for (style, verdicts) in [
        ("statics", "WA"),
        ("threads", "WA"),
        ("exit", "RE"),
        ("recursion", "RE MLE"),
        ("endless", "TLE"),
        ("hook", "WA"),
        ("halt", "WA"),
        ("telling", "WA"),
    ] {
        problem(program, style, &w);
        let args = format!("stress p -s {} -r reference.c --seed 3 -j 1 --dry-run", program.0);
        let ((quick, log), (cold, cold_log)) =
            (search(&w, &args), search(&w, &format!("{args} --cold")));
        assert_eq!(quick, cold, "{style}");
        assert!(
            cold[1].as_u64() > Some(8) && verdicts.contains(cold[2].as_str().unwrap()),
            "{style}: {cold}"
        );
        let is_solutions = |line: &&str| !line.contains("reference") && line.contains(WARM_RUN);
        assert!(
            log.lines().filter(is_solutions).count() > 0 && !cold_log.contains(WARM_RUN),
            "{style}"
        );
        assert_eq!(log.contains(DROPPED), style == "telling", "{style}");
    }
}

#[test]
fn one_jvm_finds_what_plain_runs_find() {
    needs!("javac", "gcc");
    finds_the_same(JAVA);
}

#[test]
fn forks_of_a_native_program_find_what_plain_runs_find() {
    needs!("g++");
    finds_the_same(CPP);
}

#[test]
fn run_and_check_take_no_shortcut() {
    needs!("gcc");
    let w = Workspace::new();
    (1..12).for_each(|n| _ = w.case(&format!("p/{n}"), format!("{n} 1\n"), format!("{}\n", n + 1)));
    w.write("solutions/p.c", REFERENCE).write("reference.c", REFERENCE);
    assert!(search(&w, "stress p -r reference.c -n 30 -j 1").1.contains(WARM_RUN));
    for command in ["run p -j 1", "check p -j 1"] {
        let (result, log) = search(&w, command);
        assert!(
            result[0] == 0 && log.contains("is_warm: false") && !log.contains(WARM_RUN),
            "{command}"
        );
    }
}

#[test]
fn a_generator_gets_its_arguments_in_a_host() {
    needs!("javac", "gcc");
    let w = Workspace::new();
    w.case("p/1", "1 2\n", "3\n")
        .write("reference.c", REFERENCE)
        .write("solutions/p.c", REFERENCE.replace("a + b", "a + b + (a == 40)"));
    w.write("gen.c", "#include <stdio.h>\nint main(int count, char **words) { printf(\"%s %d\\n\", words[1], count); }\n");
    w.write("Gen.java", "class Gen { public static void main(String[] words) { System.out.println(words[0] + \" \" + (words.length + 1)); } }");
    for generator in ["gen.c", "Gen.java"] {
        let (found, log) =
            search(&w, &format!("stress p -g {generator} -r reference.c --seed 1 -j 1 --dry-run"));
        assert_eq!((&found[0], &found[1]), (&json!(1), &json!(39)), "{generator}");
        assert!(log.contains(WARM_RUN) && !log.contains(DROPPED));
    }
}

/// The reference has no room for a long test, which must not keep it from the packs, though they are longer.
#[test]
fn packs_of_tiny_tests_find_a_rare_one_and_shrink_to_it() {
    needs!("gcc");
    let w = Workspace::new();
    let program = |before: &str, sum: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int t, n, a[999], s; scanf(\"%d\", &t); while (t--) {{ scanf(\"%d\", &n); {before}; s = 0; for (int i = 0; i < n; i++) scanf(\"%d\", a + i), s += a[i]; printf(\"%d\\n\", {sum}); }} }}\n"
        )
    };
    w.case("p/1", "1\n2\n1 2\n", "3\n")
        .write("problems/p/input.format", "t: 1..1000\nrepeat t\nn: 1..999\na[n]: 1..9\nend");
    w.write("reference.c", program("if (n > 600) return 1", "s"));
    w.write("solutions/p.c", program("", "s"));
    let passed = w.judge("stress p -r reference.c -n 200 --seed 1 --json").exits(0).json();
    assert!(passed["tests"].as_u64() > Some(20_000), "{passed}");
    w.write("solutions/p.c", program("", "s + (n == 3 && a[0] == 7 && a[1] == 2 && a[2] == 5)"));
    w.judge("stress p -r reference.c -n 400 --seed 1").exits(1);
    assert_eq!(w.read("problems/p/stress-1.in"), "1\n3\n7 2 5\n");
}
