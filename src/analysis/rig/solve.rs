//! Walks a performance from its root, and solves each joint over all frames.

use glam::{Quat, Vec3};

use super::Curves;
use super::aim::{Planner, UPRIGHT};
use super::performance::{Origin, Performance};
use crate::analysis::curves::{bridge_points, curve, typical_vector};
use crate::body::centres::CentreFinder;
use crate::body::{Anatomy, Measurements};
use crate::model::{Side, Space};

impl Performance {
    /// Solves a rig from the paths alone, which are those of one tree.
    pub fn solve(&mut self, measured: &Measurements) {
        let finder = CentreFinder::of(measured.body);
        let foot_pitches = Side::BOTH.map(|side| finder.foot_pitch(measured.body, side));
        // For each joint that its parent points at, the direction in which it rests.
        let mut aims = vec![None; self.paths.len()];
        self.walk(|own, anatomy, joint, above| {
            if let Some(parent) = anatomy.parent(joint) {
                let offset = own.rest_offset(measured, [parent, joint], aims[joint], above);
                own.rig.skeleton.rest_pose[joint].offset = offset.unwrap_or_default();
            }
            Planner::new(own, anatomy, foot_pitches).rotations(joint, above, &mut aims)
        });
    }

    /// Gives the root its path, and each joint the rotations that `solve` finds from its parent's in the world.
    pub fn walk(&mut self, mut solve: impl FnMut(&mut Self, &Anatomy, usize, &[Quat]) -> Vec<Quat>) {
        let skeleton = self.rig.skeleton.clone();
        let anatomy = Anatomy::of(&skeleton);
        self.rig.curves = vec![Curves::default(); self.paths.len()];
        self.rig.curves[0].translations = self.root_path(&anatomy);
        // Those of the world, and of each joint down to the present one's parent.
        let mut turns = vec![vec![Quat::IDENTITY; self.rig.times.len()]];
        for joint in 0..self.paths.len() {
            turns.truncate(anatomy.ancestry(joint).count());
            let above = &turns[turns.len() - 1];
            self.rig.curves[joint].rotations = solve(self, &anatomy, joint, above);
            turns.push(self.rig.curve(|frame| (above[frame] * self.rig.rotation(joint, frame)).normalize()));
        }
    }

    /// Where the root is lost, it follows the nearest joint that is seen.
    fn root_path(&self, anatomy: &Anatomy) -> Vec<Vec3> {
        let mut path = self.paths[0].clone();
        anatomy.outwards().iter().for_each(|&leader| _ = fill_gaps(&mut path, |frame| self.paths[leader][frame]));
        bridge_points(&mut path);
        path
    }

    /// The back rests upright, and a bone along its `aim`. Any other child lies where it usually is on its parent, whose
    /// `turns` these are.
    fn rest_offset(&self, body: &Measurements, ends: [usize; 2], aim: Option<Vec3>, turns: &[Quat]) -> Option<Vec3> {
        let Some(direction) = aim.or(self.has_role(ends[1], &UPRIGHT).then_some(Vec3::Y)) else {
            return typical_vector(turns.len(), |frame| turns[frame].conjugate() * self.bone(ends, frame));
        };
        let length = match (ends.map(|joint| self.origins[joint]), body.take.reading.space) {
            ([Origin::Recorded(a), Origin::Recorded(b)], Space::Solid) => body.bone_length([a, b]),
            _ => None,
        };
        Some(direction * length.or_else(|| self.distance(ends))?)
    }

    /// Moves each path through its gaps as the solved rig moves. Returns how many points the recording lacks.
    pub fn bridge_paths(&mut self) -> usize {
        let bridged = self.paths.iter_mut().enumerate().map(|(joint, path)| {
            let missing = fill_gaps(path, |frame| self.rig.place(joint, frame).0);
            if self.origins[joint] == Origin::Derived { 0 } else { missing }
        });
        bridged.sum()
    }
}

/// Moves a path through its gaps as `guide` moves. Returns the number of points that it lacked.
fn fill_gaps(path: &mut [Vec3], guide: impl Fn(usize) -> Vec3 + Sync) -> usize {
    let missing = path.iter().filter(|point| !point.is_finite()).count();
    if missing > 0 {
        let mut from_guide = curve(path.len(), |frame| path[frame] - guide(frame));
        bridge_points(&mut from_guide);
        let gaps = path.iter_mut().enumerate().filter(|(_, point)| !point.is_finite());
        gaps.for_each(|(frame, point)| *point = guide(frame) + from_guide[frame]);
    }
    missing
}
