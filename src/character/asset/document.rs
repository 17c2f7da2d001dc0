//! Adds to a glTF document: numbers, pictures, nodes, meshes and channels.

use std::path::Path;

use glam::{Affine3A, Mat4, Quat, Vec2, Vec3};
use serde_json::{Value, json};

use super::Transform;
use super::mesh::{Vertex, check_size};
use crate::container::gltf::accessor::{FLOAT, ITEM_TYPES, UNSIGNED_INT, UNSIGNED_SHORT};
use crate::container::gltf::{Document, Property, items, resource};
use crate::error::Result;
use crate::limits::MAX_HELD_BYTES;

/// glTF's code for a buffer view that holds vertices.
const ARRAY_BUFFER: u32 = 34962;
/// How the files of its pictures start. The last two need an extension.
const IMAGE_TYPES: [(&[u8], &str); 4] =
    [(b"\x89PNG", "image/png"), (b"\xff\xd8", "image/jpeg"), (b"RIFF", "image/webp"), (b"\xabKTX", "image/ktx2")];

/// A node, and what a channel moves of it.
pub type Target = (usize, Property);

impl Document {
    /// An empty document whose scene will hold node 0.
    pub(crate) fn new() -> Self {
        let asset = json!({"version": "2.0", "generator": concat!("skelplay ", env!("CARGO_PKG_VERSION"))});
        Self { json: json!({"asset": asset, "scene": 0, "scenes": [{"nodes": [0]}]}), buffer: Vec::new() }
    }

    /// Moves the pictures into the buffer, as a GLB file has them.
    pub(super) fn pack_images(&mut self, folder: Option<&Path>) -> Result<()> {
        for at in 0..items(&self.json["images"]).len() {
            // A picture that is missing keeps its address, and its material is drawn plain.
            let picture = self.json["images"][at]["uri"].as_str().and_then(|uri| resource(folder, uri).ok());
            if let Some(Value::Object(packed)) = picture.and_then(|picture| self.push_image(picture))
                && let Some(image) = self.json["images"][at].as_object_mut()
            {
                image.shift_remove("uri");
                image.extend(packed);
            }
            check_size(self.buffer.len(), MAX_HELD_BYTES, "bytes")?;
        }
        Ok(())
    }

    /// Appends to a list, such as `nodes`, and returns the item's index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    /// Appends to the buffer, and returns the index of a view of the bytes.
    pub fn push_view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let place = self.push_bytes(bytes);
        if items(&self.json["buffers"]).is_empty() {
            self.json["buffers"] = json!([{}]);
        }
        self.json["buffers"][0]["byteLength"] = place.end.into();
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": place.start, "byteLength": place.len()}))
    }

    /// Appends an accessor of floats, and returns its index.
    pub fn push_floats<const N: usize>(&mut self, rows: &[[f32; N]]) -> usize {
        self.push_accessor(N, FLOAT, rows.len(), rows.as_flattened().iter().flat_map(|number| number.to_le_bytes()))
    }

    /// The same with the least and greatest values, which positions and key times must state.
    pub fn push_bounded<const N: usize>(&mut self, rows: &[[f32; N]]) -> usize {
        let accessor = self.push_floats(rows);
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bound = |axis: usize| rows.iter().map(|row| row[axis]).fold(f32::NAN, pick);
            self.json["accessors"][accessor][key] = (0..N).map(bound).collect();
        }
        accessor
    }

    /// Appends the attributes of vertices, whose weights, if any, name the joints of a skin. Primitives may share them.
    pub fn push_vertices(&mut self, vertices: &[Vertex]) -> Value {
        fn column<const N: usize>(vertices: &[Vertex], of: fn(&Vertex) -> [f32; N]) -> Vec<[f32; N]> {
            vertices.iter().map(of).collect()
        }
        let first_view = items(&self.json["bufferViews"]).len();
        let mut attributes = json!({
            "POSITION": self.push_bounded(&column(vertices, |vertex| vertex.position.into())),
            "NORMAL": self.push_floats(&column(vertices, |vertex| vertex.normal.normalize_or(Vec3::Y).into())),
        });
        if vertices.iter().any(|vertex| vertex.uv != Vec2::ZERO) {
            attributes["TEXCOORD_0"] = self.push_floats(&column(vertices, |vertex| vertex.uv.into())).into();
        }
        if vertices.iter().any(|vertex| vertex.weights[0].1 > 0.0) {
            let joints =
                vertices.iter().flat_map(|vertex| vertex.weights).flat_map(|(at, _)| (at as u16).to_le_bytes());
            let weights = column(vertices, |vertex| vertex.weights.map(|(_, weight)| weight));
            attributes["JOINTS_0"] = self.push_accessor(4, UNSIGNED_SHORT, vertices.len(), joints).into();
            attributes["WEIGHTS_0"] = self.push_floats(&weights).into();
        }
        let views = self.json["bufferViews"].as_array_mut().into_iter().flatten();
        views.skip(first_view).for_each(|view| view["target"] = ARRAY_BUFFER.into());
        attributes
    }

    /// Appends a picture's file to the buffer, and returns its entry for `images`. `None` for a format that glTF lacks.
    pub(super) fn push_image(&mut self, file: Vec<u8>) -> Option<Value> {
        let (_, mime_type) = IMAGE_TYPES.into_iter().find(|(start, _)| file.starts_with(start))?;
        Some(json!({"bufferView": self.push_view(file), "mimeType": mime_type}))
    }

    /// Appends an accessor of indices, and returns its own.
    pub(super) fn push_triangles(&mut self, triangles: &[[u32; 3]]) -> usize {
        let indices = triangles.as_flattened();
        self.push_accessor(1, UNSIGNED_INT, indices.len(), indices.iter().flat_map(|at| at.to_le_bytes()))
    }

    /// Appends a material of one colour, which is in linear light, and returns its index.
    pub fn push_colour(&mut self, name: &str, colour: [f32; 4], roughness: f64) -> usize {
        let surface = json!({"baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": roughness});
        self.push("materials", json!({"name": name, "pbrMetallicRoughness": surface}))
    }

    /// Appends a skin, and returns its index. Each bone has its node, and what takes a vertex into that node's space.
    pub fn push_skin(&mut self, name: &str, bones: impl Iterator<Item = (usize, Affine3A)>) -> usize {
        let (joints, unbinds): (Vec<_>, Vec<_>) =
            bones.map(|(node, own)| (node, Mat4::from(own).to_cols_array())).unzip();
        let skin = json!({"name": name, "joints": joints, "inverseBindMatrices": self.push_floats(&unbinds)});
        self.push("skins", skin)
    }

    /// Appends a node, and returns its index.
    pub fn push_node(&mut self, name: &str, parent: Option<usize>, rest: Transform) -> usize {
        let node = self.push("nodes", json!({"name": name}));
        self.place(node, rest);
        parent.map(|parent| append(&mut self.json["nodes"][parent]["children"], node.into()));
        node
    }

    /// States a node's transform part by part.
    pub fn place(&mut self, node: usize, Transform { scale, rotation, translation }: Transform) {
        let node = &mut self.json["nodes"][node];
        node["translation"] = json!(translation);
        if !rotation.abs_diff_eq(Quat::IDENTITY, f32::EPSILON) {
            node["rotation"] = json!(rotation.normalize());
        }
        if !scale.abs_diff_eq(Vec3::ONE, f32::EPSILON) {
            node["scale"] = json!(scale);
        }
    }

    /// Adds keys to a clip. `times` is the accessor of their times.
    pub fn push_channel<const N: usize>(&mut self, clip: &mut Value, target: Target, times: usize, keys: &[[f32; N]]) {
        let sampler = json!({"input": times, "output": self.push_floats(keys), "interpolation": "LINEAR"});
        let target = json!({"node": target.0, "path": target.1.to_string()});
        let channel = json!({"sampler": append(&mut clip["samplers"], sampler), "target": target});
        append(&mut clip["channels"], channel);
    }

    fn push_accessor(&mut self, width: usize, code: usize, count: usize, bytes: impl Iterator<Item = u8>) -> usize {
        let view = self.push_view(bytes);
        let kind = ITEM_TYPES.into_iter().find(|&(components, _)| components == width).map(|(_, name)| name);
        self.push("accessors", json!({"bufferView": view, "componentType": code, "count": count, "type": kind}))
    }
}

/// Returns the item's index.
fn append(list: &mut Value, item: Value) -> usize {
    match list {
        Value::Array(items) => items.push(item),
        _ => *list = json!([item]),
    }
    items(list).len() - 1
}
