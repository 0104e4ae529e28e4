//! Failures of the jury, the toolchain and the machine.

use judge_core::error::FULL_DISK_REMEDY;
use judge_core::files::visible;
use judge_core::model::words::{self, WITHHELD};
use judge_core::model::{Breach, CompileError, Fault, MachineFault, ToolFailure, Ulimit};

use super::hint::hint;
use super::run::{breach, signal};
use super::withheld::is_log_public;

pub fn fault(what: &Fault) -> String {
    match what {
        Fault::Error(error) => error.to_string(),
        Fault::Private(_) if is_log_public() => WITHHELD.into(),
        Fault::Private(cause) => fault(cause),
        Fault::Machine(cause) => machine(cause),
        Fault::ToolFailed { tool: name, failure, said } => {
            let mut text = format!("{} {}", name, tool_failure(failure));
            if !said.is_empty() {
                text += &format!(": {said}");
            }
            text + &tool_remedy(failure)
                .map(|remedy| format!("\nhelp: {remedy}"))
                .unwrap_or_default()
        }
        Fault::ToolDoesNotBuild(name, error) => {
            format!("{} does not build:\n{}", name, compile_error(error))
        }
        Fault::ToolUnavailable(name, cause) => format!("{}: {}", name, fault(cause)),
        Fault::WithoutAnswer(cause) => format!(
            "the case has no answer, and the checker may need one; {}\nhelp: {ANSWER_REMEDY}",
            fault(cause)
        ),
        Fault::TooManyPasses(most) => {
            format!("the jury asked for more than the {most} passes allowed")
        }
        Fault::InvalidInput { case: Some(case), rejection: why } => {
            format!("the input of {case} is invalid: {}", why)
        }
        Fault::InvalidInput { case: None, rejection: why } => {
            format!("the generator made an invalid input: {}", why)
        }
        Fault::OnGeneratedInput(arguments, cause) => {
            let arguments = arguments.join(" ");
            format!("{}\non the input from the generator's arguments: {arguments}", fault(cause))
        }
        Fault::SolutionDoesNotBuild(name, error) => {
            format!("CE: {name} does not build:\n{}", compile_error(error))
        }
    }
}

const ANSWER_REMEDY: &str =
    "record one with `judge accept`, or for a generated case set `answer_from`";

pub fn compile_error(error: &CompileError) -> String {
    let mut lines = Vec::new();
    if !error.log.is_empty() {
        lines.push(error.log.clone());
    }
    if let Some(breach) = error.limit {
        let limit = match breach {
            Breach::Memory { limit, .. } => format!("{} of memory", words::size(limit)),
            Breach::Cpu { limit, .. } | Breach::Wall { limit } => words::duration(limit),
            Breach::Idle { wall, .. } => words::duration(wall),
            Breach::Output { .. } | Breach::Files => "output size".into(),
            Breach::Tasks | Breach::Crash(_) => "processes".into(),
        };
        lines.push(format!("the build was stopped at its limit of {limit}"));
    }
    lines.extend(error.hints.iter().map(|cause| format!("hint: {}", hint(cause))));
    if lines.is_empty() { "the build failed, and said nothing".into() } else { lines.join("\n") }
}

fn tool_failure(failure: &ToolFailure) -> String {
    match failure {
        ToolFailure::Breach(what) => breach(*what),
        ToolFailure::Crashed => "crashed".into(),
        ToolFailure::ReportedFailure => "reported a failure".into(),
        ToolFailure::UnknownCode(code) => format!("exited with code {code}, which is no verdict"),
        ToolFailure::SpeaksKattis(code) => {
            format!("exited with code {code}, which needs `protocol = \"kattis\"`")
        }
        ToolFailure::NotKattis { code, error: None } => {
            format!("exited with code {code}, and not 42 or 43")
        }
        ToolFailure::NotKattis { code, error: Some(error) } => {
            format!(
                "exited with code {code}, and not 42 or 43 ({})",
                visible::ends(error.as_bytes(), 12, 8)
            )
        }
        ToolFailure::SpeaksCms(share) => {
            format!(
                "exited with code 0 but printed the share {share}, which needs `protocol = \"cms\"`"
            )
        }
        ToolFailure::NoNumber => "gave no number for the case's credit".into(),
        ToolFailure::NumberTooLarge(number) => {
            format!("gave {number}, which is more than full credit")
        }
        ToolFailure::BadFeedback { file, text } => format!("wrote `{text}` to {file}"),
        ToolFailure::NoGrade => "did not print one verdict and one score".into(),
        ToolFailure::TwoScores => "wrote both score.txt and score_multiplier.txt".into(),
        ToolFailure::NoScore => {
            "wrote no score.txt, which a group with an unbounded score needs".into()
        }
        ToolFailure::WroteNoFile(name) => format!("wrote no file `{name}`"),
        ToolFailure::WroteSettings(name) => format!(
            "wrote `{name}`, which judge cannot use; put those settings under the case's `yaml` key"
        ),
        ToolFailure::Rejected => "was rejected by the interactor".into(),
    }
}

fn tool_remedy(failure: &ToolFailure) -> Option<&'static str> {
    match failure {
        ToolFailure::SpeaksCms(_) => {
            Some("if that number is no score, start the checker's message with `ok`")
        }
        ToolFailure::NumberTooLarge(_) => {
            Some("check the checker, and `points_are` in problem.toml")
        }
        _ => None,
    }
}

fn machine(fault: &MachineFault) -> String {
    let (cause, remedy) = match fault {
        MachineFault::InheritedLimit { limit, value, breach: what } => {
            let (flag, limit_text) = match limit {
                Ulimit::Stack => ("-s", format!("stack limit of {}", words::size(*value))),
                Ulimit::AddressSpace => {
                    ("-v", format!("address space limit of {}", words::size(*value)))
                }
                Ulimit::Data => ("-d", format!("data limit of {}", words::size(*value))),
                Ulimit::FileSize => ("-f", format!("file size limit of {}", words::size(*value))),
                Ulimit::CpuTime => ("-t", format!("CPU time limit of {value} s")),
                Ulimit::OpenFiles => ("-n", format!("limit of {value} open files")),
                Ulimit::Tasks => ("-u", format!("limit of {value} processes")),
            };
            let cause = format!(
                "the {limit_text} from `ulimit {flag}` may be why the program {}",
                breach(*what)
            );
            (
                cause,
                format!("start judge from a shell in which `ulimit -H{}` is higher", &flag[1..]),
            )
        }
        MachineFault::OutsideSignal(number) => (
            format!("the program got {} from outside the run", signal(*number)),
            "run it again; if nobody sent that, the machine may be short of memory".into(),
        ),
        MachineFault::FilesVanished => {
            ("the program's files were deleted while it was in use".into(), "run it again".into())
        }
        MachineFault::DiskFull(folder) => {
            (format!("the disk that holds {} is full", folder.display()), FULL_DISK_REMEDY.into())
        }
        MachineFault::Overloaded => (
            "the machine is too busy: the program could not get the CPU time that it is allowed"
                .into(),
            "run it again when less is running".into(),
        ),
    };
    format!("{cause}\nhelp: {remedy}")
}
