//! The tree of nodes in a glTF file.

use glam::{Mat4, Quat, Vec3};
use gltf::json;

use super::damaged;
use crate::container::scene::Transform;
use crate::error::Result;

pub fn rest_transform(node: &json::Node) -> Transform {
    let parts = Transform {
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        rotation: Quat::from_array(node.rotation.unwrap_or_default().0).normalize(),
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
    };
    node.matrix.map_or(parts, |matrix| {
        let (scale, rotation, translation) = Mat4::from_cols_array(&matrix).to_scale_rotation_translation();
        Transform { scale, rotation, translation }
    })
}

pub fn parents_first(root: &json::Root) -> Result<Vec<(usize, Option<usize>)>> {
    let children = |node: usize| root.nodes[node].children.iter().flatten().map(|child| child.value());
    let no_tree = || damaged("its nodes do not form a tree");
    let mut is_child = vec![false; root.nodes.len()];
    for child in (0..root.nodes.len()).flat_map(children) {
        *is_child.get_mut(child).filter(|is_child| !**is_child).ok_or_else(no_tree)? = true;
    }
    let mut waiting: Vec<_> =
        (0..root.nodes.len()).rev().filter(|&node| !is_child[node]).map(|node| (node, None)).collect();
    let mut order = Vec::new();
    while let Some((node, parent)) = waiting.pop() {
        order.push((node, parent));
        waiting.extend(children(node).rev().map(|child| (child, Some(node))));
    }
    if order.len() == root.nodes.len() { Ok(order) } else { Err(no_tree()) }
}
