//! Lists what in a tree has the shape of joint positions.
//!
//! The members of a list are searched together, so a thousand frames with the same keys give one finding.

use std::collections::HashMap;
use std::sync::Arc;

use super::frames::{self, Level};
use super::point::{Family, families};
use super::pose::{self, COORDINATE_COUNTS, Size};
use super::route::{Route, Step, last_key, members, numbered_stem};
use super::vocabulary::{FRAME, PERSON, POSITIONS, is_decoy, names_people, says, split_part};
use super::{arrays, refusal, tables};
use crate::container::{Array, Tree};
use crate::detect::words;
use crate::limits::MAX_JOINTS;
use crate::model::stats::spread;

/// Fewer points may as well be the corners of a box or the rows of a matrix.
const MIN_JOINTS: usize = 5;
/// Two points in space, or three in a picture.
const MIN_COLUMNS: usize = 6;
/// The nodes on a route by which it is judged.
const NODES_JUDGED: usize = 24;
/// A file with more is a whole data set, and listing them all would help nobody.
const MAX_FINDINGS: usize = 10_000;

#[derive(Debug, Clone)]
pub struct Finding {
    /// For poses, it ends at the innermost list, and `Poses::parts` go on from there.
    pub route: Route,
    pub form: Form,
    pub rank: Rank,
    pub extent: Extent,
}

/// How much time a finding seems to span.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Extent {
    OneFrame,
    /// So few poses, with no sign of time, that they may be the people of one frame.
    Short,
    Take,
}

#[derive(Debug, Clone)]
pub enum Form {
    Array,
    ArrayForEachAxis(Family),
    SeriesForEachJoint,
    Table,
    Poses(Poses),
}

#[derive(Debug, Clone)]
pub struct Poses {
    /// The way to each part of a person: the body, a hand, the face.
    pub parts: Vec<Route>,
    /// One for each `Step::Each`, and one more where a node is an array of several poses.
    pub levels: Vec<Level>,
    /// Whether a pose is only a few points with no names, as many lists in files of other kinds are.
    pub is_slight: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Its shape or its name says that it holds positions.
    Likely,
    Possible,
    /// Its name says that it holds something else.
    Decoy,
}

#[derive(Default)]
struct Survey {
    route: Route,
    levels: Vec<Level>,
    findings: Vec<Finding>,
    /// Whether `pose` means the rotations of a body model here.
    has_body_model: bool,
}

/// The likeliest come first.
pub fn findings(tree: &Tree) -> Vec<Finding> {
    // skelplay's own files may have any number of frames and joints.
    if refusal::is_own(tree) && tree.get("points").and_then(Tree::array).is_some() {
        let route = vec![Step::Key("points".into())];
        return vec![Finding { route, form: Form::Array, rank: Rank::Likely, extent: Extent::Take }];
    }
    let mut survey = Survey { has_body_model: refusal::has_body_model(tree), ..Survey::default() };
    survey.search(&[tree]);
    survey.findings.sort_by_cached_key(|finding| {
        let name = finding.name();
        (
            finding.rank,
            finding.extent == Extent::OneFrame,
            !says(&name, POSITIONS),
            !words::compact(&name).contains("3d"),
        )
    });
    // A single pose beside a whole take is its rest pose or its calibration.
    if survey.findings.first().is_some_and(|first| first.extent != Extent::OneFrame) {
        let best = survey.findings[0].rank;
        survey
            .findings
            .iter_mut()
            .filter(|own| own.extent == Extent::OneFrame && own.rank == best)
            .for_each(|own| own.rank = Rank::Decoy);
    }
    survey.findings
}

impl Survey {
    /// `nodes` are all those that the current route leads to.
    fn search(&mut self, nodes: &[&Tree]) {
        let nodes: Vec<&Tree> = nodes.iter().copied().filter(|node| !node.is_empty() && !node.is_scalar()).collect();
        if nodes.is_empty() || self.findings.len() >= MAX_FINDINGS {
            return;
        }
        if self.levels.is_empty() && self.find_whole(nodes[0]) {
            return;
        }
        let judged: Vec<&Tree> = spread(0..nodes.len(), NODES_JUDGED).map(|index| nodes[index]).collect();
        let size = judged.iter().filter_map(|node| pose::size(node)).max_by_key(|size| (!size.is_flat, size.points));
        // With no list above it, a pose has to look like one beyond doubt.
        let is_pose = |size: &Size| match self.levels.is_empty() {
            true => size.points >= MIN_JOINTS && (!size.is_flat || says(last_key(&self.route), POSITIONS)),
            false => size.points > 1 && !(size.is_flat && judged.iter().any(|node| !node.items().is_empty())),
        };
        if let Some(size) = size.filter(is_pose).filter(|size| size.points <= 4 * MAX_JOINTS) {
            let stacks = nodes.iter().filter(|node| node.array().is_some_and(|array| array.shape.len() > 2));
            let runs = stacks.filter_map(|node| pose::size(node)).map(|size| size.runs).max().unwrap_or(1);
            self.add_poses(Size { runs, ..size }, !judged[0].entries().is_empty());
        } else if judged.iter().any(|node| self.is_collection(node)) {
            self.search_members(&nodes);
        } else {
            self.search_keys(&nodes);
        }
    }

    /// Looks for a whole take in one node. Returns whether there is no need to look inside it.
    fn find_whole(&mut self, node: &Tree) -> bool {
        if let Some(array) = node.array() {
            let extent = match array.lengths()[..] {
                [poses, _, 2..=4] => Level::of_array(poses).extent(),
                _ => Extent::Take,
            };
            return array_is_telling(array).map(|is_telling| self.add(Form::Array, is_telling, extent)).is_some();
        }
        let is_matrix = |key: &Arc<str>| node.get(key).and_then(Tree::array).is_some_and(|own| own.lengths().len() > 1);
        if let Some(family) = families(node).into_iter().find(|family| family.keys.iter().all(is_matrix)) {
            self.add(Form::ArrayForEachAxis(family), true, Extent::Take);
        } else if tables::is_table(node) {
            self.add(Form::Table, tables::has_axes(node), Extent::Take);
            return tables::has_axes(node) || node.entries().is_empty();
        } else if !self.has_body_model && arrays::joint_series(node).is_some() {
            self.add(Form::SeriesForEachJoint, true, Extent::Take);
            return true;
        }
        false
    }

    /// Whether a node's members are alike: a list, or a map with numbers or people's names for keys.
    fn is_collection(&self, node: &Tree) -> bool {
        let is_numbered =
            |stem: &str| members(node).nth(1).is_some() || stem.is_empty() || says(stem, PERSON) || says(stem, FRAME);
        let is_by_name = matches!(self.route.last(), Some(Step::Key(key)) if names_people(key))
            && node.entries().iter().all(|(key, value)| !value.is_scalar() && !says(key, POSITIONS));
        !node.items().is_empty() || numbered_stem(node).is_some_and(is_numbered) || is_by_name && node.array().is_none()
    }

    fn search_members(&mut self, nodes: &[&Tree]) {
        let all: Vec<&Tree> = nodes.iter().flat_map(|node| members(node)).map(|(_, member)| member).collect();
        let first_new = self.findings.len();
        let key = if let Some(Step::Key(key)) = self.route.last() { key } else { "" };
        self.levels.push(Level::of(key, nodes));
        self.search_step(Step::Each, &all);
        self.levels.pop();
        if !self.levels.is_empty() {
            return;
        }
        // An outermost list that counts neither frames nor people holds separate takes, or unrelated things.
        let holds_takes =
            |finding: &Finding| matches!(&finding.form, Form::Poses(own) if frames::holds_takes(&own.levels));
        let new = &self.findings[first_new..];
        if new.iter().filter(|own| own.rank == Rank::Likely).all(holds_takes)
            && (new.iter().any(holds_takes) || all.iter().any(|member| holds_an_array(member)))
        {
            self.findings.truncate(first_new);
            for (index, (key, member)) in members(nodes[0]).enumerate() {
                let name = key.map_or_else(|| index.to_string(), str::to_owned);
                self.search_step(Step::Member { index, name }, &[member]);
            }
        }
    }

    fn search_keys(&mut self, nodes: &[&Tree]) {
        let (mut places, mut keys) = (HashMap::new(), Vec::<(Arc<str>, Vec<&Tree>)>::new());
        for (key, value) in nodes.iter().flat_map(|node| node.entries()) {
            if !value.is_scalar() && !value.is_empty() {
                let place = *places.entry(key).or_insert(keys.len());
                keys.extend((place == keys.len()).then(|| (key.clone(), Vec::new())));
                keys[place].1.push(value);
            }
        }
        keys.into_iter().for_each(|(key, values)| self.search_step(Step::Key(key), &values));
    }

    fn search_step(&mut self, step: Step, nodes: &[&Tree]) {
        self.route.push(step);
        self.search(nodes);
        self.route.pop();
    }

    fn add_poses(&mut self, size: Size, has_names: bool) {
        let mut levels = self.levels.clone();
        levels.extend((size.runs > 1).then(|| Level::of_array(size.runs)));
        let trunk = self.route.iter().rposition(|step| *step == Step::Each).map_or(0, |each| each + 1);
        let (route, part) = self.route.split_at(trunk);
        let is_telling = size.points >= MIN_JOINTS && !size.is_flat || last_key(&self.route).is_empty();
        let extent = frames::frame_level(&levels).map_or(Extent::OneFrame, |depth| levels[depth].extent());
        let is_slight = size.points < MIN_JOINTS && !has_names;
        let form = Form::Poses(Poses { parts: vec![part.to_vec()], levels, is_slight });
        self.findings.push(Finding { route: route.to_vec(), form, rank: self.rank(is_telling), extent });
    }

    fn add(&mut self, form: Form, is_telling: bool, extent: Extent) {
        self.findings.push(Finding { route: self.route.clone(), form, rank: self.rank(is_telling), extent });
    }

    fn rank(&self, shape_is_telling: bool) -> Rank {
        let key = last_key(&self.route);
        if is_decoy(key) || self.has_body_model && !says(key, &["joint", "j", "keypoint", "kp", "marker", "position"]) {
            Rank::Decoy
        } else if shape_is_telling || says(key, POSITIONS) {
            Rank::Likely
        } else {
            Rank::Possible
        }
    }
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
            (array.count() / lengths[lengths.len() - 1] <= 4 * MAX_JOINTS).then_some(joints >= MIN_JOINTS)
        }
        _ => None,
    }
}

fn holds_an_array(node: &Tree) -> bool {
    let is_take = |node: &Tree| matches!(node, Tree::Table(_)) || node.array().and_then(array_is_telling).is_some();
    is_take(node) || node.entries().iter().any(|(_, value)| is_take(value))
}

/// Makes one finding of the body, hands and face that stand side by side. With `keep_parts`, each also stays by itself.
pub fn join_parts(findings: Vec<Finding>, keep_parts: bool) -> Vec<Finding> {
    let kind = |finding: &Finding| {
        let Form::Poses(Poses { parts, .. }) = &finding.form else { return None };
        let (part, rest) = split_part(&name(&parts[0]));
        (!part.is_empty()).then(|| (name(&finding.route), finding.route.len(), finding.rank, rest))
    };
    let (mut joined, mut places) = (Vec::<Finding>::new(), std::collections::BTreeMap::new());
    for finding in &findings {
        let place = kind(finding).map_or(joined.len(), |kind| *places.entry(kind).or_insert(joined.len()));
        match (joined.get_mut(place).map(|first| &mut first.form), &finding.form) {
            (Some(Form::Poses(first)), Form::Poses(own)) => first.parts.extend(own.parts.iter().cloned()),
            _ => joined.push(finding.clone()),
        }
    }
    if keep_parts {
        joined.retain(|finding| matches!(&finding.form, Form::Poses(poses) if poses.parts.len() > 1));
        joined.extend(findings);
    }
    joined
}

impl Finding {
    /// What `--select` calls it.
    pub fn name(&self) -> String {
        let last = match &self.form {
            Form::Poses(poses) => poses.parts.iter().map(|part| name(part)).collect::<Vec<_>>().join("+"),
            Form::ArrayForEachAxis(family) => family.keys.join("+"),
            _ => String::new(),
        };
        let whole = format!("{}/{last}", name(&self.route));
        Some(whole.trim_matches('/')).filter(|name| !name.is_empty()).unwrap_or("frames").to_owned()
    }
}

fn name(route: &[Step]) -> String {
    route.iter().filter_map(Step::name).collect::<Vec<_>>().join("/")
}
