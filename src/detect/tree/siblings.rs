//! The names, times and other facts that stand near the motion. Each has to fit it in length as well as in name.

use itertools::Itertools;

use super::route::{Step, key_number};
use crate::container::{Array, Dimension, Metadata, Stamps, Tree};
use crate::detect::facts::Facts;
use crate::detect::vocabulary::{Purpose, Term, means, purpose, says, says_only};
use crate::detect::{MIN_BODY_JOINTS, words};
use crate::limits::MAX_SAMPLES;
use crate::model::Event;

/// How deep the groups beside the motion are searched: `meta/camera/fps`.
const GROUP_DEPTH: usize = 2;
/// A map with more entries holds frames, and no facts.
const MAX_ENTRIES: usize = 512;

pub struct Siblings<'a> {
    /// The nearest first.
    entries: Vec<(&'a str, &'a Tree)>,
}

impl<'a> Siblings<'a> {
    pub fn of(tree: &'a Tree, route: &[Step]) -> Self {
        let mut path = vec![tree];
        path.extend(route.iter().scan(tree, |node, step| step.take(node).inspect(|next| *node = next)));
        let mut siblings = Self { entries: Vec::new() };
        for (depth, node) in path.iter().enumerate().rev() {
            // A group with the same keys as the one on the route is another take.
            let is_take = |group: &Tree| match route.get(depth + 1) {
                Some(Step::Key(key)) => group.get(key).is_some(),
                _ => path.get(depth + 1).is_some_and(|next| std::ptr::eq(*next, group)),
            };
            let is_collection = !matches!(route.get(depth), Some(Step::Key(_)) | None);
            siblings.add(node, if is_collection { 0 } else { GROUP_DEPTH }, &is_take);
        }
        siblings
    }

    fn add(&mut self, node: &'a Tree, depth: usize, is_take: &dyn Fn(&Tree) -> bool) {
        let entries = match node {
            Tree::Array(array) => &array.attributes,
            Tree::List(only) if only.len() == 1 => only[0].entries(),
            _ => node.entries(),
        };
        let entries = || entries.iter().filter(|(_, value)| entries.len() <= MAX_ENTRIES || value.is_scalar());
        self.entries.extend(entries().take(MAX_ENTRIES).map(|(key, value)| (&**key, value)));
        for (_, group) in entries().filter(|(_, own)| depth > 0 && own.array().is_none() && !is_take(own)) {
            self.add(group, depth - 1, is_take);
        }
    }

    fn find<T>(&self, is_key: impl Fn(&str) -> bool, read: impl Fn(&'a Tree) -> Option<T>) -> Option<T> {
        self.entries.iter().filter(|(key, _)| is_key(key)).find_map(|(_, value)| read(value))
    }

    fn named<T>(&self, names: &[&str], read: impl Fn(&'a Tree) -> Option<T>) -> Option<T> {
        self.find(|key| names.contains(&words::compact(key).as_str()), read)
    }

    /// What does not depend on the motion's shape.
    pub fn facts(&self) -> Metadata {
        let spelled =
            |value: &'a Tree| value.text().map(Into::into).or_else(|| Some(value.number()?.to_string().into()));
        let scalars = self.entries.iter().filter_map(|(key, value)| Some((*key, spelled(value)?)));
        Facts(scalars.collect()).declare(Metadata {
            signature: self.named(&["signature"], Tree::text).filter(|own| own.starts_with("skelplay")).map(Into::into),
            events: self.events().unwrap_or_default(),
            ..Metadata::default()
        })
    }

    fn events(&self) -> Option<Vec<Event>> {
        let event = |node: &Tree| {
            let text = |key| node.get(key).and_then(Tree::text).map(str::to_owned);
            let (name, context) = (text("name")?, text("context").unwrap_or_default());
            Some(Event { name, context, time: node.get("time")?.number()? })
        };
        self.named(&["events"], |list| Some(list.items().iter().filter_map(event).collect())).or_else(|| {
            let times = self.named(&["eventtimes"], |times| times.array()?.numbers().ok())?;
            let contexts =
                self.named(&["eventcontexts"], texts).into_iter().flatten().chain(std::iter::repeat(String::new()));
            let events = self.named(&["eventnames"], texts)?.into_iter().zip(contexts).zip(times.iter());
            Some(events.map(|((name, context), time)| Event { name, context, time: *time }).collect())
        })
    }

    /// A list of names with one of these lengths.
    pub fn joint_names(&self, lengths: &[usize]) -> Option<Vec<String>> {
        let is_other = |key: &str| says(key, &[Term::Person, Term::Frame, Term::Bones, Term::OtherNames]);
        let fitting = |node| texts(node).filter(|names| lengths.contains(&names.len()));
        let distinct = |node| fitting(node).filter(|names| names.iter().all_unique());
        self.find(|key| says(key, &[Term::Joint]) && !says(key, &[Term::Attribute]), fitting)
            .or_else(|| self.find(|key| says(key, &[Term::Name]) && !is_other(key), distinct))
    }

    pub fn body_names(&self, lengths: &[usize]) -> Option<Vec<String>> {
        let is_key =
            |key: &str| says(key, &[Term::Person]) && says_only(key, &[Term::Person, Term::Name, Term::Numbering]);
        self.find(is_key, |node| texts(node).filter(|names| lengths.contains(&names.len())))
    }

    /// Adds the times, or else the frame numbers, of a list with one of these lengths.
    pub fn add_stamps(&self, lengths: &[usize], metadata: &mut Metadata) {
        let fitting = |node: &Tree| {
            let array = node.array().filter(|own| own.lengths().len() <= 1 && lengths.contains(&own.count()))?;
            Some(array.numbers().ok()?.into_owned())
        };
        let kind = |key: &str| match purpose(key) {
            Some(Purpose::Time(unit)) => Some(Stamps::Times(unit.or(metadata.signature.as_ref().map(|_| 1.0)))),
            Some(Purpose::Frame) => Some(Stamps::FrameNumbers),
            _ => None,
        };
        let lists = self.entries.iter().filter_map(|(key, value)| Some((kind(key)?, fitting(value)?)));
        if let Some((kind, stamps)) = lists.min_by_key(|(kind, _)| *kind == Stamps::FrameNumbers) {
            (metadata.stamps_are, metadata.stamps) = (kind, stamps);
        }
    }

    /// A take that was cut from a longer one starts at the time of its first frame. MATLAB counts those from 1.
    pub fn add_start(&self, frames: usize, counts_from_one: bool, metadata: &mut Metadata) {
        let first = self.named(&["startframe", "firstframe"], Tree::number).filter(|_| metadata.stamps.is_empty());
        if let Some((first, fps)) = first.map(|first| first - f64::from(counts_from_one)).zip(metadata.fps) {
            metadata.stamps =
                (0..frames.min(MAX_SAMPLES / MIN_BODY_JOINTS)).map(|frame| (first + frame as f64) / fps).collect();
            metadata.stamps_are = Stamps::Times(Some(1.0));
        }
    }

    /// Adds a list of names with one of these lengths, unless the joints have their own, and then the bones.
    pub fn add_names(&self, lengths: &[usize], metadata: &mut Metadata) {
        if metadata.names.is_empty() {
            metadata.names = self.joint_names(lengths).unwrap_or_default();
        }
        let (names, named) = (&metadata.names, [metadata.names.len()]);
        let mut counts = if names.is_empty() { lengths } else { &named }.iter();
        metadata.bones = counts.find_map(|joints| self.bones(names, *joints)).unwrap_or_default();
    }

    /// Pairs of joints, given by number or by name, or a parent for each joint.
    fn bones(&self, names: &[String], joints: usize) -> Option<Vec<[usize; 2]>> {
        let joint =
            |number: f64| (number.fract() == 0.0 && (0.0..joints as f64).contains(&number)).then_some(number as usize);
        let by_number = |node: &Tree| -> Option<Vec<[usize; 2]>> {
            let array =
                node.array().filter(|array| matches!(array.shape[..], [_, 2]) && array.count() <= 8 * joints)?;
            let numbers = array.numbers().ok()?;
            // COCO and MATLAB count from 1.
            let first =
                f64::from(!numbers.contains(&0.0) && (array.is_column_major || numbers.contains(&(joints as f64))));
            numbers.chunks_exact(2).map(|pair| Some([joint(pair[0] - first)?, joint(pair[1] - first)?])).collect()
        };
        let by_name = |node: &Tree| {
            let joint = |name: &Tree| names.iter().position(|own| Some(&**own) == name.text());
            let pair = |pair: &Tree| if let [a, b] = pair.items() { Some([joint(a)?, joint(b)?]) } else { None };
            node.items().iter().map(pair).collect::<Option<Vec<_>>>().filter(|bones| !bones.is_empty())
        };
        let by_parent = |node: &Tree| {
            let parents = node.array().filter(|array| array.count() == joints)?.numbers().ok()?;
            let bone = |(child, parent): (usize, &f64)| Some([joint(*parent).filter(|own| *own != child)?, child]);
            parents.iter().any(|parent| *parent < 0.0).then(|| parents.iter().enumerate().filter_map(bone).collect())
        };
        let is_of_bones = |key: &str| says(key, &[Term::Bones]) && !key.contains("color");
        let pairs = self.find(is_of_bones, |node| by_number(node).or_else(|| by_name(node)));
        pairs.or_else(|| self.find(|key| key.to_lowercase().contains("parent"), by_parent))
    }

    /// What an attribute such as `dims = ["track", "xy", "node", "frame"]` says of each axis.
    pub fn dimensions(&self, axes: usize) -> Option<Vec<Dimension>> {
        use Dimension::{Bodies, Coordinates, Frames, Joints};
        let dimension = |word: &str| match word {
            _ if means(word, &[Term::Frame, Term::Time]) => Some(Frames),
            _ if ["xy", "xyz", "space"].contains(&word) || means(word, &[Term::Position]) => Some(Coordinates),
            _ if means(word, &[Term::Joint]) => Some(Joints),
            _ => means(word, &[Term::Person]).then_some(Bodies),
        };
        let listed = self.named(&["dims", "dimensions", "axes", "dimensionlabels"], |node| {
            let words = words::split(&texts(node)?.join(" "));
            Some(words.iter().filter_map(|word| dimension(&word.text)).collect_vec()).filter(|own| own.len() == axes)
        });
        // NetCDF names its axes by lists, and the movement package keeps them in this order.
        let is_movement = axes == 4 && self.named(&["space"], texts).is_some();
        listed.or(is_movement.then(|| vec![Frames, Coordinates, Joints, Bodies]))
    }

    /// An array of them that has this shape, less its axis of coordinates.
    pub fn confidences(&self, shape: &[usize]) -> Option<&'a Array> {
        let fits = |array: &&Array| {
            let without = |axis: usize| {
                let others = shape.iter().enumerate().filter(|(own, length)| *own != axis && **length != 1);
                others.map(|(_, length)| *length).eq(array.lengths())
            };
            (0..shape.len()).any(|axis| shape.len() > 2 && matches!(shape[axis], 2..=4) && without(axis))
        };
        self.find(|key| says(key, &[Term::Confidence]), |node| node.array().filter(fits))
    }
}

/// A list of texts, one text, or a map from numbers to texts.
fn texts(node: &Tree) -> Option<Vec<String>> {
    let text = |node: &Tree| node.text().or(node.is_empty().then_some("")).map(str::to_owned);
    match node {
        Tree::Text(only) => Some(vec![only.to_string()]),
        Tree::List(items) => items.iter().map(text).collect(),
        Tree::Map(entries) => {
            let numbered = entries.iter().map(|(key, value)| Some((key_number(key)?.1, text(value)?)));
            let mut numbered: Vec<(f64, String)> = numbered.collect::<Option<_>>()?;
            numbered.sort_by(|a, b| a.0.total_cmp(&b.0));
            Some(numbered.into_iter().map(|(_, name)| name).collect())
        }
        _ => None,
    }
}
