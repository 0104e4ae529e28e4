//! Carries one direction of an interaction, and writes it down.

use std::io::{PipeReader, PipeWriter, Read, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};

use judge_core::model::{Side, Transcript};
use parking_lot::Mutex;

#[derive(Debug, Default)]
pub struct Relay {
    pub bytes: AtomicU64,
    pub messages: AtomicU64,
    /// The writer is gone, and all that it wrote has been passed on.
    pub is_drained: AtomicBool,
}

impl Relay {
    /// Copies until the writer is gone. What the reader is no longer there for is dropped, so the
    /// writer never dies of a broken pipe. The reader sees the end only when `to`'s last holder lets go.
    pub fn carry(
        &self,
        speaker: Side,
        mut from: PipeReader,
        to: Option<Arc<PipeWriter>>,
        transcript: &Mutex<Transcript>,
    ) {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            transcript.lock().record(speaker, &buffer[..length]);
            self.bytes.fetch_add(length as u64, SeqCst);
            self.messages.fetch_add(1, SeqCst);
            if let Some(mut to) = to.as_deref() {
                let _ = to.write_all(&buffer[..length]);
            }
        }
        self.is_drained.store(true, SeqCst);
    }
}
