//! The tree of nodes in a glTF file, and the skins that name them.

use glam::{Affine3A, Mat4, Quat, Vec3};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use super::{Document, damaged, index, items};
use crate::container::scene::{Node, Skin, Transform, parents_first};
use crate::error::Result;

#[derive(Deserialize)]
struct Declared {
    name: Option<String>,
    children: Option<Vec<Value>>,
    matrix: Option<Mat4>,
    scale: Option<Vec3>,
    rotation: Option<Quat>,
    translation: Option<Vec3>,
}

impl Document {
    pub fn nodes(&self) -> Result<Vec<Node>> {
        let mut nodes: Vec<Node> = items(&self.json["nodes"]).iter().map(|json| self.node(json)).try_collect()?;
        let no_tree = || damaged("its nodes do not form a tree");
        for parent in 0..nodes.len() {
            for child in nodes[parent].children.clone() {
                if nodes[child].parent.replace(parent).is_some() {
                    return Err(no_tree());
                }
            }
        }
        if parents_first(&nodes).len() == nodes.len() { Ok(nodes) } else { Err(no_tree()) }
    }

    pub fn skins(&self) -> Result<Vec<Skin>> {
        let skin = |json: &Value| {
            let joints = json["joints"].as_array().ok_or_else(|| damaged("a skin has no list of joints"))?;
            Ok(Skin { name: json["name"].as_str().map(String::from), joints: self.nodes_named("a skin", joints)? })
        };
        items(&self.json["skins"]).iter().map(skin).collect()
    }

    /// `owner` is what the references belong to.
    pub fn nodes_named<'a>(&self, owner: &str, list: impl IntoIterator<Item = &'a Value>) -> Result<Vec<usize>> {
        let nodes = list.into_iter().map(|node| index(node).filter(|_| self.item("nodes", node).is_object()));
        nodes.collect::<Option<_>>().ok_or_else(|| damaged(format!("{owner} names a node that does not exist")))
    }

    fn node(&self, json: &Value) -> Result<Node> {
        let own = Declared::deserialize(json).map_err(damaged)?;
        let (scale, rotation) = (own.scale.unwrap_or(Vec3::ONE), own.rotation.unwrap_or_default().normalize());
        let parts = Transform { scale, rotation, translation: own.translation.unwrap_or_default() };
        let rest = own.matrix.map_or(parts, |matrix| Affine3A::from_mat4(matrix).into());
        let children = self.nodes_named("a list of children", own.children.iter().flatten())?;
        Ok(Node { name: own.name.unwrap_or_default(), parent: None, children, rest })
    }
}
