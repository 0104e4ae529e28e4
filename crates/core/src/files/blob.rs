//! Bytes that are in memory when small and in a file when not.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::Path;
use std::sync::Arc;

/// A cheaply cloned, immutable run of bytes. Reading it consumes it from the front.
#[derive(Clone, Debug)]
pub struct Blob {
    backing: Backing,
    start: u64,
    end: u64,
}

#[derive(Clone, Debug)]
enum Backing {
    Memory(Arc<Vec<u8>>),
    File(Arc<File>),
}

impl Blob {
    /// The most that is held in memory.
    pub const SMALL: u64 = 256 * 1024;

    pub fn open(path: &Path) -> io::Result<Self> {
        Self::from_file(open_without_waiting(path)?)
    }

    /// The first `length` bytes of the file at `path`.
    pub fn head_of(path: &Path, length: u64) -> io::Result<Vec<u8>> {
        let mut head = Vec::new();
        open_without_waiting(path)?.take(length).read_to_end(&mut head)?;
        Ok(head)
    }

    pub fn from_file(file: File) -> io::Result<Self> {
        let meta = file.metadata()?;
        if !meta.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let blob = Self { backing: Backing::File(Arc::new(file)), start: 0, end: meta.len() };
        Ok(if meta.len() <= Self::SMALL { blob.head(Self::SMALL)?.into() } else { blob })
    }

    /// Collects a stream of any length.
    pub fn collect(mut stream: impl Read) -> io::Result<Self> {
        let mut head = Vec::new();
        stream.by_ref().take(Self::SMALL).read_to_end(&mut head)?;
        if (head.len() as u64) < Self::SMALL {
            return Ok(head.into());
        }
        let mut file = io::BufWriter::with_capacity(1 << 16, tempfile::tempfile()?);
        io::copy(&mut head.chain(stream), &mut file)?;
        Self::from_file(file.into_inner()?)
    }

    pub fn len(&self) -> u64 {
        self.end - self.start
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Up to `len` bytes from `from`.
    pub fn slice(&self, from: u64, len: u64) -> Self {
        let start = self.start + from.min(self.len());
        Self { backing: self.backing.clone(), start, end: start.saturating_add(len).min(self.end) }
    }

    pub fn head(&self, len: u64) -> io::Result<Vec<u8>> {
        let mut part = self.slice(0, len);
        let mut bytes = vec![0; part.len() as usize];
        part.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        self.head(self.len())
    }

    /// With anything that is not UTF-8 replaced.
    pub fn to_text(&self) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&self.to_vec()?).into())
    }

    /// Passes the content to `each` piece by piece, until that returns false.
    pub fn scan(&self, mut each: impl FnMut(&[u8]) -> io::Result<bool>) -> io::Result<()> {
        if let Backing::Memory(bytes) = &self.backing {
            return each(&bytes[self.start as usize..self.end as usize]).map(drop);
        }
        let mut rest = self.clone();
        let mut buffer = vec![0; 1 << 17];
        loop {
            let n = rest.read(&mut buffer)?;
            if n == 0 || !each(&buffer[..n])? {
                return Ok(());
            }
        }
    }

    /// The offset of the first `byte`.
    pub fn find(&self, byte: u8) -> io::Result<Option<u64>> {
        let mut passed = 0;
        let mut found = None;
        self.scan(|piece| {
            found = memchr::memchr(byte, piece).map(|at| passed + at as u64);
            passed += piece.len() as u64;
            Ok(found.is_none())
        })?;
        Ok(found)
    }

    pub fn write_to(&self, mut sink: impl io::Write) -> io::Result<()> {
        self.scan(|piece| sink.write_all(piece).map(|()| true))
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        self.write_to(File::create(path)?)
    }

    /// As [`Self::save`] to a new file, but without a copy where the system can give a second name
    /// to the file behind it.
    pub fn link_or_save(&self, path: &Path) -> io::Result<()> {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};

        let link = |file: &File| {
            let open_file = format!("/proc/self/fd/{}", file.as_raw_fd());
            linkat(CWD, open_file, CWD, path, AtFlags::SYMLINK_FOLLOW)
        };
        match &self.backing {
            Backing::File(file) if file.metadata()?.len() == self.len() && link(file).is_ok() => {
                Ok(())
            }
            _ => self.save(path),
        }
    }
}

/// Without this flag, opening a FIFO would wait for a writer forever.
fn open_without_waiting(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)
}

impl Default for Blob {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self { start: 0, end: bytes.len() as u64, backing: Backing::Memory(Arc::new(bytes)) }
    }
}

impl From<&str> for Blob {
    fn from(text: &str) -> Self {
        text.as_bytes().to_vec().into()
    }
}

impl Read for Blob {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = self.len().min(buffer.len() as u64) as usize;
        let buffer = &mut buffer[..room];
        let n = match &self.backing {
            _ if room == 0 => 0,
            Backing::Memory(bytes) => (&bytes[self.start as usize..]).read(buffer)?,
            Backing::File(file) => file.read_at(buffer, self.start)?,
        };
        self.start += n as u64;
        Ok(n)
    }
}
