//! Repairs mend what they should and leave the rest alone.

use glam::{Quat, Vec3};

use super::*;
use crate::analysis::resample;
use crate::analysis::tests::fixtures::*;
use crate::model::{Event, Fix, Role, Side};

const ANKLE: usize = KNEE + 1;
const NAMED: Option<Demand> = Some(Demand::Named);
const IMPLIED: Option<Demand> = Some(Demand::Implied);
const FEET: Parts<Option<Demand>> = Parts { jitter: None, bones: None, feet: NAMED };
const CLEAN: Parts<Option<Demand>> = Parts { jitter: IMPLIED, bones: IMPLIED, feet: IMPLIED };

fn with_editor<T>(take: &mut Recording, repair: impl FnOnce(&mut Editor) -> T) -> (T, Edits) {
    let mut editor = Editor::new(take);
    (repair(&mut editor), editor.finish())
}

/// The most that any rigid bone's longest length is over its shortest, as a share.
fn bone_spread(take: &Recording) -> f32 {
    let body = &take.bodies[0];
    let spreads = body.skeleton.bones.iter().filter(|bone| bone.rigid).map(|bone| {
        let ends = body.frames().map(|frame| bone.ends.map(|joint| body.point(frame, joint).unwrap()));
        let lengths = ends.map(|[a, b]| a.distance(b));
        lengths.clone().fold(0.0, f32::max) / lengths.fold(f32::MAX, f32::min) - 1.0
    });
    spreads.fold(0.0, f32::max)
}

fn path_length(take: &Recording, joint: usize) -> f32 {
    let points: Vec<Vec3> = (0..take.frame_count()).filter_map(|frame| take.bodies[0].point(frame, joint)).collect();
    points.array_windows().map(|[a, b]| a.distance(*b)).sum()
}

#[test]
fn unswapping_gives_back_the_very_points() {
    let (truth, mut take) = (demo_at(30.0, 0.0), demo_at(30.0, 0.0));
    swap_legs(&mut take, 100..130);
    let (done, edits) = with_editor(&mut take, unswap);
    assert_eq!((done.joints, edits.point_count(), distances(&take, &truth).1), (1, 8 * 30, 0.0));
}

#[test]
fn despiking_moves_the_spikes_and_nothing_else() {
    let (truth, mut take) = (demo_at(30.0, 0.0), demo_at(30.0, 0.0));
    assert_eq!(despike(&mut Editor::new(&mut take)), 0);
    for frames in [0..1, 100..101, 200..203] {
        edit(&mut take, frames, [KNEE], |_, point| point + Vec3::X * 0.4);
    }
    let done = despike(&mut Editor::new(&mut take));
    assert_eq!(done, 3);
    assert!(distances(&take, &truth).1 < 0.03);
}

#[test]
fn only_short_gaps_between_two_sightings_are_filled() {
    let mut take = demo_at(30.0, 0.0);
    for frames in [0..2, 100..110, 200..211, 358..360] {
        edit(&mut take, frames, [KNEE], |_, _| Vec3::NAN);
    }
    let done = fill_gaps(&mut Editor::new(&mut take), Fix::USUAL_GAP_S);
    assert_eq!((done.from_neighbours + done.by_curve, done.too_long, done.at_ends), (1, 1, 2));
    assert_eq!(
        [0, 105, 205, 359].map(|frame| take.bodies[0].point(frame, KNEE).is_some()),
        [false, true, false, false]
    );
}

#[test]
fn a_filled_gap_follows_the_curve_of_the_movement() {
    let truth = standing(100.0, 2.0, |time, point| point + Vec3::Y * 0.3 * (4.0 * time).sin());
    let mut take = truth.clone();
    edit(&mut take, 25..55, EVERYONE, |_, _| Vec3::NAN);
    fill_gaps(&mut Editor::new(&mut take), Fix::USUAL_GAP_S);
    // A straight line would be 5.5 cm off.
    assert!(distances(&take, &truth).1 < 0.015);
}

#[test]
fn a_point_is_rebuilt_from_the_points_that_move_rigidly_with_it() {
    // A shake that turns about twice within the gap, which no curve could guess.
    let truth = standing(100.0, 2.0, |time, point| Quat::from_rotation_z(0.1 * (25.0 * time).sin()) * point);
    let mut take = truth.clone();
    edit(&mut take, 80..110, [KNEE], |_, _| Vec3::NAN);
    assert_eq!(fill_gaps(&mut Editor::new(&mut take), Fix::USUAL_GAP_S).from_neighbours, 1);
    assert!(distances(&take, &truth).1 < 0.0005);
}

#[test]
fn lost_frames_are_put_back_unless_they_are_too_many() {
    let whole = demo_at(30.0, 0.0);
    let rows = (0..50).chain(56..100).chain(130..200);
    let mut take = rearranged(&whole, rows.map(|row| (row, whole.times()[row])));
    let lost = add_lost_frames(&mut take, Fix::USUAL_GAP_S);
    assert_eq!((lost.added(), lost.long_skips), (6, 1));
    assert_eq!([49, 50, 56].map(|frame| lost.recorded_frames.as_ref().unwrap()[frame]), [Some(49), None, Some(50)]);
    fill_gaps(&mut Editor::new(&mut take), Fix::USUAL_GAP_S);
    assert!((take.times()[53] - whole.times()[53]).abs() < 1e-9 && distances(&take, &whole).1 < 0.08);
}

#[test]
fn fixing_bones_brings_a_noisy_take_nearer_to_the_truth() {
    let (truth, mut take) = (demo_at(30.0, 0.0), noisy(demo_at(30.0, 0.0), 0.01, 1));
    let before = distances(&take, &truth).0;
    refine(&mut Editor::new(&mut take), 0, Parts { bones: NAMED, ..Parts::default() });
    assert!(bone_spread(&take) < 0.01 && distances(&take, &truth).0 < 0.9 * before);
}

#[test]
fn grounding_undoes_a_sensors_tilt_and_height() {
    let mut takes = [demo_at(30.0, 0.0), seen_from_elsewhere(demo_at(30.0, 0.0))];
    let [_, tilted] = takes.each_mut().map(|take| ground(&mut Editor::new(take), Demand::Named).unwrap());
    assert!((tilted.unwrap().degrees - 0.2_f32.to_degrees()).abs() < 0.3);
    let toe = takes[0].bodies[0].skeleton.find(Role::Foot, Side::Left).unwrap();
    let [level, tilted] = takes.map(|take| (0..360).map(move |frame| take.bodies[0].point(frame, toe).unwrap().y));
    assert!(level.clone().fold(f32::MAX, f32::min).abs() < 0.01);
    assert!(level.zip(tilted).all(|(a, b)| (a - b).abs() < 0.01));
}

#[test]
fn someone_who_stands_in_one_place_shows_the_tilt_by_their_stance() {
    let mut take = noisy(standing(30.0, 4.0, |_, point| Quat::from_rotation_x(0.3) * point - Vec3::Y), 0.005, 1);
    let done = ground(&mut Editor::new(&mut take), Demand::Implied).unwrap().unwrap();
    assert!((done.degrees - 0.3_f32.to_degrees()).abs() < 4.0, "{done:?}");
}

#[test]
fn planted_feet_stop_sliding_and_the_bones_keep_their_lengths() {
    let mut take = standing(30.0, 4.0, |time, point| point + Vec3::X * 0.02 * (4.0 * time).sin());
    let before = path_length(&take, ANKLE);
    refine(&mut Editor::new(&mut take), 0, FEET);
    let after = path_length(&take, ANKLE);
    assert!(after < 0.15 * before && path_length(&take, 0) > 0.9 * before, "{before} {after}");
    assert!(bone_spread(&take) < 0.01);
}

#[test]
fn locking_the_feet_of_a_clean_walk_hardly_changes_it() {
    let (truth, mut take) = (demo_at(30.0, 0.0), demo_at(30.0, 0.0));
    refine(&mut Editor::new(&mut take), 0, FEET);
    let (usual, worst) = distances(&take, &truth);
    assert!(usual < 0.005 && worst < 0.04, "{usual} {worst}");
}

#[test]
fn the_strength_follows_the_noise() {
    let truth = demo_at(30.0, 0.0);
    for (noise, most_left) in [(0.0, 0.0005), (0.002, 0.003), (0.01, 0.011), (0.03, 0.033)] {
        let mut take = noisy(truth.clone(), noise, 1);
        refine(&mut Editor::new(&mut take), 0, CLEAN);
        let left = distances(&take, &truth).0;
        assert!(left < most_left, "{left} is left of {}", noise * 3.0_f32.sqrt());
    }
}

#[test]
fn a_burst_of_jitter_in_a_precise_take_is_smoothed_and_the_rest_stays() {
    for fps in [30.0, 200.0] {
        let (truth, mut take, mut random) = (demo_at(fps, 0.0), demo_at(fps, 0.0), Random(1));
        edit(&mut take, 3 * fps as usize..4 * fps as usize, [ELBOW], |_, point| point + random.vector(0.015));
        let before = distances(&take, &truth).0;
        refine(&mut Editor::new(&mut take), 0, Parts { jitter: IMPLIED, ..Parts::default() });
        assert!(distances(&take, &truth).0 < 0.55 * before, "{fps}: {before} {:?}", distances(&take, &truth));
    }
}

#[test]
fn takes_of_a_few_frames_with_holes_and_absurd_points_are_refined_without_a_new_hole() {
    for (frames, wild) in
        (1..14).flat_map(|frames| [Vec3::NAN, Vec3::splat(3e38), Vec3::ZERO].map(|wild| (frames, wild)))
    {
        let mut take = noisy(demo_at(30.0, 0.0), 0.01, frames as u64);
        take.keep(0..frames);
        edit(&mut take, frames / 2..frames / 2 + 1, [0, KNEE, ANKLE], |_, _| wild);
        let present = |take: &Recording| take.bodies[0].points().iter().filter(|point| point.is_finite()).count();
        let before = present(&take);
        _ = restore_strays(&mut Editor::new(&mut take), 0);
        refine(&mut Editor::new(&mut take), 0, CLEAN);
        assert_eq!(present(&take), before, "{frames} frames, {wild}");
    }
}

#[test]
fn a_point_that_the_tracker_only_guessed_gives_way_to_its_neighbours() {
    let truth = demo_at(30.0, 0.0);
    let knee_error = |confidence: f32| {
        let mut take = noisy(truth.clone(), 0.005, 1);
        edit(&mut take, 100..103, [KNEE], |_, point| point + Vec3::X * 0.05);
        for frame in 100..103 {
            let (pose, mut confidences) = (take.bodies[0].pose(frame).points().to_vec(), [1.0; 25]);
            confidences[KNEE] = confidence;
            take.bodies[0].set_pose(frame, &pose, &confidences);
        }
        refine(&mut Editor::new(&mut take), 0, CLEAN);
        take.bodies[0].point(101, KNEE).unwrap().distance(truth.bodies[0].point(101, KNEE).unwrap())
    };
    assert!(knee_error(0.3) < 0.7 * knee_error(1.0), "{} {}", knee_error(0.3), knee_error(1.0));
}

#[test]
fn the_origin_of_root_relative_data_stays_where_it_is() {
    let mut take = noisy(demo_at(30.0, 0.0), 0.01, 1);
    let roots: Vec<Vec3> = (0..360).map(|frame| take.bodies[0].point(frame, 0).unwrap()).collect();
    edit(&mut take, 0..360, EVERYONE, |frame, point| point - roots[frame]);
    take.reading.root_relative = true;
    let done = refine(&mut Editor::new(&mut take), 0, CLEAN);
    assert_eq!(done.parts.feet, Some(Err("the data is root-relative")));
    assert!(path_length(&take, 0) == 0.0 && bone_spread(&take) < 0.01);
}

#[test]
fn feet_on_a_treadmill_are_not_locked() {
    // Each foot in turn goes back with the belt, and forwards through the air.
    let mut take = standing(30.0, 6.0, |_, point| point);
    for (foot, lead) in [(ANKLE, 0), (ANKLE + 4, 15)] {
        edit(&mut take, 0..180, [foot, foot + 1], |frame, point| match ((frame + lead) % 30) as f32 / 15.0 {
            down @ ..1.0 => point - Vec3::Z * 0.4 * down,
            up => point + Vec3::new(0.0, 0.08, 0.4 * (up - 2.0)),
        });
    }
    assert!(refine(&mut Editor::new(&mut take), 0, FEET).parts.feet.unwrap().unwrap_err().contains("treadmill"));
}

#[test]
fn smoothing_lowers_noise() {
    let (truth, mut take) = (demo_at(100.0, 0.0), noisy(demo_at(100.0, 0.0), 0.01, 1));
    let before = distances(&take, &truth).0;
    low_pass(&mut Editor::new(&mut take), 6.0);
    assert!(distances(&take, &truth).0 < 0.35 * before);
}

#[test]
fn smoothing_reaches_across_no_gap_and_keeps_steady_travel() {
    let mut take = standing(30.0, 4.0, |time, point| point + Vec3::X * (time + if time < 1.99 { 0.0 } else { 5.0 }));
    let mut skipping = rearranged(&take, (0..50).chain(60..120).map(|row| (row, take.times()[row])));
    edit(&mut take, 60..61, EVERYONE, |_, _| Vec3::NAN);
    for take in [&mut take, &mut skipping] {
        assert!(with_editor(take, |editor| low_pass(editor, 6.0)).1.largest_move < 1e-4);
        let done = refine(&mut Editor::new(take), 0, Parts { jitter: NAMED, ..Parts::default() });
        assert!(done.moves.value().unwrap() < 1e-5);
    }
}

#[test]
fn the_cutoff_stays_under_the_nyquist_rate() {
    let take = demo_at(10.0, 0.0);
    assert!(require_cutoff(&take, 5.0).unwrap_err().to_string().contains("under 5.0 Hz"));
}

#[test]
fn resampling_keeps_the_movement_its_length_and_its_events() {
    let mut take = demo_at(30.0, 0.0);
    take.events.push(Event { name: "Foot Strike".into(), context: "Left".into(), time: 1.0 });
    for (fps, frames) in [(30.0, 360), (60.0, 719), (12.5, 150)] {
        let even = resample(&take, fps).unwrap();
        assert_eq!((even.frame_count(), even.reading.fps, &even.events), (frames, fps, &take.events));
        assert!(distances(&even, &demo_at(300.0, 0.0)).1 < 0.005);
    }
}

#[test]
fn resampling_invents_nothing_in_a_gap() {
    let whole = demo_at(30.0, 0.0);
    let mut take = rearranged(&whole, (0..50).chain(60..120).map(|row| (row, whole.times()[row])));
    edit(&mut take, 10..11, [KNEE], |_, _| Vec3::NAN);
    let body = &resample(&take, 60.0).unwrap().bodies[0];
    let missing: Vec<usize> = body.frames().filter(|&frame| body.point(frame, KNEE).is_none()).collect();
    assert_eq!(missing, (19..22).chain(99..120).collect::<Vec<_>>());
}

#[test]
fn an_absurd_rate_is_refused() {
    assert!([0.0, f64::NAN, 1e9].into_iter().all(|fps| resample(&demo_at(30.0, 0.0), fps).is_err()));
}
