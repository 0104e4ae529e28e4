//! Commands as other tools split them.

/// As Python's `shlex.split` does, for which `#` starts no comment. `None` if a quote is not closed.
pub fn words(command: &str) -> Option<Vec<String>> {
    const STAND_IN: &str = "\0";
    let words = shlex::split(&command.replace('#', STAND_IN))?;
    Some(words.iter().map(|word| word.replace(STAND_IN, "#")).collect())
}
