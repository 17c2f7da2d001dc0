//! The joints that a rig is to have, each with the path that it should follow.

use std::ops::Range;

use glam::Vec3;

use crate::analysis::angles::centres::SAMPLED_FRAMES;
use crate::model::stats::{median, spread};
use crate::model::{Body, Joint, Role, Side};

#[derive(Debug, Clone)]
pub struct Node {
    pub joint: Joint,
    pub origin: Origin,
    /// One for each frame, and NaN where missing.
    pub track: Vec<Vec3>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    /// A recorded joint, or a joint centre of a marker set.
    Recorded,
    /// Placed between recorded joints.
    Derived,
    /// Shows how its parent turns, and is left out of the rig.
    Guide,
    /// A joint of the rig that came with the file. One that slides has position channels.
    FileRig { slides: bool },
}

#[derive(Debug, Clone)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub root: usize,
    /// The body's standing height.
    pub size: f32,
    parents: Vec<Option<usize>>,
    children: Vec<Vec<usize>>,
}

impl Node {
    pub fn new(name: impl Into<String>, role: Role, side: Side, origin: Origin, track: Vec<Vec3>) -> Self {
        Self { joint: Joint { name: name.into(), role: Some(role), side }, origin, track }
    }

    pub fn recorded(body: &Body, joint: usize, frames: Range<usize>) -> Self {
        let track = frames.map(|frame| body.point(frame, joint).unwrap_or(Vec3::NAN)).collect();
        Self { joint: body.skeleton.joints[joint].clone(), origin: Origin::Recorded, track }
    }

    pub fn is(&self, role: Role, side: Side) -> bool {
        (self.joint.role, self.joint.side) == (Some(role), side)
    }

    pub fn has_role(&self, roles: &[Role]) -> bool {
        self.joint.role.is_some_and(|role| roles.contains(&role))
    }

    pub fn is_seen(&self) -> bool {
        self.track.iter().any(|point| point.is_finite())
    }

    pub fn is_named(&self, words: &[&str]) -> bool {
        let name = self.joint.name.to_lowercase();
        words.iter().any(|word| name.contains(word))
    }

    /// The median distance, if the two are ever seen together.
    pub fn distance(&self, other: &Self) -> Option<f32> {
        typical(self.track.len(), |frame| self.track[frame].distance(other.track[frame]))
    }

    /// The track that lies this share of the way to another node.
    pub fn towards(&self, other: &Self, share: f32) -> Vec<Vec3> {
        self.track.iter().zip(&other.track).map(|(from, to)| from.lerp(*to, share)).collect()
    }
}

impl Tree {
    /// Exactly one node has no parent.
    pub fn new(nodes: Vec<Node>, parents: Vec<Option<usize>>, size: f32) -> Self {
        let mut children = vec![Vec::new(); nodes.len()];
        let mut root = 0;
        for (node, parent) in parents.iter().enumerate() {
            match *parent {
                Some(parent) => children[parent].push(node),
                None => root = node,
            }
        }
        Self { nodes, root, size, parents, children }
    }

    pub fn add(&mut self, node: Node, parent: usize) -> usize {
        let index = self.nodes.len();
        self.nodes.push(node);
        self.parents.push(Some(parent));
        self.children.push(Vec::new());
        self.children[parent].push(index);
        index
    }

    /// Puts a node between `child` and its parent.
    pub fn insert_above(&mut self, child: usize, node: Node) {
        let Some(parent) = self.parents[child] else { return };
        self.children[parent].retain(|&other| other != child);
        let index = self.add(node, parent);
        self.parents[child] = Some(index);
        self.children[index].push(child);
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.parents[node]
    }

    pub fn children(&self, node: usize) -> &[usize] {
        &self.children[node]
    }

    /// The node and everything below it, nearer generations first.
    pub fn subtree(&self, node: usize) -> Vec<usize> {
        let mut found = vec![node];
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            found.extend(&self.children[node]);
            next += 1;
        }
        found
    }

    /// The one nearest to the root, where several have the role.
    pub fn find(&self, role: Role, side: Side) -> Option<usize> {
        self.subtree(self.root).into_iter().find(|&node| self.nodes[node].is(role, side))
    }

    pub fn pair(&self, role: Role) -> Option<[usize; 2]> {
        Some([self.find(role, Side::Left)?, self.find(role, Side::Right)?])
    }

    /// The nodes below `top`, down to `end`.
    pub fn path(&self, top: usize, end: usize) -> Vec<usize> {
        let mut path: Vec<_> = self.ancestry(end).take_while(|&node| node != top).collect();
        path.reverse();
        path
    }

    /// The joint from which both arms branch.
    pub fn chest(&self) -> Option<usize> {
        self.fork(Role::Shoulder)
    }

    /// The joint at which the ways to the left and the right joint of this role part.
    pub fn fork(&self, role: Role) -> Option<usize> {
        let [left, right] = self.pair(role)?;
        self.ancestry(left).find(|&node| self.ancestry(right).any(|other| other == node))
    }

    fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }
}

/// The median of a quantity over the frames that have it. It is NaN in the others.
pub fn typical(frame_count: usize, value: impl Fn(usize) -> f32) -> Option<f32> {
    let of = |samples| median(spread(0..frame_count, samples).map(&value).filter(|value| value.is_finite()));
    of(SAMPLED_FRAMES).or_else(|| of(frame_count))
}

pub fn typical_vector(frame_count: usize, vector: impl Fn(usize) -> Vec3) -> Option<Vec3> {
    let [x, y, z] = [0, 1, 2].map(|axis| typical(frame_count, |frame| vector(frame)[axis]));
    Some(Vec3::new(x?, y?, z?))
}
