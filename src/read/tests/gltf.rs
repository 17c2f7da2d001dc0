//! GLB files in shapes that other programs write and skelplay does not.

use glam::{Quat, Vec3, vec3};
use serde_json::{Value, json};

use crate::error::Result;
use crate::model::Recording;
use crate::read::{ReadOptions, read};

/// An arm in a scaled armature. Its shoulder has two keys for a quarter turn, and its hand has three that hold still.
fn document() -> Value {
    let accessor = |floats_before: usize, count: usize, kind: &str| json!({"bufferView": 0, "byteOffset": 4 * floats_before, "componentType": 5126, "count": count, "type": kind});
    let channel =
        |sampler: usize, node: usize| json!({"sampler": sampler, "target": {"node": node, "path": "rotation"}});
    json!({
        "asset": {"version": "2.0"},
        "nodes": [
            {"name": "Hand", "translation": [100, 0, 0]},
            {"name": "Shoulder", "children": [0]},
            {"name": "Armature", "children": [1], "scale": [0.01, 0.01, 0.01], "translation": [0, 1, 0]},
        ],
        "skins": [{"joints": [0, 1]}],
        "animations": [{
            "channels": [channel(0, 1), channel(1, 0)],
            "samplers": [{"input": 0, "output": 2}, {"input": 1, "output": 3}],
        }],
        "accessors": [accessor(0, 2, "SCALAR"), accessor(2, 3, "SCALAR"), accessor(13, 2, "VEC4"), accessor(5, 3, "VEC4")],
        "bufferViews": [{"buffer": 0, "byteLength": 84}],
        "buffers": [{"byteLength": 84}],
    })
}

fn open(document: &Value) -> Result<Recording> {
    let turns = [Quat::IDENTITY, Quat::IDENTITY, Quat::IDENTITY, Quat::from_rotation_z(90_f32.to_radians())];
    let floats = [0.0, 0.3, 0.0, 0.1, 0.3].into_iter().chain(turns.into_iter().flat_map(|turn| turn.to_array()));
    let (text, buffer) = (document.to_string(), floats.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
    let text = format!("{text:<0$}", text.len().next_multiple_of(4));
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + buffer.len()), word(text.len()), *b"JSON"];
    let file = [header.as_flattened(), text.as_bytes(), &word(buffer.len()), b"BIN\0", &buffer].concat();
    read("take", file, &ReadOptions::default())
}

fn hand(document: &Value, frame: usize) -> Vec3 {
    let body = &open(document).unwrap().bodies[0];
    body.point(frame, body.skeleton.joints.iter().position(|joint| joint.name == "Hand").unwrap()).unwrap()
}

#[test]
fn a_channel_is_interpolated_at_the_keys_of_the_others() {
    let mut document = document();
    assert!(hand(&document, 1).abs_diff_eq(vec3(0.75_f32.sqrt(), 1.5, 0.0), 1e-4), "{}", hand(&document, 1));
    document["animations"][0]["samplers"][0]["interpolation"] = "STEP".into();
    assert!(hand(&document, 1).abs_diff_eq(vec3(1.0, 1.0, 0.0), 1e-4));
    assert!(hand(&document, 3).abs_diff_eq(vec3(0.0, 2.0, 0.0), 1e-4));
}

#[test]
fn a_wrong_index_or_length_is_refused() {
    let places = [
        "/nodes/1/children/0",
        "/skins/0/joints/0",
        "/animations/0/channels/0/sampler",
        "/animations/0/channels/0/target/node",
        "/animations/0/samplers/0/input",
        "/animations/0/samplers/0/output",
        "/accessors/0/count",
        "/accessors/2/byteOffset",
        "/accessors/2/bufferView",
        "/bufferViews/0/byteLength",
    ];
    for (place, number) in places.into_iter().flat_map(|place| [(place, 1000), (place, u64::MAX)]) {
        let mut document = document();
        *document.pointer_mut(place).unwrap() = number.into();
        assert!(open(&document).is_err_and(|error| error.to_string().contains("damaged")), "{place}: {number}");
    }
}

#[test]
fn nodes_in_a_circle_are_refused() {
    let mut document = document();
    document["nodes"][0]["children"] = json!([2]);
    assert!(open(&document).unwrap_err().to_string().contains("do not form a tree"));
}
