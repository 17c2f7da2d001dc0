//! Finds the layout of columns that have no names, by scoring every layout with every skeleton that fits the width.

use glam::{Vec2, Vec3};

use super::MAX_JOINT_CELLS;
use super::columns::PointColumns;
use super::layout::{Layout, Order};
use super::numbers::{Numbers, seen_point};
use crate::body::fit::{self, GOOD_MISFIT, WINNING_SHARE};
use crate::body::poses::{self, Poses};
use crate::detect::body::UNCONFIRMED;
use crate::detect::{presets, whole_body};
use crate::error::{Error, Kind, Result};
use crate::model::stats::spread;
use crate::model::{Basis, Skeleton};

const POSES_SCORED: usize = 12;
/// Columns before and after the joints, together.
const MAX_OTHER_COLUMNS: usize = 14;
/// A Kinect tracks six.
const MAX_BODIES_IN_A_ROW: usize = 6;
/// The misfit that is added if every measurement in a row is left unexplained.
const UNEXPLAINED_COST: f32 = 0.3;
/// More measurements than this beside the joints may be a joint that was missed.
const MAX_STRAY_MEASUREMENTS: usize = 2;

#[derive(Debug, Clone)]
pub struct Guess {
    pub layout: Layout,
    pub basis: Basis,
    pub evidence: String,
    /// The first of the four columns of a detector's box.
    pub box_start: Option<usize>,
}

impl Guess {
    pub fn new(layout: Layout, basis: Basis, evidence: impl Into<String>) -> Self {
        Self { layout, basis, evidence: evidence.into(), box_start: None }
    }
}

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
pub fn guess_layout(numbers: &Numbers, given: Option<&Skeleton>) -> Result<Guess> {
    let rows = filled_rows(numbers);
    if rows.is_empty() {
        return Err(Error::of_kind(Kind::NoData, "no data: no row holds the coordinates of joints"));
    }
    let ranked = rank(numbers, given, &rows);
    let Some(best) = ranked.first().filter(|best| best.misfit < GOOD_MISFIT) else { return plainest(numbers, given) };

    let (width, name) = (numbers.width(), &best.skeleton.name);
    let mut close = ranked.iter().take_while(|other| best.misfit > WINNING_SHARE * other.misfit);
    let rival = close.find(|other| !other.coordinates().eq(best.coordinates()));
    let (basis, evidence) = match (best.is_partial, rival) {
        (true, _) if is_one_off_a_preset(width) => return Err(indivisible(width, None)),
        (true, _) => (
            Basis::Unsure,
            format!("the {name} skeleton fits, but leaves {} columns unexplained", best.strays(numbers)),
        ),
        (false, Some(rival)) => (Basis::Unsure, format!("the layout {} fits about as well", rival.layout)),
        (false, None) => (
            Basis::Inferred,
            format!("with this layout, the {width} columns form a {name} skeleton with human proportions"),
        ),
    };
    Ok(Guess { layout: best.layout.clone(), basis, evidence, box_start: best.box_start(numbers) })
}

/// Of the skeletons with the layout's number of joints, or else of those that its first joints may form.
pub fn least_misfit(numbers: &Numbers, layout: &Layout, given: Option<&Skeleton>) -> f32 {
    let (rows, skeletons) = (filled_rows(numbers), given.map_or(presets::all(), std::slice::from_ref));
    let size = |skeleton: &Skeleton| Some(skeleton.joints.len());
    let has_own = skeletons.iter().any(|skeleton| size(skeleton) == layout.joints);
    let fitting = skeletons.iter().filter(|own| size(own) == layout.joints || !has_own && size(own) < layout.joints);
    let first_joints = |skeleton| Layout { joints: size(skeleton), ..layout.clone() };
    let scores = fitting.filter_map(|skeleton| score(numbers, first_joints(skeleton), skeleton, &rows, false));
    scores.map(|scored| scored.misfit).fold(f32::INFINITY, f32::min)
}

/// Some of the rows that have more in them than a clock and an id.
fn filled_rows(numbers: &Numbers) -> Vec<&[f32]> {
    let is_filled = |row: &&[f32]| 10 * row.iter().filter(|value| value.is_normal()).count() > row.len();
    let filled: Vec<&[f32]> = numbers.rows.iter().map(Vec::as_slice).filter(is_filled).collect();
    spread(0..filled.len(), 2 * POSES_SCORED).map(|row| filled[row]).collect()
}

/// Every layout with every skeleton that it has room for, the most like a person first.
fn rank<'a>(numbers: &Numbers, given: Option<&'a Skeleton>, rows: &[&[f32]]) -> Vec<Scored<'a>> {
    let mut ranked: Vec<Scored> = Vec::new();
    for skeleton in given.map_or(presets::all(), std::slice::from_ref) {
        let layouts = candidates(numbers.width(), skeleton.joints.len()).flat_map(|layout| numbers.readings(&layout));
        ranked.extend(layouts.filter_map(|layout| score(numbers, layout, skeleton, rows, true)));
    }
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
        let strays = |columns: std::ops::Range<usize>| columns.filter(|column| numbers.has_fractions(*column)).count();
        let end = self.layout.skip + self.points.len() * self.layout.cells.len();
        strays(0..self.box_start(numbers).unwrap_or(self.layout.skip)) + strays(end..numbers.width())
    }

    /// A detector's score may stand between its box and its points.
    fn box_start(&self, numbers: &Numbers) -> Option<usize> {
        let mut starts = [4, 5].into_iter().filter_map(|size| self.layout.skip.checked_sub(size));
        starts.find(|start| self.has_box_at(*start, numbers))
    }

    /// Whether four columns are mostly a box round the points: a centre or a corner, and then a size or a corner.
    fn has_box_at(&self, start: usize, numbers: &Numbers) -> bool {
        let is_box = |row: &&[f32]| {
            let pose: Vec<Vec3> = self.points.iter().map(|point| seen_point(row, point)).collect();
            let [first, second] = [start, start + 2].map(|at| Vec2::new(row[at], row[at + 1]));
            poses::bounds(&pose).map(|corners| corners.map(Vec3::truncate)).is_some_and(|[low, high]| {
                let is_near = |a: Vec2, b: Vec2| 2.0 * a.distance(b) < low.distance(high);
                (is_near(first, low) || is_near(first, low.midpoint(high)))
                    && (is_near(second, high) || is_near(second, high - low))
            })
        };
        let rows = filled_rows(numbers);
        2 * rows.iter().copied().filter(is_box).count() > rows.len()
    }
}

/// Takes the worst misfit among the layout's bodies. With `is_whole`, the layout has to account for the whole row.
fn score<'a>(
    numbers: &Numbers,
    layout: Layout,
    skeleton: &'a Skeleton,
    rows: &[&[f32]],
    is_whole: bool,
) -> Option<Scored<'a>> {
    let points = layout.columns(numbers.width()).ok()?.points;
    let misfits = points.chunks(skeleton.joints.len()).filter_map(|body| {
        let poses = rows.iter().map(|row| body.iter().map(|point| seen_point(row, point)).collect());
        let poses = Poses::choose(poses, POSES_SCORED);
        (!poses.is_empty()).then(|| fit::best_misfit(skeleton, &poses).unwrap_or(f32::INFINITY))
    });
    let measured = (0..numbers.width()).filter(|&column| numbers.is_measured(column)).count().max(1);
    let explained = points.iter().flat_map(PointColumns::all).filter(|&column| numbers.is_measured(column)).count();
    let unexplained = if is_whole { 1.0 - explained as f32 / measured as f32 } else { 0.0 };
    let misfit = misfits.reduce(f32::max)? + UNEXPLAINED_COST * unexplained;
    Some(Scored { misfit, layout, points, skeleton, is_partial: false })
}

/// Every layout of about this width, with cells still to be named.
fn candidates(width: usize, joints: usize) -> impl Iterator<Item = Layout> {
    let shapes = (1..=MAX_BODIES_IN_A_ROW).flat_map(|bodies| (2..=MAX_JOINT_CELLS).map(move |stride| (bodies, stride)));
    shapes.flat_map(move |(bodies, stride)| {
        // Cells that come before each x count as the previous joint's, so the last joint may be short of them.
        let spare = width.checked_sub(joints * bodies * stride).filter(|spare| *spare <= MAX_OTHER_COLUMNS);
        let skips = spare.into_iter().flat_map(move |spare| {
            let planar = (0..=spare).filter(move |_| stride <= 4).map(|skip| (skip, Order::Planar));
            (0..=spare + stride - 2).map(|skip| (skip, Order::Interleaved)).chain(planar)
        });
        skips.map(move |(skip, order)| Layout { bodies, order, ..Layout::new(skip, "_".repeat(stride), joints) })
    })
}

/// With no skeleton to confirm it, the simplest layout that takes in every measurement.
fn plainest(numbers: &Numbers, given: Option<&Skeleton>) -> Result<Guess> {
    const MAX_LEADING_COLUMNS: usize = 3;
    let width = numbers.width();
    let may_lead = |column: &usize| numbers.rises(*column) || !numbers.is_measured(*column);
    let leading = (0..width.min(MAX_LEADING_COLUMNS)).take_while(may_lead).count();
    let is_wanted = |layout: &Layout| match given {
        Some(skeleton) => layout.joints == Some(skeleton.joints.len()),
        // Any even width divides into pairs.
        None => layout.cells != "xy" || !is_one_off_a_preset(width),
    };
    let shapes = [4, 3, 2].into_iter().flat_map(|stride| (0..=leading).rev().map(move |skip| (stride, skip)));
    let by_shape = || {
        shapes
            .filter(|(stride, skip)| width > *skip && (width - skip).is_multiple_of(*stride))
            .flat_map(|(stride, skip)| {
                numbers.readings(&Layout::new(skip, "_".repeat(stride), (width - skip) / stride))
            })
            .find(|layout| !layout.cells.contains('_') && is_wanted(layout))
    };
    let layout = (0..=leading)
        .find_map(|skip| partly_scored(numbers, skip))
        .filter(is_wanted)
        .or_else(by_shape)
        .ok_or_else(|| indivisible(width, given))?;
    Ok(match given {
        Some(_) => {
            Guess::new(layout, Basis::Inferred, "the number of columns matches the joints of the given skeleton")
        }
        None => Guess::new(layout, Basis::Unsure, UNCONFIRMED),
    })
}

/// MediaPipe Holistic gives a visibility for the body's joints alone, and scripts save all its parts in one row.
pub fn partly_scored(numbers: &Numbers, skip: usize) -> Option<Layout> {
    let sizes = whole_body::sizes().filter(|(body, all)| skip + 3 * all + body == numbers.width());
    let mut layouts = sizes.map(|(body, all)| Layout { scored: Some(body), ..Layout::new(skip, "xyzc", all) });
    layouts.find(|layout| {
        let body = Layout { joints: layout.scored, ..layout.clone() };
        numbers.values(&body, 3).all(|score| (0.0..=1.0).contains(&score))
            && least_misfit(numbers, &body, None) < GOOD_MISFIT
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
