//! Lists what in a tree has the shape of joint positions.
//!
//! The members of a list are searched together, so a thousand frames with the same keys give one finding.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::nesting::{self, Extent, Level};
use super::refusal;
use super::route::{Route, Step, last_key, members, name, numbered_stem};
use super::series::{Kind, Series};
use super::shapes::{self, MIN_COLUMNS, Pose, Spelling};
use crate::container::{Array, Tree};
use crate::detect::vocabulary::{
    POINTS, Prior, Purpose, Term, names_people, purpose, says, says_dimensions, split_part,
};
use crate::detect::{COORDINATE_COUNTS, MAX_JOINT_CELLS, MIN_BODY_JOINTS, grouped};
use crate::limits::MAX_JOINTS;
use crate::model::stats::spread;

/// The nodes on a route by which it is judged.
const NODES_JUDGED: usize = 24;
/// A file with more is a whole data set, and listing them all would help nobody.
const MAX_FINDINGS: usize = 10_000;

#[derive(Debug, Clone)]
pub struct Finding {
    /// What `--select` calls it.
    pub name: String,
    pub prior: Prior,
    /// How many numbers it unpacks to, if it is an array; otherwise 0.
    pub numbers: usize,
    /// For poses, it ends at the innermost list, and `Poses::parts` go on from there.
    pub(super) route: Route,
    pub(super) form: Form,
    pub(super) extent: Extent,
}

#[derive(Debug, Clone)]
pub enum Form {
    /// An array or a stored table.
    Whole,
    Series(Series),
    Poses(Poses),
}

#[derive(Debug, Clone)]
pub struct Poses {
    /// The way to each part of a person: the body, a hand, the face.
    pub parts: Vec<Route>,
    pub spelling: Spelling,
    /// One for each `Step::Each`, and one more where a node is an array of several poses.
    pub levels: Vec<Level>,
    /// Whether a pose is only a few points with no names, as many lists in files of other kinds are.
    pub is_slight: bool,
}

#[derive(Default)]
pub struct Survey {
    /// The likeliest come first.
    pub findings: Vec<Finding>,
    /// The names of rotations and other measurements that cannot be taken for positions.
    pub measurements: Vec<String>,
    route: Route,
    levels: Vec<Level>,
    /// Whether `pose` means the rotations of a body model here.
    has_body_model: bool,
}

impl Survey {
    pub(super) fn of(tree: &Tree) -> Self {
        let mut survey = Self { has_body_model: refusal::has_body_model(tree), ..Self::default() };
        // skelplay's own files may have any number of frames and joints.
        if let Some(points) = tree.get("points").filter(|points| refusal::is_own(tree) && points.array().is_some()) {
            survey.route.push(Step::Key("points".into()));
            survey.add(Form::Whole, points, true, Extent::Take);
        } else {
            survey.search(&[tree]);
        }
        survey.findings.sort_by_cached_key(|Finding { name, prior, extent, .. }| {
            (Reverse(*prior), *extent == Extent::OneFrame, !says(name, POINTS), !says_dimensions(name, 3))
        });
        survey
    }

    /// `nodes` are all those that the current route leads to.
    fn search(&mut self, nodes: &[&Tree]) {
        let nodes: Vec<&Tree> = nodes.iter().copied().filter(|node| !node.is_empty() && !node.is_scalar()).collect();
        let is_done = nodes.is_empty() || self.findings.len() >= MAX_FINDINGS;
        if is_done || self.levels.is_empty() && self.find_whole(nodes[0]) {
            return;
        }
        let judged: Vec<&Tree> = spread(0..nodes.len(), NODES_JUDGED).map(|index| nodes[index]).collect();
        let poses: Vec<Pose> = judged.iter().filter_map(|node| shapes::pose(node)).collect();
        let is_steady = || {
            poses.iter().map(|pose| pose.points).all_equal()
                && self.levels.iter().all(|level| level.is_filled_by(nodes.len()))
        };
        // With no list above it, a pose has to look like one beyond doubt.
        let is_pose = |pose: &&Pose| match (self.levels.is_empty(), pose.spelling) {
            (true, Spelling::Flat) => says(last_key(&self.route), POINTS),
            (true, _) => pose.points >= MIN_BODY_JOINTS && !are_records(nodes[0]),
            (false, Spelling::Flat) => judged.iter().all(|node| node.items().is_empty()),
            // A few points that come and go are a list of something else.
            (false, _) => pose.points >= MIN_BODY_JOINTS || pose.points > 1 && is_steady(),
        };
        let fullest = poses.iter().max_by_key(|pose| (pose.spelling != Spelling::Flat, pose.points));
        if let Some(pose) = fullest.filter(is_pose).filter(|pose| pose.points <= 4 * MAX_JOINTS) {
            let stacks = nodes.iter().filter(|node| node.array().is_some_and(|array| array.shape.len() > 2));
            let runs = stacks.filter_map(|node| shapes::pose(node)).map(|pose| pose.runs).max().unwrap_or(1);
            self.add_poses(Pose { runs, ..*pose }, judged[0]);
        } else if judged.iter().any(|node| self.is_collection(node)) && !is_row_of_numbers(judged[0]) {
            self.search_members(&nodes);
        } else {
            let found = self.findings.len();
            self.search_keys(&nodes, |_| true);
            let is_row =
                self.levels.len() == 1 && self.route.last() == Some(&Step::Each) && self.findings.len() == found;
            let points =
                judged.iter().map(|node| shapes::axis_keys(node, Tree::is_scalar).len()).take(3).max().unwrap_or(0);
            let has_numbers = || points > 0 || shapes::is_point(judged[0]) || is_row_of_numbers(judged[0]);
            if points >= MIN_BODY_JOINTS || is_row && has_numbers() {
                self.add_poses(Pose { spelling: Spelling::Labelled, points, runs: 1 }, judged[0]);
            }
        }
    }

    /// Looks for a whole take in one node. Returns whether there is no need to look inside it.
    fn find_whole(&mut self, node: &Tree) -> bool {
        if let Some(array) = node.array() {
            let extent = match array.lengths()[..] {
                [poses, _, 2..=4] => Level::of_array(poses).extent(),
                _ => Extent::Take,
            };
            return array_is_telling(array).map(|is_telling| self.add(Form::Whole, node, is_telling, extent)).is_some();
        } else if let Tree::Table(_) = node {
            self.add(Form::Whole, node, true, Extent::Take);
            return true;
        }
        let Some(series) = Series::of(node).filter(|_| !self.has_body_model) else { return false };
        let is_telling = series.kind != Kind::Columns;
        self.add(Form::Series(series), node, is_telling, Extent::Take);
        if is_telling {
            self.search_keys(&[node], |member| !series.takes(member));
        }
        is_telling
    }

    /// Whether a node's members are alike: a list, or a map with numbers or people's names for keys.
    fn is_collection(&self, node: &Tree) -> bool {
        let is_numbered =
            |stem: &str| members(node).nth(1).is_some() || stem.is_empty() || says(stem, &[Term::Person, Term::Frame]);
        let is_by_name = matches!(self.route.last(), Some(Step::Key(key)) if names_people(key))
            && node.entries().iter().all(|(key, value)| !value.is_scalar() && !says(key, POINTS));
        !node.items().is_empty() || numbered_stem(node).is_some_and(is_numbered) || is_by_name && node.array().is_none()
    }

    fn search_members(&mut self, nodes: &[&Tree]) {
        let all: Vec<&Tree> = nodes.iter().flat_map(|node| members(node)).map(|(_, member)| member).collect();
        let first_new = self.findings.len();
        let key = if let Some(Step::Key(key)) = self.route.last() { key } else { "" };
        self.levels.push(Level::of(key, nodes));
        self.search_step(Step::Each, &all);
        self.levels.pop();
        // An outermost list that counts neither frames nor people holds separate takes, or unrelated things.
        let holds_takes =
            |finding: &Finding| matches!(&finding.form, Form::Poses(own) if nesting::holds_takes(&own.levels));
        let new = &self.findings[first_new..];
        if self.levels.is_empty()
            && new.iter().filter(|own| own.prior == Prior::Likely).all(holds_takes)
            && (new.iter().any(holds_takes) || all.iter().any(|member| holds_an_array(member)))
        {
            self.findings.truncate(first_new);
            for (index, (key, member)) in members(nodes[0]).enumerate() {
                let name = key.map_or_else(|| index.to_string(), str::to_owned);
                self.search_step(Step::Member(index, name), &[member]);
            }
        }
    }

    fn search_keys(&mut self, nodes: &[&Tree], is_wanted: impl Fn(&Tree) -> bool) {
        let entries = nodes.iter().flat_map(|node| node.entries()).map(|(key, value)| (key, value));
        for (key, values) in grouped(entries.filter(|(_, own)| !own.is_scalar() && !own.is_empty() && is_wanted(own))) {
            let found = self.findings.len();
            self.search_step(Step::Key(key.clone()), &values);
            if self.findings.len() == found && found < MAX_FINDINGS && says(key, &[Term::Rotation, Term::Quantity]) {
                self.measurements.push(name(&[&self.route[..], &[Step::Key(key.clone())]].concat()));
            }
        }
    }

    fn search_step(&mut self, step: Step, nodes: &[&Tree]) {
        self.route.push(step);
        self.search(nodes);
        self.route.pop();
    }

    fn add_poses(&mut self, Pose { spelling, points, runs }: Pose, node: &Tree) {
        let mut levels = self.levels.clone();
        levels.extend((runs > 1).then(|| Level::of_array(runs)));
        let trunk = self.route.iter().rposition(|step| *step == Step::Each).map_or(0, |each| each + 1);
        let is_telling = match spelling {
            Spelling::Labelled => points > 0 || shapes::is_point(node),
            _ => points >= MIN_BODY_JOINTS && spelling != Spelling::Flat || last_key(&self.route).is_empty(),
        };
        let extent = nesting::frame_level(&levels).map_or(Extent::OneFrame, |depth| levels[depth].extent());
        let is_slight = points < MIN_BODY_JOINTS && node.entries().is_empty();
        let poses = Poses { parts: vec![self.route[trunk..].to_vec()], spelling, levels, is_slight };
        self.add(Form::Poses(poses), &Tree::Null, is_telling, extent);
        self.findings.last_mut().into_iter().for_each(|finding| finding.route.truncate(trunk));
    }

    fn add(&mut self, form: Form, node: &Tree, is_telling: bool, extent: Extent) {
        let (name, key) = (name(&self.route), last_key(&self.route));
        let is_parameter =
            self.has_body_model && !says(key, &[Term::Joint]) && !["j", "positions"].contains(&&*key.to_lowercase());
        let prior = if is_parameter { Prior::Decoy } else { Prior::of(&name, is_telling) };
        let name = if name.is_empty() { "frames".into() } else { name };
        let numbers = node.array().map_or(0, Array::count);
        self.findings.push(Finding { name, prior, numbers, route: self.route.clone(), form, extent });
    }

    /// Makes one finding of the body, hands and face that stand side by side. With `keep_parts`, each also stays.
    pub(super) fn with_parts_joined(mut self, keep_parts: bool) -> Self {
        let (mut joined, mut places) = (Vec::<Finding>::new(), BTreeMap::new());
        for finding in &self.findings {
            if let Form::Poses(own) = &finding.form
                && let (part, rest) = split_part(&name(&own.parts[0]))
                && !part.is_empty()
            {
                let kind = (name(&finding.route), finding.route.len(), finding.prior, own.spelling, rest);
                let place = *places.entry(kind).or_insert(joined.len());
                if let Some(Finding { name: whole, form: Form::Poses(first), .. }) = joined.get_mut(place) {
                    *whole += &format!("+{}", name(&own.parts[0]));
                    first.parts.extend_from_slice(&own.parts);
                    continue;
                }
            }
            joined.push(finding.clone());
        }
        if keep_parts {
            joined.retain(|finding| matches!(&finding.form, Form::Poses(poses) if poses.parts.len() > 1));
            joined.append(&mut self.findings);
        }
        Self { findings: joined, ..self }
    }
}

/// A list of points with nothing else to them is one pose. A time, or a name that comes again, makes it a table.
fn are_records(node: &Tree) -> bool {
    let mut records = members(node).map(|(_, record)| record);
    let Some(first) = records.next() else { return false };
    let label = |record: &'_ Tree, key| record.get(key).map(|own| (own.text().map(str::to_owned), own.number()));
    let recurs = |key| records.any(|record| label(record, key) == label(first, key));
    first.entries().iter().any(|(key, _)| purpose(key).is_some_and(Purpose::is_stamp))
        || shapes::label_key(node).is_some_and(recurs)
}

fn is_row_of_numbers(node: &Tree) -> bool {
    members(node).all(|(_, value)| value.is_empty())
        && node.entries().iter().filter(|(_, value)| value.text().is_none()).count() >= MIN_COLUMNS
}

/// Whether an array's shape speaks for frames of joints. `None` where it rules them out.
fn array_is_telling(array: &Array) -> Option<bool> {
    let mut lengths = array.lengths();
    lengths.sort_unstable();
    let has_coordinates = lengths.iter().any(|length| COORDINATE_COUNTS.contains(length));
    match lengths[..] {
        [columns, _] if columns >= MIN_COLUMNS => Some(false),
        // One point of one animal.
        [2 | 3, _] if array.shape.len() == 4 => Some(false),
        [_, joints, _] | [_, _, joints, _] if has_coordinates => {
            (array.count() / lengths[lengths.len() - 1] <= 4 * MAX_JOINTS).then_some(joints >= MIN_BODY_JOINTS)
        }
        // A position and more, such as a quaternion, for each joint.
        [values, _, _] if array.shape.last() == Some(&values) && values <= MAX_JOINT_CELLS => Some(false),
        _ => None,
    }
}

fn holds_an_array(node: &Tree) -> bool {
    let is_take = |node: &Tree| matches!(node, Tree::Table(_)) || node.array().and_then(array_is_telling).is_some();
    is_take(node) || node.entries().iter().any(|(_, value)| is_take(value))
}
