//! Drains a run's stdout and stderr.
//!
//! Pipes, unlike files, let the supervisor count output exactly and meet a full disk itself, and
//! small outputs never touch the disk.

use std::fs::{self, File};
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::OwnedFd;
use std::path::Path;

use crate::os;
use crate::protocol::{Captured, Job};

/// Output beyond this goes to the spill file. A supervisor must stay small, because its size is the
/// floor of every memory figure.
const INLINE: usize = 16 * 1024;
const STDERR_HEAD: usize = 16 * 1024;
const STDERR_TAIL: usize = 8 * 1024;
/// The most read from one pipe before the limits are looked at again.
const BURST: usize = 4 << 20;

pub struct Capture<'a> {
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    output: Output<'a>,
    errors: Vec<u8>,
    error_total: u64,
    widened: bool,
}

struct Output<'a> {
    total: u64,
    limit: u64,
    inline: Vec<u8>,
    spill: &'a Path,
    file: Option<File>,
}

impl<'a> Capture<'a> {
    /// Also returns the program's stdout, which is `given` if that is set, and its stderr.
    pub fn new(
        given: Option<OwnedFd>,
        spill: &'a Path,
        limit: u64,
    ) -> io::Result<(Self, OwnedFd, OwnedFd)> {
        let pipe = || -> io::Result<_> {
            let (reader, writer) = io::pipe()?;
            rustix::io::ioctl_fionbio(&reader, true)?;
            Ok((Some(reader), OwnedFd::from(writer)))
        };
        let (stdout, their_stdout) = given.map_or_else(pipe, |fd| Ok((None, fd)))?;
        let (stderr, their_stderr) = pipe()?;
        Ok((Self::of(stdout, stderr, spill, limit), their_stdout, their_stderr))
    }

    fn of(
        stdout: Option<PipeReader>,
        stderr: Option<PipeReader>,
        spill: &'a Path,
        limit: u64,
    ) -> Self {
        let output = Output { total: 0, limit, inline: Vec::new(), spill, file: None };
        Self { stdout, stderr, output, errors: Vec::new(), error_total: 0, widened: false }
    }

    /// For another run on the pipes that [`Self::open_pipes`] gave.
    pub fn again(pipes: &[PipeReader], spill: &'a Path, limit: u64) -> io::Result<Self> {
        let copy = |place: usize| pipes.get(place).map(PipeReader::try_clone).transpose();
        Ok(Self::of(copy(0)?, copy(1)?, spill, limit))
    }

    pub fn open_pipes(&self) -> impl Iterator<Item = &PipeReader> {
        self.stdout.iter().chain(&self.stderr)
    }

    /// How much of what was printed counts against the limit of `job`.
    pub fn output_size(&self, job: &Job) -> u64 {
        self.output.total + if job.counts_stderr { self.error_total } else { 0 }
    }

    /// Makes room for a program that has begun to write while it runs.
    pub fn widen(&mut self) {
        if !std::mem::replace(&mut self.widened, true) {
            self.open_pipes().for_each(os::widen_pipe);
        }
    }

    /// Reads what is waiting, and returns how much that was.
    pub fn drain(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let out = pump(&mut self.stdout, buffer, |bytes| self.output.push(bytes))?;
        let err = pump(&mut self.stderr, buffer, |bytes| {
            keep_ends(&mut self.errors, bytes);
            Ok(())
        })?;
        self.error_total += err as u64;
        Ok(out + err)
    }

    pub fn into_streams(self) -> (Captured, Vec<u8>) {
        let stdout = if self.output.file.is_some() {
            Captured::Spilled
        } else {
            Captured::Inline(self.output.inline)
        };
        (stdout, self.errors)
    }
}

impl Output<'_> {
    fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        let room = self.limit.saturating_sub(self.total).min(bytes.len() as u64) as usize;
        self.total += bytes.len() as u64;
        if self.file.is_none() && self.inline.len() + room > INLINE {
            // The judge may still be reading the last one, so it is replaced and not truncated.
            let _ = fs::remove_file(self.spill);
            self.file.insert(File::create_new(self.spill)?).write_all(&self.inline)?;
        }
        match &mut self.file {
            Some(file) => file.write_all(&bytes[..room]),
            None => self.inline.write_all(&bytes[..room]),
        }
    }
}

fn keep_ends(kept: &mut Vec<u8>, bytes: &[u8]) {
    const GAP: &[u8] = "\n…\n".as_bytes();
    for piece in bytes.chunks(STDERR_TAIL) {
        kept.extend_from_slice(piece);
        if kept.len() > STDERR_HEAD + GAP.len() + STDERR_TAIL {
            kept.splice(STDERR_HEAD..kept.len() - STDERR_TAIL, GAP.iter().copied());
        }
    }
}

fn pump(
    pipe: &mut Option<PipeReader>,
    buffer: &mut [u8],
    mut sink: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<usize> {
    let mut total = 0;
    while let Some(reader) = pipe.as_mut().filter(|_| total < BURST) {
        match reader.read(buffer) {
            Ok(0) => *pipe = None,
            Ok(n) => {
                sink(&buffer[..n])?;
                total += n;
                // A short read emptied the pipe. Chasing the writer would cost it time.
                if n < buffer.len() {
                    break;
                }
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
            Err(error) => return Err(error),
        }
    }
    Ok(total)
}
