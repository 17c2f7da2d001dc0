//! Faults that show only in a take as a whole, and the score.

use super::*;
use crate::analysis::check::check_ignoring;
use crate::model::TimestampFault;

fn still() -> Recording {
    noisy(standing(30.0, 12.0, |_, point| point), 0.003, 1)
}

fn warnings(take: &Recording) -> Vec<(Kind, Option<Range<usize>>)> {
    let loud = check(take).findings.into_iter().filter(|finding| finding.severity > Severity::Note);
    loud.map(|finding| (finding.kind, finding.span())).collect()
}

#[test]
fn a_body_in_a_fifth_of_the_frames_fails_and_the_figures_say_why() {
    let mut take = kinect();
    edit(&mut take, 72..360, EVERYONE, |_, _| Vec3::NAN);
    let report = check(&take);
    assert_eq!((report.verdict, report.figures.missing, report.figures.flagged), (Verdict::Fail, 0.8, 0.8));
    assert!((report.score - 0.8).abs() < 0.01);
}

#[test]
fn a_body_that_vanishes_where_it_stands_was_lost() {
    let mut take = still();
    edit(&mut take, 288..360, EVERYONE, |_, _| Vec3::NAN);
    assert_eq!(warnings(&take), [(Kind::Gap, Some(288..360))]);
}

#[test]
fn small_losses_of_the_body_add_up_to_a_warning() {
    let at_both_ends: fn(usize) -> bool = |frame| !(40..320).contains(&frame);
    for is_lost in [at_both_ends, |frame: usize| frame % 4 == 2] {
        let mut take = still();
        edit(&mut take, 0..360, EVERYONE, |frame, point| if is_lost(frame) { Vec3::NAN } else { point });
        let report = check(&take);
        assert!(report.verdict == Verdict::Warn && report.score > 0.2, "{report:?}");
    }
}

#[test]
fn a_joint_that_flickers_for_long_can_be_filled() {
    let mut take = kinect();
    edit(&mut take, 100..160, [KNEE], |frame, point| if frame % 4 == 2 { point } else { Vec3::NAN });
    let findings = check(&take).findings;
    assert_eq!((findings.len(), findings[0].fix.map(Fix::flag)), (1, Some("--fill-gaps".into())));
}

#[test]
fn the_score_grows_with_the_damage() {
    let score = |frames, joints: Range<usize>, by: Vec3| {
        let mut take = kinect();
        edit(&mut take, frames, joints, |_, point| point + by);
        check(&take).score
    };
    let knee = || KNEE..KNEE + 1;
    let scores = [
        score(0..0, knee(), Vec3::ZERO),
        score(50..51, knee(), Vec3::X),
        score(50..130, knee(), Vec3::NAN),
        score(50..130, EVERYONE, Vec3::NAN),
        score(0..360, EVERYONE, Vec3::NAN),
    ];
    assert!(scores.is_sorted_by(|a, b| a < b) && (scores[0], scores[4]) == (0.0, 1.0), "{scores:?}");
}

#[test]
fn an_ignored_kind_takes_its_echoes_along() {
    let mut take = kinect();
    swap_legs(&mut take, 150..165);
    let report = check_ignoring(&take, &[Kind::Swap]);
    assert_eq!((report.verdict, report.score), (Verdict::Ok, 0.0));
}

#[test]
fn discarded_timestamps_are_a_warning_that_names_the_cause() {
    let mut take = kinect();
    (take.reading.has_timestamps, take.reading.discarded_timestamps) = (false, Some(TimestampFault::AllEqual));
    assert_eq!(loud(&take), ["every frame has the same timestamp; skelplay assumed 30 frames a second instead"]);
}

#[test]
fn a_take_that_is_mostly_sunk_fails() {
    let mut take = still();
    edit(&mut take, 60..360, EVERYONE, |frame, point| point - Vec3::Y * (0.02 * (frame - 60) as f32).min(0.25));
    let found = warnings(&take);
    assert!(
        matches!(&found[..], [(Kind::Ground, Some(frames))] if frames.start < 70 && frames.end == 360),
        "{found:?}"
    );
    assert_eq!(check(&take).verdict, Verdict::Fail);
}

#[test]
fn a_body_that_crumples_for_seconds_fails_and_for_a_moment_is_a_warning() {
    for (frames, verdict) in [(100..190, Verdict::Fail), (100..120, Verdict::Warn)] {
        let mut take = kinect();
        let body = take.bodies[0].clone();
        edit(&mut take, frames.clone(), EVERYONE, |frame, point| point.lerp(body.point(frame, 0).unwrap(), 0.35));
        assert_eq!((warnings(&take), check(&take).verdict), (vec![(Kind::Implausible, Some(frames))], verdict));
    }
}

#[test]
fn two_people_who_trade_identities_are_a_swap_and_nothing_else() {
    let mut take = kinect();
    let (first, mut second) = (take.bodies[0].clone(), still().bodies.remove(0));
    second.map_points(|point| point + Vec3::new(4.0, 0.0, 4.0));
    take.bodies.push(second.clone());
    for frame in 150..200 {
        take.bodies[0].set_pose(frame, second.pose(frame).points(), &[]);
        take.bodies[1].set_pose(frame, first.pose(frame).points(), &[]);
    }
    assert_eq!(warnings(&take), [(Kind::Swap, Some(150..200)), (Kind::Swap, Some(150..200))]);
}

#[test]
fn two_markers_on_one_side_that_trade_labels_are_a_swap() {
    for frames in [1000..1200, 2000..2400, 600..2400, 0..100] {
        let mut take = optical();
        Arc::make_mut(&mut take.bodies[0].skeleton).kind = SkeletonKind::Markers;
        let body = take.bodies[0].clone();
        edit(&mut take, frames.clone(), [KNEE], |frame, _| body.point(frame, KNEE + 1).unwrap());
        edit(&mut take, frames.clone(), [KNEE + 1], |frame, _| body.point(frame, KNEE).unwrap());
        assert_eq!(warnings(&take), [(Kind::Swap, Some(frames))]);
    }
}

#[test]
fn the_trunk_shows_which_side_of_a_single_trade_is_swapped() {
    for frames in [0..300, 60..360, 10..340] {
        let mut take = kinect();
        swap_legs(&mut take, frames.clone());
        assert_eq!(warnings(&take), [(Kind::Swap, Some(frames))]);
    }
}

#[test]
fn the_report_does_not_depend_on_the_number_of_threads() {
    let take = noisy(kinect(), 0.03, 5);
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| check(&take));
    assert_eq!(on(1), on(5));
}

#[test]
fn a_knee_that_lost_its_role_is_a_warning() {
    let mut take = kinect();
    edit(&mut take, 0..360, [KNEE], |_, point| point + Vec3::Y * 1.5);
    let body = &mut take.bodies[0];
    let poses = crate::body::Poses::choose(body.frames().map(|frame| body.pose(frame).points().to_vec()), 40);
    crate::body::confirm_roles(Arc::make_mut(&mut body.skeleton), &poses);
    assert!(loud(&take).iter().any(|message| message.starts_with("KneeLeft cannot be the knee: it is too far from")));
}

#[test]
fn a_note_hides_no_warning() {
    let (mut take, mut random) = (optical(), Random(4));
    edit(&mut take, 1000..1200, [ELBOW], |_, point| point + random.vector(0.002));
    assert_eq!((kinds(&check(&take)), warnings(&take)), (vec![Kind::Jitter], vec![]));
    edit(&mut take, 1100..1101, [ELBOW], |_, point| point + Vec3::X * 0.3);
    assert_eq!(warnings(&take), [(Kind::Spike, Some(1100..1101))]);
}

#[test]
fn the_mirror_test_can_run_alone() {
    let mut take = kinect();
    assert!(!crate::analysis::check::is_mirrored(&take));
    take.bodies[0].map_points(|point| point.with_x(-point.x));
    assert!(crate::analysis::check::is_mirrored(&take));
}
