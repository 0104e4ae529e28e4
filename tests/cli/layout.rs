//! How results look in a terminal. `SNAPSHOTS=overwrite cargo test` records a new look.

use crate::support::{Workspace, snapshot, without_figures};

fn contest() -> Workspace {
    let w = Workspace::with_sum();
    w.case("sum/sample", "2 2\n", "4\n")
        .write("solutions/sum/three.sh", "# judge: expect WA\necho 3");
    w.case("lines/small/1", "a\nb\nc\n", "a\nB\nc\n").case("lines/large/1", "d\n", "d\n");
    w.write("problems/lines/new.in", "e\n").write("solutions/lines.sh", "echo thinking >&2; cat");
    let group =
        |name| format!("[[group]]\nname = \"{name}\"\ncases = [\"{name}/*\"]\npoints = 50\n");
    w.write("problems/lines/problem.toml", group("small") + &group("large"));
    w.write("solutions/lines/crash.sh", "exit 3").write("solutions/smu.sh", "");
    w
}

#[test]
fn each_view_keeps_its_layout() {
    let w = contest();
    let mut text = String::new();
    for command in ["run sum", "run lines", "run sum --all", "check", "list"] {
        let said = w.shell(&format!("judge {command} --sandbox off -j 1 2>&1"));
        text += &format!("$ judge {command}\n{}\n", without_figures(&said.stdout));
    }
    snapshot("terminal.txt", text);
}
