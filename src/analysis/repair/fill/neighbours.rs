//! Finds the points that move with a lost one.

use glam::Vec3;
use itertools::Itertools;

use super::estimate::{Gap, Method};
use crate::analysis::SAME_PLACE;
use crate::analysis::curves::least_by;
use crate::model::Space;
use crate::model::stats::spread;

/// Frames around a gap in which distances are compared, and how far they reach to each side, in lengths of the gap.
const SAMPLED_FRAMES: usize = 24;
const REACH: usize = 3;
/// A share of the body's size. A point whose distance to the lost one varies by more does not move with it.
const LOOSEST: f32 = 0.015;
/// The variation that each unit of distance counts as, since a far point's errors reach the lost one on a long lever.
const DISTANCE_PENALTY: f32 = 0.01;
/// How many of the steadiest points are considered.
const MOST_NEIGHBOURS: usize = 8;

/// The methods that could fill a gap, the one that is usually best first.
pub fn methods_for(gap: &Gap) -> Vec<Method> {
    let [before, after] = gap.ends();
    let seen =
        (0..gap.body.joint_count()).filter(|&at| (before..=after).all(|frame| gap.body.point(frame, at).is_some()));
    let steady = seen.filter_map(|joint| Some((joint, looseness(gap, joint, gap.joint)?)));
    let steady = steady.sorted_by(|a, b| a.1.total_cmp(&b.1)).take(MOST_NEIGHBOURS).collect_vec();
    let cluster = cluster(gap, steady.clone());
    let rigid = [4, 3, 5].into_iter().filter_map(|size| Some(Method::Rigid(cluster.get(..size)?.to_vec())));
    let follow = steady.iter().take(2).map(|&(joint, _)| Method::Follow(joint));
    rigid.chain([Method::Curve]).chain(follow).collect()
}

/// Takes points one by one, each time the one that keeps its distance best to the lost one and to all taken so far.
fn cluster(gap: &Gap, mut others: Vec<(usize, f32)>) -> Vec<usize> {
    let place = |joint: usize| gap.body.point(gap.ends()[0], joint).unwrap_or(Vec3::NAN);
    let mut cluster: Vec<usize> = Vec::new();
    loop {
        // A third point must lie off the line through two, to show a turn about it.
        let adds_breadth = |joint: usize| match cluster[..] {
            [a, b] if gap.take.reading.space != Space::Flat => {
                (place(joint) - place(a)).reject_from(place(b) - place(a)).length() > SAME_PLACE * gap.body.size
            }
            _ => true,
        };
        let best = least_by(others.iter().filter(|(joint, _)| adds_breadth(*joint)), |(_, looseness)| *looseness);
        let Some(&(best, _)) = best else { return cluster };
        cluster.push(best);
        let rest = others.into_iter().filter(|&(joint, _)| joint != best);
        others = rest.filter_map(|(joint, sum)| Some((joint, sum + looseness(gap, joint, best)?))).collect();
    }
}

/// How much the distance between two points varies around the gap; none if it is too much, or unknown.
fn looseness(gap: &Gap, a: usize, b: usize) -> Option<f32> {
    let (reach, held) = (REACH * gap.frames.len(), gap.body.frames());
    let around = gap.frames.start.saturating_sub(reach).max(held.start)..(gap.frames.end + reach).min(held.end);
    let distance = |frame| Some(f64::from(gap.body.point(frame, a)?.distance(gap.body.point(frame, b)?)));
    let distances = spread(around, SAMPLED_FRAMES).chain(gap.ends()).filter_map(distance);
    let [count, sum, squares] = distances.fold([0.0; 3], |[n, sum, squares], d| [n + 1.0, sum + d, squares + d * d]);
    let mean = sum / count;
    let deviation = (squares / count - mean * mean).max(0.0).sqrt() as f32;
    (count > 1.0 && deviation < LOOSEST * gap.body.size).then_some(deviation + DISTANCE_PENALTY * mean as f32)
}
