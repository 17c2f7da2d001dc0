//! The numbers of a glTF accessor. They stay in the document's buffer, since any number of channels may share them.

use std::collections::HashMap;

use serde_json::Value;

use super::document::{Document, bytes_in, index};

/// glTF's codes for types of component.
const BYTE: usize = 5120;
const UNSIGNED_BYTE: usize = 5121;
const SHORT: usize = 5122;
pub const UNSIGNED_SHORT: usize = 5123;
pub const UNSIGNED_INT: usize = 5125;
pub const FLOAT: usize = 5126;
/// Its types of item, by their number of components.
pub const ITEM_TYPES: [(usize, &str); 5] = [(1, "SCALAR"), (2, "VEC2"), (3, "VEC3"), (4, "VEC4"), (16, "MAT4")];

type ReadNumber = fn(&[u8]) -> f32;

/// A list of items, each cut or padded with ones to `N` components.
pub struct Accessor<const N: usize> {
    pub count: usize,
    /// The components that an item really has.
    pub width: usize,
    /// In bytes: where the first item lies, the step to the next, and the length of a component.
    start: usize,
    stride: usize,
    size: usize,
    number: ReadNumber,
    /// The stored integer that stands for 1, where they are fractions.
    unit: Option<f32>,
    /// The items that a sparse accessor replaces.
    changed: HashMap<usize, [f32; N]>,
}

impl<const N: usize> Accessor<N> {
    /// Its first `most` items. `None` unless the buffer holds them.
    pub fn of(document: &Document, json: &Value, most: usize) -> Option<Self> {
        let (width, _) = ITEM_TYPES.into_iter().find(|(_, name)| json["type"] == *name)?;
        let mut accessor = Self::dense(document, json, json, width, index(&json["count"])?.min(most))?;
        if let Some(sparse) = json.get("sparse") {
            let count = index(&sparse["count"]).filter(|&count| count <= accessor.count)?;
            let places = Accessor::dense(document, &sparse["indices"], &sparse["indices"], 1, count)?;
            let values = Self::dense(document, &sparse["values"], json, width, count)?;
            for change in 0..count {
                let [place] = places.get(document, change);
                let place = Some(place as usize).filter(|&place| place < accessor.count)?;
                accessor.changed.insert(place, values.get(document, change));
            }
        }
        Some(accessor)
    }

    /// `place` names the view and the offset, and `format` the type of component.
    fn dense(document: &Document, place: &Value, format: &Value, width: usize, count: usize) -> Option<Self> {
        let (size, greatest, number): (usize, f32, ReadNumber) = match index(&format["componentType"])? {
            // An accessor with no view holds zeros.
            _ if place.get("bufferView").is_none() => (0, 1.0, |_| 0.0),
            BYTE => (1, i8::MAX.into(), |bytes| bytes[0].cast_signed().into()),
            UNSIGNED_BYTE => (1, u8::MAX.into(), |bytes| bytes[0].into()),
            SHORT => (2, i16::MAX.into(), |bytes| i16::from_le_bytes([bytes[0], bytes[1]]).into()),
            UNSIGNED_SHORT => (2, u16::MAX.into(), |bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into()),
            UNSIGNED_INT => (4, 1.0, |bytes| u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as f32),
            FLOAT => (4, 1.0, |bytes| f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
            _ => return None,
        };
        let unit = (format["normalized"] == true && size < 4).then_some(greatest);
        let view = if size == 0 { 0..0 } else { document.view(&place["bufferView"])? };
        let start = view.start.checked_add(bytes_in(place, "byteOffset")?)?;
        let stride = bytes_in(document.item("bufferViews", &place["bufferView"]), "byteStride")?.max(width * size);
        let end = stride.checked_mul(count.saturating_sub(1))?.checked_add(start)?.checked_add(width * size)?;
        let accessor = Self { count, width, start, stride, size, number, unit, changed: HashMap::new() };
        (count == 0 || end <= view.end).then_some(accessor)
    }

    #[inline]
    pub fn get(&self, document: &Document, item: usize) -> [f32; N] {
        let bytes = &document.buffer[self.start + item * self.stride..];
        // The two lowest signed integers both stand for -1.
        let scaled = |stored: f32| self.unit.map_or(stored, |unit| (stored / unit).max(-1.0));
        let component = |at| if at < self.width { scaled((self.number)(&bytes[at * self.size..])) } else { 1.0 };
        self.changed.get(&item).copied().unwrap_or_else(|| std::array::from_fn(component))
    }
}
