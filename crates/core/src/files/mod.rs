//! Reading users' files, showing their text safely, and judge's own folders.

pub mod archive;
mod atomic;
mod blob;
mod companions;
mod decode;
mod digest;
mod file_set;
mod glance;
mod own_work;
mod paths;
mod scratch;
mod sighting;
mod store;
mod text;
pub mod visible;

pub use atomic::{copy_tree, copy_unless_cancelled, remove_tree, write_atomically};
pub use blob::Blob;
pub use decode::{Decoded, decode};
pub use digest::{Digest, FileKind, Hash, Stamp, digest_file, hash_blob, hash_file};
pub use file_set::{FileSet, Overwrite};
pub use glance::Glance;
pub use own_work::state_folder;
pub use paths::{
    entries, extension_of, home, is_clutter, is_executable, is_program, is_writable, name_of,
    project_folders, relative, resolve, stem_of, without_dots,
};
pub use scratch::Scratch;
pub use sighting::{Access, Sighting};
pub use store::{Part, Store};
pub use text::{read_text, source_text, span_in};
