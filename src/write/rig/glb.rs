//! Binary glTF 2.0: a character with one more animation, or a plain skin for each person.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use glam::{Affine3A, Mat4, Vec3};
use serde_json::{Value, json};

use super::{require_size, safe_names, shapes};
use crate::analysis::rig::{Curves, NodeSpace, Rig, curve, keep_signs, rest_positions};
use crate::character::{Document, Humanoid, Transform, append, items};
use crate::detect::Signature;
use crate::error::Result;
use crate::model::Side;

/// In linear light. Colour-blind people can tell the left from the right.
const MATERIALS: [(Side, &str, [f32; 4]); 3] = [
    (Side::Centre, "Trunk", [0.1, 0.55, 0.2, 1.0]),
    (Side::Left, "Left", [0.09, 0.4, 0.85, 1.0]),
    (Side::Right, "Right", [0.85, 0.33, 0.03, 1.0]),
];

/// All that the character's file holds stays as it is.
pub fn write_character(humanoid: &Humanoid, rig: &Rig, name: &str, out: &mut dyn Write) -> Result<()> {
    let mut document = humanoid.character.document.clone();
    let is_taken = |name: &String| items(&document.json["animations"]).iter().any(|clip| clip["name"] == *name);
    let name = [name.to_owned()]
        .into_iter()
        .chain((2..).map(|number| format!("{name} {number}")))
        .find(|name| !is_taken(name));
    let mut clip = json!({"name": name});
    let nodes = humanoid.nodes.iter().copied().zip(humanoid.spaces.iter().copied());
    animate(&mut document, &mut clip, rig, nodes);
    for (&node, _) in humanoid.nodes.iter().zip(&rig.curves).filter(|(_, curves)| !curves.rotations.is_empty()) {
        // glTF forbids a matrix in a node that is animated.
        let json = &mut document.json["nodes"][node];
        if json.as_object_mut().and_then(|fields| fields.shift_remove("matrix")).is_some() {
            place(json, humanoid.character.nodes[node].rest);
        }
    }
    hold_the_rest(&mut document, &mut clip, humanoid);
    document.push("animations", clip);
    write(&document, out)
}

/// Gives a key at rest to each bone that only the character's own clips move. Blender and game engines would leave it
/// as the last clip had it.
fn hold_the_rest(document: &mut Document, clip: &mut Value, humanoid: &Humanoid) {
    let targets = |clip: &Value| {
        let targets = items(&clip["channels"]).iter().map(|channel| &channel["target"]);
        targets
            .filter_map(|target| Some((target["node"].as_u64()? as usize, target["path"].as_str()?.to_owned())))
            .collect::<BTreeSet<_>>()
    };
    let (moved, mut input): (BTreeSet<_>, _) =
        (items(&document.json["animations"]).iter().flat_map(targets).collect(), None);
    for (node, path) in moved.difference(&targets(clip)).filter(|(node, _)| humanoid.nodes.contains(node)) {
        let Transform { scale, rotation, translation } = humanoid.character.nodes[*node].rest;
        let output = match path.as_str() {
            "translation" => document.push_floats(&[translation.to_array()]),
            "rotation" => document.push_floats(&[rotation.to_array()]),
            "scale" => document.push_floats(&[scale.to_array()]),
            _ => continue,
        };
        add_channel(clip, *node, path, [*input.get_or_insert_with(|| document.push_bounded(&[[0.0]])), output]);
    }
}

/// The accessors are those of the key times and of the values.
fn add_channel(clip: &mut Value, node: usize, path: &str, [input, output]: [usize; 2]) {
    let sampler = append(&mut clip["samplers"], json!({"input": input, "output": output, "interpolation": "LINEAR"}));
    append(&mut clip["channels"], json!({"sampler": sampler, "target": {"node": node, "path": path}}));
}

/// A `signature` tells skelplay, when it reads the file again, what was only guessed.
pub fn write_plain(rigs: &[Rig], name: &str, signature: Option<Signature>, out: &mut dyn Write) -> Result<()> {
    let (mut document, mut clip, mut roots) = (Document::new(), json!({"name": name}), Vec::new());
    if let Some(signature) = signature {
        let generator = &mut document.json["asset"]["generator"];
        *generator = format!("{}; {signature}", generator.as_str().unwrap_or_default()).into();
    }
    for (_, name, colour) in MATERIALS {
        let surface = json!({"baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": 0.7});
        document.push("materials", json!({"name": name, "pbrMetallicRoughness": surface}));
    }
    for rig in rigs {
        let (first, name) =
            (add_joints(&mut document, &mut clip, rig), if rig.name.is_empty() { "Armature" } else { &rig.name });
        let mut armature = json!({"name": name, "children": [first]});
        let (scale, rotation, translation) =
            Affine3A::from_mat3(rig.skeleton.axes(0).parent).to_scale_rotation_translation();
        place(&mut armature, Transform { scale, rotation, translation });
        roots.push(document.push("nodes", armature));

        let unbind = |(joint, at)| {
            Mat4::from(Affine3A::from_mat3_translation(rig.skeleton.axes(joint).own, at).inverse()).to_cols_array()
        };
        let unbinds = document
            .push_floats(&rest_positions(&rig.skeleton).into_iter().enumerate().map(unbind).collect::<Vec<_>>());
        let joints: Vec<_> = (first..first + rig.curves.len()).collect();
        let skin = document
            .push("skins", json!({"name": name, "joints": joints, "skeleton": first, "inverseBindMatrices": unbinds}));
        let shapes = MATERIALS
            .iter()
            .enumerate()
            .filter_map(|(material, (side, ..))| shapes::primitive(&mut document, rig, *side, material));
        let primitives: Vec<Value> = shapes.collect();
        if !primitives.is_empty() {
            let mesh = document.push("meshes", json!({"name": "Bones", "primitives": primitives}));
            roots.push(document.push("nodes", json!({"name": format!("{name} shapes"), "mesh": mesh, "skin": skin})));
        }
    }
    document.json["scenes"][0]["nodes"] = roots.into();
    document.push("animations", clip);
    write(&document, out)
}

/// Adds a node for each joint, and its channels to the clip. Returns the index of the first.
pub fn add_joints(document: &mut Document, clip: &mut Value, rig: &Rig) -> usize {
    let (first, spaces) = (items(&document.json["nodes"]).len(), NodeSpace::all(&rig.skeleton));
    for (joint, name) in safe_names(rig, |_| false).into_iter().enumerate() {
        let mut node = json!({"name": name});
        place(&mut node, spaces[joint].rest);
        document.push("nodes", node);
        if let Some(parent) = rig.parent(joint) {
            append(&mut document.json["nodes"][first + parent]["children"], (first + joint).into());
        }
    }
    animate(document, clip, rig, (first..).zip(spaces));
    first
}

/// `nodes` has one for each joint.
fn animate(document: &mut Document, clip: &mut Value, rig: &Rig, nodes: impl Iterator<Item = (usize, NodeSpace)>) {
    // Key times must increase, also where `f32` cannot tell two timestamps apart.
    let times = rig.times.iter().scan(-1.0_f32, |last, &time| {
        *last = (time as f32).max(last.next_up());
        Some([*last])
    });
    let times: Vec<_> = times.collect();
    let mut inputs = HashMap::new();
    let mut input = |document: &mut Document, keys: usize| {
        *inputs.entry(keys).or_insert_with(|| document.push_bounded(&times[..keys]))
    };
    for ((node, space), Curves { translations, rotations }) in nodes.zip(&rig.curves) {
        if !translations.is_empty() {
            let keys = curve(translations.len(), |frame| space.translation(translations[frame]).to_array());
            add_channel(clip, node, "translation", [input(document, keys.len()), document.push_floats(&keys)]);
        }
        if !rotations.is_empty() {
            let mut keys = curve(rotations.len(), |frame| space.rotation(rotations[frame]));
            keep_signs(&mut keys);
            let keys: Vec<[f32; 4]> = keys.into_iter().map(Into::into).collect();
            add_channel(clip, node, "rotation", [input(document, keys.len()), document.push_floats(&keys)]);
        }
    }
}

fn place(node: &mut Value, Transform { scale, rotation, translation }: Transform) {
    node["translation"] = json!(translation);
    if !rotation.abs_diff_eq(glam::Quat::IDENTITY, f32::EPSILON) {
        node["rotation"] = json!(rotation.normalize());
    }
    if !scale.abs_diff_eq(Vec3::ONE, f32::EPSILON) {
        node["scale"] = json!(scale);
    }
}

pub fn write(document: &Document, out: &mut dyn Write) -> Result<()> {
    let text = document.json.to_string();
    let chunks = [(*b"JSON", text.as_bytes(), b' '), (*b"BIN\0", &document.buffer[..], 0)];
    let length = 12 + chunks.iter().map(|(_, bytes, _)| 8 + bytes.len().next_multiple_of(4)).sum::<usize>();
    require_size(length)?;
    let word = |number: usize| (number as u32).to_le_bytes();
    out.write_all([*b"glTF", word(2), word(length)].as_flattened())?;
    for (kind, bytes, padding) in chunks {
        let padded = bytes.len().next_multiple_of(4);
        for part in [[word(padded), kind].as_flattened(), bytes, &[padding; 3][..padded - bytes.len()]] {
            out.write_all(part)?;
        }
    }
    Ok(())
}
