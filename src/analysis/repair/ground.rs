//! Levels the floor and puts it at y = 0.

use std::ops::Range;

use glam::{Quat, Vec3, Vec3Swizzles};

use super::bones::bones_of;
use super::{Demand, Editor, Refusal};
use crate::analysis::ROUNDING;
use crate::body::floor::{Floor, TIPTOES};
use crate::body::runs::runs;
use crate::body::{Measurements, sampled_frames};
use crate::model::stats::quantile;
use crate::model::{Body, Recording};

/// A foot is under the floor if it is this many times the resting feet's scatter below it.
const SCATTER_FACTOR: f32 = 3.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grounded {
    pub degrees: f32,
    /// How far the floor went up, or down if negative.
    pub rise: f32,
}

/// Turns and shifts every body alike, by the floor under the one that is seen longest and shows a floor. None if that
/// floor is in place already.
pub fn ground(editor: &mut Editor, demand: Demand) -> Result<Option<Grounded>, Refusal> {
    let take = editor.take();
    // Markers are in a lab's own axes, which its force plates share.
    if demand == Demand::Implied && !take.bodies.iter().any(|body| body.skeleton.is_anatomical()) {
        return Ok(None);
    }
    let (floor, body) = Floor::of_take(take)?;
    let (centre, normal) = (floor.centre(), floor.normal());
    let (tilt, rise) = (normal.xz().length().asin(), -(centre.y + take.reading.origin.y as f32));
    let is_exact = tilt < ROUNDING && rise.abs() < ROUNDING * take.bodies[0].size;
    if is_exact || (demand == Demand::Implied && stands_at_zero(take, body, &floor)) {
        return Ok(None);
    }
    // Not `from_rotation_arc`, which takes a turn of under a twentieth of a degree for none.
    editor.move_world(Quat::from_scaled_axis(normal.cross(Vec3::Y).normalize_or_zero() * tilt), centre);
    Ok(Some(Grounded { degrees: tilt.to_degrees(), rise }))
}

/// Whether the take was calibrated to its floor. A body that leans or hops there is no sign of a tilted sensor.
fn stands_at_zero(take: &Recording, body: &Body, floor: &Floor) -> bool {
    let soles = sampled_frames(body).filter_map(|frame| floor.soles(body, frame));
    let mut heights: Vec<f32> = soles.map(|[lower, _]| lower.y + take.reading.origin.y as f32).collect();
    let is_at_zero = |height: f32| (-TIPTOES / 3.0..TIPTOES).contains(&(height / body.size));
    [0.1, 0.5].into_iter().all(|share| quantile(&mut heights, share).is_some_and(is_at_zero))
}

/// Lifts a body that sank on the spot back onto the floor. A single foot under the floor may be on a lower step, so it
/// is lifted only on demand.
pub fn raise_sunken(editor: &mut Editor, index: usize, demand: Demand) -> Result<(), Refusal> {
    let (take, body) = (editor.take(), &editor.take().bodies[index]);
    let measured = Measurements::of(take, body);
    let (floor, bones) = (measured.floor()?.clone(), bones_of(&measured)?);
    let depth = |frame| floor.soles(body, frame).map_or(0.0, |[lower, _]| -floor.height(lower));
    let under = runs(body.frames(), 0, |frame| depth(frame) > SCATTER_FACTOR * floor.scatter);
    // One bad leg, or a pose that has fallen apart, reaches under the floor too, but the body has not sunk.
    let is_deep = |frame| {
        let depth = floor.soles(body, frame).map_or(0.0, |[_, upper]| -floor.height(upper));
        depth > TIPTOES * body.size && bones.iter().all(|bone| bone.misfit(body.pose(frame).points()) < depth / 2.0)
    };
    let is_sunken = |run: &Range<usize>| floor.is_shifted(run) && run.clone().any(is_deep);
    let (sunken, dipping): (Vec<_>, Vec<_>) = under.into_iter().partition(is_sunken);
    let [sunken, dipping] = [sunken, dipping].map(|runs| runs.into_iter().flatten().collect::<Vec<usize>>());

    let rise = |sole: Vec3| Vec3::Y * (-floor.height(sole) - SCATTER_FACTOR * floor.scatter).max(0.0);
    editor.repose(index, &sunken, |take, frame, pose| {
        let rise = floor.soles(&take.bodies[index], frame).map_or(Vec3::ZERO, |[lower, _]| rise(lower));
        pose.iter_mut().for_each(|point| *point += rise);
    });
    editor.repose(index, if demand == Demand::Named { &dipping } else { &[] }, |take, frame, pose| {
        for foot in &floor.feet {
            let rise = foot.lowest(&take.bodies[index], frame).map_or(Vec3::ZERO, rise);
            foot.0.iter().for_each(|&joint| pose[joint] += rise);
        }
    });
    Ok(())
}
