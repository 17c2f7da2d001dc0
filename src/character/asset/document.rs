//! A glTF document with its one buffer: reading its numbers, and adding to them.

use std::fmt::Display;
use std::ops::Range;

use glam::Vec3;
use serde_json::{Value, json};

use super::mesh::{Vertex, check_limit};
use crate::container::gltf::GltfFile;
use crate::error::{Error, Result};
use crate::limits::MAX_HELD_BYTES;

/// glTF's codes for types of component.
const BYTE: u64 = 5120;
const UNSIGNED_BYTE: u64 = 5121;
const SHORT: u64 = 5122;
const UNSIGNED_SHORT: u64 = 5123;
const UNSIGNED_INT: u64 = 5125;
const FLOAT: u64 = 5126;
/// Its types of item, by their number of components.
const ITEM_TYPES: [(usize, &str); 5] = [(1, "SCALAR"), (2, "VEC2"), (3, "VEC3"), (4, "VEC4"), (16, "MAT4")];
/// How the files of its pictures start. The last two need an extension.
const IMAGE_TYPES: [(&[u8], &str); 4] =
    [(b"\x89PNG", "image/png"), (b"\xff\xd8", "image/jpeg"), (b"RIFF", "image/webp"), (b"\xabKTX", "image/ktx2")];

type ReadNumber = fn(&[u8]) -> f32;

#[derive(Clone)]
pub struct Document {
    /// Untyped, so that what skelplay does not know is kept.
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Document {
    /// An empty document whose scene will hold node 0.
    pub(crate) fn new() -> Self {
        let asset = json!({"version": "2.0", "generator": concat!("skelplay ", env!("CARGO_PKG_VERSION"))});
        Self { json: json!({"asset": asset, "scene": 0, "scenes": [{"nodes": [0]}]}), buffer: Vec::new() }
    }

    /// Packs all of a file's buffers and pictures into one buffer, as a GLB file has them.
    pub(super) fn packed(file: &GltfFile) -> Result<Self> {
        let json: Value = serde_json::from_slice(&file.json).map_err(damaged)?;
        let is_table = |list: &str| items(&json[list]).iter().all(Value::is_object);
        if !json["asset"].is_object() || !["buffers", "bufferViews", "images"].into_iter().all(is_table) {
            return Err(not_a_character());
        }
        let (mut document, mut starts) = (Self { json, buffer: Vec::new() }, Vec::new());
        for buffer in &file.buffers {
            starts.push(document.buffer.len().next_multiple_of(4));
            document.buffer.resize(starts[starts.len() - 1], 0);
            document.buffer.extend_from_slice(buffer);
        }
        // A second buffer with no bytes is the place into which a compressed file unpacks.
        if file.buffers.iter().skip(1).any(|buffer| !buffer.is_empty()) {
            document.json["buffers"] = json!([{"byteLength": document.buffer.len()}]);
            for view in document.json["bufferViews"].as_array_mut().into_iter().flatten() {
                let start = index(&view["buffer"]).and_then(|buffer| starts.get(buffer));
                let start = start.ok_or_else(|| damaged("a view names a buffer that does not exist"))?;
                view["byteOffset"] = start.saturating_add(index(&view["byteOffset"]).unwrap_or(0)).into();
                view["buffer"] = 0.into();
            }
        }
        document.json.pointer_mut("/buffers/0").and_then(Value::as_object_mut).map(|buffer| buffer.shift_remove("uri"));
        for at in 0..items(&document.json["images"]).len() {
            // A picture that is missing keeps its address, and its material is drawn plain.
            let picture = document.json["images"][at]["uri"].as_str().and_then(|uri| file.resource(uri).ok());
            if let Some(Value::Object(packed)) = picture.and_then(|picture| document.push_image(picture))
                && let Some(image) = document.json["images"][at].as_object_mut()
            {
                image.shift_remove("uri");
                image.extend(packed);
            }
            check_limit(0, document.buffer.len(), MAX_HELD_BYTES, "bytes")?;
        }
        Ok(document)
    }

    /// The item of a list, such as `meshes`, that a value refers to. It is null where there is none.
    pub fn item(&self, list: &str, reference: &Value) -> &Value {
        index(reference).map_or(&Value::Null, |index| &self.json[list][index])
    }

    /// Where in the buffer a view lies.
    pub fn view(&self, reference: &Value) -> Option<Range<usize>> {
        let view = self.item("bufferViews", reference);
        let start = index(&view["byteOffset"]).unwrap_or(0);
        let end = start.checked_add(index(&view["byteLength"])?)?;
        (view["buffer"] == 0 && end <= self.buffer.len()).then_some(start..end)
    }

    /// The number of items in an accessor.
    pub fn count(&self, reference: &Value) -> Option<usize> {
        index(&self.item("accessors", reference)["count"])
    }

    /// The first `count` items of an accessor, each cut or padded with ones to `N` components.
    pub fn numbers<const N: usize>(&self, reference: &Value, count: usize) -> Result<Vec<[f32; N]>> {
        let accessor = self.item("accessors", reference);
        let read = || {
            let (width, _) = ITEM_TYPES.into_iter().find(|(_, name)| accessor["type"] == *name)?;
            let table = |place: &Value, count| self.table::<N>(place, accessor, width, count);
            let mut rows = match accessor.get("bufferView") {
                _ if self.count(reference)? < count => return None,
                Some(_) => table(accessor, count)?,
                None => vec![[0.0; N]; count],
            };
            if let Some(sparse) = accessor.get("sparse") {
                let changed = index(&sparse["count"]).filter(|&changed| changed <= count)?;
                let places = self.table(&sparse["indices"], &sparse["indices"], 1, changed)?;
                for ([place], row) in places.into_iter().zip(table(&sparse["values"], changed)?) {
                    *rows.get_mut(place as usize)? = row;
                }
            }
            Some(rows)
        };
        read().ok_or_else(|| damaged(format!("accessor {reference} does not hold the numbers that a mesh needs")))
    }

    /// `place` names the view and the offset, and `format` the type of component.
    fn table<const N: usize>(
        &self,
        place: &Value,
        format: &Value,
        width: usize,
        count: usize,
    ) -> Option<Vec<[f32; N]>> {
        let (size, greatest, number): (usize, f32, ReadNumber) = match format["componentType"].as_u64()? {
            BYTE => (1, i8::MAX.into(), |bytes| bytes[0].cast_signed().into()),
            UNSIGNED_BYTE => (1, u8::MAX.into(), |bytes| bytes[0].into()),
            SHORT => (2, i16::MAX.into(), |bytes| i16::from_le_bytes([bytes[0], bytes[1]]).into()),
            UNSIGNED_SHORT => (2, u16::MAX.into(), |bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into()),
            UNSIGNED_INT => (4, 1.0, |bytes| u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as f32),
            FLOAT => (4, 1.0, |bytes| f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
            _ => return None,
        };
        let unit = if format["normalized"] == true { greatest } else { 1.0 };
        let stride = index(&self.item("bufferViews", &place["bufferView"])["byteStride"]).unwrap_or(0);
        let bytes = self.buffer[self.view(&place["bufferView"])?].get(index(&place["byteOffset"]).unwrap_or(0)..)?;
        let rows = bytes.chunks(stride.max(width * size)).take(count).filter(|row| row.len() >= width * size);
        let row =
            |row: &[u8]| std::array::from_fn(|at| if at < width { number(&row[at * size..]) / unit } else { 1.0 });
        Some(rows.map(row).collect::<Vec<_>>()).filter(|rows| rows.len() == count)
    }

    /// Appends to a list, such as `nodes`, and returns the item's index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    /// Appends to the buffer, and returns the index of a view of the bytes.
    pub fn push_view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let start = self.buffer.len().next_multiple_of(4);
        self.buffer.resize(start, 0);
        self.buffer.extend(bytes);
        if items(&self.json["buffers"]).is_empty() {
            self.json["buffers"] = json!([{}]);
        }
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": start, "byteLength": self.buffer.len() - start}))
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
    pub(super) fn push_vertices(&mut self, vertices: &[Vertex]) -> Value {
        fn column<const N: usize>(vertices: &[Vertex], of: fn(&Vertex) -> [f32; N]) -> Vec<[f32; N]> {
            vertices.iter().map(of).collect()
        }
        let mut attributes = json!({
            "POSITION": self.push_bounded(&column(vertices, |vertex| vertex.position.into())),
            "NORMAL": self.push_floats(&column(vertices, |vertex| vertex.normal.normalize_or(Vec3::Y).into())),
            "TEXCOORD_0": self.push_floats(&column(vertices, |vertex| vertex.uv.into())),
        });
        if vertices.iter().any(|vertex| vertex.weights[0].1 > 0.0) {
            let joints =
                vertices.iter().flat_map(|vertex| vertex.weights).flat_map(|(at, _)| (at as u16).to_le_bytes());
            let weights = column(vertices, |vertex| vertex.weights.map(|(_, weight)| weight));
            attributes["JOINTS_0"] = self.push_accessor(4, UNSIGNED_SHORT, vertices.len(), joints).into();
            attributes["WEIGHTS_0"] = self.push_floats(&weights).into();
        }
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

    fn push_accessor(&mut self, width: usize, component: u64, count: usize, bytes: impl Iterator<Item = u8>) -> usize {
        let view = self.push_view(bytes);
        let kind = ITEM_TYPES.into_iter().find(|&(components, _)| components == width).map(|(_, name)| name);
        self.push("accessors", json!({"bufferView": view, "componentType": component, "count": count, "type": kind}))
    }
}

pub fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

/// A list that is absent is empty.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Returns the item's index.
pub fn append(list: &mut Value, item: Value) -> usize {
    match list {
        Value::Array(items) => items.push(item),
        _ => *list = json!([item]),
    }
    items(list).len() - 1
}

pub fn damaged(cause: impl Display) -> Error {
    Error::new(format!("the character's file is damaged or cut short: {cause}")).hint("copy or export it again")
}

pub fn not_a_character() -> Error {
    Error::new("this is not a character's file").hint("use a .glb, .gltf, .vrm or .fbx file, or the word mannequin")
}
