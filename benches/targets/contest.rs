//! A small contest in three languages, under judge and under BAPCtools.

use crate::harness::Target::AtLeast;
use crate::harness::{Bench, JUDGE, race, ratio};
use crate::{interpreters, rivals};

const PROBLEMS: [&str; 2] = ["first", "second"];
const CASES: usize = 50;
const CPP: &str = "#include <bits/stdc++.h>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n";
const JAVA: &str = "public class Main { public static void main(String[] args) throws Exception {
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
