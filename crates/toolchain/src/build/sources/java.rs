//! Java wants a file named after its public class, and is started by a class's name.

use std::path::Path;

use judge_core::files::stem_of;

use super::tokens::{Class, Syntax};

#[derive(Debug, Default, PartialEq)]
pub struct Classes {
    /// What the file must be called.
    pub file_stem: String,
    /// The class with `main`, with its package.
    pub main: String,
}

impl Classes {
    pub fn of(source: &str, path: &Path) -> Self {
        let tokens = Syntax::Java.tokens(source);
        let words: Vec<_> = tokens.iter().map(|token| token.text).collect();
        let takes_arguments = |at: usize| {
            let parameters = words.iter().skip(at + 3).take_while(|word| **word != ")");
            words.get(at + 3) == Some(&")") || parameters.into_iter().any(|word| *word == "String")
        };
        // `record` can also name a variable, and `class` can follow a type's name.
        let is_declaration = |at: usize| {
            tokens[at + 1].class == Class::Word
                && (words[at] != "record" || matches!(words.get(at + 2), Some(&("(" | "<"))))
        };
        let mut depth = 0usize;
        let mut is_public = false;
        let mut package = None;
        let mut public = None;
        // The classes that are open, each with the depth at which it was declared.
        let mut open: Vec<(&str, usize)> = Vec::new();
        let mut with_main = Vec::new();
        for (at, pair) in words.windows(2).enumerate() {
            match pair[0] {
                "{" => depth += 1,
                "}" => {
                    depth = depth.saturating_sub(1);
                    open.retain(|(_, declared)| *declared < depth);
                }
                "package" if depth == 0 => {
                    let rest = words[at + 1..].iter().copied();
                    package = Some(rest.take_while(|word| *word != ";").collect::<String>())
                }
                "public" if depth == 0 => is_public = true,
                "class" | "enum" | "interface" | "record"
                    if depth == open.len() && is_declaration(at) =>
                {
                    open.push((pair[1], depth));
                    if depth == 0 && is_public {
                        public = public.or(Some(pair[1]));
                    }
                }
                "void"
                    if pair[1] == "main"
                        && depth == open.len()
                        && depth > 0
                        && takes_arguments(at) =>
                {
                    with_main
                        .push(open.iter().map(|(name, _)| *name).collect::<Vec<_>>().join("$"));
                }
                _ => {}
            }
        }
        with_main.sort_by_key(|class| class.matches('$').count());
        let stem = stem_of(path);
        let preferred = public
            .into_iter()
            .chain(["Main", &stem])
            .find(|class| with_main.iter().any(|own| own == class));
        let main = preferred.or(with_main.first().map(String::as_str)).or(public);
        let main = main.unwrap_or(&stem).to_owned();
        Self {
            file_stem: public.map_or_else(|| main.clone(), String::from),
            main: package.map_or(main.clone(), |package| format!("{package}.{main}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_public_class_and_the_main_class() {
        let classes = |source| Classes::of(source, Path::new("x.java"));
        let tricky = "package a.b; // public class No {\n class Helper { char c = '{'; String s = \"\\\" public class Nor {\"; public class Inner {} }
            public final class Yes<T> { public static void main(String[] a) {} }";
        assert_eq!(classes(tricky), Classes { file_stem: "Yes".into(), main: "a.b.Yes".into() });
        let decoys = "class T { static void main(int x) {} } class Gen { static void main(String[] a) {} } class Main { static void main(final String a[]) {} }";
        assert_eq!(classes(decoys).main, "Main");
        let nested = "public class A { int record; void f() {} static class B { static void main(String[] a) {} } }";
        assert_eq!(classes(nested), Classes { file_stem: "A".into(), main: "A$B".into() });
        let split = "public class Lib {} class Go { static public void main(String... a) {} }";
        assert_eq!(classes(split), Classes { file_stem: "Lib".into(), main: "Go".into() });
    }
}
