//! One motion, saved in many ways, is the same world; and what is not a standing person is not taken for one.

use glam::{Mat3, Quat};
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::model::{Unit, Up};
use crate::testing::seeded;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Shape {
    Interleaved,
    WithStates,
    Planar,
    JointRows,
}

fn encode(shape: Shape, has_header: bool, has_time: bool, source_from_world: Mat3) -> String {
    let names = names();
    let time = |text: String| has_time.then_some(text);
    let columns: Vec<(usize, usize)> = match shape {
        Shape::Planar => (0..3).flat_map(|axis| (0..25).map(move |joint| (joint, axis))).collect(),
        Shape::WithStates => (0..25).flat_map(|joint| (0..4).map(move |axis| (joint, axis))).collect(),
        _ => (0..25).flat_map(|joint| (0..3).map(move |axis| (joint, axis))).collect(),
    };
    let mut lines: Vec<Vec<String>> = Vec::new();
    if has_header {
        let wide = columns.iter().map(|&(joint, axis)| format!("{}_{}", names[joint], ["x", "y", "z", "state"][axis]));
        let labels: Vec<String> =
            if shape == Shape::JointRows { ["joint", "x", "y", "z"].map(String::from).into() } else { wide.collect() };
        lines.push(time("time".into()).into_iter().chain(labels).collect());
    }
    for (frame, pose) in poses().into_iter().enumerate() {
        let time = time(format!("{:.3}", frame as f64 / 25.0));
        let cell = |&(joint, axis): &(usize, usize)| (source_from_world * pose[joint]).extend(2.0)[axis].to_string();
        if shape == Shape::JointRows {
            let line = |joint: &[(usize, usize)]| {
                time.iter().chain([&names[joint[0].0]]).cloned().chain(joint.iter().map(cell)).collect()
            };
            lines.extend(columns.chunks(3).map(line));
        } else {
            lines.push(time.into_iter().chain(columns.iter().map(cell)).collect());
        }
    }
    lines.iter().map(|cells| cells.join(",") + "\n").collect()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn every_encoding_gives_the_same_world(
        shape in select(&[Shape::Interleaved, Shape::WithStates, Shape::Planar, Shape::JointRows][..]),
        (has_header, has_time) in any::<(bool, bool)>(),
        (separator, decimal) in select(&[(",", "."), (";", "."), (";", ","), ("\t", ","), ("\t", "."), ("  ", "."), (" ", ",")][..]),
        line_break in select(&["\n", "\r\n", "\r"][..]),
        up in select(Up::all().collect::<Vec<_>>()),
        unit in select(&[Unit::Metres, Unit::Centimetres, Unit::Millimetres][..]),
    ) {
        let text = encode(shape, has_header, has_time, up.world_from_source().transpose() / unit.scale());
        let take = read(text.replace(',', separator).replace('.', decimal).replace('\n', line_break));
        assert_is_the_walk(&take);
        prop_assert_eq!((take.reading.up, take.reading.unit), (up, unit));
        prop_assert_eq!(take.reading.fps, if has_time { 25.0 } else { 30.0 });
    }

    #[test]
    fn noise_is_never_read_with_confidence(
        width in select(&[34_usize, 51, 60, 75, 76, 99, 100][..]),
        values in prop::collection::vec(-1.0_f32..1.0, 2_100),
        motion in select(&[0.01_f32, 1.0][..]),
    ) {
        let cell = |row: usize, column: usize| (values[column] + motion * values[100 * row + column]).to_string();
        let line = |row| (0..width).map(|column| cell(row, column)).collect::<Vec<_>>().join(",") + "\n";
        let reading = crate::read::read("noise", (1..21).map(line).collect::<String>().into(), &ReadOptions::default());
        match reading {
            Ok(take) => prop_assert_eq!(basis(&take, Topic::Layout), Basis::Unsure),
            Err(error) => prop_assert!(error.to_string().contains(&format!("{width} columns do not divide")), "{error}"),
        }
    }
}

#[test]
fn a_person_lying_on_the_floor_is_not_stood_up_in_silence() {
    let still = &demo::recording().bodies[0];
    let centre = still.point(0, 0).unwrap();
    let lying = |(_, point): (usize, Vec3)| {
        xyz(Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2) * (point - centre) + Vec3::new(0.0, 0.12, 2.5))
    };
    let line = |frame| still.pose(frame).present().map(lying).collect::<Vec<_>>().join(",") + "\n";
    let take = read((0..20).map(line).collect::<String>());
    assert_eq!((take.reading.up, basis(&take, Topic::Up)), (Up::Y, Basis::Unsure));
}

#[test]
fn twenty_one_joints_of_a_body_are_neither_a_hand_nor_twenty_joints() {
    let chains = [0, 1, 20, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19];
    let take =
        read(poses().into_iter().map(|pose| chains.map(|joint| xyz(pose[joint])).join(",") + "\n").collect::<String>());
    assert_ne!(take.bodies[0].skeleton.name, "hand21");
    assert_eq!(basis(&take, Topic::Layout), Basis::Unsure);
}

#[test]
fn named_joints_get_their_bones_in_any_order_and_with_some_absent() {
    let kept = [18, 4, 3, 16, 6, 0, 17, 5, 20];
    let header = kept.map(|joint| ["x", "y", "z"].map(|axis| format!("{}.{axis}", names()[joint])).join(","));
    let lines = poses().into_iter().map(|pose| kept.map(|joint| xyz(pose[joint])).join(",") + "\n");
    let take = read(format!("{}\n{}", header.join(","), lines.collect::<String>()));
    let mut bones: Vec<[usize; 2]> =
        take.bodies[0].skeleton.bones.iter().map(|bone| bone.ends.map(|end| kept[end])).collect();
    bones.iter_mut().for_each(|ends| ends.sort_unstable());
    bones.sort_unstable();
    assert_eq!(bones, [[0, 16], [0, 20], [3, 20], [4, 5], [4, 20], [5, 6], [16, 17], [17, 18]]);
}

#[test]
fn a_given_skeleton_takes_in_a_joint_whose_name_it_does_not_know() {
    let mut options = ReadOptions::default();
    options.overrides.skeleton = crate::detect::SkeletonChoice::by_name("kinect2");
    let take = read_with(timed_table().replace("KneeLeft", "Knie"), &options);
    assert_eq!(take.bodies[0].skeleton.bones.len(), 26);
}

#[test]
fn mirror_flips_one_axis_and_level_undoes_a_tilt() {
    let mut options = ReadOptions::default();
    options.overrides.mirror = true;
    assert_is_the_walk(&read_with(rows(|_| String::new(), |point| xyz(point * Vec3::new(-1.0, 1.0, 1.0))), &options));

    (options.overrides.mirror, options.overrides.level) = (false, true);
    let take = read_with(rows(|_| String::new(), |point| xyz(Quat::from_rotation_x(0.4) * point)), &options);
    let spine = take.bodies[0].point(0, 20).unwrap() - take.bodies[0].point(0, 0).unwrap();
    assert!(spine.angle_between(Vec3::Y) < 0.12, "{spine}");
}

#[test]
fn a_person_who_stands_still_high_up_on_a_map_is_upright() {
    let still = &demo::recording().bodies[0];
    let place = |(_, point): (usize, Vec3)| {
        let glam::DVec3 { x, y, z } = point.as_dvec3();
        format!("{},{},{}", 500_000.0 + x, 5_400_000.0 - z, 1_200.0 + y)
    };
    let line = |frame| still.pose(frame).present().map(place).collect::<Vec<_>>().join(",") + "\n";
    let take = read((0..20).map(line).collect::<String>());
    assert_eq!((take.reading.up, take.reading.doubts().next()), (Up::Z, None));
}

#[test]
fn a_z_that_keeps_no_bone_steady_is_pointed_out() {
    let cells = |point: Vec3| {
        let score = 0.7 + 0.3 * (1e4 * point.y).sin();
        xyz(Vec3::new(0.5 + 0.2 * (point.x + 0.3 * (point.z - 3.0)), 0.5 - 0.2 * point.y, score))
    };
    let take = read(format!("{}\n{}", xyz_labels(), rows(|_| String::new(), cells)));
    assert!(take.reading.unit == Unit::None && take.warnings[0].contains("cells=xyc"), "{:?}", take.warnings);
}
