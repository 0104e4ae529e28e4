//! JSON, JUnit, Markdown, HTML and GitHub's annotations.

use crate::support::{Said, Workspace, repository};

const HOSTILE: &[u8] =
    b"</script><img src=x onerror=alert(1)>]]>\n::error::boo ##[error]boo\n```\n\x1b[31m\0\xff&|\n";

/// A solution that fails as expected, one that fails against its expectation, and one that does not build.
fn hostile() -> Workspace {
    let w = Workspace::new();
    w.case("p/<b>&|,::x", HOSTILE, "fine\n")
        .case("p/2", "ok", "ok")
        .write("solutions/p.sh", "tee /dev/stderr");
    w.write("solutions/p/wrong.sh", "# judge: expect WA\ncat")
        .write("solutions/p/broken.rs", HOSTILE);
    w.write("problems/p/problem.toml", "[[group]]\nname = \"easy\"\ncases = [\"2\"]\npoints = 37");
    w
}

#[test]
fn json_follows_its_schema() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    let schema = compiler
        .compile(repository().join("docs/result.schema.json").to_str().unwrap(), &mut schemas)
        .unwrap();
    let w = hostile();
    w.write("problems/p/9.out", "")
        .case("q/1", "1\n2", "1\n?")
        .write("problems/q/problem.toml", "parts = 2")
        .write("solutions/q.sh", "cat");
    for args in ["check", "run -v", "check --shard 1/2", "run nothing", "run --no-such-flag"] {
        let said = w.judge(&format!("{args} --json"));
        let report = said.json();
        schemas.validate(&report, schema).unwrap_or_else(|error| panic!("{args}: {error:#}"));
        assert_eq!(
            (report["ok"] == true, report["exit_code"].as_i64()),
            (said.code == Some(0), said.code.map(Into::into))
        );
        // Later versions may add fields, so the schema allows any; today's must all be in it.
        let described =
            std::fs::read_to_string(repository().join("docs/result.schema.json")).unwrap();
        let mut values = vec![&report];
        while let Some(value) = values.pop() {
            value
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(key, _)| assert!(described.contains(&format!("\"{key}\":")), "{key}"));
            values.extend(
                value
                    .as_object()
                    .into_iter()
                    .flat_map(|map| map.values())
                    .chain(value.as_array().into_iter().flatten()),
            );
        }
    }
    assert!(
        schemas
            .validate(
                &serde_json::json!({ "schema": 1, "ok": true, "sandbox": "some", "results": [] }),
                schema
            )
            .is_err()
    );
}

#[test]
fn a_real_junit_parser_sees_expected_failures_as_passes() {
    needs!("junitparser");
    let w = hostile();
    w.judge("check --report r.xml").exits(1);
    w.shell("junitparser merge r.xml merged.xml").exits(0);
    w.shell("junitparser verify r.xml").exits(1);
    let xml = w.read("merged.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let suites = document.descendants().filter(|node| node.has_tag_name("testsuite"));
    assert_eq!(
        suites.map(|suite| suite.attribute("failures").unwrap()).collect::<Vec<_>>(),
        ["1", "1", "0"]
    );
    assert!(
        document
            .descendants()
            .any(|node| node.text().is_some_and(|text| text.contains("alert(1)>]]>")))
            && xml.contains("37/37")
    );
    w.shell("judge check p -s solutions/p/wrong.sh --report r.xml; junitparser verify r.xml")
        .exits(0);
}

#[test]
fn github_gets_annotations_and_a_summary_but_no_commands_from_solutions() {
    let w = hostile();
    let in_actions = |args: &str| {
        Said::by(
            w.command(args)
                .env("GITHUB_ACTIONS", "true")
                .env("GITHUB_STEP_SUMMARY", w.path("summary.md"))
                .env("GITHUB_WORKSPACE", w.root.parent().unwrap()),
        )
    };
    let said = in_actions("check").exits(1).omits("##[").omits("\x1b");
    let commands: Vec<_> = said
        .stdout
        .lines()
        .filter(|line| line.trim_start().starts_with("::"))
        .map(|line| line.split(',').next().unwrap())
        .collect();
    assert_eq!(
        commands,
        ["::error file=work/solutions/p.sh", "::error file=work/solutions/p/broken.rs"]
    );
    let summary = w.read("summary.md");
    assert!(
        summary.contains("| FAIL | p | solutions/p.sh | WA |")
            && summary.contains("easy 37/37")
            && summary.contains("````text"),
        "{summary}"
    );
    assert!(
        !summary.split("````").step_by(2).any(|outside| outside.contains("<b>"))
            && !summary.contains(['\0', '\x1b'])
    );
    assert_eq!(in_actions("check --json").omits("##[").json()["ok"], false);
}

#[test]
fn a_report_that_cannot_be_written_fails_before_any_judging() {
    let w = hostile();
    for path in ["missing/r.json", "r.pdf", "problems.html"] {
        w.write("problems.html/file", "")
            .judge(&format!("check --report {path}"))
            .exits(2)
            .says(&[path, "help:"]);
    }
    assert!(!w.path(".judge").exists());
}

/// Opens `page` at `fragment` in a frame, and returns what `expression` makes of its `doc`.
fn in_browser(w: &Workspace, page: &str, expression: &str) -> String {
    let probe = format!(
        "<iframe src='{page}' width=1200 height=800 onload=\"const doc = this.contentDocument; document.title = '«' + ({expression}) + '»'\"></iframe>"
    );
    w.write("probe.html", format!("<meta charset=utf-8>{probe}"));
    let flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync --allow-file-access-from-files --no-sandbox";
    let said = w.shell(&format!("HOME=$TMPDIR chromium {flags} --user-data-dir=$TMPDIR/browser --dump-dom file://$PWD/probe.html")).exits(0);
    said.stdout.split_once("<title>«").unwrap().1.split_once('»').unwrap().0.into()
}

#[test]
fn the_page_keeps_output_as_text_and_opens_details_by_link() {
    needs!("chromium");
    let w = hostile();
    w.judge("check --report r.html").exits(1);
    let counts = "['script, img, link', 'svg', '.cases td.WA a[href]', '.cases td.AC a[href]'].map(s => doc.querySelectorAll(s).length)";
    assert_eq!(in_browser(&w, "r.html", counts), "0,2,2,2");
    let shown = "[...doc.querySelectorAll('.detail')].filter(d => d.offsetHeight > 0).map(d => [d.id, d.innerText.includes('onerror=alert(1)'), d.querySelectorAll('del').length])";
    assert_eq!(in_browser(&w, "r.html", shown), "");
    assert_eq!(in_browser(&w, "r.html#d0-0-1", shown), "d0-0-1,true,1");
}

#[test]
fn ten_thousand_cases_are_folded_into_pages() {
    needs!("chromium");
    let w = Workspace::with_sum();
    let mut report = w.judge("check --json").json();
    let case = report["results"][0]["cases"][0].clone();
    let numbered = |n: usize| {
        let mut case = case.clone();
        (case["name"], case["index"]) = (n.to_string().into(), n.into());
        case
    };
    report["results"][0]["cases"] = (0..10_000).map(numbered).collect();
    w.write("r.json", report.to_string()).judge("report r.json --report r.html").exits(0);
    let counts = "['.cases tbody tr', 'details', 'details[open]', 'circle'].map(s => doc.querySelectorAll(s).length)";
    assert_eq!(in_browser(&w, "r.html", counts), "10000,20,0,2");
}

#[test]
fn a_private_input_stays_out_of_reports() {
    let w = Workspace::with_sum();
    w.case("sum/private/real", "7654321 1\n", "0\n");
    w.judge("check --report r.json --report r.xml --report r.md --report r.html")
        .exits(1)
        .says(&["7654321"]);
    for report in ["r.json", "r.xml", "r.md", "r.html"].map(|file| w.read(file)) {
        assert!(report.contains("7654322") && !report.contains("7654321"), "{report}");
    }
}
