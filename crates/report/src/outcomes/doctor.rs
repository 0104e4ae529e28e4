//! `doctor`.

use judge_core::error::{Error, Result, exit, shown};
use judge_core::model::Attempt;
use judge_report::{Paint, pad, wording};
use judge_sandbox::{Isolation, SandboxMode};
use judge_toolchain::build::Toolchain;
use serde_json::json;

use crate::context::Context;
use crate::trials;

struct Row {
    name: String,
    /// What was found, or what is wrong and its remedy.
    state: Result<String>,
}

/// A missing compiler is only reported: nobody needs them all. A sandbox that cannot run anything,
/// or that is required and incomplete, is a failure.
pub fn doctor(context: &Context<'_>) -> Attempt<u8> {
    let workspace = &context.workspace;
    let available = Isolation::available();
    let toolchain = |name: &str| {
        let found = Toolchain::resolve(name, workspace, &context.store)?;
        Ok(if found.version.is_empty() { found.path.display().to_string() } else { found.version })
    };
    let mut languages: Vec<_> = workspace.languages.iter().collect();
    languages.sort_by_key(|language| &language.name);
    let toolchains: Vec<_> = (languages.iter())
        .map(|language| Row {
            name: language.name.clone(),
            state: language
                .programs()
                .map(toolchain)
                .collect::<Result<Vec<_>>>()
                .map(|found| found.join("; ")),
        })
        .collect();

    let lacking = |needs| {
        Error::judge(format!("needs {needs}")).remedy(
            "use a kernel that has it; in a container, let its calls through the seccomp profile",
        )
    };
    let defences = available.defences().into_iter();
    let mut protections: Vec<_> = defences
        .map(|defence| Row {
            name: defence.what.into(),
            state: defence
                .active
                .then(|| "restricted".into())
                .ok_or_else(|| lacking(defence.needs)),
        })
        .collect();
    if available.confines() {
        protections
            .push(Row { name: "temporary files and file modes".into(), state: broker(available) });
    }
    let mut is_broken =
        context.sandbox_mode() == SandboxMode::Required && available.shortfall().is_some();
    for (name, trial) in trials::ALL {
        let state = in_words(trial(context, available))?;
        is_broken |= state.is_err();
        protections.push(Row { name: name.into(), state });
    }

    let mut warm_starts = Vec::new();
    for (language, _) in languages
        .iter()
        .zip(&toolchains)
        .filter(|(language, row)| language.starts_warm() && row.state.is_ok())
    {
        warm_starts.push(Row {
            name: language.name.clone(),
            state: in_words(trials::warm_start(context, available, language))?,
        });
    }

    let mut level = format!("{:?}", available.protection()).to_lowercase();
    if available.confines() && !available.has_broker() {
        level += ", but with no broker, so some harmless calls fail";
    }
    for (heading, rows) in [
        ("toolchains".to_owned(), &toolchains),
        ("warm starts".to_owned(), &warm_starts),
        (format!("sandbox: {level}"), &protections),
    ] {
        if rows.is_empty() {
            continue;
        }
        context.global.say(Paint::BOLD.on(heading));
        let width = rows.iter().map(|row| row.name.len()).max().unwrap_or(0);
        for Row { name, state } in rows {
            let (mark, text) = state.as_ref().map_or_else(
                |error| (Paint::WARY.on("missing"), error.to_string()),
                |found| (Paint::GOOD.on("ok     "), found.clone()),
            );
            context.global.say(format!(
                "  {mark} {}  {}",
                Paint::PLAIN.on(pad(name, width)),
                Paint::DIM.lines(text, &" ".repeat(width + 12))
            ));
        }
    }
    context.global.say(format!(
        "{} {}",
        Paint::BOLD.on("cache:"),
        Paint::PLAIN.on(shown(context.store.root()))
    ));
    let described = |rows: &[Row]| -> Vec<_> {
        let text = |row: &Row| row.state.clone().unwrap_or_else(|error| error.to_string());
        rows.iter()
            .map(|row| json!({ "name": row.name, "ok": row.state.is_ok(), "message": text(row) }))
            .collect()
    };
    let fields = json!({ "sandbox": available.protection(), "toolchains": described(&toolchains), "warm_starts": described(&warm_starts), "protections": described(&protections) });
    context.global.conclude(if is_broken { exit::JUDGE_ERROR } else { exit::OK }, fields)
}

fn in_words(tried: Attempt<String>) -> Attempt<Result<String>> {
    Ok(match tried {
        Ok(found) => Ok(found),
        Err(abort) => Err(Error::judge(wording::fault(&abort.into_fault()?))),
    })
}

fn broker(isolation: Isolation) -> Result<String> {
    if isolation.has_broker() {
        return Ok("allowed in a run's own folder".into());
    }
    Err(Error::judge(
        "the sandbox has no seccomp listener, so `tmpfile` and `chmod` fail in programs",
    )
    .remedy("on WSL, turn mirrored networking off in .wslconfig; or pass --sandbox off"))
}
