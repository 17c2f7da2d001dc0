//! Listing a folder and checking its takes, off the drawing thread.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use rayon::prelude::*;

use super::job::Job;
use super::{App, TakeList};
use crate::analysis::words::count;
use crate::api::dataset::{self, Found};
use crate::api::open::ReadFlags;
use crate::api::reviewed::Rating;
use crate::error::{Error, Result};
use crate::review::Review;

pub struct Folder {
    path: PathBuf,
    listing: Option<Job<Result<Listing>>>,
    /// Dropping the receiver stops the threads.
    checking: Option<Receiver<Checked>>,
}

struct Listing {
    review: Review,
    takes: Vec<Found>,
    /// The takes that the review file names and the folder does not have.
    lost: Vec<String>,
}

/// A row and its rating. A file that turns out to hold settings or notes has none.
type Checked = (usize, Option<Result<Rating>>);

impl Folder {
    pub fn open(path: &Path, review: Option<&Path>, flags: &ReadFlags) -> Self {
        let (folder, review, settings) = (path.to_owned(), review.map(Path::to_owned), flags.files());
        let listing = Some(Job::start(move || list(&folder, review.as_deref(), &settings)));
        Self { path: path.to_owned(), listing, checking: None }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_busy(&self, list: &TakeList) -> bool {
        self.listing.is_some() || self.checking.is_some() || list.needs_rating
    }

    /// Takes in the results of the checks, and returns whether any came. They start once `may_start`.
    fn poll_checks(&mut self, list: &mut TakeList, may_start: bool) -> Result<bool> {
        if list.needs_rating {
            list.needs_rating = !may_start;
            self.checking = may_start.then(|| start_checks(list)).transpose()?;
        }
        let (mut ratings, was_checking) = (Vec::new(), self.checking.is_some());
        while let Some(results) = &self.checking {
            match results.try_recv() {
                Ok(rated) => ratings.push(rated),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.checking = None,
            }
        }
        let has_news = !ratings.is_empty() || was_checking != self.checking.is_some();
        if has_news {
            list.rate(ratings);
        }
        Ok(has_news)
    }
}

impl App {
    pub(super) fn poll_folder(&mut self) -> Result<()> {
        if let Some(listing) = self.folder.as_mut().and_then(|folder| Job::collect(&mut folder.listing)) {
            let Listing { review, takes, lost } = listing.inspect_err(|_| self.folder = None)?;
            let about_lost = lost.first().map(|first| {
                let takes = count(lost.len(), "take");
                format!(
                    "The review file has decisions for {takes} that the folder no longer has, such as {first}. They stay in the file."
                )
            });
            self.message = review.restoration().or(about_lost).map(Into::into);
            self.list.fill_with_folder(review, takes);
            self.show_list();
        }
        // The take on show comes first, since the user is waiting for it.
        let may_start = !self.is_busy();
        if let Some(folder) = &mut self.folder {
            self.outbox.redraw |= folder.poll_checks(&mut self.list, may_start)?;
        }
        Ok(())
    }
}

/// `settings` are files that may lie in the folder and are no takes, as the review file may.
fn list(folder: &Path, review: Option<&Path>, settings: &[PathBuf]) -> Result<Listing> {
    let mut review = Review::open(folder, review)?;
    let mut found = dataset::candidates(folder);
    let is = |path: &Path, other: &Path| {
        path.file_name() == other.file_name() && same_file::is_same_file(path, other).unwrap_or(false)
    };
    found.retain(|file| !is(&file.path, review.file()) && !settings.iter().any(|other| is(&file.path, other)));
    let lost = review.follow_renames(found.iter().map(|file| file.path.as_path()));
    // Reading every file to tell takes from settings would hold up the first picture. The checks weed out the rest.
    let mut is_start_found = false;
    found.retain(|file| {
        let is_known = is_start_found || review.entry(&file.path).choice.is_some();
        is_start_found |= !is_known && file.is_take();
        is_known || is_start_found
    });
    match &found[..] {
        [] => return Err(dataset::no_recording().in_file(folder.display())),
        [Found { path, error: Some(error), .. }] if path == folder => return Err(error.clone()),
        _ => {}
    }
    Ok(Listing { review, takes: found, lost: lost.into_iter().map(|(name, _)| name).collect() })
}

/// Checks from the take on show onwards, in a pool that leaves a core to the window and to the take that it opens.
fn start_checks(list: &TakeList) -> Result<Receiver<Checked>> {
    let rows = (list.current()..list.rows().len()).chain(0..list.current()).map(|index| (index, &list.rows()[index]));
    let takes = rows.filter(|(_, row)| !row.is_rated).filter_map(|(index, row)| {
        let file = Found { path: row.source.path()?.to_owned(), error: None };
        Some((index, file, list.recipe_of(index), row.entry.clips.clone()))
    });
    let takes = Vec::from_iter(takes);
    let pool = rayon::ThreadPoolBuilder::new().num_threads((rayon::current_num_threads() - 1).max(1)).build();
    let pool = pool.map_err(|error| Error::new(format!("cannot start checking the takes: {error}")))?;
    let (sender, results) = mpsc::channel();
    let check_all = move || {
        takes.into_iter().par_bridge().try_for_each(|(row, file, recipe, clips)| {
            sender.send((row, file.is_take().then(|| Rating::of(&file.path, &recipe()?, &clips)))).ok()
        })
    };
    thread::spawn(move || pool.install(check_all));
    Ok(results)
}
