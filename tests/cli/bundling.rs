//! `bundle`.

use crate::support::Workspace;

/// What the bundle of `target` prints, where no other file is.
fn output_alone(w: &Workspace, target: &str, name: &str) -> String {
    let bundle = w.judge(&format!("bundle {target}")).exits(0).stdout;
    Workspace::empty().write(name, bundle).judge(&format!("exec {name}")).exits(0).stdout
}

#[test]
fn headers_go_in_once_and_only_where_they_count() {
    needs!("g++");
    let w = Workspace::empty();
    let main = r#"#include <cstdio>
#ifdef LOCAL
#include "debug.h"
#include "lib/one.h"
#endif
/*
#include "lib/one.h"
*/
#include <two.h>
#include "lib/one.h" // again
#include "lib/two.h"
int main() { int sum = 0;
#include "step.inc"
#include "step.inc"
std::printf("%d", sum); }"#;
    w.write("a.cpp", main)
        .write("debug.h", "debugging")
        .write("step.inc", "sum += two();")
        .write("lib/one.h", "#pragma once\r\n/* one */ int one() { return 1; }")
        .write("lib/two.h", "#ifndef TWO\n#define TWO\n#include \"one.h\"\nint two() { return one() + 1; }\n#endif\n");
    assert_eq!(output_alone(&w, "a.cpp --flags -Ilib", "a.cpp"), "4");
    w.judge("bundle a.cpp --flags -Ilib -o out.cpp").exits(0).says(&["builds on its own"]);
    assert_eq!(w.read("out.cpp").matches("int two()").count(), 1);
    assert!(!w.read("out.cpp").contains("debugging"));

    w.append("a.cpp", "\n// later").judge("bundle a.cpp --flags -Ilib -o out.cpp").exits(0);
    assert!(w.read("out.cpp").contains("// later"));
    w.judge("bundle a.cpp --flags -Ilib -o debug.h").exits(2).says(&["already exists"]);
    w.judge("bundle a.cpp --flags -Ilib -o a.cpp --force").exits(2).says(&["made from it"]);
}

#[test]
fn a_bundle_that_is_not_whole_is_not_handed_over() {
    needs!("gcc");
    let w = Workspace::empty();
    w.write("a.c", "#define NAME <zero.h>\n#include NAME\nint main() { return ZERO; }")
        .write("lib/zero.h", "#define ZERO 0");
    assert_eq!(
        w.judge("bundle a.c --flags -Ilib").exits(1).says(&["still reads lib/zero.h"]).stdout,
        ""
    );
}

#[test]
fn rust_modules_and_included_files_go_in() {
    let w = Workspace::empty();
    let main = r#"// mod absent;
mod one;
#[path = "../shared/far.rs"] mod far;
#[cfg(test)] mod tests;
include!("items.rs");
fn main() { print!("{} mod x; {} {}", one::two::TWO + far::FAR + ITEM, include_str!("é.txt"), include!("sum.rs") * 2); }"#;
    w.write("c/a.rs", main)
        .write("c/one.rs", "//! é\npub mod two;")
        .write("c/one/two/mod.rs", "pub const TWO: u8 = 2; // no line feed")
        .write("shared/far.rs", "pub const FAR: u8 = 10;")
        .write("c/items.rs", "const ITEM: u8 = 100;")
        .write("c/sum.rs", "1 + 2")
        .write("c/é.txt", "a \"b\"");
    assert_eq!(output_alone(&w, "c/a.rs", "a.rs"), "112 mod x; a \"b\" 6");
}

#[test]
fn a_packages_library_and_its_path_dependencies_go_in_with_their_macros() {
    needs!("cargo");
    let w = Workspace::empty();
    let manifest = |name: &str| {
        format!(
            "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[dependencies]\n"
        )
    };
    let main = "#[macro_use] extern crate base;\nuse my_lib::{math, twice};\nmod inner { pub fn get() -> u8 { my_lib::math::seven() } }
        fn main() { print!(\"{}\", twice!(math::seven()) + inner::get() + one!()); }";
    w.write(
        "p/Cargo.toml",
        manifest("my-lib") + "base = { path = \"../base\" }\nidle = { path = \"../idle\" }",
    )
    .write("p/src/bin/a.rs", main)
    .write("p/src/lib.rs", "pub mod math;\nmod macros;\npub const TWO: u8 = 2;")
    .write("p/src/math.rs", "pub fn seven() -> u8 { crate::TWO + base::FIVE }")
    .write(
        "p/src/macros.rs",
        "mod deep { #[macro_export] macro_rules! twice { ($x:expr) => { $crate::TWO * $x }; } }",
    )
    .write("base/Cargo.toml", manifest("base"))
    .write(
        "base/src/lib.rs",
        "pub const FIVE: u8 = 5;\n#[macro_export]\nmacro_rules! one { () => { 1 }; }",
    )
    .write("idle/Cargo.toml", manifest("idle"))
    .write("idle/src/lib.rs", "// never used");
    assert_eq!(output_alone(&w, "p/src/bin/a.rs", "a.rs"), "22");
    w.judge("bundle p/src/bin/a.rs").omits("never used");
}

#[test]
fn a_java_bundle_that_leans_on_a_library_is_refused() {
    needs!("javac");
    let w = Workspace::empty();
    w.write(
        "src/lib/L.java",
        "package lib; public class L { public static int f() { return 3; } }",
    );
    w.write("sol/Main.java", "public class Main { public static void main(String[] a) { System.out.println(lib.L.f()); } }");
    w.write("sol/Main1.in", "\n").write("sol/Main1.out", "3\n");
    w.judge("bundle sol/Main.java --flags '-sourcepath src'").exits(1).says(&["lacks the class L"]);
    w.shell("javac -d classes src/lib/L.java; CLASSPATH=classes judge bundle sol/Main.java")
        .exits(1)
        .says(&["still reads classes/lib/L.class"]);
}

#[test]
fn a_private_input_goes_into_no_bundle() {
    needs!("rustc");
    let w = Workspace::empty();
    w.write(".git/HEAD", "").write("day02/input.txt", "SECRET\n");
    w.write("day02/main.rs", "fn main() { print!(\"{}\", include_str!(\"input.txt\")); }");
    w.judge("bundle day02/main.rs")
        .exits(2)
        .says(&["private input day02/input.txt"])
        .omits("SECRET");
}
