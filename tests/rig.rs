//! `skelplay convert` to BVH, FBX and GLB, and opening them again.

use std::collections::BTreeMap;
use std::fs;

use glam::Vec3;

use crate::common::{DEMO, Folder, Take, error_of, stdout_of};

const FORMATS: [&str; 3] = ["rig.bvh", "rig.fbx", "rig.glb"];
const AS_RECORDED: &[&str] = &["--as-recorded"];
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
        let notes = convert(&folder, "take.csv", file, AS_RECORDED);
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
        convert(&folder, "take.csv", file, &["--rig", "humanoid", "--as-recorded"]);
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
        let notes = convert(&folder, "gaps.csv", file, AS_RECORDED);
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
    assert!(convert(&folder, "dropped.csv", "rig.bvh", AS_RECORDED).contains("resampled"));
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
    convert(&folder, "pair.csv", "pair.glb", AS_RECORDED);
    assert_near(&joints(&folder, "pair.glb"), &pair, 0.025);

    convert(&folder, "pair.csv", "staged.glb", &[]);
    let staged = joints(&folder, "staged.glb");
    assert!((staged["A:Head"][0].distance(staged["B:Head"][0]) - 2.0).abs() < 0.01);

    assert!(refusal(&folder, "pair.csv", "pair.bvh").contains("--body (A, B)"));
    convert(&folder, "pair.csv", "b.bvh", &["--body", "B", "--as-recorded"]);
    assert_near(&joints(&folder, "b.bvh"), &moved("", 2.0 * Vec3::X), 0.025);
}

#[test]
fn names_are_made_safe_for_each_format() {
    let (folder, _) = folder_with_take();
    for (file, safe) in FORMATS.into_iter().zip(["top__of__head", "top {of} head", "top {of} head"]) {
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

#[test]
fn a_character_moves_alike_in_every_format_and_keeps_its_own_clips() {
    let (folder, _) = folder_with_take();
    let notes = convert(&folder, "take.csv", "hero.glb", &["--character", "mannequin"]);
    assert!(notes.contains("verdict"), "the take is cleaned: {notes}");
    assert!(
        !convert(&folder, "take.csv", "raw.glb", &["--character", "mannequin", "--as-recorded"]).contains("verdict")
    );
    let expected = joints(&folder, "hero.glb");
    for file in ["again.fbx", "again.bvh"] {
        convert(&folder, "take.csv", file, &["--character", "hero.glb"]);
        assert_near(
            &joints(&folder, file),
            &expected.clone().into_iter().filter(|(name, _)| !name.ends_with("_End")).collect(),
            0.001,
        );
    }

    convert(&folder, "take.csv", "twice.glb", &["--character", "hero.glb"]);
    let [(once, old), (twice, new)] = ["hero.glb", "twice.glb"].map(|file| chunks(&folder, file));
    assert!(new.starts_with(&old));
    for list in ["nodes", "meshes", "materials", "skins"] {
        assert_eq!(once[list], twice[list], "{list}");
    }
    assert_eq!((&twice["animations"][0], &twice["animations"][1]["name"]), (&once["animations"][0], &"take 2".into()));
}

/// The JSON and the buffer of a binary glTF file.
fn chunks(folder: &Folder, file: &str) -> (serde_json::Value, Vec<u8>) {
    let bytes = fs::read(folder.path(file)).unwrap();
    let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&bytes[20..end]).unwrap(), bytes[end + 8..].to_vec())
}

#[test]
fn a_vrm_animation_has_the_bones_that_vrm_requires() {
    let (folder, _) = folder_with_take();
    for flags in [&[][..], &["--character", "mannequin"]] {
        convert(&folder, "take.csv", "take.vrma", flags);
        let (json, _) = chunks(&folder, "take.vrma");
        let limbs = ["UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"]
            .map(|bone| ["left", "right"].map(|side| format!("{side}{bone}")));
        for bone in limbs.concat().into_iter().chain(["hips", "spine", "head"].map(String::from)) {
            let node = &json["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"][&bone]["node"];
            let channels = json["animations"][0]["channels"].as_array().unwrap();
            assert!(node.is_u64() && channels.iter().any(|channel| channel["target"]["node"] == *node), "{bone}");
        }
    }
}

#[test]
fn a_folder_goes_onto_a_character_that_lies_in_it() {
    let (folder, _) = folder_with_take();
    fs::create_dir(folder.path("day")).unwrap();
    convert(&folder, "take.csv", "day/hero.glb", &["--character", "mannequin"]);
    ["day/a.csv", "day/b.csv"]
        .into_iter()
        .for_each(|name| _ = fs::copy(folder.path("take.csv"), folder.path(name)).unwrap());
    assert!(
        convert(&folder, "day", "clips", &["--character", "day/hero.glb", "--loop", "--in-place"])
            .contains("Wrote 2 of 2")
    );
    assert_eq!(chunks(&folder, "clips/b.glb").0["animations"][1]["name"], "b");
}

#[test]
fn flags_that_cannot_apply_are_refused_and_the_character_is_never_replaced() {
    let (folder, _) = folder_with_take();
    convert(&folder, "take.csv", "hero.glb", &["--character", "mannequin"]);
    for (flags, cause) in [
        ("-o hero.glb --force --character hero.glb", "never replaces an input"),
        ("-o a.csv --character hero.glb", "--character is for a rig"),
        ("-o a.trc --loop", "--loop is for a rig"),
        ("-o a.glb --character hero.glb --rig humanoid", "cannot be used with"),
        ("-o a.vrma --rig native", "cannot be used with"),
        ("-o a.glb --character take.csv", "take.csv"),
    ] {
        let message = error_of(folder.skelplay(&["convert", "take.csv"]).args(flags.split(' ')));
        assert!(message.contains(cause), "{flags}: {message}");
    }
}

#[test]
fn a_rig_from_a_file_keeps_its_bones_own_axes() {
    let (folder, _) = folder_with_take();
    convert(&folder, "take.csv", "plain.glb", &[]);
    // The same file with its whole armature turned and scaled, and a turned leaf.
    let (mut json, buffer) = chunks(&folder, "plain.glb");
    let named = |json: &serde_json::Value, name: &str| {
        json["nodes"].as_array().unwrap().iter().position(|node| node["name"] == name).unwrap()
    };
    let [armature, tip] = ["Armature", "HandTipLeft"].map(|name| named(&json, name));
    json["nodes"][armature]["rotation"] = serde_json::json!([0.0, 0.6, 0.0, 0.8]);
    json["nodes"][armature]["scale"] = serde_json::json!([1.125, 1.125, 1.125]);
    json["nodes"][tip]["rotation"] = serde_json::json!([0.6, 0.0, 0.0, 0.8]);
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let head = [*b"glTF", word(2), word(28 + text.len() + buffer.len()), word(text.len()), *b"JSON"].concat();
    folder.write("turned.glb", [head, text, [word(buffer.len()), *b"BIN\0"].concat(), buffer].concat());

    convert(&folder, "turned.glb", "again.glb", &[]);
    let (again, _) = chunks(&folder, "again.glb");
    for (name, field) in
        [("Armature", "rotation"), ("Armature", "scale"), ("HandTipLeft", "rotation"), ("KneeLeft", "translation")]
    {
        let [before, after] = [&json, &again]
            .map(|file| serde_json::from_value::<Vec<f32>>(file["nodes"][named(file, name)][field].clone()).unwrap());
        assert!(
            before.iter().zip(&after).all(|(a, b)| (a - b).abs() < 1e-4),
            "{name} {field}: {before:?} became {after:?}"
        );
    }
    convert(&folder, "turned.glb", "again.fbx", &[]);
    for file in ["again.glb", "again.fbx"] {
        assert_near(&joints(&folder, file), &joints(&folder, "turned.glb"), 0.001);
    }
}
