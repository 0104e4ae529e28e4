//! `submit`.

use std::sync::Once;
use std::time::Duration;

use judge_author::Bundle;
use judge_author::sites::advent::{Advent, Guess, Ruling};
use judge_author::sites::{Address, Site, clipboard, extension, kattis};
use judge_core::cancel::stop_if;
use judge_core::error::{Error, Result, exit, shown};
use judge_core::model::{Attempt, Verdict, words};
use judge_engine::run::{Options, Session};
use judge_packages::Selection;
use judge_report::outcomes::Submitted;
use judge_report::{CaseResult, Outcome, Outlets, Paint, Report};
use judge_toolchain::build::Kind;

use crate::context::Context;
use crate::flags::args::{Judging, Problems};
use crate::flags::sites::Submit;
use crate::judgement::Request;
use crate::prompt::agrees;
use crate::select::{self, Variants};
use crate::signals::interrupted;

/// With nobody at the terminal, a longer wait is an error.
const LONGEST_UNATTENDED_WAIT: Duration = Duration::from_secs(60);

/// A solution that has been judged, on its way to a site.
struct Sending<'a> {
    context: &'a Context<'a>,
    args: &'a Submit,
    address: Address,
    selection: Selection,
    session: Session<'a>,
    report: Report,
}

pub fn submit(
    context: &Context<'_>,
    args: &Submit,
    outlets: &Outlets,
) -> Attempt<Outcome<'static, Submitted>> {
    let catalog = context.catalog()?;
    let (problem, solution) =
        select::one_solution(&catalog, args.problem.as_ref(), &args.solutions)?;
    let url = args.url.as_ref().or(problem.origin.settings.url.as_ref()).ok_or_else(|| {
        let settings = shown(&problem.origin.dir.join("problem.toml"));
        Error::usage(format!("nothing says which site {} is from", problem.handle()))
            .remedy(format!("pass --url with its page, or write `url = \"…\"` in {settings}"))
    })?;
    let address = Address::parse(url)?;
    let selection = select::selection(&catalog, &problem, &args.overrides, vec![solution])?;
    let report = judge_first(context, args, outlets)?;
    let session = context.session(&[problem], args.solutions.profile())?;
    let sending = Sending { context, args, address, selection, session, report };
    let submitted = match sending.address.site(&context.workspace.sites) {
        Site::Advent(puzzle) => {
            sending.answer(&Advent::new(puzzle, &context.workspace.sites.aoc, &interrupted)?)
        }
        Site::Kattis => sending.send_to_kattis(),
        Site::Extension => sending.hand_to_extension(),
        Site::Other => sending.copy_to_clipboard(),
    };
    Ok(submitted?.outcome())
}

/// As `run` does.
fn judge_first(context: &Context<'_>, args: &Submit, outlets: &Outlets) -> Attempt<Report> {
    let judging = Judging {
        problems: Problems::named(args.problem.as_ref()),
        solutions: args.solutions.clone(),
        overrides: args.overrides.clone(),
        ..Judging::default()
    };
    let (variants, options) = (Variants::OnlyIfNoMain, Options::default());
    let request = Request::new(context.global, &judging, variants, options, outlets)?;
    let judgement = request.judge(&interrupted);
    stop_if(&interrupted)?;
    if outlets.is_for_person() {
        judgement.report.clone().publish(outlets, &judgement.root);
    }
    Ok(judgement.report)
}

impl Sending<'_> {
    fn name(&self) -> &str {
        &self.selection.solutions[0].name
    }

    fn language(&self) -> Result<&str> {
        Ok(match &self.selection.solutions[0].runnable()?.kind {
            Kind::Code(code) => &code.language.name,
            _ => "rust",
        })
    }

    fn refuse_if(&self, fails: bool) -> Result<()> {
        if !fails || self.context.global.force {
            return Ok(());
        }
        let what = if self.report.exit_code > exit::FAILED {
            "could not be judged"
        } else {
            "fails its cases"
        };
        Err(Error::failed(format!("{} {what}, so nothing was sent", self.name()))
            .remedy("pass --force to send it all the same"))
    }

    fn bundle(&self) -> Attempt<Bundle> {
        self.refuse_if(self.report.exit_code != exit::OK)?;
        let bundle = judge_author::bundle(&self.session, &self.selection)?;
        // The source may have changed since it was judged.
        self.refuse_if(bundle.fails)?;
        if !bundle.crates.is_empty() {
            let crates = words::some_of(&bundle.crates);
            self.context.global.note(format!("the site must offer these crates: {crates}"));
        }
        Ok(bundle)
    }

    /// `what` says what goes where.
    fn get_consent(&self, what: &str) -> Attempt<()> {
        if self.args.yes {
            self.context.global.say(format!("sending {}", Paint::PLAIN.on(what)));
            return Ok(());
        }
        let agreed = agrees(&format!("Send {}?", Paint::PLAIN.on(what)));
        stop_if(&interrupted)?;
        match (agreed, self.context.is_attended()) {
            (true, _) => Ok(()),
            (false, true) => Err(Error::failed("nothing was sent").into()),
            (false, false) => Err(Error::usage("nothing was sent, since nobody agreed to it")
                .remedy("pass --yes")
                .into()),
        }
    }

    fn describe(&self, bundle: &Bundle, language: &str) -> String {
        format!("{} ({language}, {})", self.name(), words::size(bundle.text.len() as u64))
    }

    fn send_to_kattis(&self) -> Attempt<Submitted> {
        let (account, global) = (kattis::Account::read()?, self.context.global);
        account.require_same_host(&self.address)?;
        let (bundle, source) = (self.bundle()?, self.selection.solutions[0].runnable()?);
        let (language, file) = (self.language()?, source.main_file().unwrap_or(&source.path));
        let submission = kattis::Submission::new(&self.address, language, file, &bundle.text)?;
        let what = self.describe(&bundle, submission.language);
        let place = format!("{} on {}", submission.problem, account.submit.host());
        self.get_consent(&format!("{what} to {place}, as {}", account.user))?;
        let (console, announced) = (global.progress(), Once::new());
        let (page, status) = submission.send(&account, &interrupted, |page, status| {
            announced.call_once(|| {
                console.suspend(|| global.say(format!("sent: {}", Paint::PLAIN.on(page))))
            });
            console.set_status(status.line());
        })?;
        Ok(Submitted {
            accepted: Some(status.is_accepted()),
            verdict: Some(status.name()),
            details: status.feedback(),
            ..Submitted::new("kattis", page, status.line())
        })
    }

    fn hand_to_extension(&self) -> Attempt<Submitted> {
        let (bundle, site, language) =
            (self.bundle()?, &self.context.workspace.sites.codeforces, self.language()?);
        let compiler = extension::compiler(language, site)?;
        let what = self.describe(&bundle, language);
        self.get_consent(&format!("{what} to {}, through your browser", self.address))?;
        extension::hand_over(&self.address, &bundle.text, compiler, site, &interrupted, || {
            self.context.global.say("waiting for the cph-submit extension")
        })?;
        let message = "the extension has it; the verdict will be in your browser";
        Ok(Submitted::new("extension", self.address.to_string(), message.into()))
    }

    fn copy_to_clipboard(&self) -> Attempt<Submitted> {
        let (bundle, address) = (self.bundle()?, &self.address);
        let by_hand = format!(
            "install wl-clipboard or xclip; or upload the file of `judge bundle {} -o FILE` at {address}",
            self.selection.problem.handle()
        );
        clipboard::copy(&bundle.text).map_err(|error| error.remedy(by_hand))?;
        let what = self.describe(&bundle, self.language()?);
        let message = format!("{what} is on the clipboard; paste it at {address}");
        Ok(Submitted::new("clipboard", address.to_string(), message))
    }

    fn answer(&self, site: &Advent<'_>) -> Attempt<Submitted> {
        let cases = || self.report.results.iter().flat_map(|result| &result.cases);
        let fails = self.report.exit_code != exit::OK;
        self.refuse_if(
            fails && (self.report.exit_code > exit::FAILED || cases().next().is_none()),
        )?;
        let guess =
            Guess::make(site, &self.session, &self.selection, self.args.part.map(Into::into))?;
        // The other part may be unwritten.
        let fails_this_part = |case: &CaseResult| match case.parts.get(guess.part - 1) {
            Some(part) if case.verdict == Verdict::Wa => part.is_failure(),
            _ => case.verdict.is_failure(),
        };
        self.refuse_if(cases().any(fails_this_part))?;
        let ruling =
            if guess.is_known_right()? { Ruling::Right } else { self.send_guess(&guess, site)? };
        let is_right = ruling == Ruling::Right;
        let message = format!("{} is {} for part {}", guess.answer, ruling.words(), guess.part);
        let mut submitted = Submitted::new("aoc", site.url.clone(), message);
        if is_right {
            submitted.add_written(&guess.record()?);
        }
        if is_right && guess.part == 1 {
            let page = words::shell_word(&self.address.to_string());
            submitted.details =
                format!("next: judge fetch {page} {}", self.selection.problem.handle());
        }
        Ok(Submitted {
            accepted: Some(is_right),
            verdict: Some(ruling.words().into()),
            ..submitted
        })
    }

    fn send_guess(&self, guess: &Guess<'_>, site: &Advent<'_>) -> Attempt<Ruling> {
        let seconds = || guess.wait().as_secs() + 1;
        if guess.wait() > LONGEST_UNATTENDED_WAIT && !self.context.is_attended() {
            return Err(Error::failed("nothing was sent, since the site has asked you to wait")
                .remedy(format!("submit again in {} s", seconds()))
                .into());
        }
        self.get_consent(&format!("{} for part {} of {}", guess.answer, guess.part, site.url))?;
        if !guess.wait().is_zero() {
            self.context.global.say(format!("waiting {} s, as the site has asked", seconds()));
        }
        guess.send()
    }
}
