//! Each fault is planted in a noisy, slow take and in a clean, fast one.

mod no_alarm;
mod whole_takes;

use std::f32::consts::{PI, TAU};
use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::check;
use crate::analysis::tests::fixtures::*;
use crate::demo;
use crate::model::{
    Basis, Body, Bone, Decision, Fix, Joint, Kind, Recording, Report, Severity, Side, Skeleton, SkeletonKind, Space,
    Topic, Unit, Verdict,
};

fn kinect() -> Recording {
    noisy(demo_at(30.0, 0.0), 0.003, 1)
}

fn optical() -> Recording {
    noisy(demo_at(200.0, 0.0), 0.0001, 2)
}

fn loud(take: &Recording) -> Vec<String> {
    check(take)
        .findings
        .into_iter()
        .filter(|finding| finding.severity > Severity::Note)
        .map(|finding| finding.message)
        .collect()
}

fn kinds(report: &Report) -> Vec<Kind> {
    report.findings.iter().map(|finding| finding.kind).collect()
}

/// Gives the first body one more point, which is no known part of it.
fn add_point(take: &mut Recording, name: &str, mut place: impl FnMut(usize) -> Option<Vec3>) {
    let old = take.bodies.remove(0);
    let mut skeleton = (*old.skeleton).clone();
    skeleton.joints.push(Joint { name: name.into(), side: Side::Centre, role: None });
    let mut body = Body::new("", skeleton.into(), old.size);
    for frame in old.frames() {
        body.set_pose(frame, &[old.pose(frame).points(), &[place(frame).unwrap_or(Vec3::NAN)]].concat(), &[]);
    }
    take.bodies.push(body);
}

fn stretch_forearm(take: &mut Recording, frames: Range<usize>, by: f32) {
    let body = take.bodies[0].clone();
    let forearm = |frame| body.point(frame, HAND[0]).unwrap() - body.point(frame, ELBOW).unwrap();
    edit(take, frames, HAND, |frame, point| point + by * forearm(frame));
}

#[track_caller]
fn assert_quiet(take: &Recording) {
    assert_eq!(loud(take), [""; 0]);
}

/// Plants a fault at 5 s in both kinds of take, with the size for each, and expects one finding, in its place.
#[track_caller]
fn assert_found(kind: Kind, seconds: f64, sizes: [f32; 2], plant: impl Fn(&mut Recording, Range<usize>, f32)) {
    for (mut take, size) in [kinect(), optical()].into_iter().zip(sizes) {
        let fps = take.reading.fps;
        let frames = (5.0 * fps) as usize..(5.0 * fps) as usize + ((seconds * fps) as usize).max(1);
        plant(&mut take, frames.clone(), size);
        let report = check(&take);
        let loud: Vec<_> = report.findings.iter().filter(|finding| finding.severity > Severity::Note).collect();
        assert_eq!(loud.iter().map(|finding| finding.kind).collect::<Vec<_>>(), [kind], "at {fps}: {loud:?}");
        let found = loud[0].span().unwrap();
        let off = found.start.abs_diff(frames.start).max(found.end.abs_diff(frames.end));
        assert!(off as f64 <= 0.35 * seconds * fps, "at {fps}: {found:?} for {frames:?}");
        assert_eq!(report.verdict, Verdict::Warn);
    }
}

#[test]
fn good_takes_are_ok() {
    for take in
        [demo::recording(), kinect(), optical(), noisy(demo_at(10.0, 0.0), 0.003, 3), seen_from_elsewhere(kinect())]
    {
        let report = check(&take);
        assert_eq!((report.verdict, report.findings, report.skipped), (Verdict::Ok, vec![], vec![]));
    }
}

#[test]
fn a_gap_is_found() {
    assert_found(Kind::Gap, 0.3, [0.0; 2], |take, frames, _| edit(take, frames, LEFT_LEG, |_, _| Vec3::NAN));
}

#[test]
fn a_spike_is_found_at_the_scale_of_the_take() {
    assert_found(Kind::Spike, 0.0, [0.12, 0.03], |take, frames, by| {
        edit(take, frames, [KNEE], |_, p| p + Vec3::X * by)
    });
    assert_found(Kind::Spike, 0.07, [0.3, 0.03], |take, frames, by| {
        edit(take, frames, EVERYONE, |_, p| p + Vec3::X * by)
    });
}

#[test]
fn a_spike_is_told_in_a_sentence() {
    let mut take = demo::recording();
    edit(&mut take, 9..10, [KNEE], |_, point| point + Vec3::X * 0.31);
    assert_eq!(loud(&take), ["KneeLeft jumps 31 cm for one frame"]);
}

#[test]
fn jitter_is_found_at_the_scale_of_the_take() {
    assert_found(Kind::Jitter, 1.0, [0.03, 0.004], |take, frames, by| {
        let mut random = Random(4);
        edit(take, frames, [ELBOW], |_, point| point + random.vector(by));
    });
}

#[test]
fn a_frozen_pose_is_found_and_hides_the_jump_at_its_end() {
    assert_found(Kind::Frozen, 0.5, [0.0; 2], |take, frames, _| {
        let rows = (0..take.frame_count())
            .map(|row| (if frames.contains(&row) { frames.start - 1 } else { row }, take.times()[row]));
        *take = rearranged(take, rows);
    });
}

#[test]
fn one_stuck_joint_is_found() {
    assert_found(Kind::Frozen, 0.5, [0.0; 2], |take, frames, _| {
        let held = take.bodies[0].point(frames.start - 1, ELBOW).unwrap();
        edit(take, frames, [ELBOW], |_, _| held);
    });
}

#[test]
fn swapped_legs_are_one_finding() {
    assert_found(Kind::Swap, 0.5, [0.0; 2], |take, frames, _| swap_legs(take, frames));
    assert_found(Kind::Swap, 0.0, [0.0; 2], |take, frames, _| swap_legs(take, frames));
}

#[test]
fn markers_with_no_role_are_paired_by_name() {
    let mut take = optical();
    let mut markers = (*take.bodies[0].skeleton).clone();
    [KNEE, KNEE + 4, ELBOW].into_iter().for_each(|joint| markers.joints[joint].role = None);
    take.bodies[0].skeleton = markers.into();
    swap_legs(&mut take, 1000..1100);
    assert_eq!(loud(&take), ["the left and right legs are swapped for 0.50 s (also KneeLeft and KneeRight)"]);
}

#[test]
fn a_stretched_bone_is_found_at_the_scale_of_the_take() {
    assert_found(Kind::BoneLength, 1.0, [0.5, 0.15], stretch_forearm);
}

#[test]
fn sinking_into_the_floor_is_found_even_by_a_tilted_sensor() {
    assert_found(Kind::Ground, 1.0, [0.25, 0.1], |take, frames, by| {
        let depth = |frame: usize| (PI * (frame - frames.start) as f32 / frames.len() as f32).sin().powi(2) * by;
        edit(take, frames.clone(), EVERYONE, |frame, point| point - Vec3::Y * depth(frame));
        *take = seen_from_elsewhere(take.clone());
    });
}

#[test]
fn sliding_feet_are_found() {
    assert_found(Kind::FootSkate, 1.0, [0.7, 0.3], |take, _, speed| {
        let slid =
            standing(take.reading.fps, 12.0, |time, point| point + Vec3::X * speed * (time - 5.0).clamp(0.0, 1.0));
        *take = noisy(slid, 0.002 * speed, 5);
    });
}

#[test]
fn lost_rows_are_a_time_gap_and_nothing_else() {
    let take = kinect();
    let report = check(&rearranged(&take, (0..150).chain(159..360).map(|row| (row, take.times()[row]))));
    let found: Vec<_> =
        report.findings.iter().map(|finding| (finding.kind, finding.span(), &*finding.message)).collect();
    assert_eq!(found, [(Kind::TimeGap, Some(149..151), "the timestamps skip 0.33 s, losing about 9 frames")]);
}

#[test]
fn rows_out_of_order_are_one_finding() {
    for take in [kinect(), optical()] {
        let rows = (0..150).chain([151, 150]).chain(152..360);
        assert_eq!(loud(&rearranged(&take, rows.map(|row| (row, take.times()[row])))).len(), 1);
    }
}

#[test]
fn a_logger_that_outruns_its_tracker_is_only_noted() {
    let report = check(&rearranged(&kinect(), (0..1080).map(|row| (row / 3, row as f64 / 30.0))));
    assert_eq!((report.verdict, report.findings.len(), report.findings[0].kind), (Verdict::Ok, 1, Kind::Frozen));
}

#[test]
fn a_mirror_image_is_found() {
    let mut take = kinect();
    take.bodies[0].map_points(|point| point.with_z(-point.z));
    assert_eq!(check(&take).findings.iter().map(|finding| finding.kind).collect::<Vec<_>>(), [Kind::Mirrored]);
}

#[test]
fn a_body_that_does_not_keep_its_shape_fails() {
    let report = check(&noisy(standing(30.0, 10.0, |time, point| point * (0.7 + 0.2 * (2.0 * time).sin())), 0.003, 6));
    assert_eq!((report.verdict, report.findings[0].kind), (Verdict::Fail, Kind::Implausible));
}

#[test]
fn a_take_that_is_mostly_spoilt_fails_but_one_lost_joint_does_not() {
    let (mut lost, mut lame) = (kinect(), kinect());
    edit(&mut lost, 50..300, EVERYONE, |_, _| Vec3::NAN);
    edit(&mut lame, 50..300, [KNEE], |_, _| Vec3::NAN);
    assert_eq!([lost, lame].map(|take| check(&take).verdict), [Verdict::Fail, Verdict::Warn]);
}

#[test]
fn a_fault_that_fills_most_of_a_short_take_is_still_placed() {
    let (mut shaking, mut stretched, mut random) = (kinect(), kinect(), Random(4));
    edit(&mut shaking, 10..50, [ELBOW], |_, point| point + random.vector(0.04));
    stretch_forearm(&mut stretched, 10..50, 0.8);
    for (mut take, kind) in [(shaking, Kind::Jitter), (stretched, Kind::BoneLength)] {
        take.keep(0..60);
        let worst = check(&take).findings.remove(0);
        let frames = worst.span().unwrap();
        assert!(worst.kind == kind && frames.start.abs_diff(10) < 4 && frames.end.abs_diff(50) < 4, "{worst:?}");
    }
}

#[test]
fn a_stretched_forearm_is_found_among_markers_that_are_not_linked() {
    let mut take = optical();
    let markers = Skeleton { kind: SkeletonKind::Markers, bones: vec![], ..(*take.bodies[0].skeleton).clone() };
    take.bodies[0].skeleton = markers.into();
    stretch_forearm(&mut take, 1000..1200, 0.5);
    assert!(loud(&take).concat().contains("from ElbowRight to WristRight is 50% too long for 1.0 s"));
}

#[test]
fn limits_follow_a_unitless_body() {
    let mut take = kinect();
    edit(&mut take, 9..10, [KNEE], |_, point| point + Vec3::X * 0.35);
    take.bodies[0].map_points(|point| point * 500.0);
    (take.reading.unit, take.bodies[0].size) = (Unit::None, 875.0);
    assert_eq!(loud(&take), ["KneeLeft jumps 20% of the body's size for one frame"]);
}

#[test]
fn what_cannot_apply_is_skipped() {
    let mut take = kinect();
    take.bodies[0].map_points(|point| point.with_z(0.0));
    (take.reading.space, take.reading.has_timestamps) = (Space::Flat, false);
    let report = check(&take);
    let skipped: Vec<_> = report.skipped.iter().map(|skipped| skipped.kind.name()).collect();
    assert_eq!(skipped, ["bone_length", "time_gap", "time_order", "ground", "foot_skate", "implausible", "mirrored"]);
    assert_eq!(report.findings, []);
}

#[test]
fn an_unsure_reading_is_never_ok() {
    let mut take = kinect();
    take.reading.decisions.push(Decision::new(Topic::Up, "+y", Basis::Unsure, "a tie"));
    let report = check(&take);
    assert_eq!(
        (report.verdict, &*report.reasons[0]),
        (Verdict::Warn, "skelplay is unsure how to read this file (a tie); say how with --up")
    );
}

#[test]
fn degenerate_takes_get_a_verdict() {
    let verdict = |change: &dyn Fn(&mut Recording)| {
        let mut take = kinect();
        change(&mut take);
        check(&take).verdict
    };
    assert_eq!(verdict(&|take| take.keep(0..1)), Verdict::Ok);
    assert_eq!(verdict(&|take| edit(take, 0..360, EVERYONE, |_, _| Vec3::NAN)), Verdict::Fail);
    assert_eq!(verdict(&|take| edit(take, 0..360, EVERYONE, |_, _| Vec3::ONE)), Verdict::Fail);
    assert_eq!(verdict(&|take| edit(take, 9..10, [KNEE], |_, _| Vec3::splat(1e30))), Verdict::Warn);
    assert_eq!(verdict(&|take| *take = noisy(take.clone(), 0.3, 9)), Verdict::Fail);
}

#[test]
fn a_large_spike_inside_a_burst_of_jitter_is_still_reported() {
    let (mut take, mut random) = (kinect(), Random(4));
    edit(&mut take, 150..180, [ELBOW], |_, point| point + random.vector(0.03));
    edit(&mut take, 165..166, [ELBOW], |_, point| point + Vec3::X * 0.8);
    let found = kinds(&check(&take));
    assert!(found.contains(&Kind::Jitter) && found.contains(&Kind::Spike), "{found:?}");
}
