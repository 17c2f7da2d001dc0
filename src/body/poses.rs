//! The few poses on which every decision rests.

use glam::Vec3;

use crate::model::stats::{median, quantile, spread};

/// Poses of one set of joints in the file's own space. A missing point is NaN, and no pose is empty.
#[derive(Debug, Clone, Default)]
pub struct Poses(Vec<Vec<Vec3>>);

impl Poses {
    /// Takes at most `count` of the fuller poses, evenly spread.
    pub fn choose(poses: impl Iterator<Item = Vec<Vec3>>, count: usize) -> Self {
        let present = |pose: &Vec<Vec3>| pose.iter().filter(|point| point.is_finite()).count();
        let mut poses: Vec<_> = poses.collect();
        let fullest = poses.iter().map(present).max().unwrap_or(0);
        poses.retain(|pose| 2 * present(pose) > fullest);
        Self(spread(0..poses.len(), count).map(|index| std::mem::take(&mut poses[index])).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Vec3]> + Clone {
        self.0.iter().map(Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.iter().flatten().copied().filter(|point| point.is_finite())
    }

    /// The same poses seen along z.
    pub fn flattened(&self) -> Self {
        Self(self.iter().map(|pose| pose.iter().map(|point| point.with_z(0.0)).collect()).collect())
    }

    pub fn of_joints(&self, joints: &[usize]) -> Self {
        Self(self.iter().map(|pose| joints.iter().map(|&joint| pose[joint]).collect()).collect())
    }

    /// The distances between two joints, in the poses that have both.
    pub fn distances(&self, [a, b]: [usize; 2]) -> impl Iterator<Item = f32> + Clone {
        self.iter().map(move |pose| pose[a].distance(pose[b])).filter(|distance| distance.is_finite())
    }

    pub fn usual_distance(&self, ends: [usize; 2]) -> Option<f32> {
        median(self.distances(ends))
    }

    /// The usual length of the diagonal of a pose's bounding box.
    pub fn extent(&self) -> f32 {
        let diagonals = self.iter().filter_map(bounds).map(|[low, high]| low.distance(high));
        median(diagonals.filter(|diagonal| diagonal.is_finite())).unwrap_or(0.0)
    }

    /// The coordinate along `direction` below which `share` of all points lie.
    pub fn level(&self, direction: Vec3, share: f32) -> f32 {
        quantile(&mut self.points().map(|point| point.dot(direction)).collect::<Vec<_>>(), share).unwrap_or(0.0)
    }

    /// Whether this could be a tracker's place in a picture, with a depth counted from the body itself.
    pub fn could_be_image_with_depth(&self) -> bool {
        let low = Vec3::AXES.map(|axis| self.level(axis, 0.05));
        low[0] > 0.0 && low[1] > 0.0 && low[2] < 0.0
    }
}

pub fn bounds(pose: &[Vec3]) -> Option<[Vec3; 2]> {
    let present = pose.iter().filter(|point| point.is_finite());
    present.map(|&point| [point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

pub fn mean(points: impl Iterator<Item = Vec3>) -> Option<Vec3> {
    let present = points.filter(|point| point.is_finite());
    let (sum, count) = present.fold((Vec3::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// Whether a joint that is always at the origin is the root of root-relative data, and not one that was never seen.
pub fn is_pinned_root<'a>(joint: usize, poses: impl Iterator<Item = &'a [Vec3]> + Clone) -> bool {
    let surrounds_origin = |pose: &[Vec3]| {
        let others: Vec<Vec3> = pose.iter().copied().filter(|point| *point != Vec3::ZERO).collect();
        let [low, high] = bounds(&others)?;
        Some(Vec3::ZERO.clamp(low, high).length() < 0.25 * low.distance(high))
    };
    let mut verdicts = poses.clone().filter_map(surrounds_origin).peekable();
    poses.clone().all(|pose| pose[joint] == Vec3::ZERO || !pose[joint].is_finite())
        && poses.clone().any(|pose| pose[joint] == Vec3::ZERO)
        && verdicts.peek().is_some()
        && verdicts.all(|surrounds| surrounds)
}
