//! Every command's JSON follows the schema, and is pinned. `SNAPSHOTS=overwrite cargo test` records it anew.

use rustix::process::Signal;
use serde_json::Value;

use crate::mock_site::{MockSite, ok, reply};
use crate::submitting::with_account;
use crate::support::{Running, SUM, Workspace, eventually, repository, snapshot};

/// Their values differ from run to run, or from machine to machine.
const VARYING: [&str; 19] = [
    "cpu_ms",
    "wall_ms",
    "memory_kib",
    "sandbox",
    "output_file",
    "toolchains",
    "warm_starts",
    "protections",
    "growth",
    "exponent",
    "shape",
    "drivers",
    "startup_ms",
    "points",
    "largest",
    "tenfold_ms",
    "source",
    "predicted_ms",
    "passes_limit_near",
];
/// Their own keys are the user's names.
const MAPS: [&str; 3] = ["sizes", "passes_limit_near", "catch_alone"];

fn keys(value: &Value) -> Vec<&String> {
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(key, value)| {
                [vec![key], if MAPS.contains(&key.as_str()) { Vec::new() } else { keys(value) }]
                    .concat()
            })
            .collect(),
        Value::Array(items) => items.iter().flat_map(keys).collect(),
        _ => Vec::new(),
    }
}

fn mask(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            for (key, value) in fields {
                if VARYING.contains(&key.as_str()) { *value = "…".into() } else { mask(value) }
            }
        }
        Value::Array(items) => items.iter_mut().for_each(mask),
        Value::String(text) if text.contains(".judge/") || text.contains("at the maximum") => {
            *value = "…".into()
        }
        _ => {}
    }
}

#[test]
fn every_commands_json_follows_the_schema_and_is_pinned() {
    needs!("gcc");
    let files =
        ["commands", "result"].map(|name| repository().join(format!("docs/{name}.schema.json")));
    let described = files.each_ref().map(|file| std::fs::read_to_string(file).unwrap()).concat();
    let mut schemas = boon::Schemas::new();
    let schema = boon::Compiler::new().compile(files[0].to_str().unwrap(), &mut schemas).unwrap();

    let w = Workspace::with_sum();
    w.append("judge.toml", "[defaults]\ntime_limit = 30\n")
        .write("problems/sum/problem.toml", "[[generate]]\nname = 'g'\ncommand = 'gen.sh {seed}'\nanswer_from = '../../solutions/sum.sh'")
        .write("problems/sum/gen.sh", "echo $1 5")
        .write("problems/sum/input.format", "a: 1..20, b: 2..22")
        .case("sum/unconfirmed/stress-1", "3 3\n", "6\n")
        .write("mine.sh", "read a b; test $a = $b || echo $((a + b))")
        .write("class/one/sum.sh", SUM)
        .write("more/1.in", "4 4\n")
        .write("more/1.out", "8\n")
        .write("a.c", "int main() {}");
    let commands = [
        "init",
        "new other --lang c",
        "import more --as third",
        "add sum --input more/1.in",
        "accept sum",
        "gen sum",
        "list sum",
        "format sum",
        "run sum --case 1 --report r.json",
        "report r.json",
        "stress sum -s mine.sh --seed 1 --dry-run",
        "scale sum",
        "harden sum --dry-run --max-cases 1 --duration 1h",
        "confirm sum",
        "remove sum 3 stress-1",
        "check sum --case 1",
        "export sum --to kattis -o sum.zip",
        "grade class third sum",
        "bundle a.c",
        "doctor",
        "scale nothing",
        "clean",
    ];
    let mut documents: Vec<_> = commands
        .iter()
        .map(|command| (*command, w.judge(&format!("{command} --json")).json()))
        .collect();
    let listening = Running::start(&w, "listen --port 0 --lang c --json");
    eventually(|| listening.catches_signals().then_some(()));
    listening.end(Signal::INT).exits(130);
    documents.push(("listen", serde_json::from_str(&w.read("../log")).unwrap()));

    let site = MockSite::start(|asked| {
        if asked.line.ends_with(".zip") {
            reply("404 Not Found", "", "")
        } else {
            ok("<h1>Nothing</h1>")
        }
    });
    let w = with_account(w, &site.url, "token");
    documents.push((
        "fetch",
        w.judge_at_home("fetch https://open.kattis.com/problems/nothing --lang c --json").json(),
    ));
    w.script("../bin/wl-copy", "cat > /dev/null");
    documents.push((
        "submit",
        w.shell(
            "PATH=$PWD/../bin:$PATH judge submit sum --url https://example.org/sum --force --json",
        )
        .json(),
    ));

    let mut pinned = String::new();
    for (command, mut document) in documents {
        schemas.validate(&document, schema).unwrap_or_else(|error| panic!("{command}: {error:#}"));
        assert_eq!(document["error"].is_string(), command == "scale nothing", "{document}");
        for key in keys(&document) {
            assert!(
                described.contains(&format!("\"{key}\":")),
                "{command}: the schema lacks {key}"
            );
        }
        mask(&mut document);
        pinned += &format!("======== {command}\n{document:#}\n");
    }
    snapshot("documents.txt", pinned);
    let lacking = serde_json::json!({"schema": 1, "command": "stress", "ok": true, "exit_code": 0, "written": []});
    schemas.validate(&lacking, schema).unwrap_err();
}
