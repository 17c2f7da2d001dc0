//! A glTF file's JSON and its buffers, whether they are in one binary file, in the JSON, or in files beside it.

use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use percent_encoding::percent_decode_str;
use serde::Deserialize;

use super::{MAGIC, damaged};
use crate::container::guard::{Budget, check_unpacked};
use crate::container::{Input, excerpt, read_beside};
use crate::error::{Error, Result};
use crate::limits::MAX_HELD_BYTES;

const HEADER_BYTES: usize = 12;
/// About the memory that an object of the JSON takes once it is parsed.
const OBJECT_BYTES: usize = 256;

pub struct GltfFile {
    pub json: Vec<u8>,
    /// One for each that the JSON lists.
    pub buffers: Vec<Bytes>,
    folder: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Buffers {
    #[serde(default)]
    buffers: Vec<Buffer>,
}

#[derive(Deserialize)]
struct Buffer {
    uri: Option<String>,
}

impl GltfFile {
    pub fn read(input: Input) -> Result<Self> {
        let (folder, bytes) = (input.folder.clone(), Bytes::from(input.into_bytes()?));
        let (json, mut chunk) = match bytes.starts_with(MAGIC) {
            true => chunks(&bytes)?,
            false => (encoding_rs::UTF_8.decode(&bytes).0.into_owned().into(), Bytes::new()),
        };
        check_unpacked(memchr::memchr_iter(b'{', &json).count() * OBJECT_BYTES)?;
        let (mut file, budget) = (Self { json, buffers: Vec::new(), folder }, Budget::new(MAX_HELD_BYTES));
        for Buffer { uri } in serde_json::from_slice::<Buffers>(&file.json).map_err(damaged)?.buffers {
            let buffer = match uri {
                Some(uri) => file.resource(&uri)?.into(),
                None => std::mem::take(&mut chunk),
            };
            budget.spend(buffer.len())?;
            file.buffers.push(buffer);
        }
        Ok(file)
    }

    /// The bytes of a buffer or a picture: those in the URI itself, or those of a file beside or below this one.
    pub fn resource(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
            return BASE64_STANDARD.decode(data).map_err(damaged);
        }
        let folder = self.folder.as_ref().ok_or_else(|| {
            Error::new(format!("it refers to the file {}, which a pipe does not bring", excerpt(uri)))
                .hint("give the glTF file's path")
        })?;
        read_beside(folder, &percent_decode_str(uri).decode_utf8_lossy())
    }
}

/// The JSON and the binary chunk of a GLB file.
fn chunks(bytes: &Bytes) -> Result<(Vec<u8>, Bytes)> {
    // The crate subtracts the header from the stated length without looking.
    let length = bytes.get(8..HEADER_BYTES).and_then(|word| word.try_into().ok()).map(u32::from_le_bytes);
    if !length.is_some_and(|length| (HEADER_BYTES..=bytes.len()).contains(&(length as usize))) {
        return Err(damaged("its header gives another length"));
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(|error| match error {
        gltf::Error::Binary(gltf::binary::Error::Version(1)) => super::first_version(),
        error => damaged(error),
    })?;
    Ok((glb.json.into_owned(), glb.bin.map_or_else(Bytes::new, |chunk| bytes.slice_ref(&chunk))))
}
