//! `skelplay convert` to BVH and GLB, and opening both again.

pub mod common;

use std::collections::BTreeMap;
use std::fs;

use common::{DEMO, Folder, Take, error_of, stdout_of};
use glam::Vec3;

const FORMATS: [&str; 2] = ["rig.bvh", "rig.glb"];
type Joints = BTreeMap<String, Vec<Vec3>>;

/// Converts a take, and returns what the program said about it.
#[track_caller]
fn convert(folder: &Folder, input: &str, output: &str, flags: &[&str]) -> String {
    let done = folder.skelplay(&["convert", input, "-o", output, "--force"]).args(flags).output().unwrap();
    let notes = String::from_utf8(done.stderr).unwrap();
    assert!(done.status.success(), "{notes}");
    notes
}

fn refusal(folder: &Folder, input: &str, output: &str) -> String {
    let message = error_of(&mut folder.skelplay(&["convert", input, "-o", output]));
    assert!(!folder.path(output).exists());
    message
}

/// Each joint's positions, as the program reads them.
fn joints(folder: &Folder, file: &str) -> Joints {
    let take = Take::parse(&stdout_of(&mut folder.skelplay(&["convert", file, "-o", "-"])));
    let names = take.header.lines().nth(1).unwrap().split(',').filter_map(|column| column.strip_suffix("_x"));
    let track = |joint: usize| take.rows.iter().map(|(_, points)| points[joint]).collect();
    names.enumerate().map(|(joint, name)| (name.to_owned(), track(joint))).collect()
}

fn write_joints(folder: &Folder, file: &str, joints: &Joints) {
    let columns: String = joints.keys().map(|name| format!(",{name}_x,{name}_y,{name}_z")).collect();
    let row = |frame: usize| (frame as f64 / 30.0, joints.values().map(|track| track[frame]).collect());
    let rows = (0..joints.values().next().unwrap().len()).map(row).collect();
    folder.write(file, Take { header: format!("# skelplay 1 up=+y unit=m\ntime{columns}\n"), rows }.csv());
}

/// A folder with the first three seconds of the demo as `take.csv`.
fn folder_with_take() -> (Folder, Joints) {
    let folder = Folder::default();
    folder.write("take.csv", Take::demo().cut(0..90).csv());
    let recorded = joints(&folder, "take.csv");
    (folder, recorded)
}

/// Every expected joint must be there under its name, and within `metres` in every frame.
#[track_caller]
fn assert_near(found: &Joints, expected: &Joints, metres: f32) {
    for (name, track) in expected {
        let other = found.get(name).unwrap_or_else(|| panic!("{name} is not among {:?}", found.keys()));
        assert_eq!(other.len(), track.len());
        for (frame, (a, b)) in track.iter().zip(other).enumerate() {
            assert!(a.distance(*b) < metres, "{name}, frame {frame}: {b} should be {a}");
        }
    }
}

#[test]
fn a_rig_reopens_with_the_takes_joints_in_their_places() {
    let (folder, recorded) = folder_with_take();
    for file in FORMATS {
        let notes = convert(&folder, "take.csv", file, &[]);
        assert!(notes.contains("mm from the recorded"), "{notes}");
        assert_near(&joints(&folder, file), &recorded, 0.025);
    }
}

#[test]
fn a_humanoid_rig_has_the_standard_names() {
    let (folder, recorded) = folder_with_take();
    let names = [("Hips", "SpineBase"), ("LeftLeg", "KneeLeft"), ("RightForeArm", "ElbowRight")];
    let expected = names.map(|(standard, own)| (standard.to_owned(), recorded[own].clone())).into();
    for file in FORMATS {
        convert(&folder, "take.csv", file, &["--rig", "humanoid"]);
        assert_near(&joints(&folder, file), &expected, 0.02);
    }
    assert!(error_of(&mut folder.skelplay(&["convert", DEMO, "-o", "a.trc", "--rig", "humanoid"])).contains("--rig"));
}

#[test]
fn a_rig_keeps_its_rotations_from_one_format_to_the_other() {
    let (folder, _) = folder_with_take();
    convert(&folder, "take.csv", "first.bvh", &[]);
    assert!(convert(&folder, "first.bvh", "second.glb", &[]).contains("own rig"));
    convert(&folder, "second.glb", "third.bvh", &[]);
    let [first, third] = ["first.bvh", "third.bvh"].map(|file| fs::read_to_string(folder.path(file)).unwrap());
    assert_eq!(first.lines().count(), third.lines().count());
    for (a, b) in first.split_whitespace().zip(third.split_whitespace()) {
        let difference = a.parse().and_then(|a: f32| Ok(a - b.parse::<f32>()?));
        assert!(difference.map_or(a == b, |difference| difference.abs() < 0.02), "{a} became {b}");
    }
}

#[test]
fn gaps_are_bridged_and_counted() {
    let (folder, recorded) = folder_with_take();
    folder.write("gaps.csv", Take::demo().cut(0..90).shifted(40..43, Take::KNEE, Vec3::NAN).csv());
    for file in FORMATS {
        let notes = convert(&folder, "gaps.csv", file, &[]);
        assert!(notes.contains("3 missing points"), "{notes}");
        assert_near(&joints(&folder, file), &recorded, 0.05);
    }
}

#[test]
fn a_bvh_keeps_time_across_dropped_frames() {
    let (folder, recorded) = folder_with_take();
    let mut take = Take::demo().cut(0..90);
    take.rows.drain(4..7);
    folder.write("dropped.csv", take.csv());
    assert!(convert(&folder, "dropped.csv", "rig.bvh", &[]).contains("resampled"));
    assert_near(&joints(&folder, "rig.bvh"), &recorded, 0.05);
}

#[test]
fn a_glb_holds_two_people_and_a_bvh_asks_for_one() {
    let (folder, recorded) = folder_with_take();
    let moved = |person: &str, by: Vec3| -> Joints {
        let shifted = |track: &Vec<Vec3>| track.iter().map(|point| *point + by).collect();
        recorded.iter().map(|(name, track)| (format!("{person}{name}"), shifted(track))).collect()
    };
    let pair = moved("A:", Vec3::ZERO).into_iter().chain(moved("B:", 2.0 * Vec3::X)).collect();
    write_joints(&folder, "pair.csv", &pair);
    convert(&folder, "pair.csv", "pair.glb", &[]);
    assert_near(&joints(&folder, "pair.glb"), &pair, 0.025);

    assert!(refusal(&folder, "pair.csv", "pair.bvh").contains("--body (A, B)"));
    convert(&folder, "pair.csv", "b.bvh", &["--body", "B"]);
    assert_near(&joints(&folder, "b.bvh"), &moved("", 2.0 * Vec3::X), 0.025);
}

#[test]
fn names_are_made_safe_for_each_format() {
    let (folder, _) = folder_with_take();
    for (file, safe) in FORMATS.into_iter().zip(["top__of__head", "top {of} head"]) {
        convert(&folder, "take.csv", file, &["--rename", "Head=top {of} head"]);
        assert!(joints(&folder, file).contains_key(safe), "{file}");
    }
}

#[test]
fn a_take_that_cannot_give_a_rig_is_refused_with_what_it_lacks() {
    let (folder, mut recorded) = folder_with_take();
    let flat = Take::demo().cut(0..90).mapped(|point| point.with_z(0.0));
    let rows = flat.csv().lines().skip(1).map(|line| format!("{line}\n")).collect::<String>();
    folder.write("flat.csv", rows);
    let parts = ["snout", "ear_left", "ear_right", "back", "tail_base", "tail_tip"].map(String::from);
    write_joints(&folder, "mouse.csv", &parts.into_iter().zip(recorded.values().cloned()).collect());
    recorded.retain(|name, _| !["Hip", "Knee", "Ankle", "Foot"].iter().any(|part| name.starts_with(part)));
    write_joints(&folder, "seated.csv", &recorded);
    for (input, cause) in [("flat.csv", "2D"), ("mouse.csv", "shoulders, elbows"), ("seated.csv", "hips, knees")] {
        for file in FORMATS {
            let message = refusal(&folder, input, file);
            assert!(message.contains(input) && message.contains(cause), "{message}");
        }
    }
}

#[test]
fn a_truncated_glb_is_refused_as_such() {
    let (folder, _) = folder_with_take();
    convert(&folder, "take.csv", "whole.glb", &[]);
    let whole = fs::read(folder.path("whole.glb")).unwrap();
    for length in [4, 11, 12, 20, 500, whole.len() / 2, whole.len() - 1] {
        folder.write("cut.glb", &whole[..length]);
        let message = error_of(&mut folder.skelplay(&["info", "cut.glb"]));
        assert!(message.contains("cut.glb") && message.contains("cut short"), "{length}: {message}");
    }
}
