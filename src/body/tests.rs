use glam::{Quat, Vec3, vec3};

use super::*;
use crate::model::Role::*;
use crate::model::{Role, Side, Skeleton, SkeletonKind};

#[test]
fn the_table_has_every_role_in_order_and_all_hang_from_the_pelvis() {
    assert_eq!(Role::all().count(), Foot as usize + 1);
    for (index, role) in Role::all().enumerate() {
        assert_eq!((role as usize, role.ancestry().last()), (index, Some(Pelvis)));
    }
    assert_eq!(Elbow.rest_direction(Side::Right), Some(Vec3::NEG_X));
    assert_eq!([Finger, Heel, Nose].map(Role::limb), [Some(Limb::Arm), Some(Limb::Leg), None]);
}

/// Markers by name, each where the table has the part that it really lies on, in any unit and axes.
fn lost_among(markers: &[(&str, Role, Side)]) -> Vec<String> {
    let names: Vec<String> = markers.iter().map(|(name, ..)| name.to_string()).collect();
    let mut skeleton =
        Skeleton { joints: names::joints_named(&names), kind: SkeletonKind::Markers, ..Skeleton::default() };
    let arms_down = |role: Role, side| match role.rest_position(side) {
        at if role.limb() == Some(Limb::Arm) => vec3(0.12_f32.copysign(at.x), at.y + 0.1 - at.x.abs(), 0.0),
        at => at,
    };
    let pose = markers.iter().map(|&(_, role, side)| Quat::from_rotation_x(2.0) * arms_down(role, side) * 1700.0);
    let poses = Poses::choose([pose.collect()].into_iter(), 1);
    confirm_roles(&mut skeleton, &poses);
    let has_role = |name: &str| skeleton.joints.iter().any(|joint| joint.name == name && joint.role.is_some());
    assert!(!skeleton.lost_roles.iter().any(|lost| has_role(&lost.joint)));
    skeleton.lost_roles.iter().map(|lost| format!("{} is no {}: {}", lost.joint, lost.role, lost.reason)).collect()
}

const TRUNK: [(&str, Role, Side); 5] = [
    ("LASI", Hip, Side::Left),
    ("RASI", Hip, Side::Right),
    ("C7", Neck, Side::Centre),
    ("STRN", Chest, Side::Centre),
    ("LTOE", Foot, Side::Left),
];
const LEG: [(&str, Role, Side); 2] = [("LKNE", Knee, Side::Left), ("LANK", Ankle, Side::Left)];

#[test]
fn markers_in_their_places_keep_their_roles() {
    assert_eq!(
        lost_among(&[&TRUNK[..], &LEG, &[("LFHD", Head, Side::Left), ("LELB", Elbow, Side::Left)]].concat()),
        [""; 0]
    );
}

#[test]
fn a_hindfoot_is_no_head_however_many_points_it_has() {
    let hindfoot = ["LHDF0", "LHDF1", "LHDF2", "LHDF3"].map(|name| (name, Heel, Side::Left));
    let lost = lost_among(&[&TRUNK[..], &LEG, &hindfoot].concat());
    assert_eq!(lost.len(), 4);
    assert!(lost.iter().all(|why| why.starts_with("LHDF") && why.contains("is no head: too far from")), "{lost:?}");
}

#[test]
fn an_elbow_is_no_knee_and_the_ball_of_a_hand_no_foot() {
    let lost = lost_among(&[&TRUNK[..], &[("LLEL", Elbow, Side::Left)]].concat());
    assert!(matches!(&lost[..], [why] if why.starts_with("LLEL is no knee")), "{lost:?}");
    let lost = lost_among(&[&TRUNK[..], &[LEG[0], ("pLeftBallHand", Hand, Side::Left)]].concat());
    assert!(matches!(&lost[..], [why] if why.starts_with("pLeftBallHand is no foot")), "{lost:?}");
}

#[test]
fn a_cluster_on_the_shank_is_no_knee() {
    let cluster = ["L.Shank.Upper", "L.Shank.Front", "L.Shank.Rear"].map(|name| (name, Knee, Side::Left));
    let lost = lost_among(&[&TRUNK[..], &cluster].concat());
    assert_eq!(lost, ["L.Shank.Upper is no knee: one of a cluster of markers along the bone"]);
}

/// A rig in an A-pose with these names for its trunk, left arm and left leg. `{}` stands for a side's word.
fn rig(trunk: [&str; 6], arm: [&str; 4], leg: [&str; 4], sides: [&str; 2], turn: Quat) -> Skeleton {
    let (mut names, mut parents, mut places) = (vec!["root".to_string()], vec![None], vec![Vec3::ZERO]);
    let mut chain = |from: usize, links: Vec<(String, Vec3)>| {
        for (index, (name, place)) in links.into_iter().enumerate() {
            parents.push(Some(if index == 0 { from } else { names.len() - 1 }));
            names.push(name);
            places.push(turn * place * 100.0);
        }
    };
    chain(
        0,
        trunk.iter().zip([0.95, 1.05, 1.18, 1.32, 1.5, 1.6]).map(|(name, y)| (name.to_string(), Vec3::Y * y)).collect(),
    );
    for (word, x) in sides.into_iter().zip([1.0, -1.0]) {
        let limb = |names: [&str; 4], places: [Vec3; 4]| {
            names.iter().zip(places).map(|(name, at)| (name.replace("{}", word), at.with_x(at.x * x))).collect()
        };
        chain(
            4,
            limb(arm, [vec3(0.03, 1.45, 0.0), vec3(0.18, 1.44, 0.0), vec3(0.38, 1.24, 0.0), vec3(0.56, 1.06, 0.0)]),
        );
        chain(1, limb(leg, [vec3(0.1, 0.92, 0.0), vec3(0.1, 0.5, 0.0), vec3(0.1, 0.09, 0.0), vec3(0.1, 0.02, 0.14)]));
    }
    rig_skeleton(&names, &parents, &places)
}

#[test]
fn every_naming_of_a_rig_gives_the_same_parts() {
    let (ahead, behind) = (Quat::IDENTITY, Quat::from_rotation_y(std::f32::consts::PI));
    let rigs = [
        rig(
            ["mixamorig:Hips", "Spine", "Spine1", "Spine2", "Neck", "Head"],
            ["{}Shoulder", "{}Arm", "{}ForeArm", "{}Hand"],
            ["{}UpLeg", "{}Leg", "{}Foot", "{}ToeBase"],
            ["Left", "Right"],
            ahead,
        ),
        rig(
            ["pelvis", "spine_01", "spine_02", "spine_03", "neck_01", "head"],
            ["clavicle_{}", "upperarm_{}", "lowerarm_{}", "hand_{}"],
            ["thigh_{}", "calf_{}", "foot_{}", "ball_{}"],
            ["l", "r"],
            ahead,
        ),
        rig(
            ["DEF-spine", "DEF-spine.001", "DEF-spine.002", "DEF-spine.003", "DEF-spine.004", "DEF-spine.006"],
            ["DEF-shoulder.{}", "DEF-upper_arm.{}", "DEF-forearm.{}", "DEF-hand.{}"],
            ["DEF-thigh.{}", "DEF-shin.{}", "DEF-foot.{}", "DEF-toe.{}"],
            ["L", "R"],
            ahead,
        ),
        rig(
            ["hips", "spine", "chest", "upperChest", "neck", "head"],
            ["{}Shoulder", "{}UpperArm", "{}LowerArm", "{}Hand"],
            ["{}UpperLeg", "{}LowerLeg", "{}Foot", "{}Toes"],
            ["left", "right"],
            behind,
        ),
        rig(
            ["Hips", "Spine", "Spine1", "Chest", "Neck", "Head"],
            ["{} shoulder", "{} arm", "{} elbow", "{} wrist"],
            ["{} leg", "{} knee", "{} ankle", "{} toe"],
            ["Left", "Right"],
            ahead,
        ),
        rig(["Bone"; 6], ["Bone"; 4], ["Bone"; 4], ["", ""], ahead),
        rig(["Bone"; 6], ["Bone"; 4], ["Bone"; 4], ["", ""], behind),
    ];
    let trunk = [Pelvis, Spine, Spine, Chest, Neck, Head].map(|role| (Some(role), Side::Centre));
    let limbs = Side::BOTH
        .map(|side| [Clavicle, Shoulder, Elbow, Wrist, Hip, Knee, Ankle, Foot].map(|role| (Some(role), side)));
    let expected = [&[(None, Side::Centre)][..], &trunk, limbs.as_flattened()].concat();
    for rig in rigs {
        let found: Vec<_> = rig.joints.iter().map(|joint| (joint.role, joint.side)).collect();
        assert_eq!(found, expected, "{}", rig.joints[8].name);
        let anatomy = Anatomy::of(&rig);
        assert_eq!((anatomy.twin(9), anatomy.fork([8, 16])), (Some(17), Some(4)));
    }
}

#[test]
fn a_contact_fades_with_speed_and_with_height() {
    let weight = |speed, lift| contact_weight(speed, lift, 1.72);
    assert_eq!(
        [weight(0.0, 0.0), weight(0.5, 0.0), weight(0.0, 0.16), weight(f32::NAN, 0.0), weight(0.0, f32::NAN)],
        [1.0, 0.0, 0.0, 0.0, 0.0]
    );
    assert!((weight(0.25, 0.12) - 0.28).abs() < 0.02);
}

#[test]
fn the_tree_starts_at_the_pelvis_and_opens_cycles() {
    let joints = names::joints_named(&["a", "Pelvis", "b", "c"].map(String::from));
    let bones = [[0, 1], [1, 2], [2, 0]].map(|ends| crate::model::Bone { ends, rigid: true }).into();
    let skeleton = Skeleton { joints, bones, ..Skeleton::default() };
    let anatomy = Anatomy::of(&skeleton);
    let parents: Vec<_> = anatomy.outwards().iter().map(|&joint| (joint, anatomy.parent(joint))).collect();
    assert_eq!(parents, [(1, None), (0, Some(1)), (2, Some(1)), (3, None)]);
}
