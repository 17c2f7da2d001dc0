//! A tree of nodes with animations, as glTF and FBX hold it. Each armature is a body. Meshes are not read.

mod armature;
mod frames;
mod keys;

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use itertools::Itertools;

use super::{Candidate, Content, Metadata};
use crate::error::{Error, Result};
pub use keys::KeyTimes;

/// The rate of a file that states none. Keys that lie far apart are sampled at it.
pub const DEFAULT_FPS: f64 = 30.0;

/// A node relative to its parent.
#[derive(Debug, Clone, Copy)]
pub struct Transform {
    pub scale: Vec3,
    pub rotation: Quat,
    pub translation: Vec3,
}

pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub rest: Transform,
}

pub struct Scene {
    pub nodes: Vec<Node>,
    /// Each node with its parent, parents first.
    pub order: Vec<(usize, Option<usize>)>,
    pub skins: Vec<Skin>,
    /// The rate at which keys that lie far apart are sampled. `None` where each key is known to be a frame.
    pub fps: Option<f64>,
    pub metadata: Metadata,
}

/// Joints that belong together. It may be only a part of an armature.
pub struct Skin {
    pub name: Option<String>,
    pub joints: Vec<usize>,
}

/// An animation that is still to be read.
pub struct Clip {
    pub name: String,
    /// The nodes that it moves.
    pub nodes: Vec<usize>,
    /// How many nodes' worth of channels it evaluates in each frame.
    pub cost: usize,
    pub read: ReadClip,
}

/// Reads a clip, and adds the times of its keys.
type ReadClip = Box<dyn FnOnce(&mut KeyTimes) -> Result<Animation>>;
/// Moves the nodes to where they are at a time.
pub type Animation = Box<dyn Fn(f64, &mut [Transform]) + Send + Sync>;

impl From<Affine3A> for Transform {
    fn from(matrix: Affine3A) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        Self { scale, rotation, translation }
    }
}

impl Scene {
    pub fn open(mut self, mut clips: Vec<Clip>) -> Result<Content> {
        let mut moves_a_joint = vec![false; self.nodes.len()];
        self.skins.iter().flat_map(|skin| &skin.joints).for_each(|&node| moves_a_joint[node] = true);
        for &(node, parent) in self.order.iter().rev() {
            parent.into_iter().for_each(|parent| moves_a_joint[parent] |= moves_a_joint[node]);
        }
        self.order.retain(|&(node, _)| moves_a_joint[node]);
        clips.retain_mut(|clip| {
            clip.nodes.retain(|&node| moves_a_joint[node]);
            !clip.nodes.is_empty()
        });
        if clips.is_empty() {
            return Err(Error::new("the file has no animation that moves a joint")
                .hint("export it again with animations switched on; to move this character, give it to --character"));
        }
        let scene = Arc::new(self);
        // Blender writes an animation for each armature. Only animations that move the same node are alternatives.
        if clips.iter().flat_map(|clip| clip.nodes.iter().unique()).all_unique() {
            return frames::open(scene, clips);
        }
        let candidate = |clip: Clip| {
            let scene = scene.clone();
            Candidate { name: clip.name.clone(), open: Box::new(|| frames::open(scene, vec![clip])) }
        };
        Ok(Content::Candidates(clips.into_iter().map(candidate).collect()))
    }
}

/// Each node with its parent, in the order of an outliner, which keeps the joints of a limb together.
pub fn parents_first(nodes: &[Node]) -> Vec<(usize, Option<usize>)> {
    let (mut order, mut waiting) =
        (Vec::new(), nodes.iter().positions(|node| node.parent.is_none()).rev().collect_vec());
    while let Some(node) = waiting.pop() {
        order.push((node, nodes[node].parent));
        waiting.extend(nodes[node].children.iter().rev());
    }
    order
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
