//! Which joints of two skeletons are the same part of a body.

use std::collections::BTreeSet;

use crate::body::{Anatomy, Landmark};
use crate::model::{Role, Side, Skeleton};

/// One place of a body, in the reference and in the other take.
type Match = [Landmark; 2];

/// By name, and by role and side for the parts where no name agrees. In the reference's order.
pub fn matches(skeletons: [&Skeleton; 2]) -> Vec<Match> {
    let (anatomies, named) = (skeletons.map(Anatomy::of), skeletons[0].same_named_joints(skeletons[1]));
    let single = |joints: [usize; 2]| joints.map(|joint| Landmark(vec![joint]));
    // A part of which a joint has been matched by name is settled.
    let settled = named.iter().flat_map(|pair| [0, 1].map(|take| &skeletons[take].joints[pair[take]]));
    let settled: BTreeSet<(Role, Side)> = settled.filter_map(|joint| Some((joint.role?, joint.side))).collect();
    let parts: BTreeSet<(Role, Side)> = anatomies[0].parts().map(|(_, role, side)| (role, side)).collect();
    let mut matches: Vec<Match> = named.into_iter().map(single).collect();
    for &(role, side) in parts.difference(&settled) {
        let all = anatomies.each_ref().map(|anatomy| anatomy.select(|is, on| (is, on) == (role, side)));
        let [Some(ours), Some(theirs)] = all else { continue };
        match role {
            // Chains run from the root outwards in every skeleton; markers around a joint have no such order.
            Role::Spine | Role::Thumb | Role::Finger if ours.0.len() == theirs.0.len() => {
                matches.extend(ours.0.into_iter().zip(theirs.0).map(|pair| single(pair.into())));
            }
            Role::Thumb | Role::Finger => {}
            Role::Spine => matches.push([ours, theirs]),
            _ => matches
                .extend(anatomies[0].landmark(role, side).zip(anatomies[1].landmark(role, side)).map(Match::from)),
        }
    }
    matches.sort_by_key(|[ours, _]| ours.0[0]);
    matches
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
        matches([&ours, &theirs]).into_iter().map(|matched| matched.map(|landmark| landmark.0)).collect()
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
