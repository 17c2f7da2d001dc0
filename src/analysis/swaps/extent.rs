//! Which side of a trade is the wrong one.

use std::ops::Range;

use glam::Vec3;

use super::Pair;
use super::trades::Trade;
use crate::body::Measurements;
use crate::body::bones::length;
use crate::body::kinematics::Kinematics;
use crate::body::mean::share;
use crate::body::sampling::frames_in;
use crate::model::stats::spread;
use crate::model::{Role, Side, Space};

/// Frames of a swap in which the bones are measured.
const MEASURED_FRAMES: usize = 50;
/// An exchange is wrong if it puts the bones this many times as far off their usual lengths.
const WORSE_FIT: f32 = 1.2;
/// A share of the body's size on top of that, since left and right bones differ a little in any tracker.
const MIN_MISFIT: f32 = 0.02;
/// Seconds. Limbs seldom stay crossed for longer, so a longer swap is wrong if it would cross them this much of the time.
const LONGEST_CROSSING_S: f64 = 2.0;
const MOSTLY_UNCROSSED: f32 = 0.8;
/// A share of the take. Labels that change sooner were wrong at first, as the body came into view.
const FALSE_START: f32 = 0.15;

/// The frames before a trade, and those after it.
type Sides = [Range<usize>; 2];

/// A swap that fills a good part of the take shapes the usual lengths itself, so they cannot speak against it.
pub fn bones_fit_worse(measured: &Measurements, pairs: &[Pair], frames: &Range<usize>) -> bool {
    let Measurements { take, body, .. } = *measured;
    if take.reading.space != Space::Solid || !body.skeleton.is_anatomical() || 3 * frames.len() > body.frames().len() {
        return false;
    }
    let partner = |joint| pairs.iter().find(|pair| pair.contains(&joint)).map_or(joint, |[a, b]| a + b - joint);
    // Joints with no role are paired on their own, so it is not known here whether they went along with the limb.
    let changes =
        |ends: &Pair| ends.map(partner) != *ends && ends.iter().all(|&end| body.skeleton.joints[end].role.is_some());
    let (frames, mut recorded, mut exchanged) = (spread(frames.clone(), MEASURED_FRAMES), 0.0, 0.0);
    for ends in measured.rigid_bones().into_iter().filter(changes) {
        let Some(usual) = measured.bone_length(ends) else { continue };
        let lengths = |frame| length(body, ends, frame).zip(length(body, ends.map(partner), frame));
        for (now, then) in frames.clone().filter_map(lengths) {
            recorded += (now - usual).abs();
            exchanged += (then - usual).abs();
        }
    }
    exchanged > WORSE_FIT * recorded + MIN_MISFIT * body.size * frames.count() as f32
}

/// For a trade that no second one undoes: the wrong frames within `bounds`, which start or end at it.
/// They are empty if nothing shows which they are.
pub fn of_lone_trade(measured: &Measurements, trade: &Trade, bounds: Range<usize>, limit: f32) -> Range<usize> {
    let (kinematics, sides) = (measured.kinematics(), [bounds.start..trade.frame, trade.frame..bounds.end]);
    let extent = match girdle_beside(measured, &trade.pairs) {
        Some(trunk) => crossed_part(sides, |frame| is_crossed(kinematics, &trade.pairs, trunk, frame)),
        None => whole_side(kinematics, trade.pairs[0], sides, limit),
    };
    extent.unwrap_or(trade.frame..trade.frame)
}

/// Whether limbs keep to their own side of the trunk for long, so that two trades around these frames are unrelated.
pub fn keep_their_sides(measured: &Measurements, pairs: &[Pair], frames: &Range<usize>) -> bool {
    let kinematics = measured.kinematics();
    let is_long = frames.len() > frames_in(kinematics.take, LONGEST_CROSSING_S);
    girdle_beside(measured, pairs).filter(|_| is_long).is_some_and(|trunk| {
        let frames = spread(frames.clone(), MEASURED_FRAMES);
        let uncrossed = frames.clone().filter(|&frame| is_crossed(kinematics, pairs, trunk, frame) == Some(false));
        share(uncrossed.count(), frames.count()) > MOSTLY_UNCROSSED
    })
}

/// The hips or the shoulders, whichever are not among these left and right joints.
fn girdle_beside(Measurements { anatomy, .. }: &Measurements, pairs: &[Pair]) -> Option<Pair> {
    let girdle = |role| Some([anatomy.joint(role, Side::Left)?, anatomy.joint(role, Side::Right)?]);
    let girdle = [Role::Hip, Role::Shoulder].into_iter().filter_map(girdle).find(|pair| !pairs.contains(pair));
    girdle.filter(|_| anatomy.twin(pairs[0][0]) == Some(pairs[0][1]))
}

/// Whether the left ones of these joints are on the trunk's right.
fn is_crossed(kinematics: &Kinematics, pairs: &[Pair], trunk: Pair, frame: usize) -> Option<bool> {
    let leftward: Option<Vec3> = pairs.iter().map(|&pair| between(kinematics, pair, frame)).sum();
    Some(leftward?.dot(between(kinematics, trunk, frame)?) < 0.0)
}

/// The frames next to the trade in which the joints' left is the trunk's right.
fn crossed_part([before, after]: Sides, is_crossed: impl Fn(usize) -> Option<bool> + Copy) -> Option<Range<usize>> {
    let is_right = |&frame: &usize| is_crossed(frame) == Some(false);
    match (before.clone().rev().find_map(is_crossed)?, after.clone().find_map(is_crossed)?) {
        (false, true) => Some(after.start..after.clone().find(is_right).unwrap_or(after.end)),
        (true, false) => Some(before.clone().rfind(is_right).map_or(before.start, |frame| frame + 1)..before.end),
        _ => None,
    }
}

/// Points that never meet or vanish cannot have traded back unseen, so one whole side is wrong. A label belongs to the
/// point that had it first, unless that was only for a moment.
fn whole_side(kinematics: &Kinematics, pair: Pair, [before, after]: Sides, limit: f32) -> Option<Range<usize>> {
    let are_apart = |frame| between(kinematics, pair, frame).is_some_and(|line| line.length() > limit);
    let bounds = before.start..after.end;
    let wrong = if share(before.len(), bounds.len()) < FALSE_START { before } else { after };
    (bounds == kinematics.frames && bounds.into_iter().all(are_apart)).then_some(wrong)
}

fn between(kinematics: &Kinematics, [a, b]: Pair, frame: usize) -> Option<Vec3> {
    Some(kinematics.point(frame, a)? - kinematics.point(frame, b)?)
}
