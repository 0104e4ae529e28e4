//! The cases that `[[generate]]` tables call for, and their names.

use std::collections::HashSet;

use judge_core::error::{Error, Result};
use judge_core::files::{Digest, entries, name_of, read_text, span_in, stem_of};
use judge_core::model::naming;
use judge_core::pairing::MAX_CASES;
use judge_toolchain::config::{GenerateTable, NamedFiles};

use super::keys::Keys;
use crate::problem::case::{Case, Generator};
use crate::problem::invocation::Invocation;
use crate::problem::specification::Problem;

/// A name that is made from a command is cut to this many characters.
const LONGEST_NAME: usize = 60;

/// One call of a generator, with `{seed}` still to be filled in.
struct Command {
    call: Invocation,
    /// What its cases are named after. Those of a lone `command` are only numbered.
    name: Option<String>,
}

pub fn add(keys: &Keys<'_>, problem: &mut Problem) -> Result<()> {
    if keys.settings.generate.is_empty() {
        return Ok(());
    }
    let is_own = !keys.own.generate.is_empty();
    let mut names: HashSet<_> = problem.cases.iter().map(|case| case.name.clone()).collect();
    for table in &keys.settings.generate {
        let reference = match (&table.answer_from, &keys.settings.answer_from) {
            (Some(text), _) => Some(keys.invocation("answer_from", text, is_own)?),
            (None, Some(text)) => {
                Some(keys.invocation("answer_from", text, keys.own.answer_from.is_some())?)
            }
            (None, None) => None,
        };
        let reference = reference.map(|call| problem.as_reference(call));
        for command in commands(keys, table, is_own)? {
            let cases = cases(table, &command, reference.as_ref(), &mut names);
            problem
                .cases
                .extend(cases.map_err(|error| keys.at("generate", &table.name, is_own, error))?);
        }
    }
    problem.cases.sort_by_cached_key(|case| naming::order_key(&case.name));
    Ok(())
}

fn commands(keys: &Keys<'_>, table: &GenerateTable, is_own: bool) -> Result<Vec<Command>> {
    let mut commands = Vec::new();
    if let Some(text) = &table.command {
        commands.push(Command { call: keys.invocation("command", text, is_own)?, name: None });
    }
    for text in &table.commands {
        commands.push(
            named(keys, text.get_ref())
                .map_err(|error| keys.at("commands", text, is_own, error))?,
        );
    }
    if let Some(name) = &table.script {
        let path = keys.file("script", name, is_own)?;
        let text = read_text(&path)?;
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            let at_line = |error: Error| {
                error.at(span_in(&path, &text, start..start + line.trim_end().len()))
            };
            if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
                commands.push(named(keys, line.trim()).map_err(at_line)?);
            }
            start += line.len();
        }
    }
    if commands.is_empty() {
        let error = Error::usage("the table has no command")
            .remedy("give it `command`, `commands` or `script`");
        return Err(keys.at("generate", &table.name, is_own, error));
    }
    let varies = |command: &Command| command.name.is_none() || command.call.has("seed");
    if table.count.is_some_and(|count| count.get() > 1) && !commands.iter().any(varies) {
        let error = Error::usage("`count` asks for several cases, but no command has {seed}")
            .remedy("add {seed} to a command's arguments, or remove `count`");
        return Err(keys.at("generate", &table.name, is_own, error));
    }
    Ok(commands)
}

/// A line of a script, as Polygon's are written too: it may leave out the generator's extension,
/// and may end in `> $` or `> 5`.
fn named(keys: &Keys<'_>, line: &str) -> Result<Command> {
    let is_slot = |target: &str| target == "$" || target.parse::<u32>().is_ok();
    let mut words = shlex::split(line).unwrap_or_default();
    let redirection = match &words[..] {
        [_, .., sign, target] if sign == ">" && is_slot(target) => 2,
        [_, .., last] if last.strip_prefix('>').is_some_and(is_slot) => 1,
        _ => 0,
    };
    words.truncate(words.len() - redirection);
    let joined =
        |words: &[String]| shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    if let Some(operator) =
        words.iter().find(|word| [">", ">>", "<", "|", "&&"].contains(&word.as_str()))
    {
        let message = format!("no shell runs the command, so `{operator}` means nothing");
        return Err(Error::usage(message).remedy("write only the generator and its arguments"));
    }
    let languages = &keys.workspace.languages;
    let mut line = if redirection > 0 { joined(&words) } else { line.to_owned() };
    if let Some(first) = words.first_mut().filter(|first| !keys.dir.join(first).exists()) {
        let is_meant = |path: &&std::path::PathBuf| {
            stem_of(path) == first.trim_start_matches("./") && languages.of(path).is_some()
        };
        if let [only] = entries(keys.dir).iter().filter(is_meant).collect::<Vec<_>>()[..] {
            *first = name_of(only);
            line = joined(&words);
        }
    }
    Ok(Command {
        call: Invocation::parse(&line, keys.dir, languages)?,
        name: Some(name_for(&words)),
    })
}

/// `gen.py tree 1000` gives `tree-1000`. A name depends on its own command alone, so adding or
/// moving a line renames no other case.
fn name_for(words: &[String]) -> String {
    let Some((program, args)) = words.split_first() else { return String::new() };
    let program = stem_of(program.as_ref());
    let args: Vec<_> = args
        .iter()
        .filter(|word| *word != "{seed}")
        .map(|word| word.replace("{seed}", "seed"))
        .collect();
    let is_evident = ["gen", "generator"].contains(&program.as_str()) && !args.is_empty();
    let parts: Vec<_> = (!is_evident).then_some(program).into_iter().chain(args).collect();

    let whole = parts.join("-");
    let is_safe = |c: &char| c.is_alphanumeric() || "-_=.".contains(*c);
    let safe: String =
        whole.chars().map(|c| Some(c).filter(is_safe).unwrap_or('_')).take(LONGEST_NAME).collect();
    // A name that starts so would be taken for a flag or a hidden file.
    let safe = if safe.starts_with(['-', '.']) { format!("_{safe}") } else { safe };
    if safe.trim_start_matches('_') == whole && !whole.is_empty() {
        safe
    } else {
        format!("{safe}-{}", &Digest::of(&parts)[..6])
    }
}

/// `names` are those in use, and gain the new ones.
fn cases(
    table: &GenerateTable,
    command: &Command,
    reference: Option<&Invocation>,
    names: &mut HashSet<String>,
) -> Result<Vec<Case>> {
    let count = table.count.map_or(1, u32::from);
    if names.len() + count as usize > MAX_CASES {
        return Err(
            Error::usage(format!("that makes more than {MAX_CASES} cases")).remedy("lower `count`")
        );
    }
    let folder = table.name.get_ref();
    let mut cases = Vec::new();
    for seed in 1..=count {
        let name = match &command.name {
            None => format!("{folder}/{seed}"),
            Some(name) if command.call.has("seed") => format!("{folder}/{name}-{seed}"),
            Some(_) if seed > 1 => break,
            Some(name) => format!("{folder}/{name}"),
        };
        if !name.split('/').all(NamedFiles::is_plain_name) || !names.insert(name.clone()) {
            let message = format!("the case name `{name}` is taken, or is not a plain name");
            return Err(Error::usage(message)
                .remedy("choose another `name`, or remove a command that is there twice"));
        }
        let mut case = Case::new(name, Default::default(), None);
        case.extras_mut().generator = Some(Generator::printing(command.call.with("seed", seed)));
        case.extras_mut().answer_from = reference.map(|call| call.with("seed", seed));
        cases.push(case);
    }
    Ok(cases)
}

#[cfg(test)]
mod tests {
    use super::name_for;

    fn name(command: &str) -> String {
        name_for(&shlex::split(command).unwrap())
    }

    #[test]
    fn a_name_reads_as_its_command() {
        assert_eq!(name("gen.cpp tree 1000"), "tree-1000");
        assert_eq!(name("gens/star.py {seed} 5"), "star-5");
        assert_eq!(name("gen.py"), "gen");
        assert_eq!(name("gen.py -n=5 -1"), "_-n=5--1");
    }

    #[test]
    fn commands_that_a_name_cannot_spell_still_get_names_of_their_own() {
        let long = "9".repeat(100);
        let names = [
            "gen a/b".into(),
            "gen a:b".into(),
            "gen a_b".into(),
            format!("gen {long}1"),
            format!("gen {long}2"),
        ];
        let names: std::collections::HashSet<_> =
            names.iter().map(|command: &String| name(command)).collect();
        assert_eq!(names.len(), 5);
        assert!(names.iter().all(|name| name.len() < 70 && !name.contains('/')));
    }
}
