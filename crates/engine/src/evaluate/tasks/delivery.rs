//! Sees whether a puzzle's solution read the case that it was served.

use std::path::{Path, PathBuf};

use judge_core::error::shown;
use judge_core::files::{Access, Decoded, hash_blob, without_dots};
use judge_sandbox::{Finished, Reads, may_mean};

use crate::evaluate::contestant::{Contestant, Trial};
use crate::evaluate::execution::Delivery;
use crate::evaluate::serving::names;

const STANDARD_INPUT: [&str; 3] = ["/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"];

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
