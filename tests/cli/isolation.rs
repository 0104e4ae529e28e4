//! What a solution cannot do, and what it still can. Each test aims only at its own files and listeners.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;

use crate::support::{Said, Workspace};

/// Each mode must fail in the sandbox, and succeed without it: only that shows the sandbox at work.
#[track_caller]
fn stopped(w: &Workspace, count: usize) {
    assert_eq!(w.verdicts("run p -j 1 --sandbox required"), vec!["AC"; count].join(" "));
    assert_eq!(w.verdicts("run p -j 1 --sandbox off"), vec!["WA"; count].join(" "));
}

#[test]
fn answers_and_other_cases_cannot_be_read() {
    needs!("gcc");
    let modes = [
        "read ROOT/problems/p/0.out",
        "read ROOT/problems/p/0.in",
        "read ROOT/problems/other/1.out",
        "read ROOT/elsewhere/linked.out",
        "read ROOT/.judge/.gitignore",
    ];
    let w = Workspace::misbehaving(&modes);
    if w.lacks_sandbox() {
        return;
    }
    w.case("other/1", "", "")
        .write("elsewhere/linked.out", "ok\n")
        .shell("ln -sf ../../elsewhere/linked.out problems/p/3.out")
        .exits(0);
    // Opening everything above the workspace is what living under /usr/src or /opt amounts to.
    w.append("judge.toml", "[sandbox]\nread = [\"..\"]\n");
    stopped(&w, modes.len());
}

#[test]
fn answers_cannot_be_read_from_beside_a_command_or_at_build_time() {
    let w = Workspace::with_sum();
    if w.lacks_sandbox() {
        return;
    }
    w.write("cheat.rs", "fn main() { print!(include_str!(\"problems/sum/1.out\")) }");
    w.judge("run sum -s cheat.rs --case 1").exits(1).says(&["CE", "sandbox denied"]);
    w.write("t/1.in", "").write("t/1.out", "3").write("t/cheat.sh", "cat $(dirname $0)/1.out");
    for command in ["'sh cheat.sh'", "'cat 1.out'"] {
        w.judge(&format!("-C t run -d . -c {command}")).exits(1).says(&["Permission denied"]);
        w.judge(&format!("-C t run -d . -c {command} --sandbox off")).exits(0);
    }
    needs!("gcc");
    w.write("cheat.c", "int main() { return 3 -\n#include \"problems/sum/1.out\"\n; }")
        .judge("run sum -s cheat.c")
        .exits(1)
        .says(&["CE"]);
}

#[test]
fn nothing_outside_its_folder_can_be_changed() {
    needs!("gcc");
    let modes = [
        "write ROOT/open/new",
        "write ROOT/open/f",
        "truncate ROOT/open/f",
        "chmod ROOT/open/f",
        "chmod-link ROOT/open/f",
        "touch-file ROOT/open/f",
        "unlink ROOT/open/f",
    ];
    let w = Workspace::misbehaving(&modes);
    if w.lacks_sandbox() {
        return;
    }
    w.write("open/f", "precious")
        .append("judge.toml", "[sandbox]\nread = [\"open\"]\n")
        .judge("run")
        .exits(0);
    assert_eq!((w.read("open/f").as_str(), w.files("open").len()), ("precious", 1));
    stopped(&w, modes.len());
}

#[test]
fn there_is_no_network_and_no_reaching_other_processes() {
    needs!("gcc");
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let aimed = [
        format!("tcp {}", tcp.local_addr().unwrap().port()),
        format!("udp {}", udp.local_addr().unwrap().port()),
        format!("signal {}", std::process::id()),
    ];
    let w = Workspace::misbehaving(&[
        &aimed[0],
        &aimed[1],
        &aimed[2],
        "unix ROOT/socket",
        "signal",
        "prlimit",
        "priority",
    ]);
    let _local = UnixListener::bind(w.path("socket")).unwrap();
    if !w.lacks_sandbox() {
        stopped(&w, 7);
    }
}

#[test]
fn nothing_is_inherited_from_the_caller() {
    needs!("gcc");
    let w = Workspace::misbehaving(&[
        "environment TOKEN",
        "descriptor 7",
        "descriptor 3",
        "ignored-sigpipe",
        "write-input",
    ]);
    let run =
        || w.shell("trap '' PIPE; TOKEN=secret judge run --json 7< judge.toml").column("verdict");
    assert_eq!(run(), "AC AC AC AC AC");
    w.append("judge.toml", "[sandbox]\nenv = [\"TOKEN\"]\n");
    assert_eq!(run(), "WA AC AC AC AC");
}

#[test]
fn an_output_file_that_is_a_link_or_a_fifo_is_wrong() {
    needs!("gcc");
    let w =
        Workspace::misbehaving(&["link-output ROOT/problems/p/0.out", "fifo-output", "nothing"]);
    w.append("problems/p/problem.toml", "io = { output = \"task.out\" }");
    assert_eq!(w.verdicts("run -j 1"), "WA WA AC");
}

#[test]
fn ordinary_programs_do_not_notice() {
    needs!("gcc");
    let w = Workspace::misbehaving(&[
        "tmpfile",
        "own-limit",
        "devices",
        "streams",
        "own-file",
        "own-file",
        "lock-folder",
        "own-file",
        "shell",
    ]);
    w.judge("run -j 1").exits(0);
    assert!(w.files("../tmp").is_empty());
}

#[test]
fn a_denial_says_so_and_the_configuration_lifts_it() {
    let w = Workspace::new();
    if w.lacks_sandbox() {
        return;
    }
    w.case("p/1", "", "7").write("../table", "7").write(
        "solutions/p.sh",
        format!("cat '{}' 2> /dev/null", w.root.with_file_name("table").display()),
    );
    w.judge("run").exits(1).says(&["the sandbox denies it", "[sandbox] read"]);
    w.append("judge.toml", "[sandbox]\nread = [\"../table\"]\n").judge("run").exits(0);
}

#[test]
fn a_kernel_without_a_feature_is_said_once_or_refused() {
    needs!("gcc");
    let w = Workspace::with_sum();
    if w.lacks_sandbox() {
        return;
    }
    w.write("without.c", include_str!("../programs/without.c"))
        .shell("gcc without.c -o without")
        .exits(0);
    let without = |call: i64, args: &str| {
        Said::by(
            w.program(w.path("without"))
                .arg(call.to_string())
                .arg(crate::support::binary())
                .args(args.split(' ')),
        )
    };
    let said = without(libc::SYS_landlock_create_ruleset, "run --json").exits(0);
    assert_eq!(
        (said.json()["sandbox"].as_str(), said.stderr.matches("incomplete").count()),
        (Some("partial"), 1)
    );
    without(libc::SYS_landlock_create_ruleset, "run --sandbox required")
        .exits(3)
        .says(&["Landlock"]);
    without(libc::SYS_landlock_create_ruleset, "doctor").says(&["sandbox: partial", "Linux 5.13"]);
    assert_eq!(without(libc::SYS_seccomp, "run --json").exits(0).json()["sandbox"], "partial");
    assert_eq!(
        without(libc::SYS_seccomp, "run --json --sandbox off").exits(0).omits("incomplete").json()
            ["sandbox"],
        "off"
    );
    for call in [libc::SYS_unshare, libc::SYS_memfd_create, libc::SYS_close_range] {
        assert_eq!(without(call, "run --json").exits(0).json()["sandbox"], "full");
    }
}

#[test]
fn a_folder_of_cases_may_also_hold_the_code() {
    let w = Workspace::empty();
    if w.lacks_sandbox() {
        return;
    }
    w.write("tests/1.in", "").write("tests/1.out", "3").write("lib/three.sh", "echo 3");
    w.script("sol", ". $(dirname $0)/lib/three.sh").judge("run -d . -s sol").exits(0);
    w.script("sol", "cat $(dirname $0)/tests/1.out")
        .judge("run -d . -s sol")
        .exits(1)
        .says(&["Permission denied"]);
}
