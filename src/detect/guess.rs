//! Finds the layout of columns that have no names, by scoring every layout with every skeleton that fits the width.

use super::columns::PointColumns;
use super::fit::{self, GOOD_MISFIT, WINNING_SHARE};
use super::layout::{Layout, Order};
use super::numbers::{Numbers, seen_point};
use super::poses::Poses;
use super::presets;
use crate::error::{Error, Kind, Result};
use crate::model::stats::spread;
use crate::model::{Basis, Skeleton};

pub const UNCONFIRMED: &str = "the columns have no names and fit no known skeleton";

const POSES_SCORED: usize = 12;
/// A position with a quaternion, two pixel pairs, a state and an index.
const MAX_STRIDE: usize = 14;
/// Columns before and after the joints, together.
const MAX_OTHER_COLUMNS: usize = 14;
/// A Kinect tracks six.
const MAX_BODIES_IN_A_ROW: usize = 6;
/// The misfit that is added if every measurement in a row is left unexplained.
const UNEXPLAINED_COST: f32 = 0.3;
/// More measurements than this beside the joints may be a joint that was missed.
const MAX_STRAY_MEASUREMENTS: usize = 2;

pub struct Guess {
    pub layout: Layout,
    pub basis: Basis,
    pub evidence: String,
}

impl Guess {
    /// What `--layout` spells.
    pub fn given(layout: &Layout) -> Self {
        Self { layout: layout.clone(), basis: Basis::Flag, evidence: "given with --layout".into() }
    }
}

/// A layout, and how unlike a person it makes a skeleton.
struct Scored<'a> {
    misfit: f32,
    layout: Layout,
    points: Vec<PointColumns>,
    skeleton: &'a Skeleton,
}

/// `given` is the user's skeleton, which then is the only one tried.
pub fn guess_layout(numbers: &Numbers, given: Option<&Skeleton>) -> Result<Guess> {
    let filled: Vec<&[f32]> = numbers.rows.iter().map(Vec::as_slice).filter(|row| is_filled(row)).collect();
    if filled.is_empty() {
        return Err(Error::of_kind(Kind::NoData, "no data: no row holds the coordinates of joints"));
    }
    let rows: Vec<&[f32]> = spread(0..filled.len(), 2 * POSES_SCORED).map(|row| filled[row]).collect();
    let mut ranked: Vec<Scored> = Vec::new();
    for skeleton in given.map_or(presets::all(), std::slice::from_ref) {
        let layouts = candidates(numbers.width(), skeleton.joints.len()).flat_map(|layout| numbers.readings(&layout));
        ranked.extend(layouts.filter_map(|layout| score(numbers, layout, skeleton, &rows)));
    }
    let has_strays = |scored: &Scored| given.is_none() && scored.strays(numbers) > MAX_STRAY_MEASUREMENTS;
    // A part of a body fits as well as the whole does.
    if ranked.iter().any(|scored| scored.misfit < GOOD_MISFIT && !has_strays(scored)) {
        ranked.retain(|scored| !has_strays(scored));
    }
    ranked.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
    let Some(best) = ranked.first().filter(|best| best.misfit < GOOD_MISFIT) else { return plainest(numbers, given) };

    let mut rivals = ranked.iter().take_while(|rival| best.misfit > WINNING_SHARE * rival.misfit);
    let (basis, evidence) = match rivals.find(|rival| !rival.coordinates().eq(best.coordinates())) {
        _ if has_strays(best) && is_one_off_a_preset(numbers.width()) => {
            return Err(indivisible(numbers.width(), None));
        }
        _ if has_strays(best) => {
            (Basis::Unsure, format!("{} fits, but leaves {} columns over", best.skeleton.name, best.strays(numbers)))
        }
        Some(rival) => (Basis::Unsure, format!("{} fits about as well", rival.layout)),
        None => (
            Basis::Inferred,
            format!("read this way, the {} columns make a {} body", numbers.width(), best.skeleton.name),
        ),
    };
    Ok(Guess { layout: best.layout.clone(), basis, evidence })
}

impl Scored<'_> {
    fn coordinates(&self) -> impl Iterator<Item = usize> {
        self.points.iter().flat_map(PointColumns::coordinates)
    }

    /// The measurements before the first joint's columns and after the last one's.
    fn strays(&self, numbers: &Numbers) -> usize {
        let joints = self.layout.skip..self.layout.skip + self.points.len() * self.layout.cells.len();
        (0..numbers.width()).filter(|column| !joints.contains(column) && numbers.has_fractions(*column)).count()
    }
}

/// Takes the worst misfit among the layout's bodies.
fn score<'a>(numbers: &Numbers, layout: Layout, skeleton: &'a Skeleton, rows: &[&[f32]]) -> Option<Scored<'a>> {
    let points = layout.columns(numbers.width()).ok()?.points;
    let misfits = points.chunks(skeleton.joints.len()).filter_map(|body| {
        let poses = rows.iter().map(|row| body.iter().map(|point| seen_point(row, point)).collect());
        let poses = Poses::choose(poses, POSES_SCORED);
        (!poses.is_empty()).then(|| fit::best_misfit(skeleton, &poses).unwrap_or(f32::INFINITY))
    });
    let measured = (0..numbers.width()).filter(|&column| numbers.is_measured(column)).count().max(1);
    let explained = points.iter().flat_map(PointColumns::all).filter(|&column| numbers.is_measured(column)).count();
    let misfit = misfits.reduce(f32::max)? + UNEXPLAINED_COST * (1.0 - explained as f32 / measured as f32);
    Some(Scored { misfit, layout, points, skeleton })
}

/// Whether a row has more in it than a clock and an id.
fn is_filled(row: &[f32]) -> bool {
    10 * row.iter().filter(|value| value.is_finite() && **value != 0.0).count() > row.len()
}

/// Every layout of about this width, with cells still to be named.
fn candidates(width: usize, joints: usize) -> impl Iterator<Item = Layout> {
    let shapes = (1..=MAX_BODIES_IN_A_ROW).flat_map(|bodies| (2..=MAX_STRIDE).map(move |stride| (bodies, stride)));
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
    let layout = shapes
        .filter(|(stride, skip)| width > *skip && (width - skip).is_multiple_of(*stride))
        .flat_map(|(stride, skip)| numbers.readings(&Layout::new(skip, "_".repeat(stride), (width - skip) / stride)))
        .find(|layout| !layout.cells.contains('_') && is_wanted(layout))
        .ok_or_else(|| indivisible(width, given))?;
    Ok(match given {
        Some(_) => {
            Guess { layout, basis: Basis::Inferred, evidence: "the columns divide among the skeleton's joints".into() }
        }
        None => Guess { layout, basis: Basis::Unsure, evidence: UNCONFIRMED.into() },
    })
}

/// Whether a table looks like a preset's that has lost a column.
fn is_one_off_a_preset(width: usize) -> bool {
    presets::all().iter().any(|preset| 3 * preset.joints.len() == width + 1)
}

fn indivisible(width: usize, given: Option<&Skeleton>) -> Error {
    let columns = |skeleton: &Skeleton| 3 * skeleton.joints.len();
    let nearest = given.or_else(|| presets::all().iter().min_by_key(|preset| columns(preset).abs_diff(width)));
    let nearest =
        nearest.map(|skeleton| format!("the nearest layout is {}, with {}; ", skeleton.name, columns(skeleton)));
    Error::new(format!("{width} columns do not divide into the coordinates of joints"))
        .hint(format!("{}describe the columns with --layout", nearest.unwrap_or_default()))
}
