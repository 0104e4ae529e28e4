//! The start and the end of an interaction.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

const LAST_LINES: usize = 16;
/// The bytes kept of each line.
const WIDTH: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Solution,
    Interactor,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Transcript {
    pub lines: VecDeque<TranscriptLine>,
    /// The lines left out after the first [`Self::FIRST_LINES`].
    pub dropped: usize,
    /// Nothing after these lines was written down.
    pub is_only_opening: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TranscriptLine {
    pub speaker: Side,
    pub bytes: Vec<u8>,
    is_ended: bool,
}

impl Transcript {
    pub const FIRST_LINES: usize = 12;

    pub fn into_opening(mut self) -> Self {
        self.lines.truncate(Self::FIRST_LINES);
        Self { lines: self.lines, dropped: 0, is_only_opening: true }
    }

    pub fn record(&mut self, speaker: Side, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            let continues = |last: &TranscriptLine| last.speaker == speaker && !last.is_ended;
            if !self.lines.back().is_some_and(continues) {
                self.lines.push_back(TranscriptLine {
                    speaker,
                    bytes: Vec::new(),
                    is_ended: false,
                });
            }
            if let Some(line) = self.lines.back_mut() {
                let room = WIDTH - line.bytes.len();
                line.bytes.extend(piece.iter().take(room));
                line.is_ended = piece.ends_with(b"\n");
            }
            if self.lines.len() > Self::FIRST_LINES + LAST_LINES {
                self.lines.remove(Self::FIRST_LINES);
                self.dropped += 1;
            }
        }
    }
}
