//! When each joint of a foot is planted, and where it is pinned then.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};

use super::Feet;
use super::track::Track;
use crate::analysis::noise::Bounds;
use crate::analysis::repair::scope::{FADE_S, faded};
use crate::analysis::runs::runs;
use crate::analysis::sampling::frames_in;
use crate::model::Role;
use crate::model::stats::{median, quantile};

/// A foot is planted in at least this share of the frames, even in a run, so its speed there is that of its noise.
const PLANTED_SHARE: f32 = 0.25;
/// A contact holds a moment at under this many times that speed, and lasts until the speed is twice as high.
const NOISE_FACTOR: f32 = 4.0;
const RELEASE_FACTOR: f32 = 2.0;
/// Body sizes a second, within which the first of those limits stays: 7 to 35 cm a second for an adult.
const SPEED_LIMITS: Bounds = Bounds { least: 0.04, most: 0.2 };
/// A share of the body's size, by which a planted joint may be over its resting height, beyond the floor's scatter.
const HIGHEST: f32 = 0.012;
/// A break in a contact is noise if it is over within these seconds, and within this share of the body's size.
const SHORTEST_STEP_S: f64 = 0.2;
const SHORTEST_STEP: f32 = 0.04;
/// Seconds. A sprinter's foot stays down this long.
const SHORTEST_CONTACT_S: f64 = 0.08;
/// A share of the body's size. A foot that has crept this far was shuffled, and is pinned anew.
const FURTHEST_CREEP: f32 = 0.08;
/// Body sizes a second: the slowest treadmill.
const BELT_SPEED: f32 = 0.1;

/// How one joint is held in one frame.
#[derive(Debug, Clone, Copy, Default)]
pub struct Hold {
    pub shift: Vec3,
    /// 1 while the joint is planted, fading to 0 before and after.
    pub firmness: f32,
}

pub struct Pins {
    pub contacts: usize,
    /// How far the joint is over the floor while the body stands on its foot.
    pub resting_height: f32,
    first_frame: usize,
    holds: Vec<Hold>,
}

impl Pins {
    pub(super) fn of(feet: &Feet, side: usize, joint: usize, track: &Track) -> Self {
        let height = |frame| Some(feet.floor.plane_height(feet.body.point(frame, joint)?));
        let in_stance = feet.stances().filter(|&(_, lower)| lower == side).filter_map(|(frame, _)| height(frame));
        // A foot may stand on the floor and yet never be the lower one.
        let over_sole = feet.stances().filter_map(|(frame, _)| Some(height(frame)? - feet.heights(frame)?[side]));
        let resting_height = median(in_stance).or_else(|| median(over_sole)).unwrap_or(0.0).max(0.0);
        let contacts = contacts(feet, &track.steadied(feet.take), resting_height);
        let (first_frame, fade) = (track.frames.start, frames_in(feet.take, FADE_S) + 1);
        let mut holds = vec![Hold::default(); track.frames.len()];
        for (index, contact) in contacts.iter().enumerate() {
            let Some(pin) = track.median(contact.clone()) else { continue };
            let mut hold = |frame: usize, like: usize, firmness: f32| {
                let (Some(point), Some(hold)) = (track.at(like), holds.get_mut(frame - first_frame)) else { return };
                *hold = Hold { shift: hold.shift + (pin - point) * firmness, firmness: hold.firmness + firmness };
            };
            contact.clone().for_each(|frame| hold(frame, frame, 1.0));
            // Between two contacts, one fade ends where the other contact begins.
            let (first, last) = (contact.start, contact.end - 1);
            let before = index.checked_sub(1).map_or(fade, |earlier| first + 1 - contacts[earlier].end).min(fade);
            let after = contacts.get(index + 1).map_or(fade, |later| later.start - last).min(fade);
            (1..before.min(first + 1 - first_frame)).for_each(|step| hold(first - step, first, faded(step, before)));
            (1..after).for_each(|step| hold(last + step, last, faded(step, after)));
        }
        Self { contacts: contacts.len(), resting_height, first_frame, holds }
    }

    pub fn at(&self, frame: usize) -> Hold {
        self.holds[frame - self.first_frame]
    }
}

fn contacts(feet: &Feet, track: &Track, resting_height: f32) -> Vec<Range<usize>> {
    let Feet { take, body, floor, .. } = *feet;
    let speeds: Vec<Option<f32>> =
        track.frames.clone().map(|frame| track.velocity(take, frame).map(Vec3::length)).collect();
    let noise = quantile(&mut speeds.iter().flatten().copied().collect::<Vec<_>>(), PLANTED_SHARE).unwrap_or(0.0);
    let limit = SPEED_LIMITS.hold(NOISE_FACTOR * noise, body.size);
    let is_slower = |frame: usize, limit: f32| speeds[frame - track.frames.start].is_some_and(|speed| speed < limit);
    let highest = resting_height + HIGHEST * body.size + 3.0 * floor.scatter;
    let is_low = |frame| track.at(frame).is_some_and(|point| floor.plane_height(point) < highest);

    let is_down = |frame| is_slower(frame, RELEASE_FACTOR * limit) && is_low(frame);
    let mut found = runs(track.frames.clone(), 0, is_down);
    found.dedup_by(|later, contact| {
        let moved = track.at(contact.end - 1).zip(track.at(later.start)).map(|(left, landed)| left.distance(landed));
        let is_noise = later.start - contact.end <= frames_in(take, SHORTEST_STEP_S)
            && moved.is_some_and(|moved| moved < SHORTEST_STEP * body.size);
        contact.end = if is_noise { later.end } else { contact.end };
        is_noise
    });
    let found = found.into_iter().flat_map(|frames| split_where_crept(feet, track, frames));
    let found = found.filter(|frames| frames.clone().any(|frame| is_slower(frame, limit)));
    found.filter(|frames| frames.len() >= frames_in(take, SHORTEST_CONTACT_S)).collect()
}

fn split_where_crept(feet: &Feet, track: &Track, frames: Range<usize>) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), frames.start);
    while start < frames.end {
        let mut places = (start..frames.end).filter_map(|frame| Some((frame, track.at(frame)?)));
        let Some((_, landed)) = places.next() else { break };
        let has_crept = |(_, point): &(usize, Vec3)| point.distance(landed) > FURTHEST_CREEP * feet.body.size;
        let end = places.find(has_crept).map_or(frames.end, |(frame, _)| frame);
        parts.push(start..end);
        start = end + frames_in(feet.take, FADE_S);
    }
    parts
}

impl Feet<'_> {
    /// Whether the lower foot usually travels one way, much faster than the hips do.
    pub(super) fn are_on_treadmill(&self) -> bool {
        let (elapsed, reach) = (self.take.elapsed(), frames_in(self.take, SHORTEST_CONTACT_S));
        let velocities = self.stances().filter_map(|(frame, side)| {
            let [now, later] = [frame, frame + reach].map(|frame| self.body.pose(frame));
            let (ankle, hips) = (self.legs[side].ankle, [Role::Hip, Role::Pelvis]);
            let moves = [later.point(ankle)? - now.point(ankle)?, later.middle(&hips)? - now.middle(&hips)?];
            Some(moves.map(|moved| moved.xz() / (elapsed[frame + reach] - elapsed[frame]) as f32))
        });
        let velocities: Vec<_> = velocities.collect();
        let [foot, hips] = [0, 1].map(|part| {
            let [x, z] = [0, 1].map(|axis| median(velocities.iter().map(|both| both[part][axis])).unwrap_or(0.0));
            x.hypot(z)
        });
        foot > BELT_SPEED * self.body.size && foot > 2.0 * hips
    }
}
