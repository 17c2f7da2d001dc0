//! The tree of nodes in a glTF file, and the skins that name them.

use glam::{Affine3A, Mat4, Quat, Vec3};
use serde::Deserialize;

use super::{Document, damaged, items};
use crate::container::scene::{Node, Skin, Transform, parents_first};
use crate::error::Result;

#[derive(Deserialize, Default)]
#[serde(default)]
struct Declared {
    name: Option<String>,
    children: Option<Vec<usize>>,
    matrix: Option<Mat4>,
    scale: Option<Vec3>,
    rotation: Option<Quat>,
    translation: Option<Vec3>,
}

impl Document {
    pub fn nodes(&self) -> Result<Vec<Node>> {
        let mut nodes: Vec<Node> = self.list("nodes")?.into_iter().map(node).collect();
        let no_tree = || damaged("its nodes do not form a tree");
        for parent in 0..nodes.len() {
            for child in nodes[parent].children.clone() {
                nodes.get_mut(child).filter(|child| child.parent.is_none()).ok_or_else(no_tree)?.parent = Some(parent);
            }
        }
        if parents_first(&nodes).len() == nodes.len() { Ok(nodes) } else { Err(no_tree()) }
    }

    pub fn skins(&self) -> Result<Vec<Skin>> {
        let skins: Vec<Skin> = self.list("skins")?;
        if skins.iter().flat_map(|skin| &skin.joints).any(|&node| node >= items(&self.json["nodes"]).len()) {
            return Err(damaged("a skin names a node that does not exist"));
        }
        Ok(skins)
    }

    fn list<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Result<Vec<T>> {
        Option::deserialize(&self.json[name]).map(Option::unwrap_or_default).map_err(damaged)
    }
}

fn node(Declared { name, children, matrix, scale, rotation, translation }: Declared) -> Node {
    let (scale, rotation) = (scale.unwrap_or(Vec3::ONE), rotation.unwrap_or_default().normalize());
    let parts = Transform { scale, rotation, translation: translation.unwrap_or_default() };
    let rest = matrix.map_or(parts, |matrix| Affine3A::from_mat4(matrix).into());
    Node { name: name.unwrap_or_default(), parent: None, children: children.unwrap_or_default(), rest }
}
