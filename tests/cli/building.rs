//! Languages, and the build cache.

use std::fs::File;
use std::time::SystemTime;

use crate::support::{Said, Workspace};

fn expecting(answer: &str) -> Workspace {
    let w = Workspace::new();
    w.case("p/1", "", answer).write("problems/p/problem.toml", "time_limit = 30");
    w
}

/// Changes `from` to `to`, leaving the file's size and modification time as they were.
fn edit_quietly(w: &Workspace, name: &str, from: &str, to: &str) {
    let modified: SystemTime = w.path(name).metadata().unwrap().modified().unwrap();
    w.write(name, w.read(name).replace(from, to));
    File::open(w.path(name)).unwrap().set_modified(modified).unwrap();
}

#[test]
fn rust_gets_every_verdict() {
    let w = Workspace::new();
    let source = r#"fn main() {
        match std::io::read_to_string(std::io::stdin()).unwrap().as_str() {
            "tle" => (0..20_000_000_000u64).for_each(|n| { std::hint::black_box(n); }),
            "mle" => drop(std::hint::black_box(vec![1u8; 200 << 20])),
            "ole" => println!("{}", "x".repeat(2 << 20)),
            "re" => panic!("on purpose"),
            other => println!("{other}"),
        }
    }"#;
    ["ok", "wa", "mle", "ole", "re", "tle"]
        .iter()
        .zip(1..)
        .for_each(|(mode, n)| _ = w.case(&format!("p/{n}"), mode, "ok"));
    w.write("solutions/p.rs", source);
    assert_eq!(
        w.verdicts("run --memory-limit 32 --output-limit 1 -t 20 --case '[1-5]'"),
        "AC WA MLE OLE RE"
    );
    assert_eq!(w.verdicts("run -t 0.1 --case 6"), "TLE");
    w.judge("run --case 5").exits(1).says(&["code 101", "on purpose"]);
    w.write("solutions/p.rs", "fn main() { nope }")
        .judge("run")
        .exits(1)
        .says(&["CE", "solutions/p.rs:1:13"]);
    Said::by(w.command("run").env("PATH", "/nonexistent"))
        .exits(3)
        .says(&["JE", "`rustc` is not installed", "rustup"])
        .omits("CE");
}

#[test]
fn a_changed_module_is_rebuilt_whatever_the_timestamps_say() {
    let w = expecting("1");
    w.write("my lib/n.rs", "pub const N: u8 = 1;");
    w.write("solutions/p.rs", "#[path = \"../my lib/n.rs\"] mod n;\n#[cfg(ONLINE_JUDGE)] fn main() { println!(\"{}\", n::N) }");
    w.judge("run").exits(0);
    let builds = w.files(".judge/builds");
    w.judge("run").exits(0);
    assert_eq!(w.files(".judge/builds"), builds);
    edit_quietly(&w, "my lib/n.rs", "1", "2");
    w.judge("run").exits(1).says(&["got `2`"]);
}

#[test]
fn headers_flags_and_toolchains_are_part_of_a_build() {
    needs!("gcc");
    let w = expecting("1");
    let configure = |flag: &str| {
        w.write("judge.toml", format!("[languages.c]\nbuild = [\"./cc\", \"-Ilib\", \"{flag}\", \"-MD\", \"-MF\", \"{{depfile}}\", \"-o\", \"{{binary}}\", \"{{source}}\"]"))
    };
    w.script("cc", "exec gcc -DB=0 \"$@\"").write("lib/n.h", "#define N 1");
    w.write(
        "solutions/p.c",
        "#include <stdio.h>\n#include \"n.h\"\nint main() { printf(\"%d\", N + A + B); }",
    );
    configure("-DA=0").judge("run").exits(0);
    edit_quietly(&w, "lib/n.h", "1", "2");
    w.judge("run").says(&["got `2`"]);
    w.write("solutions/n.h", "#define N 3").judge("run").says(&["got `3`"]);
    configure("-DA=10").judge("run").says(&["got `13`"]);
    edit_quietly(&w, "cc", "B=0", "B=1");
    w.judge("run").says(&["got `14`"]);
}

#[test]
fn cpp_uses_a_precompiled_header_only_when_it_comes_first() {
    needs!("g++");
    let w = expecting("1");
    let body = "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() { std::cout << ONLINE_JUDGE; }";
    w.write("solutions/p.cpp", format!("#pragma GCC optimize(\"O3\")\n{body}"))
        .judge("run")
        .exits(0);
    assert!(w.files(".judge/headers").is_empty());
    w.write("solutions/p.cpp", format!("// first\n{body}")).judge("run").exits(0);
    assert!(w.files(".judge/headers").iter().any(|file| file.ends_with(".gch")));
}

#[test]
fn debug_builds_catch_overflow() {
    let w = expecting("0");
    w.write("a.rs", "fn main() { println!(\"{}\", std::hint::black_box(255u8) + 1) }")
        .judge("run p -s a.rs")
        .exits(0);
    w.judge("run p -s a.rs --debug").exits(1).says(&["overflow", "a.rs:1:28"]);
    needs!("g++");
    w.write("a.cpp", "#include <cstdio>\nint main(int n, char**) { volatile int* a = new int[4]; a[n + 3] = 1; puts(\"0\"); }");
    w.judge("run p -s a.cpp --debug").exits(1).says(&["RE", "a.cpp:2", "a[n + 3] = 1"]);
}

#[test]
fn java_takes_any_class_name_and_its_helpers() {
    needs!("javac");
    let w = expecting("1true");
    w.write("solutions/p/try-1.java", "public class Cows { public static void main(String[] a) { System.out.println(Helper.N + System.getProperty(\"ONLINE_JUDGE\")); } }");
    w.write("solutions/p/Helper.java", "class Helper { static int N = 1; }")
        .judge("check")
        .exits(0)
        .omits("Helper");
    edit_quietly(&w, "solutions/p/Helper.java", "1", "2");
    w.judge("check").exits(1).says(&["got `2true`"]);
}

#[test]
fn python_finds_helpers_libraries_and_installed_packages() {
    needs!("python3");
    let w = expecting("6");
    let source = "import os, sys, tempfile, threading\nsys.path.append(os.path.dirname(__file__) + '/../../lib')\nimport helper, shared, installed\ntempfile.NamedTemporaryFile().write(b'x')\nthreading.Thread(target=print, args=[helper.N + shared.N + installed.N]).start()\n";
    w.write("solutions/p/main.py", source)
        .write("solutions/p/helper.py", "N = 1")
        .write("lib/shared.py", "N = 2");
    let run = |args: &str| w.shell(&format!("PATH=$PWD/../venv/bin:$PATH judge {args}"));
    w.shell("python3 -m venv --without-pip ../venv; cd ../venv/lib/*/site-packages; echo 'N = 3' > installed.py").exits(0);
    run("check").exits(0);
    edit_quietly(&w, "lib/shared.py", "2", "3");
    run("check").exits(1).says(&["got `7`"]);
    w.write("solutions/p.py", "print(1").judge("run").exits(1).says(&["CE", "SyntaxError"]);
}

#[test]
fn cargo_binaries_share_a_library_and_crates() {
    let w = expecting("3");
    w.case("p-two/1", "", "4")
        .write("crate/Cargo.toml", "[package]\nname = \"two\"\nedition = \"2021\"")
        .write("crate/src/lib.rs", "pub const N: u8 = 2;");
    w.write("solutions/Cargo.toml", "[package]\nname = \"shared\"\nedition = \"2021\"\n[dependencies]\ntwo = { path = \"../crate\" }");
    w.write("solutions/src/lib.rs", "pub const N: u8 = two::N + 1;");
    for (name, extra) in [("p", 0), ("p-other", 0), ("p-two", 1), ("p-two-fast", 1)] {
        w.write(
            &format!("solutions/src/bin/{name}.rs"),
            format!("#[cfg(ONLINE_JUDGE)] fn main() {{ println!(\"{{}}\", shared::N + {extra}) }}"),
        );
    }
    w.judge("check").exits(0).says(&["4 of 4 solutions"]);
    edit_quietly(&w, "crate/src/lib.rs", "2", "5");
    w.judge("run p").exits(1).says(&["got `6`"]);
    w.judge("run p-two").exits(1).says(&["got `7`"]);
}

#[test]
fn a_declared_language_can_have_a_build() {
    let w = expecting("HELLO");
    w.append("judge.toml", "[languages.shout]\nextensions = [\"shout\"]\nbuild = [\"sh\", \"-c\", \"sed 's/say/echo/' {source} > {dir}/out\"]\nrun = [\"sh\", \"{dir}/out\"]\n");
    w.write("solutions/p.shout", "say HELLO").judge("run").exits(0);
    w.append("judge.toml", "[languages.bad]\nextensions = [\"bad\"]\nrun = [\"{sorce}\"]\n")
        .judge("run")
        .exits(2)
        .says(&["did you mean `source`"]);
}

#[test]
fn a_build_has_limits() {
    let w = expecting("");
    w.append("judge.toml", "[languages.loud]\nextensions = [\"loud\"]\nbuild = [\"head\", \"-c\", \"40000000\", \"/dev/zero\"]\nrun = [\"true\"]\n");
    w.write("solutions/p.loud", "")
        .judge("run")
        .exits(1)
        .says(&["CE", "stopped at its limit of output"]);
}

#[test]
fn further_sources_and_static_libraries_are_part_of_a_build() {
    needs!("gcc", "ar");
    let w = expecting("3");
    w.write("judge.toml", r#"languages.c.build = ["gcc", "-MD", "-MF", "{depfile}", "-o", "{binary}", "{source}", "lib/more.c", "-Llib", "-lv"]"#);
    let archive = |n: u8| {
        w.write("v.c", format!("int v = {n};")).shell("gcc -c v.c; ar rc lib/libv.a v.o").exits(0)
    };
    w.write("lib/more.c", "int more;").write("solutions/n.h", "#define N 1");
    archive(2);
    w.write(
        "solutions/p.c",
        "#include <stdio.h>\n#include \"n.h\"\nextern int v; int main() { printf(\"%d\", N + v); }",
    )
    .judge("run")
    .exits(0);
    edit_quietly(&w, "solutions/n.h", "1", "2");
    w.judge("run").says(&["got `4`"]);
    archive(3);
    w.judge("run").says(&["got `5`"]);
}

#[test]
fn a_script_depends_on_what_it_reaches_indirectly() {
    needs!("python3");
    let w = expecting("3");
    let source = "import importlib, pathlib, sys\nhere = pathlib.Path(__file__)\nsys.path.append(str(here.parent.parent))\nimport util\n";
    w.write("solutions/p.py", format!("{source}print(importlib.import_module('days.d' + str(1)).N + util.N + int(here.with_suffix('.dat').read_text()))"));
    w.write("solutions/days/d1.py", "N = 1")
        .write("solutions/p.dat", "1")
        .write("util.py", "from core.one import N")
        .write("core/one.py", "N = 1");
    w.judge("check").exits(0);
    for (file, total) in [
        ("solutions/days/d1.py", "got `4`"),
        ("solutions/p.dat", "got `5`"),
        ("core/one.py", "got `6`"),
    ] {
        edit_quietly(&w, file, "1", "2");
        w.judge("check").exits(1).says(&[total]);
    }
}

#[test]
fn a_rust_module_that_appears_in_its_other_place_drops_the_build() {
    let w = Workspace::empty();
    w.write("a.rs", "mod m; fn main() { println!(\"{}\", m::N) }")
        .write("m/mod.rs", "pub const N: u8 = 1;");
    w.write("a1.in", "").write("a1.out", "1\n").judge("a.rs -t 30").exits(0);
    w.write("m.rs", "pub const N: u8 = 2;").judge("a.rs").exits(1).says(&["CE"]);
}

/// How many builds of a `check` took place in a JVM that stays.
fn shared_builds(w: &Workspace, flags: &str) -> usize {
    let said = w.shell(&format!("JUDGE_LOG=debug judge check -j 1 {flags}")).exits(0);
    let is_shared = |line: &&str| line.contains("JudgeCompiler.java") && line.contains("Code(0)");
    said.stderr.lines().filter(is_shared).count()
}

#[test]
fn java_sources_that_share_a_compiler_are_built_as_they_are_alone() {
    needs!("javac");
    let w = Workspace::new();
    if w.lacks_sandbox() {
        return;
    }
    let main = |expected: &str, value: &str| {
        format!(
            "// judge: expect {expected}\nimport java.util.*;\npublic class Main {{ public static void main(String[] a) {{ System.out.println({value}); }} }}"
        )
    };
    // The class in the workspace comes before the library's of that name.
    let helper = |value: u32| format!("class Random {{ int nextInt() {{ return {value}; }} }}");
    w.write("lib/Random.java", helper(3))
        .append("judge.toml", "[languages.java]\nbuild_flags = ['-sourcepath', 'lib']\n");
    w.case("p/1", "\n", "3\n").write("solutions/p/a.java", main("AC", "3"));
    w.write("solutions/p/b.java", main("WA", "4")).write("solutions/p/c.java", main("CE", "three"));
    w.write("solutions/p/d.java", main("AC", "new Random().nextInt()"));
    assert_eq!(shared_builds(&w, ""), 2);
    w.write("lib/Random.java", helper(5)).judge("check -j 1").exits(1).says(&["d.java"]);
    w.write("lib/Random.java", helper(3));
    assert_eq!(shared_builds(&w, "--cold --fresh"), 0);
    // Only javac's own command knows what this `*` means.
    w.write("judge.toml", w.read("judge.toml").replace("'lib'", "'lib', '-cp', 'none/*'"));
    assert_eq!(shared_builds(&w, ""), 0);
}

#[test]
fn kotlin_sources_share_a_compiler_and_keep_their_warnings() {
    needs!("kotlinc");
    let w = Workspace::new();
    if w.lacks_sandbox() {
        return;
    }
    w.case("p/1", "\n", "3\n").write("solutions/p/a.kt", "fun main() { println(3) }");
    w.write("solutions/p/b.kt", "// judge: expect WA\nfun main() { val idle = 1; println(4!!) }");
    assert_eq!(shared_builds(&w, ""), 1);
    w.judge("run -s solutions/p/b.kt").exits(1).says(&["b.kt:2:", "warning"]);
}
