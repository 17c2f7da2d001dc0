//! `body::Measurements` on the synthetic take, which is generated above `body`.

pub mod fixtures;

use glam::Vec3;

use crate::body::Measurements;
use crate::body::noise::shake;
use crate::model::Side;
use fixtures::*;

#[test]
fn a_standing_foot_is_planted_and_a_gliding_or_lifted_one_is_not() {
    let contact = |moved: fn(f32) -> Vec3| {
        let take = standing(30.0, 4.0, |time, point| point + moved(time));
        Measurements::of(&take, &take.bodies[0]).foot_contact(Side::Left, 100)
    };
    assert_eq!(contact(|_| Vec3::ZERO), 1.0);
    assert_eq!(contact(|time| Vec3::X * time), 0.0);
    assert_eq!(contact(|time| Vec3::Y * 0.3 * f32::from(time > 3.0)), 0.0);
}

#[test]
fn the_heading_turns_with_the_body() {
    let [before, after] = [0.0, 1.0].map(|angle| {
        let take = standing(30.0, 1.0, |_, point| glam::Quat::from_rotation_y(angle) * point);
        Measurements::of(&take, &take.bodies[0]).heading(0.5)[0]
    });
    assert!((glam::Quat::from_rotation_y(1.0) * before).distance(after) < 1e-3);
    let take = standing(30.0, 1.0, |_, point| point);
    let toes = take.bodies[0].point(0, 15).unwrap() - take.bodies[0].point(0, 14).unwrap();
    assert!(toes.normalize().dot(before) > 0.7);
}

#[test]
fn the_extremes_bound_what_the_rules_measure_and_little_more() {
    let mut take = noisy(demo_at(30.0, 0.0), 0.003, 1);
    let held = take.bodies[0].point(199, ELBOW).unwrap();
    edit(&mut take, 200..201, [ELBOW], |_, _| held);
    edit(&mut take, 127..128, [KNEE], |_, _| Vec3::NAN);
    let body = &take.bodies[0];
    for (frames, of_joints) in Measurements::of(&take, body).kinematics().blocks.iter().skip(1) {
        for (joint, extremes) in of_joints.iter().enumerate() {
            let window = |last: usize| std::array::from_fn::<_, 5, _>(|at| body.pose(last + at - 4).points()[joint]);
            let windows = frames.clone().map(window);
            if windows.clone().flatten().any(|point| point.is_nan()) {
                assert!(extremes.may_have_gap(), "{frames:?}");
                continue;
            }
            let bend = windows.clone().map(|[.., a, b, c]| (c - b).distance(b - a)).fold(0.0, f32::max);
            let shake = windows.map(|points| shake(&points)).fold(0.0, f32::max);
            assert!([extremes.bend / bend, extremes.shake / shake].iter().all(|ratio| (1.0..1.02).contains(ratio)));
            assert_eq!(extremes.stands_still, joint == ELBOW && frames.contains(&200));
        }
    }
}

#[test]
fn a_bone_that_is_mostly_too_short_has_the_length_of_its_twin() {
    let mut take = noisy(demo_at(30.0, 0.0), 0.002, 1);
    let body = take.bodies[0].clone();
    let shin = Measurements::of(&take, &body).bone_length([KNEE, KNEE + 1]).unwrap();
    edit(&mut take, 0..280, [KNEE + 1], |frame, ankle| ankle.lerp(body.point(frame, KNEE).unwrap(), 0.3));
    assert!((Measurements::of(&take, &take.bodies[0]).bone_length([KNEE, KNEE + 1]).unwrap() - shin).abs() < 0.005);
}

#[test]
fn masked_frames_do_not_count_for_a_length() {
    let mut take = demo_at(30.0, 0.0);
    edit(&mut take, 0..280, [3], |_, head| head + Vec3::Y);
    let mut measured = Measurements::of(&take, &take.bodies[0]);
    assert!(measured.bone_length([2, 3]) > Some(1.0));
    measured.mask(3, vec![0..100, 100..280]);
    assert!(measured.bone_length([2, 3]).is_some_and(|neck| neck < 0.3));
}

#[test]
fn the_floor_of_a_tilted_sensor_is_tilted() {
    for take in [demo_at(30.0, 0.0), standing(30.0, 5.0, |_, point| point)] {
        let take = seen_from_elsewhere(noisy(take, 0.002, 1));
        let (floor, _) = crate::body::Floor::of_take(&take).unwrap();
        assert!(floor.normal().angle_between(elsewhere() * Vec3::Y) < 3_f32.to_radians(), "{}", floor.normal());
    }
}
