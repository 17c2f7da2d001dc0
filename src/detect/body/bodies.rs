//! Sorts the points of one row into bodies, by their names.

use itertools::Itertools;

use super::whole_body::{Part, Parts};
use crate::body::names;
use crate::detect::grouped;
use crate::model::{Joint, Role, Side, Skeleton, words};

const BODY_WORDS: [&str; 10] =
    ["person", "body", "subject", "player", "actor", "user", "skeleton", "animal", "p", "id"];
/// The fewest points of a repeated or numbered group that is taken for a body.
const MIN_GROUP: usize = 10;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Group {
    pub name: String,
    /// Where its joints are among the row's points.
    pub points: Vec<usize>,
    /// Empty strings where the file has no names.
    pub joints: Vec<String>,
    /// Where the file keeps the hands or the face apart from the body; otherwise empty.
    pub parts: Parts,
    /// The skeleton that skelplay stored in the file.
    pub stored: Option<Skeleton>,
    /// One for each joint, where the file marks some as hardly ever seen.
    pub usual_confidences: Vec<f32>,
}

impl Group {
    /// These of the points that have `names`.
    pub fn of(name: impl ToString, points: impl Iterator<Item = usize>, names: &[String]) -> Self {
        let (points, joints) = points.map(|point| (point, names[point].clone())).unzip();
        Self { name: name.to_string(), points, joints, ..Self::default() }
    }

    /// Moves the `Anna` of `Anna:Head` from the joints' names to the body's, if they all have it.
    pub fn take_name_from_prefix(&mut self) {
        let Some((name, _)) = self.joints.first().and_then(|joint| joint.split_once(':')) else { return };
        let unprefixed = self.joints.iter().map(|joint| Some(joint.strip_prefix(name)?.strip_prefix(':')?.to_owned()));
        if let Some(joints) = unprefixed.collect() {
            (self.name, self.joints) = (name.to_owned(), joints);
        }
    }
}

/// Knows `Anna:Head`, `person2_head`, `left_hand_4` beside `pose_11`, `Anna_Head` beside `Ben_Head`, a list of names
/// that repeats, and two hands.
pub fn by_name(names: &[String]) -> Vec<Group> {
    let all_large = |groups: &Vec<Group>| groups.iter().all(|group| group.points.len() >= MIN_GROUP);
    let groups = by_prefix(names, |name| name.split_once(':'))
        .or_else(|| by_prefix(names, numbered_body))
        .or_else(|| by_prefix(names, named_part).filter(all_large).filter(|groups| as_one_person(groups).is_some()))
        .or_else(|| by_prefix(names, numbered_joint).filter(all_large))
        .or_else(|| by_prefix(names, |name| name.split_once('_')).filter(all_large).filter(|groups| are_twins(groups)))
        .or_else(|| repeated(names).filter(all_large))
        .or_else(|| two_hands(names).filter(all_large));
    // A face is somebody's, though the body's joints have no prefix.
    let is_one_body = |groups: &[Group]| matches!(groups, [body, face] if body.name.is_empty() && Part::named(&face.name) == Some(Part::Face));
    match groups.filter(|groups| !is_one_body(groups)) {
        Some(groups) => as_one_person(&groups).map_or(groups, |person| vec![person]),
        None => vec![Group::of("", 0..names.len(), names)],
    }
}

fn repeated(names: &[String]) -> Option<Vec<Group>> {
    let period = names.iter().skip(1).position(|name| *name == names[0])? + 1;
    names.chunks(period).all_equal().then(|| in_equal_parts(names, names.len() / period))
}

/// Joins a body with its hands and face.
fn as_one_person(groups: &[Group]) -> Option<Group> {
    let mut person = Group::default();
    for group in groups {
        let part = Part::named(&group.name).filter(|part| person.parts.iter().all(|(other, _)| other != part))?;
        person.parts.push((part, person.points.len()..person.points.len() + group.points.len()));
        person.points.extend(&group.points);
        person.joints.extend_from_slice(&group.joints);
    }
    person.parts.iter().any(|(part, _)| *part == Part::Body).then_some(person)
}

/// Whether the groups have the same joints, and are not the two sides of one body. A side has no sides of its own.
fn are_twins(groups: &[Group]) -> bool {
    let side = |name: &String| Side::split_off(name).0;
    let has_sides = [Side::Left, Side::Right].iter().all(|own| groups[0].joints.iter().any(|name| side(name) == *own));
    groups.iter().all(|group| group.joints == groups[0].joints && (has_sides || side(&group.name) == Side::Centre))
}

pub fn in_equal_parts(names: &[String], count: usize) -> Vec<Group> {
    let each = names.len() / count;
    (0..count).map(|index| Group::of(index + 1, index * each..(index + 1) * each, names)).collect()
}

/// Hands with no body between them come and go on their own.
fn two_hands(names: &[String]) -> Option<Vec<Group>> {
    let joints = names::joints_named(names);
    let is_of_a_hand = |joint: &Joint| {
        joint.side != Side::Centre && matches!(joint.role, Some(Role::Wrist | Role::Hand | Role::Thumb | Role::Finger))
    };
    let hand = |side: Side| Group::of(side.name(), joints.iter().positions(|joint| joint.side == side), names);
    let first = joints.first()?.side;
    joints.iter().all(is_of_a_hand).then(|| vec![hand(first), hand(first.opposite())])
}

/// In a file that skelplay wrote, what stands before a colon is a body, however few its joints.
pub fn as_written(names: &[String]) -> Vec<Group> {
    let groups = prefixed(names, |name| name.split_once(':'));
    groups.filter(|groups| are_joints(groups)).unwrap_or_else(|| by_name(names))
}

fn by_prefix(names: &[String], split: impl Fn(&str) -> Option<(&str, &str)>) -> Option<Vec<Group>> {
    prefixed(names, split).filter(|groups| !are_joints(groups))
}

/// Many bodies of one joint each are one body, unless it is the same joint.
fn are_joints(groups: &[Group]) -> bool {
    groups.iter().all(|group| group.points.len() == 1) && groups.iter().any(|group| group.joints != groups[0].joints)
}

fn prefixed(names: &[String], split: impl Fn(&str) -> Option<(&str, &str)>) -> Option<Vec<Group>> {
    let (bodies, joints): (Vec<&str>, Vec<String>) =
        names.iter().map(|name| split(name).unwrap_or(("", name))).map(|(body, joint)| (body, joint.into())).unzip();
    let has_plain_names = bodies.contains(&"");
    let groups = grouped(bodies.into_iter().zip(0..)).into_iter();
    let groups = groups.map(|(body, points)| Group::of(body, points.into_iter(), &joints)).collect_vec();
    // One stray prefix among plain names is part of that name.
    let is_body = |group: &Group| !group.name.is_empty() && (group.points.len() > 1 || !has_plain_names);
    (groups.len() > 1 && groups.iter().any(is_body)).then_some(groups)
}

fn numbered_body(name: &str) -> Option<(&str, &str)> {
    let [word, number, first, ..] = &words::split(name)[..] else { return None };
    (word.is_in(&BODY_WORDS) && number.number().is_some())
        .then(|| (&name[..number.span.end], &name[first.span.start..]))
}

/// The longest start of a name that names a part: the `right_hand` of `right_hand_thumb_tip`.
fn named_part(name: &str) -> Option<(&str, &str)> {
    let words = words::split(name);
    let mut cuts = words.windows(2).take(3).map(|pair| (&name[..pair[0].span.end], &name[pair[1].span.start..]));
    cuts.rfind(|(start, _)| Part::named(start).is_some())
}

fn numbered_joint(name: &str) -> Option<(&str, &str)> {
    let [.., last, number] = &words::split(name)[..] else { return None };
    number.number().map(|_| (&name[..last.span.end], &name[number.span.start..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bodies(names: impl IntoIterator<Item = impl ToString>) -> Vec<(String, usize)> {
        let names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
        by_name(&names).into_iter().map(|group| (group.name, group.joints.len())).collect()
    }

    #[test]
    fn prefixes_part_bodies() {
        assert_eq!(bodies(["a:Head", "b:Head", "a:Neck"]), [("a".into(), 2), ("b".into(), 1)]);
        assert_eq!(bodies(["person1_nose", "person2_nose"]), [("person1".into(), 1), ("person2".into(), 1)]);
    }

    #[test]
    fn a_common_or_stray_prefix_is_part_of_the_name() {
        assert_eq!(bodies(["rig:Hips", "rig:Spine"]), [(String::new(), 2)]);
        assert_eq!(bodies(["rig:Hips", "spine.001", "spine.002"]), [(String::new(), 3)]);
    }

    #[test]
    fn two_hands_are_two_bodies_unless_an_arm_joins_them() {
        let hand = crate::detect::presets::find("hand21").unwrap().joints;
        let names =
            || ["LEFT", "RIGHT"].iter().flat_map(|side| hand.iter().map(move |joint| format!("{side}_{}", joint.name)));
        assert_eq!(bodies(names()), [("left".into(), 21), ("right".into(), 21)]);
        assert_eq!(bodies(names().chain(["LEFT_ELBOW".into()])).len(), 1);
    }

    #[test]
    fn a_list_that_repeats_is_two_bodies() {
        assert_eq!(bodies((0..24).map(|index| char::from(b'a' + index % 12))), [("1".into(), 12), ("2".into(), 12)]);
    }
}
