//! Solutions that talk with a manager through FIFOs.

use crate::support::Workspace;

/// It sends the input, and gives full marks for twice that, and half for the input itself.
const MANAGER: &str = r#"trap '' PIPE; read n
exec 3>"$2" 4<"$1"; echo $n >&3; read reply <&4
case "$reply" in $((2 * n))) echo 1;; $n) echo 0.5;; *) echo 0; echo "got '$reply'" >&2;; esac"#;

fn doubling(manager: &str) -> Workspace {
    let w = Workspace::new();
    w.write("problems/p/1.in", "21\n").write("problems/p/manager.sh", manager).write(
        "problems/p/problem.toml",
        "protocol = 'cms'\ninteractor = 'manager.sh'\ntime_limit = 30\n",
    );
    w
}

#[test]
fn the_manager_decides_unless_the_solution_fails() {
    let w = doubling(MANAGER);
    for (solution, verdict) in [
        ("read n; echo $((2 * n))", "AC"),
        ("read n; echo 5", "WA"),
        ("exit 0", "WA"),
        ("read n; echo $((2 * n)); exit 1", "RE"),
        ("exit 1", "RE"),
        ("read n; echo 5; i=0; while [ $i -lt 99999999 ]; do i=$((i + 1)); echo 5; done", "WA"),
    ] {
        assert_eq!(w.write("solutions/p.sh", solution).verdicts("run"), verdict, "{solution}");
    }
    assert_eq!(w.write("solutions/p.sh", "read n; read more").verdicts("run -t 0.1"), "TLE");
    assert_eq!(
        w.write("solutions/p.sh", "read n; echo $n").judge("run --json").json()["results"][0]["score"],
        0.5
    );
    w.write("solutions/p.sh", "read n; echo 5").judge("run").says(&["got '5'"]);
}

#[test]
fn a_manager_that_fails_is_a_judge_error() {
    for manager in ["exit 1", "exec 3>$2 4<$1; echo 1 >&3; read reply <&4"] {
        doubling(manager)
            .write("solutions/p.sh", "read n; echo 2")
            .judge("run")
            .exits(3)
            .says(&["the manager manager.sh"]);
    }
}

#[test]
fn a_stub_that_reads_its_arguments_gets_the_fifos_there() {
    needs!("gcc");
    let w = doubling(MANAGER);
    let stub = r#"#include <stdio.h>
int twice(int);
int main(int argc, char **argv) {
    FILE *in = fopen(argv[1], "r"), *out = fopen(argv[2], "w");
    int n;
    return argc != 3 || fscanf(in, "%d", &n) != 1 || fprintf(out, "%d\n", twice(n)) < 0;
}"#;
    w.write("problems/p/stub.c", stub).append("problems/p/problem.toml", "graders = ['stub.c']");
    assert_eq!(
        w.write("solutions/p.c", "int twice(int n) { return 2 * n; }").verdicts("check"),
        "AC"
    );
    assert_eq!(w.judge("check --json").column("cached"), "true");
}
