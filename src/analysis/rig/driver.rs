//! What turns each joint of a person, and which way its bone points in the T-pose.

use std::f32::consts::PI;

use glam::{Vec3, vec3};

use super::native::{BACK, FACE};
use super::tree::{Node, Tree, typical};
use super::twist::Freedom;
use crate::analysis::angles::centres::outward;
use crate::model::{Role, Side};

/// Joints nearer than this share of the body's height show no direction.
const SHORTEST_BONE: f32 = 0.005;
/// A bone of the back or a limb that is longer than this share of the body's height makes up for errors above it.
const LONG_BONE: f32 = 0.05;
/// Radians from the rest pose that no wrist, ankle or head can bend, and that no finger can.
const END_REACH: f32 = 100_f32.to_radians();
const FINGER_REACH: f32 = 135_f32.to_radians();
/// Where a bone's length is usually off by more than this share, its direction is noise too.
const UNSTEADY_BONE: f32 = 0.2;
/// A short bone whose length is usually off by more than this share would shake a pelvis or chest by degrees.
const NOISY_BONE: f32 = 0.02;
/// Radians by which a neck may lean forwards in the T-pose.
const MOST_STOOP: f32 = 30_f32.to_radians();
const UPRIGHT: [Role; 4] = [Role::Spine, Role::Chest, Role::Neck, Role::Head];
const ARM: [Role; 5] = [Role::Shoulder, Role::Elbow, Role::Wrist, Role::Hand, Role::Finger];

pub enum Driver {
    /// Nothing shows how the joint turns, so it turns with its parent.
    Parent,
    Aim(Aim),
    Block(Block),
}

/// A joint that swings to point at the next.
pub struct Aim {
    pub line: Line,
    pub at_rest: Rest,
    /// Added to the direction at rest, it gives the middle of the joint's range. Swings are measured from there, which
    /// keeps them far from the opposite direction, where a swing's twist is undefined.
    pub lean: Vec3,
    /// Radians from that middle. A line that points further away is a tracker's fault, and is bridged like a gap.
    pub reach: f32,
    /// Whether the line starts at the solved joint and not at the recorded one, so that errors do not add up.
    pub starts_at_rig: bool,
    pub twist: Option<Twist>,
}

/// The direction of an aim's line in the T-pose.
pub enum Rest {
    Along(Vec3),
    /// The direction that it usually has in the take.
    Usual,
    /// Up, and as far forwards as it usually is, by `most` radians at most. Skeletons differ in how far the head lies
    /// ahead of the neck.
    Stooped {
        most: f32,
    },
}

/// A second line, which shows the twist about the first.
pub struct Twist {
    pub line: Line,
    /// Stands in, with less weight, where the line lies along the bone.
    pub fallback: Option<Line>,
    pub at_rest: Vec3,
    pub freedom: Freedom,
    /// The part of the twist that this joint takes. The joints above it take the rest.
    pub share: f32,
}

/// A pelvis, chest or head, whose whole rotation its points show.
pub struct Block {
    pub leftwards: Line,
    pub second: Second,
    /// A line that is upright in the T-pose, where the second line may lean. A skeleton's first spine joint may lie far
    /// behind its pelvis, and the middle of its head far ahead of its neck.
    pub upright: Option<Line>,
}

pub enum Second {
    Upwards(Line),
    Forwards(Line),
    /// No point shows the tilt, so the block stays upright.
    Vertical,
}

/// From the mean of some nodes to the mean of others.
pub struct Line {
    pub from: Vec<usize>,
    pub to: Vec<usize>,
}

impl Line {
    fn new(from: usize, to: usize) -> Self {
        Self { from: vec![from], to: vec![to] }
    }

    fn leftwards([left, right]: [usize; 2]) -> Self {
        Self::new(right, left)
    }

    #[inline]
    pub fn end(&self, tree: &Tree, frame: usize) -> Vec3 {
        mean(&self.to, tree, frame)
    }

    #[inline]
    pub fn vector(&self, tree: &Tree, frame: usize) -> Vec3 {
        self.end(tree, frame) - mean(&self.from, tree, frame)
    }
}

#[inline]
fn mean(nodes: &[usize], tree: &Tree, frame: usize) -> Vec3 {
    nodes.iter().map(|&node| tree.nodes[node].track[frame]).sum::<Vec3>() / nodes.len() as f32
}

pub struct Planner<'a> {
    tree: &'a Tree,
    chest: Option<usize>,
    head: Option<usize>,
    /// The ears, or else the eyes.
    face_pair: Option<[usize; 2]>,
    /// For the left and the right foot, as `CentreFinder::foot_pitch` gives them.
    foot_pitches: [f32; 2],
}

impl<'a> Planner<'a> {
    pub fn new(tree: &'a Tree, foot_pitches: [f32; 2]) -> Self {
        let face_pair = tree.pair(Role::Ear).or(tree.pair(Role::Eye));
        Self { tree, chest: tree.chest(), head: tree.find(Role::Head, Side::Centre), face_pair, foot_pitches }
    }

    pub fn driver(&self, node: usize) -> Driver {
        let block = if node == self.tree.root {
            self.girdle(node, Role::Hip)
        } else if Some(node) == self.chest {
            self.girdle(node, Role::Shoulder)
        } else {
            self.face_pair.filter(|_| Some(node) == self.head).map(|pair| self.skull(node, pair))
        };
        block.map(Driver::Block).or_else(|| self.aim(node).map(Driver::Aim)).unwrap_or(Driver::Parent)
    }

    /// The lines run between the nearest joints that lie apart, since those are the ones that are fixed to it.
    fn girdle(&self, node: usize, limb: Role) -> Option<Block> {
        let tree = self.tree;
        let limbs = tree.pair(limb)?;
        let [left, right] = limbs.map(|limb| tree.path(node, limb));
        let pair = left.into_iter().zip(right).map(<[usize; 2]>::from).find(|&[a, b]| self.can_steer(a, b));
        let is_above = |&other: &usize| tree.nodes[other].has_role(&UPRIGHT) && self.lie_apart(node, other);
        let above = tree.subtree(node).into_iter().find(is_above).and_then(|above| {
            let below = if self.can_steer(node, above) { Some(node) } else { tree.parent(node) };
            Some(Line::new(below?, above))
        });
        let second = above.or_else(|| self.back()).map_or(Second::Vertical, Second::Upwards);
        Some(Block { leftwards: Line::leftwards(pair.unwrap_or(limbs)), second, upright: self.back() })
    }

    fn back(&self) -> Option<Line> {
        self.chest.filter(|&chest| chest != self.tree.root).map(|chest| Line::new(self.tree.root, chest))
    }

    fn skull(&self, head: usize, pair: [usize; 2]) -> Block {
        let tree = self.tree;
        let front = self.children(head, &[Role::Nose, Role::Eye]);
        let crown = self.children(head, &[Role::Head]).first().map(|&crown| Line::new(head, crown));
        let (second, upright) = if !front.is_empty() && tree.nodes[pair[0]].has_role(&[Role::Ear]) {
            (Second::Forwards(Line { from: pair.into(), to: front }), None)
        } else if let Some(crown) = crown {
            (Second::Upwards(crown), None)
        } else {
            (tree.parent(head).map_or(Second::Vertical, |neck| Second::Upwards(Line::new(neck, head))), self.back())
        };
        Block { leftwards: Line::leftwards(pair), second, upright }
    }

    fn aim(&self, node: usize) -> Option<Aim> {
        let tree = self.tree;
        let Node { joint, .. } = &tree.nodes[node];
        let next = self.next(node)?;
        let is_long = self.is_long(node, next);
        let plain = || Aim {
            line: Line::new(node, next),
            at_rest: Rest::Usual,
            lean: Vec3::ZERO,
            reach: PI,
            starts_at_rig: false,
            twist: None,
        };
        let limb = |at_rest, lean, twist| Aim {
            at_rest: Rest::Along(at_rest),
            lean,
            starts_at_rig: is_long,
            twist,
            ..plain()
        };
        let whole = |line, at_rest, freedom| Twist { line, fallback: None, at_rest, freedom, share: 1.0 };
        let next_bend = |at_rest, freedom| self.next(next).map(|end| whole(Line::new(next, end), at_rest, freedom));
        let outwards = Vec3::X * outward(joint.side);
        Some(match joint.role {
            Some(Role::Shoulder) => limb(outwards, 0.6 * Vec3::Z, next_bend(Vec3::Z, Freedom::UPPER_ARM)),
            Some(Role::Elbow) => limb(outwards, 2.0 * Vec3::Z, None),
            // Some rigs have a stub between the pelvis and the hip, which is named after the hip.
            Some(Role::Hip) if !tree.nodes[next].has_role(&[Role::Hip]) => {
                let twist =
                    next_bend(Vec3::NEG_Z, Freedom::LEG).map(|bend| Twist { fallback: self.sole(joint.side), ..bend });
                limb(Vec3::NEG_Y, Vec3::ZERO, twist)
            }
            Some(Role::Knee) => limb(Vec3::NEG_Y, 2.0 * Vec3::NEG_Z, None),
            Some(Role::Ankle) if tree.nodes[next].has_role(&[Role::Foot]) => {
                let pitch = self.foot_pitches[usize::from(joint.side == Side::Right)];
                let (from, pitch) =
                    self.children(node, &[Role::Heel]).first().map_or((node, pitch), |&heel| (heel, 0.0));
                let twist = tree.parent(node).map(|knee| whole(Line::new(node, knee), Vec3::Y, Freedom::LEG));
                let at_rest = Rest::Along(vec3(0.0, -pitch.sin(), pitch.cos()));
                Aim { line: Line::new(from, next), at_rest, reach: END_REACH, twist, ..plain() }
            }
            Some(role @ (Role::Wrist | Role::Hand | Role::Finger)) if tree.nodes[next].has_role(&ARM) => {
                let line = Line { from: vec![node], to: self.children(node, &ARM) };
                let across = self.thumbwards(node).filter(|_| role == Role::Wrist);
                let twist = across.map(|line| whole(line, Vec3::Z, Freedom::HAND));
                let reach = if role == Role::Wrist { END_REACH } else { FINGER_REACH };
                Aim { line, at_rest: Rest::Along(outwards), reach, twist, ..plain() }
            }
            Some(Role::Head) if tree.nodes[next].has_role(&[Role::Head]) => {
                Aim { at_rest: Rest::Along(Vec3::Y), reach: END_REACH, ..plain() }
            }
            Some(role) if UPRIGHT.contains(&role) && tree.nodes[next].has_role(&UPRIGHT) => Aim {
                at_rest: if Some(next) == self.head {
                    Rest::Stooped { most: MOST_STOOP }
                } else {
                    Rest::Along(Vec3::Y)
                },
                starts_at_rig: is_long && role != Role::Neck,
                twist: self.back_twist(node),
                ..plain()
            },
            Some(Role::Neck) if tree.nodes[next].has_role(&[Role::Nose]) => {
                Aim { at_rest: Rest::Stooped { most: PI }, ..plain() }
            }
            Some(Role::Clavicle) => Aim { starts_at_rig: is_long, ..plain() },
            Some(role) if FACE.contains(&role) && self.face_pair.is_some() => return None,
            _ if self.length_error(node, next) > UNSTEADY_BONE => return None,
            _ => plain(),
        })
    }

    /// The joints of the spine share the twist between hips and shoulders, and those of the neck that of the head.
    fn back_twist(&self, node: usize) -> Option<Twist> {
        let tree = self.tree;
        let ends = [(self.chest, tree.pair(Role::Shoulder)), (self.head, self.face_pair)];
        ends.into_iter().find_map(|(block, pair)| {
            let (path, pair) = (tree.path(tree.root, block?), pair?);
            let joints_left = path.len() - path.iter().position(|&other| other == node)?;
            let share = 1.0 / joints_left as f32;
            Some(Twist { line: Line::leftwards(pair), fallback: None, at_rest: Vec3::X, freedom: Freedom::BACK, share })
        })
    }

    /// From the toes to the heel, which shows where a straight leg's knee points. Trackers with no heel place the
    /// toes too badly for that.
    fn sole(&self, side: Side) -> Option<Line> {
        Some(Line::new(self.tree.find(Role::Foot, side)?, self.tree.find(Role::Heel, side)?))
    }

    /// Across the hand to the side of its thumb.
    fn thumbwards(&self, wrist: usize) -> Option<Line> {
        let hand = self.tree.subtree(wrist);
        let first =
            |wanted: &dyn Fn(&Node) -> bool| hand[1..].iter().copied().find(|&node| wanted(&self.tree.nodes[node]));
        let knuckles = first(&|node| node.is_named(&["pinky", "little"])).zip(first(&|node| node.is_named(&["index"])));
        let thumb = hand.iter().rfind(|&&node| self.tree.nodes[node].has_role(&[Role::Thumb]));
        knuckles.or(thumb.map(|&thumb| (wrist, thumb))).map(|(from, to)| Line::new(from, to))
    }

    /// The child that continues the limb or the back, unless it lies on the joint itself.
    fn next(&self, node: usize) -> Option<usize> {
        let tree = self.tree;
        let rank = |&child: &usize| {
            let is_aside =
                tree.nodes[child].has_role(&[Role::Thumb, Role::Heel]) || tree.nodes[child].joint.role.is_none();
            let keeps_side = tree.nodes[child].joint.side == tree.nodes[node].joint.side;
            let is_back = tree.nodes[child].has_role(&BACK);
            (self.lie_apart(node, child), !is_aside, keeps_side, is_back, tree.subtree(child).len())
        };
        tree.children(node).iter().copied().rev().max_by_key(rank).filter(|&child| self.lie_apart(node, child))
    }

    fn children(&self, node: usize, roles: &[Role]) -> Vec<usize> {
        let is_wanted = |&child: &usize| self.tree.nodes[child].has_role(roles) && self.lie_apart(node, child);
        self.tree.children(node).iter().copied().filter(is_wanted).collect()
    }

    /// Whether the line between two joints is steady enough to turn a pelvis or chest, with all that hangs from it.
    fn can_steer(&self, a: usize, b: usize) -> bool {
        self.is_long(a, b) || (self.lie_apart(a, b) && self.length_error(a, b) < NOISY_BONE)
    }

    fn is_long(&self, a: usize, b: usize) -> bool {
        self.tree.nodes[a].distance(&self.tree.nodes[b]) > Some(LONG_BONE * self.tree.size)
    }

    /// The share by which a bone's length is usually off.
    fn length_error(&self, a: usize, b: usize) -> f32 {
        let (a, b) = (&self.tree.nodes[a], &self.tree.nodes[b]);
        let error = |length: f32| {
            typical(a.track.len(), |frame| (a.track[frame].distance(b.track[frame]) / length - 1.0).abs())
        };
        a.distance(b).and_then(error).unwrap_or(0.0)
    }

    fn lie_apart(&self, a: usize, b: usize) -> bool {
        self.tree.nodes[a].distance(&self.tree.nodes[b]) > Some(SHORTEST_BONE * self.tree.size)
    }
}
