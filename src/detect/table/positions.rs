//! Which of a header's triples are positions. Each one that is not is kept with the reason.

use std::collections::HashSet;

use itertools::Itertools;

use super::labels::{self, Label, Triple};
use super::rigidity::are_on_a_body;
use super::sample::Sample;
use crate::detect::vocabulary::{Term, means, says};
use crate::detect::words;

/// Newtons, watts and volts.
const OTHER_UNITS: &[&str] = &["n", "w", "nm", "nmm", "v"];
const REPEATED: &str = "other columns hold this joint's position";
/// A letter before the axis that still means a place: translation, position.
const PLACE_LETTERS: [char; 2] = ['t', 'p'];

pub struct Positions<'a> {
    labels: &'a [Label],
    pub kept: Vec<Triple>,
    pub left_out: Vec<(Triple, String)>,
}

impl<'a> Positions<'a> {
    pub fn find(labels: &'a [Label], sample: &Sample) -> Self {
        let mut found = Self { labels, kept: labels::triples(labels), left_out: Vec::new() };
        for triple in &mut found.kept {
            triple.columns.name = labels::name_of(triple, &labels[triple.columns.x]);
        }
        found.judge_fourths(sample);
        found.leave_out("its unit is not a length", |_, label| label.notes.iter().any(|note| is_other_unit(note)));
        found.weigh_words(sample);
        found.keep_one_dimension();
        found.keep_places();
        found.keep_one_for_each_joint();
        // Unlabelled markers are mostly ghosts.
        found.prefer("the file also has a solved skeleton, which is read instead", |label| {
            label.notes.iter().any(|note| note.eq_ignore_ascii_case("bone"))
        });
        found.prefer("it has no name, and the other points do", |label| label.name.is_some());
        found
    }

    fn leave_out(&mut self, reason: &str, is_unwanted: impl Fn(&Triple, &Label) -> bool) {
        let unwanted = self.kept.extract_if(.., |triple| is_unwanted(triple, &self.labels[triple.columns.x]));
        self.left_out.extend(unwanted.map(|triple| (triple, reason.to_owned())));
    }

    /// Keeps only the wanted triples, if there are any.
    fn prefer(&mut self, reason: &str, is_wanted: impl Fn(&Label) -> bool) {
        if self.kept.iter().any(|triple| is_wanted(&self.labels[triple.columns.x])) {
            self.leave_out(reason, |_, label| !is_wanted(label));
        }
    }

    /// A fourth value marks a quaternion or a box. Where every point has one and is no unit vector, it is a confidence.
    fn judge_fourths(&mut self, sample: &Sample) {
        let is_scored = |Triple { columns, fourth, .. }: &Triple| {
            let length = |row: usize| Some(sample.point(row, columns)?.extend(sample.value(row, (*fourth)?)).length());
            columns.z.is_some()
                && (0..sample.row_count()).find_map(length).is_none_or(|length| (length - 1.0).abs() > 0.01)
        };
        let are_scored = self.kept.iter().all(|triple| triple.fourth.is_some());
        self.leave_out("it has four components, so it is a quaternion or a bounding box", |triple, _| {
            triple.fourth.is_some() && !(are_scored && is_scored(triple)) || triple.glued == Some('q')
        });
        self.kept.iter_mut().for_each(|triple| triple.columns.confidence = triple.fourth);
    }

    /// A word for another quantity counts against the triples that have it, unless they move as points on a body do.
    fn weigh_words(&mut self, sample: &Sample) {
        let with_word =
            |triple: &Triple| (quantity_named(triple, &self.labels[triple.columns.x]), triple.columns.clone());
        let mut by_word = self.kept.iter().map(with_word).into_group_map();
        let trusted = by_word.remove(&None).unwrap_or_default();
        for (word, doubted) in by_word.iter().filter_map(|(word, doubted)| Some((word.as_ref()?, doubted))) {
            let may_be_a_name = means(word, &[Term::QuantityOrName]);
            if !(are_on_a_body(doubted, &trusted, sample) || may_be_a_name && are_on_a_body(doubted, doubted, sample)) {
                let columns: HashSet<usize> = doubted.iter().map(|point| point.x).collect();
                let reason = format!("its label says \"{word}\", and it does not keep its distance to any joint");
                self.leave_out(&reason, |triple, _| columns.contains(&triple.columns.x));
            }
        }
    }

    /// Pairs beside triples are pixels or a lean, unless nearly all are pairs.
    fn keep_one_dimension(&mut self) {
        let wants_depth = 5 * self.kept.iter().filter(|triple| triple.columns.z.is_some()).count() > self.kept.len();
        let reason = if wants_depth { "it has no z, and the joints do" } else { "it has a z, and the joints do not" };
        self.leave_out(reason, |triple, _| triple.columns.z.is_some() != wants_depth);
    }

    /// Leaves out `RX` beside `TX`, and `Head_vx` beside `Head_x`.
    fn keep_places(&mut self) {
        let labels = self.labels;
        let joint = |triple: &Triple| {
            let mut name = triple.columns.name.as_str();
            if triple.glued.is_some() && labels[triple.columns.x].name.is_none() {
                name = name.trim_end_matches(char::is_alphabetic).trim_end_matches(['_', '.', ' ', ':']);
            }
            name.to_owned()
        };
        let is_place = |triple: &Triple| triple.glued.is_none_or(|letter| PLACE_LETTERS.contains(&letter));
        let placed: HashSet<String> = self.kept.iter().filter(|triple| is_place(triple)).map(joint).collect();
        self.leave_out(REPEATED, |triple, _| !is_place(triple) && placed.contains(&joint(triple)));
        if placed.len() == self.kept.len() && self.kept.iter().all(|own| own.glued.is_some() && is_place(own)) {
            self.kept.iter_mut().for_each(|triple| triple.columns.name = joint(triple));
        }
    }

    /// A joint may have a place in the world and in a picture, or a raw and a smoothed one. Equal labels are two bodies.
    fn keep_one_for_each_joint(&mut self) {
        let rank = |rest: &str| {
            let is_plain = words::split(rest).iter().all(|word| means(&word.text, &[Term::Position]));
            (!says(rest, &[Term::InSpace]), says(rest, &[Term::Secondary]), !is_plain)
        };
        let rests = self.kept.iter().map(|triple| (triple.columns.name.clone(), triple.rest.clone()));
        let best = rests.into_grouping_map().min_by_key(|_, rest| rank(rest));
        self.leave_out(REPEATED, |triple, _| best[&triple.columns.name] != triple.rest);
    }
}

fn is_other_unit(note: &str) -> bool {
    note.contains('/') || words::split(note).first().is_some_and(|word| word.is_in(OTHER_UNITS))
}

/// What stands before a colon is the name of a body, and says nothing about the quantity.
fn quantity_named(triple: &Triple, label: &Label) -> Option<String> {
    let mut found: Vec<String> = Vec::new();
    for text in label.notes.iter().chain(&label.name).chain([&triple.rest]) {
        let own = text.split_once(':').map(|(_, own)| own).filter(|own| own.contains(char::is_alphanumeric));
        let text = own.unwrap_or(text);
        found.extend(words::split(text).into_iter().map(|word| word.text));
        // Splitting by case cuts an abbreviation such as `CoP` in two.
        found.extend(text.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase));
    }
    let naming = |terms: &[Term]| found.iter().find(|word| means(word, terms)).cloned();
    naming(&[Term::Rotation, Term::Quantity]).or_else(|| naming(&[Term::QuantityOrName]))
}
