//! Stands a performance on the floor, at the origin and facing +Z.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::performance::Performance;
use super::turns::{arc, heading};
use crate::analysis::angles::VISIBLE_BEND;
use crate::analysis::curves::{curve, typical_vector};
use crate::body::floor::TIPTOES;
use crate::body::{Anatomy, Floor, Measurements};
use crate::model::{Role, Side, Space};

/// Per height of tiptoes. An ankle that is a centimetre higher than the other carries the body a third as much.
const SUPPORT_FALLOFF: f32 = 16.0;

/// What takes a point from the take's world onto the stage.
#[derive(Debug, Clone, Default)]
pub struct Stage {
    pub turn: Quat,
    shift: Vec3,
    /// Added in each frame, where the take has no floor and the feet have to carry the body. Otherwise it is empty.
    steps: Vec<Vec3>,
}

impl Stage {
    /// The hips are over the origin in the first of `frames`, and face +Z as they do over all of them.
    pub fn of(performance: &Performance, measured: &Measurements, frames: Range<usize>) -> Self {
        let (Performance { rig, paths, .. }, anatomy) = (performance, Anatomy::of(&performance.rig.skeleton));
        let hips @ [left, right] = Side::BOTH.map(|side| anatomy.joint(Role::Hip, side).unwrap_or(0));
        let mut feet: Vec<_> = anatomy.parts().filter(|(_, role, _)| role.is_on_foot()).collect();
        let is_floorless =
            !feet.is_empty() && (measured.is_root_relative() || measured.take.reading.space != Space::Solid);
        if feet.is_empty() {
            feet.extend(hips.map(|hip| (hip, Role::Hip, Side::Left)));
        }
        // Each joint of the feet, and its height in one who stands.
        let (feet, heights): (Vec<usize>, Vec<f32>) =
            feet.into_iter().map(|(joint, role, side)| (joint, role.rest_position(side).y * rig.size)).unzip();

        let floor = measured.floor().ok();
        let up = floor.map(Floor::normal).or_else(|| is_floorless.then(|| balance(performance, &anatomy, &feet))?);
        let level = arc(up.unwrap_or(Vec3::Y), Vec3::Y);
        let ahead =
            |frames: Range<usize>| heading(level * frames.map(|at| performance.bone([right, left], at)).sum::<Vec3>());
        // A walker's hips swing, so their mean says more about the way ahead, unless the person is turning.
        let (first, mean) = (ahead(frames.start..frames.start + 1), ahead(frames.clone()));
        let turn = first.slerp(mean, (VISIBLE_BEND[0] / first.angle_between(mean)).min(1.0)).conjugate() * level;

        let lower_sole = |frame: usize| {
            feet.iter().zip(&heights).map(|(&at, height)| (turn * paths[at][frame]).y - height).fold(f32::MAX, f32::min)
        };
        let (steps, floor_height) = match floor {
            _ if is_floorless => (steps(performance, feet[0], turn, lower_sole), 0.0),
            // The floor runs through the lowest joints, and an ankle has a foot below it.
            Some(floor) => (Vec::new(), (turn * floor.centre()).y - heights.iter().copied().fold(f32::MAX, f32::min)),
            None => (Vec::new(), performance.typical(lower_sole).unwrap_or(0.0)),
        };
        let start =
            turn * performance.middle(&hips, frames.start) + steps.get(frames.start).copied().unwrap_or_default();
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

    pub fn put_on(&self, performance: &mut Performance) {
        let root = &mut performance.rig.curves[0];
        root.rotations.resize(root.translations.len(), Quat::IDENTITY);
        root.rotations.iter_mut().for_each(|rotation| *rotation = self.turn * *rotation);
        for path in performance.paths.iter_mut().chain([&mut root.translations]) {
            *path = curve(path.len(), |frame| self.turn * path[frame] + self.shift(frame));
        }
    }

    /// What is added after the turn.
    pub fn shift(&self, frame: usize) -> Vec3 {
        self.shift + self.steps.get(frame).copied().unwrap_or_default()
    }
}

/// Which way is up for one who mostly stands: a person keeps their trunk over their feet. A camera's tilt, or a guessed
/// depth, leans the whole take.
fn balance(performance: &Performance, anatomy: &Anatomy, feet: &[usize]) -> Option<Vec3> {
    let trunk = [anatomy.hips()?.0, anatomy.shoulders()?.0].concat();
    let rise = |frame| performance.middle(&trunk, frame) - performance.middle(feet, frame);
    typical_vector(performance.rig.times.len(), rise)?.try_normalize().filter(|up| up.y > VISIBLE_BEND[1].cos())
}

/// The shifts that keep the lower foot on the floor and in its place. `foot` stands in for a missing ankle.
fn steps(performance: &Performance, foot: usize, turn: Quat, lower_sole: impl Fn(usize) -> f32) -> Vec<Vec3> {
    let Performance { rig, paths, .. } = performance;
    let ankles = Side::BOTH.map(|side| &paths[performance.find(Role::Ankle, side).unwrap_or(foot)]);
    let (mut travel, mut stride) = (Vec3::ZERO, Vec3::ZERO);
    let step = |frame: usize| {
        let places = |frame: usize| ankles.iter().map(move |path| turn * path[frame]);
        let lower = places(frame).map(|place| place.y).fold(f32::MAX, f32::min);
        let (mut moved, mut total) = (Vec3::ZERO, 0.0);
        for (before, now) in places(frame.saturating_sub(1)).zip(places(frame)) {
            // An ankle that swings low still counts little, since a body does not change its speed at once.
            let jolt = stride.distance(now - before) * performance.fps / (TIPTOES * rig.size);
            let weight = (SUPPORT_FALLOFF * (lower - now.y) / (TIPTOES * rig.size)).exp() / (1.0 + 3.0 * jolt).powi(2);
            (moved, total) = (moved + (now - before) * weight, total + weight);
        }
        stride = moved / total;
        travel -= stride;
        // One who lies or stands on their hands is carried by other joints.
        travel.with_y(-paths.iter().map(|path| (turn * path[frame]).y).fold(lower_sole(frame), f32::min))
    };
    (0..rig.times.len()).map(step).collect()
}
