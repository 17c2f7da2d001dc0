//! A character as its file has it. Whatever the format, it is held as glTF, so that it can be written back whole.

mod document;
mod fbx;
mod mannequin;
mod material;
mod mesh;
#[cfg(test)]
mod tests;
mod texture;

use std::fmt;
use std::path::Path;

use glam::Affine3A;
use serde_json::Value;

use crate::container::gltf::index;
pub use crate::container::gltf::{Document, items};
pub use crate::container::scene::{Node, Transform};
use crate::container::scene::{in_world, parents_first};
use crate::container::{Input, check_limit};
use crate::error::{Error, Result};
use crate::limits::MAX_JOINTS;
use crate::model::Side;
pub use material::{Alpha, Material};
pub use mesh::{Mesh, Triangle, Vertex};

pub struct Character {
    /// The file's name without its folders.
    pub name: String,
    /// In the document's order.
    pub nodes: Vec<Node>,
    /// Each node with its parent, parents first.
    pub order: Vec<(usize, Option<usize>)>,
    /// The nodes that a skin names, parents first.
    pub joints: Vec<usize>,
    /// VRM's names for the bones, such as `leftUpperArm`, each with its node. Other files have none.
    pub vrm_bones: Vec<(String, usize)>,
    /// It is empty where the file has only a skeleton, or compresses its meshes.
    pub mesh: Mesh,
    pub document: Document,
}

impl Character {
    /// What stands for the built-in character in place of a path.
    pub const MANNEQUIN: &str = "mannequin";

    /// The built-in character: 1.75 m tall, in a T-pose, facing +Z, with Mixamo's names for its bones.
    pub fn mannequin() -> Self {
        Self::new(Self::MANNEQUIN, mannequin::document()).expect("a test loads the mannequin")
    }

    pub fn open(path: &Path) -> Result<Self> {
        if path.as_os_str() == Self::MANNEQUIN {
            return Ok(Self::mannequin());
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let character = read(path).and_then(|document| Self::new(&name, document));
        character.map_err(|error| error.in_file(path.display()))
    }

    pub fn new(name: &str, document: Document) -> Result<Self> {
        let json = &document.json;
        check_limit(items(&json["nodes"]).len(), MAX_JOINTS, "the character has more nodes than", "")?;
        let (nodes, skins) = (document.nodes()?, document.skins()?);
        let (order, mut is_joint) = (parents_first(&nodes), vec![false; nodes.len()]);
        skins.iter().flat_map(|skin| &skin.joints).for_each(|&node| is_joint[node] = true);
        if !is_joint.contains(&true) {
            return Err(Error::new("the character has no skin: no mesh in the file is bound to a skeleton")
                .hint("rig the model, and export it with its armature and skinning"));
        }
        let joints = order.iter().map(|&(node, _)| node).filter(|&node| is_joint[node]).collect();
        let mut vrm_bones = vrm_bones(&json["extensions"]);
        vrm_bones.retain(|&(_, node)| node < nodes.len());
        let mesh = Mesh::read(&document, &order, &is_joint)?;
        Ok(Self { name: name.to_owned(), nodes, order, joints, vrm_bones, mesh, document })
    }

    /// The side of the body whose colour one of the mannequin's materials has.
    pub fn side_shown_by(&self, material: &Material) -> Option<Side> {
        let is_named = |side: &Side| self.name == Self::MANNEQUIN && material.name == format!("{side:?}");
        [Side::Centre, Side::Left, Side::Right].into_iter().find(is_named)
    }

    /// Each node relative to its parent, as the file has it.
    pub fn rest(&self) -> Vec<Transform> {
        self.nodes.iter().map(|node| node.rest).collect()
    }

    /// Where each node is in the world, given where each is relative to its parent.
    pub fn in_world(&self, transforms: &[Transform]) -> Vec<Affine3A> {
        in_world(&self.order, transforms)
    }
}

impl fmt::Debug for Character {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Character").field("name", &self.name).finish_non_exhaustive()
    }
}

fn read(path: &Path) -> Result<Document> {
    let input = Input::open(path)?;
    let refusal = Error::new("this is not a character's file")
        .hint("use a .glb, .gltf, .vrm or .fbx file, or the word mannequin");
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("fbx") => fbx::document(&input.into_bytes()?, path.parent().unwrap_or(path)),
        Some("glb" | "gltf" | "vrm") => {
            let (folder, mut document) = (input.folder.clone(), Document::read(input)?);
            document.pack_images(folder.as_deref())?;
            if document.json["asset"].is_object() { Ok(document) } else { Err(refusal) }
        }
        _ => Err(refusal),
    }
}

/// The table of bones, of VRM 1 or of VRM 0.
fn vrm_bones(extensions: &Value) -> Vec<(String, usize)> {
    let named = extensions["VRMC_vrm"]["humanoid"]["humanBones"].as_object().into_iter().flatten();
    let listed = items(&extensions["VRM"]["humanoid"]["humanBones"]).iter();
    let bones =
        named.map(|(name, bone)| (Some(name.as_str()), bone)).chain(listed.map(|bone| (bone["bone"].as_str(), bone)));
    bones.filter_map(|(name, bone)| Some((name?.to_owned(), index(&bone["node"])?))).collect()
}
