//! Moments at which a standing body sinks or rises on the spot, which no step, box or jump explains.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};

use super::{AT_ZERO, CONTACT_REACH_S, Floor, Foothold, MAX_SCATTER, STRAIGHT_LEGS, TIPTOES};
use crate::body::sampling::frames_in;
use crate::body::{Anatomy, Landmark};
use crate::model::stats::median;
use crate::model::{Body, Recording, Role};

/// A share of the body's size. A foot goes further than this to get onto a step.
const SAME_SPOT: f32 = 0.06;
/// Seconds within which a shift is over.
const SLOWEST_S: f64 = 1.5;
/// On each side of a shift, the feet keep their height for this many seconds. At the top of a jump they do not.
const STEADY_S: f64 = 0.25;
/// The share of a shift in which both feet move at once. On stairs, the rolling heel makes it about a fifth.
const TOGETHER: f32 = 0.33;

/// Footholds between two shifts.
pub struct Level {
    pub frames: Range<usize>,
    /// How far they are over the floor.
    pub offset: f32,
    pub feet: Vec<Vec3>,
}

/// The floor is the level at the height of 0, as in a lab, or else the one on which the take starts.
pub fn split(floor: &Floor, take: &Recording, body: &Body, footholds: &[Foothold]) -> Vec<Level> {
    let mut levels = vec![Level { frames: body.frames(), offset: 0.0, feet: Vec::new() }];
    let mut rest = footholds;
    while let [from, later @ ..] = rest {
        let slowest = later.partition_point(|to| to.frame < from.frame + frames_in(take, SLOWEST_S));
        let shift_to = |index: usize| Some((index, shift(floor, take, body, [from, later.get(index)?])?));
        let level = levels.last_mut().expect("there is a first level");
        level.feet.push(from.foot);
        rest = later;
        if let Some((index, by)) = [0, slowest].into_iter().chain(1..slowest).find_map(shift_to) {
            let (frames, offset) = (later[index].frame..level.frames.end, level.offset + by);
            level.frames.end = from.frame + 1;
            levels.push(Level { frames, offset, feet: Vec::new() });
            rest = &later[index..];
        }
    }
    let is_at_zero = |level: &&Level| {
        median(level.feet.iter().map(|foot| foot.y / floor.size)).is_some_and(|y| AT_ZERO.contains(&y))
    };
    let zero = levels.iter().find(is_at_zero).map_or(0.0, |level| level.offset);
    levels.iter_mut().for_each(|level| level.offset -= zero);
    levels
}

/// How far the body rose between two footholds, if it did so on the spot or through a floor at the height of 0.
fn shift(floor: &Floor, take: &Recording, body: &Body, [from, to]: [&Foothold; 2]) -> Option<f32> {
    let by = Some(to.foot.y - from.foot.y).filter(|by| by.abs() > TIPTOES * floor.size)?;
    if !feet_move_together(floor, take, body, from.frame..to.frame, by) {
        return None;
    }
    let [lower, upper] = if by > 0.0 { [from, to] } else { [to, from] };
    if AT_ZERO.contains(&(upper.foot.y / floor.size)) && lower.foot.y < -TIPTOES / 2.0 * floor.size {
        return Some(by);
    }
    let mut steps = floor.feet.iter().filter_map(|foot| Some(foot.at(body, to.frame)? - foot.at(body, from.frame)?));
    let stays = steps.any(|step| step.xz().length() < SAME_SPOT * floor.size && step.y / by > 0.5);
    let reach = frames_in(take, STEADY_S);
    let keeps_height = |foothold: &Foothold, other: usize| {
        floor.soles(body, other).is_some_and(|[sole, _]| (sole.y - foothold.foot.y).abs() < MAX_SCATTER * floor.size)
    };
    let both_keep_height = |by| keeps_height(from, from.frame.saturating_sub(by)) && keeps_height(to, to.frame + by);
    let is_steady = both_keep_height(reach / 2) && both_keep_height(reach);
    // Someone who sits down on a table lifts the feet on the spot too, but not the hips.
    let [before, after] = [floor.stance(body, from.frame)?, floor.stance(body, to.frame)?];
    let carries_hips = before.min(after) > STRAIGHT_LEGS || (after - before).abs() * floor.size < by.abs() / 2.0;
    (stays && is_steady && carries_hips && !may_hang(body, [lower.frame, upper.frame], by.abs())).then_some(by)
}

/// Whether both feet make a good part of this rise at the same time. On stairs or a ladder, one foot is always planted.
fn feet_move_together(floor: &Floor, take: &Recording, body: &Body, frames: Range<usize>, rise: f32) -> bool {
    let moments = frames.clone().step_by(frames_in(take, CONTACT_REACH_S)).chain([frames.end]);
    let height = |foot: &Landmark, frame| foot.lowest(body, frame).map(|sole| sole.y);
    let heights = moments.filter_map(|frame| Some([height(&floor.feet[0], frame)?, height(&floor.feet[1], frame)?]));
    let heights: Vec<[f32; 2]> = heights.collect();
    let shared = heights.array_windows().map(|[from, to]| ((to[0] - from[0]) / rise).min((to[1] - from[1]) / rise));
    shared.map(|share| share.max(0.0)).sum::<f32>() > TOGETHER
}

/// Whether the body may hang from a bar in the upper frame: the hands are over the head, or they are over the
/// shoulders and stayed behind as the body rose.
fn may_hang(body: &Body, [lower, upper]: [usize; 2], rise: f32) -> bool {
    let height = |frame, roles| Some(Anatomy::of(&body.skeleton).place(body.pose(frame).points(), roles, None)?.y);
    let hands = |frame| height(frame, &[Role::Wrist, Role::Hand][..]);
    let hangs = || {
        let reach = hands(upper)? - height(upper, &[Role::Shoulder])?;
        Some(reach > TIPTOES * body.size || (reach > 0.0 && hands(upper)? - hands(lower)? < rise / 2.0))
    };
    hangs().unwrap_or(false)
}
