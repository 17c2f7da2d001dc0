use std::sync::Arc;

use glam::vec3;

use super::*;
use crate::analysis::angles::between;
use crate::analysis::fixtures::{KNEE, LEFT_LEG, edit, noisy, standing};
use crate::demo;
use crate::detect::{presets, skeleton_file};
use crate::model::{Joint, RestJoint, Skeleton, SkeletonKind};

const STYLES: [RigStyle; 2] = [RigStyle::Native, RigStyle::Humanoid];

fn solved(take: &Recording, style: RigStyle) -> (Rig, Fit) {
    Rig::solve(take, &take.bodies[0], 0..take.frame_count(), style).unwrap()
}

fn index(rig: &Rig, role: Role, side: Side) -> usize {
    rig.joints.iter().position(|joint| (joint.role, joint.side) == (Some(role), side)).unwrap()
}

/// Forward kinematics.
fn pose(rig: &Rig, frame: usize) -> Vec<(Vec3, Quat)> {
    let mut placed: Vec<(Vec3, Quat)> = Vec::new();
    for joint in &rig.joints {
        let (origin, turn) = joint.parent.map_or((Vec3::ZERO, Quat::IDENTITY), |parent| placed[parent]);
        let translation = *joint.translations.get(frame).unwrap_or(&joint.offset);
        placed.push((origin + turn * translation, turn * joint.rotations.get(frame).copied().unwrap_or_default()));
    }
    placed
}

/// The furthest that a joint of a limb ever lies from the recorded one.
fn limb_error(rig: &Rig, body: &Body) -> f32 {
    let joints = LIMBS.as_flattened().iter().flat_map(|&role| Side::BOTH.map(|side| (role, side)));
    let error = |frame| {
        let pose = pose(rig, frame);
        let errors = joints.clone().map(|(role, side)| {
            pose[index(rig, role, side)].0.distance(body.point(frame, body.skeleton.find(role, side).unwrap()).unwrap())
        });
        errors.max_by(f32::total_cmp).unwrap()
    };
    body.frames().map(error).max_by(f32::total_cmp).unwrap()
}

/// Degrees.
fn largest_step(rotations: &[Quat]) -> f32 {
    rotations.windows(2).map(|pair| 2.0 * pair[0].dot(pair[1]).min(1.0).acos().to_degrees()).fold(0.0, f32::max)
}

#[test]
fn every_human_preset_gives_a_t_pose_that_follows_the_take() {
    for preset in presets::all().iter().filter(|preset| preset.find(Role::Knee, Side::Left).is_some()) {
        let take = demo::recording_as(preset);
        for style in STYLES {
            let (rig, _) = solved(&take, style);
            let rest = rig.rest_positions();
            let ends = [(Side::Left, LIMBS[0], Vec3::X), (Side::Right, LIMBS[0], Vec3::NEG_X)];
            for (side, [start, _, end], aim) in
                ends.into_iter().chain(Side::BOTH.map(|side| (side, LIMBS[1], Vec3::NEG_Y)))
            {
                let limb = rest[index(&rig, end, side)] - rest[index(&rig, start, side)];
                assert!(between(limb, aim) < 1e-3, "{} {style:?}: {limb}", preset.name);
            }
            assert!(rest[index(&rig, Role::Hip, Side::Left)].x > 0.05, "{} {style:?}", preset.name);
            let error = limb_error(&rig, &take.bodies[0]);
            assert!(error < 0.035, "{} {style:?}: {error}", preset.name);
        }
    }
}

#[test]
fn a_humanoid_has_the_standard_bones_whatever_the_take_has() {
    let (rig, _) = solved(&demo::recording_as(&presets::find("coco17").unwrap()), RigStyle::Humanoid);
    let names: Vec<_> = rig.joints.iter().map(|joint| joint.name.as_str()).collect();
    let standard = "Hips Spine Spine1 Spine2 Neck Head LeftShoulder LeftArm LeftForeArm LeftHand RightShoulder \
        RightArm RightForeArm RightHand LeftUpLeg LeftLeg LeftFoot RightUpLeg RightLeg RightFoot";
    assert_eq!(names.join(" "), standard);
}

#[test]
fn knees_and_elbows_are_hinges_that_bend_the_right_way() {
    let (rig, _) = solved(&demo::recording(), RigStyle::Native);
    for (role, side, hinge) in [(Role::Knee, Side::Left, Vec3::X), (Role::Elbow, Side::Right, Vec3::Y)] {
        let turns = rig.joints[index(&rig, role, side)].rotations.iter().map(|turn| turn.to_scaled_axis());
        let bent: Vec<_> = turns.filter(|turn| turn.length() > 0.7).collect();
        assert!(!bent.is_empty() && bent.iter().all(|turn| between(*turn, hinge) < 0.2), "{role:?}: {bent:?}");
    }
}

#[test]
fn an_arm_keeps_its_twist_while_it_straightens_for_a_moment() {
    let mut take = standing(30.0, 3.0, |_, point| point);
    let body = &mut take.bodies[0];
    let [shoulder, elbow, wrist] = LIMBS[0].map(|role| body.skeleton.find(role, Side::Left).unwrap());
    let start = body.point(0, shoulder).unwrap();
    let out = (start - body.pose(0).part(Role::Shoulder, Side::Right).unwrap()).normalize();
    for frame in body.frames() {
        let bend = ((frame as f32 - 45.0).abs() / 10.0 - 0.3).clamp(0.0, 1.5);
        body.set(frame, elbow, Some(start + out * 0.3));
        body.set(frame, wrist, Some(start + out * (0.3 + 0.25 * bend.cos()) + Vec3::Y * 0.25 * bend.sin()));
    }
    let (rig, _) = solved(&noisy(take, 0.002, 1), RigStyle::Native);
    for frame in 0..rig.times.len() {
        let crook = pose(&rig, frame)[index(&rig, Role::Shoulder, Side::Left)].1 * Vec3::Z;
        assert!(between(crook, Vec3::Y) < 0.15, "frame {frame}: {crook}");
    }
}

#[test]
fn noise_flips_no_joint_of_a_limb_and_no_sign() {
    let (rig, _) = solved(&noisy(demo::recording(), 0.005, 7), RigStyle::Native);
    for joint in rig
        .joints
        .iter()
        .filter(|joint| LIMBS.iter().any(|limb| limb[..2].iter().any(|&role| joint.role == Some(role))))
    {
        assert!(largest_step(&joint.rotations) < 25.0, "{}: {}", joint.name, largest_step(&joint.rotations));
    }
    assert!(rig.joints.iter().all(|joint| largest_step(&joint.rotations) < 180.0));
}

#[test]
fn a_bone_that_collapses_for_a_moment_does_not_flip() {
    let mut take = demo::recording();
    let body = &mut take.bodies[0];
    let [shoulder, elbow, _] = LIMBS[0].map(|role| body.skeleton.find(role, Side::Left).unwrap());
    for (frame, stub) in (150..).zip([Vec3::X, Vec3::Y, Vec3::NEG_X]) {
        body.set(frame, elbow, body.point(frame, shoulder).map(|point| point + 0.03 * stub));
    }
    let (rig, _) = solved(&take, RigStyle::Native);
    let step = largest_step(&rig.joints[index(&rig, Role::Shoulder, Side::Left)].rotations);
    assert!(step < 25.0, "{step}");
}

#[test]
fn gaps_are_bridged_and_counted() {
    let mut take = demo::recording();
    edit(&mut take, 150..154, LEFT_LEG, |_, _| Vec3::NAN);
    edit(&mut take, 0..3, 0..25, |_, _| Vec3::NAN);
    let (rig, fit) = solved(&take, RigStyle::Native);
    assert_eq!(fit.bridged_points, 4 * 4 + 3 * 25);
    assert!(limb_error(&rig, &demo::recording().bodies[0]) < 0.15);
}

#[test]
fn too_few_joints_are_named() {
    let mut take = demo::recording();
    edit(&mut take, 0..360, [KNEE], |_, _| Vec3::NAN);
    let error = Rig::solve(&take, &take.bodies[0], 0..360, RigStyle::Humanoid).unwrap_err().to_string();
    assert!(error.contains("missing: left knee\n"), "{error}");
    assert_eq!(solved(&take, RigStyle::Native).0.joints.len(), 24);
}

/// A take as a BVH file gives it, with a twist of the shin that no position shows.
fn rigged_demo() -> (Recording, Rig) {
    let mut take = demo::recording();
    let (mut rig, _) = solved(&take, RigStyle::Native);
    let knee = index(&rig, Role::Knee, Side::Left);
    rig.joints[knee].rotations.iter_mut().for_each(|turn| *turn *= Quat::from_rotation_y(0.5));
    let joint = |joint: &RigJoint| Joint { name: joint.name.clone(), side: joint.side, role: joint.role };
    let rest_pose = rig.joints.iter().map(|&RigJoint { parent, offset, .. }| RestJoint { parent, offset }).collect();
    let skeleton = Skeleton { joints: rig.joints.iter().map(joint).collect(), rest_pose, ..Skeleton::default() };
    let mut body = Body::new("", Arc::new(skeleton), rig.size);
    for frame in 0..take.frame_count() {
        body.set_pose(frame, &pose(&rig, frame).iter().map(|(point, _)| *point).collect::<Vec<_>>(), &[]);
        let turns = rig.joints.iter().map(|joint| joint.rotations.get(frame).copied().unwrap_or_default());
        body.set_rotations(frame, &turns.collect::<Vec<_>>());
    }
    take.bodies = vec![body];
    (take, rig)
}

#[test]
fn a_files_own_rig_keeps_its_rotations() {
    let (take, original) = rigged_demo();
    let (rig, fit) = solved(&take, RigStyle::Native);
    assert!(fit.is_from_file);
    for (ours, theirs) in rig.joints.iter().zip(&original.joints) {
        assert_eq!((&ours.name, ours.offset), (&theirs.name, theirs.offset));
        assert!(ours.rotations.iter().zip(&theirs.rotations).all(|(a, b)| a.abs_diff_eq(*b, 1e-5)), "{}", ours.name);
    }
}

#[test]
fn a_files_own_rig_follows_points_that_have_moved() {
    let (mut take, _) = rigged_demo();
    take.bodies[0]
        .map_points(|point| Quat::from_rotation_y(0.4) * Quat::from_rotation_x(0.2) * point + vec3(1.0, 0.0, 0.0));
    let (rig, fit) = solved(&take, RigStyle::Native);
    assert!(fit.is_from_file && limb_error(&rig, &take.bodies[0]) < 0.001);
}

#[test]
fn a_files_own_rig_keeps_a_joint_that_slides_by_millimetres() {
    let (mut take, original) = rigged_demo();
    let (body, head) = (&mut take.bodies[0], index(&original, Role::Head, Side::Centre));
    for frame in body.frames() {
        body.set(frame, head, body.point(frame, head).map(|point| point + Vec3::Y * 0.005 * (frame as f32).sin()));
    }
    let (rig, fit) = solved(&take, RigStyle::Native);
    let sliding: Vec<_> = (0..rig.joints.len()).filter(|&joint| !rig.joints[joint].translations.is_empty()).collect();
    assert_eq!(sliding, [0, head]);
    assert!(fit.distances.iter().all(|(_, distance)| *distance < 1e-4), "{:?}", fit.distances);
}

#[test]
fn a_labs_segment_points_get_hips_beside_their_pelvis() {
    let mut take = demo::recording();
    let (names, markers): (Vec<_>, Vec<_>) = [
        ("PEL", "SpineBase"),
        ("LShoulder", "ShoulderLeft"),
        ("RShoulder", "ShoulderRight"),
        ("LKnee", "KneeLeft"),
        ("RKnee", "KneeRight"),
        ("LAnkle", "AnkleLeft"),
        ("RAnkle", "AnkleRight"),
    ]
    .into_iter()
    .unzip();
    let named = skeleton_file::parse(&format!("version = 1\njoints = {names:?}\nbones = []")).unwrap();
    let kinect = take.bodies.remove(0);
    let place = |name: &str| kinect.skeleton.joints.iter().position(|joint| joint.name == name).unwrap();
    let mut body = Body::new("", Arc::new(Skeleton { kind: SkeletonKind::Markers, ..named }), kinect.size);
    for frame in kinect.frames() {
        let points: Vec<_> = markers.iter().map(|name| kinect.point(frame, place(name)).unwrap()).collect();
        body.set_pose(frame, &points, &[]);
    }
    take.bodies.push(body);
    let (rig, _) = solved(&take, RigStyle::Native);
    for (role, name) in [(Role::Hip, "HipLeft"), (Role::Knee, "KneeLeft"), (Role::Ankle, "AnkleLeft")] {
        let error =
            |frame| pose(&rig, frame)[index(&rig, role, Side::Left)].0 - kinect.point(frame, place(name)).unwrap();
        assert!(kinect.frames().all(|frame| error(frame).length() < 0.07), "{name}: {}", error(0));
    }
}
