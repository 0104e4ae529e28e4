//! A program that is forked from a started interpreter must not be able to tell.

use std::collections::HashSet;

use crate::support::Workspace;

const LANGUAGES: [&str; 2] = ["py", "pypy"];

/// The problem `p`, whose cases have the inputs `0` to `count - 1` and the answer `ok`.
fn numbered(count: usize) -> Workspace {
    let w = Workspace::empty();
    w.write("judge.toml", "[defaults]\ntime_limit = 20");
    (0..count).for_each(|number| _ = w.case(&format!("p/{number}"), format!("{number}\n"), "ok\n"));
    w
}

#[test]
fn later_runs_are_warm_unless_that_is_turned_off_and_include_the_start() {
    needs!("python3", "pypy3");
    for extension in LANGUAGES {
        let w = numbered(6);
        w.write(&format!("solutions/p.{extension}"), "print('ok')");
        let said = w.judge("check -j 1 --json").exits(0);
        assert_eq!(said.column("warm"), "null null null true true true");
        let memory: Vec<_> =
            said.cases().iter().map(|case| case["memory_kib"].as_f64().unwrap()).collect();
        assert!((0.85..1.3).contains(&(memory[5] / memory[0])), "{memory:?}");
        for args in ["check --cold", "run --repeat 1", "run --debug"] {
            assert_eq!(
                w.judge(&format!("{args} -j 1 --json")).exits(0).column("warm"),
                ["null"; 6].join(" "),
                "{args}"
            );
        }
    }
}

/// It prints what it can learn of its surroundings, and then changes them.
const LOOKS_AROUND: &str = r#"import collections, random, signal, threading
import os, sys
modules = sorted(sys.modules)
import resource, stat, builtins, gc
def attempt(path):
    try:
        return bool(open(path).read())
    except OSError as error:
        return type(error).__name__
def depth(n=0):
    try:
        return depth(n + 1)
    except RecursionError:
        return n
here = os.getcwd()
print(modules, sys.path, sys.argv, __name__, __file__, sorted(globals()), sys.flags,  depth(), sys._getframe().f_back)
print(sorted((name, value.replace(here, "HERE")) for name, value in os.environ.items()), os.listdir("."), os.umask(0))
print([resource.getrlimit(limit) for limit in (resource.RLIMIT_STACK, resource.RLIMIT_CPU, resource.RLIMIT_FSIZE, resource.RLIMIT_NOFILE)])
print([(stream.seekable(), stream.isatty(), stream.encoding, stream.line_buffering, stat.S_IFMT(os.fstat(stream.fileno()).st_mode)) for stream in (sys.stdin, sys.stdout, sys.stderr)])
print(len(os.listdir("/proc/self/fd")) - int(hasattr(sys, "pypy_version")) < 6, [os.get_inheritable(fd) for fd in range(3)], os.fstat(0).st_size)
print(signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGPIPE), threading.active_count(), gc.isenabled())
print(attempt(os.path.dirname(__file__) + "/../problems/p/0.out"), hasattr(builtins, "mark"), hasattr(collections, "mark"), len(open(0).read()))
builtins.mark = collections.mark = os.environ["MARK"] = "1"
open("left", "w").close()
"#;

#[test]
fn a_warm_run_sees_what_a_cold_one_does() {
    needs!("python3", "pypy3");
    for extension in LANGUAGES {
        let w = numbered(7);
        w.write(&format!("solutions/p.{extension}"), LOOKS_AROUND)
            .write("problems/p/6.args", "'two words' '' é");
        w.judge("accept p 0 1 2 3 4 5 6 --cold --force").exits(0);
        let said = w.judge("run -j 1 --json").exits(0);
        assert_eq!(said.column("warm"), "null null null true true true true", "{extension}");
    }
}

#[test]
fn a_program_that_misbehaves_gets_its_cold_verdict() {
    needs!("python3", "pypy3");
    let misdeeds = [
        ("sys.exit(3)", "RE"),
        ("raise ValueError", "RE"),
        ("os.abort()", "RE"),
        ("os._exit(256 + 1)", "RE"),
        ("atexit.register(print, 'more')", "WA"),
        ("atexit.register(os._exit, 1)", "RE"),
        ("threading.Timer(0.05, print, ['late']).start()", "WA"),
        ("hog = bytearray(b'x') * (int('400') << 20)", "MLE"),
        ("print('x' * (2 << 20))", "OLE"),
        ("sys.stdout.flush(); os.fork() or time.sleep(30) or os._exit(0)", "AC"),
        ("sys.exit()", "AC"),
    ];
    for extension in LANGUAGES {
        for (misdeed, verdict) in misdeeds {
            let w = numbered(6);
            w.write(&format!("solutions/p.{extension}"), format!("import os, sys, threading, time\nimport atexit\nprint('ok')\nif input() == '4':\n    {misdeed}\n"));
            let said = w.judge("run -j 1 --output-limit 1 --json");
            assert_eq!(
                said.column("verdict"),
                format!("AC AC AC AC {verdict} AC"),
                "{extension}: {misdeed}"
            );
            let fifth = if misdeed == "sys.exit()" { "true" } else { "null" };
            assert!(
                said.column("warm").starts_with(&format!("null null null true {fifth}")),
                "{extension}: {misdeed}"
            );
        }
    }
}

#[test]
fn a_failure_that_only_a_warm_start_has_is_noted() {
    needs!("python3");
    let w = numbered(6);
    w.write("solutions/p.py", "import os\nprint('ok' if os.getpgid(0) == os.getpid() else 'warm')");
    w.judge("run -j 1").exits(0).says(&["failed once in a warm start"]);
}

#[test]
fn a_solution_that_fails_now_and_then_gets_no_second_chance() {
    needs!("python3");
    // Each counts its own runs, and fails those that are named.
    let w = numbered(6);
    let count = w.path("count").display().to_string();
    w.write("count", "").write(
        "solutions/p.py",
        format!("with open('{count}', 'a') as f:\n    f.write('.')\n    print('no' if f.tell() in (5, 9) else 'ok')"),
    );
    assert_eq!(w.verdicts("run -j 1 --sandbox off"), "AC AC AC AC WA AC");

    w.write("count", "")
        .write("p.sh", format!("echo >> {count}; test $(wc -l < {count}) = 5 || echo ok"))
        .write("problems/p/check.py", "import sys\nsys.exit(open(sys.argv[2]).read() != 'ok\\n')")
        .write("problems/p/problem.toml", "checker = 'check.py'")
        .append("judge.toml", "\n[languages.sh]\nextensions = ['sh']\nrun = ['sh', '{source}']");
    assert_eq!(w.verdicts("run p -s p.sh -j 1 --sandbox off"), "AC AC AC AC WA AC");
}

#[test]
fn a_generators_runs_share_no_random_sequence() {
    needs!("python3", "pypy3");
    for extension in LANGUAGES {
        let w = numbered(1);
        w.write(
            &format!("problems/p/gen.{extension}"),
            "import random\nimport os\nprint(random.random(), os.getpgid(0) == os.getpid())",
        );
        w.write(
            "problems/p/problem.toml",
            format!("[[generate]]\nname = 'g'\ncommand = 'gen.{extension} {{seed}}'\ncount = 9"),
        );
        w.judge("gen p --out made -j 1").exits(0);
        let inputs: HashSet<_> = (1..=9).map(|seed| w.read(&format!("made/g/{seed}.in"))).collect();
        assert_eq!(
            (inputs.len(), inputs.iter().filter(|input| input.contains("False")).count()),
            (9, 6),
            "{inputs:?}"
        );
    }
}

#[test]
fn a_module_of_the_users_is_never_shared_and_its_edits_are_seen() {
    needs!("python3");
    let w = numbered(6);
    w.write("solutions/p.py", "import heapq\n").write("solutions/heapq.py", "print('ok')");
    assert_eq!(w.judge("check p -j 1 --json").exits(0).column("warm"), ["null"; 6].join(" "));
    w.write("solutions/p.py", "if input() == '5':\n    import _late\nprint('ok')")
        .write("solutions/_late.py", "");
    assert!(w.judge("check p -j 1 --json").exits(0).column("warm").ends_with("true"));
    assert_eq!(
        w.write("solutions/_late.py", "print(1)").verdicts("check p -j 1"),
        "AC AC AC AC AC WA"
    );
}

#[test]
fn where_warming_fails_runs_are_cold_and_doctor_says_why() {
    needs!("python3");
    let w = numbered(6);
    w.judge("doctor").says(&["runs are forked from a started interpreter"]);
    w.append(
        "judge.toml",
        "\n[languages.python]\nrun = ['python3', '-S', '{source}']\nwarm_start = 'python'",
    )
    .write("solutions/p.py", "print('ok')");
    assert_eq!(w.judge("run -j 1 --json").exits(0).column("warm"), ["null"; 6].join(" "));
    w.judge("doctor").exits(0).says(&["no warm start: the program did not wait"]);
}

#[test]
fn a_warm_run_that_may_be_inexact_is_repeated_and_not_called_a_failure() {
    needs!("python3");
    let w = numbered(6);
    w.write("solutions/p.py", "class A:\n    def __del__(self): pass\na = A()\nprint('ok')");
    w.judge("run -j 1").exits(0).omits("warm start");
}
