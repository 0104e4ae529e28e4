//! Puts Rust's modules, included files and the user's libraries into one file.
//!
//! The parser says what is where, and the text is then edited, so that comments and layout stay.
//! A library becomes a module of the crate's root.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use judge_core::error::{Error, Result};
use judge_core::files::{read_text, span_in};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::spanned::Spanned;
use syn::{Attribute, Item, ItemMod, Visibility};

use super::cargo::Package;
use super::limits::check_size;

/// Of the libraries of `package`, only those that are used go in.
pub fn bundle_rust(main: &Path, package: &Package) -> Result<String> {
    let mut bundler = Bundler {
        package,
        library: None,
        own_names: Vec::new(),
        used: BTreeSet::new(),
        macros: Vec::new(),
        depth: 0,
    };
    let mut text = bundler.file(main, &Module::root(main))?;
    let mut added = BTreeSet::new();
    while let Some(name) = bundler.used.difference(&added).next().cloned() {
        added.insert(name.clone());
        let root = &package.libraries[&name].root;
        bundler.own_names.clear();
        bundler.library = Some(name.clone());
        let body = bundler.file(root, &Module::root(root))?;
        let macros = std::mem::take(&mut bundler.macros);
        let nested = macros
            .iter()
            .filter(|path| path.len() > 1)
            .map(|path| format!("pub(crate) use self::{};\n", path.join("::")));
        let all = macros
            .iter()
            .filter_map(|path| path.last())
            .map(|name| format!("pub(crate) use super::{name}; "));
        let (nested, all) = (nested.collect::<String>(), all.collect::<String>());
        let is_wanted = !all.is_empty() || text.contains(EXPORTED);
        let exported = if is_wanted {
            format!("pub(crate) mod {EXPORTED} {{ {all}}}\n")
        } else {
            String::new()
        };
        text += &format!(
            "\n#[allow(unused)]\npub mod {name} {{\n{}\n{nested}{exported}}}\n",
            body.trim_end()
        );
    }
    Ok(text)
}

/// The module of a library that holds its exported macros, for `#[macro_use]`.
const EXPORTED: &str = "exported_macros";

struct Bundler<'a> {
    package: &'a Package,
    /// What the library at hand calls itself, with `extern crate self as`.
    own_names: Vec<String>,
    /// The one that is being added.
    library: Option<String>,
    used: BTreeSet<String>,
    /// The paths of the macros that it exports.
    macros: Vec<Vec<String>>,
    depth: usize,
}

#[derive(Clone)]
struct Module {
    /// From its crate's root.
    path: Vec<String>,
    /// Where the files of its submodules are.
    folder: PathBuf,
    /// Where a `#[path]` in it starts from.
    base: PathBuf,
}

impl Module {
    fn root(file: &Path) -> Self {
        let folder = file.parent().unwrap_or(file).to_path_buf();
        Self { path: Vec::new(), base: folder.clone(), folder }
    }
}

/// Ranges of a text, each with what replaces it.
type Edits = Vec<(Range<usize>, String)>;

fn has(attributes: &[Attribute], name: &str) -> Option<Range<usize>> {
    attributes
        .iter()
        .find(|attribute| attribute.path().is_ident(name))
        .map(|attribute| attribute.span().byte_range())
}

/// The value of its `#[path = "…"]`.
fn given_path(item: &ItemMod) -> Option<String> {
    let attribute = item.attrs.iter().find(|attribute| attribute.path().is_ident("path"))?;
    match &attribute.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}

fn is_for_tests(item: &ItemMod) -> bool {
    let is_test = |attribute: &Attribute| {
        attribute.parse_args::<syn::Ident>().is_ok_and(|word| word == "test")
    };
    item.attrs.iter().any(|attribute| attribute.path().is_ident("cfg") && is_test(attribute))
}

fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(mark)) if mark.as_char() == wanted)
}

/// Where the calls of macros start that have no path.
fn macro_calls(stream: TokenStream) -> Vec<usize> {
    let tokens: Vec<_> = stream.into_iter().collect();
    let mut starts = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let has_path =
            [':', '$'].into_iter().any(|mark| at > 0 && is_punct(tokens.get(at - 1), mark));
        let is_called = is_punct(tokens.get(at + 1), '!')
            && matches!(tokens.get(at + 2), Some(TokenTree::Group(_)));
        match token {
            TokenTree::Group(group) => starts.extend(macro_calls(group.stream())),
            // A keyword, as in `if !(a)`, is no name.
            TokenTree::Ident(name)
                if is_called
                    && !has_path
                    && syn::parse_str::<syn::Ident>(&name.to_string()).is_ok() =>
            {
                starts.push(name.span().byte_range().start)
            }
            _ => {}
        }
    }
    starts
}

impl Bundler<'_> {
    fn file(&mut self, file: &Path, module: &Module) -> Result<String> {
        let mut text = read_text(file)?;
        if text.starts_with("#!/") {
            text.insert_str(0, "//");
        }
        let unreadable = |why: String, span: proc_macro2::Span| {
            Error::usage(why).at(span_in(file, &text, span.byte_range())).remedy("correct the line")
        };
        let tokens = text
            .parse::<TokenStream>()
            .map_err(|error| unreadable(error.to_string(), error.span()))?;
        let mut edits = Edits::new();
        self.depth += 1;
        check_size(&text, self.depth, file)?;
        // What `include!` brings in may be an expression, and then has no items.
        match syn::parse2::<syn::File>(tokens.clone()) {
            Ok(parsed) => {
                self.drop_own_names(&parsed.items, &mut edits);
                self.items(&parsed.items, module, &mut edits)?
            }
            Err(_) if syn::parse2::<syn::Expr>(tokens.clone()).is_ok() => {}
            Err(error) => return Err(unreadable(error.to_string(), error.span())),
        }
        self.tokens((tokens, false), file, module, &mut edits)?;
        self.depth -= 1;

        edits.sort_by_key(|(range, _)| (range.start, !range.is_empty()));
        let mut edited = String::new();
        let mut copied = 0;
        for (range, replacement) in edits {
            // One that starts sooner lies in something that has been replaced whole.
            if range.start >= copied {
                edited += &text[copied..range.start];
                edited += &replacement;
                copied = range.end;
            }
        }
        check_size(&edited, self.depth, file)?;
        Ok(edited + &text[copied..])
    }

    /// In a bundle, `self` is the whole program, and no longer the library.
    fn drop_own_names(&mut self, items: &[Item], edits: &mut Edits) {
        for item in items.iter().filter(|_| self.library.is_some()) {
            if let Item::ExternCrate(syn::ItemExternCrate {
                ident, rename: Some((_, name)), ..
            }) = item
                && ident == "self"
            {
                self.own_names.push(name.to_string());
                edits.push((item.span().byte_range(), String::new()));
            }
        }
    }

    fn items(&mut self, items: &[Item], module: &Module, edits: &mut Edits) -> Result<()> {
        for item in items {
            match item {
                Item::Mod(inner) if is_for_tests(inner) => {
                    edits.push((item.span().byte_range(), String::new()))
                }
                Item::Mod(inner) => self.submodule(inner, module, edits)?,
                Item::ExternCrate(import)
                    if self.package.libraries.contains_key(&import.ident.to_string()) =>
                {
                    let name = import.ident.to_string();
                    let macros = has(&import.attrs, "macro_use")
                        .map(|_| format!("use crate::{name}::{EXPORTED}::*;"));
                    let alias = import
                        .rename
                        .as_ref()
                        .map(|(_, alias)| format!("use crate::{name} as {alias};"));
                    edits.push((
                        item.span().byte_range(),
                        macros.into_iter().chain(alias).collect(),
                    ));
                    self.used.insert(name);
                }
                // Exporting would put it in the bundle's root, where it would clash with its own import.
                Item::Macro(definition) if self.library.is_some() => {
                    if let (Some(attribute), Some(name)) =
                        (has(&definition.attrs, "macro_export"), &definition.ident)
                    {
                        let end = item.span().byte_range().end;
                        if definition.attrs.iter().any(|attribute| {
                            attribute
                                .parse_args::<syn::Ident>()
                                .is_ok_and(|word| word == "local_inner_macros")
                        }) {
                            let library = self.library.as_deref().unwrap_or_default();
                            edits.extend(
                                macro_calls(definition.mac.tokens.clone())
                                    .into_iter()
                                    .map(|at| (at..at, format!("crate::{library}::"))),
                            );
                        }
                        edits.extend([
                            (attribute, String::new()),
                            (end..end, format!("\npub(crate) use {name};")),
                        ]);
                        self.macros.push([module.path.clone(), vec![name.to_string()]].concat());
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn submodule(&mut self, item: &ItemMod, parent: &Module, edits: &mut Edits) -> Result<()> {
        let name = item.ident.to_string();
        let path = [parent.path.clone(), vec![name.clone()]].concat();
        let given = given_path(item).map(|path| parent.base.join(path));
        let folder = parent.folder.join(name.trim_start_matches("r#"));
        if self.library.is_some() && matches!(item.vis, Visibility::Inherited) {
            // The library's root has to reach the macros in it.
            let start = item.mod_token.span.byte_range().start;
            edits.push((start..start, "pub(crate) ".into()));
        }
        if let Some((_, items)) = &item.content {
            let folder = given.unwrap_or(folder);
            return self.items(items, &Module { path, base: folder.clone(), folder }, edits);
        }
        let candidates = given
            .clone()
            .map_or(vec![folder.with_extension("rs"), folder.join("mod.rs")], |file| vec![file]);
        // With no file, it is under a `cfg` that is off; otherwise the source would not have built.
        let (Some(file), Some(semicolon)) =
            (candidates.iter().find(|file| file.is_file()), &item.semi)
        else {
            return Ok(());
        };
        let root = Module::root(file);
        let module = Module {
            path,
            folder: if given.is_some() { root.folder } else { folder },
            base: root.base,
        };
        edits.extend(has(&item.attrs, "path").map(|attribute| (attribute, String::new())));
        edits.push((
            semicolon.span.byte_range(),
            format!(" {{\n{}\n}}", self.file(file, &module)?.trim_end()),
        ));
        Ok(())
    }

    /// Paths and inclusions also stand inside macros, where the parser sees only tokens.
    fn tokens(
        &mut self,
        (stream, is_condition): (TokenStream, bool),
        file: &Path,
        module: &Module,
        edits: &mut Edits,
    ) -> Result<()> {
        let tokens: Vec<_> = stream.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            let word = match token {
                TokenTree::Group(group) => {
                    let before = tokens[at.saturating_sub(2)..at]
                        .iter()
                        .map(ToString::to_string)
                        .rfind(|word| word != "!");
                    let is_condition = is_condition
                        || before.is_some_and(|word| word == "cfg" || word == "cfg_attr");
                    self.tokens((group.stream(), is_condition), file, module, edits)?;
                    continue;
                }
                TokenTree::Ident(word) => word.to_string(),
                _ => continue,
            };
            let range = token.span().byte_range();
            let is_separator = |at: Option<usize>| {
                at.is_some_and(|at| {
                    is_punct(tokens.get(at), ':') && is_punct(tokens.get(at + 1), ':')
                })
            };
            let is_word = |at: Option<usize>, word: &str| {
                at.and_then(|at| tokens.get(at)).is_some_and(|token| token.to_string() == word)
            };
            let is_renamed = is_word(at.checked_sub(1), "use") && is_word(Some(at + 1), "as");
            let starts_path =
                (is_separator(Some(at + 1)) || is_renamed) && !is_separator(at.checked_sub(2));
            match &self.library {
                _ if word == "feature" && is_punct(tokens.get(at + 1), '=') && is_condition => {
                    edits.extend(self.feature(&tokens[at..]))
                }
                Some(library)
                    if starts_path && (word == "crate" || self.own_names.contains(&word)) =>
                {
                    edits.push((range, format!("crate::{library}")))
                }
                _ if starts_path
                    && self.package.libraries.contains_key(&word)
                    && self.library.as_ref() != Some(&word) =>
                {
                    edits.push((range, format!("crate::{word}")));
                    self.used.insert(word);
                }
                _ if is_punct(tokens.get(at + 1), '!') => {
                    edits.extend(self.inclusion(&tokens[at..], file, module)?)
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What replaces the `feature = "…"` that `tokens` start with, since a bundle is built with none.
    fn feature(&self, tokens: &[TokenTree]) -> Option<(Range<usize>, String)> {
        let features = self
            .library
            .as_ref()
            .map_or(&self.package.features, |name| &self.package.libraries[name].features);
        let is_on = features.contains(tokens.get(2)?.to_string().trim_matches('"'));
        Some((
            tokens[0].span().byte_range().start..tokens[2].span().byte_range().end,
            if is_on { "all()" } else { "any()" }.into(),
        ))
    }

    /// What replaces the macro call that `tokens` start with, if it reads a file.
    fn inclusion(
        &mut self,
        tokens: &[TokenTree],
        file: &Path,
        module: &Module,
    ) -> Result<Option<(Range<usize>, String)>> {
        let Some(TokenTree::Group(arguments)) = tokens.get(2) else { return Ok(None) };
        let Ok(name) = syn::parse2::<syn::LitStr>(arguments.stream()) else { return Ok(None) };
        let included = file.with_file_name(name.value());
        let mut range = tokens[0].span().byte_range().start..arguments.span().byte_range().end;
        let bytes = || std::fs::read(&included).ok();
        let replacement = match tokens[0].to_string().as_str() {
            "include_str" => bytes().map(|bytes| format!("{:?}", String::from_utf8_lossy(&bytes))),
            "include_bytes" => bytes().map(|bytes| format!("b\"{}\"", bytes.escape_ascii())),
            "include" if included.is_file() => {
                let text = self.file(&included, module)?;
                if syn::parse_file(&text).is_err() {
                    Some(format!("({text}\n)"))
                } else {
                    if arguments.delimiter() != Delimiter::Brace && is_punct(tokens.get(3), ';') {
                        range.end = tokens[3].span().byte_range().end;
                    }
                    Some(text)
                }
            }
            _ => None,
        };
        Ok(replacement.map(|text| (range, text)))
    }
}
