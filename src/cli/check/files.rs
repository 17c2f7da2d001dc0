//! The files of a data set, and working through them on all cores.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::error::{Error, Result};
use crate::io::EXTENSIONS;

/// A file to check, or a place where the search for one failed.
pub struct Found {
    pub path: PathBuf,
    pub error: Option<Error>,
}

impl Found {
    fn file(path: PathBuf) -> Self {
        Self { path, error: None }
    }

    fn failure(path: &Path, error: Error) -> Self {
        Self { path: path.to_owned(), error: Some(error.in_file(path.display())) }
    }
}

/// The files that were named, whatever they are called, and the recordings in the folders that were.
pub fn find(paths: &[PathBuf]) -> Vec<Found> {
    paths.iter().flat_map(|path| if path.is_dir() { search(path) } else { vec![Found::file(path.clone())] }).collect()
}

fn search(folder: &Path) -> Vec<Found> {
    let is_hidden = |entry: &DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in entries.filter_entry(|entry| !is_hidden(entry)) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_recording(entry.path()) => {
                found.push(Found::file(entry.into_path()));
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                // A link back to a folder above has no such error, and what it leads to is searched anyway.
                let cause = error.into_io_error().filter(|_| path.is_dir() || is_recording(&path));
                found.extend(cause.map(|cause| Found::failure(&path, cause.into())));
            }
        }
    }
    if found.is_empty() {
        let hint = format!("folders are searched for .{}; name any other file itself", EXTENSIONS.join(", ."));
        found.push(Found::failure(folder, Error::new("there is no recording in this folder").hint(hint)));
    }
    found
}

fn is_recording(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Does `work` on every item, and hands each result to `receive` as soon as all before it are done.
pub fn map_in_order<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> U + Sync,
    mut receive: impl FnMut(U) -> Result<()>,
) -> Result<()> {
    let (sender, results) = mpsc::sync_channel(rayon::current_num_threads());
    let work = &work;
    std::thread::scope(|scope| {
        // A bridge gives each thread one item at a time, so only that many takes are in memory.
        let numbered = items.iter().enumerate().par_bridge();
        scope.spawn(move || numbered.try_for_each(|(index, item)| sender.send((index, work(item))).ok()));
        let (mut early, mut next) = (BTreeMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&next) {
                receive(result)?;
                next += 1;
            }
        }
        Ok(())
    })
}
