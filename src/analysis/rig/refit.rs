//! A rig that came with the file. Its rotations are kept, and corrected only where they no longer give the points,
//! as after a repair.

use std::ops::Range;

use glam::{Mat3, Quat, Vec3};

use super::bridge;
use super::tree::{Node, Origin, Tree};
use crate::model::stats::quantile;
use crate::model::{Body, Role};

/// A smaller share of the body's height is rounding.
const TOLERANCE: f32 = 1e-4;
/// No repair changes a bone's length by this share of the body's height, so a bone that does has position channels.
const SLIDE: f32 = 0.02;
/// Gauss-Newton steps for a joint with several children, and the damping that keeps a twist which they do not show.
const FIT_STEPS: usize = 4;
const DAMPING: f32 = 0.01;

pub fn has_rig(body: &Body) -> bool {
    let roots = body.skeleton.rest_pose.iter().filter(|joint| joint.parent.is_none()).count();
    roots == 1 && body.frames().any(|frame| body.rotations(frame).is_some())
}

/// The nodes are the body's joints, in their order.
pub fn tree(body: &Body, frames: Range<usize>) -> Tree {
    let nodes = (0..body.joint_count()).map(|joint| Node::recorded(body, joint, frames.clone())).collect();
    let parents = body.skeleton.rest_pose.iter().map(|joint| joint.parent).collect();
    let mut tree = Tree::new(nodes, parents, body.size);
    let stretches: Vec<f32> = (0..tree.nodes.len()).map(|joint| stretch(&tree, joint)).collect();
    // Smoothing stretches every bone a little. Where most are exact, only the file can have stretched the others.
    let is_exact = 4 * stretches.iter().filter(|&&stretch| stretch > TOLERANCE).count() < stretches.len();
    let carriers = carriers(&tree);
    for (joint, node) in tree.nodes.iter_mut().enumerate() {
        let slides = stretches[joint] > if is_exact { TOLERANCE } else { SLIDE } || carriers.contains(&joint);
        node.origin = Origin::FileRig { slides };
    }
    tree
}

/// A child's offset, and its translations if it slides. `turns` are the parent's rotations in the world.
pub fn attachment(tree: &Tree, body: &Body, [parent, child]: [usize; 2], turns: &[Quat]) -> (Vec3, Vec<Vec3>) {
    if !slides(tree, child) {
        return (offset(tree, body, child), Vec::new());
    }
    let offset = body.skeleton.rest_pose[child].offset;
    let bones = tree.nodes[child].track.iter().zip(&tree.nodes[parent].track).map(|(end, start)| *end - *start);
    let mut translations: Vec<_> = bones.zip(turns).map(|(bone, turn)| turn.inverse() * bone).collect();
    bridge::points(&mut translations);
    if translations.iter().all(|translation| translation.distance(offset) <= TOLERANCE * tree.size) {
        return (offset, Vec::new());
    }
    // Some programs add a BVH's position channels to the offset and others replace it. With zero, both agree.
    (if carriers(tree).contains(&child) { Vec3::ZERO } else { offset }, translations)
}

fn slides(tree: &Tree, joint: usize) -> bool {
    tree.nodes[joint].origin == Origin::FileRig { slides: true }
}

/// The share of the body's height by which the bone to a joint is off its usual length in a tenth of the frames.
fn stretch(tree: &Tree, joint: usize) -> f32 {
    let Some(parent) = tree.parent(joint) else { return 0.0 };
    let (start, end) = (&tree.nodes[parent], &tree.nodes[joint]);
    let length = start.distance(end).unwrap_or(f32::NAN);
    let changes = start.track.iter().zip(&end.track).map(|(start, end)| (start.distance(*end) - length).abs());
    quantile(&mut changes.filter(|change| change.is_finite()).collect::<Vec<_>>(), 0.9).unwrap_or(0.0) / tree.size
}

/// The joints below the root that carry the whole body. Many rigs have their root on the floor, and move the hips
/// over it.
fn carriers(tree: &Tree) -> Vec<usize> {
    tree.fork(Role::Hip).map(|pelvis| tree.path(tree.root, pelvis)).unwrap_or_default()
}

/// The file's own, at the length that the bone has in the take. Position channels and `--fix-bones` can change that.
fn offset(tree: &Tree, body: &Body, joint: usize) -> Vec3 {
    let offset = body.skeleton.rest_pose[joint].offset;
    let length = tree.parent(joint).and_then(|parent| tree.nodes[parent].distance(&tree.nodes[joint]));
    let changed = length.filter(|length| (length - offset.length()).abs() > TOLERANCE * tree.size);
    changed.map_or(offset, |length| offset.normalize_or_zero() * length)
}

/// Relative to the parent, whose rotations in the world are given. Empty if the joint never turns.
pub fn rotations(tree: &Tree, body: &Body, joint: usize, frames: Range<usize>, parent: &[Quat]) -> Vec<Quat> {
    let mut rotations: Vec<_> = frames.map(|frame| body.rotations(frame).map_or(Quat::NAN, |all| all[joint])).collect();
    bridge::rotations(&mut rotations);
    let tolerance = TOLERANCE * tree.size;
    let fixed = tree.children(joint).iter().filter(|&&child| !slides(tree, child));
    let bones = fixed.map(|&child| (offset(tree, body, child), &tree.nodes[child].track));
    let bones: Vec<_> = bones.filter(|(offset, _)| offset.length() > tolerance).collect();
    let mut pairs = Vec::new();
    for (frame, rotation) in rotations.iter_mut().enumerate() {
        let (start, from_world) = (tree.nodes[joint].track[frame], (parent[frame] * *rotation).inverse());
        pairs.clear();
        pairs.extend(bones.iter().map(|(offset, ends)| [*offset, from_world * (ends[frame] - start)]));
        pairs.retain(|[_, seen]| seen.length() > tolerance);
        if pairs.iter().any(|[offset, seen]| offset.distance(*seen) > tolerance) {
            *rotation *= least_turn(&pairs);
        }
    }
    if rotations.iter().all(|rotation| rotation.abs_diff_eq(Quat::IDENTITY, f32::EPSILON)) {
        Vec::new()
    } else {
        rotations
    }
}

/// The smallest rotation that carries the first of each pair nearest to the second.
fn least_turn(pairs: &[[Vec3; 2]]) -> Quat {
    let longest = pairs.iter().max_by(|a, b| a[0].length().total_cmp(&b[0].length()));
    let mut turn =
        longest.map_or(Quat::IDENTITY, |[from, to]| Quat::from_rotation_arc(from.normalize(), to.normalize()));
    for _ in 0..if pairs.len() > 1 { FIT_STEPS } else { 0 } {
        let (mut inertia, mut torque) = (Mat3::ZERO, Vec3::ZERO);
        for &[from, to] in pairs {
            let arm = turn * from;
            inertia += Mat3::IDENTITY * (arm.length_squared() * (1.0 + DAMPING))
                - Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
            torque += arm.cross(to);
        }
        let step = inertia.inverse() * torque;
        turn = Quat::from_scaled_axis(if step.is_finite() { step } else { Vec3::ZERO }) * turn;
    }
    turn
}
