//! The standard humanoid bones, under the names of HumanIK and Mixamo, laid over a person's own joints.

use glam::Vec3;

use super::tree::{Node, Origin, Tree};
use crate::model::{Role, Side};

/// Each joint of the back, and its share of the way from the hips to the neck.
const SPINE: [(&str, Role, f32); 3] =
    [("Spine", Role::Spine, 0.2), ("Spine1", Role::Spine, 0.45), ("Spine2", Role::Chest, 0.7)];
/// Shares of the way from the hips to between the shoulders, for a take with no neck or no head.
const NECK_SHARE: f32 = 1.1;
const HEAD_SHARE: f32 = 1.3;
/// The share of the way from between the shoulders to one of them at which a derived collar bone starts.
const CLAVICLE_SHARE: f32 = 0.25;
const ARM: [(&str, Role); 3] = [("Arm", Role::Shoulder), ("ForeArm", Role::Elbow), ("Hand", Role::Wrist)];
const LEG: [(&str, Role); 3] = [("UpLeg", Role::Hip), ("Leg", Role::Knee), ("Foot", Role::Ankle)];
/// Each finger's name, and the words by which a take may know it.
const FINGERS: [(&str, &[&str]); 5] = [
    ("Thumb", &["thumb"]),
    ("Index", &["index"]),
    ("Middle", &["middle"]),
    ("Ring", &["ring"]),
    ("Pinky", &["pinky", "little"]),
];
/// A finger has three bones, and may have a tip.
const FINGER_JOINTS: usize = 3;

/// `source` must have all of its limbs.
pub fn tree(source: &Tree) -> Tree {
    let hips = renamed(&source.nodes[source.root], "Hips");
    let mut builder = Builder { source, tree: Tree::new(vec![hips], vec![None], source.size) };
    let [left, right] = source.pair(Role::Shoulder).expect("the source has its limbs").map(|node| &source.nodes[node]);
    let between_shoulders = derived("", Role::Chest, Side::Centre, left.towards(right, 0.5));
    let chest = builder.back(&between_shoulders);
    for (side, prefix) in Side::BOTH.into_iter().zip(["Left", "Right"]) {
        let (name, shoulder) = (format!("{prefix}Shoulder"), if side == Side::Left { left } else { right });
        let clavicle = match source.find(Role::Clavicle, side) {
            Some(clavicle) => renamed(&source.nodes[clavicle], &name),
            None => derived(&name, Role::Clavicle, side, between_shoulders.towards(shoulder, CLAVICLE_SHARE)),
        };
        let clavicle = builder.tree.add(clavicle, chest);
        let wrist = builder.limb(ARM, side, prefix, clavicle);
        builder.hand(wrist, prefix);
        let ankle = builder.limb(LEG, side, prefix, builder.tree.root);
        builder.foot(ankle, side, prefix);
    }
    builder.tree
}

struct Builder<'a> {
    source: &'a Tree,
    tree: Tree,
}

/// One joint in both trees.
#[derive(Clone, Copy)]
struct Copied {
    from: usize,
    to: usize,
}

impl Builder<'_> {
    /// Adds the spine, neck and head, and returns the joint that the arms hang from.
    fn back(&mut self, between_shoulders: &Node) -> usize {
        let source = self.source;
        let above_hips = |name, role, share| {
            derived(name, role, Side::Centre, source.nodes[source.root].towards(between_shoulders, share))
        };
        let recorded_neck = source.find(Role::Neck, Side::Centre);
        let neck = recorded_neck
            .map_or_else(|| above_hips("Neck", Role::Neck, NECK_SHARE), |neck| renamed(&source.nodes[neck], "Neck"));
        let path = source.path(source.root, recorded_neck.or(source.chest()).unwrap_or(source.root));
        let line: Vec<_> = [source.root].iter().chain(&path).map(|&node| &source.nodes[node]).chain([&neck]).collect();
        let chest = SPINE.into_iter().fold(self.tree.root, |parent, (name, role, share)| {
            self.tree.add(derived(name, role, Side::Centre, along(&line, share)), parent)
        });
        let neck = self.tree.add(neck, chest);
        if let Some(head) = source.find(Role::Head, Side::Centre) {
            let head = self.copy(head, "Head", neck);
            self.guides_below(head);
        } else {
            self.tree.add(above_hips("Head", Role::Head, HEAD_SHARE), neck);
        }
        chest
    }

    /// Returns the limb's last joint.
    fn limb(&mut self, joints: [(&str, Role); 3], side: Side, prefix: &str, parent: usize) -> Copied {
        joints.into_iter().fold(Copied { from: self.source.root, to: parent }, |above, (name, role)| {
            let joint = self.source.find(role, side).expect("the source has its limbs");
            self.copy(joint, &format!("{prefix}{name}"), above.to)
        })
    }

    fn hand(&mut self, wrist: Copied, prefix: &str) {
        let below = self.source.subtree(wrist.from);
        for (finger, words) in FINGERS {
            let joints: Vec<_> = below[1..].iter().filter(|&&node| self.source.nodes[node].is_named(words)).collect();
            if joints.len() >= FINGER_JOINTS {
                // Any joint before the last four lies in the palm.
                let outside_palm = &joints[joints.len().saturating_sub(FINGER_JOINTS + 1)..];
                (1..).zip(outside_palm).fold(wrist.to, |parent, (number, &&joint)| {
                    self.copy(joint, &format!("{prefix}Hand{finger}{number}"), parent).to
                });
            }
        }
        if self.tree.children(wrist.to).is_empty() {
            self.guides_below(wrist);
        }
    }

    fn foot(&mut self, ankle: Copied, side: Side, prefix: &str) {
        if let Some(heel) = self.source.find(Role::Heel, side) {
            self.guide(heel, ankle.to);
        }
        if let Some(toes) = self.source.find(Role::Foot, side) {
            let toes = self.copy(toes, &format!("{prefix}ToeBase"), ankle.to);
            self.guides_below(toes);
        }
    }

    fn copy(&mut self, from: usize, name: &str, parent: usize) -> Copied {
        Copied { from, to: self.tree.add(renamed(&self.source.nodes[from], name), parent) }
    }

    fn guide(&mut self, from: usize, parent: usize) -> Copied {
        Copied { from, to: self.tree.add(Node { origin: Origin::Guide, ..self.source.nodes[from].clone() }, parent) }
    }

    fn guides_below(&mut self, joint: Copied) {
        for &child in self.source.children(joint.from) {
            let guide = self.guide(child, joint.to);
            self.guides_below(guide);
        }
    }
}

fn renamed(node: &Node, name: &str) -> Node {
    let mut node = node.clone();
    node.joint.name = name.into();
    node
}

fn derived(name: &str, role: Role, side: Side, track: Vec<Vec3>) -> Node {
    Node::new(name, role, side, Origin::Derived, track)
}

/// The track at a share of the length of a line through at least two nodes.
fn along(line: &[&Node], share: f32) -> Vec<Vec3> {
    let lengths: Vec<f32> = line.windows(2).map(|pair| pair[0].distance(pair[1]).unwrap_or(0.0)).collect();
    let mut remaining = share * lengths.iter().sum::<f32>();
    for (pair, length) in line.windows(2).zip(lengths) {
        if remaining < length {
            return pair[0].towards(pair[1], remaining / length);
        }
        remaining -= length;
    }
    line[0].track.clone()
}
