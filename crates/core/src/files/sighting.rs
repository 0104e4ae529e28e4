//! A path that a program was seen to ask about.

use std::ffi::OsString;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::digest::Stamp;

/// What a program asked of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Access {
    /// It opened the path for reading.
    Read,
    /// It asked whether the path exists, or for its size or times.
    Inspect,
    /// It asked whether the path is a link, and where to.
    ReadLink,
    /// It read the names in the folder.
    List,
    Execute,
    /// It opened the path to write it, or to create it.
    Write,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Sighting {
    /// Absolute, with its links and `..` as the program wrote them.
    path: OsString,
    pub access: Access,
    /// What was there just before the program looked; `None` if nothing was.
    pub stamp: Option<Stamp>,
}

impl Access {
    /// The stamp of what this kind of access finds at `path`.
    pub fn stamp(self, path: &Path) -> Option<Stamp> {
        match self {
            Self::List => Stamp::of(path),
            Self::ReadLink => Stamp::of_link(path).map(Stamp::without_listing),
            _ => Stamp::of(path).map(Stamp::without_listing),
        }
    }
}

impl Sighting {
    /// Notes what is at `path` now.
    pub fn new(path: impl Into<OsString>, access: Access) -> Self {
        let path = path.into();
        Self { stamp: access.stamp(Path::new(&path)), path, access }
    }

    pub fn with_stamp(path: impl Into<OsString>, access: Access, stamp: Option<Stamp>) -> Self {
        Self { path: path.into(), access, stamp }
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.path)
    }
}
