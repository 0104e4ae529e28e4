//! `exec`.

use crate::support::Workspace;

#[test]
fn it_runs_on_piped_input_or_a_case_and_exits_as_the_program_does() {
    let w = Workspace::with_sum();
    assert_eq!(w.shell("echo 4 5 | judge exec sum").exits(0).all(), "9\n");
    assert_eq!(w.judge("exec sum --case 2").exits(0).all(), "42\n");
    w.judge("exec sum --case '*'").exits(2).says(&["several cases"]);
    w.write("a.sh", "echo $1 $(cat here); exit 7").write("here", "there");
    assert_eq!(w.judge("exec a.sh -- hello").exits(7).all(), "hello there\n");
    w.write("b.sh", "cat cows.in > cows.out").write("b1.in", "moo\n");
    assert_eq!(w.judge("exec b.sh --case b1 --io cows").exits(0).all(), "moo\n");
    w.write("c.rs", "fn main() { oops }").judge("exec c.rs").exits(1).says(&["CE", "oops"]);
}

#[test]
fn in_an_interactive_problem_the_user_is_the_jury() {
    let w = Workspace::with_sum();
    w.write("problems/sum/problem.toml", "interactor = \"jury.sh\"")
        .write("problems/sum/jury.sh", "");
    let said =
        w.shell("echo 5 6 | judge exec sum --case 2").exits(0).says(&["you are the jury", "20 22"]);
    assert_eq!(said.stdout, "11\n");
}

#[test]
fn a_debugger_stops_at_the_crash_with_the_variables_in_sight() {
    needs!("gcc", "gdb", "lldb");
    let w = Workspace::new();
    let program = "#include <stdio.h>\nvoid poke(int times) { *(volatile int*)64 = times; }\nint main() { int n; scanf(\"%d\", &n); poke(n); }";
    w.write("my dir/a.c", program).write("my dir/a1.in", "41\n");
    for debugger in ["", "=lldb"] {
        w.judge(&format!("exec 'my dir/a.c' --case a1 --debugger{debugger}"))
            .says(&["times=41", "a.c:2"]);
    }
    w.write(
        "a.rs",
        "fn main() {\n let empty: Vec<u8> = Vec::new();\n println!(\"{}\", empty[0]); }",
    )
    .write("a1.in", "");
    w.judge("exec a.rs --case a1 --debugger").says(&["Breakpoint 1,", "main::main ()"]);
    w.write("a.sh", "").judge("exec a.sh --debugger").exits(2).says(&["cannot debug sh"]);
}
