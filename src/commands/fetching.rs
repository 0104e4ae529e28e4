//! `fetch`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_author::Scaffold;
use judge_author::sites::{self, Address, Site, Target};
use judge_core::error::{Error, Result};
use judge_core::files::{FileSet, Overwrite, entries, resolve, stem_of};
use judge_core::model::Attempt;
use judge_core::model::naming::is_source;
use judge_packages::{Named, Problem, check_name};
use judge_report::Outcome;
use judge_report::outcomes::Written;
use judge_toolchain::config::{Personal, Settings};

use crate::context::Context;
use crate::flags::args::{Global, Problems, Solutions};
use crate::flags::sites::Fetch;
use crate::select;
use crate::signals::{SecondSignal, catch_signals, interrupted};

/// A source or a problem, by the word that names it.
struct NamedTarget<'a> {
    global: &'a Global,
    name: String,
    language: Option<&'a str>,
    is_puzzle: bool,
}

pub fn fetch(global: &Global, args: &Fetch) -> Attempt<Outcome<'static, Written>> {
    catch_signals(SecondSignal::Waits);
    let (context, address) =
        (Context::open(global, Personal::Applied)?, Address::parse(&args.url)?);
    let site = address.site(&context.workspace.sites);
    let usual = match site {
        Site::Advent(puzzle) => format!("day{:02}", puzzle.day),
        _ => address.step_after(&["problems"]).unwrap_or("problem").into(),
    };
    let name = args.target.as_deref().map_or(usual, |name| name.trim_end_matches('/').into());
    let target = NamedTarget {
        global,
        name,
        language: args.lang.as_deref(),
        is_puzzle: matches!(site, Site::Advent(_)),
    };
    let (written, next) =
        sites::fetch(&address, &target, &context.workspace, global.overwrite(), &interrupted)?;
    Ok(Written::files(&written, &next))
}

impl Target for NamedTarget<'_> {
    fn existing(&self) -> Result<Option<Arc<Problem>>> {
        let context = Context::open(self.global, Personal::Applied)?;
        let catalog = context.catalog()?;
        if catalog.names.contains(&self.name)
            || catalog.file(&self.name).is_some()
            || resolve(self.name.as_ref()).parent() == Some(&context.workspace.problems())
                && Path::new(&self.name).is_dir()
        {
            let asked = Problems::named(Some(&self.name));
            return select::one_problem(&catalog, &asked, &Solutions::default()).map(Some);
        }
        if !is_source(&self.name) {
            check_name(Named::Problem, &self.name)?;
        }
        Ok(None)
    }

    fn made(&self, about: &Settings) -> Result<(Arc<Problem>, Vec<PathBuf>)> {
        if let Some(problem) = self.existing()? {
            return Ok((problem, Vec::new()));
        }
        let context = Context::open(self.global, Personal::Applied)?;
        let (workspace, path) = (&context.workspace, resolve(self.name.as_ref()));
        let (scaffold, template) = (Scaffold { workspace }, self.is_puzzle.then_some("aoc"));
        let (mut files, mut written) = (FileSet::default(), Vec::new());
        if let Some(language) = workspace.languages.of(&path).filter(|_| is_source(&self.name)) {
            let text = scaffold.solution(&stem_of(&path), language, template, about)?;
            files.add(path.clone(), text.as_str());
        } else {
            let (language, dir) =
                (scaffold.language(self.language)?, workspace.problems().join(&self.name));
            let limits =
                if self.is_puzzle { "time_limit = 15\nmemory_limit = \"2GiB\"\n" } else { "" };
            files.add(dir.join("problem.toml"), limits);
            if !entries(&workspace.solutions())
                .iter()
                .any(|file| stem_of(file) == self.name && file.is_file())
            {
                files.add(
                    scaffold.solution_path(&self.name, language),
                    scaffold.solution(&self.name, language, template, about)?.as_str(),
                );
            }
            written = scaffold.mark_root()?;
        }
        written.extend(files.only_new().write(Overwrite::Never)?);
        let is_gone = || Error::judge(format!("{} is gone again", self.name));
        Ok((self.existing()?.ok_or_else(is_gone)?, written))
    }
}
