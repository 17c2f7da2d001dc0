//! Walks a tree from its root, and solves each joint over all frames. Joints of one generation share the cores.

use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec3, vec3};
use rayon::prelude::*;

use super::driver::{Aim, Block, Driver, Line, Planner, Rest, Second, Twist};
use super::tree::{Node, Origin, Tree, typical, typical_vector};
use super::{Fit, RigJoint, bridge, refit, twist};
use crate::analysis::angles::centres::{CentreFinder, axes, outward};
use crate::analysis::mean::Mean;
use crate::model::{Body, Role, Side};

/// Shares of the body's height: the length of a last bone that is a whole head, hand or foot, and of any other.
const LONG_TIP: f32 = 0.08;
const SHORT_TIP: f32 = 0.025;
/// A recorded bone below this share of its usual length has collapsed, and points anywhere.
const COLLAPSED_BONE: f32 = 0.5;

/// A solved joint in the world, in every frame.
struct Placed {
    positions: Vec<Vec3>,
    rotations: Vec<Quat>,
}

/// A joint whose parent is solved.
struct Waiting {
    node: usize,
    above: Arc<Placed>,
    offset: Vec3,
    translations: Vec<Vec3>,
}

struct Solver<'a> {
    tree: &'a Tree,
    body: &'a Body,
    frames: Range<usize>,
    fps: f32,
    planner: Planner<'a>,
    /// Each node's index among the rig's joints.
    places: Vec<usize>,
}

pub fn solve(tree: &Tree, body: &Body, frames: Range<usize>, fps: f32) -> (Vec<RigJoint>, Fit) {
    let finder = CentreFinder::of(body);
    let planner = Planner::new(tree, Side::BOTH.map(|side| finder.foot_pitch(body, side)));
    let world = Placed { positions: vec![Vec3::ZERO; frames.len()], rotations: vec![Quat::IDENTITY; frames.len()] };
    let solver = Solver { tree, body, frames, fps, planner, places: places(tree) };
    let root = Waiting { node: tree.root, above: Arc::new(world), offset: Vec3::ZERO, translations: root_path(tree) };
    let (mut generation, mut solved) = (vec![root], Vec::new());
    while !generation.is_empty() {
        let (joints, children): (Vec<_>, Vec<_>) = (generation.into_par_iter())
            .map(|waiting| {
                let place = solver.places[waiting.node];
                let (joint, fit, children) = solver.joint(waiting);
                ((place, joint, fit), children)
            })
            .unzip();
        solved.extend(joints);
        generation = children.into_iter().flatten().collect();
    }
    solved.sort_by_key(|(place, ..)| *place);
    let (mut joints, mut whole) = (Vec::new(), Fit::default());
    for (_, joint, fit) in solved {
        joints.push(joint);
        whole.distances.extend(fit.distances);
        whole.bridged_points += fit.bridged_points;
    }
    (joints, whole)
}

/// In a rig, each joint is directly followed by those below it.
fn places(tree: &Tree) -> Vec<usize> {
    let (mut places, mut waiting, mut count) = (vec![0; tree.nodes.len()], vec![tree.root], 0);
    while let Some(node) = waiting.pop() {
        places[node] = count;
        count += 1;
        waiting.extend(joints_below(tree, node).rev());
    }
    places
}

fn joints_below(tree: &Tree, node: usize) -> impl DoubleEndedIterator<Item = usize> {
    tree.children(node).iter().copied().filter(|&child| tree.nodes[child].origin != Origin::Guide)
}

impl Solver<'_> {
    /// Also returns how well the joint fits, and its children.
    fn joint(&self, Waiting { node, above, offset, translations }: Waiting) -> (RigJoint, Fit, Vec<Waiting>) {
        let (tree, body) = (self.tree, self.body);
        let Node { joint, origin, .. } = &tree.nodes[node];
        let place = |frame: usize| {
            above.positions[frame] + above.rotations[frame] * *translations.get(frame).unwrap_or(&offset)
        };
        let positions: Vec<_> = (0..self.frames.len()).map(place).collect();
        let fit = measure(&tree.nodes[node], &positions);

        let (mut rotations, bone) = match *origin {
            Origin::FileRig { .. } => (refit::rotations(tree, body, node, self.frames.clone(), &above.rotations), None),
            _ => match self.planner.driver(node) {
                Driver::Parent => (Vec::new(), None),
                Driver::Block(block) => (block_rotations(tree, &block, &above.rotations), None),
                Driver::Aim(aim) => {
                    let (rotations, at_rest) = aimed_rotations(tree, &aim, &positions, &above.rotations, self.fps);
                    (rotations, (aim.line.from == [node] && aim.line.to.len() == 1).then(|| (aim.line.to[0], at_rest)))
                }
            },
        };
        keep_signs(&mut rotations);

        let mut in_world = above.rotations.clone();
        in_world.iter_mut().zip(&rotations).for_each(|(turn, local)| *turn = (*turn * *local).normalize());
        let placed = Arc::new(Placed { positions, rotations: in_world });
        let children = joints_below(tree, node).map(|child| {
            let direction = bone.filter(|(end, _)| *end == child).map(|(_, direction)| direction);
            let (offset, translations) = match *origin {
                Origin::FileRig { .. } => refit::attachment(tree, body, [node, child], &placed.rotations),
                _ => (rest_offset(tree, [node, child], direction, &placed.rotations), Vec::new()),
            };
            Waiting { node: child, above: Arc::clone(&placed), offset, translations }
        });
        let (name, role, side, tip) = (joint.name.clone(), joint.role, joint.side, tip(tree, node, offset));
        let parent = tree.parent(node).map(|parent| self.places[parent]);
        (RigJoint { name, role, side, parent, offset, tip, translations, rotations }, fit, children.collect())
    }
}

/// Where the root is lost, it follows the nearest joint that is seen.
fn root_path(tree: &Tree) -> Vec<Vec3> {
    let mut path = tree.nodes[tree.root].track.clone();
    for leader in tree.subtree(tree.root).into_iter().map(|node| &tree.nodes[node].track) {
        if path.iter().zip(leader).all(|(root, leader)| root.is_finite() || !leader.is_finite()) {
            continue;
        }
        let mut from_leader: Vec<_> = path.iter().zip(leader).map(|(root, leader)| *root - *leader).collect();
        bridge::points(&mut from_leader);
        for (frame, point) in path.iter_mut().enumerate().filter(|(_, point)| !point.is_finite()) {
            *point = leader[frame] + from_leader[frame];
        }
    }
    bridge::points(&mut path);
    path
}

/// Also returns the direction of the aim in the rest pose.
fn aimed_rotations(tree: &Tree, aim: &Aim, positions: &[Vec3], parent: &[Quat], fps: f32) -> (Vec<Quat>, Vec3) {
    let shortest = COLLAPSED_BONE * typical(parent.len(), |frame| aim.line.vector(tree, frame).length()).unwrap_or(0.0);
    let has_collapsed = |frame: usize| aim.line.vector(tree, frame).length() < shortest;
    let direction = |frame: usize| {
        let line =
            if aim.starts_at_rig { aim.line.end(tree, frame) - positions[frame] } else { aim.line.vector(tree, frame) };
        if has_collapsed(frame) { Vec3::NAN } else { (parent[frame].inverse() * line).normalize() }
    };
    let mut directions: Vec<_> = (0..parent.len()).map(direction).collect();
    let usual = || typical_vector(parent.len(), |frame| directions[frame])?.try_normalize();
    let at_rest = match aim.at_rest {
        Rest::Along(direction) => direction,
        Rest::Usual => usual().unwrap_or(Vec3::Y),
        Rest::Stooped { most } => {
            let stoop = usual().map_or(0.0, |usual| usual.z.atan2(usual.y).clamp(0.0, most));
            vec3(0.0, stoop.cos(), stoop.sin())
        }
    };
    let (middle, least_cosine) = ((at_rest + aim.lean).normalize(), aim.reach.cos());
    directions.iter_mut().filter(|to| to.dot(middle) < least_cosine).for_each(|to| *to = Vec3::NAN);
    bridge::directions(&mut directions, at_rest);

    let to_middle = Quat::from_rotation_arc(at_rest, middle);
    let mut rotations: Vec<_> = directions.iter().map(|&to| Quat::from_rotation_arc(middle, to) * to_middle).collect();
    if let Some(Twist { line, fallback, at_rest: zero, freedom, share }) = &aim.twist {
        let evidence = (0..parent.len()).map(|frame| {
            let from_world = (parent[frame] * rotations[frame]).inverse();
            let shown = |line: &Line| (from_world * line.vector(tree, frame)).normalize();
            if has_collapsed(frame) {
                return Vec3::NAN;
            }
            fallback.as_ref().map_or(shown(line), |other| twist::with_fallback(at_rest, shown(line), shown(other)))
        });
        let angles = twist::solve(at_rest, *zero, evidence, *freedom, fps);
        for (rotation, angle) in rotations.iter_mut().zip(angles) {
            *rotation *= Quat::from_axis_angle(at_rest, angle * share);
        }
    }
    (rotations, at_rest)
}

fn block_rotations(tree: &Tree, block: &Block, parent: &[Quat]) -> Vec<Quat> {
    let frame_count = parent.len();
    // Where the two lines are not square to each other, the longer one gets its way, as in a least-squares fit. The
    // line across stands for two points at half its length.
    let upward_share = if let Second::Upwards(line) = &block.second {
        let [across, up] = [&block.leftwards, line]
            .map(|line| typical(frame_count, |frame| line.vector(tree, frame).length_squared()));
        across.zip(up).map_or(0.0, |(across, up)| up / (up + across / 2.0))
    } else {
        0.0
    };
    let in_world = (0..frame_count).map(|frame| {
        let left = block.leftwards.vector(tree, frame).normalize();
        let up = match &block.second {
            Second::Upwards(line) => line.vector(tree, frame).normalize(),
            Second::Forwards(line) => line.vector(tree, frame).cross(left).normalize(),
            Second::Vertical => Vec3::Y,
        };
        Quat::from_mat3(&axes(left - up * (left.dot(up) * upward_share), up))
    });
    let in_world: Vec<_> = in_world.collect();
    let tilt = block.upright.as_ref().and_then(|line| {
        typical(frame_count, |frame| {
            let upright = in_world[frame].inverse() * line.vector(tree, frame);
            upright.z.atan2(upright.y)
        })
    });
    let tilt = Quat::from_rotation_x(tilt.unwrap_or(0.0));
    let mut rotations: Vec<_> =
        parent.iter().zip(in_world).map(|(parent, turn)| parent.inverse() * turn * tilt).collect();
    bridge::rotations(&mut rotations);
    rotations
}

/// The child that a joint aims at lies in the aim's `direction`. Any other lies where it usually is.
fn rest_offset(tree: &Tree, [node, child]: [usize; 2], direction: Option<Vec3>, turns: &[Quat]) -> Vec3 {
    let (from, to) = (&tree.nodes[node], &tree.nodes[child]);
    let offset = match direction {
        Some(direction) => from.distance(to).map(|length| direction * length),
        None => typical_vector(turns.len(), |frame| turns[frame].inverse() * (to.track[frame] - from.track[frame])),
    };
    offset.unwrap_or_default()
}

fn tip(tree: &Tree, node: usize, offset: Vec3) -> Vec3 {
    let Node { joint, origin, .. } = &tree.nodes[node];
    let role = joint.role.filter(|_| !matches!(origin, Origin::FileRig { .. }));
    let share = match role {
        Some(Role::Head) if tree.find(Role::Head, joint.side) == Some(node) => Vec3::Y * LONG_TIP,
        Some(Role::Wrist) => Vec3::X * outward(joint.side) * LONG_TIP,
        Some(Role::Ankle) => vec3(0.0, -0.4, 0.9) * LONG_TIP,
        Some(Role::Foot) => Vec3::Z * SHORT_TIP,
        Some(Role::Heel) => Vec3::NEG_Z * SHORT_TIP,
        _ => offset.try_normalize().unwrap_or(Vec3::Y) * SHORT_TIP,
    };
    share * tree.size
}

/// A quaternion and its negative are one rotation, but a program that interpolates between them spins.
fn keep_signs(rotations: &mut [Quat]) {
    let mut last = Quat::IDENTITY;
    for rotation in rotations {
        last = rotation.normalize() * rotation.dot(last).signum();
        *rotation = last;
    }
}

fn measure(node: &Node, positions: &[Vec3]) -> Fit {
    let mut fit = Fit::default();
    if node.origin == Origin::Derived {
        return fit;
    }
    let mut mean = Mean::default();
    for (recorded, solved) in node.track.iter().zip(positions) {
        if recorded.is_finite() { mean.add(recorded.distance(*solved)) } else { fit.bridged_points += 1 }
    }
    fit.distances.extend(mean.value().map(|distance| (node.joint.name.clone(), distance)));
    fit
}
