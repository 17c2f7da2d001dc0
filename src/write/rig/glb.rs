//! Binary glTF 2.0: a skin for each person, and one animation that moves them all.

use std::io::Write;

use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use super::{safe_names, shapes};
use crate::analysis::rig::{Rig, RigJoint};
use crate::error::{Error, Result};
use crate::limits::MAX_HELD_BYTES;
use crate::model::Side;

/// The codes of glTF for types of component, and for a buffer view that holds vertices.
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
/// In linear light. Colour-blind people can tell the left from the right.
const MATERIALS: [(Side, &str, [f32; 4]); 3] = [
    (Side::Centre, "Trunk", [0.1, 0.55, 0.2, 1.0]),
    (Side::Left, "Left", [0.09, 0.4, 0.85, 1.0]),
    (Side::Right, "Right", [0.85, 0.33, 0.03, 1.0]),
];

pub fn write(rigs: &[Rig], out: &mut dyn Write) -> Result<()> {
    let mut scene = Scene::default();
    rigs.iter().for_each(|rig| scene.add(rig));
    let materials = MATERIALS.map(|(_, name, colour)| {
        json!({"name": name, "pbrMetallicRoughness": {"baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": 0.7}})
    });
    let document = json!({
        "asset": {"version": "2.0", "generator": concat!("skelplay ", env!("CARGO_PKG_VERSION"))},
        "scene": 0,
        "scenes": [{"nodes": scene.roots}],
        "nodes": scene.nodes,
        "skins": scene.skins,
        "meshes": scene.meshes,
        "materials": materials,
        "animations": [{"name": "Take", "channels": scene.channels, "samplers": scene.samplers}],
        "accessors": scene.accessors,
        "bufferViews": scene.views,
        "buffers": [{"byteLength": scene.buffer.len()}],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');

    // What skelplay writes must open again.
    let length = 12 + 8 + text.len() + 8 + scene.buffer.len();
    if length > MAX_HELD_BYTES {
        let cause = format!("the .glb file would be larger than the limit of {} MiB", MAX_HELD_BYTES >> 20);
        return Err(Error::new(cause).hint("write a part of the take with --from and --to"));
    }
    let word = |number: usize| (number as u32).to_le_bytes();
    out.write_all([*b"glTF", word(2), word(length)].as_flattened())?;
    for (kind, chunk) in [(*b"JSON", &text), (*b"BIN\0", &scene.buffer)] {
        out.write_all([word(chunk.len()), kind].as_flattened())?;
        out.write_all(chunk)?;
    }
    Ok(())
}

/// The lists of a glTF document, which refer to each other by index.
#[derive(Default)]
struct Scene {
    roots: Vec<usize>,
    nodes: Vec<Value>,
    skins: Vec<Value>,
    meshes: Vec<Value>,
    channels: Vec<Value>,
    samplers: Vec<Value>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    buffer: Vec<u8>,
}

impl Scene {
    fn add(&mut self, rig: &Rig) {
        let rest = rig.rest_positions();
        // At rest the rig stands on the floor.
        let lift = Vec3::NEG_Y * rest.iter().map(|position| position.y).fold(0.0, f32::min);
        let first = self.nodes.len();
        for (joint, name) in rig.joints.iter().zip(safe_names(rig, |_| false)) {
            let translation = if joint.parent.is_some() { joint.offset } else { lift };
            let index = push(&mut self.nodes, json!({"name": name, "translation": translation.to_array()}));
            if let Some(parent) = joint.parent {
                match &mut self.nodes[first + parent]["children"] {
                    Value::Array(children) => children.push(index.into()),
                    absent => *absent = json!([index]),
                }
            }
        }
        let name = if rig.name.is_empty() { "Armature" } else { &rig.name };
        let inverse_binds =
            self.floats("MAT4", rest.iter().map(|&at| Mat4::from_translation(-(at + lift)).to_cols_array()));
        let joints: Vec<_> = (first..self.nodes.len()).collect();
        let skin = json!({"name": name, "joints": joints, "skeleton": first, "inverseBindMatrices": inverse_binds});
        let skin = push(&mut self.skins, skin);
        self.roots.push(push(&mut self.nodes, json!({"name": name, "children": [first]})));
        if let Some(mesh) = self.mesh(rig, lift) {
            self.roots
                .push(push(&mut self.nodes, json!({"name": format!("{name} shapes"), "mesh": mesh, "skin": skin})));
        }
        self.animate(rig, first);
    }

    fn mesh(&mut self, rig: &Rig, lift: Vec3) -> Option<usize> {
        let mut primitives = Vec::new();
        for (material, (side, ..)) in MATERIALS.into_iter().enumerate() {
            let vertices = shapes::triangles(rig, side);
            if vertices.is_empty() {
                continue;
            }
            let first_view = self.views.len();
            let joints = vertices.iter().flat_map(|vertex| [vertex.joint as u16, 0, 0, 0]).flat_map(u16::to_le_bytes);
            let attributes = json!({
                "POSITION": self.bounded("VEC3", vertices.iter().map(|vertex| (vertex.position + lift).to_array())),
                "NORMAL": self.floats("VEC3", vertices.iter().map(|vertex| vertex.normal.to_array())),
                "JOINTS_0": self.accessor("VEC4", UNSIGNED_SHORT, vertices.len(), joints),
                "WEIGHTS_0": self.floats("VEC4", vertices.iter().map(|_| [1.0, 0.0, 0.0, 0.0])),
            });
            self.views[first_view..].iter_mut().for_each(|view| view["target"] = ARRAY_BUFFER.into());
            primitives.push(json!({"attributes": attributes, "material": material}));
        }
        (!primitives.is_empty()).then(|| push(&mut self.meshes, json!({"name": "Bones", "primitives": primitives})))
    }

    fn animate(&mut self, rig: &Rig, first: usize) {
        // Key times must increase, also where `f32` cannot tell two timestamps apart.
        let times = rig.times.iter().scan(-1.0_f32, |last, &time| {
            *last = (time as f32).max(last.next_up());
            Some([*last])
        });
        let input = self.bounded("SCALAR", times.collect::<Vec<_>>().into_iter());
        let mut outputs = Vec::new();
        for (node, RigJoint { translations, rotations, .. }) in (first..).zip(&rig.joints) {
            if !translations.is_empty() {
                outputs.push((node, "translation", self.floats("VEC3", translations.iter().map(Vec3::to_array))));
            }
            if !rotations.is_empty() {
                outputs.push((node, "rotation", self.floats("VEC4", rotations.iter().map(|turn| turn.to_array()))));
            }
        }
        for (node, path, output) in outputs {
            let sampler =
                push(&mut self.samplers, json!({"input": input, "output": output, "interpolation": "LINEAR"}));
            self.channels.push(json!({"sampler": sampler, "target": {"node": node, "path": path}}));
        }
    }

    /// Positions and key times must state their least and greatest values.
    fn bounded<const N: usize>(&mut self, kind: &str, items: impl ExactSizeIterator<Item = [f32; N]> + Clone) -> usize {
        let index = self.floats(kind, items.clone());
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            self.accessors[index][key] =
                (0..N).map(|axis| items.clone().map(|item| item[axis]).fold(f32::NAN, pick)).collect();
        }
        index
    }

    fn floats<const N: usize>(&mut self, kind: &str, items: impl ExactSizeIterator<Item = [f32; N]>) -> usize {
        self.accessor(kind, FLOAT, items.len(), items.flatten().flat_map(f32::to_le_bytes))
    }

    fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: impl Iterator<Item = u8>) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        let view =
            push(&mut self.views, json!({"buffer": 0, "byteOffset": start, "byteLength": self.buffer.len() - start}));
        push(&mut self.accessors, json!({"bufferView": view, "componentType": component, "count": count, "type": kind}))
    }
}

/// Returns the item's index.
fn push(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}
