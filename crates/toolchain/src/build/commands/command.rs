//! Programs that need no build: executables, and commands as the user typed them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use judge_core::error::Error;
use judge_core::files::{Blob, is_executable, name_of, resolve};
use judge_core::model::words::shell_word;
use judge_sandbox::Policy;

use super::template;
use super::toolchain::{installation, which};
use crate::build::compiling::diagnose::BuildFailure;
use crate::build::context::BuildContext;
use crate::build::program::Program;

/// Characters that only a shell gives a meaning to.
const OPERATORS: &str = "|&;<>()`\n";
const EXPANSIONS: &str = "$*?~";

const SHELL_WORDS: [&str; 11] =
    ["cd", "exec", "exit", "read", "ulimit", "while", "for", "if", "trap", ":", "."];

pub fn executable(context: &BuildContext<'_>, path: &Path) -> Program {
    let policy = executable_policy(context, path);
    context.program(vec![path.into()], policy, None, &context.cache.portable(path))
}

fn executable_policy(context: &BuildContext<'_>, path: &Path) -> Policy {
    let head = Blob::head_of(path, 256).unwrap_or_default();
    let head = String::from_utf8_lossy(&head);
    let Some(line) = head.strip_prefix("#!").and_then(|rest| rest.lines().next()) else {
        return context.environment.policy.clone().reveal([path]);
    };
    let interpreter =
        line.split_whitespace().find(|word| !word.ends_with("/env") && !word.starts_with('-'));
    let toolchain = interpreter.and_then(|name| context.toolchain(name).ok());
    let policy = context.environment.for_script(path).reveal([path]);
    policy.installed(toolchain.iter().flat_map(|toolchain| &toolchain.reads))
}

/// A command, as it is to be started.
struct Command {
    argv: Vec<OsString>,
    /// The user's files and folders that it names.
    named: Vec<PathBuf>,
    policy: Policy,
}

/// A run's folder is not the caller's, so each word that names a path from `base` is made absolute.
pub fn program(
    context: &BuildContext<'_>,
    text: &str,
    base: &Path,
) -> Result<Program, BuildFailure> {
    let Some(words) = shlex::split(text).filter(|words| !words.is_empty()) else {
        let message = format!("the command `{text}` is empty, or has an unclosed quote");
        return Err(Error::usage(message).remedy("quote it as for a shell").into());
    };
    let needs_shell = SHELL_WORDS.contains(&words[0].as_str())
        || words[0].contains('=')
        || pieces(text).into_iter().any(is_special);
    let Command { argv, named, mut policy } = if needs_shell {
        through_shell(context, text, base)
    } else {
        direct(context, &words, base)?
    };

    let environment = context.environment;
    let mut variables = Vec::new();
    for (variable, cue) in &context.workspace.languages.runtime().search_env {
        let has_cue = pieces(text).into_iter().any(|piece| piece.rsplit('/').next() == Some(cue));
        if has_cue && std::env::var_os(variable).is_none() {
            variables.push(template::variable(variable, base));
            policy = policy.join(&environment.around(&base.join("any")));
        }
    }
    for path in &named {
        policy = if path.is_dir() {
            policy.read([path])
        } else {
            policy.join(&environment.for_script(path))
        };
    }
    let choices: Vec<_> =
        argv.iter().chain(&variables).map(|word| context.cache.portable(word)).collect();
    let mut program = context.program(argv, policy.join(&environment.policy), None, &choices);
    program.env.extend(variables);
    Ok(program)
}

fn through_shell(context: &BuildContext<'_>, text: &str, base: &Path) -> Command {
    let mut named = Vec::new();
    let script = anchored_script(text, base, &mut named);
    let argv = vec!["/bin/sh".into(), "-c".into(), script.into(), "sh".into()];
    Command { argv, named, policy: context.environment.with_search_path() }
}

fn direct(
    context: &BuildContext<'_>,
    words: &[String],
    base: &Path,
) -> Result<Command, BuildFailure> {
    let mut command = find_program(context, &words[0], base)?;
    for pair in words.windows(2) {
        let previous = &pair[0];
        let word = &pair[1];
        if let Some(anchored) = template::anchor(word, base, previous) {
            command.argv.push(anchored.word);
            command.named.push(anchored.path);
        } else if previous == "-c" && words[0].ends_with("sh") {
            command.argv.push(anchored_script(word, base, &mut command.named).into());
        } else {
            command.argv.push(word.into());
        }
    }
    Ok(command)
}

/// The command that is just the program `word`.
fn find_program(
    context: &BuildContext<'_>,
    word: &str,
    base: &Path,
) -> Result<Command, BuildFailure> {
    let local = resolve(&base.join(word));
    if word.contains('/') && is_executable(&local) {
        let mut policy = executable_policy(context, &local).installed(installation(&local));
        // An interpreter in a virtual environment needs the installation that it was made from.
        if context.workspace.languages.runtime().probe(&name_of(&local)).is_some() {
            policy = policy.installed(context.toolchain(&local.to_string_lossy())?.reads);
        }
        return Ok(Command { argv: vec![local.clone().into()], named: vec![local], policy });
    }
    if which(word, base).is_none() {
        let remedy = if local.is_file() {
            format!(
                "judge a source with `-s {word}`; an executable needs `chmod +x` and a ./ before its name"
            )
        } else {
            "check its spelling, and that it is built or installed".into()
        };
        let message = format!("cannot run `{word}`: there is no such executable");
        return Err(Error::judge(message).remedy(remedy).into());
    }
    let toolchain = context.toolchain(word)?;
    let policy = context.environment.with_search_path().installed(toolchain.reads);
    Ok(Command { argv: vec![toolchain.path.into()], named: Vec::new(), policy })
}

fn is_special(piece: &str) -> bool {
    let outside_single_quotes: String = piece.split('\'').step_by(2).collect();
    let bare: String = outside_single_quotes.split('"').step_by(2).collect();
    outside_single_quotes.contains(['$', '`'])
        || bare.contains(|c| OPERATORS.contains(c) || EXPANSIONS.contains(c))
}

fn anchored_script(script: &str, base: &Path, named: &mut Vec<PathBuf>) -> String {
    let mut anchored = String::new();
    let mut previous = "";
    for piece in pieces(script) {
        let may_be_path = !is_special(piece) && previous != ">";
        let word = shlex::split(piece).and_then(|mut words| words.pop());
        match word.and_then(|word| template::anchor(&word, base, previous)) {
            Some(found) if may_be_path => {
                anchored += &shell_word(&found.word.to_string_lossy());
                named.push(found.path);
            }
            _ => anchored += piece,
        }
        if !piece.trim().is_empty() {
            previous = piece;
        }
    }
    anchored
}

/// Cuts a script into words, with their quotes, and the single characters between them.
fn pieces(script: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut quote = None;
    let mut escaped = false;
    for (at, c) in script.char_indices() {
        match (quote, c) {
            _ if std::mem::take(&mut escaped) => {}
            (None | Some('"'), '\\') => escaped = true,
            (Some(open), _) => quote = quote.filter(|_| c != open),
            (None, '"' | '\'') => quote = Some(c),
            (None, _) if c.is_ascii_whitespace() || OPERATORS.contains(c) => {
                pieces.extend([&script[start..at], &script[at..=at]]);
                start = at + 1;
            }
            _ => {}
        }
    }
    pieces.push(&script[start..]);
    pieces
}
