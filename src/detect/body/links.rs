//! Links between points that keep their distance, for markers and animals that fit no skeleton.

use itertools::Itertools;

use crate::body::poses::Poses;
use crate::model::Bone;
use crate::model::stats::quantile;

/// Every pair is measured, so larger clouds stay points.
const MAX_LINKED_POINTS: usize = 600;
/// A link's length varies by less than this share of itself. Skin moves markers by a few percent.
const MAX_WOBBLE: f32 = 0.2;
/// An extra link, which closes a shape such as the pelvis, must be this much steadier.
const MAX_BRACE_WOBBLE: f32 = 0.03;
/// A brace is at most this share of the cloud's extent, unless the cloud is only a few points.
const MAX_BRACE_LENGTH: f32 = 0.16;
const MAX_LINKS_AT_A_POINT: usize = 3;
/// A unit of wobble costs as much as this many of length, so that in a still pose the nearest points link.
const WOBBLE_WEIGHT: f32 = 12.0;

pub struct Pair {
    ends: [usize; 2],
    length: f32,
    wobble: f32,
}

/// Adds to `bones` the cheapest steady links that join what they leave apart.
pub fn join_up(bones: &mut Vec<Bone>, joints: usize, poses: &Poses) {
    join_with(bones, joints, &steady_pairs(joints, poses));
}

/// A spanning forest of steady links, braced where points move as one piece.
pub fn links(joints: usize, poses: &Poses) -> Vec<Bone> {
    let pairs = steady_pairs(joints, poses);
    let mut bones = Vec::new();
    join_with(&mut bones, joints, &pairs);
    let mut degrees = vec![0; joints];
    bones.iter().flat_map(|bone| bone.ends).for_each(|joint| degrees[joint] += 1);
    let longest = poses.extent() * if joints <= 8 { 1.0 } else { MAX_BRACE_LENGTH };
    let is_a_brace = |pair: &&Pair| pair.length < longest && pair.wobble < MAX_BRACE_WOBBLE * pair.length;
    for &Pair { ends, .. } in pairs.iter().filter(is_a_brace) {
        let has_room = ends.iter().all(|&joint| degrees[joint] < MAX_LINKS_AT_A_POINT);
        if has_room && bones.iter().all(|bone| bone.ends != ends) {
            ends.iter().for_each(|&joint| degrees[joint] += 1);
            bones.push(Bone { ends, rigid: true });
        }
    }
    bones
}

/// Kruskal's algorithm.
fn join_with(bones: &mut Vec<Bone>, joints: usize, pairs: &[Pair]) {
    if pairs.is_empty() {
        return;
    }
    let mut pieces: Vec<usize> = (0..joints).collect();
    let mut join = |[a, b]: [usize; 2]| {
        let (kept, merged) = (pieces[a], pieces[b]);
        if kept != merged {
            pieces.iter_mut().filter(|piece| **piece == merged).for_each(|piece| *piece = kept);
        }
        kept != merged
    };
    bones.iter().for_each(|bone| _ = join(bone.ends));
    bones.extend(pairs.iter().filter(|pair| join(pair.ends)).map(|pair| Bone { ends: pair.ends, rigid: true }));
}

/// `None` where the distance varies too much for a link.
pub fn steady_pair(ends: [usize; 2], poses: &Poses) -> Option<Pair> {
    let mut distances = poses.distances(ends).collect_vec();
    let (short, long) = (quantile(&mut distances, 0.15)?, quantile(&mut distances, 0.85)?);
    let (length, wobble) = (short.midpoint(long), long - short);
    (wobble <= MAX_WOBBLE * length).then_some(Pair { ends, length, wobble })
}

/// Cheapest first.
fn steady_pairs(joints: usize, poses: &Poses) -> Vec<Pair> {
    if joints > MAX_LINKED_POINTS {
        return Vec::new();
    }
    let pairs = (0..joints).array_combinations().filter_map(|ends| steady_pair(ends, poses));
    let cost = |pair: &Pair| pair.length + WOBBLE_WEIGHT * pair.wobble;
    pairs.sorted_by(|a, b| cost(a).total_cmp(&cost(b))).collect()
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn only_points_that_keep_their_distance_are_linked() {
        let swing = (0..20).map(|step| {
            let (angle, stray) = (step as f32 * 0.3, step as f32);
            vec![Vec3::ZERO, Vec3::new(angle.cos(), angle.sin(), 0.0), Vec3::new(0.0, 0.0, stray)]
        });
        assert_eq!(links(3, &Poses::choose(swing, 20)), [Bone { ends: [0, 1], rigid: true }]);
    }
}
