//! Joins Java or Kotlin files into one that is in no package.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_core::error::Result;
use judge_core::files::{extension_of, read_text};
use judge_toolchain::build::project::package_of;
use judge_toolchain::build::tokens::Syntax;

use super::limits::check_size;

pub fn bundle_jvm(main: &Path, others: &[PathBuf]) -> Result<String> {
    let files = || [main].into_iter().chain(others.iter().map(PathBuf::as_path));
    let mut packages: Vec<_> = files()
        .map(|file| package_of(file).join(".") + ".")
        .filter(|package| package != ".")
        .collect();
    packages.sort_by_key(|package| std::cmp::Reverse(package.len()));
    let mut imports = BTreeSet::new();
    let mut bodies = String::new();
    for file in files() {
        let text = read_text(file)?;
        let tokens = Syntax::Java.tokens(&text);
        let (mut copied, mut depth) = (0, 0);
        for (at, token) in tokens.iter().enumerate() {
            depth += i32::from(token.text == "{") - i32::from(token.text == "}");
            let rest = &text[token.span.start..];
            let statement = &rest[..rest.find([';', '\n']).map_or(rest.len(), |end| end + 1)];
            let left_out = match token.text {
                _ if token.span.start < copied => continue,
                "package" if depth == 0 => statement.len(),
                "import" if depth == 0 => {
                    let is_own = packages.iter().any(|package| {
                        statement.split_whitespace().any(|word| word.starts_with(package))
                    });
                    imports.extend((!is_own).then(|| format!("{}\n", statement.trim())));
                    statement.len()
                }
                // Java allows a file one public class.
                "public" if depth == 0 && file != main && extension_of(file) == "java" => {
                    "public".len()
                }
                _ if at > 0 && tokens[at - 1].text == "." => continue,
                _ => match packages.iter().find(|package| {
                    rest.starts_with(*package)
                        && rest[package.len()..].starts_with(char::is_uppercase)
                }) {
                    Some(package) => package.len(),
                    None => continue,
                },
            };
            bodies += &text[copied..token.span.start];
            copied = token.span.start + left_out;
        }
        bodies += &format!("{}\n", &text[copied..]);
        check_size(&bodies, 0, file)?;
    }
    Ok(format!("{}\n{}", String::from_iter(imports), bodies.trim_start()))
}
