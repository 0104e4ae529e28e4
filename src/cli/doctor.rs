//! `doctor`.

use serde_json::json;

use super::context::Context;
use super::signals::interrupted;
use crate::build::{Kind, Source, Toolchain};
use crate::error::{Error, Result, exit, shown};
use crate::files::Blob;
use crate::model::{Attempt, Exit, Limits, MIB};
use crate::report::{Paint, pad, wording};
use crate::run::{Pool, Session};
use crate::sandbox::{Isolation, SandboxMode};

struct Row {
    name: String,
    /// What was found, or what is wrong and its remedy.
    state: Result<String>,
}

/// A missing compiler is only reported: nobody needs them all. A sandbox that cannot run anything,
/// or that is required and incomplete, is a failure.
pub fn doctor(context: &Context<'_>) -> Attempt<u8> {
    let (workspace, available) = (&context.workspace, Isolation::available());
    let toolchain = |name: &str| {
        let found = Toolchain::resolve(name, workspace, &context.store)?;
        Ok(if found.version.is_empty() { found.path.display().to_string() } else { found.version })
    };
    let mut languages: Vec<_> = workspace.languages.iter().collect();
    languages.sort_by_key(|language| &language.name);
    let toolchains: Vec<_> = (languages.into_iter())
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
    let trial = match trial_run(context, available) {
        Ok(found) => Ok(found),
        Err(abort) => Err(Error::judge(wording::fault(&abort.into_fault()?))),
    };
    let is_broken = trial.is_err()
        || (context.sandbox_mode() == SandboxMode::Required && available.shortfall().is_some());
    protections.push(Row { name: "a trial run".into(), state: trial });

    let level = format!("{:?}", available.protection()).to_lowercase();
    for (heading, rows) in
        [("toolchains".to_owned(), &toolchains), (format!("sandbox: {level}"), &protections)]
    {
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
    let fields = json!({ "sandbox": available.protection(), "toolchains": described(&toolchains), "protections": described(&protections) });
    context.global.conclude(if is_broken { exit::JUDGE_ERROR } else { exit::OK }, fields)
}

fn trial_run(context: &Context<'_>, isolation: Isolation) -> Attempt<String> {
    let pool = Pool::new(isolation, 1)?;
    let session = Session::new(
        &context.workspace,
        &context.store,
        pool,
        &[],
        Default::default(),
        &interrupted,
    )?;
    let worker = &mut session.pool.first();
    let source = Source::new(&context.workspace.root, Kind::Command("exit 7".into()));
    let program = crate::evaluate::build_tool(
        &session.builder,
        crate::model::ToolRole::Reference,
        &source,
        worker,
        &interrupted,
    )?;
    let limits = Limits::new(std::time::Duration::from_secs(5), 256 * MIB, MIB);
    let job = program.job([""; 0], &worker.tool_folder.fresh()?, limits);
    let finished = worker.run(job, &Blob::default(), &interrupted)?;
    if finished.run.exit != Exit::Code(7) {
        return Err(Error::judge(format!("/bin/sh did not run properly: {:?}", finished.run.exit))
            .remedy("open the system's folders with `[sandbox] read`, or pass --sandbox off")
            .into());
    }
    Ok("/bin/sh ran under these protections".into())
}
