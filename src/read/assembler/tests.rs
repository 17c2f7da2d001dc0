//! Batches of points become the right take, whatever their skeleton, axes, unit and faults.

use glam::{Mat3, Quat, Vec3};

use super::*;
use crate::container::{Metadata, Stamps};
use crate::demo;
use crate::detect::presets;
use crate::model::{Basis, Decision, RestJoint, Role, Skeleton, TimestampFault, Topic, Unit, Up};

const FPS: f64 = 30.0;

/// Every ninth pose of the demo.
fn poses_of(preset: &Skeleton) -> Vec<Vec<Vec3>> {
    let body = &demo::recording_as(preset).bodies[0];
    body.frames().step_by(9).map(|frame| body.pose(frame).points().to_vec()).collect()
}

fn kinect() -> (Declared, Vec<Vec<Vec3>>) {
    let preset = presets::find("kinect2").unwrap();
    (declared(preset.joints.iter().map(|joint| joint.name.clone()).collect()), poses_of(&preset))
}

fn declared(names: Vec<String>) -> Declared {
    let layout = Decision::new(Topic::Layout, "fixed", Basis::Declared, "");
    let metadata = Metadata { names, stamps_are: Stamps::Times(Some(1.0)), ..Metadata::default() };
    Declared::new("table", layout, None, metadata).unwrap()
}

fn batch(poses: &[Vec<Vec3>], stamp: impl Fn(usize) -> f64) -> Batch {
    let mut batch = Batch::new(poses[0].len());
    for (frame, pose) in poses.iter().enumerate() {
        batch.push(Record { stamp: stamp(frame), line: Some(frame as u64 + 2), ..Record::NEXT }, pose, &[]).unwrap();
    }
    batch
}

fn evenly(frame: usize) -> f64 {
    frame as f64 / FPS
}

fn assemble(declared: &Declared, mut batch: Batch, options: &ReadOptions) -> Recording {
    batch.is_last = true;
    let mut assembler = Assembler::new("take", declared, &batch, options, false).unwrap();
    assembler.add(&batch).unwrap();
    assembler.take()
}

fn read(declared: &Declared, poses: &[Vec<Vec3>]) -> Recording {
    assemble(declared, batch(poses, evenly), &ReadOptions::default())
}

fn read_timed(stamp: impl Fn(usize) -> f64) -> Recording {
    let (declared, poses) = kinect();
    assemble(&declared, batch(&poses, stamp), &ReadOptions::default())
}

fn mapped(poses: &[Vec<Vec3>], map: impl Fn(Vec3) -> Vec3) -> Vec<Vec<Vec3>> {
    poses.iter().map(|pose| pose.iter().copied().map(&map).collect()).collect()
}

#[test]
fn every_preset_is_detected_in_every_up_axis_and_unit_with_or_without_names() {
    let mut misread = Vec::new();
    for preset in presets::all() {
        let (poses, names) = (poses_of(preset), preset.joints.iter().map(|joint| joint.name.clone()));
        let files = [declared(names.collect()), declared(vec![String::new(); preset.joints.len()])];
        for (up, unit) in
            Up::all().flat_map(|up| [Unit::Metres, Unit::Centimetres, Unit::Millimetres].map(|unit| (up, unit)))
        {
            let source_from_world = up.world_from_source().transpose() * unit.scale().recip();
            let poses = mapped(&poses, |point| source_from_world * point);
            for file in &files {
                let Recording { reading, bodies, .. } = read(file, &poses);
                // A hand has no up and no stature of its own.
                let is_placed =
                    (reading.up, reading.unit) == (up, unit) || preset.with_role(Role::Hip).next().is_none();
                if bodies[0].skeleton.name != preset.name || !is_placed || reading.doubts().next().is_some() {
                    misread.push(format!("{} {up} {unit}: {:?}", preset.name, &reading.decisions[1..4]));
                }
            }
        }
    }
    assert!(misread.is_empty(), "{} are misread:\n{}", misread.len(), misread.join("\n"));
}

#[test]
fn a_person_with_a_tail_keeps_their_roles_but_an_animal_with_their_names_does_not() {
    let (mut declared, poses) = kinect();
    declared.metadata.names[24] = "PonyTail".into();
    let knees = |poses: &[Vec<Vec3>]| read(&declared, poses).bodies[0].skeleton.with_role(Role::Knee).count();
    assert_eq!(knees(&poses), 2);
    let unhuman: Vec<Vec<Vec3>> =
        poses.iter().map(|pose| (0..25).map(|joint| pose[joint * 7 % 25]).collect()).collect();
    let take = assemble(&declared, batch(&unhuman, evenly), &ReadOptions::default());
    assert!(!take.bodies[0].skeleton.is_anatomical());
}

#[test]
fn a_sentinel_is_a_lost_joint_but_a_point_near_one_is_not() {
    let (declared, mut poses) = kinect();
    poses[3][..4].copy_from_slice(&[
        Vec3::NEG_ONE,
        Vec3::new(-1.0, -1.0, 0.0),
        Vec3::splat(-9999.0),
        Vec3::new(-1.0, -1.0, 2.0),
    ]);
    let take = read(&declared, &poses);
    assert_eq!([0, 1, 2, 3].map(|joint| take.bodies[0].point(3, joint).is_some()), [false, false, false, true]);
}

#[test]
fn wild_timestamps_are_replaced_wherever_they_stand() {
    let runs =
        [(0..1, -5000.0), (0..2, -70.0), (17..18, 99_999.0), (17..22, -3.0), (39..40, 99_999.0), (38..40, 500.0)];
    for (frames, wild) in runs {
        let take = read_timed(|frame| if frames.contains(&frame) { wild } else { evenly(frame) });
        assert!((take.duration() - evenly(40)).abs() < 1e-3, "frames {frames:?}: {}", take.duration());
        assert!(take.warnings[0].starts_with(&format!("line {}:", frames.start + 2)), "{:?}", take.warnings);
        assert!(take.bodies[0].point(frames.start, 0).is_some());
    }
}

#[test]
fn one_late_stamp_is_replaced_but_frames_dropped_before_the_last_keep_their_time() {
    for late in [17, 39] {
        let take = read_timed(|frame| evenly(if frame == late { frame + 12 } else { frame }));
        assert!((take.times()[late] - evenly(late)).abs() < 1e-6 && take.warnings.len() == 1, "{:?}", take.warnings);
    }
    let (declared, poses) = kinect();
    let stamp = |frame| evenly(if frame == 27 { 39 } else { frame });
    let take = assemble(&declared, batch(&[&poses[..27], &poses[39..]].concat(), stamp), &ReadOptions::default());
    assert_eq!((take.times()[27], take.warnings.len()), (evenly(39), 0));
}

#[test]
fn rounded_times_are_evened_out() {
    let take = read_timed(|frame| (frame as f64 / 1.2).round() / 100.0);
    assert_eq!(take.reading.fps, 120.0);
    assert!(take.times().iter().zip(0..).all(|(time, frame)| (time - f64::from(frame) / 120.0).abs() < 1e-6));
}

#[test]
fn swapping_sides_exchanges_the_points_of_twins() {
    let (declared, poses) = kinect();
    let mut options = ReadOptions::default();
    options.overrides.swap_sides = true;
    let [plain, swapped] = [read(&declared, &poses), assemble(&declared, batch(&poses, evenly), &options)];
    let points = |take: &Recording, joints: [usize; 3]| joints.map(|joint| take.bodies[0].point(5, joint));
    assert_eq!(points(&swapped, [3, 13, 17]), points(&plain, [3, 17, 13]));
    assert!(swapped.reading.has_settled_sides && !plain.reading.has_settled_sides);
}

#[test]
fn a_pause_is_kept_even_where_it_falls_between_batches() {
    let (declared, poses) = kinect();
    let stamp = |frame| evenly(frame) + if frame >= 20 { 100.0 } else { 0.0 };
    let (first, mut second) = (batch(&poses[..21], stamp), batch(&poses[21..], |frame| stamp(frame + 21)));
    second.is_last = true;
    let mut assembler = Assembler::new("take", &declared, &first, &ReadOptions::default(), false).unwrap();
    [first, second].iter().for_each(|batch| _ = assembler.add(batch).unwrap());
    let take = assembler.take();
    assert_eq!((take.times(), take.warnings.len()), ((0..40).map(stamp).collect::<Vec<_>>().as_slice(), 0));
}

#[test]
fn useless_timestamps_are_discarded_with_their_cause() {
    assert_eq!(read_timed(|_| 5.0).reading.discarded_timestamps, Some(TimestampFault::AllEqual));
    assert_eq!(read_timed(|frame| -evenly(frame)).reading.discarded_timestamps, Some(TimestampFault::Backwards));
    assert_eq!(read_timed(evenly).reading.discarded_timestamps, None);
}

#[test]
fn a_few_poses_along_another_axis_do_not_decide_up() {
    let (declared, poses) = kinect();
    let turned = |up: Up, poses| mapped(poses, |point| up.world_from_source().transpose() * point + 5.0);
    let poses = [turned(Up::Z, &poses[..32]), turned(Up::IMAGE, &poses[32..])].concat();
    let Recording { reading, .. } = read(&declared, &poses);
    assert_eq!((reading.up, reading.doubts().next()), (Up::Z, None));
}

#[test]
fn flat_points_below_the_top_of_a_picture_are_not_turned_again() {
    let poses = vec![vec![Vec3::new(100.0, -200.0, 0.0), Vec3::new(160.0, -210.0, 0.0)]; 5];
    assert_eq!(read(&declared(vec![String::new(); 2]), &poses).reading.up, Up::Y);
}

#[test]
fn bones_that_the_file_lists_are_used() {
    let (mut declared, poses) = kinect();
    declared.metadata.bones = vec![[3, 0], [0, 99], [2, 2]];
    let take = read(&declared, &poses);
    assert_eq!(take.bodies[0].skeleton.bones.iter().map(|bone| bone.ends).collect::<Vec<_>>(), [[3, 0]]);
}

#[test]
fn a_rigs_rotations_give_its_points_in_the_worlds_axes_even_when_mirrored() {
    let (offset, rotation) =
        (Vec3::new(10.0, 20.0, 30.0), Quat::from_mat3(&Mat3::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), 1.0)));
    let rest_pose = vec![RestJoint { parent: None, offset: Vec3::ZERO }, RestJoint { parent: Some(0), offset }];
    let mut rig = declared(vec!["a".into(), "b".into()]);
    rig.metadata.rest_pose = rest_pose;
    for mirror in [false, true] {
        let mut batch = batch(&[vec![Vec3::ZERO, rotation * offset]], evenly);
        batch.set_rotations(&[rotation, Quat::IDENTITY]);
        let overrides =
            detect::Overrides { up: Some(Up::Z), unit: Some(Unit::Centimetres), mirror, ..Default::default() };
        let body = &assemble(&rig, batch, &ReadOptions { overrides, ..Default::default() }).bodies[0];
        let posed = body.rotations(0).unwrap()[0] * body.skeleton.rest_pose[1].offset;
        assert!(posed.distance(body.point(0, 1).unwrap()) < 1e-5, "{posed}");
    }
}

#[test]
fn short_lived_ids_cost_only_their_own_frames() {
    let (declared, poses) = kinect();
    let mut batch = Batch::new(25);
    for frame in 0..3000 {
        let record = Record { stamp: evenly(frame), id: Some((frame / 5).to_string().into()), ..Record::NEXT };
        batch.push(record, &poses[frame % poses.len()], &[]).unwrap();
    }
    let take = assemble(&declared, batch, &ReadOptions::default());
    assert_eq!((take.bodies.len(), take.bodies.iter().map(Body::sample_count).sum()), (600, 3000 * 25));
}
