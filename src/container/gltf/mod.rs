//! glTF, as a binary `.glb` or as a `.gltf` of JSON. Takes and characters are read from the same `Document`.

pub mod accessor;
mod animation;
mod document;
mod nodes;

use std::sync::Arc;

use itertools::Itertools;

use super::scene::{DEFAULT_FPS, Scene, Skin, parents_first};
use super::{Content, Head, Input, Metadata, Probe, guard};
use crate::error::{Error, Result};
use crate::model::{Unit, Up};
use accessor::Accessor;
pub use animation::{Property, channels};
pub use document::{Document, index, items, resource};

pub const MAGIC: &[u8] = b"glTF";
/// How the keys of the outermost object start.
const ROOT_KEYS: &str = "accessors animations asset buffer cameras extensions extras images materials meshes nodes samplers scene skins textures";

pub fn probe_text(head: &Head) -> Probe {
    let first_key = head.text.strip_prefix('{').and_then(|members| members.trim_start().strip_prefix('"'));
    let may_be = first_key.is_some_and(|key| ROOT_KEYS.split_whitespace().any(|known| key.starts_with(known)));
    let has = |text: &str| may_be && head.text.contains(text);
    let is_gltf =
        has("\"componentType\"") || has("\"byteLength\"") || has("\"sampler\"") || has("\"asset\"") && has("\"2.0\"");
    // JSON Lines may be live, and are not waited for.
    (is_gltf || !may_be || has("}\n{") || head.text.ends_with("}\n")).then_some(is_gltf)
}

pub fn open(input: Input) -> Result<Content> {
    let document = Arc::new(Document::read(input)?);
    let (nodes, mut skins, json) = (document.nodes()?, document.skins()?, &document.json);
    if skins.is_empty() {
        let joints = items(&json["nodes"]).iter().positions(|node| node["camera"].is_null()).collect();
        skins.push(Skin { name: None, joints });
    }
    let signature = json["asset"]["generator"].as_str().map(String::from);
    // glTF has no frame rate. skelplay writes a key for each frame, however slow or uneven the take is.
    let fps = Some(DEFAULT_FPS).filter(|_| !signature.as_ref().is_some_and(|name| name.starts_with("skelplay")));
    let metadata = Metadata { usual_unit: Some(Unit::Metres), up: Some(Up::Y), signature, ..Metadata::default() };
    let clips = (0..items(&json["animations"]).len()).map(|place| animation::clip(document.clone(), place));
    Scene { order: parents_first(&nodes), nodes, skins, fps, metadata }.open(clips.try_collect()?)
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    guard::damaged("glTF", cause)
}
