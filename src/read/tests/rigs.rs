//! BVH and NTU RGB+D files.

use super::*;

/// A root with the given channels, and a child one unit along x that has position channels.
fn bvh(root_channels: &str, rows: &str) -> String {
    let count = root_channels.split(' ').count();
    format!(
        "HIERARCHY\nROOT rig:Base\n{{\n OFFSET 0 9 0\n CHANNELS {count} {root_channels}\n JOINT tip.001 {{\n  OFFSET 1 0 0\n  \
         CHANNELS 3 Xposition Yposition Zposition\n  End Site\n  {{ OFFSET 1 0 0 }}\n }}\n}}\nMOTION\nFrames: 2\nFrame Time: .01\n{rows}"
    )
}

#[track_caller]
fn assert_at(take: &Recording, frame: usize, joint: usize, expected: [f32; 3]) {
    let point = take.bodies[0].point(frame, joint).unwrap();
    assert!(point.distance(expected.into()) < 1e-5, "{point}");
}

#[test]
fn rotations_apply_in_the_listed_order() {
    let rows = "0 0 1 0 0\n90 90 1 0 0\n";
    assert_at(&read(bvh("Xrotation Zrotation", rows)), 1, 1, [0.0, 9.0, 1.0]);
    assert_at(&read(bvh("Zrotation Xrotation", rows)), 1, 1, [0.0, 10.0, 0.0]);
}

#[test]
fn a_rig_keeps_its_rest_pose_and_rotations() {
    let take = read(bvh("Zrotation", "0 1 0 0\n90 1 0 0\n"));
    let tip = take.bodies[0].skeleton.rest_pose[1];
    assert_eq!((tip.parent, tip.offset), (Some(0), Vec3::X));
    assert!((take.bodies[0].rotations(1).unwrap()[0] * Vec3::X).distance(Vec3::Y) < 1e-6);
}

#[test]
fn position_channels_replace_an_offset_unless_they_are_tiny_beside_it() {
    let replaced = read(bvh("Yposition", "2 1.1 0 0\n2 1.1 0 0\n"));
    assert_at(&replaced, 0, 1, [1.1, 2.0, 0.0]);
    assert_at(&read(bvh("Yposition", "2 0.01 0 0\n2 0.01 0 0\n")), 0, 1, [1.01, 2.0, 0.0]);
    let names: Vec<_> = replaced.bodies[0].skeleton.joints.iter().map(|joint| joint.name.as_str()).collect();
    assert_eq!((names, replaced.reading.fps), (vec!["rig:Base", "tip.001", "tip.001_End"], 100.0));
}

#[test]
fn a_bad_row_keeps_its_slot_and_a_cut_one_is_dropped() {
    let take = read(bvh("Yposition", "2 1 0 0\n2 x 0 0\n2 1 0 0\n2 1"));
    assert_eq!((take.frame_count(), take.bodies[0].pose(1).is_empty()), (3, true));
    assert_eq!(
        take.warnings[..2],
        ["line 17: \"x\" is not a number", "line 19: the row has 2 values, and the hierarchy has 4 channels"]
    );
}

#[test]
fn a_fault_in_the_hierarchy_names_its_line() {
    assert!(refusal(bvh("Wrotation", "")).starts_with("take, line 5: \"Wrotation\" is not a channel"));
    assert!(refusal(bvh("Xrotation", "")).contains("no frames"));
}

#[test]
fn ntu_frames_have_any_number_of_bodies() {
    let body = |id: u64, pose: &[Vec3]| {
        let joints: String =
            pose.iter().map(|point| format!("{} 1 2 3 4 0 0 0 1 2\n", xyz(*point).replace(',', " "))).collect();
        format!("{id} 0 1 1 1 1 0 0.1 0.2 2\n25\n{joints}")
    };
    let frame = |(frame, pose): (usize, &Vec<Vec3>)| match frame {
        0 | 39 => "0\n".to_owned(),
        1..20 => format!("1\n{}", body(7, pose)),
        _ => format!("2\n{}{}", body(8, pose), body(7, pose)),
    };
    let take = read(format!("40\n{}", poses().iter().enumerate().map(frame).collect::<String>()));
    let bodies: Vec<_> =
        take.bodies.iter().map(|body| (body.name.as_str(), body.skeleton.name.as_str(), body.frames())).collect();
    assert_eq!(bodies, [("7", "kinect2", 1..39), ("8", "kinect2", 20..39)]);
    assert_eq!((take.frame_count(), take.warnings.len()), (FRAMES, 0));
    assert_eq!(take.bodies[1].point(25, HEAD), Some(poses()[25][HEAD]));
}
