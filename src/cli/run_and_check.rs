//! `run` and `check`.

use super::add;
use super::args::{Check, Global, Run};
use super::judgement::Request;
use super::select::Variants;
use super::signals::interrupted;
use super::watch::watch;
use crate::cache::Reuse;
use crate::error::exit;
use crate::model::{Attempt, Mode, Severity};
use crate::report::Console;
use crate::run::Options;

pub fn run(global: &Global, args: &Run) -> Attempt<u8> {
    let options = Options {
        mode: Mode::Run,
        fail_fast: args.fail_fast,
        is_cold: args.repeat.is_some(),
        repeat: args.repeat.map_or(1, |n| n.get().into()),
        ..Options::default()
    };
    if !args.judging.events {
        add::offer_first_case(global, &args.judging.problems)?;
    }
    let variants = if args.all { Variants::All } else { Variants::OnlyIfNoMain };
    let request = Request::new(global, &args.judging, variants, options)?;
    if args.watch { watch(request) } else { Ok(once(&request)) }
}

pub fn check(global: &Global, args: &Check) -> Attempt<u8> {
    let options = Options {
        mode: Mode::Check,
        caches_results: true,
        shard: args.shard,
        ..Options::default()
    };
    let mut request = Request::new(global, &args.judging, Variants::All, options)?;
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
    request.outlets.publish(judgement.report, &judgement.root)
}
