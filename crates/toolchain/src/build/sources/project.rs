//! What a source's own project adds to it: where its packages start, and which other files it needs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_core::files::{entries, extension_of, is_clutter, name_of, project_folders, stem_of};
use walkdir::WalkDir;

use super::outline::{defines_main, imported_modules, with_tokens};
use super::source::Code;
use super::tokens::{Class, Token};

/// No more of a project's files are read to see what they declare.
const MOST_FILES: usize = 2000;

/// The names in the `package` line of a Java or Kotlin file.
pub fn package_of(file: &Path) -> Vec<String> {
    with_tokens(file, |tokens| {
        let mut rest = tokens
            .iter()
            .skip_while(|token| token.text != "package")
            .skip(1)
            .map(|token| token.text);
        let mut names = Vec::from_iter(rest.next());
        while rest.next() == Some(".") {
            names.extend(rest.next());
        }
        names.into_iter().map(String::from).collect()
    })
}

/// The folder that holds the top package of a Java or Kotlin file.
pub fn package_root(file: &Path) -> &Path {
    let package = package_of(file);
    let folder = file.parent().unwrap_or(file);
    let is_in_place = folder.ends_with(PathBuf::from_iter(&package));
    folder.ancestors().nth(if is_in_place { package.len() } else { 0 }).unwrap_or(folder)
}

/// The folder of a Go file's module.
pub fn module_root(file: &Path) -> Option<&Path> {
    file.ancestors()
        .skip(1)
        .find(|folder| extension_of(file) == "go" && folder.join("go.mod").is_file())
}

/// The folder above a Python script's own that has a package which it imports, as `python -m` would find it.
pub fn import_root<'a>(code: &'a Code, here: &Path) -> Option<&'a Path> {
    if !code.language.is_python() {
        return None;
    }
    let folders = project_folders(&code.main, here);
    let has = |folder: &Path, name: &str| {
        folder.join(format!("{name}.py")).is_file()
            || entries(&folder.join(name))
                .iter()
                .any(|file| extension_of(file) == "py" || file.is_dir())
    };
    let modules = imported_modules(&code.main);
    let tops = modules.iter().filter_map(|module| module.split('.').next());
    let mut missing = tops.filter(|top| {
        !top.is_empty()
            && !has(folders[0], top)
            && !code.language.reserved_names.iter().any(|name| name == top)
    });
    missing.find_map(|top| folders.iter().copied().find(|folder| has(folder, top)))
}

/// The other files that go into a program with `main`, in the languages whose imports do not name them.
/// Those are the ones that declare what it uses, and are no programs of their own.
pub fn companions(main: &Path) -> Vec<PathBuf> {
    let folder = main.parent().unwrap_or(main);
    let mut candidates = match extension_of(main) {
        "go" => entries(folder),
        "kt" | "java" => {
            let sources = folder
                .ancestors()
                .take(4)
                .find(|above| above.ends_with("kotlin") || above.ends_with("src"));
            let top = sources.filter(|_| extension_of(main) == "kt").unwrap_or(package_root(main));
            let walk = WalkDir::new(top)
                .sort_by_file_name()
                .into_iter()
                .filter_entry(|entry| entry.depth() == 0 || !is_clutter(&name_of(entry.path())));
            walk.flatten().take(MOST_FILES).map(walkdir::DirEntry::into_path).collect()
        }
        _ => return Vec::new(),
    };
    candidates.retain(|file| {
        extension_of(file) == extension_of(main)
            && file != main
            && !stem_of(file).ends_with("_test")
    });
    let is_java = extension_of(main) == "java";
    let count = candidates.len();
    candidates.retain(|file| is_java || !defines_main(file));
    if module_root(main).is_some() && candidates.len() == count {
        return candidates;
    }
    let mut candidates: Vec<_> = candidates
        .into_iter()
        .map(|file| (if is_java { [stem_of(&file)].into() } else { declared(&file) }, file))
        .collect();
    let mut known = BTreeSet::new();
    let mut files = vec![main.to_owned()];
    let mut next = 0;
    while let Some(file) = files.get(next).filter(|_| !candidates.is_empty()).cloned() {
        known.extend(declared(&file));
        let used: BTreeSet<_> = words(&file).difference(&known).cloned().collect();
        let own = package_of(&file);
        // Of two packages that declare one name, the file means its own, or one that it names.
        let is_visible = |other: &Path| {
            let package = package_of(other);
            package == own
                || package.is_empty()
                || package.iter().all(|name| used.contains(name) || known.contains(name))
        };
        files.extend(
            candidates
                .extract_if(.., |(names, other)| !names.is_disjoint(&used) && is_visible(other))
                .map(|(_, file)| file),
        );
        next += 1;
    }
    files.split_off(1)
}

fn words(file: &Path) -> BTreeSet<String> {
    with_tokens(file, |tokens| {
        tokens
            .iter()
            .filter(|token| token.class == Class::Word)
            .map(|token| token.text.into())
            .collect()
    })
}

/// The names that a file declares outside any braces.
fn declared(file: &Path) -> BTreeSet<String> {
    with_tokens(file, |tokens| {
        let mut names = BTreeSet::new();
        let mut depth = 0;
        for (at, token) in tokens.iter().enumerate() {
            depth += i32::from(token.text == "{") - i32::from(token.text == "}");
            if depth == 0 && (at == 0 || tokens[at - 1].text != "private") {
                names.extend(
                    names_after(token.text, &tokens[at + 1..]).into_iter().map(String::from),
                );
            }
        }
        names
    })
}

fn names_after<'a>(keyword: &str, rest: &[Token<'a>]) -> Vec<&'a str> {
    let texts = || rest.iter().take(200).map(|token| token.text);
    let before = |ends: &[&str]| texts().take_while(|text| !ends.contains(text)).last();
    match (keyword, texts().next()) {
        // Go declares several in brackets, and puts a method's receiver there.
        ("const" | "var" | "type", Some("(")) => texts().take_while(|text| *text != ")").collect(),
        ("func", Some("(")) => Vec::from_iter(texts().skip_while(|text| *text != ")").nth(1)),
        ("fun", _) => Vec::from_iter(before(&["("])),
        ("val", _) => Vec::from_iter(before(&["=", ":", "by", "get"])),
        (
            "func" | "var" | "const" | "type" | "class" | "object" | "interface" | "typealias"
            | "enum" | "record",
            name,
        ) => Vec::from_iter(name),
        _ => Vec::new(),
    }
}
