//! A folder with a file for each frame is one take, and a folder of takes is a data set, for every command.

use std::fs;

use serde_json::Value;
use skelplay::Take;

use super::files::{self, USUAL_ORDER};
use super::motion::Motion;
use super::same_take::facts;
use crate::common::{Folder, error_of, stdout_of};

fn write_frames(folder: &Folder, name: &str) {
    fs::create_dir_all(folder.path(name)).unwrap();
    for (frame, record) in Motion::walk().records().iter().enumerate() {
        folder.write(&format!("{name}/clip_{frame}_keypoints.json"), record.to_string());
    }
    folder.write(&format!("{name}/settings.json"), r#"{"model": "BODY_25", "size": [640, 480]}"#);
}

/// The files that `check` reports on, with their numbers of frames.
fn checked(folder: &Folder, path: &str) -> Vec<(String, u64)> {
    let line = |line: &str| {
        let report: Value = serde_json::from_str(line).unwrap();
        (report["file"].as_str().unwrap().replace('\\', "/"), report["frames"].as_u64().unwrap())
    };
    stdout_of(&mut folder.skelplay(&["check", path, "--json"])).lines().map(line).collect()
}

#[test]
fn every_command_reads_a_folder_of_frames_as_it_reads_the_same_take_in_a_file() {
    let folder = Folder::default();
    write_frames(&folder, "frames");
    folder.write("walk.csv", files::csv(&Motion::walk().wide()));
    assert_eq!(checked(&folder, "frames"), [("frames".into(), 12)]);
    for command in [&["convert"][..], &["angles"], &["fuse", "walk.csv", "--same-space", "--offset", "0"]] {
        let written = ["walk.csv", "frames"].map(|take| {
            stdout_of(folder.skelplay(command).args([take, "-o", "out.csv", "--force"]));
            fs::read_to_string(folder.path("out.csv")).unwrap()
        });
        assert_eq!(written[0], written[1], "{command:?}");
    }
    let compared =
        stdout_of(&mut folder.skelplay(&["compare", "frames", "frames", "--same-space", "--offset", "0", "--json"]));
    assert!(compared.contains(r#""mpjpe_mm":0"#), "{compared}");
    stdout_of(&mut folder.skelplay(&["render", "frames", "-o", "out.png", "--size", "160x120"]));
}

#[test]
fn a_frame_is_never_replaced_by_an_output() {
    let folder = Folder::default();
    write_frames(&folder, "frames");
    let command = ["convert", "frames", "-o", "frames/clip_3_keypoints.json", "--force"];
    assert!(error_of(&mut folder.skelplay(&command)).contains("is an input"));
}

#[test]
fn a_damaged_frame_is_a_gap_and_a_warning() {
    let folder = Folder::default();
    write_frames(&folder, "frames");
    folder.write("frames/clip_10_keypoints.json", "{\"time\": 0.4, \"joi");
    let take = Take::open(folder.path("frames")).unwrap();
    let body = take.bodies().next().unwrap();
    assert_eq!([9, 10, 11].map(|frame| body.point(frame, 0).is_some()), [true, false, true]);
    assert!(take.warnings()[0].starts_with("clip_10_keypoints.json"), "{:?}", take.warnings());
}

#[test]
fn a_small_table_for_each_frame_is_one_take() {
    let motion = Motion::new(120..132, 30.0);
    let (wide, long) = (motion.wide(), motion.long());
    let untimed =
        |rows: &[Vec<Value>], skip: usize| files::csv(&Vec::from_iter(rows.iter().map(|row| row[skip..].into())));
    let joint_rows = |frame: usize| &long[1 + 25 * frame..][..25];
    let shapes: [&dyn Fn(usize) -> String; 4] = [
        &|frame| untimed(&wide[..1], 1) + &untimed(&wide[1 + frame..][..1], 1),
        &|frame| untimed(&wide[1 + frame..][..1], 1).replace(',', " "),
        &|frame| untimed(&long[..1], 1) + &untimed(joint_rows(frame), 1),
        &|frame| untimed(joint_rows(frame), 2).replace(',', ";").replace('.', ","),
    ];
    for shape in shapes {
        let folder = Folder::default();
        (0..12).for_each(|frame| folder.write(&format!("frame{frame}.txt"), shape(frame)));
        let take = Take::open(folder.path("")).unwrap_or_else(|error| panic!("{error}\n{}", shape(0)));
        assert_eq!(facts(&take), facts(&super::open(untimed(&wide, 1))), "{}", shape(0));
    }
}

#[test]
fn numbered_takes_are_a_data_set() {
    let wrist = |take: usize| {
        let poses = Motion::new(20 * take..20 * take + 25, 30.0).poses;
        poses
            .iter()
            .fold("x,y,z\n".to_owned(), |text, pose| text + &format!("{},{},{}\n", pose[6].x, pose[6].y, pose[6].z))
    };
    type Contents<'a> = &'a dyn Fn(usize) -> Vec<u8>;
    let kinds: [(&str, Contents); 4] = [
        ("csv", &|_| files::csv(&Motion::walk().wide()).into()),
        ("csv", &|take| wrist(take).into()),
        ("npy", &|_| files::npy_of(&Motion::walk().array(USUAL_ORDER))),
        ("json", &|_| Value::from(Motion::walk().records()).to_string().into()),
    ];
    for (extension, contents) in kinds {
        let folder = Folder::default();
        (0..12).for_each(|take| folder.write(&format!("take{take}.{extension}"), contents(take)));
        let message = Take::open(folder.path("")).map(drop).unwrap_err().to_string();
        assert!(message.contains("not one take"), "{extension}: {message}");
    }
}

#[test]
fn a_data_set_has_every_container_and_no_settings_file() {
    let folder = Folder::default();
    write_frames(&folder, "set/day1/frames");
    let mut expected = vec![("set/day1/frames".to_owned(), 12)];
    for (name, bytes) in files::all(&Motion::walk(), USUAL_ORDER) {
        folder.write(&format!("set/{name}"), bytes);
        expected.push((format!("set/{name}"), 12));
    }
    expected.sort();
    folder.write("set/camera.json", r#"{"matrix": [[1, 0, 0], [0, 1, 0], [0, 0, 1]], "distortion": [0, 0, 0, 0, 0]}"#);
    folder.write("set/calibration.npz", files::zip(&[("K.npy", files::npy("|u1", &[3, 3], &[1; 9]))]));
    let note = r#"{"points": [{"xyz": [1, 2, 3]}, {"xyz": [4, 5, 6]}]}"#;
    folder.write("set/notes.json", format!("[{}]", [note; 20].join(",")));
    folder.write("set/~$wide.xlsx", "locked");
    assert_eq!(checked(&folder, "set"), expected);

    stdout_of(&mut folder.skelplay(&["convert", "set", "-o", "out", "--format", "npz"]));
    assert_eq!(checked(&folder, "out").len(), expected.len());
    assert!(folder.path("out/day1/frames.npz").exists());
}
