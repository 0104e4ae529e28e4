//! The layout of the advent-of-code-rust template: `src/bin/01.rs` reads `data/inputs/01.txt`.

use std::num::NonZeroU8;
use std::path::Path;

use judge_core::files::{entries, stem_of};
use judge_core::model::{Bytes, MIB, Seconds};
use judge_toolchain::config::{NamedFiles, Settings};

use super::layout::Stock;
use crate::cases::pairing::Found;
use crate::problem::case::Case;

/// The examples and the input of `day`, and the settings that its program needs.
pub fn find(package: &Path, day: &str) -> Option<(Stock, Settings)> {
    let data = package.join("data");
    let input = format!("data/inputs/{day}.txt");
    let examples = entries(&data.join("examples")).into_iter().filter_map(|file| {
        let suffix = stem_of(&file).strip_prefix(day)?.to_owned();
        (suffix.is_empty() || suffix.starts_with('-'))
            .then(|| (format!("example{suffix}"), format!("{day}-example{suffix}"), file))
    });
    let mut cases = Vec::new();
    for (name, answer, file) in
        examples.chain([("private/input".into(), day.into(), package.join(&input))])
    {
        // The template starts each file empty.
        if file.metadata().is_ok_and(|meta| meta.len() > 0) {
            let answer = data.join(format!("answers/{answer}.txt"));
            let mut case = Case::new(name, file, answer.is_file().then(|| answer.clone()));
            case.extras_mut().answer_home = Some(answer);
            case.extras_mut().may_be_for_another_part = case.name.starts_with("example-");
            cases.push(case);
        }
    }
    let settings = Settings {
        parts: NonZeroU8::new(2),
        labels: Some(true),
        time_limit: Some(Seconds(std::time::Duration::from_secs(15))),
        memory_limit: Some(Bytes(2048 * MIB)),
        io: Some(NamedFiles { input: Some(input), ..NamedFiles::default() }),
        ..Settings::default()
    };
    let stock = Stock { found: Found { cases, ..Found::default() }, is_whole: true, place: data };
    (stock.place.join("inputs").is_dir() && stock.place.join("examples").is_dir())
        .then_some((stock, settings))
}
