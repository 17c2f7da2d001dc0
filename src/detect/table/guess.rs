//! Finds the layout of columns that have no names, by scoring every layout with every skeleton that fits the width.

use glam::{Vec2, Vec3};
use itertools::Itertools;
use rayon::prelude::*;

use super::MAX_JOINT_CELLS;
use super::columns::{Columns, PointColumns};
use super::confidence::MAX_PROBABILITY;
use super::layout::{Layout, Order};
use super::numbers::Numbers;
use super::sample::Sample;
use crate::body::fit::{self, GOOD_MISFIT, WINNING_SHARE};
use crate::body::poses::{self, Poses};
use crate::detect::body::UNCONFIRMED;
use crate::detect::verdict::Verdict;
use crate::detect::{presets, whole_body};
use crate::error::{Error, Kind, Result};
use crate::model::stats::spread;
use crate::model::{Basis, INFERRED, Skeleton};

const POSES_SCORED: usize = 12;
/// Columns before and after the joints, together.
const MAX_OTHER_COLUMNS: usize = 14;
/// The frame, time and id that may come before joints whose shape confirms nothing.
pub const MAX_LEADING_COLUMNS: usize = 3;
/// A Kinect tracks six.
const MAX_BODIES_IN_A_ROW: usize = 6;
/// The misfit that is added if every measurement in a row is left unexplained.
const UNEXPLAINED_COST: f32 = 0.3;
/// More measurements than this beside the joints may be a joint that was missed.
const MAX_STRAY_MEASUREMENTS: usize = 2;

/// A layout, and how unlike a person it makes a skeleton.
struct Scored<'a> {
    misfit: f32,
    layout: Layout,
    points: Vec<PointColumns>,
    skeleton: &'a Skeleton,
    /// Whether it leaves enough measurements over for another joint.
    is_partial: bool,
}

/// `given` is the user's skeleton, which then is the only one tried.
pub fn guess_layout(numbers: &Numbers, given: Option<&Skeleton>) -> Result<Verdict<Layout>> {
    let mut guess = best_layout(numbers, given)?;
    if guess.value.cells == "xyz" && fits_better_flat(numbers, &guess.value, given) {
        guess.value.cells = "xyc".into();
    }
    Ok(guess)
}

fn best_layout(numbers: &Numbers, given: Option<&Skeleton>) -> Result<Verdict<Layout>> {
    if numbers.filled_rows.is_empty() {
        return Err(Error::of_kind(Kind::NoData, "no data: no row holds the coordinates of joints"));
    }
    let ranked = rank(numbers, given);
    let Some(best) = ranked.first().filter(|best| best.misfit < GOOD_MISFIT) else { return plainest(numbers, given) };

    let (width, name) = (numbers.width(), &best.skeleton.name);
    let mut close = ranked.iter().take_while(|other| best.misfit > WINNING_SHARE * other.misfit);
    let rival = close.find(|other| !other.coordinates().eq(best.coordinates()));
    let verdict = |basis, evidence: String| Ok(Verdict::new(best.layout.clone(), basis, evidence));
    if best.is_partial && is_one_off_a_preset(width) {
        Err(indivisible(width, None))
    } else if best.is_partial {
        let strays = best.strays(numbers);
        verdict(Basis::Unsure, format!("the {name} skeleton fits, but leaves {strays} columns unexplained"))
    } else if let Some(rival) = rival {
        verdict(Basis::Unsure, format!("the layout {} fits about as well", rival.layout))
    } else {
        let evidence = format!("with this layout, the {width} columns form a {name} skeleton with human proportions");
        verdict(Basis::Inferred, evidence)
    }
}

/// Whether the layout's joints, or the first of them, form a skeleton.
pub fn is_human(numbers: &Numbers, layout: &Layout, given: Option<&Skeleton>) -> bool {
    layout.columns(numbers.width()).is_ok_and(|own| least_misfit(numbers, &own.points, given, f32::MIN) < GOOD_MISFIT)
}

/// Whether each joint's third value is a probability, without which the joints are more like a person's.
pub fn fits_better_flat(numbers: &Numbers, layout: &Layout, given: Option<&Skeleton>) -> bool {
    let Ok(Columns { points: flat, .. }) = layout.with_cells("xyc").columns(numbers.width()) else { return false };
    let solid = flat.iter().map(|point| PointColumns { z: point.confidence, ..point.clone() }).collect_vec();
    let is_better = |least| {
        let [flat, solid] = [&flat, &solid].map(|points| least_misfit(numbers, points, given, least));
        flat < GOOD_MISFIT.min(WINNING_SHARE * solid)
    };
    // A tracker puts the joints that are out of view anywhere, so the others are also judged alone.
    numbers.are_within(layout, 2, MAX_PROBABILITY) && (is_better(0.0) || is_better(INFERRED))
}

/// Of the skeletons with so many joints, or else of those that the first points may form.
fn least_misfit(numbers: &Numbers, points: &[PointColumns], given: Option<&Skeleton>, least_score: f32) -> f32 {
    let skeletons = given.map_or(presets::all(), std::slice::from_ref);
    let smallest = if skeletons.iter().any(|own| own.joints.len() == points.len()) { points.len() } else { 0 };
    let fitting = skeletons.iter().filter(|own| (smallest..=points.len()).contains(&own.joints.len()));
    let misfits = fitting.filter_map(|own| misfit(numbers, &points[..own.joints.len()], own, least_score));
    misfits.fold(f32::INFINITY, f32::min)
}

/// The worst among the bodies that share these points. `None` where none is seen.
fn misfit(numbers: &Numbers, points: &[PointColumns], skeleton: &Skeleton, least_score: f32) -> Option<f32> {
    let bodies = points.chunks(skeleton.joints.len()).map(|body| numbers.poses(body, least_score));
    let seen = bodies.map(|poses| Poses::choose(poses, POSES_SCORED)).filter(|poses| !poses.is_empty());
    seen.map(|poses| fit::best_misfit(skeleton, &poses).unwrap_or(f32::INFINITY)).reduce(f32::max)
}

/// Every layout with every skeleton that it has room for, the most like a person first.
fn rank<'a>(numbers: &Numbers, given: Option<&'a Skeleton>) -> Vec<Scored<'a>> {
    let with_layouts = |skeleton: &'a Skeleton| {
        let layouts = candidates(numbers.width(), skeleton.joints.len()).into_iter();
        layouts.flat_map(|own| numbers.readings(&own)).filter_map(move |layout| score(numbers, layout, skeleton))
    };
    let skeletons = given.map_or(presets::all(), std::slice::from_ref);
    let mut ranked: Vec<Scored> = skeletons.par_iter().flat_map_iter(with_layouts).collect();
    for scored in ranked.iter_mut().filter(|scored| scored.misfit < GOOD_MISFIT) {
        scored.is_partial = given.is_none() && scored.strays(numbers) > MAX_STRAY_MEASUREMENTS;
    }
    // A part of a body fits as well as the whole does.
    if ranked.iter().any(|scored| scored.misfit < GOOD_MISFIT && !scored.is_partial) {
        ranked.retain(|scored| !scored.is_partial);
    }
    ranked.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
    ranked
}

impl Scored<'_> {
    fn coordinates(&self) -> impl Iterator<Item = usize> {
        self.points.iter().flat_map(PointColumns::coordinates)
    }

    /// The measurements before the first joint's columns and after the last one's, but for a detector's box.
    fn strays(&self, numbers: &Numbers) -> usize {
        let start = box_start(numbers.sample, self.layout.skip, &self.points).unwrap_or(self.layout.skip);
        let end = self.layout.skip + self.points.len() * self.layout.cells.len();
        (0..start).chain(end..numbers.width()).filter(|column| numbers.sample.has_fractions(*column)).count()
    }
}

/// The first of four columns that are mostly a detector's box round the points: a centre or a corner, and then a size
/// or a corner. Its score may stand between the box and the column `skip`.
pub fn box_start(sample: &Sample, skip: usize, points: &[PointColumns]) -> Option<usize> {
    let is_box = |row: usize, start: usize| {
        let pose = points.iter().map(|point| sample.seen_point(row, point).as_vec3()).collect_vec();
        let [low, high] = poses::bounds(&pose)?.map(Vec3::truncate);
        let [first, second] = [0, 2].map(|x| Vec2::from([x, x + 1].map(|at| sample.value(row, start + at) as f32)));
        let is_near = |a: Vec2, b: Vec2| 2.0 * a.distance(b) < low.distance(high);
        let starts_right = is_near(first, low) || is_near(first, low.midpoint(high));
        Some(starts_right && (is_near(second, high) || is_near(second, high - low)))
    };
    [4, 5].into_iter().filter_map(|size| skip.checked_sub(size)).find(|start| {
        let votes = spread(0..sample.row_count(), 2 * POSES_SCORED).filter_map(|row| is_box(row, *start)).counts();
        votes.get(&true) > votes.get(&false)
    })
}

/// A layout has to account for the whole row.
fn score<'a>(numbers: &Numbers, layout: Layout, skeleton: &'a Skeleton) -> Option<Scored<'a>> {
    let points = layout.columns(numbers.width()).ok()?.points;
    let measured = (0..numbers.width()).filter(|&column| numbers.is_measured(column)).count().max(1);
    let explained = points.iter().flat_map(PointColumns::all).filter(|&column| numbers.is_measured(column)).count();
    let unexplained = 1.0 - explained as f32 / measured as f32;
    let misfit = misfit(numbers, &points, skeleton, f32::MIN)? + UNEXPLAINED_COST * unexplained;
    Some(Scored { misfit, layout, points, skeleton, is_partial: false })
}

/// Every layout of about this width, with cells still to be named.
fn candidates(width: usize, joints: usize) -> Vec<Layout> {
    let mut layouts = Vec::new();
    for (bodies, stride) in (1..=MAX_BODIES_IN_A_ROW).cartesian_product(2..=MAX_JOINT_CELLS) {
        if let Some(spare @ ..=MAX_OTHER_COLUMNS) = width.checked_sub(joints * bodies * stride) {
            let layout = |skip, order| Layout { bodies, order, ..Layout::new(skip, "_".repeat(stride), joints) };
            // Cells that come before each x count as the previous joint's, so the last joint may be short of them.
            layouts.extend((0..=spare + stride - 2).map(|skip| layout(skip, Order::Interleaved)));
            layouts.extend((0..=spare).filter(|_| stride <= 4).map(|skip| layout(skip, Order::Planar)));
        }
    }
    layouts
}

/// With no skeleton to confirm it, the simplest layout that takes in every measurement.
fn plainest(numbers: &Numbers, given: Option<&Skeleton>) -> Result<Verdict<Layout>> {
    let (width, sample) = (numbers.width(), numbers.sample);
    let may_lead =
        |own: &usize| sample.row_count() > 2 && sample.values(*own).is_sorted() || !numbers.is_measured(*own);
    let leading = (0..width.min(MAX_LEADING_COLUMNS)).take_while(may_lead).count();
    let is_wanted = |layout: &Layout| match given {
        Some(skeleton) => layout.joints == Some(skeleton.joints.len()),
        // Any even width divides into pairs.
        None => layout.cells != "xy" || !is_one_off_a_preset(width),
    };
    let shapes = [4, 3, 2].into_iter().cartesian_product((0..=leading).rev());
    let dividing = shapes.filter(|(stride, skip)| width > *skip && (width - skip).is_multiple_of(*stride));
    let layouts = dividing.map(|(stride, skip)| Layout::new(skip, "_".repeat(stride), (width - skip) / stride));
    let whole = layouts.flat_map(|layout| numbers.readings(&layout)).filter(|layout| !layout.cells.contains('_'));
    let holistic = (0..=leading).find_map(|skip| partly_scored(numbers, skip));
    let layout = holistic.into_iter().chain(whole).find(is_wanted).ok_or_else(|| indivisible(width, given))?;
    let matches = "the number of columns matches the joints of the given skeleton";
    let (basis, evidence) = if given.is_some() { (Basis::Inferred, matches) } else { (Basis::Unsure, UNCONFIRMED) };
    Ok(Verdict::new(layout, basis, evidence))
}

/// MediaPipe Holistic gives a visibility for the body's joints alone, and scripts save all its parts in one row.
pub fn partly_scored(numbers: &Numbers, skip: usize) -> Option<Layout> {
    let sizes = whole_body::sizes().filter(|(body, all)| skip + 3 * all + body == numbers.width());
    let mut layouts = sizes.map(|(body, all)| Layout { scored: Some(body), ..Layout::new(skip, "xyzc", all) });
    layouts.find(|layout| {
        let body = Layout { joints: layout.scored, ..layout.clone() };
        numbers.are_within(&body, 3, 1.0) && is_human(numbers, &body, None)
    })
}

/// Whether a table looks like a preset's that has lost a column.
fn is_one_off_a_preset(width: usize) -> bool {
    presets::all().iter().any(|preset| 3 * preset.joints.len() == width + 1)
}

fn indivisible(width: usize, given: Option<&Skeleton>) -> Error {
    let columns = |skeleton: &Skeleton| 3 * skeleton.joints.len();
    let nearest = given.or_else(|| presets::all().iter().min_by_key(|preset| columns(preset).abs_diff(width)));
    let nearest = nearest
        .map(|skeleton| format!("the nearest layout is {}, with {} columns; ", skeleton.name, columns(skeleton)));
    Error::new(format!("{width} columns do not divide into the coordinates of joints"))
        .hint(format!("{}describe the columns with --layout", nearest.unwrap_or_default()))
}
