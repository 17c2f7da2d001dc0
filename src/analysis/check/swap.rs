//! Left and right that trade places.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec3;

use super::Outcome;
use super::subject::Subject;
use crate::analysis::motion::Bounds;
use crate::model::{Finding, Kind, Role, Side, Skeleton};

/// Shares of the body's size. Joints nearer to each other than this can trade places by noise alone.
const LEAST_APART: Bounds = Bounds { least: 0.02, most: 0.05 };
/// Between those, the least distance is this many times the take's rough noise.
const NOISE_FACTOR: f32 = 4.0;
/// Following a limb's joints crosswise has to cost under this share of following them straight.
const CROSS_COST: f32 = 0.5;
/// One pair alone is weaker evidence.
const LONE_CROSS_COST: f32 = 0.25;
/// Seconds. Trades further apart than this are not taken for a swap and its end.
const LONGEST_S: f64 = 10.0;
/// The same in a picture, where a person who turns round can undo a swap unseen.
const LONGEST_IN_PICTURE_S: f64 = 3.0;
/// Seconds. A pair is followed across a gap this long, since trackers often come back with the sides confused.
const BRIDGE_S: f64 = 0.1;

type Pair = [usize; 2];

/// A moment at which pairs of one limb change sides.
struct Trade {
    frame: usize,
    pairs: Vec<Pair>,
    apart: f32,
}

pub fn check(subject: &Subject) -> Outcome {
    subject.needs_motion()?;
    let limbs = limbs(&subject.body.skeleton);
    if limbs.is_empty() {
        return Err("no left and right joints");
    }
    let limit = LEAST_APART.hold(NOISE_FACTOR * subject.motion.noise.rough, subject.size);
    let longest_s = if subject.needs_depth().is_ok() { LONGEST_S } else { LONGEST_IN_PICTURE_S };
    let mut findings = Vec::new();
    for ((limb, _), pairs) in limbs {
        let frames = subject.body.frames().skip(1);
        let mut trades = frames.filter_map(|frame| trade(subject, &pairs, frame, limit)).peekable();
        while let Some(out) = trades.next() {
            let undoes = |back: &Trade| {
                subject.seconds(&(out.frame..back.frame)) <= longest_s
                    && back.pairs.iter().any(|pair| out.pairs.contains(pair))
            };
            let back = trades.next_if(undoes);
            findings.push(finding(subject, limb, out, back, limit));
        }
    }
    Ok(findings)
}

/// The nth left joint of a role goes with its nth right one. Markers with no role pair by name, each as its own limb.
fn limbs(skeleton: &Skeleton) -> BTreeMap<(&'static str, String), Vec<Pair>> {
    let mut sides: BTreeMap<(Option<Role>, String), [Vec<usize>; 2]> = BTreeMap::new();
    for (index, joint) in skeleton.joints.iter().enumerate().filter(|(_, joint)| joint.side != Side::Centre) {
        let name = if joint.role.is_none() { without_side(&joint.name) } else { String::new() };
        sides.entry((joint.role, name)).or_default()[usize::from(joint.side == Side::Right)].push(index);
    }
    let mut limbs: BTreeMap<_, Vec<Pair>> = BTreeMap::new();
    for ((role, name), [left, right]) in sides.into_iter().filter(|(_, [left, right])| left.len() == right.len()) {
        let limb = match role {
            Some(Role::Hip | Role::Knee | Role::Ankle | Role::Heel | Role::Foot) => "legs",
            Some(Role::Clavicle | Role::Shoulder | Role::Elbow | Role::Wrist | Role::Hand) => "arms",
            Some(Role::Thumb | Role::Finger) => "arms",
            _ => "sides",
        };
        limbs.entry((limb, name)).or_default().extend(left.into_iter().zip(right).map(Pair::from));
    }
    limbs
}

/// The same for both of `LTIB` and `RTIB`, or of `LeftWand` and `RightWand`.
fn without_side(name: &str) -> String {
    name.to_lowercase().replace("left", "").replace("right", "").replace(['l', 'r'], "")
}

fn trade(subject: &Subject, pairs: &[Pair], frame: usize, limit: f32) -> Option<Trade> {
    let mut trade = Trade { frame, pairs: Vec::new(), apart: 0.0 };
    let (mut all_straight, mut all_cross) = (0.0, 0.0);
    for &pair in pairs {
        let Some((straight, cross)) = costs(subject, pair, frame, limit) else { continue };
        all_straight += straight;
        all_cross += cross;
        if cross < CROSS_COST * straight {
            trade.pairs.push(pair);
            trade.apart = trade.apart.max(straight);
        }
    }
    let allowed = if trade.pairs.len() > 1 { CROSS_COST } else { LONE_CROSS_COST };
    (!trade.pairs.is_empty() && all_cross < allowed * all_straight).then_some(trade)
}

/// How far a pair's joints land from where they, and from where each other, were expected; none for a short step.
#[inline]
fn costs(subject: &Subject, [left, right]: Pair, frame: usize, limit: f32) -> Option<(f32, f32)> {
    let at = |frame| Some([subject.motion.point(frame, left)?, subject.motion.point(frame, right)?]);
    let cost = |from: [Vec3; 2], to: [Vec3; 2]| (from[0].distance(to[0]) + from[1].distance(to[1])) / 2.0;
    let now = at(frame)?;
    let before =
        at(frame - 1).or_else(|| (frame.saturating_sub(subject.frames_in(BRIDGE_S) + 1)..frame).rev().find_map(at))?;
    if cost(before, now) <= limit {
        return None;
    }
    // Legs that pass each other keep their speed, which tells them from legs that trade places.
    let earlier = frame.checked_sub(2).and_then(at).unwrap_or(before);
    let onward = [0, 1].map(|side| 2.0 * before[side] - earlier[side]);
    let [straight, cross] = [now, [now[1], now[0]]].map(|to| cost(before, to).min(cost(onward, to)));
    (straight > limit).then_some((straight, cross))
}

fn finding(subject: &Subject, limb: &str, out: Trade, back: Option<Trade>, limit: f32) -> Finding {
    let frames: Range<usize> = out.frame..back.as_ref().map_or(out.frame + 1, |back| back.frame);
    let mut pairs: Vec<Pair> = out.pairs.iter().chain(back.iter().flat_map(|back| &back.pairs)).copied().collect();
    pairs.sort_unstable();
    pairs.dedup();
    let who = match pairs[..] {
        [[left, right]] => format!("{} and {}", subject.name(left), subject.name(right)),
        _ => format!("the left and right {limb}"),
    };
    let message = match back {
        Some(_) => format!("{who} are swapped for {}", subject.lasting(&frames)),
        None => format!("{who} trade places"),
    };
    subject.finding(Kind::Swap, pairs.concat(), frames, (out.apart, limit), message)
}
