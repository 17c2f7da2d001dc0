//! A skeleton's bones as a tree, for code that walks from the root outwards.

use std::collections::VecDeque;

use super::{Role, Skeleton};

/// The parts that make the best root, the best first.
const ROOT_ROLES: [Role; 6] = [Role::Pelvis, Role::Spine, Role::Chest, Role::Neck, Role::Hip, Role::Wrist];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TreeJoint {
    pub joint: usize,
    pub parent: Option<usize>,
}

impl Skeleton {
    /// Every joint once, each after its parent. A rig keeps its own parents. Otherwise the tree grows along the rigid
    /// bones from the pelvis, or the joint most like it; a piece that no rigid bone joins to that has its own root.
    pub fn tree(&self) -> Vec<TreeJoint> {
        let mut children = vec![Vec::new(); self.joints.len()];
        let mut roots = Vec::new();
        if self.rest_pose.is_empty() {
            for [a, b] in self.bones.iter().filter(|bone| bone.rigid).map(|bone| bone.ends) {
                children[a].push(b);
                children[b].push(a);
            }
            roots.extend(ROOT_ROLES.into_iter().flat_map(|role| self.with_role(role)));
        }
        for (joint, rest) in self.rest_pose.iter().enumerate() {
            rest.parent.map_or(&mut roots, |parent| &mut children[parent]).push(joint);
        }
        let mut is_placed = vec![false; self.joints.len()];
        let mut tree = Vec::with_capacity(self.joints.len());
        for root in roots.into_iter().chain(0..self.joints.len()) {
            let mut waiting = VecDeque::from([TreeJoint { joint: root, parent: None }]);
            while let Some(next) = waiting.pop_front() {
                if !std::mem::replace(&mut is_placed[next.joint], true) {
                    tree.push(next);
                    let parent = Some(next.joint);
                    waiting.extend(children[next.joint].iter().map(|&joint| TreeJoint { joint, parent }));
                }
            }
        }
        tree
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Bone, Joint, Side};

    #[test]
    fn the_tree_starts_at_the_pelvis_and_opens_cycles() {
        let joints =
            [None, Some(Role::Pelvis), None, None].map(|role| Joint { name: String::new(), side: Side::Centre, role });
        let bones = [[0, 1], [1, 2], [2, 0]].map(|ends| Bone { ends, rigid: true });
        let tree = Skeleton { joints: joints.into(), bones: bones.into(), ..Skeleton::default() }.tree();
        let parents: Vec<_> = tree.iter().map(|node| (node.joint, node.parent)).collect();
        assert_eq!(parents, [(1, None), (0, Some(1)), (2, Some(1)), (3, None)]);
    }
}
