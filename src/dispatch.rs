//! From the command line to a command, and from its outcome to an exit code.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use judge_core::error::{Error, OnFile, end_on_panic, exit};
use judge_core::files::Overwrite;
use judge_core::model::naming::is_source;
use judge_core::model::{Attempt, Severity};
use judge_report::{Console, Outlets, Report, Stdout, Verbosity};
use judge_toolchain::config::{Languages, Personal};

use crate::commands::{
    cases, exec, fetching, handing_over, inspect, judging, search, setup, submitting,
};
use crate::context::Context;
use crate::flags::commands::{Cli, Command};
use crate::logging;

pub fn main() -> ExitCode {
    end_on_panic();
    Languages::read_ahead();
    logging::start();
    if std::env::var_os("TMPDIR").is_some_and(|folder| folder.is_empty()) {
        // An empty variable means that none is set, and not the current folder.
        let _ = tempfile::env::override_temp_dir("/tmp".as_ref());
    }
    let code = match parse() {
        Ok((cli, command)) => dispatch(&cli, &command).unwrap_or_else(|abort| {
            let mut report = Report::default();
            report.fail(&abort);
            Console::warn(Severity::Error, report.error.as_deref().unwrap_or_default());
            publish_failure(report, command, cli.global.json)
        }),
        Err(error) => refuse(&error),
    };
    ExitCode::from(match Console::write_failure() {
        Some(std::io::ErrorKind::BrokenPipe) if code == exit::INTERRUPTED => exit::READER_GONE,
        Some(std::io::ErrorKind::BrokenPipe) | None => code,
        Some(error) => {
            Console::warn(Severity::Error, format!("cannot write to standard output: {error}"));
            exit::JUDGE_ERROR
        }
    })
}

/// The command line, and the command's name. A source file in place of a command stands for `run` and that file.
fn parse() -> Result<(Cli, String), clap::Error> {
    let mut words: Vec<_> = std::env::args_os().collect();
    let matches = Cli::definition().try_get_matches_from(&words).or_else(|error| {
        let commands = Cli::definition();
        let is_command = |word: &OsString| commands.find_subcommand(word).is_some();
        let is_file = |word: &OsString| {
            is_source(&word.to_string_lossy())
                || Path::new(word).is_file()
                || judge_packages::only_source_named(word.as_ref()).is_some()
        };
        if !words.iter().skip(1).take_while(|word| !is_command(word)).any(is_file) {
            return Err(error);
        }
        words.insert(1, "run".into());
        commands.try_get_matches_from(&words)
    })?;
    Ok((Cli::from_arg_matches(&matches)?, matches.subcommand_name().unwrap_or_default().into()))
}

/// Prints the help, or what is wrong with the command line.
fn refuse(error: &clap::Error) -> u8 {
    // If this fails, there is nowhere to say so.
    let _ = error.print();
    if !error.use_stderr() {
        return exit::OK;
    }
    let mut report = Report::default();
    report.fail(&Error::usage(error.to_string()).into());
    let matches = Cli::definition().ignore_errors(true).try_get_matches().unwrap_or_default();
    let wants_json = std::env::args_os().any(|word| word == "--json");
    publish_failure(report, matches.subcommand_name().unwrap_or("run").into(), wants_json)
}

fn publish_failure(mut report: Report, command: String, wants_json: bool) -> u8 {
    let stdout = if wants_json { Stdout::Json } else { Stdout::Person(Verbosity::Quiet) };
    Outlets { command, stdout, files: Vec::new(), overwrite: Overwrite::Never }
        .publish(report.outcome())
}

fn dispatch(cli: &Cli, command: &str) -> Attempt<u8> {
    let global = &cli.global;
    match global.color {
        clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        clap::ColorChoice::Auto => {}
    }
    global.directory.iter().try_for_each(|dir| std::env::set_current_dir(dir).reading(dir))?;
    let (files, extensions) = cli.command.reports();
    let stdout = if global.json { Stdout::Json } else { Stdout::Person(global.verbosity()) };
    let outlets = &Outlets {
        command: command.into(),
        stdout,
        files: files.into(),
        overwrite: Overwrite::output(global.force),
    };
    outlets.check(extensions)?;
    let context = || Context::open(global, Personal::Applied);
    match &cli.command {
        Command::Run(args) => judging::run(global, args, outlets),
        Command::Check(args) => judging::check(global, args, outlets),
        Command::Report(args) => judging::report(args, outlets),
        Command::Exec(args) => exec::exec(&context()?, args),
        Command::Stress(args) => search::stress(&context()?, args, outlets),
        Command::Scale(args) => search::scale(&context()?, args, outlets),
        Command::Harden(args) => search::harden(&context()?, args, outlets),
        Command::Add(args) => Ok(outlets.publish(cases::add(&context()?, args)?)),
        Command::Accept(args) => Ok(outlets.publish(cases::accept(&context()?, args)?)),
        Command::Confirm(args) => Ok(outlets.publish(cases::confirm(&context()?, args)?)),
        Command::Remove(args) => Ok(outlets.publish(cases::remove(&context()?, args)?)),
        Command::Generate(args) => Ok(outlets.publish(cases::generate(&context()?, args)?)),
        Command::List(args) => inspect::list(&context()?, args, outlets),
        Command::Format(args) => Ok(outlets.publish(inspect::format(&context()?, args)?)),
        Command::Doctor => inspect::doctor(&context()?, outlets),
        Command::Bundle(args) => Ok(outlets.publish(handing_over::bundle(&context()?, args)?)),
        Command::Export(args) => Ok(outlets.publish(handing_over::export(&context()?, args)?)),
        Command::Grade(args) => {
            handing_over::grade(&Context::open(global, Personal::Ignored)?, args, outlets)
        }
        Command::Init(args) => Ok(outlets.publish(setup::init(global, args)?)),
        Command::New(args) => Ok(outlets.publish(setup::new(&context()?, args)?)),
        Command::Import(args) => Ok(outlets.publish(setup::import(&context()?, args)?)),
        Command::Listen(args) => Ok(outlets.publish(setup::listen(&context()?, args)?)),
        Command::Fetch(args) => Ok(outlets.publish(fetching::fetch(global, args)?)),
        Command::Submit(args) => {
            Ok(outlets.publish(submitting::submit(&context()?, args, outlets)?))
        }
        Command::Clean => Ok(outlets.publish(setup::clean(&context()?)?)),
        Command::Completions { shell } => print(|text| {
            clap_complete::generate(*shell, &mut Cli::command(), "judge", text);
            Ok(())
        }),
        Command::Man => print(man_page),
    }
}

fn print(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Attempt<u8> {
    let mut text = Vec::new();
    write(&mut text)?;
    Console::emit(&text);
    Ok(exit::OK)
}

/// One page, with a section for each command.
fn man_page(page: &mut Vec<u8>) -> std::io::Result<()> {
    use clap_mangen::roff::{Roff, roman};

    let verbatim = |heading: &str, text: String, page: &mut Vec<u8>| {
        let mut section = Roff::new();
        section.control("SH", [heading]).control("nf", []);
        text.lines().for_each(|line| _ = section.text([roman(line)]));
        section.control("fi", []).to_writer(page)
    };
    let command = Cli::command();
    let man = clap_mangen::Man::new(command.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    man.render_options_section(page)?;
    let overview = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    verbatim("OVERVIEW", overview, page)?;
    for sub in command.get_subcommands() {
        let help = sub
            .clone()
            .bin_name(format!("judge {}", sub.get_name()))
            .term_width(72)
            .render_long_help();
        verbatim(&format!("JUDGE {}", sub.get_name().to_uppercase()), help.to_string(), page)?;
    }
    Ok(())
}
