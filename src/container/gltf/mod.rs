//! glTF, as a binary `.glb` or as a `.gltf` of JSON.

mod animation;
mod file;
mod keys;
pub mod nodes;

use std::rc::Rc;

use gltf::json;
use serde::Deserialize;

use super::scene::{Clip, Scene, Skin};
use super::{Content, Head, Input, Metadata, Probe, guard};
use crate::error::{Error, Result};
use crate::model::{Unit, Up};
pub use file::GltfFile;

const MAGIC: &[u8] = b"glTF";
/// How the keys of the outermost object start.
const ROOT_KEYS: &[&str] = &[
    "accessors",
    "animations",
    "asset",
    "buffer",
    "cameras",
    "extensions",
    "extras",
    "images",
    "materials",
    "meshes",
    "nodes",
    "samplers",
    "scene",
    "skins",
    "textures",
];
/// glTF has no frame rate. This one is for keys that lie far apart.
const FPS: f64 = 30.0;

/// The parts of a document that a take needs. The crate refuses some valid forms of the others, such as an empty scene.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Document {
    asset: json::Asset,
    extensions_required: Vec<String>,
    nodes: Vec<json::Node>,
    skins: Vec<json::Skin>,
    accessors: Vec<json::Accessor>,
    buffer_views: Vec<json::buffer::View>,
    animations: Vec<animation::Declared>,
}

pub fn probe_binary(head: &Head) -> Probe {
    head.starts_with(MAGIC)
}

pub fn probe_text(head: &Head) -> Probe {
    let first_key = head.text.strip_prefix('{').and_then(|members| members.trim_start().strip_prefix('"'));
    if !first_key.is_some_and(|key| ROOT_KEYS.iter().any(|known| key.starts_with(known))) {
        return Probe::NotMine;
    }
    let has = |text: &str| head.text.contains(text);
    if has("\"componentType\"") || has("\"byteLength\"") || has("\"sampler\"") || has("\"asset\"") && has("\"2.0\"") {
        return Probe::Mine;
    }
    // JSON Lines may be live, and are not waited for.
    if has("}\n{") || head.text.ends_with("}\n") { Probe::NotMine } else { Probe::NeedMore }
}

pub fn open(input: Input) -> Result<Content> {
    let GltfFile { json, buffers, .. } = GltfFile::read(input)?;
    let Document { asset, extensions_required, nodes, skins, accessors, buffer_views, animations } =
        serde_json::from_slice(&json).map_err(damaged)?;
    let root = json::Root { extensions_required, nodes, accessors, buffer_views, ..json::Root::default() };
    let skin = |own: json::Skin| Skin { name: own.name, nodes: own.joints.iter().map(json::Index::value).collect() };
    let mut scene = Scene {
        names: root.nodes.iter().map(|node| node.name.clone().unwrap_or_default()).collect(),
        rest: root.nodes.iter().map(nodes::rest_transform).collect(),
        order: nodes::parents_first(&root)?,
        skins: skins.into_iter().map(skin).collect(),
        // skelplay writes a key for each frame, however slow or uneven the take is.
        fps: Some(FPS).filter(|_| !asset.generator.as_ref().is_some_and(|name| name.starts_with("skelplay"))),
        metadata: Metadata {
            usual_unit: Some(Unit::Metres),
            up: Some(Up::Y),
            signature: asset.generator,
            ..Metadata::default()
        },
    };
    if scene.skins.is_empty() {
        let is_a_thing = |node: &usize| root.nodes[*node].camera.is_none();
        scene.skins.push(Skin { name: None, nodes: (0..root.nodes.len()).filter(is_a_thing).collect() });
    }
    let file = Rc::new((root, buffers));
    let clip = |(index, animation): (usize, animation::Declared)| {
        let (file, name) = (file.clone(), animation.name.clone().unwrap_or(index.to_string()));
        let nodes = animation.moves().map(|(node, ..)| node).collect();
        Clip { name, nodes, read: Box::new(move || animation.read(&file.0, &file.1)) }
    };
    let clips: Vec<Clip> = animations.into_iter().enumerate().map(clip).collect();
    let named = clips.iter().flat_map(|clip| &clip.nodes).chain(scene.skins.iter().flat_map(|skin| &skin.nodes));
    if named.max().is_some_and(|node| *node >= scene.names.len()) {
        return Err(damaged("a skin or a channel names a node that does not exist"));
    }
    scene.open(clips)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    guard::damaged("glTF", cause)
}

fn first_version() -> Error {
    Error::new("this is glTF 1.0, which cannot be read").hint("export it as glTF 2.0")
}
