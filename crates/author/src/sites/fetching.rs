//! Brings a problem from its site into a problem's folder, or beside a source.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::cancel::Cancel;
use judge_core::error::{Error, OnFile, Result, shown};
use judge_core::files::{
    Blob, FileSet, Overwrite, Scratch, archive, read_text, source_text, visible,
};
use judge_core::model::naming::UNCONFIRMED;
use judge_core::model::{Attempt, words};
use judge_packages::{Problem, add_setting, find_cases, keep_shared_cases};
use judge_toolchain::config::{Settings, Workspace};

use super::address::Address;
use super::advent::{Advent, PuzzlePage, answer_in_parts, real_input};
use super::http::{Body, Client};
use super::site::Site;
use super::{html, kattis};
use crate::cases::Page;

/// The problem that is fetched into. It need not exist before the site has answered.
pub trait Target {
    fn existing(&self) -> Result<Option<Arc<Problem>>>;
    /// Makes it if it is not there. Also returns the files that this wrote.
    fn made(&self, about: &Settings) -> Result<(Arc<Problem>, Vec<PathBuf>)>;
}

/// Returns the files that it wrote, and what to do next.
pub fn fetch(
    address: &Address,
    target: &dyn Target,
    workspace: &Workspace,
    overwrite: Overwrite,
    cancel: Cancel<'_>,
) -> Attempt<(Vec<PathBuf>, String)> {
    let existing = target.existing()?;
    if let Some(problem) = &existing {
        problem.require_writable("fetch it under another name")?;
        let known = problem.origin.settings.url.as_deref().and_then(|url| Address::parse(url).ok());
        if let Some(known) = known.filter(|known| !known.is_same_problem(address, &workspace.sites))
        {
            return Err(Error::usage(format!("{} is the problem at {known}", problem.name))
                .remedy(format!(
                    "give this one a name of its own: judge fetch {} NAME",
                    words::shell_word(&address.to_string())
                ))
                .into());
        }
    }
    let (mut written, next) = match address.site(&workspace.sites) {
        Site::Advent(puzzle) => {
            let advent = Advent::new(puzzle, &workspace.sites.aoc, cancel)?;
            fetch_day(&advent, address, existing, target, overwrite)?
        }
        Site::Kattis => fetch_kattis(address, target, overwrite, cancel)?,
        _ => {
            return Err(Error::usage(format!("{address} is not a day of Advent of Code, or a problem on Kattis")).remedy("for other sites, use `judge listen`, or paste the page into `judge add TARGET --statement -`").into());
        }
    };
    written.sort();
    written.dedup();
    Ok((written, next))
}

/// Makes the problem if need be, and gives it the title and the address that it lacks.
fn settle(target: &dyn Target, about: &Settings) -> Result<(Arc<Problem>, Vec<PathBuf>)> {
    let (problem, mut written) = target.made(about)?;
    let own = &problem.origin.settings;
    for (key, known, value) in [("url", &own.url, &about.url), ("title", &own.title, &about.title)]
    {
        if let Some(value) = value.as_ref().filter(|value| known.is_none() && !value.is_empty()) {
            let quoted = toml::Value::from(visible::line(value)).to_string();
            written.extend(add_setting(&problem.origin.dir, key, &quoted)?);
        }
    }
    Ok((problem, written))
}

fn fetch_day(
    site: &Advent<'_>,
    address: &Address,
    existing: Option<Arc<Problem>>,
    target: &dyn Target,
    overwrite: Overwrite,
) -> Attempt<(Vec<PathBuf>, String)> {
    const STATEMENT: &str = "private/statement.html";
    let is_forced = overwrite == Overwrite::Always;
    let kept_input = existing.as_deref().and_then(real_input).map(|case| case.input.clone());
    let kept_page = existing
        .map(|problem| PuzzlePage { html: source_text(&problem.origin.dir.join(STATEMENT)) });
    let known_parts = kept_page.as_ref().map_or(0, PuzzlePage::parts);
    let page = match kept_page.filter(|page| page.parts() == 2 && !is_forced) {
        Some(whole) => whole,
        None => PuzzlePage::fetch(site)?,
    };
    let new_input =
        (is_forced || kept_input.is_none()).then(|| site.input()).transpose()?.map(Blob::from);

    let about = Settings {
        title: Some(page.title()),
        url: Some(address.to_string()),
        ..Settings::default()
    };
    let (problem, mut written) = settle(target, &about)?;
    let (dir, own_part) = (&problem.origin.dir, problem.origin.part.map(|part| part as usize));
    let mut files = FileSet::of(&dir.join(STATEMENT), page.html.as_str());
    files.keep_private(dir, STATEMENT);
    written.extend(files.write(if known_parts > 0 { Overwrite::Always } else { overwrite })?);
    let input_file = kept_input.unwrap_or_else(|| dir.join("private/real.in"));
    if let Some(input) = new_input {
        written.extend(FileSet::of(&input_file, input).write(overwrite)?);
    }
    let has_answers = problem.cases.iter().any(|case| case.has_given_answer());
    let mut is_in_parts = problem.rules.parts().is_some();
    if !is_in_parts && own_part.is_none() && !has_answers {
        written.extend(answer_in_parts(dir)?);
        is_in_parts = true;
    }

    let mut files = FileSet::default();
    for example in page.examples(&read_text(&input_file)?).into_iter().filter(|example| {
        example.part > known_parts && own_part.is_none_or(|part| part == example.part)
    }) {
        let answer = example.answer.filter(|_| is_in_parts || own_part.is_some()).map(|answer| {
            match (is_in_parts, example.part) {
                (false, _) => format!("{answer}\n"),
                (true, 1) => format!("{answer}\n-\n"),
                (true, _) => format!("-\n{answer}\n"),
            }
        });
        let case = format!("{UNCONFIRMED}/example-{}", example.part);
        let expected = answer.as_deref().map(Blob::from);
        files.add_case(dir, &case, &example.input.as_str().into(), expected.as_ref());
    }
    let examples = files.only_new().write(Overwrite::Never)?;
    let name = problem.handle();
    let mut next = format!(
        "read {}, then `judge run {name}` and `judge submit {name}`",
        shown(&dir.join(STATEMENT))
    );
    if !examples.is_empty() {
        next = format!(
            "the example is a guess from the page: look at it, then `judge confirm {name}`\n{next}"
        );
    }
    written.extend(examples);
    written.extend(keep_shared_cases(&problem)?);
    Ok((written, next))
}

fn fetch_kattis(
    address: &Address,
    target: &dyn Target,
    overwrite: Overwrite,
    cancel: Cancel<'_>,
) -> Attempt<(Vec<PathBuf>, String)> {
    let account = kattis::Account::read().ok().filter(|account| account.is_for(address));
    let origin = account.map_or(address.origin(), |account| account.submit.origin());
    let (client, id) =
        (Client::new(None, cancel), address.step_after(&["problems"]).unwrap_or_default());
    let reply = client.send(&format!("{origin}{}", address.path()), Body::None)?;
    match reply.status {
        200 => {}
        403 | 404 => {
            return Err(Error::usage(format!("Kattis shows no problem at {address}"))
                .remedy("check the address; for a page that needs a login, use `judge listen`")
                .into());
        }
        _ => return Err(reply.unexpected().remedy("try again later").into()),
    }
    let zip =
        client.send(&format!("{origin}/problems/{id}/file/statement/samples.zip"), Body::None)?;
    let samples = match zip.status {
        200 => samples_in(zip.bytes, cancel)?,
        404 => Vec::new(),
        _ => return Err(zip.unexpected().remedy("try again later").into()),
    };
    let title = html::text_in(&reply.text, "h1").trim().to_owned();
    let page = Page::from_site(reply.text, Path::new(&address.to_string()), samples)?;
    let judging = page.found.statement.judging();
    let about = Settings {
        title: Some(title),
        url: Some(address.to_string()),
        time_limit: judging.seconds.and_then(|seconds| seconds.to_string().parse().ok()),
        memory_limit: judging.megabytes.and_then(|size| size.to_string().parse().ok()),
        ..Settings::default()
    };
    let (problem, mut written) = settle(target, &about)?;
    let added = page.add_to(&problem, overwrite)?;
    written.extend(added.written);
    Ok((
        written,
        format!("it has {}: judge run {}", words::count(added.samples, "sample"), problem.handle()),
    ))
}

fn samples_in(zip: Vec<u8>, cancel: Cancel<'_>) -> Result<Vec<judge_statement::Sample>> {
    let scratch = Scratch::new()?;
    let (file, folder) = (scratch.path().join("samples.zip"), scratch.path().join("samples"));
    std::fs::write(&file, zip).writing(&file)?;
    FileSet::make_folder(&folder)?;
    archive::unpack(&file, &folder, cancel).map_err(|_| {
        Error::judge("the samples that Kattis sent are not a sound zip").remedy("try again later")
    })?;
    let cases = find_cases(&folder)?.cases.into_iter().filter(|case| case.is_present());
    cases
        .map(|case| {
            Ok(judge_statement::Sample {
                input: read_text(&case.input)?,
                answer: case.answer.map(|answer| read_text(&answer)).transpose()?,
            })
        })
        .collect()
}
