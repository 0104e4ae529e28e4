//! The file's tree of folders and cases, with the names that BAPCtools gives them.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use judge_core::pairing::MAX_CASES;
use judge_toolchain::config::NamedFiles;
use serde_json::{Map, Value};

use crate::formats::yaml::{Text, Words};

/// The folders at the top, in the order in which their cases are numbered.
const TOP_FOLDERS: [&str; 8] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_answer",
    "invalid_input",
    "valid_output",
    "testing_tool_test",
    "fuzz",
];
/// An entry with one of these keys is a case.
const CASE_KEYS: [&str; 14] = [
    "generate",
    "input",
    "copy",
    "count",
    "match",
    "in",
    "ans",
    "out",
    "interaction",
    "yaml",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
];
const GROUP_KEYS: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const MOST_COPIES: usize = 100;
const MOST_ATTEMPTS: u64 = 10_000;

/// The keys that a case takes from the folders above it.
#[derive(Clone)]
pub struct Inherited {
    /// `None` if it was never given, and `Some(None)` if it was switched off.
    pub solution: Option<Option<String>>,
    pub salt: String,
    pub attempts: u32,
}

#[derive(Clone)]
pub struct Leaf<'a> {
    pub entry: &'a Value,
    pub count: i64,
    pub inherited: Inherited,
    /// It is here through an `include`.
    pub is_copy: bool,
}

/// Paths start from `data/`, and have no extension.
#[derive(Default)]
pub struct Tree<'a> {
    pub cases: BTreeMap<PathBuf, Leaf<'a>>,
    pub group_files: Vec<(PathBuf, &'a Value)>,
    /// The paths of the cases and folders that have each key.
    by_key: HashMap<&'a str, Vec<PathBuf>>,
    /// How many cases are in lists, and how many of those have been numbered.
    listed: usize,
    numbered: usize,
}

fn is_case(entry: &Value) -> bool {
    !entry.is_object() || CASE_KEYS.iter().any(|key| entry.get(key).is_some())
}

struct Child<'a> {
    key: &'a str,
    entry: &'a Value,
    /// It is in one item of a list with the child before it, as older packages have it.
    shares_number: bool,
}

fn children(folder: &Value) -> Result<Vec<Child<'_>>, String> {
    fn keyed(map: &Map<String, Value>, is_item: bool) -> impl Iterator<Item = Child<'_>> {
        map.iter().enumerate().map(move |(place, (key, entry))| Child {
            key,
            entry,
            shares_number: is_item && place > 0,
        })
    }
    match &folder["data"] {
        Value::Null => Ok(Vec::new()),
        Value::Object(map) => Ok(keyed(map, false).collect()),
        Value::Array(list) => {
            let items = list
                .iter()
                .map(Value::as_object)
                .collect::<Option<Vec<_>>>()
                .ok_or("each item of `data` must be a key and its value")?;
            Ok(items.into_iter().flat_map(|item| keyed(item, true)).collect())
        }
        _ => Err("`data` is not a map or a list".into()),
    }
}

/// The values of its `count`, if it has one.
fn counts(entry: &Value) -> Result<Option<Vec<i64>>, String> {
    let range = |first: i64, last: i64| (first..=last).take(MOST_COPIES + 1).collect();
    let values: Option<Vec<i64>> = match &entry["count"] {
        Value::Null => return Ok(None),
        Value::Array(values) => values.iter().map(Value::as_i64).collect(),
        Value::String(text) => text.split_once("..=").and_then(|(first, last)| {
            Some(range(first.trim().parse().ok()?, last.trim().parse().ok()?))
        }),
        number => number.as_i64().map(|last| range(1, last)),
    };
    let valid = values.filter(|values| (1..=MOST_COPIES).contains(&values.len()));
    valid.map(Some).ok_or_else(|| {
        format!("`count` must give 1 to {MOST_COPIES} whole numbers, as in 5, [2, 3] or 2..=9")
    })
}

/// How many cases below `folder` are in lists. What is malformed is reported when it is named.
fn listed_below(folder: &Value) -> usize {
    let of = |Child { entry, shares_number, .. }| match is_case(entry) {
        true if folder["data"].is_array() && !shares_number => {
            counts(entry).ok().flatten().map_or(1, |values| values.len())
        }
        true => 0,
        false => listed_below(entry),
    };
    children(folder).unwrap_or_default().into_iter().map(of).sum()
}

fn numbered_name(number: usize, of: usize, key: &str) -> String {
    let dash = if key.is_empty() { "" } else { "-" };
    format!("{number:0width$}{dash}{key}", width = of.to_string().len())
}

impl Inherited {
    fn below(&self, entry: &Value) -> Self {
        let text = |key| {
            entry.get(key).map(|value| (!value.is_null()).then(|| Text::from(value.clone()).0))
        };
        Self {
            solution: text("solution").or(self.solution.clone()),
            salt: text("random_salt").map_or(self.salt.clone(), Option::unwrap_or_default),
            attempts: entry["retries"]
                .as_u64()
                .map_or(self.attempts, |count| count.clamp(1, MOST_ATTEMPTS) as u32),
        }
    }
}

impl<'a> Tree<'a> {
    pub fn of(root: &'a Value) -> Result<Self, String> {
        if root["data"].is_array() {
            return Err(
                "the `data` at the top must be a map, with keys such as `sample` and `secret`"
                    .into(),
            );
        }
        let mut tree = Self { listed: listed_below(root), ..Self::default() };
        let at_the_top = Inherited { solution: None, salt: String::new(), attempts: 1 };
        tree.add_folder(root, PathBuf::new(), &at_the_top)?;
        Ok(tree)
    }

    fn add_folder(
        &mut self,
        folder: &'a Value,
        path: PathBuf,
        above: &Inherited,
    ) -> Result<(), String> {
        let at = |path: &PathBuf, why: String| format!("data/{}: {why}", path.display());
        let inherited = above.below(folder);
        self.group_files.extend(
            GROUP_KEYS.iter().find_map(|key| folder.get(key)).map(|yaml| (path.clone(), yaml)),
        );
        let included = self.included(folder).map_err(|why| at(&path, why))?;

        let mut children = children(folder).map_err(|why| at(&path, why))?;
        if path.as_os_str().is_empty() {
            children.sort_by_key(|Child { key, .. }| {
                TOP_FOLDERS.iter().position(|top| key.starts_with(top)).unwrap_or(usize::MAX)
            });
        }
        let is_list = folder["data"].is_array();
        let folders = children.iter().filter(|child| !is_case(child.entry)).count();
        let mut folders_seen = 0;
        for Child { key, entry, shares_number } in children {
            if !(NamedFiles::is_plain_name(key) || (is_list && key.is_empty())) {
                return Err(at(&path, format!("`{key}` is not a plain name")));
            }
            if is_case(entry) {
                self.numbered = self.numbered.saturating_sub(shares_number.into());
                self.add_cases(&path, key, entry, is_list, &inherited)
                    .map_err(|why| at(&path.join(key), why))?;
                continue;
            }
            folders_seen += 1;
            let inner = path.join(if is_list {
                numbered_name(folders_seen, folders, key)
            } else {
                key.into()
            });
            self.by_key.entry(key).or_default().push(inner.clone());
            self.add_folder(entry, inner, &inherited)?;
        }
        for (name, leaf) in included {
            self.cases.entry(path.join(name)).or_insert(Leaf { is_copy: true, ..leaf });
        }
        if self.cases.len() > MAX_CASES {
            Err(format!("it calls for more than {MAX_CASES} cases"))
        } else {
            Ok(())
        }
    }

    fn add_cases(
        &mut self,
        folder: &std::path::Path,
        key: &'a str,
        entry: &'a Value,
        is_listed: bool,
        above: &Inherited,
    ) -> Result<(), String> {
        let values = counts(entry)?;
        let width = values.as_ref().map(|values| {
            let (lowest, highest) =
                (values.iter().min().unwrap_or(&0), values.iter().max().unwrap_or(&0));
            let are_consecutive = highest.abs_diff(*lowest) == values.len() as u64 - 1;
            if are_consecutive {
                lowest.to_string().len().max(highest.to_string().len())
            } else {
                0
            }
        });
        for count in values.unwrap_or(vec![1]) {
            self.numbered += usize::from(is_listed);
            let name =
                if is_listed { numbered_name(self.numbered, self.listed, key) } else { key.into() };
            let path =
                folder.join(width.map_or(name.clone(), |width| format!("{name}-{count:0width$}")));
            self.by_key.entry(key).or_default().push(path.clone());
            if self
                .cases
                .insert(path, Leaf { entry, count, inherited: above.below(entry), is_copy: false })
                .is_some()
            {
                return Err("two cases have this name".into());
            }
        }
        Ok(())
    }

    /// The cases that `folder` includes, each with its file's name.
    fn included(&self, folder: &Value) -> Result<Vec<(PathBuf, Leaf<'a>)>, String> {
        let mut cases = Vec::new();
        for key in Words::from(folder["include"].clone()).0 {
            let [source] = self.by_key.get(key.as_str()).map_or(&[][..], Vec::as_slice) else {
                return Err(format!(
                    "it includes `{key}`, which must be the key of just one earlier case or folder"
                ));
            };
            let below =
                self.cases.range(source.clone()..).take_while(|(path, _)| path.starts_with(source));
            cases.extend(
                below.filter_map(|(path, leaf)| Some((path.file_name()?.into(), leaf.clone()))),
            );
        }
        Ok(cases)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(yaml: &str) -> Result<String, String> {
        let root: Value = serde_saphyr::from_str(yaml).unwrap();
        Ok(Tree::of(&root)?
            .cases
            .keys()
            .map(|path| path.to_string_lossy())
            .collect::<Vec<_>>()
            .join(" "))
    }

    #[test]
    fn listed_cases_share_one_counter_and_folders_have_their_own() {
        let yaml = "data: {secret: {data: [{a: g}, {small: {data: [{'': {count: 8}}]}}]}, sample: {data: [{x: g}]}}";
        let names = names(yaml).unwrap();
        assert!(
            names.starts_with("sample/01-x secret/02-a secret/1-small/03-1 ")
                && names.ends_with(" secret/1-small/10-8"),
            "{names}"
        );
    }

    #[test]
    fn counts_are_padded_only_if_they_are_consecutive() {
        let names = names("data: {secret: {data: {a: {count: 9..=10}, b: {count: [1, 10]}}}}");
        assert_eq!(names.unwrap(), "secret/a-09 secret/a-10 secret/b-1 secret/b-10");
    }

    #[test]
    fn an_include_brings_what_its_folder_includes() {
        let yaml = "data: {sample: {data: {s: g}}, secret: {data: {a: {include: [sample], data: {x: g}}, b: {include: [a]}}}}";
        assert_eq!(names(yaml).unwrap(), "sample/s secret/a/s secret/a/x secret/b/s secret/b/x");
    }

    #[test]
    fn mistakes_name_their_place() {
        for (secret, cause) in [
            ("{include: [nothing]}", "data/secret: it includes `nothing`"),
            ("{data: {a: {count: 101}}}", "data/secret/a: `count`"),
            ("{data: {../a: g}}", "not a plain name"),
            ("{data: [a]}", "a key and its value"),
        ] {
            assert!(
                names(&format!("data: {{secret: {secret}}}")).unwrap_err().contains(cause),
                "{secret}"
            );
        }
    }
}
