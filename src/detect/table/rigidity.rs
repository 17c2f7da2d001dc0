//! Whether columns behave as points on a body do: each keeps its distance to its nearest neighbour while both move.

use glam::DVec3;

use super::columns::PointColumns;
use super::sample::Sample;
use crate::model::stats::{median, spread};

const POINTS_JUDGED: usize = 24;
const ROWS_JUDGED: usize = 60;
/// The share by which a bone's length usually varies. A Kinect's vary by up to 3%.
const MAX_WOBBLE: f64 = 0.04;
/// Points that travel less than this many times the wobble would keep their distance whatever they were.
const MIN_TRAVEL: f64 = 4.0;

/// Whether at least a third of `points` are linked to one of `others` as by a bone.
pub fn are_on_a_body(points: &[PointColumns], others: &[PointColumns], sample: &Sample) -> bool {
    let wobbles = wobbles(points, others, sample);
    let linked = wobbles.iter().filter(|wobble| **wobble < MAX_WOBBLE).count();
    linked > 0 && 3 * linked >= wobbles.len()
}

/// Whether the points make a far steadier body than they do when read from further on, by up to `spare` columns.
pub fn are_in_place(points: &[PointColumns], spare: usize, sample: &Sample) -> bool {
    let usual = |shift: usize| {
        let shifted: Vec<PointColumns> = points.iter().map(|point| point.shifted(shift)).collect();
        median(wobbles(&shifted, &shifted, sample)).unwrap_or(f64::INFINITY)
    };
    let own = usual(0);
    own < MAX_WOBBLE && (1..=spare.min(3)).all(|shift| usual(shift) > 2.0 * own)
}

/// For some of the points that are seen, the wobble of the distance to the nearest of `others`.
fn wobbles(points: &[PointColumns], others: &[PointColumns], sample: &Sample) -> Vec<f64> {
    let rows = spread(0..sample.row_count(), ROWS_JUDGED);
    let to_nearest = |point: &PointColumns| {
        let (row, place) = rows.clone().find_map(|row| Some((row, sample.point(row, point)?)))?;
        let distances = others.iter().filter_map(|other| Some((sample.point(row, other)?.distance(place), other)));
        let (_, nearest) = distances.filter(|(distance, _)| *distance > 0.0).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let pairs = rows.clone().filter_map(|row| Some([sample.point(row, point)?, sample.point(row, nearest)?]));
        wobble(&pairs.collect::<Vec<_>>())
    };
    spread(0..points.len(), POINTS_JUDGED).filter_map(|index| to_nearest(&points[index])).collect()
}

/// As a share of the distance; infinite where the two hardly move.
fn wobble(pairs: &[[DVec3; 2]]) -> Option<f64> {
    let lengths = pairs.iter().map(|[a, b]| a.distance(*b));
    let length = median(lengths.clone())?;
    let wobble = median(lengths.map(|own| (own - length).abs()))?;
    let travel = |end: usize| median(pairs.iter().map(|pair| pair[end].distance(pairs[0][end])));
    Some(if travel(0)?.min(travel(1)?) > MIN_TRAVEL * wobble { wobble / length } else { f64::INFINITY })
}
