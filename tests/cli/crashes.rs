//! A crash names its line.

use crate::support::Workspace;

const CPP: &str = r#"#include <cassert>
#include <iostream>
#include <vector>
int deep(int n) { volatile int kept = n; return deep(n + 1) + kept; }
int main() {
    int n; std::cin >> n; std::cerr << "mine\n";
    std::vector<int> v(1); int plain[2] = {}; int* volatile pointer = (int*)64;
    if (n == 1) std::cout << v[n + 100000000];
    if (n == 2) std::cout << 2147483646 + n;
    if (n == 3) assert(n == 0);
    if (n == 4) std::cout << *pointer;
    if (n == 5) std::cout << deep(0);
    if (n == 6) std::cout << v.at(n);
    if (n == 7) std::cout << plain[n];
}"#;

fn with_modes(modes: usize) -> Workspace {
    let w = Workspace::empty();
    for mode in 1..=modes {
        w.case(&format!("p/{mode}"), format!("{mode}\n"), "0\n");
    }
    w
}

fn crash_lines(w: &Workspace, flags: &str) -> Vec<u64> {
    let cases = w.judge(&format!("run p -t 30 --json {flags}")).exits(1).cases();
    cases.iter().map(|case| case["detail"]["crash"]["line"].as_u64().unwrap_or(0)).collect()
}

#[test]
fn each_kind_of_crash_in_cpp_names_its_line_without_the_sanitizers_boilerplate() {
    needs!("g++");
    let w = with_modes(7);
    w.write("solutions/p.cpp", CPP);
    assert_eq!(crash_lines(&w, "--debug"), [8, 9, 10, 11, 4, 13, 14]);
    w.judge("run p -t 30 --debug -v")
        .says(&["solutions/p.cpp:8:5: an index is out of range", "if (n == 1) std::cout", "│ mine"])
        .omits("Sanitizer")
        .omits("#0");
}

#[test]
fn at_a_terminal_a_crash_is_run_again_and_keeps_its_verdict() {
    needs!("g++", "script");
    let w = with_modes(1);
    w.write("solutions/p.cpp", CPP);
    w.judge("run p -t 30").exits(1).omits("p.cpp:8");
    w.shell("script -qec 'judge run p -t 30' /dev/null").exits(1).says(&[
        "SIGSEGV",
        "p.cpp:8:5",
        "debug build",
    ]);
}

#[test]
fn a_crash_in_the_users_header_or_module_names_that_file() {
    needs!("g++", "python3");
    let w = with_modes(1);
    w.write("my lib/half.h", "inline int half(int n) {\n  return 1 / (n - 1);\n}").write(
        "solutions/p.cpp",
        "#include \"../my lib/half.h\"\nint main(int n, char**) { return half(n); }",
    );
    w.judge("run p -t 30 --debug").says(&["my lib/half.h:2:12: division by zero"]);
    w.write("half.py", "def half(n):\n    return 1 // n\n")
        .write("b.py", "import half\nhalf.half(0)");
    w.judge("run p -t 30 -s b.py").says(&["half.py:2:5: ZeroDivisionError"]);
}

#[test]
fn rust_and_java_name_their_lines() {
    let w = with_modes(2);
    let rust = "fn main() {\n let n: u8 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n let n = n + 254;\n println!(\"{}\", vec![0][n as usize]);\n}";
    w.write("solutions/p.rs", rust);
    assert_eq!(crash_lines(&w, "--debug"), [4, 3]);
    needs!("javac");
    let java = "public class Other {\n public static void main(String[] a) {\n  new java.util.ArrayList<Integer>().get(1);\n } }";
    w.write("b.java", java);
    assert_eq!(crash_lines(&w, "-s b.java"), [3, 3]);
}

#[test]
fn a_forged_report_does_not_make_judge_quote_a_hidden_file() {
    needs!("python3");
    let w = with_modes(1);
    let forged = "import sys\nsys.exit('Traceback (most recent call last):\\n  File \"problems/p/ref.py\", line 1\\nError')";
    w.write("problems/p/ref.py", "the secret").write("b.py", forged);
    w.judge("run p -s b.py -t 30").exits(1).omits("the secret");
}
