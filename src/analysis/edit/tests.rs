//! An edit changes what it names, and nothing else.

use std::sync::Arc;

use clap::{Args, Command, FromArgMatches};
use glam::Vec3;

use super::*;
use crate::demo;

const KNEE: usize = 13;
const WRIST: usize = 6;

fn parsed(flags: &str) -> Result<Vec<Edit>, clap::Error> {
    let command = EditFlags::augment_args(Command::new("convert").no_binary_name(true));
    Ok(EditFlags::from_arg_matches(&command.try_get_matches_from(flags.split(' '))?)?.0)
}

fn edited(mut take: Recording, flags: &str) -> Result<Recording> {
    apply(&mut take, &parsed(flags).unwrap()).map(|_| take)
}

/// The body, frame and joint of each sample that differs.
fn differences(a: &Recording, b: &Recording) -> Vec<[usize; 3]> {
    let frames = (0..a.bodies.len()).flat_map(|body| (0..a.frame_count()).map(move |frame| (body, frame)));
    let all = frames.flat_map(|(body, frame)| (0..25).map(move |joint| [body, frame, joint]));
    all.filter(|&[body, frame, joint]| a.bodies[body].point(frame, joint) != b.bodies[body].point(frame, joint))
        .collect()
}

fn two_people() -> Recording {
    let mut take = demo::recording();
    take.bodies.push(take.bodies[0].clone());
    take.bodies[1].map_points(|point| point + Vec3::X);
    (take.bodies[0].name, take.bodies[1].name) = ("Anna".into(), "Bo".into());
    take
}

#[test]
fn edits_keep_their_order_and_are_spelt_as_they_were_read() {
    let flags = "--erase Head@5 --swap KneeLeft,KneeRight@20-60 --fill *Left@0- --erase A,B@3-4";
    let edits = parsed(flags).unwrap();
    assert_eq!(Vec::from_iter(edits.iter().map(Edit::to_string)).join(" "), flags);
    let stored = serde_json::to_value(EditFlags(edits.clone())).unwrap();
    assert_eq!(serde_json::from_value::<EditFlags>(stored).unwrap().0, edits);
}

#[test]
fn a_badly_spelt_edit_is_refused() {
    for flags in ["--swap Head@1-2", "--erase Head@9-3", "--erase Head@1s-2s", "--erase @1-2", "--erase Head@"] {
        assert!(parsed(flags).is_err(), "{flags}");
    }
}

#[test]
fn what_the_take_lacks_is_named() {
    for (flags, cause) in [
        ("--erase Nose@1-2", "'Nose' matches no joint"),
        ("--erase Head@9000-9001", "no frame 9000"),
        ("--swap left-leg,KneeRight@1", "cannot pair 4 joints with 1 joint"),
        ("--swap Head,Head@1", "cannot pair"),
    ] {
        let error = edited(demo::recording(), flags).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn limbs_are_swapped_joint_for_joint_however_they_are_named() {
    let take = demo::recording();
    let legs = edited(take.clone(), "--swap left-leg,right-leg@10-19").unwrap();
    assert_eq!(differences(&take, &legs).len(), 10 * 8);
    assert_eq!(legs.bodies[0].point(10, KNEE), take.bodies[0].point(10, KNEE + 4));
    let back = edited(legs, "--swap *Left,*Right@10-19 --swap left-arm,right-arm@10-19").unwrap();
    assert!(differences(&take, &back).is_empty());
}

#[test]
fn people_are_swapped_whole_and_a_bodys_name_keeps_an_edit_to_it() {
    let take = two_people();
    let swapped = edited(take.clone(), "--swap Anna,Bo@350-").unwrap();
    assert_eq!(differences(&take, &swapped).len(), 2 * 10 * 25);
    assert_eq!(swapped.bodies[0].point(359, KNEE), take.bodies[1].point(359, KNEE));
    assert_eq!(differences(&take, &edited(take.clone(), "--erase Bo:KneeLeft@7").unwrap()), [[1, 7, KNEE]]);
    let within_each = edited(take.clone(), "--swap KneeLeft,KneeRight@7").unwrap();
    assert_eq!(within_each.bodies[1].point(7, KNEE), take.bodies[1].point(7, KNEE + 4));
}

#[test]
fn a_fill_comes_near_the_truth_and_keeps_to_its_joints_and_frames() {
    let take = demo::recording();
    let erased = edited(take.clone(), "--erase WristLeft,KneeLeft@100-114").unwrap();
    let filled = edited(erased.clone(), "--fill WristLeft@105-200").unwrap();
    assert_eq!(differences(&erased, &filled), Vec::from_iter((105..115).map(|frame| [0, frame, WRIST])));
    let error =
        |frame| filled.bodies[0].point(frame, WRIST).unwrap().distance(take.bodies[0].point(frame, WRIST).unwrap());
    assert!((105..115).all(|frame| error(frame) < 0.03));
}

#[test]
fn a_fill_keeps_the_length_of_a_bone_that_swings_round() {
    let mut take = demo::recording();
    let (knee, ankle) = (take.bodies[0].point(0, KNEE).unwrap(), take.bodies[0].point(0, KNEE + 1).unwrap());
    for frame in 0..take.frame_count() {
        let turn = glam::Quat::from_rotation_x(((frame as f32 - 100.0) / 20.0).clamp(0.0, 1.0) * 2.4);
        let shank = take.bodies[0].point(frame, KNEE).map(|now| now + turn * (ankle - knee));
        take.bodies[0].set(frame, KNEE + 1, shank);
    }
    let filled = edited(take, "--erase AnkleLeft@95-125 --fill AnkleLeft@95-125").unwrap();
    let [knee_then, ankle_then] = [KNEE, KNEE + 1].map(|joint| filled.bodies[0].point(110, joint).unwrap());
    assert!((knee_then.distance(ankle_then) - knee.distance(ankle)).abs() < 0.01);
}

#[test]
fn a_fill_says_what_it_could_not_fill() {
    let applied = apply(&mut demo::recording(), &parsed("--erase Head@0-4 --fill Head").unwrap()).unwrap();
    assert!(applied[1].note.contains("left 5 points"), "{}", applied[1].note);
}

#[test]
fn a_joint_of_any_name_can_be_spelt() {
    let mut take = two_people();
    Arc::make_mut(&mut take.bodies[1].skeleton).joints[KNEE].name = "knee, [left] @2".into();
    let samples = Samples::of(&take, &[(1, KNEE), (0, WRIST)], 3..5).to_string().parse().unwrap();
    assert_eq!(Edit { operation: Operation::Erase, samples }.joints(&take).unwrap(), [(0, WRIST), (1, KNEE)]);
}
