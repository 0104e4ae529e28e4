//! Programs that need no build: executables, and commands as the user typed them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::{Program, neighbours, template, which};
use crate::error::{Error, Result};
use crate::files::{Digest, is_executable, resolve};
use crate::model::words::shell_word;
use crate::sandbox::Policy;

/// Characters that only a shell gives a meaning to.
const OPERATORS: &str = "|&;<>()`\n";
const EXPANSIONS: &str = "$*?~";

pub fn executable(builder: &Builder, path: &Path) -> Result<Program> {
    let site = &builder.site;
    let text = neighbours::source_text(path);
    let Some(shebang) = text.strip_prefix("#!").and_then(|rest| rest.lines().next()) else {
        let sources = vec![path.to_path_buf()];
        return Ok(builder.program(
            vec![path.into()],
            site.policy.clone().reveal([path]),
            builder.digest(&sources),
            sources,
        ));
    };
    let mut policy = site.with_search_path().join(&site.around(path)).reveal([path]);
    let interpreter =
        shebang.split_whitespace().find(|word| !word.ends_with("/env") && !word.starts_with('-'));
    let toolchain = interpreter.and_then(|name| builder.toolchain(name).ok());
    policy = policy.read(toolchain.iter().flat_map(|toolchain| &toolchain.reads));
    let sources = builder.used_by(
        &[path.into()],
        &Vec::from_iter(path.parent().map(Path::to_path_buf)),
        &policy,
    );
    let identity =
        Digest::of(&(builder.digest(&sources), toolchain.map(|toolchain| toolchain.identity)));
    Ok(builder.program(vec![path.into()], policy, identity, sources))
}

/// A run's folder is not the caller's, so each word that names a path from `base` is made absolute.
pub fn program(builder: &Builder, text: &str, base: &Path) -> Result<Program> {
    let unbalanced = || {
        Error::usage(format!("the command `{text}` is empty, or has an unclosed quote"))
            .remedy("quote it as for a shell")
    };
    let words = shlex::split(text).filter(|words| !words.is_empty()).ok_or_else(unbalanced)?;
    let is_builtin =
        ["cd", "exec", "exit", "read", "ulimit", "while", "for", "if", "trap", ":", "."]
            .contains(&words[0].as_str());
    let needs_shell =
        is_builtin || words[0].contains('=') || pieces(text).iter().any(|piece| is_special(piece));
    let (mut named, mut policy) = (Vec::new(), Policy::default());
    let argv = if needs_shell {
        policy = builder.site.with_search_path();
        vec![
            "/bin/sh".into(),
            "-c".into(),
            anchored_script(text, base, &mut named).into(),
            "sh".into(),
        ]
    } else {
        let mut argv = vec![first_word(builder, &words[0], base, &mut policy, &mut named)?];
        for pair in words.windows(2) {
            let anchored = template::anchor(&pair[1], base, &pair[0]);
            named.extend(anchored.iter().map(|(_, path)| path.clone()));
            let is_script = pair[0] == "-c" && words[0].ends_with("sh");
            let plain = |named| {
                if is_script { anchored_script(&pair[1], base, named) } else { pair[1].clone() }
            };
            argv.push(anchored.map_or_else(|| plain(&mut named).into(), |(word, _)| word));
        }
        argv
    };

    let mut env = Vec::new();
    // These find their code in the working folder, without naming a file.
    let searches_here =
        [("CLASSPATH", neighbours::mentions(text, "java")), ("PYTHONPATH", text.contains(" -m "))];
    for (variable, _) in searches_here
        .iter()
        .filter(|(variable, applies)| *applies && std::env::var_os(variable).is_none())
    {
        env.push(template::variable(variable, base));
        policy = policy.join(&builder.site.around(&base.join("any")));
    }
    for path in &named {
        policy = if path.is_dir() {
            policy.read([path])
        } else {
            policy.join(&builder.site.around(path))
        };
    }
    let policy = policy.join(&builder.site.policy);
    let used = named
        .iter()
        .filter(|path| path.is_file())
        .flat_map(|file| builder.used_by(std::slice::from_ref(file), &[], &policy));
    let sources: Vec<_> = used.collect();
    let mut program =
        builder.program(argv, policy, Digest::of(&(text, builder.digest(&sources))), sources);
    program.env.extend(env);
    Ok(Program { opaque: true, ..program })
}

fn first_word(
    builder: &Builder,
    word: &str,
    base: &Path,
    policy: &mut Policy,
    named: &mut Vec<PathBuf>,
) -> Result<OsString> {
    let local = resolve(&base.join(word));
    if word.contains('/') && is_executable(&local) {
        let program = executable(builder, &local)?;
        *policy = (*program.policy).clone().read(super::toolchain::installation(&local));
        named.push(local.clone());
        return Ok(local.into());
    }
    if which(word, base).is_none() {
        let remedy = match local.is_file() {
            true => format!(
                "judge a source with `-s {word}`; an executable needs `chmod +x` and a ./ before its name"
            ),
            false => "check its spelling, and that it is built or installed".into(),
        };
        return Err(Error::judge(format!("cannot run `{word}`: there is no such executable"))
            .remedy(remedy));
    }
    let toolchain = builder.toolchain(word)?;
    *policy = builder.site.with_search_path().read(toolchain.reads);
    Ok(toolchain.path.into())
}

fn is_special(piece: &str) -> bool {
    let outside_single_quotes: String = piece.split('\'').step_by(2).collect();
    let bare: String = outside_single_quotes.split('"').step_by(2).collect();
    outside_single_quotes.contains(['$', '`'])
        || bare.contains(|c| OPERATORS.contains(c) || EXPANSIONS.contains(c))
}

fn anchored_script(script: &str, base: &Path, named: &mut Vec<PathBuf>) -> String {
    let mut previous = "";
    let rewrite = |piece| {
        let word = shlex::split(piece)
            .and_then(|mut words| words.pop())
            .filter(|_| !is_special(piece) && previous != ">");
        let anchored = word.and_then(|word| template::anchor(&word, base, previous));
        if !piece.trim().is_empty() {
            previous = piece;
        }
        named.extend(anchored.iter().map(|(_, path)| path.clone()));
        anchored.map_or(piece.to_owned(), |(word, _)| shell_word(&word.to_string_lossy()))
    };
    pieces(script).into_iter().map(rewrite).collect()
}

/// Cuts a script into words, with their quotes, and the single characters between them.
fn pieces(script: &str) -> Vec<&str> {
    let (mut pieces, mut start, mut quote, mut escaped) = (Vec::new(), 0, None, false);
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
