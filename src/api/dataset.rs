//! The files of a data set, and working through them on all cores.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::{Notice, Tell};
use crate::error::{Error, Result};
use crate::read::{EXTENSIONS, frame_files, has_recording_name, is_recording};
use crate::review;

/// A take to check, which is a file or a folder of frames, or a place where the search for one failed.
#[derive(Clone)]
pub struct Found {
    pub path: PathBuf,
    pub error: Option<Error>,
}

impl Found {
    /// Whether it is meant as a take, and not as settings or notes. Some files must be read to tell.
    pub fn is_take(&self) -> bool {
        self.error.is_some() || self.path.is_dir() || is_recording(&self.path) && !is_own_table(&self.path)
    }

    fn file(path: PathBuf) -> Self {
        Self { path, error: None }
    }

    pub fn failure(path: &Path, error: Error) -> Self {
        Self { path: path.to_owned(), error: Some(error.in_file(path.display())) }
    }
}

/// Whether it is a review file, a list of changes or a table of gait cycles. They lie among the takes, and are CSV files too.
fn is_own_table(path: &Path) -> bool {
    let mut head = Vec::new();
    _ = File::open(path).and_then(|file| file.take(32).read_to_end(&mut head));
    // A spreadsheet may have put a byte-order mark and a quote before the first words.
    let signatures = [review::SIGNATURE, super::change_list::SIGNATURE, super::gait::SIGNATURE];
    signatures.iter().any(|start| String::from_utf8_lossy(&head).contains(start))
}

/// Whether a path is a folder of takes. A folder with a file for each frame is one take instead.
pub fn is_data_set(path: &Path) -> bool {
    path.is_dir() && frame_files(path).is_empty()
}

/// `walk` for `walk.csv` and for `walk.csv.gz`.
pub fn without_extension(take: &Path) -> PathBuf {
    if super::output::extension(take) == "gz" { take.with_extension("") } else { take.to_owned() }.with_extension("")
}

/// The files that were named, whatever they are called, and the recordings in the folders that were.
pub fn find(paths: &[PathBuf]) -> Vec<Found> {
    paths.iter().flat_map(|path| if path.is_dir() { search(path) } else { vec![Found::file(path.clone())] }).collect()
}

fn search(folder: &Path) -> Vec<Found> {
    let found: Vec<Found> = candidates(folder).into_par_iter().filter(Found::is_take).collect();
    if found.is_empty() { vec![Found::failure(folder, no_recording())] } else { found }
}

pub fn no_recording() -> Error {
    let hint = format!("folders are searched for .{}; name any other file itself", EXTENSIONS.join(", ."));
    Error::new("there is no recording in this folder").hint(hint)
}

/// What may be a take in a folder, going by the files' names.
pub fn candidates(folder: &Path) -> Vec<Found> {
    let is_hidden = |entry: &DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let (mut found, mut frames) = (Vec::new(), HashSet::new());
    for entry in entries.filter_entry(|entry| !is_hidden(entry)) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {
                let own = frame_files(entry.path());
                found.extend((!own.is_empty()).then(|| Found::file(entry.into_path())));
                frames.extend(own);
            }
            Ok(entry) if entry.file_type().is_file() && !frames.remove(entry.path()) => {
                found.extend(has_recording_name(entry.path()).then(|| Found::file(entry.into_path())));
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                // A link back to a folder above has no such error, and what it leads to is searched anyway.
                let cause = error.into_io_error().filter(|_| path.is_dir() || has_recording_name(&path));
                found.extend(cause.map(|cause| Found::failure(&path, cause.into())));
            }
        }
    }
    found
}

/// Does `work` on every take. As soon as all before it are done, what the work told is passed on, and `receive` gets
/// its result.
pub fn map_in_order<T: Sync, U: Send>(
    takes: &[T],
    tell: Tell,
    work: impl Fn(&T, Tell) -> U + Send + Sync,
    mut receive: impl FnMut(&T, U, Tell) -> Result<()>,
) -> Result<()> {
    let (sender, results) = mpsc::sync_channel(rayon::current_num_threads());
    let send = move |(index, take)| {
        let mut notices = vec![Notice::Advanced { total: takes.len(), items: "takes" }];
        let result = work(take, &mut |notice| notices.push(notice));
        sender.send((index, (notices, result))).ok()
    };
    std::thread::scope(|scope| {
        // A bridge gives each thread one take at a time, so only that many are in memory.
        scope.spawn(|| takes.iter().enumerate().par_bridge().try_for_each(send));
        let (mut early, mut next) = (BTreeMap::new(), 0);
        for (index, done) in results {
            early.insert(index, done);
            while let Some((notices, result)) = early.remove(&next) {
                notices.into_iter().for_each(&mut *tell);
                receive(&takes[next], result, tell)?;
                next += 1;
            }
        }
        Ok(())
    })
}
