//! From the command line to a command, and from its outcome to an exit code.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use judge_core::error::{Error, OnFile, exit};
use judge_core::model::naming::is_source;
use judge_core::model::{Abort, Attempt, Mode, Severity};
use judge_report::{Console, Report, to_json};
use judge_toolchain::config::Personal;
use serde_json::json;

use crate::commands::{
    accept, add, bundle, confirm, doctor, exec, export, format, generate, grade, harden, list,
    report, run_and_check, scale, setup, stress,
};
use crate::context::Context;
use crate::flags::commands::{Cli, Command};
use crate::logging;

pub fn main() -> ExitCode {
    logging::start();
    if std::env::var_os("TMPDIR").is_some_and(|folder| folder.is_empty()) {
        // An empty variable means that none is set, and not the current folder.
        let _ = tempfile::env::override_temp_dir("/tmp".as_ref());
    }
    let code = match parse() {
        Ok(cli) => dispatch(&cli).unwrap_or_else(|abort| {
            let report = failure(&abort, cli.global.json);
            Console::warn(Severity::Error, report.error.unwrap_or_default());
            report.exit_code
        }),
        Err(error) => {
            // If this fails, there is nowhere to say so.
            let _ = error.print();
            let wants_json = std::env::args_os().any(|word| word == "--json");
            if error.use_stderr() {
                failure(&Error::usage(error.to_string()).into(), wants_json).exit_code
            } else {
                exit::OK
            }
        }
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

/// A source file in place of a command stands for `run` and that file.
fn parse() -> Result<Cli, clap::Error> {
    let mut words: Vec<_> = std::env::args_os().collect();
    Cli::try_parse_from(&words).or_else(|error| {
        let commands = Cli::command();
        let is_command = |word: &OsString| commands.find_subcommand(word).is_some();
        let is_file =
            |word: &OsString| is_source(&word.to_string_lossy()) || Path::new(word).is_file();
        if !words.iter().skip(1).take_while(|word| !is_command(word)).any(is_file) {
            return Err(error);
        }
        words.insert(1, "run".into());
        Cli::try_parse_from(&words)
    })
}

/// The report of a command that could not finish, which is also printed if JSON is wanted.
fn failure(abort: &Abort, wants_json: bool) -> Report {
    let mut report = Report::new(Mode::Run);
    report.fail(abort);
    let mut public = report.clone();
    public.withhold_private_inputs();
    let mut document = json!(public);
    document["command"] = json!(command_name());
    if wants_json && let Ok(json) = to_json(&document) {
        Console::emit(json.as_bytes());
    }
    report
}

/// The command that was asked for, even if its flags are wrong.
fn command_name() -> String {
    let matches = Cli::command().ignore_errors(true).try_get_matches().unwrap_or_default();
    matches.subcommand_name().unwrap_or("run").into()
}

fn dispatch(cli: &Cli) -> Attempt<u8> {
    let global = &cli.global;
    match global.color {
        clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        clap::ColorChoice::Auto => {}
    }
    global.directory.iter().try_for_each(|dir| std::env::set_current_dir(dir).reading(dir))?;
    let context = || Context::open(global, Personal::Applied);
    match &cli.command {
        Command::Run(args) => run_and_check::run(global, args),
        Command::Exec(args) => exec::exec(&context()?, args),
        Command::Bundle(args) => bundle::bundle(&context()?, args),
        Command::Check(args) => run_and_check::check(global, args),
        Command::List(args) => list::list(&context()?, args),
        Command::Init(args) => setup::init(global, args),
        Command::New(args) => setup::new(&context()?, args),
        Command::Add(args) => add::add(&context()?, args),
        Command::Accept(args) => accept::accept(&context()?, args),
        Command::Confirm(args) => confirm::confirm(&context()?, args),
        Command::Remove(args) => confirm::remove(&context()?, args),
        Command::Generate(args) => generate::generate(&context()?, args),
        Command::Stress(args) => stress::stress(&context()?, args),
        Command::Scale(args) => scale::scale(&context()?, args),
        Command::Harden(args) => harden::harden(&context()?, args),
        Command::Format(args) => format::format(&context()?, args),
        Command::Export(args) => export::export(&context()?, args),
        Command::Grade(args) => grade::grade(&Context::open(global, Personal::Ignored)?, args),
        Command::Import(args) => setup::import(&context()?, args),
        Command::Listen(args) => setup::listen(&context()?, args),
        Command::Report(args) => report::report(global, args),
        Command::Doctor => doctor::doctor(&context()?),
        Command::Clean => setup::clean(&context()?),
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
    verbatim(
        "OVERVIEW",
        command.get_after_help().map(ToString::to_string).unwrap_or_default(),
        page,
    )?;
    for sub in command.get_subcommands() {
        let help =
            sub.clone().bin_name(format!("judge {}", sub.get_name())).term_width(72).render_help();
        verbatim(&format!("JUDGE {}", sub.get_name().to_uppercase()), help.to_string(), page)?;
    }
    Ok(())
}
