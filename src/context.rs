//! What every command starts from.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::{Arc, Once};

use judge_core::cancel::Cancel;
use judge_core::error::{OnFile, Result, shown};
use judge_core::files::{Overwrite, Store};
use judge_core::model::Severity;
use judge_engine::run::{Pool, Session, SessionOptions};
use judge_packages::{Catalog, Helper, Problem, remember};
use judge_report::outcomes::file_lines;
use judge_report::{Console, Verbosity};
use judge_sandbox::{Isolation, SandboxMode};
use judge_toolchain::build::Profile;
use judge_toolchain::cache::Reuse;
use judge_toolchain::config::{Personal, Workspace};

use crate::flags::args::{Global, Overrides};
use crate::signals::{SecondSignal, catch_signals, interrupted};

pub struct Context<'a> {
    pub global: &'a Global,
    pub workspace: Workspace,
    pub store: Store,
}

impl Global {
    pub fn verbosity(&self) -> Verbosity {
        match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        }
    }

    pub fn overwrite(&self) -> Overwrite {
        if self.force { Overwrite::Always } else { Overwrite::Never }
    }

    /// Prints painted text for a person, unless that was turned off.
    pub fn say(&self, text: impl std::fmt::Display) {
        if !self.json && !self.quiet {
            Console::default().say(text);
        }
    }

    pub fn note(&self, text: impl std::fmt::Display) {
        if !self.quiet {
            Console::warn(Severity::Note, text);
        }
    }

    /// For files that are written before the command ends.
    pub fn list_written(&self, files: &[PathBuf]) {
        file_lines("wrote", files).iter().for_each(|line| self.say(line));
    }

    /// It has a progress bar, if a person is watching.
    pub fn progress(&self) -> Console {
        if self.json || self.quiet { Console::default() } else { Console::with_progress() }
    }
}

pub fn current_folder() -> Result<PathBuf> {
    std::env::current_dir().reading(".".as_ref())
}

impl<'a> Context<'a> {
    pub fn open(global: &'a Global, personal: Personal) -> Result<Self> {
        let workspace = Workspace::find(&current_folder()?, personal)?;
        let store = Store::open(workspace.exists().then_some(&workspace.root))?;
        Ok(Self { global, workspace, store })
    }

    /// Whether a person is there to answer a question.
    pub fn is_attended(&self) -> bool {
        !self.global.json && std::io::stdin().is_terminal()
    }

    pub fn sandbox_mode(&self) -> SandboxMode {
        self.global.sandbox.or(self.workspace.sandbox.mode).unwrap_or_default()
    }

    /// A session for `problems` that a signal cancels.
    pub fn session(&self, problems: &[Arc<Problem>], profile: Profile) -> Result<Session<'_>> {
        let options = SessionOptions { profile, ..SessionOptions::default() };
        Session::new(&self.workspace, &self.store, self.pool(&interrupted)?, problems, options)
    }

    pub fn session_for(&self, problem: &Arc<Problem>) -> Result<Session<'_>> {
        self.session(std::slice::from_ref(problem), Profile::Release)
    }

    /// Keeps the programs that these flags name, for the next command on `problem`.
    pub fn remember(&self, problem: &Problem, flags: &Overrides, reference: Option<&String>) {
        let named = [
            (Helper::Checker, flags.checker.as_ref()),
            (Helper::Interactor, flags.interactor.as_ref()),
            (Helper::Reference, reference),
        ];
        match remember(problem, &named, &self.workspace.here) {
            Ok(files) => files.iter().for_each(|file| {
                self.global
                    .note(format!("remembered in {}, so the flag is not needed again", shown(file)))
            }),
            Err(error) => tracing::warn!("{error}"),
        }
    }

    pub fn catalog(&self) -> Result<Catalog<'_>> {
        Ok(Catalog::open(&self.workspace, &self.store, Reuse::WhatIsUnchanged)?
            .for_day(self.global.day))
    }

    /// Starts the workers, and says once if the sandbox is weaker than it should be.
    pub fn pool<'c>(&self, cancel: Cancel<'c>) -> Result<Pool<'c>> {
        static WARNED: Once = Once::new();
        catch_signals(SecondSignal::EndsAtOnce);
        let isolation = Isolation::choose(self.sandbox_mode())?;
        if self.sandbox_mode() == SandboxMode::Auto
            && let Some(missing) = isolation.shortfall()
        {
            WARNED.call_once(|| {
                let warning = format!("the sandbox is incomplete: {missing}. See `judge doctor`");
                Console::warn(Severity::Warning, warning)
            });
        }
        let cores = || std::thread::available_parallelism().map_or(1, Into::into);
        let pool = Pool::new(isolation, self.global.jobs.map_or_else(cores, Into::into), cancel)?;
        if self.global.cold {
            pool.keep_cold();
        }
        Ok(pool)
    }
}
