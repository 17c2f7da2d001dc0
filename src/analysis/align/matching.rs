//! Which joints of two skeletons are the same part of a body.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::model::{Role, Side, Skeleton};

/// Joints of the reference and of the other take whose means are one place. Most hold one joint each.
#[derive(Debug, Clone, PartialEq)]
pub struct Match {
    pub joints: [Vec<usize>; 2],
}

impl Match {
    /// The mean of the joints on one side of the match, unless one is missing.
    #[inline]
    pub fn place(&self, side: usize, point: impl Fn(usize) -> Option<Vec3>) -> Option<Vec3> {
        match self.joints[side][..] {
            [joint] => point(joint),
            ref joints => Some(joints.iter().map(|&joint| point(joint)).sum::<Option<Vec3>>()? / joints.len() as f32),
        }
    }
}

/// By name, and by role and side for the parts where no name agrees. In the reference's order.
pub fn matches(skeletons: [&Skeleton; 2]) -> Vec<Match> {
    let named = skeletons[0].same_named_joints(skeletons[1]).into_iter();
    let mut matches: Vec<Match> = named.map(|joints| Match { joints: joints.map(|joint| vec![joint]) }).collect();
    let mut parts: BTreeMap<(Role, Side), [Vec<usize>; 2]> = BTreeMap::new();
    for (side, skeleton) in skeletons.into_iter().enumerate() {
        for (index, joint) in skeleton.joints.iter().enumerate() {
            if let Some(role) = joint.role.filter(|_| !skeleton.is_virtual(index)) {
                parts.entry((role, joint.side)).or_default()[side].push(index);
            }
        }
    }
    // A part of which a joint has been matched by name is settled.
    for named in &matches {
        for (side, skeleton) in skeletons.into_iter().enumerate() {
            let joint = &skeleton.joints[named.joints[side][0]];
            if let Some(role) = joint.role {
                parts.remove(&(role, joint.side));
            }
        }
    }
    for ((role, _), [ours, theirs]) in parts.into_iter().filter(|(_, sides)| !sides.iter().any(Vec::is_empty)) {
        match role {
            // Chains run from the root outwards in every skeleton; markers around a joint have no such order.
            Role::Spine | Role::Thumb | Role::Finger if ours.len() == theirs.len() => {
                matches.extend(ours.into_iter().zip(theirs).map(|(a, b)| Match { joints: [vec![a], vec![b]] }));
            }
            Role::Thumb | Role::Finger => {}
            Role::Spine => matches.push(Match { joints: [ours, theirs] }),
            _ => matches.push(Match { joints: [place_of(skeletons[0], ours), place_of(skeletons[1], theirs)] }),
        }
    }
    matches.sort_by_key(|matched| matched.joints[0][0]);
    matches
}

/// Markers surround their joint. A rig's further joints of one part lie beyond it, as the tip of a toe does.
fn place_of(skeleton: &Skeleton, mut joints: Vec<usize>) -> Vec<usize> {
    if skeleton.is_anatomical() {
        joints.truncate(1);
    }
    joints
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Joint, SkeletonKind};

    fn matched(ours: &[(&str, Option<Role>)], theirs: &[(&str, Option<Role>)]) -> Vec<[Vec<usize>; 2]> {
        let [ours, theirs] = [ours, theirs].map(|joints| Skeleton {
            joints: joints.iter().map(|&(name, role)| Joint { name: name.into(), side: Side::Left, role }).collect(),
            kind: SkeletonKind::Markers,
            ..Skeleton::default()
        });
        matches([&ours, &theirs]).into_iter().map(|matched| matched.joints).collect()
    }

    #[test]
    fn names_match_in_any_order_and_spelling() {
        assert_eq!(
            matched(&[("Box_1", None), ("lid", None)], &[("Anna:LID", None), ("box 1", None)]),
            [[[0], [1]], [[1], [0]]]
        );
    }

    #[test]
    fn a_name_that_means_another_part_gives_way_to_the_role() {
        let kinect = [("Ankle", Some(Role::Ankle)), ("Foot", Some(Role::Foot))];
        assert_eq!(
            matched(&kinect, &[("Foot", Some(Role::Ankle)), ("Toe", Some(Role::Foot))]),
            [[[0], [0]], [[1], [1]]]
        );
    }

    #[test]
    fn markers_around_a_knee_stand_for_it_together_but_fingers_do_not() {
        let (knee, finger) = (Some(Role::Knee), Some(Role::Finger));
        let found =
            matched(&[("Knee", knee), ("Tip", finger)], &[("FLE", knee), ("FME", knee), ("a", finger), ("b", finger)]);
        assert_eq!(found, [[vec![0], vec![0, 1]]]);
    }
}
