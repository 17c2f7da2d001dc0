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

use std::cmp::Reverse;

use super::words::Ruler;
use crate::error::{Error, Result};
use crate::model::stats::spread;
use crate::model::{Recording, Space};
use rigid::Fit;

/// Fewer joints than this leave a turn open.
const LEAST_JOINTS: usize = 3;
/// Points on which the transform is fitted.
const FITTED_POINTS: usize = 50_000;
/// Bodies of each take that are tried, the longest in view first.
const TRIED_BODIES: usize = 4;
/// Points that spread less across their line, as a share of their spread along it or of the body's size, lie on it.
const COLLINEAR: f32 = 0.02;
/// A mirror image or another size fits better if it leaves under this share of the error.
const BETTER: f32 = 0.7;
/// A share of the body's size. A smaller error needs no explanation.
const NEGLIGIBLE: f32 = 1e-3;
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
    let parties = Party::both(takes, bodies);
    let matches = seen_matches(&parties)?;
    let mut warnings = Vec::new();
    let freedom = freedom(&parties, options, &mut warnings);
    let offset_s = options.offset_s.unwrap_or_else(|| {
        let found = offset::find(&parties, &matches, freedom);
        warnings.extend(found.doubt());
        found.seconds()
    });

    let frames = spread(shared_frames(&parties, offset_s), FITTED_POINTS / matches.len());
    let pairs = frames.flat_map(|frame| pairs_at(&parties, &matches, frame, offset_s));
    let pairs: Vec<Pair> = pairs.map(|(_, pair)| pair).collect();
    let Some(Fit { transform, spread: [along, across] }) = rigid::robust_fit(&pairs, freedom) else {
        return Err(Error::new(format!(
            "at an offset of {offset_s} s it has no overlap in time with {}",
            takes[0].name
        )));
    };
    let size = parties[0].body.size;
    if across <= COLLINEAR * along.min(size) && !freedom.in_plane && !options.same_space {
        return Err(Error::new("the joints in common are collinear, so the turn about their line cannot be told"));
    }

    let transform = if options.same_space { Transform::IDENTITY } else { transform };
    let error = transform.median_error(&pairs);
    let misfit = Misfit::find(&pairs, freedom, error, size);
    warnings.extend(misfit.map(|misfit| misfit.describe(error, Ruler::of(takes[0], parties[0].body))));
    let mirrored = matches!(misfit, Some(Misfit::Mirrored { .. }));
    Ok(Alignment { offset_s, transform, bodies, error: error / size, mirrored, warnings })
}

/// Why a fit leaves more error than it should.
#[derive(Clone, Copy)]
enum Misfit {
    Mirrored {
        error: f32,
    },
    /// The take's body is this many times the size of the reference's.
    Size(f32),
    Unexplained,
}

impl Misfit {
    fn find(pairs: &[Pair], freedom: Freedom, error: f32, size: f32) -> Option<Self> {
        let better_fit = |pairs: &[Pair], freedom| {
            let transform = rigid::robust_fit(pairs, freedom)?.transform;
            let left = transform.median_error(pairs);
            (left < BETTER * error && error > NEGLIGIBLE * size).then_some((transform.scale, left))
        };
        if let Some((_, error)) = better_fit(&rigid::mirrored(pairs), freedom) {
            return Some(Self::Mirrored { error });
        }
        match better_fit(pairs, Freedom { scale: true, ..freedom }) {
            Some((scale, left)) if differs_in_size(scale) && left <= MOST_ERROR * size => Some(Self::Size(1.0 / scale)),
            _ => (error > MOST_ERROR * size).then_some(Self::Unexplained),
        }
    }

    fn describe(self, error: f32, ruler: Ruler) -> String {
        let left = ruler.length(error);
        match self {
            Self::Mirrored { error } => {
                format!(
                    "its mirror image would fit better, with a median error of {} instead of {left}",
                    ruler.length(error)
                )
            }
            Self::Size(ratio) => {
                format!(
                    "the body is {ratio:.2} times the size of the reference's; compare and fuse fit that with --scale"
                )
            }
            Self::Unexplained => format!("the takes do not match: a median error of {left} remains"),
        }
    }
}

fn differs_in_size(ratio: f32) -> bool {
    ratio.max(1.0 / ratio) > SIZE_FACTOR
}

/// The matches whose joints are ever present in both takes.
pub(super) fn seen_matches(parties: &[Party; 2]) -> Result<Vec<Match>> {
    let mut found = matches(parties.each_ref().map(|party| &*party.body.skeleton));
    found.retain(|matched| parties.iter().all(|party| party.ever_has(matched)));
    if found.len() < LEAST_JOINTS {
        let (reference, count) = (&parties[0].take.name, found.len());
        let cause = format!("too few joints in common with {reference}: {count}, and a fit needs {LEAST_JOINTS}");
        return Err(Error::new(cause).hint("joints match by name, or by role and side; `skelplay info` lists them"));
    }
    Ok(found)
}

fn freedom(parties: &[Party; 2], options: &AlignOptions, warnings: &mut Vec<String>) -> Freedom {
    let [ours, theirs] = parties.each_ref().map(|party| &party.take.reading);
    let no_common_unit = match (ours.in_metres(), theirs.in_metres()) {
        // Two takes without a unit may still share one, and then their bodies are of about one size.
        (false, false) => differs_in_size(parties[0].body.size / parties[1].body.size),
        (ours, theirs) => ours != theirs,
    };
    if no_common_unit && !options.scale && !options.same_space {
        warnings.push("the takes have no unit in common, so a scale was fitted too".into());
    }
    let flat = [ours, theirs].map(|reading| reading.space == Space::Flat);
    if flat[0] != flat[1] {
        warnings.push("one take is 2D and the other 3D, so depth counts as error".into());
    }
    Freedom { scale: options.scale || no_common_unit, in_plane: flat == [true; 2] }
}
