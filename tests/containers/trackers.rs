//! What trackers add to the numbers: several people, ids that come and go, and rival arrays.

use glam::DVec3;
use hdf5_pure::FileBuilder;
use serde_json::{Value, json};

use super::files::{self, USUAL_ORDER};
use super::motion::{Motion, names};
use super::open;
use crate::common::{Folder, error_of, stdout_of};

fn info(folder: &Folder, arguments: &[&str]) -> Value {
    serde_json::from_str(&stdout_of(folder.skelplay(&["info", "--json"]).args(arguments))).unwrap()
}

fn decision<'a>(info: &'a Value, topic: &str) -> &'a Value {
    info["decisions"].as_array().unwrap().iter().find(|decision| decision["topic"] == topic).unwrap()
}

#[test]
fn detections_with_no_ids_are_sorted_by_picture_and_followed_by_position() {
    let mut detections = Vec::new();
    for (frame, pose) in Motion::walk().poses.iter().enumerate() {
        for left in if frame % 3 == 1 { [900.0, 300.0] } else { [300.0, 900.0] } {
            let keypoints: Vec<f64> =
                pose.iter().flat_map(|at| [left + 200.0 * at.x, 400.0 - 200.0 * at.y, 0.9]).collect();
            detections.push(json!({ "image_id": format!("{frame}.jpg"), "keypoints": keypoints, "idx": [0.0] }));
        }
    }
    detections.sort_by_key(|detection| detection["image_id"].to_string());
    let folder = Folder::default();
    folder.write("results.json", Value::from(detections).to_string());
    for (frame, pose) in Motion::walk().poses.iter().enumerate().step_by(5) {
        let info = info(&folder, &["results.json", "--frame", &frame.to_string()]);
        assert_eq!((&info["frames"], &info["dimensions"]), (&json!(12), &json!(2)));
        assert!(decision(&info, "layout")["evidence"].as_str().unwrap().contains("followed by position"));
        let x = |body: usize| info["pose"]["source"][body][0][0].as_f64().unwrap() - 200.0 * pose[0].x;
        assert_eq!([x(0).round(), x(1).round()], [300.0, 900.0]);
    }
}

#[test]
fn rival_arrays_are_listed_and_select_picks_one() {
    let array = |shift: f64| files::npy_of(&Motion::walk().mapped(|at| at + DVec3::X * shift).array(USUAL_ORDER));
    let folder = Folder::default();
    folder.write("a.npz", files::zip(&[("truth.npy", array(0.0)), ("model/prediction.npy", array(5.0))]));
    let unsure = info(&folder, &["a.npz"]);
    assert_eq!(decision(&unsure, "select")["basis"], "unsure");
    assert!(decision(&unsure, "select")["evidence"].as_str().unwrap().contains("truth, model/prediction"));
    assert!(error_of(&mut folder.skelplay(&["convert", "a.npz", "-o", "a.csv"])).contains("--select"));
    for name in ["model/prediction", "Prediction", "model"] {
        let chosen = info(&folder, &["a.npz", "--select", name, "--frame", "0"]);
        assert!(chosen["pose"]["source"][0][0][0].as_f64().unwrap() > 4.0, "{name}");
    }
    assert!(
        error_of(&mut folder.skelplay(&["info", "a.npz", "--select", "other"])).contains("truth, model/prediction")
    );
}

#[test]
fn short_tracks_may_have_more_joints_together_than_a_frame_can() {
    let [tracks, nodes, frames] = [2_100, 5, 9];
    let value = |index: usize| {
        let [track, axis, node] = [index / (2 * nodes * frames), index / (nodes * frames) % 2, index / frames % nodes];
        if index % frames == track % (frames - 1) { (track + 30 * node * (1 + axis) + 1) as f64 } else { f64::NAN }
    };
    let values: Vec<f64> = (0..tracks * 2 * nodes * frames).map(value).collect();
    let (mut file, shape) = (FileBuilder::new(), [tracks, 2, nodes, frames].map(|length| length as u64));
    file.create_dataset("tracks").with_f64_data(&values).with_shape(&shape).with_chunks(&[64, 1, 5, 9]);
    file.create_dataset("node_names").with_vlen_strings(&["snout", "ear", "back", "rump", "tail"]);
    file.create_dataset("edge_inds").with_i64_data(&[0, 1, 1, 4]).with_shape(&[2, 2]);
    let take = open(file.finish().unwrap());
    assert_eq!((take.times().len(), take.bodies().len()), (frames, tracks));
    let last = take.bodies().find(|body| body.name() == "2100").unwrap();
    assert_eq!(Vec::from_iter(last.bones()), [[0, 1], [1, 4]]);
    let seen = (0..frames).filter_map(|frame| Some((frame, last.point(frame, 1)?.map(f32::abs))));
    assert_eq!(Vec::from_iter(seen), [(3, [2130.0, 2160.0, 0.0])]);
}

#[test]
fn the_motion_tells_frames_from_joints_where_nothing_names_them() {
    for frames in [17, 40] {
        let motion = Motion::new(120..120 + frames, 30.0);
        for order in [[1, 0, 2], [1, 2, 0], [2, 1, 0], USUAL_ORDER] {
            let take = open(files::npy_of(&motion.array(order)));
            assert_eq!((take.times().len(), take.bodies().next().unwrap().joints().len()), (frames, 25), "{order:?}");
        }
    }
}

#[test]
fn a_frame_is_no_point_although_it_has_a_position_and_a_hand() {
    let frame =
        |pose: &Vec<DVec3>| names().into_iter().zip(pose.iter().map(|at| json!(at.to_array()))).collect::<Value>();
    let bare: Vec<Value> = Motion::walk().poses.iter().map(frame).collect();
    let placed = bare.iter().map(|joints| json!({ "position": joints["SpineBase"], "joints": joints })).collect();
    for frames in [Value::Array(placed), Value::Array(bare)] {
        let take = open(frames.to_string());
        assert_eq!((take.times().len(), take.bodies().next().unwrap().joints().len()), (12, 25));
    }
}

#[test]
fn a_take_of_one_joint_reopens_from_json_and_npz() {
    let folder = Folder::default();
    folder.write("walk.csv", files::csv(&Motion::walk().wide()));
    for name in ["head.json", "head.npz"] {
        stdout_of(&mut folder.skelplay(&["convert", "walk.csv", "--joints", "Head", "-o", name]));
        let info = info(&folder, &[name]);
        assert_eq!((&info["frames"], &info["bodies"][0]["joints"]), (&json!(12), &json!(["Head"])));
    }
}
