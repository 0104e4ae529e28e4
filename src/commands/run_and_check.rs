//! `run` and `check`.

use judge_core::error::exit;
use judge_core::model::{Attempt, Mode, Severity};
use judge_engine::run::Options;
use judge_report::Console;
use judge_toolchain::cache::Reuse;

use super::add;
use crate::flags::args::{Check, Global, Run};
use crate::judgement::Request;
use crate::select::Variants;
use crate::signals::interrupted;
use crate::watch::watch;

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
