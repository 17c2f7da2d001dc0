//! Honest movement, and what a source always does, raise no alarm.

use super::*;

#[test]
fn faults_of_hands_decide_no_verdict() {
    let mut take = kinect();
    edit(&mut take, 50..51, [HAND[2]], |_, point| point + Vec3::X);
    let report = check(&take);
    assert_eq!((report.verdict, report.findings.len()), (Verdict::Ok, 1));
}

#[test]
fn entering_and_leaving_raise_no_alarm() {
    let mut take = kinect();
    edit(&mut take, 0..360, EVERYONE, |frame, point| point + Vec3::X * 0.04 * frame as f32);
    edit(&mut take, 0..70, EVERYONE, |_, _| Vec3::NAN);
    edit(&mut take, 290..360, EVERYONE, |_, _| Vec3::NAN);
    assert!(
        check(&take).findings.iter().all(|finding| finding.kind != Kind::Gap || finding.severity == Severity::Note)
    );
}

#[test]
fn joints_that_are_lost_on_the_way_out_are_only_noted() {
    let mut take = kinect();
    edit(&mut take, 345..360, LEFT_LEG, |_, _| Vec3::NAN);
    assert_quiet(&take);
    edit(&mut take, 300..345, LEFT_LEG, |_, _| Vec3::NAN);
    assert_eq!(loud(&take).len(), 1);
}

#[test]
fn a_few_frames_a_second_are_no_shake_and_no_spikes() {
    let take = noisy(demo_at(3.0, 0.0), 0.003, 1);
    assert_quiet(&take);
    assert!(check(&take).skipped.iter().any(|skipped| skipped.kind == Kind::Jitter));
}

#[test]
fn a_long_jump_onto_untrodden_ground_is_no_slide() {
    let leap = |time: f32| {
        let flight = (time - 3.0).max(0.0);
        Vec3::new(2.5 * flight, 4.9 * flight * (0.7 - flight), 0.0)
    };
    assert_quiet(&noisy(standing(60.0, 3.7, |time, point| point + leap(time)), 0.001, 7));
}

#[test]
fn hopping_forwards_raises_no_alarm() {
    for fps in [30.0, 120.0] {
        let hop = |time: f32| {
            let (hops, flight) = (time.floor(), time.fract().min(0.5));
            Vec3::new(0.5 * (hops + 2.0 * flight), 4.9 * flight * (0.5 - flight), 0.0)
        };
        assert_quiet(&noisy(standing(fps, 8.0, |time, point| point + hop(time)), 0.001, 7));
    }
}

#[test]
fn lying_down_raises_no_alarm() {
    let feet = demo::recording().bodies[0].point(0, 14).unwrap();
    let lean = |time: f32| Quat::from_rotation_x(-PI / 4.0 * (1.0 - ((time - 2.0).clamp(0.0, 2.0) * TAU / 4.0).cos()));
    assert_quiet(&noisy(standing(30.0, 10.0, |time, point| feet + lean(time) * (point - feet)), 0.003, 8));
}

#[test]
fn a_treadmill_raises_no_alarm() {
    let mut take = kinect();
    let body = take.bodies[0].clone();
    edit(&mut take, 0..360, EVERYONE, |frame, point| point - body.point(frame, 0).unwrap().with_y(0.0));
    assert_quiet(&take);
}

#[test]
fn stepping_onto_a_box_raises_no_alarm() {
    let hop = |time: f32| {
        let flight = (time - 3.0).clamp(0.0, 0.5);
        Vec3::new(flight, 0.6 * flight + 4.9 * flight * (0.5 - flight), 0.0)
    };
    for seconds in [5.0, 12.0] {
        assert_quiet(&noisy(standing(60.0, seconds, |time, point| point + hop(time)), 0.001, 7));
    }
}

#[test]
fn a_calibration_frame_is_one_note_that_names_its_fix() {
    let mut take = kinect();
    edit(&mut take, 0..1, EVERYONE, |_, point| Quat::from_rotation_y(PI) * point + Vec3::X);
    let found: Vec<_> =
        check(&take).findings.iter().map(|finding| (finding.kind, finding.severity, finding.fix)).collect();
    assert_eq!(found, [(Kind::Calibration, Severity::Note, Some(Fix::Trim { from: 1 }))]);
}

#[test]
fn the_line_from_a_fixed_root_to_the_hips_is_no_bone() {
    let mut take = optical();
    add_point(&mut take, "Reference", |_| Some(Vec3::new(0.0, 0.9, 0.0)));
    Arc::make_mut(&mut take.bodies[0].skeleton).bones.push(Bone { ends: [25, 0], rigid: true });
    assert_eq!(check(&take).findings, []);
}

#[test]
fn stray_reflections_are_one_note_and_miss_nothing() {
    let (mut take, mut random) = (optical(), Random(3));
    add_point(&mut take, "*25", |frame| (frame % 100 < 60).then(|| random.vector(1.0)));
    add_point(&mut take, "M26", |frame| (500..540).contains(&frame).then_some(Vec3::ONE));
    let report = check(&take);
    assert_eq!((report.verdict, kinds(&report), report.figures.missing), (Verdict::Ok, vec![Kind::Stray], 0.0));
}

#[test]
fn a_guessed_joint_is_a_note_and_a_guessed_limb_a_warning() {
    let verdict = |guessed: Range<usize>| {
        let mut take = kinect();
        let confidences: Vec<f32> = EVERYONE.map(|joint| if guessed.contains(&joint) { 0.5 } else { 1.0 }).collect();
        for frame in 0..take.frame_count() {
            let pose = take.bodies[0].pose(frame).points().to_vec();
            take.bodies[0].set_pose(frame, &pose, &confidences);
        }
        let report = check(&take);
        (report.verdict, kinds(&report))
    };
    assert_eq!(verdict(0..2), (Verdict::Ok, vec![Kind::Guessed]));
    assert_eq!(verdict(KNEE..KNEE + 3), (Verdict::Warn, vec![Kind::Guessed]));
}

#[test]
fn a_swift_bump_that_a_filter_leaves_is_no_warning() {
    let mut take = noisy(standing(30.0, 5.0, |_, point| point), 0.0002, 1);
    edit(&mut take, 0..150, HAND, |frame, point| {
        point + Vec3::Z * 0.1 * (-((frame as f32 - 70.0) / 1.6).powi(2)).exp()
    });
    assert_quiet(&take);
}

#[test]
fn legs_that_are_swapped_throughout_are_no_mirror_image() {
    let mut take = kinect();
    swap_legs(&mut take, 0..360);
    let report = check(&take);
    assert!(report.verdict != Verdict::Ok && !kinds(&report).contains(&Kind::Mirrored));
}

#[test]
fn climbing_a_ladder_is_no_floating() {
    // Each leg in turn rises by a rung, and the rest of the body by half of one.
    let rungs = |time: f32| (time / 2.0).floor() + (PI * (time % 2.0 - 0.25).clamp(0.0, 0.5)).sin().powi(2);
    let (mut take, time) = (standing(30.0, 9.0, |_, point| point), |frame: usize| (frame as f32 / 30.0 - 1.0).max(0.0));
    for joint in EVERYONE {
        edit(&mut take, 0..270, [joint], |frame, point| {
            let [left, right] = [time(frame), (time(frame) - 1.0).max(0.0)].map(|time| 0.2 * rungs(time.min(4.0)));
            let rise = match joint {
                13..=15 => left,
                17..=19 => right,
                _ => left.midpoint(right),
            };
            point + Vec3::Y * rise
        });
    }
    let report = check(&noisy(take, 0.001, 7));
    let is_loud = |kind| report.findings.iter().any(|one| one.kind == kind && one.severity > Severity::Note);
    assert!(!is_loud(Kind::Ground), "{report:?}");
}

#[test]
fn skipping_sideways_is_no_slide() {
    // Three hops a second, with the feet still for a quarter of each.
    let skip = |time: f32| {
        let flight = ((3.0 * time).fract() / 0.75).min(1.0);
        Vec3::new(0.35 * ((3.0 * time).floor() + flight - (TAU * flight).sin() / TAU), 0.0, 0.0)
    };
    let report = check(&noisy(standing(60.0, 4.0, |time, point| point + skip(time)), 0.0002, 7));
    assert!(!kinds(&report).contains(&Kind::FootSkate) && report.skipped.is_empty(), "{report:?}");
}

#[test]
fn hips_that_lie_on_one_point_show_no_twist() {
    let mut take = optical();
    let (body, frames) = (take.bodies[0].clone(), 0..take.frame_count());
    for (hip, side) in [(12, 1e-5), (16, -1e-5)] {
        edit(&mut take, frames.clone(), [hip], |frame, _| body.point(frame, 0).unwrap() + Vec3::X * side);
    }
    assert!(!kinds(&check(&take)).contains(&Kind::Implausible));
}
