//! The tree of nodes in a glTF file, and which of them are the joints of a person.

use std::collections::{HashMap, HashSet};

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json;

use super::damaged;
use crate::container::check_joints;
use crate::error::Result;

/// A node relative to its parent.
#[derive(Clone, Copy)]
pub struct Transform {
    pub scale: Vec3,
    pub rotation: Quat,
    pub translation: Vec3,
}

pub struct Skin {
    pub name: String,
    /// Parents first.
    pub joints: Vec<SkinJoint>,
}

#[derive(Clone, Copy)]
pub struct SkinJoint {
    pub node: usize,
    /// Its place in the skin's joints.
    pub parent: Option<usize>,
    /// Its place in a pose.
    pub slot: usize,
}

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

pub fn in_world(order: &[(usize, Option<usize>)], transforms: &[Transform]) -> Vec<Affine3A> {
    let mut world = vec![Affine3A::IDENTITY; transforms.len()];
    for &(node, parent) in order {
        let Transform { scale, rotation, translation } = transforms[node];
        let local = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
        world[node] = parent.map_or(local, |parent| world[parent] * local);
    }
    world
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

/// One skin for each person, and the names of the slots. Joints of one name share a slot among the people.
pub fn skins(root: &json::Root, order: &[(usize, Option<usize>)]) -> Result<(Vec<Skin>, Vec<String>)> {
    // A character's body and clothes are separate skins on the same joints. Without skins, every node is a joint.
    let mut owners = vec![root.skins.is_empty().then_some(0); root.nodes.len()];
    for (index, skin) in root.skins.iter().enumerate() {
        let owner = skin.joints.iter().find_map(|joint| *owners.get(joint.value())?).unwrap_or(index);
        for joint in &skin.joints {
            *owners.get_mut(joint.value()).ok_or_else(|| damaged("a skin names a node that does not exist"))? =
                Some(owner);
        }
    }
    let mut skins: Vec<_> =
        (0..root.skins.len().max(1)).map(|_| Skin { name: String::new(), joints: Vec::new() }).collect();
    let (mut names, mut slots, mut namesakes) = (Vec::new(), HashMap::new(), HashMap::new());
    // For each node: the nearest joint at or above it, as its owner and its place there.
    let mut nearest: Vec<Option<(usize, usize)>> = vec![None; root.nodes.len()];
    for &(node, parent) in order {
        nearest[node] = parent.and_then(|parent| nearest[parent]);
        let Some(owner) = owners[node] else { continue };
        let name = root.nodes[node].name.clone().unwrap_or_default();
        let occurrence = *namesakes.entry((owner, name.clone())).and_modify(|count| *count += 1).or_insert(0);
        let slot = *slots.entry((name.clone(), occurrence)).or_insert_with(|| {
            names.push(name);
            names.len() - 1
        });
        check_joints(names.len())?;
        let parent = nearest[node].filter(|(other, _)| *other == owner).map(|(_, place)| place);
        nearest[node] = Some((owner, skins[owner].joints.len()));
        skins[owner].joints.push(SkinJoint { node, parent, slot });
    }
    let mut taken = HashSet::new();
    for (index, (skin, declared)) in skins.iter_mut().zip(&root.skins).enumerate() {
        skin.name = declared.name.clone().filter(|name| taken.insert(name.clone())).unwrap_or(format!("skin {index}"));
    }
    skins.retain(|skin| !skin.joints.is_empty());
    Ok((skins, names))
}
