//! The files that `invalid_inputs` and `invalid_outputs` name.

use std::path::{Path, PathBuf};

use judge_core::error::{Error, Result, did_you_mean};
use judge_core::files::{is_clutter, relative};
use judge_core::model::{Claim, Pattern};
use judge_core::pairing::Listing;
use judge_toolchain::config::GroupTable;
use toml::Spanned;

use super::groups;
use super::keys::Keys;
use crate::problem::case::Case;
use crate::problem::specification::{Problem, SelfTest};

pub struct Rejects<'a>(Vec<Reject<'a>>);

struct Reject<'a> {
    file: PathBuf,
    /// The glob that names it.
    glob: &'a Spanned<String>,
    is_own: bool,
    kind: Kind<'a>,
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    /// It is invalid for any case, or for those of this group.
    Input(Option<&'a GroupTable>),
    /// It is wrong for the case of this name.
    Output(&'a str),
}

impl Kind<'_> {
    fn key(self) -> &'static str {
        match self {
            Self::Input(_) => "invalid_inputs",
            Self::Output(_) => "invalid_outputs",
        }
    }
}

impl<'a> Rejects<'a> {
    pub fn find(keys: &'a Keys<'_>) -> Result<Self> {
        let (settings, own) = (&keys.settings, keys.own);
        let mut lists =
            vec![(&settings.invalid_inputs, !own.invalid_inputs.is_empty(), Kind::Input(None))];
        lists.extend(
            settings.group.iter().map(|table| {
                (&table.invalid_inputs, !own.group.is_empty(), Kind::Input(Some(table)))
            }),
        );
        lists.extend(settings.invalid_outputs.iter().map(|(case, globs)| {
            (globs, own.invalid_outputs.contains_key(case), Kind::Output(case))
        }));
        lists.retain(|(globs, ..)| !globs.is_empty());

        let mut files =
            if lists.is_empty() { Vec::new() } else { Listing::of(keys.dir, is_clutter)?.files };
        files.sort();
        let mut rejects = Vec::new();
        for (globs, is_own, kind) in lists {
            for glob in globs {
                let pattern = Pattern::new(glob.get_ref().trim_start_matches("./"));
                let matching: Vec<_> =
                    files.iter().filter(|file| pattern.matches(&file.to_string_lossy())).collect();
                if matching.is_empty() {
                    let error = Error::usage(format!("`{}` matches no file", pattern.text))
                        .remedy("write paths from the problem's folder, with their extensions");
                    return Err(keys.at(kind.key(), glob, is_own, error));
                }
                rejects.extend(matching.into_iter().map(|file| Reject {
                    file: keys.dir.join(file),
                    glob,
                    is_own,
                    kind,
                }));
            }
        }
        Ok(Self(rejects))
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|reject| reject.file.as_path())
    }

    pub fn add_to(self, keys: &Keys<'_>, problem: &mut Problem) -> Result<()> {
        for reject in self.0 {
            let test = reject.test(keys.dir, problem);
            let located = |error| keys.at(reject.kind.key(), reject.glob, reject.is_own, error);
            problem.self_tests.push(test.map_err(located)?);
        }
        Ok(())
    }
}

impl Reject<'_> {
    fn test(&self, dir: &Path, problem: &Problem) -> Result<SelfTest> {
        let name = relative(&self.file, dir);
        match self.kind {
            Kind::Input(group) => {
                let mut case = Case::new(name, self.file.clone(), None);
                if let Some(table) = group {
                    case.extras_mut()
                        .validations
                        .extend(groups::validation(table, &problem.rules)?);
                }
                Ok(SelfTest { case, output: None, claim: Claim::InvalidInput })
            }
            Kind::Output(of) => {
                let Some(case) =
                    problem.cases.iter().find(|case| case.name == of && !case.is_made())
                else {
                    let given = problem
                        .cases
                        .iter()
                        .filter(|case| !case.is_made())
                        .map(|case| case.name.as_str());
                    let remedy = did_you_mean(of, given).unwrap_or(
                        "list the files under the name of a case, such as sample".into(),
                    );
                    return Err(Error::usage(format!("`{of}` is no case that is kept in files"))
                        .remedy(remedy));
                };
                let mut case = case.clone();
                case.name = name;
                Ok(SelfTest { case, output: Some(self.file.clone()), claim: Claim::InvalidOutput })
            }
        }
    }
}
