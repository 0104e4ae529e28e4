//! `init`, `new`, `add`, `accept`, `import`, `gen` and `run --watch`.

use std::io::Write;

use rustix::process::Signal;
use zip::write::SimpleFileOptions;

use crate::support::{Running, SUM, Workspace, eventually};

fn first_steps(language: &str) {
    let script = format!(
        "judge init; judge new sum --lang {language}; printf '2\\n1 4\\n' | judge add sum --answer-from problems/sum/brute.*; judge run sum -t 30; judge stress sum -n 5 -t 30; judge check -t 30"
    );
    Workspace::empty().shell(&script).exits(0).says(&["2 of 2 cases passed", "no failure in"]);
}

#[test]
fn init_new_add_run_and_stress_work_in_an_empty_folder() {
    first_steps("rust");
}

#[test]
fn so_do_the_other_languages_templates() {
    needs!("gcc", "g++", "javac", "python3");
    ["c", "cpp", "java", "python"].into_iter().for_each(first_steps);
}

#[test]
fn templates_can_be_replaced_and_nothing_is_overwritten() {
    let w = Workspace::new();
    w.write("templates/solution.sh", "# {problem}\necho 42")
        .write(".gitignore", "mine")
        .judge("init")
        .exits(0);
    assert!(w.read("judge.toml").contains("languages.sh"));
    assert_eq!(w.read(".gitignore"), "mine");
    assert!(w.read("problems/.gitignore").contains("private"));
    w.shell("judge new a; judge run a").exits(0);
    assert_eq!(w.read("solutions/a.sh"), "# a\necho 42");
    w.write("solutions/a.sh", "my work").judge("new a").exits(2).says(&["--force"]);
    assert_eq!(w.read("solutions/a.sh"), "my work");
    w.judge("new a --force").exits(0);
    assert_ne!(w.read("solutions/a.sh"), "my work");
    w.judge("new ../out").exits(2).says(&["cannot be the name of a problem"]);
}

#[test]
fn the_advent_of_code_template_keeps_the_input_private_and_accept_fills_in_parts() {
    needs!("git");
    let w = Workspace::empty();
    w.shell("git init -q; judge init; judge new day1 --template aoc --lang rust; judge run day1")
        .exits(0)
        .says(&["SKIPPED"]);
    w.shell("printf '5\\n6\\n' | judge add day1 real").exits(0);
    w.write("problems/day1/private/real.out", "12\n?\n")
        .judge("accept day1")
        .exits(1)
        .says(&["part 1 WA"]);
    w.write("problems/day1/private/real.out", "11\n").judge("accept day1").exits(0).says(&["│ 6"]);
    assert_eq!(w.read("problems/day1/private/real.out"), "11\n6\n");
    w.shell("git status --porcelain -uall").says(&["real.out"]).omits("real.in").omits(".judge");
}

#[test]
fn add_names_validates_and_refuses_to_overwrite() {
    let w = Workspace::with_sum();
    w.write("problems/sum/v.sh", "read a b; test -n \"$b\"")
        .write("problems/sum/problem.toml", "validator = \"v.sh\"")
        .write("in", "4 4\r\n")
        .write("out", "8\n");
    w.judge("add sum --input in --answer out").exits(0).says(&["problems/sum/3.in"]);
    w.shell("cd problems/sum; echo 5 5 | judge add big/one --answer-from ../../solutions/sum.sh")
        .exits(0);
    assert_eq!(
        [w.read("problems/sum/3.in"), w.read("problems/sum/big/one.out")],
        ["4 4\n", "10\n"]
    );
    let before = w.files("problems");
    w.shell("echo 5 | judge add sum").exits(1).says(&["invalid"]);
    w.write("crash.sh", "exit 1")
        .judge("add sum --input in --answer-from crash.sh")
        .exits(3)
        .says(&["the reference crash.sh"]);
    w.judge("add sum 1 --input in").exits(2).says(&["--force"]);
    w.judge("add sum ../x --input in").exits(2).says(&["cannot be the name of a case"]);
    assert_eq!((w.files("problems"), w.read("problems/sum/1.in").as_str()), (before, "1 2\n"));
    w.shell("judge add sum 1 --input in --answer out --force; judge check").exits(0);
}

#[test]
fn add_takes_a_paste_at_a_terminal() {
    needs!("script");
    let w = Workspace::with_sum();
    w.shell("printf '7 8\\n\\004''15\\n\\004' | script -qec 'judge add sum' /dev/null")
        .exits(0)
        .says(&["Paste the input", "Paste the answer"]);
    assert_eq!([w.read("problems/sum/3.in"), w.read("problems/sum/3.out")], ["7 8\n", "15\n"]);
}

#[test]
fn accept_records_only_what_is_missing_in_the_inputs_own_scheme() {
    let w = Workspace::with_sum();
    for input in ["3.in", "I.4", "input5.txt", "in/6.txt"] {
        w.write(&format!("problems/sum/{input}"), "3 4\n");
    }
    w.write("problems/sum/1.out", "wrong\n").judge("accept sum").exits(1).says(&["gets WA on 1"]);
    w.judge("accept sum --force").exits(0).says(&[
        "│ 7",
        "3.out",
        "O.4",
        "output5.txt",
        "out/6.txt",
    ]);
    assert_eq!(w.verdicts("run"), "WA AC AC AC AC AC");
    w.judge("accept sum 1").exits(2).says(&["--force"]);
    w.shell("judge accept sum 1 --force; judge run").exits(0);
}

fn zip(w: &Workspace, entries: &[(&str, &str)]) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(w.path("cases.zip")).unwrap());
    for (name, content) in entries {
        match content.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(*name, target, SimpleFileOptions::default()).unwrap(),
            None => zip
                .start_file(*name, SimpleFileOptions::default())
                .map(|()| zip.write_all(content.as_bytes()).unwrap())
                .unwrap(),
        }
    }
    zip.finish().unwrap();
}

#[test]
fn import_takes_zips_from_any_system_and_whole_packages() {
    let w = Workspace::new();
    zip(
        &w,
        &[
            ("data\\I.1", "1 2\r\n"),
            ("data\\O.1", "3\r\n"),
            ("data/é.in", "2 2"),
            ("data/é.out", "4"),
            ("__MACOSX/data/._I.1", "junk"),
        ],
    );
    w.write("solutions/sum.sh", SUM)
        .shell("judge import cases.zip --as sum; judge import cases.zip --as sum; judge run sum")
        .exits(0);
    assert_eq!(w.files("problems/sum"), ["1.in", "1.out", "é.in", "é.out"]);
    w.write("more/0.in", "")
        .write("more/1.in", "other")
        .judge("import more --as sum")
        .exits(2)
        .says(&["1.in already exists"]);
    assert_eq!(w.files("problems/sum").len(), 4);
    zip(
        &w,
        &[
            ("k/problem.yaml", ""),
            ("k/.timelimit", "9"),
            ("k/data/secret/1.in", "1 1"),
            ("k/data/secret/1.ans", "2"),
            ("k/submissions/accepted/a.sh", SUM),
        ],
    );
    w.shell("judge check -d cases.zip; judge import cases.zip; judge check cases")
        .exits(0)
        .says(&["cases  9 s"]);
}

#[test]
fn import_refuses_what_is_unsafe_and_writes_nothing() {
    let w = Workspace::new();
    let absolute = w.path("escaped").display().to_string();
    for (entry, cause) in [
        (("../escaped", ""), "outside"),
        (("a\\..\\..\\escaped", ""), "outside"),
        ((&absolute, ""), "outside"),
        (("2.in", "-> ../judge.toml"), "is a link"),
    ] {
        zip(&w, &[("1.in", ""), ("1.out", ""), entry]);
        w.judge("import cases.zip").exits(2).says(&["cases.zip", cause]);
    }
    zip(&w, &[("1.in", "small")]);
    let mut bytes = std::fs::read(w.path("cases.zip")).unwrap();
    let size = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap() + 24;
    for (declared, cause) in
        [(3_000_000_000u32, "more than 2048 MiB"), (2, "cannot be read as a zip")]
    {
        bytes[size..size + 4].copy_from_slice(&declared.to_le_bytes());
        w.write("cases.zip", &bytes).judge("import cases.zip").exits(2).says(&[cause]);
    }
    w.write("folder/1.out", "")
        .link("folder/1.in", "../judge.toml")
        .judge("import folder")
        .exits(2)
        .says(&["link"]);
    assert!(
        !w.path("problems").exists() && !w.path("escaped").exists() && w.files("../tmp").is_empty()
    );
}

#[test]
fn generated_cases_are_cached_validated_and_remade() {
    let w = Workspace::with_sum();
    let settings = "validator = \"v.sh\"\n[[generate]]\nname = \"big\"\ncommand = \"gen.sh {seed} 100\"\ncount = 2\nanswer_from = \"ref.sh\"";
    w.write("problems/sum/problem.toml", settings)
        .write("problems/sum/gen.sh", "echo $1 $2")
        .write("problems/sum/ref.sh", SUM)
        .write("problems/sum/v.sh", "read a b; test $a -lt 50");
    let made = w.judge("gen --json").exits(0).json();
    assert_eq!(w.read(made["cases"][1]["answer"].as_str().unwrap()), "102\n");
    assert_eq!((w.judge("gen --json").json(), w.verdicts("run").as_str()), (made, "AC AC AC AC"));
    assert_eq!(w.write("problems/sum/ref.sh", "echo 101").verdicts("run"), "AC AC AC WA");
    assert_eq!(w.write("problems/sum/gen.sh", "echo 1 $2").verdicts("run"), "AC AC AC AC");
    w.write("problems/sum/gen.sh", "echo $2 $1")
        .judge("run")
        .exits(3)
        .says(&["the input of big/1 is invalid"]);
    w.write("problems/sum/gen.sh", "exit 4")
        .judge("gen")
        .exits(3)
        .says(&["the generator gen.sh 1 100 exited with code 4"]);
}

#[test]
fn watch_judges_again_with_the_last_failure_first() {
    let w = Workspace::with_sum();
    let running =
        Running::start(w.write("solutions/sum.sh", "echo 3"), "run sum --watch --json -t 300");
    let mut seen = 0;
    let mut next = |wanted: &str| {
        eventually(|| {
            let log = w.read("../log");
            let report: serde_json::Value = serde_json::from_str(log.lines().nth(seen)?).ok()?;
            seen += 1;
            let cases = report["results"][0]["cases"].as_array().into_iter().flatten();
            let outline: Vec<_> = cases
                .map(|case| format!("{}{}", case["name"], case["verdict"]).replace('"', ""))
                .collect();
            (outline.join(" ") == wanted).then_some(())
        });
    };
    next("1AC 2WA");
    w.write("solutions/sum.sh", "touch started; sleep 300");
    eventually(|| w.files("../tmp").iter().any(|file| file.ends_with("started")).then_some(()));
    w.write("solutions/.new", SUM).shell("mv solutions/.new solutions/sum.sh");
    next("2AC 1AC");
    w.write("problems/sum/problem.toml", "oops");
    next("");
    w.write("problems/sum/problem.toml", "").case("sum/3", "1 1", "2");
    next("1AC 2AC 3AC");
    running.end(Signal::INT).exits(130);
}

#[test]
fn an_import_makes_a_workspace_and_named_files_need_only_a_flag() {
    let w = Workspace::empty();
    zip(&w, &[("1.in", "1 2\n"), ("1.out", "3\n")]);
    w.script("cows", &format!("{{ {SUM}; }} < \"cows.in\" > \"cows.out\" || true"));
    w.shell("judge import cases.zip --as cows; cd problems/cows; judge run -s ../../cows")
        .exits(1)
        .says(&["--io cows"])
        .omits("is empty");
    w.judge("run -d cases.zip -s cows --io cows").exits(0);
    w.judge("run -d cases.zip -s cows").exits(1).says(&["judge run -d cases.zip -s cows --case 1"]);
}

#[test]
fn new_adds_a_working_checker_or_an_interactor_to_fill_in() {
    needs!("python3", "g++");
    for language in ["python", "cpp", "rust"] {
        let w = Workspace::with_sum();
        w.judge(&format!("new sum --checker --lang {language}"))
            .exits(0)
            .says(&["edit problems/sum/checker."]);
        assert_eq!(w.verdicts("run sum -c 'echo \" 3\"'"), "AC WA");
        w.judge(&format!("new talk --interactor --lang {language}")).exits(0);
        w.judge("run talk -c 'echo 1'").exits(3).says(&["still the template"]);
    }
}

#[test]
fn import_records_the_named_files() {
    let w = Workspace::new();
    w.write("zip/1.in", "1\n")
        .write("zip/1.out", "1\n")
        .write("solutions/cows.sh", "cat moo.in > moo.out");
    w.judge("import zip --as cows --io moo").exits(0);
    assert_eq!(w.verdicts("run cows"), "AC");
}
