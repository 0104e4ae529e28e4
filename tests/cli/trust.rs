//! A pass means that everything was judged, the right party is blamed, and nothing is lost.

use std::fs;
use std::io::Write;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Running, Said, Workspace, eventually};

/// One case, whose input and answer are `1`, and a solution that echoes.
fn one_case(settings: &str) -> Workspace {
    let w = Workspace::new();
    w.case("p/1", "1\n", "1\n")
        .write("problems/p/problem.toml", settings)
        .write("solutions/p.sh", "cat");
    w
}

/// A script's lines that wait, for up to a minute, until the test makes the file `go`.
fn until_go(w: &Workspace) -> String {
    format!(
        "for i in $(seq 3000); do test -e {} && break; sleep 0.02; done",
        w.path("go").display()
    )
}

/// The process id that a program wrote to `pid` in its working folder.
fn announced(w: &Workspace) -> Pid {
    eventually(|| {
        let file = w.files("../tmp").into_iter().find(|file| file.ends_with("/pid"))?;
        Pid::from_raw(fs::read_to_string(w.path("../tmp").join(file)).ok()?.trim().parse().ok()?)
    })
}

#[test]
fn check_exits_2_when_it_judged_nothing() {
    let w = Workspace::kattis("");
    fs::remove_dir_all(w.path("pkg/submissions")).unwrap();
    w.write("pkg/submissions/accepted/a.cob", "")
        .judge("check -d pkg")
        .exits(2)
        .says(&["nothing could be judged"]);
}

#[test]
fn an_expectation_on_skipped_cases_is_not_met() {
    let group =
        |name| format!("[[group]]\nname = \"{name}\"\ncases = [\"{name}/*\"]\npoints = 50\n");
    let w = one_case(&format!("{}{}requires = [\"s1\"]", group("s1"), group("s2")));
    w.case("p/s1/1", "a", "a").case("p/s2/1", "1", "1");
    w.write("solutions/p/one.sh", "# judge: expect WA in s1/*\n# judge: expect WA in s2/*\necho 1");
    w.judge("check").exits(1).says(&["never put to the test"]);
}

#[test]
fn a_share_on_stdout_is_no_silent_pass() {
    let w = one_case("checker = \"c.sh\"");
    w.write("problems/p/c.sh", "echo 0.0; echo translate:wrong >&2");
    w.judge("run").exits(3).says(&["JE", "protocol = \"cms\""]);
    assert_eq!(w.append("problems/p/problem.toml", "\nprotocol = \"cms\"").verdicts("run"), "WA");
    assert_eq!(w.write("problems/p/c.sh", "echo 1.0").verdicts("run"), "AC");
}

#[test]
fn a_partial_verdict_counts_after_debugging_prints() {
    let w = one_case("checker = \"c.sh\"");
    w.write("problems/p/c.sh", "printf 'debug\\npartially correct (0) nothing right' >&2");
    assert_eq!(w.verdicts("run"), "WA");
}

#[test]
fn more_points_never_score_less() {
    let w = Workspace::new();
    w.write("solutions/p.sh", "cat").write("problems/p/c.sh", "echo points $(cat $2) >&2; exit 7");
    let mut groups = String::new();
    for (index, points) in ["0.5", "1", "1.5", "2", "10"].iter().enumerate() {
        w.case(&format!("p/{index}"), points, points);
        groups += &format!(
            "[[group]]\nname = \"g{index}\"\ncases = [\"{index}\"]\npoints = 10\nscoring = \"each\"\n"
        );
    }
    let scores = |settings: &str| {
        let said = w
            .write("problems/p/problem.toml", format!("checker = \"c.sh\"\n{settings}\n{groups}"))
            .judge("run --json");
        let groups = said.json()["results"][0]["groups"].clone();
        let scores: Vec<_> = groups
            .as_array()
            .unwrap()
            .iter()
            .map(|group| group["score"].as_f64().unwrap())
            .collect();
        (scores, said.column("verdict"), said.stdout.contains("points_are"))
    };
    assert_eq!(scores(""), (vec![0.5, 1.0, 1.5, 2.0, 10.0], "WA WA WA WA AC".into(), true));
    assert_eq!(
        scores("points_are = \"percent\""),
        (vec![0.05, 0.1, 0.15, 0.2, 1.0], "WA WA WA WA WA".into(), false)
    );
}

#[test]
fn a_tolerance_applies_to_a_standard_checker() {
    let w = one_case("checker = \"std::wcmp\"\ntolerance = 1e-6");
    assert_eq!(w.case("p/1", "1.5000001", "1.5").verdicts("run"), "AC");
}

#[test]
fn a_reference_gets_its_arguments() {
    let w =
        one_case("[[generate]]\nname = \"g\"\ncommand = \"g.sh\"\nanswer_from = \"ref.sh hello\"");
    w.write("problems/p/g.sh", "echo hello").write("problems/p/ref.sh", "echo \"$@\"");
    w.case("p/1", "hello", "hello");
    assert_eq!(w.verdicts("run"), "AC AC");
    w.judge("stress p -n 3 --generator problems/p/g.sh --reference 'problems/p/ref.sh hello'")
        .exits(0);
    w.append(
        "problems/p/problem.toml",
        "\n[stress]\ngenerator = \"g.sh\"\nreference = \"ref.sh hello\"",
    );
    w.judge("stress p -n 3").exits(0);
}

#[test]
fn names_of_files_and_folders_do_not_change_a_built_in_command() {
    let w = Workspace::empty();
    w.write("judge.toml", "").write("2021/x", "").write("main", "").write("ONLINE_JUDGE", "");
    w.case("p/1", "", "1")
        .write("solutions/p.rs", "fn main() { println!(\"1\"); }")
        .judge("run")
        .exits(0);
}

#[test]
fn a_validators_own_bug_is_not_the_inputs_fault() {
    needs!("python3");
    let w = one_case("validator = \"v.py\"");
    w.write("problems/p/v.py", "input().splt()")
        .judge("check")
        .exits(3)
        .says(&["v.py crashed"])
        .omits("is invalid");
    w.write("problems/p/v.py", "assert input() == '2'")
        .judge("check")
        .exits(1)
        .says(&["is invalid"]);
}

#[test]
fn a_checker_that_fails_for_lack_of_an_answer_says_so() {
    let w = one_case("checker = \"c.sh\"\n[[generate]]\nname = \"g\"\ncommand = \"g.sh\"");
    w.write("problems/p/g.sh", "echo 2").write("problems/p/c.sh", "test -s $3 || exit 3");
    w.judge("check").exits(3).says(&["the case has no answer", "answer_from"]);
    w.judge("accept p -y").says(&["answer_from"]).omits("every case");
}

#[test]
fn an_inherited_limit_is_je_and_is_not_cached() {
    needs!("gcc", "g++");
    let w = Workspace::empty();
    w.write("judge.toml", "[defaults]\ntime_limit = 20").case("stack/1", "", "1").case(
        "threads/1",
        "",
        "1",
    );
    w.write(
        "solutions/stack.c",
        "int d(int n) { volatile char b[100]; b[0] = 1; return n ? d(n - 1) + b[0] - 1 : 1; }
        int main() { __builtin_printf(\"%d\", d(500000)); }",
    );
    w.write(
        "solutions/threads.cpp",
        "#include <thread>\nint main() { std::thread t[8]; for (auto& x : t) x = std::thread([]{});
        for (auto& x : t) x.join(); __builtin_puts(\"1\"); }",
    );
    w.shell("ulimit -s 8192; judge check stack").exits(3).says(&["JE", "ulimit -s"]);
    w.shell("ulimit -v 2000000; judge check threads").exits(3).says(&["JE", "ulimit -v"]);
    w.judge("check").exits(0);
}

#[test]
fn a_kill_from_outside_is_je_and_is_not_cached() {
    let w = one_case("time_limit = 60");
    if w.lacks_sandbox() {
        return;
    }
    w.write("solutions/p.sh", format!("echo $$ > pid; {}; cat", until_go(&w)));
    let child = w.command("check").spawn().unwrap();
    kill_process(announced(&w), Signal::KILL).unwrap();
    Said::after(child).exits(3).says(&["JE", "from outside"]);
    w.write("go", "").judge("check").exits(0);
}

#[test]
fn a_cache_that_is_deleted_mid_run_is_je_and_is_not_cached() {
    needs!("gcc");
    let w = one_case("time_limit = 60");
    fs::remove_file(w.path("solutions/p.sh")).unwrap();
    let script = format!("echo $$ > pid; {}; cat", until_go(&w));
    w.case("p/2", "1\n", "1\n").write(
        "solutions/p.c",
        format!("int system(); int main() {{ return system(\"{script}\"); }}"),
    );
    w.append("judge.toml", "[sandbox]\nread = [\".\"]");
    let child = w.command("check -j 1").spawn().unwrap();
    announced(&w);
    w.judge("clean").exits(0);
    w.write("go", "");
    Said::after(child).exits(3).says(&["JE"]).omits("RE ");
    w.judge("check").exits(0);
}

#[test]
fn a_suspended_judge_costs_an_interaction_nothing() {
    let w = one_case("interactor = \"i.sh\"\ntime_limit = 1\ntool_time_limit = 60");
    w.write("problems/p/i.sh", "echo 1; read reply; test $reply = 1");
    w.write("solutions/p.sh", "read n; mkfifo gate; echo $$ > pid; read go < gate; echo $n");
    // The pause is longer than any wall limit of the run. The run cannot end before it is over.
    // Ctrl-Z's own signal would be dropped where the tests have no terminal's shell above them.
    let script = "judge check & judge=$!
        while kill -0 $judge 2> /dev/null && ! find $TMPDIR -name pid | grep -q .; do sleep 0.02; done
        kill -STOP $judge; sleep 5; kill -CONT $judge; timeout 60 tee $(find $TMPDIR -name gate) < judge.toml; wait $judge";
    w.shell(script).exits(0).omits("TLE");
}

#[test]
fn a_slow_rejection_is_the_same_as_a_quick_one() {
    let w = one_case("interactor = \"i.sh\"");
    w.write("solutions/p.sh", "echo 1; exit 1");
    for pause in ["", "sleep 0.3;"] {
        assert_eq!(
            w.write("problems/p/i.sh", format!("read reply; {pause} exit 1")).verdicts("run"),
            "WA",
            "{pause}"
        );
    }
}

#[test]
fn a_busy_generator_is_not_called_idle() {
    let w = one_case(
        "time_limit = 0.1\ntool_time_limit = 0.1\n[stress]\ngenerator = \"g.sh\"\nreference = \"r.sh\"",
    );
    w.write("problems/p/r.sh", "cat")
        .write("problems/p/g.sh", "i=0; while [ $i -lt 90000000 ]; do i=$((i + 1)); done");
    w.judge("stress p -j 16 -n 16").exits(3).says(&["g.sh", "time"]).omits("idle");
}

#[test]
fn accept_records_an_answer_that_a_checker_needs() {
    let w = one_case("checker = \"c.sh\"");
    fs::remove_file(w.path("problems/p/1.out")).unwrap();
    w.write("problems/p/c.sh", "cmp -s $2 $3").judge("accept p -y").exits(0);
    assert_eq!(w.read("problems/p/1.out"), "1\n");
}

#[test]
fn accept_keeps_an_answer_that_appeared_while_it_ran() {
    let w = one_case("time_limit = 60");
    fs::remove_file(w.path("problems/p/1.out")).unwrap();
    w.write("solutions/p.sh", format!("echo $$ > pid; {}; cat", until_go(&w)));
    let child = w.command("accept p -y").spawn().unwrap();
    announced(&w);
    w.write("problems/p/1.out", "typed").write("go", "");
    Said::after(child).says(&["left as it is"]);
    assert_eq!(w.read("problems/p/1.out"), "typed");
}

#[test]
fn accept_needs_no_descriptor_for_each_case() {
    let w = Workspace::new();
    (0..120).for_each(|n| _ = w.write(&format!("problems/p/{n}.in"), ""));
    w.write("solutions/p.sh", "seq 50000").shell("ulimit -Sn 100; judge accept p -y").exits(0);
    assert_eq!(w.files("problems/p").len(), 240);
}

#[test]
fn import_stops_at_the_first_signal_and_leaves_nothing() {
    let w = Workspace::new();
    let mut zip = zip::ZipWriter::new(fs::File::create(w.path("z.zip")).unwrap());
    for n in 0..20_000 {
        zip.start_file(
            format!("{n}.in"),
            zip::write::SimpleFileOptions::default()
                .compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
        zip.write_all(b"1").unwrap();
    }
    zip.finish().unwrap();
    let running = Running::start(&w, "import z.zip --as z");
    // It has begun to unpack, and has 20,000 files to write twice.
    eventually(|| fs::read_dir(w.path("../tmp")).ok()?.next().map(drop));
    running.end(Signal::TERM).exits(130);
    assert_eq!([w.files("problems"), w.files("../tmp")].concat(), [""; 0]);
}

#[test]
fn a_hint_is_true_or_absent() {
    let w = one_case("");
    let huge = "7".repeat(400);
    w.case("p/1", &huge, format!("{huge}.5")).judge("run --compare tokens -e 1e-6").exits(0);
    let numbers: Vec<_> = (0..300_000).map(|n| n.to_string()).collect();
    w.case("p/1", numbers.join("\n"), numbers.join(" ") + " 5")
        .judge("run")
        .exits(1)
        .omits("only the spacing");
    w.write("solutions/p.sh", "echo 1 > /dev/shm/judge-test-$$ || exit 1");
    if !w.lacks_sandbox() {
        w.judge("run").says(&["denied writing /dev/shm", "--sandbox off"]).omits("[sandbox] read");
    }
    w.case("p/1", "1", "1").write("solutions/p.sh", "cat").shell("TMPDIR= judge run").exits(0);
}

#[test]
fn many_problems_are_each_judged_once_and_then_cached() {
    let w = Workspace::new();
    for n in 0..200 {
        w.case(&format!("q{n}/1"), "1", "1")
            .write(&format!("solutions/q{n}.sh"), format!("cat # {n}"));
    }
    w.judge("check").exits(0);
    let again = w.judge("check --json").exits(0);
    if !w.lacks_sandbox() {
        assert_eq!(again.stdout.matches("\"cached\":true").count(), 200);
    }
}
