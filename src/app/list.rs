//! The takes that are open or under review, and the order in which they are listed.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::history::History;
use super::{Message, Row};
use crate::api::dataset::Found;
use crate::api::open::ReadFlags;
use crate::api::recipe::Recipe;
use crate::api::reviewed::Rating;
use crate::error::Result;
use crate::model::stats::spread;
use crate::read::Source;
use crate::review::Review;
use crate::viewer::Direction;

const COMPARED_NAMES: usize = 32;

#[derive(Default)]
pub struct TakeList {
    /// Folder by folder, in name order.
    pub(super) rows: Vec<Row>,
    /// A folder has one, and so has each take that was opened by itself.
    pub(super) reviews: Vec<Review>,
    pub(super) is_folder: bool,
    /// From the command line. They add to the options that a take has stored, and are stored with its next change.
    pub(super) flags: Recipe,
    /// The options that were chosen here, each with its row. `flags` add nothing to them.
    pub(super) chosen_options: HashSet<(usize, String)>,
    pub(super) history: History,
    pub(super) news: Option<Message>,
    /// Whether a rating has gone out of date since the checks were started.
    pub(super) needs_rating: bool,
    /// The row on show, in a folder.
    pub(super) current: usize,
    /// The rows that pass the filter, in the order on show.
    listed: Vec<usize>,
    lines: Vec<Line>,
    order: Order,
    filter: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Order {
    #[default]
    Name,
    WorstFirst,
}

/// A line of the list on show, with the index of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Line {
    /// The subfolder that this row is the first of.
    Heading(usize),
    Take(usize),
}

impl TakeList {
    pub(super) fn new(flags: Recipe) -> Self {
        Self { flags, ..Self::default() }
    }

    /// An empty list for other takes. The part that the command line asked for was a part of the first ones.
    pub(super) fn successor(&self) -> Self {
        Self::new(self.flags_for_whole_takes())
    }

    pub(super) fn flags_for_whole_takes(&self) -> Recipe {
        Recipe { reading: ReadFlags { from: None, to: None, ..self.flags().clone() }, ..self.flags.clone() }
    }

    /// Only a whole file can have its decisions stored, since they count its frames.
    pub(super) fn fill_with_sources(&mut self, sources: Vec<Source>) {
        let is_whole = self.flags().from.or(self.flags().to).is_none();
        for source in sources {
            let file = source.path().filter(|_| is_whole && !source.is_live()).and_then(absolute);
            let review = file.as_deref().map(Review::around).transpose();
            let review = review.inspect_err(|error| self.news = Some(error.clone().into())).ok().flatten();
            let home = review.as_ref().and(file).map(|file| (self.reviews.len(), file));
            self.reviews.extend(review);
            self.rows.push(Row::new(source.clone(), source.to_string(), home));
        }
        self.copy_entries();
    }

    /// Lists at least one take, and starts at the first that is undecided.
    pub(super) fn fill_with_folder(&mut self, review: Review, takes: Vec<Found>) {
        let row = |Found { path, error }| Row {
            is_rated: error.is_some(),
            rating: error.map(Err),
            ..Row::new(Source::File(path.clone()), review.name_of(&path), Some((0, path)))
        };
        self.rows = takes.into_iter().map(row).collect();
        self.rows.sort_by(|a, b| a.place().0.cmp(b.place().0));
        (self.reviews, self.is_folder, self.needs_rating) = (vec![review], true, true);
        self.copy_entries();
        self.current = self.rows.iter().position(|row| row.entry.choice.is_none()).unwrap_or(0);
    }

    pub(super) fn flags(&self) -> &ReadFlags {
        &self.flags.reading
    }

    /// Whether it holds the takes of a folder, of which one is on show.
    pub fn is_folder(&self) -> bool {
        self.is_folder
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn takes(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().filter(|row| row.is_take)
    }

    pub fn listed(&self) -> &[usize] {
        &self.listed
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn selected(&self) -> Vec<usize> {
        self.listed.iter().copied().filter(|&row| self.rows[row].is_selected).collect()
    }

    pub fn current(&self) -> usize {
        self.current
    }

    pub fn order(&self) -> Order {
        self.order
    }

    pub fn filter(&self) -> &str {
        &self.filter
    }

    /// How many takes are in a state, as a filter spells it.
    pub fn count_of(&self, word: &str) -> usize {
        self.takes().filter(|row| row.is(word)).count()
    }

    /// The words with which nearly all names in a row's subfolder start, and those with which they end. They tell
    /// no take from another.
    pub fn shared_ends(&self, row: usize) -> [&str; 2] {
        let folder = self.rows[row].place().0;
        let start = self.rows.partition_point(|other| other.place().0 < folder);
        let end = self.rows.partition_point(|other| other.place().0 <= folder);
        let odd_ones = (end - start) / 8;
        let usual = spread(start + odd_ones..end - odd_ones, COMPARED_NAMES);
        let names: Vec<&str> = usual.map(|row| self.rows[row].place().1).collect();
        let [first, _, ..] = names[..] else { return [""; 2] };
        let breaks = || first.match_indices(['_', '-', '.', ' ']).map(|(at, _)| at);
        let start = breaks().map(|at| &first[..=at]).rfind(|start| names.iter().all(|name| name.starts_with(start)));
        let end = breaks().map(|at| &first[at..]).find(|end| names.iter().all(|name| name.ends_with(end)));
        [start, end].map(Option::unwrap_or_default)
    }

    /// The listed take before or after the one on show, which itself need not be listed.
    pub(super) fn neighbour(&self, direction: Direction) -> Option<usize> {
        let listed = &self.listed;
        let place = match direction {
            Direction::Earlier => {
                listed.partition_point(|&row| self.compare(row, self.current).is_lt()).checked_sub(1)?
            }
            Direction::Later => listed.partition_point(|&row| self.compare(row, self.current).is_le()),
        };
        listed.get(place).copied()
    }

    /// The first listed take other than the one on show that is still undecided.
    pub(super) fn first_undecided(&self) -> Option<usize> {
        self.listed.iter().copied().find(|&row| row != self.current && self.rows[row].entry.choice.is_none())
    }

    pub(super) fn select(&mut self, rows: &[usize], is_selected: bool) {
        rows.iter().for_each(|&row| self.rows[row].is_selected = is_selected);
    }

    /// A take that the new filter hides is no longer selected, so that nothing is decided unseen.
    pub(super) fn arrange(&mut self, order: Order, filter: String) {
        (self.order, self.filter) = (order, filter);
        self.relist();
        let selected = self.selected();
        self.rows.iter_mut().for_each(|row| row.is_selected = false);
        self.select(&selected, true);
    }

    /// A file with no rating has turned out to hold settings or notes.
    pub(super) fn rate(&mut self, ratings: Vec<(usize, Option<Result<Rating>>)>) {
        for (row, rating) in ratings {
            let row = &mut self.rows[row];
            (row.is_take, row.rating, row.is_rated) = (rating.is_some(), rating, true);
        }
        self.relist();
    }

    pub(super) fn relist(&mut self) {
        let (rows, filter) = (&self.rows, self.filter.to_lowercase());
        let words = Vec::from_iter(filter.split_whitespace());
        let mut listed: Vec<_> =
            (0..rows.len()).filter(|&row| rows[row].is_take && rows[row].matches(&words)).collect();
        listed.sort_by(|&a, &b| self.compare(a, b));
        self.lines.clear();
        for group in listed.chunk_by(|&a, &b| rows[a].place().0 == rows[b].place().0) {
            let has_heading = self.order == Order::Name && !rows[group[0]].place().0.is_empty();
            self.lines.extend(has_heading.then_some(Line::Heading(group[0])));
            self.lines.extend(group.iter().map(|&row| Line::Take(row)));
        }
        self.listed = listed;
    }

    /// The order on show.
    fn compare(&self, a: usize, b: usize) -> Ordering {
        let by_merit = || {
            let (a, b) = (self.rows[a].merit(), self.rows[b].merit());
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
        };
        if self.order == Order::WorstFirst { by_merit().then(a.cmp(&b)) } else { a.cmp(&b) }
    }
}

/// The file itself may be a link, and is known by its own name.
fn absolute(file: &Path) -> Option<PathBuf> {
    Some(std::path::absolute(file).ok()?.parent()?.canonicalize().ok()?.join(file.file_name()?))
}
