//! The offset in time between two takes, to a small part of a frame.

use glam::Vec3;
use rayon::prelude::*;

use super::drift;
use super::signal::{self, Peak};
use super::time_map::TimeMap;
use super::timed_body::{TimedBody, shared_frames};
use super::trial::{Search, Trial, minimum};
use crate::analysis::words;
use crate::body::Measurements;
use crate::model::stats::{median, quantile, spread};

/// A take has no motion unless a joint moves by this share of the body's size, and this many times its noise.
const LEAST_MOTION: f32 = 0.01;
const NOISE_FACTOR: f32 = 4.0;
/// Frames in which that motion is looked for.
const WATCHED_FRAMES: usize = 1000;
/// Takes whose signals correlate less, or that differ by more than this share of their motion, are not alike.
const LEAST_CORRELATION: f64 = 0.4;
const MOST_MISFIT: f32 = 0.7;
/// An offset whose misfit is within this factor of the best is a rival.
const RIVAL_FACTOR: f32 = 1.15;
/// Samples of the rough search. Offsets nearer to each other than this are one and the same.
const RIVAL_SAMPLES: f64 = 3.0;
/// A short overlap fits well by chance more easily, so its misfit is divided by this power of its share.
const OVERLAP_POWER: f32 = 0.2;
/// Misfits under this share of the motion are equally perfect.
const PERFECT: f32 = 0.01;

/// Why an offset may be wrong.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Doubt {
    /// The best offset, and another that is about as good.
    Ambiguous(f64, f64),
    /// The best offset is a poor one.
    Unalike,
    /// One take has nothing to go by: 0 for the reference, 1 for the other.
    NoMotion(usize),
    TooShort,
}

impl Doubt {
    pub fn describe(self) -> String {
        match self {
            Self::Ambiguous(best, rival) => format!(
                "the offset is ambiguous: the movement repeats after {}, so {rival:.3} s fits about as well; \
                 if you know the offset, give it with --offset",
                words::seconds((rival - best).abs())
            ),
            Self::Unalike => "no time offset makes the movements match, so the takes may have no overlap in time; \
                              for two performances of one movement, use --warp"
                .into(),
            Self::NoMotion(side) => {
                format!(
                    "{} has no motion to align on, so the offset is taken as 0",
                    ["the reference", "the take"][side]
                )
            }
            Self::TooShort => "the takes are too short to align on their motion, so the offset is taken as 0".into(),
        }
    }
}

/// The offset, and the drift where there clearly is one.
pub fn find(search: Search) -> (TimeMap, Option<Doubt>) {
    if let Some(side) = search.timed.iter().position(is_still) {
        return (TimeMap::offset(0.0), Some(Doubt::NoMotion(side)));
    }
    let peaks = signal::peaks(search.timed, search.matches, search.step);
    let mut refined: Vec<Refined> = peaks.par_iter().filter_map(|&peak| refine(search, peak)).collect();
    let cost = |refined: &Refined| (refined.misfit + PERFECT) / (refined.peak.overlap as f32).powf(OVERLAP_POWER);
    refined.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    let Some(&best) = refined.first() else { return (TimeMap::offset(0.0), Some(Doubt::TooShort)) };
    let drifting = (best.misfit > PERFECT).then(|| drift::find(search, best.offset_s)).flatten();
    // Drift smears the correlation, so only the misfit speaks then.
    let correlates = drifting.is_some() || best.peak.correlation >= LEAST_CORRELATION;
    let (map, misfit) = drifting.unwrap_or((TimeMap::offset(best.offset_s), best.misfit));
    let is_rival = |other: &&Refined| {
        (other.offset_s - best.offset_s).abs() > RIVAL_SAMPLES * search.step
            && cost(other) < RIVAL_FACTOR * cost(&Refined { misfit, ..best })
    };
    let doubt = match refined.iter().find(is_rival) {
        _ if misfit > MOST_MISFIT || !correlates => Some(Doubt::Unalike),
        rival => rival.map(|rival| Doubt::Ambiguous(best.offset_s, rival.offset_s)),
    };
    (map, doubt)
}

#[derive(Clone, Copy)]
struct Refined {
    peak: Peak,
    offset_s: f64,
    misfit: f32,
}

fn refine(search: Search, peak: Peak) -> Option<Refined> {
    let guess = TimeMap::offset(peak.offset_s);
    let trial = Trial::on(search, shared_frames(search.timed, &guess), &guess)?;
    let loss = trial.loss_near(&guess);
    let offset_s = minimum(|offset_s| loss(&TimeMap::offset(offset_s)), peak.offset_s, search.step);
    Some(Refined { peak, offset_s, misfit: trial.misfit(&TimeMap::offset(offset_s))? })
}

fn is_still(one: &TimedBody) -> bool {
    let measured = Measurements::of(one.take, one.body);
    let moves = |joint: usize| {
        let points: Vec<Vec3> =
            spread(one.body.frames(), WATCHED_FRAMES).filter_map(|frame| one.body.point(frame, joint)).collect();
        let middle = Vec3::from([0, 1, 2].map(|axis| median(points.iter().map(|point| point[axis])).unwrap_or(0.0)));
        let mut distances: Vec<f32> = points.iter().map(|point| point.distance(middle)).collect();
        let noise = measured.noise().of_joint[joint].unwrap_or(0.0);
        quantile(&mut distances, 0.98).is_some_and(|far| far > (LEAST_MOTION * one.body.size).max(NOISE_FACTOR * noise))
    };
    !(0..one.body.joint_count()).any(moves)
}
