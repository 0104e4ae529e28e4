//! Decides, from their paths alone, which files are the input and the answer of a case.
//!
//! The common namings come first: in them an input is a case even without an answer. Among the files
//! that are left, two are a pair when their paths differ only in a word that means input and one that
//! means answer, or when one of them lacks the word.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::model::naming::{Role, Scheme, classify, folder_role, is_source};
use crate::model::role_words::{RoleWord, role_words, without_word};

/// Files with these extensions are for people or for tools, and are no case data.
const NOT_DATA: &str = "args bak bat class cmd css exe format gif html ini interaction jar jpeg jpg lock log md orig pdf png pyc \
    rst svg tex toml typ";
/// Files with these can be a pair, but one alone is more likely a report or a setting.
const STRUCTURED: [&str; 4] = [".json", ".xml", ".yaml", ".yml"];

/// The files of one case, by their indices. Several inputs, or answers, must say the same.
#[derive(Debug, Default)]
pub struct Pair {
    pub name: String,
    pub inputs: Vec<usize>,
    pub answers: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Matching {
    pub pairs: Vec<Pair>,
    /// The files that look like case data, and are in no pair.
    pub unpaired: Vec<usize>,
}

/// `folders` are in lower case. `is_program` is asked only about files that could be case data.
pub fn pair_up(
    paths: &[String],
    folders: &HashSet<String>,
    is_program: impl Fn(usize) -> bool,
) -> Matching {
    let mut by_name: BTreeMap<(Scheme, String), Pair> = BTreeMap::new();
    let mut others = Vec::new();
    for (index, path) in paths.iter().enumerate().filter(|(_, path)| !is_source(path)) {
        match common_naming(path, folders) {
            Some((Role::Answer, ..)) if is_program(index) => {}
            Some((role, scheme, name)) => {
                by_name.entry((scheme, name)).or_default().side(role).push(index);
            }
            None if may_be_data(path) && !is_program(index) => others.push(index),
            None => {}
        }
    }
    join_across_letter_case(&mut by_name);
    let mut pairs: Vec<_> =
        by_name.into_iter().map(|((_, name), pair)| Pair { name, ..pair }).collect();
    let halves: Vec<_> = pairs.extract_if(.., |pair| !pair.is_whole()).collect();
    let mut loose: Vec<_> = halves.into_iter().map(|pair| Loose::half(pair, paths)).collect();
    others.sort_by_key(|index| &paths[*index]);
    loose.extend(others.into_iter().map(|index| Loose::file(index, &paths[index])));
    pairs.extend(pair_by_words(&mut loose));
    let stems = loose
        .iter()
        .filter(|left| !left.is_taken && (left.half.is_some() || has_mistyped_ending(left.path)));
    let mut halves_by_stem = HashMap::<_, usize>::new();
    for left in stems {
        *halves_by_stem.entry(stem(left.path)).or_default() += 1;
    }
    // A file that is named like half a case is likely to be the other half.
    let is_other_half = |path: &str| {
        !is_structured(path)
            && halves_by_stem
                .get(stem(path))
                .is_some_and(|count| *count > usize::from(has_mistyped_ending(path)))
    };
    let mut unpaired = Vec::new();
    for left in loose.into_iter().filter(|left| !left.is_taken) {
        match left.half {
            Some(pair) => pairs.push(pair),
            None if looks_like_data(left.path) || is_other_half(left.path) => {
                unpaired.push(left.index)
            }
            None => {}
        }
    }
    Matching { pairs, unpaired }
}

impl Pair {
    fn side(&mut self, role: Role) -> &mut Vec<usize> {
        if role == Role::Input { &mut self.inputs } else { &mut self.answers }
    }

    fn is_whole(&self) -> bool {
        !self.inputs.is_empty() && !self.answers.is_empty()
    }
}

/// The role, scheme and case name of the file at `path`, if it follows a common naming.
fn common_naming(path: &str, folders: &HashSet<String>) -> Option<(Role, Scheme, String)> {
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
                folders.contains(&[&parts[..*at], &[other]].concat().join("/").to_lowercase())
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
    let (role, scheme, stem) = match by_folder {
        Some((at, role)) => {
            parts.remove(at);
            let without_extension = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
            (role, Scheme::Folder, own.map_or(without_extension, |(.., stem)| stem))
        }
        None => own?,
    };
    parts.push(stem);
    Some((role, scheme, parts.join("/")))
}

/// Names that differ only in letter case were one name on Windows or macOS.
fn join_across_letter_case(pairs: &mut BTreeMap<(Scheme, String), Pair>) {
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
}

/// A file that has no partner yet.
struct Loose<'a> {
    index: usize,
    path: &'a str,
    role: Option<Role>,
    /// What the common namings made of it.
    half: Option<Pair>,
    is_taken: bool,
}

impl<'a> Loose<'a> {
    fn half(pair: Pair, paths: &'a [String]) -> Self {
        let role = if pair.inputs.is_empty() { Role::Answer } else { Role::Input };
        let files = pair.inputs.iter().chain(&pair.answers).copied();
        let index = files.min_by_key(|index| &paths[*index]).unwrap_or_default();
        Self { index, path: &paths[index], role: Some(role), half: Some(pair), is_taken: false }
    }

    /// Of several words, the last gives the role.
    fn file(index: usize, path: &'a str) -> Self {
        Self {
            index,
            path,
            role: role_words(path).last().map(|word| word.role),
            half: None,
            is_taken: false,
        }
    }

    fn words(&self) -> Vec<RoleWord> {
        role_words(self.path).into_iter().filter(|word| Some(word.role) == self.role).collect()
    }

    /// Its path with one of its words blanked, for each word, and with all of them blanked.
    fn shapes(&self) -> Vec<String> {
        let blanked = |words: &[RoleWord]| {
            let mut shape = self.path.to_owned();
            words.iter().rev().for_each(|word| shape.replace_range(word.span.clone(), "\0"));
            without_txt(&shape.to_lowercase()).to_owned()
        };
        let words = self.words();
        words
            .chunks(1)
            .rev()
            .chain([words.as_slice()])
            .filter(|words| !words.is_empty())
            .map(blanked)
            .collect()
    }

    /// The paths that a partner without the word could have.
    fn bare_partners(&self) -> Vec<String> {
        let mut paths: Vec<_> =
            self.words().iter().rev().map(|word| without_word(self.path, &word.span)).collect();
        if self.role == Some(Role::Answer) {
            paths.extend(paths.clone().into_iter().map(|path| path + ".txt"));
        }
        paths
    }

    fn name(&self) -> String {
        if let Some(pair) = &self.half {
            return pair.name.clone();
        }
        let path = without_txt(self.path);
        let last_word = self.words().pop().filter(|word| word.span.end <= path.len());
        let name = last_word.map_or(path.into(), |word| without_word(path, &word.span));
        if name.is_empty() || name.ends_with('/') { name + "input" } else { name }
    }

    fn take(&mut self) -> Vec<usize> {
        self.is_taken = true;
        self.half.take().map_or(vec![self.index], |pair| [pair.inputs, pair.answers].concat())
    }
}

fn pair_by_words(loose: &mut [Loose<'_>]) -> Vec<Pair> {
    let mut answers: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, file) in loose.iter().enumerate().filter(|(_, file)| file.role == Some(Role::Answer)) {
        for shape in file.shapes() {
            answers.entry(shape).or_default().push(at);
        }
    }
    let mut pairs = Vec::new();
    for at in 0..loose.len() {
        if loose[at].role != Some(Role::Input) {
            continue;
        }
        let mut found = Vec::new();
        for partner in loose[at].shapes().iter().filter_map(|shape| answers.remove(shape)).flatten()
        {
            if !loose[partner].is_taken {
                found.extend(loose[partner].take());
            }
        }
        if !found.is_empty() {
            pairs.push(Pair { name: loose[at].name(), inputs: loose[at].take(), answers: found });
        }
    }

    let plain = loose.iter().enumerate().filter(|(_, file)| file.half.is_none());
    let by_path: HashMap<_, _> = plain.map(|(at, file)| (file.path, at)).collect();
    for at in 0..loose.len() {
        let partners = if loose[at].is_taken { Vec::new() } else { loose[at].bare_partners() };
        let mut free = partners.iter().filter_map(|path| by_path.get(path.as_str()).copied());
        let Some(bare) = free.find(|bare| !loose[*bare].is_taken) else { continue };
        pairs.push(if loose[at].role == Some(Role::Input) {
            Pair { name: loose[at].name(), inputs: loose[at].take(), answers: loose[bare].take() }
        } else {
            Pair {
                name: without_txt(loose[bare].path).into(),
                inputs: loose[bare].take(),
                answers: loose[at].take(),
            }
        });
    }
    pairs
}

fn without_txt(path: &str) -> &str {
    path.strip_suffix(".txt").or(path.strip_suffix(".TXT")).unwrap_or(path)
}

/// `path` without the extensions of its file.
fn stem(path: &str) -> &str {
    let path = without_txt(path);
    path.rsplit_once('.')
        .filter(|(_, extension)| !extension.contains('/'))
        .map_or(path, |(stem, _)| stem)
}

fn has_mistyped_ending(path: &str) -> bool {
    let ending = without_txt(path)[stem(path).len()..].to_lowercase();
    [".in", ".out", ".ans"].iter().any(|right| strsim::osa_distance(&ending, right) == 1)
}

fn is_structured(path: &str) -> bool {
    STRUCTURED.iter().any(|extension| path.ends_with(extension))
}

fn may_be_data(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    !NOT_DATA.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(extension))
}

/// Whether a file that has no partner was probably meant to have one.
fn looks_like_data(path: &str) -> bool {
    let file = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    if is_structured(&file) {
        return false;
    }
    let has_number = file.contains(|c: char| c.is_ascii_digit());
    let is_telling = |word: &RoleWord| match &file[word.span.clone()] {
        "o" | "a" | "i" => !file[word.span.end..].is_empty(),
        "dat" | "data" | "ok" | "res" | "diff" | "solution" => has_number,
        _ => true,
    };
    let label =
        without_txt(&file).trim_end_matches(|c: char| c.is_ascii_digit() || "._- ".contains(c));
    role_words(&file).iter().any(is_telling)
        || ["", "test", "case", "sample", "example"].contains(&label)
}

#[cfg(test)]
mod tests;
