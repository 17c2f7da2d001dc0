//! The review file: which takes are kept, with what options and in which clips. `docs/review.md` describes it.

mod entry;
mod fingerprints;
mod journal;
pub mod lines;
mod table;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::analysis::words;
use crate::error::{Error, Result};
use crate::write::Output;
pub use entry::{Choice, Clip, Entry};
pub use fingerprints::Fingerprint;
pub use table::SIGNATURE;
use table::Table;

/// The review file's name in its folder, unless the user names another.
pub const FILE_NAME: &str = "skelplay-review.csv";

/// The decisions about one folder. Several programs may hold the same review, and none loses another's changes.
#[derive(Debug, Default)]
pub struct Review {
    folder: PathBuf,
    path: PathBuf,
    /// Where decisions go while `path` cannot be written, as in a read-only folder.
    spare_path: Option<PathBuf>,
    uses_spare: bool,
    table: Table,
    /// Where the journal ended at first. A copy of the file that has no revision is taken to be that old.
    first_revision: u64,
    /// The takes whose latest changes the file has lost, and that `table` has again.
    restored: BTreeSet<String>,
    /// From the name in the file to the name that the take has now.
    renames: BTreeMap<String, String>,
    /// The takes whose fingerprints this program has saved, so that typing a note does not save one for each letter.
    fingerprinted: BTreeSet<String>,
}

impl Review {
    /// Opens the review of a folder, which is empty if its file does not exist yet. Nothing is written.
    pub fn open(folder: &Path, file: Option<&Path>) -> Result<Self> {
        Self::with_spare_folder(folder, file, std::env::home_dir().map(|home| home.join(".skelplay/reviews")))
    }

    /// As `open`, for a job that makes no sense without decisions.
    pub fn open_existing(folder: &Path, file: &Path) -> Result<Self> {
        let review = Self::open(folder, Some(file))?;
        if review.file().exists() {
            return Ok(review);
        }
        let hint = "review the folder first with `skelplay FOLDER`, which saves each decision";
        Err(Error::new("there is no such review file").in_file(file.display()).hint(hint))
    }

    fn with_spare_folder(folder: &Path, file: Option<&Path>, spare_folder: Option<PathBuf>) -> Result<Self> {
        let path = file.map_or_else(|| folder.join(FILE_NAME), Path::to_owned);
        let spare_path = spare_folder.map(|spare| spare.join(spare_name(&path)));
        let (folder, first_revision) = (folder.to_owned(), journal::end(&beside(&path)));
        let mut review = Self { folder, path, spare_path, first_revision, ..Self::default() };
        review.reload().map(|()| review)
    }

    /// The review that a take which is opened by itself belongs to: the nearest that names it, or else its folder's.
    /// `take` is an absolute path.
    pub fn around(take: &Path) -> Result<Self> {
        let outer = take.ancestors().skip(2).filter(|folder| folder.join(FILE_NAME).is_file());
        let own = Self::open(take.parent().unwrap_or(take), None)?;
        let names_it = |review: &Self| review.entry(take) != Entry::default();
        let mut others = outer.take_while(|_| !names_it(&own)).filter_map(|folder| Self::open(folder, None).ok());
        Ok(others.find(names_it).unwrap_or(own))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file that holds every decision now.
    pub fn file(&self) -> &Path {
        self.spare_path.as_deref().filter(|_| self.uses_spare).unwrap_or(&self.path)
    }

    /// What the user must be told while decisions are not in the file that they expect.
    pub fn notice(&self) -> Option<String> {
        let (expected, actual) = (self.path.display(), self.file().display());
        let spare = || format!("{expected} cannot be written, so your decisions are saved in {actual}");
        self.uses_spare.then(spare).or_else(|| self.restoration())
    }

    /// What the user must be told if the file has lost changes. The next save puts them back into it.
    pub fn restoration(&self) -> Option<String> {
        let names = words::list(self.restored.iter().map(String::as_str));
        let cause = format!("An older copy was saved over {}, perhaps by a spreadsheet", self.path.display());
        (!self.restored.is_empty()).then(|| format!("{cause}. Your later decisions about {names} were restored."))
    }

    /// The take's name in the review file: its path within the folder, with `/`.
    pub fn name_of(&self, take: &Path) -> String {
        name_within(&self.folder, take)
    }

    /// `take` is a path that starts with the folder, as `api::dataset` lists it.
    pub fn entry(&self, take: &Path) -> Entry {
        self.table.entry(&self.name_of(take)).cloned().unwrap_or_default()
    }

    /// Saves takes' entries at once, beside whatever other programs have saved since the last call.
    pub fn save(&mut self, entries: &[(PathBuf, Entry)]) -> Result<()> {
        let Err(error) = self.save_in_place(entries) else { return Ok(()) };
        self.save_in_spare(entries).map_err(|_| error)
    }

    /// Reads what other programs have saved.
    pub fn reload(&mut self) -> Result<()> {
        self.reread().map(drop)
    }

    /// Carries each decision over to its take's new name, where the take was renamed or moved within the folder.
    /// Returns the rows whose takes are still not among `takes`. They stay in the file.
    pub fn follow_renames<'a>(&mut self, takes: impl IntoIterator<Item = &'a Path>) -> Vec<(String, Entry)> {
        let takes: BTreeMap<String, &Path> = takes.into_iter().map(|take| (self.name_of(take), take)).collect();
        let lost = BTreeSet::from_iter(self.table.names().filter(|name| !takes.contains_key(*name)).map(String::from));
        if lost.is_empty() {
            return Vec::new();
        }
        let undecided = takes.iter().filter(|(name, _)| self.table.entry(name).is_none());
        let undecided = undecided.map(|(name, take)| (name.as_str(), *take));
        self.renames.extend(fingerprints::renames(&beside(&self.path), &lost, undecided));
        self.renames.iter().for_each(|(old, new)| self.table.rename(old, new));
        let with_entry = |name: String| Some((name.clone(), self.table.entry(&name)?.clone()));
        lost.into_iter().filter_map(with_entry).filter(|(_, entry)| *entry != Entry::default()).collect()
    }

    /// Returns the file's own table, without what waits to be moved into it.
    fn reread(&mut self) -> Result<Table> {
        let mut table = read(&self.path)?.unwrap_or_default();
        let revision = table.revision.unwrap_or(self.first_revision);
        self.restored = journal::replay(&beside(&self.path), revision, &mut table);
        let spare = self.spare_path.as_deref().map(read).transpose()?.flatten();
        self.uses_spare = spare.is_some();
        self.table = table.clone();
        self.table.overlay(spare.unwrap_or_default());
        self.renames.iter().for_each(|(old, new)| self.table.rename(old, new));
        Ok(table)
    }

    fn save_in_place(&mut self, entries: &[(PathBuf, Entry)]) -> Result<()> {
        let mut lock = lock(&self.path)?;
        let before = self.reread()?;
        self.set(entries);
        let (mut table, mut lines) = (self.table.clone(), Vec::new());
        table.drop_empty_rows();
        let mut changed = journal::write(&before, &table, &mut lines)?;
        changed.retain(|name| !self.fingerprinted.contains(name));
        for name in &changed {
            // Without a fingerprint, a decision only does not follow a later rename.
            _ = Fingerprint::of(&self.folder.join(name)).and_then(|fingerprint| fingerprint.write(name, &mut lines));
        }
        table.revision = Some(lock.metadata()?.len() + lines.len() as u64);
        write(&self.path, &table)?;
        // The decisions are safe by now.
        _ = lock.write_all(&lines);
        self.fingerprinted.extend(changed);
        self.renames.clear();
        self.restored.clear();
        let spare = self.spare_path.as_ref().filter(|_| std::mem::take(&mut self.uses_spare));
        Ok(spare.map_or(Ok(()), fs::remove_file)?)
    }

    fn save_in_spare(&mut self, entries: &[(PathBuf, Entry)]) -> Result<()> {
        let path = self.spare_path.clone().ok_or_else(|| Error::new("there is no home folder"))?;
        path.parent().map(fs::create_dir_all).transpose()?;
        let _lock = lock(&path)?;
        self.table.overlay(read(&path)?.unwrap_or_default());
        // An empty row stays, since it withdraws the decision that the other file holds.
        self.set(entries);
        write(&path, &self.table)?;
        self.uses_spare = true;
        Ok(())
    }

    fn set(&mut self, entries: &[(PathBuf, Entry)]) {
        for (take, entry) in entries {
            self.table.entry_mut(&name_within(&self.folder, take)).clone_from(entry);
        }
    }
}

/// A path within a folder, with `/` between its parts on every system.
pub fn name_within(folder: &Path, path: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).iter().map(|part| part.to_string_lossy()).join("/")
}

fn read(path: &Path) -> Result<Option<Table>> {
    let table = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        file => file.map_err(Error::from).and_then(Table::read),
    };
    table.map(Some).map_err(|error| error.in_file(path.display()))
}

fn write(path: &Path, table: &Table) -> Result<()> {
    Output::create(path, true, &[] as &[&Path])?.write(|out| table.write(out))
}

/// Keeps other programs from saving until it is dropped. The review file cannot be the lock, since saving replaces it.
fn lock(path: &Path) -> Result<File> {
    let open = || File::options().read(true).append(true).create(true).open(beside(path));
    let locked = open().and_then(|file| match file.lock() {
        Err(error) if error.kind() != ErrorKind::Unsupported => Err(error),
        _ => Ok(file),
    });
    locked.map_err(|error| Error::from(error).in_file(path.display()))
}

/// The hidden file beside a review file, which is its lock and holds its journal and the takes' fingerprints.
fn beside(path: &Path) -> PathBuf {
    path.with_file_name(format!(".{}.lock", path.file_name().unwrap_or_default().to_string_lossy()))
}

/// The same for every spelling of the path, and different for each folder.
fn spare_name(path: &Path) -> String {
    let folder = std::path::absolute(path).ok().and_then(|path| path.parent()?.canonicalize().ok()).unwrap_or_default();
    let mut checksum = flate2::Crc::new();
    checksum.update(folder.join(path.file_name().unwrap_or_default()).as_os_str().as_encoded_bytes());
    format!("{}-{:08x}.csv", folder.file_name().unwrap_or_default().to_string_lossy(), checksum.sum())
}
