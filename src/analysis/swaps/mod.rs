//! Limbs, markers and people whose labels trade places. The swap check reports them and `--unswap` puts them back.

mod extent;
mod people;
mod trades;

use std::collections::BTreeMap;
use std::ops::Range;

pub use people::{PeopleSwap, between_people};
use trades::Trade;

use super::kinematics::Kinematics;
use super::noise::Bounds;
use super::sampling::seconds_of;
use crate::model::{Role, Side, Skeleton, Space};

/// Shares of the body's size. Joints nearer to each other than this can trade places by noise alone.
const LEAST_APART: Bounds = Bounds { least: 0.02, most: 0.05 };
/// Between those, the least distance is this many times the uncertainty of a point.
const NOISE_FACTOR: f32 = 4.0;
/// Seconds. Trades further apart than this are not taken for a swap and its end without more evidence.
const LONGEST_S: f64 = 10.0;
/// The same in a picture, where a person who turns round can undo a swap unseen.
const LONGEST_IN_PICTURE_S: f64 = 3.0;

type Pair = [usize; 2];

/// Joints of one body that carry each other's labels.
#[derive(Debug, Clone, PartialEq)]
pub struct Swap {
    pub group: Group,
    pub pairs: Vec<Pair>,
    /// The frames in which to exchange them. It is empty, at the moment of the trade, if either side could be right.
    pub frames: Range<usize>,
    /// How far the labels jumped, and how far they had to.
    pub distance: f32,
    pub limit: f32,
}

/// Pairs of joints that trade places together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Legs,
    Arms,
    Face,
    /// Two points on their own, such as two markers on one side.
    Alone(Pair),
}

pub fn within(kinematics: &Kinematics) -> Vec<Swap> {
    let limit = LEAST_APART.hold(NOISE_FACTOR * kinematics.noise.uncertainty, kinematics.size);
    let longest_s = if kinematics.take.reading.space == Space::Solid { LONGEST_S } else { LONGEST_IN_PICTURE_S };
    let limbs = limbs(&kinematics.body.skeleton);
    let (mut swaps, bones) = (Vec::new(), extent::Bones::of(kinematics));
    for (group, trades) in trades::find(kinematics, &limbs, limit) {
        let members = limbs.get(&group).map_or(&[][..], Vec::as_slice);
        let mut trades = trades.into_iter().peekable();
        let mut earliest = kinematics.frames.start;
        while let Some(out) = trades.next() {
            let shares_a_pair = |back: &Trade| back.pairs.iter().any(|pair| out.pairs.contains(pair));
            let is_soon = |back: &Trade| seconds_of(kinematics.take, &(out.frame..back.frame)) <= longest_s;
            let next = trades.peek().map_or(kinematics.frames.end, |next| next.frame);
            let frames = match trades.peek() {
                Some(back) if shares_a_pair(back) && is_soon(back) => out.frame..next,
                _ => extent::of_lone_trade(kinematics, &out, earliest..next, limit),
            };
            let back = trades.next_if(|back| back.frame == frames.end && shares_a_pair(back));
            earliest = frames.end;
            let pairs = trades::pairs_of_swap(kinematics, members, &out, back.as_ref());
            let is_refuted =
                bones.fit_worse_exchanged(&pairs, &frames) || extent::keep_their_sides(kinematics, &pairs, &frames);
            let frames = if is_refuted { out.frame..out.frame } else { frames };
            // Two unlike joints that jump once, with nothing to bear out a swap, are two spikes.
            if !(frames.is_empty() && members.is_empty()) {
                swaps.push(Swap { group, pairs, frames, distance: out.distance, limit });
            }
        }
    }
    swaps
}

/// The nth left joint of a role goes with its nth right one. Markers with no role pair by name, each on its own.
fn limbs(skeleton: &Skeleton) -> BTreeMap<Group, Vec<Pair>> {
    let mut sides: BTreeMap<(Option<Role>, String), [Vec<usize>; 2]> = BTreeMap::new();
    for (index, joint) in skeleton.joints.iter().enumerate().filter(|(_, joint)| joint.side != Side::Centre) {
        let name = if joint.role.is_none() { without_side(&joint.name) } else { String::new() };
        sides.entry((joint.role, name)).or_default()[usize::from(joint.side == Side::Right)].push(index);
    }
    let mut limbs: BTreeMap<_, Vec<Pair>> = BTreeMap::new();
    for ((role, _), [left, right]) in sides.into_iter().filter(|(_, [left, right])| left.len() == right.len()) {
        for pair in left.into_iter().zip(right).map(Pair::from) {
            let group = match role {
                Some(Role::Hip | Role::Knee | Role::Ankle | Role::Heel | Role::Foot) => Group::Legs,
                Some(Role::Clavicle | Role::Shoulder | Role::Elbow | Role::Wrist) => Group::Arms,
                Some(Role::Hand | Role::Thumb | Role::Finger) => Group::Arms,
                Some(Role::Eye | Role::Ear | Role::Mouth | Role::Nose) => Group::Face,
                _ => Group::Alone(pair),
            };
            limbs.entry(group).or_default().push(pair);
        }
    }
    limbs
}

/// Whether two joints are the left and the right one of a part.
fn are_twins(skeleton: &Skeleton, pair: Pair) -> bool {
    let [a, b] = pair.map(|joint| &skeleton.joints[joint]);
    a.side != b.side
        && a.side == b.side.opposite()
        && a.role == b.role
        && (a.role.is_some() || without_side(&a.name) == without_side(&b.name))
}

/// The same for both of `LTIB` and `RTIB`, or of `LeftWand` and `RightWand`.
fn without_side(name: &str) -> String {
    name.to_lowercase().replace("left", "").replace("right", "").replace(['l', 'r'], "")
}
