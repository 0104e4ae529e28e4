//! Puts text on the clipboard, through the desktop's own program for that.

use std::process::{Command, Stdio};

use judge_core::error::{Error, Result};
use judge_core::files::Blob;

const PROGRAMS: [&[&str]; 5] = [
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &["pbcopy"],
    &["clip.exe"],
];

pub fn copy(text: &str) -> Result<()> {
    let takes = |words: &&[&str]| -> std::io::Result<bool> {
        // One that stays behind to serve the clipboard must not hold judge's own output open.
        let mut child = Command::new(words[0])
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let written = child.stdin.take().map(|pipe| Blob::from(text).write_to(pipe));
        Ok(child.wait()?.success() && matches!(written, Some(Ok(()))))
    };
    if PROGRAMS.iter().any(|words| takes(words).unwrap_or(false)) {
        return Ok(());
    }
    Err(Error::judge("no program here could reach a clipboard"))
}
