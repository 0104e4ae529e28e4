//! `run`, `check` and `report`.

use judge_core::error::{Result, exit, shown};
use judge_core::model::{Attempt, Mode, Severity};
use judge_engine::run::Options;
use judge_report::{Console, Outlets, Report, Stdout, Terminal, merge};
use judge_toolchain::cache::Reuse;

use super::cases::offer_first_case;
use crate::context::current_folder;
use crate::flags::args::{Check, Global, Merge, Run};
use crate::judgement::Request;
use crate::select::Variants;
use crate::signals::interrupted;
use crate::watch::watch;

pub fn run(global: &Global, args: &Run, outlets: &Outlets) -> Attempt<u8> {
    let options = Options {
        mode: Mode::Run,
        fail_fast: args.fail_fast,
        is_cold: args.repeat.is_some(),
        repeat: args.repeat.map_or(1, |times| times.get().into()),
        ..Options::default()
    };
    if !args.judging.events {
        offer_first_case(global, &args.judging.problems)?;
    }
    let variants = if args.all { Variants::All } else { Variants::OnlyIfNoMain };
    let request = Request::new(global, &args.judging, variants, options, outlets)?;
    if args.watch { watch(request) } else { Ok(once(&request)) }
}

pub fn check(global: &Global, args: &Check, outlets: &Outlets) -> Attempt<u8> {
    let options = Options {
        mode: Mode::Check,
        caches_results: true,
        shard: args.shard,
        ..Options::default()
    };
    let mut request = Request::new(global, &args.judging, Variants::All, options, outlets)?;
    if args.fresh {
        request.session_options.reuse = Reuse::ToolchainOnly;
    }
    Ok(once(&request))
}

fn once(request: &Request<'_>) -> u8 {
    let judgement = request.judge(&interrupted);
    if judgement.report.exit_code == exit::INTERRUPTED && Console::write_failure().is_none() {
        Console::warn(Severity::Note, "interrupted");
    }
    judgement.report.publish(&request.outlets, &judgement.root)
}

pub fn report(args: &Merge, outlets: &Outlets) -> Attempt<u8> {
    let parts = args.files.iter().map(|path| Ok((shown(path), Report::load(path)?)));
    let report = merge(parts.collect::<Result<_>>()?)?;
    if let Stdout::Person(verbosity) = outlets.stdout {
        Terminal::new(report.command, verbosity).replay(&report);
    }
    if let Some(error) = &report.error {
        Console::warn(Severity::Error, error);
    }
    // The document is that of the run which was split.
    let command = if report.command == Mode::Run { "run" } else { "check" };
    Ok(report.publish(&Outlets { command: command.into(), ..outlets.clone() }, &current_folder()?))
}
