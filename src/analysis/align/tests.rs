//! Known offsets and transforms are found, and doubtful ones are called so.

use std::sync::Arc;

use glam::Vec3;

use super::{AlignOptions, Alignment, align};
use crate::analysis::compare::{self, Comparison};
use crate::analysis::tests::fixtures::*;
use crate::model::{Body, Joint, Recording, Skeleton, Unit};

fn aligned(reference: &Recording, take: &Recording) -> Alignment {
    align(reference, take, &AlignOptions::default()).unwrap()
}

fn error_of(reference: &Recording, take: &Recording) -> String {
    align(reference, take, &AlignOptions::default()).unwrap_err().to_string()
}

/// The take with only these joints, under other names.
fn with_joints(mut take: Recording, kept: &[usize]) -> Recording {
    let old = &take.bodies[0];
    let joints = kept.iter().map(|&joint| Joint { name: format!("p{joint}"), ..old.skeleton.joints[joint].clone() });
    let mut body = Body::new("", Arc::new(Skeleton { joints: joints.collect(), ..Skeleton::default() }), old.size);
    for frame in old.frames() {
        kept.iter().enumerate().for_each(|(new, &joint)| body.set(frame, new, old.point(frame, joint)));
    }
    take.bodies = vec![body];
    take
}

fn compare(reference: &Recording, take: &Recording, found: &Alignment) -> Comparison {
    compare::compare([reference, take], &[Some(0)], Some(&found.time_map), &found.transform)
}

#[test]
fn the_offset_is_found_to_a_tenth_of_a_frame_at_any_rate_and_sign() {
    for (rates, starts) in [([30.0, 30.0], [0.0, 1.21]), ([30.0, 100.0], [2.5, 0.0]), ([120.0, 25.0], [0.3, 4.0])] {
        let reference = noisy(demo_at(rates[0], starts[0]), 0.002, 1);
        let found = aligned(&reference, &noisy(seen_from_elsewhere(demo_at(rates[1], starts[1])), 0.005, 2));
        assert!((found.offset_s - (starts[1] - starts[0])).abs() < 0.003, "{found:?} for {starts:?}");
        assert!(found.transform.rotation.angle_between(elsewhere().inverse()) < 0.005);
        assert_eq!((found.transform.scale, found.warnings), (1.0, vec![]));
    }
}

#[test]
fn heavy_noise_does_not_draw_the_offset_to_half_a_frame() {
    let found = aligned(&noisy(demo_at(30.0, 0.0), 0.03, 1), &noisy(demo_at(30.0, 1.0), 0.03, 2));
    assert!((found.offset_s - 1.0).abs() < 0.005, "{found:?}");
}

#[test]
fn swapped_legs_do_not_drag_the_offset() {
    let walk = |seed| {
        let mut take = noisy(demo_at(200.0, 4.0), 0.008, seed);
        take.keep(0..340);
        take
    };
    for start in [40, 100, 160] {
        let mut reference = walk(1);
        swap_legs(&mut reference, start..start + 60);
        let found = aligned(&reference, &walk(2));
        assert!(found.offset_s.abs() < 0.002, "{found:?}");
    }
}

#[test]
fn applying_the_alignment_lays_the_take_on_the_reference() {
    let (reference, mut take) = (demo_at(30.0, 0.0), seen_from_elsewhere(demo_at(30.0, 0.0)));
    aligned(&reference, &take).apply(&mut take);
    assert!(distances(&take, &reference).1 < 0.001);
}

#[test]
fn another_skeleton_is_matched_by_role() {
    let (reference, take) =
        (demo_at(30.0, 0.0), with_joints(seen_from_elsewhere(demo_at(60.0, 0.5)), &[18, 14, 13, 17, 3, 10, 6]));
    let found = aligned(&reference, &take);
    let errors = compare(&reference, &take, &found);
    assert!(
        (found.offset_s - 0.5).abs() < 0.002 && errors.joints.iter().all(|joint| joint.mean_error < 0.002),
        "{found:?}"
    );
    assert_eq!((errors.joints.len(), errors.joints[0].names.clone()), (7, ["Head".into(), "p3".into()]));
}

#[test]
fn each_measure_of_error_forgives_what_it_should() {
    let reference = demo_at(30.0, 0.0);
    let measured = |change: &dyn Fn(usize, Vec3) -> Vec3| {
        let mut take = reference.clone();
        edit(&mut take, 0..360, EVERYONE, change);
        let all = compare(&reference, &take, &aligned(&reference, &reference)).errors();
        [all.placed, all.rooted, all.procrustes].map(|error| (error.value().unwrap() * 1000.0).round())
    };
    assert_eq!(measured(&|frame, point| point + Vec3::X * if frame % 2 == 0 { 0.05 } else { -0.05 }), [50.0, 0.0, 0.0]);
    let [_, rooted, procrustes] = measured(&|_, point| point * 1.1);
    assert!(rooted > 40.0 && procrustes == 0.0);
}

#[test]
fn scale_is_fitted_on_request_or_where_there_is_no_common_unit() {
    let (reference, mut take) = (demo_at(30.0, 0.0), demo_at(30.0, 1.0));
    take.bodies[0].map_points(|point| point * 1.25);
    let rigid = aligned(&reference, &take);
    assert!(rigid.transform.scale == 1.0 && rigid.warnings.concat().contains("1.25 times the size"), "{rigid:?}");
    let scaled = align(&reference, &take, &AlignOptions { scale: true, ..AlignOptions::default() }).unwrap();
    take.reading.unit = Unit::None;
    assert!([scaled, aligned(&reference, &take)].iter().all(|found| (found.transform.scale - 0.8).abs() < 1e-3));
}

#[test]
fn a_mirror_image_is_reported_with_its_true_offset() {
    let mut take = demo_at(30.0, 1.0);
    take.bodies[0].map_points(|point| point.with_x(-point.x));
    let found = aligned(&demo_at(30.0, 0.0), &take);
    assert!((found.offset_s - 1.0).abs() < 0.01 && !found.fits());
    assert!(found.warnings.concat().contains("mirror image"));
}

#[test]
fn a_repeated_movement_makes_the_offset_ambiguous() {
    let squats =
        |seed| noisy(standing(30.0, 12.0, |time, p| p.with_y(p.y * (0.85 + 0.15 * (4.0 * time).cos()))), 0.003, seed);
    assert!(aligned(&squats(1), &squats(2)).warnings.concat().contains("ambiguous"));
}

#[test]
fn a_still_pose_has_no_motion_to_align_on() {
    let still = |seed| noisy(standing(30.0, 5.0, |_, point| point), 0.01, seed);
    let found = aligned(&still(1), &seen_from_elsewhere(still(2)));
    assert!(found.offset_s == 0.0 && found.warnings.concat().contains("no motion"), "{found:?}");
}

#[test]
fn different_parts_of_a_performance_are_not_confidently_aligned() {
    let mut waving = demo_at(30.0, 0.0);
    waving.keep(0..60);
    let mut walking = demo_at(30.0, 4.0);
    walking.keep(0..90);
    assert!(aligned(&waving, &walking).warnings.concat().contains("no overlap in time"));
    let apart = align(&waving, &walking, &AlignOptions { offset_s: Some(60.0), ..AlignOptions::default() });
    assert!(apart.unwrap_err().to_string().contains("no overlap in time"));
}

#[test]
fn too_few_joints_and_collinear_points_are_refused() {
    assert!(
        error_of(&demo_at(30.0, 0.0), &with_joints(demo_at(30.0, 0.0), &[3, 6])).contains("too few joints in common")
    );
    let line = generated(30.0, 5.0, |time, joint| Vec3::Y * (joint as f32 * 0.05 + (time * time).sin() as f32));
    assert!(error_of(&line, &noisy(line.clone(), 0.002, 1)).contains("collinear"));
}

#[test]
fn the_body_that_fits_is_chosen_among_several() {
    let mut take = standing(30.0, 11.0, |time, point| point + Vec3::X * time.sin());
    take.bodies.extend(demo_at(30.0, 1.0).bodies);
    assert_eq!(aligned(&demo_at(30.0, 0.0), &take).bodies, [0, 1]);
}

/// The demo, with `shown` giving its time for each time of the new take.
fn retimed(seconds: f64, shown: impl Fn(f64) -> f64) -> Recording {
    let fine = demo_at(600.0, 0.0);
    generated(30.0, seconds, |time, joint| fine.bodies[0].point((shown(time) * 600.0).round() as usize, joint).unwrap())
}

#[test]
fn a_drifting_clock_is_fitted_and_a_true_one_is_left_alone() {
    for ratio in [0.98, 1.0, 1.01] {
        let take = noisy(seen_from_elsewhere(retimed(11.0, |time| 0.3 + ratio * time)), 0.005, 1);
        let found = aligned(&demo_at(30.0, 0.0), &take);
        assert!(
            (found.time_map.clock_ratio - ratio).abs() < 0.001 && (found.offset_s - 0.3).abs() < 0.005,
            "{found:?}"
        );
        assert_eq!((found.time_map.clock_ratio == 1.0, found.warnings), (ratio == 1.0, vec![]));
    }
}

#[test]
fn drift_that_adds_up_to_many_frames_of_a_long_take_is_fitted() {
    let fine = demo_at(300.0, 0.0);
    // The demo goes round at a pace that never repeats.
    let take = |start: f64, ratio: f64| {
        generated(30.0, 240.0, |time, joint| {
            let time = start + ratio * time;
            let shown = (time + 2.0 * (0.13 * time).sin() + (0.31 * time).sin()) % 12.0;
            fine.bodies[0].point((shown * 300.0) as usize, joint).unwrap()
        })
    };
    let found = aligned(&take(0.0, 1.0), &noisy(take(3.0, 1.002), 0.005, 1));
    assert!((found.time_map.clock_ratio - 1.002).abs() < 1e-4 && (found.offset_s - 3.0).abs() < 0.01, "{found:?}");
}

#[test]
fn a_warp_follows_an_uneven_pace_and_lays_the_take_on_the_reference() {
    let shown = |time: f64| 1.0 + 0.75 * time + 0.4 * time.sin();
    let (reference, mut take) = (demo_at(30.0, 0.0), noisy(seen_from_elsewhere(retimed(14.0, shown)), 0.002, 1));
    let found = align(&reference, &take, &AlignOptions { warp: true, ..AlignOptions::default() }).unwrap();
    let errors = compare(&reference, &take, &found);
    assert!(errors.joints.iter().all(|joint| joint.mean_error < 0.01), "{:?}", errors.joints);
    found.apply(&mut take);
    assert!((found.offset_s + take.elapsed()[210] - shown(7.0)).abs() < 0.02);
}
