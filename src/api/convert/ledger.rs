//! The record, in an output folder, of the files that folder conversions wrote there.
//!
//! Only these may be replaced or removed, and only while they are as they were written. All others are the user's.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::review::{Fingerprint, lines, name_within};
use crate::write::Output;

const FILE_NAME: &str = ".skelplay-export.jsonl";
const VERSION: u32 = 1;

/// One line of JSON. The last line about a file counts.
#[derive(Serialize, Deserialize)]
struct Entry {
    /// Within the output folder, with `/` between its parts.
    file: String,
    /// The name, without its extension, of the take or clip that the file belongs to.
    export: String,
    /// The recording that it was made from.
    source: Fingerprint,
    checksum: u32,
}

pub struct Ledger<'a> {
    folder: &'a Path,
    /// From before this conversion.
    entries: BTreeMap<String, Entry>,
}

impl<'a> Ledger<'a> {
    pub fn open(folder: &'a Path) -> Self {
        Self { folder, entries: read(&folder.join(FILE_NAME)) }
    }

    /// A file of the user's counts as written only if it already has the very same bytes.
    pub fn claim(&self, path: &Path, force: bool) -> Result<Output> {
        let output = Output::create(path, force, &[] as &[&Path])?;
        let is_ours = self.entries.get(&self.name_of(path)).is_some_and(|entry| self.is_unchanged(entry));
        if is_ours || !path.exists() {
            return Ok(output);
        }
        let refusal =
            Error::new("skelplay did not write this file here, or it was changed since, so it is not replaced");
        Ok(output.keeping_existing(refusal.hint("choose another output folder, or delete the file")))
    }

    /// Notes at once that `files` were written for `export`, so that a run which is killed still owns them.
    pub fn record(&self, source: &Path, export: &Path, files: &[PathBuf]) -> Result<()> {
        let append = || -> io::Result<()> {
            let (source, mut text) = (Fingerprint::of(source)?, Vec::new());
            for file in files.iter().filter(|file| file.exists()) {
                let (export, checksum) = (self.name_of(&export.with_extension("")), checksum(file)?);
                lines::write(VERSION, Entry { file: self.name_of(file), export, source, checksum }, &mut text)?;
            }
            File::options().create(true).append(true).open(self.folder.join(FILE_NAME))?.write_all(&text)
        };
        append().map_err(|error| Error::from(error).in_file(self.folder.join(FILE_NAME).display()))
    }

    /// Removes what was made from one of `sources` and is not among `exports` any more, and returns those files.
    /// What came from other recordings stays, since it may be their only copy.
    pub fn remove_others(&self, sources: &[PathBuf], exports: &[&Path]) -> Result<Vec<PathBuf>> {
        let exports: HashSet<String> = exports.iter().map(|path| self.name_of(&path.with_extension(""))).collect();
        let sources = LazyCell::new(|| sources.iter().flat_map(|take| Fingerprint::of(take)).collect::<HashSet<_>>());
        let others = self.entries.values().filter(|entry| !exports.contains(&entry.export));
        let others = others.filter(|entry| sources.contains(&entry.source) && self.is_unchanged(entry));
        let files: Vec<PathBuf> = others.map(|entry| self.folder.join(&entry.file)).collect();
        for file in &files {
            fs::remove_file(file).map_err(|error| Error::from(error).in_file(file.display()))?;
            // Only a folder that is empty now can be removed so.
            _ = file.ancestors().skip(1).take_while(|folder| *folder != self.folder).try_for_each(fs::remove_dir);
        }
        Ok(files)
    }

    /// Leaves one line for each file that is still there.
    pub fn close(self) -> Result<()> {
        let path = self.folder.join(FILE_NAME);
        if !path.exists() {
            return Ok(());
        }
        let mut entries = read(&path).into_values().filter(|entry| self.folder.join(&entry.file).exists());
        let output = Output::create(&path, true, &[] as &[&Path])?;
        output.write(|out| Ok(entries.try_for_each(|entry| lines::write(VERSION, entry, out))?))
    }

    fn is_unchanged(&self, entry: &Entry) -> bool {
        checksum(&self.folder.join(&entry.file)).is_ok_and(|checksum| checksum == entry.checksum)
    }

    fn name_of(&self, path: &Path) -> String {
        name_within(self.folder, path)
    }
}

/// A line that cannot be read, or that names a file outside the folder, owns nothing.
fn read(path: &Path) -> BTreeMap<String, Entry> {
    let is_inside =
        |entry: &Entry| Path::new(&entry.file).components().all(|part| matches!(part, Component::Normal(_)));
    lines::read(VERSION, path, 0).filter(is_inside).map(|entry| (entry.file.clone(), entry)).collect()
}

fn checksum(path: &Path) -> io::Result<u32> {
    let mut sum = flate2::CrcWriter::new(io::sink());
    io::copy(&mut File::open(path)?, &mut sum)?;
    Ok(sum.crc().sum())
}
