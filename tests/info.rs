//! `skelplay info`, and the reading flags that every command shares.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::common::{DEMO, Folder, demo_rows, error_of, stdout_of};

fn info(folder: &Folder, arguments: &[&str]) -> Value {
    serde_json::from_str(&stdout_of(folder.skelplay(&["info", "--json"]).args(arguments))).unwrap()
}

/// The demo's rows with no header and no time.
fn bare_rows() -> String {
    demo_rows().1.iter().map(|row| row.split_once(',').unwrap().1).collect()
}

#[test]
fn the_json_has_the_keys_that_scripts_rely_on() {
    let folder = Folder::default();
    folder.write("take.csv", "time,a_x,a_y,a_z,b_x,b_y,b_z\n2,100,200,300,1,2,oops\n2.5,100,200,300,1,2,3\n");
    let mut info = info(&folder, &["take.csv", "--frame", "0", "--up", "+z", "--unit", "cm", "--skeleton", "links"]);
    let decisions = info["decisions"].take();
    let expected = json!({
        "file": "take.csv", "format": "table", "frames": 2, "start_s": 2.0, "duration_s": 1.0, "fps": 2.0,
        "dimensions": 3, "up": "+z", "unit": "cm", "decisions": null,
        "bodies": [{
            "name": "", "skeleton": "links", "joints": ["a", "b"], "bones": [[0, 1]],
            "roles": [null, null], "lost_roles": [],
        }],
        "events": [], "left_out": [],
        "warnings": ["line 2: \"oops\" in column 7 is not a number"],
        "pose": {"frame": 0, "source": [[[100.0, 200.0, 300.0], null]], "world": [[[1.0, 3.0, -2.0], null]]},
    });
    assert_eq!(info, expected);
    let topics: Vec<&Value> = decisions.as_array().unwrap().iter().map(|decision| &decision["topic"]).collect();
    assert_eq!(topics, ["layout", "skeleton", "up", "unit", "fps"]);
    assert_eq!(decisions[3], json!({"topic": "unit", "value": "cm", "basis": "flag", "evidence": "given with a flag"}));
}

#[test]
fn the_flags_that_it_suggests_pin_the_same_reading() {
    let folder = Folder::default();
    folder.write("take.csv", bare_rows());
    let text = stdout_of(&mut folder.skelplay(&["info", "take.csv"]));
    let flags = text.lines().last().unwrap().split_whitespace();
    let arguments: Vec<&str> = ["take.csv", "--frame", "9"].into_iter().chain(flags).collect();
    let (found, pinned) = (info(&folder, &arguments[..3]), info(&folder, &arguments));
    assert_eq!((&pinned["pose"], &pinned["bodies"]), (&found["pose"], &found["bodies"]));
    assert!(pinned["decisions"].as_array().unwrap().iter().all(|decision| decision["basis"] == "flag"));
}

#[test]
fn a_dash_is_standard_input() {
    let text = stdout_of(Folder::default().skelplay(&["info", "-"]).stdin(File::open(DEMO).unwrap()));
    assert!(text.starts_with("standard input: 360 frames"), "{text}");
}

#[test]
fn the_manuals_skeleton_file_gives_a_table_its_bones() {
    let manual = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/skeletons.md")).unwrap();
    let folder = Folder::default();
    folder.write("mouse.toml", manual.split("```").find_map(|block| block.strip_prefix("toml")).unwrap());
    folder.write("take.csv", "10.5,20,30,21,50,22,70,23,28,40,32,41\n11.5,19,31,20,51,21,71,22,29,39,33,40\n");
    let body = &info(&folder, &["take.csv", "--skeleton", "mouse.toml"])["bodies"][0];
    assert_eq!((&body["skeleton"], &body["joints"][5]), (&json!("mouse"), &json!("paw_r")));
    assert_eq!(body["bones"], json!([[0, 1], [1, 2], [2, 3], [4, 1], [1, 5], [4, 5]]));
}

#[test]
fn a_name_with_an_escape_sequence_stays_text() {
    let folder = Folder::default();
    folder.write("take.csv", "\u{1b}[2Ja_x,\u{1b}[2Ja_y,b_x,b_y\n1,2,3,\u{1b}]0;x\n1,2,3,4\n");
    let output = folder.skelplay(&["info", "take.csv", "--frame", "0"]).env("CLICOLOR_FORCE", "1").output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(text.contains("\\u{1b}[2Ja") && !text.contains("\u{1b}[2J") && !text.contains("\u{1b}]"), "{text}");
}

#[test]
fn an_error_says_what_to_do() {
    let folder = Folder::default();
    let cases: [(&[&str], &str); 9] = [
        (&["absent.csv"], "absent.csv: No such file"),
        (&["."], "this folder is not one take"),
        (&[DEMO, "--fps", "0"], "--fps must be from 0.001"),
        (&[DEMO, "--frame", "360"], "the frames are 0 to 359"),
        (&[DEMO, "--from", "20s"], "the take has 360 frames"),
        (&[DEMO, "--up", "w"], "+x, -x"),
        (&[DEMO, "--skeleton", "kinect3"], "the presets are kinect2"),
        (&[DEMO, "--skeleton", "hand21"], "has 21 joints, but the file has 25"),
        (&[DEMO, "--layout", "joints=40"], "needs 120 columns"),
    ];
    for (arguments, expected) in cases {
        let message = error_of(folder.skelplay(&["info"]).args(arguments));
        assert!(message.contains(expected), "{message}");
    }
}

/// The demo's joints as markers under other names, in millimetres.
fn markers(placed: &[(&str, usize)]) -> String {
    let header = placed.iter().map(|(name, _)| format!(",{name}_x,{name}_y,{name}_z"));
    let mut text = format!("time{}\n", header.collect::<String>());
    for row in demo_rows().1 {
        let cells: Vec<f32> = row.trim().split(',').map(|cell| cell.parse().unwrap()).collect();
        let values = placed.iter().flat_map(|(_, joint)| &cells[1 + 3 * joint..][..3]);
        text += &format!("{}{}\n", cells[0], values.map(|metres| format!(",{}", 1000.0 * metres)).collect::<String>());
    }
    text
}

#[test]
fn a_marker_that_is_not_what_its_name_suggests_decides_nothing_and_is_listed() {
    let body = [("LASI", 12), ("RASI", 16), ("C7", 2), ("STRN", 20), ("LTOE", 15), ("RTOE", 19)];
    let legs = [("LKNE", 13), ("RKNE", 17), ("LANK", 14), ("RANK", 18)];
    let folder = Folder::default();
    let hindfeet = [("LHDF0", 14), ("LHDF1", 15), ("RHDF0", 18), ("RHDF1", 19)];
    folder.write("hindfeet.csv", markers(&[&body[..], &legs, &hindfeet].concat()));
    folder.write("elbow.csv", markers(&[&body[..], &[("LLEL", 5)]].concat()));
    for (file, role, count) in [("hindfeet.csv", "head", 4), ("elbow.csv", "knee", 1)] {
        let info = info(&folder, &[file]);
        assert_eq!((&info["up"], &info["unit"]), (&json!("+y"), &json!("mm")), "{file}");
        let Value::Object(body) = &info["bodies"][0] else { panic!("no body") };
        assert_eq!(body["lost_roles"].as_array().unwrap().len(), count, "{file}");
        assert!(!body["roles"].as_array().unwrap().contains(&json!(role)), "{file}");
        assert!(stdout_of(&mut folder.skelplay(&["info", file])).contains(&format!("no {role}  too ")), "{file}");
    }
}
