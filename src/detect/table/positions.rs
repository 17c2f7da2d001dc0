//! Which of a header's triples are positions. Each one that is not is kept with the reason.

use std::collections::{BTreeMap, HashSet};

use super::columns::PointColumns;
use super::labels;
use super::rigidity::are_on_a_body;
use super::sample::Sample;
use super::triples::{self, Label, Triple};
use crate::detect::words;

/// These come in threes too. A triple with such a word is a position only if the numbers link it to other positions.
#[rustfmt::skip]
const OTHER_QUANTITIES: &[&str] = &[
    "angle", "angles", "rot", "rotation", "rotations", "orientation", "ori", "orient", "quat", "quaternion", "euler",
    "vel", "velocity", "accel", "acceleration", "gyro", "gyr", "force", "moment", "torque", "grf", "direction", "bbox",
    "deg", "degrees",
];
/// These also name people and markers, so triples with such a word may instead be linked to each other.
const QUANTITIES_OR_NAMES: &[&str] =
    &["speed", "acc", "mag", "power", "cop", "scale", "normal", "error", "std", "rad", "min", "max"];
/// Newtons, watts and volts.
const OTHER_UNITS: &[&str] = &["n", "w", "nm", "nmm", "v"];
/// Where a joint has two positions, these mark the one in space and not in the picture.
const IN_SPACE: &[&str] = &["world", "global"];
/// A letter before the axis that still means a place: translation, position.
const PLACE_LETTERS: [char; 2] = ['t', 'p'];

pub struct Positions<'a> {
    labels: &'a [Label],
    pub kept: Vec<Triple>,
    pub left_out: Vec<(Triple, String)>,
}

impl<'a> Positions<'a> {
    pub fn find(labels: &'a [Label], sample: &Sample) -> Self {
        let mut found = Self { labels, kept: triples::find(labels), left_out: Vec::new() };
        for triple in &mut found.kept {
            triple.columns.name = labels::name_of(triple, &labels[triple.columns.x]);
        }
        found.leave_out("it has four components, so it is a quaternion or a bounding box", |triple, _| {
            triple.fourth.is_some() || triple.glued == Some('q')
        });
        found.leave_out("its unit is not a length", |_, label| label.notes.iter().any(|note| is_other_unit(note)));
        found.weigh_words(sample);
        found.keep_one_dimension();
        found.keep_places();
        found.keep_those_in_space();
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

    /// A word for another quantity counts against the triples that have it, unless they move as points on a body do.
    fn weigh_words(&mut self, sample: &Sample) {
        let mut by_word: BTreeMap<Option<&str>, Vec<PointColumns>> = BTreeMap::new();
        for triple in &self.kept {
            let word = quantity_named(triple, &self.labels[triple.columns.x]);
            by_word.entry(word).or_default().push(triple.columns.clone());
        }
        let trusted = by_word.remove(&None).unwrap_or_default();
        for (word, doubted) in by_word.iter().filter_map(|(word, doubted)| Some(((*word)?, doubted))) {
            let may_be_a_name = QUANTITIES_OR_NAMES.contains(&word);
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
        self.leave_out("other columns hold this joint's position", |triple, _| {
            !is_place(triple) && placed.contains(&joint(triple))
        });
        if placed.len() == self.kept.len() && self.kept.iter().all(|triple| triple.glued.is_some() && is_place(triple))
        {
            self.kept.iter_mut().for_each(|triple| triple.columns.name = joint(triple));
        }
    }

    fn keep_those_in_space(&mut self) {
        let is_in_space = |triple: &Triple| words::split(&triple.rest).iter().any(|word| word.is_in(IN_SPACE));
        let in_space: HashSet<String> =
            self.kept.iter().filter(|triple| is_in_space(triple)).map(|triple| triple.columns.name.clone()).collect();
        self.leave_out("this joint's world position is read instead", |triple, _| {
            !is_in_space(triple) && in_space.contains(&triple.columns.name)
        });
    }
}

fn is_other_unit(note: &str) -> bool {
    note.contains('/') || words::split(note).first().is_some_and(|word| word.is_in(OTHER_UNITS))
}

/// What stands before a colon is the name of a body, and says nothing about the quantity.
fn quantity_named(triple: &Triple, label: &Label) -> Option<&'static str> {
    let mut found: Vec<String> = Vec::new();
    for text in label.notes.iter().chain(&label.name).chain([&triple.rest]) {
        let own = text.split_once(':').map(|(_, own)| own).filter(|own| own.contains(char::is_alphanumeric));
        let text = own.unwrap_or(text);
        found.extend(words::split(text).into_iter().map(|word| word.text));
        // Splitting by case cuts an abbreviation such as `CoP` in two.
        found.extend(text.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase));
    }
    OTHER_QUANTITIES.iter().chain(QUANTITIES_OR_NAMES).copied().find(|word| found.iter().any(|own| own == word))
}
