//! Limbs, markers and people whose labels trade places. The swap check reports them and `--unswap` puts them back.

mod extent;
mod people;
mod trades;

use std::collections::BTreeMap;
use std::ops::Range;

pub use people::{PeopleSwap, between_people};
use trades::Trade;

use crate::body::noise::Bounds;
use crate::body::sampling::seconds_of;
use crate::body::{Anatomy, Limb, Measurements};
use crate::model::{Role, Side, Space};

/// Shares of the body's size. Joints nearer to each other than this can trade places by noise alone.
const MIN_APART: Bounds = Bounds { least: 0.02, most: 0.05 };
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
    Limbs(Limb),
    Face,
    /// Two points on their own, such as two markers on one side.
    Alone(Pair),
}

pub fn within(measured: &Measurements) -> Vec<Swap> {
    let kinematics = measured.kinematics();
    let limit = MIN_APART.hold(NOISE_FACTOR * kinematics.noise.uncertainty, kinematics.size);
    let longest_s = if kinematics.take.reading.space == Space::Solid { LONGEST_S } else { LONGEST_IN_PICTURE_S };
    let limbs = limbs(&measured.anatomy);
    let mut swaps = Vec::new();
    for (group, trades) in trades::find(measured, &limbs, limit) {
        let members = limbs.get(&group).map_or(&[][..], Vec::as_slice);
        let mut trades = trades.into_iter().peekable();
        let mut earliest = kinematics.frames.start;
        while let Some(out) = trades.next() {
            let shares_a_pair = |back: &Trade| back.pairs.iter().any(|pair| out.pairs.contains(pair));
            let is_soon = |back: &Trade| seconds_of(kinematics.take, &(out.frame..back.frame)) <= longest_s;
            let next = trades.peek().map_or(kinematics.frames.end, |next| next.frame);
            let frames = match trades.peek() {
                Some(back) if shares_a_pair(back) && is_soon(back) => out.frame..next,
                _ => extent::of_lone_trade(measured, &out, earliest..next, limit),
            };
            let back = trades.next_if(|back| back.frame == frames.end && shares_a_pair(back));
            earliest = frames.end;
            let pairs = trades::pairs_of_swap(kinematics, members, &out, back.as_ref());
            let is_refuted = extent::bones_fit_worse(measured, &pairs, &frames)
                || extent::keep_their_sides(measured, &pairs, &frames);
            let frames = if is_refuted { out.frame..out.frame } else { frames };
            // Two unlike joints that jump once, with nothing to bear out a swap, are two spikes.
            if !(frames.is_empty() && members.is_empty()) {
                swaps.push(Swap { group, pairs, frames, distance: out.distance, limit });
            }
        }
    }
    swaps
}

/// Each left joint with its twin, by the groups that trade places together.
fn limbs(anatomy: &Anatomy) -> BTreeMap<Group, Vec<Pair>> {
    let mut limbs: BTreeMap<_, Vec<Pair>> = BTreeMap::new();
    for (left, joint) in anatomy.skeleton.joints.iter().enumerate().filter(|(_, joint)| joint.side == Side::Left) {
        let Some(right) = anatomy.twin(left) else { continue };
        let of_role = |role: Role| role.limb().map(Group::Limbs).or(role.is_on_face().then_some(Group::Face));
        let group = joint.role.and_then(of_role).unwrap_or(Group::Alone([left, right]));
        limbs.entry(group).or_default().push([left, right]);
    }
    limbs
}
