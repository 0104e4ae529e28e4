//! `init`, `new`, `import`, `listen` and `clean`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_author::Scaffold;
use judge_author::sites::{CompanionProblem, PathPattern, Received};
use judge_core::error::{Error, Result, shown};
use judge_core::files::{FileSet, Store, entries, name_of, resolve, stem_of};
use judge_core::model::naming::is_source;
use judge_core::model::words::{self, shell_word};
use judge_core::model::{Attempt, Severity};
use judge_packages::{Catalog, Named, add_setting, check_name};
use judge_report::outcomes::{self, Listened, Removed, Written};
use judge_report::{Console, Outcome, Paint};
use judge_toolchain::config::{Language, Settings};

use crate::context::{Context, current_folder};
use crate::flags::args::{Global, Import, Init, Listen, New, Problems, Solutions};
use crate::select;
use crate::signals::{SecondSignal, catch_signals, interrupted};

pub fn init(global: &Global, args: &Init) -> Attempt<Outcome<'static, Written>> {
    catch_signals(SecondSignal::Waits);
    let written = Scaffold::init(&current_folder()?, args.templates, global.overwrite())?;
    let next =
        if written.is_empty() { "this is a workspace already" } else { "next: judge new NAME" };
    Ok(Written::files(&written, next))
}

pub fn new(context: &Context<'_>, args: &New) -> Attempt<Outcome<'static, Written>> {
    catch_signals(SecondSignal::Waits);
    let scaffold = Scaffold { workspace: &context.workspace };
    let name = args.problem.trim_end_matches('/');
    let roles: Vec<_> = [("checker", args.checker), ("interactor", args.interactor)]
        .into_iter()
        .filter_map(|(role, is_asked)| is_asked.then_some(role))
        .collect();
    if !roles.is_empty() && is_source(name) && Path::new(name).is_file() {
        let asked = Problems { names: vec![name.into()], dir: None };
        let problem = select::one_problem(&context.catalog()?, &asked, &Solutions::default())?;
        problem.require_writable("name a checker with --checker")?;
        let own = context.workspace.languages.of(Path::new(name)).filter(|_| args.lang.is_none());
        let language = own
            .map_or_else(|| scaffold.language(args.lang.as_deref()), |language| Ok(&**language))?;
        let (written, to_edit) =
            add_jury(context, &roles, (&problem.name, &problem.origin.dir), language)?;
        return Ok(Written::files(&written, &format!("next: edit {}", to_edit.join(" and "))));
    }
    check_name(Named::Problem, name)?;
    let language = scaffold.language(args.lang.as_deref())?;
    let solution = scaffold.solution_path(name, language);
    let dir = context.workspace.problems().join(name);
    let mut file_set = scaffold.problem(name, language, args.template.as_deref())?;
    if !context.global.force {
        if solution.exists() && dir.exists() && roles.is_empty() {
            return Err(Error::usage(format!("{name} already exists, with {}", shown(&solution)))
                .remedy("choose another name, or pass --force to replace its files")
                .into());
        }
        // A problem that has its own files needs only a solution; the template's sample would be wrong for it.
        if !entries(&dir).is_empty() {
            file_set = FileSet::default();
            if roles.is_empty() {
                let template = args.template.as_deref();
                let text = scaffold.solution(name, language, template, &Settings::default())?;
                file_set.add(solution.clone(), text.as_str());
            }
        }
        file_set = file_set.only_new();
    }
    let mut written = [file_set.write(context.global.overwrite())?, scaffold.mark_root()?].concat();
    let mut to_edit = Vec::from_iter(written.contains(&solution).then(|| shown(&solution)));
    let (jury, programs) = add_jury(context, &roles, (name, &dir), language)?;
    written.retain(|path| !jury.contains(path));
    written.extend(jury);
    to_edit.extend(programs);
    if to_edit.is_empty() {
        to_edit.push(shown(&solution));
    }
    let word = shell_word(name);
    let wrote = |end: &str| written.iter().any(|file| file.ends_with(end));
    let mut next = format!("next: edit {}", to_edit.join(" and "));
    if wrote("sample.in") {
        next += &format!(", put the real sample in problems/{name}/");
    }
    next += &format!(", and `judge run {word}`");
    if wrote("private/real.out") {
        next += &format!(
            "\nyour own input stays out of git as private/real.in: judge add {word} private/real --input FILE"
        );
    }
    if language.is_shadowed_by(&solution) {
        let hides = format!("hides the standard module `{name}` from the solutions beside it");
        let warning = format!("{} {hides}; choose another name", shown(&solution));
        Console::warn(Severity::Warning, warning);
    }
    Ok(Written::files(&written, &next))
}

/// Writes a program to fill in for each of `roles`. Returns all that it wrote, and those programs.
fn add_jury(
    context: &Context<'_>,
    roles: &[&str],
    (name, dir): (&str, &Path),
    language: &Language,
) -> Result<(Vec<PathBuf>, Vec<String>)> {
    let (mut written, mut programs) = (Vec::new(), Vec::new());
    for role in roles {
        let (file, text) =
            Scaffold { workspace: &context.workspace }.jury_program(role, name, language)?;
        written.extend(
            FileSet::of(&dir.join(&file), text.as_str()).write(context.global.overwrite())?,
        );
        let settings = add_setting(dir, role, &format!("\"{file}\""))?;
        written.retain(|path| !settings.contains(path));
        written.extend(settings);
        programs.push(shown(&dir.join(file)));
    }
    Ok((written, programs))
}

pub fn import(context: &Context<'_>, args: &Import) -> Attempt<Outcome<'static, Written>> {
    catch_signals(SecondSignal::Waits);
    let source = resolve(&args.source);
    let workspace = &context.workspace;
    let current = workspace
        .here
        .strip_prefix(workspace.problems())
        .ok()
        .and_then(|inside| inside.iter().next());
    let own = || if source.is_dir() { name_of(&source) } else { stem_of(&source) };
    let name = args
        .problem
        .clone()
        .or(current.map(|name| name.to_string_lossy().into()))
        .unwrap_or_else(own);
    check_name(Named::Problem, &name)
        .map_err(|error| error.remedy("pass --as NAME, with letters, digits and hyphens"))?;
    let (dir, overwrite) = (workspace.problems().join(&name), context.global.overwrite());
    let imported = judge_author::cases::import(&args.source, &dir, overwrite, &interrupted)?;
    imported.warnings.iter().for_each(|warning| Console::warn(Severity::Warning, warning));
    let (what, word) = (&imported.what, shell_word(&name));
    let next =
        format!("imported {what} into problems/{name}\nnext: judge run {word} -s YOUR-SOLUTION");
    let mut written = [imported.written, Scaffold { workspace }.mark_root()?].concat();
    if let Some(io) = &args.io {
        let [input, output] =
            [&io.input, &io.output].map(|name| toml::Value::from(name.clone().unwrap_or_default()));
        let table = format!("{{ input = {input}, output = {output} }}");
        written.extend(add_setting(&dir, "io", &table)?);
    }
    Ok(Written::files(&written, &next))
}

pub fn listen(context: &Context<'_>, args: &Listen) -> Attempt<Outcome<'static, Listened>> {
    catch_signals(SecondSignal::Waits);
    let global = context.global;
    let scaffold = Scaffold { workspace: &context.workspace };
    let pattern = args
        .path
        .as_ref()
        .or(context.workspace.listen.path.as_ref())
        .map(|text| PathPattern::new(text))
        .transpose()?;
    let fixed = pattern
        .as_ref()
        .and_then(|pattern| context.workspace.languages.of(pattern.fixed_extension()?));
    let language = fixed
        .map_or_else(|| scaffold.language(args.lang.as_deref()), |language| Ok(&**language))?;
    let listener = CompanionProblem::listen(args.port)?;
    global.say(format!(
        "listening on {}; click Competitive Companion on a problem or a contest. Ctrl-C ends",
        listener.address
    ));
    let mut problems = Vec::new();
    // How many problems of each contest have come.
    let mut counts = HashMap::<String, u8>::new();
    let mut receive = |task: &CompanionProblem| -> Result<Received> {
        let place =
            task.batch.as_ref().filter(|batch| (2..=26).contains(&batch.size)).map(|batch| {
                let count = counts.entry(batch.id.clone()).or_default();
                *count = *count % 26 + 1;
                char::from(b'a' + *count - 1).to_string()
            });
        let letter = task.letter().or(place.as_deref());
        if pattern.is_some() {
            return task.save(&scaffold, language, pattern.as_ref(), letter);
        }
        scaffold.mark_root()?;
        let received = task.save(&scaffold, language, None, letter)?;
        if let Some(letter) = letter {
            // The folder may only now have become a workspace, with a store of its own.
            let store = Store::open(Some(&context.workspace.root))?;
            Catalog::remember_letter(&store, letter, &received.problem);
        }
        Ok(received)
    };
    loop {
        let is_ending = interrupted();
        let request = listener.next(Duration::from_millis(if is_ending { 0 } else { 50 }));
        match request.map(|request| request.map(|task| receive(&task))) {
            None if is_ending => return Ok(outcomes::listened(problems)),
            None => {}
            Some(Err(why)) => Console::warn(Severity::Warning, format!("refused a request: {why}")),
            Some(Ok(Err(error))) => Console::warn(Severity::Error, error),
            Some(Ok(Ok(received))) => {
                let what = match received {
                    _ if received.written.is_empty() => "is here already".into(),
                    _ if received.is_interactive => {
                        "is interactive, and has an interactor to fill in".into()
                    }
                    _ => format!("has {}", words::count(received.samples, "sample")),
                };
                let name = Paint::GOOD.bold().on(&received.problem);
                let word = Paint::PLAIN.on(shell_word(&received.problem));
                global.say(format!("{name} {what}: judge run {word}"));
                problems.push(received.problem);
            }
        }
    }
}

pub fn clean(context: &Context<'_>) -> Attempt<Outcome<'static, Removed<Option<String>>>> {
    let cache = Some(context.store.root()).filter(|cache| cache.exists());
    Ok(outcomes::cleaned(cache, &context.store.clear()?))
}
