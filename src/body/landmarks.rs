//! Parts of a body, found by their roles, whatever the skeleton.

use glam::Vec3;

use crate::model::stats::spread;
use crate::model::{Body, Role, Side, Skeleton};

/// Frames from which a body's habits are measured.
const SAMPLED_FRAMES: usize = 1500;
/// A joint that the tracker guesses in this share of the frames is out of the sensor's sight.
pub const MOSTLY_GUESSED: f32 = 0.7;

/// The joints that together stand for one part of a body, such as the markers around a knee.
#[derive(Debug, Clone, PartialEq)]
pub struct Landmark(pub Vec<usize>);

impl Landmark {
    pub fn of_joints(skeleton: &Skeleton, wanted: impl Fn(Role, Side) -> bool) -> Option<Self> {
        let is_wanted = |&index: &usize| {
            let joint = &skeleton.joints[index];
            joint.role.is_some_and(|role| wanted(role, joint.side)) && !skeleton.is_virtual(index)
        };
        Some(Self((0..skeleton.joints.len()).filter(is_wanted).collect())).filter(|landmark| !landmark.0.is_empty())
    }

    /// The joints with the first of these roles that the skeleton has on this side.
    pub fn find(skeleton: &Skeleton, roles: &[Role], side: Side) -> Option<Self> {
        roles.iter().find_map(|&role| Self::of_joints(skeleton, |is, on| (is, on) == (role, side)))
    }

    /// The left and the right one of a part.
    pub fn pair(skeleton: &Skeleton, role: Role) -> Option<[Self; 2]> {
        Some([Self::find(skeleton, &[role], Side::Left)?, Self::find(skeleton, &[role], Side::Right)?])
    }

    /// The middle of a pair such as the hips, or else a joint on the midline.
    pub fn midpoint(skeleton: &Skeleton, paired: Role, central: &[Role]) -> Option<Self> {
        match Self::pair(skeleton, paired) {
            Some([left, right]) => Some(Self([left.0, right.0].concat())),
            None => central.iter().find_map(|&role| Self::of_joints(skeleton, |is, _| is == role)),
        }
    }

    pub fn hips(skeleton: &Skeleton) -> Option<Self> {
        Self::midpoint(skeleton, Role::Hip, &[Role::Pelvis])
    }

    pub fn shoulders(skeleton: &Skeleton) -> Option<Self> {
        Self::midpoint(skeleton, Role::Shoulder, &[Role::Chest, Role::Neck])
    }

    /// Nowhere unless all of its joints are present.
    #[inline]
    pub fn at(&self, body: &Body, frame: usize) -> Option<Vec3> {
        let pose = body.pose(frame);
        let sum = self.0.iter().try_fold(Vec3::ZERO, |sum, &joint| Some(sum + pose.point(joint)?))?;
        Some(sum / self.0.len() as f32)
    }

    /// The lowest of its joints that are present.
    #[inline]
    pub fn lowest(&self, body: &Body, frame: usize) -> Option<Vec3> {
        let pose = body.pose(frame);
        self.0.iter().filter_map(|&joint| pose.point(joint)).min_by(|a, b| a.y.total_cmp(&b.y))
    }

    pub fn is_mostly_guessed(&self, body: &Body) -> bool {
        self.0.iter().all(|&joint| guessed_share(body, joint) >= MOSTLY_GUESSED)
    }
}

/// Evenly spread frames, for measuring what is usual.
pub fn sampled_frames(body: &Body) -> impl Iterator<Item = usize> + Clone + use<> {
    spread(body.frames(), SAMPLED_FRAMES)
}

/// Of the frames that have a joint, the share in which the tracker only guessed at it.
pub fn guessed_share(body: &Body, joint: usize) -> f32 {
    if !body.has_confidences() {
        return 0.0;
    }
    let seen = sampled_frames(body).filter(|&frame| body.point(frame, joint).is_some());
    super::mean::share(seen.clone().filter(|&frame| body.is_guessed(frame, joint)).count(), seen.count())
}
