//! Stands a performance on the floor, at the origin and facing +Z.

use std::ops::Range;

use glam::{Affine3A, Quat, Vec3};

use super::curves::{arc, curve, typical, typical_vector};
use super::solve::Performance;
use crate::analysis::angles::VISIBLE_BEND;
use crate::body::floor::TIPTOES;
use crate::body::{Anatomy, Measurements};
use crate::model::{Role, Side, Space};

/// What takes a point from the take's world onto the stage.
#[derive(Debug, Clone, Default)]
pub struct Stage {
    turn: Quat,
    shift: Vec3,
    /// Added in each frame, where the take has no floor and the feet have to carry the body. Otherwise it is empty.
    steps: Vec<Vec3>,
}

impl Stage {
    /// The hips are over the origin in the first of `frames`, and face +Z as they do over all of them.
    pub fn of(performance: &Performance, measured: &Measurements, frames: Range<usize>) -> Self {
        let Performance { rig, paths, .. } = performance;
        let (anatomy, frame_count) = (Anatomy::of(&rig.skeleton), rig.times.len());
        let hips = Side::BOTH.map(|side| anatomy.joint(Role::Hip, side).unwrap_or(0));
        let mut feet: Vec<_> = anatomy.parts().filter(|(_, role, _)| role.is_on_foot()).collect();
        let has_feet = !feet.is_empty();
        if !has_feet {
            feet.extend(hips.map(|hip| (hip, Role::Hip, Side::Left)));
        }
        // Each joint of the feet, and its height in one who stands.
        let feet: Vec<(usize, f32)> =
            feet.into_iter().map(|(joint, role, side)| (joint, role.rest_position(side).y * rig.size)).collect();
        let is_floorless = has_feet && (measured.is_root_relative() || measured.take.reading.space != Space::Solid);

        let floor = measured.floor().ok().map(|floor| (floor.centre(), floor.normal()));
        let up =
            floor.map(|(_, normal)| normal).or_else(|| is_floorless.then(|| balance(performance, &anatomy, &feet))?);
        let level = arc(up.unwrap_or(Vec3::Y), Vec3::Y);
        let heading = |frames: Range<usize>| {
            let leftwards = level * frames.map(|frame| paths[hips[0]][frame] - paths[hips[1]][frame]).sum::<Vec3>();
            Quat::from_rotation_y(leftwards.z.atan2(leftwards.x))
        };
        // A walker's hips swing, so their mean says more about the way ahead, unless the person is turning.
        let (first, mean) = (heading(frames.start..frames.start + 1), heading(frames.clone()));
        let turn = first.slerp(mean, (VISIBLE_BEND[0] / first.angle_between(mean)).min(1.0)) * level;

        let steps = if is_floorless { steps(performance, &feet, turn) } else { Vec::new() };
        let start = performance.middle(hips, frames.start);
        let lowest = feet.iter().map(|&(_, height)| height).fold(f32::MAX, f32::min);
        let floor_height = match floor {
            _ if is_floorless => 0.0,
            // The floor runs through the lowest joints, and an ankle has a foot below it.
            Some((centre, _)) => (turn * centre).y - lowest,
            None => typical(frame_count, |frame| sole_height(performance, &feet, turn, frame)).unwrap_or(0.0),
        };
        let start = turn * start + steps.get(frames.start).copied().unwrap_or_default();
        Self { turn, shift: -start.with_y(floor_height), steps }
    }

    /// Whether the take has a floor. Only then can another person share the stage.
    pub fn has_floor(&self) -> bool {
        self.steps.is_empty()
    }

    /// Turns the take about +Y, and leaves it where it is.
    pub fn turned(turn: Quat) -> Self {
        Self { turn, ..Self::default() }
    }

    pub fn stage_from_take(&self, frame: usize) -> Affine3A {
        Affine3A::from_rotation_translation(self.turn, self.shift(frame))
    }

    pub fn direction(&self, direction: Vec3) -> Vec3 {
        self.turn * direction
    }

    pub fn put_on(&self, performance: &mut Performance) {
        let root = &mut performance.rig.curves[0];
        root.rotations.resize(root.translations.len(), Quat::IDENTITY);
        root.rotations.iter_mut().for_each(|rotation| *rotation = self.turn * *rotation);
        for path in performance.paths.iter_mut().chain([&mut root.translations]) {
            *path = curve(path.len(), |frame| self.turn * path[frame] + self.shift(frame));
        }
    }

    fn shift(&self, frame: usize) -> Vec3 {
        self.shift + self.steps.get(frame).copied().unwrap_or_default()
    }
}

/// The height of the lower sole.
fn sole_height(performance: &Performance, feet: &[(usize, f32)], turn: Quat, frame: usize) -> f32 {
    feet.iter().map(|&(joint, height)| (turn * performance.paths[joint][frame]).y - height).fold(f32::MAX, f32::min)
}

/// Which way is up for one who mostly stands: a person keeps their trunk over their feet. A camera's tilt, or a guessed
/// depth, leans the whole take.
fn balance(performance: &Performance, anatomy: &Anatomy, feet: &[(usize, f32)]) -> Option<Vec3> {
    let trunk = [anatomy.hips()?.0, anatomy.shoulders()?.0].concat();
    let feet: Vec<usize> = feet.iter().map(|&(joint, _)| joint).collect();
    let mean = |joints: &[usize], frame| {
        joints.iter().map(|&joint| performance.paths[joint][frame]).sum::<Vec3>() / joints.len() as f32
    };
    let up = typical_vector(performance.rig.times.len(), |frame| mean(&trunk, frame) - mean(&feet, frame))?;
    up.try_normalize().filter(|up| up.y > VISIBLE_BEND[1].cos())
}

/// The shifts that keep the lower foot on the floor and in its place.
fn steps(performance: &Performance, feet: &[(usize, f32)], turn: Quat) -> Vec<Vec3> {
    let Performance { rig, paths, .. } = performance;
    let ankles = Side::BOTH.map(|side| &paths[rig.skeleton.find(Role::Ankle, side).unwrap_or(feet[0].0)]);
    let (mut travel, mut stride) = (Vec3::ZERO, Vec3::ZERO);
    let step = |frame: usize| {
        let floor = sole_height(performance, feet, turn, frame);
        let places = |frame: usize| ankles.iter().map(move |path| turn * path[frame]);
        let lower = places(frame).map(|place| place.y).fold(f32::MAX, f32::min);
        let (mut moved, mut total) = (Vec3::ZERO, 0.0);
        for (before, now) in places(frame.saturating_sub(1)).zip(places(frame)) {
            // An ankle that is a centimetre higher counts about a third as much. One that swings low still counts little,
            // since a body does not change its speed at once.
            let jolt = stride.distance(now - before) * performance.fps / (TIPTOES * rig.size);
            let weight = (16.0 * (lower - now.y) / (TIPTOES * rig.size)).exp() / (1.0 + 3.0 * jolt).powi(2);
            (moved, total) = (moved + (now - before) * weight, total + weight);
        }
        stride = moved / total;
        travel -= stride;
        // One who lies or stands on their hands is carried by other joints.
        let lowest = paths.iter().map(|path| (turn * path[frame]).y).fold(floor, f32::min);
        travel.with_y(-lowest)
    };
    (0..rig.times.len()).map(step).collect()
}
