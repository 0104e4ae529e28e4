//! Carries one direction of an interaction, and writes it down.

use std::collections::VecDeque;
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};

use crate::files::visible;

const FIRST_LINES: usize = 12;
const LAST_LINES: usize = 16;
const WIDTH: usize = 100;

/// The start and the end of a conversation.
#[derive(Debug, Default)]
pub struct Transcript {
    lines: VecDeque<(&'static str, Vec<u8>)>,
    dropped: usize,
}

impl Transcript {
    fn record(&mut self, speaker: &'static str, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            let continues = self
                .lines
                .back()
                .is_some_and(|(last, line)| *last == speaker && !line.ends_with(b"\n"));
            if !continues {
                self.lines.push_back((speaker, Vec::new()));
            }
            if let Some((_, line)) = self.lines.back_mut() {
                let room = (4 * WIDTH).saturating_sub(line.len());
                line.extend(
                    piece
                        .iter()
                        .take(room)
                        .chain(piece.last().filter(|byte| **byte == b'\n' && piece.len() > room)),
                );
            }
            if self.lines.len() > FIRST_LINES + LAST_LINES {
                self.lines.remove(FIRST_LINES);
                self.dropped += 1;
            }
        }
    }

    pub fn render(&self) -> String {
        let show = |(speaker, line): &(&str, Vec<u8>)| {
            format!("{speaker} {}", visible::clip(&visible::line(line.trim_ascii_end()), WIDTH))
        };
        let mut lines: Vec<_> = self.lines.iter().map(show).collect();
        if self.dropped > 0 {
            lines.insert(FIRST_LINES, format!("… {} more lines", self.dropped));
        }
        if lines.is_empty() { "(neither side wrote anything)".into() } else { lines.join("\n") }
    }
}

#[derive(Debug, Default)]
pub struct Relay {
    pub bytes: AtomicU64,
    pub messages: AtomicU64,
    /// The writer is gone, and all that it wrote has been passed on.
    pub drained: AtomicBool,
}

impl Relay {
    /// Copies until the writer is gone. What the reader is no longer there for is dropped, so the
    /// writer never dies of a broken pipe. The reader sees the end only when `to`'s last holder lets go.
    pub fn carry(
        &self,
        speaker: &'static str,
        mut from: PipeReader,
        to: Arc<PipeWriter>,
        transcript: &Mutex<Transcript>,
    ) {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(n @ 1..) = from.read(&mut buffer) {
            transcript.lock().unwrap_or_else(PoisonError::into_inner).record(speaker, &buffer[..n]);
            self.bytes.fetch_add(n as u64, SeqCst);
            self.messages.fetch_add(1, SeqCst);
            let _ = (&*to).write_all(&buffer[..n]);
        }
        self.drained.store(true, SeqCst);
    }
}
