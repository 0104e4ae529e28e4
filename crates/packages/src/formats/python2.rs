//! Tells Python 2 from Python 3, since older packages name both `.py`.

pub fn is_named_in(shebang: &str) -> bool {
    shebang.contains("python2") || shebang.contains("pypy2")
}

/// Whether `source` has something that only Python 2 can run.
pub fn is_used_in(source: &str) -> bool {
    let code = without_text(source);
    let prints_as_statement = |line: &str| {
        let rest = line.trim_start().strip_prefix("print ").unwrap_or_default().trim_start();
        rest.starts_with(|c: char| c.is_alphanumeric() || "\"[_".contains(c))
    };
    // A source that also names one without calling it has defined it for itself.
    let calls_built_in = |name: &str| {
        let calls = code.matches(&format!("{name}(")).count();
        calls > 0 && calls == code.matches(name).count() && !code.contains(&format!("def {name}"))
    };
    code.lines().any(prints_as_statement) || calls_built_in("raw_input") || calls_built_in("xrange")
}

/// `source` without its comments, and with every string made empty.
fn without_text(source: &str) -> String {
    let mut code = String::new();
    let mut rest = source;
    while let Some(at) = rest.find(['#', '"', '\'']) {
        code.push_str(&rest[..at]);
        rest = &rest[at..];
        if rest.starts_with('#') {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
            continue;
        }
        let quote = ["\"\"\"", "'''"]
            .into_iter()
            .find(|triple| rest.starts_with(triple))
            .unwrap_or(&rest[..1]);
        rest = after_closing(&rest[quote.len()..], quote);
        code.push_str("\"\"");
    }
    code + rest
}

fn after_closing<'a>(text: &'a str, quote: &str) -> &'a str {
    let mut characters = text.chars();
    loop {
        if let Some(rest) = characters.as_str().strip_prefix(quote) {
            return rest;
        }
        match characters.next() {
            Some('\\') => _ = characters.next(),
            Some(_) => {}
            None => return "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::is_used_in;

    #[test]
    fn only_code_counts() {
        for old in
            ["print 'a'", "if x:\n  print x", "n = int(raw_input())", "for i in xrange(3): pass"]
        {
            assert!(is_used_in(old), "{old}");
        }
        let new = [
            "'''We\nprint any answer.'''",
            "print ('a')  # was xrange(3)",
            "s = \"\\\" raw_input(\"",
            "xrange = range\nxrange(3)",
            "def raw_input(): pass\nraw_input()",
        ];
        for source in new {
            assert!(!is_used_in(source), "{source}");
        }
    }
}
