//! Listing a folder and checking its takes, off the drawing thread.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use rayon::prelude::*;

use crate::api::check::check;
use crate::api::dataset::{self, Found};
use crate::api::open::{ReadFlags, open};
use crate::error::{Error, Result};
use crate::model::Severity;
use crate::read::{ReadOptions, Source};
use crate::review::Review;
use crate::viewer::{Job, Rating, TakeList, Trim};

pub struct Folder {
    path: PathBuf,
    listing: Option<Job<Result<Listing>>>,
    pub list: Option<TakeList>,
    checking: Checking,
    /// The loop range as it was last seen. `None` until the take on show has been given its saved trim.
    pub shown_trim: Option<Trim>,
}

pub struct Listing {
    pub list: TakeList,
    /// The takes that the review file names and the folder does not have.
    pub lost: Vec<String>,
}

/// A row and its rating. A file that turns out to hold settings or notes has none.
type Checked = (usize, Option<Result<Rating>>);

enum Checking {
    Owed,
    /// Dropping the receiver stops the threads.
    Running(Receiver<Checked>),
    Done,
}

impl Folder {
    pub fn open(path: &Path, review: Option<&Path>, flags: &ReadFlags) -> Result<Self> {
        if flags.from.is_some() || flags.to.is_some() {
            let hint = "leave them out, and trim each take with its loop range";
            return Err(Error::new("--from and --to cannot be used to review a folder").hint(hint));
        }
        let (folder, review, settings) = (path.to_owned(), review.map(Path::to_owned), flags.files());
        let listing = Some(Job::start(move || list(&folder, review.as_deref(), &settings)));
        Ok(Self { path: path.to_owned(), listing, list: None, checking: Checking::Owed, shown_trim: None })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_checking(&self) -> bool {
        !matches!(self.checking, Checking::Done)
    }

    pub fn collect_listing(&mut self) -> Option<Result<Listing>> {
        Job::collect(&mut self.listing)
    }

    pub fn forget_verdicts(&mut self) {
        self.checking = Checking::Owed;
        if let Some(list) = &mut self.list {
            list.rate((0..list.rows().len()).map(|row| (row, None)));
        }
    }

    /// Starts the checks if they are owed, and takes in their results. Returns whether any came.
    pub fn poll_checks(&mut self, flags: &ReadFlags) -> Result<bool> {
        let Some(list) = &mut self.list else { return Ok(false) };
        if matches!(self.checking, Checking::Owed) {
            self.checking = Checking::Done;
            self.checking = Checking::Running(start_checks(list, flags.options()?)?);
        }
        let (mut ratings, mut has_news) = (Vec::new(), false);
        while let Checking::Running(results) = &self.checking {
            match results.try_recv() {
                Ok((row, None)) => list.drop_row(row),
                Ok(rated) => ratings.push(rated),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.checking = Checking::Done,
            }
            has_news = true;
        }
        if has_news {
            list.rate(ratings);
        }
        Ok(has_news)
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
    let list = TakeList::new(review, found.into_iter().map(|file| (file.path, file.error)).collect());
    Ok(Listing { list, lost: lost.into_iter().map(|(name, _)| name).collect() })
}

/// Checks from the take on show onwards, in a pool that leaves a core to the window and to the take that it opens.
fn start_checks(list: &TakeList, options: ReadOptions) -> Result<Receiver<Checked>> {
    let mut takes: Vec<_> = list.rows().iter().map(|row| row.path.clone()).enumerate().collect();
    takes.rotate_left(list.current());
    takes.retain(|(row, _)| list.rows()[*row].rating.is_none());
    let pool = rayon::ThreadPoolBuilder::new().num_threads((rayon::current_num_threads() - 1).max(1)).build();
    let pool = pool.map_err(|error| Error::new(format!("cannot start checking the takes: {error}")))?;
    let (sender, results) = mpsc::channel();
    let work = move |(row, path)| {
        let file = Found { path, error: None };
        sender.send((row, file.is_take().then(|| rate(file.path, &options)))).ok()
    };
    thread::spawn(move || pool.install(|| takes.into_iter().par_bridge().try_for_each(work)));
    Ok(results)
}

fn rate(path: PathBuf, options: &ReadOptions) -> Result<Rating> {
    let take = open(&Source::File(path), options)?;
    let report = check(&take, &[]);
    let mut faults = Vec::new();
    for finding in report.findings.iter().filter(|finding| finding.severity > Severity::Note) {
        faults.extend(Some(finding.kind).filter(|kind| !faults.contains(kind)));
    }
    let is_sure = take.reading.doubts().next().is_none();
    Ok(Rating { verdict: report.verdict, score: report.score, duration_s: take.duration(), faults, is_sure })
}
