//! Ordinary programs do not notice the sandbox, on the machines that contestants have.

use crate::support::Workspace;

/// One case, whose answer is `1`.
fn one_case() -> Workspace {
    let w = Workspace::new();
    w.case("p/1", "", "1\n").write("problems/p/problem.toml", "time_limit = 60");
    w
}

#[test]
fn java_finds_a_nested_main_and_a_library_package() {
    needs!("javac");
    let w = one_case();
    w.write("lib/V.java", "package lib; public class V { public static int one() { return 1; } }");
    w.write(
        "solutions/p.java",
        "public class Outer { static class In { public static void main(String[] x) { System.out.println(lib.V.one()); } } }",
    );
    w.judge("run").exits(0);
    w.write("lib/V.java", w.read("lib/V.java").replace("return 1", "return 2"))
        .judge("run")
        .exits(1)
        .says(&["WA"]);
}

#[test]
fn python_imports_a_package_of_the_repository_and_runs_in_a_virtual_environment() {
    needs!("python3");
    let w = one_case();
    w.write("lib/__init__.py", "").write("lib/v.py", "V = 1");
    let uses_it = "from lib.v import V\nprint(V)";
    w.write(
        "solutions/p.py",
        format!("import os, sys\nsys.path.append(os.path.dirname(__file__) + '/..')\n{uses_it}"),
    );
    w.judge("run").exits(0);
    w.shell(
        "python3 -m venv --without-pip .venv; judge run p -c '.venv/bin/python solutions/p.py'",
    )
    .exits(0);
    w.write("solutions/p.py", uses_it).shell("PYTHONPATH=. judge run").exits(0);
}

#[test]
fn a_solution_that_hides_a_standard_module_is_named() {
    needs!("python3");
    let w = one_case();
    w.judge("new queue --lang python").exits(0).says(&["hides the standard module `queue`"]);
    if !w.lacks_sandbox() {
        w.write("solutions/p.py", "from queue import Queue")
            .judge("run p")
            .says(&["solutions/queue.py was imported in place"]);
    }
}

#[test]
fn rust_builds_in_either_edition() {
    let w = one_case();
    for body in [
        "let gen = 1; println!(\"{gen}\");",
        "if let Some(a) = Some(1) && a > 0 { println!(\"{a}\"); }",
    ] {
        w.write("solutions/p.rs", format!("fn main() {{ {body} }}")).judge("run").exits(0);
    }
    w.write("solutions/p.rs", "fn main() { let gen = 1; missing(gen); }")
        .judge("run")
        .says(&["missing"])
        .omits("reserved");
}

#[test]
fn cargo_run_is_a_command() {
    needs!("cargo");
    let w = one_case();
    w.write("Cargo.toml", "[package]\nname = \"a\"\nversion = \"0.1.0\"\nedition = \"2021\"");
    w.write("src/main.rs", "fn main() { println!(\"1\"); }");
    w.judge("run p -c 'cargo run --release'").exits(0);
}

#[test]
fn clang_with_its_own_library_has_the_usual_header_and_runs_out_of_memory() {
    needs!("clang++");
    let w = one_case();
    w.append("judge.toml", "[languages.cpp]\nbuild = [\"clang++\", \"-stdlib=libc++\", \"-nostdinc++\", \"-isystem/usr/include/c++/v1\", \"-o\", \"{binary}\", \"{source}\"]");
    let program = |size| {
        format!(
            "#include <bits/stdc++.h>\nint main() {{ std::vector<char> v({size}); std::cout << v.size(); }}"
        )
    };
    assert_eq!(w.write("solutions/p.cpp", program("1")).verdicts("run"), "AC");
    assert_eq!(w.write("solutions/p.cpp", program("1LL << 50")).verdicts("run"), "MLE");
}

#[test]
fn apples_stub_for_java_is_no_toolchain() {
    let w = Workspace::kattis("");
    for program in ["bin/java", "bin/javac"] {
        w.script(program, "echo 'Unable to locate a Java Runtime.' >&2; exit 1");
    }
    w.write("pkg/submissions/accepted/A.java", "");
    w.shell("PATH=$PWD/bin:$PATH judge check -d pkg").exits(0).says(&["SKIPPED"]);
    w.shell("PATH=$PWD/bin:$PATH judge doctor").says(&["missing java", "Unable to locate"]);
}

#[test]
fn a_capped_stack_is_named_with_the_sandbox_off() {
    needs!("gcc");
    let w = one_case();
    w.write(
        "solutions/p.c",
        "__attribute__((noinline)) int f(int n) { volatile char pad[48]; pad[0] = 0; return n ? f(n - 1) + pad[0] : 1; }
        int main() { __builtin_printf(\"%d\", f(2000000)); }",
    );
    w.shell("ulimit -s 65520; judge run --sandbox off").exits(3).says(&["ulimit -s"]);
}

#[test]
fn doctor_tries_the_workspace_and_reports_a_listener_that_is_taken() {
    needs!("gcc");
    let w = one_case();
    if w.lacks_sandbox() {
        return;
    }
    w.judge("doctor")
        .exits(0)
        .says(&["a program was built in .judge", "a program read judge.toml"])
        .omits("no broker");
    w.write("hold.c", include_str!("../programs/hold_listener.c"))
        .shell("gcc hold.c -o hold")
        .exits(0);
    w.shell("./hold judge doctor").says(&["no broker", "mirrored networking"]);
    w.write("solutions/p.c", "int main() { __builtin_puts(\"1\"); }")
        .shell("./hold judge check")
        .exits(0);
}
