//! What a take shows of one body. Each measurement is made when it is first asked for, and then kept.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use glam::{Vec3, Vec3Swizzles};

use super::bones::Length;
use super::kinematics::Kinematics;
use super::mean::moving_mean;
use super::noise::Noise;
use super::presence::Presence;
use super::runs::Spans;
use super::sampling::frames_in;
use super::{Anatomy, Floor, Landmark, contact_weight, sampled_frames};
use crate::model::stats::{median, quantile};
use crate::model::{Body, Recording, Side};

/// Seconds on either side of a frame over which a foot's speed is measured. A sprinter's stays down for twice this.
pub(super) const CONTACT_REACH_S: f64 = 0.05;
/// A foot is down in at least this share of the frames, even in a run.
const LOW_QUANTILE: f32 = 0.1;
/// Metres. Sensors are no finer for a hand or a prop than for a child, so limits shrink no further.
const MIN_SIZE: f32 = 0.8;
/// A share of the body's size. Hips that stay this near to the origin were put there.
const PINNED: f32 = 0.01;
/// Body sizes a second: the slowest treadmill.
const MIN_BELT_SPEED: f32 = 0.1;

pub struct Measurements<'a> {
    pub take: &'a Recording,
    pub body: &'a Body,
    pub anatomy: Anatomy<'a>,
    /// The length of which limits are shares: the body's size, but no less than a small child's.
    pub size: f32,
    /// For each point, whether it is part of the body. Virtual points and stray reflections are not.
    pub counts: Vec<bool>,
    bone_lengths: Mutex<HashMap<[usize; 2], Option<Length>>>,
    masks: Vec<Spans>,
    kinematics: OnceLock<Kinematics<'a>>,
    presence: OnceLock<Presence>,
    floor: OnceLock<Result<Floor, &'static str>>,
    low_levels: Vec<OnceLock<f32>>,
}

impl<'a> Measurements<'a> {
    pub fn of(take: &'a Recording, body: &'a Body) -> Self {
        Self {
            take,
            body,
            anatomy: Anatomy::of(&body.skeleton),
            size: if take.reading.in_metres() { body.size.max(MIN_SIZE) } else { body.size },
            counts: (0..body.joint_count()).map(|joint| !body.skeleton.is_virtual(joint)).collect(),
            bone_lengths: Mutex::default(),
            masks: vec![Spans::default(); body.joint_count()],
            kinematics: OnceLock::new(),
            presence: OnceLock::new(),
            floor: OnceLock::new(),
            low_levels: vec![OnceLock::new(); body.joint_count()],
        }
    }

    /// Leaves some frames of a joint out of every length that is measured from now on.
    pub fn mask(&mut self, joint: usize, frames: Vec<Range<usize>>) {
        if !frames.is_empty() {
            self.masks[joint] = std::mem::take(&mut self.masks[joint]).into_iter().chain(frames).collect();
            self.bone_lengths().retain(|ends, _| !ends.contains(&joint));
        }
    }

    /// Whether any of these joints is masked in these frames, but for `slack` at either end. No joints means all.
    #[inline]
    pub fn is_masked(&self, joints: &[usize], frames: Range<usize>, slack: usize) -> bool {
        let covers = |mask: &Spans| mask.nearly_covers(frames.clone(), slack);
        if joints.is_empty() {
            self.masks.iter().all(covers)
        } else {
            joints.iter().any(|&joint| covers(&self.masks[joint]))
        }
    }

    /// A bone's true length, and how steady it is.
    pub fn length_of(&self, ends: [usize; 2]) -> Option<Length> {
        let known = self.bone_lengths().get(&ends).copied();
        known.unwrap_or_else(|| {
            let length = self.measure_bone(ends);
            self.bone_lengths().insert(ends, length);
            length
        })
    }

    fn bone_lengths(&self) -> MutexGuard<'_, HashMap<[usize; 2], Option<Length>>> {
        self.bone_lengths.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The points as series in time, with their noise and repeated rows. This takes one pass over all frames.
    pub fn kinematics(&self) -> &Kinematics<'a> {
        // Not `get_or_init`: the work is parallel, and a thread that waits for it may be handed a job that asks again.
        if self.kinematics.get().is_none() {
            _ = self.kinematics.set(Kinematics::of(self));
        }
        self.kinematics.get().expect("it has just been set")
    }

    pub fn noise(&self) -> &Noise {
        &self.kinematics().noise
    }

    /// When the body is seen, and each point's gaps.
    pub fn presence(&self) -> &Presence {
        let kinematics = self.kinematics();
        self.presence.get_or_init(|| Presence::of(kinematics, &self.counts))
    }

    /// The floor that the feet show, or why they show none.
    pub fn floor(&self) -> Result<&Floor, &'static str> {
        self.floor.get_or_init(|| Floor::of(self)).as_ref().map_err(|why| *why)
    }

    /// Whether each pose is placed by its own hips, so that the take shows no travel.
    pub fn is_root_relative(&self) -> bool {
        let distances = |hips: Landmark| sampled_frames(self.body).filter_map(move |frame| hips.at(self.body, frame));
        let mut distances: Vec<f32> = self.anatomy.hips().into_iter().flat_map(distances).map(Vec3::length).collect();
        self.take.reading.root_relative || quantile(&mut distances, 0.9).is_some_and(|far| far < PINNED * self.size)
    }

    /// How far a joint at this place is over the level that it has while its foot is down. Without a floor, up is +Y.
    pub fn lift(&self, joint: usize, place: Vec3) -> f32 {
        let height = |place: Vec3| self.floor().map_or(place.y, |floor| floor.plane_height(place));
        let low = self.low_levels[joint].get_or_init(|| {
            let places = sampled_frames(self.body).filter_map(|frame| self.body.point(frame, joint));
            quantile(&mut places.map(height).collect::<Vec<_>>(), LOW_QUANTILE).unwrap_or(f32::NAN)
        });
        height(place) - low
    }

    /// The mean velocity of a place over `reach_s` on either side of a frame, or what the take has of that time.
    #[inline]
    pub fn velocity(&self, frame: usize, reach_s: f64, place: impl Fn(usize) -> Option<Vec3>) -> Option<Vec3> {
        let (frames, reach, elapsed) = (self.body.frames(), frames_in(self.take, reach_s), self.take.elapsed());
        let (from, to) =
            (frame.saturating_sub(reach).max(frames.start), (frame + reach).min(frames.end.checked_sub(1)?));
        (from < to).then(|| Some((place(to)? - place(from)?) / (elapsed[to] - elapsed[from]) as f32))?
    }

    /// The velocity of a treadmill's belt: that of the lower foot, if it mostly goes one way much faster than the hips.
    pub fn belt_velocity(&self) -> Option<Vec3> {
        let (floor, body) = (self.floor().ok()?, self.body);
        let velocities = sampled_frames(body).filter_map(|frame| {
            let [left, right] = floor.feet.each_ref().map(|foot| foot.lowest(body, frame));
            let lower = &floor.feet[usize::from(floor.plane_height(right?) < floor.plane_height(left?))];
            let velocity = |part: &Landmark| self.velocity(frame, CONTACT_REACH_S, |frame| part.at(body, frame));
            Some([velocity(lower)?, velocity(&floor.hips)?])
        });
        let velocities: Vec<[Vec3; 2]> = velocities.collect();
        let [foot, hips] = [0, 1].map(|part| {
            Vec3::from([0, 1, 2].map(|axis| median(velocities.iter().map(|both| both[part][axis])).unwrap_or(0.0)))
        });
        (foot.xz().length() > (MIN_BELT_SPEED * self.size).max(2.0 * hips.xz().length())).then_some(foot)
    }

    /// For each frame of the take, the level direction in which the body faces over `reach_s` on either side, or NaN.
    pub fn heading(&self, reach_s: f64) -> Vec<Vec3> {
        let leftward = (0..self.take.frame_count()).map(|frame| self.anatomy.leftward(self.body.pose(frame).points()));
        moving_mean(leftward, frames_in(self.take, reach_s)).map(|left| left.cross(Vec3::Y).normalize()).collect()
    }

    /// How firmly a foot is planted in a frame, from 0 to 1: as firmly as its firmest point.
    pub fn foot_contact(&self, side: Side, frame: usize) -> f32 {
        let on_foot = self.anatomy.parts().filter(|&(_, role, on)| on == side && role.is_on_foot());
        let contacts = on_foot.filter_map(|(joint, ..)| {
            let speed = self.velocity(frame, CONTACT_REACH_S, |frame| self.body.point(frame, joint))?.length();
            Some(contact_weight(speed, self.lift(joint, self.body.point(frame, joint)?), self.size))
        });
        contacts.fold(0.0, f32::max)
    }
}
