//! Verdicts and measurements for programs that misbehave.

use crate::support::{Said, Workspace, is_alive};

#[track_caller]
fn expect(flags: &str, table: &[(&str, &str)]) {
    let w = Workspace::misbehaving(&table.iter().map(|(mode, _)| *mode).collect::<Vec<_>>());
    for sandbox in ["auto", "off"] {
        for (case, (mode, verdict)) in
            w.judge(&format!("run --json --sandbox {sandbox} {flags}")).cases().iter().zip(table)
        {
            assert_eq!(case["verdict"], *verdict, "{mode}, sandbox {sandbox}: {case}");
        }
    }
}

#[test]
fn time_is_cpu_time_of_every_thread_and_descendant() {
    needs!("gcc");
    expect(
        "-t 0.3",
        &[
            ("spin 5000", "TLE"),
            ("spin-threads 200", "TLE"),
            ("spin-children 200", "TLE"),
            ("spin-ignored-children 200", "TLE"),
        ],
    );
    expect(
        "-t 20",
        &[
            ("spin 50", "AC"),
            ("spin-threads 20", "AC"),
            ("spin-children 20", "AC"),
            ("sleep 1", "AC"),
        ],
    );
}

#[test]
fn sleepers_and_stopped_processes_are_idle() {
    needs!("gcc");
    let said = Workspace::misbehaving(&["sleep 30", "stop"]).judge("run -t 0.2 --json");
    assert_eq!(said.column("verdict"), "TLE TLE");
    assert_eq!(said.column("message").matches("was idle").count(), 2);
}

#[test]
fn a_right_answer_does_not_excuse_what_follows() {
    needs!("gcc");
    expect(
        "",
        &[
            ("then-exit 3", "RE"),
            ("then-signal 11", "RE"),
            ("then-signal 9", "RE"),
            ("then-signal 13", "RE"),
            ("then-exit 0", "AC"),
        ],
    );
    Workspace::misbehaving(&["then-signal 8", "then-exit 3"])
        .judge("run")
        .says(&["SIGFPE (arithmetic error", "exited with code 3"]);
}

#[test]
fn memory_is_what_is_touched_by_all_processes_together() {
    needs!("gcc");
    let table = [
        ("touch 40", "AC"),
        ("touch 100", "MLE"),
        ("reserve 65536", "AC"),
        ("recurse 40", "AC"),
        ("recurse 200", "MLE"),
        ("touch-children 24", "MLE"),
        ("share 40", "AC"),
    ];
    expect("--memory-limit 64", &table);
}

#[test]
fn a_runaway_allocation_is_stopped_early() {
    needs!("gcc");
    let case = Workspace::misbehaving(&["touch 2000"])
        .judge("run --memory-limit 64 --json")
        .cases()
        .remove(0);
    assert_eq!(case["verdict"], "MLE");
    assert!(case["memory_kib"].as_u64().unwrap() < 1000 * 1024, "{case}");
}

#[test]
fn peak_memory_agrees_with_gnu_time_whatever_ran_before() {
    needs!("gcc", "time");
    // An unoptimised judge's supervisor is itself larger than the smallest programs.
    let is_optimised = !cfg!(debug_assertions) || std::env::var_os("JUDGE_TEST_BINARY").is_some();
    let least = if is_optimised { "touch 0" } else { "touch 16" };
    let modes = [least, "touch 100", least, least, least, "touch 20"];
    let w = Workspace::misbehaving(&modes);
    w.shell("gcc -O2 -pthread solutions/p.c -o p").exits(0);
    for (index, case) in w.judge("run p -s p -j 1 --json").cases().iter().enumerate() {
        let theirs: i64 = w
            .shell(&format!("env time -f %M ./p < problems/p/{index}.in > /dev/null"))
            .stderr
            .trim()
            .parse()
            .unwrap();
        assert!(
            (case["memory_kib"].as_i64().unwrap() - theirs).abs() <= 2048,
            "{}: {} against {theirs}",
            modes[index],
            case["memory_kib"]
        );
    }
}

#[test]
fn output_is_bounded_but_stderr_and_unread_input_are_harmless() {
    needs!("gcc");
    let unread = format!("nothing\n{}", "x".repeat(5 << 20));
    expect("--output-limit 1", &[("stdout 2000", "OLE"), ("stderr 100", "AC"), (&unread, "AC")]);
}

#[test]
fn a_large_answer_raises_the_default_output_limit() {
    let w = Workspace::new();
    w.case("p/1", "", vec![0; 70 << 20]).write("solutions/p.sh", "head -c 73400320 /dev/zero");
    assert_eq!(w.verdicts("run -t 30"), "AC");
    assert_eq!(w.verdicts("run -t 30 --output-limit 64"), "OLE");
    w.write("problems/p/problem.toml", "io = { output = \"out\" }")
        .write("solutions/p.sh", "head -c 9000000 /dev/zero > out");
    assert_eq!(w.verdicts("run -t 30 --output-limit 1"), "OLE");
}

#[test]
fn floods_of_processes_threads_and_files_are_stopped() {
    needs!("gcc");
    let said = Workspace::misbehaving(&["processes 400", "threads 2500", "files 12000"])
        .judge("run -j 1 --json");
    assert_eq!(said.column("verdict"), "RE RE OLE");
    assert_eq!(said.column("message").matches("more than 256 processes").count(), 2);
}

#[test]
fn nothing_is_left_running() {
    needs!("gcc");
    let w = Workspace::misbehaving(&["linger", "daemon"]);
    for sandbox in ["auto", "off"] {
        for case in w.judge(&format!("run -v --json --sandbox {sandbox}")).exits(0).cases() {
            assert!(!is_alive(case["detail"]["stderr"].as_str().unwrap()), "{sandbox}: {case}");
        }
    }
}

#[test]
fn a_borderline_case_is_run_again_alone_and_never_cached() {
    needs!("gcc");
    // It spins until its own CPU clock says so, which a busy machine does not change.
    let w = Workspace::misbehaving(&["spin 900", "spin 1"]);
    w.judge("check -t 1").exits(0).says(&["run again alone", "close to the time limit"]);
    let said = w.judge("check -t 1 --json");
    assert_eq!(
        (said.column("borderline").as_str(), said.column("cached").as_str()),
        ("true false", "false true")
    );
}

#[test]
fn java_runs_in_64_mib_and_its_heap_running_out_is_mle() {
    needs!("javac");
    let w = Workspace::new();
    let source = "public class Main { static int down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }
        public static void main(String[] a) throws Exception { var kept = new java.util.ArrayList<long[]>(); int mode = System.in.read();
        if (mode == 'h') { var t = new Thread(() -> kept.add(new long[100_000_000])); t.start(); t.join(); }
        for (int i = 0; i < 200_000; i++) { if (mode == 'g') kept.clear(); if (mode != 'r') kept.add(new long[100]); }
        down(mode == 'r' ? 100_000 : 0); java.io.File.createTempFile(\"tmp\", null); System.out.println(\"ok\"); } }";
    w.case("p/1", "garbage", "ok")
        .case("p/2", "recursion", "ok")
        .case("p/3", "huge", "ok")
        .case("p/4", "keep", "ok")
        .write("solutions/p.java", source);
    assert_eq!(w.verdicts("run --memory-limit 64 -t 30"), "AC AC MLE MLE");
}

#[test]
fn a_low_stack_limit_in_the_caller_is_no_error() {
    let w = Workspace::with_sum();
    Said::by(w.program("sh").args(["-c", "ulimit -s 8192; judge run"])).exits(0);
}

#[test]
fn java_garbage_is_collected_before_it_passes_the_limit() {
    needs!("javac");
    let w = Workspace::new();
    let source = "class Main { public static void main(String[] a) { var live = new int[100_000][]; var random = new java.util.Random(1);
        for (int i = 0; i < 1_500_000; i++) live[random.nextInt(live.length)] = new int[256]; } }";
    w.case("p/1", "", "").write("solutions/p.java", source).judge("run -t 60").exits(0);
    w.write(
        "solutions/p.java",
        "class Main { public static void main(String[] a) { var big = new int[50_000_000]; } }",
    )
    .judge("run -t 60")
    .exits(0);
}

#[test]
fn java_spends_no_time_on_growing_its_heap() {
    needs!("javac");
    let source = "class Main { public static void main(String[] a) { var live = new java.util.LinkedList<long[]>();
        for (int i = 0; i < 500_000; i++) live.add(new long[16]);
        for (var collector : java.lang.management.ManagementFactory.getGarbageCollectorMXBeans())
            if (collector.getName().equals(\"MarkSweepCompact\")) System.out.println(collector.getCollectionCount() + \" full collections\"); } }";
    let w = Workspace::new();
    w.case("p/1", "", "0 full collections").write("solutions/p.java", source);
    w.judge("run -t 60").exits(0);
}
