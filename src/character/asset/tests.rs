//! Loading, from small documents that the tests build.

use std::fs;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::mesh::Vertex;
use super::*;
use crate::limits::{MAX_TEXTURE_SIDE, MAX_VERTICES};

const RED_AND_BLUE: [u8; 6] = [255, 0, 0, 0, 0, 255];

fn png_of(width: u32, rgb: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(rgb).unwrap();
    file
}

/// An upper arm of one metre with a forearm, and a triangle on the shoulder, the elbow and the wrist.
fn arm() -> Document {
    let mut document = Document::new();
    let vertex = |x: f32, forearm: f32| Vertex {
        position: Vec3::X * x,
        weights: [(0, 1.0 - forearm), (1, forearm), (0, 0.0), (0, 0.0)],
        ..Vertex::default()
    };
    let attributes = document.push_vertices(&[vertex(0.0, 0.0), vertex(1.5, 0.5), vertex(2.0, 1.0)]);
    let primitive = json!({"attributes": attributes, "indices": document.push_triangles(&[[0, 1, 2]]), "material": 0});
    let unbinds = document.push_floats(&[0.0, -1.0].map(|x| Mat4::from_translation(Vec3::X * x).to_cols_array()));
    let image = document.push_image(png_of(2, &RED_AND_BLUE));
    let lists = json!({
        "nodes": [{"name": "arm", "children": [1]}, {"translation": [1, 0, 0]}, {"mesh": 0, "skin": 0}],
        "skins": [{"joints": [0, 1], "inverseBindMatrices": unbinds}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [image],
    });
    document.json.as_object_mut().unwrap().extend(lists.as_object().unwrap().clone());
    document
}

fn arm_with(change: impl FnOnce(&mut Document)) -> Result<Character> {
    let mut document = arm();
    change(&mut document);
    Character::new("arm", document)
}

fn refusal(change: impl FnOnce(&mut Document)) -> String {
    arm_with(change).unwrap_err().to_string()
}

/// The vertices with one node turned a quarter about Z.
fn bent(character: &Character, node: usize) -> Vec<Vec3> {
    let mut transforms = character.rest();
    transforms[node].rotation = Quat::from_rotation_z(90_f32.to_radians());
    character.mesh.posed(&character.in_world(&transforms)).map(|(at, _)| (at * 100.0).round() / 100.0).collect()
}

fn colour_at(character: &Character, uv: Vec2, footprint: f32) -> Option<Vec4> {
    Some(character.mesh.materials[0].texture.as_ref()?.sample(uv, footprint))
}

#[test]
fn a_vertex_follows_its_bones_by_their_weights() {
    assert_eq!(bent(&arm_with(|_| ()).unwrap(), 1), [Vec3::ZERO, vec3(1.25, 0.25, 0.0), vec3(1.0, 1.0, 0.0)]);
}

#[test]
fn a_prop_on_a_bone_moves_with_it_and_scenery_is_left_out() {
    let character = arm_with(|document| {
        document.json["nodes"][1]["children"] = json!([document.push("nodes", json!({"mesh": 0}))]);
        document.push("nodes", json!({"name": "ground", "mesh": 0}));
    });
    let vertices = bent(&character.unwrap(), 1);
    assert_eq!((vertices.len(), vertices[2]), (6, vec3(1.0, 2.0, 0.0)));
}

#[test]
fn primitives_that_share_their_vertices_hold_them_once() {
    let character = arm_with(|document| {
        let primitives = &mut document.json["meshes"][0]["primitives"];
        *primitives = json!([primitives[0], primitives[0]]);
    });
    let mesh = character.unwrap().mesh;
    assert_eq!((mesh.vertices.len(), mesh.triangles.len()), (3, 2));
}

#[test]
fn quantised_interleaved_and_sparse_numbers_are_read() {
    let mut document = Document::new();
    let [table, place, value] =
        [&[0, 9, 9, 9, 255, 9, 9, 9, 51][..], &[0], &[102]].map(|bytes| document.push_view(bytes.to_vec()));
    document.json["bufferViews"][table]["byteStride"] = 4.into();
    let sparse =
        json!({"count": 1, "indices": {"bufferView": place, "componentType": 5121}, "values": {"bufferView": value}});
    let accessor = json!({"bufferView": table, "componentType": 5121, "normalized": true, "count": 3, "type": "SCALAR", "sparse": sparse});
    let accessor = document.push("accessors", accessor);
    assert_eq!(document.numbers(&accessor.into(), 3).unwrap(), [[0.4], [1.0], [0.2]]);
}

#[test]
fn the_lowest_signed_fraction_is_minus_one() {
    let mut document = Document::new();
    let view = document.push_view([-128, -127, 127].map(i8::cast_unsigned));
    let accessor = json!({"bufferView": view, "componentType": 5120, "normalized": true, "count": 3, "type": "SCALAR"});
    let accessor = document.push("accessors", accessor);
    assert_eq!(document.numbers(&accessor.into(), 3).unwrap(), [[-1.0], [-1.0], [1.0]]);
}

#[test]
fn integers_may_be_spelt_as_decimals() {
    let respelt = arm_with(|document| {
        for pointer in pointers(&document.json.clone(), String::new()) {
            let value = document.json.pointer_mut(&pointer).unwrap();
            *value = value.as_f64().map_or(value.clone(), Value::from);
        }
    });
    let (respelt, plain) = (respelt.unwrap(), arm_with(|_| ()).unwrap());
    assert_eq!((bent(&respelt, 1), &respelt.mesh.triangles), (bent(&plain, 1), &plain.mesh.triangles));
    assert_eq!(colour_at(&respelt, Vec2::ZERO, 0.0), colour_at(&plain, Vec2::ZERO, 0.0));
}

#[test]
fn a_reference_that_leads_nowhere_or_in_a_circle_is_refused() {
    let primitive = ["/meshes/0/primitives/0/indices", "/meshes/0/primitives/0/attributes/POSITION"];
    let nodes = ["/nodes/2/mesh", "/nodes/2/skin", "/nodes/0/children/0", "/skins/0/joints/1"];
    for pointer in primitive.into_iter().chain(nodes) {
        let message = refusal(|document| *document.json.pointer_mut(pointer).unwrap() = 99.into());
        assert!(message.contains("does not exist"), "{pointer}: {message}");
    }
    for (node, child) in [(1, 0), (1, 1), (2, 1)] {
        assert!(refusal(|document| document.json["nodes"][node]["children"] = json!([child])).contains("a tree"));
    }
}

#[test]
fn a_chunk_of_an_unknown_kind_is_passed_over() {
    let read = |chunk: &[u8]| {
        let file = [&b"glTF\x02\0\0\0\x24\0\0\0\x04\0\0\0JSON{}  "[..], chunk].concat();
        Document::read(Input::memory(file)).map(|document| document.json)
    };
    assert_eq!(read(b"\x04\0\0\0XTRAdata").unwrap(), json!({}));
    assert!(read(b"\x08\0\0\0BIN\0data").is_err());
}

#[test]
fn a_texture_is_sharp_from_near_averaged_from_far_and_repeats() {
    let character = arm_with(|_| ()).unwrap();
    let [red, blue] = [Vec4::X, Vec4::Z].map(|colour| Some(colour + Vec4::W));
    assert_eq!([0.25, 0.75, -0.25].map(|u| colour_at(&character, vec2(u, 0.5), 0.0)), [red, blue, blue]);
    assert!(colour_at(&character, vec2(0.25, 0.5), 9.0).unwrap().abs_diff_eq(Vec4::new(0.5, 0.0, 0.5, 1.0), 0.01));
}

#[test]
fn a_texture_that_cannot_be_decoded_leaves_its_material_plain() {
    let with_picture =
        |file: Vec<u8>| arm_with(|document| document.json["images"][0] = document.push_image(file).unwrap());
    assert_eq!(colour_at(&with_picture(b"RIFF....WEBP".to_vec()).unwrap(), Vec2::ZERO, 0.0), None);
    let cut_short = png_of(2, &RED_AND_BLUE)[..45].to_vec();
    assert_eq!(colour_at(&with_picture(cut_short).unwrap(), Vec2::ZERO, 0.0), Some(Vec4::ONE));
}

#[test]
fn what_is_missing_or_too_large_is_named() {
    assert!(refusal(|document| document.json["skins"] = json!([])).contains("no skin"));
    let too_many = refusal(|document| document.json["accessors"][0]["count"] = (MAX_VERTICES + 1).into());
    assert!(too_many.contains(&format!("more vertices than the limit of {MAX_VERTICES}")), "{too_many}");
    let wide = png_of(MAX_TEXTURE_SIDE + 1, &vec![0; 3 * (MAX_TEXTURE_SIDE as usize + 1)]);
    assert!(refusal(|document| document.json["images"][0] = document.push_image(wide).unwrap()).contains("16385 x 1"));
    assert!(refusal(|document| document.buffer.truncate(40)).contains("damaged or cut short"));
    let table = Character::open(Path::new("data/demo-synthetic.csv")).unwrap_err().to_string();
    assert!(table.starts_with("data/demo-synthetic.csv: this is not a character"), "{table}");
}

#[test]
fn json_that_would_fill_the_memory_is_not_parsed() {
    let input = Input::memory(format!(r#"{{"extras": [{}0]}}"#, "0,".repeat(6_000_000)).into());
    assert!(Document::read(input).is_err_and(|error| error.to_string().contains("limit of 5 million")));
}

#[test]
fn both_versions_of_vrm_give_their_bones() {
    let old = json!({"VRM": {"humanoid": {"humanBones": [{"bone": "hips", "node": 1}, {"bone": "jaw", "node": -1}]}}});
    let new = json!({"VRMC_vrm": {"humanoid": {"humanBones": {"hips": {"node": 1}, "jaw": {"node": 99}}}}});
    for extensions in [old, new] {
        let character = arm_with(|document| document.json["extensions"] = extensions).unwrap();
        assert_eq!(character.vrm_bones, [("hips".to_owned(), 1)]);
    }
}

#[test]
fn the_side_files_of_a_gltf_are_packed_into_one_buffer() {
    let (folder, Document { mut json, buffer }) = (tempfile::tempdir().unwrap(), arm());
    json["buffers"] = json!([{"uri": "data:application/octet-stream;base64,AA==", "byteLength": 1}, {"uri": "my%20arm.bin", "byteLength": buffer.len()}]);
    json["bufferViews"].as_array_mut().unwrap().iter_mut().for_each(|view| view["buffer"] = 1.into());
    json["images"] = json!([{"uri": "skin.png"}, {"uri": "lost.png"}]);
    for (name, bytes) in
        [("arm.gltf", json.to_string().into()), ("my arm.bin", buffer), ("skin.png", png_of(1, &[0, 255, 0]))]
    {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let character = Character::open(&folder.path().join("arm.gltf")).unwrap();
    assert_eq!(bent(&character, 1)[2], vec3(1.0, 1.0, 0.0));
    assert_eq!(colour_at(&character, Vec2::ZERO, 0.0), Some(Vec4::Y + Vec4::W));
    let Document { json, buffer } = character.document;
    assert_eq!(json["buffers"], json!([{"byteLength": buffer.len()}]));
    assert_eq!([&json["images"][0]["uri"], &json["images"][1]["uri"]], [&Value::Null, &json!("lost.png")]);
}

#[test]
fn an_fbx_in_centimetres_becomes_a_skinned_mesh_in_metres_and_in_its_bind_pose() {
    let identity = |x: i32| format!("*16 {{ a: 1,0,0,0,0,1,0,0,0,0,1,0,{x},0,0,1 }}");
    let text = format!(
        r#"; FBX 7.4.0 project file
        FBXHeaderExtension: {{ FBXVersion: 7400 }}
        Objects: {{
            Model: 1, "Model::Forearm", "LimbNode" {{ Properties70: {{ P: "Lcl Translation", "Lcl Translation", "", "A", 70, 30, 0 }} }}
            Model: 2, "Model::Body", "Mesh" {{ }}
            Geometry: 3, "Geometry::Body", "Mesh" {{
                Vertices: *12 {{ a: 200,0,0, 200,50,0, 100,50,0, 100,0,0 }}
                PolygonVertexIndex: *4 {{ a: 0,1,2,-4 }}
            }}
            Deformer: 4, "Deformer::", "Skin" {{ }}
            Deformer: 5, "SubDeformer::", "Cluster" {{
                Indexes: *4 {{ a: 0,1,2,3 }}
                Weights: *4 {{ a: 1,1,1,1 }}
                Transform: {}
                TransformLink: {}
            }}
        }}
        Connections: {{
            C: "OO",1,0
            C: "OO",2,0
            C: "OO",3,2
            C: "OO",4,3
            C: "OO",5,4
            C: "OO",1,5
        }}
        "#,
        identity(-100),
        identity(100)
    );
    let character = Character::new("arm", fbx::document(text.as_bytes(), Path::new("")).unwrap()).unwrap();
    let [forearm] = character.joints[..] else { panic!("one joint") };
    assert_eq!((character.nodes[forearm].name.as_str(), character.mesh.triangles.len()), ("Forearm", 2));
    assert!(bent(&character, forearm).contains(&vec3(0.5, 1.0, 0.0)), "{:?}", bent(&character, forearm));
}

#[test]
fn the_mannequin_stands_on_the_floor_is_symmetric_and_faces_outwards() {
    let mannequin = Character::mannequin();
    let posed: Vec<_> = mannequin.mesh.posed(&mannequin.in_world(&mannequin.rest())).collect();
    let furthest = |way: Vec3| *posed.iter().max_by(|a, b| a.0.dot(way).total_cmp(&b.0.dot(way))).unwrap();
    for (way, reach) in [(Vec3::Y, 1.75), (Vec3::NEG_Y, 0.0), (Vec3::X, 0.905), (Vec3::NEG_X, 0.905)] {
        let (at, normal) = furthest(way);
        assert!((at.dot(way) - reach).abs() < 0.002 && normal.dot(way) > 0.9, "{way}: {at} {normal}");
    }
}

fn pointers(value: &Value, path: String) -> Vec<String> {
    let inner: Vec<_> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        Value::Object(items) => items.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => Vec::new(),
    };
    inner.into_iter().flat_map(|(key, item)| pointers(item, format!("{path}/{key}"))).chain([path.clone()]).collect()
}

proptest! {
    #![proptest_config(crate::testing::seeded(1500))]

    #[test]
    fn any_one_wrong_value_gives_an_error_or_a_mesh_that_can_be_posed(
        pointer in prop::sample::select(pointers(&arm().json, String::new())),
        wrong in prop::sample::select(vec![json!(0), json!(2), json!(-1), json!(u64::MAX), json!("x"), json!([]), json!({}), Value::Null]),
    ) {
        if let Ok(character) = arm_with(|document| *document.json.pointer_mut(&pointer).unwrap() = wrong) {
            let count = bent(&character, 0).len() as u32;
            prop_assert!(character.mesh.triangles.iter().flat_map(|triangle| triangle.corners).all(|at| at < count));
        }
    }
}
