//! Brings a take onto a reference: a time map and one transform in space. `docs/compare.md` has the method.

mod correlation;
mod drift;
mod dtw;
mod matching;
mod misfit;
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

pub(super) use matching::{Match, matches};
pub use partners::{partner, partners};
pub use rigid::Transform;
pub(super) use rigid::{Freedom, Pair, fit};
pub use same_space::{share_axes, share_names, share_reading};
pub use time_map::TimeMap;
pub(super) use timed_body::{TimedBody, pairs_at, shared_frames};

use std::cmp::Reverse;

use super::words::Ruler;
use crate::error::{Error, Result};
use crate::model::stats::spread;
use crate::model::{Recording, Space};
use misfit::{Misfit, differs_in_size};
use offset::Doubt;
use rigid::Fit;
use trial::Search;

/// Fewer joints than this leave a turn open.
const LEAST_JOINTS: usize = 3;
/// Points on which the transform is fitted.
const FITTED_POINTS: usize = 50_000;
/// Bodies of each take that are tried, the longest in view first.
const TRIED_BODIES: usize = 4;
/// Points that spread less across their line, as a share of their spread along it or of the body's size, lie on it.
const COLLINEAR: f32 = 0.02;
/// Matches on which the time map is found, so that the cost does not grow with the joints.
const JUDGED_MATCHES: usize = 32;
/// Shares of the body's size. With a larger median error the takes do not show the same performance, or, where they
/// are warped, the same movement.
const MOST_ERROR: f32 = 0.1;
const MOST_WARPED_ERROR: f32 = 0.2;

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
        take.move_world(glam::Affine3A::from_scale_rotation_translation(
            glam::Vec3::splat(scale),
            rotation,
            translation,
        ));
        take.bodies.iter_mut().for_each(|body| body.size *= scale);
        if self.time_map != TimeMap::offset(self.offset_s) {
            retime(take, |time| self.time_map.reference_time(time) - self.offset_s);
        }
    }

    /// Whether the aligned take is near enough to the reference to be the same performance.
    pub fn fits(&self) -> bool {
        self.error <= most_error(&self.time_map) && !self.mirrored
    }
}

/// Aligns on the reference's longest-seen body that can be aligned, and whichever body of the take fits it best.
pub fn align(reference: &Recording, take: &Recording, options: &AlignOptions) -> Result<Alignment> {
    let error = |outcome: &Result<Alignment>| outcome.as_ref().map_or(f32::INFINITY, |alignment| alignment.error);
    let mut refusal = None;
    for ours in longest_seen(reference) {
        let outcomes = longest_seen(take).map(|theirs| align_bodies([reference, take], [ours, theirs], options));
        match outcomes.min_by(|a, b| error(a).total_cmp(&error(b))) {
            Some(Ok(alignment)) => return Ok(alignment),
            failed => refusal = refusal.or(failed.and_then(Result::err)),
        }
    }
    Err(refusal.unwrap_or_else(|| Error::new("there is no body to align")).in_file(&take.name))
}

fn longest_seen(take: &Recording) -> impl Iterator<Item = usize> {
    let mut bodies: Vec<usize> = (0..take.bodies.len()).collect();
    bodies.sort_by_key(|&body| Reverse(take.bodies[body].sample_count()));
    bodies.into_iter().take(TRIED_BODIES)
}

fn align_bodies(takes: [&Recording; 2], bodies: [usize; 2], options: &AlignOptions) -> Result<Alignment> {
    let timed = TimedBody::both(takes, bodies);
    let matches = seen_matches(&timed)?;
    let mut warnings = Vec::new();
    let freedom = freedom(&timed, options, &mut warnings);
    let (time_map, doubt) = time_map(&timed, &matches, freedom, options);
    warnings.extend(doubt.map(Doubt::describe));
    let offset_s = time_map.reference_time(0.0);

    let frames = spread(shared_frames(&timed, &time_map), FITTED_POINTS / matches.len());
    let pairs = frames.flat_map(|frame| pairs_at(&timed, &matches, frame, &time_map));
    let pairs: Vec<Pair> = pairs.map(|(_, pair)| pair).collect();
    let Some(Fit { transform, spread: [along, across] }) = rigid::robust_fit(&pairs, freedom) else {
        return Err(Error::new(format!(
            "at an offset of {offset_s} s, this take has no overlap in time with {}",
            takes[0].name
        )));
    };
    let size = timed[0].body.size;
    if across <= COLLINEAR * along.min(size) && !freedom.in_plane && !options.same_space {
        return Err(Error::new("the joints in common are collinear, so no rotation can be fitted"));
    }

    let transform = if options.same_space { Transform::IDENTITY } else { transform };
    let error = transform.median_error(&pairs);
    let misfit = Misfit::find(&pairs, freedom, error, size, most_error(&time_map));
    warnings.extend(misfit.map(|misfit| misfit.describe(error, Ruler::of(takes[0], timed[0].body))));
    let mirrored = matches!(misfit, Some(Misfit::Mirrored { .. }));
    Ok(Alignment { offset_s, time_map, transform, bodies, error: error / size, mirrored, warnings })
}

fn time_map(
    timed: &[TimedBody; 2],
    matches: &[Match],
    freedom: Freedom,
    options: &AlignOptions,
) -> (TimeMap, Option<Doubt>) {
    let matches: Vec<Match> = spread(0..matches.len(), JUDGED_MATCHES).map(|index| matches[index].clone()).collect();
    match options.offset_s {
        Some(offset_s) => (TimeMap::offset(offset_s), None),
        None if options.warp => {
            warp::find(timed, &matches).map_or((TimeMap::offset(0.0), Some(Doubt::TooShort)), |map| (map, None))
        }
        None => offset::find(Search { timed, matches: &matches, freedom, step: signal::step(timed) }),
    }
}

fn most_error(time_map: &TimeMap) -> f32 {
    if time_map.is_warp() { MOST_WARPED_ERROR } else { MOST_ERROR }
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

/// The matches whose joints are ever present in both takes.
fn seen_matches(timed: &[TimedBody; 2]) -> Result<Vec<Match>> {
    let mut found = matches(timed.each_ref().map(|one| &*one.body.skeleton));
    found.retain(|matched| timed.iter().all(|one| one.ever_has(matched)));
    if found.len() < LEAST_JOINTS {
        let (reference, count) = (&timed[0].take.name, found.len());
        let cause = format!(
            "this take has too few joints in common with {reference}: it has {count}, and a fit needs {LEAST_JOINTS}"
        );
        return Err(Error::new(cause).hint("joints match by name, or by role and side; `skelplay info` lists them"));
    }
    Ok(found)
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
