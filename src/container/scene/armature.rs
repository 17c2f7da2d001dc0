//! Which nodes of a scene are the joints of one body.

use std::collections::{HashMap, HashSet};

use super::{Node, Scene};
use crate::container::check_joints;
use crate::error::Result;

pub struct Armature {
    pub name: String,
    /// Parents first.
    pub joints: Vec<Joint>,
}

#[derive(Clone, Copy)]
pub struct Joint {
    pub node: usize,
    /// Its place in the armature's joints.
    pub parent: Option<usize>,
    /// Its place in a pose.
    pub slot: usize,
}

impl Armature {
    /// Pairs of slots, the parent first.
    pub fn bones(&self) -> impl Iterator<Item = [usize; 2]> {
        self.joints.iter().filter_map(|joint| Some([self.joints[joint.parent?].slot, joint.slot]))
    }
}

/// A character's body and clothes are separate skins. Those that share a joint, or that a bone links, are one armature.
pub fn all_in(scene: &Scene) -> Vec<Armature> {
    let mut leaders: Vec<usize> = (0..scene.skins.len()).collect();
    let mut skin_of = vec![None; scene.nodes.len()];
    for (index, skin) in scene.skins.iter().enumerate() {
        skin.joints.iter().for_each(|&node| join(&mut leaders, index, *skin_of[node].get_or_insert(index)));
    }
    for (own, above) in scene.order.iter().filter_map(|&(node, parent)| skin_of[node].zip(skin_of[parent?])) {
        join(&mut leaders, own, above);
    }
    let (mut armatures, mut taken) = (Vec::new(), HashSet::new());
    for (index, skin) in scene.skins.iter().enumerate() {
        let name = skin.name.clone().filter(|name| taken.insert(name.clone())).unwrap_or(format!("skin {index}"));
        armatures.push(Armature { name, joints: Vec::new() });
    }
    // For each node: the nearest joint at or above it, as its armature and its place there.
    let mut nearest: Vec<Option<(usize, usize)>> = vec![None; scene.nodes.len()];
    for &(node, parent) in &scene.order {
        nearest[node] = parent.and_then(|parent| nearest[parent]);
        let Some(owner) = skin_of[node].map(|skin| leader(&mut leaders, skin)) else { continue };
        let parent = nearest[node].filter(|(other, _)| *other == owner).map(|(_, place)| place);
        nearest[node] = Some((owner, armatures[owner].joints.len()));
        armatures[owner].joints.push(Joint { node, parent, slot: 0 });
    }
    armatures.retain(|armature| !armature.joints.is_empty());
    armatures
}

fn leader(leaders: &mut [usize], mut skin: usize) -> usize {
    while leaders[skin] != skin {
        leaders[skin] = leaders[leaders[skin]];
        skin = leaders[skin];
    }
    skin
}

fn join(leaders: &mut [usize], a: usize, b: usize) {
    let (a, b) = (leader(leaders, a), leader(leaders, b));
    leaders[a.max(b)] = a.min(b);
}

/// Gives each joint its slot, and returns the slots' names. Joints of one name share a slot among the bodies.
pub fn assign_slots(armatures: &mut [Armature], nodes: &[Node]) -> Result<Vec<String>> {
    let (mut names, mut slots, has_several) = (Vec::new(), HashMap::new(), armatures.len() > 1);
    for Armature { joints, .. } in armatures {
        // In FBX the joints of two people differ by a namespace, as `Anna:Hips` and `Ben:Hips` do.
        let namespace = |joint: &Joint| nodes[joint.node].name.rsplit_once(':').map(|(namespace, _)| namespace);
        let is_shared = |own: &&str| has_several && joints.iter().all(|joint| namespace(joint) == Some(own));
        let start = namespace(&joints[0]).filter(is_shared).map_or(0, |namespace| namespace.len() + 1);
        let mut namesakes = HashMap::new();
        for joint in joints {
            let name = &nodes[joint.node].name[start..];
            let occurrence = *namesakes.entry(name).and_modify(|count| *count += 1).or_insert(0);
            joint.slot = *slots.entry((name, occurrence)).or_insert_with(|| {
                names.push(name.to_owned());
                names.len() - 1
            });
            check_joints(names.len())?;
        }
    }
    Ok(names)
}
