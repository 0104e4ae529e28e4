//! A small contest in three languages, under judge and under BAPCtools.

use std::fs::File;

use crate::harness::Target::{AtLeast, AtMost};
use crate::harness::{Bench, JUDGE, median, race, ratio};
use crate::{interpreters, rivals};

const PROBLEMS: [&str; 2] = ["first", "second"];
const CASES: usize = 50;
const GCC_FLAGS: &str = "-O2 -std=gnu++23 -pthread -pipe";
const JAVAC_FLAGS: &str =
    "-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -proc:none";
const JAVA_FLAGS: &str =
    "-Xmx2048m -Xms2048m -Xss1024m -XX:+UseSerialGC -XX:NewRatio=12 -XX:-UsePerfData";
pub const CPP: &str = "#include <bits/stdc++.h>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n";
pub const JAVA: &str =
    "public class Main { public static void main(String[] args) throws Exception {
    var words = new String(System.in.readAllBytes()).trim().split(\" \");
    System.out.println(Long.parseLong(words[0]) + Long.parseLong(words[1]));\n} }\n";

/// About as long as testlib.h, and as slow to compile.
fn checker(problem: &str) -> String {
    let function = |n| {
        format!(
            "std::string read{n}(std::istream &in) {{\n    std::string word;\n    if (!(in >> word))\n        throw std::runtime_error(\"{problem}: no word {n}\");\n    return word + std::to_string({n});\n}}\n"
        )
    };
    let main = "int main(int, char **argv) { std::ifstream answer(argv[2]); return read0(answer) == read0(std::cin) ? 42 : 43; }\n";
    let headers = "algorithm cmath fstream functional iostream map set sstream string vector";
    let includes = headers.split(' ').map(|header| format!("#include <{header}>\n"));
    includes.chain((0..800).map(function)).collect::<String>() + main
}

fn write_contest(bench: &Bench) {
    for (number, problem) in PROBLEMS.iter().enumerate() {
        let write =
            |name: &str, text: &str| bench.write(&format!("contest/{problem}/{name}"), text);
        bench.sums(&format!("contest/{problem}/data/secret"), CASES, "ans");
        write(
            "problem.yaml",
            &format!(
                "problem_format_version: 2025-09\nname: {problem}\nuuid: {:08x}-0000-4000-8000-{number:012}\nlimits:\n  time_limit: 4.0\n",
                std::process::id()
            ),
        );
        write("statement/problem.en.tex", &format!("\\problemname{{{problem}}}\n"));
        write("output_validator/checker.cpp", &checker(problem));
        for (name, comment, source) in
            [("sum.cpp", "//", CPP), ("Main.java", "//", JAVA), ("sum.py", "#", interpreters::SUM)]
        {
            let source = format!("{comment} {problem}\n{source}");
            write(&format!("submissions/accepted/{name}"), &source);
            write(&format!("submissions/wrong_answer/{name}"), &source.replace(" + ", " - "));
        }
    }
}

/// The CPU seconds of the processes that `work` starts.
fn cpu_of(work: impl Fn()) -> f64 {
    let so_far = || {
        let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
        let ticks = stat.rsplit(") ").next().unwrap().split(' ').skip(13).take(2);
        ticks.map(|count| count.parse::<f64>().unwrap()).sum::<f64>() / 100.0
    };
    let before = so_far();
    work();
    so_far() - before
}

/// The CPU seconds of the contest's compiles, and of its runs, with judge's commands and nothing else.
fn bare_work(bench: &Bench) -> [f64; 2] {
    let (mut compiles, mut runs) = (0.0, 0.0);
    for problem in PROBLEMS.map(|problem| format!("contest/{problem}")) {
        let compile = |program, args: String| cpu_of(|| drop(bench.output(program, &args, 0)));
        compiles += compile(
            "g++",
            format!("{GCC_FLAGS} -o checker {problem}/output_validator/checker.cpp"),
        );
        for (verdict, code) in [("accepted", 42), ("wrong_answer", 43)] {
            let folder = format!("{problem}/submissions/{verdict}");
            compiles += compile("g++", format!("{GCC_FLAGS} -o sum {folder}/sum.cpp"));
            compiles += compile("javac", format!("{JAVAC_FLAGS} -d classes {folder}/Main.java"));
            for command in [
                "./sum".into(),
                format!("java {JAVA_FLAGS} -cp classes Main"),
                format!("pypy3 {folder}/sum.py"),
            ] {
                let words = Vec::from_iter(command.split(' '));
                runs += cpu_of(|| {
                    for case in (0..CASES).map(|case| format!("{problem}/data/secret/{case}")) {
                        let open = |name: &str| File::open(bench.path(name)).unwrap();
                        let output = File::create(bench.path("output")).unwrap();
                        let mut solution = bench.command(words[0]);
                        assert!(
                            solution
                                .args(&words[1..])
                                .stdin(open(&format!("{case}.in")))
                                .stdout(output)
                                .status()
                                .unwrap()
                                .success()
                        );
                        let mut checker = bench.command("./checker");
                        checker
                            .args([format!("{case}.in"), format!("{case}.ans")])
                            .stdin(open("output"));
                        assert_eq!(checker.status().unwrap().code(), Some(code));
                    }
                });
            }
        }
    }
    [compiles, runs]
}

pub fn against_floor(bench: &Bench) {
    write_contest(bench);
    let cores = std::thread::available_parallelism().unwrap().get() as f64;
    let timed = |emptied: &str| {
        let _ = std::fs::remove_dir_all(bench.path(emptied));
        race(
            1,
            [&|| {
                assert!(bench.output(&*JUDGE, "check -d contest", 0).contains("12 of 12 solutions"))
            }],
        )[0]
    };
    let rounds = [(); 3].map(|()| {
        let [compiles, runs] = bare_work(bench);
        [timed(".judge"), (compiles + runs) / cores, timed(".judge/results"), runs / cores]
    });
    let [unbuilt, floor, built, floor_of_runs] =
        [0, 1, 2, 3].map(|figure| median(rounds.map(|round| round[figure]).into()));
    ratio(
        "A contest in C++, Java and Python, with nothing built",
        unbuilt,
        "the floor",
        floor,
        AtMost(0.8),
    );
    ratio(
        "The same, built, with every case judged again",
        built,
        "the floor",
        floor_of_runs,
        AtMost(1.0),
    );
}

pub fn compare(bench: &Bench) {
    let bin = rivals::install(bench);
    write_contest(bench);
    let ours =
        || assert!(bench.output(&*JUDGE, "check -d contest", 0).contains("12 of 12 solutions"));
    let theirs = |flags: &[&str]| {
        let mut command = bench.command(bin.join("bt"));
        command
            .args(["run", "--no-generate", "--no-bar", "--no-test-case-sanity-checks"])
            .args(flags)
            .env("TMPDIR", bench.path("tmp"));
        let output = command.current_dir(bench.path("contest")).output().unwrap();
        let text = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && text.matches("wrong_answer/").count() >= 6, "{text}");
    };
    bench.write("tmp/empty", "");
    for (work, flags) in [
        ("A contest in C++, Java and Python, with nothing built", &[][..]),
        ("The same, built, with every case judged again", &[]),
        ("The same, with BAPCtools going on after a wrong answer", &["--all"]),
    ] {
        let [judged, rival] = race(1, [&ours, &|| theirs(flags)]);
        ratio(work, judged, "BAPCtools", rival, AtLeast(5.0));
        std::fs::remove_dir_all(bench.path(".judge/results")).unwrap();
    }
}
