//! Listing a folder and rating its takes, off the drawing thread.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use rayon::prelude::*;

use super::job::Job;
use super::{App, Row, TakeList};
use crate::analysis::words::count;
use crate::api::dataset::{self, Found};
use crate::api::recipe::Recipe;
use crate::api::reviewed::Rating;
use crate::error::{Error, Result};
use crate::read::Source;
use crate::review::Review;

/// Rows with their ratings, as they come. A file that turns out to hold settings or notes has none. Dropping it stops
/// the threads.
pub type Ratings = Receiver<(usize, Option<Result<Rating>>)>;

impl App {
    pub(super) fn start_listing(&mut self, folder: PathBuf, review: Option<PathBuf>) {
        self.folder = Some(folder.clone());
        let flags = self.list.flags.clone();
        self.listing = Some(Job::start(move || TakeList::of_folder(&folder, review.as_deref(), flags)));
    }

    pub(super) fn poll_folder(&mut self) -> Result<()> {
        if let Some(list) = Job::collect(&mut self.listing) {
            self.list = list.inspect_err(|_| self.folder = None)?;
            self.message = self.list.news.take();
            self.show_list();
        }
        if self.list.needs_rating {
            // The take on show comes first, since the user is waiting for it.
            self.list.needs_rating = self.is_busy();
            self.list.ratings = (!self.is_busy()).then(|| self.list.start_rating()).transpose()?;
        }
        self.needs_redraw |= self.list.poll_ratings();
        Ok(())
    }
}

impl TakeList {
    /// Lists at least one take, and starts at the first that is undecided.
    fn of_folder(folder: &Path, review: Option<&Path>, flags: Recipe) -> Result<Self> {
        let mut review = Review::open(folder, review)?;
        // Files of settings may lie in the folder and are no takes, as the review file may.
        let (mut found, settings) = (dataset::candidates(folder), flags.reading.files());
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
        let row = |Found { path, error }| Row {
            is_rated: error.is_some(),
            rating: error.map(Err),
            ..Row::new(Source::File(path.clone()), review.name_of(&path), Some((0, path)))
        };
        let mut rows = Vec::from_iter(found.into_iter().map(row));
        rows.sort_by(|a, b| a.place().0.cmp(b.place().0));
        let about_lost = lost.first().map(|(first, _)| {
            let takes = format!("{} that the folder no longer has, such as {first}", count(lost.len(), "take"));
            format!("The review file has decisions for {takes}. They stay in the file.")
        });
        let news = review.restoration().or(about_lost).map(Ok);
        let mut list = Self { rows, reviews: vec![review], is_folder: true, flags, news, ..Self::default() };
        list.copy_entries();
        list.needs_rating = true;
        list.current = list.rows.iter().position(|row| row.entry.choice.is_none()).unwrap_or(0);
        Ok(list)
    }

    /// Rates from the take on show onwards, in a pool that leaves a core to the window and to the take that it opens.
    fn start_rating(&self) -> Result<Ratings> {
        let rows = (self.current..self.rows.len()).chain(0..self.current).filter(|&row| !self.rows[row].is_rated);
        let takes = Vec::from_iter(rows.filter_map(|row| {
            let file = Found { path: self.rows[row].source.path()?.to_owned(), error: None };
            Some((row, file, self.recipe_of(row), self.rows[row].entry.clips.clone()))
        }));
        let pool = rayon::ThreadPoolBuilder::new().num_threads((rayon::current_num_threads() - 1).max(1)).build();
        let pool = pool.map_err(|error| Error::new(format!("cannot start checking the takes: {error}")))?;
        let (sender, ratings) = mpsc::channel();
        let rate_all = move || {
            takes.into_iter().par_bridge().try_for_each(|(row, file, recipe, clips)| {
                sender.send((row, file.is_take().then(|| Rating::of(&file.path, &recipe()?, &clips)))).ok()
            })
        };
        std::thread::spawn(move || pool.install(rate_all));
        Ok(ratings)
    }

    /// Takes in the ratings that have come, and returns whether the list has changed.
    fn poll_ratings(&mut self) -> bool {
        let mut has_news = false;
        while let Some(ratings) = &self.ratings {
            match ratings.try_recv() {
                Ok((row, rating)) => {
                    let row = &mut self.rows[row];
                    (row.is_take, row.rating, row.is_rated) = (rating.is_some(), rating, true);
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.ratings = None,
            }
            has_news = true;
        }
        if has_news {
            self.relist();
        }
        has_news
    }
}
