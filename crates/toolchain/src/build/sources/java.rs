//! Java wants a file named after its public class, and is started by a class's name.

use std::path::Path;

use judge_core::files::stem_of;

#[derive(Debug, Default, PartialEq)]
pub struct Classes {
    /// What the file must be called.
    pub file_stem: String,
    /// The class with `main`, with its package.
    pub main: String,
}

impl Classes {
    pub fn of(source: &str, path: &Path) -> Self {
        let code =
            without_comments(source, Literals::Blank).replace('{', " { ").replace('}', " } ");
        let is_part = |c: char| c.is_alphanumeric() || "_$.{}".contains(c);
        let words: Vec<_> = code.split(|c| !is_part(c)).filter(|word| !word.is_empty()).collect();
        let takes_arguments = |at: usize| {
            words[at + 2..]
                .iter()
                .find(|word| **word != "final")
                .is_some_and(|word| word.contains("String") || *word == "{")
        };
        // `record` can also name a variable, which no body follows.
        let is_declaration = |at: usize| {
            words[at] != "record" || code.contains(&format!("record {}(", words[at + 1]))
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
                "package" if depth == 0 => package = Some(pair[1]),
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

#[derive(Clone, Copy, PartialEq)]
pub enum Literals {
    Keep,
    Blank,
}

/// C-like source with its comments turned into spaces.
pub fn without_comments(source: &str, literals: Literals) -> String {
    let keep_strings = literals == Literals::Keep;
    let mut code = String::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let through = |opening: usize, close: &str| {
            rest[opening..].find(close).map_or(rest.len(), |at| opening + at + close.len())
        };
        let (length, kept) = match first {
            '/' if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), false),
            '/' if rest.starts_with("/*") => (through(2, "*/"), false),
            '"' if rest.starts_with("\"\"\"") => (through(3, "\"\"\""), keep_strings),
            '"' | '\'' => {
                let mut escaped = true;
                let end = rest.find(|c| {
                    let ends = !escaped && (c == first || c == '\n');
                    escaped = !escaped && c == '\\';
                    ends
                });
                (end.map_or(rest.len(), |at| at + 1), keep_strings)
            }
            _ => (first.len_utf8(), true),
        };
        code.push_str(if kept { &rest[..length] } else { " " });
        rest = &rest[length..];
    }
    code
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
