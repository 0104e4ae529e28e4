//! Finds the cases in a folder: any two files whose names pair up.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use judge_core::compare::{Comparison, Spacing, compare};
use judge_core::error::{Error, Result, shown};
use judge_core::files::{Decoded, extension_of, is_clutter, is_program, read_text, relative};
use judge_core::model::naming::{UNCONFIRMED, is_private, is_private_file, order_key};
use judge_core::pairing::{Listing, MAX_CASES, Matching, Pair, pair_up};

use crate::problem::case::{Availability, Case};

#[derive(Debug, Default)]
pub struct Found {
    pub cases: Vec<Case>,
    /// Answers that have no input.
    pub orphans: Vec<PathBuf>,
    /// Other files that look like case data, and belong to no case.
    pub unpaired: Vec<PathBuf>,
    pub linked: Vec<PathBuf>,
    /// The subfolders that hold no part of any case.
    pub caseless: Vec<PathBuf>,
}

pub fn find_cases(dir: &Path) -> Result<Found> {
    let mut found =
        cases_in(dir, Listing::of(dir, |name| name == UNCONFIRMED || is_clutter(name))?)?;
    // Its cases are private also when the folder is named by itself.
    for case in
        found.cases.iter_mut().filter(|case| dir.ends_with("private") && !is_private(&case.name))
    {
        case.name.insert_str(0, "private/");
    }
    Ok(found)
}

/// As [`find_cases`], among these `files` of `dir` alone.
pub fn find_cases_among(dir: &Path, files: Vec<PathBuf>) -> Result<Found> {
    let folders = files
        .iter()
        .filter_map(|file| Some(file.parent()?.to_string_lossy().to_lowercase()))
        .collect();
    cases_in(dir, Listing { files, folders, ..Listing::default() })
}

fn cases_in(dir: &Path, listing: Listing) -> Result<Found> {
    let paths: Vec<String> =
        listing.files.iter().map(|file| file.to_string_lossy().into()).collect();
    let Matching { pairs, unpaired } =
        pair_up(&paths, &listing.folders, |index| is_program(&dir.join(&listing.files[index])));
    drop(paths);
    if pairs.len() > MAX_CASES {
        return Err(Error::in_file(
            dir,
            format!("it holds {} cases, and the limit is {MAX_CASES}", pairs.len()),
        )
        .remedy("split the problem"));
    }
    let with_args: HashSet<&PathBuf> =
        listing.files.iter().filter(|file| extension_of(file) == "args").collect();
    let members =
        pairs.iter().flat_map(|pair| pair.inputs.iter().chain(&pair.answers)).chain(&unpaired);
    let members = members.map(|index| &listing.files[*index]);
    let links: HashSet<_> = listing.links.iter().map(|(link, _)| link.as_path()).collect();
    let (mut linked_members, mut with_cases) = (HashSet::new(), HashSet::new());
    if !links.is_empty() || !listing.top_folders.is_empty() {
        linked_members.extend(members.clone().filter(|file| links.contains(file.as_path())));
        with_cases.extend(members.filter_map(|file| file.iter().next()));
    }
    let caseless =
        listing.top_folders.iter().filter(|folder| !with_cases.contains(folder.as_os_str()));
    let linked = listing
        .links
        .iter()
        .filter(|(link, target)| target.is_dir() || linked_members.contains(link));
    let mut found = Found {
        caseless: caseless.map(|folder| dir.join(folder)).collect(),
        linked: linked.map(|(_, target)| target.clone()).collect(),
        unpaired: unpaired.iter().map(|index| dir.join(&listing.files[*index])).collect(),
        ..Found::default()
    };
    // A link to a private input is private too.
    let leads_to_private = |input: &Path| {
        let linked = input
            .strip_prefix(dir)
            .is_ok_and(|inside| inside.ancestors().any(|step| links.contains(step)));
        linked && is_private_file(input, dir)
    };
    let mut names = HashSet::new();
    for Pair { name, inputs, answers } in pairs {
        let is_private = is_private(&name);
        let one =
            |indices: &[usize], what| the_one(dir, &listing, indices, what, &name, is_private);
        let mut case = match (one(&inputs, "inputs")?, one(&answers, "answers")?) {
            (Some(input), answer) => Case::new(name, input, answer),
            (None, answer) if is_private => {
                let mut case = Case::new(name, PathBuf::new(), answer);
                case.availability = Availability::Absent;
                case
            }
            (None, answer) => {
                found.orphans.extend(answer);
                continue;
            }
        };
        if !is_private && !links.is_empty() && leads_to_private(&case.input) {
            case.name.insert_str(0, "private/");
        }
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
        let first = Decoded::open(&pair[0], false)?;
        let second = Decoded::open(&pair[1], false)?;
        let same = Comparison::by(Spacing::Strict);
        if compare(&first.blob, &second.blob, &same)?.is_some() {
            let both = format!("{} and {}", shown(&pair[0]), shown(&pair[1]));
            let cause = format!("the case `{case}` has two different {what}: {both}");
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
