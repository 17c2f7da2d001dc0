use std::sync::Arc;

use glam::vec3;

use super::motion::Fit;
use super::*;
use crate::analysis::angles::between;
use crate::analysis::tests::fixtures::{KNEE, LEFT_LEG, edit, noisy, standing};
use crate::body::{Limb, Measurements};
use crate::demo;
use crate::detect::{presets, skeleton_file};
use crate::model::{Body, Recording, Side, SkeletonKind};

const LIMBS: [[Role; 3]; 2] = [Limb::Arm.joints(), Limb::Leg.joints()];
const STYLES: [RigStyle; 2] = [RigStyle::Native, RigStyle::Humanoid];

fn motion(take: &Recording, options: RigOptions) -> crate::error::Result<Motion> {
    Motion::solve(&Measurements::of(take, &take.bodies[0]), 0..take.frame_count(), options)
}

/// Where the take has it.
fn solved(take: &Recording, style: RigStyle) -> (Rig, Fit) {
    let Motion { rig, fit, .. } =
        motion(take, RigOptions { style, as_recorded: true, ..RigOptions::default() }).unwrap();
    (rig, fit)
}

fn index(rig: &Rig, role: Role, side: Side) -> usize {
    rig.skeleton.find(role, side).unwrap()
}

fn pose(rig: &Rig, frame: usize) -> Vec<(Vec3, Quat)> {
    (0..rig.curves.len()).map(|joint| rig.place(joint, frame)).collect()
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
    rotations.windows(2).map(|pair| 2.0 * pair[0].dot(pair[1]).abs().min(1.0).acos().to_degrees()).fold(0.0, f32::max)
}

#[test]
fn every_human_preset_gives_a_t_pose_that_follows_the_take() {
    for preset in presets::all().iter().filter(|preset| preset.find(Role::Knee, Side::Left).is_some()) {
        let take = demo::recording_as(preset);
        for style in STYLES {
            let (rig, _) = solved(&take, style);
            let rest = rest_positions(&rig.skeleton);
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
    let names: Vec<_> = rig.skeleton.joints.iter().map(|joint| joint.name.as_str()).collect();
    let standard = "Hips Spine Spine1 Spine2 Neck Head LeftShoulder LeftArm LeftForeArm LeftHand RightShoulder \
        RightArm RightForeArm RightHand LeftUpLeg LeftLeg LeftFoot RightUpLeg RightLeg RightFoot";
    assert_eq!(names.join(" "), standard);
}

#[test]
fn knees_and_elbows_are_hinges_that_bend_the_right_way() {
    let (rig, _) = solved(&demo::recording(), RigStyle::Native);
    for (role, side) in [(Role::Knee, Side::Left), (Role::Elbow, Side::Right)] {
        let (axis, forwards) = (role.rest_direction(side).unwrap(), role.part().hinge.unwrap());
        let bones = rig.curves[index(&rig, role, side)].rotations.iter().map(|&turn| turn * axis);
        let bent: Vec<_> = bones.filter(|&bone| between(bone, axis) > 0.7).collect();
        assert!(!bent.is_empty() && bent.iter().all(|bone| between(bone.reject_from(axis), forwards) < 0.2), "{role}");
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
fn noise_flips_no_joint_of_a_limb() {
    let (rig, _) = solved(&noisy(demo::recording(), 0.005, 7), RigStyle::Native);
    for (role, side) in LIMBS.iter().flat_map(|limb| &limb[..2]).flat_map(|&role| Side::BOTH.map(|side| (role, side))) {
        let step = largest_step(&rig.curves[index(&rig, role, side)].rotations);
        assert!(step < 35.0, "{side:?} {role}: {step}");
    }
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
    let step = largest_step(&rig.curves[index(&rig, Role::Shoulder, Side::Left)].rotations);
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
    let error =
        motion(&take, RigOptions { style: RigStyle::Humanoid, ..RigOptions::default() }).err().unwrap().to_string();
    assert!(error.contains("missing: left knee\n"), "{error}");
    assert_eq!(solved(&take, RigStyle::Native).0.curves.len(), 24);
}

/// A take as a BVH file gives it, with a twist of the shin that no position shows.
fn rigged_demo() -> (Recording, Rig) {
    let mut take = demo::recording();
    let (mut rig, _) = solved(&take, RigStyle::Native);
    let knee = index(&rig, Role::Knee, Side::Left);
    rig.curves[knee].rotations.iter_mut().for_each(|turn| *turn *= Quat::from_rotation_y(0.5));
    let mut body = Body::new("", Arc::new(rig.skeleton.clone()), rig.size);
    for frame in 0..take.frame_count() {
        body.set_pose(frame, &pose(&rig, frame).iter().map(|(point, _)| *point).collect::<Vec<_>>(), &[]);
        let turns = rig.curves.iter().map(|joint| joint.rotations.get(frame).copied().unwrap_or_default());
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
    assert_eq!(rig.skeleton, original.skeleton);
    for (joint, (ours, theirs)) in rig.curves.iter().zip(&original.curves).enumerate() {
        assert!(ours.rotations.iter().zip(&theirs.rotations).all(|(a, b)| a.abs_diff_eq(*b, 1e-5)), "{joint}");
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
    let sliding: Vec<_> = (0..rig.curves.len()).filter(|&joint| !rig.curves[joint].translations.is_empty()).collect();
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

/// The demo as a sensor sees it from 1.2 m up, 3 m away and at an angle.
fn seen_by_a_sensor() -> Recording {
    let mut take = demo::recording();
    take.bodies[0].map_points(|point| Quat::from_rotation_y(2.5) * point + vec3(0.4, -1.2, -3.0));
    take
}

fn heights(rig: &Rig, role: Role) -> Vec<f32> {
    let lower = |frame| {
        Side::BOTH.map(|side| rig.place(index(rig, role, side), frame).0.y).into_iter().fold(f32::MAX, f32::min)
    };
    (0..rig.times.len()).map(lower).collect()
}

#[test]
fn a_rig_stands_on_the_floor_at_the_origin_and_faces_forwards() {
    for style in STYLES {
        let rig = motion(&seen_by_a_sensor(), RigOptions { style, ..RigOptions::default() }).unwrap().rig;
        let (hips, turn) = rig.place(0, 0);
        assert!(
            hips.with_y(0.0).length() < 0.03 && between(turn * Vec3::Z, Vec3::Z) < 0.27,
            "{style:?}: {hips} {turn}"
        );
        let toes = crate::model::stats::median(heights(&rig, Role::Foot)).unwrap();
        assert!((0.0..0.04).contains(&toes), "{style:?}: {toes}");
        let lowest = rest_positions(&rig.skeleton).iter().map(|place| place.y).fold(f32::MAX, f32::min);
        assert!((0.0..0.04).contains(&lowest), "{style:?}: {lowest}");
    }
}

#[test]
fn the_feet_carry_a_take_whose_hips_are_pinned_to_the_origin() {
    let (mut take, options) = (demo::recording(), RigOptions::default());
    let body = &mut take.bodies[0];
    for frame in body.frames() {
        let points: Vec<_> =
            body.pose(frame).points().iter().map(|point| *point - body.point(frame, 0).unwrap()).collect();
        body.set_pose(frame, &points, &[]);
    }
    take.reading.root_relative = true;
    let [carried, true_to_life] = [take, demo::recording()].map(|take| motion(&take, options).unwrap().rig);
    assert!(heights(&carried, Role::Foot).iter().all(|height| (-0.01..0.08).contains(height)));
    let [ours, theirs] = [&carried, &true_to_life].map(|rig| rig.place(0, 180).0.with_y(0.0));
    assert!(theirs.length() > 1.0 && ours.distance(theirs) < 0.2 * theirs.length(), "{ours} for {theirs}");
}

#[test]
fn the_rest_pose_does_not_depend_on_the_takes_posture() {
    let mut bowed = demo::recording();
    let body = &mut bowed.bodies[0];
    let (neck, head) =
        (body.skeleton.find(Role::Neck, Side::Centre).unwrap(), body.skeleton.find(Role::Head, Side::Centre).unwrap());
    for frame in body.frames() {
        let [from, to] = [neck, head].map(|joint| body.point(frame, joint).unwrap());
        let left = body.pose(frame).part(Role::Hip, Side::Left).unwrap() - body.point(frame, 0).unwrap();
        body.set(frame, head, Some(from + Quat::from_axis_angle(left.normalize(), 0.8) * (to - from)));
    }
    for style in STYLES {
        let [upright, bowed] = [&demo::recording(), &bowed].map(|take| solved(take, style).0.skeleton.rest_pose);
        assert!(upright.iter().zip(bowed).skip(1).all(|(a, b)| between(a.offset, b.offset) < 0.01), "{style:?}");
    }
}

#[test]
fn a_knee_never_bends_backwards() {
    let mut take = standing(30.0, 1.0, |_, point| point);
    let body = &take.bodies[0];
    let leftwards =
        body.pose(0).part(Role::Hip, Side::Left).unwrap() - body.pose(0).part(Role::Hip, Side::Right).unwrap();
    edit(&mut take, 0..30, [KNEE], |_, point| point - 0.15 * leftwards.cross(Vec3::Y).normalize());
    for style in STYLES {
        let rig = motion(&take, RigOptions { style, ..RigOptions::default() }).unwrap().rig;
        let shin = rig.rotation(index(&rig, Role::Knee, Side::Left), 15) * Vec3::NEG_Y;
        assert!(shin.z < 1e-3 && shin.x.abs() < 1e-3, "{style:?}: {shin}");
    }
}

#[test]
fn a_loop_is_one_stride_with_no_seam() {
    let mut take = demo::recording();
    take.keep(110..250);
    for in_place in [false, true] {
        let rig = motion(&take, RigOptions { looped: true, in_place, ..RigOptions::default() }).unwrap().rig;
        let last = rig.times.len() - 1;
        assert!((0.8..1.5).contains(&rig.times[last]), "{}", rig.times[last]);
        assert!(
            (0..rig.curves.len()).all(|joint| rig.rotation(joint, 0).dot(rig.rotation(joint, last)).abs() > 0.99999)
        );
        let travel = rig.place(0, last).0 - rig.place(0, 0).0;
        assert!(
            travel.y.abs() < 1e-4 && if in_place { travel.length() < 1e-4 } else { travel.length() > 0.5 },
            "{travel}"
        );
    }
}

#[test]
fn in_place_takes_out_a_walks_travel_and_leaves_a_sway() {
    let options = RigOptions { in_place: true, ..RigOptions::default() };
    let farthest = |take: &Recording| {
        let rig = motion(take, options).unwrap().rig;
        (0..rig.times.len()).map(|frame| rig.place(0, frame).0.with_y(0.0).length()).fold(0.0, f32::max)
    };
    assert!(farthest(&demo::recording()) < 0.2);
    let swaying = standing(30.0, 4.0, |seconds, point| point + Vec3::X * 0.15 * seconds.sin() * point.y.min(0.9));
    assert!(farthest(&swaying) > 0.12);
}

#[test]
fn one_frame_and_two_give_a_rig() {
    for (frames, style) in [(1, RigStyle::Native), (1, RigStyle::Humanoid), (2, RigStyle::Humanoid)] {
        let mut take = demo::recording();
        take.keep(0..frames);
        for (looped, in_place) in [(false, true), (true, false)] {
            let rig = motion(&take, RigOptions { style, looped, in_place, ..RigOptions::default() }).unwrap().rig;
            assert!(pose(&rig, frames - 1).iter().all(|(place, turn)| place.is_finite() && turn.is_finite()));
        }
    }
}

#[test]
fn an_arm_whose_bend_changes_sides_in_one_frame_does_not_flip() {
    let mut take = standing(30.0, 2.0, |_, point| point);
    let body = &mut take.bodies[0];
    let [shoulder, elbow, wrist] = LIMBS[0].map(|role| body.skeleton.find(role, Side::Left).unwrap());
    let start = body.point(0, shoulder).unwrap();
    let out = (start - body.point(0, body.skeleton.find(Role::Shoulder, Side::Right).unwrap()).unwrap()).normalize();
    for frame in body.frames() {
        body.set(frame, elbow, Some(start + out * 0.3));
        body.set(frame, wrist, Some(start + out * 0.45 + Vec3::Y * if frame < 30 { 0.2 } else { -0.2 }));
    }
    let rig = motion(&take, RigOptions::default()).unwrap().rig;
    let step = largest_step(&rig.curves[index(&rig, Role::Shoulder, Side::Left)].rotations);
    assert!(step < 45.0, "{step}");
}
