//! A glTF file as its JSON and one buffer, whether the bytes were in one binary file, in the JSON, or in files beside it.

use std::ops::Range;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::{MAGIC, damaged};
use crate::container::guard::{Budget, check_limit};
use crate::container::{Input, excerpt, read_beside};
use crate::error::{Error, Result};
use crate::limits::{MAX_GLTF_VALUES, MAX_HELD_BYTES};

const HEADER_BYTES: usize = 12;
/// The lists whose items have to be objects.
const TABLES: [&str; 6] = ["buffers", "bufferViews", "images", "nodes", "skins", "animations"];

#[derive(Clone)]
pub struct Document {
    /// Untyped, so that what skelplay does not know is kept.
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Document {
    pub fn read(input: Input) -> Result<Self> {
        let (folder, mut bytes) = (input.folder.clone(), input.into_bytes()?);
        let [text, binary] = if bytes.starts_with(MAGIC) { chunks(&bytes)? } else { [0..bytes.len(), 0..0] };
        let json = parse(&encoding_rs::UTF_8.decode(&bytes[text]).0)?;
        // In place, so that a large file is not held twice.
        bytes.truncate(binary.end);
        bytes.drain(..binary.start);
        let (mut buffers, budget) = (Vec::new(), Budget::new(MAX_HELD_BYTES));
        for buffer in items(&json["buffers"]) {
            let buffer = match buffer["uri"].as_str() {
                Some(uri) => resource(folder.as_deref(), uri)?,
                None => std::mem::take(&mut bytes),
            };
            budget.spend(buffer.len())?;
            buffers.push(buffer);
        }
        Self::joined(json, buffers.into_iter())
    }

    fn joined(json: Value, mut buffers: std::vec::IntoIter<Vec<u8>>) -> Result<Self> {
        let mut document = Self { json, buffer: buffers.next().unwrap_or_default() };
        // A second buffer with no bytes is the place into which a compressed file unpacks.
        if buffers.as_slice().iter().any(|buffer| !buffer.is_empty()) {
            let first = std::iter::once(0..document.buffer.len());
            let places: Vec<_> = first.chain(buffers.map(|buffer| document.push_bytes(buffer))).collect();
            document.json["buffers"] = json!([{"byteLength": document.buffer.len()}]);
            for view in document.json["bufferViews"].as_array_mut().into_iter().flatten() {
                let moved = index(&view["buffer"]).and_then(|buffer| within(view, places.get(buffer)?));
                view["byteOffset"] = moved.ok_or_else(|| damaged("a view lies outside its buffer"))?.start.into();
                view["buffer"] = 0.into();
            }
        }
        document.json.pointer_mut("/buffers/0").and_then(Value::as_object_mut).map(|buffer| buffer.shift_remove("uri"));
        Ok(document)
    }

    /// The item of a list, such as `meshes`, that a value refers to. It is null where there is none.
    pub fn item(&self, list: &str, reference: &Value) -> &Value {
        index(reference).map_or(&Value::Null, |index| &self.json[list][index])
    }

    /// Where in the buffer a view lies.
    pub fn view(&self, reference: &Value) -> Option<Range<usize>> {
        let view = self.item("bufferViews", reference);
        within(view, &(0..self.buffer.len())).filter(|_| index(&view["buffer"]) == Some(0))
    }

    /// Whether the file cannot be read without an extension that has this word in its name.
    pub fn requires(&self, word: &str) -> bool {
        items(&self.json["extensionsRequired"]).iter().filter_map(Value::as_str).any(|name| name.contains(word))
    }

    /// Appends to the buffer, and returns where the bytes lie.
    pub fn push_bytes(&mut self, bytes: impl IntoIterator<Item = u8>) -> Range<usize> {
        let start = self.buffer.len().next_multiple_of(4);
        self.buffer.resize(start, 0);
        self.buffer.extend(bytes);
        start..self.buffer.len()
    }
}

/// The bytes of a buffer or a picture: those in the URI itself, or those of a file in or below the glTF file's folder.
pub fn resource(folder: Option<&Path>, uri: &str) -> Result<Vec<u8>> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        return BASE64_STANDARD.decode(data).map_err(damaged);
    }
    let folder = folder.ok_or_else(|| {
        Error::new(format!("it refers to the file {}, which a pipe does not bring", excerpt(uri)))
            .hint("give the glTF file's path")
    })?;
    read_beside(folder, &percent_decode_str(uri).decode_utf8_lossy())
}

/// Where the JSON and the binary chunk of a GLB file lie. Each follows its length and its kind.
fn chunks(bytes: &[u8]) -> Result<[Range<usize>; 2]> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize, kind: &[u8]| {
        let place = at + 8..word(at)?.checked_add(at + 8)?;
        (place.end <= bytes.len() && bytes[at + 4..].starts_with(kind)).then_some(place)
    };
    if !word(8).is_some_and(|length| (HEADER_BYTES..=bytes.len()).contains(&length)) {
        return Err(damaged("its header gives another length"));
    } else if word(4) == Some(1) {
        return Err(Error::new("this is glTF 1.0, which cannot be read").hint("export it as glTF 2.0"));
    }
    let text = chunk(HEADER_BYTES, b"JSON").filter(|_| word(4) == Some(2));
    let text = text.ok_or_else(|| damaged("it does not start with the JSON of version 2"))?;
    // A chunk of an unknown kind has to be passed over.
    let is_binary = bytes[text.end..].get(4..8) == Some(b"BIN\0");
    let binary = if is_binary { chunk(text.end, b"BIN\0") } else { Some(0..0) };
    Ok([text, binary.ok_or_else(|| damaged("no whole binary chunk follows its JSON"))?])
}

fn parse(text: &str) -> Result<Value> {
    let values = memchr::memchr3_iter(b'{', b'[', b',', text.as_bytes()).count();
    check_limit(values, MAX_GLTF_VALUES, "the file's JSON has more values than", "million")
        .map_err(|error| error.hint("export it with fewer animations"))?;
    let json: Value = serde_json::from_str(text).map_err(damaged)?;
    let is_table =
        |list| json[list].is_null() || json[list].is_array() && items(&json[list]).iter().all(Value::is_object);
    let is_sound = json.is_object() && TABLES.into_iter().all(is_table);
    if is_sound { Ok(json) } else { Err(damaged("its JSON is not that of glTF 2.0")) }
}

/// Where a view lies, given where its buffer does. `None` unless all of it is there.
fn within(view: &Value, buffer: &Range<usize>) -> Option<Range<usize>> {
    let start = buffer.start.checked_add(bytes_in(view, "byteOffset")?)?;
    Some(start..start.checked_add(index(&view["byteLength"])?)?).filter(|place| place.end <= buffer.end)
}

/// An offset or a stride, which is 0 unless it is stated.
pub(super) fn bytes_in(object: &Value, key: &str) -> Option<usize> {
    object.get(key).map_or(Some(0), index)
}

/// glTF also allows an integer to be spelt `12.0`.
pub fn index(value: &Value) -> Option<usize> {
    value.as_f64().map(|number| number as usize).filter(|&whole| value.as_f64() == Some(whole as f64))
}

/// A list that is absent is empty.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
