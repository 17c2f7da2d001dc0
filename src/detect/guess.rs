//! Finds the layout of columns that have no names, by scoring every layout with every skeleton that fits the width.

use glam::Vec3;

use super::columns::PointColumns;
use super::fit::{self, GOOD_MISFIT, WINNING_SHARE};
use super::layout::{Layout, Order};
use super::poses::Poses;
use super::presets;
use crate::error::{self, Error, Result};
use crate::model::stats::{median, spread};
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

/// The first rows of a table, NaN where a cell is no number.
pub struct Numbers {
    rows: Vec<Vec<f32>>,
    kinds: Vec<Kind>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    /// Empty or zero throughout, as a joint that was never seen is.
    Blank,
    Text,
    /// The same whole number throughout, or only 0 to 3.
    Code,
    /// From 0 to 1.
    Fraction,
    Measurement,
}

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

impl Numbers {
    /// Every row has a value for each of `is_text`.
    pub fn new(rows: Vec<Vec<f32>>, is_text: &[bool]) -> Self {
        let kind = |(column, is_text): (usize, &bool)| {
            let mut values = rows.iter().map(|row| row[column]).filter(|value| value.is_finite() && *value != 0.0);
            let first = values.clone().next();
            match first {
                _ if *is_text => Kind::Text,
                None => Kind::Blank,
                Some(first)
                    if values.clone().all(|value| {
                        value.fract() == 0.0
                            && (value == first && rows.len() > 1 && value < 100.0 || value <= 3.0)
                            && value > 0.0
                    }) =>
                {
                    Kind::Code
                }
                _ if values.all(|value| (0.0..=1.0).contains(&value)) => Kind::Fraction,
                _ => Kind::Measurement,
            }
        };
        Self { kinds: is_text.iter().enumerate().map(kind).collect(), rows }
    }

    pub fn width(&self) -> usize {
        self.kinds.len()
    }

    fn is_measured(&self, column: usize) -> bool {
        matches!(self.kinds[column], Kind::Fraction | Kind::Measurement)
    }

    fn point(row: &[f32], point: &PointColumns) -> Vec3 {
        let point = point.read(|column| row[column]);
        if point == Vec3::ZERO { Vec3::NAN } else { point }
    }

    /// The share of `joints` joints whose cell number `cell` is of one of these kinds, of those that hold anything.
    fn share(&self, layout: &Layout, cell: usize, kinds: &[Kind]) -> f32 {
        let joints = layout.joints.unwrap_or(1);
        let step = if layout.order == Order::Planar { [joints, 1] } else { [1, layout.cells.len()] };
        let own = (0..joints).filter_map(|joint| self.kinds.get(layout.skip + cell * step[0] + joint * step[1]));
        let filled = own.filter(|kind| **kind != Kind::Blank);
        filled.clone().filter(|kind| kinds.contains(kind)).count() as f32 / filled.count().max(1) as f32
    }

    /// The readings of `layout`'s cells that the columns' contents allow. The first two cells are x and y.
    fn readings(&self, layout: &Layout) -> Vec<Layout> {
        let stride = layout.cells.len();
        let all = |cell, kinds: &[Kind]| cell < stride && self.share(layout, cell, kinds) > 0.9;
        let is_coordinate = |cell| all(cell, &[Kind::Fraction, Kind::Measurement]);
        let is_confidence =
            |cell| all(cell, &[Kind::Fraction, Kind::Code, Kind::Text]) && self.is_at_most_3(layout, cell);
        if !is_coordinate(0) || !is_coordinate(1) {
            return Vec::new();
        }
        let with = |dimensions: usize| {
            let confidence =
                [dimensions, stride - 1].into_iter().find(|&cell| cell >= dimensions && is_confidence(cell));
            let letter = |cell: usize| match cell {
                _ if cell < dimensions => ['x', 'y', 'z'][cell],
                _ if Some(cell) == confidence => 'c',
                _ => '_',
            };
            Layout { cells: (0..stride).map(letter).collect(), ..layout.clone() }
        };
        let in_pixels =
            self.share(layout, 0, &[Kind::Measurement]) > 0.9 && self.share(layout, 1, &[Kind::Measurement]) > 0.9;
        match (is_coordinate(2), is_confidence(2)) {
            (true, false) => vec![with(3)],
            (true, true) if !in_pixels => vec![with(3), with(2)],
            _ => vec![with(2)],
        }
    }

    /// For a table with one joint in a row: what its columns from `skip` on are.
    pub fn cells_of_one_joint(&self, skip: usize) -> Option<String> {
        let layout = Layout::new(skip, "_".repeat((self.width() - skip).min(4)), 1);
        Some(self.readings(&layout).first()?.cells.trim_end_matches('_').to_owned())
    }

    /// Tells a state from a joint's index.
    fn is_at_most_3(&self, layout: &Layout, cell: usize) -> bool {
        let last = layout.joints.unwrap_or(1) - 1;
        let column = match layout.order {
            Order::Planar => layout.skip + cell * (last + 1) + last,
            _ => layout.skip + last * layout.cells.len() + cell,
        };
        column < self.width() && !self.rows.iter().any(|row| row[column] > 3.0)
    }

    /// The worst misfit among the layout's bodies.
    fn score(&self, layout: &Layout, skeleton: &Skeleton, rows: &[&Vec<f32>]) -> Option<f32> {
        let points = layout.columns(self.width()).ok()?.points;
        let misfits = points.chunks(skeleton.joints.len()).filter_map(|body| {
            let poses = rows.iter().map(|row| body.iter().map(|point| Self::point(row, point)).collect());
            let poses = Poses::choose(poses, POSES_SCORED);
            (!poses.is_empty()).then(|| fit::best_misfit(skeleton, &poses).unwrap_or(f32::INFINITY))
        });
        let measured = (0..self.width()).filter(|&column| self.is_measured(column)).count().max(1);
        let explained = points.iter().flat_map(PointColumns::all).filter(|&column| self.is_measured(column)).count();
        Some(misfits.reduce(f32::max)? + UNEXPLAINED_COST * (1.0 - explained as f32 / measured as f32))
    }
}

/// `given` is the user's skeleton, which then is the only one tried.
pub fn guess_layout(numbers: &Numbers, given: Option<&Skeleton>) -> Result<Guess> {
    let skeletons = given.map_or(presets::all(), std::slice::from_ref);
    let filled: Vec<&Vec<f32>> = numbers.rows.iter().filter(|row| is_filled(row)).collect();
    if filled.is_empty() {
        return Err(Error::of_kind(error::Kind::NoData, "no data: no row holds the coordinates of joints"));
    }
    let rows: Vec<&Vec<f32>> = spread(0..filled.len(), 2 * POSES_SCORED).map(|row| filled[row]).collect();
    let mut ranked: Vec<(f32, Layout, &Skeleton)> = Vec::new();
    for skeleton in skeletons {
        for layout in candidates(numbers.width(), skeleton.joints.len()).flat_map(|layout| numbers.readings(&layout)) {
            ranked.extend(numbers.score(&layout, skeleton, &rows).map(|misfit| (misfit, layout, skeleton)));
        }
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some((best, layout, skeleton)) = ranked.first().filter(|(misfit, ..)| *misfit < GOOD_MISFIT) else {
        return plainest(numbers, given);
    };
    let coordinates = |layout: &Layout| {
        let points = layout.columns(numbers.width()).map(|columns| columns.points).unwrap_or_default();
        points.iter().flat_map(PointColumns::coordinates).collect::<Vec<_>>()
    };
    let mut rivals = ranked.iter().take_while(|(misfit, ..)| *best > WINNING_SHARE * misfit);
    let (basis, evidence) = match rivals.find(|(_, rival, _)| coordinates(rival) != coordinates(layout)) {
        Some((_, rival, _)) => (Basis::Unsure, format!("{rival} fits about as well")),
        None => {
            (Basis::Inferred, format!("read this way, the {} columns make a {} body", numbers.width(), skeleton.name))
        }
    };
    Ok(Guess { layout: layout.clone(), basis, evidence })
}

/// For a table with one point in a row: how many rows pass before the same joint comes again, if it is not the next.
pub fn rows_per_frame(numbers: &Numbers, point: &PointColumns) -> Option<usize> {
    const MOST: usize = 140;
    const ROWS_COMPARED: usize = 400;
    /// A joint is at least this much nearer to itself a frame later than to the next joint.
    const MIN_CONTRAST: f32 = 3.0;
    let points: Vec<Vec3> = numbers.rows.iter().map(|row| Numbers::point(row, point)).collect();
    let distance = |lag: usize| {
        let distances = points.iter().zip(&points[lag..]).take(ROWS_COMPARED).map(|(a, b)| a.distance(*b));
        median(distances.filter(|distance| distance.is_finite())).unwrap_or(f32::INFINITY)
    };
    let distances: Vec<f32> = (1..=MOST.min(points.len() / 2)).map(distance).collect();
    let least = distances.iter().copied().reduce(f32::min)?;
    let period = 1 + distances.iter().position(|distance| *distance <= 1.5 * least)?;
    (period > 1 && distances[0] > MIN_CONTRAST * least).then_some(period)
}

/// Whether the third number of these points is a tracker's confidence beside a place in pixels, and not a depth.
pub fn third_is_confidence(points: impl Iterator<Item = Vec3> + Clone) -> bool {
    /// Metres and normalised values stay below this.
    const MIN_PIXELS: f32 = 20.0;
    let present = points.filter(|point| point.is_finite() && *point != Vec3::ZERO);
    let is_confidence = |z: f32| (0.0..=1.1).contains(&z) || z == 2.0;
    present.clone().all(|point| is_confidence(point.z))
        && present.clone().any(|point| point.z > 0.0)
        && median(present.map(|point| point.x.abs().max(point.y.abs()))).is_some_and(|size| size > MIN_PIXELS)
}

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
    let width = numbers.width();
    let rises = |column: &usize| {
        numbers.rows.len() > 2 && numbers.rows.windows(2).all(|pair| pair[0][*column] <= pair[1][*column])
    };
    let leading = (0..width.min(3)).take_while(|column| rises(column) || !numbers.is_measured(*column)).count();
    let shapes = [4, 3, 2].into_iter().flat_map(|stride| (0..=leading).rev().map(move |skip| (stride, skip)));
    let whole = shapes.filter(|(stride, skip)| width > *skip && (width - skip).is_multiple_of(*stride));
    let mut layouts = whole
        .flat_map(|(stride, skip)| numbers.readings(&Layout::new(skip, "_".repeat(stride), (width - skip) / stride)))
        .filter(|layout| !layout.cells.contains('_'))
        .filter(|layout| given.is_none_or(|skeleton| layout.joints == Some(skeleton.joints.len())));
    let nearest = presets::all().iter().min_by_key(|preset| (3 * preset.joints.len()).abs_diff(width));
    let is_nearly_a_preset = nearest.is_some_and(|preset| (3 * preset.joints.len()).abs_diff(width) == 1);
    match (layouts.find(|layout| layout.cells != "xy" || !is_nearly_a_preset || given.is_some()), given.or(nearest)) {
        (Some(layout), _) if given.is_some() => Ok(Guess {
            layout,
            basis: Basis::Inferred,
            evidence: "the columns divide among the skeleton's joints".into(),
        }),
        (Some(layout), _) => Ok(Guess { layout, basis: Basis::Unsure, evidence: UNCONFIRMED.into() }),
        (None, nearest) => {
            let nearest = nearest.map(|skeleton| {
                format!("the nearest layout is {}, with {}; ", skeleton.name, 3 * skeleton.joints.len())
            });
            Err(Error::new(format!("{width} columns do not divide into the coordinates of joints"))
                .hint(format!("{}describe the columns with --layout", nearest.unwrap_or_default())))
        }
    }
}
