//! Tells real ids from a column that only gives the order in which a detector found the people of each frame.

use glam::Vec3;

use crate::container::Batch;
use crate::detect::continuity::{is_far_shorter, pose_distance, shared_joints};

/// Watches ids for as long as they are 0, 1, ... or 1, 2, ... in every frame.
#[derive(Default)]
pub struct RankCheck {
    first_id: Option<usize>,
    are_real: bool,
    /// The poses of the latest frame and of the one before, by rank.
    frames: [Vec<Vec<Vec3>>; 2],
}

impl RankCheck {
    /// Whether the ids are ranks, and two people exchange theirs in this batch.
    pub fn finds_exchange(&mut self, batch: &Batch) -> bool {
        let kept = std::mem::take(&mut self.frames);
        let [mut frame, mut before] = kept.each_ref().map(|poses| poses.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let mut has_exchange = false;
        for (record, pose, _) in batch.poses() {
            if record.starts_frame && !frame.is_empty() {
                has_exchange |= is_exchange(&before, &frame);
                std::mem::swap(&mut frame, &mut before);
                frame.clear();
            }
            let Some(id) = &record.id else { continue };
            let rank = id.parse::<usize>().ok().and_then(|id| id.checked_sub(*self.first_id.get_or_insert(id.min(1))));
            self.are_real |= rank != Some(frame.len());
            if self.are_real {
                return false;
            }
            frame.push(pose);
        }
        has_exchange |= batch.is_last && is_exchange(&before, &frame);
        self.frames = [frame, before].map(|poses| poses.into_iter().map(<[Vec3]>::to_vec).collect());
        has_exchange
    }
}

/// Whether a pose continues that of another rank. A tracker that sees one person twice has exchanged nobody.
fn is_exchange(before: &[&[Vec3]], frame: &[&[Vec3]]) -> bool {
    // One joint rules out nearly every pair, and is far quicker to measure than the whole pose.
    let rough = |a: &[Vec3], b: &[Vec3]| shared_joints(a, b).next().map(|(a, b)| a.distance_squared(b));
    let is_nearer = |near: [&[Vec3]; 2], far: [&[Vec3]; 2]| {
        let distances = || pose_distance(near[0], near[1]).zip(pose_distance(far[0], far[1]));
        rough(near[0], near[1]) < rough(far[0], far[1])
            && distances().is_some_and(|(near, far)| is_far_shorter(near, far))
    };
    frame.iter().enumerate().any(|(rank, pose)| {
        (0..before.len()).filter(|other| *other != rank).any(|other| {
            let step = [before[other], pose];
            let rivals = [before.get(rank).map(|own| [*own, pose]), frame.get(other).map(|next| [before[other], next])];
            rivals.iter().any(Option::is_some) && rivals.into_iter().flatten().all(|rival| is_nearer(step, rival))
        })
    })
}
