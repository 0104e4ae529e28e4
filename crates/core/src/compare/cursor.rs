//! A reading position that knows its line, and can look a little behind and ahead.

use std::io::{self, Read};

use super::numbers::LONGEST;
use super::rules::is_space;

/// The bytes kept behind the cursor, and the most that can be asked for ahead of it.
const MARGIN: usize = LONGEST + 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub offset: u64,
    /// The line feeds before `offset`.
    pub newlines: u64,
    pub line_start: u64,
}

impl Position {
    fn after(mut self, bytes: &[u8]) -> Self {
        if let Some(last) = memchr::memrchr(b'\n', bytes) {
            self.newlines += memchr::memchr_iter(b'\n', bytes).count() as u64;
            self.line_start = self.offset + last as u64 + 1;
        }
        self.offset += bytes.len() as u64;
        self
    }
}

pub struct Cursor<R> {
    source: R,
    buffer: Vec<u8>,
    at: usize,
    filled: usize,
    ended: bool,
    /// The position of the buffer's first byte.
    base: Position,
    /// The last place marked, and its position once that has left the buffer.
    mark: (u64, Option<Position>),
}

impl<R: Read> Cursor<R> {
    /// Reads up to `chunk` bytes at a time.
    pub fn new(source: R, chunk: usize) -> Self {
        Self {
            source,
            buffer: vec![0; chunk + 2 * MARGIN],
            at: 0,
            filled: 0,
            ended: false,
            base: Position::default(),
            mark: (0, None),
        }
    }

    /// The bytes ahead: at least `wanted` of them, unless the stream ends first.
    #[inline]
    pub fn ahead(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.filled - self.at < wanted && !self.ended {
            self.refill(wanted)?;
        }
        Ok(&self.buffer[self.at..self.filled])
    }

    #[cold]
    fn refill(&mut self, wanted: usize) -> io::Result<()> {
        let gone = self.at.saturating_sub(MARGIN);
        if self.mark.1.is_none() && self.mark.0 < self.base.offset + gone as u64 {
            self.mark.1 = Some(self.marked());
        }
        self.base = self.base.after(&self.buffer[..gone]);
        self.buffer.copy_within(gone..self.filled, 0);
        self.at -= gone;
        self.filled -= gone;
        while self.filled - self.at < wanted && !self.ended {
            let n = self.source.read(&mut self.buffer[self.filled..])?;
            self.filled += n;
            self.ended = n == 0;
        }
        Ok(())
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead(1)?.first().copied())
    }

    pub fn previous(&self) -> Option<u8> {
        self.buffer[..self.at].last().copied()
    }

    #[inline]
    pub fn advance(&mut self, n: usize) {
        self.at += n;
    }

    /// Skips the bytes that pass `test`, and says whether there were any.
    #[inline]
    pub fn skip(&mut self, test: impl Fn(u8) -> bool) -> io::Result<bool> {
        let mut any = false;
        while self.peek()?.is_some_and(&test) {
            self.at += 1;
            any = true;
        }
        Ok(any)
    }

    /// The token that the cursor is in or next to, and how much of it lies ahead. One too long to
    /// be a number is cut, but stays too long.
    pub fn token(&mut self) -> io::Result<(&[u8], usize)> {
        let in_token = |byte: &&u8| !is_space(**byte);
        let ahead = self.ahead(MARGIN)?.iter().take(MARGIN).take_while(in_token).count();
        let behind = self.buffer[..self.at].iter().rev().take(MARGIN).take_while(in_token).count();
        Ok((&self.buffer[self.at - behind..self.at + ahead], ahead))
    }

    /// Remembers this place. It costs nothing until [`Self::marked`] is asked.
    #[inline]
    pub fn mark(&mut self) {
        self.mark = (self.base.offset + self.at as u64, None);
    }

    pub fn marked(&self) -> Position {
        let (offset, known) = self.mark;
        known.unwrap_or_else(|| {
            self.base.after(&self.buffer[..(offset - self.base.offset) as usize])
        })
    }
}
