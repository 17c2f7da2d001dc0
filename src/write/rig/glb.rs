//! Binary glTF 2.0: a character with one more animation, or a plain skin for each person.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::slice;

use glam::Affine3A;
use serde_json::{Value, json};

use super::{require_size, safe_names, shapes, word};
use crate::analysis::rig::{Curves, NodeSpace, Rig, curve, keep_signs, rest_positions};
use crate::character::{Document, Humanoid, Transform};
use crate::container::gltf::{Property, channels, index, items};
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
    let is_free = |name: &String| items(&document.json["animations"]).iter().all(|clip| clip["name"] != *name);
    let name = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} {number}"))).find(is_free);
    let mut clip = json!({"name": name});
    let nodes = humanoid.nodes.iter().copied().zip(humanoid.spaces.iter().copied());
    animate(&mut document, &mut clip, rig, nodes);
    hold_the_rest(&mut document, &mut clip, humanoid);
    for node in channels(&clip).filter_map(|(node, ..)| index(node)) {
        // glTF forbids a matrix in a node that is animated.
        if document.json["nodes"][node].as_object_mut().and_then(|fields| fields.shift_remove("matrix")).is_some() {
            document.place(node, humanoid.character.nodes[node].rest);
        }
    }
    write(document, clip, out)
}

/// Gives a key at rest to each bone that only the character's own clips move. Blender and game engines would leave it
/// as the last clip had it.
fn hold_the_rest(document: &mut Document, clip: &mut Value, humanoid: &Humanoid) {
    let targets = |clips: &[Value]| -> BTreeSet<(usize, Property)> {
        clips.iter().flat_map(channels).filter_map(|(node, property, _)| Some((index(node)?, property))).collect()
    };
    let (unmoved, mut start) = (&targets(items(&document.json["animations"])) - &targets(slice::from_ref(clip)), None);
    for target @ (node, property) in unmoved.into_iter().filter(|(node, _)| humanoid.nodes.contains(node)) {
        let Transform { scale, rotation, translation } = humanoid.character.nodes[node].rest;
        let start = *start.get_or_insert_with(|| document.push_bounded(&[[0.0]]));
        match property {
            Property::Rotation => document.push_channel(clip, target, start, &[rotation.to_array()]),
            Property::Scale => document.push_channel(clip, target, start, &[scale.to_array()]),
            Property::Translation => document.push_channel(clip, target, start, &[translation.to_array()]),
        }
    }
}

/// A `signature` tells skelplay, when it reads the file again, what was only guessed.
pub fn write_plain(rigs: &[Rig], name: &str, signature: Option<Signature>, out: &mut dyn Write) -> Result<()> {
    let (mut document, mut clip, mut roots) = (Document::new(), json!({"name": name}), Vec::new());
    if let Some(signature) = signature {
        let generator = &mut document.json["asset"]["generator"];
        *generator = format!("{}; {signature}", generator.as_str().unwrap_or_default()).into();
    }
    let materials = MATERIALS.map(|(side, name, colour)| (side, document.push_colour(name, colour, 0.7)));
    for rig in rigs {
        let name = if rig.name.is_empty() { "Armature" } else { &rig.name };
        let first = add_joints(&mut document, &mut clip, rig);
        let armature = document.push_node(name, None, Affine3A::from_mat3(rig.skeleton.axes(0).parent).into());
        document.json["nodes"][armature]["children"] = json!([first]);
        roots.push(armature);

        let unbind = |(joint, at)| Affine3A::from_mat3_translation(rig.skeleton.axes(joint).own, at).inverse();
        let unbinds = rest_positions(&rig.skeleton).into_iter().enumerate().map(unbind);
        let skin = document.push_skin(name, (first..).zip(unbinds));
        document.json["skins"][skin]["skeleton"] = first.into();
        let primitive = |(side, material)| {
            let vertices = Some(shapes::triangles(rig, side)).filter(|vertices| !vertices.is_empty())?;
            Some(json!({"attributes": document.push_vertices(&vertices), "material": material}))
        };
        let primitives: Vec<Value> = materials.into_iter().filter_map(primitive).collect();
        if !primitives.is_empty() {
            let mesh = document.push("meshes", json!({"name": "Bones", "primitives": primitives}));
            roots.push(document.push("nodes", json!({"name": format!("{name} shapes"), "mesh": mesh, "skin": skin})));
        }
    }
    document.json["scenes"][0]["nodes"] = roots.into();
    write(document, clip, out)
}

/// Adds a node for each joint, and its channels to the clip. Returns the index of the first.
pub fn add_joints(document: &mut Document, clip: &mut Value, rig: &Rig) -> usize {
    let (first, spaces) = (items(&document.json["nodes"]).len(), NodeSpace::all(&rig.skeleton));
    for (joint, name) in safe_names(rig, |_| false).iter().enumerate() {
        document.push_node(name, rig.parent(joint).map(|parent| first + parent), spaces[joint].rest);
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
            let times = input(document, keys.len());
            document.push_channel(clip, (node, Property::Translation), times, &keys);
        }
        if !rotations.is_empty() {
            let mut keys = curve(rotations.len(), |frame| space.rotation(rotations[frame]));
            keep_signs(&mut keys);
            let (times, keys) = (input(document, keys.len()), Vec::from_iter(keys.into_iter().map(<[f32; 4]>::from)));
            document.push_channel(clip, (node, Property::Rotation), times, &keys);
        }
    }
}

/// Adds the clip, and writes the file.
pub fn write(mut document: Document, clip: Value, out: &mut dyn Write) -> Result<()> {
    document.push("animations", clip);
    let text = document.json.to_string();
    let chunks = [(*b"JSON", text.as_bytes(), b' '), (*b"BIN\0", &document.buffer[..], 0)];
    let length = 12 + chunks.iter().map(|(_, bytes, _)| 8 + bytes.len().next_multiple_of(4)).sum::<usize>();
    require_size(length)?;
    out.write_all([*b"glTF", word(2), word(length)].as_flattened())?;
    for (kind, bytes, padding) in chunks {
        let padded = bytes.len().next_multiple_of(4);
        for part in [[word(padded), kind].as_flattened(), bytes, &[padding; 3][..padded - bytes.len()]] {
            out.write_all(part)?;
        }
    }
    Ok(())
}
