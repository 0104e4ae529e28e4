//! Tells Python 2 from Python 3, since older packages name both `.py`.

use judge_toolchain::build::tokens::{Class, Syntax, Token};
pub fn is_named_in(shebang: &str) -> bool {
    shebang.contains("python2") || shebang.contains("pypy2")
}

/// Whether `source` has something that only Python 2 can run.
pub fn is_used_in(source: &str) -> bool {
    let tokens = Syntax::Python.tokens(source);
    let before = |at: usize| at.checked_sub(1).map_or("\n", |before| tokens[before].text);
    let prints_as_statement = |at: usize| {
        let is_argument = |next: &Token<'_>| {
            matches!(next.class, Class::Word | Class::Number | Class::Text) || next.text == "["
        };
        tokens[at].text == "print"
            && before(at) == "\n"
            && tokens.get(at + 1).is_some_and(is_argument)
    };
    // A source that also names one without calling it has defined it for itself.
    let calls_built_in = |name: &str| {
        let mut uses = (0..tokens.len()).filter(|at| tokens[*at].text == name).peekable();
        uses.peek().is_some()
            && uses.all(|at| {
                before(at) != "def" && tokens.get(at + 1).is_some_and(|next| next.text == "(")
            })
    };
    (0..tokens.len()).any(prints_as_statement)
        || calls_built_in("raw_input")
        || calls_built_in("xrange")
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
