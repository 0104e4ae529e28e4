//! Python programs that lean on start-up and shutdown give the same result warm as with `--cold`, in every role.

use serde_json::Value;

use crate::support::Workspace;

/// Each is meant to write `text` and a line feed to `out`, which is a descriptor or a path. Some
/// lose it, or add to it, in one interpreter or the other.
const ENDINGS: [&str; 36] = [
    "f = open(out, 'w'); print(text, file=f); f.close()",
    "f = open(out, 'w'); print(text, file=f)",
    "f = open(out, 'wb'); f.write(text.encode() + b'\\n')",
    "f = open(out, 'wb', buffering=0); f.write(text.encode() + b'\\n')",
    "write = open(out, 'w').write; write(text + '\\n')",
    "print(text, file=open(out, 'w'))",
    "sys.stdout = open(out, 'w'); print(text)",
    "sys.stdout = io.TextIOWrapper(open(out, 'wb')); print(text)",
    "sys.kept = open(out, 'w'); print(text, file=sys.kept)",
    "import builtins; builtins.kept = open(out, 'w'); print(text, file=kept)",
    "first, second = open(out, 'a'), open(os.dup(1) if out == 1 else out, 'a'); first.write(text); second.write('\\n')",
    "ring = [open(out, 'w')]; ring.append(ring); print(text, file=ring[0]); del ring",
    "ring = [open(out, 'w')]; ring.append(ring); junk = [[] for _ in range(650)]; print(text, file=ring[0]); del ring",
    "ring = [open(out, 'w')]; ring.append(ring); print(text, file=ring[0]); del ring; junk = [[] for _ in range(5000)]",
    "class A:\n def __del__(self): emit()\nkept = A()",
    "class A:\n __slots__ = ()\n def __del__(self): emit()\nkept = A()",
    "class A:\n def __del__(self): emit()\nring = A(); ring.ring = ring; del ring",
    "class A:\n def __del__(self): emit()\nring = A(); ring.ring = ring; del ring; gc.collect()",
    "class A:\n def __del__(self): emit()\ngc.disable(); kept = A()",
    "class A(io.RawIOBase):\n def close(self): emit()\nkept = A()",
    "def steps():\n try: yield\n finally: emit()\nkept = steps(); next(kept)",
    "import weakref\nclass A: pass\nkept = A(); weakref.finalize(kept, emit)",
    "import weakref\nclass A: pass\nring = A(); ring.ring = ring; watch = weakref.ref(ring, lambda _: emit()); del ring",
    "atexit.register(emit)",
    "f = open(out, 'w'); atexit.register(print, text, file=f)",
    "atexit.register(emit); atexit._clear()",
    "atexit.register(os._exit, code); emit()",
    "emit(); os._exit(code)",
    "f = open(out, 'w'); print(text, file=f); os._exit(code)",
    "import threading; threading.Thread(target=emit).start()",
    "import threading; threading.Thread(target=lambda: print(text, file=f)).start() if (f := open(out, 'w')) else 0",
    "import threading; threading.Thread(target=threading.Event().wait, daemon=True).start(); emit()",
    "import threading; sys.setrecursionlimit(10**5); threading.stack_size(1 << 27)\ndown = lambda n: down(n - 1) if n else emit()\nthreading.Thread(target=down, args=[20000]).start()",
    "def down():\n try: down()\n except RecursionError: pass\ndown(); emit()",
    "sys.setrecursionlimit(30); emit()",
    "text = ''.join(sorted({text, ''})); emit()",
];

/// `setup` gives `text`, `out` and the exit `code`. A function keeps the globals in a cycle.
fn program(setup: &str, ending: &str) -> String {
    format!(
        "import sys\nimport atexit, gc, io, os\n{setup}\n\
         def emit(text=text, out=out, open=open):\n with open(out, 'w') as f: f.write(text + '\\n')\n\
         {ending}\nsys.exit(code)\n"
    )
}

/// The fourth run of a program is the first that may be warm.
const RUNS: usize = 4;

/// The places of an ending that writes its text, and of one that loses it.
const SOUND_AND_LOSSY: [usize; 2] = [0, 28];

/// What `look` sees after `args`, warm and then cold, in a workspace with a problem for each ending.
/// Solutions try every ending. The four roles of the jury share them out, and this one has `quarter`.
fn compare(
    extension: &str,
    quarter: Option<usize>,
    (file, setup): (&str, &str),
    settings: &str,
    args: &str,
    look: impl Fn(&Workspace, Value) -> Vec<String>,
) {
    let is_its_share = |place: &usize| {
        !SOUND_AND_LOSSY.contains(place) && quarter.is_none_or(|quarter| place % 4 == quarter)
    };
    let places = SOUND_AND_LOSSY.into_iter().chain((0..ENDINGS.len()).filter(is_its_share));
    let endings: Vec<_> = places.map(|place| ENDINGS[place]).collect();
    let w = Workspace::new();
    w.append("judge.toml", "[defaults]\ntime_limit = 30\n");
    for (number, ending) in endings.iter().enumerate() {
        let dir = format!("problems/{number}");
        w.write(
            &format!("{}.{extension}", file.replace("N", &number.to_string())),
            program(setup, ending),
        )
        .write(&format!("{dir}/problem.toml"), settings.replace("EXT", extension))
        .write(&format!("{dir}/echo.sh"), "echo $1");
        if !file.starts_with("solutions") {
            w.write(&format!("solutions/{number}.sh"), "cat");
        }
        for case in (1..=RUNS).filter(|_| !settings.contains("[[generate]]")) {
            w.case(&format!("{number}/{case}"), format!("{case}\n"), format!("{case}\n"));
        }
    }
    let [warm, cold] = ["", "--cold"].map(|flag| {
        w.shell("find .judge -mindepth 1 -maxdepth 1 ! -name builds -exec rm -r {} +");
        look(&w, w.judge(&format!("{args} {flag} -j 1 --json")).json())
    });
    assert_eq!(cold.len(), endings.len());
    assert_ne!(
        cold[0], cold[1],
        "a program that loses its output must be told from one that does not"
    );
    for ((warm, cold), ending) in warm.iter().zip(&cold).zip(endings) {
        assert_eq!(warm, cold, "{ending}");
    }
}

fn verdicts_and_credit(_: &Workspace, report: Value) -> Vec<String> {
    let of_case = |case: &Value| format!("{} {} ", case["verdict"], case["credit"]);
    let of_result =
        |result: &Value| result["cases"].as_array().unwrap().iter().map(of_case).collect();
    report["results"].as_array().unwrap().iter().map(of_result).collect()
}

/// For each problem, its generated inputs and answers.
fn made_files(w: &Workspace, made: Value) -> Vec<String> {
    let read = |path: &Value| path.as_str().map(|path| w.read(path));
    let of_case = |case: &Value| {
        format!("{:?} {:?} {}", read(&case["input"]), read(&case["answer"]), case["verdict"])
    };
    made["cases"]
        .as_array()
        .unwrap()
        .chunks(RUNS)
        .map(|cases| cases.iter().map(of_case).collect())
        .collect()
}

fn as_solution(extension: &str) {
    compare(
        extension,
        None,
        ("solutions/N", "text, out, code = input(), 1, 0"),
        "",
        "run",
        verdicts_and_credit,
    );
}

fn as_checker(extension: &str) {
    let setup = "text, out, code = '0.5', sys.argv[3] + '/score_multiplier.txt', 42";
    let settings = "checker = 'check.EXT'\nprotocol = 'kattis'";
    compare(extension, Some(0), ("problems/N/check", setup), settings, "run", verdicts_and_credit);
}

fn as_generator(extension: &str) {
    let settings = "[[generate]]\nname = 'g'\ncommand = 'gen.EXT {seed}'\ncount = 4";
    compare(
        extension,
        Some(1),
        ("problems/N/gen", "text, out, code = sys.argv[1], 1, 0"),
        settings,
        "gen",
        made_files,
    );
}

fn as_reference(extension: &str) {
    let settings =
        "[[generate]]\nname = 'g'\ncommand = 'echo.sh {seed}'\ncount = 4\nanswer_from = 'ref.EXT'";
    compare(
        extension,
        Some(2),
        ("problems/N/ref", "text, out, code = input(), 1, 0"),
        settings,
        "gen",
        made_files,
    );
}

/// It accepts the first three inputs, and gives its reason against the fourth.
fn as_validator(extension: &str) {
    let setup = "text, out = input(), 1\ncode = int(text == '4')";
    compare(
        extension,
        Some(3),
        ("problems/N/valid", setup),
        "validator = 'valid.EXT'",
        "check",
        |_, report| {
            let findings = report["findings"].as_array().unwrap();
            let about = |number: usize| {
                let name = number.to_string();
                findings.iter().filter(move |finding| finding["problem"] == name)
            };
            (0..report["results"].as_array().unwrap().len())
                .map(|number| about(number).map(|finding| finding["message"].to_string()).collect())
                .collect()
        },
    );
}

macro_rules! in_both_interpreters {
    ($($role:ident),+) => {$(
        mod $role {
            #[test]
            fn in_cpython() {
                needs!("python3");
                super::$role("py");
            }

            #[test]
            fn in_pypy() {
                needs!("pypy3");
                super::$role("pypy");
            }
        }
    )+};
}

in_both_interpreters!(as_solution, as_checker, as_generator, as_reference, as_validator);

#[test]
fn a_solution_gets_new_hash_seeds_and_a_generator_keeps_one() {
    needs!("python3");
    let w = Workspace::empty();
    w.write("problems/p/gen.py", "print(hash('a'))")
        .write(
            "problems/p/problem.toml",
            "time_limit = 30\n[[generate]]\nname = 'g'\ncommand = 'gen.py {seed}'\ncount = 9",
        )
        .write("solutions/p.py", "print(hash('a'))");
    w.judge("gen p --out made -j 1").exits(0);
    assert!((2..=9).all(|seed| w.read(&format!("made/g/{seed}.in")) == w.read("made/g/1.in")));
    let cases = w.judge("run p -j 1 --json").exits(0).cases();
    let hashes: std::collections::HashSet<_> =
        cases.iter().map(|case| case["detail"]["output"].to_string()).collect();
    assert_eq!(hashes.len(), 9, "{hashes:?}");
}
