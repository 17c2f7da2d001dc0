//! Tells which of the lists round a pose counts frames, and which people.

use super::route::{differ, key_number, members, numbered_stem};
use crate::container::Tree;
use crate::detect::MIN_TAKE_FRAMES;
use crate::detect::vocabulary::{Purpose, Term, names_people, purpose, says};

/// A list with no other sign counts people if it is shorter than this, and frames otherwise.
const MAX_CROWD: usize = 32;

/// How much time something seems to span.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Extent {
    OneFrame,
    /// So few poses, with no sign of time, that they may be the people of one frame.
    Short,
    Take,
}

/// A list on the way to a pose.
#[derive(Debug, Clone, Copy, Default)]
pub struct Level {
    longest: usize,
    /// Its name, or a time in its members, says that it counts frames.
    says_frames: bool,
    says_people: bool,
    has_ids: bool,
}

impl Level {
    /// `key` names the `lists`.
    pub fn of(key: &str, lists: &[&Tree]) -> Self {
        let longest = lists.iter().max_by_key(|list| list.items().len() + list.entries().len()).unwrap_or(&&Tree::Null);
        let records = || members(longest).map(|(_, member)| member).filter(|member| !member.entries().is_empty());
        let [first, last] = [records().next(), records().last()].map(|record| record.unwrap_or(&Tree::Null));
        let scalars = || first.entries().iter().filter(|(_, value)| value.is_scalar());
        // The time at which the recording started may be repeated in every frame.
        let varies = |key: &str, own: &Tree| last.get(key).is_some_and(|other| differ(own, other));
        let has_stamps = scalars().any(|(key, own)| varies(key, own) && purpose(key).is_some_and(Purpose::is_stamp));
        let stem = numbered_stem(longest).unwrap_or_default();
        let first_key = members(longest).next().and_then(|(key, _)| key);
        let is_of_pictures = first_key.is_some_and(|key| key.contains('.') && key_number(key).is_some());
        Self {
            longest: members(longest).count(),
            says_frames: has_stamps || is_of_pictures || says(key, &[Term::Frame]) || says(stem, &[Term::Frame]),
            says_people: names_people(key) || says(stem, &[Term::Person]),
            has_ids: scalars().any(|(key, _)| purpose(key) == Some(Purpose::Body) && says(key, &[Term::Person])),
        }
    }

    pub fn of_array(length: usize) -> Self {
        Self { longest: length, ..Self::default() }
    }

    /// Whether so many nodes are one for most of its members.
    pub fn is_filled_by(&self, nodes: usize) -> bool {
        2 * nodes > self.longest
    }

    /// For the list that counts frames.
    pub fn extent(&self) -> Extent {
        let is_a_take = self.longest >= MIN_TAKE_FRAMES || self.says_frames && self.longest > 1;
        if is_a_take { Extent::Take } else { Extent::Short }
    }
}

/// `None` where there are only the people of one frame.
pub fn frame_level(levels: &[Level]) -> Option<usize> {
    let is_people =
        |level: &Level| (level.says_people || level.has_ids) && !level.says_frames && level.longest < MAX_CROWD;
    let score = |(depth, level): &(usize, &Level)| {
        // Of two long lists the inner is the frames, and of two equally short ones the outer.
        let order = if level.longest < MAX_CROWD { levels.len() - depth } else { *depth };
        (level.says_frames && !level.says_people, !level.says_people, level.longest.min(MAX_CROWD), order)
    };
    levels.iter().enumerate().filter(|(_, level)| !is_people(level)).max_by_key(score).map(|(depth, _)| depth)
}

/// Whether the outermost list lies round the frames, and nothing says that it counts people.
pub fn holds_takes(levels: &[Level]) -> bool {
    frame_level(levels).is_some_and(|depth| depth > 0) && !levels[0].says_people && !levels[0].has_ids
}
