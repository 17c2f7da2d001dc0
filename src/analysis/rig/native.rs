//! A person's own joints as one tree that starts at the pelvis. Joints that a rig needs and the take lacks are derived.

use std::ops::Range;

use super::tree::{Node, Origin, Tree};
use crate::model::{Body, Bone, Role, Side, Skeleton};

pub const BACK: [Role; 3] = [Role::Spine, Role::Chest, Role::Neck];
pub const FACE: [Role; 4] = [Role::Nose, Role::Eye, Role::Ear, Role::Mouth];
/// Shares of the way from the pelvis to the chest at which a derived spine and a derived neck lie.
const SPINE_SHARE: f32 = 0.2;
const NECK_SHARE: f32 = 1.12;

/// Joints and the bones between them, which need not be a tree yet.
pub struct Figure {
    pub nodes: Vec<Node>,
    pub bones: Vec<[usize; 2]>,
    pub size: f32,
}

impl Figure {
    /// A joint that is virtual or never seen is left out, and the bones go past it.
    pub fn of(body: &Body, frames: Range<usize>) -> Self {
        let mut figure = Self { nodes: Vec::new(), bones: Vec::new(), size: body.size };
        let mut stand_ins = vec![None; body.joint_count()];
        for link in body.skeleton.tree() {
            let node = Node::recorded(body, link.joint, frames.clone());
            let parent = link.parent.and_then(|parent| stand_ins[parent]);
            let is_real = node.is_seen() && !body.skeleton.is_virtual(link.joint);
            stand_ins[link.joint] = if is_real { Some(figure.add(node, parent)) } else { parent };
        }
        figure
    }

    pub fn add(&mut self, node: Node, joined_to: Option<usize>) -> usize {
        self.bones.extend(joined_to.map(|other| [other, self.nodes.len()]));
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub fn find(&self, role: Role, side: Side) -> Option<usize> {
        self.nodes.iter().position(|node| node.is(role, side))
    }

    /// The figure must have both hips.
    pub fn into_tree(mut self) -> Tree {
        self.cut_cross_bones();
        let pelvis = self.join_legs();
        let top = self.join_back_and_arms(pelvis);
        self.join_head(top);
        let mut parents = self.parents();
        let attached: Vec<_> = (0..self.nodes.len()).filter(|&node| root_of(&parents, node) == pelvis).collect();
        for node in (0..self.nodes.len()).filter(|&node| node != pelvis) {
            parents[node] = parents[node].or_else(|| self.nearest(&self.nodes[node], attached.iter().copied()));
        }
        let mut tree = Tree::new(self.nodes, parents, self.size);
        add_spine_and_neck(&mut tree);
        tree
    }

    /// Keypoint sets draw the trunk as a box, which no rig can bend.
    fn cut_cross_bones(&mut self) {
        self.bones.retain(|bone| {
            let [a, b] = bone.map(|node| &self.nodes[node]);
            let joins_sides = a.joint.side != Side::Centre && a.joint.side == b.joint.side.opposite();
            let is_flank = |hip: &Node, above: &Node| {
                hip.has_role(&[Role::Hip]) && (above.has_role(&BACK) || above.has_role(&[Role::Shoulder]))
            };
            !(joins_sides || is_flank(a, b) || is_flank(b, a))
        });
    }

    fn join_legs(&mut self) -> usize {
        let hips = self.pair(Role::Hip).expect("the figure has both hips");
        let middle = self.between("Pelvis", Role::Pelvis, hips);
        let holds_both_hips = |node| hips.iter().all(|&hip| self.bones.contains(&[node, hip]));
        let is_candidate = |&node: &usize| self.nodes[node].has_role(&[Role::Pelvis]) || holds_both_hips(node);
        // Some rigs have a second root on the floor, and Motive names the pelvis after the person.
        let recorded = self.nearest(&middle, (0..self.nodes.len()).filter(is_candidate));
        let pelvis = recorded.unwrap_or_else(|| self.add(middle, None));
        self.nodes.iter_mut().for_each(|node| _ = node.joint.role.take_if(|role| *role == Role::Pelvis));
        self.nodes[pelvis].joint.role = Some(Role::Pelvis);
        hips.into_iter().for_each(|hip| self.join(hip, pelvis));
        pelvis
    }

    /// Returns the top of the back.
    fn join_back_and_arms(&mut self, pelvis: usize) -> usize {
        let shoulders = self.pair(Role::Shoulder);
        let top = self.back(&[Role::Chest, Role::Neck]).next();
        if let (Some(shoulders), None) = (shoulders, top) {
            let chest = self.between("Chest", Role::Chest, shoulders);
            let below = self.nearest(&chest, self.back(&BACK));
            let is_reached = |shoulder| below.is_some_and(|below| self.are_joined(shoulder, below));
            if !shoulders.into_iter().all(is_reached) {
                self.add(chest, below);
            }
        }
        if let Some(lowest) = self.nearest(&self.nodes[pelvis], self.back(&BACK)) {
            self.join(lowest, pelvis);
        }
        for side in Side::BOTH {
            let Some(arm) = self.find(Role::Clavicle, side).or(self.find(Role::Shoulder, side)) else { continue };
            self.join(arm, self.nearest(&self.nodes[arm], self.back(&BACK)).unwrap_or(pelvis));
        }
        let height = |&node: &usize| self.nodes[pelvis].distance(&self.nodes[node]).unwrap_or(0.0);
        self.back(&BACK).max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(pelvis)
    }

    /// A face is rigid, so each of its points hangs from the head itself.
    fn join_head(&mut self, top: usize) {
        let mut head = self.find(Role::Head, Side::Centre);
        if let Some(pair) = self.pair(Role::Ear).or(self.pair(Role::Eye)) {
            let is_face = |node: usize| self.nodes[node].has_role(&FACE);
            let face: Vec<_> = (0..self.nodes.len()).filter(|&node| is_face(node)).collect();
            self.bones.retain(|bone| !bone.iter().any(|&node| is_face(node)));
            let skull = head.unwrap_or_else(|| self.add(self.between("Head", Role::Head, pair), None));
            self.bones.extend(face.into_iter().map(|node| [skull, node]));
            head = Some(skull);
        }
        if let Some(head) = head.or(self.find(Role::Nose, Side::Centre)) {
            self.join(head, top);
        }
    }

    fn back<'a>(&'a self, roles: &'a [Role]) -> impl Iterator<Item = usize> + 'a {
        (0..self.nodes.len()).filter(|&node| roles.iter().any(|&role| self.nodes[node].is(role, Side::Centre)))
    }

    fn pair(&self, role: Role) -> Option<[usize; 2]> {
        Some([self.find(role, Side::Left)?, self.find(role, Side::Right)?])
    }

    fn between(&self, name: &str, role: Role, [left, right]: [usize; 2]) -> Node {
        Node::new(name, role, Side::Centre, Origin::Derived, self.nodes[left].towards(&self.nodes[right], 0.5))
    }

    fn nearest(&self, to: &Node, among: impl Iterator<Item = usize>) -> Option<usize> {
        let distances = among.map(|node| (node, to.distance(&self.nodes[node]).unwrap_or(f32::MAX)));
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(node, _)| node)
    }

    /// Adds a bone, unless other bones lead from the one to the other already.
    fn join(&mut self, node: usize, other: usize) {
        if !self.are_joined(node, other) {
            self.bones.push([other, node]);
        }
    }

    fn are_joined(&self, node: usize, other: usize) -> bool {
        let parents = self.parents();
        root_of(&parents, node) == root_of(&parents, other)
    }

    fn parents(&self) -> Vec<Option<usize>> {
        let joints = self.nodes.iter().map(|node| node.joint.clone()).collect();
        let bones = self.bones.iter().map(|&ends| Bone { ends, rigid: true }).collect();
        let mut parents = vec![None; self.nodes.len()];
        Skeleton { joints, bones, ..Skeleton::default() }
            .tree()
            .iter()
            .for_each(|link| parents[link.joint] = link.parent);
        parents
    }
}

fn root_of(parents: &[Option<usize>], node: usize) -> usize {
    std::iter::successors(Some(node), |&node| parents[node]).last().unwrap_or(node)
}

/// The pelvis turns with the hips and the chest with the shoulders, so the back and the head each need a joint of
/// their own to bend at.
fn add_spine_and_neck(tree: &mut Tree) {
    let Some(chest) = tree.chest().filter(|&chest| chest != tree.root) else { return };
    let along_back = |tree: &Tree, name, role, share| {
        Node::new(name, role, Side::Centre, Origin::Derived, tree.nodes[tree.root].towards(&tree.nodes[chest], share))
    };
    if tree.parent(chest) == Some(tree.root) {
        tree.insert_above(chest, along_back(tree, "Spine", Role::Spine, SPINE_SHARE));
    }
    let head = tree.children(chest).iter().find(|&&child| tree.nodes[child].has_role(&[Role::Head, Role::Nose]));
    if let Some(&head) = head {
        let name = if tree.find(Role::Neck, Side::Centre).is_some() { "UpperNeck" } else { "Neck" };
        tree.insert_above(head, along_back(tree, name, Role::Neck, NECK_SHARE));
    }
}
