//! Things that go wrong in the judge's own life.

use rustix::process::Signal;

use crate::support::{Running, Said, Workspace, eventually, is_alive};

#[test]
fn no_signal_leaves_a_solution_or_its_folder_behind() {
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let w = Workspace::with_sum();
        let running = Running::start(
            w.write("slow.sh", "sleep 300 & echo $$ $! > p; mv p pids; wait"),
            "check sum -s slow.sh -t 300 -j 1",
        );
        let pids = eventually(|| {
            w.files("../tmp")
                .iter()
                .find(|file| file.ends_with("pids"))
                .map(|file| w.read(&format!("../tmp/{file}")))
        });
        assert_eq!(running.end(signal).code, (signal != Signal::KILL).then_some(130));
        eventually(|| (!pids.split(' ').any(is_alive)).then_some(()));
        w.judge("check").exits(0);
        assert!(w.files("../tmp").is_empty());
    }
}

fn with_rust() -> Workspace {
    let w = Workspace::new();
    w.case("p/1", "", "1")
        .case("p/2", "", "1")
        .write("solutions/p.rs", "fn main() { println!(\"1\") }");
    w
}

#[test]
fn several_judges_share_a_workspace() {
    let w = with_rust();
    let judges: Vec<_> = (0..6).map(|_| w.command("check").spawn().unwrap()).collect();
    judges.into_iter().for_each(|judge| _ = Said::after(judge).exits(0));
    assert_eq!(w.files(".judge/builds").iter().filter(|file| file.ends_with("/main")).count(), 1);
}

#[test]
fn a_damaged_cache_rebuilds_itself() {
    let w = with_rust();
    w.write("problems/p/gen.sh", "echo $1").write("problems/p/problem.toml", "[[generate]]\nname = \"g\"\ncommand = \"gen.sh {seed}\"\nanswer_from = \"../../solutions/p.rs\"");
    let damages = [
        "true",
        "for f in .judge/builds/*/main .judge/generated/*.txt; do echo 9 > $f; done",
        "sed -i 's/\"AC\"/\"WA\"/' .judge/results/*",
        "chmod -x .judge/builds/*/main; rm -r .judge/results",
        "find .judge -type f -exec truncate -s 9 {} +",
        "for d in .judge/*; do rm -r $d; echo > $d; done",
    ];
    for damage in damages {
        w.shell(&format!("{damage}; judge check")).exits(0).says(&["3 of 3 cases passed"]);
    }
    w.judge("clean").exits(0);
    assert!(!w.path(".judge").exists());
}

#[test]
fn output_that_cannot_be_stored_is_je() {
    let w = Workspace::new();
    w.case("p/1", "", vec![0; 900_000])
        .write("solutions/p.sh", "head -c 900000 /dev/zero")
        .judge("run")
        .exits(0);
    // A limit on file size makes writes fail as a full disk does, with no mount and no root.
    w.shell("ulimit -f 200; judge run").exits(3).says(&["JE", "free some disk space"]).omits("WA");
    w.shell("judge run --json > /dev/full").exits(3).says(&["cannot write to standard output"]);
}

#[test]
fn a_workspace_that_cannot_hold_a_cache_still_runs() {
    let w = with_rust();
    // Root can write anywhere, so the cache's place is also taken by a file.
    let said = w.write(".judge", "").chmod("", 0o555).judge("check");
    w.chmod("", 0o755);
    said.exits(0);
    assert!(w.files("../cache").iter().any(|file| file.ends_with("/main")));
}

#[test]
fn a_reader_that_goes_away_ends_it_quietly() {
    let w = Workspace::with_sum();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let said = crate::support::Said::by(w.command("run").stdout(writer));
    assert_eq!((said.code, said.stderr.as_str()), (Some(141), ""));
}
