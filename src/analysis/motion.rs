//! A body's joints as series in time, and how noisy they are.

use std::ops::Range;

use glam::Vec3;

use super::clock::Clock;
use super::runs::runs;
use crate::model::stats::{median, quantile, spread};
use crate::model::{Body, Recording, Space};

/// Metres. Sensors are no finer for a hand or a prop than for a child, so limits shrink no further.
const SMALLEST_SIZE: f32 = 0.8;
/// Loggers that outrun their tracker repeat a row for less than this many seconds.
pub const LONGEST_REPEAT_S: f64 = 0.12;
/// Places in a take at which each joint's noise is measured.
const NOISE_SAMPLES: usize = 1000;
/// A joint's calmest frames, as a share, and the factor from their shake to the median of white noise.
const CALM_SHARE: f32 = 0.15;
const MEDIAN_TO_CALM: f32 = 1.72;
/// The quantiles of the rough noise: over a joint's frames, and then over the joints.
const NOW_AND_THEN: f32 = 0.9;
const LIVELY_JOINT: f32 = 0.7;
/// The frames that one measure of shake takes.
pub const SHAKE_FRAMES: usize = 5;

/// What the checks and repairs know of how one body moves.
pub struct Motion<'a> {
    pub body: &'a Body,
    /// The length of which limits are shares.
    pub size: f32,
    /// New poses a second, which is less than the frame rate where rows repeat.
    pub rate: f64,
    pub noise: Noise,
    /// Runs of frames that repeat the one before for too long to be the logger's doing.
    pub holds: Vec<Range<usize>>,
    /// How many other frames repeat the one before.
    pub repeats: usize,
    beats: Vec<Beat>,
    /// Zero for an axis whose values are only guessed.
    trusted_axes: Vec3,
}

/// A frame that brings a new pose.
#[derive(Clone, Copy)]
struct Beat {
    frame: u32,
    follows_break: bool,
}

/// Shake, in world units.
#[derive(Debug, Clone, Default)]
pub struct Noise {
    /// Each joint's median.
    pub of_joint: Vec<Option<f32>>,
    /// The same, told from each joint's calm spells, so that a burst that fills most of a short take is no part of it.
    pub steady: Vec<f32>,
    /// What the livelier joints reach now and then. Trackers' noise comes in bursts, so limits follow this.
    pub rough: f32,
}

/// The shares of a body's size between which a limit follows the take's noise.
pub struct Bounds {
    pub least: f32,
    pub most: f32,
}

impl Bounds {
    pub fn hold(&self, limit: f32, size: f32) -> f32 {
        limit.max(self.least * size).min(self.most * size)
    }
}

/// One joint through an unbroken span of time, without the repeated rows.
#[derive(Default)]
pub struct Stretch {
    pub points: Vec<Vec3>,
    frames: Vec<u32>,
}

impl<'a> Motion<'a> {
    pub fn of(take: &Recording, clock: &Clock, body: &'a Body) -> Self {
        let frames = body.frames();
        let repeated = runs(frames.start + 1..frames.end, 0, |frame| repeats_pose(body, frame));
        let longest_repeat = longest_repeat(&repeated, frames.len(), take.reading.fps);
        let (holds, repeats): (Vec<_>, Vec<_>) = repeated.into_iter().partition(|run| run.len() > longest_repeat);

        let mut dropped = repeats.iter().cloned().flatten().peekable();
        let mut beats = Vec::with_capacity(frames.len());
        let mut follows_break = false;
        for frame in frames.clone() {
            follows_break |= clock.breaks_before(frame);
            if dropped.next_if_eq(&frame).is_none() {
                beats.push(Beat { frame: frame as u32, follows_break: std::mem::take(&mut follows_break) });
            }
        }
        let mut motion = Self {
            body,
            size: if take.reading.in_metres() { body.size.max(SMALLEST_SIZE) } else { body.size },
            rate: take.reading.fps * beats.len().max(1) as f64 / frames.len().max(1) as f64,
            noise: Noise::default(),
            holds,
            repeats: frames.len() - beats.len(),
            beats,
            trusted_axes: if take.reading.space == Space::Solid { Vec3::ONE } else { Vec3::new(1.0, 1.0, 0.0) },
        };
        motion.noise = motion.measure_noise();
        motion
    }

    /// A joint's place, without a depth that the tracker only guessed.
    #[inline]
    pub fn point(&self, frame: usize, joint: usize) -> Option<Vec3> {
        Some(self.body.point(frame, joint)? * self.trusted_axes)
    }

    /// How many new poses come in this time; at least one.
    pub fn beats_in(&self, seconds: f64) -> usize {
        ((seconds * self.rate).round() as usize).clamp(1, self.beats.len().max(1))
    }

    /// Visits a joint's stretches in order. A missing point or a break in time ends one.
    pub fn for_each_stretch(&self, joint: usize, mut visit: impl FnMut(&Stretch)) {
        let mut stretch = Stretch::default();
        for beat in &self.beats {
            let point = self.point(beat.frame as usize, joint);
            if (beat.follows_break || point.is_none()) && !stretch.points.is_empty() {
                visit(&stretch);
                stretch.points.clear();
                stretch.frames.clear();
            }
            if let Some(point) = point {
                stretch.points.push(point);
                stretch.frames.push(beat.frame);
            }
        }
        if !stretch.points.is_empty() {
            visit(&stretch);
        }
    }

    fn measure_noise(&self) -> Noise {
        let starts = spread(0..(self.beats.len() + 1).saturating_sub(SHAKE_FRAMES), NOISE_SAMPLES);
        let windows = starts.map(|start| &self.beats[start..start + SHAKE_FRAMES]);
        let windows: Vec<_> = windows.filter(|beats| !beats[1..].iter().any(|beat| beat.follows_break)).collect();
        let (mut of_joint, mut steady, mut peaks) = (Vec::new(), Vec::new(), Vec::new());
        for joint in 0..self.body.joint_count() {
            let point = |beat: Beat| self.point(beat.frame as usize, joint).unwrap_or(Vec3::NAN);
            let shakes = windows.iter().map(|beats| shake(&std::array::from_fn(|index| point(beats[index]))));
            let mut shakes: Vec<f32> = shakes.filter(|shake| shake.is_finite()).collect();
            of_joint.push(quantile(&mut shakes, 0.5));
            steady.push(MEDIAN_TO_CALM * quantile(&mut shakes, CALM_SHARE).unwrap_or(0.0));
            peaks.extend(quantile(&mut shakes, NOW_AND_THEN));
        }
        Noise { of_joint, steady, rough: quantile(&mut peaks, LIVELY_JOINT).unwrap_or(0.0) }
    }
}

impl Noise {
    /// The median joint's median.
    pub fn usual(&self) -> Option<f32> {
        median(self.of_joint.iter().flatten().copied())
    }
}

impl Stretch {
    pub fn frame(&self, index: usize) -> usize {
        self.frames[index] as usize
    }

    /// The frames that show these points, up to the next point's.
    pub fn frames(&self, points: Range<usize>) -> Range<usize> {
        let end = self.frames.get(points.end).map_or(self.frame(points.end - 1) + 1, |&frame| frame as usize);
        self.frame(points.start)..end
    }
}

/// The fourth difference, scaled so that for white noise it is as large as the noise. Smooth movement all but cancels.
#[inline]
pub fn shake([a, b, c, d, e]: &[Vec3; SHAKE_FRAMES]) -> f32 {
    let difference = (*a - *c) + (*e - *c) - 4.0 * ((*b - *c) + (*d - *c));
    difference.length() / 70.0_f32.sqrt()
}

fn repeats_pose(body: &Body, frame: usize) -> bool {
    let pose = body.pose(frame);
    pose.present().eq(body.pose(frame - 1).present()) && !pose.is_empty()
}

/// Where most rows are repeats, twice their usual run is the logger's doing too.
fn longest_repeat(repeated: &[Range<usize>], frames: usize, fps: f64) -> usize {
    let usual = median(repeated.iter().map(|run| run.len() as u32)).unwrap_or(0) as usize;
    let habitual = repeated.len() >= 5 && 2 * repeated.len() * (usual + 1) > frames;
    ((LONGEST_REPEAT_S * fps) as usize).max(2).max(if habitual { 2 * usual } else { 0 })
}
