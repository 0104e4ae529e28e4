//! Finds the cases in a folder: any two files whose names pair up.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::case::{Availability, Case};
use super::listing::{Listing, MAX_CASES};
use crate::error::{Error, Result, shown};
use crate::files::{Decoded, is_clutter, is_executable, read_text, relative};
use crate::model::naming::{Role, Scheme, classify, folder_role, order_key};

#[derive(Debug, Default)]
pub struct Found {
    pub cases: Vec<Case>,
    pub orphans: Vec<PathBuf>,
    pub linked: Vec<PathBuf>,
    /// The subfolders that hold no part of any case.
    pub caseless: Vec<PathBuf>,
}

impl Listing {
    /// The role, scheme and case name of the file at `path`.
    fn place(&self, path: &str) -> Option<(Role, Scheme, String)> {
        let mut parts: Vec<&str> = path.split('/').collect();
        let file = parts.pop()?;
        let own = classify(file);
        let role_folder =
            parts.iter().enumerate().rev().find_map(|(at, part)| Some((at, folder_role(part)?)));
        let by_folder = role_folder.filter(|(at, role)| {
            let others: &[&str] = if *role == Role::Input {
                &["out", "output", "outputs", "ans", "answers"]
            } else {
                &["in", "input", "inputs"]
            };
            let has_partner = || {
                others.iter().any(|other| {
                    self.folders
                        .contains(&[&parts[..*at], &[other]].concat().join("/").to_lowercase())
                })
            };
            match own {
                Some((own_role, ..)) => own_role == *role && has_partner(),
                None => {
                    !file.contains('.')
                        || file.to_lowercase().ends_with(".txt")
                        || (has_partner() && !file.ends_with(".args"))
                }
            }
        });
        let (role, scheme, stem) = match (by_folder, own) {
            (Some((at, role)), _) => {
                parts.remove(at);
                (
                    role,
                    Scheme::Folder,
                    own.map_or_else(
                        || file.rsplit_once('.').map_or(file, |(stem, _)| stem),
                        |(.., stem)| stem,
                    ),
                )
            }
            (None, own) => own?,
        };
        parts.push(stem);
        Some((role, scheme, parts.join("/")))
    }
}

#[derive(Debug, Default)]
struct Pair {
    inputs: Vec<usize>,
    answers: Vec<usize>,
}

/// Groups the files, by index, under their cases' names.
fn pair_up(listing: &Listing) -> BTreeMap<(Scheme, String), Pair> {
    let mut pairs: BTreeMap<_, Pair> = BTreeMap::new();
    for (index, file) in listing.files.iter().enumerate() {
        if let Some((role, scheme, name)) = listing.place(&file.to_string_lossy()) {
            let pair = pairs.entry((scheme, name)).or_default();
            if role == Role::Input { &mut pair.inputs } else { &mut pair.answers }.push(index);
        }
    }
    // Names that differ only in letter case were one name on Windows or macOS.
    let unanswered = pairs.iter().filter(|(_, pair)| pair.answers.is_empty());
    let unanswered: HashMap<_, _> =
        unanswered.map(|(key, _)| ((key.0, key.1.to_lowercase()), key.clone())).collect();
    let orphans: Vec<_> = pairs
        .iter()
        .filter(|(_, pair)| pair.inputs.is_empty())
        .map(|(key, _)| key.clone())
        .collect();
    for key in orphans {
        if let Some(owner) = unanswered.get(&(key.0, key.1.to_lowercase()))
            && let Some(orphan) = pairs.remove(&key)
        {
            pairs.entry(owner.clone()).or_default().answers.extend(orphan.answers);
        }
    }
    pairs
}

pub fn find_cases(dir: &Path) -> Result<Found> {
    let listing = Listing::of(dir, is_clutter)?;
    let pairs = pair_up(&listing);
    if pairs.len() > MAX_CASES {
        return Err(Error::in_file(
            dir,
            format!("it holds {} cases, and the limit is {MAX_CASES}", pairs.len()),
        )
        .remedy("split the problem"));
    }
    let with_args: HashSet<&PathBuf> =
        listing.files.iter().filter(|file| crate::files::extension_of(file) == "args").collect();
    let members = pairs.values().flat_map(|pair| pair.inputs.iter().chain(&pair.answers));
    let with_cases: HashSet<_> =
        members.filter_map(|index| listing.files[*index].iter().next()).collect();
    let caseless =
        listing.top_folders.iter().filter(|folder| !with_cases.contains(folder.as_os_str()));
    let mut found =
        Found { caseless: caseless.map(|folder| dir.join(folder)).collect(), ..Found::default() };
    let mut names = HashSet::new();
    for ((_, name), pair) in pairs {
        let is_private = crate::model::naming::is_private(&name);
        let one =
            |indices: &[usize], what| the_one(dir, &listing, indices, what, &name, is_private);
        let mut case = match (one(&pair.inputs, "inputs")?, one(&pair.answers, "answers")?) {
            (Some(input), answer) => Case::new(name, input, answer),
            (None, answer) if is_private => {
                let mut case = Case::new(name, PathBuf::new(), answer);
                case.availability = Availability::Absent;
                case
            }
            (None, answer) => {
                // A compiler's a.out is not an answer.
                found.orphans.extend(
                    answer.filter(|file| !(file.ends_with("a.out") && is_executable(file))),
                );
                continue;
            }
        };
        if !with_args.is_empty() {
            let places = [
                PathBuf::from(format!("{}.args", case.name)),
                Path::new(&relative(&case.input, dir)).with_extension("args"),
            ];
            if let Some(file) = places.iter().find(|file| with_args.contains(file)) {
                case.extras_mut().args = read_args(&dir.join(file))?;
            }
        }
        if !names.insert(case.name.clone()) {
            case.name = relative(&case.input, dir);
        }
        found.cases.push(case);
    }
    found.cases.sort_by_cached_key(|case| order_key(&case.name));
    let holds_cases = |(link, target): &(PathBuf, PathBuf)| {
        target.is_dir() || listing.place(&link.to_string_lossy()).is_some()
    };
    found.linked = listing
        .links
        .iter()
        .filter(|link| holds_cases(link))
        .map(|(_, target)| target.clone())
        .collect();
    Ok(found)
}

/// The one file among `indices`; several are fine if they say the same.
fn the_one(
    dir: &Path,
    listing: &Listing,
    indices: &[usize],
    what: &str,
    case: &str,
    may_be_absent: bool,
) -> Result<Option<PathBuf>> {
    let mut paths = Vec::new();
    for file in indices.iter().map(|index| &listing.files[*index]) {
        match listing.unreadable.contains(file) {
            false => paths.push(dir.join(file)),
            true if may_be_absent => {}
            true => {
                return Err(Error::in_file(
                    &dir.join(file),
                    "it is a broken link, or not a regular file",
                )
                .remedy("mend or remove it"));
            }
        }
    }
    paths.sort();
    for pair in paths.windows(2) {
        let (first, second) = (Decoded::open(&pair[0], false)?, Decoded::open(&pair[1], false)?);
        let same = crate::compare::Comparison::by(crate::compare::Spacing::Strict);
        if crate::compare::compare(&first.blob, &second.blob, &same)?.is_some() {
            let cause = format!(
                "the case `{case}` has two different {what}: {} and {}",
                shown(&pair[0]),
                shown(&pair[1])
            );
            return Err(Error::usage(cause).remedy("remove or rename one of them"));
        }
    }
    Ok(paths.into_iter().next())
}

fn read_args(path: &Path) -> Result<Vec<String>> {
    shlex::split(&read_text(path)?).ok_or_else(|| {
        Error::in_file(path, "a quote is not closed").remedy("quote the arguments as for a shell")
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn no_file_serves_two_cases_and_order_does_not_matter(
            names in prop::collection::btree_set("((in|out|Input|é|private)/){0,2}(I\\.|O\\.|input|output|A|a|İ|\\.)?[0-9]?(\\.in|\\.OUT|\\.a|\\.txt){0,2}", 0..12)
        ) {
            let pairs_of = |files: Vec<PathBuf>| {
                let folders = files.iter().flat_map(|file| file.ancestors().skip(1)).map(|dir| dir.to_string_lossy().to_lowercase()).collect();
                let listing = Listing { files, folders, ..Listing::default() };
                let members = |pair: Pair| pair.inputs.into_iter().chain(pair.answers).map(|at| listing.files[at].clone().into_os_string()).collect();
                pair_up(&listing).into_values().map(members).collect::<Vec<std::collections::BTreeSet<_>>>()
            };
            let forward = pairs_of(names.iter().map(PathBuf::from).collect());
            let all: Vec<_> = forward.iter().flatten().collect();
            prop_assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len());
            prop_assert_eq!(&forward, &pairs_of(names.iter().rev().map(PathBuf::from).collect()));
        }
    }
}
