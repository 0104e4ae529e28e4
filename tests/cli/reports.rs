//! JSON, JUnit, Markdown, HTML and GitHub's annotations.

use crate::support::{SUM, Said, Workspace, repository};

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
            && summary.contains("| Solution | easy (37) | total (37) |")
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
    let counts = "['script, img, link', 'svg', '.cases td.FAIL a[href]', '.cases td.due a[href]'].map(s => doc.querySelectorAll(s).length)";
    assert_eq!(in_browser(&w, "r.html", counts), "0,2,1,1");
    let shown = "[...doc.querySelectorAll('.detail')].filter(d => d.offsetHeight > 0).map(d => [d.querySelector(':target').id, d.innerText.includes('onerror=alert(1)'), d.querySelectorAll('del').length])";
    assert_eq!(in_browser(&w, "r.html", shown), "");
    assert_eq!(in_browser(&w, "r.html#d0-0-1", shown), "d0-0-1,true,2");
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
        assert!(report.contains("private/real") && !report.contains("765432"), "{report}");
    }
}

/// Five problems, of which one has an invalid input, one a wrong main solution and one weak tests.
fn with_planted_faults() -> Workspace {
    let w = Workspace::new();
    for name in ["a", "b", "c", "d", "e"] {
        w.case(&format!("{name}/1"), "1 2\n", "3\n")
            .write(&format!("solutions/{name}.sh"), SUM)
            .write(&format!("solutions/{name}/wrong.sh"), "# judge: expect WA\necho 4");
    }
    w.write("problems/b/input.format", "a: 1..9, b: 5..9\n")
        .write("solutions/c.sh", "echo 5")
        .write("solutions/d/wrong.sh", "# judge: expect WA\necho 3");
    w
}

#[test]
fn what_is_unexpected_is_last_in_the_terminal_and_first_in_files() {
    let w = with_planted_faults();
    let said = w.judge("check --report r.md --report r.html").exits(1);
    let last: Vec<_> =
        said.stdout.lines().skip_while(|line| !line.starts_with("check failed")).skip(1).collect();
    let markdown = w.read("r.md");
    let first: Vec<_> = markdown.lines().filter(|line| !line.is_empty()).skip(1).take(3).collect();
    assert_eq!(last.len(), 3, "{}", said.stdout);
    for (place, (problem, cause)) in
        [("b", "is invalid"), ("c", "got WA"), ("d", "too weak")].into_iter().enumerate()
    {
        assert!(
            last[place].starts_with(&format!("  ✗ {problem}: ")) && last[place].contains(cause),
            "{}",
            last[place]
        );
        assert!(first[place].starts_with(&format!("- ✗ **{problem}**")), "{markdown}");
    }
    needs!("chromium");
    let headings = "[...doc.querySelectorAll('h2')].map(h => h.innerText)";
    assert_eq!(in_browser(&w, "r.html", headings), "✗ b,✗ c,✗ d,✓ a,✓ e");
    assert_eq!(in_browser(&w, "r.html", "doc.querySelectorAll('.cases td.FAIL').length"), "1");
}

#[test]
fn the_page_for_thirty_solutions_on_five_hundred_cases_is_small_and_keeps_every_failure() {
    let w = Workspace::with_sum();
    let mut report = w.write("solutions/sum.sh", "echo 3").judge("check -v --json").json();
    let model = report["results"][0].clone();
    let result = |solution: usize| {
        let case = |number: usize| {
            let fails = solution >= 15 && number.is_multiple_of(5);
            let mut case = model["cases"][usize::from(fails)].clone();
            (case["name"], case["index"]) = (format!("secret/{number}").into(), number.into());
            case["detail"]["input"] =
                format!("{number} {}\n", "123456 ".repeat(20)).repeat(8).into();
            case["detail"]["stderr"] = format!("mark-{solution}-{number}.").into();
            case
        };
        let mut result = model.clone();
        (result["solution"], result["index"]) = (format!("s{solution}.sh").into(), solution.into());
        result["cases"] = (0..500).map(case).collect();
        result
    };
    report["results"] = (0..30).map(result).collect();
    w.write("r.json", report.to_string()).judge("report r.json --report r.html");
    let page = w.read("r.html");
    assert!(page.len() < 3_000_000, "{}", page.len());
    assert_eq!(page.matches("mark-").count(), 15 * 100);
}

#[test]
fn github_gets_no_more_than_it_keeps() {
    let w = Workspace::with_sum();
    for number in 0..14 {
        w.write(
            &format!("solutions/sum/w{number}.sh"),
            "seq -s % 9999 | fold -w 150 | tee /dev/stderr",
        );
    }
    w.write("problems/sum/input.format", "a: 1..9, b: 1..9\n")
        .write("summary.md", "x".repeat((1 << 20) - 5000));
    let said = Said::by(
        w.command("check")
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_STEP_SUMMARY", w.path("summary.md")),
    )
    .exits(1);
    let errors: Vec<_> = said.stdout.lines().filter(|line| line.starts_with("::error")).collect();
    assert_eq!(errors.len(), 10);
    assert!(errors[0].contains("is invalid") && errors[9].contains("6 more errors"), "{errors:?}");
    assert!(errors.iter().all(|error| error.splitn(3, "::").last().unwrap().len() <= 4096));
    let summary = w.read("summary.md");
    assert!(summary.len() <= 1 << 20 && summary.contains("is invalid"));
}

#[test]
fn events_follow_their_schema_and_withhold_private_inputs() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    let schema = compiler
        .compile(repository().join("docs/events.schema.json").to_str().unwrap(), &mut schemas)
        .unwrap();
    let w = Workspace::with_sum();
    w.case("sum/private/real", "7654321 1\n", "0\n").write("problems/sum/9.out", "");
    let kinds = |args: &str, code| {
        let said = w.judge(args).exits(code).omits("7654321");
        let kind = |line: &str| {
            let event: serde_json::Value = serde_json::from_str(line).unwrap();
            schemas.validate(&event, schema).unwrap_or_else(|error| panic!("{line}: {error:#}"));
            event["event"].as_str().unwrap().to_owned()
        };
        said.stdout
            .lines()
            .map(kind)
            .filter(|kind| kind != "progress")
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(kinds("check --events", 1), "start finding plan solution case case case result end");
    assert_eq!(kinds("run nothing --events", 2), "start end");
    w.judge("run --events --json").exits(2).says(&["--report"]);
}
