//! A problem, whatever format it came in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_core::error::{Error, Result, shown};
use judge_core::files::{Digest, is_writable, state_folder};
use judge_core::model::naming::UNCONFIRMED;
use judge_core::model::words::shell_word;
use judge_core::model::{Claim, Finding, FindingKind, Group};
use judge_toolchain::build::outline::defines_main;
use judge_toolchain::build::{Overlay, Source};
use judge_toolchain::config::{Settings, Workspace};
use serde::Serialize;

use super::case::{Case, CaseExtras};
use super::invocation::Invocation;
use super::rules::Rules;
use super::solution::Solution;
use crate::cases::pairing::find_cases;

/// Only its loader changes a problem. Everything else gets it behind an `Arc`.
#[derive(Debug, Default)]
pub struct Problem {
    pub name: String,
    pub title: Option<String>,
    pub origin: Origin,
    pub rules: Rules,
    pub cases: Vec<Case>,
    /// Inputs that a search made from guessed rules. They count for nothing.
    pub unconfirmed: Vec<Case>,
    pub groups: Option<Group>,
    pub solutions: Vec<Solution>,
    /// The file that the user named in place of the problem.
    pub named: Option<Solution>,
    /// What the package does to every solution, the user's too.
    pub overlay: Option<Arc<Overlay>>,
    pub stress: StressSettings,
    pub self_tests: Vec<SelfTest>,
    /// What the loader noticed.
    pub findings: Vec<Finding>,
}

/// Files that test the validators or the checker, and no solution.
#[derive(Debug)]
pub struct SelfTest {
    pub case: Case,
    /// What is put to the checker as a solution's output.
    pub output: Option<PathBuf>,
    pub claim: Claim,
}

/// Where a problem's files are.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub dir: PathBuf,
    /// Where the inputs go that searches find. It is `dir`, if judge may write there.
    pub finds: PathBuf,
    /// The zip that `dir` was unpacked from.
    pub archive: Option<PathBuf>,
    /// Only for `list` to show.
    pub format: PackageKind,
    /// Judge adds no file to it.
    pub is_read_only: bool,
    /// Where the cases are that are reached through links.
    pub linked: Vec<PathBuf>,
    /// Parts of `dir` that programs may read: a folder given with `-d` can hold code as well as cases.
    pub open: Vec<PathBuf>,
    /// It is only a source file with the cases near it, and `dir` need not exist yet.
    pub is_bare: bool,
    /// Its cases are shared ones, which it would lose by getting one of its own.
    pub borrows_cases: bool,
    /// The other folders in which a new file could be a case.
    pub searched: Vec<PathBuf>,
    /// What the user's files set for it.
    pub settings: Settings,
    /// The part of a puzzle that its source solves, if another source solves the other.
    pub part: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PackageKind {
    #[default]
    Native,
    Kattis,
    Polygon,
    LibraryChecker,
    Cms,
    Tps,
}

#[derive(Debug, Default)]
pub struct StressSettings {
    pub generator: Option<Invocation>,
    pub reference: Option<Invocation>,
    /// A reference that only its name shows to be one.
    pub found_reference: Option<Invocation>,
    /// The reference of all the generated cases.
    pub answer_from: Option<Invocation>,
    pub max_size: Option<u32>,
}

impl Problem {
    /// Another tool's package, with nothing in it yet.
    pub(crate) fn package(name: &str, dir: &Path, format: PackageKind) -> Self {
        Self {
            name: name.into(),
            origin: Origin { dir: dir.into(), format, is_read_only: true, ..Origin::default() },
            rules: Rules::for_package(),
            ..Self::default()
        }
    }

    /// Settles where its finds are kept, and reads the unconfirmed ones.
    pub(crate) fn add_finds(&mut self, workspace: &Workspace) -> Result<()> {
        let Origin { dir, is_read_only, .. } = &self.origin;
        let beside = workspace.root.join("finds").join(&self.name);
        self.origin.finds = if !is_read_only && is_writable(dir) {
            dir.clone()
        } else if !beside.starts_with(dir) && is_writable(&beside) {
            beside
        } else {
            state_folder()?.join("finds").join(format!("{}-{}", self.name, &Digest::of(dir)[..6]))
        };
        if self.origin.finds != self.origin.dir && self.origin.finds.is_dir() {
            self.origin.linked.push(self.origin.finds.clone());
        }
        let folder = self.origin.finds.join(UNCONFIRMED);
        if !folder.is_dir() {
            return Ok(());
        }
        let found = find_cases(&folder)
            .inspect_err(|error| tracing::warn!("the unconfirmed cases are left out: {error}"));
        for mut case in found.unwrap_or_default().cases.into_iter().filter(Case::is_present) {
            case.name = format!("{UNCONFIRMED}/{}", case.name);
            *case.extras_mut() = CaseExtras {
                args: case.extras().args.clone(),
                ..CaseExtras::like(self.cases.last())
            };
            self.unconfirmed.push(case);
        }
        Ok(())
    }

    /// `source`, to be built as the problem has its solutions built.
    pub fn as_solution(&self, source: Source) -> Source {
        source.with_code(|code| code.overlay.clone_from(&self.overlay))
    }

    /// As [`Self::as_solution`], unless the reference is a whole program.
    pub fn as_reference(&self, call: Invocation) -> Invocation {
        let is_whole = || call.source.main_file().is_some_and(defines_main);
        if self.overlay.is_none() || is_whole() {
            return call;
        }
        Invocation { source: self.as_solution(call.source), ..call }
    }

    /// The word that names it in a command.
    pub fn handle(&self) -> String {
        shell_word(&self.named.as_ref().map_or(self.name.clone(), |named| shown(&named.path)))
    }

    /// The words that name it in a command, even if it lies outside `workspace`.
    pub fn target(&self, workspace: &Workspace) -> String {
        if self.named.is_some() || self.origin.dir.parent() == Some(&workspace.problems()) {
            return self.handle();
        }
        format!(
            "-d {}",
            shell_word(&shown(self.origin.archive.as_ref().unwrap_or(&self.origin.dir)))
        )
    }

    /// Fails if it is another tool's package.
    pub fn require_writable(&self, remedy: &str) -> Result<()> {
        if self.origin.is_read_only {
            let message = format!(
                "{} is another tool's package, and judge writes nothing into those",
                self.name
            );
            return Err(Error::usage(message).remedy(remedy));
        }
        Ok(())
    }

    pub(crate) fn report(&mut self, kind: FindingKind) {
        self.findings.push(Finding::new(&self.name, kind));
    }

    /// `file` is as reports name it.
    pub(crate) fn report_on(&mut self, file: String, kind: FindingKind) {
        self.findings.push(Finding::new(&self.name, kind).on(file));
    }
}
