//! One listing of a folder, in place of asking the system about each name that it might hold.

use std::path::{Path, PathBuf};

use super::paths::is_clutter;

/// A folder whose listing starts with this many files is taken for one of cases, and is not read to its end.
const MOST_FILES: usize = 2000;
const MOST_NAMES: usize = 64;

pub struct Glance {
    pub dir: PathBuf,
    /// Its subfolders, apart from clutter and what build tools make.
    pub folders: Vec<PathBuf>,
    /// All its entries, if they are few and could be listed.
    names: Option<Vec<String>>,
}

impl Glance {
    pub fn at(dir: &Path) -> Self {
        let listing = std::fs::read_dir(dir);
        let (mut names, mut folders) = (listing.is_ok().then(Vec::new), Vec::new());
        for (seen, entry) in listing.into_iter().flatten().enumerate() {
            names = names.filter(|_| seen < MOST_NAMES && entry.is_ok());
            let Ok(entry) = entry else { continue };
            if seen >= MOST_FILES && folders.is_empty() {
                break;
            }
            let name = || entry.file_name().to_string_lossy().into_owned();
            let is_made =
                |name: &str| is_clutter(name) || ["node_modules", "target"].contains(&name);
            if entry.file_type().is_ok_and(|kind| !kind.is_file()) && !is_made(&name()) {
                folders.extend(Some(entry.path()).filter(|path| path.is_dir()));
            }
            if let Some(names) = &mut names {
                names.push(name());
            }
        }
        Self { dir: dir.into(), folders, names }
    }

    /// Whether anything is at the relative `path`.
    pub fn has(&self, path: &str) -> bool {
        // The system has the last word, since it may ignore letter case, and a link may lead nowhere.
        let first = path.split('/').next().unwrap_or(path);
        let is_listed =
            |names: &Vec<String>| names.iter().any(|name| name.eq_ignore_ascii_case(first));
        self.names.as_ref().is_none_or(is_listed) && self.dir.join(path).exists()
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.has(path) && self.dir.join(path).is_file()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowded_folder_gives_the_same_answers() {
        let dir = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(dir.path().join("data/secret")).unwrap();
        std::os::unix::fs::symlink("nowhere", dir.path().join("broken")).unwrap();
        for count in 0..2 * MOST_NAMES {
            std::fs::write(dir.path().join(count.to_string()), "").unwrap();
            let glance = Glance::at(dir.path());
            assert!((0..=count).all(|name| glance.has_file(&name.to_string())));
            assert!(glance.has("data/secret") && !glance.has_file("data"));
            assert!(!glance.has("data/sample") && !glance.has("broken"));
            assert_eq!(glance.folders, [dir.path().join("data")]);
        }
    }
}
