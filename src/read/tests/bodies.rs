//! Every reading is tested against the body that it gives, and rare answers need strong evidence.

use glam::Mat3;
use serde_json::{Value, json};

use super::*;
use crate::body::{Anatomy, Digit};
use crate::detect::presets;
use crate::model::{Role, Side, Space, Unit, Up};

fn poses_as(preset: &str) -> Vec<Vec<Vec3>> {
    let body = &demo::recording_as(&presets::find(preset).unwrap()).bodies[0];
    (FIRST_FRAME..FIRST_FRAME + FRAMES).map(|frame| body.pose(frame).points().to_vec()).collect()
}

fn nested(poses: &[Vec<Vec3>]) -> Value {
    poses.iter().map(|pose| pose.iter().map(|point| json!(point.to_array())).collect::<Value>()).collect()
}

fn table(header: &str, poses: impl IntoIterator<Item = Vec<Vec3>>) -> String {
    let line = |pose: Vec<Vec3>| pose.into_iter().map(xyz).collect::<Vec<_>>().join(",") + "\n";
    format!("{header}\n{}", poses.into_iter().map(line).collect::<String>())
}

/// The body, the left hand, the right hand and the face of each frame.
fn parts(preset: &str, face: usize) -> Vec<[Vec<Vec3>; 4]> {
    let skeleton = presets::find(preset).unwrap();
    let parts = |(body, hand): (Vec<Vec3>, Vec<Vec3>)| {
        let [left, right] = Side::BOTH.map(|side| {
            let wrist = body[Anatomy::of(&skeleton).joint(Role::Wrist, side).unwrap()];
            hand.iter().map(|point| *point - hand[0] + wrist).collect()
        });
        let face = (0..face)
            .map(|point| body[0] + 0.05 * Vec3::from_array([1.0, 2.3, 3.7].map(|turn| (turn * point as f32).sin())));
        let face = face.collect();
        [body, left, right, face]
    };
    poses_as(preset).into_iter().zip(poses_as("hand21")).map(parts).collect()
}

#[test]
fn a_whole_body_is_one_person_in_any_usual_order() {
    let sets = [("coco23", 68, "wholebody133"), ("mediapipe33", 468, "holistic543"), ("body25", 0, "openpose67")];
    for ((preset, face, name), order) in
        sets.into_iter().flat_map(|set| [[0, 3, 1, 2], [0, 2, 1, 3], [3, 1, 0, 2]].map(|order| (set, order)))
    {
        let frames = parts(preset, face);
        let poses: Vec<Vec<Vec3>> = frames.iter().map(|parts| order.map(|part| parts[part].clone()).concat()).collect();
        let take = read(nested(&poses).to_string());
        let body = &take.bodies[0];
        assert_eq!((take.bodies.len(), body.skeleton.name.as_str(), take.reading.doubts().next()), (1, name, None));
        let index = Anatomy::of(&body.skeleton).digit(Digit::Index, Side::Right);
        assert_eq!(index.len(), 4, "{name} {order:?}");
        assert!(body.point(0, index[3]).unwrap().distance(frames[0][2][8]) < 1e-4, "{name} {order:?}");
    }
}

#[test]
fn scores_from_0_to_1_are_no_depths_though_the_legs_are_out_of_view() {
    let picture = |[body, left, right, face]: [Vec<Vec3>; 4]| {
        let hips = body[11].midpoint(body[12]);
        let across = (body[5] - body[6]).normalize();
        let point = |(joint, point): (usize, Vec3)| {
            let (place, wave) = (point - hips, (2.3 * joint as f32).sin());
            match joint {
                13..23 => Vec3::new(0.5 + 0.3 * wave, 0.99, 0.1),
                _ => Vec3::new(0.5 + place.dot(across) / 2.0, 0.7 - place.y / 2.0, 0.8 + 0.15 * wave),
            }
        };
        [body, face, left, right].concat().into_iter().enumerate().map(point).collect::<Vec<_>>()
    };
    let poses: Vec<Vec<Vec3>> = parts("coco23", 68).into_iter().map(picture).collect();
    for file in [nested(&poses).to_string(), table("", poses)] {
        let take = read(file);
        assert_eq!((take.reading.space, take.bodies[0].joint_count()), (Space::Flat, 133));
        assert_eq!([12, 13].map(|joint| take.bodies[0].is_guessed(0, joint)), [false, true]);
    }
}

#[test]
fn a_height_on_a_map_is_no_percentage() {
    let lowest = poses().concat().iter().map(|point| point.y).fold(0.0, f32::min);
    let cells = |at: Vec3| format!("{},{},{}", 5e5 + f64::from(at.x), 54e5 - f64::from(at.z), 97.5 + at.y - lowest);
    for header in [xyz_labels(), String::new()] {
        let take = read(format!("{header}\n{}", rows(|_| String::new(), cells)));
        assert_eq!((take.reading.space, take.reading.up), (Space::Solid, Up::Z));
    }
}

#[test]
fn a_flat_row_may_score_the_body_alone_and_have_zeros_for_a_hand() {
    let row = |[body, _, right, _]: &[Vec<Vec3>; 4]| {
        let body = body.iter().flat_map(|at| at.extend(0.9).to_array());
        body.chain([0.0; 63]).chain(right.iter().flat_map(|at| at.to_array())).collect::<Value>()
    };
    let rows = || parts("mediapipe33", 0).iter().map(row).collect::<Vec<_>>();
    for frames in [Value::from(rows()), rows().into_iter().map(|row| json!({ "keypoints": row })).collect()] {
        let take = read(frames.to_string());
        assert_eq!((take.bodies[0].skeleton.name.as_str(), take.reading.doubts().next()), ("holistic75", None));
        assert_eq!([33, 54].map(|joint| take.bodies[0].point(0, joint).is_some()), [false, true]);
    }
}

#[test]
fn parts_under_keys_of_their_own_are_one_person() {
    let points = |pose: &[Vec3]| pose.iter().map(|at| json!({ "x": at.x, "y": at.y, "z": at.z })).collect::<Value>();
    let frame = |[body, left, right, face]: &[Vec<Vec3>; 4]| json!({ "pose_landmarks": points(body), "left_hand_landmarks": points(left), "right_hand_landmarks": points(right), "face_landmarks": points(face) });
    let take = read(parts("mediapipe33", 468).iter().take(5).map(frame).collect::<Value>().to_string());
    assert_eq!((take.bodies.len(), take.bodies[0].skeleton.name.as_str()), (1, "holistic543"));
}

#[test]
fn a_known_set_stays_known_beside_further_points() {
    let with_ball = || {
        poses().into_iter().zip(0..).map(|(pose, frame)| [pose, vec![Vec3::splat(0.1 * frame as f32 + 0.5)]].concat())
    };
    let named = table(&format!("{},ball_x,ball_y,ball_z", xyz_labels()), with_ball());
    for file in [named, nested(&with_ball().collect::<Vec<_>>()).to_string()] {
        let skeleton = &read(file).bodies[0].skeleton;
        assert_eq!((skeleton.name.as_str(), skeleton.joints.len(), skeleton.bones.len()), ("kinect2", 26, 26));
    }
}

#[test]
fn a_colon_or_a_constant_column_makes_no_bodies_of_one_joint() {
    assert_is_the_walk(&read(table(&labels(|name| format!("{name}:X,{name}:Y,{name}:Z")), poses())));
    for header in ["frame,index,x,y,z,landmark_type", "frame,object,x,y,z,class"] {
        let mut text = format!("{header}\n");
        for (frame, pose) in poses().into_iter().enumerate() {
            (0..25).for_each(|joint| writeln!(text, "{frame},{joint},{},0", xyz(pose[joint])).unwrap());
        }
        assert_is_the_walk(&read(text));
    }
}

#[test]
fn joint_angles_are_refused_by_name() {
    let angles = (0..20).map(|angle| format!("hip_flexion_{angle}")).collect::<Vec<_>>().join(",");
    let header = format!("inDegrees=yes\nendheader\npelvis_tx,pelvis_ty,pelvis_tz,{angles},a");
    assert!(refusal(table(&header, poses().into_iter().map(|pose| pose[..8].to_vec()))).contains("joint angles"));
}

#[test]
fn names_on_points_that_form_no_body_are_unsure() {
    let scattered = poses().into_iter().map(|pose| (0..25).map(|joint| pose[joint * 7 % 25]).collect());
    assert_eq!(basis(&read(table(&xyz_labels(), scattered)), Topic::Skeleton), Basis::Unsure);
}

#[test]
fn a_take_beats_an_array_of_settings_and_a_list_of_notes_is_no_take() {
    let flat: Value = poses().iter().map(|pose| pose.iter().flat_map(|at| at.to_array()).collect::<Value>()).collect();
    let offsets = nested(&[vec![Vec3::new(1.0, 2.0, 3.0); 8], vec![Vec3::new(4.0, 2.0, 0.0); 8]]);
    let take = read(
        json!({ "marker_positions": offsets, "trial": flat, "imu_quaternions": vec![[0.0, 0.0, 0.6, 0.8]; 4] })
            .to_string(),
    );
    assert_is_the_walk(&take);
    assert_eq!(
        Vec::from_iter(take.reading.left_out.iter().map(|own| &*own.name)),
        ["marker_positions", "imu_quaternions"]
    );

    let note = |count: usize| json!({ "points": vec![json!({ "xyz": [1, 2, 3] }); count % 3 + 1] });
    assert!(refusal((0..20).map(note).collect::<Value>().to_string()).contains("no joint positions"));
}

#[test]
fn an_array_for_each_marker_is_a_take_however_they_are_named() {
    let series = |joint: usize| poses().iter().map(|pose| json!(pose[joint].to_array())).collect::<Value>();
    let numbered: Value = (0..25).map(|joint| (format!("M{joint:02}"), series(joint))).collect();
    assert_is_the_walk(&read(numbered.to_string()));
    let leg: Value =
        [("hip", 12), ("knee", 13), ("ankle", 14)].into_iter().map(|(name, joint)| (name, series(joint))).collect();
    assert_eq!(read(leg.to_string()).frame_count(), FRAMES);
}

#[test]
fn a_person_on_a_bed_is_not_stood_upright() {
    let still = &poses()[0];
    for along in [Vec3::NEG_Z, Vec3::X, Vec3::Z] {
        let facing = (still[12] - still[16]).cross(Vec3::Y).normalize();
        let turn = Mat3::from_cols(along.cross(Vec3::Y), along, Vec3::Y)
            * Mat3::from_cols(Vec3::Y.cross(facing), Vec3::Y, facing).transpose();
        let lying: Vec<Vec3> = still.iter().map(|point| turn * (*point - still[0]) + Vec3::Y * 0.7).collect();
        assert_eq!(read(table(&xyz_labels(), vec![lying; 10])).reading.up, Up::Y, "{along}");
    }
}

#[test]
fn a_hand_has_a_unit() {
    assert_eq!(read(nested(&poses_as("openxr26")).to_string()).reading.unit, Unit::Metres);
}

#[test]
fn a_detectors_box_before_the_points_leaves_no_doubt() {
    let mut text = String::new();
    for (frame, pose) in poses_as("coco17").into_iter().enumerate() {
        let points: Vec<Vec3> =
            pose.iter().map(|at| Vec3::new(0.5 + 0.2 * at.x + 0.01 * frame as f32, 0.8 - 0.3 * at.y, 0.0)).collect();
        let [low, high] = crate::body::poses::bounds(&points).unwrap();
        let (centre, size) = (low.midpoint(high), high - low);
        let cells = points.iter().zip(frame..).map(|(at, seed)| format!(" {} {} 0.{}", at.x, at.y, 70 + seed * 7 % 29));
        writeln!(text, "{frame} 0 {} {} {} {}{}", centre.x, centre.y, size.x, size.y, cells.collect::<String>())
            .unwrap();
    }
    let take = read(text);
    assert_eq!((take.bodies[0].skeleton.name.as_str(), take.reading.doubts().next()), ("coco17", None));
    assert_eq!(take.reading.frame_numbers, Some([0.0, 1.0]));
}

#[test]
fn a_joint_that_comes_late_is_kept() {
    let (mut text, poses) = ("frame,joint,x,y,z\n".to_owned(), poses());
    for (frame, (joint, name)) in
        (0..140).flat_map(|frame| names().into_iter().enumerate().map(move |own| (frame, own)))
    {
        if joint != 15 || frame > 135 {
            writeln!(text, "{frame},{name},{}", xyz(poses[frame % FRAMES][joint])).unwrap();
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let take = crate::read::load(&crate::read::Source::File(file.path().into()), &ReadOptions::default()).unwrap();
    let (body, foot) = (&take.bodies[0], take.bodies[0].skeleton.joint_named("FootLeft").unwrap());
    assert_eq!((body.point(0, foot), body.point(139, foot), take.warnings.len()), (None, Some(poses[19][15]), 0));
}
