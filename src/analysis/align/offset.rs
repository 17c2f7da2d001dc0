//! The offset in time between two takes, to a small part of a frame.

use glam::Vec3;
use rayon::prelude::*;

use super::matching::Match;
use super::party::{BLUR_REACH, Party, shared_frames};
use super::rigid::{self, Freedom, Pair};
use super::signal::{self, Peak};
use crate::analysis::motion::Motion;
use crate::analysis::words;
use crate::model::stats::{median, quantile, spread};

/// Frames and matches on which an offset is judged, so that the cost does not grow with the take.
const JUDGED_FRAMES: usize = 300;
const JUDGED_MATCHES: usize = 32;
/// Samples of the rough search by which its peak may be wrong.
const MOST_STRIDES: usize = 6;
/// Rounds of the golden-section search, which leave a hundredth of a sample.
const ROUNDS: usize = 11;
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
/// A point is at fault if it is off by this many times the median, and by more of the body's size than a rough offset
/// explains.
const FAULT_FACTOR: f32 = 4.0;
const LEAST_FAULT: f32 = 0.06;
/// Misfits under this share of the motion are equally perfect.
const PERFECT: f32 = 0.01;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Offset {
    Clear(f64),
    /// The best offset, and another that is about as good.
    Ambiguous(f64, f64),
    /// The best offset is a poor one.
    Unalike(f64),
    /// One take has nothing to go by: 0 for the reference, 1 for the other.
    NoMotion(usize),
    TooShort,
}

impl Offset {
    pub fn seconds(self) -> f64 {
        match self {
            Self::Clear(best) | Self::Ambiguous(best, _) | Self::Unalike(best) => best,
            Self::NoMotion(_) | Self::TooShort => 0.0,
        }
    }

    pub fn doubt(self) -> Option<String> {
        Some(match self {
            Self::Clear(_) => return None,
            Self::Ambiguous(best, rival) => {
                let cycle = words::seconds((rival - best).abs());
                format!(
                    "the offset is ambiguous: the movement repeats after {cycle}, so {rival:.3} s fits about as well"
                )
            }
            Self::Unalike(_) => "the movements match at no offset, so the takes may have no overlap in time".into(),
            Self::NoMotion(side) => {
                format!("{} has no motion to align on, so the offset is taken as 0", ["the reference", "it"][side])
            }
            Self::TooShort => "the takes are too short to align on their motion, so the offset is taken as 0".into(),
        })
    }
}

pub fn find(parties: &[Party; 2], matches: &[Match], freedom: Freedom) -> Offset {
    let matches: Vec<Match> = spread(0..matches.len(), JUDGED_MATCHES).map(|index| matches[index].clone()).collect();
    if let Some(side) = parties.iter().position(is_still) {
        return Offset::NoMotion(side);
    }
    let (peaks, step) = signal::peaks(parties, &matches);
    let refined =
        peaks.par_iter().filter_map(|&peak| Trial::near(parties, &matches, freedom, peak, step)?.refine(step));
    let mut refined: Vec<Refined> = refined.collect();
    let cost = |refined: &Refined| (refined.misfit + PERFECT) / (refined.peak.overlap as f32).powf(OVERLAP_POWER);
    refined.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    let Some(best) = refined.first() else { return Offset::TooShort };
    let is_rival = |other: &&Refined| {
        (other.offset_s - best.offset_s).abs() > RIVAL_SAMPLES * step && cost(other) < RIVAL_FACTOR * cost(best)
    };
    match refined.iter().find(is_rival) {
        _ if best.misfit > MOST_MISFIT || best.peak.correlation < LEAST_CORRELATION => Offset::Unalike(best.offset_s),
        Some(rival) => Offset::Ambiguous(best.offset_s, rival.offset_s),
        None => Offset::Clear(best.offset_s),
    }
}

fn is_still(party: &Party) -> bool {
    let motion = Motion::of(party.take, &party.clock, party.body);
    let moves = |joint: usize| {
        let points: Vec<Vec3> =
            spread(party.body.frames(), WATCHED_FRAMES).filter_map(|frame| party.body.point(frame, joint)).collect();
        let middle = Vec3::from([0, 1, 2].map(|axis| median(points.iter().map(|point| point[axis])).unwrap_or(0.0)));
        let mut distances: Vec<f32> = points.iter().map(|point| point.distance(middle)).collect();
        let noise = motion.noise.of_joint[joint].unwrap_or(0.0);
        quantile(&mut distances, 0.98)
            .is_some_and(|far| far > (LEAST_MOTION * party.body.size).max(NOISE_FACTOR * noise))
    };
    !(0..party.body.joint_count()).any(moves)
}

struct Refined {
    peak: Peak,
    offset_s: f64,
    /// The error that remains, as a share of the motion.
    misfit: f32,
}

/// Offsets near one peak, all judged on the same frames of the reference.
struct Trial<'a> {
    other: &'a Party<'a>,
    matches: &'a [Match],
    freedom: Freedom,
    peak: Peak,
    blur_s: f64,
    times: Vec<f64>,
    /// The reference's places at those times, match by match.
    targets: Vec<Option<Vec3>>,
    /// The offset of a mirror image is worth finding too, so as to say that it is one.
    mirrored: bool,
}

impl<'a> Trial<'a> {
    fn near(
        parties: &'a [Party<'a>; 2],
        matches: &'a [Match],
        freedom: Freedom,
        peak: Peak,
        step: f64,
    ) -> Option<Self> {
        let [reference, other] = parties;
        let blur_s = reference.clock.step.max(other.clock.step);
        let shared = shared_frames(parties, peak.offset_s);
        let margin = (((BLUR_REACH * blur_s + 2.0 * step) / reference.clock.step) as usize).min(shared.len() / 3);
        let frames = spread(shared.start + margin..shared.end - margin, JUDGED_FRAMES);
        let times: Vec<f64> = frames.map(|frame| reference.take.elapsed()[frame]).collect();
        let mut targets = Vec::new();
        times.iter().for_each(|&time| reference.blurred(time, blur_s, matches, &mut targets));
        // Free scale does no harm here, and finds the offset between bodies of different sizes.
        let freedom = Freedom { scale: true, ..freedom };
        let mut trial = Self { other, matches, freedom, peak, blur_s, times, targets, mirrored: false };
        let straight = mean(&trial.errors(peak.offset_s)?);
        trial.mirrored = true;
        trial.mirrored = mean(&trial.errors(peak.offset_s)?) < straight;
        trial.drop_faults(reference.body.size)?;
        Some(trial)
    }

    fn refine(&self, step: f64) -> Option<Refined> {
        // A loss that levels off, so that a spike passing through the judged frames does not pull the offset.
        let usual = 2.0 * mean(&self.errors(self.peak.offset_s)?) + f32::MIN_POSITIVE;
        let loss = |offset_s: f64| {
            let Some(errors) = self.errors(offset_s) else { return f64::MAX };
            errors.iter().map(|error| f64::from((error / usual).powi(2).ln_1p())).sum::<f64>() / errors.len() as f64
        };
        let offset_s = minimum(loss, self.peak.offset_s, step);
        let targets = self.targets.iter().enumerate().filter_map(|(index, target)| Some((index, (*target)?)));
        let misfit = mean(&self.errors(offset_s)?) / mean(&self.about_means(targets.collect()));
        misfit.is_finite().then_some(Refined { peak: self.peak, offset_s, misfit })
    }

    /// The points that both takes have at this offset, and the index of each among the targets.
    fn pairs(&self, offset_s: f64) -> (Vec<usize>, Vec<Pair>) {
        let mut sources = Vec::with_capacity(self.targets.len());
        self.times.iter().for_each(|time| self.other.blurred(time - offset_s, self.blur_s, self.matches, &mut sources));
        let both = self.targets.iter().zip(sources).enumerate();
        let both = both.filter_map(|(index, (&target, source))| Some((index, [target?, source?])));
        let (indices, pairs): (Vec<usize>, Vec<Pair>) = both.unzip();
        (indices, if self.mirrored { rigid::mirrored(&pairs) } else { pairs })
    }

    /// Forgets the points at which one take is plainly wrong. Swapped legs would otherwise drag the offset along.
    fn drop_faults(&mut self, size: f32) -> Option<()> {
        let (indices, pairs) = self.pairs(self.peak.offset_s);
        let transform = rigid::robust_fit(&pairs, self.freedom)?.transform;
        let limit = (FAULT_FACTOR * transform.median_error(&pairs)).max(LEAST_FAULT * size);
        for (index, pair) in indices.into_iter().zip(pairs) {
            if transform.error(pair) > limit {
                self.targets[index] = None;
            }
        }
        Some(())
    }

    /// What one fit leaves at this offset, less each joint's steady error, which is the skeletons' difference.
    fn errors(&self, offset_s: f64) -> Option<Vec<f32>> {
        let (indices, pairs) = self.pairs(offset_s);
        let transform = rigid::fit(&pairs, self.freedom)?.transform;
        let errors = pairs.iter().map(|&[target, source]| target - transform.apply(source));
        Some(self.about_means(indices.into_iter().zip(errors).collect()))
    }

    /// Each vector's distance from the mean of those of its match.
    fn about_means(&self, vectors: Vec<(usize, Vec3)>) -> Vec<f32> {
        let mut sums = vec![glam::Vec4::ZERO; self.matches.len()];
        vectors.iter().for_each(|(index, vector)| sums[index % self.matches.len()] += vector.extend(1.0));
        let means: Vec<Vec3> = sums.iter().map(|sum| sum.truncate() / sum.w).collect();
        vectors.iter().map(|(index, vector)| vector.distance(means[index % means.len()])).collect()
    }
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

/// Strides downhill from `start`, then closes in by golden sections.
fn minimum(loss: impl Fn(f64) -> f64, start: f64, stride: f64) -> f64 {
    let mut best = (start, loss(start));
    for direction in [-stride, stride] {
        for _ in 0..MOST_STRIDES {
            let next = (best.0 + direction, loss(best.0 + direction));
            if next.1 >= best.1 {
                break;
            }
            best = next;
        }
    }
    let (mut low, mut high) = (best.0 - stride, best.0 + stride);
    let section = (3.0 - 5.0_f64.sqrt()) / 2.0;
    for _ in 0..ROUNDS {
        let far = if best.0 - low > high - best.0 { low } else { high };
        let at = best.0 + section * (far - best.0);
        let mut worse = (at, loss(at));
        if worse.1 < best.1 {
            std::mem::swap(&mut worse, &mut best);
        }
        if worse.0 < best.0 { low = worse.0 } else { high = worse.0 }
    }
    best.0
}
