//! The takes that are open or under review, and the order in which they are listed.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::folder::Ratings;
use super::history::History;
use super::{Message, Row};
use crate::api::open::ReadFlags;
use crate::api::recipe::Recipe;
use crate::model::stats::spread;
use crate::read::Source;
use crate::review::Review;
use crate::viewer::Direction;

const COMPARED_NAMES: usize = 32;

#[derive(Default)]
pub struct TakeList {
    /// Folder by folder, in name order.
    pub rows: Vec<Row>,
    /// A folder has one, and so has each take that was opened by itself.
    pub(super) reviews: Vec<Review>,
    /// Whether it holds the takes of a folder, of which one is on show.
    pub is_folder: bool,
    /// From the command line. They add to the options that a take has stored, and are stored with its next change.
    pub(super) flags: Recipe,
    /// The options that were chosen here, each with its row. `flags` add nothing to them.
    pub(super) chosen_options: HashSet<(usize, String)>,
    pub(super) history: History,
    pub(super) news: Option<Message>,
    /// Whether a rating has gone out of date since the checks were started.
    pub(super) needs_rating: bool,
    pub(super) ratings: Option<Ratings>,
    /// The row on show, in a folder.
    pub current: usize,
    /// The rows that pass the filter, in the order on show.
    pub listed: Vec<usize>,
    pub lines: Vec<Line>,
    pub order: Order,
    pub filter: String,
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
    /// Only a whole file can have its decisions stored, since they count its frames.
    pub(super) fn of_takes(sources: Vec<Source>, flags: Recipe) -> Self {
        let mut list = Self { flags, ..Self::default() };
        for source in sources {
            let file = list.whole_file(&source).and_then(absolute);
            let review = file.as_deref().map(Review::around);
            let review = review.and_then(|review| review.map_err(|error| list.news = Some(Err(error))).ok());
            let home = review.as_ref().and(file).map(|file| (list.reviews.len(), file));
            list.reviews.extend(review);
            list.rows.push(Row::new(source.clone(), source.to_string(), home));
        }
        list.copy_entries();
        list
    }

    /// The part that the command line asked for is a part of the takes that it named, and of no others.
    pub(super) fn flags_for_whole_takes(&self) -> Recipe {
        Recipe { reading: ReadFlags { from: None, to: None, ..self.flags.reading.clone() }, ..self.flags.clone() }
    }

    /// The file that holds just what is shown of a source.
    pub(super) fn whole_file<'a>(&self, source: &'a Source) -> Option<&'a Path> {
        source.path().filter(|_| !source.is_live() && self.flags.reading.from.or(self.flags.reading.to).is_none())
    }

    pub(super) fn rows_on_show(&self) -> Range<usize> {
        if self.is_folder { self.current..self.current + 1 } else { 0..self.rows.len() }
    }

    /// Those of the rows on show.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.rows[self.rows_on_show()].iter().map(|row| &row.source)
    }

    pub fn takes(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().filter(|row| row.is_take)
    }

    pub fn selected(&self) -> Vec<usize> {
        self.listed.iter().copied().filter(|&row| self.rows[row].is_selected).collect()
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
        let mut listed = self.listed.iter().copied();
        match direction {
            Direction::Earlier => listed.rfind(|&row| self.compare(row, self.current).is_lt()),
            Direction::Later => listed.find(|&row| self.compare(row, self.current).is_gt()),
        }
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

    pub(super) fn relist(&mut self) {
        let (rows, filter) = (&self.rows, self.filter.to_lowercase());
        let words = Vec::from_iter(filter.split_whitespace());
        let mut listed = Vec::from_iter((0..rows.len()).filter(|&row| rows[row].is_take && rows[row].matches(&words)));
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
        let key = |row: usize| ((self.order == Order::WorstFirst).then(|| self.rows[row].merit()), row);
        key(a).partial_cmp(&key(b)).unwrap_or(a.cmp(&b))
    }
}

/// The file itself may be a link, and is known by its own name.
fn absolute(file: &Path) -> Option<PathBuf> {
    Some(std::path::absolute(file).ok()?.parent()?.canonicalize().ok()?.join(file.file_name()?))
}
