//! The one projection that joints, bones, pads, axes and walls all go through.

use glam::{Mat3, Vec2, Vec3};

use crate::model::Pose;
use crate::viewer::sides;

/// The near plane, as a share of the viewing distance, so that it suits any unit.
const NEAR_SHARE: f32 = 0.005;

/// A camera at one moment, aimed into a picture.
#[derive(Debug, Clone, Copy)]
pub struct Lens {
    pub eye: Vec3,
    /// Its columns are the picture's right, its up, and the way back towards the viewer.
    pub world_from_view: Mat3,
    /// From the eye to the point that it looks at.
    pub distance: f32,
    /// In points.
    pub focal_length: f32,
    /// Where the line of sight meets the picture.
    pub centre: Vec2,
    pub parallel: bool,
    /// How much wider than tall a square is drawn: 1, but for keypoints in shares of a picture. A mirror's is negative.
    pub stretch: f32,
}

/// A place in the picture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    pub at: Vec2,
    /// Along the line of sight, from the eye.
    pub depth: f32,
    /// Points to a world unit at this depth.
    pub scale: f32,
}

impl Lens {
    pub fn forward(&self) -> Vec3 {
        -self.world_from_view.z_axis
    }

    /// The direction in which the eye lies from a point.
    pub fn towards_eye(&self, point: Vec3) -> Vec3 {
        if self.parallel { -self.forward() } else { (self.eye - point).normalize_or_zero() }
    }

    /// The point that the camera looks at.
    pub fn target(&self) -> Vec3 {
        self.eye + self.forward() * self.distance
    }

    /// Points to a world unit at the target.
    pub fn scale(&self) -> f32 {
        self.focal_length / self.distance
    }

    /// Which way a world direction points in the picture, foreshortened.
    pub fn direction(&self, direction: Vec3) -> Vec2 {
        self.flatten(self.world_from_view.transpose() * direction)
    }

    /// `None` for a point behind the eye.
    pub fn point(&self, point: Vec3) -> Option<Spot> {
        let view = self.view_from_world(point);
        self.is_ahead(view).then(|| self.project(view)).filter(|spot| spot.at.is_finite())
    }

    /// By what share of its distance the eye has to back away to bring a point into the middle of the picture.
    pub(super) fn overflow(&self, point: Vec3, usable_share: f32) -> f32 {
        let view = self.view_from_world(point);
        let depth_needed = self.focal_length * (view.truncate().abs() / (usable_share * self.centre)).max_element();
        let depth = if self.parallel { self.distance } else { -view.z };
        ((depth_needed - depth) / self.distance).max(0.0)
    }

    /// The joints of a pose that are ahead of the eye.
    pub fn joints(&self, pose: Pose) -> impl Iterator<Item = (usize, Spot)> {
        pose.present().filter_map(|(joint, point)| Some((joint, self.point(point)?)))
    }

    /// The part of a segment that is ahead of the eye.
    pub fn segment(&self, from: Vec3, to: Vec3) -> Option<[Spot; 2]> {
        let [from, to] = [from, to].map(|point| self.view_from_world(point));
        let ends = match (self.is_ahead(from), self.is_ahead(to)) {
            (true, true) => [from, to],
            (true, false) => [from, self.crossing(from, to)],
            (false, true) => [self.crossing(to, from), to],
            (false, false) => return None,
        };
        Some(ends.map(|end| self.project(end))).filter(|spots| spots.iter().all(|spot| spot.at.is_finite()))
    }

    /// The outline of the part of a convex polygon that is ahead of the eye.
    pub fn polygon(&self, corners: &[Vec3]) -> Vec<Vec2> {
        let ends = sides(corners).filter_map(|[from, to]| self.segment(from, to)).flatten();
        let mut outline: Vec<Vec2> = ends.map(|spot| spot.at).collect();
        outline.dedup();
        if outline.first() == outline.last() {
            outline.pop();
        }
        outline
    }

    fn view_from_world(&self, point: Vec3) -> Vec3 {
        self.world_from_view.transpose() * (point - self.eye)
    }

    fn near(&self) -> f32 {
        self.distance * NEAR_SHARE
    }

    /// Parallel rays have no eye to be behind.
    fn is_ahead(&self, view: Vec3) -> bool {
        self.parallel || -view.z >= self.near()
    }

    fn crossing(&self, ahead: Vec3, behind: Vec3) -> Vec3 {
        let share = (-self.near() - ahead.z) / (behind.z - ahead.z);
        ahead.lerp(behind, share).truncate().extend(-self.near())
    }

    fn project(&self, view: Vec3) -> Spot {
        let scale = if self.parallel { self.scale() } else { self.focal_length / -view.z };
        Spot { at: self.centre + self.flatten(view) * scale, depth: -view.z, scale }
    }

    fn flatten(&self, view: Vec3) -> Vec2 {
        Vec2::new(view.x * self.stretch, -view.y)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;
    use crate::viewer::testing::point_within;

    const LENS: Lens = Lens {
        eye: Vec3::ZERO,
        world_from_view: Mat3::IDENTITY,
        distance: 4.0,
        focal_length: 500.0,
        centre: Vec2::ZERO,
        parallel: false,
        stretch: 1.0,
    };

    #[test]
    fn twice_as_far_is_half_as_large_unless_the_projection_is_parallel() {
        let across = |lens: Lens| [-2.0, -4.0].map(|z| lens.point(Vec3::new(1.0, 1.0, z)).unwrap().at);
        assert_eq!(across(LENS), [Vec2::new(250.0, -250.0), Vec2::new(125.0, -125.0)]);
        assert_eq!(across(Lens { parallel: true, ..LENS }), [Vec2::new(125.0, -125.0); 2]);
    }

    #[test]
    fn a_square_that_reaches_behind_the_eye_is_cut_at_the_near_plane() {
        let corners = [(0.0, -2.0), (1.0, -1.0), (0.0, 1.0), (-1.0, -1.0)].map(|(x, z)| Vec3::new(x, -1.0, z));
        let outline = LENS.polygon(&corners);
        assert_eq!(outline.len(), 5);
        assert!(outline.iter().all(|corner| corner.y > 0.0));
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn a_segment_through_the_eye_plane_stays_on_its_own_side(a in point_within(9.0), b in point_within(9.0)) {
            let [a, b] = [a, b].map(|point| Vec3::new(point.x.abs() + 0.1, point.y, point.z));
            let spots = LENS.segment(a, b);
            prop_assert_eq!(spots.is_some(), LENS.point(a).or(LENS.point(b)).is_some());
            for spot in spots.into_iter().flatten() {
                prop_assert!(spot.at.x > 0.0 && spot.depth > 0.0);
            }
        }

        #[test]
        fn a_spot_leads_back_to_its_point(point in point_within(9.0), turn in point_within(3.0), parallel: bool) {
            let world_from_view = Mat3::from_quat(glam::Quat::from_scaled_axis(turn));
            let lens = Lens { world_from_view, eye: turn, parallel, ..LENS };
            if let Some(Spot { at, depth, scale }) = lens.point(point) {
                let view = Vec3::new(at.x / scale, -at.y / scale, -depth);
                prop_assert!((lens.eye + world_from_view * view).distance(point) < 1e-3);
            }
        }
    }
}
