//! Tells which of the lists round a pose counts frames, and gives each pose its time and its person.

use std::sync::Arc;

use super::route::{Step, key_number, members, numbered_stem};
use super::survey::Extent;
use super::vocabulary::{FRAME, NAME, NUMBERING, PERSON, names_people, says, says_only};
use crate::container::Tree;
use crate::container::table::{Cell, Decimal};
use crate::detect::{Purpose, purpose};
use crate::model::stats::spread;

/// A list with no other sign counts people if it is shorter than this, and frames otherwise.
const MAX_CROWD: usize = 32;
/// Fewer poses than this, with no other sign, may be the people of one frame.
const MIN_TAKE_FRAMES: usize = 10;
/// The nodes by which the keys of a level are judged.
const NODES_JUDGED: usize = 64;

/// A list on the way to a pose.
#[derive(Debug, Clone, Copy)]
pub struct Level {
    longest: usize,
    /// Its name, or a time in its members, says that it counts frames.
    says_frames: bool,
    says_people: bool,
    has_ids: bool,
}

/// What is known of a node from the lists and maps above it.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// `Null` in a frame that has nobody.
    pub node: &'a Tree,
    /// The member of the innermost list.
    pub holder: &'a Tree,
    /// The position in the list of frames.
    pub index: usize,
    pub number: Option<f64>,
    pub time: Option<f64>,
    pub id: Option<Id<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Id<'a> {
    Number(u64),
    Text(&'a str),
}

/// Every node on a route, with what its keys have shown.
#[derive(Default)]
pub struct Places<'a> {
    pub all: Vec<Place<'a>>,
    /// The seconds in one count of the time, where its key tells.
    pub time_unit: Option<f64>,
    /// Whether the frames may be listed in any order, as files and pictures are.
    pub is_unordered: bool,
    /// Whether the key of the ids says that they are people's. A plain `idx` may be a place in a list.
    pub has_sure_ids: bool,
}

#[derive(Default)]
struct Keys {
    time: Option<Arc<str>>,
    number: Option<Arc<str>>,
    id: Option<Arc<str>>,
}

impl Level {
    /// `key` names the `lists`.
    pub fn of(key: &str, lists: &[&Tree]) -> Self {
        let longest = lists.iter().max_by_key(|list| list.items().len() + list.entries().len()).unwrap_or(&&Tree::Null);
        let nodes: Vec<&Tree> = members(longest).map(|(_, member)| member).collect();
        let (keys, stem) = (Keys::of(&nodes), numbered_stem(longest).unwrap_or_default());
        Self {
            longest: nodes.len(),
            says_frames: keys.time.or(keys.number).is_some() || says(key, FRAME) || says(stem, FRAME),
            says_people: names_people(key) || says(stem, PERSON),
            has_ids: keys.id.is_some_and(|key| says(&key, PERSON)),
        }
    }

    pub fn of_array(length: usize) -> Self {
        Self { longest: length, says_frames: false, says_people: false, has_ids: false }
    }

    /// For the list that counts frames.
    pub fn extent(&self) -> Extent {
        if self.longest >= MIN_TAKE_FRAMES || self.says_frames && self.longest > 1 {
            Extent::Take
        } else {
            Extent::Short
        }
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

impl Keys {
    fn of(nodes: &[&Tree]) -> Self {
        let nodes: Vec<&Tree> = nodes.iter().copied().filter(|node| !node.entries().is_empty()).collect();
        let judged: Vec<&Tree> = spread(0..nodes.len(), NODES_JUDGED).map(|index| nodes[index]).collect();
        let Some(fullest) = judged.iter().rev().max_by_key(|node| node.entries().len()) else { return Self::default() };
        let keys = || fullest.entries().iter().filter(|(_, value)| value.is_scalar()).map(|(key, _)| key);
        // The time at which the recording started may be repeated in every frame.
        let varies = |key: &str, read: fn(&Tree) -> Option<f64>| {
            let mut values = judged.iter().filter_map(|node| read(node.get(key)?));
            values.next().is_some_and(|first| values.any(|value| value != first))
        };
        let is_time = |key: &str| matches!(purpose(key), Some(Purpose::Time(_))) && !says(key, DURATIONS);
        let is_number = |key: &str| {
            says(key, &["frame", "image", "img", "file", "filename", "frameid", "framenumber"])
                && !says(key, &["frames", "count", "rate", "width", "height", "size", "start", "end", "total"])
                && !is_time(key)
        };
        let is_id = |key: &str| {
            says_only(key, &[PERSON, NUMBERING, NAME])
                && (says(key, NUMBERING) || !says(key, NAME) || says(key, PERSON))
                || purpose(key) == Some(Purpose::Body)
        };
        let id_rank = |key: &&Arc<str>| (!says(key, &["track", "tracking"]), !says(key, PERSON), !says(key, &["id"]));
        Self {
            time: keys().find(|key| is_time(key) && varies(key, time)).cloned(),
            number: keys().find(|key| is_number(key) && varies(key, frame_number)).cloned(),
            id: keys().filter(|key| is_id(key) && !names_people(key)).min_by_key(id_rank).cloned(),
        }
    }
}

/// Times that say how long something took.
const DURATIONS: &[&str] = &["processing", "inference", "delta", "duration", "exposure", "latency"];

fn time(node: &Tree) -> Option<f64> {
    node.number().or_else(|| Cell::parse(node.text()?, Decimal::Point).time())
}

fn frame_number(node: &Tree) -> Option<f64> {
    node.number().or_else(|| Some(key_number(node.text()?)?.1))
}

impl<'a> Id<'a> {
    /// Trackers write -1 for no id.
    fn of(node: &'a Tree) -> Option<Self> {
        let number = || node.number().filter(|number| *number >= 0.0).map(|number| Self::Number(number as u64));
        node.text().map(Self::Text).or_else(number)
    }
}

impl<'a> Places<'a> {
    pub fn along(tree: &'a Tree, route: &[Step], frame_level: Option<usize>) -> Self {
        let root = Place { node: tree, holder: tree, index: 0, number: None, time: None, id: None };
        let (mut places, mut depth) = (Self { all: vec![root], ..Self::default() }, 0);
        for step in route {
            if *step == Step::Each {
                places.expand(Some(depth).cmp(&frame_level));
                depth += 1;
            } else {
                places.all.iter_mut().for_each(|place| place.node = step.take(place.node).unwrap_or(&Tree::Null));
            }
            if depth > 0 {
                places.read_keys(Some(depth - 1) < frame_level);
            }
        }
        places
    }

    /// `order` compares this list with that of the frames: `Less` where it lies round it.
    fn expand(&mut self, order: std::cmp::Ordering) {
        let mut expanded = Vec::with_capacity(self.all.len());
        for place in &self.all {
            let first = expanded.len();
            for (index, (key, node)) in members(place.node).enumerate() {
                let mut own = Place { node, holder: node, ..*place };
                if order.is_eq() {
                    let number = key.and_then(key_number).map(|(_, number)| number);
                    (own.index, own.number) = (index, number.or(own.number));
                    self.is_unordered |= key.is_some();
                } else if let Some(id) = key.map(Id::Text).or(order.is_lt().then_some(Id::Number(index as u64 + 1))) {
                    own.id = Some(id);
                    self.has_sure_ids |= order.is_lt();
                }
                expanded.push(own);
            }
            if expanded.len() == first && order.is_gt() {
                expanded.push(Place { node: &Tree::Null, holder: &Tree::Null, ..*place });
            }
        }
        self.all = expanded;
    }

    /// The outermost time and number of a frame count, and the innermost id.
    fn read_keys(&mut self, is_outside_frames: bool) {
        let mut keys = Keys::of(&self.all.iter().map(|place| place.node).collect::<Vec<_>>());
        if is_outside_frames {
            (keys.time, keys.number) = (None, None);
        }
        if let Some(Purpose::Time(unit)) = keys.time.as_deref().and_then(purpose) {
            self.time_unit = self.time_unit.or(unit);
        }
        self.is_unordered |= keys.number.as_ref().is_some_and(|key| !says(key, &["frame"]));
        let is_sure = keys.id.as_ref().is_some_and(|key| says(key, PERSON));
        keys.id.take_if(|_| self.has_sure_ids && !is_sure);
        self.has_sure_ids |= is_sure;
        for place in &mut self.all {
            let node = place.node;
            let value = |key: &Option<Arc<str>>| node.get(key.as_ref()?);
            place.time = place.time.or_else(|| time(value(&keys.time)?));
            place.number = place.number.or_else(|| frame_number(value(&keys.number)?));
            place.id = value(&keys.id).map_or(place.id, Id::of);
        }
    }
}
