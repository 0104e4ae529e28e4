//! Cargo keeps the crates in layers. Inside each, imports run one way too, and never in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree};

use crate::support::{Workspace, repository};

/// Lowest first. A module may use those before it, and none beside it unless it is listed later.
const LAYERS: &str = "error cancel model files pairing compare config cache build evaluate run";

/// A module or an item, by its names from the crate's root.
type Name = Vec<String>;

/// What one file mentions, outside its tests.
#[derive(Default)]
struct Mentions {
    module: Name,
    /// What its `use` items bring in, by the name that they give it.
    imports: BTreeMap<String, Name>,
    paths: Vec<Name>,
}

impl Mentions {
    fn absolute(&self, path: &[String]) -> Name {
        let mut name = self.module.clone();
        for part in path {
            match part.as_str() {
                "crate" => name.clear(),
                "super" => _ = name.pop(),
                "self" => {}
                _ => name.push(part.clone()),
            }
        }
        name
    }

    fn import(&mut self, prefix: &[String], tree: &UseTree) {
        let below = |part: &syn::Ident| [prefix, &[part.to_string()]].concat();
        let (given, path) = match tree {
            UseTree::Path(path) => return self.import(&below(&path.ident), &path.tree),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(prefix, tree));
            }
            UseTree::Name(name) => (name.ident.to_string(), below(&name.ident)),
            UseTree::Rename(rename) => (rename.rename.to_string(), below(&rename.ident)),
            UseTree::Glob(_) => ("*".into(), prefix.to_vec()),
        };
        let name = self.absolute(&path);
        self.paths.push(name.clone());
        self.imports.insert(given, name);
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_mod(&mut self, _tests: &ItemMod) {}

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.import(&[], &item.tree);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let parts: Name = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        if ["crate", "super"].contains(&parts[0].as_str()) {
            self.paths.push(self.absolute(&parts));
        }
        visit::visit_path(self, path);
    }
}

/// For each module, the modules that define what it mentions.
fn dependencies(source: &Path) -> BTreeMap<Name, BTreeSet<Name>> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(source).into_iter().flatten() {
        let inside = entry.path().strip_prefix(source).unwrap().to_str().unwrap();
        let Some(path) = inside.strip_suffix(".rs") else { continue };
        if path.split('/').any(|part| ["tests", "properties", "templates"].contains(&part)) {
            continue;
        }
        let parts = path.split('/').filter(|part| !["mod", "lib", "main"].contains(part));
        let module: Name = parts.map(String::from).collect();
        let mut mentions = Mentions { module: module.clone(), ..Mentions::default() };
        mentions.visit_file(&syn::parse_file(&fs::read_to_string(entry.path()).unwrap()).unwrap());
        files.insert(module, mentions);
    }
    let used_by = |file: &Mentions| {
        let homes = file.paths.iter().filter_map(|name| home(name, &files));
        homes.filter(|home| *home != file.module).collect()
    };
    files.iter().map(|(module, file)| (module.clone(), used_by(file))).collect()
}

/// The file that defines `name`, through any re-exports.
fn home(name: &[String], files: &BTreeMap<Name, Mentions>) -> Option<Name> {
    let length = (0..=name.len()).rev().find(|length| files.contains_key(&name[..*length]))?;
    let file = &files[&name[..length]];
    match name.get(length).and_then(|item| file.imports.get(item)) {
        Some(original) if !name.starts_with(original) => home(original, files),
        _ => Some(file.module.clone()).filter(|module| !module.is_empty()),
    }
}

/// Every import that goes up a layer, and every file that is part of a circle.
fn faults(source: &Path) -> Vec<String> {
    let graph = dependencies(source);
    let rank = |module: &Name| {
        LAYERS.split_whitespace().position(|layer| module.first().is_some_and(|top| top == layer))
    };
    let mut faults = Vec::new();
    for (module, used) in &graph {
        for higher in used.iter().filter(|used| rank(module).is_some() && rank(used) > rank(module))
        {
            faults.push(format!("{} uses {}", module.join("::"), higher.join("::")));
        }
        let mut reached = BTreeSet::new();
        let mut waiting: Vec<_> = used.iter().collect();
        while let Some(next) = waiting.pop() {
            if reached.insert(next) {
                waiting.extend(&graph[next]);
            }
        }
        if reached.contains(module) {
            faults.push(format!("{} is in a circle", module.join("::")));
        }
    }
    faults
}

#[test]
fn imports_run_one_way() {
    let crates =
        fs::read_dir(repository().join("crates")).unwrap().map(|entry| entry.unwrap().path());
    for root in crates.chain([repository()]) {
        assert_eq!(faults(&root.join("src")), [""; 0], "in {}", root.display());
    }
}

#[test]
fn a_grouped_import_and_a_circle_through_a_re_export_would_be_found() {
    let w = Workspace::empty();
    w.write("model/mod.rs", "use crate::{error::Error, run::Session};")
        .write("run/mod.rs", "mod a; mod b; pub use a::A; pub struct Session;")
        .write("run/a.rs", "pub struct A(super::b::B);")
        .write("run/b.rs", "use super::A;");
    assert_eq!(
        faults(&w.root),
        ["model uses run", "run::a is in a circle", "run::b is in a circle"]
    );
}
