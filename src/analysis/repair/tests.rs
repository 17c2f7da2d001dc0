//! Repairs mend what they should and leave the rest alone.

use glam::Vec3;

use super::{DEFAULT_GAP_S, despike, fill_gaps, smooth};
use crate::analysis::fixtures::*;
use crate::analysis::resample;

#[test]
fn despiking_moves_the_spikes_and_nothing_else() {
    let (truth, mut take) = (demo_at(30.0, 0.0), demo_at(30.0, 0.0));
    assert_eq!(despike(&mut take).points, 0);
    for frames in [0..1, 100..101, 200..203] {
        edit(&mut take, frames, [KNEE], |_, point| point + Vec3::X * 0.4);
    }
    let done = despike(&mut take);
    assert_eq!((done.spikes, done.points), (3, 5));
    assert!(distances(&take, &truth).1 < 0.03);
}

#[test]
fn only_short_gaps_between_two_sightings_are_filled() {
    let mut take = demo_at(30.0, 0.0);
    for frames in [0..2, 100..110, 200..211, 358..360] {
        edit(&mut take, frames, [KNEE], |_, _| Vec3::NAN);
    }
    let done = fill_gaps(&mut take, DEFAULT_GAP_S);
    assert_eq!((done.gaps, done.points, done.too_long, done.at_ends), (1, 10, 1, 2));
    assert_eq!(
        [0, 105, 205, 359].map(|frame| take.bodies[0].point(frame, KNEE).is_some()),
        [false, true, false, false]
    );
}

#[test]
fn a_filled_gap_follows_the_curve_of_the_movement() {
    let truth = standing(100.0, 2.0, |time, point| point + Vec3::Y * 0.3 * (4.0 * time).sin());
    let mut take = truth.clone();
    edit(&mut take, 25..55, [KNEE], |_, _| Vec3::NAN);
    fill_gaps(&mut take, DEFAULT_GAP_S);
    // A straight line would be 5.5 cm off.
    assert!(distances(&take, &truth).1 < 0.015);
}

#[test]
fn smoothing_lowers_noise() {
    let (truth, mut take) = (demo_at(100.0, 0.0), noisy(demo_at(100.0, 0.0), 0.01, 1));
    let before = distances(&take, &truth).0;
    smooth(&mut take, None).unwrap();
    assert!(distances(&take, &truth).0 < 0.35 * before);
}

#[test]
fn smoothing_reaches_across_no_gap_and_keeps_steady_travel() {
    let mut take = standing(30.0, 4.0, |time, point| point + Vec3::X * (time + if time < 1.99 { 0.0 } else { 5.0 }));
    let mut skipping = rearranged(&take, (0..50).chain(60..120).map(|row| (row, take.times()[row])));
    edit(&mut take, 60..61, EVERYONE, |_, _| Vec3::NAN);
    assert!([&mut take, &mut skipping].into_iter().all(|take| smooth(take, None).unwrap().mean_change < 1e-5));
}

#[test]
fn the_cutoff_stays_under_the_nyquist_rate() {
    let mut take = demo_at(10.0, 0.0);
    assert_eq!(smooth(&mut take, None).unwrap().cutoff_hz, 4.0);
    assert!(smooth(&mut take, Some(5.0)).unwrap_err().to_string().contains("under 5.0 Hz"));
}

#[test]
fn resampling_keeps_the_movement_and_its_length() {
    let take = demo_at(30.0, 0.0);
    for (fps, frames) in [(30.0, 360), (60.0, 719), (12.5, 150)] {
        let even = resample(&take, fps).unwrap();
        assert_eq!((even.frame_count(), even.reading.fps), (frames, fps));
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
