//! The moments at which two joints each land where the other was expected.

use std::collections::BTreeMap;

use glam::Vec3;
use itertools::Itertools;

use super::{Group, Pair};
use crate::analysis::jumps::is_abrupt;
use crate::body::Measurements;
use crate::body::kinematics::Kinematics;
use crate::body::sampling::frames_in;

/// A limb has traded sides if it matches the frame before this much better with left and right exchanged.
const CROSS_COST: f32 = 0.5;
/// One pair alone is weaker evidence.
const LONE_CROSS_COST: f32 = 0.25;
/// A tracker seldom confuses two unlike joints, but often throws both about, so the match has to be closer still.
const UNLIKE_CROSS_COST: f32 = 0.12;
/// Seconds. A pair is followed across a gap this long, since trackers often come back with the sides confused.
const BRIDGE_S: f64 = 0.1;
/// With more joints than this jumping at once, the body jumped, and single pairs among them are not sought.
const MAX_JUMPING: usize = 12;
/// A share of the body's size. Trackers tumble the joints of a hand or foot, which lie nearer together than this.
const MIN_JOINT_DISTANCE: f32 = 0.08;

pub struct Trade {
    pub frame: usize,
    pub pairs: Vec<Pair>,
    pub distance: f32,
}

/// Each group's trades, in order.
pub fn find(measured: &Measurements, limbs: &BTreeMap<Group, Vec<Pair>>, limit: f32) -> BTreeMap<Group, Vec<Trade>> {
    let kinematics = measured.kinematics();
    let mut trades: BTreeMap<Group, Vec<Trade>> = BTreeMap::new();
    for (frames, of_joints) in &kinematics.blocks {
        let suspects: Vec<usize> = (0..of_joints.len()).filter(|&joint| of_joints[joint].bend > limit).collect();
        for frame in frames.clone().filter(|&frame| !suspects.is_empty() && frame > kinematics.frames.start) {
            let mut jumping = jumping(kinematics, &suspects, frame, limit);
            for (&group, pairs) in limbs {
                let is_member = |joint: &usize| pairs.as_flattened().contains(joint);
                if jumping.iter().any(is_member)
                    && let Some(trade) = trade_of(kinematics, pairs, frame, limit, LONE_CROSS_COST)
                {
                    jumping.retain(|joint| !is_member(joint));
                    trades.entry(group).or_default().push(trade);
                }
            }
            for trade in other_trades(measured, jumping, frame, limit) {
                trades.entry(Group::Alone(trade.pairs[0])).or_default().push(trade);
            }
        }
    }
    trades
}

/// Those of the `suspects` that leave their course, or have just come back into view.
fn jumping(kinematics: &Kinematics, suspects: &[usize], frame: usize, limit: f32) -> Vec<usize> {
    let frames = [frame.saturating_sub(2).max(kinematics.frames.start), frame - 1, frame];
    let [earlier, before, now] = frames.map(|frame| kinematics.body.pose(frame).points());
    let jumps = |&joint: &usize| {
        let bend = (now[joint] - before[joint] - (before[joint] - earlier[joint])) * kinematics.trusted_axes;
        let keeps_course = bend.length_squared() <= limit * limit;
        !keeps_course && !now[joint].x.is_nan()
    };
    suspects.iter().copied().filter(jumps).collect()
}

/// Trades between any two of the jumping joints, such as a knee marker and the thigh marker above it.
fn other_trades(measured: &Measurements, mut jumping: Vec<usize>, frame: usize, limit: f32) -> Vec<Trade> {
    let (kinematics, skeleton) = (measured.kinematics(), &measured.body.skeleton);
    let limit = if skeleton.is_anatomical() { limit.max(MIN_JOINT_DISTANCE * kinematics.size) } else { limit };
    let lone_cost = if skeleton.is_anatomical() { UNLIKE_CROSS_COST } else { LONE_CROSS_COST };
    let trade_of = |pair: Pair| {
        trade_of(kinematics, &[pair], frame, limit, lone_cost)
            .filter(|_| measured.anatomy.twin(pair[0]) != Some(pair[1]))
    };
    let mut trades = Vec::new();
    jumping.retain(|&joint| !skeleton.is_virtual(joint));
    while let Some(last) = jumping.pop().filter(|_| jumping.len() < MAX_JUMPING) {
        if let Some(trade) = jumping.iter().find_map(|&other| trade_of([other, last])) {
            jumping.retain(|&joint| joint != trade.pairs[0][0]);
            trades.push(trade);
        }
    }
    trades
}

fn trade_of(kinematics: &Kinematics, pairs: &[Pair], frame: usize, limit: f32, lone_cost: f32) -> Option<Trade> {
    let mut trade = Trade { frame, pairs: Vec::new(), distance: 0.0 };
    let (mut all_straight, mut all_cross) = (0.0, 0.0);
    let moves = pairs.iter().filter_map(|&pair| Some((pair, costs(kinematics, pair, frame)?)));
    for (pair, [straight, cross]) in moves.filter(|&(_, [straight, _])| straight > limit) {
        all_straight += straight;
        all_cross += cross;
        if cross < CROSS_COST * straight {
            trade.pairs.push(pair);
            trade.distance = trade.distance.max(straight);
        }
    }
    let allowed = if trade.pairs.len() > 1 { CROSS_COST } else { lone_cost };
    // Hands that clap or cross in a filtered take also land in each other's place, but along a curve.
    let jumps = |&joint: &usize| {
        let point = |index: usize| kinematics.point((frame + index).checked_sub(3)?, joint);
        is_abrupt(&std::array::from_fn(|index| point(index).unwrap_or(Vec3::NAN)))
    };
    (all_cross < allowed * all_straight && trade.pairs.as_flattened().iter().any(jumps)).then_some(trade)
}

/// How far a pair's joints land from where they were expected, and from where each other was.
fn costs(kinematics: &Kinematics, [a, b]: Pair, frame: usize) -> Option<[f32; 2]> {
    let at = |frame| Some([kinematics.point(frame, a)?, kinematics.point(frame, b)?]);
    let cost = |from: [Vec3; 2], to: [Vec3; 2]| from[0].distance(to[0]).midpoint(from[1].distance(to[1]));
    let now = at(frame)?;
    let before = (frame.saturating_sub(frames_in(kinematics.take, BRIDGE_S) + 1)..frame).rev().find_map(at)?;
    // Legs that pass each other keep their speed, which tells them from legs that trade places.
    let earlier = frame.checked_sub(2).and_then(at).unwrap_or(before);
    let onward = [0, 1].map(|side| 2.0 * before[side] - earlier[side]);
    Some([now, [now[1], now[0]]].map(|to| cost(before, to).min(cost(onward, to))))
}

/// The pairs that traded. Where a limb did, so did those of its `members` that were too near together to show it alone.
pub fn pairs_of_swap(kinematics: &Kinematics, members: &[Pair], out: &Trade, back: Option<&Trade>) -> Vec<Pair> {
    let trades = || [out].into_iter().chain(back);
    let traded = trades().flat_map(|trade| trade.pairs.iter().copied());
    let fits_crosswise = |&pair: &Pair| {
        let costs = trades().filter_map(|trade| costs(kinematics, pair, trade.frame));
        costs.map(|[straight, cross]| straight - cross).sum::<f32>() > 0.0
    };
    traded.chain(members.iter().copied().filter(fits_crosswise)).sorted().dedup().collect()
}
