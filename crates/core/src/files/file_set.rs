//! The one way in which judge writes or deletes anything among the user's files.
//!
//! A set of files is written all together or not at all. It replaces nothing that the user may have
//! made unless it is forced to, and an input that it changes loses its old answer.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::atomic::stage;
use super::companions::companions_of;
use super::digest::hash_blob;
use super::own_work;
use super::paths::extension_of;
use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, OnFile, Result, shown};
use crate::files::{Blob, Scratch, copy_unless_cancelled, is_executable, source_text};
use crate::model::words;

/// Whether a file that is there already may be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overwrite {
    Never,
    /// If judge wrote it in this way, and nobody has edited it. This is for reports and bundles.
    Unedited,
    /// As `Unedited`, but forced.
    Edited,
    Always,
}

impl Overwrite {
    /// For a report or a bundle.
    pub fn output(is_forced: bool) -> Self {
        if is_forced { Self::Edited } else { Self::Unedited }
    }

    fn permit(self, path: &Path) -> Result<()> {
        let message = match self {
            _ if path.symlink_metadata().is_err() => return Ok(()),
            Self::Never => "already exists",
            Self::Unedited if !own_work::is_unedited(path) => {
                "already exists, and is not as judge left it"
            }
            _ => return Ok(()),
        };
        Err(Error::usage(format!("{} {message}", shown(path)))
            .remedy("choose another name, or pass --force to replace it"))
    }

    /// Fails now if a file could not be written at `path` later.
    pub fn check(self, path: &Path) -> Result<()> {
        let is_fixed = path.exists()
            && (!path.is_file() || rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_err());
        let has_folder =
            path.parent().is_none_or(|folder| folder.as_os_str().is_empty() || folder.is_dir());
        let trial = match (is_fixed, has_folder) {
            (true, _) => Err(std::io::Error::other("it is not a file that can be replaced")),
            (_, false) => Err(std::io::Error::other("its folder does not exist")),
            _ => stage(path, std::io::empty()).map(drop),
        };
        trial.writing(path).map_err(|error| {
            error
                .with_kind(ErrorKind::Usage)
                .remedy("name a path in a folder that you can write to")
        })?;
        self.permit(path)
    }
}

/// In a `private/` folder, this keeps inputs out of git and answers in.
const PRIVATE_IGNORE: &str = "*\n!*/\n!.gitignore\n!*.out\n!*.ans\n!*.args\n";

#[derive(Clone, Default)]
pub struct FileSet {
    files: Vec<(PathBuf, Content)>,
    /// Deleted once the files are written.
    removed: Vec<PathBuf>,
    /// A `.gitignore` of the user's that would let git take a private input.
    lax_ignore: Option<PathBuf>,
}

#[derive(Clone)]
enum Content {
    Given(Blob),
    /// To be made executable.
    Script(Blob),
    /// Opened only when needed: there may be more of these than descriptors.
    CopyOf(PathBuf),
}

impl Content {
    fn mode(&self) -> u32 {
        match self {
            Self::Script(_) => 0o777,
            Self::CopyOf(from) if is_executable(from) => 0o777,
            _ => 0o666,
        }
    }

    /// Whether the file at `path` holds just this.
    fn is_at(&self, path: &Path) -> bool {
        let (Ok(old), Ok(new)) = (Blob::open(path), self.open()) else { return false };
        old.len() == new.len()
            && hash_blob(&old).is_ok_and(|old| hash_blob(&new).is_ok_and(|new| old == new))
    }

    fn open(&self) -> Result<Blob> {
        match self {
            Self::Given(blob) | Self::Script(blob) => Ok(blob.clone()),
            Self::CopyOf(path) => Blob::open(path).reading(path),
        }
    }
}

impl FileSet {
    pub fn of(path: &Path, content: impl Into<Blob>) -> Self {
        let mut only = Self::default();
        only.add(path.into(), content);
        only
    }

    /// Makes `folder`, and keeps other judges from choosing names in it until the lock is dropped.
    pub fn lock(folder: &Path) -> Result<File> {
        Self::make_folder(folder)?;
        File::open(folder).and_then(|lock| lock.lock().map(|()| lock)).writing(folder)
    }

    pub fn make_folder(folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).writing(folder)
    }

    /// Adds the case `name` in `dir`. The answer goes first, so that a case is never seen without it.
    pub fn add_case(&mut self, dir: &Path, name: &str, input: &Blob, answer: Option<&Blob>) {
        self.keep_private(dir, name);
        if let Some(answer) = answer {
            self.add(dir.join(format!("{name}.out")), answer.clone());
        }
        self.add(dir.join(format!("{name}.in")), input.clone());
    }

    /// Adds the arguments of the case `name` in `dir`, if it has any.
    pub fn add_args(&mut self, dir: &Path, name: &str, args: &[String]) {
        if !args.is_empty() {
            let quoted: Vec<_> = args.iter().map(|arg| words::shell_word(arg)).collect();
            self.add(dir.join(format!("{name}.args")), (quoted.join(" ") + "\n").as_str());
        }
    }

    /// Has git ignore the input of the case `name` in `dir`, if it is private. Of a case that was
    /// made from a private one, the answer is ignored too.
    pub fn keep_private(&mut self, dir: &Path, name: &str) {
        let Some((before, after)) = format!("/{name}")
            .split_once("/private/")
            .map(|(before, after)| (before.to_owned(), after.to_owned()))
        else {
            return;
        };
        let private = dir.join(before.trim_start_matches('/')).join("private");
        let (path, rules) = if after.starts_with("found/") {
            (private.join("found/.gitignore"), "*\n")
        } else {
            (private.join(".gitignore"), PRIVATE_IGNORE)
        };
        let hides_inputs = |line: &str| ["*", "*.in", "/*", "**"].contains(&line.trim());
        if path.symlink_metadata().is_ok() {
            self.lax_ignore = (!source_text(&path).lines().any(hides_inputs)).then_some(path);
        } else if !self.paths().any(|known| known == path) {
            self.add(path, rules);
        }
    }

    /// Deletes a file. If it is an input, its answers and its arguments go with it.
    pub fn remove(&mut self, path: &Path) {
        self.removed.push(path.into());
    }

    pub fn add(&mut self, path: PathBuf, content: impl Into<Blob>) {
        self.files.push((path, Content::Given(content.into())));
    }

    pub fn copy(&mut self, from: &Path, to: PathBuf) {
        self.files.push((to, Content::CopyOf(from.into())));
    }

    pub fn add_script(&mut self, path: PathBuf, text: &str) {
        self.files.push((path, Content::Script(text.into())));
    }

    pub fn append(&mut self, other: Self) {
        self.files.extend(other.files);
        self.removed.extend(other.removed);
        self.lax_ignore = self.lax_ignore.take().or(other.lax_ignore);
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path())
    }

    /// The files in and below `folder` that are not among these.
    pub fn others_in(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let ours: HashSet<_> = self.paths().collect();
        let found = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        found
            .filter(move |entry| !entry.file_type().is_dir() && !ours.contains(entry.path()))
            .map(|entry| entry.into_path())
    }

    /// The same files, with their relative paths starting from `folder`.
    pub fn inside(self, folder: &Path) -> Self {
        let files = self.files.into_iter().map(|(path, content)| (folder.join(path), content));
        Self { files: files.collect(), ..self }
    }

    /// A zip of the files, whose paths are relative. The same files always give the same bytes.
    pub fn zipped(&self, cancel: Cancel<'_>) -> Result<Blob> {
        let mut zip = zip::ZipWriter::new(tempfile::tempfile()?);
        // DOMjudge finds a submission of several files only by its folder's entry.
        let folders: BTreeSet<_> = self
            .paths()
            .flat_map(|path| path.ancestors().skip(1))
            .filter(|folder| !folder.as_os_str().is_empty())
            .collect();
        for folder in folders {
            zip.add_directory(folder.to_string_lossy(), zip::write::SimpleFileOptions::DEFAULT)
                .map_err(std::io::Error::from)?;
        }
        for (path, content) in self.files.iter().take_while(|_| !cancel()) {
            let blob = content.open()?;
            let options = zip::write::SimpleFileOptions::DEFAULT
                .unix_permissions(content.mode() & 0o755)
                .large_file(blob.len() > u32::MAX.into());
            zip.start_file(path.to_string_lossy(), options).map_err(std::io::Error::from)?;
            blob.write_to(&mut zip)?;
        }
        Ok(Blob::from_file(zip.finish().map_err(std::io::Error::from)?)?)
    }

    /// Leaves out the files that exist already, whatever they hold.
    pub fn only_new(mut self) -> Self {
        self.files.retain(|(path, _)| path.symlink_metadata().is_err());
        self
    }

    /// Returns the files that it wrote; one that already holds the same bytes is left alone.
    pub fn write(self, overwrite: Overwrite) -> Result<Vec<PathBuf>> {
        self.write_unless_cancelled(overwrite, &|| false)
    }

    /// As [`Self::write`], but if it is cancelled in time it writes nothing.
    pub fn write_unless_cancelled(
        self,
        overwrite: Overwrite,
        cancel: Cancel<'_>,
    ) -> Result<Vec<PathBuf>> {
        if let Some(ignore) = &self.lax_ignore {
            return Err(Error::in_file(ignore, "it does not keep private inputs out of git")
                .remedy("add the line `*.in` to it, or delete it and judge writes its own"));
        }
        // Everything that can fail slowly is done before the first file gets its name.
        let mut folders = HashMap::new();
        let mut staged = Vec::new();
        for (number, (path, content)) in self.due(overwrite, cancel)?.into_iter().enumerate() {
            // A file can be renamed into place only from the same disk.
            let near =
                path.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
            let scratch = match folders.entry(near) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Scratch::inside(near)?),
            };
            let copy = scratch.path().join(number.to_string());
            let mut file = File::options()
                .write(true)
                .create_new(true)
                .mode(content.mode())
                .open(&copy)
                .writing(path)?;
            copy_unless_cancelled(content.open()?, &mut file, cancel).writing(path)?;
            if cancel() {
                return Ok(Vec::new());
            }
            staged.push((path, copy));
        }
        let replaced = staged.iter().map(|(path, _)| path.as_path()).filter(|path| path.exists());
        let stale = self.companions_of(replaced);
        for path in &stale {
            fs::remove_file(path).writing(path)?;
        }
        let mut written = Vec::new();
        for (path, copy) in staged {
            if let Err(error) = give_name(copy, path, overwrite) {
                // Only then is each file that was written known to be a new one.
                if overwrite == Overwrite::Never {
                    written.iter().for_each(|path| _ = fs::remove_file(path));
                }
                return Err(error);
            }
            written.push(path.clone());
        }
        if matches!(overwrite, Overwrite::Unedited | Overwrite::Edited) {
            self.paths().for_each(own_work::remember);
        }
        let mut removed = self.companions_of(self.removed.iter().map(PathBuf::as_path));
        removed.extend(self.removed.iter().cloned());
        for path in removed.difference(&stale) {
            fs::remove_file(path).writing(path)?;
        }
        Ok(written)
    }

    /// The answers and arguments that lie beside `inputs`, and are not among these files.
    fn companions_of<'a>(&self, inputs: impl Iterator<Item = &'a Path>) -> BTreeSet<PathBuf> {
        let ours: HashSet<_> = self.paths().collect();
        let mut companions = companions_of(inputs);
        companions.retain(|file| !ours.contains(file.as_path()));
        companions
    }

    /// A file that would be the answer to an input at this path.
    pub fn answer_beside(input: &Path) -> Option<PathBuf> {
        companions_of([input].into_iter()).into_iter().find(|file| extension_of(file) != "args")
    }

    /// The files that are not there yet as they should be.
    fn due(&self, overwrite: Overwrite, cancel: Cancel<'_>) -> Result<Vec<&(PathBuf, Content)>> {
        let mut due = Vec::new();
        for file in self.files.iter().take_while(|_| !cancel()) {
            let (path, content) = file;
            if !content.is_at(path) {
                overwrite.permit(path)?;
                due.push(file);
            }
        }
        Ok(due)
    }
}

fn give_name(copy: PathBuf, path: &Path, overwrite: Overwrite) -> Result<()> {
    FileSet::make_folder(path.parent().unwrap_or(path))?;
    let copy = TempPath::try_from_path(copy).writing(path)?;
    let named = if overwrite == Overwrite::Never {
        copy.persist_noclobber(path)
    } else {
        copy.persist(path)
    };
    named.map_err(std::io::Error::from).writing(path)
}
