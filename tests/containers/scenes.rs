//! FBX as text, and glTF with files beside it. `.ci/containers/scenes.py` compares Blender's exports with Blender.

use glam::{Vec3, vec3};
use serde_json::{Value, json};
use skelplay::Take;

use super::{open, refusal};
use crate::common::Folder;

/// FBX's ticks in a second.
const SECOND: u64 = 46_186_158_000;

#[track_caller]
fn assert_at(take: &Take, name: &str, frame: usize, expected: Vec3) {
    let body = take.bodies().next().unwrap();
    let point = Vec3::from(body.point(frame, body.joints().position(|own| own == name).unwrap()).unwrap());
    assert!(point.abs_diff_eq(expected, 1e-4), "{name} is at {point} in frame {frame}");
}

/// An arm in centimetres, with Z up. A pre-rotation points it along Y, and two keys raise it in a second.
fn fbx() -> String {
    let model = |id: u32, name: &str, properties: &str| {
        format!(
            "Model: {id}, \"Model::{name}\", \"LimbNode\" {{\nProperties70: {{\n{properties}\n}}\n}}\n\
            NodeAttribute: 1{id}, \"NodeAttribute::\", \"LimbNode\" {{\nTypeFlags: \"Skeleton\"\n}}\n"
        )
    };
    let shoulder = r#"P: "RotationActive", "bool", "", "",1
        P: "PreRotation", "Vector3D", "Vector", "",0,0,90
        P: "Lcl Translation", "Lcl Translation", "", "A",0,0,150"#;
    let hand = r#"P: "Lcl Translation", "Lcl Translation", "", "A",60,0,0"#;
    let models = model(1, "Shoulder", shoulder) + &model(2, "Hand", hand);
    format!(
        r#"; FBX 7.4.0 project file
        FBXHeaderExtension: {{
            FBXVersion: 7400
        }}
        GlobalSettings: {{
            Properties70: {{
                P: "UpAxis", "int", "Integer", "",2
                P: "UpAxisSign", "int", "Integer", "",1
                P: "FrontAxis", "int", "Integer", "",1
                P: "FrontAxisSign", "int", "Integer", "",-1
                P: "CoordAxis", "int", "Integer", "",0
                P: "CoordAxisSign", "int", "Integer", "",1
                P: "UnitScaleFactor", "double", "Number", "",1
                P: "TimeMode", "enum", "", "",11
            }}
        }}
        Objects: {{
            {models}
            AnimationStack: 20, "AnimStack::Take 001", "" {{
            }}
            AnimationStack: 21, "AnimStack::Raise", "" {{
            }}
            AnimationLayer: 22, "AnimLayer::Base", "" {{
            }}
            AnimationCurveNode: 23, "AnimCurveNode::R", "" {{
            }}
            AnimationCurve: 24, "AnimCurve::", "" {{
                KeyTime: *2 {{ a: 0,{SECOND} }}
                KeyValueFloat: *2 {{ a: 0,-90 }}
                KeyAttrFlags: *1 {{ a: 4 }}
                KeyAttrDataFloat: *4 {{ a: 0,0,0,0 }}
                KeyAttrRefCount: *1 {{ a: 2 }}
            }}
        }}
        Connections: {{
            C: "OO",1,0
            C: "OO",2,1
            C: "OO",11,1
            C: "OO",12,2
            C: "OO",22,21
            C: "OO",23,22
            C: "OP",23,1, "Lcl Rotation"
            C: "OP",24,23, "d|Y"
        }}
        "#
    )
}

#[test]
fn an_fbx_file_is_sampled_at_its_own_rate_in_metres_with_y_up() {
    let take = open(fbx());
    assert_eq!((take.times().len(), take.is_sure()), (25, true));
    assert_at(&take, "Hand", 0, vec3(0.0, 1.5, -0.6));
    assert_at(&take, "Hand", 8, vec3(0.0, 1.8, -0.6 * 0.75_f32.sqrt()));
    assert_at(&take, "Hand", 24, vec3(0.0, 2.1, 0.0));
}

#[test]
fn an_fbx_file_with_no_keys_or_no_end_is_refused_by_its_cause() {
    assert!(refusal(fbx().replace(r#"C: "OP",24,23, "d|Y""#, "")).contains("no animation"));
    assert!(refusal(b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\x40").contains("FBX file is damaged or cut short"));
}

/// A hand that rises by a metre in two keys, of which only the second is stored. Its scene is empty.
fn gltf(uri: &str) -> Value {
    let sparse = json!({
        "count": 1,
        "indices": {"bufferView": 0, "byteOffset": 20, "componentType": 5121},
        "values": {"bufferView": 0, "byteOffset": 8},
    });
    json!({
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
            {"componentType": 5126, "count": 2, "type": "VEC3", "sparse": sparse},
        ],
        "animations": [{
            "channels": [
                {"sampler": 0, "target": {"node": 1, "path": "translation"}},
                {"sampler": 0, "target": {"path": "pointer"}},
            ],
            "samplers": [{"input": 0, "output": 1}],
        }],
        "asset": {"version": "2.0"},
        "bufferViews": [{"buffer": 0, "byteLength": 21}],
        "buffers": [{"byteLength": 21, "uri": uri}],
        "nodes": [{"name": "Shoulder", "children": [1], "translation": [1, 0, 0]}, {"name": "Hand"}],
        "scenes": [{}],
    })
}

fn open_gltf(uri: &str) -> Result<Take, String> {
    let folder = Folder::default();
    let keys = [[0.0_f32, 1.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).as_flattened(), &[1]].concat();
    std::fs::create_dir_all(folder.path("take/keys")).unwrap();
    ["take/keys/arm 1.bin", "outside.bin"].iter().for_each(|name| folder.write(name, &keys));
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path("outside.bin"), folder.path("take/link.bin")).unwrap();
    let uri = uri.replace("ROOT", folder.path("").to_str().unwrap());
    folder.write("take/arm.gltf", gltf(&uri).to_string());
    Take::open(folder.path("take/arm.gltf")).map_err(|error| error.to_string())
}

#[test]
fn a_gltf_file_reads_its_keys_from_below_its_folder_or_from_itself() {
    for uri in
        ["keys/arm%201.bin", "./keys/arm 1.bin", "data:application/gltf-buffer;base64,AAAAAAAAgD8AAAAAAACAPwAAAAAB"]
    {
        let take = open_gltf(uri).unwrap();
        assert_eq!(take.times().len(), 31);
        assert_at(&take, "Hand", 15, vec3(1.0, 0.5, 0.0));
    }
}

#[test]
fn a_gltf_file_reads_nothing_outside_its_folder() {
    let links = cfg!(unix).then_some("link.bin");
    for uri in
        ["../outside.bin", "%2e%2e/outside.bin", r"keys\..\..\outside.bin", "ROOT/outside.bin"].into_iter().chain(links)
    {
        assert!(open_gltf(uri).is_err_and(|message| message.contains("outside its folder")), "{uri}");
    }
    assert!(open_gltf("arm.bin").is_err_and(|message| message.contains("\"arm.bin\", which is missing")));
}
