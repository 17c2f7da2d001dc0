use std::sync::Arc;

use glam::{Quat, Vec3, vec3};

use super::*;
use crate::detect::skeleton_file;
use crate::model::{Skeleton, SkeletonKind};

/// Degrees by which the left limbs and the trunk are turned from standing.
#[derive(Default, Clone, Copy)]
struct Posture {
    hip: [f32; 2],
    knee: f32,
    ankle: f32,
    shoulder: [f32; 2],
    elbow: f32,
    trunk: [f32; 2],
}

fn forwards(degrees: f32) -> Quat {
    Quat::from_rotation_x(-degrees.to_radians())
}

fn leftwards(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

fn joints(posture: Posture) -> Vec<(String, Vec3)> {
    let trunk = forwards(-posture.trunk[0]) * leftwards(posture.trunk[1]);
    let mut points = Vec::new();
    for (side, x, posture) in [("Left", 1.0, posture), ("Right", -1.0, Posture::default())] {
        let thigh = forwards(posture.hip[0]) * leftwards(posture.hip[1]);
        let shank = thigh * forwards(-posture.knee);
        let arm = trunk * forwards(posture.shoulder[0]) * leftwards(posture.shoulder[1]);
        let (hip, shoulder) = (vec3(0.1 * x, 1.0, 0.0), Vec3::Y + trunk * vec3(0.19 * x, 0.45, 0.0));
        let (knee, elbow) = (hip - thigh * Vec3::Y * 0.44, shoulder - arm * Vec3::Y * 0.3);
        let ankle = knee - shank * Vec3::Y * 0.43;
        let [heel, toe] = [-0.05, 0.15].map(|z| ankle + shank * forwards(posture.ankle) * vec3(0.0, -0.07, z));
        let wrist = elbow - arm * forwards(posture.elbow) * Vec3::Y * 0.26;
        let names = ["Hip", "Knee", "Ankle", "Heel", "Toe", "Shoulder", "Elbow", "Wrist"];
        let names = names.map(|name| format!("{side}{name}"));
        points.extend(names.into_iter().zip([hip, knee, ankle, heel, toe, shoulder, elbow, wrist]));
    }
    points
}

/// One frame, facing an arbitrary way.
fn body(kind: SkeletonKind, points: Vec<(String, Vec3)>) -> Body {
    let (names, points): (Vec<_>, Vec<_>) = points.into_iter().unzip();
    let named = skeleton_file::parse(&format!("version = 1\njoints = {names:?}\nbones = []")).unwrap();
    let skeleton = Skeleton { kind, ..named };
    let mut body = Body::new("", Arc::new(skeleton), 1.75);
    body.set_pose(0, &points, &[]);
    body.map_points(|point| Quat::from_rotation_y(2.2) * point);
    body
}

/// Every angle that is not listed must be 0.
#[track_caller]
fn assert_angles(body: &Body, expected: &[(&str, f32)], tolerance: f32) {
    for curve in Goniometer::of(body).curves(body, 1) {
        let name = curve.angle.to_string();
        let wanted = expected.iter().find(|(listed, _)| *listed == name).map_or(0.0, |(_, degrees)| *degrees);
        assert!((curve.degrees[0] - wanted).abs() < tolerance, "{name} is {}, not {wanted}", curve.degrees[0]);
    }
}

#[test]
fn standing_upright_gives_sixteen_angles_of_zero() {
    let body = body(SkeletonKind::Joints, joints(Posture::default()));
    assert_eq!(Goniometer::of(&body).curves(&body, 1).len(), 16);
    assert_angles(&body, &[], 0.01);
}

#[test]
fn a_leg_gives_its_angles_with_their_signs() {
    let posture = Posture { hip: [100.0, 20.0], knee: 120.0, ankle: -15.0, ..Posture::default() };
    let expected = [
        ("hip_flexion_l", 100.0),
        ("hip_abduction_l", 20.0),
        ("knee_flexion_l", 120.0),
        ("ankle_dorsiflexion_l", -15.0),
    ];
    assert_angles(&body(SkeletonKind::Joints, joints(posture)), &expected, 0.01);
}

#[test]
fn an_overextended_knee_is_negative() {
    assert_angles(
        &body(SkeletonKind::Joints, joints(Posture { knee: -8.0, ..Posture::default() })),
        &[("knee_flexion_l", -8.0)],
        0.01,
    );
}

#[test]
fn an_arm_above_the_shoulder_stays_in_its_own_plane() {
    for (shoulder, name) in [([140.0, 0.0], "shoulder_flexion_l"), ([0.0, 140.0], "shoulder_abduction_l")] {
        let body = body(SkeletonKind::Joints, joints(Posture { shoulder, elbow: 30.0, ..Posture::default() }));
        assert_angles(&body, &[(name, 140.0), ("elbow_flexion_l", 30.0)], 0.01);
    }
}

#[test]
fn the_trunk_is_measured_from_the_vertical() {
    let bowing = body(SkeletonKind::Joints, joints(Posture { trunk: [30.0, 0.0], ..Posture::default() }));
    assert_angles(&bowing, &[("trunk_flexion", 30.0), ("hip_flexion_l", 30.0), ("hip_flexion_r", 30.0)], 0.01);
    assert_angles(
        &body(SkeletonKind::Joints, joints(Posture { trunk: [0.0, 10.0], ..Posture::default() })),
        &[("trunk_lean", 10.0)],
        0.01,
    );
}

#[test]
fn a_foot_without_a_heel_is_level_where_it_stands() {
    let mut points = joints(Posture::default());
    points.retain(|(name, _)| !name.ends_with("Heel"));
    assert_angles(&body(SkeletonKind::Joints, points), &[], 0.01);
}

#[test]
fn markers_on_the_skin_give_the_angles_of_the_joints_inside() {
    let mut points = joints(Posture { hip: [30.0, 0.0], knee: 9.0, ..Posture::default() });
    points.retain(|(name, _)| !name.ends_with("Hip"));
    for (name, point) in &mut points {
        let depth =
            [("Knee", 0.058), ("Ankle", 0.044)].iter().find(|(joint, _)| name.ends_with(joint)).map_or(0.0, |d| d.1);
        point.x += depth * point.x.signum();
    }
    let pelvis =
        [("LASI", vec3(0.135, 0.08, 0.05)), ("RASI", vec3(-0.135, 0.08, 0.05)), ("SACR", vec3(0.0, 0.08, -0.13))];
    points.extend(pelvis.map(|(name, point)| (name.into(), Vec3::Y + forwards(-10.0) * point)));
    // An inner marker that was taken off must not cost the knee.
    points.push(("L.Knee.Medial".into(), Vec3::NAN));
    let body = body(SkeletonKind::Markers, points);
    assert_eq!(Goniometer::of(&body).curves(&body, 1).len(), 16);
    assert_angles(&body, &[("hip_flexion_l", 30.0), ("knee_flexion_l", 9.0)], 1.0);
}

#[test]
fn a_missing_joint_costs_only_its_own_angles() {
    let mut body = body(SkeletonKind::Joints, joints(Posture::default()));
    body.set(0, body.skeleton.find(Role::Wrist, Side::Left).unwrap(), None);
    let goniometer = Goniometer::of(&body);
    let lost: Vec<_> = Angle::all().filter(|&angle| goniometer.measure(body.pose(0), angle).is_none()).collect();
    assert_eq!(lost, [Angle { movement: Movement::ElbowFlexion, side: Side::Left }]);
}

#[test]
fn an_asis_marker_that_is_never_seen_is_mirrored_from_the_other() {
    for lost in ["LASI", "RASI"] {
        let mut points = joints(Posture::default());
        points.retain(|(name, _)| !name.ends_with("Hip"));
        let pelvis = [("LASI", 0.135, 0.05), ("RASI", -0.135, 0.05), ("LPSI", 0.05, -0.13), ("RPSI", -0.05, -0.13)];
        points.extend(pelvis.map(|(name, x, z)| (name.into(), vec3(x, 1.08, z))));
        let whole = body(SkeletonKind::Markers, points.clone());
        points.iter_mut().filter(|(name, _)| name == lost).for_each(|(_, point)| *point = Vec3::NAN);
        let [expected, found] = [whole, body(SkeletonKind::Markers, points)]
            .map(|body| CentreFinder::of(&body).locate(body.pose(0)).sides.map(|side| side.hip));
        assert!((0..2).all(|side| found[side].distance(expected[side]) < 1e-4), "{lost}: {found:?}, {expected:?}");
    }
}
