//! The takes of a folder under review: their order, and what was decided about each.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use super::{Direction, Trim};
use crate::error::{Error, Result};
use crate::model::stats::spread;
use crate::model::{Kind, Verdict};
use crate::review::{Choice, Entry, Review};

/// The words of a filter that stand for a verdict, and those that stand for a decision.
const VERDICT_WORDS: [&str; 5] = ["ok", "warn", "fail", "unreadable", "unchecked"];
const DECISION_WORDS: [&str; 3] = ["kept", "rejected", "undecided"];
const COMPARED_NAMES: usize = 32;

pub struct TakeList {
    review: Review,
    rows: Vec<Row>,
    /// The rows that pass the filter, in the order on show.
    listed: Vec<usize>,
    order: Order,
    filter: String,
    current: usize,
    /// Each changed row with the entry that it had, the latest last.
    history: Vec<(usize, Entry)>,
    /// Whether the last change was to a note, so that a typed sentence is undone as one.
    is_typing: bool,
}

pub struct Row {
    pub path: PathBuf,
    /// Its path within the folder.
    pub name: String,
    pub entry: Entry,
    /// `None` until the take has been checked.
    pub rating: Option<Result<Rating>>,
    /// A file that turns out to be no take keeps its place, so that the other rows keep their indices.
    is_take: bool,
}

/// What the checks made of a take.
#[derive(Debug, Clone, PartialEq)]
pub struct Rating {
    pub verdict: Verdict,
    pub score: f32,
    pub duration_s: f64,
    /// The kinds of its warnings and errors, worst first.
    pub faults: Vec<Kind>,
    /// Whether there is no doubt about how it was read.
    pub is_sure: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Name,
    WorstFirst,
}

impl Row {
    pub fn verdict_word(&self) -> &'static str {
        match &self.rating {
            Some(Ok(rating)) => rating.verdict.name(),
            Some(Err(_)) => "unreadable",
            None => "unchecked",
        }
    }

    fn decision_word(&self) -> &'static str {
        match self.entry.choice {
            Some(Choice::Keep) => "kept",
            Some(Choice::Reject) => "rejected",
            None => "undecided",
        }
    }

    /// Whether it has one of the verdicts and one of the decisions among these words, and each of the other words.
    fn matches(&self, words: &[&str]) -> bool {
        words.iter().all(|word| match word {
            _ if VERDICT_WORDS.contains(word) => words.contains(&self.verdict_word()),
            _ if DECISION_WORDS.contains(word) => words.contains(&self.decision_word()),
            _ => self.mentions(word),
        })
    }

    /// Whether a word in lower case is part of its name, its note or the name of one of its faults.
    fn mentions(&self, word: &str) -> bool {
        let is_found = |rating: &Rating| {
            (word == "unsure" && !rating.is_sure) || rating.faults.iter().any(|kind| kind.name().contains(word))
        };
        [&self.name, &self.entry.note].iter().any(|text| text.to_lowercase().contains(word))
            || self.rating.iter().flatten().any(is_found)
    }

    /// Lower is worse. Takes that are still to be checked come last.
    fn merit(&self) -> (u8, f32) {
        match &self.rating {
            Some(Err(_)) => (0, 0.0),
            Some(Ok(Rating { verdict, score, .. })) => (1 + Verdict::Fail as u8 - *verdict as u8, -score),
            None => (u8::MAX, 0.0),
        }
    }
}

impl TakeList {
    /// Lists at least one take, in name order, and starts at the first that is undecided.
    pub fn new(review: Review, takes: Vec<(PathBuf, Option<Error>)>) -> Self {
        let row = |(path, error): (PathBuf, Option<Error>)| Row {
            name: review.name_of(&path),
            entry: review.entry(&path),
            rating: error.map(Err),
            is_take: true,
            path,
        };
        let rows: Vec<Row> = takes.into_iter().map(row).collect();
        let current = rows.iter().position(|row| row.entry.choice.is_none()).unwrap_or(0);
        let (listed, filter, history) = ((0..rows.len()).collect(), String::new(), Vec::new());
        Self { review, rows, listed, order: Order::Name, filter, current, history, is_typing: false }
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn take_count(&self) -> usize {
        self.takes().count()
    }

    pub fn listed(&self) -> &[usize] {
        &self.listed
    }

    /// The index of the take on show.
    pub fn current(&self) -> usize {
        self.current
    }

    pub fn current_row(&self) -> &Row {
        &self.rows[self.current]
    }

    pub fn order(&self) -> Order {
        self.order
    }

    pub fn filter(&self) -> &str {
        &self.filter
    }

    pub fn can_undo(&self) -> bool {
        !self.history.is_empty()
    }

    pub fn count(&self, choice: Choice) -> usize {
        self.takes().filter(|row| row.entry.choice == Some(choice)).count()
    }

    /// How many takes have this verdict or decision, as a filter spells it.
    pub fn count_of(&self, word: &str) -> usize {
        self.takes().filter(|row| row.verdict_word() == word || row.decision_word() == word).count()
    }

    /// The words with which nearly all names start, and those with which they end. They tell no take from another.
    pub fn shared_ends(&self) -> [&str; 2] {
        let odd_ones = self.rows.len() / 8;
        let usual = spread(odd_ones..self.rows.len() - odd_ones, COMPARED_NAMES);
        let names: Vec<&str> = usual.map(|row| self.rows[row].name.as_str()).collect();
        let [first, _, _, ..] = names[..] else { return [""; 2] };
        let breaks = || first.match_indices(['_', '-', '.', ' ', '/']).map(|(at, _)| at);
        let start = breaks().map(|at| &first[..=at]).rfind(|start| names.iter().all(|name| name.starts_with(start)));
        let end = breaks().map(|at| &first[at..]).find(|end| names.iter().all(|name| name.ends_with(end)));
        [start, end].map(Option::unwrap_or_default)
    }

    /// The file that holds the decisions.
    pub fn file(&self) -> &Path {
        self.review.file()
    }

    /// What the user must know about where decisions are saved.
    pub fn notice(&self) -> Option<String> {
        self.review.notice()
    }

    /// The listed take before or after the one on show, which itself need not be listed.
    pub fn neighbour(&self, direction: Direction) -> Option<usize> {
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
    pub fn first_undecided(&self) -> Option<usize> {
        self.listed.iter().copied().find(|&row| row != self.current && self.rows[row].entry.choice.is_none())
    }

    pub fn select(&mut self, row: usize) {
        (self.current, self.is_typing) = (row, false);
    }

    pub fn arrange(&mut self, order: Order, filter: String) {
        (self.order, self.filter) = (order, filter);
        self.relist();
    }

    pub fn rate(&mut self, ratings: impl IntoIterator<Item = (usize, Option<Result<Rating>>)>) {
        ratings.into_iter().for_each(|(row, rating)| self.rows[row].rating = rating);
        self.relist();
    }

    /// Leaves out a file that is no take, from the next change to the list on.
    pub fn drop_row(&mut self, row: usize) {
        self.rows[row].is_take = false;
    }

    pub fn decide(&mut self, choice: Choice) -> Result<()> {
        self.change(|entry| entry.choice = Some(choice))
    }

    pub fn trim(&mut self, trim: Trim) -> Result<()> {
        self.change(|entry| [entry.from, entry.to] = trim)
    }

    pub fn note(&mut self, note: String) -> Result<()> {
        let (was_typing, steps) = (self.is_typing, self.history.len());
        self.change(|entry| entry.note = note)?;
        if was_typing {
            self.history.truncate(steps);
        }
        self.is_typing = true;
        Ok(())
    }

    /// Takes the last change back, and returns the row that it was made to.
    pub fn undo(&mut self) -> Result<Option<usize>> {
        let Some((row, entry)) = self.history.last().cloned() else { return Ok(None) };
        self.save(row, &entry)?;
        self.history.pop();
        Ok(Some(row))
    }

    /// Takes in what other windows or a spreadsheet have saved.
    pub fn reload(&mut self) -> Result<()> {
        self.review.reload().map(|()| self.copy_entries())
    }

    /// Starts from the file, so that another window's note on this take survives a decision here.
    fn change(&mut self, change: impl FnOnce(&mut Entry)) -> Result<()> {
        self.review.reload()?;
        let before = self.review.entry(&self.current_row().path);
        let mut entry = before.clone();
        change(&mut entry);
        self.save(self.current, &entry)?;
        self.history.extend((entry != before).then_some((self.current, before)));
        Ok(())
    }

    fn save(&mut self, row: usize, entry: &Entry) -> Result<()> {
        self.is_typing = false;
        self.review.save(&self.rows[row].path, entry).map(|()| self.copy_entries())
    }

    fn takes(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.is_take)
    }

    fn copy_entries(&mut self) {
        self.rows.iter_mut().for_each(|row| row.entry = self.review.entry(&row.path));
        self.relist();
    }

    fn relist(&mut self) {
        let (rows, filter) = (&self.rows, self.filter.to_lowercase());
        let words = Vec::from_iter(filter.split_whitespace());
        let mut listed: Vec<_> =
            (0..rows.len()).filter(|&row| rows[row].is_take && rows[row].matches(&words)).collect();
        listed.sort_by(|&a, &b| self.compare(a, b));
        self.listed = listed;
    }

    /// The order on show. The rows themselves are in name order.
    fn compare(&self, a: usize, b: usize) -> Ordering {
        let by_merit = || {
            let (a, b) = (self.rows[a].merit(), self.rows[b].merit());
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
        };
        if self.order == Order::WorstFirst { by_merit().then(a.cmp(&b)) } else { a.cmp(&b) }
    }
}
