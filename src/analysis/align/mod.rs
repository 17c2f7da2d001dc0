//! Brings a take onto a reference: one offset in time and one transform in space. `docs/fusion.md` has the method.

mod correlation;
mod matching;
mod offset;
mod party;
mod rigid;
mod signal;
#[cfg(test)]
mod tests;

pub(super) use matching::{Match, matches};
pub(super) use party::{Party, pairs_at, shared_frames};
pub use rigid::Transform;
pub(super) use rigid::{Freedom, Pair, fit};

use super::words::{self, Ruler};
use crate::error::{Error, Result};
use crate::model::stats::spread;
use crate::model::{Body, Recording, Space};
use offset::Offset;

/// Fewer joints than this leave a turn open.
const LEAST_JOINTS: usize = 3;
/// Points on which the transform is fitted.
const FITTED_POINTS: usize = 50_000;
/// Bodies of the other take that are tried, the longest in view first.
const TRIED_BODIES: usize = 4;
/// Points that spread less across their line, as a share of their spread along it or of the body's size, lie on it.
const COLLINEAR: f32 = 0.02;
/// A mirror image fits better if it leaves under this share of the error.
const MIRROR_GAIN: f32 = 0.7;
/// Bodies differ in size if a fitted scale is further than this factor from 1.
const SIZE_FACTOR: f32 = 1.15;
/// A share of the body's size. With a larger median error the takes do not show the same thing.
const MOST_ERROR: f32 = 0.1;

#[derive(Debug, Clone, Copy, Default)]
pub struct AlignOptions {
    /// Fit a scale as well.
    pub scale: bool,
    /// Fit no transform, because the takes are in one space.
    pub same_space: bool,
    /// The offset, where the user knows it.
    pub offset_s: Option<f64>,
}

#[derive(Debug, Clone)]
pub struct Alignment {
    /// The reference's elapsed time is the take's plus this.
    pub offset_s: f64,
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
    /// Moves the take into the reference's world. Its clock stays.
    pub fn apply(&self, take: &mut Recording) {
        for body in &mut take.bodies {
            body.map_points(|point| self.transform.apply(point));
            body.size *= self.transform.scale;
        }
    }

    /// Whether the aligned take is near enough to the reference to be the same performance.
    pub fn fits(&self) -> bool {
        self.error <= MOST_ERROR && !self.mirrored
    }
}

/// Aligns on the reference's longest-seen body and whichever body of the take fits it best.
pub fn align(reference: &Recording, take: &Recording, options: &AlignOptions) -> Result<Alignment> {
    let ours = longest_first(reference).into_iter().next();
    let tried = longest_first(take).into_iter().take(TRIED_BODIES);
    let outcomes = tried.filter_map(|theirs| Some(align_bodies([reference, take], [ours?, theirs], options)));
    let error = |outcome: &Result<Alignment>| outcome.as_ref().map_or(f32::INFINITY, |alignment| alignment.error);
    let best = outcomes.min_by(|a, b| error(a).total_cmp(&error(b)));
    best.unwrap_or_else(|| Err(Error::new("there is no body to align"))).map_err(|error| error.in_file(&take.name))
}

fn longest_first(take: &Recording) -> Vec<usize> {
    let mut bodies: Vec<usize> = (0..take.bodies.len()).collect();
    bodies.sort_by_key(|&body| std::cmp::Reverse(take.bodies[body].sample_count()));
    bodies
}

fn align_bodies(takes: [&Recording; 2], bodies: [usize; 2], options: &AlignOptions) -> Result<Alignment> {
    let parties = Party::both(takes, bodies);
    let matches = seen_matches(&parties)?;
    let mut warnings = Vec::new();
    let freedom = freedom(&parties, options, &mut warnings);
    let offset_s =
        options.offset_s.unwrap_or_else(|| offset_s(offset::find(&parties, &matches, freedom), &mut warnings));

    let frames = spread(shared_frames(&parties, offset_s), FITTED_POINTS / matches.len());
    let pairs: Vec<Pair> =
        frames.flat_map(|frame| pairs_at(&parties, &matches, frame, offset_s)).map(|(_, pair)| pair).collect();
    let apart =
        || Error::new(format!("at an offset of {offset_s:.3} s it has no overlap in time with {}", takes[0].name));
    let fitted = rigid::robust_fit(&pairs, freedom).ok_or_else(apart)?;
    let ([along, across], size) = (fitted.spread, parties[0].body.size);
    let transform = if options.same_space { Transform::IDENTITY } else { fitted.transform };
    if across <= COLLINEAR * along.min(size) && !freedom.in_plane && !options.same_space {
        return Err(Error::new("the joints in common are collinear, so the turn about their line cannot be told"));
    }

    let error = transform.median_error(&pairs);
    let length = |length| Ruler::of(takes[0], parties[0].body).length(length);
    let images = rigid::mirrored(&pairs);
    let mirror_error = rigid::robust_fit(&images, freedom).map_or(error, |fit| fit.transform.median_error(&images));
    let mirrored = mirror_error < MIRROR_GAIN * error && error > 1e-3 * size;
    if mirrored {
        let (better, worse) = (length(mirror_error), length(error));
        warnings.push(format!("its mirror image would fit better, with a median error of {better} instead of {worse}"));
    } else if error > MOST_ERROR * size {
        warnings.push(format!("the takes do not match: a median error of {} remains", length(error)));
    }
    let scale = fit(&pairs, Freedom { scale: true, ..freedom }).map_or(1.0, |fit| fit.transform.scale);
    if !freedom.scale && !mirrored && scale.max(1.0 / scale) > SIZE_FACTOR {
        warnings
            .push(format!("the body is {:.2} times the size of the reference's; --scale fits that too", 1.0 / scale));
    }
    Ok(Alignment { offset_s, transform, bodies, error: error / size, mirrored, warnings })
}

/// The matches whose joints are ever present in both takes.
pub(super) fn seen_matches(parties: &[Party; 2]) -> Result<Vec<Match>> {
    let is_seen = |body: &Body, joint: usize| body.frames().any(|frame| body.point(frame, joint).is_some());
    let mut found = matches(parties.each_ref().map(|party| &*party.body.skeleton));
    found.retain(|matched| {
        parties
            .iter()
            .zip(&matched.joints)
            .all(|(party, joints)| joints.iter().all(|&joint| is_seen(party.body, joint)))
    });
    if found.len() < LEAST_JOINTS {
        let cause = format!(
            "too few joints in common with {}: {}, and a fit needs {LEAST_JOINTS}",
            parties[0].take.name,
            found.len()
        );
        return Err(Error::new(cause).hint("joints match by name, or by role and side; `skelplay info` lists them"));
    }
    Ok(found)
}

fn freedom(parties: &[Party; 2], options: &AlignOptions, warnings: &mut Vec<String>) -> Freedom {
    let [ours, theirs] = parties.each_ref().map(|party| &party.take.reading);
    let ratio = parties[0].body.size / parties[1].body.size;
    // Two takes without a unit may still share one, and then their bodies are of about one size.
    let no_common_unit =
        ours.in_metres() != theirs.in_metres() || (!ours.in_metres() && ratio.max(1.0 / ratio) > SIZE_FACTOR);
    if no_common_unit && !options.scale {
        warnings.push("the takes have no unit in common, so a scale was fitted too".into());
    }
    let flat = [ours, theirs].map(|reading| reading.space == Space::Flat);
    if flat[0] != flat[1] {
        warnings.push("one take is 2D and the other 3D, so depth counts as error".into());
    }
    Freedom { scale: options.scale || no_common_unit, in_plane: flat == [true; 2] }
}

fn offset_s(found: Offset, warnings: &mut Vec<String>) -> f64 {
    let (offset_s, doubt) = match found {
        Offset::Clear(offset_s) => return offset_s,
        Offset::Ambiguous(best, rival) => {
            let cycle = words::seconds((rival - best).abs());
            (
                best,
                format!(
                    "the offset is ambiguous: the movement repeats after {cycle}, so {rival:.3} s fits about as well"
                ),
            )
        }
        Offset::Unalike(best) => {
            (best, "the takes move alike at no offset, so they may have no overlap in time".into())
        }
        Offset::NoMotion(side) => {
            (0.0, format!("{} has no motion to align on, so the offset is taken as 0", ["the reference", "it"][side]))
        }
        Offset::TooShort => {
            (0.0, "the takes have too little motion in common to align on, so the offset is taken as 0".into())
        }
    };
    warnings.push(doubt);
    offset_s
}
