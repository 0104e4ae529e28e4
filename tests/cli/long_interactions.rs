//! Interactions of so many turns that the two sides are joined by plain pipes.

use crate::support::Workspace;

#[test]
fn the_verdicts_are_those_of_a_short_one_and_a_failure_shows_its_end() {
    needs!("gcc");
    let w = Workspace::empty();
    let interactor = r#"#include <stdio.h>
int main(void) {
    for (int turn = 1, reply; turn <= 20000; turn++) {
        printf("%d\n", turn);
        fflush(stdout);
        if (scanf("%d", &reply) != 1 || reply != turn) return 1;
    }
    return 0;
}"#;
    w.write("problems/p/1.in", "").write("problems/p/talk.c", interactor).write(
        "problems/p/problem.toml",
        "interactor = 'talk.c'\ntime_limit = 2\noutput_limit = 2",
    );
    let solution = |at_the_end: &str| {
        format!(
            r#"#include <stdio.h>
#include <stdlib.h>
int main(void) {{
    for (int turn; scanf("%d", &turn) == 1; fflush(stdout)) {{
        if (turn == 19999) {{ {at_the_end}; }}
        printf("%d\n", turn);
    }}
}}"#
        )
    };
    for (at_the_end, verdict) in [
        ("", "AC"),
        ("turn = 7", "WA"),
        ("exit(0)", "WA"),
        ("exit(1)", "RE"),
        ("continue", "TLE"),
        ("for (int i = 0; i < 900000000; i++) putchar(' ')", "OLE"),
    ] {
        assert_eq!(
            w.write("solutions/p.c", solution(at_the_end)).verdicts("run"),
            verdict,
            "{at_the_end}"
        );
    }
    w.write("solutions/p.c", solution("turn = 7"))
        .judge("run")
        .says(&["interactor: 19999", "solution:   7"]);
}
