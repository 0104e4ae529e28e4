//! Cases that another tool keeps in one file: cph, CompetiTest, cargo-compete and FastOlympicCoding.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use judge_core::compare::{Spacing, Tolerance};
use judge_core::error::{Error, OnFile, Result};
use judge_core::files::{Decoded, Digest, Part, Store, entries, name_of, write_atomically};
use judge_core::model::{MIB, Seconds};
use judge_toolchain::config::{NamedFiles, Settings};
use serde::Deserialize;

use super::layout::{Layout, Stock};
use crate::cases::pairing::Found;
use crate::problem::case::Case;

const LARGEST_FILE: u64 = 256 * MIB;

/// What one such file says.
#[derive(Default)]
pub struct Stored {
    /// Each case's name, input and answer.
    cases: Vec<(String, String, Option<String>)>,
    pub settings: Settings,
    /// Its absolute and its relative error may differ, as those of a setting cannot.
    pub tolerance: Option<Tolerance>,
    /// What it asks for that judge does not do.
    pub unsupported: Vec<&'static str>,
}

type Reader = fn(&Path) -> Result<Stored>;

/// Each file of the source's, and what it says. The cases are copied into `store`.
pub fn find(layout: &Layout<'_>, store: &Store) -> Result<Vec<(Stock, Stored)>> {
    let stem = &layout.stem;
    let mut files: Vec<(PathBuf, Reader)> =
        Vec::from_iter(cph_file(layout.source).map(|file| (file, cph as Reader)));
    for base in &layout.bases {
        for folder in [base.clone(), base.join("testcases"), base.join("TestCases")] {
            files.push((folder.join(format!("{stem}.testcases")), competitest));
            for ending in ["__tests", ":tests"] {
                files.push((folder.join(name_of(layout.source) + ending), fast_olympic_coding));
            }
        }
        files.push((base.join(format!("testcases/{stem}.yml")), cargo_compete));
    }
    let mut all = Vec::new();
    // Some file systems take `testcases` and `TestCases` for one folder.
    let mut seen = HashSet::new();
    files.retain(|(file, _)| file.canonicalize().is_ok_and(|real| seen.insert(real)));
    for (file, read) in files.into_iter().filter(|(file, _)| file.is_file()) {
        if file.metadata().reading(&file)?.len() > LARGEST_FILE {
            return Err(Error::in_file(&file, "it is larger than 256 MiB")
                .remedy("keep large cases as NAME.in and NAME.out"));
        }
        let stored = read(&file)?;
        let found = Found { cases: unpack(&stored, &file, store)?, ..Found::default() };
        all.push((Stock { place: file, is_whole: true, found }, stored));
    }
    Ok(all)
}

fn unpack(stored: &Stored, file: &Path, store: &Store) -> Result<Vec<Case>> {
    let folder = store.folder(Part::Packages)?.join(Digest::of(&stored.cases));
    let write = |name: String, text: &String| {
        let path = folder.join(name);
        if !std::fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            write_atomically(&path, text.as_bytes()).writing(&path)?;
        }
        Ok::<_, Error>(path)
    };
    let mut cases = Vec::new();
    for (index, (name, input, answer)) in stored.cases.iter().enumerate() {
        // These tools save an answer that was never typed as an empty one.
        let answer = answer.as_ref().filter(|answer| !answer.trim().is_empty());
        let answer = answer.map(|text| write(format!("{index}.out"), text)).transpose()?;
        let mut case = Case::new(name.clone(), write(format!("{index}.in"), input)?, answer);
        case.extras_mut().kept_in = Some(file.into());
        cases.push(case);
    }
    Store::touch(&folder);
    Ok(cases)
}

fn text_of(file: &Path) -> Result<String> {
    Decoded::open(file, false)?.blob.to_text().reading(file)
}

fn unreadable(file: &Path, tool: &str, why: impl std::fmt::Display) -> Error {
    Error::in_file(file, format!("it is not as {tool} writes it: {why}"))
        .remedy(format!("save the cases again in {tool}, or remove the file"))
}

/// Its name has a hash of the source's path, which is stale once the folder has moved. So the newest counts.
fn cph_file(source: &Path) -> Option<PathBuf> {
    let start = format!(".{}_", name_of(source));
    let is_its = |file: &PathBuf| {
        let name = name_of(file);
        let hash = name.strip_prefix(&start).and_then(|rest| rest.strip_suffix(".prob"));
        hash.is_some_and(|hash| !hash.contains('.'))
    };
    let files = entries(&source.with_file_name(".cph")).into_iter().filter(is_its);
    files.max_by_key(|file| file.metadata().and_then(|meta| meta.modified()).ok())
}

#[derive(Deserialize)]
struct Test {
    #[serde(alias = "in")]
    input: Option<String>,
    #[serde(alias = "out")]
    output: Option<String>,
    name: Option<String>,
    timelimit: Option<serde::de::IgnoredAny>,
    r#match: Option<serde::de::IgnoredAny>,
}

impl Test {
    fn into_case(self, unnamed: String) -> (String, String, Option<String>) {
        let name = self.name.filter(|name| NamedFiles::is_plain_name(name));
        (name.unwrap_or(unnamed), self.input.unwrap_or_default(), self.output)
    }
}

fn cph(file: &Path) -> Result<Stored> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Prob {
        url: Option<String>,
        tests: Vec<Test>,
        time_limit: Option<f64>,
        memory_limit: Option<f64>,
        interactive: Option<bool>,
        custom_checker_path: Option<String>,
    }
    let prob: Prob =
        serde_json::from_str(&text_of(file)?).map_err(|why| unreadable(file, "cph", why))?;
    // cph trims an answer before it compares.
    let trimmed = |test: Test| Test {
        output: test.output.map(|text| text.trim_start_matches(['\r', '\n']).into()),
        ..test
    };
    let unsupported = [
        (prob.interactive == Some(true), "`interactive`"),
        (prob.custom_checker_path.is_some_and(|path| !path.is_empty()), "`customCheckerPath`"),
    ];
    Ok(Stored {
        cases: (1..)
            .zip(prob.tests)
            .map(|(number, test)| trimmed(test).into_case(format!("cph-{number}")))
            .collect(),
        settings: Settings {
            // For a problem that was made by hand, it is the source's path.
            url: prob.url.filter(|url| url.starts_with("http")),
            time_limit: prob.time_limit.and_then(|ms| format!("{ms}ms").parse().ok()),
            memory_limit: prob.memory_limit.and_then(|mib| mib.to_string().parse().ok()),
            ..Settings::default()
        },
        unsupported: unsupported
            .into_iter()
            .filter_map(|(is_set, key)| is_set.then_some(key))
            .collect(),
        tolerance: None,
    })
}

fn fast_olympic_coding(file: &Path) -> Result<Stored> {
    #[derive(Deserialize)]
    struct Entry {
        test: String,
        #[serde(default)]
        correct_answers: BTreeSet<String>,
    }
    let entries: Vec<Entry> = serde_json::from_str(&text_of(file)?)
        .map_err(|why| unreadable(file, "FastOlympicCoding", why))?;
    // With several right answers, an output that differs from one of them proves nothing.
    let case = |(number, mut entry): (u64, Entry)| {
        let answer = entry.correct_answers.pop_first().filter(|_| entry.correct_answers.is_empty());
        (format!("test-{number}"), entry.test, answer)
    };
    Ok(Stored { cases: (1..).zip(entries).map(case).collect(), ..Stored::default() })
}

fn competitest(file: &Path) -> Result<Stored> {
    let bytes = std::fs::read(file).reading(file)?;
    // Lua has one kind of table, and writes it as a list if its keys count from 1.
    let as_list =
        || rmp_serde::from_slice::<Vec<Test>>(&bytes).map(|list| (1..).zip(list).collect());
    let tests: BTreeMap<u64, Test> = rmp_serde::from_slice(&bytes)
        .or_else(|_| as_list())
        .map_err(|why| unreadable(file, "CompetiTest", why))?;
    let cases =
        tests.into_iter().map(|(number, test)| test.into_case(format!("competitest-{number}")));
    Ok(Stored { cases: cases.collect(), ..Stored::default() })
}

fn cargo_compete(file: &Path) -> Result<Stored> {
    #[derive(Deserialize)]
    struct Suite {
        r#type: String,
        timelimit: Option<String>,
        #[serde(default)]
        r#match: serde_json::Value,
        #[serde(default)]
        cases: Vec<Test>,
    }
    let suite: Suite = serde_saphyr::from_str(&text_of(file)?)
        .map_err(|why| unreadable(file, "cargo-compete", why))?;
    let rule = &suite.r#match;
    // A time is written in several units at once, as in `2s 500ms`.
    let time =
        suite.timelimit.iter().flat_map(|text| text.split_whitespace()).map(str::parse::<Seconds>);
    let time: Vec<_> =
        time.collect::<Result<_, _>>().map_err(|why| unreadable(file, "cargo-compete", why))?;
    let [relative, absolute] =
        ["relative_error", "absolute_error"].map(|key| rule["Float"][key].as_f64().unwrap_or(0.0));
    let settings = Settings {
        time_limit: time.into_iter().reduce(|sum, more| Seconds(sum.0 + more.0)),
        compare: match rule.as_str() {
            Some("Exact") => Some(Spacing::Exact),
            Some("SplitWhitespace") => Some(Spacing::Tokens),
            _ => None,
        },

        ..Settings::default()
    };
    let unsupported = [
        (suite.r#type != "Batch", "a `type` other than Batch"),
        (rule.get("Checker").is_some(), "`Checker`"),
        (
            suite.cases.iter().any(|case| case.timelimit.is_some() || case.r#match.is_some()),
            "a case's own `timelimit` or `match`",
        ),
    ];
    Ok(Stored {
        cases: (1..)
            .zip(suite.cases)
            .map(|(number, test)| test.into_case(format!("case-{number}")))
            .collect(),
        settings,
        tolerance: rule.get("Float").map(|_| Tolerance { relative, ..Tolerance::new(absolute) }),
        unsupported: unsupported
            .into_iter()
            .filter_map(|(is_set, key)| is_set.then_some(key))
            .collect(),
    })
}
