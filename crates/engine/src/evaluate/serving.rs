//! Puts a case's input wherever a puzzle's solution looks for its own, and sees whether it was read.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use judge_core::error::{OnFile, Result, shown};
use judge_core::files::{Access, Blob, Decoded, hash_blob, without_dots};
use judge_packages::PuzzleFiles;
use judge_sandbox::{Finished, Reads, may_mean};

use super::contestant::{Contestant, Trial};
use super::execution::Delivery;

const STANDARD_INPUT: [&str; 3] = ["/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"];

/// `file`, and where it leads if it is a link.
fn names(file: &Path) -> impl Iterator<Item = PathBuf> {
    [file.into()].into_iter().chain(file.canonicalize())
}

/// Places inside `folder` get copies. For the others, it returns the redirects of the job.
pub fn serve(puzzle: &PuzzleFiles, input: &Blob, folder: &Path) -> Result<Vec<(OsString, String)>> {
    let mut redirects = Vec::new();
    for (number, file) in puzzle.inputs.iter().chain(&puzzle.others).enumerate() {
        let is_input = number < puzzle.inputs.len();
        let content = if is_input { input.clone() } else { Decoded::open(file, false)?.blob };
        let copy = format!(".served-{number}");
        content.save(&folder.join(&copy)).writing(folder)?;
        redirects.extend(names(file).map(|name| (name.into(), copy.clone())));
        for place in puzzle.places_of(file, folder) {
            if place.starts_with(folder)
                && !place.exists()
                && std::fs::create_dir_all(place.parent().unwrap_or(folder)).is_ok()
            {
                content.save(&place).writing(&place)?;
            }
        }
    }
    Ok(redirects)
}

/// Whether the output of the run in `folder` is that for the trial's input, as far as is known.
pub fn delivery(
    contestant: &Contestant<'_>,
    trial: &Trial<'_>,
    finished: &Finished,
    folder: &Path,
) -> Delivery {
    let (rules, input) = (contestant.rules, &trial.input.blob);
    let puzzle = rules.puzzle.as_ref().filter(|puzzle| puzzle.must_be_read && !input.is_empty());
    let (Some(puzzle), Reads::Seen(sightings)) = (puzzle, &finished.reads) else {
        return Delivery::AsAsked;
    };
    let opened =
        || sightings.iter().filter(|seen| seen.access == Access::Read).map(|seen| seen.path());
    let has_opened = |file: &&PathBuf| {
        names(file).any(|name| opened().any(|path| may_mean(path, &name, folder)))
    };
    let is_this_case = |file: &&PathBuf| {
        Decoded::open(file, false)
            .is_ok_and(|own| hash_blob(&own.blob).ok() == hash_blob(input).ok())
    };
    let named = rules.named_files().and_then(|io| io.input.as_deref()).unwrap_or("input.txt");
    let others = Vec::from_iter(puzzle.others.iter().filter(has_opened));
    if puzzle.inputs.iter().any(|file| has_opened(&file))
        || opened().any(|path| without_dots(path) == folder.join(named))
        || others.iter().any(is_this_case)
    {
        return Delivery::AsAsked;
    }
    let took_stdin = !finished.ignored_stdin
        || opened().any(|path| STANDARD_INPUT.iter().any(|name| path == Path::new(name)));
    // One that has its input built in may read its standard input only to wait for a key.
    let is_built_in = puzzle.inputs.iter().any(|file| contestant.program.has_built_in(file));
    let was_read = if is_built_in { trial.extras.is_real_input } else { took_stdin };
    if was_read {
        Delivery::AsAsked
    } else {
        let may_be_right =
            !trial.extras.is_real_input && puzzle.inputs.iter().any(|file| file.exists());
        Delivery::InputUnread { instead: others.first().map(|file| shown(file)), may_be_right }
    }
}
