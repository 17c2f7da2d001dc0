//! Brings a take onto a reference: a time map and one transform in space. `docs/compare.md` has the method.

mod correlation;
mod drift;
mod dtw;
mod matching;
mod offset;
mod partners;
pub mod rigid;
mod same_space;
mod signal;
#[cfg(test)]
mod tests;
mod time_map;
mod timed_body;
mod trial;
mod warp;

pub use partners::{partner, partners};
pub use rigid::Transform;
pub use same_space::{share_axes, share_names, share_reading};
pub use time_map::TimeMap;
pub(super) use timed_body::{TimedBody, loosest_fit, moments, pair_at, seen_matches};

use std::cmp::Reverse;

use glam::{Affine3A, Vec3};
use itertools::Itertools;

use super::ROUNDING;
use super::curves::least_by;
use super::words::Ruler;
use crate::error::{Error, Result};
use crate::model::stats::spread;
use crate::model::{Recording, Space};
use rigid::{Fit, Freedom, Pair};
use timed_body::{sampled_pairs, shared_frames};

/// Fewer joints than this leave a turn open.
const MIN_JOINTS: usize = 3;
/// Points on which the transform is fitted.
const FITTED_POINTS: usize = 50_000;
/// Bodies of each take that are tried, the longest in view first.
const TRIED_BODIES: usize = 4;
/// Points that spread less across their line, as a share of their spread along it or of the body's size, lie on it.
const COLLINEAR: f32 = 0.02;
/// Matches on which the time map is found, so that the cost does not grow with the joints.
const JUDGED_MATCHES: usize = 32;
/// Shares of the body's size. With a larger median error the takes do not show the same performance. A warped take, and
/// a person on whom the fit was not made, fit more loosely.
const MAX_ERROR: f32 = 0.1;
const MAX_LOOSE_ERROR: f32 = 0.2;
/// A mirror image or another size explains an error if it leaves under this share of it.
const EXPLAINED: f32 = 0.7;
/// A time map is better than another if it leaves under this share of that one's misfit.
const CLEAR_GAIN: f32 = 0.95;
/// Bodies differ in size if a fitted scale is further than this factor from 1.
const SIZE_FACTOR: f32 = 1.15;

#[derive(Debug, Clone, Copy, Default)]
pub struct AlignOptions {
    /// Fit a scale as well.
    pub scale: bool,
    /// Fit no transform, because the takes are in one space.
    pub same_space: bool,
    /// The offset, where the user knows it.
    pub offset_s: Option<f64>,
    /// Let the pace vary, because the takes are two performances of one movement.
    pub warp: bool,
}

#[derive(Debug, Clone)]
pub struct Alignment {
    /// The reference's elapsed time at the take's first frame.
    pub offset_s: f64,
    pub time_map: TimeMap,
    /// Carries the take's world into the reference's.
    pub transform: Transform,
    /// The body of the reference and that of the take on which the fit was made.
    pub bodies: [usize; 2],
    /// The median error that remains, as a share of the reference body's size.
    pub error: f32,
    /// Whether the take's mirror image would fit better.
    pub mirrored: bool,
    /// Reasons to doubt it, a sentence each.
    pub warnings: Vec<String>,
}

impl Alignment {
    /// Moves the take into the reference's world, and gives it the reference's pace. It then starts at `offset_s`.
    pub fn apply(&self, take: &mut Recording) {
        let Transform { rotation, translation, scale } = self.transform;
        take.move_world(Affine3A::from_scale_rotation_translation(Vec3::splat(scale), rotation, translation));
        take.bodies.iter_mut().for_each(|body| body.size *= scale);
        if self.time_map != TimeMap::offset(self.offset_s) {
            retime(take, |time| self.time_map.reference_time(time) - self.offset_s);
        }
    }

    /// Whether the aligned take is near enough to the reference to be the same performance.
    pub fn fits(&self) -> bool {
        self.error <= self.max_error() && !self.mirrored
    }

    fn max_error(&self) -> f32 {
        if self.time_map.is_warp() { MAX_LOOSE_ERROR } else { MAX_ERROR }
    }

    /// Warns if the fit to these pairs leaves more error than it should, and says why.
    fn explain_error(&mut self, pairs: &[Pair], freedom: Freedom, reference: &TimedBody) {
        let (size, ruler) = (reference.body.size, Ruler::of(reference.take, reference.body));
        let better_fit = |pairs: &[Pair], freedom| {
            let transform = rigid::robust_fit(pairs, freedom)?.transform;
            let left = transform.median_error(pairs) / size;
            (left < EXPLAINED * self.error && self.error > ROUNDING).then_some((1.0 / transform.scale, left))
        };
        let error = ruler.length(self.error * size);
        if let Some((_, left)) = better_fit(&rigid::mirrored(pairs), freedom) {
            let (cause, left) = ("the mirror image of this take would fit better", ruler.length(left * size));
            self.warnings.push(format!("{cause}, with a median error of {left} instead of {error}"));
            self.mirrored = true;
        } else if let Some((ratio, left)) = better_fit(pairs, Freedom { scale: true, ..freedom })
            && differs_in_size(ratio)
            && left <= self.max_error()
        {
            let cause = format!("the body is {ratio:.2} times the size of the reference's");
            self.warnings.push(cause + "; add --scale to compare or fuse to allow for that");
        } else if !self.fits() {
            self.warnings.push(format!("the takes do not match: after alignment, the median error is still {error}"));
        }
    }
}

/// Aligns on the reference's longest-seen body that can be aligned, and whichever body of the take fits it best.
pub fn align(reference: &Recording, take: &Recording, options: &AlignOptions) -> Result<Alignment> {
    let mut refusal = None;
    for ours in longest_seen(reference) {
        let outcomes = longest_seen(take).map(|theirs| align_bodies([reference, take], [ours, theirs], options));
        match least_by(outcomes, |outcome| outcome.as_ref().map_or(f32::INFINITY, |alignment| alignment.error)) {
            Some(Ok(alignment)) => return Ok(alignment),
            failed => refusal = refusal.or(failed.and_then(Result::err)),
        }
    }
    Err(refusal.unwrap_or_else(|| Error::new("there is no body to align")).in_file(&take.name))
}

fn longest_seen(take: &Recording) -> impl Iterator<Item = usize> {
    (0..take.bodies.len()).sorted_by_key(|&body| Reverse(take.bodies[body].sample_count())).take(TRIED_BODIES)
}

fn align_bodies(takes: [&Recording; 2], bodies: [usize; 2], options: &AlignOptions) -> Result<Alignment> {
    let (timed, reference) = (TimedBody::both(takes, bodies), &takes[0].name);
    let (seen, mut warnings) = (seen_matches(&timed), Vec::new());
    if let count @ ..MIN_JOINTS = seen.len() {
        let cause = format!("this take has too few joints in common with {reference}: it has {count}");
        let hint = "joints match by name, or by role and side; `skelplay info` lists them";
        return Err(Error::new(format!("{cause}, and a fit needs {MIN_JOINTS}")).hint(hint));
    }
    let freedom = freedom(&timed, options, &mut warnings);
    let timed = timed.map(|one| one.with_matches(seen.iter().copied()));
    let judged = timed.each_ref().map(|one| one.with_matches(spread(0..seen.len(), JUDGED_MATCHES)));
    let found = match options.offset_s {
        Some(offset_s) => Some(TimeMap::offset(offset_s)),
        None if options.warp => warp::find(&judged),
        None => offset::find(&judged, &mut warnings),
    };
    if found.is_none() {
        warnings.push("the takes are too short to align on their motion, so the offset is taken as 0".into());
    }
    let time_map = found.unwrap_or(TimeMap::offset(0.0));
    let (offset_s, size) = (time_map.reference_time(0.0), timed[0].body.size);

    let pairs = sampled_pairs(&timed, &time_map, FITTED_POINTS / seen.len());
    let apart = format!("at an offset of {offset_s} s, this take has no overlap in time with {reference}");
    let Fit { transform, spread: [along, across] } = rigid::robust_fit(&pairs, freedom).ok_or(Error::new(apart))?;
    if across <= COLLINEAR * along.min(size) && !freedom.in_plane && !options.same_space {
        return Err(Error::new("the joints in common are collinear, so no rotation can be fitted"));
    }
    let transform = if options.same_space { Transform::IDENTITY } else { transform };
    let error = transform.median_error(&pairs) / size;
    let mut alignment = Alignment { offset_s, time_map, transform, bodies, error, mirrored: false, warnings };
    alignment.explain_error(&pairs, freedom, &timed[0]);
    Ok(alignment)
}

fn differs_in_size(ratio: f32) -> bool {
    ratio.max(1.0 / ratio) > SIZE_FACTOR
}

/// Gives each frame another elapsed time.
fn retime(take: &mut Recording, elapsed: impl Fn(f64) -> f64) {
    let mut retimed = take.emptied();
    retimed.reading.fps *= take.duration() / (elapsed(take.duration()) - elapsed(0.0));
    take.elapsed().iter().for_each(|&time| _ = retimed.push_frame(take.times()[0] + elapsed(time)));
    std::mem::swap(&mut retimed.bodies, &mut take.bodies);
    std::mem::swap(&mut retimed.warnings, &mut take.warnings);
    *take = retimed;
}

fn freedom(timed: &[TimedBody; 2], options: &AlignOptions, warnings: &mut Vec<String>) -> Freedom {
    let [ours, theirs] = timed.each_ref().map(|one| &one.take.reading);
    let no_common_unit = match (ours.in_metres(), theirs.in_metres()) {
        // Two takes without a unit may still share one, and then their bodies are of about one size.
        (false, false) => differs_in_size(timed[0].body.size / timed[1].body.size),
        (ours, theirs) => ours != theirs,
    };
    if no_common_unit && !options.scale && !options.same_space {
        warnings.push("the takes have no unit in common, so a scale was fitted too".into());
    }
    let flat = [ours, theirs].map(|reading| reading.space == Space::Flat);
    if flat[0] != flat[1] {
        warnings.push("one take is 2D and the other 3D, so the depth of the 3D take counts as error".into());
    }
    Freedom { scale: options.scale || no_common_unit, in_plane: flat == [true; 2] }
}
