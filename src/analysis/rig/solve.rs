//! Walks a figure from its root, and solves each joint over all frames. Joints of one generation share the cores.

use std::ops::Range;

use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::curves::{arc, bridge_directions, bridge_points, bridge_rotations, curve, typical, typical_vector};
use super::driver::{Aim, Block, Driver, Planner, UPRIGHT};
use super::figure::{Figure, Origin};
use super::refit::Refit;
use super::{Curves, Rig};
use crate::body::centres::{CentreFinder, axes};
use crate::body::{Anatomy, Measurements};
use crate::model::{Side, Space};

/// What a take shows of a person's movement: the rig of their own joints, and where those joints were.
pub struct Performance {
    pub rig: Rig,
    /// For each joint of the rig, its recorded path. In a gap it moves as the rig's joint does.
    pub paths: Vec<Vec<Vec3>>,
    pub origins: Vec<Origin>,
    /// Whether the rig is the one that the file came with.
    pub is_from_file: bool,
    /// Points that the recording lacks.
    pub bridged_points: usize,
    pub fps: f32,
}

#[derive(Default)]
struct SolvedJoint {
    offset: Vec3,
    curves: Curves,
    /// In the world.
    positions: Vec<Vec3>,
    turns: Vec<Quat>,
    /// The child that it points at, and the direction in which that one rests.
    bone: Option<(usize, Vec3)>,
}

struct Solver<'a, 'take> {
    measured: &'a Measurements<'take>,
    figure: &'a Figure,
    anatomy: &'a Anatomy<'a>,
    planner: Planner<'a>,
    refit: Option<Refit<'a>>,
}

impl Performance {
    /// `figure` is one tree. With `is_from_file` it is the body's own rig, whose rotations are kept.
    pub fn solve(measured: &Measurements, mut figure: Figure, frames: Range<usize>, is_from_file: bool) -> Self {
        let Measurements { take, body, .. } = measured;
        let (anatomy, finder) = (Anatomy::of(&figure.skeleton), CentreFinder::of(body));
        let planner = Planner::new(&figure, &anatomy, body.size, Side::BOTH.map(|side| finder.foot_pitch(body, side)));
        let refit = is_from_file.then(|| Refit::new(body, &figure, &anatomy, frames.clone()));
        let joints = Solver { measured, figure: &figure, anatomy: &anatomy, planner, refit }.all_joints();

        let (mut bridged_points, mut curves) = (0, Vec::new());
        for (index, joint) in joints.into_iter().enumerate() {
            let missing = fill_gaps(&mut figure.paths[index], &joint.positions);
            bridged_points += if figure.origins[index] == Origin::Derived { 0 } else { missing };
            figure.skeleton.rest_pose[index].offset = joint.offset;
            curves.push(joint.curves);
        }
        let Figure { skeleton, origins, paths } = figure;
        let times = take.elapsed()[frames].iter().map(|time| time - take.span().start).collect();
        let rig = Rig { name: body.name.clone(), size: body.size, skeleton, curves, times };
        Self { rig, paths, origins, is_from_file, bridged_points, fps: take.reading.fps as f32 }
    }

    /// The middle of two joints.
    pub fn middle(&self, [a, b]: [usize; 2], frame: usize) -> Vec3 {
        self.paths[a][frame].midpoint(self.paths[b][frame])
    }
}

impl Solver<'_, '_> {
    fn all_joints(&self) -> Vec<SolvedJoint> {
        let frame_count = self.figure.paths[0].len();
        let world = SolvedJoint {
            positions: vec![Vec3::ZERO; frame_count],
            turns: vec![Quat::IDENTITY; frame_count],
            ..SolvedJoint::default()
        };
        let mut solved: Vec<_> = self.figure.paths.iter().map(|_| SolvedJoint::default()).collect();
        let mut generation = vec![0];
        while !generation.is_empty() {
            let above = |joint| self.anatomy.parent(joint).map_or(&world, |parent| &solved[parent]);
            let joints: Vec<_> = generation.par_iter().map(|&joint| self.joint(joint, above(joint))).collect();
            generation
                .iter()
                .filter_map(|&joint| self.anatomy.parent(joint))
                .for_each(|done| solved[done].turns = Vec::new());
            generation.iter().zip(joints).for_each(|(&index, joint)| solved[index] = joint);
            generation = generation.iter().flat_map(|&joint| self.anatomy.children(joint)).copied().collect();
        }
        solved
    }

    fn joint(&self, joint: usize, above: &SolvedJoint) -> SolvedJoint {
        let (offset, translations) = match (self.anatomy.parent(joint), &self.refit) {
            (None, _) => (self.figure.skeleton.rest_pose[joint].offset, self.root_path()),
            (Some(parent), Some(refit)) => refit.attachment([parent, joint], &above.turns),
            (Some(parent), None) => (self.rest_offset([parent, joint], above).unwrap_or_default(), Vec::new()),
        };
        let positions = curve(above.turns.len(), |frame| {
            above.positions[frame] + above.turns[frame] * *translations.get(frame).unwrap_or(&offset)
        });
        let (rotations, bone) = match &self.refit {
            Some(refit) => (refit.rotations(joint, &above.turns), None),
            None => match self.planner.driver(joint) {
                Driver::Parent => (Vec::new(), None),
                Driver::Block(block) => (block_rotations(&block, &above.turns), None),
                Driver::Aim(aim) => {
                    let (rotations, at_rest) = self.aimed_rotations(&aim, &positions, &above.turns);
                    (rotations, aim.child.map(|child| (child, at_rest)))
                }
            },
        };
        let turns = curve(above.turns.len(), |frame| {
            (above.turns[frame] * rotations.get(frame).copied().unwrap_or_default()).normalize()
        });
        SolvedJoint { offset, curves: Curves { translations, rotations }, positions, turns, bone }
    }

    /// Where the root is lost, it follows the nearest joint that is seen.
    fn root_path(&self) -> Vec<Vec3> {
        let mut path = self.figure.paths[0].clone();
        for leader in self.anatomy.outwards().iter().map(|&joint| &self.figure.paths[joint]) {
            if path.iter().all(|point| point.is_finite()) {
                break;
            }
            fill_gaps(&mut path, leader);
        }
        bridge_points(&mut path);
        path
    }

    /// The back rests upright, and a bone along its aim. Any other child lies where it usually is on its parent.
    fn rest_offset(&self, ends @ [parent, child]: [usize; 2], above: &SolvedJoint) -> Option<Vec3> {
        let aimed = above.bone.filter(|&(end, _)| end == child).map(|(_, direction)| direction);
        let Some(direction) = aimed.or(self.figure.has_role(child, &UPRIGHT).then_some(Vec3::Y)) else {
            let [from, to] = [parent, child].map(|joint| &self.figure.paths[joint]);
            return typical_vector(from.len(), |frame| above.turns[frame].conjugate() * (to[frame] - from[frame]));
        };
        let length = match ends.map(|joint| self.figure.origins[joint]) {
            [Origin::Recorded(a), Origin::Recorded(b)] if self.measured.take.reading.space == Space::Solid => {
                self.measured.bone_length([a, b])
            }
            _ => None,
        };
        Some(direction * length.or_else(|| self.figure.distance(ends))?)
    }

    /// Also returns the direction of the aim in the rest pose.
    fn aimed_rotations(&self, aim: &Aim, positions: &[Vec3], parent: &[Quat]) -> (Vec<Quat>, Vec3) {
        // A bone of under half its usual length has collapsed, and points anywhere.
        let shortest = typical(parent.len(), |frame| aim.line[frame].length()).unwrap_or(0.0) / 2.0;
        let has_collapsed = |frame: usize| aim.line[frame].length() < shortest;
        let end = aim.child.filter(|_| aim.starts_at_rig).map(|child| &self.figure.paths[child]);
        let mut directions = curve(parent.len(), |frame| {
            let line = end.map_or(aim.line[frame], |end| end[frame] - positions[frame]);
            if has_collapsed(frame) { Vec3::NAN } else { (parent[frame].conjugate() * line).normalize() }
        });
        let usual = || typical_vector(parent.len(), |frame| directions[frame])?.try_normalize();
        let at_rest = aim.at_rest.or_else(usual).unwrap_or(Vec3::Y);
        let (middle, least_cosine) = ((at_rest + aim.lean).normalize(), aim.reach.cos());
        directions.iter_mut().filter(|to| to.dot(middle) < least_cosine).for_each(|to| *to = Vec3::NAN);
        bridge_directions(&mut directions, at_rest);

        let to_middle = arc(at_rest, middle);
        let swings = curve(parent.len(), |frame| arc(middle, directions[frame]) * to_middle);
        let Some(twist) = &aim.twist else { return (swings, at_rest) };
        let untwisted = |frame| if has_collapsed(frame) { Quat::NAN } else { parent[frame] * swings[frame] };
        let angles = twist.solve(at_rest, untwisted, self.measured.take.reading.fps as f32);
        (curve(parent.len(), |frame| swings[frame] * Quat::from_axis_angle(at_rest, angles[frame])), at_rest)
    }
}

fn block_rotations(Block { leftwards, upwards }: &Block, parent: &[Quat]) -> Vec<Quat> {
    // Where the two lines are not square to each other, the longer one gets its way, as in a least-squares fit. The
    // line across stands for two points at half its length.
    let [across, up] = [leftwards, upwards].map(|line| typical(parent.len(), |frame| line[frame].length_squared()));
    let upward_share = across.zip(up).map_or(0.0, |(across, up)| up / (up + across / 2.0));
    let mut rotations = curve(parent.len(), |frame| {
        let (left, up) = (leftwards[frame].normalize(), upwards[frame].normalize());
        parent[frame].conjugate() * Quat::from_mat3(&axes(left - up * (left.dot(up) * upward_share), up))
    });
    bridge_rotations(&mut rotations);
    rotations
}

/// Moves a path through its gaps as `guide` moves. Returns the number of points that it lacked.
fn fill_gaps(path: &mut [Vec3], guide: &[Vec3]) -> usize {
    let missing = path.iter().filter(|point| !point.is_finite()).count();
    if missing > 0 {
        let mut from_guide: Vec<_> = path.iter().zip(guide).map(|(point, guide)| *point - *guide).collect();
        bridge_points(&mut from_guide);
        for (frame, point) in path.iter_mut().enumerate().filter(|(_, point)| !point.is_finite()) {
            *point = guide[frame] + from_guide[frame];
        }
    }
    missing
}
