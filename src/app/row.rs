//! One take of the list, and the words of a filter that find it.

use std::path::PathBuf;

use crate::api::reviewed::Rating;
use crate::error::Result;
use crate::model::Verdict;
use crate::read::Source;
use crate::review::{Choice, Entry};

/// The words of a filter that stand for a verdict, and those that stand for a decision.
pub const VERDICT_WORDS: [&str; 5] = ["ok", "warn", "fail", "unreadable", "unchecked"];
const DECISION_WORDS: [&str; 3] = ["kept", "rejected", "undecided"];

pub struct Row {
    pub source: Source,
    /// Its path within the folder.
    pub name: String,
    pub entry: Entry,
    /// `None` until the take has been checked.
    pub rating: Option<Result<Rating>>,
    /// What its last export could not hold, or why it failed.
    pub losses: Vec<String>,
    pub is_selected: bool,
    /// Which of the list's reviews stores its entry, and the path that the review knows it by.
    pub(super) home: Option<(usize, PathBuf)>,
    /// Whether `rating` is of the options and clips that it has now.
    pub(super) is_rated: bool,
    /// A file that turns out to be no take keeps its place, so that the other rows keep their indices.
    pub(super) is_take: bool,
}

impl Row {
    pub(super) fn new(source: Source, name: String, home: Option<(usize, PathBuf)>) -> Self {
        let (entry, rating, losses, is_selected, is_rated) = Default::default();
        Self { source, name, entry, rating, losses, is_selected, home, is_rated, is_take: true }
    }

    /// The subfolder that it is in, and its name there.
    pub fn place(&self) -> (&str, &str) {
        self.name.rsplit_once('/').unwrap_or(("", &self.name))
    }

    pub fn rated(&self) -> Option<&Rating> {
        self.rating.as_ref()?.as_ref().ok()
    }

    pub fn verdict_word(&self) -> &'static str {
        match &self.rating {
            Some(Ok(rating)) => rating.verdict.name(),
            Some(Err(_)) => "unreadable",
            None => "unchecked",
        }
    }

    /// Whether a word of a filter says what state it is in.
    pub fn is(&self, word: &str) -> bool {
        match word {
            "kept" => self.entry.choice == Some(Choice::Keep),
            "rejected" => self.entry.choice == Some(Choice::Reject),
            "undecided" => self.entry.choice.is_none(),
            "unsure" => self.rated().is_some_and(|rating| !rating.is_sure),
            "warnings" => self.rated().is_some_and(|rating| !rating.warnings.is_empty()),
            "losses" => !self.losses.is_empty(),
            _ => self.verdict_word() == word,
        }
    }

    /// Whether it has one of the verdicts and one of the decisions among these words, and each of the other words.
    pub(super) fn matches(&self, words: &[&str]) -> bool {
        words.iter().all(|word| match [&VERDICT_WORDS[..], &DECISION_WORDS].iter().find(|kind| kind.contains(word)) {
            Some(kind) => words.iter().any(|word| kind.contains(word) && self.is(word)),
            None => self.is(word) || self.mentions(word),
        })
    }

    /// Whether a word in lower case is part of its name, its note, its options, a clip's label or a fault's name.
    fn mentions(&self, word: &str) -> bool {
        let labels = self.entry.clips.iter().map(|clip| &clip.label);
        let mut texts = [&self.name, &self.entry.note, &self.entry.options].into_iter().chain(labels);
        texts.any(|text| text.to_lowercase().contains(word))
            || self.rated().is_some_and(|rating| rating.faults.iter().any(|kind| kind.name().contains(word)))
    }

    /// Lower is worse. Takes that are still to be checked come last.
    pub(super) fn merit(&self) -> (u8, f32) {
        match &self.rating {
            Some(Err(_)) => (0, 0.0),
            Some(Ok(Rating { verdict, score, .. })) => (1 + Verdict::Fail as u8 - *verdict as u8, -score),
            None => (u8::MAX, 0.0),
        }
    }
}
